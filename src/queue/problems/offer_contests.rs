//! Brings the table `contests` into line with a server's paths. What admins and users have added to
//! a contest is kept: its extensions, its other participants, and the lifting of its freeze.

use std::collections::BTreeMap;

use super::contest_changes::ContestChange;
use super::load_report::{LoadStatus, LoadedContest, LoadedProblem};
use super::path_contents::{FoundContest, PathOutcomes};
use crate::contest::file::{ContestFile, ListedProblem};
use crate::contest::{ContestProblem, problem_id};
use crate::model::{Error, Result, UserName, name_key};
use crate::queue::contests::read_even_if_gone;
use crate::queue::database::{Transaction, now};
use crate::queue::query::query;

/// A row of the table `contests`.
#[derive(sqlx::FromRow)]
struct Row {
    id: String,
    definition: String,
    path: String,
    is_offered: bool,
}

/// `problems` says what has become of the problems of these contests.
pub async fn offer_contests(
    transaction: &mut Transaction,
    contests: &BTreeMap<String, FoundContest>,
    problems: &[LoadedProblem],
    outcomes: &PathOutcomes,
    prunes: bool,
) -> Result<Vec<LoadedContest>> {
    let select = query("SELECT id, definition, path, is_offered FROM contests");
    let rows: Vec<Row> = select.fetch_all(&mut *transaction).await?;
    let mut earlier: BTreeMap<String, Row> =
        rows.into_iter().map(|row| (row.id.clone(), row)).collect();
    let mut report = Vec::new();
    for (id, FoundContest { path, file, .. }) in contests {
        let old = earlier.remove(id);
        report.push(match file {
            Ok(file) => offer_one(transaction, id.clone(), path, file, problems, old).await?,
            Err(error) => LoadedContest::failed(id.clone(), error),
        });
    }
    for (id, old) in earlier.into_iter().filter(|(_, old)| old.is_offered) {
        if let Some(cause) = outcomes.why_unknown(&old.path) {
            report.push(LoadedContest::failed(id, &cause));
        } else if prunes || outcomes.searched.contains(&old.path) {
            query("UPDATE contests SET is_offered = FALSE, revision = revision + 1 WHERE id = $1")
                .bind(&id)
                .execute(&mut *transaction)
                .await?;
            report.push(LoadedContest::removed(id));
        }
    }
    report.sort_by(|a, b| a.id.cmp(&b.id));
    Ok(report)
}

async fn offer_one(
    transaction: &mut Transaction,
    id: String,
    path: &str,
    file: &ContestFile,
    problems: &[LoadedProblem],
    old: Option<Row>,
) -> Result<LoadedContest> {
    let mut contest = file.contest.clone();
    let mut warnings = Vec::new();
    let mut has_new_version = false;
    // A problem that has no version is left out, and the others keep their labels.
    for ListedProblem { found, label } in &file.problems {
        let (full_id, name) = (problem_id(&id, &found.id), found.id.clone());
        let Some(loaded) = problems.iter().find(|loaded| loaded.id == full_id) else { continue };
        if let Some(error) = &loaded.error {
            let fate =
                if loaded.version.is_some() { "keeps its old version" } else { "is left out" };
            warnings.push(format!("problem {label} (`{name}`) is broken and {fate}: {error}"));
        }
        has_new_version |= matches!(loaded.status, LoadStatus::Added | LoadStatus::Changed);
        if loaded.version.is_some() {
            contest.problems.push(ContestProblem { name, label: label.clone() });
        }
    }
    if contest.problems.is_empty() {
        let error = Error::invalid("all of its problems are broken");
        return Ok(LoadedContest { warnings, ..LoadedContest::failed(id, &error) });
    }
    warnings.extend(file.warnings.iter().map(ToString::to_string));

    let definition = serde_json::to_string(&contest)
        .map_err(|error| Error::system(format!("cannot store a contest: {error}")))?;
    let names = sorted_names(&file.participants);
    let old_names = stored_names(transaction, &id).await?;
    let has_other_names = old_names != names;
    let status = match old.as_ref().filter(|old| old.is_offered) {
        None => LoadStatus::Added,
        Some(old) if old.definition != definition || has_other_names || has_new_version => {
            LoadStatus::Changed
        }
        Some(_) => LoadStatus::Unchanged,
    };
    let before = match status {
        LoadStatus::Unchanged => None,
        _ => read_even_if_gone(transaction, &id).await?,
    };
    if status != LoadStatus::Unchanged || old.as_ref().is_some_and(|old| old.path != path) {
        query(
            "INSERT INTO contests (id, definition, path, is_offered, created_at)
            VALUES ($1, $2, $3, TRUE, $4)
            ON CONFLICT (id) DO UPDATE SET definition = excluded.definition, path = excluded.path,
                is_offered = TRUE, revision = contests.revision + 1",
        )
        .bind(&id)
        .bind(definition)
        .bind(path)
        .bind(now())
        .execute(&mut *transaction)
        .await?;
    }
    if has_other_names {
        replace_names(transaction, &id, &names).await?;
    }
    if let Some(old) = old.filter(|old| status != LoadStatus::Unchanged && old.path != path) {
        warnings.push(format!(
            "it replaces the contest with the same id from {}, and keeps its submissions",
            old.path
        ));
    }
    if let Some(old) = &before
        && let Some(new) = read_even_if_gone(transaction, &id).await?
    {
        let change =
            ContestChange { old, new, old_names: &old_names, new_names: &names, now: now() };
        warnings.extend(change.apply(transaction).await?);
    }
    Ok(LoadedContest { id, status, error: None, warnings })
}

fn sorted_names(participants: &[UserName]) -> Vec<String> {
    let mut names: Vec<String> = participants.iter().map(|name| name.as_str().into()).collect();
    names.sort();
    names
}

/// Returns the participants that came from the file, in the order of `sorted_names`.
async fn stored_names(transaction: &mut Transaction, contest: &str) -> Result<Vec<String>> {
    let select =
        query("SELECT name FROM contest_participants WHERE contest = $1 AND origin = 'file'");
    let mut rows: Vec<(String,)> = select.bind(contest).fetch_all(transaction).await?;
    rows.sort();
    Ok(rows.into_iter().map(|(name,)| name).collect())
}

async fn replace_names(
    transaction: &mut Transaction,
    contest: &str,
    names: &[String],
) -> Result<()> {
    let delete = query("DELETE FROM contest_participants WHERE contest = $1 AND origin = 'file'");
    delete.bind(contest).execute(&mut *transaction).await?;
    for name in names {
        query(
            "INSERT INTO contest_participants (contest, name_key, name, origin)
            VALUES ($1, $2, $3, 'file')",
        )
        .bind(contest)
        .bind(name_key(name))
        .bind(name)
        .execute(&mut *transaction)
        .await?;
    }
    Ok(())
}
