//! Lays out subtasks as the test data groups of the legacy format, for its default grader.
//!
//! That format ignores the score of a submission or a group that is not accepted. So whatever has
//! earned points is accepted here, with `accept_if_any_accepted`. The format has no dependencies, so
//! a subtask starts with copies of the tests that it needs, and stops if one of those fails.

use serde_json::{Value, json};

use super::folder::{Folder, Layout, LayoutContext, PlacedTest, moved_to_folder};
use super::subtasks::{Rule, Subtask};
use crate::model::Result;
use crate::model::units::rounded;
use crate::workflow::export::icpc::programs::Credit;
use crate::workflow::export::names::numbered;

/// The default grader prints scores with this many decimals.
const DECIMALS: usize = 6;
const SUM_OF_ACCEPTED: &str = "first_error sum accept_if_any_accepted";

pub fn lay_out(context: &LayoutContext, subtasks: &[Subtask]) -> Result<Layout> {
    let total: Option<f64> =
        subtasks.iter().map(|subtask| subtask.points.map(to_grader_precision)).sum();
    let mut layout =
        Layout { is_scoring: true, accepts_to_keep_points: total.is_some(), ..Layout::default() };
    let root = scoring("continue", "first_error ignore_sample", total);
    layout.folders.push(Folder::without_tests("", root));
    let samples = context.place_all("sample", &context.samples(), Credit::Points(0.0))?;
    let of_samples = test_scoring("continue", "first_error", Some(0.0));
    layout.folders.extend(context.leaf_folders("sample", of_samples, samples));
    layout
        .folders
        .push(Folder::without_tests("secret", scoring("continue", SUM_OF_ACCEPTED, total)));

    for (position, subtask) in subtasks.iter().enumerate() {
        let mut path = format!("secret/{}", numbered(position, subtasks.len(), &subtask.name));
        if !subtask.needs.is_empty() {
            let outer = scoring("break", "first_error sum", subtask.points);
            layout.folders.push(Folder::without_tests(&path, outer));
            let count = subtask.needs.len() + 1;
            for (position, &needed) in subtask.needs.iter().enumerate() {
                let needed = &subtasks[needed];
                let name = numbered(position, count, &format!("needs-{}", needed.name));
                let copy = Subtask { rule: Rule::All, points: Some(0.0), ..needed.clone() };
                layout.folders.extend(folders_of(context, &format!("{path}/{name}"), &copy)?);
            }
            path = format!("{path}/{}", numbered(count - 1, count, &subtask.name));
        }
        layout.folders.extend(folders_of(context, &path, subtask)?);
    }
    Ok(layout)
}

/// Returns the folder at `path` for the subtask's own tests, and any subfolders.
fn folders_of(context: &LayoutContext, path: &str, subtask: &Subtask) -> Result<Vec<Folder>> {
    let points = subtask.points.map(to_grader_precision);
    let (on_reject, flags, credit) = match (subtask.rule, points) {
        (Rule::Sum, Some(_)) => return weighted_folders(context, path, subtask),
        (Rule::Sum, None) => ("continue", SUM_OF_ACCEPTED, Credit::Unbounded),
        (Rule::Min, None) => ("continue", "first_error min", Credit::Unbounded),
        (Rule::Min, Some(points)) => ("continue", "first_error min", Credit::Points(points)),
        (Rule::All, _) => ("break", "first_error min", Credit::AllOrNothing(points.unwrap_or(0.0))),
    };
    let tests = context.place_in_group(path, &subtask.tests, subtask.group, credit)?;
    Ok(context.leaf_folders(path, test_scoring(on_reject, flags, points), tests))
}

/// Returns the folders of a subtask that adds up its tests. Each run of tests with the same points
/// and arguments is a folder, which takes their mean so that no rounding errors add up.
fn weighted_folders(context: &LayoutContext, path: &str, subtask: &Subtask) -> Result<Vec<Folder>> {
    let placed =
        context.place_in_group(path, &subtask.tests, subtask.group, Credit::Points(1.0))?;
    let weighted: Vec<(PlacedTest, f64)> =
        placed.into_iter().zip(subtask.test_points.iter().copied()).collect();
    let runs: Vec<&[(PlacedTest, f64)]> = weighted
        .chunk_by(|(first, points), (second, other)| {
            points == other && first.has_same_arguments(second)
        })
        .collect();

    let mut folders = Vec::new();
    if runs.len() > 1 {
        folders.push(Folder::without_tests(
            path,
            scoring("continue", SUM_OF_ACCEPTED, subtask.points),
        ));
    }
    let mut points_before = 0.0;
    for (position, run) in runs.iter().enumerate() {
        // Rounding the running total, and not each share, keeps the sum of the shares exact.
        let points_after = points_before + run.iter().map(|(_, points)| points).sum::<f64>();
        let points = to_grader_precision(
            to_grader_precision(points_after) - to_grader_precision(points_before),
        );
        points_before = points_after;

        let credit = Credit::Points(points);
        let mut tests = Vec::new();
        for (test, _) in *run {
            tests.push(context.place(
                test.index,
                test.path.clone(),
                subtask.group.as_slice(),
                credit,
            )?);
        }
        let folder = match runs.len() {
            1 => path.into(),
            count => format!("{path}/{}", numbered(position, count, "")),
        };
        let flags = "first_error avg accept_if_any_accepted";
        folders.push(moved_to_folder(
            folder,
            test_scoring("continue", flags, Some(points)),
            &tests,
        ));
    }
    Ok(folders)
}

fn to_grader_precision(points: f64) -> f64 {
    let scale = 10f64.powi(DECIMALS as i32);
    (points * scale).round() / scale
}

fn scoring(on_reject: &str, grader_flags: &str, points: Option<f64>) -> Value {
    let highest = points.map_or("inf".into(), |points| rounded(points, DECIMALS));
    json!({"on_reject": on_reject, "grader_flags": grader_flags, "range": format!("0 {highest}")})
}

/// Returns the settings of a folder in which each accepted test has all the `points`.
fn test_scoring(on_reject: &str, grader_flags: &str, points: Option<f64>) -> Value {
    let mut settings = scoring(on_reject, grader_flags, points);
    if let Some(points) = points {
        settings["accept_score"] = json!(points);
    }
    settings
}
