//! Says what became of each contest and problem when a server read its paths.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::model::Error;

#[derive(Default, Serialize, Deserialize, ToSchema)]
pub struct LoadReport {
    pub contests: Vec<LoadedContest>,
    pub problems: Vec<LoadedProblem>,
    /// The ids of the problems that stay on offer because another server's paths hold them.
    pub from_other_paths: Vec<String>,
}

#[derive(Serialize, Deserialize, ToSchema)]
pub struct LoadedProblem {
    /// The id of the problem. For a path that cannot be searched, it is that path.
    pub id: String,
    pub status: LoadStatus,
    /// The version that is on offer now, if there is one.
    pub version: Option<String>,
    /// Why the problem failed.
    pub error: Option<String>,
    pub warnings: Vec<String>,
}

#[derive(Serialize, Deserialize, ToSchema)]
pub struct LoadedContest {
    pub id: String,
    /// A contest that has failed stays as it was before, with its problems.
    pub status: LoadStatus,
    /// Why the contest failed, with the file and the line of a mistake.
    pub error: Option<String>,
    pub warnings: Vec<String>,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum LoadStatus {
    Added,
    Changed,
    Unchanged,
    Removed,
    Failed,
}

impl LoadedProblem {
    pub(super) fn failed(id: String, version: Option<String>, error: &Error) -> Self {
        let error = Some(error.to_string());
        Self { id, status: LoadStatus::Failed, version, error, warnings: Vec::new() }
    }

    pub(super) fn removed(id: String) -> Self {
        Self { id, status: LoadStatus::Removed, version: None, error: None, warnings: Vec::new() }
    }
}

impl LoadedContest {
    pub(super) fn failed(id: String, error: &Error) -> Self {
        let error = Some(error.to_string());
        Self { id, status: LoadStatus::Failed, error, warnings: Vec::new() }
    }

    pub(super) fn removed(id: String) -> Self {
        Self { id, status: LoadStatus::Removed, error: None, warnings: Vec::new() }
    }
}

pub(super) fn log(report: &LoadReport) {
    for LoadedProblem { id: problem, status, version, error, warnings } in &report.problems {
        match status {
            LoadStatus::Added => tracing::info!(problem, version, "added a problem"),
            LoadStatus::Changed => tracing::info!(problem, version, "changed a problem"),
            LoadStatus::Unchanged => {}
            LoadStatus::Removed => tracing::info!(problem, "removed a problem"),
            LoadStatus::Failed if version.is_some() => {
                tracing::error!(problem, version, error, "a problem keeps its old version");
            }
            LoadStatus::Failed => tracing::error!(problem, error, "a problem cannot be offered"),
        }
        for warning in warnings {
            tracing::warn!(problem, warning, "a problem has a warning");
        }
    }
    for LoadedContest { id: contest, status, error, warnings } in &report.contests {
        match status {
            LoadStatus::Added => tracing::info!(contest, "added a contest"),
            LoadStatus::Changed => tracing::info!(contest, "changed a contest"),
            LoadStatus::Unchanged => {}
            LoadStatus::Removed => tracing::info!(contest, "removed a contest"),
            LoadStatus::Failed => tracing::error!(contest, error, "a contest cannot be loaded"),
        }
        for warning in warnings {
            tracing::warn!(contest, warning, "a contest has a warning");
        }
    }
    if !report.from_other_paths.is_empty() {
        let problems = report.from_other_paths.join(", ");
        tracing::warn!(problems, "problems from other paths stay on offer");
    }
}
