//! When a run is repeated, and which try counts.

use std::time::Duration;

use super::support::*;
use crate::model::units::MIB;
use crate::sandbox::Limit;

/// Judges two tests on `slots` slots. With two slots they overlap. The first try at the first test
/// behaves as `first_try` says, and every other run passes in 900 ms. The time limit is 1 s.
fn judge_with_first_try(slots: usize, first_try: fn() -> FakeOutput) -> (SubmissionResult, Log) {
    let log = Log::default();
    let engine = TestEngine::new(slots, {
        let log = log.clone();
        move |run| {
            let is_first_try = log.add(&run.input) == 1 && run.input == "slow";
            log.wait_for("slow", 1);
            if slots > 1 {
                log.wait_for("other", 1);
            }
            log.add(&format!("{}-ended", run.input));
            Ok(if is_first_try { first_try() } else { FakeOutput::printing("ok").after_ms(900) })
        }
    });
    (engine.judge(&problem_with_inputs(&["slow", "other"]), StopPolicy::RunAll), log)
}

fn stopped_at_the_wall_limit(run_queue_wait: Duration) -> FakeOutput {
    let mut output = FakeOutput::default();
    output.measured.stopped_by = Some(Limit::Wall);
    output.measured.wall = Duration::from_secs(3);
    output.measured.run_queue_wait = run_queue_wait;
    output
}

#[test]
fn a_borderline_timeout_beside_another_run_is_repeated_alone() {
    let (result, log) = judge_with_first_try(2, || FakeOutput::printing("ok").after_ms(1080));
    assert_eq!(verdicts(&result), "AC AC");
    assert_eq!(result.tests[0].first_try_usage.unwrap().cpu, Duration::from_millis(1080));
    assert_eq!(result.tests[0].usage.unwrap().cpu, Duration::from_millis(900));
    assert!(log.text().ends_with("-ended slow slow-ended"), "{}", log.text());
}

#[test]
fn a_clear_timeout_is_not_repeated() {
    let (result, log) = judge_with_first_try(2, || FakeOutput::printing("ok").after_ms(1500));
    assert_eq!(verdicts(&result), "TLE AC");
    assert_eq!(log.count("slow"), 1);
}

#[test]
fn a_borderline_timeout_that_had_the_machine_to_itself_is_not_repeated() {
    let (result, log) = judge_with_first_try(1, || FakeOutput::printing("ok").after_ms(1080));
    assert_eq!(verdicts(&result), "TLE AC");
    assert_eq!(log.count("slow"), 1);
}

#[test]
fn a_run_that_waited_for_a_core_until_the_wall_limit_is_repeated() {
    let (result, _) = judge_with_first_try(2, || stopped_at_the_wall_limit(Duration::from_secs(2)));
    assert_eq!(verdicts(&result), "AC AC");
}

#[test]
fn a_run_that_slept_until_the_wall_limit_is_not_repeated() {
    let (result, _) = judge_with_first_try(2, || stopped_at_the_wall_limit(Duration::ZERO));
    assert_eq!(verdicts(&result), "TLE AC");
}

/// Judges a garbage-collected program under a limit of 256 MiB. It fills whatever heap it is given,
/// needs `overhead` MiB on top of that, and is too slow with a heap below `live_data` MiB. Returns
/// the verdict and the heap sizes that were tried.
fn judge_with_heap(live_data: u64, overhead: u64) -> (Verdict, String) {
    let log = Log::default();
    let engine = TestEngine::new(1, {
        let log = log.clone();
        move |run| {
            let heap = run.launch.command[1].to_str().unwrap().strip_prefix("heap=").unwrap();
            log.add(heap);
            let heap: u64 = heap.parse().unwrap();
            let cpu = if heap < live_data { 5000 } else { 100 };
            let mut output = FakeOutput::printing("ok").after_ms(cpu);
            output.measured.memory = (heap + overhead) * MIB;
            Ok(output)
        }
    });
    engine.write("a.fake", "");
    let problem = engine.prepare(&problem_with_inputs(&["a"]));
    let result = judge(&engine.job().0, &problem, &engine.source("a.fake"), Default::default());
    (result.unwrap().verdict, log.text())
}

#[test]
fn garbage_that_passes_the_memory_limit_gets_a_smaller_heap() {
    assert_eq!(judge_with_heap(10, 40), (Verdict::Accepted, "256 192".into()));
}

#[test]
fn a_heap_that_is_too_small_is_enlarged_again() {
    assert_eq!(judge_with_heap(210, 20), (Verdict::Accepted, "256 192 224".into()));
}

#[test]
fn if_no_heap_size_works_the_first_verdict_stands() {
    assert_eq!(judge_with_heap(250, 20), (Verdict::MemoryLimit, "256 192 224 240".into()));
}
