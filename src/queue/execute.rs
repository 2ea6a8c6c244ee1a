//! Runs a task of any kind.

use super::context::TaskContext;
use super::task::{Outcome, Task};
use super::worker_paths::WorkerPaths;
use super::{grading, runs, submission_task};
use crate::model::Result;

/// An error for which `is_retryable` holds is a failed attempt. Any other is a judge error at once.
pub fn execute(context: &TaskContext, task: &Task) -> Result<Outcome> {
    context.job.beside_other_jobs(|| run(context, task)).map_err(|mut error| {
        if let Ok(paths) = WorkerPaths::new(context.job) {
            paths.remove_from_error(&mut error);
        }
        error
    })
}

fn run(context: &TaskContext, task: &Task) -> Result<Outcome> {
    Ok(match task {
        Task::Submission(task) => Outcome::Submission(submission_task::run(context, task)?.into()),
        Task::Grading(task) => Outcome::Grading(grading::run(context, task)?),
        Task::Run(task) => Outcome::Run(runs::run(context, task)?),
    })
}
