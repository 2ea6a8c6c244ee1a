//! Lays out subtasks as the test data groups of version `2025-09`.
//!
//! In that version a group's points are a whole number, its tests have equal shares of them, and only
//! a pass-fail group can be required by another.

use serde_json::{Value, json};

use super::folder::{Folder, Layout, LayoutContext};
use super::subtasks::{Rule, Subtask};
use crate::model::units::rounded;
use crate::model::{Error, Result};
use crate::workflow::export::icpc::programs::Credit;
use crate::workflow::export::names::numbered;

/// To give the tests of a group their weights, they are repeated at most this often on average.
const MAX_REPETITIONS: usize = 20;

/// One test data group. A subtask becomes one or more of them.
struct Part {
    name: String,
    /// The position of its subtask.
    subtask: usize,
    rule: Rule,
    points: Option<u64>,
    tests: Vec<usize>,
    /// Whether it only repeats the subtask's tests, so that other groups can require them.
    is_repetition: bool,
}

pub fn lay_out(context: &LayoutContext, subtasks: &[Subtask]) -> Result<Layout> {
    let mut parts = Vec::new();
    // For each subtask, the position of the part that is passed if all its tests are.
    let mut required_parts = Vec::new();
    for (position, subtask) in subtasks.iter().enumerate() {
        parts.extend(parts_of(position, subtask)?);
        let is_needed = subtasks.iter().any(|other| other.needs.contains(&position));
        if is_needed && subtask.rule != Rule::All {
            parts.push(Part {
                name: format!("{}-passed", subtask.name),
                subtask: position,
                rule: Rule::All,
                points: Some(0),
                tests: subtask.tests.clone(),
                is_repetition: true,
            });
        }
        required_parts.push(parts.len() - 1);
    }
    let path_of = |position: usize| {
        format!("secret/{}", numbered(position, parts.len(), &parts[position].name))
    };

    let mut layout = Layout { is_scoring: true, ..Layout::default() };
    let samples = context.place_all("sample", &context.samples(), Credit::Ignored)?;
    layout.folders.extend(context.leaf_folders("sample", json!({}), samples));
    let total: Option<u64> = parts.iter().map(|part| part.points).sum();
    let scoring = json!({"max_score": max_score(total), "score_aggregation": "sum"});
    layout.folders.push(Folder::without_tests("secret", scoring));

    for (position, part) in parts.iter().enumerate() {
        let (subtask, path) = (&subtasks[part.subtask], path_of(position));
        let (aggregation, credit) = match (part.rule, part.points) {
            (Rule::All, _) => ("pass-fail", Credit::PassFail),
            (Rule::Min, Some(_)) => ("min", Credit::Multiplier),
            (Rule::Min, None) => ("min", Credit::Unbounded),
            (Rule::Sum, Some(_)) => ("sum", Credit::Multiplier),
            (Rule::Sum, None) => ("sum", Credit::Unbounded),
        };
        let mut scoring =
            json!({"max_score": max_score(part.points), "score_aggregation": aggregation});
        if !subtask.needs.is_empty() {
            let required = subtask.needs.iter().map(|&needed| path_of(required_parts[needed]));
            scoring["require_pass"] = required.collect();
        }
        let tests = context.place_in_group(&path, &part.tests, subtask.group, credit)?;
        if let Some(group) = subtask.group.filter(|_| !part.is_repetition) {
            let name = context.problem.groups[group].name.clone();
            layout.group_folders.entry(name).or_default().push(path.clone());
        }
        layout.folders.push(Folder { path, scoring, tests });
    }
    Ok(layout)
}

fn max_score(points: Option<u64>) -> Value {
    points.map_or("unbounded".into(), Value::from)
}

fn parts_of(position: usize, subtask: &Subtask) -> Result<Vec<Part>> {
    let part = |points: Option<u64>, tests: Vec<usize>| Part {
        name: subtask.name.clone(),
        subtask: position,
        rule: if points == Some(0) { Rule::All } else { subtask.rule },
        points,
        tests,
        is_repetition: false,
    };
    let Some(points) = subtask.points else { return Ok(vec![part(None, subtask.tests.clone())]) };
    let refuse = |cause: String| {
        Error::invalid(format!("{cause}, and 2025-09 has only whole points for a group"))
    };
    let Some(total) = whole_number(points) else {
        return Err(refuse(format!(
            "the group {} has {} points",
            subtask.name,
            rounded(points, 6)
        )));
    };
    if subtask.rule != Rule::Sum {
        return Ok(vec![part(Some(total), subtask.tests.clone())]);
    }

    // If the tests of each weight have a whole number of points together, they can be a group.
    let classes = tests_by_points(subtask);
    let class_part = |(each, tests): &(f64, Vec<usize>)| {
        Some(part(Some(whole_number(each * tests.len() as f64)?), tests.clone()))
    };
    if let Some(parts) = classes.iter().map(class_part).collect() {
        return Ok(parts);
    }
    let Some(repeated) = repeated_by_weight(subtask) else {
        return Err(refuse("the `points` of the tests are in no simple ratio".into()));
    };
    let mut parts = vec![part(Some(total), repeated)];
    parts.extend(classes.iter().filter(|(each, _)| *each == 0.0).filter_map(class_part));
    Ok(parts)
}

fn whole_number(number: f64) -> Option<u64> {
    ((number - number.round()).abs() < 1e-6).then_some(number.round() as u64)
}

/// Returns each number of points that a test of the subtask has, with all the tests that have it.
fn tests_by_points(subtask: &Subtask) -> Vec<(f64, Vec<usize>)> {
    let mut classes: Vec<(f64, Vec<usize>)> = Vec::new();
    for (&test, &points) in subtask.tests.iter().zip(&subtask.test_points) {
        match classes.iter_mut().find(|(each, _)| *each == points) {
            Some((_, tests)) => tests.push(test),
            None => classes.push((points, vec![test])),
        }
    }
    classes
}

/// Returns the tests, each repeated in proportion to its points, unless that takes too many copies.
fn repeated_by_weight(subtask: &Subtask) -> Option<Vec<usize>> {
    let total: f64 = subtask.test_points.iter().sum();
    let counts_for = |copies: usize| -> Option<Vec<u64>> {
        let count = |points: &f64| whole_number(points / total * copies as f64);
        subtask.test_points.iter().map(count).collect()
    };
    let counts = (1..=MAX_REPETITIONS * subtask.tests.len()).find_map(counts_for)?;
    let copies = subtask.tests.iter().zip(counts);
    Some(copies.flat_map(|(&test, count)| std::iter::repeat_n(test, count as usize)).collect())
}
