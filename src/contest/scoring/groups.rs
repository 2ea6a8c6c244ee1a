//! Combines the groups of several submissions, for IOI scoring.

use std::sync::Arc;

use crate::model::{Digest, SubmissionResult};

/// Two scores that differ by less than this are the same.
pub(super) const TOLERANCE: f64 = 1e-6;

/// How the score of one submission is made up. Clones are cheap.
#[derive(Clone, Debug)]
pub struct GroupScores {
    /// It identifies the groups' names, maximums and places. Only submissions that agree on these
    /// are combined, so two versions of a problem never add up to more than either can give.
    layout: Digest,
    whole: Arc<Part>,
}

/// A submission, or one of its groups.
#[derive(Clone, Debug)]
struct Part {
    score: f64,
    /// The groups whose scores add up to `score`. It is empty if there are none that do.
    parts: Box<[Part]>,
}

/// The best score that each group has had so far, for each layout.
#[derive(Default)]
pub struct BestGroups(Vec<(Digest, Part)>);

impl GroupScores {
    /// Returns `None` unless the score of `result` is a sum of groups.
    pub fn of(result: &SubmissionResult) -> Option<Self> {
        let mut layout = Vec::new();
        let mut top_groups = Vec::new();
        let mut subgroups = vec![Vec::new(); result.groups.len()];
        for (index, (group, rules)) in result.groups.iter().zip(&result.scoring.groups).enumerate()
        {
            layout.push((&group.name, group.max_score, rules.parent, rules.is_added_to_parent));
            match rules.parent {
                _ if !rules.is_added_to_parent => {}
                Some(parent) => subgroups.get_mut(parent)?.push(index),
                None => top_groups.push(index),
            }
        }
        let whole = Part::new(result.score?, &top_groups, result, &subgroups);
        let is_sum = !whole.parts.is_empty();
        is_sum.then(|| Self { layout: Digest::of_key(&layout), whole: whole.into() })
    }
}

impl Part {
    /// `members` and `subgroups` hold indexes into the groups of `result`.
    fn new(
        score: f64,
        members: &[usize],
        result: &SubmissionResult,
        subgroups: &[Vec<usize>],
    ) -> Self {
        // A group can lose its members' points, as when a group that it needs has failed. Those
        // points were not earned, so they must not be combined with any others.
        let sum: f64 = members.iter().map(|&member| result.groups[member].score).sum();
        let members = if (sum - score).abs() < TOLERANCE { members } else { &[] };
        let part = |&member: &usize| {
            Self::new(result.groups[member].score, &subgroups[member], result, subgroups)
        };
        Self { score, parts: members.iter().map(part).collect() }
    }

    fn keep_best(&mut self, other: &Self) {
        if self.parts.is_empty() {
            self.parts = other.parts.clone();
        }
        for (own, other) in self.parts.iter_mut().zip(&other.parts) {
            own.keep_best(other);
        }
        self.score = self.score.max(other.score);
        if !self.parts.is_empty() {
            self.score = self.score.max(self.parts.iter().map(|part| part.score).sum());
        }
    }
}

impl BestGroups {
    /// Takes in one more submission, and returns the score of all those with its layout.
    pub fn add(&mut self, scores: &GroupScores) -> f64 {
        match self.0.iter_mut().find(|(layout, _)| *layout == scores.layout) {
            Some((_, best)) => {
                best.keep_best(&scores.whole);
                best.score
            }
            None => {
                self.0.push((scores.layout, Part::clone(&scores.whole)));
                scores.whole.score
            }
        }
    }
}
