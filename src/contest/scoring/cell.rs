//! Scores one contestant's submissions to one problem.

use serde::Serialize;

use super::groups::{BestGroups, TOLERANCE};
use super::input::{Rules, Submission};
use crate::contest::Scoring;
use crate::model::Verdict;
use crate::model::units::without_float_noise;

#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Cell {
    /// The judged submissions, up to and including the one that solved the problem. Compile errors
    /// are left out.
    pub tries: u32,
    /// The submissions that are frozen, not yet judged, or have a judge error.
    pub pending: u32,
    /// When the submission that solved the problem was made.
    pub solved_at: Option<i64>,
    /// The minute of the solve under ICPC rules, and otherwise that of the last gain in score.
    pub minute: Option<i64>,
    /// Under ICPC rules it is 1 for a solved problem.
    pub score: f64,
}

impl Cell {
    /// `submissions` are in the order in which they were made.
    pub(super) fn new(rules: &Rules, max_score: Option<f64>, submissions: &[&Submission]) -> Self {
        match rules.scoring {
            Scoring::Icpc => Self::pass_or_fail(rules, submissions),
            Scoring::Ioi | Scoring::Best => Self::scored(rules, max_score, submissions),
        }
    }

    pub fn is_solved(&self) -> bool {
        self.solved_at.is_some()
    }

    fn pass_or_fail(rules: &Rules, submissions: &[&Submission]) -> Self {
        let mut cell = Self::default();
        for submission in submissions {
            match rules.result_of(submission).map(|result| result.verdict) {
                None => cell.pending += 1,
                Some(Verdict::CompileError) => {}
                Some(Verdict::Accepted) => {
                    cell.tries += 1;
                    cell.solved_at = Some(submission.submitted_at);
                    cell.minute = Some(rules.minute(submission.submitted_at));
                    cell.score = 1.0;
                    break;
                }
                Some(_) => cell.tries += 1,
            }
        }
        cell
    }

    fn scored(rules: &Rules, max_score: Option<f64>, submissions: &[&Submission]) -> Self {
        let mut cell = Self::default();
        let mut best_groups = BestGroups::default();
        for submission in submissions {
            let has_all_points = cell.is_solved() && max_score.is_some();
            let Some(result) = rules.result_of(submission) else {
                cell.pending += u32::from(!has_all_points);
                continue;
            };
            if result.verdict == Verdict::CompileError {
                continue;
            }
            let score = without_float_noise(match &result.groups {
                Some(groups) if rules.scoring == Scoring::Ioi => best_groups.add(groups),
                _ => result.score,
            });
            // A checker may give a score below zero, so the first score counts whatever it is.
            if cell.tries == 0 || score > cell.score {
                cell.score = score;
                cell.minute = (score != 0.0).then(|| rules.minute(submission.submitted_at));
            }
            cell.tries += u32::from(!has_all_points);
            let solves = match max_score {
                Some(max_score) if max_score > 0.0 => score > max_score - TOLERANCE,
                _ => result.verdict == Verdict::Accepted,
            };
            if solves {
                cell.solved_at.get_or_insert(submission.submitted_at);
            }
        }
        cell
    }
}
