//! Selects a student's program for each problem, from the files of one attempt.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::path::Path;

use super::class::Class;
use super::download::{Download, Student};
use crate::judge::Job;
use crate::language::shebang_command;
use crate::model::Result;
use crate::submission::{FileStatus, Hints, Selection, SourceSet, SubmittedFile, select};

/// A file that is assigned to this index is only part of a program that imports it.
const NO_PROBLEM: usize = usize::MAX;

/// The reason that is given for grading a file that a match names.
pub const CHOSEN_BY_TEACHER: &str = "the teacher chose it";

/// Assigns a file to a problem, whatever the file is called.
#[derive(Clone, Copy)]
pub struct FileMatch {
    pub problem: usize,
    /// The index of the attempt, as `Student::files_of` takes it.
    pub attempt: usize,
    /// The index of the file within that attempt.
    pub file: usize,
    pub basis: MatchBasis,
}

#[derive(Clone, Copy, PartialEq)]
pub enum MatchBasis {
    /// The teacher says that the program starts in this file.
    Configuration,
    /// The file passes the samples. It still competes with any other file that does.
    Samples,
}

/// The programs in one attempt of one student.
pub struct AttemptPrograms<'a> {
    pub student: &'a Student,
    pub attempt: usize,
    /// The matches of this attempt's files.
    pub matches: Vec<FileMatch>,
    /// The selection for each problem.
    pub selections: Vec<Selection>,
    /// For the index of each file in a `secondary` language that is not installed, that language's name.
    pub absent_languages: BTreeMap<usize, String>,
}

impl<'a> AttemptPrograms<'a> {
    /// `matches` may include those of the student's other attempts.
    pub fn select(
        job: &Job,
        class: &Class,
        student: &'a Student,
        attempt: usize,
        matches: &[FileMatch],
    ) -> Result<Self> {
        let matches = matches.iter().filter(|found| found.attempt == attempt).copied().collect();
        let mut absent_languages = BTreeMap::new();
        for (index, file) in student.files_of(attempt).iter().enumerate() {
            if let Some(language) = class.absent_language(job, &file.name)
                && shebang_command(&file.content).is_none()
            {
                absent_languages.insert(index, language.name.clone());
            }
        }
        let mut programs =
            Self { student, attempt, matches, selections: Vec::new(), absent_languages };
        for problem in 0..class.problems.len() {
            programs.selections.push(programs.select_for(
                job,
                class,
                problem,
                Cow::Borrowed(programs.files()),
            )?);
        }
        Ok(programs)
    }

    pub fn files(&self) -> &'a [SubmittedFile] {
        self.student.files_of(self.attempt)
    }

    /// Returns the first match for a problem that has this basis.
    pub fn match_for(&self, problem: usize, basis: MatchBasis) -> Option<FileMatch> {
        self.matches.iter().copied().find(|found| found.problem == problem && found.basis == basis)
    }

    /// Returns the indexes of the sources that fit no problem and are part of no program.
    pub fn unmatched_sources(&self) -> Vec<usize> {
        let is_unmatched = |index: &usize| {
            self.selections.iter().all(|selection| {
                selection.statuses[*index] == FileStatus::FitsNoProblem
                    && !selection.best.iter().any(|program| program.used_files.contains(index))
            })
        };
        (0..self.files().len()).filter(is_unmatched).collect()
    }

    /// Returns the selection for a problem if the unmatched source at the index `tried` were for it.
    /// The other unmatched sources are left out, unless that one needs them. Otherwise a function
    /// test would find its functions in any of them.
    pub fn select_for_trial(
        &self,
        job: &Job,
        class: &Class,
        problem: usize,
        tried: usize,
    ) -> Result<Selection> {
        let mut files = self.files().to_vec();
        files[tried].origin.problem = Some(problem);
        let mut others = self.unmatched_sources();
        others.retain(|&index| index != tried);
        if !class.problems[problem]
            .problem
            .as_ref()
            .is_ok_and(|loaded| loaded.build_rules.has_calls)
        {
            let with_others = self.select_for(job, class, problem, Cow::Borrowed(&files))?;
            others.retain(|index| {
                with_others.best.iter().all(|program| !program.used_files.contains(index))
            });
        }
        for index in others {
            files[index].origin.problem = Some(NO_PROBLEM);
        }
        self.select_for(job, class, problem, Cow::Owned(files))
    }

    /// Returns the selection from `files`, which are those of the attempt, after applying the matches.
    fn select_for(
        &self,
        job: &Job,
        class: &Class,
        problem: usize,
        mut files: Cow<[SubmittedFile]>,
    ) -> Result<Selection> {
        let (own, others): (Vec<&FileMatch>, _) =
            self.matches.iter().partition(|found| found.problem == problem);
        // One file can be matched to several problems, so this problem's matches are applied last.
        for found in others.into_iter().chain(own) {
            files.to_mut()[found.file].origin.problem = Some(found.problem);
        }
        let select_with_entry = |files: &[SubmittedFile], entry: Option<String>| {
            select_program(job, class, self.student, files, problem, entry)
        };
        let mut selection = select_with_entry(&files, None)?;
        let Some(FileMatch { file: main, .. }) = self.match_for(problem, MatchBasis::Configuration)
        else {
            return Ok(selection);
        };
        // If the file is a candidate anyway, it keeps the same companions, and so its stored result.
        let position = |selection: &Selection| {
            selection.best.iter().position(|candidate| candidate.main.index == main)
        };
        if position(&selection).is_none() {
            let name = files[main].name.clone();
            // Files from two parts of a download can have the same name.
            for (index, file) in files.to_mut().iter_mut().enumerate() {
                if index != main && file.name == name {
                    file.origin.problem = Some(NO_PROBLEM);
                }
            }
            selection = select_with_entry(&files, Some(name.to_string_lossy().into()))?;
        }
        match position(&selection) {
            Some(index) => selection.keep_only(index, CHOSEN_BY_TEACHER),
            None => selection.best.clear(),
        }
        Ok(selection)
    }
}

/// Reads the class's download, which takes a look at the programs that each student seems to have.
pub fn read_download(
    job: &Job,
    class: &Class,
    out: Option<&Path>,
    temporary_folder: &Path,
) -> Result<Download> {
    let select =
        |student: &Student| Ok(AttemptPrograms::select(job, class, student, 0, &[])?.selections);
    class.read_download(job, out, temporary_folder, &select)
}

/// `entry` is the path of the file that must start the program, if one must.
fn select_program(
    job: &Job,
    class: &Class,
    student: &Student,
    files: &[SubmittedFile],
    problem: usize,
    entry: Option<String>,
) -> Result<Selection> {
    let languages = job.languages()?;
    let rules = class.problems[problem].problem.as_ref().map(|loaded| loaded.build_rules.clone());
    let chosen = class.language.map(|id| languages.named(id)).transpose()?;
    let own_files = || files.iter().filter(|file| file.origin.problem == Some(problem));
    let submitted = own_files().find_map(|file| student.languages.get(&file.display_name));
    // The teacher's choice of a language holds for the files that it can build.
    let fits_chosen =
        chosen.is_some_and(|chosen| own_files().any(|file| chosen.is_source(&file.name)));
    let (language, requires_language) = match submitted {
        Some(id) if !fits_chosen => (Some(languages.named(id)?), true),
        _ => (chosen, false),
    };
    let is_stray = |file: &SubmittedFile| {
        let is_meant = file.origin.is_named_for_author
            || student.languages.contains_key(&file.display_name)
            || entry.as_ref().is_some_and(|entry| file.name == Path::new(entry));
        !is_meant
            && class.language_of_stray(job, &file.name).is_some()
            && shebang_command(&file.content).is_none()
    };
    let mut files = Cow::Borrowed(files);
    for index in 0..files.len() {
        if is_stray(&files[index]) {
            files.to_mut()[index].origin.problem = Some(NO_PROBLEM);
        }
    }
    let hints = Hints {
        problems: &class.problem_names(),
        problem_index: problem,
        folder_name: &student.name,
        language,
        requires_language,
        source_template: &SourceSet {
            rules: rules.unwrap_or_default(),
            entry,
            ..SourceSet::default()
        },
    };
    Ok(select(&files, &hints, languages))
}
