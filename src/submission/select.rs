//! Selects the program from a submission's files.

use std::path::Path;

use super::file::SubmittedFile;
use super::names::ProblemNames;
use super::program::SourceSet;
use super::ranking::{RankedFile, rank};
use super::related::related_files;
use super::selection::{Candidate, FileStatus, MainFile, Selection};
use super::source_file::{MAX_SOURCES, SourceFile, SourceKind};
use super::source_set::{ProgramReader, companion_names};
use crate::language::{Language, Languages};

/// At most this many tied candidates are returned, because each of them may have to be compiled
/// and run on the samples.
const MAX_TIED: usize = 8;

/// What is known about a submission apart from its files.
pub struct Hints<'a> {
    /// The names of every problem that the files may be for.
    pub problems: &'a [ProblemNames],
    /// The index of the problem to select a program for.
    pub problem: usize,
    /// The name of the folder that holds the files. A main file is often named after it.
    pub folder_name: &'a str,
    /// The language of every source file that this language can build.
    pub language: Option<&'a Language>,
    /// Whether files that `language` cannot build are ruled out as the main file.
    pub requires_language: bool,
    /// The settings that the selected sources get, such as the problem's rules and entry point.
    pub settings: &'a SourceSet,
}

/// Returns the best program for one problem that can be made from `files`.
///
/// There are three steps. Each file is classified, and assigned to a problem by its name. The
/// files that could start a program are ranked. Then the files that go with the best are collected.
pub fn select(files: &[SubmittedFile], hints: &Hints, languages: &Languages) -> Selection {
    let (sources, statuses) = classify(files, hints, languages);
    let ranked = rank_main_files(&sources, hints);
    let Some(first) = ranked.first() else {
        return Selection { statuses, ..Selection::default() };
    };
    // A compiled source without a `main` function is linked with the others whichever comes first.
    let is_tied = |other: &&RankedFile| other.key == first.key && sources[other.source].can_start();
    let tied = match &hints.settings.entry {
        Some(_) => 1,
        None => ranked.iter().take(MAX_TIED).take_while(is_tied).count().max(1),
    };

    let main_files: Vec<usize> = ranked.iter().map(|ranked| ranked.source).collect();
    let reader = ProgramReader::new(files, &statuses, &sources, hints.problem);
    let candidate = |ranked: &RankedFile| {
        let main = &sources[ranked.source];
        let related = related_files(&sources, ranked.source, &main_files);
        Candidate {
            main: main_file(main),
            used_files: related.iter().map(|(source, _)| sources[*source].index).collect(),
            companions: companion_names(&sources, &related),
            program: reader.read(&related, settings_for(main, hints)),
        }
    };
    let best = ranked[..tied].iter().map(candidate).collect();
    let beaten = ranked[tied..]
        .iter()
        .map(|loser| (main_file(&sources[loser.source]), first.key.reason_against(&loser.key)))
        .collect();
    Selection { best, beaten, statuses }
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
    let mut sources = Vec::new();
    let mut statuses = vec![FileStatus::NotASource; files.len()];
    for index in order {
        let file = &files[index];
        let Some(kind) = SourceKind::of(file, hints.language, languages) else { continue };
        if sources.len() == MAX_SOURCES {
            statuses[index] = FileStatus::OverLimit;
            continue;
        }
        let source = SourceFile::new(file, index, kind, hints.problems);
        if source.problem == Some(hints.problem) && is_copy_of_included_file(&source, hints) {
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
    let mut included = hints.settings.rules.included.values().flatten();
    !source.file.origin.is_named_for_author
        && included.any(|(name, _)| name == Path::new(source.name()))
}

/// Returns the files that could start the program, best first.
fn rank_main_files(sources: &[SourceFile], hints: &Hints) -> Vec<RankedFile> {
    let is_eligible = |source: &SourceFile| {
        let has_required_language = match hints.language {
            Some(language) if hints.requires_language => source.is_in(language),
            _ => true,
        };
        source.problem == Some(hints.problem)
            && !matches!(source.kind, SourceKind::Support)
            && has_required_language
    };
    let mut eligible: Vec<usize> = (0..sources.len()).collect();
    eligible.retain(|&index| is_eligible(&sources[index]));
    if let Some(entry) = &hints.settings.entry
        && let Some(&named) = eligible.iter().find(|&&index| sources[index].is_entry_point(entry))
    {
        eligible = vec![named];
    }
    rank(sources, &eligible, &hints.settings.rules, hints.folder_name)
}

fn settings_for(main: &SourceFile, hints: &Hints) -> SourceSet {
    let mut settings = hints.settings.clone();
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
    MainFile { index: source.index, name: source.path.join("/"), label: source.file.label.clone() }
}
