//! What is to be graded: the problems and the download.

use std::path::{Path, PathBuf};

use super::download::{Download, DownloadRequest, Student, read_download};
use crate::judge::Job;
use crate::model::Result;
use crate::problem::Problem;
use crate::submission::names::ProblemNames;
use crate::submission::{Hints, Selection, SourceSet, select};

pub struct Class<'a> {
    pub problems: Vec<ClassProblem>,
    /// The folder or the zip of submissions.
    pub submissions: &'a Path,
    /// The id of a language to use for every source that it can build.
    pub language: Option<&'a str>,
}

pub struct ClassProblem {
    pub id: String,
    /// A problem that does not load gives a judge error, and the others are still graded.
    pub problem: Result<Problem>,
}

impl Class<'_> {
    pub(super) fn problem_names(&self) -> Vec<ProblemNames> {
        let names_of = |ClassProblem { id, problem }: &ClassProblem| {
            ProblemNames::new(
                id,
                problem.as_ref().ok().and_then(|problem| problem.title.as_deref()),
            )
        };
        self.problems.iter().map(names_of).collect()
    }

    pub(super) fn problem_folders(&self) -> Vec<PathBuf> {
        let loaded = self.problems.iter().filter_map(|entry| entry.problem.as_ref().ok());
        loaded.map(|problem| problem.folder.clone()).collect()
    }

    /// Finds the students and their files. Zips are unpacked into the empty folder `scratch`. The
    /// results folder `out` and the problems' folders are skipped if they are among the submissions.
    pub(super) fn read_download(
        &self,
        job: &Job,
        out: Option<&Path>,
        scratch: &Path,
    ) -> Result<Download> {
        let languages = job.languages()?;
        if let Some(id) = self.language {
            languages.named(id)?;
        }
        let mut excluded = self.problem_folders();
        excluded.extend(out.and_then(|out| out.canonicalize().ok()));
        let problems = &self.problem_names();
        read_download(&DownloadRequest {
            submissions: self.submissions,
            problems,
            excluded,
            scratch,
            languages,
        })
    }

    /// Returns the selection from a student's files for each problem.
    pub(super) fn select_programs(&self, job: &Job, student: &Student) -> Result<Vec<Selection>> {
        let languages = job.languages()?;
        let language = self.language.map(|id| languages.named(id)).transpose()?;
        let names = self.problem_names();
        let select_for = |(index, entry): (usize, &ClassProblem)| {
            let rules = entry.problem.as_ref().map(|problem| problem.build_rules.clone());
            let hints = Hints {
                problems: &names,
                problem: index,
                folder_name: &student.name,
                language,
                requires_language: false,
                settings: &SourceSet { rules: rules.unwrap_or_default(), ..SourceSet::default() },
            };
            select(&student.files, &hints, languages)
        };
        Ok(self.problems.iter().enumerate().map(select_for).collect())
    }
}
