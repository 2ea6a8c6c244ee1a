//! Explains how each group of a submission was scored.

use super::badge::Badge;
use crate::model::{GroupResult, GroupRules, SubmissionResult, Verdict, count_of, printable};
use crate::report::scores::show_score;

pub struct GroupView {
    pub name: String,
    pub verdict: Badge,
    pub score: String,
    pub explanation: String,
    /// Whether the group is a member of another that is listed.
    pub is_nested: bool,
}

pub fn group_views(result: &SubmissionResult) -> Vec<GroupView> {
    let view = |(group, rules): (&GroupResult, &GroupRules)| GroupView {
        name: printable(&group.name),
        verdict: group.verdict.into(),
        score: show_score(group.score, group.max_score),
        explanation: explain(result, rules),
        is_nested: rules.parent.is_some(),
    };
    result.groups.iter().zip(&result.scoring.groups).map(view).collect()
}

/// Returns, for each test, the names of its groups with commas between them.
pub fn group_names_by_test(result: &SubmissionResult) -> Vec<String> {
    let mut names = vec![Vec::new(); result.tests.len()];
    for (group, rules) in result.groups.iter().zip(&result.scoring.groups) {
        for &test in &rules.tests {
            names[test].push(group.name.as_str());
        }
    }
    names.into_iter().map(|names| printable(names.join(", "))).collect()
}

fn explain(result: &SubmissionResult, rules: &GroupRules) -> String {
    let mut sentences = vec![rules.description.clone()];
    if !rules.tests.is_empty() {
        let is_passed = |test: &&usize| result.tests[**test].verdict == Verdict::Accepted;
        let passed = rules.tests.iter().filter(is_passed).count();
        sentences.push(format!("{passed} of {} passed.", count_of(rules.tests.len(), "test")));
    }
    let needed = rules.needs.iter().map(|&index| &result.groups[index]);
    let (met, unmet): (Vec<_>, Vec<_>) =
        needed.partition(|group| group.verdict == Verdict::Accepted);
    if !unmet.is_empty() {
        sentences.push(format!(
            "It gets SKIP and no points, because {} must pass first.",
            names_of(&unmet)
        ));
    } else if !met.is_empty() {
        sentences.push(format!("It counts because {} passed.", names_of(&met)));
    }
    sentences.join(" ")
}

fn names_of(groups: &[&GroupResult]) -> String {
    let names: Vec<String> = groups.iter().map(|group| printable(&group.name)).collect();
    names.join(" and ")
}
