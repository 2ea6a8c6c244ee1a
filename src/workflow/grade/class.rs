//! What is to be graded: the problems and the download.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use encoding_rs::Encoding;
use parking_lot::Mutex;

use super::config::GradingConfig;
use super::download::{Download, DownloadRequest, Student, read_download};
use super::roster::Roster;
use crate::judge::Job;
use crate::language::Language;
use crate::model::{Diagnostic, Event, Result, printable_path};
use crate::problem::Problem;
use crate::submission::Selection;
use crate::submission::names::{ProblemNames, folded, match_problem, stem};

/// A file of one of these names is meant as a program.
const PROGRAM_NAMES: [&str; 4] = ["main", "solution", "sol", "program"];

pub struct Class<'a> {
    pub problems: Vec<ClassProblem>,
    /// The folder or the archive of submissions.
    pub submissions: &'a Path,
    /// The name of a layout, or a pattern, that `parse_layout` accepts.
    pub layout: &'a str,
    /// The encoding of file names that are not UTF-8.
    pub encoding: Option<&'static Encoding>,
    /// The id of a language to use for every source that it can build.
    pub language: Option<&'a str>,
    /// Whether this machine's toolchains are the ones that count, and not those of workers.
    pub is_judged_here: bool,
    pub roster: Option<&'a Roster>,
    pub config: &'a GradingConfig,
    /// The problems that the configuration lists and the command line leaves out.
    pub left_out_problems: Vec<ClassProblem>,
}

pub struct ClassProblem {
    pub id: String,
    /// A problem that does not load gives a judge error, and the others are still graded.
    pub problem: Result<Problem>,
    /// The maximum that the configuration scales the problem's scores to.
    pub points: Option<f64>,
}

impl ClassProblem {
    pub fn max_score(&self) -> Option<f64> {
        self.points.or_else(|| self.problem.as_ref().ok()?.max_score())
    }
}

impl Class<'_> {
    /// If the file at `path` is in a `secondary` language that is not installed, returns that language.
    pub fn absent_language<'a>(&self, job: &'a Job, path: &Path) -> Option<&'a Language> {
        let language = job.languages().ok()?.by_extension(path)?;
        (self.is_judged_here && language.secondary && !job.is_installed(&language.id))
            .then_some(language)
    }

    /// If the file at `path` is in a `secondary` language that is not installed, and its name does not
    /// show that it is a program, returns that language. Taking such a file for a program would give
    /// its student a judge error.
    pub fn language_of_stray<'a>(&self, job: &'a Job, path: &Path) -> Option<&'a Language> {
        let languages = job.languages().ok()?;
        let language = self.absent_language(job, path)?;
        let name = path.file_name()?.to_str().map_or("", stem);
        let is_requested =
            |id: &str| languages.named(id).is_ok_and(|named| named.id == language.id);
        let is_meant = self.language.is_some_and(is_requested)
            || PROGRAM_NAMES.contains(&folded(name).as_str())
            || match_problem(name, &self.problem_names()).is_some();
        (!is_meant).then_some(language)
    }

    /// The problems that are left out come last, so that their files are not taken for others'.
    pub(super) fn problem_names(&self) -> Vec<ProblemNames> {
        let names_of = |ClassProblem { id, problem, .. }: &ClassProblem| match problem {
            Ok(problem) => {
                ProblemNames::new(id, problem.title.as_deref()).with_aliases(&problem.aliases)
            }
            Err(_) => ProblemNames::new(id, None),
        };
        self.problems.iter().chain(&self.left_out_problems).map(names_of).collect()
    }

    /// Returns the roster, unless the totals lack some of the problems and so must not be uploaded.
    pub fn roster_to_fill_in(&self) -> Option<&Roster> {
        self.roster.filter(|_| self.left_out_problems.is_empty())
    }

    pub(super) fn problem_folders(&self) -> Vec<PathBuf> {
        let all = self.problems.iter().chain(&self.left_out_problems);
        let loaded = all.filter_map(|entry| entry.problem.as_ref().ok());
        loaded.map(|problem| problem.folder.clone()).collect()
    }

    /// Finds the students and their files. Zips are unpacked into the empty `temporary_folder`. The
    /// results folder `out` and the problems' folders are skipped if they are among the submissions.
    ///
    /// `select` returns the selection from a student's files for each problem.
    pub(super) fn read_download(
        &self,
        job: &Job,
        out: Option<&Path>,
        temporary_folder: &Path,
        select: &dyn Fn(&Student) -> Result<Vec<Selection>>,
    ) -> Result<Download> {
        let languages = job.languages()?;
        if let Some(id) = self.language {
            languages.named(id)?;
        }
        let mut excluded = self.problem_folders();
        excluded.extend(out.and_then(|out| out.canonicalize().ok()));
        excluded.extend(self.roster.and_then(|roster| roster.path().canonicalize().ok()));
        excluded.extend(self.config.path.iter().filter_map(|path| path.canonicalize().ok()));
        let problems = &self.problem_names();
        let noted_languages = Mutex::new(BTreeSet::new());
        let is_stray = &|path: &Path| {
            let Some(language) = self.language_of_stray(job, path) else { return false };
            if noted_languages.lock().insert(&language.id) {
                let name = printable_path(path.file_name().unwrap_or_default());
                job.emit(Event::note(format!(
                    "{} is not installed, so files such as {name} cannot be tried",
                    language.name
                )));
            }
            true
        };
        let request = DownloadRequest {
            submissions: self.submissions,
            layout: self.layout,
            encoding: self.encoding,
            problems,
            excluded,
            temporary_folder,
            languages,
            is_stray,
        };
        let mut download = read_download(&request, select)?;
        if self.layout == "auto" {
            job.emit(Event::note(format!("layout: {}", download.layouts.join(", "))));
        }
        if let Some(roster) = self.roster {
            job.emit(Event::note(format!("roster: {}", roster.description())));
            let enrolment = roster.enrol(&mut download.students);
            download.warnings.extend(enrolment.warnings);
            download.not_on_roster = enrolment.not_on_roster;
        }
        for warning in &download.warnings {
            job.emit(Event::warning(Diagnostic::new(warning)));
        }
        Ok(download)
    }
}
