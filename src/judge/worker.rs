//! Judges one test at a time, on one thread.

use super::interactive::Transcript;
use super::job::Job;
use super::jury_programs::Role;
use super::jury_runners::{JuryRunners, Validity};
use super::prepared::PreparedProblem;
use super::runner::Runner;
use super::sanity_checks::require_working_runtime;
use super::stderr;
use super::test_run::{TestRun, run_and_check, run_for_output};
use super::verdict::{Author, reference_failed};
use crate::check::{head_excerpt, tail_excerpt};
use crate::model::{
    CheckResult, Context, Data, Error, FailureDetails, Result, Source, TestResult, Usage, Verdict,
};
use crate::problem::{NamedFiles, Test, TestCase};
use crate::program::{Program, SOLVER_REJECTS_INPUT};
use crate::sandbox::{CapturedStream, Termination};

const INPUT_LINES_SHOWN: usize = 5;
const STDERR_LINES_SHOWN: usize = 8;

/// The reference's answer to one input.
pub struct ReferenceAnswer {
    pub answer: Data,
    pub usage: Usage,
}

/// Why the reference gave no answer that can be used.
#[derive(Clone, Debug)]
pub struct ReferenceFailure {
    pub message: String,
    pub verdict: Verdict,
    /// Whether a built-in solver found the input to be outside the problem's constraints.
    pub rejected_input: bool,
}

impl From<ReferenceFailure> for Error {
    fn from(failure: ReferenceFailure) -> Self {
        if failure.rejected_input {
            Error::invalid(failure.message).help("`ojudge show` gives the constraints")
        } else {
            Error::fault(failure.message)
        }
    }
}

#[derive(Clone, Copy, Default)]
pub struct TestOptions {
    /// Whether to take the answer from the reference even if the test has one.
    pub live: bool,
    /// Whether the run may go on to twice the time limit. The verdict stays the same.
    pub extra_time: bool,
}

/// A worker keeps a sandbox open for each program that it has run, so that the next test starts
/// quickly. It serves one submission at most: every call must pass the same `program`.
pub struct TestWorker<'a> {
    job: &'a Job,
    problem: &'a PreparedProblem,
    jury: JuryRunners<'a>,
    reference: Option<Runner<'a>>,
    submission: Option<Runner<'a>>,
}

impl<'a> TestWorker<'a> {
    pub fn new(job: &'a Job, problem: &'a PreparedProblem) -> Self {
        Self {
            job,
            problem,
            jury: JuryRunners::new(job, problem),
            reference: None,
            submission: None,
        }
    }

    pub fn problem(&self) -> &'a PreparedProblem {
        self.problem
    }

    /// Runs a submission on one test, and returns its result. If the test has no answer, the
    /// reference is run first.
    pub fn judge_test(
        &mut self,
        program: &'a Program,
        test: &Test,
        options: TestOptions,
    ) -> Result<TestResult> {
        let definition = self.problem.definition();
        let mut case = test.case()?;
        let mut from_reference = None;
        if options.live || (case.answer.is_none() && definition.needs_answers()) {
            match self.run_reference(case)? {
                Ok(solved) => from_reference = Some(solved),
                Err(failure) => {
                    return Ok(TestResult::new(
                        &test.name,
                        test.sample,
                        &reference_failed(failure.message),
                    ));
                }
            }
        }
        if let Some(solved) = from_reference.as_ref().filter(|_| definition.needs_answers()) {
            case.answer = Some(&solved.answer);
        }

        let runner = self
            .submission
            .get_or_insert_with(|| submission_runner(self.job, self.problem, program));
        runner.allow_extra_time(options.extra_time);
        let test_run = run_and_check(&mut self.jury, runner, case)?;
        let decision = test_run.decide(&definition.io);
        if decision.verdict == Verdict::RuntimeError {
            require_working_runtime(self.job, program, runner.limits())?;
        }

        let mut result = TestResult::new(&test.name, test.sample, &decision);
        result.usage = Some(test_run.run.facts.measured.usage());
        result.first_try_usage = test_run.run.first_try;
        result.reference_usage = from_reference.as_ref().map(|solved| solved.usage);
        if decision.verdict.is_failure() {
            result.failure = Some(failure_details(case, test_run, decision)?.into());
        }
        Ok(result)
    }

    /// In an interactive problem, runs a test again and returns the last lines that the programs
    /// exchanged. Recording slows them down, which is why the judged run is not recorded.
    pub fn record_transcript(
        &mut self,
        program: &'a Program,
        case: TestCase,
    ) -> Result<Option<Vec<String>>> {
        let definition = self.problem.definition();
        if definition.interactor.is_none() {
            return Ok(None);
        }
        let runner = self
            .submission
            .get_or_insert_with(|| submission_runner(self.job, self.problem, program));
        let transcript = Transcript::default();
        run_for_output(&mut self.jury, runner, &definition.io, case, Some(&transcript))?;
        Ok(Some(transcript.lines()))
    }

    /// Runs the reference on an input. If `case` has an answer, only its size is used, to set the
    /// output limit.
    pub fn run_reference(
        &mut self,
        case: TestCase,
    ) -> Result<Result<ReferenceAnswer, ReferenceFailure>> {
        let definition = self.problem.definition();
        let program = self.problem.program(Role::Reference)?;
        let runner = self.reference.get_or_insert_with(|| {
            let limits =
                definition.limits_for_language(program.language(), definition.reference_limits);
            Runner::new(self.job, program, limits, Author::Jury)
        });
        // A built-in solver always uses stdin and stdout.
        let is_builtin = matches!(definition.reference, Some(Source::Builtin(_)));
        let io = if is_builtin { &NamedFiles::default() } else { &definition.io };
        let test_run = run_for_output(&mut self.jury, runner, io, case, None)?;
        let CheckResult { verdict, message, .. } = test_run.decide(io);
        let run = test_run.run;

        let rejected_input = is_builtin
            && run.facts.measured.ending == Termination::Exited(SOLVER_REJECTS_INPUT.into());
        let message = match verdict {
            _ if rejected_input => format!("the reference rejects the input{}", run.quote_stderr()),
            Verdict::Accepted => match self.why_answer_is_rejected(case, &run.output)? {
                Some(reason) => format!("the checker rejects the reference's own output: {reason}"),
                None => {
                    let usage = run.facts.measured.usage();
                    return Ok(Ok(ReferenceAnswer { answer: run.output, usage }));
                }
            },
            Verdict::JudgeError => message,
            _ => format!("the reference failed with {verdict}: {message}{}", run.quote_stderr()),
        };
        Ok(Err(ReferenceFailure { message, verdict, rejected_input }))
    }

    /// Checks `answer` as if it were an output, with itself as the answer. Returns the checker's
    /// message unless it is accepted.
    pub fn why_answer_is_rejected(
        &mut self,
        case: TestCase,
        answer: &Data,
    ) -> Result<Option<String>> {
        let definition = self.problem.definition();
        let comparison = definition.checker.comparison(case.settings);
        if !definition.needs_answers() || comparison.is_some_and(|found| found.accepts_any_copy()) {
            return Ok(None);
        }
        let checked = self.check(TestCase { answer: Some(answer), ..case }, answer)?;
        Ok((checked.verdict != Verdict::Accepted).then_some(checked.message))
    }

    /// Checks an output with the problem's checker.
    pub fn check(&mut self, case: TestCase, output: &Data) -> Result<CheckResult> {
        self.jury.check(case, output)
    }

    /// Checks an input against the problem's input format and validators.
    pub fn validate(&mut self, case: TestCase) -> Result<Validity> {
        self.jury.validate(case)
    }
}

fn submission_runner<'a>(
    job: &'a Job,
    problem: &PreparedProblem,
    program: &'a Program,
) -> Runner<'a> {
    let definition = problem.definition();
    let limits = definition.limits_for_language(program.language(), definition.limits);
    Runner::new(job, program, limits, Author::Contestant)
}

/// Collects what a report shows about a failed test.
fn failure_details(
    case: TestCase,
    test_run: TestRun,
    decision: CheckResult,
) -> Result<FailureDetails> {
    let run_failed = test_run.run.failure().is_some();
    let measured = &test_run.run.facts.measured;
    // A solution that an interactor has rejected often goes on to crash at the end of its input.
    // That crash would only mislead, so its trace is not shown.
    let crashed_after_rejection = decision.verdict == Verdict::WrongAnswer
        && measured.ending != Termination::Exited(0)
        && stderr::shows_crash(&measured.stderr);
    let captured =
        if crashed_after_rejection { &CapturedStream::default() } else { &measured.stderr };
    let stderr = tail_excerpt(&captured.tail, captured.length, STDERR_LINES_SHOWN);
    let mut notes = decision.notes;
    if let Some(cause) = stderr::crash_cause(captured)
        && !(run_failed && stderr.lines.contains(&cause))
    {
        notes.push(cause);
    }
    Ok(FailureDetails {
        input: head_excerpt(case.input, INPUT_LINES_SHOWN)
            .or_system_error(|| "cannot read the input")?,
        diff: decision.diff,
        notes,
        stderr,
        transcript: None,
        output: Some(test_run.run.output),
    })
}
