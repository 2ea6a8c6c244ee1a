//! Stores generated inputs, and the reference's answers for the tests that no person has answered.

use std::collections::HashMap;
use std::time::Duration;

use crate::judge::{Judge, Juror, Jury, Plan, Validity};
use crate::model::{Error, Result, Verdict};
use crate::problem::{Answer, AnswerStorage, Problem, Test, TestCase, TestFilter};
use crate::storage::write_new;

/// What generating did to one test, or with `check`, would do.
#[derive(Clone, Debug)]
pub enum Change {
    Kept,
    Added,
    /// With the reason that the stored answer no longer holds.
    Replaced(String),
    /// The input is invalid or the reference gave no answer, so nothing was written.
    Failed(Error),
}

pub struct Generated {
    /// Where the answers are kept.
    pub file: String,
    pub changes: Vec<(String, Change)>,
    /// Stored answers for inputs that no test has any more.
    pub unused: usize,
}

impl Generated {
    pub fn count(&self, kind: fn(&Change) -> bool) -> usize {
        self.changes.iter().filter(|(_, change)| kind(change)).count()
    }
}

pub fn generate(
    judge: &Judge,
    mut problem: Problem,
    selection: &TestFilter,
    only_check: bool,
) -> Result<Generated> {
    if !only_check && !matches!(problem.answer_storage, AnswerStorage::Cache) {
        problem.require_writable()?;
    }
    judge.make_tests(&mut problem, selection)?;
    let problem = &problem;
    let jury = Jury::new(judge, problem);
    let mut tests = selection.apply(problem)?;
    jury.require_answers(Plan { tests: &tests, ..Plan::default() })?;
    let is_solved = |test: &Test| {
        problem.reference.is_some()
            && problem.needs_answers()
            && !matches!(test.answer, Answer::Written(_))
    };
    tests.retain(|test| is_solved(test) || test.generated.is_some());
    let outcomes = judge.share(
        format!("solving {}", problem.id),
        &tests,
        || jury.juror(judge.is_crowded(tests.len())),
        |juror, _, test| bring_up_to_date(juror, test, is_solved(test)),
        |_| false,
    )?;
    let (file, unused) = match &problem.answer_storage {
        AnswerStorage::ExpectedFile(store) => {
            let fresh: HashMap<&str, &Test> =
                outcomes.iter().map(|(_, test)| (&*test.name, test)).collect();
            let updated =
                problem.tests.iter().map(|test| (*fresh.get(&*test.name).unwrap_or(&test)).clone());
            if !only_check {
                store.save(&updated.collect::<Vec<_>>())?;
            }
            (store.file_name(), store.unused(&problem.tests)?)
        }
        AnswerStorage::BesideInputs(files) => {
            for (_, test) in outcomes.iter().filter(|_| !only_check) {
                if let (Answer::Generated(answer), Some(path)) =
                    (&test.answer, files.get(&test.name))
                {
                    write_new(path, answer)?;
                }
            }
            ("files beside the inputs".into(), 0)
        }
        AnswerStorage::Cache => ("the cache".into(), 0),
    };
    let changes = outcomes.into_iter().map(|(change, test)| (test.name, change)).collect();
    Ok(Generated { file, changes, unused })
}

/// Gives the test as it should be stored.
fn bring_up_to_date(juror: &mut Juror, test: &Test, is_solved: bool) -> Result<(Change, Test)> {
    let (change, answer) = match juror.validate(test.case()?)? {
        Validity::Invalid(cause) => (
            Change::Failed(Error::invalid(format!("the input is invalid: {cause}"))),
            test.answer.clone(),
        ),
        Validity::Unknown(cause) => (Change::Failed(Error::fault(cause)), test.answer.clone()),
        Validity::Valid { .. } if is_solved => {
            refresh(juror, test).map(|refreshed| (refreshed.change, refreshed.answer))?
        }
        Validity::Valid { .. } => (Change::Kept, test.answer.clone()),
    };
    let is_new = matches!(juror.problem().answer_storage, AnswerStorage::ExpectedFile(_))
        && test.generated.as_ref().is_some_and(|made| !made.stored);
    let made = test.generated.clone().filter(|_| !(is_new && matches!(change, Change::Failed(_))));
    Ok((
        if is_new && matches!(change, Change::Kept) { Change::Added } else { change },
        Test { answer, generated: made, ..test.clone() },
    ))
}

pub struct Refreshed {
    pub change: Change,
    /// The answer that should stand.
    pub answer: Answer,
    /// How long the reference took.
    pub cpu: Duration,
}

/// Holds the reference against the test's answer.
pub fn refresh(juror: &mut Juror, test: &Test) -> Result<Refreshed> {
    let (case, unchanged) = (test.case()?, test.answer.clone());
    let solved = match juror.solve(case)? {
        Ok(solved) => solved,
        Err(failure) => {
            return Ok(Refreshed {
                change: Change::Failed(failure.into()),
                answer: unchanged,
                cpu: Duration::ZERO,
            });
        }
    };
    let change = match &test.answer {
        _ if !juror.problem().needs_answers() => Change::Kept,
        Answer::Missing => Change::Added,
        Answer::Written(known) | Answer::Generated(known) => {
            let checked = juror.check(TestCase { answer: Some(known), ..case }, &solved.answer)?;
            let objection = match &test.answer {
                _ if checked.verdict != Verdict::Accepted => Some(checked.message),
                // A person may write only what the checker reads of an answer; the reference writes it all.
                Answer::Generated(known) => juror.flaw(case, known)?,
                _ => None,
            };
            objection.map_or(Change::Kept, Change::Replaced)
        }
    };
    let answer =
        if matches!(change, Change::Kept) { unchanged } else { Answer::Generated(solved.answer) };
    Ok(Refreshed { change, answer, cpu: solved.usage.cpu })
}
