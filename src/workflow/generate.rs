//! Stores generated inputs, and the reference's answers to the tests that have no written answer.

use std::collections::HashMap;
use std::time::Duration;

use crate::judge::{Job, MissingAnswers, PrepareOptions, TestWorker, Validity, prepare};
use crate::model::{Error, Result, Stage, Verdict};
use crate::problem::{Answer, AnswerStorage, Problem, Test, TestCase, TestFilter};
use crate::storage::write_new;

/// What `generate` did to one test. With `--check`, it is what `generate` would do.
#[derive(Clone, Debug)]
pub enum Change {
    Kept,
    Added,
    /// The stored answer is no longer right, for this reason.
    Replaced(String),
    /// The input is invalid or the reference gave no answer, so nothing was written.
    Failed(Error),
}

pub struct Generated {
    /// Says where the answers are stored, such as `expected.yaml`.
    pub file: String,
    /// The name of each test that has something to store, and what happened to it.
    pub changes: Vec<(String, Change)>,
    /// How many stored answers are for inputs that no test has any more.
    pub unused: usize,
}

impl Generated {
    pub fn count(&self, is_counted: fn(&Change) -> bool) -> usize {
        self.changes.iter().filter(|(_, change)| is_counted(change)).count()
    }
}

/// With `only_check`, it works out the same changes and writes nothing.
pub fn generate(
    job: &Job,
    problem: Problem,
    filter: &TestFilter,
    only_check: bool,
) -> Result<Generated> {
    if !only_check && !matches!(problem.answer_storage, AnswerStorage::Cache) {
        problem.require_writable()?;
    }
    let options = PrepareOptions {
        tests: Some(filter.clone()),
        missing_answers: MissingAnswers::NowForPackages,
        reference: true,
        validators: true,
        ..PrepareOptions::default()
    };
    let prepared = prepare(job, problem, &options)?;
    prepared.require_answers()?;
    let problem = prepared.definition();
    let mut tests: Vec<&Test> = prepared.tests().iter().collect();
    tests.retain(|test| gets_answer_from_reference(problem, test) || test.generated.is_some());
    let stage = Stage::RunningReference { problem: problem.id.clone() };
    let new_worker = || TestWorker::new(job, &prepared);
    let updates = job.run_stage(stage, &tests, new_worker, |worker, test| update(worker, test))?;

    let (changes, updated): (Vec<Change>, Vec<Test>) = updates.into_iter().unzip();
    if !only_check {
        save(problem, &updated)?;
    }
    let (file, unused) = match &problem.answer_storage {
        AnswerStorage::ExpectedFile(file) => {
            (file.file_name(), file.count_unused_answers(&problem.tests)?)
        }
        AnswerStorage::BesideInputs(_) => ("files beside the inputs".into(), 0),
        AnswerStorage::Cache => ("the cache".into(), 0),
    };
    let changes = updated.into_iter().map(|test| test.name).zip(changes).collect();
    Ok(Generated { file, changes, unused })
}

fn gets_answer_from_reference(problem: &Problem, test: &Test) -> bool {
    problem.reference.is_some()
        && problem.needs_answers()
        && !matches!(test.answer, Answer::Written(_))
}

/// Stores the `updated` tests. What is stored for the problem's other tests stays as it is.
fn save(problem: &Problem, updated: &[Test]) -> Result<()> {
    match &problem.answer_storage {
        AnswerStorage::ExpectedFile(file) => {
            let by_name: HashMap<&str, &Test> =
                updated.iter().map(|test| (&*test.name, test)).collect();
            let latest = |test: &Test| by_name.get(&*test.name).copied().unwrap_or(test).clone();
            file.save(&problem.tests.iter().map(latest).collect::<Vec<_>>())
        }
        AnswerStorage::BesideInputs(paths) => {
            for test in updated {
                if let (Answer::Generated(answer), Some(path)) =
                    (&test.answer, paths.get(&test.name))
                {
                    write_new(path, answer)?;
                }
            }
            Ok(())
        }
        AnswerStorage::Cache => Ok(()),
    }
}

/// Validates a test's input and refreshes its answer. Returns the test as it should be stored.
fn update(worker: &mut TestWorker, test: &Test) -> Result<(Change, Test)> {
    let problem = worker.problem().definition();
    let mut updated = test.clone();
    let mut change = match worker.validate(test.case()?)? {
        Validity::Invalid(reason) => {
            Change::Failed(Error::invalid(format!("the input is invalid: {reason}")))
        }
        Validity::Unknown(failure) => Change::Failed(Error::fault(failure)),
        Validity::Valid { .. } if gets_answer_from_reference(problem, test) => {
            let refreshed = refresh_answer(worker, test)?;
            updated.answer = refreshed.answer;
            refreshed.change
        }
        Validity::Valid { .. } => Change::Kept,
    };
    let has_new_input = matches!(problem.answer_storage, AnswerStorage::ExpectedFile(_))
        && test.generated.as_ref().is_some_and(|input| !input.stored);
    match change {
        Change::Kept if has_new_input => change = Change::Added,
        Change::Failed(_) if has_new_input => updated.generated = None,
        _ => {}
    }
    Ok((change, updated))
}

pub struct RefreshedAnswer {
    pub change: Change,
    /// The answer that the test should have from now on.
    pub answer: Answer,
    /// The CPU time that the reference took.
    pub cpu: Duration,
}

/// Runs the reference on a test, and checks its output against the test's answer.
pub fn refresh_answer(worker: &mut TestWorker, test: &Test) -> Result<RefreshedAnswer> {
    let case = test.case()?;
    let solved = match worker.run_reference(case)? {
        Ok(solved) => solved,
        Err(failure) => {
            let change = Change::Failed(failure.into());
            return Ok(RefreshedAnswer {
                change,
                answer: test.answer.clone(),
                cpu: Duration::ZERO,
            });
        }
    };
    let change = match &test.answer {
        _ if !worker.problem().definition().needs_answers() => Change::Kept,
        Answer::Missing => Change::Added,
        Answer::Written(old) | Answer::Generated(old) => {
            let checked = worker.check(TestCase { answer: Some(old), ..case }, &solved.answer)?;
            let reason = if checked.verdict != Verdict::Accepted {
                Some(checked.message)
            } else if matches!(test.answer, Answer::Generated(_)) {
                // A stored answer must also pass as an output. A written one need not, because a
                // person may write only the part that the checker reads.
                worker.why_answer_is_rejected(case, old)?
            } else {
                None
            };
            reason.map_or(Change::Kept, Change::Replaced)
        }
    };
    let answer = match change {
        Change::Kept => test.answer.clone(),
        _ => Answer::Generated(solved.answer),
    };
    Ok(RefreshedAnswer { change, answer, cpu: solved.usage.cpu })
}
