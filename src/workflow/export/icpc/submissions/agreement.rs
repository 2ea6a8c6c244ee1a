//! Compares a solution's result on the export with its result on the original problem.

use crate::model::units::rounded;
use crate::model::{Error, Result, SubmissionResult, TestResult, Verdict};
use crate::workflow::export::icpc::layout::Layout;

use super::candidates::Candidate;

/// Scores in labels have two decimals, so a smaller difference does not show.
pub const SCORE_TOLERANCE: f64 = 0.005;

/// Returns how the two results differ, if the solution is accepted in only one of them or has another
/// score. That can be because the package runs it differently, as it runs Python under PyPy.
///
/// It is an error if the difference shows that the package itself is wrong.
pub fn disagreement(
    layout: &Layout,
    candidate: &Candidate,
    original: &SubmissionResult,
    exported: &SubmissionResult,
) -> Result<Option<String>> {
    let file = &candidate.solution.file;
    if let Some(cause) = exported.cause_of_judge_error() {
        return Err(Error::fault(format!("{file} causes a judge error: {cause}")));
    }
    if exported.verdict == Verdict::CompileError || original.verdict == Verdict::CompileError {
        return Ok(Some("it does not compile in the package".into()));
    }
    let (score, original_score) = (exported.score.unwrap_or(0.0), original.score.unwrap_or(0.0));
    let has_same_score = !layout.is_scoring || (score - original_score).abs() <= SCORE_TOLERANCE;
    let passes_all =
        |result: &SubmissionResult| result.tests.iter().all(|test| passes(test.verdict));
    let has_same_outcome = if layout.is_scoring {
        original.tests.iter().any(|test| test.verdict == Verdict::Partial)
            || passes_all(original) == passes_all(exported)
    } else {
        (original.verdict == Verdict::Accepted) == (exported.verdict == Verdict::Accepted)
    };
    if has_same_score && has_same_outcome {
        return Ok(None);
    }

    let Some((before, after)) = first_changed_test(layout, original, exported) else {
        let (score, original_score) = (rounded(score, 6), rounded(original_score, 6));
        return Err(Error::fault(format!("{file} scores {score}, and not {original_score}")));
    };
    let (name, verdict) = (&before.name, after.verdict);
    let change =
        format!("gets {verdict} on test {name} in the package, and not {}", before.verdict);
    if candidate.is_accepted() && verdict == Verdict::WrongAnswer {
        return Err(Error::fault(format!("{file} {change}: {}", after.message)));
    }
    Ok(Some(format!("it {change}")))
}

fn passes(verdict: Verdict) -> bool {
    matches!(verdict, Verdict::Accepted | Verdict::Partial)
}

/// Returns the two results of the first test that is passed in one and failed in the other, or
/// that gets another score from the checker.
fn first_changed_test<'a>(
    layout: &Layout,
    original: &'a SubmissionResult,
    exported: &'a SubmissionResult,
) -> Option<(&'a TestResult, &'a TestResult)> {
    layout.tests().find_map(|placed| {
        let before = &original.tests[placed.index];
        let after = exported.tests.iter().find(|test| test.name == placed.path)?;
        let has_changed = match (before.verdict, after.verdict) {
            // A group that gives all its points or none rejects partial credit.
            (Verdict::Partial, Verdict::WrongAnswer) => false,
            (Verdict::Partial, Verdict::Partial) => (before.fraction - after.fraction).abs() > 1e-6,
            _ if before.points.is_some() && before.points != after.points => true,
            (before, after) => passes(before) != passes(after),
        };
        has_changed.then_some((before, after))
    })
}
