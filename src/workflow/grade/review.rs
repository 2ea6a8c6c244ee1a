//! Collects the reasons to look at a result that come from the student's files. Those that come from
//! running the program are in `run_review.rs`.

use std::path::Path;

use super::programs::{AttemptPrograms, MatchBasis};
use crate::program::encoding_hint;
use crate::submission::names::{ProblemNames, match_problem, stem};
use crate::submission::{Choice, FileStatus, MainFile, SelectedProgram};

/// One reason to look at a result.
#[derive(Clone)]
pub struct Concern {
    pub reason: String,
    /// If a match would settle the concern, the file that it would name.
    pub file: Option<String>,
    /// If that file is only one of the possibilities, what the teacher should check.
    pub caution: Option<String>,
}

impl Concern {
    pub fn new(reason: impl Into<String>) -> Self {
        Self { reason: reason.into(), file: None, caution: None }
    }
}

/// Everything that was found out about the files of one attempt.
pub struct Review<'a> {
    pub programs: &'a AttemptPrograms<'a>,
    pub problems: &'a [ProblemNames],
    /// The choice for each problem.
    pub choices: &'a [Choice],
    /// Whether the student's earlier attempts go without being graded.
    pub skips_earlier_attempts: bool,
}

impl Review<'_> {
    /// `has_failed` says that the student's program was judged and not accepted.
    pub fn concerns(&self, problem: usize, has_failed: bool) -> Vec<Concern> {
        let programs = self.programs;
        let selection = &programs.selections[problem];
        let is_missing = selection.best.is_empty();
        let is_configured = programs.match_for(problem, MatchBasis::Configuration).is_some();
        let chosen = selection.best.get(self.choices[problem].index);
        let mut concerns: Vec<Concern> = Vec::new();
        // A match says whose the file is and that it is the one to grade, which answers any doubt.
        for doubt in programs.student.doubts_of(programs.attempt).filter(|_| !is_configured) {
            let applies = doubt.problem.is_none() || doubt.problem == Some(problem);
            if applies && concerns.iter().all(|concern| concern.reason != doubt.reason) {
                concerns.push(match chosen {
                    Some(chosen) => self.about_file(doubt.reason.clone(), chosen.main.index),
                    None => Concern::new(&doubt.reason),
                });
            }
        }
        if (is_missing || has_failed) && self.skips_earlier_attempts && !is_configured {
            concerns.extend(self.source_left_in_earlier_attempt(problem, is_missing));
        }
        if (is_missing || has_failed) && !is_configured {
            concerns.extend(self.file_without_toolchain(problem));
        }
        let Some(chosen) = chosen else {
            concerns.extend(self.unmatched_file(problem));
            return concerns;
        };
        if is_configured && has_failed {
            concerns.extend(self.file_hidden_by_match(problem, &chosen.main));
        }
        let about_choice = |reason: String| self.about_file(reason, chosen.main.index);
        if programs.match_for(problem, MatchBasis::Samples).is_some() {
            let name = &chosen.main.display_name;
            let reason = format!("{name} fits no problem by its name, but passes these samples");
            concerns.push(about_choice(reason));
        }
        if let Some(reason) = selection.doubt(self.choices[problem]) {
            let losers = selection.losers(self.choices[problem]);
            let caution = losers.first().map(|(rival, _)| format!("or {}", rival.name));
            concerns.push(Concern { caution, ..about_choice(reason) });
        }
        if has_failed && let Ok(SelectedProgram::Sources(sources)) = chosen.program() {
            concerns.extend(encoding_hint(sources).map(Concern::new));
        }
        concerns
    }

    /// Returns a concern that a match of the file at `index` would settle.
    fn about_file(&self, reason: String, index: usize) -> Concern {
        let files = self.programs.files();
        let file = &files[index];
        let is_unique = files.iter().filter(|other| other.name == file.name).count() == 1;
        let name = if is_unique && self.programs.attempt == 0 {
            file.name.to_string_lossy().into()
        } else {
            file.display_name.clone()
        };
        Concern { reason, file: Some(name), caution: None }
    }

    /// After the teacher has matched a badly named file, the student may hand in a well named one.
    fn file_hidden_by_match(&self, problem: usize, matched: &MainFile) -> Option<Concern> {
        let has_name = |file: &MainFile| self.problem_named_by(&file.name) == Some(problem);
        let losers = self.programs.selections[problem].losers(Choice::FIRST);
        let (hidden, _) = losers.iter().find(|(loser, _)| has_name(loser) && !has_name(matched))?;
        let (matched, name) = (&matched.name, &hidden.display_name);
        let reason = format!("a match names {matched}, but there is also {name}");
        Some(self.about_file(reason, hidden.index))
    }

    /// A student who hands in one file at a time has only the last of them in the latest attempt.
    fn source_left_in_earlier_attempt(&self, problem: usize, is_missing: bool) -> Option<Concern> {
        let student = self.programs.student;
        for label in &student.replaced {
            let name = label.file_name.trim_end_matches('/').rsplit('/').next().unwrap_or_default();
            let named_problem = self.problem_named_by(name);
            if label.origin.problem.or(named_problem).is_some_and(|own| own != problem) {
                continue;
            }
            let has_new_version = label.origin.is_named_for_author
                || student.files.iter().any(|file| file.name.ends_with(Path::new(name)));
            if is_missing || !has_new_version {
                let mut earlier = student.earlier.iter().flat_map(|attempt| &attempt.files);
                let file = earlier.find(|file| file.name == Path::new(&label.file_name));
                return Some(Concern {
                    reason: format!(
                        "only the latest attempt was graded, and an earlier one has {name}"
                    ),
                    caution: None,
                    // Beside a program that was graded, the file is more likely to be a helper.
                    file: file.filter(|_| is_missing).map(|file| file.display_name.clone()),
                });
            }
        }
        None
    }

    /// Returns a file that may be the program for a problem, but that this machine cannot try.
    fn file_without_toolchain(&self, problem: usize) -> Option<Concern> {
        self.programs.absent_languages.iter().find_map(|(&index, language)| {
            let file = &self.programs.files()[index];
            let by_name = || self.problem_named_by(file.name.file_name()?.to_str()?);
            let may_be_for_problem =
                file.origin.problem.or_else(by_name).is_none_or(|own| own == problem);
            let name = &file.display_name;
            may_be_for_problem.then(|| {
                Concern::new(format!("{name} was not tried, as {language} is not installed"))
            })
        })
    }

    fn problem_named_by(&self, file_name: &str) -> Option<usize> {
        match_problem(stem(file_name), self.problems).map(|(problem, _)| problem)
    }

    /// Returns a file that may have been meant for a problem for which no program was found.
    fn unmatched_file(&self, problem: usize) -> Option<Concern> {
        let files = self.programs.files();
        let selections = &self.programs.selections;
        let unmatched = self.programs.unmatched_sources();
        if !unmatched.is_empty() {
            // If several problems are missing, each names another of the sources.
            let earlier_missing = selections[..problem].iter().filter(|one| one.best.is_empty());
            let index = unmatched[earlier_missing.count().min(unmatched.len() - 1)];
            let reason = format!("{} fits no problem", files[index].display_name);
            let mut caution = "a guess: open the file first".to_owned();
            for other in unmatched.iter().filter(|&&other| other != index).take(3) {
                caution += &format!("; or {}", files[*other].name.display());
            }
            return Some(Concern { caution: Some(caution), ..self.about_file(reason, index) });
        }
        if selections.iter().all(|selection| selection.best.is_empty()) {
            let name = &files.first()?.display_name;
            let reason = format!("{name} was handed in, but no program");
            return self.programs.absent_languages.is_empty().then(|| Concern::new(reason));
        }
        let (file, _) =
            files.iter().zip(&selections[problem].statuses).find(|(file, status)| {
                let name = file.name.file_name().unwrap_or_default().to_string_lossy();
                **status == FileStatus::NotASource && self.problem_named_by(&name) == Some(problem)
            })?;
        let name = &file.display_name;
        Some(Concern::new(format!("{name} is named after the problem, but is no source")))
    }
}
