//! A submitted file that may be part of a program, with what its name and its text say about it.

use std::path::Path;

use super::file::SubmittedFile;
use super::java::is_file_of_class;
use super::names::{
    NameMatch, ProblemNames, folded, match_problem, split_copy_number, stem, words,
};
use super::outline::Outline;
use crate::language::{Language, Languages, script_interpreter, shebang_command};

/// Only this many sources of one submission are analysed, because each is compared with the others.
pub const MAX_SOURCES: usize = 200;
/// Only this many bytes at the start of each file are analysed.
const MAX_ANALYSED_BYTES: u64 = 1 << 18;

/// Files that are not sources, but that a toolchain looks for at the top of a project.
pub const PROJECT_FILES: [&str; 2] = ["go.mod", "package.json"];
/// A file with one of these names is imported by the name of its folder.
const FOLDER_MODULES: [&str; 3] = ["__init__", "index", "mod"];

#[derive(Clone, Copy)]
pub enum SourceKind<'a> {
    Source(&'a Language),
    /// A file in none of our languages that has a `#!` line or is a shell script.
    Script,
    /// A header, or one of the `PROJECT_FILES`.
    Support,
}

impl<'a> SourceKind<'a> {
    /// Returns the kind of `file`, or `None` if it is not code. If the language `preferred` can
    /// build the file, it is used in place of the one that the extension selects.
    pub fn of(
        file: &SubmittedFile,
        preferred: Option<&'a Language>,
        languages: &'a Languages,
    ) -> Option<Self> {
        let name = &file.name;
        let preferred =
            preferred.filter(|language| language.is_source(name) && !language.has_no_code_in(name));
        if let Some(language) = preferred.or_else(|| languages.detect(name, &file.content)) {
            return Some(Self::Source(language));
        }
        if PROJECT_FILES.iter().any(|known| name.ends_with(known)) || languages.is_header(name) {
            return Some(Self::Support);
        }
        script_interpreter(name, &file.content).map(|_| Self::Script)
    }

    pub fn is_in_secondary_language(self) -> bool {
        matches!(self, Self::Source(language) if language.secondary)
    }

    /// Returns whether `file`, which is of this kind, comes after the programs of all other kinds.
    /// With a `#!` line, a source in a `secondary` language ranks as a script does.
    pub fn yields(self, file: &SubmittedFile) -> bool {
        self.is_in_secondary_language() && shebang_command(&file.content).is_none()
    }
}

pub struct SourceFile<'a> {
    pub file: &'a SubmittedFile,
    /// The index of `file` among the submitted files.
    pub index: usize,
    /// The folders that lead to the file, followed by its name.
    pub path: Vec<String>,
    pub kind: SourceKind<'a>,
    pub outline: Outline,
    /// Whether the text contains its language's `main_marker`.
    pub has_main_marker: bool,
    has_main_function: bool,
    /// See `SourceKind::yields`.
    pub yields: bool,
    /// The index of the problem that the file is for, if that can be told.
    pub problem: Option<usize>,
    /// How well the file's own name matches that problem.
    pub name_match: Option<NameMatch>,
    /// Whether the file is in a folder that is named after another problem.
    pub is_misplaced: bool,
}

impl<'a> SourceFile<'a> {
    pub fn new(
        file: &'a SubmittedFile,
        index: usize,
        kind: SourceKind<'a>,
        problems: &[ProblemNames],
    ) -> Self {
        let text = file.start_of_text(MAX_ANALYSED_BYTES);
        let has_main_marker = matches!(kind, SourceKind::Source(language)
            if !language.main_marker.is_empty() && text.contains(&language.main_marker));
        let outline = Outline::of(&text);
        let matches_main_pattern = match kind {
            SourceKind::Source(language) => language.matches_main_pattern(&text),
            _ => None,
        };
        let mut source = Self {
            file,
            index,
            path: file.name.iter().map(|part| part.to_string_lossy().into_owned()).collect(),
            kind,
            has_main_function: matches_main_pattern.unwrap_or(outline.called.contains("main")),
            yields: kind.yields(file),
            outline,
            has_main_marker,
            problem: None,
            name_match: None,
            is_misplaced: false,
        };
        source.assign_to_problem(problems);
        source
    }

    /// Decides which problem the file is for, from its own name and the names of its folders.
    fn assign_to_problem(&mut self, problems: &[ProblemNames]) {
        let origin = self.file.origin;
        let by_own_name = if origin.is_named_for_author {
            None
        } else {
            match_problem(stem(self.name()), problems)
        };
        let by_folders: Vec<(usize, NameMatch)> =
            self.folder().iter().filter_map(|folder| match_problem(folder, problems)).collect();

        // The name of a main file counts before its folders, and that of a helper after them. The
        // first full match wins. If there are only mentions, the innermost wins.
        let mut matches = Vec::new();
        if matches!(self.kind, SourceKind::Source(_)) && self.can_start() {
            matches.extend(by_own_name);
        }
        matches.extend(&by_folders);
        matches.extend(by_own_name);
        let full_match = matches.iter().find(|(_, quality)| *quality >= NameMatch::Copy);
        let by_name = full_match.or(matches.last()).map(|(problem, _)| *problem);
        let only_problem = (problems.len() == 1).then_some(0);

        self.problem = origin.problem.or(by_name).or(only_problem);
        self.name_match = by_own_name
            .filter(|(problem, _)| Some(*problem) == self.problem)
            .map(|(_, quality)| quality);
        self.is_misplaced = by_folders.last().is_some_and(|&(problem, quality)| {
            quality >= NameMatch::Copy && Some(problem) != self.problem
        });
    }

    pub fn name(&self) -> &str {
        self.path.last().map_or("", String::as_str)
    }

    pub fn folder(&self) -> &[String] {
        self.path.split_last().map_or(&[], |(_, folder)| folder)
    }

    /// Returns the name without its extension or copy number. For `sum (2).c`, that is `sum`.
    pub fn base_name(&self) -> &str {
        split_copy_number(stem(self.name())).0
    }

    /// Returns the highest copy number of the file's folders, and the file's own copy number.
    pub fn copy_numbers(&self) -> (u32, u32) {
        self.numbers_in_path(|name| split_copy_number(name).1)
    }

    /// Like `copy_numbers`, for the number at the end of a name such as `sum_v2`.
    pub fn version_numbers(&self) -> (u32, u32) {
        self.numbers_in_path(|name| {
            let name = split_copy_number(name).0;
            let without_digits = name.trim_end_matches(|c: char| c.is_ascii_digit());
            name[without_digits.len()..].parse().unwrap_or(0)
        })
    }

    fn numbers_in_path(&self, number_in: impl Fn(&str) -> u32) -> (u32, u32) {
        let in_folders = self.folder().iter().map(|folder| number_in(folder)).max().unwrap_or(0);
        (in_folders, number_in(stem(self.name())))
    }

    /// Returns a value that is higher for a later version of the same file.
    pub fn recency(&self) -> impl Ord + use<> {
        (self.file.origin.is_late, self.file.origin.upload, self.copy_numbers())
    }

    /// Returns how many folders up, and then how many down, lead from this file to `other`.
    pub fn distance_to(&self, other: &Self) -> (usize, usize) {
        let shared = self.folder().iter().zip(other.folder()).take_while(|(a, b)| a == b).count();
        (self.folder().len() - shared, other.folder().len() - shared)
    }

    /// Returns whether the paths of the two files differ at most in their copy numbers. A name
    /// such as `a-2` only counts as a copy if it was uploaded to a platform that numbers copies so.
    pub fn is_copy_of(&self, other: &Self) -> bool {
        let is_uploaded = self.file.origin.upload > 0 || other.file.origin.upload > 0;
        let original = |name: &str| {
            let is_numbered = is_uploaded || name.ends_with(')');
            if is_numbered { split_copy_number(name).0 } else { name }.to_owned()
        };
        let original_path = |source: &Self| -> Vec<String> {
            let folders = source.folder().iter().map(String::as_str);
            folders.chain([stem(source.name())]).map(original).collect()
        };
        self.base_name() == other.base_name()
            && self.file.name.extension() == other.file.name.extension()
            && original_path(self) == original_path(other)
    }

    /// Returns whether the file can be built as `language`. A `.py` file without a `#!` line can
    /// be part of a Python 2 program, for example.
    pub fn is_in(&self, language: &Language) -> bool {
        matches!(self.kind, SourceKind::Source(own)
            if own.id == language.id || language.is_source(&self.file.name))
    }

    /// Returns whether `entry`, the entry point that a problem names, is this file or its class.
    pub fn is_entry_point(&self, entry: &str) -> bool {
        self.file.name == Path::new(entry) || is_file_of_class(&self.file.name, entry)
    }

    /// Returns whether a program can start in this file.
    pub fn can_start(&self) -> bool {
        match self.kind {
            SourceKind::Source(language) => language.is_interpreted() || self.has_main_function(),
            SourceKind::Script => true,
            SourceKind::Support => false,
        }
    }

    pub fn has_main_function(&self) -> bool {
        self.has_main_function
    }

    pub fn has_problem_name(&self) -> bool {
        self.name_match >= Some(NameMatch::Copy)
    }

    /// Returns whether the file has the word "test" in its name, or is in a folder of that name.
    pub fn is_named_as_test(&self) -> bool {
        let is_test = |word: &String| folded(word).trim_end_matches('s') == "test";
        let has_telling_name = !self.has_problem_name() && !self.file.origin.is_named_for_author;
        self.folder().iter().any(is_test)
            || (has_telling_name && words(self.base_name()).iter().any(is_test))
    }

    /// Returns how many parts at the end of an imported path match the end of this file's path.
    /// For the file `src/lib/calc.py`, the import `lib.calc` gives 2.
    pub fn matching_parts(&self, import: &[String], ignore_case: bool) -> usize {
        let count_with_name = |name: Option<&str>| {
            let own_parts = self.folder().iter().map(String::as_str).chain(name);
            let are_equal = |(own, imported): &(&str, &String)| {
                own == imported || (ignore_case && own.eq_ignore_ascii_case(imported))
            };
            own_parts.rev().zip(import.iter().rev()).take_while(are_equal).count()
        };
        let mut count = count_with_name(Some(stem(self.name())));
        count = count.max(count_with_name(Some(self.base_name())));
        if FOLDER_MODULES.contains(&self.base_name()) {
            count = count.max(count_with_name(None));
        }
        count
    }

    /// Returns whether this file imports `other`, or in Java calls its class.
    pub fn uses(&self, other: &Self) -> bool {
        match self.kind {
            SourceKind::Source(language) if language.class_files => {
                self.outline.called.contains(other.base_name())
            }
            _ => {
                let mut imports = self.outline.imports.iter();
                imports.any(|import| other.matching_parts(import, false) == import.len().max(1))
            }
        }
    }
}
