//! Judges one test at a time, on one thread.

use std::time::Duration;

use super::crash_kind::crash_kind;
use super::data_files::with_data_files_if_needed;
use super::extra_time::interact_with_extra_time;
use super::failure_details::{failure_details, input_excerpt};
use super::function_test::{CannotRun, assign_blame, program_for, show_call, statements_in};
use super::hints::add_hints;
use super::job::Job;
use super::jury_programs::Role;
use super::jury_runners::{JuryRunners, Validity};
use super::prepared::PreparedProblem;
use super::runner::Runner;
use super::sanity_checks::{require_working_runtime, rule_out_machine};
use super::silent_calls::why_output_checks_nothing;
use super::single_test::{run_and_check, run_for_output};
use super::test_log::test_log;
use super::transcript::Transcript;
use super::verdict::{Author, reference_failed};
use crate::model::{
    Context, Data, Error, Excerpt, FailureDetails, Judgement, ProgramSpec, Result, TestResult,
    Usage, Verdict,
};
use crate::problem::{NamedFiles, Test, TestCase};
use crate::program::{Program, SOLVER_REJECTS_INPUT};
use crate::sandbox::Termination;

/// The `TestResult::crash_kind` of a test for which the program could not be built.
const DOES_NOT_FIT: &str = "a function is missing, or has other parameters or another type";
/// An output with more bytes than this gets no `TestResult::output_digest`.
const MAX_DIGESTED_OUTPUT: u64 = 1 << 20;

/// An output with more bytes than this is not kept in `TestResult::short_output`.
const MAX_KEPT_OUTPUT: u64 = 2048;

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
    pub answers_from_reference: bool,
    /// Whether the run may go on to twice the time limit. The verdict stays the same.
    pub allows_extra_time: bool,
    /// Whether the result gets a `TestLog`.
    pub keeps_log: bool,
}

/// A worker keeps a sandbox open for each program that it has run, so that the next test starts
/// quickly. It serves one submission at most: every call must pass the same `program`.
pub struct TestWorker<'a> {
    job: &'a Job,
    problem: &'a PreparedProblem,
    jury: JuryRunners<'a>,
    reference: Option<Runner<'a>>,
    submission: Option<Runner<'a>>,
    last_output: Option<Data>,
    lowered_time_limit: Option<Duration>,
}

impl<'a> TestWorker<'a> {
    pub fn new(job: &'a Job, problem: &'a PreparedProblem) -> Self {
        Self {
            job,
            problem,
            jury: JuryRunners::new(job, problem),
            reference: None,
            submission: None,
            last_output: None,
            lowered_time_limit: None,
        }
    }

    pub fn problem(&self) -> &'a PreparedProblem {
        self.problem
    }

    /// Stops the submission's later runs after `time`, if that is less than its time limit. A `TLE`
    /// is then no verdict of the problem's.
    pub fn lower_time_limit(&mut self, time: Duration) {
        self.lowered_time_limit = Some(time);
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
        if options.answers_from_reference || (case.answer.is_none() && definition.needs_answers()) {
            match self.run_reference_on_test(test)? {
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
        let takes_answer =
            definition.needs_answers() && !definition.depends_on_written_answer(test);
        if let Some(solved) = from_reference.as_ref().filter(|_| takes_answer) {
            case.answer = Some(&solved.answer);
        }

        let to_run = match program_for(program, case) {
            Ok(to_run) => to_run,
            Err(cannot_run) => return self.result_without_a_run(program, test, cannot_run),
        };
        let runner = self
            .submission
            .get_or_insert_with(|| submission_runner(self.job, self.problem, to_run));
        runner.switch_to(to_run);
        runner.allow_extra_time(options.allows_extra_time);
        if let Some(time) = self.lowered_time_limit {
            let usual = definition.limits_for_language(program.language(), definition.limits);
            runner.lower_time_limits(usual, time);
        }
        self.jury.records_conversations = options.keeps_log && definition.interactor.is_some();
        let mut run = |runner: &mut Runner| {
            with_data_files_if_needed(runner, |runner| {
                let test_run = run_and_check(&mut self.jury, runner, case)?;
                rule_out_machine(&mut self.jury, runner, case, test_run)
            })
        };
        let test_run = if options.allows_extra_time && definition.interactor.is_some() {
            interact_with_extra_time(runner, run)?
        } else {
            run(runner)?
        };
        let mut decision = test_run.decide(&definition.io);
        add_hints(&mut decision, definition, runner, case, &test_run)?;
        if decision.verdict == Verdict::RuntimeError {
            require_working_runtime(self.job, program, runner.limits())?;
            decision = assign_blame(self.job, self.problem, program, test, decision)?;
        }

        let mut result = TestResult::new(&test.name, test.sample, &decision);
        result.usage = Some(test_run.measurements().usage());
        self.last_output = Some(test_run.run.output.clone());
        result.first_try_usage = test_run.run.first_try;
        result.reference_usage = from_reference.as_ref().map(|solved| solved.usage);
        if decision.verdict == Verdict::RuntimeError {
            result.crash_kind = Some(crash_kind(test_run.measurements(), program, case).into());
        }
        let output = &test_run.run.output;
        let comparison = definition.checker.comparison(case.settings);
        let is_lenient = comparison.is_some_and(|comparison| comparison.is_lenient());
        let is_comparable = definition.interactor.is_none() && output.size() <= MAX_DIGESTED_OUTPUT;
        if (decision.verdict.is_failure() || is_lenient) && is_comparable {
            result.output_digest =
                Some(output.digest().or_system_error(|| "cannot read the output")?);
        }
        if is_lenient && output.size() <= MAX_KEPT_OUTPUT {
            let bytes =
                output.head(MAX_KEPT_OUTPUT).or_system_error(|| "cannot read the output")?;
            result.short_output = Some(String::from_utf8_lossy(&bytes).into());
        }
        result.failed_after_right_output = match decision.verdict {
            Verdict::RuntimeError => test_run.exited_after_right_output(),
            Verdict::TimeLimit => test_run.was_stopped_after_right_output(),
            _ => false,
        };
        result.has_stderr = test_run.measurements().stderr.length > 0;
        result.log = options.keeps_log.then(|| test_log(self.job, case, &test_run).into());
        if decision.verdict.is_failure() {
            let mut details = failure_details(definition, case, test_run, decision)?;
            show_call(&mut details, statements_in(case, program))?;
            result.failure = Some(details.into());
        }
        Ok(result)
    }

    /// Returns the result of a test that a submission could not be built for. Like a call of a missing
    /// function in Python, that counts as a crash.
    fn result_without_a_run(
        &self,
        program: &Program,
        test: &Test,
        cannot_run: CannotRun,
    ) -> Result<TestResult> {
        let CannotRun { message, is_fault_of_judge } = cannot_run;
        let verdict = if is_fault_of_judge { Verdict::JudgeError } else { Verdict::RuntimeError };
        let failure = Judgement::new(verdict, message);
        let decision = assign_blame(self.job, self.problem, program, test, failure)?;
        let case = test.case()?;
        let input = input_excerpt(case.input).or_system_error(|| "cannot read the input")?;
        let stderr = Excerpt { complete: true, ..Excerpt::default() };
        let mut result = TestResult::new(&test.name, test.sample, &decision);
        let mut details = FailureDetails { input, stderr, ..FailureDetails::default() };
        show_call(&mut details, statements_in(case, program))?;
        result.failure = Some(details.into());
        if decision.verdict == Verdict::RuntimeError {
            result.crash_kind = Some(DOES_NOT_FIT.into());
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
        let transcript = self.record(program, case, Transcript::default())?;
        Ok(transcript.map(|transcript| transcript.lines()))
    }

    /// Like `record_transcript`, but returns all the lines, as an ICPC `.interaction` file has them.
    /// There are none if they are too many, or if the problem has several passes.
    pub fn record_interaction(
        &mut self,
        program: &'a Program,
        case: TestCase,
    ) -> Result<Option<Data>> {
        if self.problem.definition().passes > 1 {
            return Ok(None);
        }
        let transcript = self.record(program, case, Transcript::for_publishing())?;
        Ok(transcript.and_then(|transcript| transcript.as_interaction()).map(Data::from))
    }

    fn record(
        &mut self,
        program: &'a Program,
        case: TestCase,
        transcript: Transcript,
    ) -> Result<Option<Transcript>> {
        let definition = self.problem.definition();
        if definition.interactor.is_none() {
            return Ok(None);
        }
        let Ok(program) = program_for(program, case) else { return Ok(None) };
        let runner = self
            .submission
            .get_or_insert_with(|| submission_runner(self.job, self.problem, program));
        runner.switch_to(program);
        run_for_output(&mut self.jury, runner, &definition.io, case, Some(&transcript))?;
        Ok(Some(transcript))
    }

    /// Returns the output of the last test that `judge_test` has run, unless it has been taken.
    pub fn take_last_output(&mut self) -> Option<Data> {
        self.last_output.take()
    }

    /// Like `run_reference`, but the output need not be usable as an answer if it cannot become one.
    pub fn run_reference_on_test(
        &mut self,
        test: &Test,
    ) -> Result<Result<ReferenceAnswer, ReferenceFailure>> {
        if self.problem.definition().depends_on_written_answer(test) {
            return self.run_reference_unchecked(test.case()?);
        }
        self.run_reference(test.case()?)
    }

    /// Runs the reference on an input, and makes sure that its output can serve as the answer. If
    /// `case` has an answer, only its size is used, to set the output limit.
    pub fn run_reference(
        &mut self,
        case: TestCase,
    ) -> Result<Result<ReferenceAnswer, ReferenceFailure>> {
        let solved = self.run_reference_unchecked(case)?;
        if let Ok(ReferenceAnswer { answer, .. }) = &solved
            && let Some(message) =
                why_output_checks_nothing(self.problem.definition(), case, answer)?
        {
            let verdict = Verdict::Accepted;
            return Ok(Err(ReferenceFailure { message, verdict, rejected_input: false }));
        }
        if let Ok(solved) = &solved
            && let Some(reason) = self.why_answer_is_rejected(case, &solved.answer)?
        {
            let message = format!("the checker rejects the reference's own output: {reason}");
            let verdict = Verdict::Accepted;
            return Ok(Err(ReferenceFailure { message, verdict, rejected_input: false }));
        }
        Ok(solved)
    }

    /// Runs the reference on an input, and does not look at its output.
    pub fn run_reference_unchecked(
        &mut self,
        case: TestCase,
    ) -> Result<Result<ReferenceAnswer, ReferenceFailure>> {
        let definition = self.problem.definition();
        let program = match program_for(self.problem.program(Role::Reference)?, case) {
            Ok(program) => program,
            Err(CannotRun { message, .. }) => {
                let message = format!("the reference cannot be run: {message}");
                let verdict = Verdict::JudgeError;
                return Ok(Err(ReferenceFailure { message, verdict, rejected_input: false }));
            }
        };
        let runner = self.reference.get_or_insert_with(|| {
            let limits =
                definition.limits_for_language(program.language(), definition.reference_limits);
            Runner::new(self.job, program, limits, Author::Jury)
        });
        runner.switch_to(program);
        // A built-in solver always uses stdin and stdout.
        let is_builtin = matches!(definition.reference, Some(ProgramSpec::Builtin(_)));
        let io = if is_builtin { &NamedFiles::default() } else { &definition.io };
        let test_run = with_data_files_if_needed(runner, |runner| {
            run_for_output(&mut self.jury, runner, io, case, None)
        })?;
        let Judgement { verdict, message, .. } = test_run.decide(io);
        let run = test_run.run;

        let rejected_input = is_builtin
            && run.facts.measured.termination == Termination::Exited(SOLVER_REJECTS_INPUT.into());
        let message = match verdict {
            _ if rejected_input => format!("the reference rejects the input{}", run.quote_stderr()),
            Verdict::Accepted => {
                let usage = run.facts.measured.usage();
                return Ok(Ok(ReferenceAnswer { answer: run.output, usage }));
            }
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
        let accepts_any_copy = comparison.is_some_and(|found| found.accepts_any_copy())
            && case.settings.forbidden.is_empty();
        if !definition.needs_answers() || accepts_any_copy {
            return Ok(None);
        }
        let checked = self.check(TestCase { answer: Some(answer), ..case }, answer)?;
        Ok((checked.verdict != Verdict::Accepted).then_some(checked.message))
    }

    /// Checks an output with the problem's checker.
    pub fn check(&mut self, case: TestCase, output: &Data) -> Result<Judgement> {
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
