//! Gives a problem the answers that it leaves to be worked out.

use std::path::Path;

use super::{Judge, Juror, Jury, Role};
use crate::model::{Context, Data, Result};
use crate::problem::{Answer, AnswerStorage, Problem, Test, TestFilter};
use crate::storage::{CacheArea, create_file};

/// Stands for all that is given, whatever its length.
pub fn fingerprint(parts: impl std::fmt::Debug) -> String {
    blake3::hash(format!("{parts:?}").as_bytes()).to_hex()[..32].to_owned()
}

impl Judge<'_> {
    /// Gives the chosen tests their inputs, and their answers where the problem cannot keep any.
    pub fn make_tests(&self, problem: &mut Problem, selection: &TestFilter) -> Result<()> {
        self.make_inputs(problem, selection)?;
        if matches!(problem.answer_storage, AnswerStorage::Cache) {
            self.make_answers(problem, selection)?;
        }
        Ok(())
    }

    /// Gives the chosen tests that have no answer the reference's, by way of the cache. A test on
    /// which the reference fails stays as it is, and the failure shows when it is judged.
    pub fn make_answers(&self, problem: &mut Problem, selection: &TestFilter) -> Result<()> {
        let mut tests = selection.apply(problem)?;
        tests.retain(|test| test.answer.data().is_none());
        let Some(reference) =
            problem.reference.as_ref().filter(|_| problem.needs_answers() && !tests.is_empty())
        else {
            return Ok(());
        };
        let jury = Jury::new(self, problem);
        let maker = (self.builder.identity(&jury.as_solution(reference)?)?, jury.identity()?);
        let answer = |juror: &mut Juror, _, test: &&Test| {
            let key = format!("answer-{}", fingerprint((&maker, test.identity()?)));
            let (cache, name) = (self.builder.cache, test.name.clone());
            if cache.find(CacheArea::Problems, &key)?.is_none() {
                let Ok(solved) = juror.solve(test.case()?)? else { return Ok(None) };
                let fill = |folder: &Path| {
                    create_file(&folder.join("answer"), &solved.answer)
                        .or_system_error(|| "cannot write to the cache")
                };
                cache.store(CacheArea::Problems, &key, fill)?;
            }
            Ok(Some((
                name,
                Data::File {
                    path: cache.place(CacheArea::Problems, &key)?.join("answer"),
                    text: false,
                },
            )))
        };
        let (title, crowded) = (format!("solving {}", problem.id), self.is_crowded(tests.len()));
        let answers = self.share(title, &tests, || jury.juror(crowded), answer, |_| false)?;
        let mut answers: std::collections::HashMap<String, Data> =
            answers.into_iter().flatten().collect();
        for test in &mut problem.tests {
            if let Some(answer) = answers.remove(&test.name) {
                test.answer = Answer::Generated(answer);
            }
        }
        Ok(())
    }
}

impl Jury<'_> {
    /// Changes with how a run on any test is made and checked, but for the limits.
    pub fn identity(&self) -> Result<String> {
        let problem = self.problem;
        let mut programs = Role::all(problem);
        programs.retain(|(role, _)| matches!(role, Role::Checker(_) | Role::Interactor));
        let programs = programs.iter().map(|(_, source)| self.judge.builder.identity(source));
        let programs: Vec<String> = programs.collect::<Result<_>>()?;
        let protocol = problem.interactor.as_ref().map(|interactor| interactor.protocol);
        let checker = problem.checker.describe(&Default::default());
        Ok(fingerprint((
            env!("CARGO_PKG_VERSION"),
            programs,
            protocol,
            checker,
            problem.passes,
            &problem.io,
        )))
    }
}
