//! The results of parallel runs must be those of running the tests one by one.

use std::sync::atomic::{AtomicUsize, Ordering};

use super::support::*;

/// Returns an engine whose program crashes on the input `crash` and copies any other input. With
/// several slots, the input `late` does not end before the crash has happened.
fn engine_with_a_late_failure(slots: usize) -> TestEngine {
    let log = Log::default();
    TestEngine::new(slots, move |run| {
        log.add(&run.input);
        if run.input == "late" && slots > 1 {
            log.wait_for("crash", 1);
        }
        Ok(FakeOutput::printing(&run.input).exiting((run.input == "crash").into()))
    })
}

#[test]
fn the_first_failure_in_declared_order_decides_with_any_number_of_slots() {
    for slots in [1, 4] {
        let problem = problem_with_inputs(&["ok", "late", "crash", "ok"]);
        let result = engine_with_a_late_failure(slots).judge(&problem, StopPolicy::RunAll);
        assert_eq!(verdicts(&result), "AC WA RTE AC");
        assert_eq!(result.verdict, Verdict::WrongAnswer);
        assert_eq!(result.score, Some(50.0));
    }
}

#[test]
fn fail_fast_skips_all_after_the_first_failure_with_any_number_of_slots() {
    for slots in [1, 4] {
        let problem = problem_with_inputs(&["ok", "late", "crash", "ok"]);
        let result = engine_with_a_late_failure(slots).judge(&problem, StopPolicy::FailFast);
        assert_eq!(verdicts(&result), "AC WA SKIP SKIP");
        assert_eq!(result.score, None);
    }
}

#[test]
fn fail_fast_does_not_run_the_tests_that_it_skips() {
    let log = Log::default();
    let engine = TestEngine::new(1, {
        let log = log.clone();
        move |run| {
            log.add(&run.input);
            Ok(FakeOutput::printing(&run.input))
        }
    });
    engine.judge(&problem_with_inputs(&["ok", "wrong", "never"]), StopPolicy::FailFast);
    assert_eq!(log.text(), "ok wrong");
}

#[test]
fn jobs_together_use_every_slot_and_no_more() {
    static RUNNING: AtomicUsize = AtomicUsize::new(0);
    static MOST_RUNNING: AtomicUsize = AtomicUsize::new(0);
    let log = Log::default();
    let engine = TestEngine::new(3, {
        let log = log.clone();
        move |_| {
            MOST_RUNNING.fetch_max(RUNNING.fetch_add(1, Ordering::SeqCst) + 1, Ordering::SeqCst);
            log.add("started");
            log.wait_for("queued", 1);
            RUNNING.fetch_sub(1, Ordering::SeqCst);
            Ok(FakeOutput::printing("ok"))
        }
    });
    let problem = engine.prepare(&problem_with_inputs(&["a"; 50]));
    std::thread::scope(|scope| {
        for _ in 0..5 {
            scope.spawn(|| {
                let source = ProgramSpec::Builtin("solution");
                judge(&engine.job().0, &problem, &source, JudgeOptions::default()).unwrap()
            });
        }
        log.wait_for("started", 3);
        engine.wait_until_a_run_is_queued();
        log.add("queued");
    });
    assert_eq!(MOST_RUNNING.load(Ordering::SeqCst), 3);
}

#[test]
fn only_the_tests_without_an_earlier_result_are_run() {
    let log = Log::default();
    let engine = TestEngine::new(1, {
        let log = log.clone();
        move |run| {
            log.add(&run.input);
            Ok(FakeOutput::printing(&run.input))
        }
    });
    let yaml = problem_with_inputs(&["ok", "wrong", "last"]);
    let first = engine.judge(&yaml, StopPolicy::FailFast);
    let options = JudgeOptions { stored: &first.tests, ..Default::default() };
    let source = ProgramSpec::Builtin("solution");
    let second = judge(&engine.job().0, &engine.prepare(&yaml), &source, options).unwrap();
    assert_eq!(verdicts(&second), "AC WA WA");
    assert_eq!(log.text(), "ok wrong last");
}
