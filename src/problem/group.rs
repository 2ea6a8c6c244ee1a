//! Groups of tests, and how their members' results become their own.

/// The members of a group are the tests that name it and the groups whose parent it is, in the
/// order of the tests.
#[derive(Clone, Debug, Default)]
pub struct Group {
    pub name: String,
    /// The most that it gives. Absent where there is no bound.
    pub points: Option<f64>,
    pub scoring: Scoring,
    /// Indexes of the groups that must be accepted first. They form no cycle.
    pub needs: Vec<usize>,
    pub parent: Option<usize>,
    pub verdict_rule: VerdictRule,
    /// One accepted member is enough.
    pub passes_on_any: bool,
    /// Members after the first that fails do not count.
    pub stops_at_failure: bool,
    /// Of the members that are reached, only the last counts.
    pub counts_last_only: bool,
    /// What each test gives, in place of a share of `points`.
    pub test_points: Option<TestPoints>,
    /// If present, the problem's grader gives the verdict and the score, when called with these.
    pub grader_arguments: Option<Vec<String>>,
}

#[derive(Clone, Copy, Debug)]
pub struct TestPoints {
    pub accepted: f64,
    pub rejected: f64,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Scoring {
    /// All the points, if the group is accepted.
    #[default]
    All,
    /// The members' points add up. Unless they are given, each test has an equal share.
    Sum,
    /// The worst member decides.
    Min,
    Max,
    Average,
}

impl Scoring {
    /// Of at least one member's points. Under `All`, the verdict decides instead.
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

/// Which member gives the group its verdict.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum VerdictRule {
    #[default]
    FirstFailure,
    WorstFailure,
    AlwaysAccepted,
}
