//! The order in which `decide` weighs the facts of a test.

use std::time::Duration;

use crate::judge::verdict::{Author, OutputStatus, RunFacts, TestFacts, decide};
use crate::model::{Judgement, Verdict};
use crate::sandbox::{LimitKind, MachineLimit, Measurements, RunLimits, StopReason, Termination};

const SECOND: Duration = Duration::from_secs(1);

/// Returns the facts of a run that ends normally, and exactly at its limits.
fn run_at_the_limits() -> RunFacts {
    RunFacts {
        call_end: None,
        finding: None,
        author: Author::Contestant,
        limits: RunLimits { cpu: SECOND, wall: 3 * SECOND, memory: 100, output: 100, scratch: 100 },
        measured: Measurements { cpu: SECOND, wall: SECOND, memory: 100, ..Default::default() },
        allocation_failed: false,
        crash: Default::default(),
    }
}

fn checked(verdict: Verdict) -> OutputStatus {
    OutputStatus::Checked(Judgement::new(verdict, ""))
}

fn verdict(run: &RunFacts, check: &OutputStatus) -> Verdict {
    decide(TestFacts { run, output_status: check, pass: None, input_file: None }).verdict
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
    run.measured.termination = Termination::Exited(137);
    assert_eq!(verdict(&run, &wrong), Verdict::RuntimeError);
    run.measured.overflowed = Some(StopReason::Output);
    assert_eq!(verdict(&run, &wrong), Verdict::OutputLimit);
    run.measured.cpu += Duration::from_micros(1);
    assert_eq!(verdict(&run, &wrong), Verdict::TimeLimit);
    run.measured.memory += 1;
    assert_eq!(verdict(&run, &wrong), Verdict::MemoryLimit);
    run.measured.stopped_by = Some(StopReason::Output);
    assert_eq!(verdict(&run, &wrong), Verdict::OutputLimit);
    assert_eq!(verdict(&run, &checked(Verdict::JudgeError)), Verdict::JudgeError);
}

#[test]
fn a_crash_from_a_failed_allocation_is_a_memory_limit() {
    let mut run = run_at_the_limits();
    run.measured.termination = Termination::Signalled(libc::SIGABRT);
    run.allocation_failed = true;
    assert_eq!(verdict(&run, &OutputStatus::NotChecked), Verdict::MemoryLimit);
}

#[test]
fn an_interactors_rejection_outranks_the_crash_that_follows_it() {
    let mut run = run_at_the_limits();
    run.measured.termination = Termination::Exited(1);
    let interaction = |verdict| OutputStatus::Interaction {
        result: Some(Judgement::new(verdict, "")),
        interactor: Box::default(),
    };
    assert_eq!(verdict(&run, &interaction(Verdict::WrongAnswer)), Verdict::WrongAnswer);
    assert_eq!(verdict(&run, &interaction(Verdict::Accepted)), Verdict::RuntimeError);
}

#[test]
fn a_timeout_that_a_slow_interactor_caused_is_a_judge_error() {
    let mut run = run_at_the_limits();
    run.measured = Measurements {
        stopped_by: Some(StopReason::Wall),
        wall: 3 * SECOND,
        awaited_input: true,
        ..Default::default()
    };
    let interaction = |cpu| OutputStatus::Interaction {
        result: None,
        interactor: Measurements { cpu, ..Default::default() }.into(),
    };
    assert_eq!(verdict(&run, &interaction(3 * SECOND)), Verdict::JudgeError);
    assert_eq!(verdict(&run, &interaction(Duration::ZERO)), Verdict::TimeLimit);
}

#[test]
fn a_crashed_thread_counts_if_the_runtime_reports_it_and_not_for_text_on_stderr() {
    let mut run = RunFacts { author: Author::Jury, ..run_at_the_limits() };
    run.measured.stderr.push(b"Exception in thread \"Thread-0\" java.lang.Error\n");
    assert_eq!(verdict(&run, &OutputStatus::NotChecked), Verdict::Accepted);
    run.crash.in_other_thread = true;
    assert_eq!(verdict(&run, &OutputStatus::NotChecked), Verdict::RuntimeError);
}

#[test]
fn a_limit_of_the_machine_excuses_a_failure_but_leaves_a_right_answer_alone() {
    let mut run = run_at_the_limits();
    run.measured.hit_limit = Some(MachineLimit { kind: LimitKind::Processes, value: 9 });
    assert_eq!(verdict(&run, &checked(Verdict::Accepted)), Verdict::Accepted);
    assert_eq!(verdict(&run, &checked(Verdict::WrongAnswer)), Verdict::JudgeError);
    run.measured.termination = Termination::Exited(1);
    assert_eq!(verdict(&run, &checked(Verdict::Accepted)), Verdict::JudgeError);
}
