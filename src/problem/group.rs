//! Groups of tests, also known as subtasks, and the rules by which they are scored.

use serde::{Deserialize, Serialize};

use crate::model::{Error, Result, Span};

/// The limit on the groups of another tool's package. Reading its groups, and scoring them under
/// `--fail-fast`, takes time that grows with the square of their number.
const MAX_PACKAGE_GROUPS: usize = 2000;

/// A group's members are the tests that name it and the groups whose parent it is. They are taken
/// in the order of the tests.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Group {
    pub name: String,
    /// The highest score of the group, or `None` if there is no bound.
    pub points: Option<f64>,
    pub scoring: Scoring,
    /// The indexes of the groups that must be accepted for this one to count. The loaders refuse
    /// cycles.
    pub needs: Vec<usize>,
    /// The index of the group that this one is a member of.
    pub parent: Option<usize>,
    pub verdict_rule: VerdictRule,
    /// Whether the group is accepted as soon as any one member is.
    pub passes_on_any: bool,
    /// Whether the members after the first failed one are ignored.
    pub stops_at_failure: bool,
    /// Whether only the last member that is not ignored counts. Legacy ICPC packages use this to
    /// leave the samples out of the score.
    pub counts_last_only: bool,
    /// The points for each test. Without them, the tests share `points`.
    pub test_points: Option<TestPoints>,
    /// If these are set, the problem's grader program is run with them, and it decides the group's
    /// verdict and score.
    pub grader_arguments: Option<Vec<String>>,
    /// What the inputs of the group's tests must meet. It plays no part in judging.
    #[serde(skip)]
    pub condition: Option<GroupCondition>,
}

/// A group's `where`, which is a condition on the fields of the input format.
#[derive(Clone, Debug)]
pub struct GroupCondition {
    pub text: String,
    pub span: Span,
}

/// Returns the indexes of the groups, in an order in which each comes after those that it needs. A
/// group that is in a cycle of `needs`, or that depends on one, is left out.
pub fn order_by_needs(groups: &[Group]) -> Vec<usize> {
    let mut needed_by = vec![Vec::new(); groups.len()];
    for (index, group) in groups.iter().enumerate() {
        for &needed in &group.needs {
            needed_by[needed].push(index);
        }
    }
    let mut unmet_needs: Vec<usize> = groups.iter().map(|group| group.needs.len()).collect();
    let mut order: Vec<usize> =
        (0..groups.len()).filter(|&index| unmet_needs[index] == 0).collect();
    let mut next = 0;
    while let Some(&placed) = order.get(next) {
        for &dependent in &needed_by[placed] {
            unmet_needs[dependent] -= 1;
            if unmet_needs[dependent] == 0 {
                order.push(dependent);
            }
        }
        next += 1;
    }
    order
}

/// Refuses a package that has too many groups.
pub(super) fn require_few_groups(groups: &[Group]) -> Result<()> {
    if groups.len() > MAX_PACKAGE_GROUPS {
        return Err(Error::invalid(format!(
            "a package may have at most {MAX_PACKAGE_GROUPS} groups"
        )));
    }
    Ok(())
}

/// The points for a test that is accepted, and for one that is not.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct TestPoints {
    pub accepted: f64,
    pub rejected: f64,
}

/// How the points of a group's members become the group's score.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum Scoring {
    /// The group gets all of its points if it is accepted, and none otherwise.
    #[default]
    All,
    Sum,
    Min,
    Max,
    Average,
}

impl Scoring {
    /// Combines the points of one or more members. With `All` the result is not used, because the
    /// group's verdict decides its score.
    pub fn combine(self, points: &[f64]) -> f64 {
        let each = points.iter().copied();
        match self {
            Self::All | Self::Sum => each.sum(),
            Self::Min => each.fold(f64::INFINITY, f64::min),
            Self::Max => each.fold(f64::NEG_INFINITY, f64::max),
            Self::Average => each.sum::<f64>() / points.len() as f64,
        }
    }
}

/// How the verdicts of a group's members become the group's verdict.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum VerdictRule {
    #[default]
    FirstFailure,
    WorstFailure,
    AlwaysAccepted,
}
