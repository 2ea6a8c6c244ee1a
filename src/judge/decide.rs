//! Measurements and a check become a verdict. Nothing here has any effect.

use std::time::Duration;

use crate::model::units::{show_duration, show_size};
use crate::model::{CheckResult, Verdict};
use crate::sandbox::{Denial, Limit, Measurements, RunLimits, Termination};

/// Beside other jobs, a program may run this much longer than the limit before it is stopped.
const CROWDED_ALLOWANCE: f64 = 1.2;

/// A run that did not end well, whatever it printed.
#[derive(Clone, Debug, PartialEq)]
pub struct Failure {
    pub verdict: Verdict,
    pub message: String,
}

pub fn cut_off(limits: RunLimits, crowded: bool) -> RunLimits {
    RunLimits {
        cpu: if crowded { limits.cpu.mul_f64(CROWDED_ALLOWANCE) } else { limits.cpu },
        ..limits
    }
}

/// Whether other jobs may be what made this run too slow.
pub fn deserves_a_run_alone(run: &Measurements, limits: &RunLimits) -> bool {
    match run.stopped_by {
        None | Some(Limit::NotNeeded) => run.cpu > limits.cpu && run.memory <= limits.memory,
        Some(Limit::Wall) => run.run_queue_wait > run.wall / 10,
        Some(_) => false,
    }
}

/// `gave_up_on_memory` says that the runtime reported a failed allocation.
pub fn failure(run: &Measurements, limits: &RunLimits, gave_up_on_memory: bool) -> Option<Failure> {
    let crashed = run.crashed();
    let passed = run
        .stopped_by
        .filter(|&bound| bound != Limit::NotNeeded)
        .or((run.memory > limits.memory || crashed && gave_up_on_memory).then_some(Limit::Memory))
        .or((run.cpu > limits.cpu).then_some(Limit::Cpu))
        .or(run.overflowed);
    let (cpu, time_limit) = (show_duration(run.cpu), show_duration(limits.cpu));
    let (verdict, message) = match passed {
        Some(Limit::Cpu) if run.stopped_by.is_some() => (
            Verdict::TimeLimit,
            format!("stopped after {cpu} of CPU time; the limit is {time_limit}"),
        ),
        Some(Limit::Cpu) => {
            (Verdict::TimeLimit, format!("took {cpu} of CPU time; the limit is {time_limit}"))
        }
        Some(Limit::Wall) => (Verdict::TimeLimit, describe_wall(run, limits.wall)),
        Some(Limit::Memory) if run.memory > limits.memory => {
            let (used, limit) = (show_size(run.memory), show_size(limits.memory));
            (Verdict::MemoryLimit, format!("reached {used} of memory; the limit is {limit}"))
        }
        Some(Limit::Memory) => (
            Verdict::MemoryLimit,
            format!("asked for more memory than the limit of {}", show_size(limits.memory)),
        ),
        Some(Limit::Output) => (
            Verdict::OutputLimit,
            format!("printed more than the limit of {}", show_size(limits.output)),
        ),
        Some(Limit::Scratch) => (
            Verdict::OutputLimit,
            format!("wrote more than the limit of {} to files", show_size(limits.scratch)),
        ),
        None if crashed => (Verdict::RuntimeError, describe_ending(run.ending) + &hint(run)),
        None | Some(Limit::NotNeeded) => return None,
    };
    Some(Failure { verdict, message })
}

/// The word on one test.
pub fn verdict(failure: Option<Failure>, checked: CheckResult) -> CheckResult {
    match failure {
        Some(failure) if checked.verdict != Verdict::JudgeError => {
            CheckResult::new(failure.verdict, failure.message)
        }
        _ => checked,
    }
}

/// What the sandbox may have to do with a failure, ready to follow a message.
pub fn hint(run: &Measurements) -> String {
    let complains = |text: &str| memchr::memmem::find(&run.stderr.tail, text.as_bytes()).is_some();
    let file_errors = [
        "No such file or directory",
        "no such file or directory",
        "Permission denied",
        ": not found",
        "Read-only file system",
    ];
    let refused = match run.refusal {
        Some(Denial::Process(1)) => {
            "start a process; threads are allowed, and `limits.processes` allows more".into()
        }
        Some(Denial::Process(most)) => {
            format!("have more than {most} processes; `limits.processes` sets that")
        }
        Some(Denial::Thread(most)) => format!("have more than {most} threads"),
        Some(Denial::Socket) => "open a socket".into(),
        Some(Denial::OtherProcess) => "signal, trace or change another process".into(),
        Some(Denial::SharedObject) => {
            "create shared memory or a queue outside its own process".into()
        }
        Some(Denial::Attributes) => "change a file's mode or times".into(),
        Some(Denial::SystemCall(number)) => format!("make system call {number}"),
        None if run.ending == Termination::Signalled(libc::SIGSYS) => {
            "make system calls of another architecture".into()
        }
        None if complains("ModuleNotFoundError") || complains("Cannot find module") => {
            return "; if the module is its own, give the program as a folder".into();
        }
        None if file_errors.into_iter().any(complains) => {
            return "; a program has only its own files, and an empty scratch folder to write in"
                .into();
        }
        None => return String::new(),
    };
    format!("; the sandbox did not let it {refused}")
}

fn describe_wall(run: &Measurements, limit: Duration) -> String {
    let cause = if run.run_queue_wait > run.wall / 2 {
        "; the machine was busy with other work"
    } else if run.cpu < run.wall / 2 {
        "; it was asleep or waiting"
    } else {
        ""
    };
    format!(
        "stopped at the wall limit of {}, after {} of CPU time{cause}",
        show_duration(limit),
        show_duration(run.cpu)
    )
}

fn describe_ending(ending: Termination) -> String {
    match ending {
        Termination::Exited(code) => format!("exited with code {code}"),
        Termination::Signalled(signal) => {
            let meaning = match signal {
                libc::SIGSEGV | libc::SIGBUS => {
                    " (a bad memory access, as from an index out of range or a huge local array)"
                }
                libc::SIGKILL => " (from itself, or from a machine that ran out of memory)",
                libc::SIGABRT => " (an abort, as from a failed assertion or an uncaught exception)",
                libc::SIGFPE => " (an arithmetic error, such as division by zero)",
                libc::SIGILL | libc::SIGTRAP => {
                    " (an illegal instruction, as from a missing return)"
                }
                _ => "",
            };
            let name = signal_hook::low_level::signal_name(signal);
            format!(
                "killed by {}{meaning}",
                name.map_or_else(|| format!("signal {signal}"), Into::into)
            )
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const SECOND: Duration = Duration::from_secs(1);
    const LIMITS: RunLimits = RunLimits {
        cpu: SECOND,
        wall: Duration::from_secs(3),
        memory: 100,
        output: 100,
        scratch: 100,
    };

    fn run(change: impl FnOnce(&mut Measurements)) -> Measurements {
        let mut run =
            Measurements { cpu: SECOND, wall: SECOND, memory: 100, ..Measurements::default() };
        change(&mut run);
        run
    }

    fn verdict_of(run: &Measurements) -> Verdict {
        verdict(failure(run, &LIMITS, false), CheckResult::new(Verdict::WrongAnswer, "")).verdict
    }

    #[test]
    fn each_fault_outranks_those_before_it() {
        let mut run = run(|_| {});
        assert_eq!(verdict_of(&run), Verdict::WrongAnswer, "exactly at the limits is within them");
        run.ending = Termination::Exited(137);
        assert_eq!(verdict_of(&run), Verdict::RuntimeError);
        run.overflowed = Some(Limit::Output);
        assert_eq!(verdict_of(&run), Verdict::OutputLimit);
        run.cpu += Duration::from_micros(1);
        assert_eq!(verdict_of(&run), Verdict::TimeLimit);
        run.memory += 1;
        assert_eq!(verdict_of(&run), Verdict::MemoryLimit);
        run.stopped_by = Some(Limit::Output);
        assert_eq!(verdict_of(&run), Verdict::OutputLimit);
        let broken = CheckResult::new(Verdict::JudgeError, "");
        assert_eq!(verdict(failure(&run, &LIMITS, false), broken).verdict, Verdict::JudgeError);
    }

    #[test]
    fn a_failed_allocation_counts_only_when_the_program_crashed() {
        assert_eq!(failure(&run(|_| {}), &LIMITS, true), None);
        let crashed = run(|run| run.ending = Termination::Signalled(libc::SIGABRT));
        assert_eq!(failure(&crashed, &LIMITS, true).unwrap().verdict, Verdict::MemoryLimit);
    }

    #[test]
    fn only_doubtful_timeouts_run_again() {
        let again = |change: fn(&mut Measurements)| deserves_a_run_alone(&run(change), &LIMITS);
        assert!(!again(|_| {}));
        assert!(again(|run| run.cpu = SECOND.mul_f64(1.1)));
        assert!(!again(|run| (run.cpu, run.stopped_by) = (SECOND.mul_f64(1.2), Some(Limit::Cpu))));
        assert!(!again(|run| run.stopped_by = Some(Limit::Wall)), "it slept");
        assert!(
            again(|run| (run.run_queue_wait, run.stopped_by) = (SECOND / 2, Some(Limit::Wall)))
        );
    }
}
