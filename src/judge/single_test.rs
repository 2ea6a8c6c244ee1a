//! Runs one program on one test case, and gathers the facts that its verdict is decided from. This
//! covers all the kinds of test: plain, with named files, interactive, and with several passes.

use std::path::Path;
use std::time::Duration;

use super::forbidden::reject_forbidden;
use super::interactive::{Interaction, interact};
use super::jury_programs::Role;
use super::jury_runners::JuryRunners;
use super::protocol::{self, JuryCall};
use super::runner::{FinishedRun, RunInput, Runner};
use super::transcript::Transcript;
use super::verdict::{OutputStatus, TestFacts, decide, exited_after_right_output};
use crate::model::{Context, Data, Judgement, Result, Verdict};
use crate::problem::{Checker, InteractorOutput, NamedFiles, Protocol, TestCase};
use crate::sandbox::{Measurements, StopReason, Termination};

pub struct TestRun {
    /// The run of the program. Its `output` is what gets checked: the program's stdout, the file
    /// that it wrote, or the result that a testlib interactor wrote.
    pub run: FinishedRun,
    output_status: OutputStatus,
    /// In a test with several passes, the number of the pass that `run` belongs to, from 1.
    pass: Option<u32>,
    /// Whether the interactor created the file for its result.
    has_interactor_output: bool,
    pub recording: Option<Recording>,
}

/// What the two programs of an interactive test wrote.
pub struct Recording {
    pub transcript: Transcript,
    pub interactor_stderr: Vec<u8>,
    pub is_from_judged_run: bool,
}

impl TestRun {
    fn new(run: FinishedRun, output_status: OutputStatus) -> Self {
        Self { run, output_status, pass: None, has_interactor_output: false, recording: None }
    }

    /// Returns the verdict. `io` names the files that the program was meant to use.
    pub fn decide(&self, io: &NamedFiles) -> Judgement {
        let input_file = io.input.as_deref();
        decide(TestFacts {
            run: &self.run.facts,
            output_status: &self.output_status,
            pass: self.pass,
            input_file,
        })
    }

    pub fn exited_after_right_output(&self) -> bool {
        exited_after_right_output(&self.run.facts, &self.output_status)
    }

    /// Returns whether the program printed a right output, and then had to be stopped.
    pub fn was_stopped_after_right_output(&self) -> bool {
        matches!(&self.output_status, OutputStatus::Checked(checked) if checked.verdict == Verdict::Accepted)
            && !matches!(self.measurements().termination, Termination::Exited(_))
    }

    pub fn measurements(&self) -> &Measurements {
        &self.run.facts.measured
    }

    pub fn verdict(&self) -> Verdict {
        self.decide(&NamedFiles::default()).verdict
    }
}

/// An output of up to this many bytes is checked even if the program exceeded a limit.
const SHORT_OUTPUT: u64 = 4096;

/// Files that a checker or an interactor left in one pass, and finds again in the next.
type KeptFiles = Vec<(String, Data)>;

/// Runs a submission and checks its output.
pub fn run_and_check(
    jury: &mut JuryRunners,
    runner: &mut Runner,
    case: TestCase,
) -> Result<TestRun> {
    if !jury.records_conversations {
        return run_and_check_once(jury, runner, case, None);
    }
    let transcript = Transcript::whole();
    let recorded = run_and_check_once(jury, runner, case, Some(&transcript))?;
    // Recording delays every reply, so it may be why a long conversation took too long.
    let may_be_timeout = matches!(recorded.verdict(), Verdict::TimeLimit | Verdict::JudgeError);
    if !may_be_timeout || !transcript.is_long() {
        return Ok(recorded);
    }
    let recording =
        recorded.recording.map(|recording| Recording { is_from_judged_run: false, ..recording });
    Ok(TestRun { recording, ..run_and_check_once(jury, runner, case, None)? })
}

fn run_and_check_once(
    jury: &mut JuryRunners,
    runner: &mut Runner,
    case: TestCase,
    transcript: Option<&Transcript>,
) -> Result<TestRun> {
    let problem = jury.definition();
    let empty = "".into();
    let answer = case.answer.unwrap_or(&empty);
    // A built-in comparison reads stdout while the program runs, so the output is only read once.
    if let Some(comparison) = problem.checker.comparison(case.settings)
        && problem.interactor.is_none()
        && problem.io.output.is_none()
    {
        let input = submission_input(&problem.io, case, runner);
        let (run, compared) =
            runner.run_and_read(&input, |output| comparison.compare(case.input, output, answer))?;
        // A lenient checker has read nothing yet, and an endless loop of prompts makes a huge output.
        let is_over_limit =
            run.failure().is_some_and(|found| found.verdict != Verdict::RuntimeError);
        if comparison.is_lenient() && is_over_limit && run.output.size() > SHORT_OUTPUT {
            return Ok(TestRun::new(run, OutputStatus::NotChecked));
        }
        let checked =
            compared.explain(&run.output, answer).or_system_error(|| "cannot check the output")?;
        let checked = reject_forbidden(checked, case, &run.output)?;
        return Ok(TestRun::new(run, OutputStatus::Checked(checked)));
    }
    let mut test_run = run_for_output(jury, runner, &problem.io, case, transcript)?;
    let needs_checker = match &problem.interactor {
        // With several passes, the checker has already seen each output.
        None => problem.is_batch(),
        // A testlib interactor writes a result for the checker, if there is anything to check it by.
        Some(interactor) => {
            let has_result = match problem.interactor_output {
                InteractorOutput::Checked => true,
                InteractorOutput::CheckedIfWritten => test_run.has_interactor_output,
                InteractorOutput::Unused => false,
            };
            interactor.protocol == Protocol::Testlib
                && has_result
                && (!matches!(problem.checker, Checker::Default) || answer.size() > 0)
        }
    };
    if needs_checker && test_run.verdict() == Verdict::Accepted {
        test_run.output_status = OutputStatus::Checked(jury.check(case, &test_run.run.output)?);
        test_run.pass = None;
    }
    Ok(test_run)
}

/// Runs a program to get its output, and stops before the final check. A verdict of `AC` here only
/// means that there is an output to check.
pub fn run_for_output(
    jury: &mut JuryRunners,
    runner: &mut Runner,
    io: &NamedFiles,
    case: TestCase,
    transcript: Option<&Transcript>,
) -> Result<TestRun> {
    let problem = jury.definition();
    if let Some(interactor) = &problem.interactor {
        let protocol = interactor.protocol;
        return run_passes("interactor", protocol, problem.passes, case, |case, kept_files| {
            interactive_pass(jury, runner, protocol, case, kept_files, transcript)
        });
    }
    match problem.checker.programs().first() {
        Some(checker) if problem.passes > 1 => {
            run_passes("checker", checker.protocol, problem.passes, case, |case, kept_files| {
                checked_pass(jury, runner, io, case, kept_files)
            })
        }
        _ => run_batch(runner, io, case),
    }
}

/// Runs a program that reads its input and writes its output, with nothing to talk to.
fn run_batch(runner: &mut Runner, io: &NamedFiles, case: TestCase) -> Result<TestRun> {
    let input = submission_input(io, case, runner);
    let mut run = runner.run(&input)?;
    if let Some(name) = &io.output {
        let Some(file) = run.file(name)? else {
            let wrote_to_stdout = run.output.size() > 0;
            return Ok(TestRun::new(
                run,
                OutputStatus::NoOutputFile { name: name.clone(), wrote_to_stdout },
            ));
        };
        run.output = file;
    }
    Ok(TestRun::new(run, OutputStatus::NotChecked))
}

pub(super) fn submission_input(io: &NamedFiles, case: TestCase, runner: &Runner) -> RunInput {
    let mut files = case.settings.files.clone();
    let mut stdin = None;
    match &io.input {
        Some(name) => files.push((name.clone(), case.input.clone())),
        None => stdin = Some(case.input.clone()),
    }
    // The program's own files never stand in for those of the test, or for its output.
    let is_free = |name: &Path, files: &[(String, Data)]| {
        let mut taken = files.iter().map(|(name, _)| name).chain(&io.output);
        !taken.any(|other| name.starts_with(other) || Path::new(other).starts_with(name))
    };
    let script_copy = runner.program().script_copy();
    let script_copy = script_copy.filter(|copy| !files.is_empty() && is_free(copy.main(), &files));
    let copied = script_copy.map(|copy| copy.files(&files)).unwrap_or_default();
    for (name, content) in copied.iter().chain(runner.data_files()) {
        if is_free(name.as_ref(), &files) {
            files.push((name.clone(), content.clone()));
        }
    }
    RunInput {
        stdin,
        files: (!files.is_empty() || io.output.is_some()).then_some(files),
        answer_size: case.answer.map_or(0, Data::size),
        runs_script_copy: script_copy.is_some(),
        arguments: case.settings.arguments.clone(),
        ..RunInput::default()
    }
}

/// The outcome of one pass.
struct Pass {
    test_run: TestRun,
    /// The run of the checker or the interactor. It is `None` if the checker was not run.
    jury_run: Option<FinishedRun>,
}

fn checked_pass(
    jury: &mut JuryRunners,
    runner: &mut Runner,
    io: &NamedFiles,
    case: TestCase,
    kept_files: KeptFiles,
) -> Result<Pass> {
    let mut test_run = run_batch(runner, io, case)?;
    if test_run.verdict().is_failure() {
        return Ok(Pass { test_run, jury_run: None });
    }
    let (checked, checker_run) = jury.run_checker(0, case, &test_run.run.output, kept_files)?;
    test_run.output_status = OutputStatus::Checked(checked);
    Ok(Pass { test_run, jury_run: Some(checker_run) })
}

fn interactive_pass(
    jury: &mut JuryRunners,
    runner: &mut Runner,
    protocol: Protocol,
    case: TestCase,
    kept_files: KeptFiles,
    transcript: Option<&Transcript>,
) -> Result<Pass> {
    let asks_for_report = jury.asks_for_report(Role::Interactor, protocol)?;
    let call = JuryCall { protocol, case, output: None, kept_files, asks_for_report };
    let read_result = |run: &FinishedRun| protocol::read_result(&call, run);
    let has_rejected = |run: &FinishedRun| {
        Ok(matches!(read_result(run)?.verdict, Verdict::WrongAnswer | Verdict::JudgeError))
    };
    let interaction = Interaction {
        submission_input: &RunInput {
            answer_size: 0,
            ..submission_input(&NamedFiles::default(), case, runner)
        },
        interactor_input: &protocol::run_input(&call),
        transcript,
        has_rejected: &has_rejected,
    };
    let (mut run, interactor_run) = interact(runner, jury.runner(Role::Interactor)?, interaction)?;
    let interactor = interactor_run.facts.measured.clone();
    let result = match interactor.stopped_by {
        Some(StopReason::AlreadyDecided) => None,
        _ => Some(read_result(&interactor_run)?),
    };
    let output = interactor_run.file(protocol::OUTPUT_FILE)?;
    let has_interactor_output = output.is_some();
    run.output = output.unwrap_or(run.output);
    let recording = transcript.map(|transcript| Recording {
        transcript: transcript.clone(),
        interactor_stderr: interactor.stderr.text(),
        is_from_judged_run: true,
    });
    let output_status = OutputStatus::Interaction { result, interactor: interactor.into() };
    let test_run = TestRun { has_interactor_output, recording, ..TestRun::new(run, output_status) };
    Ok(Pass { test_run, jury_run: Some(interactor_run) })
}

/// Calls `run_pass` for one pass after another, for as long as the jury program asks for more, up
/// to `max_passes`. `role` names that program in messages.
fn run_passes(
    role: &str,
    protocol: Protocol,
    max_passes: u32,
    case: TestCase,
    mut run_pass: impl FnMut(TestCase, KeptFiles) -> Result<Pass>,
) -> Result<TestRun> {
    let fault = |message: &str| {
        OutputStatus::Checked(Judgement::new(Verdict::JudgeError, format!("the {role} {message}")))
    };
    let mut input = case.input.clone();
    let mut kept_files = Vec::new();
    let mut lowest = Judgement::accepted();
    let mut max_cpu = Duration::ZERO;
    let mut max_memory = 0;
    let mut number = 1;
    loop {
        let Pass { mut test_run, jury_run } =
            run_pass(TestCase { input: &input, ..case }, kept_files)?;
        // The limits apply to each pass separately, so the highest figures are the ones to report.
        let measured = &mut test_run.run.facts.measured;
        max_cpu = max_cpu.max(measured.cpu);
        max_memory = max_memory.max(measured.memory);
        measured.cpu = max_cpu;
        measured.memory = max_memory;

        let decision = test_run.decide(&NamedFiles::default());
        let next_input = match (protocol, &jury_run) {
            (Protocol::Icpc, Some(jury_run)) => jury_run.file(protocol::NEXT_PASS_FILE)?,
            (Protocol::Icpc, None) => None,
            _ => (number < max_passes).then(|| test_run.run.output.clone()),
        };
        // A jury program that accepts with only part of the score may still ask for another pass.
        let went_well = test_run.run.failure().is_none() && decision.verdict != Verdict::JudgeError;
        let accepting_run =
            jury_run.filter(|run| went_well && protocol::has_accepted(protocol, run));
        match (next_input, accepting_run) {
            (Some(_), Some(_)) if number == max_passes => {
                test_run.output_status =
                    fault(&format!("asks for another pass, but `passes` is {number}"));
            }
            (Some(next_input), Some(jury_run)) => {
                input = next_input;
                kept_files = protocol::feedback_files_to_keep(&jury_run)?;
                if protocol::lowest_pass_counts(protocol, case.settings.scale)
                    && decision.fraction < lowest.fraction
                {
                    lowest = decision;
                }
                number += 1;
                continue;
            }
            (Some(_), None)
                if protocol == Protocol::Icpc && decision.verdict == Verdict::WrongAnswer =>
            {
                test_run.output_status = fault("wrote nextpass.in, but did not exit with code 42");
            }
            _ if lowest.fraction < decision.fraction => {
                test_run.output_status = OutputStatus::Checked(lowest)
            }
            _ => {}
        }
        test_run.pass = (max_passes > 1).then_some(number);
        return Ok(test_run);
    }
}
