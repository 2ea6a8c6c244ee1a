//! Decides by names alone which tests belong to a source, in a folder that may hold the sources and
//! the tests of several problems. Letter case is ignored.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

/// Words that say that a file or a folder holds tests, and not whose tests they are.
const TEST_WORDS: &str = "test tests testcase testcases testdata case cases sample samples example \
    examples data secret regressions in input inputs out output outputs ans answer answers expected";

/// The names, without their extensions, of a source and of the sources beside it.
pub struct SourceNames {
    own: String,
    /// The name of the problem that a variant such as `a_slow.cpp` is for.
    base: Option<String>,
    all: BTreeSet<String>,
}

impl SourceNames {
    pub fn new(source: &Path, neighbours: &[PathBuf]) -> Self {
        let own = lowercase_stem(source);
        let mut all: BTreeSet<String> =
            neighbours.iter().map(|path| lowercase_stem(path)).collect();
        let base = own.split_once(is_separator).map(|(base, _)| base.to_owned());
        let base = base.filter(|base| all.contains(base) || is_problem_letter(base));
        all.insert(own.clone());
        all.extend(base.clone());
        Self { own, base, all }
    }

    /// Returns the names that the source's own tests may have, with the best first.
    pub fn own(&self) -> impl Iterator<Item = &str> {
        std::iter::once(self.own.as_str()).chain(self.base.as_deref())
    }

    /// Returns whether a folder called `name` may hold tests of the source.
    pub fn may_have_tests_in(&self, name: &str) -> bool {
        let Some(subject) = subject_of_name(name) else { return true };
        // `a/` and `a-tests/` are for `a.cpp`, but `a2/` is likely to be another problem.
        self.own().filter_map(|own| subject.strip_prefix(own)).any(|rest| {
            rest.is_empty()
                || (rest.starts_with(is_separator)
                    && is_test_folder_name(rest.trim_start_matches(is_separator)))
        })
    }

    /// If the source is named like `a`, returns a neighbour's name with another letter, such as `b`.
    pub fn other_problem(&self) -> Option<&str> {
        let own = self.own().find_map(problem_letter)?;
        let is_other = |name: &&str| problem_letter(name).is_some_and(|letter| letter != own);
        self.all.iter().map(String::as_str).find(is_other)
    }

    /// Returns the sets of `inputs` that the source could be judged on, with the best first: those
    /// that are named after it, and last those that are named after no other problem.
    pub fn choices<'a>(&self, inputs: &[&'a Path]) -> Vec<Vec<&'a Path>> {
        let subjects: Vec<Option<String>> = inputs.iter().map(|input| subject_of(input)).collect();
        let select = |is_wanted: &dyn Fn(Option<&str>) -> bool| -> Vec<&'a Path> {
            let pairs = inputs.iter().zip(&subjects);
            pairs.filter(|(_, subject)| is_wanted(subject.as_deref())).map(|pair| *pair.0).collect()
        };
        let mut choices = Vec::new();
        for own in self.own() {
            choices.push(select(&|subject| subject.and_then(|name| self.owner(name)) == Some(own)));
        }

        let named = || subjects.iter().flatten();
        let has_owned_tests = named().any(|subject| self.owner(subject).is_some());
        let letters: BTreeSet<char> = named().filter_map(|subject| letter_of(subject)).collect();
        let letters_are_problems = letters.len() > 1 || self.own().any(is_problem_letter);
        choices.push(select(&|subject| match subject {
            None => true,
            Some(subject) if self.owner(subject).is_some() => false,
            // Such a test may be for a problem whose source has not been written yet.
            Some(subject) if letter_of(subject).is_some() && letters_are_problems => false,
            Some(subject) => !has_owned_tests || !subject.starts_with(char::is_alphabetic),
        }));
        choices
    }

    /// Returns the longest name of a source that `subject` starts with. The name must not end within
    /// a word or a number, so `a` owns `a1` but not `ab`, and `a1` does not own `a10`.
    fn owner(&self, subject: &str) -> Option<&str> {
        let owns = |name: &&String| {
            let Some(rest) = subject.strip_prefix(name.as_str()) else { return false };
            let continues = |kind: fn(char) -> bool| name.ends_with(kind) && rest.starts_with(kind);
            !continues(char::is_alphabetic) && !continues(char::is_numeric)
        };
        self.all.iter().filter(owns).max_by_key(|name| name.len()).map(String::as_str)
    }
}

/// Returns whether a name such as `tests` or `sample-1` says nothing about whose tests it holds.
pub fn is_test_folder_name(name: &str) -> bool {
    subject_of_name(name).is_none()
}

/// Returns the first name in an input's path that could be a problem's name. For `tests/a1.in` that
/// is `a1`, because `tests` only says what the folder holds.
fn subject_of(input: &Path) -> Option<String> {
    let path = input.with_extension("");
    // `stress --save` names a test after its digest, which may start with any letter up to `f`.
    let mut parts = path.iter().take_while(|part| *part != "regressions");
    parts.find_map(|part| subject_of_name(&part.to_string_lossy()))
}

/// Returns what is left of a name after the `TEST_WORDS` at its start, unless that is nothing or
/// the number of a test.
fn subject_of_name(name: &str) -> Option<String> {
    let name = name.to_lowercase();
    let mut rest = name.as_str();
    while TEST_WORDS.split(' ').any(|word| word == first_word(rest)) {
        rest = rest[first_word(rest).len()..].trim_start_matches(is_separator);
        if !rest.starts_with(char::is_alphabetic) {
            return None;
        }
    }
    Some(rest.to_owned())
}

/// Returns the letter of a subject such as `b` or `b1`. In `t1`, the letter stands for "test".
fn letter_of(subject: &str) -> Option<char> {
    first_word(subject).parse().ok().filter(|&letter| letter != 't')
}

/// Returns the letter of a name such as `a`, `c2` or `1800a`.
fn problem_letter(name: &str) -> Option<char> {
    name.trim_matches(char::is_numeric).parse::<char>().ok().filter(|c| c.is_alphabetic())
}

fn is_problem_letter(name: &str) -> bool {
    problem_letter(name).is_some()
}

fn first_word(text: &str) -> &str {
    text.split(|c: char| !c.is_alphabetic()).next().unwrap_or_default()
}

fn is_separator(c: char) -> bool {
    !c.is_alphanumeric()
}

fn lowercase_stem(path: &Path) -> String {
    path.file_stem().unwrap_or_default().to_string_lossy().to_lowercase()
}
