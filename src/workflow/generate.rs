//! Stores generated inputs, and the reference's answers to the tests that have no written answer.

use std::time::Duration;

use parking_lot::Mutex;

use super::answer_saver::AnswerSaver;
use crate::judge::{
    Job, MissingAnswers, PrepareOptions, ReferenceJournal, TestWorker, Validity, prepare,
};
use crate::model::{Data, Error, Result, Stage, Verdict};
use crate::problem::{Answer, AnswerStorage, Problem, Test, TestCase, TestFilter};

/// What `generate` did to one test. With `--check`, it is what `generate` would do.
#[derive(Clone, Debug)]
pub enum Change {
    Kept,
    Added,
    /// The stored answer or input is no longer right, for this reason.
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

/// If it is interrupted, the next call carries on from where it was. With `only_check`, it works out
/// the same changes and writes nothing.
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
        build_reference: true,
        build_validators: true,
        redraw_rejected_inputs: true,
        ..PrepareOptions::default()
    };
    let prepared = prepare(job, problem, &options)?;
    prepared.require_answers()?;
    let problem = prepared.definition();
    let mut tests: Vec<&Test> = prepared.tests().iter().collect();
    tests.retain(|test| gets_answer_from_reference(problem, test) || test.generated.is_some());
    let saver = (!only_check).then(|| Mutex::new(AnswerSaver::new(problem)));
    let uses_reference = tests.iter().any(|test| gets_answer_from_reference(problem, test));
    let journal = (uses_reference && !only_check).then(|| ReferenceJournal::new(job, &prepared));
    let journal = journal.transpose()?;

    let stage = Stage::RunningReference { problem: problem.id.clone() };
    let new_worker = || TestWorker::new(job, &prepared);
    let updates = job.run_stage(stage, &tests, new_worker, |worker, test| {
        let (change, updated) = update(worker, test, journal.as_ref())?;
        if let (Change::Added, Some(saver)) = (&change, &saver) {
            saver.lock().add(updated.clone())?;
        }
        Ok((change, updated))
    });
    if let (Err(_), Some(saver)) = (&updates, &saver) {
        // The error that stopped the work is the one to report.
        _ = saver.lock().write_pending();
    }

    let (changes, updated): (Vec<Change>, Vec<Test>) = updates?.into_iter().unzip();
    if let Some(saver) = saver {
        saver.into_inner().finish(problem, &updated)?;
    }
    if let Some(journal) = journal {
        journal.discard();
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

/// Validates a test's input and refreshes its answer. Returns the test as it should be stored.
fn update(
    worker: &mut TestWorker,
    test: &Test,
    journal: Option<&ReferenceJournal>,
) -> Result<(Change, Test)> {
    let problem = worker.problem().definition();
    let mut updated = test.clone();
    let mut change = match worker.validate(test.case()?)? {
        Validity::Invalid(reason) => {
            Change::Failed(Error::invalid(format!("the input is invalid: {reason}")))
        }
        Validity::Unknown(failure) => Change::Failed(Error::fault(failure)),
        Validity::Valid { .. } if gets_answer_from_reference(problem, test) => {
            let output = match journal {
                Some(journal) => journal.output(worker, test)?,
                None => worker.run_reference(test.case()?)?.map(|solved| solved.answer),
            };
            let (change, answer) = compare_answers(worker, test, output.map_err(Error::from))?;
            updated.answer = answer;
            change
        }
        Validity::Valid { .. } => Change::Kept,
    };
    let has_new_input = matches!(problem.answer_storage, AnswerStorage::ExpectedFile(_))
        && test.generated.as_ref().is_some_and(|input| !input.stored);
    let is_redrawn = match (&problem.answer_storage, &test.generated) {
        (AnswerStorage::ExpectedFile(file), Some(input)) if has_new_input => {
            file.stored_input(&input.key)?.is_some()
        }
        _ => false,
    };
    match change {
        Change::Kept | Change::Added if is_redrawn => {
            change = Change::Replaced("the validator rejects the stored input".into());
        }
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
    let solved = worker.run_reference_on_test(test)?;
    let cpu = solved.as_ref().map_or(Duration::ZERO, |solved| solved.usage.cpu);
    let output = solved.map(|solved| solved.answer).map_err(Error::from);
    let (change, answer) = compare_answers(worker, test, output)?;
    Ok(RefreshedAnswer { change, answer, cpu })
}

/// Given the reference's output on a test, or why it has none, returns what happens to the test's
/// answer, and the answer that it should have from now on.
fn compare_answers(
    worker: &mut TestWorker,
    test: &Test,
    output: Result<Data>,
) -> Result<(Change, Answer)> {
    let case = test.case()?;
    let output = match output {
        Ok(output) => output,
        Err(failure) => return Ok((Change::Failed(failure), test.answer.clone())),
    };
    let change = match &test.answer {
        _ if !worker.problem().definition().needs_answers() => Change::Kept,
        Answer::Missing => Change::Added,
        Answer::Written(old) | Answer::Generated(old) => {
            let checked = worker.check(TestCase { answer: Some(old), ..case }, &output)?;
            let reason = if checked.verdict != Verdict::Accepted {
                Some(checked.message)
            } else if matches!(test.answer, Answer::Generated(_)) {
                // A stored answer must also pass as an output. A written one need not, because a
                // person may write only the part that the checker reads.
                why_stored_answer_is_rejected(worker, case, old, &output)?
            } else {
                None
            };
            reason.map_or(Change::Kept, Change::Replaced)
        }
    };
    let answer = match change {
        Change::Kept => test.answer.clone(),
        _ => Answer::Generated(output),
    };
    Ok((change, answer))
}

/// Checks the `stored` answer as if it were an output. Returns the checker's message unless it passes.
fn why_stored_answer_is_rejected(
    worker: &mut TestWorker,
    case: TestCase,
    stored: &Data,
    reference_output: &Data,
) -> Result<Option<String>> {
    if worker.problem().definition().lenient_checker().is_none() {
        return worker.why_answer_is_rejected(case, stored);
    }
    // A lenient checker accepts `not prime` for the stored answer `prime`, but not the reverse.
    let checked = worker.check(TestCase { answer: Some(reference_output), ..case }, stored)?;
    let reason = "the reference now prints more than the stored answer";
    Ok((checked.verdict != Verdict::Accepted).then(|| reason.to_owned()))
}
