//! Records, for both ways of scoring, what a score from the package's output validator means.

use std::ops::Range;
use std::sync::Arc;

use crate::problem::{Problem, ScoreScale};

/// Returns whether a program of the package judges the output. Only such a program gives scores.
pub fn has_output_validator(problem: &Problem) -> bool {
    problem.interactor.is_some() || !problem.checker.programs().is_empty()
}

/// Sets the score scale of the tests at the indexes `tests`.
pub fn set_score_scale(problem: &mut Problem, tests: Range<usize>, scale: ScoreScale) {
    // Without a validator the scale has no effect. Setting it would only keep identical tests in
    // different groups from being recognised as duplicates.
    if !has_output_validator(problem) {
        return;
    }
    for test in &mut problem.tests[tests] {
        Arc::make_mut(&mut test.test_settings).scale = scale;
    }
    // An input that is not one of the tests is in no group, so its score does not matter.
    Arc::make_mut(&mut problem.test_settings).scale = ScoreScale::Unscored;
}
