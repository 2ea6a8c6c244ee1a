//! Finds the students, problems and files that the configuration's matches and overrides name.

use std::collections::HashMap;
use std::ffi::OsString;
use std::path::Path;

use super::class::{Class, ClassProblem};
use super::config::{Change, Correction, Placed};
use super::download::Student;
use super::programs::{AttemptPrograms, FileMatch, MatchBasis};
use crate::judge::Job;
use crate::model::units::rounded;
use crate::model::{Diagnostic, Error, Event, Result};
use crate::submission::names::{folded, split_copy_number, words};

/// What the configuration says about one student.
#[derive(Default)]
pub struct StudentCorrections {
    /// An id or a name that means this student and no other.
    pub key: String,
    pub matches: Vec<FileMatch>,
    /// The score and the comment, by the index of the problem.
    pub overrides: HashMap<usize, (f64, Option<String>)>,
}

impl StudentCorrections {
    /// Returns the attempt whose file is matched to a problem, if one is.
    pub fn matched_attempt(&self, problem: usize) -> Option<usize> {
        self.matches.iter().find(|found| found.problem == problem).map(|found| found.attempt)
    }
}

/// Returns the corrections for each of `students`. It is an error if one fits nobody.
pub fn resolve_corrections(
    job: &Job,
    class: &Class,
    students: &[Student],
) -> Result<Vec<StudentCorrections>> {
    let directory = StudentDirectory::new(class, students);
    let mut resolved: Vec<StudentCorrections> = (0..students.len())
        .map(|index| StudentCorrections { key: directory.key_of(index), ..Default::default() })
        .collect();
    for Correction { student, problem, change } in &class.config.corrections {
        let Some(problem_index) = find_problem(class, problem)? else { continue };
        let index = directory.find(student)?;
        let corrections = &mut resolved[index];
        let repeated = |what: &str| {
            let name = &students[index].name;
            Error::invalid(format!("{name} already has {what} for {}", problem.value))
                .at_span(&student.place)
                .help("keep one")
        };
        match change {
            Change::Match { file } => {
                if corrections.matched_attempt(problem_index).is_some() {
                    return Err(repeated("a match"));
                }
                let found = find_program(job, class, &students[index], problem_index, file)?;
                corrections.matches.push(found);
            }
            Change::Override { score, comment } => {
                warn_if_above_maximum(job, class, problem_index, score);
                let value = (score.value, comment.clone());
                if corrections.overrides.insert(problem_index, value).is_some() {
                    return Err(repeated("an override"));
                }
            }
        }
    }
    Ok(resolved)
}

/// Returns `None` for a problem that the configuration lists and the command line leaves out.
fn find_problem(class: &Class, name: &Placed<String>) -> Result<Option<usize>> {
    let is_named = |entry: &ClassProblem| folded(&entry.id) == folded(&name.value);
    let index = class.problems.iter().position(is_named);
    if index.is_some() || class.left_out_problems.iter().any(is_named) {
        return Ok(index);
    }
    let ids: Vec<&str> = class.problems.iter().map(|entry| entry.id.as_str()).collect();
    Err(Error::invalid(format!("there is no problem `{}`", name.value))
        .at_span(&name.place)
        .suggest(&name.value, ids.iter().copied(), format!("the problems are {}", ids.join(", "))))
}

/// A score above the maximum may be meant as a bonus, so it is not refused.
fn warn_if_above_maximum(job: &Job, class: &Class, problem: usize, score: &Placed<f64>) {
    if let Some(max_score) = class.problems[problem].max_score().filter(|max| score.value > *max) {
        let message = format!("this score is above the maximum of {}", rounded(max_score, 4));
        let location = score.place.location();
        job.emit(Event::warning(Diagnostic { location, ..Diagnostic::new(message) }));
    }
}

fn find_program(
    job: &Job,
    class: &Class,
    student: &Student,
    problem: usize,
    name: &Placed<String>,
) -> Result<FileMatch> {
    let (attempt, file) =
        find_file(student, &name.value).map_err(|error| error.at_span(&name.place))?;
    let found = FileMatch { problem, attempt, file, basis: MatchBasis::Configuration };
    let programs = AttemptPrograms::select(job, class, student, attempt, &[found])?;
    if programs.selections[problem].best.is_empty() {
        return Err(Error::invalid(format!("`{}` is no source in a known language", name.value))
            .at_span(&name.place)
            .help("give the file its language's extension, or set the score under `overrides`"));
    }
    Ok(found)
}

/// Returns the index of an attempt, and that of a file in it. A file of an earlier attempt is only
/// found by its whole path, so that a match cannot keep an old version in use unnoticed.
fn find_file(student: &Student, name: &str) -> Result<(usize, usize)> {
    let files = &student.files;
    let wanted = folded(name);
    let is_own_path = |index: &usize| files[*index].name == Path::new(name);
    let is_end_of_path = |index: &usize| {
        let paths = [files[*index].display_name.clone(), files[*index].name.display().to_string()];
        paths.iter().any(|path| {
            let start = folded(path).strip_suffix(&wanted).map(String::from);
            start.is_some_and(|start| start.is_empty() || start.ends_with(['/', '_']))
        })
    };
    let mut found: Vec<usize> = (0..files.len()).filter(is_own_path).collect();
    if found.is_empty() {
        found = (0..files.len()).filter(is_end_of_path).collect();
    }
    if found.is_empty() {
        // Canvas renames `a.py` to `a-1.py` when it is handed in again.
        let original = |path: &Path| {
            let stem = path.file_stem().unwrap_or_default().to_string_lossy();
            (path.with_file_name(split_copy_number(&stem).0), path.extension().map(OsString::from))
        };
        let is_upload_of_it = |index: &usize| {
            files[*index].origin.upload > 0
                && original(&files[*index].name) == original(name.as_ref())
        };
        found.extend(
            (0..files.len())
                .filter(is_upload_of_it)
                .max_by_key(|&index| files[index].origin.upload),
        );
    }
    match found[..] {
        [only] => return Ok((0, only)),
        [first, second, ..] => {
            let (first, second) = (&files[first].display_name, &files[second].display_name);
            return Err(Error::invalid(format!("`{name}` could be {first} or {second}"))
                .help("write the whole path"));
        }
        [] => {}
    }
    for attempt in 1..student.attempt_count() {
        let files = student.files_of(attempt);
        if let Some(index) = files.iter().position(|file| file.display_name == name) {
            return Ok((attempt, index));
        }
    }
    let names: Vec<String> =
        files.iter().take(10).map(|file| file.name.display().to_string()).collect();
    let help = if names.is_empty() {
        "the download has no files of this student".into()
    } else {
        format!("the latest attempt has {}", names.join(", "))
    };
    Err(Error::invalid(format!("{} handed in no file `{name}`", student.name)).help(help))
}

/// Finds students by their ids, their names in the download, and their names on the roster.
struct StudentDirectory<'a> {
    students: &'a [Student],
    /// The indexes of the students who go by each id or name, as `comparable` returns it.
    by_key: HashMap<String, Vec<usize>>,
}

impl<'a> StudentDirectory<'a> {
    fn new(class: &Class, students: &'a [Student]) -> Self {
        let mut by_key: HashMap<String, Vec<usize>> = HashMap::new();
        for (index, student) in students.iter().enumerate() {
            let roster_name = class.roster.and_then(|roster| roster.name_of(student));
            let accounts = student.accounts.iter();
            let on_platforms = accounts.flat_map(|account| [account.id.as_str(), &account.name]);
            for key in [student.id.as_str(), &student.name]
                .into_iter()
                .chain(roster_name)
                .chain(on_platforms)
            {
                let holders = by_key.entry(comparable(key)).or_default();
                if !key.is_empty() && !holders.contains(&index) {
                    holders.push(index);
                }
            }
        }
        Self { students, by_key }
    }

    fn holders(&self, key: &str) -> &[usize] {
        self.by_key.get(&comparable(key)).map_or(&[], Vec::as_slice)
    }

    /// Prefers the id, which stays the same if a namesake joins the class.
    fn key_of(&self, index: usize) -> String {
        let Student { id, name, .. } = &self.students[index];
        if !id.is_empty() && self.holders(id) == [index] { id.clone() } else { name.clone() }
    }

    fn find(&self, key: &Placed<String>) -> Result<usize> {
        let typed = &key.value;
        let holders = self.holders(typed);
        // A student without an id of their own can only be told from the others by the spelling.
        let spelt_so = holders.iter().find(|&&index| self.key_of(index) == *typed);
        let error = match (holders, spelt_so) {
            (&[index], _) | (_, Some(&index)) => return Ok(index),
            (&[first, second, ..], _) => {
                let (first, second) = (self.key_of(first), self.key_of(second));
                Error::invalid(format!("`{typed}` fits more than one student"))
                    .help(format!("write `{first}` or `{second}`"))
            }
            ([], _) => {
                let names = self.students.iter().map(|student| student.name.as_str());
                Error::invalid(format!("no student has the id or the name `{typed}`")).suggest(
                    typed,
                    names,
                    "without this line, --dry-run lists the students",
                )
            }
        };
        Err(error.at_span(&key.place))
    }
}

/// Returns a name without its letter case, its spacing and its punctuation.
fn comparable(name: &str) -> String {
    let letters = words(name).concat();
    if letters.is_empty() { name.into() } else { letters }
}
