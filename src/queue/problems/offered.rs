//! Reads the problems that take submissions.

use serde::de::DeserializeOwned;

use super::manifest::Manifest;
use super::statements::StoredStatement;
use crate::model::{Digest, Error, Result};
use crate::problem::statement::Markup;
use crate::queue::blobs;
use crate::queue::database::Database;
use crate::queue::query::query;
use crate::workflow::public::{Sample, Summary};

const FROM_PROBLEMS: &str = "FROM problems JOIN problem_versions USING (version)";

/// What the server needs to know of a problem that it offers, to take a submission for it.
pub struct OfferedProblem {
    pub id: String,
    pub version: Digest,
    /// The ids of the only languages that are allowed, with their dialects. `None` allows all.
    pub languages: Option<Vec<String>>,
    pub code_limit: Option<u64>,
    pub has_samples: bool,
}

/// What the API shows of a problem.
pub struct ProblemDetails {
    pub version: Digest,
    pub summary: Summary,
    /// As its author wrote it, with any notes that only judges may read.
    pub statement: Option<String>,
    pub markup: Markup,
    pub samples: Vec<Sample>,
}

/// The version and the statement that a problem has now.
pub struct Revision {
    pub version: Digest,
    pub statement: Option<Digest>,
}

/// Returns the current version of the problem `id`.
pub async fn find_offered(database: &Database, id: &str) -> Result<Option<OfferedProblem>> {
    // PostgreSQL refuses such a text, and no problem has it as its id.
    if id.contains('\0') {
        return Ok(None);
    }
    let select = query(format!("SELECT version, summary {FROM_PROBLEMS} WHERE id = $1"));
    let row: Option<(String, String)> = select.bind(id).fetch_optional(database).await?;
    let Some((version, summary)) = row else { return Ok(None) };
    let summary: Summary = parse_json(&summary)?;
    Ok(Some(OfferedProblem {
        id: id.into(),
        version: parse_digest(&version)?,
        languages: summary.languages,
        code_limit: summary.code_limit_bytes,
        has_samples: summary.sample_count > 0,
    }))
}

pub async fn find_revision(database: &Database, id: &str) -> Result<Option<Revision>> {
    if id.contains('\0') {
        return Ok(None);
    }
    let select = query("SELECT version, statement FROM problems WHERE id = $1").bind(id);
    let row: Option<(String, Option<String>)> = select.fetch_optional(database).await?;
    let Some((version, statement)) = row else { return Ok(None) };
    let statement = statement.as_deref().map(parse_digest).transpose()?;
    Ok(Some(Revision { version: parse_digest(&version)?, statement }))
}

/// Returns what anyone may see of a version that is in the database.
pub async fn find_public(database: &Database, version: Digest) -> Result<(Summary, Vec<Sample>)> {
    let select = query("SELECT summary, samples FROM problem_versions WHERE version = $1");
    let (summary, samples): (String, String) = select.bind(version).fetch_one(database).await?;
    Ok((parse_json(&summary)?, parse_json(&samples)?))
}

pub async fn find_details(database: &Database, id: &str) -> Result<Option<ProblemDetails>> {
    let Some(Revision { version, statement }) = find_revision(database, id).await? else {
        return Ok(None);
    };
    let (summary, samples) = find_public(database, version).await?;
    let stored = StoredStatement::find(database, statement).await?;
    let statement = match stored.settings.markup {
        Markup::Markdown | Markup::Latex => stored.text(database).await?,
        Markup::Html | Markup::Plain => None,
    };
    Ok(Some(ProblemDetails {
        version,
        summary,
        statement,
        markup: stored.settings.markup,
        samples,
    }))
}

/// Returns the id, the version and the summary of the first `limit` problems whose ids come after
/// `after`, which must hold no NUL.
pub async fn list_offered(
    database: &Database,
    after: &str,
    limit: i64,
) -> Result<Vec<(String, Digest, Summary)>> {
    let sql =
        format!("SELECT id, version, summary {FROM_PROBLEMS} WHERE id > $1 ORDER BY id LIMIT $2");
    parse_list(query(sql).bind(after).bind(limit).fetch_all(database).await?)
}

/// Returns the same of all the problems of a contest, in no order.
pub async fn list_of_contest(
    database: &Database,
    contest: &str,
) -> Result<Vec<(String, Digest, Summary)>> {
    let sql = format!("SELECT id, version, summary {FROM_PROBLEMS} WHERE contest = $1");
    parse_list(query(sql).bind(contest).fetch_all(database).await?)
}

fn parse_list(rows: Vec<(String, String, String)>) -> Result<Vec<(String, Digest, Summary)>> {
    let mut problems = Vec::new();
    for (id, version, summary) in rows {
        problems.push((id, parse_digest(&version)?, parse_json(&summary)?));
    }
    Ok(problems)
}

pub async fn count_tests(database: &Database, version: Digest) -> Result<usize> {
    Ok(Manifest::parse(&blobs::get(database, version).await?)?.tests.len())
}

/// Returns the summary of a stored version, whether that is still offered or not.
pub async fn find_summary_of_version(database: &Database, version: &str) -> Result<Summary> {
    let select = query("SELECT summary FROM problem_versions WHERE version = $1").bind(version);
    let (summary,): (String,) = select.fetch_one(database).await?;
    parse_json(&summary)
}

pub fn parse_digest(text: &str) -> Result<Digest> {
    text.parse().map_err(|_| Error::system(format!("the database has `{text}` for a digest")))
}

fn parse_json<T: DeserializeOwned>(text: &str) -> Result<T> {
    serde_json::from_str(text)
        .map_err(|error| Error::system(format!("cannot read a stored problem: {error}")))
}
