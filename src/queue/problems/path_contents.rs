//! Finds the contests and the practice problems in a server's paths. Nothing is prepared or stored.

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};

use crate::contest::file::{ContestFile, contest_folder, contest_id, read_contest};
use crate::judge::Job;
use crate::model::{Diagnostic, Error, Result, name_key};
use crate::problem::{FoundProblem, ProblemFinder, find_contest_files, unreadable_folders};

/// What stands for the path of the bundled problems.
pub const BUNDLED: &str = "builtin:";

/// A `String` that is a path is an argument of `serve`, as the database stores it.
#[derive(Default)]
pub struct PathContents {
    /// Each contest by its id.
    pub contests: BTreeMap<String, FoundContest>,
    /// The problems that are in no contest, each with the path that it was found in.
    pub practice: Vec<(String, FoundProblem)>,
    pub outcomes: PathOutcomes,
}

pub struct FoundContest {
    pub path: String,
    pub folder: PathBuf,
    pub file: Result<ContestFile>,
}

/// How the search of each path went.
#[derive(Default)]
pub struct PathOutcomes {
    pub searched: HashSet<String>,
    pub failed: BTreeMap<String, Error>,
    /// The folders that cannot be read in each path, with the causes.
    pub unreadable_folders: BTreeMap<String, Vec<(PathBuf, Error)>>,
}

impl PathOutcomes {
    /// Returns why something that was in `path` may still be there, although it was not found.
    pub fn why_unknown(&self, path: &str) -> Option<Error> {
        if let Some(error) = self.failed.get(path) {
            return Some(error.clone());
        }
        let folders = self.unreadable_folders.get(path)?.iter();
        let names: Vec<String> = folders.map(|(folder, _)| folder.display().to_string()).collect();
        let names = names.join(", ");
        Some(Error::invalid(format!(
            "it was not found, but may be in what cannot be read: {names}"
        )))
    }
}

impl PathContents {
    pub fn read(names: &[PathBuf], finder: &ProblemFinder, job: &Job) -> Self {
        let mut contents = Self::default();
        for name in names {
            let path = name.display().to_string();
            match contents.read_path(name, &path, finder, job) {
                Ok(()) => _ = contents.outcomes.searched.insert(path),
                Err(error) => _ = contents.outcomes.failed.insert(path, error),
            }
        }
        contents.withhold_contest_problems();
        contents
    }

    fn read_path(
        &mut self,
        name: &Path,
        path: &str,
        finder: &ProblemFinder,
        job: &Job,
    ) -> Result<()> {
        let contest_files = find_contest_files(name);
        let mut problems = if name == Path::new(BUNDLED) {
            finder.bundled_problems()?
        } else if contest_files.is_empty() {
            finder.find(name)?
        } else {
            finder.find_below(name)
        };
        let mut unreadable = unreadable_folders(name);
        for file in &contest_files {
            // This holds even if the file is wrong, and for the spare problems that it does not list.
            let folder = contest_folder(file);
            problems.retain(|problem| !problem.is_below(folder));
            unreadable.retain(|(other, _)| !other.starts_with(folder));
            self.add_contest(path, file, finder, job);
        }
        self.practice.extend(problems.into_iter().map(|problem| (path.into(), problem)));
        if !unreadable.is_empty() {
            self.outcomes.unreadable_folders.insert(path.into(), unreadable);
        }
        Ok(())
    }

    fn add_contest(&mut self, path: &str, file: &Path, finder: &ProblemFinder, job: &Job) {
        let (id, folder) = (contest_id(file), contest_folder(file));
        let key = name_key(&id);
        let file = match self.contests.iter_mut().find(|(other, _)| name_key(other) == key) {
            None => read_contest(file, finder).and_then(|file| with_language_ids(file, job)),
            Some((_, other)) if other.folder.canonicalize().ok() == folder.canonicalize().ok() => {
                return;
            }
            Some((_, other)) => {
                let (first, second) = (other.folder.display(), folder.display());
                let error =
                    Error::invalid(format!("the contests {first} and {second} have the same id"))
                        .help("rename one of the folders, so that they differ in more than case");
                other.file = Err(error.clone());
                Err(error)
            }
        };
        self.contests.insert(id, FoundContest { path: path.into(), folder: folder.into(), file });
    }

    /// Makes a contest wrong if it names a language that is not among the ids in `offered`.
    pub fn require_offered_languages(&mut self, offered: &[String]) {
        for contest in self.contests.values_mut() {
            let mut named = contest.file.iter().flat_map(|file| &file.languages);
            if let Some((id, span)) = named.find(|(id, _)| !offered.contains(id)) {
                let offered = offered.join(", ");
                contest.file = Err(Error::invalid(format!("the server does not offer `{id}`"))
                    .at_span(span)
                    .help(format!(
                        "it offers {offered}; see `ojudge doctor` and `serve --languages`"
                    )));
            }
        }
    }

    /// Takes a contest's problems out of the practice problems, whichever path led to them.
    fn withhold_contest_problems(&mut self) {
        for file in self.contests.values_mut().flat_map(|contest| &mut contest.file) {
            for problem in file.problems.iter().map(|listed| &listed.found) {
                let count = self.practice.len();
                self.practice.retain(|(_, other)| !other.is_same_as(problem));
                if self.practice.len() < count {
                    file.warnings.push(Diagnostic::new(format!(
                        "`{}` is in this contest, so it is not offered for practice",
                        problem.id
                    )));
                }
            }
        }
    }
}

/// Replaces the languages as they were typed, such as `C++`, by their ids.
fn with_language_ids(mut file: ContestFile, job: &Job) -> Result<ContestFile> {
    let mut ids: Vec<String> = Vec::new();
    for (name, span) in &mut file.languages {
        *name = job.languages()?.named(name).map_err(|error| error.at_span(span))?.id.clone();
        if !ids.contains(name) {
            ids.push(name.clone());
        }
    }
    file.contest.languages = Some(ids).filter(|ids| !ids.is_empty());
    Ok(file)
}
