//! Restates the scoring of a problem from any format as a flat list of subtasks, whose scores add up.

use std::collections::BTreeSet;

use crate::model::{Error, Result};
use crate::problem::{Group, Problem, ScoreScale, Scoring, VerdictRule, order_by_needs};

#[derive(Clone)]
pub struct Subtask {
    pub name: String,
    /// The index of the problem's group that it stands for.
    pub group: Option<usize>,
    pub rule: Rule,
    /// It is `None` if the checker's scores have no upper bound.
    pub points: Option<f64>,
    /// The indexes of its tests.
    pub tests: Vec<usize>,
    /// Under `Rule::Sum` with a bound, the points of each of `tests`. Otherwise it is empty.
    pub test_points: Vec<f64>,
    /// The positions of all the subtasks that must be passed in full, directly or indirectly. They
    /// come earlier in the list.
    pub needs: BTreeSet<usize>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Rule {
    All,
    Min,
    Sum,
}

/// `gives_scores` says whether a test can earn part of its points.
pub fn of_problem(problem: &Problem, gives_scores: bool) -> Result<Vec<Subtask>> {
    if problem.groups.is_empty() {
        return Ok(vec![of_weighted_tests(problem)]);
    }
    let mut tests_of_groups = vec![Vec::new(); problem.groups.len()];
    for (index, test) in problem.tests.iter().enumerate() {
        test.groups.iter().for_each(|&group| tests_of_groups[group].push(index));
    }
    let leaves = leaves_with_needs(problem, &tests_of_groups)?;

    let mut subtasks: Vec<Subtask> = Vec::new();
    for index in in_order_of_needs(&leaves) {
        let tests = &tests_of_groups[index];
        if tests.is_empty() {
            continue;
        }
        let mut subtask = of_group(problem, index, tests)?;
        let is_needed = leaves.iter().any(|leaf| leaf.needs.contains(&index));
        let has_only_samples = tests.iter().all(|&test| problem.tests[test].sample);
        if subtask.points == Some(0.0) && has_only_samples && !is_needed {
            continue;
        }
        if subtask.points == Some(0.0) || (subtask.rule == Rule::Min && !gives_scores) {
            subtask.rule = Rule::All;
            subtask.test_points.clear();
        }
        for (position, earlier) in subtasks.iter().enumerate() {
            if earlier.group.is_some_and(|group| leaves[index].needs.contains(&group)) {
                subtask.needs.insert(position);
                subtask.needs.extend(&earlier.needs);
            }
        }
        subtasks.push(subtask);
    }

    let is_ungrouped = |index: &usize| {
        let test = &problem.tests[*index];
        test.groups.is_empty() && (!test.sample || subtasks.is_empty())
    };
    let mut ungrouped: Vec<usize> = (0..problem.tests.len()).filter(is_ungrouped).collect();
    // The format requires a secret test, even if nothing carries points.
    if subtasks.is_empty() && ungrouped.is_empty() {
        ungrouped.extend(0..problem.tests.len());
    }
    if !ungrouped.is_empty() {
        subtasks.push(new_subtask("ungrouped", Rule::All, Some(0.0), ungrouped));
    }
    Ok(subtasks)
}

fn new_subtask(name: &str, rule: Rule, points: Option<f64>, tests: Vec<usize>) -> Subtask {
    let (test_points, needs) = (Vec::new(), BTreeSet::new());
    Subtask { name: name.into(), group: None, rule, points, tests, test_points, needs }
}

/// Without groups, the tests share the points by their weights. That includes the samples.
fn of_weighted_tests(problem: &Problem) -> Subtask {
    let weights: Vec<f64> = problem
        .tests
        .iter()
        .map(|test| if test.scored { test.weight.unwrap_or(1.0) } else { 0.0 })
        .collect();
    let total: f64 = weights.iter().sum();
    let tests = (0..problem.tests.len()).collect();
    match problem.max_score().filter(|_| total > 0.0) {
        Some(points) => Subtask {
            test_points: weights.iter().map(|weight| points * weight / total).collect(),
            ..new_subtask("tests", Rule::Sum, Some(points), tests)
        },
        None => new_subtask("tests", Rule::All, Some(0.0), tests),
    }
}

/// Returns one `Group` for each of the problem's, of which only `needs` is set. A group that has
/// tests needs all the groups with tests that it, or a group above it, depends on.
fn leaves_with_needs(problem: &Problem, tests_of_groups: &[Vec<usize>]) -> Result<Vec<Group>> {
    let groups = &problem.groups;
    let leaves: Vec<usize> =
        (0..groups.len()).filter(|&index| !tests_of_groups[index].is_empty()).collect();
    let with_ancestors = |index: usize| std::iter::successors(Some(index), |&at| groups[at].parent);
    let mut leaves_below = vec![Vec::new(); groups.len()];
    for &leaf in &leaves {
        with_ancestors(leaf).for_each(|above| leaves_below[above].push(leaf));
    }

    let mut result = vec![Group::default(); groups.len()];
    for &leaf in &leaves {
        for index in with_ancestors(leaf) {
            let mut needed = groups[index].needs.clone();
            if let Some(parent) = groups[index].parent {
                require_plain_sum(&groups[parent], &tests_of_groups[parent])?;
                // A legacy group that stops at its first failure makes its later members depend on
                // the earlier ones.
                if groups[parent].stops_at_failure {
                    for earlier in (0..index).filter(|&other| groups[other].parent == Some(parent))
                    {
                        needed.extend(can_fail(problem, earlier)?.then_some(earlier));
                    }
                }
            }
            result[leaf].needs.extend(needed.iter().flat_map(|&group| &leaves_below[group]));
        }
    }
    Ok(result)
}

fn require_plain_sum(parent: &Group, own_tests: &[usize]) -> Result<()> {
    if parent.grader_arguments.is_some() {
        Err(inexpressible(parent, "is scored by the package's own grader"))
    } else if parent.scoring != Scoring::Sum {
        Err(inexpressible(parent, "does not add up the scores of its subgroups"))
    } else if !own_tests.is_empty() {
        Err(inexpressible(parent, "has both tests and subgroups"))
    } else {
        Ok(())
    }
}

/// Returns whether the group fails as soon as one of its tests does, or else never fails. It is an
/// error if neither is so.
fn can_fail(problem: &Problem, index: usize) -> Result<bool> {
    let group = &problem.groups[index];
    let has_subgroups = problem.groups.iter().any(|other| other.parent == Some(index));
    if group.verdict_rule == VerdictRule::AlwaysAccepted {
        Ok(false)
    } else if group.passes_on_any || has_subgroups {
        Err(inexpressible(group, "decides by its own rules whether later groups count"))
    } else {
        Ok(true)
    }
}

/// Returns the indexes of the groups in their own order, except that each comes after those that it
/// needs.
fn in_order_of_needs(groups: &[Group]) -> Vec<usize> {
    let mut ranks: Vec<(usize, usize)> = (0..groups.len()).map(|index| (index, 0)).collect();
    let mut order = order_by_needs(groups);
    for &index in &order {
        for &needed in &groups[index].needs {
            let (position, depth) = ranks[needed];
            ranks[index] = ranks[index].max((position, depth + 1));
        }
    }
    order.sort_by_key(|&index| (ranks[index], index));
    order
}

fn of_group(problem: &Problem, index: usize, tests: &[usize]) -> Result<Subtask> {
    let group = &problem.groups[index];
    let (rule, points) = rule_and_points(problem, group, tests)?;
    let name = group.name.strip_prefix("secret/").unwrap_or(&group.name);
    let mut subtask =
        Subtask { group: Some(index), ..new_subtask(name, rule, points, tests.into()) };
    if let (Rule::Sum, Some(points)) = (rule, points) {
        let equal_share = points / tests.len() as f64;
        let points_of = |&test: &usize| problem.tests[test].points.unwrap_or(equal_share);
        subtask.test_points = tests.iter().map(points_of).collect();
    }
    Ok(subtask)
}

fn rule_and_points(
    problem: &Problem,
    group: &Group,
    tests: &[usize],
) -> Result<(Rule, Option<f64>)> {
    let is_ignored_sample =
        group.parent.is_some_and(|parent| problem.groups[parent].counts_last_only)
            && group.name == "sample";
    if is_ignored_sample {
        return Ok((Rule::All, Some(0.0)));
    }
    if group.grader_arguments.is_some() {
        return Err(inexpressible(group, "is scored by the package's own grader"));
    }
    if group.test_points.is_some_and(|points| points.rejected != 0.0 || points.accepted < 0.0) {
        return Err(inexpressible(group, "gives points for a failed test, or takes points away"));
    }
    let has_open_scale =
        matches!(problem.tests[tests[0]].test_settings.scale, ScoreScale::Open { .. });
    let points = group.points.filter(|_| !has_open_scale);
    match group.scoring {
        _ if points == Some(0.0) => Ok((Rule::All, points)),
        Scoring::All if group.test_points.is_none() => Ok((Rule::All, group.points)),
        Scoring::All => Err(inexpressible(group, "can pass although one of its tests fails")),
        Scoring::Min => Ok((Rule::Min, points)),
        _ if tests.len() == 1 => Ok((Rule::Min, points)),
        Scoring::Max => Err(inexpressible(group, "has the score of its best test")),
        _ if group.stops_at_failure => {
            Err(inexpressible(group, "adds up its tests only until the first one fails"))
        }
        Scoring::Average if has_open_scale => {
            Err(inexpressible(group, "has the mean of scores that have no upper bound"))
        }
        Scoring::Sum | Scoring::Average => Ok((Rule::Sum, points)),
    }
}

fn inexpressible(group: &Group, cause: &str) -> Error {
    Error::invalid(format!("the group {} {cause}", group.name))
}
