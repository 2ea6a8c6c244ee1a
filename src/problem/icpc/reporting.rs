//! Reads `ojudge-reporting.yaml`, which `export` adds to a package so that results on it are reported as on
//! the original problem. It says what the format has no keys for, and it cannot change which tests a
//! submission passes.

use std::collections::HashSet;
use std::sync::Arc;

use super::package::IcpcPackage;
use crate::model::Result;
use crate::problem::{Problem, ScoreScale};

/// The name is one that no other tool's package has a reason to use.
pub const REPORTING_FILE: &str = "ojudge-reporting.yaml";

/// The tests and the groups of `problem` must have been read.
pub fn apply_reporting(package: &IcpcPackage, problem: &mut Problem) -> Result<()> {
    let Some(document) = package.yaml_file(REPORTING_FILE)? else { return Ok(()) };
    let root = document.fields()?;
    let unscored: HashSet<String> = root.get("unscored").words()?.into_iter().collect();
    for test in problem.tests.iter_mut().filter(|test| unscored.contains(&test.name)) {
        test.scored = false;
    }
    if root.get("first_failure_decides").parse()? == Some(true) {
        let_first_failure_decide(problem);
    }
    Ok(())
}

/// A legacy grader must accept a submission for it to keep any points. This leaves the score to the
/// groups, and takes the verdict from the first test that does not get all its points.
fn let_first_failure_decide(problem: &mut Problem) {
    problem.root_group = None;
    for test in &mut problem.tests {
        let points = test.groups.first().and_then(|&group| problem.groups[group].test_points);
        if let (ScoreScale::Open { .. }, Some(points)) = (test.test_settings.scale, points) {
            Arc::make_mut(&mut test.test_settings).scale = ScoreScale::UpTo(points.accepted);
        }
    }
}
