//! Reads a server's paths, and offers the contests and the problems in them.

use std::collections::BTreeMap;
use std::path::PathBuf;

use tokio::runtime::Handle;

use super::last_load;
use super::load_one::ProblemLoader;
use super::load_report::{LoadReport, log};
use super::offer::{Candidate, Candidates, offer};
use super::path_contents::PathContents;
use super::paths::{ProblemPaths, secret_path};
use crate::contest::file::ContestFile;
use crate::contest::problem_id;
use crate::judge::Job;
use crate::model::{Diagnostic, Error, Result};
use crate::problem::FoundProblem;
use crate::queue::database::{Database, Pools};
use crate::queue::languages;
use crate::queue::query::query;

#[derive(Clone, Copy, Default)]
pub struct LoadOptions {
    /// Whether to remove what came from paths which this server does not have.
    pub prunes: bool,
    /// Whether to prepare each problem even if its files are unchanged.
    pub prepares_again: bool,
}

/// Offers what is in `paths`, for a server that is starting. A wrong contest file is an error. A
/// broken problem is only logged, so that it cannot keep the others from being served, unless none
/// is left to serve.
pub fn load_at_start(
    job: &Job,
    database: &Database,
    runtime: &Handle,
    paths: &ProblemPaths,
    unreadable: &[PathBuf],
) -> Result<LoadReport> {
    let loader = ProblemLoader { job, database, runtime, unreadable, prepares_again: false };
    let contents = read_paths(&loader, paths)?;
    if let Some(error) = contents.contests.values().find_map(|found| found.file.as_ref().err()) {
        return Err(error.clone());
    }
    let report = last_load::record(database, runtime, || load_contents(&loader, contents, false))?;
    if report.problems.iter().any(|problem| problem.version.is_some()) {
        return Ok(report);
    }
    let failures = report.problems.iter().filter_map(|problem| {
        problem.error.as_ref().map(|error| format!("\n{}: {error}", problem.id))
    });
    Err(Error::invalid(format!("no problem can be served:{}", failures.collect::<String>())))
}

/// Prepares and stores the problems in `paths` that are new, and then offers all contests and
/// problems in one transaction. It blocks, so it is for plain threads. `unreadable` is what no
/// program may read.
pub fn load(
    job: &Job,
    database: &Database,
    runtime: &Handle,
    paths: &ProblemPaths,
    unreadable: &[PathBuf],
    options: LoadOptions,
) -> Result<LoadReport> {
    let _loading = paths.loading.lock();
    let prepares_again = options.prepares_again;
    let loader = ProblemLoader { job, database, runtime, unreadable, prepares_again };
    let load = || load_contents(&loader, read_paths(&loader, paths)?, options.prunes);
    last_load::record(database, runtime, load)
}

fn read_paths(loader: &ProblemLoader, paths: &ProblemPaths) -> Result<PathContents> {
    let offered = loader.runtime.block_on(languages::offered(loader.database))?;
    let ids: Vec<String> = offered.into_iter().map(|language| language.id).collect();
    let mut contents = paths.read(loader.job);
    contents.require_offered_languages(&ids);
    Ok(contents)
}

fn load_contents(
    loader: &ProblemLoader,
    mut contents: PathContents,
    prunes: bool,
) -> Result<LoadReport> {
    let mut candidates = store_practice_problems(loader, &contents)?;
    for (id, found) in &mut contents.contests {
        if let Ok(file) = &mut found.file {
            candidates.extend(store_contest_problems(loader, id, &found.path, file)?);
        }
    }
    let report = loader.runtime.block_on(async {
        let mut transaction = loader.database.begin().await?;
        let is_shared = matches!(loader.database.pools, Pools::Postgres(_));
        if is_shared {
            // This makes another server's reload wait, and lets readers go on.
            query("LOCK TABLE problems IN EXCLUSIVE MODE").execute(&mut transaction).await?;
        }
        let report = offer(&mut transaction, contents, candidates, prunes || !is_shared).await?;
        transaction.commit().await.map(|()| report)
    })?;
    log(&report);
    Ok(report)
}

fn store_practice_problems(loader: &ProblemLoader, contents: &PathContents) -> Result<Candidates> {
    let mut candidates = Candidates::new();
    for (path, folders) in &contents.outcomes.unreadable_folders {
        for (folder, error) in folders {
            let id = folder.file_name().unwrap_or_default().to_string_lossy().into();
            let stored = Err(error.clone());
            candidates.insert(id, Candidate { path: path.clone(), contest: None, stored });
        }
    }
    let mut by_id: BTreeMap<&String, Vec<(&String, &FoundProblem)>> = BTreeMap::new();
    for (path, problem) in &contents.practice {
        let same_id = by_id.entry(&problem.id).or_default();
        if !same_id.iter().any(|(_, other)| other.is_same_as(problem)) {
            same_id.push((path, problem));
        }
    }
    // A folder that cannot be read may be the problem that is meant by its id.
    by_id.retain(|id, _| !candidates.contains_key(*id));
    for (id, found) in by_id {
        let (path, first) = found[0];
        let mut stored = match found.get(1) {
            None => loader.load(first),
            Some((_, second)) => {
                let (first, second) = (first.display_path(), second.display_path());
                Err(Error::invalid(format!("`{id}` is the id of both {first} and {second}"))
                    .help("rename one of them"))
            }
        };
        loader.job.cancellation().check()?;
        if let Ok(stored) = &mut stored
            && first.is_in_zipped_contest()
        {
            let warning = "it is offered for practice; unpack its zip to serve the contest in it";
            stored.warnings.push(warning.into());
        }
        candidates.insert(id.clone(), Candidate { path: path.clone(), contest: None, stored });
    }
    Ok(candidates)
}

fn store_contest_problems(
    loader: &ProblemLoader,
    contest: &str,
    path: &str,
    file: &mut ContestFile,
) -> Result<Candidates> {
    let mut candidates = Candidates::new();
    for found in file.problems.iter().map(|listed| &listed.found) {
        let stored = loader.load(found);
        loader.job.cancellation().check()?;
        let is_hidden = |real: PathBuf| loader.unreadable.iter().any(|path| real.starts_with(path));
        if !secret_path(found).is_none_or(is_hidden) {
            file.warnings.push(Diagnostic::new(format!(
                "{} is outside the folders that the sandbox hides; restart the server to add it to them",
                found.display_path()
            )));
        }
        let candidate = Candidate { path: path.into(), contest: Some(contest.into()), stored };
        candidates.insert(problem_id(contest, &found.id), candidate);
    }
    Ok(candidates)
}
