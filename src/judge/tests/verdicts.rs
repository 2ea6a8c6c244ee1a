//! The order in which `decide` weighs the facts of a test.

use std::time::Duration;

use crate::judge::verdict::{Author, Check, RunFacts, TestFacts, decide};
use crate::model::{CheckResult, Verdict};
use crate::sandbox::{Limit, Measurements, RunLimits, Termination};

const SECOND: Duration = Duration::from_secs(1);

/// Returns the facts of a run that ends normally, and exactly at its limits.
fn run_at_the_limits() -> RunFacts {
    RunFacts {
        author: Author::Contestant,
        limits: RunLimits { cpu: SECOND, wall: 3 * SECOND, memory: 100, output: 100, scratch: 100 },
        measured: Measurements { cpu: SECOND, wall: SECOND, memory: 100, ..Default::default() },
        allocation_failed: false,
    }
}

fn checked(verdict: Verdict) -> Check {
    Check::Checked(CheckResult::new(verdict, ""))
}

fn verdict(run: &RunFacts, check: &Check) -> Verdict {
    decide(TestFacts { run, check, pass: None, input_file: None }).verdict
}

#[test]
fn a_run_exactly_at_the_limits_is_within_them() {
    assert_eq!(verdict(&run_at_the_limits(), &checked(Verdict::Accepted)), Verdict::Accepted);
}

#[test]
fn each_failure_outranks_those_before_it() {
    let mut run = run_at_the_limits();
    let wrong = checked(Verdict::WrongAnswer);
    assert_eq!(verdict(&run, &wrong), Verdict::WrongAnswer);
    run.measured.ending = Termination::Exited(137);
    assert_eq!(verdict(&run, &wrong), Verdict::RuntimeError);
    run.measured.overflowed = Some(Limit::Output);
    assert_eq!(verdict(&run, &wrong), Verdict::OutputLimit);
    run.measured.cpu += Duration::from_micros(1);
    assert_eq!(verdict(&run, &wrong), Verdict::TimeLimit);
    run.measured.memory += 1;
    assert_eq!(verdict(&run, &wrong), Verdict::MemoryLimit);
    run.measured.stopped_by = Some(Limit::Output);
    assert_eq!(verdict(&run, &wrong), Verdict::OutputLimit);
    assert_eq!(verdict(&run, &checked(Verdict::JudgeError)), Verdict::JudgeError);
}

#[test]
fn a_crash_from_a_failed_allocation_is_a_memory_limit() {
    let mut run = run_at_the_limits();
    run.measured.ending = Termination::Signalled(libc::SIGABRT);
    run.allocation_failed = true;
    assert_eq!(verdict(&run, &Check::NotChecked), Verdict::MemoryLimit);
}

#[test]
fn an_interactors_rejection_outranks_the_crash_that_follows_it() {
    let mut run = run_at_the_limits();
    run.measured.ending = Termination::Exited(1);
    let interaction = |verdict| Check::Interaction {
        result: Some(CheckResult::new(verdict, "")),
        interactor: Measurements::default(),
    };
    assert_eq!(verdict(&run, &interaction(Verdict::WrongAnswer)), Verdict::WrongAnswer);
    assert_eq!(verdict(&run, &interaction(Verdict::Accepted)), Verdict::RuntimeError);
}

#[test]
fn a_timeout_that_a_slow_interactor_caused_is_a_judge_error() {
    let mut run = run_at_the_limits();
    run.measured = Measurements {
        stopped_by: Some(Limit::Wall),
        wall: 3 * SECOND,
        awaited_input: true,
        ..Default::default()
    };
    let interaction = |cpu| Check::Interaction {
        result: None,
        interactor: Measurements { cpu, ..Default::default() },
    };
    assert_eq!(verdict(&run, &interaction(3 * SECOND)), Verdict::JudgeError);
    assert_eq!(verdict(&run, &interaction(Duration::ZERO)), Verdict::TimeLimit);
}

#[test]
fn a_crashed_thread_fails_only_the_setters_programs() {
    let mut run = run_at_the_limits();
    run.measured.stderr.push(b"Exception in thread \"Thread-0\" java.lang.Error\n");
    assert_eq!(verdict(&run, &Check::NotChecked), Verdict::Accepted);
    run.author = Author::Jury;
    assert_eq!(verdict(&run, &Check::NotChecked), Verdict::RuntimeError);
}
