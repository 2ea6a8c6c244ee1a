//! Lays out a package that is scored by the legacy rules with the folders and rules that it has.

use serde_json::json;

use super::folder::{Folder, Layout, LayoutContext};
use crate::model::{Error, Result};
use crate::problem::ScoreScale;
use crate::workflow::export::icpc::programs::Credit;
use crate::workflow::export::names::is_legal_path;

const SCORING_KEYS: [&str; 6] =
    ["on_reject", "grading", "grader_flags", "accept_score", "reject_score", "range"];

pub fn lay_out(context: &LayoutContext) -> Result<Layout> {
    let problem = context.problem;
    let mut layout = Layout { is_scoring: !context.source.is_pass_fail(), ..Layout::default() };
    for group in &problem.groups {
        let path = if group.parent.is_some() { group.name.as_str() } else { "" };
        let stated = context.source.folder_settings(path)?;
        let mut scoring = json!({});
        for key in SCORING_KEYS.into_iter().filter(|key| !stated[key].is_null()) {
            scoring[key] = stated[key].clone();
        }
        layout.folders.push(Folder::without_tests(path, scoring));
    }
    for (index, test) in problem.tests.iter().enumerate() {
        let name = &test.name;
        if !is_legal_path(name) {
            return Err(Error::invalid(format!(
                "the format does not allow the name of test {name}"
            )));
        }
        let has_scores = matches!(test.test_settings.scale, ScoreScale::Open { .. });
        let credit = if has_scores { Credit::Unbounded } else { Credit::PassFail };
        let placed = context.place(index, name.clone(), &test.groups, credit)?;
        for &group in &test.groups {
            let tests = &mut layout.folders[group].tests;
            if tests.first().is_some_and(|first| !first.has_same_arguments(&placed)) {
                return Err(Error::invalid(format!("test {name} has validator flags of its own")));
            }
            tests.push(placed.clone());
        }
    }
    Ok(layout)
}
