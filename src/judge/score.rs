//! Test results become a submission's verdict and score.

use crate::model::{GroupResult, TestResult, Verdict};
use crate::problem::{Problem, Scoring, Test};

const POINTS_WITHOUT_GROUPS: f64 = 100.0;

/// A judge error anywhere, or else the first failure in declared order.
pub fn overall(verdicts: impl Iterator<Item = Verdict> + Clone) -> Verdict {
    let judge_error = verdicts.clone().find(|&verdict| verdict == Verdict::JudgeError);
    judge_error
        .or(verdicts.into_iter().find(|verdict| verdict.is_failure()))
        .unwrap_or(Verdict::Accepted)
}

pub fn max_points(problem: &Problem) -> f64 {
    if problem.groups.is_empty() {
        POINTS_WITHOUT_GROUPS
    } else {
        problem.groups.iter().map(|group| group.points).sum()
    }
}

fn mean(scores: &[f64]) -> f64 {
    scores.iter().sum::<f64>() / scores.len().max(1) as f64
}

/// Without groups, the tests that carry points share them equally.
pub fn points(tests: &[&Test], results: &[TestResult], groups: &[GroupResult]) -> f64 {
    let scores: Vec<f64> = tests
        .iter()
        .zip(results)
        .filter(|(test, _)| test.scored)
        .map(|(_, result)| result.score)
        .collect();
    if groups.is_empty() {
        POINTS_WITHOUT_GROUPS * mean(&scores)
    } else {
        groups.iter().map(|group| group.score).sum()
    }
}

/// `results` are those of `tests`, which may be only some of the problem's.
pub fn groups(problem: &Problem, tests: &[&Test], results: &[TestResult]) -> Vec<GroupResult> {
    let on_its_own = |index: usize| {
        let group = &problem.groups[index];
        let ran = tests.iter().zip(results).filter(|(test, result)| {
            test.groups.contains(&index) && result.verdict != Verdict::Skipped
        });
        let mut scores: Vec<f64> = ran.clone().map(|(_, result)| result.score).collect();
        let size = problem.tests.iter().filter(|test| test.groups.contains(&index)).count();
        let verdict = match overall(ran.map(|(_, result)| result.verdict)) {
            Verdict::Accepted if scores.len() < size => Verdict::Skipped,
            verdict => verdict,
        };
        scores.resize(size, 0.0);
        let share = match group.scoring {
            Scoring::All => f64::from(verdict == Verdict::Accepted),
            Scoring::Sum => mean(&scores),
            Scoring::Min => scores.into_iter().fold(1.0, f64::min),
        };
        let score = if verdict == Verdict::Skipped { 0.0 } else { group.points * share };
        GroupResult { name: group.name.clone(), verdict, score, max_score: group.points }
    };
    let mut groups: Vec<GroupResult> = (0..problem.groups.len()).map(on_its_own).collect();
    let is_blocked = |groups: &[GroupResult], index: usize| {
        groups[index].verdict != Verdict::Skipped
            && problem.groups[index]
                .needs
                .iter()
                .any(|&need| groups[need].verdict != Verdict::Accepted)
    };
    while let Some(blocked) = (0..groups.len()).find(|&index| is_blocked(&groups, index)) {
        (groups[blocked].verdict, groups[blocked].score) = (Verdict::Skipped, 0.0);
    }
    groups
}
