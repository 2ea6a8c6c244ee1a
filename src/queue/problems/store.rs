//! Stores a prepared problem as a version.

use serde::Serialize;
use tokio::runtime::Handle;

use super::describe::Describer;
use crate::judge::{Job, PreparedProblem, problem_digest};
use crate::model::{Digest, Error, Result};
use crate::queue::blobs::Transfer;
use crate::queue::database::{Database, now};
use crate::queue::query::query;
use crate::workflow::public::{samples, summary};

pub const RELEASE: &str = env!("CARGO_PKG_VERSION");

/// Stores a problem that was prepared with all its tests, answers and time limit, and returns the
/// digest that names this version. It blocks, so it is for plain threads.
pub fn store_version(
    job: &Job,
    database: &Database,
    runtime: &Handle,
    problem: &PreparedProblem,
) -> Result<Digest> {
    let definition = problem.definition();
    if !problem.has_all_tests() || definition.time_limit_rule.is_some() {
        return Err(Error::fault(format!("{} has not been fully prepared", definition.id)));
    }
    problem.require_ready_to_judge()?;
    let mut describer = Describer::new(job, definition, problem.unreadable_folders());
    let manifest = describer.manifest()?.to_bytes();
    let version = Digest::of_bytes(&manifest);
    let select = query("SELECT version FROM problem_versions WHERE version = $1").bind(version);
    if runtime.block_on(select.fetch_optional::<(String,)>(database))?.is_some() {
        return Ok(version);
    }

    let insert = query(
        "INSERT INTO problem_versions (version, release, problem_digest, summary, samples, created_at)
        VALUES ($1, $2, $3, $4, $5, $6) ON CONFLICT DO NOTHING",
    )
    .bind(version)
    .bind(RELEASE)
    .bind(problem_digest(problem)?)
    .bind(to_json(&summary(definition, job.languages()?))?)
    .bind(to_json(&samples(definition)?)?)
    .bind(now());
    let mut contents = describer.into_contents();
    contents.insert(version, manifest.into());
    Transfer { database, runtime, cancellation: job.cancellation() }.upload(&contents)?;
    runtime.block_on(insert.execute(database))?;
    Ok(version)
}

fn to_json(value: &impl Serialize) -> Result<String> {
    serde_json::to_string(value).map_err(|error| Error::system(error.to_string()))
}
