//! Lists the programs in a download, for a command that does not grade them.

use std::path::Path;

use super::class::{Class, ClassProblem};
use super::config::GradingConfig;
use super::programs::{AttemptPrograms, read_download};
use crate::judge::Job;
use crate::model::{Context, Result};
use crate::problem::Problem;
use crate::submission::Selection;

/// Returns the selection for `problem` from each attempt of each student, if it has a program.
pub fn programs_in_download(
    job: &Job,
    problem: &Problem,
    download: &Path,
) -> Result<Vec<Selection>> {
    let class = Class {
        problems: vec![ClassProblem {
            id: problem.id.clone(),
            problem: Ok(problem.clone()),
            points: None,
        }],
        submissions: download,
        layout: "auto",
        encoding: problem.build_rules.encoding,
        language: None,
        is_judged_here: true,
        roster: None,
        config: &GradingConfig::default(),
        left_out_problems: Vec::new(),
    };
    let unpacked = tempfile::tempdir().or_system_error(|| "cannot create a temporary folder")?;
    let mut selections = Vec::new();
    for student in &read_download(job, &class, None, unpacked.path())?.students {
        job.cancellation().check()?;
        for attempt in 0..=student.earlier.len() {
            selections
                .extend(AttemptPrograms::select(job, &class, student, attempt, &[])?.selections);
        }
    }
    selections.retain(|selection| !selection.best.is_empty());
    Ok(selections)
}
