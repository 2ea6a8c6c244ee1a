//! Compares the submission with the reference on one input.

use std::sync::Arc;

use crate::judge::{Job, PreparedProblem, ReferenceFailure, TestOptions, TestWorker, Validity};
use crate::model::{Data, Result, TestResult, Verdict};
use crate::problem::{Answer, Test, TestCase, TestSettings};
use crate::program::Program;

/// An input on which the submission fails.
pub struct Counterexample {
    pub input: Data,
    pub answer: Option<Data>,
    pub result: TestResult,
}

pub enum InputOutcome {
    /// The submission passed an input of this many bytes.
    Passed(u64),
    Failed(Box<Counterexample>),
    /// The input is invalid, for this reason.
    Invalid(String),
    /// The reference exceeded its time or memory limit, as a brute force often does.
    TooLargeForReference,
    /// One of the problem's own programs failed, with this message.
    JudgeError(String),
}

/// What comes of making a test from an input.
pub enum NewInput {
    Usable(Box<Test>),
    /// The input is invalid, for this reason.
    Invalid(String),
    TooLargeForReference,
    ReferenceFailed(ReferenceFailure),
    ValidatorFailed(String),
}

/// Validates an input and gets its answer from the reference. `matches_format` says that the input is
/// known to match the input format, so that only validator programs still have to see it.
pub fn make_test(
    worker: &mut TestWorker,
    input: &Data,
    settings: &Arc<TestSettings>,
    matches_format: bool,
) -> Result<NewInput> {
    let problem = worker.problem().definition();
    let case = TestCase { input, answer: None, settings };
    if !matches_format || !problem.validators.is_empty() {
        match worker.validate(case)? {
            Validity::Valid { .. } => {}
            Validity::Invalid(reason) => return Ok(NewInput::Invalid(reason)),
            Validity::Unknown(failure) => return Ok(NewInput::ValidatorFailed(failure)),
        }
    }
    let mut answer = Answer::Missing;
    if problem.needs_answers() {
        match worker.run_reference(case)? {
            Ok(solved) => answer = Answer::Generated(solved.answer),
            Err(failure)
                if matches!(failure.verdict, Verdict::TimeLimit | Verdict::MemoryLimit) =>
            {
                return Ok(NewInput::TooLargeForReference);
            }
            Err(failure) => return Ok(NewInput::ReferenceFailed(failure)),
        }
    }
    Ok(NewInput::Usable(Box::new(Test {
        name: "input".into(),
        input: Some(input.clone()),
        answer,
        test_settings: settings.clone(),
        ..Test::default()
    })))
}

pub struct Tester<'a> {
    worker: TestWorker<'a>,
    submission: &'a Program,
}

impl<'a> Tester<'a> {
    pub fn new(job: &'a Job, problem: &'a PreparedProblem, submission: &'a Program) -> Self {
        Self { worker: TestWorker::new(job, problem), submission }
    }

    pub fn problem(&self) -> &'a PreparedProblem {
        self.worker.problem()
    }

    /// `make_test` describes `matches_format`.
    pub fn try_input(&mut self, input: &Data, matches_format: bool) -> Result<InputOutcome> {
        let settings = &self.problem().definition().test_settings;
        let test = match make_test(&mut self.worker, input, settings, matches_format)? {
            NewInput::Usable(test) => test,
            NewInput::Invalid(reason) => return Ok(InputOutcome::Invalid(reason)),
            NewInput::TooLargeForReference => return Ok(InputOutcome::TooLargeForReference),
            NewInput::ReferenceFailed(ReferenceFailure { message, .. })
            | NewInput::ValidatorFailed(message) => return Ok(InputOutcome::JudgeError(message)),
        };
        let answer = test.answer.data().cloned();
        let result = self.worker.judge_test(self.submission, &test, TestOptions::default())?;
        Ok(match result.verdict {
            Verdict::Accepted => InputOutcome::Passed(input.size()),
            Verdict::JudgeError => InputOutcome::JudgeError(result.message),
            _ => InputOutcome::Failed(Box::new(Counterexample {
                input: input.clone(),
                answer,
                result,
            })),
        })
    }

    /// In an interactive problem, runs the counterexample again to record what was said.
    pub fn add_transcript(&mut self, found: &mut Counterexample) -> Result<()> {
        let case = self.problem().definition().case(&found.input, found.answer.as_ref());
        if let Some(failure) = &mut found.result.failure {
            failure.transcript = self.worker.record_transcript(self.submission, case)?;
        }
        Ok(())
    }
}
