//! The time limit should be well above every accepted solution, and well below every slow one.

use std::time::Duration;

use super::{Labelled, Outcome, Verified};
use crate::model::Verdict;
use crate::model::units::show_duration;
use crate::problem::Problem;

/// Machines differ by about this much.
const MARGIN: u32 = 2;

pub fn verify(
    problem: &Problem,
    reference_time: Duration,
    stretched: bool,
    verified: &mut Verified,
) {
    let times = |verdict: Verdict| {
        verified.solutions.iter().filter_map(move |Labelled { solution, outcome }| {
            let Outcome::Judged { result, complaint } = outcome else { return None };
            // A solution that was cut short, or that sleeps or waits for a core until the wall limit,
            // says nothing of how slow it is.
            let mut usages = result.tests.iter().filter_map(|test| test.usage);
            let met_the_wall = usages.any(|usage| usage.wall >= result.limits.wall());
            let (time, is_whole) =
                (result.peak_usage()?.0, result.score.is_some() && !met_the_wall);
            let counts = is_whole
                && match verdict {
                    Verdict::Accepted => solution.is_correct() && time <= result.limits.time,
                    _ => solution.expected() == [verdict] && time > result.limits.time,
                };
            (counts && complaint.is_none()).then(|| {
                (
                    time.div_f64(problem.time_factor(result.language.as_deref())),
                    solution.file.as_str(),
                )
            })
        })
    };
    let slowest_accepted =
        times(Verdict::Accepted).fold((reference_time, "the reference"), Ord::max);
    // A run that was stopped at the limit does not tell how far past it the solution would go.
    let too_slow = times(Verdict::TimeLimit).min().filter(|_| stretched);
    let (warnings, suggestion) = assess(problem.limits.time, slowest_accepted, too_slow);
    verified.warnings.extend(warnings);
    verified.suggested_time_limit = suggestion;
}

type Timed<'a> = (Duration, &'a str);

fn assess(
    limit: Duration,
    accepted: Timed,
    too_slow: Option<Timed>,
) -> (Vec<String>, Option<Duration>) {
    let too_close = |(time, name): Timed, role: &str| {
        format!(
            "the time limit of {} is too close to {name}, the {role}, which takes {}",
            show_duration(limit),
            show_duration(time)
        )
    };
    let too_slow = too_slow.filter(|(time, _)| *time < limit * MARGIN);
    let tight =
        (accepted.0 * MARGIN > limit).then(|| too_close(accepted, "slowest accepted solution"));
    let mut warnings: Vec<String> = tight
        .into_iter()
        .chain(too_slow.map(|timed| too_close(timed, "fastest too-slow solution")))
        .collect();
    let Some(last) = warnings.last_mut() else { return (warnings, None) };
    let suggestion = match too_slow {
        None => round_up(accepted.0 * MARGIN + accepted.0 / 2),
        // The same factor from each.
        Some((slow, _)) => round_up(
            Duration::from_secs_f64((slow.as_secs_f64() * accepted.0.as_secs_f64()).sqrt())
                .max(slow / 4),
        ),
    };
    *last += &format!("; the suggested limit is {}", show_duration(suggestion));
    if too_slow.is_some_and(|(slow, _)| slow < accepted.0 * MARGIN * MARGIN) {
        *last += ", but only harder tests can part them safely";
    }
    (warnings, Some(suggestion))
}

/// To a figure that a person would choose.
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
        let timed = |ms| (Duration::from_millis(ms), "a");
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
