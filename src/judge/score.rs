//! Test results become a submission's verdict and score.

use crate::model::{TestResult, Verdict};
use crate::problem::Test;

pub const FULL_SCORE: f64 = 100.0;

/// A judge error anywhere, or else the first failure in declared order.
pub fn overall(results: &[TestResult]) -> Verdict {
    let verdicts = || results.iter().map(|result| result.verdict);
    let judge_error = verdicts().find(|&verdict| verdict == Verdict::JudgeError);
    judge_error.or(verdicts().find(|verdict| verdict.is_failure())).unwrap_or(Verdict::Accepted)
}

/// The tests that carry points share them equally.
pub fn points(tests: &[&Test], results: &[TestResult]) -> f64 {
    let scores: Vec<f64> = tests
        .iter()
        .zip(results)
        .filter(|(test, _)| test.scored)
        .map(|(_, result)| result.score)
        .collect();
    FULL_SCORE * scores.iter().sum::<f64>() / scores.len().max(1) as f64
}
