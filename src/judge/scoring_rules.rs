//! Puts into words the rules that `score.rs` applies.

use crate::model::{GroupRules, ScoringRules};
use crate::problem::{Group, Problem, Scoring, Test, VerdictRule};

/// Describes how `problem` is scored. `judged` are those of its tests that the result lists.
pub fn scoring_rules(problem: &Problem, judged: &[Test]) -> ScoringRules {
    if problem.groups.is_empty() {
        return rules_without_groups(problem, judged);
    }
    // A result does not list the root group, so the groups after it move up by one.
    let listed_index = |index: usize| match problem.root_group {
        Some(root) if index == root => None,
        Some(root) if index > root => Some(index - 1),
        _ => Some(index),
    };
    let mut groups = Vec::new();
    for group in &problem.groups {
        groups.push(GroupRules {
            has_only_samples: true,
            parent: group.parent.and_then(listed_index),
            needs: group.needs.iter().copied().filter_map(listed_index).collect(),
            ..GroupRules::default()
        });
    }
    for (position, test) in judged.iter().enumerate() {
        for &group in &test.groups {
            groups[group].tests.push(position);
        }
    }
    let mut members = vec![Members::default(); groups.len()];
    for test in &problem.tests {
        for &group in &test.groups {
            members[group].has_tests = true;
            let ancestors = std::iter::successors(Some(group), |&at| problem.groups[at].parent);
            for ancestor in ancestors {
                groups[ancestor].has_only_samples &= test.sample;
            }
        }
    }
    for parent in problem.groups.iter().filter_map(|group| group.parent) {
        members[parent].has_groups = true;
    }
    for ((rules, group), members) in groups.iter_mut().zip(&problem.groups).zip(members) {
        rules.description = describe(group, members.noun());
        rules.is_added_to_parent = group.parent.is_none_or(|parent| {
            let parent = &problem.groups[parent];
            let is_ignored = parent.counts_last_only && rules.has_only_samples;
            parent.scoring == Scoring::Sum && parent.grader_arguments.is_none() && !is_ignored
        });
    }
    let overall = match problem.root_group {
        Some(root) => groups.remove(root).description,
        None => "The score is the sum of the scores of the groups.".into(),
    };
    ScoringRules { overall, test_shares: Vec::new(), groups }
}

fn rules_without_groups(problem: &Problem, judged: &[Test]) -> ScoringRules {
    let weight = |test: &Test| if test.scored { test.weight.unwrap_or(1.0) } else { 0.0 };
    let total: f64 = problem.tests.iter().map(weight).sum();
    if total == 0.0 {
        return ScoringRules::default();
    }
    let is_even = problem.tests.windows(2).all(|pair| weight(&pair[0]) == weight(&pair[1]));
    let overall = if is_even {
        "The tests share the points equally."
    } else {
        "Each test is worth the share of the points that is shown beside it."
    };
    ScoringRules {
        overall: overall.into(),
        test_shares: judged.iter().map(|test| weight(test) / total).collect(),
        groups: Vec::new(),
    }
}

/// The kinds of member that a group has.
#[derive(Clone, Copy, Default)]
struct Members {
    has_tests: bool,
    has_groups: bool,
}

impl Members {
    fn noun(self) -> &'static str {
        match (self.has_tests, self.has_groups) {
            (true, true) => "member",
            (false, true) => "group",
            (_, false) => "test",
        }
    }
}

/// `member` is the word for one member of the group.
fn describe(group: &Group, member: &str) -> String {
    let is_all_or_nothing = group.scoring == Scoring::All;
    let mut text = match group.scoring {
        _ if group.points == Some(0.0) => return "It carries no points.".into(),
        _ if group.grader_arguments.is_some() => {
            "The problem's own grader decides the score.".into()
        }
        _ if is_all_or_nothing && group.verdict_rule == VerdictRule::AlwaysAccepted => {
            "The points are always given.".into()
        }
        _ if is_all_or_nothing && group.passes_on_any => {
            format!("All or nothing: one {member} must pass.")
        }
        Scoring::All => format!("All or nothing: every {member} must pass."),
        Scoring::Sum => format!("The score is the sum of the scores of the {member}s."),
        Scoring::Min => format!("The score is that of the worst {member}."),
        Scoring::Max => format!("The score is that of the best {member}."),
        Scoring::Average => format!("The score is the mean of the scores of the {member}s."),
    };
    if group.counts_last_only {
        text += " The samples carry no points.";
    }
    if group.stops_at_failure {
        text += &format!(" Nothing counts after the first {member} that fails.");
    }
    text
}
