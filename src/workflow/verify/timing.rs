//! Checks that the time limit is well above the time of every accepted solution, and well below the
//! time of every solution that is meant to be too slow.

use std::time::Duration;

use super::findings::{Verified, VerifiedSolution};
use crate::model::Verdict;
use crate::model::units::show_duration;
use crate::problem::Problem;

/// The factor that should lie between the limit and each solution. The speeds of machines differ
/// by about this much.
const MARGIN: u32 = 2;

/// A solution's longest CPU time on any test, divided by the time factor of its language.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct TimedSolution<'a> {
    time: Duration,
    name: &'a str,
}

/// `measured_slowness` says whether the slow solutions were allowed to run past the limit. If they
/// were not, nothing is known about how slow they are.
pub fn check(
    problem: &Problem,
    reference_time: Duration,
    measured_slowness: bool,
    verified: &mut Verified,
) {
    let mut slowest_accepted = TimedSolution { time: reference_time, name: "the reference" };
    let mut too_slow = Vec::new();
    for solution in &verified.solutions {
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
    Some((TimedSolution { time, name: &solution.solution.file }, cpu <= result.limits.time))
}

/// Returns a warning for each side on which the limit is too close, and then also a better limit.
fn assess(
    limit: Duration,
    accepted: TimedSolution,
    too_slow: Option<TimedSolution>,
) -> (Vec<String>, Option<Duration>) {
    let too_close_to = |solution: TimedSolution, role: &str| {
        format!(
            "the time limit of {} is too close to {}, the {role}, which takes {}",
            show_duration(limit),
            solution.name,
            show_duration(solution.time)
        )
    };
    let mut warnings = Vec::new();
    if accepted.time * MARGIN > limit {
        warnings.push(too_close_to(accepted, "slowest accepted solution"));
    }
    let too_slow = too_slow.filter(|solution| solution.time < limit * MARGIN);
    if let Some(solution) = too_slow {
        warnings.push(too_close_to(solution, "fastest too-slow solution"));
    }
    let Some(last_warning) = warnings.last_mut() else { return (warnings, None) };
    let suggestion = round_up(match too_slow {
        None => accepted.time * MARGIN + accepted.time / 2,
        Some(slow) => {
            // The geometric mean is the same factor away from both solutions.
            let mean = (slow.time.as_secs_f64() * accepted.time.as_secs_f64()).sqrt();
            Duration::from_secs_f64(mean).max(slow.time / 4)
        }
    });
    *last_warning += &format!("; the suggested limit is {}", show_duration(suggestion));
    if too_slow.is_some_and(|slow| slow.time < accepted.time * MARGIN * MARGIN) {
        *last_warning += ", but only harder tests can part them safely";
    }
    (warnings, Some(suggestion))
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
        let timed = |ms| TimedSolution { time: Duration::from_millis(ms), name: "a" };
        let (warnings, suggestion) =
            assess(Duration::from_secs(1), timed(accepted), too_slow.map(timed));
        (warnings.len(), suggestion.map(|time| time.as_millis()))
    }

    #[test]
    fn a_limit_needs_a_factor_of_two_on_either_side() {
        assert_eq!(assessed(500, Some(2000)), (0, None));
        assert_eq!(assessed(700, None), (1, Some(2000)));
        assert_eq!(assessed(100, Some(1600)), (1, Some(400)));
        assert_eq!(assessed(600, Some(1200)), (2, Some(850)));
    }
}
