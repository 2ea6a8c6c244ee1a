//! A file that may be part of a program, and what its name and its text say of it.

use std::path::Path;

use super::names::{Fit, copy_number, folded, stem, words};
use super::outline::Outline;
use super::owners::Owned;
use crate::program::Language;

/// Files that other files know by the name of their folder.
const FOLDER_MODULES: [&str; 3] = ["__init__", "index", "mod"];
const TEST_WORDS: [&str; 4] = ["test", "tests", "tester", "spec"];
const CHECK_WORDS: [&str; 5] = ["check", "checker", "verify", "stress", "try"];
const TESTING_TOOLS: [&str; 7] =
    ["unittest", "pytest", "junit", "assertEquals", "StringIO", "setIn", "expected"];
const DRAFT_WORDS: [&str; 6] = ["old", "backup", "bak", "draft", "archive", "unused"];

pub struct Part<'a> {
    pub owned: &'a Owned,
    pub path: &'a Path,
    pub kind: Kind<'a>,
    pub outline: Outline,
    pub problem: Option<usize>,
    /// How its own name fits that problem.
    pub fit: Option<Fit>,
    /// It lies in a folder that is named after another problem.
    pub is_misplaced: bool,
}

#[derive(Clone, Copy)]
pub enum Kind<'a> {
    Source(&'a Language),
    Script,
    /// A header, or a file that describes a project.
    Support,
}

impl Part<'_> {
    pub fn name(&self) -> &str {
        self.owned.inner.last().map_or("", String::as_str)
    }

    pub fn folder(&self) -> &[String] {
        self.owned.inner.split_last().map_or(&[], |(_, folder)| folder)
    }

    /// Without its extension, and without the number of a copy.
    pub fn base_name(&self) -> &str {
        copy_number(stem(self.name())).0
    }

    /// The highest `number` of a folder on the way to it, then that of its own name.
    fn numbers(&self, number: impl Fn(&str) -> u32) -> u64 {
        let outer = self.folder().iter().map(|folder| number(folder)).max().unwrap_or(0);
        u64::from(outer) << 32 | u64::from(number(stem(self.name())))
    }

    /// Higher for a later version of one file.
    pub fn recency(&self) -> (bool, u64, u64) {
        (self.owned.is_late, self.owned.upload, self.numbers(|name| copy_number(name).1))
    }

    /// Higher for `sum_v2.c` than for `sum_v1.c`.
    pub fn version(&self) -> u64 {
        self.numbers(|name| {
            let name = copy_number(name).0;
            name[name.trim_end_matches(|c: char| c.is_ascii_digit()).len()..].parse().unwrap_or(0)
        })
    }

    /// How many folders up, and then down, lead to `other`.
    pub fn distance_to(&self, other: &Self) -> (usize, usize) {
        let shared = self.folder().iter().zip(other.folder()).take_while(|(a, b)| a == b).count();
        (self.folder().len() - shared, other.folder().len() - shared)
    }

    pub fn is_copy_of(&self, other: &Self) -> bool {
        let extension = |part: &'_ Self| Path::new(part.name()).extension().map(ToOwned::to_owned);
        self.folder() == other.folder()
            && self.base_name() == other.base_name()
            && extension(self) == extension(other)
    }

    pub fn is_in(&self, language: &Language) -> bool {
        matches!(self.kind, Kind::Source(own) if own.id == language.id)
    }

    fn has_word(&self, name: &str, known: &[&str]) -> bool {
        !self.owned.is_named_for_owner && words(name).iter().any(|word| known.contains(&&**word))
    }

    /// Whether its name or its folder's makes it the contestant's own test of the solution.
    pub fn is_named_as_test(&self) -> bool {
        let holds_tests = |folder: &String| ["test", "tests"].contains(&&*folded(folder));
        // A beginner's whole project may be called Test.
        self.folder().iter().any(holds_tests) && !self.outline.reads_input
            || !self.has_problems_name() && self.has_word(self.base_name(), &TEST_WORDS)
    }

    /// Weaker signs, which count only in a file that calls a whole solution.
    pub fn has_signs_of_test(&self) -> bool {
        self.has_word(self.base_name(), &CHECK_WORDS)
            || TESTING_TOOLS.iter().any(|word| self.outline.words.contains(*word))
    }

    pub fn is_a_draft(&self) -> bool {
        let own = Some(self.base_name()).filter(|_| !self.has_problems_name());
        let mut names = self.folder().iter().map(String::as_str).chain(own);
        let is_a_template = own.is_some() && self.outline.greets && !self.outline.reads_input;
        is_a_template || names.any(|name| self.has_word(name, &DRAFT_WORDS))
    }

    pub fn has_problems_name(&self) -> bool {
        self.fit >= Some(Fit::Copy)
    }

    pub fn has_main_function(&self) -> bool {
        self.outline.called.contains("main")
    }

    /// How many of the last steps of `reference` fit the way to it.
    pub fn fit_to(&self, reference: &[String], ignores_case: bool) -> usize {
        let fit = |name: Option<&str>| {
            let steps = self.folder().iter().map(String::as_str).chain(name).rev();
            let is_alike = |(own, named): &(&str, &String)| {
                own == named || ignores_case && own.eq_ignore_ascii_case(named)
            };
            steps.zip(reference.iter().rev()).take_while(is_alike).count()
        };
        let by_folder = FOLDER_MODULES.contains(&self.base_name()).then(|| fit(None));
        fit(Some(stem(self.name()))).max(fit(Some(self.base_name()))).max(by_folder.unwrap_or(0))
    }

    /// Whether it runs code of `other`.
    pub fn calls(&self, other: &Self) -> bool {
        match self.kind {
            Kind::Source(language) if language.class_files => {
                self.outline.called.contains(other.base_name())
            }
            _ => self
                .outline
                .imports
                .iter()
                .any(|path| other.fit_to(path, false) == path.len().max(1)),
        }
    }
}
