//! Decides the verdict of one test. `decide` is the only function that does, and it is pure: it
//! looks at the facts that it is given and at nothing else.

use super::call_report::CallEnd;
use super::stderr;
use crate::model::units::{show_duration, show_size};
use crate::model::{DebugFinding, Judgement, Verdict};
use crate::program::CrashReport;
use crate::sandbox::{Denial, Measurements, RunLimits, StopReason, Termination};

pub const THREAD_CRASHED: &str = "a thread of it crashed";
/// The message of a judge error has this in it if the machine is the cause.
pub const MACHINE_FAULT: &str = "the result does not count";
pub const CALL_IS_INVALID: &str = "the test's call has a syntax error";

/// Who wrote a program.
#[derive(Clone, Copy, PartialEq)]
pub enum Author {
    /// A contestant's program is judged by its output and its exit code alone.
    Contestant,
    /// A setter's program also fails if one of its threads crashes, or if it comes up against a limit
    /// of the machine, whatever its exit code is.
    Jury,
}

/// What is known about one run of a program.
#[derive(Clone)]
pub struct RunFacts {
    pub author: Author,
    pub limits: RunLimits,
    pub measured: Measurements,
    /// Whether the program crashed because it was refused memory, as its language reports it.
    pub allocation_failed: bool,
    /// It is empty for a contestant's program.
    pub crash: CrashReport,
    /// In a function test, how the call ended.
    pub call_end: Option<CallEnd>,
    /// What the checks of a debug build have caught.
    pub finding: Option<DebugFinding>,
}

/// What is known about the output of a run.
pub enum OutputStatus {
    /// There is an output, and it has not been checked.
    NotChecked,
    Checked(Judgement),
    /// The program had to write its output to the file `name`, and did not.
    NoOutputFile {
        name: String,
        wrote_to_stdout: bool,
    },
    Interaction {
        /// It is `None` if the interactor was stopped while it waited for a submission that had failed.
        result: Option<Judgement>,
        interactor: Box<Measurements>,
    },
}

pub struct TestFacts<'a> {
    pub run: &'a RunFacts,
    pub output_status: &'a OutputStatus,
    /// In a test with several passes, the number of the pass that the facts are about.
    pub pass: Option<u32>,
    /// The name of the input file, if the input is not on stdin.
    pub input_file: Option<&'a str>,
}

/// Why a run failed, whatever it printed.
#[derive(Clone, Debug, PartialEq)]
pub struct RunFailure {
    pub verdict: Verdict,
    pub message: String,
}

/// Returns the verdict of a test, with its score and its explanation.
///
/// A judge error comes first, then a failure of the run, and then the result of the check. There is
/// one exception: an interactor's rejection comes before the failure of the run, because a submission
/// that has been rejected often goes on to crash.
pub fn decide(facts: TestFacts) -> Judgement {
    let measured = &facts.run.measured;
    let failure = run_failure(facts.run);
    let has_run_failed = failure.is_some();
    let mut decision = match facts.output_status {
        OutputStatus::NotChecked => unless_run_failed(failure, Judgement::accepted()),
        OutputStatus::Checked(checked) => unless_run_failed(failure, checked.clone()),
        OutputStatus::NoOutputFile { name, wrote_to_stdout } => {
            let remark = if *wrote_to_stdout { ", not to stdout" } else { "" };
            let message =
                format!("there is no file {name}; the output must be written to it{remark}");
            unless_run_failed(failure, Judgement::new(Verdict::WrongAnswer, message))
        }
        OutputStatus::Interaction { result, interactor } => {
            decide_interaction(failure, result.as_ref(), measured, interactor)
        }
    };
    if !decision.verdict.is_failure() {
        return decision;
    }
    // A program may cope with a refusal by the machine, and print a wrong answer.
    if decision.verdict != Verdict::JudgeError
        && measured.hit_limit.is_some()
        && let Some(fault) = machine_fault(facts.run)
    {
        return Judgement::new(fault.verdict, fault.message);
    }
    if decision.verdict == Verdict::RuntimeError
        && exited_after_right_output(facts.run, facts.output_status)
    {
        decision.message += "; the output was right, but the exit code must be 0";
    }
    if let Some(pass) = facts.pass {
        decision.message = format!("pass {pass}: {}", decision.message);
    }
    // A program that was denied something may cope with the error and print a wrong answer.
    if let Some(denial) = measured.denial.filter(|_| !has_run_failed) {
        decision.message += &format!("; {}", describe_denial(denial));
    }
    if let Some(name) = facts.input_file.filter(|_| decision.verdict == Verdict::RuntimeError) {
        decision.message +=
            &format!("; note that this problem has its input in {name}, not on stdin");
    }
    decision
}

/// Returns the judgement for a test on which the submission could not be run, because the reference
/// gave no answer.
pub fn reference_failed(message: String) -> Judgement {
    Judgement::new(Verdict::JudgeError, message)
}

fn unless_run_failed(failure: Option<RunFailure>, checked: Judgement) -> Judgement {
    match failure {
        Some(failure) if checked.verdict != Verdict::JudgeError => {
            Judgement::new(failure.verdict, failure.message)
        }
        _ => checked,
    }
}

fn decide_interaction(
    failure: Option<RunFailure>,
    result: Option<&Judgement>,
    submission: &Measurements,
    interactor: &Measurements,
) -> Judgement {
    if let Some(result) = result
        && matches!(result.verdict, Verdict::WrongAnswer | Verdict::JudgeError)
    {
        return result.clone();
    }
    let submission_only_waited = submission.awaited_input && submission.cpu < submission.wall / 20;
    if submission_only_waited && interactor.cpu > submission.wall * 3 / 4 {
        let message = format!(
            "the interactor took {}, and kept the solution waiting until the wall limit",
            show_duration(interactor.cpu)
        );
        return Judgement::new(Verdict::JudgeError, message);
    }
    if let Some(result) = result {
        return unless_run_failed(failure, result.clone());
    }
    let no_result = Judgement::new(Verdict::WrongAnswer, "the interactor gave no verdict");
    let mut decision = unless_run_failed(failure, no_result);
    if submission_only_waited && interactor.cpu < submission.wall / 2 {
        decision.message +=
            ", and so was the interactor; does the solution flush its output after each line?";
    }
    decision
}

/// Returns why a run failed, or `None` if it kept to its limits and exited with code 0.
///
/// The limit that the program was stopped at comes first. If it ended by itself, the order is
/// memory, time, output, and then a crash. A failure that the machine may have caused is a judge error.
pub fn run_failure(facts: &RunFacts) -> Option<RunFailure> {
    let failure = own_failure(facts);
    if failure.is_none() && facts.author == Author::Contestant {
        return None;
    }
    machine_fault(facts).or(failure)
}

fn machine_fault(facts: &RunFacts) -> Option<RunFailure> {
    let run = &facts.measured;
    let cause = match run.hit_limit {
        Some(limit) => limit.to_string(),
        None if run.was_starved(&facts.limits) => format!(
            "the machine was too busy with other work, and gave it only {} of CPU time in {}",
            show_duration(run.cpu),
            show_duration(run.wall)
        ),
        None => return None,
    };
    Some(RunFailure {
        verdict: Verdict::JudgeError,
        message: format!("{MACHINE_FAULT}, as {cause}"),
    })
}

fn own_failure(facts: &RunFacts) -> Option<RunFailure> {
    let RunFacts { measured: run, limits, .. } = facts;
    if let Some(finding) = &facts.finding {
        let lacks_memory = facts.allocation_failed || finding.is_lack_of_memory();
        let verdict = if lacks_memory { Verdict::MemoryLimit } else { Verdict::RuntimeError };
        return Some(RunFailure { verdict, message: finding.summary() });
    }
    let exceeded_limit = match run.stopped_by {
        Some(limit) if limit != StopReason::AlreadyDecided => Some(limit),
        _ if run.memory > limits.memory || facts.allocation_failed => Some(StopReason::Memory),
        _ if run.cpu > limits.cpu => Some(StopReason::Cpu),
        _ => run.overflowed,
    };
    if exceeded_limit.is_none()
        && run.stopped_by.is_none()
        && let Some(failure) = call_failure(facts)
    {
        return Some(failure);
    }
    let (verdict, message) = match exceeded_limit {
        Some(StopReason::Cpu) => {
            (Verdict::TimeLimit, describe_cpu(run, limits) + &stderr::volume_remark(&run.stderr))
        }
        Some(StopReason::Wall) => {
            (Verdict::TimeLimit, describe_wall(run, limits) + &stderr::volume_remark(&run.stderr))
        }
        Some(StopReason::Memory) => (Verdict::MemoryLimit, describe_memory(run, limits)),
        Some(StopReason::Output) => {
            let limit = show_size(limits.output);
            (Verdict::OutputLimit, format!("printed more than the limit of {limit}"))
        }
        Some(StopReason::Scratch) => {
            let limit = show_size(limits.scratch);
            (Verdict::OutputLimit, format!("wrote more than the limit of {limit} to files"))
        }
        _ if run.crashed() => (Verdict::RuntimeError, describe_crash(run)),
        _ if facts.crash.in_other_thread && run.stopped_by.is_none() => {
            (Verdict::RuntimeError, THREAD_CRASHED.to_owned())
        }
        _ => return None,
    };
    Some(RunFailure { verdict, message })
}

/// Returns why the call of a function test failed, unless an ordinary crash explains it.
fn call_failure(facts: &RunFacts) -> Option<RunFailure> {
    let (verdict, message) = match facts.call_end.as_ref()? {
        CallEnd::Finished => return None,
        CallEnd::Invalid(cause) => (Verdict::JudgeError, format!("{CALL_IS_INVALID}: {cause}")),
        CallEnd::Explained(cause) => (Verdict::RuntimeError, cause.clone()),
        CallEnd::Unfinished if facts.measured.crashed() => return None,
        CallEnd::Unfinished => {
            (Verdict::RuntimeError, "the program exited before the call had finished".into())
        }
    };
    Some(RunFailure { verdict, message })
}

fn describe_cpu(run: &Measurements, limits: &RunLimits) -> String {
    let what_happened = if run.stopped_by.is_some() { "stopped after" } else { "took" };
    let limit = show_duration(limits.cpu);
    format!("{what_happened} {} of CPU time; the limit is {limit}", show_duration(run.cpu))
}

fn describe_wall(run: &Measurements, limits: &RunLimits) -> String {
    let was_idle = run.cpu < run.wall.saturating_sub(run.starved) / 2;
    let cause = if was_idle && !stderr::is_flood(&run.stderr, run.wall) {
        "; it was asleep or waiting"
    } else {
        ""
    };
    let limit = show_duration(limits.wall);
    format!(
        "stopped at the wall limit of {limit}, after {} of CPU time{cause}",
        show_duration(run.cpu)
    )
}

fn describe_memory(run: &Measurements, limits: &RunLimits) -> String {
    let limit = show_size(limits.memory);
    if run.memory > limits.memory {
        format!("reached {} of memory; the limit is {limit}", show_size(run.memory))
    } else {
        format!("asked for more memory than the limit of {limit}")
    }
}

/// Says how the program ended, and what the sandbox may have had to do with that.
fn describe_crash(run: &Measurements) -> String {
    if let Some(errno) = run.exec_error {
        let cause = std::io::Error::from_raw_os_error(errno);
        return format!("it compiles to a file that cannot be executed: {cause}");
    }
    let termination = match run.termination {
        Termination::Exited(code) => format!("exited with code {code}"),
        Termination::Signalled(signal) => describe_signal(signal),
    };
    let hint = match run.denial {
        Some(denial) => Some(describe_denial(denial)),
        None if run.termination == Termination::Signalled(libc::SIGSYS) => {
            Some("the sandbox did not let it make system calls of another architecture".into())
        }
        None => stderr::advice(&run.stderr).map(Into::into),
    };
    match hint {
        Some(hint) => format!("{termination}; {hint}"),
        None => termination,
    }
}

fn describe_signal(signal: i32) -> String {
    let meaning = match signal {
        libc::SIGSEGV | libc::SIGBUS => {
            " (a bad memory access, as from an index out of range or a huge local array)"
        }
        libc::SIGKILL => " (from itself, or from a machine that ran out of memory)",
        libc::SIGABRT => " (an abort, as from a failed assertion or an uncaught exception)",
        libc::SIGFPE => " (an arithmetic error, such as division by zero)",
        libc::SIGILL | libc::SIGTRAP => " (an illegal instruction, as from a missing return)",
        _ => "",
    };
    match signal_hook::low_level::signal_name(signal) {
        Some(name) => format!("killed by {name}{meaning}"),
        None => format!("killed by signal {signal}"),
    }
}

fn describe_denial(denial: Denial) -> String {
    let action = match denial {
        Denial::Process(1) => {
            "start a process; threads are allowed, and `limits.processes` allows more".into()
        }
        Denial::Process(max) => {
            format!("have more than {max} processes; `limits.processes` sets that")
        }
        Denial::Thread(max) => format!("have more than {max} threads"),
        Denial::Socket => "open a socket".into(),
        Denial::OtherProcess => "signal, trace or change another process".into(),
        Denial::SharedObject => "create shared memory or a queue outside its own process".into(),
        Denial::Attributes => "change a file's mode or times".into(),
        Denial::SystemCall(number) => format!("make system call {number}"),
    };
    format!("the sandbox did not let it {action}")
}

/// Returns whether a whole program printed a right output, and then exited with a code other than 0.
pub fn exited_after_right_output(run: &RunFacts, output_status: &OutputStatus) -> bool {
    matches!(output_status, OutputStatus::Checked(checked) if checked.verdict == Verdict::Accepted)
        && matches!(run.measured.termination, Termination::Exited(1..))
        && run.measured.exec_error.is_none()
        && run.call_end.is_none()
        && run.finding.is_none()
}
