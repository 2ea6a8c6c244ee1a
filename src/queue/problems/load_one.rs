//! Loads one of a server's problems, and makes sure that the database has a version of it.

use std::path::PathBuf;

use tokio::runtime::Handle;

use super::offered::parse_digest;
use super::source_digest::source_digest;
use super::statements::store_statement;
use super::store::store_version;
use crate::judge::{Job, MissingAnswers, PrepareOptions, PreparedProblem, TestWorker, prepare};
use crate::model::{Digest, Error, Result};
use crate::problem::statement::Statement;
use crate::problem::{FoundProblem, Problem, TestFilter};
use crate::queue::blobs::Transfer;
use crate::queue::database::Database;
use crate::queue::query::query;
use crate::report::html::rendering_warnings;

pub struct ProblemLoader<'a> {
    pub job: &'a Job,
    pub database: &'a Database,
    pub runtime: &'a Handle,
    pub unreadable: &'a [PathBuf],
    /// Whether to prepare a problem even if a version has been made from the same files.
    pub prepares_again: bool,
}

/// A problem whose version and statement are in the database.
pub struct StoredProblem {
    pub version: Digest,
    /// The statement is no part of the version, so correcting it changes nothing that is judged.
    pub statement: Option<Digest>,
    pub warnings: Vec<String>,
}

impl ProblemLoader<'_> {
    pub fn load(&self, found: &FoundProblem) -> Result<StoredProblem> {
        let problem = found.load()?;
        let mut warnings: Vec<String> = problem.warnings.iter().map(ToString::to_string).collect();
        let statement = self.load_statement(&problem, &mut warnings)?;
        let source = source_digest(self.job, &problem, self.unreadable)?;
        if let Some(version) = self.version_made_from(source)?.filter(|_| !self.prepares_again) {
            return Ok(StoredProblem { version, statement, warnings });
        }

        let prepared = self.prepare(problem)?;
        warnings.extend(prepared.definition().time_limit_origin.clone());
        let version = store_version(self.job, self.database, self.runtime, &prepared)?;
        // Otherwise the version could be a mixture of the old files and the new.
        if source_digest(self.job, &found.load()?, self.unreadable)? != source {
            return Err(Error::system("its files changed while it was being prepared")
                .help("reload the problems"));
        }
        let on_conflict =
            if self.prepares_again { "UPDATE SET version = excluded.version" } else { "NOTHING" };
        let insert = query(format!(
            "INSERT INTO problem_sources (source_digest, version) VALUES ($1, $2)
            ON CONFLICT (source_digest) DO {on_conflict}"
        ));
        self.runtime.block_on(insert.bind(source).bind(version).execute(self.database))?;
        // If another server has just prepared the same files, both use the version that came first.
        let version = self.version_made_from(source)?.unwrap_or(version);
        Ok(StoredProblem { version, statement, warnings })
    }

    fn version_made_from(&self, source: Digest) -> Result<Option<Digest>> {
        let select = query("SELECT version FROM problem_sources WHERE source_digest = $1");
        let row: Option<(String,)> =
            self.runtime.block_on(select.bind(source).fetch_optional(self.database))?;
        row.map(|(version,)| parse_digest(&version)).transpose()
    }

    fn prepare(&self, problem: Problem) -> Result<PreparedProblem> {
        tracing::info!(problem = problem.id, "preparing a problem");
        let options = PrepareOptions {
            tests: Some(TestFilter::default()),
            derive_time_limit: true,
            missing_answers: MissingAnswers::Now,
            unreadable: self.unreadable.into(),
            ..PrepareOptions::default()
        };
        let prepared = prepare(self.job, problem, &options)?;
        prepared.require_ready_to_judge()?;
        // Every submission would get a judge error on a test that the reference has failed.
        let unanswered = prepared.tests().iter().find(|test| test.answer.data().is_none());
        if let Some(test) = unanswered.filter(|_| prepared.definition().needs_answers()) {
            let cause = match TestWorker::new(self.job, &prepared).run_reference(test.case()?)? {
                Err(failure) => failure.into(),
                Ok(_) => Error::fault("the reference failed on one run, and not on the next"),
            };
            return Err(cause.about(format!("test {}", test.name)));
        }
        Ok(prepared)
    }

    fn load_statement(
        &self,
        problem: &Problem,
        warnings: &mut Vec<String>,
    ) -> Result<Option<Digest>> {
        let mut statement = Statement::read(problem)?;
        warnings.append(&mut statement.warnings);
        if let Some(text) = &statement.text {
            warnings.extend(rendering_warnings(text, &statement.settings)?);
        }
        let Self { job, database, runtime, .. } = *self;
        store_statement(Transfer { database, runtime, cancellation: job.cancellation() }, statement)
    }
}
