//! The paths in which a server looks for problems and contests.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use parking_lot::Mutex;

use super::path_contents::{BUNDLED, PathContents};
use crate::judge::Job;
use crate::model::{Context, Result};
use crate::problem::{FoundProblem, ProblemFinder};

/// The `PATH` arguments of `serve`.
#[derive(Clone)]
pub struct ProblemPaths {
    /// Each is an absolute path, an id or `BUNDLED`.
    names: Vec<PathBuf>,
    problems_folder: Option<PathBuf>,
    /// It is held while the paths are being loaded, so that an older load cannot undo a newer one.
    pub(super) loading: Arc<Mutex<()>>,
}

impl ProblemPaths {
    /// With no `paths`, the problems are the bundled ones. `problems_folder` is where ids are looked
    /// up, if the user named such a folder.
    pub fn new(paths: &[PathBuf], problems_folder: Option<&Path>) -> Result<Self> {
        let mut names = Vec::new();
        for path in paths {
            // An absolute path that has gone by the next reload is not taken for an id.
            names.push(if path.exists() { absolute(path)? } else { path.clone() });
        }
        if names.is_empty() {
            names.push(BUNDLED.into());
        }
        let problems_folder = problems_folder.map(absolute).transpose()?;
        Ok(Self { names, problems_folder, loading: Arc::default() })
    }

    /// Returns what no program may read, for `WorkerSettings::unreadable`: the paths, and the
    /// contests and problems that they lead to now. It fails if one of the paths holds neither, or
    /// if a contest's file is wrong.
    pub fn unreadable(&self, job: &Job) -> Result<Vec<PathBuf>> {
        let mut unreadable: Vec<PathBuf> = self.problems_folder.iter().cloned().collect();
        unreadable.extend(self.names.iter().filter(|name| name.is_absolute()).cloned());
        let contents = self.read(&job.without_events());
        if let Some(error) = contents.outcomes.failed.into_values().next() {
            return Err(error);
        }
        let practice = contents.practice.iter().map(|(_, problem)| problem);
        unreadable.extend(practice.filter_map(secret_path));
        for contest in contents.contests.into_values() {
            unreadable.push(contest.folder);
            let file = contest.file?;
            unreadable.extend(file.problems.iter().filter_map(|listed| secret_path(&listed.found)));
        }
        // The sandbox looks at each of these for every program, so those inside another are dropped.
        let mut real: Vec<PathBuf> = unreadable.iter().flat_map(std::fs::canonicalize).collect();
        real.sort();
        real.dedup_by(|later, earlier| later.starts_with(earlier));
        Ok(real)
    }

    /// Returns what the paths hold now.
    pub(super) fn read(&self, job: &Job) -> PathContents {
        let folder = self.problems_folder.as_deref();
        let finder = ProblemFinder { folder, cache: job.cache(), events: job.events() };
        PathContents::read(&self.names, &finder, job)
    }
}

/// Returns the real path of the folder or the zip that holds a problem's tests, unless the problem
/// is a bundled one.
pub(super) fn secret_path(problem: &FoundProblem) -> Option<PathBuf> {
    let origin = problem.origin.as_deref()?;
    // The tests of a YAML file are beside it.
    let is_yaml = origin.is_file() && !problem.is_zipped();
    let folder = if is_yaml { origin.parent().unwrap_or(origin) } else { origin };
    Path::new(".").join(folder).canonicalize().ok()
}

/// Links are kept, so that a reload follows a link that has been pointed elsewhere.
fn absolute(path: &Path) -> Result<PathBuf> {
    let absolute =
        std::path::absolute(path).or_invalid(|| format!("cannot open {}", path.display()))?;
    Ok(absolute.components().collect())
}
