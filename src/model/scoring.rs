//! How a submission's score follows from its tests, in the form that a report needs to explain it.

use serde::{Deserialize, Serialize};

/// None of the sentences in it names a test or a group.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct ScoringRules {
    /// The sentences that say how the submission's own score is made up.
    pub overall: String,
    /// If the problem has no groups, each test's share of the points, from 0 to 1.
    pub test_shares: Vec<f64>,
    /// One for each of `SubmissionResult::groups`.
    pub groups: Vec<GroupRules>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct GroupRules {
    /// The sentences that say how the group's score follows from its members.
    pub description: String,
    /// Whether every test in the group and in its subgroups is a sample.
    pub has_only_samples: bool,
    /// The indexes in `SubmissionResult::tests` of the group's own tests.
    pub tests: Vec<usize>,
    /// The index in `SubmissionResult::groups` of the group that this one is a member of.
    pub parent: Option<usize>,
    /// Whether the group's score is one term of a sum, which is the score of its parent or, if it
    /// has none, of the submission.
    #[serde(default)]
    pub is_added_to_parent: bool,
    /// The indexes in `SubmissionResult::groups` of the groups that must be accepted.
    pub needs: Vec<usize>,
}
