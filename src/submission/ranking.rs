//! Finds the files that could each start the program, and ranks them.

use std::cmp::Reverse;

use super::names::{is_usual_main_name, stem};
use super::selection::ALPHABETICAL;
use super::source_file::{SourceFile, SourceKind};
use crate::language::Language;
use crate::model::BuildRules;

pub struct RankedFile {
    /// The index of the file among the sources.
    pub source: usize,
    pub key: RankKey,
}

/// A file's value under each ranking rule, in the order of the rules. A higher value is better.
/// Each value comes with the reason that is reported when that rule decides.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub struct RankKey(Vec<(u64, &'static str)>);

impl RankKey {
    /// Returns the reason of the first rule under which this key differs from `loser`.
    pub fn reason_against(&self, loser: &Self) -> &'static str {
        let deciding = self.0.iter().zip(&loser.0).find(|(own, other)| own != other);
        deciding.map_or(ALPHABETICAL, |((_, reason), _)| reason)
    }
}

/// Returns those of the `eligible` sources that could start the program, best first. Files of
/// equal rank keep their order.
pub fn rank(
    sources: &[SourceFile],
    eligible: &[usize],
    rules: &BuildRules,
    folder_name: &str,
) -> Vec<RankedFile> {
    let files = eligible.iter().map(|&index| &sources[index]).collect();
    let ranker = Ranker { files, rules, folder_name };
    let mut main_files = eligible.to_vec();
    main_files.retain(|&index| ranker.could_be_main(&sources[index]));
    // If the problem includes a grader, the only `main` may belong to the contestant's own test.
    // In that case, and if no file has a `main` at all, every file is a candidate.
    let is_test_beside_grader =
        |&index: &usize| sources[index].is_named_as_test() && ranker.has_grader(&sources[index]);
    if main_files.iter().all(is_test_beside_grader) {
        main_files = eligible.to_vec();
    }
    let mut ranked: Vec<RankedFile> = main_files
        .into_iter()
        .map(|source| RankedFile { source, key: ranker.key(&sources[source]) })
        .collect();
    ranked.sort_by(|a, b| Reverse(&a.key).cmp(&Reverse(&b.key)));
    ranked
}

struct Ranker<'a> {
    /// The sources and scripts that are for the problem.
    files: Vec<&'a SourceFile<'a>>,
    rules: &'a BuildRules,
    folder_name: &'a str,
}

impl Ranker<'_> {
    /// docs/languages.md lists these rules for users.
    fn key(&self, file: &SourceFile) -> RankKey {
        let origin = file.file.origin;
        let name_quality = 2 * u64::from(file.name_match.is_some())
            + u64::from(is_usual_main_name(file.base_name()));
        let as_one_number = |(high, low): (u32, u32)| u64::from(high) << 32 | u64::from(low);
        RankKey(vec![
            (matches!(file.kind, SourceKind::Source(_)).into(), "a source comes before a script"),
            ((!self.only_defines_things(file)).into(), "the other only defines things"),
            ((!self.is_test(file)).into(), "the other looks like a test"),
            ((!file.is_draft()).into(), "the other looks like a draft"),
            ((!file.is_misplaced).into(), "the other is in another problem's folder"),
            (origin.is_late.into(), "it is late work, which replaces the other"),
            (file.has_problem_name().into(), "it has the problem's name"),
            (name_quality, "its name is more like a solution's"),
            (origin.upload, "it was uploaded later"),
            (as_one_number(file.copy_numbers()), "it is the later copy"),
            (self.reads_input(file).into(), "the other reads no input"),
            (u64::MAX - file.path.len() as u64, "it is in a higher folder"),
            (as_one_number(file.version_numbers()), "it has the higher number"),
            (self.count_in_same_language(file), "more of the files are in its language"),
            (file.has_main_marker.into(), "it is marked as the main file"),
            ((stem(file.name()) == self.folder_name).into(), "it has the folder's name"),
        ])
    }

    /// Returns whether the problem includes a source in the file's language. That source may hold
    /// the `main` function, and then the contestant's file is a library that it calls.
    fn has_grader(&self, file: &SourceFile) -> bool {
        let SourceKind::Source(language) = file.kind else { return false };
        self.rules.included.values().flatten().any(|(name, _)| language.is_source(name))
    }

    fn could_be_main(&self, file: &SourceFile) -> bool {
        let SourceKind::Source(language) = file.kind else { return true };
        let is_named_for_problem = if language.is_interpreted() {
            file.has_problem_name()
        } else {
            file.name_match.is_some()
        };
        if is_named_for_problem && self.has_grader(file) {
            return true;
        }
        let is_helper = self.files.iter().any(|caller| uses_as_helper(caller, file, language));
        file.can_start() && file.name() != "__init__.py" && !is_helper
    }

    /// Returns whether running the file would do nothing.
    fn only_defines_things(&self, file: &SourceFile) -> bool {
        let SourceKind::Source(language) = file.kind else { return false };
        let outline = &file.outline;
        let does_something = if language.is_interpreted() {
            // A `main.py` may consist of a single import of the real program.
            let may_only_import =
                is_usual_main_name(file.base_name()) && !outline.imports.is_empty();
            outline.has_top_level_statement
                || outline.has_top_level_call
                || outline.reads_input
                || may_only_import
        } else {
            file.has_main_function()
        };
        !does_something && !self.has_grader(file)
    }

    fn is_test(&self, file: &SourceFile) -> bool {
        if file.is_named_as_test() {
            return true;
        }
        let SourceKind::Source(language) = file.kind else { return false };
        !file.has_problem_name() && self.files.iter().any(|callee| tests(file, callee, language))
    }

    /// Returns whether the file reads input, itself or through a helper. With a grader, reading is
    /// the grader's job, so it earns the file nothing.
    fn reads_input(&self, file: &SourceFile) -> bool {
        let reads_for_it = |helper: &&SourceFile| helper.outline.reads_input && file.uses(helper);
        (file.outline.reads_input || self.files.iter().any(reads_for_it)) && !self.has_grader(file)
    }

    fn count_in_same_language(&self, file: &SourceFile) -> u64 {
        let SourceKind::Source(language) = file.kind else { return 0 };
        self.files.iter().filter(|other| other.is_in(language)).count() as u64
    }
}

/// Returns whether `callee` is a part of the program that `caller` starts. A test of `callee` also
/// calls it, but does not make it a helper.
fn uses_as_helper(caller: &SourceFile, callee: &SourceFile, language: &Language) -> bool {
    let is_named_as_its_test =
        caller.is_named_as_test() && !callee.is_named_as_test() && !caller.outline.reads_input;
    !is_named_as_its_test && !tests(caller, callee, language) && calls(caller, callee, language)
}

/// Returns whether `caller` looks like a test of `callee`: it calls a complete solution and reads
/// no input itself. That is not enough, because a helper that reads the input for its caller can
/// look complete too. So the names or the identifiers must also point that way.
fn tests(caller: &SourceFile, callee: &SourceFile, language: &Language) -> bool {
    let is_complete_solution = if language.is_interpreted() {
        callee.outline.has_top_level_statement
            && (callee.has_problem_name() || callee.outline.reads_input)
    } else {
        callee.has_main_function() && callee.outline.reads_input
    };
    is_complete_solution
        && (callee.name_match > caller.name_match || caller.has_signs_of_test())
        && !caller.outline.reads_input
        && !is_usual_main_name(caller.base_name())
        && calls(caller, callee, language)
}

/// Returns whether one possible main file calls another. That can only happen in interpreted
/// languages and in Java, because elsewhere a program cannot have two `main` functions.
fn calls(caller: &SourceFile, callee: &SourceFile, language: &Language) -> bool {
    (language.is_interpreted() || language.class_files)
        && caller.is_in(language)
        && callee.is_in(language)
        && caller.base_name() != callee.base_name()
        && caller.uses(callee)
}
