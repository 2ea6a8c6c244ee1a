//! Brings the table `problems` into line with a server's paths, and the contests along with it.

use std::collections::{BTreeMap, HashSet};

use super::load_one::StoredProblem;
use super::load_report::{LoadReport, LoadStatus, LoadedProblem};
use super::offer_contests::offer_contests;
use super::path_contents::PathContents;
use super::shared_problems::warn_of_shared_problems;
use crate::model::{Error, Result};
use crate::queue::contests::lock_contests;
use crate::queue::database::Transaction;
use crate::queue::query::query;

/// Each problem that was found, by its id in the database.
pub type Candidates = BTreeMap<String, Candidate>;

pub struct Candidate {
    /// The argument of `serve` in which it was found.
    pub path: String,
    pub contest: Option<String>,
    pub stored: Result<StoredProblem>,
}

/// A row of the table `problems`.
#[derive(sqlx::FromRow)]
struct Offer {
    id: String,
    version: String,
    statement: Option<String>,
    path: String,
    contest: Option<String>,
}

pub async fn offer(
    transaction: &mut Transaction,
    contents: PathContents,
    candidates: Candidates,
    prunes: bool,
) -> Result<LoadReport> {
    lock_contests(transaction).await?;
    let select = query("SELECT id, version, statement, path, contest FROM problems");
    let rows: Vec<Offer> = select.fetch_all(&mut *transaction).await?;
    let mut earlier: BTreeMap<String, Offer> =
        rows.into_iter().map(|row| (row.id.clone(), row)).collect();
    let mut report = LoadReport::default();
    let (in_contests, practice): (Vec<_>, Vec<_>) =
        candidates.into_iter().partition(|(_, candidate)| candidate.contest.is_some());
    let has_practice =
        practice.iter().any(|(id, candidate)| candidate.stored.is_ok() || earlier.contains_key(id));
    for (id, candidate) in in_contests {
        let old = earlier.remove(&id);
        report.problems.push(offer_one(transaction, id, candidate, old).await?);
    }
    // A server that has nothing to offer has probably been given the wrong paths.
    let prunes =
        prunes && (has_practice || report.problems.iter().any(|new| new.version.is_some()));
    let PathContents { contests, outcomes, .. } = contents;
    let wrong_file =
        contests.iter().find(|(_, found)| found.file.is_err()).map(|(id, _)| id.clone());
    report.contests =
        offer_contests(transaction, &contests, &report.problems, &outcomes, prunes).await?;

    // While a contest cannot be read, nothing says which of the problems elsewhere are its own.
    let is_missing = |id: &&String| !contests.contains_key(*id);
    let failed = report.contests.iter().filter(|contest| contest.status == LoadStatus::Failed);
    let unread = wrong_file.as_ref().or(failed.map(|contest| &contest.id).find(is_missing));
    for (id, mut candidate) in practice {
        let old = earlier.remove(&id);
        if let Some(contest) = unread.filter(|_| old.is_none() && candidate.stored.is_ok()) {
            let cause = format!("it may belong to the contest `{contest}`, which cannot be read");
            candidate.stored = Err(Error::invalid(cause));
        }
        report.problems.push(offer_one(transaction, id, candidate, old).await?);
    }

    let mut explained_paths = HashSet::new();
    for (id, old) in earlier {
        let contest =
            report.contests.iter().find(|loaded| Some(&loaded.id) == old.contest.as_ref());
        let (why_kept, is_gone) = match contest {
            Some(contest) if contest.status == LoadStatus::Failed => {
                (Some(Error::invalid("its contest cannot be loaded")), false)
            }
            Some(_) => (None, true),
            None if old.contest.is_some() => (None, false),
            None => {
                (outcomes.why_unknown(&old.path), prunes || outcomes.searched.contains(&old.path))
            }
        };
        if let Some(cause) = why_kept {
            report.problems.push(LoadedProblem::failed(id, Some(old.version), &cause));
            explained_paths.insert(old.path);
        } else if is_gone {
            let delete = query("DELETE FROM problems WHERE id = $1");
            delete.bind(&id).execute(&mut *transaction).await?;
            report.problems.push(LoadedProblem::removed(id));
        } else {
            report.from_other_paths.push(id);
        }
    }
    for (path, error) in outcomes.failed {
        if !explained_paths.contains(&path) {
            report.problems.push(LoadedProblem::failed(path, None, &error));
        }
    }
    warn_of_shared_problems(transaction, &contests, &mut report.contests).await?;
    report.problems.sort_by(|a, b| a.id.cmp(&b.id));
    Ok(report)
}

async fn offer_one(
    transaction: &mut Transaction,
    id: String,
    Candidate { path, contest, stored }: Candidate,
    old: Option<Offer>,
) -> Result<LoadedProblem> {
    let StoredProblem { version, statement, mut warnings } = match stored {
        Ok(stored) => stored,
        Err(error) => return Ok(LoadedProblem::failed(id, old.map(|old| old.version), &error)),
    };
    let (version, statement) = (version.to_string(), statement.map(|digest| digest.to_string()));
    let status = match &old {
        None => LoadStatus::Added,
        Some(old) if old.version == version && old.statement == statement => LoadStatus::Unchanged,
        Some(_) => LoadStatus::Changed,
    };
    let other_path = old.map(|old| old.path).filter(|old_path| *old_path != path);
    if let Some(other_path) = other_path.as_ref().filter(|_| status == LoadStatus::Changed) {
        warnings.push(format!("it replaces a problem with the same id from {other_path}"));
    }
    if status != LoadStatus::Unchanged || other_path.is_some() {
        query(
            "INSERT INTO problems (id, version, statement, path, contest)
            VALUES ($1, $2, $3, $4, $5)
            ON CONFLICT (id) DO UPDATE
            SET version = excluded.version, statement = excluded.statement, path = excluded.path",
        )
        .bind(&id)
        .bind(&version)
        .bind(statement)
        .bind(path)
        .bind(contest)
        .execute(&mut *transaction)
        .await?;
        let sql = "INSERT INTO offered_versions (problem, version) VALUES ($1, $2) ON CONFLICT DO NOTHING";
        query(sql).bind(&id).bind(&version).execute(transaction).await?;
    }
    Ok(LoadedProblem { id, status, version: Some(version), error: None, warnings })
}
