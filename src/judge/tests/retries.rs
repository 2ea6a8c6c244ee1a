//! When a run is repeated, and which try counts.

use std::time::Duration;

use super::support::*;
use crate::judge::retries::starved_in_interaction;
use crate::model::units::MIB;
use crate::sandbox::{LimitKind, MachineLimit, Measurements, StopReason};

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
            Ok(if is_first_try { first_try() } else { FakeOutput::printing("ok").after_ms(900) })
        }
    });
    (engine.judge(&problem_with_inputs(&["slow", "other"]), StopPolicy::RunAll), log)
}

/// Returns a run that is stopped after `wall` seconds, of which it lost `starved` to other work. The
/// wall limit is 3 s.
fn stopped_after(wall: u64, starved: u64) -> FakeOutput {
    let mut output = FakeOutput::default();
    output.measured.stopped_by = Some(StopReason::Wall);
    output.measured.wall = Duration::from_secs(wall);
    output.measured.starved = Duration::from_secs(starved);
    output
}

#[test]
fn a_borderline_timeout_beside_another_run_is_repeated() {
    let (result, log) = judge_with_first_try(2, || FakeOutput::printing("ok").after_ms(1080));
    assert_eq!(verdicts(&result), "AC AC");
    assert_eq!(result.tests[0].first_try_usage.unwrap().cpu, Duration::from_millis(1080));
    assert_eq!(result.tests[0].usage.unwrap().cpu, Duration::from_millis(900));
    assert_eq!(log.count("slow"), 2);
}

#[test]
fn the_repeated_run_waits_until_nothing_else_is_running() {
    let log = Log::default();
    let engine = TestEngine::new(2, {
        let log = log.clone();
        move |run| {
            let is_first_try = log.add(&run.input) == 1;
            log.wait_for("other", 1);
            if run.input == "other" {
                log.wait_for("queued", 1);
                log.add("other-ended");
                return Ok(FakeOutput::printing("ok"));
            }
            Ok(FakeOutput::printing("ok").after_ms(if is_first_try { 1080 } else { 900 }))
        }
    });
    std::thread::scope(|scope| {
        scope.spawn(|| engine.judge(&problem_with_inputs(&["slow", "other"]), StopPolicy::RunAll));
        log.wait_for("slow", 1);
        log.wait_for("other", 1);
        engine.wait_until_a_run_is_queued();
        log.add("queued");
    });
    assert!(log.text().ends_with("queued other-ended slow"), "{}", log.text());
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
fn a_starved_run_is_repeated_even_if_the_other_work_was_not_ours() {
    for slots in [1, 2] {
        let (result, _) = judge_with_first_try(slots, || stopped_after(12, 11));
        assert_eq!(verdicts(&result), "AC AC");
    }
}

#[test]
fn a_run_that_is_starved_twice_is_a_judge_error() {
    let engine = TestEngine::new(1, |_| Ok(stopped_after(12, 11)));
    let result = engine.judge(&problem_with_inputs(&["a"]), StopPolicy::RunAll);
    assert_eq!((result.verdict, result.score), (Verdict::JudgeError, None));
    assert!(result.tests[0].message.contains("too busy"));
}

#[test]
fn a_run_that_has_had_all_its_wall_time_is_not_repeated_however_busy_the_machine_was() {
    for first_try in [|| stopped_after(3, 0), || stopped_after(11, 8)] {
        let (result, log) = judge_with_first_try(2, first_try);
        assert_eq!(verdicts(&result), "TLE AC");
        assert_eq!(log.count("slow"), 1);
    }
}

#[test]
fn a_starved_interactor_excuses_the_submission_unless_the_submission_starved_it() {
    let run = |cpu, starved| Measurements {
        cpu: Duration::from_millis(cpu),
        starved: Duration::from_millis(starved),
        wall: Duration::from_secs(3),
        ..Measurements::default()
    };
    let lost =
        |submission, interactor| starved_in_interaction(&submission, &interactor).as_millis();
    assert_eq!(lost(run(0, 0), run(200, 2500)), 2500);
    assert_eq!(lost(run(900, 0), run(200, 900)), 0);
    assert_eq!(lost(run(100, 2000), run(2000, 0)), 0);
    assert_eq!(lost(run(0, 0), run(20, 100)), 0);
}

const LOW_LIMIT: MachineLimit = MachineLimit { kind: LimitKind::AddressSpace, value: 100 * MIB };

/// Judges one test on a machine with `limits`. The program exits with `code` after it has printed
/// `output`, and comes up against `LOW_LIMIT` if `hits_it`. Returns the verdict and the number of runs.
fn judge_on_limited_machine(
    limits: &[MachineLimit],
    is_traced: bool,
    (output, code, hits_it): (&'static str, i32, bool),
) -> (Verdict, usize) {
    let log = Log::default();
    let engine = TestEngine::with_machine_limits(1, limits.to_vec(), {
        let log = log.clone();
        move |run| {
            log.add("run");
            let mut output = FakeOutput::printing(output).exiting(code);
            output.measured.is_traced = is_traced;
            output.measured.hit_limit =
                run.request.watched_limits.first().copied().filter(|_| hits_it);
            Ok(output)
        }
    });
    (engine.judge(&problem_with_inputs(&["a"]), StopPolicy::RunAll).verdict, log.count("run"))
}

#[test]
fn a_failure_under_a_low_limit_is_repeated_to_see_whether_the_limit_caused_it() {
    let judge = |program| judge_on_limited_machine(&[LOW_LIMIT], true, program);
    assert_eq!(judge(("", 1, true)), (Verdict::JudgeError, 2));
    assert_eq!(judge(("no", 0, true)), (Verdict::JudgeError, 2));
    assert_eq!(judge(("", 1, false)), (Verdict::RuntimeError, 2));
    assert_eq!(judge(("no", 0, false)), (Verdict::WrongAnswer, 2));
}

#[test]
fn a_watched_run_is_no_second_chance_unless_the_limit_may_have_eased() {
    for (kind, verdict) in
        [(LimitKind::AddressSpace, Verdict::WrongAnswer), (LimitKind::DiskSpace, Verdict::Accepted)]
    {
        let log = Log::default();
        let limits = vec![MachineLimit { kind, ..LOW_LIMIT }];
        let engine = TestEngine::with_machine_limits(1, limits, move |_| {
            let mut output = FakeOutput::printing(if log.add("run") == 1 { "no" } else { "ok" });
            output.measured.is_traced = true;
            Ok(output)
        });
        assert_eq!(engine.judge(&problem_with_inputs(&["a"]), StopPolicy::RunAll).verdict, verdict);
    }
}

#[test]
fn nothing_is_repeated_after_a_pass_or_on_a_machine_without_low_limits() {
    assert_eq!(
        judge_on_limited_machine(&[LOW_LIMIT], true, ("ok", 0, true)),
        (Verdict::Accepted, 1)
    );
    assert_eq!(judge_on_limited_machine(&[], true, ("", 1, false)), (Verdict::RuntimeError, 1));
}

#[test]
fn without_tracing_any_crash_that_a_low_limit_could_explain_is_a_judge_error() {
    let low_stack = MachineLimit { kind: LimitKind::Stack, ..LOW_LIMIT };
    let crash = ("", 1, false);
    assert_eq!(judge_on_limited_machine(&[LOW_LIMIT], false, crash), (Verdict::JudgeError, 1));
    assert_eq!(judge_on_limited_machine(&[low_stack], false, crash), (Verdict::RuntimeError, 1));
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
