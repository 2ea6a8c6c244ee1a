//! Several jobs on one engine: cancellation, events, and what one job leaves for the next.

use std::thread;

use super::support::*;

/// Describes the events that are about a submission, as in `start 0:AC 1:WA end:WA`.
fn describe(events: &[Event]) -> String {
    let describe_one = |event: &Event| match event {
        Event::JudgingStarted { .. } => Some("start".to_owned()),
        Event::TestFinished { index, result, .. } => Some(format!("{index}:{}", result.verdict)),
        Event::JudgingFinished { verdict, .. } => Some(format!("end:{verdict}")),
        _ => None,
    };
    events.iter().filter_map(describe_one).collect::<Vec<_>>().join(" ")
}

#[test]
fn cancelling_one_of_two_submissions_lets_the_other_finish_with_its_events_in_order() {
    let log = Log::default();
    let engine = TestEngine::new(8, {
        let log = log.clone();
        move |run| {
            log.add(run.program());
            if run.program() == "endless" {
                return run.hang();
            }
            // The tests of the other submission end after the cancellation, and in reverse order.
            log.wait_for("cancelled", 1);
            match run.input.as_str() {
                "a" => log.wait_for("b", 1),
                "b" => log.wait_for("c", 1),
                _ => {}
            }
            log.add(&run.input);
            Ok(FakeOutput::printing(if run.input == "b" { "wrong" } else { "ok" }))
        }
    });
    let problem = engine.prepare(&problem_with_inputs(&["a", "b", "c"]));
    let (doomed_job, doomed_events) = engine.job();
    let (other_job, other_events) = engine.job();
    let run =
        |job, name| judge(job, &problem, &ProgramSpec::Builtin(name), JudgeOptions::default());

    thread::scope(|scope| {
        let doomed = scope.spawn(|| run(&doomed_job, "endless"));
        let other = scope.spawn(|| run(&other_job, "finite"));
        log.wait_for("endless", 3);
        log.wait_for("finite", 3);
        doomed_job.cancellation().cancel();
        assert!(matches!(doomed.join().unwrap(), Err(Error::Cancelled)));
        log.add("cancelled");
        assert_eq!(verdicts(&other.join().unwrap().unwrap()), "AC WA AC");
    });
    assert!(log.text().ends_with("cancelled c b a"), "{}", log.text());
    assert_eq!(describe(&other_events.lock()), "start 0:AC 1:WA 2:AC end:WA");
    assert_eq!(describe(&doomed_events.lock()), "start");
}

#[test]
fn a_cancelled_job_gives_its_slot_to_a_job_that_waits() {
    let log = Log::default();
    let engine = TestEngine::new(1, {
        let log = log.clone();
        move |run| {
            log.add(run.program());
            if run.program() == "endless" { run.hang() } else { Ok(FakeOutput::printing("ok")) }
        }
    });
    let problem = engine.prepare(&problem_with_inputs(&["a", "b"]));
    let (doomed_job, _) = engine.job();
    let (other_job, _) = engine.job();
    let run =
        |job, name| judge(job, &problem, &ProgramSpec::Builtin(name), JudgeOptions::default());

    thread::scope(|scope| {
        scope.spawn(|| run(&doomed_job, "endless"));
        log.wait_for("endless", 1);
        let other = scope.spawn(|| run(&other_job, "finite"));
        engine.wait_until_a_run_is_queued();
        doomed_job.cancellation().cancel();
        assert_eq!(verdicts(&other.join().unwrap().unwrap()), "AC AC");
    });
    assert_eq!(log.text(), "endless finite finite");
}

#[test]
fn skipped_tests_are_reported_too() {
    let engine = TestEngine::echoing();
    let problem = engine.prepare(&problem_with_inputs(&["ok", "wrong", "ok"]));
    let (job, events) = engine.job();
    let options = JudgeOptions { stop: StopPolicy::FailFast, ..Default::default() };
    judge(&job, &problem, &ProgramSpec::Builtin("solution"), options).unwrap();
    assert_eq!(describe(&events.lock()), "start 0:AC 1:WA 2:SKIP end:WA");
}

#[test]
fn a_failure_of_the_machine_is_no_verdict_and_is_not_remembered() {
    let log = Log::default();
    let engine = TestEngine::new(1, move |_| match log.add("run") {
        1 => Err(Error::system("out of file descriptors")),
        _ => Ok(FakeOutput::printing("ok")),
    });
    let problem = engine.prepare(&problem_with_inputs(&["a"]));
    let run = || {
        judge(&engine.job().0, &problem, &ProgramSpec::Builtin("solution"), JudgeOptions::default())
    };
    assert!(run().unwrap_err().is_retryable());
    assert_eq!(run().unwrap().verdict, Verdict::Accepted);
}
