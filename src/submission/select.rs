//! Selects the program from a submission's files.

use std::path::Path;

use super::file::SubmittedFile;
use super::names::ProblemNames;
use super::program::SourceSet;
use super::ranking::{main_files, rank, replacement_reason};
use super::related::related_files;
use super::selection::{Candidate, FileStatus, MainFile, Selection};
use super::source_file::{MAX_SOURCES, SourceFile, SourceKind};
use super::source_set::{ProgramReader, companion_names};
use crate::language::{Language, Languages};

/// At most this many candidates are returned, because each of them may have to be compiled and run.
const MAX_CANDIDATES: usize = 8;

/// What is known about a submission apart from its files.
pub struct Hints<'a> {
    /// The names of every problem that the files may be for.
    pub problems: &'a [ProblemNames],
    /// The index of the problem to select a program for.
    pub problem_index: usize,
    /// The name of the folder that holds the files. A main file is often named after it.
    pub folder_name: &'a str,
    /// The language of every source file that this language can build.
    pub language: Option<&'a Language>,
    /// Whether files that `language` cannot build are ruled out as the main file.
    pub requires_language: bool,
    /// The settings that the selected sources get, such as the problem's rules and entry point.
    pub source_template: &'a SourceSet,
}

/// Returns the programs for one problem that can be made from `files`.
///
/// There are three steps. Each file is classified, and assigned to a problem by its name. The
/// files that could start a program are ranked. Then the files that go with each are collected.
pub fn select(files: &[SubmittedFile], hints: &Hints, languages: &Languages) -> Selection {
    let (sources, statuses) = classify(files, hints, languages);
    let main_files = find_main_files(&sources, hints);
    let mut current = Vec::new();
    let mut beaten = Vec::new();
    for &index in &main_files {
        let replaces = |&other: &usize| replacement_reason(&sources[other], &sources[index]);
        match main_files.iter().find_map(replaces) {
            Some(reason) => beaten.push((main_file(&sources[index]), reason)),
            None => current.push(index),
        }
    }

    let reader = ProgramReader::new(files, &statuses, &sources, hints.problem_index);
    let mut best: Vec<Candidate> = Vec::new();
    let mut first_untried = None;
    // A compiled source without a `main` function is linked with the others, whichever is first.
    let mut whole_programs = main_files.clone();
    whole_programs.retain(|&index| sources[index].can_start());
    for (index, rank) in rank(&sources, &current, hints.folder_name) {
        let main = &sources[index];
        let is_a_program = main.can_start()
            || (hints.source_template.rules.has_calls && main.name_match.is_some());
        if let Some(first) = best.first()
            && (!is_a_program || hints.source_template.entry.is_some())
        {
            beaten.push((main_file(main), first.rank.reason_against(&rank)));
            continue;
        }
        if best.len() == MAX_CANDIDATES {
            beaten.push((main_file(main), "there are too many candidates to try them all"));
            first_untried.get_or_insert(rank);
            continue;
        }
        // In function tests, a source with a `main` may hold some of the functions too.
        let may_take_a_main = hints.source_template.rules.has_calls && !main.can_start();
        let rivals = if may_take_a_main { &[][..] } else { &whole_programs };
        let related = related_files(&sources, index, rivals);
        best.push(Candidate {
            main: main_file(main),
            rank,
            used_files: related.iter().map(|(source, _)| sources[*source].index).collect(),
            companions: companion_names(&sources, &related),
            program: reader.read(&related, settings_for(main, hints)),
        });
    }
    Selection { best, beaten, first_untried, statuses }
}

/// Returns the files that may be part of a program, and the status of every file.
fn classify<'a>(
    files: &'a [SubmittedFile],
    hints: &Hints<'a>,
    languages: &'a Languages,
) -> (Vec<SourceFile<'a>>, Vec<FileStatus>) {
    // Files in higher folders come first, so that they are the ones within the limit.
    let mut order: Vec<usize> = (0..files.len()).collect();
    order.retain(|&index| files[index].has_safe_name());
    order.sort_by_key(|&index| files[index].name.components().count());
    let with_kind =
        |index: usize| Some((index, SourceKind::of(&files[index], hints.language, languages)?));
    let mut code: Vec<(usize, SourceKind)> = order.into_iter().filter_map(with_kind).collect();
    code.sort_by_cached_key(|(index, kind)| kind.yields(&files[*index]));
    let mut sources = Vec::new();
    let mut statuses = vec![FileStatus::NotASource; files.len()];
    for (index, kind) in code {
        let file = &files[index];
        if sources.len() == MAX_SOURCES {
            statuses[index] = FileStatus::OverLimit;
            continue;
        }
        let source = SourceFile::new(file, index, kind, hints.problems);
        if source.problem == Some(hints.problem_index) && is_copy_of_included_file(&source, hints) {
            statuses[index] = FileStatus::ReplacedByIncludedFile;
            continue;
        }
        statuses[index] = match (kind, source.problem) {
            (SourceKind::Source(_) | SourceKind::Script, None) => FileStatus::FitsNoProblem,
            _ => FileStatus::Considered,
        };
        sources.push(source);
    }
    (sources, statuses)
}

/// Contestants often hand in the grader that they were given, along with their own code.
fn is_copy_of_included_file(source: &SourceFile, hints: &Hints) -> bool {
    let mut included = hints.source_template.rules.included.values().flatten();
    !source.file.origin.is_named_for_author
        && included.any(|(name, _)| name == Path::new(source.name()))
}

/// Returns the indexes of the files that could start the program.
fn find_main_files(sources: &[SourceFile], hints: &Hints) -> Vec<usize> {
    let is_eligible = |source: &SourceFile| {
        let has_required_language = match hints.language {
            Some(language) if hints.requires_language => source.is_in(language),
            _ => true,
        };
        source.problem == Some(hints.problem_index)
            && !matches!(source.kind, SourceKind::Support)
            && has_required_language
    };
    let mut eligible: Vec<usize> = (0..sources.len()).collect();
    eligible.retain(|&index| is_eligible(&sources[index]));
    if let Some(entry) = &hints.source_template.entry
        && let Some(&named) = eligible.iter().find(|&&index| sources[index].is_entry_point(entry))
    {
        eligible = vec![named];
    }
    // A file that yields must not displace even a source that seems to have no `main`.
    let (yielding, others): (Vec<usize>, _) =
        eligible.iter().partition(|&&index| sources[index].yields);
    let rules = &hints.source_template.rules;
    [main_files(sources, &others, rules), main_files(sources, &yielding, rules)].concat()
}

fn settings_for(main: &SourceFile, hints: &Hints) -> SourceSet {
    let mut settings = hints.source_template.clone();
    if let SourceKind::Source(language) = main.kind {
        settings.language = language.clone();
        settings.is_language_explicit = hints.language.is_some_and(|named| named.id == language.id);
    }
    if settings.entry.as_ref().is_some_and(|entry| main.file.name == Path::new(entry)) {
        settings.entry = None;
    }
    settings
}

fn main_file(source: &SourceFile) -> MainFile {
    MainFile {
        index: source.index,
        name: source.path.join("/"),
        display_name: source.file.display_name.clone(),
    }
}
