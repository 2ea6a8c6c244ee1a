//! Decides which folders `data/` has, which tests go into each, and how the folders are scored.

mod current;
mod folder;
mod legacy;
mod legacy_copy;
mod subtasks;

use super::programs::Credit;
use super::version::Version;
use crate::model::Result;
use crate::problem::{Problem, VerdictRule};
pub use folder::{Folder, Layout, LayoutContext, PlacedTest};
use serde_json::json;

/// Fails with `Error::Invalid` if the version cannot express how the problem is scored.
///
/// A problem without groups is pass-fail, unless its tests have different weights or
/// `has_partial_credit` is set.
pub fn lay_out(context: &LayoutContext, has_partial_credit: bool) -> Result<Layout> {
    let problem = context.problem;
    if context.version == Version::Legacy && problem.root_group.is_some() {
        return legacy_copy::lay_out(context);
    }
    let is_pass_fail = if problem.groups.is_empty() {
        !has_partial_credit && has_equal_weights(problem)
    } else {
        context.source.is_pass_fail() && passes_only_with_every_test(problem)
    };
    if is_pass_fail {
        return pass_fail(context);
    }
    let subtasks = subtasks::of_problem(problem, context.output.gives_scores)?;
    match context.version {
        Version::Legacy => legacy::lay_out(context, &subtasks),
        Version::Current => current::lay_out(context, &subtasks),
    }
}

fn has_equal_weights(problem: &Problem) -> bool {
    let scored = problem.tests.iter().filter(|test| test.scored);
    let weights = scored.map(|test| test.weight.unwrap_or(1.0)).filter(|weight| *weight > 0.0);
    Vec::from_iter(weights).windows(2).all(|pair| pair[0] == pair[1])
}

/// A legacy package can have rules that overlook a failed test, even if it gives no points.
fn passes_only_with_every_test(problem: &Problem) -> bool {
    problem.groups.iter().all(|group| {
        group.verdict_rule != VerdictRule::AlwaysAccepted
            && !group.passes_on_any
            && !group.counts_last_only
            && group.grader_arguments.is_none()
    })
}

fn pass_fail(context: &LayoutContext) -> Result<Layout> {
    let tests = &context.problem.tests;
    let (samples, mut secret): (Vec<usize>, Vec<usize>) =
        (0..tests.len()).partition(|&index| tests[index].sample);
    // The format requires a secret test.
    if secret.is_empty() {
        secret.clone_from(&samples);
    }
    let mut layout = Layout::default();
    for (path, indexes) in [("sample", samples), ("secret", secret)] {
        let placed = context.place_all(path, &indexes, Credit::PassFail)?;
        layout.folders.extend(context.leaf_folders(path, json!({}), placed));
    }
    Ok(layout)
}
