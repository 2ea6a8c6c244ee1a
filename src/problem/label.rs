//! A problem's own solutions and their labels. A label is the author's statement of what result a
//! solution should get, and `verify` checks it.

use std::collections::HashSet;
use std::sync::Arc;

use crate::model::{ProgramSpec, Span, Verdict};

#[derive(Clone, Debug)]
pub struct Solution {
    /// The path of the solution as the problem gives it.
    pub file: String,
    pub source: ProgramSpec,
    /// The label, which holds if any one of these is met. Reports show the first.
    pub expectations: Vec<Expectation>,
    /// The tests on which this solution's running time counts towards a derived time limit.
    pub timed_on: Vec<Scope>,
    /// Why the solution is not to be run, if it is not.
    pub skip_reason: Option<String>,
    /// Whether the solution was found by listing a folder, and not declared by name. Such a file
    /// may not be a program at all, so it is skipped if it cannot be built.
    pub is_discovered: bool,
    /// Where the solution was declared.
    pub place: Span,
}

impl Solution {
    pub fn new(file: String, source: ProgramSpec, expectations: Vec<Expectation>) -> Self {
        Self {
            file,
            source,
            expectations,
            timed_on: Vec::new(),
            skip_reason: None,
            is_discovered: false,
            place: Span::default(),
        }
    }

    /// Returns the overall verdicts that the label allows.
    pub fn expected(&self) -> &[Verdict] {
        self.expectations.first().map_or(&[], |expectation| &expectation.verdicts)
    }

    /// Returns the name of each group that the label names, with the verdicts that it allows there.
    pub fn expected_by_group(&self) -> Vec<(&str, &[Verdict])> {
        let mut groups = Vec::new();
        for rule in self.expectations.iter().take(1).flat_map(|expectation| &expectation.rules) {
            if let Requirement::GroupVerdict(allowed) = &rule.requirement
                && let Scope::Some { pattern, .. } = &rule.scope
            {
                groups.push((pattern.as_str(), allowed.as_slice()));
            }
        }
        groups
    }

    /// Returns whether the label names `TLE`, overall or for a group.
    pub fn expects_time_limit(&self) -> bool {
        let by_group = self.expected_by_group().into_iter().map(|(_, allowed)| allowed);
        by_group.chain([self.expected()]).any(|allowed| allowed.contains(&Verdict::TimeLimit))
    }

    pub fn is_timed_on(&self, test: &str) -> bool {
        self.timed_on.iter().any(|scope| scope.covers(test))
    }

    /// Returns whether the label says that this is a complete and correct solution.
    pub fn is_correct(&self) -> bool {
        let Some(Expectation { verdicts, rules }) = self.expectations.first() else { return false };
        let is_accepted = |verdict| matches!(verdict, &Verdict::Accepted | &Verdict::Partial);
        let misses_points =
            |rule: &Rule| matches!(rule.requirement, Requirement::ScoreOtherThan(_));
        verdicts.first() == Some(&Verdict::Accepted)
            && verdicts.iter().all(is_accepted)
            && !rules.iter().any(misses_points)
    }
}

/// One way in which a label can hold. The verdict must be allowed, and every rule must be met.
#[derive(Clone, Debug, Default)]
pub struct Expectation {
    /// The overall verdicts that are allowed. An empty list allows any but `CE` and `JE`.
    pub verdicts: Vec<Verdict>,
    pub rules: Vec<Rule>,
}

impl Expectation {
    /// Returns an expectation that only concerns the overall verdict.
    pub fn overall(verdicts: &[Verdict]) -> Self {
        Self { verdicts: verdicts.into(), rules: Vec::new() }
    }

    /// Adds a requirement that applies to all the tests.
    pub fn and(mut self, requirement: Requirement) -> Self {
        self.rules.push(Rule { scope: Scope::All, requirement });
        self
    }
}

/// A requirement, and the tests or groups that it applies to.
#[derive(Clone, Debug)]
pub struct Rule {
    pub scope: Scope,
    pub requirement: Requirement,
}

#[derive(Clone, Debug)]
pub enum Requirement {
    /// Every test gets one of these verdicts.
    Only(Vec<Verdict>),
    /// At least one test gets one of these verdicts.
    Somewhere(Vec<Verdict>),
    /// The verdict of the tests together is one of these. That is the verdict of the first test that
    /// fails, or `AC` if none does. The scope is one group, and the groups that it needs are ignored.
    GroupVerdict(Vec<Verdict>),
    /// The checker's output contains this text on at least one test.
    Message(String),
    /// The score is between these two, inclusive.
    Score(f64, f64),
    /// The score differs from this one, which is the best possible.
    ScoreOtherThan(f64),
}

#[derive(Clone, Debug)]
pub enum Scope {
    All,
    /// The names of the tests and groups that `pattern` matches. In a native problem, the pattern is
    /// the name of one group.
    Some {
        pattern: String,
        tests: Arc<HashSet<String>>,
        groups: Vec<String>,
    },
}

impl Scope {
    pub fn covers(&self, test: &str) -> bool {
        match self {
            Self::All => true,
            Self::Some { tests, .. } => tests.contains(test),
        }
    }
}
