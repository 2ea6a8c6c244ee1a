//! Solutions, and what their authors say that they get.

use std::collections::HashSet;
use std::sync::Arc;

use crate::model::{Source, Span, Verdict};

#[derive(Clone, Debug)]
pub struct Solution {
    /// As the problem names it.
    pub file: String,
    pub source: Source,
    /// The label holds if any of these does. The first is the usual way.
    pub expectations: Vec<Expectation>,
    /// Where a time limit is derived, its times on these tests count.
    pub timed_on: Vec<Scope>,
    /// Why it is not to be run.
    pub skip_reason: Option<String>,
    /// It was found in a folder, and not declared, so it may be no program at all.
    pub is_discovered: bool,
    pub place: Span,
}

impl Solution {
    pub fn new(file: String, source: Source, expectations: Vec<Expectation>) -> Self {
        let place = Span::default();
        Self {
            file,
            source,
            expectations,
            timed_on: Vec::new(),
            skip_reason: None,
            is_discovered: false,
            place,
        }
    }

    /// The overall verdicts that the label means.
    pub fn expected(&self) -> &[Verdict] {
        self.expectations.first().map_or(&[], |claim| &claim.verdicts)
    }

    pub fn is_timed_on(&self, test: &str) -> bool {
        self.timed_on.iter().any(|scope| scope.covers(test))
    }

    /// Whether it is labelled as a full solution.
    pub fn is_correct(&self) -> bool {
        let rules = || self.expectations.iter().take(1).flat_map(|claim| &claim.rules);
        self.expected().first() == Some(&Verdict::Accepted)
            && self.expected().iter().all(|verdict| *verdict <= Verdict::Partial)
            && rules().all(|rule| !matches!(rule.requirement, Requirement::ScoreOtherThan(_)))
    }
}

/// All of it must hold.
#[derive(Clone, Debug, Default)]
pub struct Expectation {
    /// The overall verdicts that are allowed. None means any that a run can give.
    pub verdicts: Vec<Verdict>,
    pub rules: Vec<Rule>,
}

impl Expectation {
    pub fn overall(verdicts: &[Verdict]) -> Self {
        Self { verdicts: verdicts.into(), rules: Vec::new() }
    }

    /// Adds a demand on all the tests.
    pub fn and(mut self, requirement: Requirement) -> Self {
        self.rules.push(Rule { scope: Scope::All, requirement });
        self
    }
}

#[derive(Clone, Debug)]
pub struct Rule {
    pub scope: Scope,
    pub requirement: Requirement,
}

#[derive(Clone, Debug)]
pub enum Requirement {
    /// Every test gets one of these.
    Only(Vec<Verdict>),
    /// Some test gets one of these.
    Somewhere(Vec<Verdict>),
    /// The checker says this on some test.
    Message(String),
    /// Between these, inclusive.
    Score(f64, f64),
    ScoreOtherThan(f64),
}

#[derive(Clone, Debug)]
pub enum Scope {
    All,
    /// The names of some tests and groups, and the pattern that chose them.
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
