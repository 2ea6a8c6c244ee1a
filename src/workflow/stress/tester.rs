//! Compares the submission with the reference on one input.

use crate::judge::{Job, PreparedProblem, TestOptions, TestWorker, Validity};
use crate::model::{Data, Result, TestResult, Verdict};
use crate::problem::{Answer, Test};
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

    /// `matches_format` says that the input is known to match the input format, so that only
    /// validator programs still have to see it.
    pub fn try_input(&mut self, input: &Data, matches_format: bool) -> Result<InputOutcome> {
        let problem = self.problem().definition();
        if !matches_format || !problem.validators.is_empty() {
            match self.worker.validate(problem.case(input, None))? {
                Validity::Valid { .. } => {}
                Validity::Invalid(reason) => return Ok(InputOutcome::Invalid(reason)),
                Validity::Unknown(failure) => return Ok(InputOutcome::JudgeError(failure)),
            }
        }
        let mut answer = None;
        if problem.needs_answers() {
            match self.worker.run_reference(problem.case(input, None))? {
                Ok(solved) => answer = Some(solved.answer),
                Err(failure)
                    if matches!(failure.verdict, Verdict::TimeLimit | Verdict::MemoryLimit) =>
                {
                    return Ok(InputOutcome::TooLargeForReference);
                }
                Err(failure) => return Ok(InputOutcome::JudgeError(failure.message)),
            }
        }
        let test = Test {
            name: "input".into(),
            input: Some(input.clone()),
            answer: answer.clone().map_or(Answer::Missing, Answer::Generated),
            test_settings: problem.test_settings.clone(),
            ..Test::default()
        };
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
