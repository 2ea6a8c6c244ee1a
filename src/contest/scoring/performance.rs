//! Adds up one contestant's cells, and ranks the contestants.

use std::cmp::Reverse;

use serde::Serialize;
use unicode_normalization::UnicodeNormalization;

use super::cell::Cell;
use super::input::{Rules, Submission};
use crate::contest::Scoring;
use crate::model::name_key;
use crate::model::units::without_float_noise;

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Performance {
    /// One for each problem.
    pub cells: Vec<Cell>,
    pub solved: u32,
    /// The total time in minutes. It is 0 except under ICPC rules.
    pub penalty: i64,
    pub score: f64,
    /// The minute of the last solve, which breaks ties. It is 0 except under ICPC rules.
    last_solve: i64,
}

/// Scores a contestant who has this extension of their own. `submissions` may be in any order, and
/// those outside the contestant's time are ignored.
pub fn score_contestant<'a>(
    rules: &Rules,
    extension: i64,
    submissions: impl IntoIterator<Item = &'a Submission>,
) -> Performance {
    let mut counted: Vec<&Submission> = submissions.into_iter().collect();
    counted.retain(|one| rules.timetable.is_in_time(one.submitted_at, extension));
    counted.sort_by_key(|one| (one.problem, one.submitted_at, one.id));

    let mut cells = vec![Cell::default(); rules.max_scores.len()];
    for of_one_problem in counted.chunk_by(|a, b| a.problem == b.problem) {
        let problem = of_one_problem[0].problem;
        if let Some(&max_score) = rules.max_scores.get(problem) {
            cells[problem] = Cell::new(rules, max_score, of_one_problem);
        }
    }

    let (mut solved, mut penalty, mut last_solve) = (0, 0, 0);
    for cell in cells.iter().filter(|cell| cell.is_solved()) {
        solved += 1;
        if let (Scoring::Icpc, Some(minute)) = (rules.scoring, cell.minute) {
            penalty += minute + i64::from(cell.tries - 1) * rules.penalty_minutes;
            last_solve = last_solve.max(minute);
        }
    }
    Performance { score: total_score(&cells), cells, solved, penalty, last_solve }
}

/// Scores have nine decimals, so three thirds of 100 would add up to 99.999999999. A sum that is
/// within such rounding errors of a number with six decimals becomes that number.
fn total_score(cells: &[Cell]) -> f64 {
    let sum: f64 = cells.iter().map(|cell| cell.score).sum();
    let rounding_error = 0.6e-9 * cells.iter().filter(|cell| cell.score != 0.0).count() as f64;
    let shorter = (sum * 1e6).round() / 1e6;
    without_float_noise(if (sum - shorter).abs() <= rounding_error { shorter } else { sum })
}

/// Returns the index and the rank of each performance, the best first. Equal ones share a rank, and
/// stay in the order in which they are given.
pub fn rank<'a>(performances: impl Iterator<Item = &'a Performance>) -> Vec<(usize, usize)> {
    let key = |one: &Performance| {
        (Reverse((one.score * 1e6).round() as i128), one.penalty, one.last_solve)
    };
    let mut keys: Vec<_> = performances.map(key).zip(0..).collect();
    keys.sort_unstable();
    let mut ranked = Vec::with_capacity(keys.len());
    for tied in keys.chunk_by(|a, b| a.0 == b.0) {
        let rank = ranked.len() + 1;
        ranked.extend(tied.iter().map(|&(_, index)| (index, rank)));
    }
    ranked
}

/// Returns what orders the names of contestants who share a rank. It ignores case, and puts a letter
/// with an accent beside the plain one.
pub fn listing_key(name: &str) -> String {
    name_key(name).nfd().collect()
}
