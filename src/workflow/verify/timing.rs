//! Checks that the time limit is well above the time of every accepted solution, and well below the
//! time of every solution that is meant to be too slow.

use std::time::Duration;

use super::findings::{GroupLabel, Verified, VerifiedSolution};
use crate::model::units::show_duration;
use crate::model::{Usage, Verdict};
use crate::problem::Problem;

/// The factor that should lie between the limit and each solution. The speeds of machines differ
/// by about this much.
const MARGIN: u32 = 2;

/// A solution's longest CPU time on any test, divided by the time factor of its language.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct TimedSolution<'a> {
    time: Duration,
    name: &'a str,
    /// It is set if only the tests of this group count.
    group: Option<&'a str>,
}

/// `measured_slowness` says whether the slow solutions were allowed to run past the limit. If they
/// were not, nothing is known about how slow they are.
pub fn check(
    problem: &Problem,
    reference_time: Duration,
    measured_slowness: bool,
    verified: &mut Verified,
) {
    let mut slowest_accepted =
        TimedSolution { time: reference_time, name: "the reference", group: None };
    let mut too_slow = Vec::new();
    for solution in &verified.solutions {
        for label in &solution.group_labels {
            let Some(timed) = time_in_group(problem, solution, label) else { continue };
            let must_pass = label
                .expected
                .iter()
                .all(|verdict| matches!(verdict, Verdict::Accepted | Verdict::Partial));
            if must_pass && timed.time <= problem.limits.time {
                slowest_accepted = slowest_accepted.max(timed);
            }
            if measured_slowness && label.expected == [Verdict::TimeLimit] {
                too_slow.push(timed);
            }
        }
        let Some((timed, is_within_limit)) = time_of(problem, solution) else { continue };
        if is_within_limit && solution.solution.is_correct() {
            slowest_accepted = slowest_accepted.max(timed);
        }
        if !is_within_limit
            && measured_slowness
            && solution.solution.expected() == [Verdict::TimeLimit]
        {
            too_slow.push(timed);
        }
    }
    let fastest_too_slow = too_slow.into_iter().min();
    let (warnings, suggestion) = assess(problem.limits.time, slowest_accepted, fastest_too_slow);
    verified.warnings.extend(warnings);
    verified.suggested_time_limit = suggestion;
}

/// Returns a solution's time and whether that is within the limit, if the time can be relied on.
/// It cannot if the solution was stopped early, or if it slept or waited until the wall limit.
fn time_of<'a>(
    problem: &Problem,
    solution: &'a VerifiedSolution,
) -> Option<(TimedSolution<'a>, bool)> {
    let result = solution.result()?;
    let mut usages = result.tests.iter().filter_map(|test| test.usage);
    let reached_wall_limit = usages.any(|usage| usage.wall >= result.limits.wall());
    if solution.breaks_label() || result.score.is_none() || reached_wall_limit {
        return None;
    }
    let (cpu, _) = result.peak_usage()?;
    let time = cpu.div_f64(problem.time_factor(result.compilation.language.as_deref()));
    Some((
        TimedSolution { time, name: &solution.solution.file, group: None },
        cpu <= result.limits.time,
    ))
}

/// Returns a solution's time in one group of its label, if the time can be relied on. It cannot if a
/// run reached the wall limit, or was stopped without the extra time that shows how slow it is.
fn time_in_group<'a>(
    problem: &Problem,
    solution: &'a VerifiedSolution,
    label: &'a GroupLabel,
) -> Option<TimedSolution<'a>> {
    let result = solution.result().filter(|_| !solution.breaks_label())?;
    let usages: Vec<Usage> =
        label.tests.iter().filter_map(|&index| result.tests[index].usage).collect();
    let was_stopped_early = |usage: &Usage| {
        usage.signal.is_some()
            && (result.limits.time..result.limits.time * MARGIN).contains(&usage.cpu)
    };
    if usages.iter().any(|usage| usage.wall >= result.limits.wall() || was_stopped_early(usage)) {
        return None;
    }
    let cpu = usages.iter().map(|usage| usage.cpu).max()?;
    let time = cpu.div_f64(problem.time_factor(result.compilation.language.as_deref()));
    Some(TimedSolution { time, name: &solution.solution.file, group: Some(&label.group) })
}

/// Returns a warning for each side on which the limit is too close, and then also a better limit
/// if there is one.
fn assess(
    limit: Duration,
    accepted: TimedSolution,
    too_slow: Option<TimedSolution>,
) -> (Vec<String>, Option<Duration>) {
    let too_close_to = |solution: TimedSolution, role: &str| {
        let group = solution.group.map(|name| format!(" in group {name}")).unwrap_or_default();
        format!(
            "the time limit of {} is too close to {}{group}, the {role}, which takes {}",
            show_duration(limit),
            solution.name,
            show_duration(solution.time)
        )
    };
    let mut warnings = Vec::new();
    if accepted.time * MARGIN > limit {
        warnings.push(too_close_to(accepted, "slowest accepted solution"));
    }
    // A solution that took longer was cut off, so its real time is not known.
    let too_slow = too_slow.filter(|solution| solution.time < limit * MARGIN);
    if let Some(solution) = too_slow {
        warnings.push(too_close_to(solution, "fastest too-slow solution"));
    }
    let Some(last_warning) = warnings.last_mut() else { return (warnings, None) };
    let suggestion = safe_limit(accepted.time, too_slow.map(|solution| solution.time));
    *last_warning += &match suggestion {
        Some(limit) => format!("; the suggested limit is {}", show_duration(limit)),
        None => "; no limit is far enough from both solutions, so add harder tests".into(),
    };
    (warnings, suggestion)
}

/// Returns a limit that keeps the margin to both times, or `None` if they are too close for that.
fn safe_limit(accepted: Duration, too_slow: Option<Duration>) -> Option<Duration> {
    let lowest = accepted * MARGIN;
    let Some(too_slow) = too_slow else { return Some(round_up(lowest + accepted / 2)) };
    // The geometric mean is the same factor away from both solutions.
    let mean = (too_slow.as_secs_f64() * accepted.as_secs_f64()).sqrt();
    let best = Duration::from_secs_f64(mean).max(too_slow / 4);
    let in_whole_milliseconds = Duration::from_millis((best.as_secs_f64() * 1000.0).round() as u64);
    let is_safe =
        |limit: &Duration| !limit.is_zero() && (lowest..=too_slow / MARGIN).contains(limit);
    [round_up(best), in_whole_milliseconds].into_iter().find(is_safe)
}

/// Rounds up to a figure that a person would choose.
fn round_up(time: Duration) -> Duration {
    let step = match time.as_millis() {
        ..100 => 10,
        100..1000 => 50,
        _ => 500,
    };
    Duration::from_millis((time.as_millis() as u64).max(1).next_multiple_of(step))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn assessed(accepted: u64, too_slow: Option<u64>) -> (usize, Option<u128>) {
        let timed = |ms| TimedSolution { time: Duration::from_millis(ms), name: "a", group: None };
        let (warnings, suggestion) =
            assess(Duration::from_secs(1), timed(accepted), too_slow.map(timed));
        (warnings.len(), suggestion.map(|time| time.as_millis()))
    }

    #[test]
    fn a_limit_needs_a_factor_of_two_on_either_side() {
        assert_eq!(assessed(500, Some(2000)), (0, None));
        assert_eq!(assessed(700, None), (1, Some(2000)));
        assert_eq!(assessed(100, Some(1600)), (1, Some(400)));
        assert_eq!(assessed(600, Some(1200)), (2, None));
    }

    #[test]
    fn a_suggested_limit_gets_no_warning_itself() {
        let timed = |ms| TimedSolution { time: Duration::from_millis(ms), name: "a", group: None };
        for accepted in (0..1000).step_by(7) {
            for too_slow in (1001..2000).step_by(13) {
                let assess_at = |limit| assess(limit, timed(accepted), Some(timed(too_slow)));
                match assess_at(Duration::from_secs(1)) {
                    (_, Some(limit)) => assert_eq!(assess_at(limit), (Vec::new(), None)),
                    (_, None) => assert!(too_slow < accepted * 4, "{accepted} and {too_slow}"),
                }
            }
        }
    }
}
