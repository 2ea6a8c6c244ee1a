//! Lists the programs to start from: the problem's own solutions, or the submissions that were named.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use walkdir::{DirEntry, WalkDir};

use crate::judge::{Job, PreparedProblem, select_submission};
use crate::language::script_interpreter;
use crate::model::{
    Context, Data, Diagnostic, Digest, Error, Event, ProgramPath, ProgramSpec, Result,
};
use crate::problem::Problem;
use crate::storage::{archive_stem, is_junk_name};
use crate::submission::{Relevance, SelectedProgram, Selection, is_build_folder};
use crate::workflow::grade::programs_in_download;

pub struct Candidate {
    pub name: String,
    pub selection: Selection,
    pub standing: Standing,
}

/// What is believed of a program before it has run.
#[derive(Clone, Copy, PartialEq)]
pub enum Standing {
    Reference,
    /// It is another solution that is labelled as correct.
    Correct,
    /// It is a solution that is labelled as wrong. Its mutants would say nothing new.
    Wrong,
    Submitted,
}

impl Standing {
    pub fn is_trusted(self) -> bool {
        matches!(self, Self::Reference | Self::Correct)
    }
}

pub fn list(
    job: &Job,
    problem: &PreparedProblem,
    submissions: &[PathBuf],
) -> Result<Vec<Candidate>> {
    if submissions.is_empty() {
        return own_solutions(job, problem);
    }
    let mut candidates = Vec::new();
    for path in submissions {
        let is_archive = path.is_file() && archive_stem(&path.to_string_lossy()).is_some();
        if path.is_dir() || is_archive {
            candidates.extend(submissions_in(job, problem, path)?);
        } else {
            candidates.push(submitted_file(job, problem, path)?);
        }
    }
    Ok(candidates)
}

/// Returns the name by which reports call the reference.
pub fn reference_name(problem: &Problem) -> String {
    let Some(ProgramSpec::Files(named)) = &problem.reference else { return "the reference".into() };
    let is_reference =
        |source: &ProgramSpec| matches!(source, ProgramSpec::Files(own) if own.path == named.path);
    match problem.solutions.iter().find(|solution| is_reference(&solution.source)) {
        Some(solution) => solution.file.clone(),
        None => {
            named.path.strip_prefix(&problem.folder).unwrap_or(&named.path).display().to_string()
        }
    }
}

/// The reference comes first, and then the other correct solutions.
fn own_solutions(job: &Job, problem: &PreparedProblem) -> Result<Vec<Candidate>> {
    let definition = problem.definition();
    let mut named = Vec::new();
    if let Some(reference @ ProgramSpec::Files(_)) = &definition.reference {
        named.push((reference_name(definition), reference, Standing::Reference));
    }
    for solution in definition.solutions.iter().filter(|solution| solution.skip_reason.is_none()) {
        if !named.iter().any(|(name, ..)| *name == solution.file) {
            let standing = if solution.is_correct() { Standing::Correct } else { Standing::Wrong };
            named.push((solution.file.clone(), &solution.source, standing));
        }
    }
    named.sort_by_key(|&(_, _, standing)| standing == Standing::Wrong);
    let mut candidates = Vec::new();
    for (name, source, standing) in named {
        match select_submission(job, problem, source) {
            Ok(selection) => candidates.push(Candidate { name, selection, standing }),
            Err(Error::Invalid(cause)) => {
                job.emit(Event::warning(Diagnostic::new(format!(
                    "{name} is skipped: {}",
                    cause.message
                ))));
            }
            Err(error) => return Err(error),
        }
    }
    Ok(candidates)
}

fn submitted_file(job: &Job, problem: &PreparedProblem, path: &Path) -> Result<Candidate> {
    let spec = ProgramSpec::Files(ProgramPath::named_by_user(path.into(), None));
    let selection = select_submission(job, problem, &spec)?;
    Ok(Candidate { name: spec.to_string(), selection, standing: Standing::Submitted })
}

/// Returns the programs that `grade` would find in a folder or an archive. That is one for each
/// attempt, so every other source in a folder is taken as a program of its own.
fn submissions_in(job: &Job, problem: &PreparedProblem, path: &Path) -> Result<Vec<Candidate>> {
    let selections = match programs_in_download(&job.without_events(), problem.definition(), path) {
        Err(Error::Invalid(_)) if path.is_dir() => Vec::new(),
        selections => selections?,
    };
    let mut candidates = Vec::new();
    let mut taken_files = HashSet::new();
    for selection in selections {
        let best = &selection.best[0];
        let main = path.join(&best.main.display_name);
        if best.used_files.len() > 1 {
            let files = best.program().map_or(&[][..], SelectedProgram::files);
            let sources = files.iter().filter(|file| file.relevance <= Relevance::Likely);
            taken_files.extend(sources.map(|file| Digest::of_bytes(&file.content)));
        } else if main.is_file() {
            // A program of one file is read below, with the headers that lie beside it.
            continue;
        }
        let name = main.display().to_string();
        candidates.push(Candidate { name, selection, standing: Standing::Submitted });
    }
    let languages = job.languages()?.all();
    let is_program = |file: &Path| {
        languages.iter().any(|language| language.is_source(file))
            || script_interpreter(file, &Data::File { path: file.into(), text: false }).is_some()
    };
    let is_wanted = |entry: &DirEntry| {
        let name = entry.file_name().to_string_lossy();
        entry.depth() == 0 || !(is_junk_name(&name) || is_build_folder(&name))
    };
    for entry in
        WalkDir::new(path).min_depth(1).sort_by_file_name().into_iter().filter_entry(is_wanted)
    {
        job.cancellation().check()?;
        let file = entry.or_invalid(|| format!("cannot list {}", path.display()))?.into_path();
        if !file.is_file() || !is_program(&file) {
            continue;
        }
        match submitted_file(job, problem, &file) {
            Ok(candidate) => {
                let main = candidate.selection.best[0].program()?.files().first();
                if main.is_none_or(|main| !taken_files.contains(&Digest::of_bytes(&main.content))) {
                    candidates.push(candidate);
                }
            }
            Err(Error::Invalid(cause)) => {
                job.emit(Event::warning(Diagnostic::new(cause.message.clone())))
            }
            Err(error) => return Err(error),
        }
    }
    if candidates.is_empty() {
        return Err(Error::invalid(format!("there are no submissions in {}", path.display())));
    }
    Ok(candidates)
}
