//! A file that may be part of a program, and what its name and its text say of it.

use std::path::Path;

use super::names::{Fit, copy_number, is_usual, stem, words};
use super::owners::Owned;
use crate::program::Language;

pub struct Part<'a> {
    pub owned: &'a Owned,
    pub path: &'a Path,
    pub kind: Kind<'a>,
    pub outline: Outline,
    pub problem: Option<usize>,
    /// How its own name fits that problem.
    pub fit: Option<Fit>,
}

#[derive(Clone, Copy)]
pub enum Kind<'a> {
    Source(&'a Language),
    Script,
    /// A header, or a file that describes a project.
    Support,
}

/// Enough of a source to see how files depend on each other, in any of the usual languages.
pub struct Outline {
    /// Without comments and strings.
    code: String,
    /// The lines that bring in other files.
    pub imports: String,
}

impl Outline {
    pub fn of(text: &str) -> Self {
        let (mut code, mut rest) = (String::new(), text);
        while let Some(start) = rest.find(['/', '"', '\'']) {
            code += &rest[..start];
            rest = &rest[start..];
            let line = rest.find('\n').unwrap_or(rest.len());
            let length = match rest.as_bytes() {
                [b'/', b'/', ..] => line,
                [b'/', b'*', ..] => rest[2..].find("*/").map_or(rest.len(), |end| end + 4),
                [b'"', ..] => rest[1..line].find('"').map_or(1, |end| end + 2),
                [b'\'', _, b'\'', ..] => 3,
                _ => 1,
            };
            code.push(' ');
            rest = &rest[length..];
        }
        let is_import = |line: &&str| {
            let is_remark =
                ["//", "# ", "*"].iter().any(|start| line.trim_start().starts_with(start));
            !is_remark
                && ["import", "include", "require", "mod ", "from "]
                    .iter()
                    .any(|word| line.contains(word))
        };
        Self {
            code: code + rest,
            imports: text.lines().filter(is_import).collect::<Vec<_>>().join("\n"),
        }
    }
}

/// What follows each place where `text` has `word` with no letter or digit next to it.
fn after<'a>(text: &'a str, word: &'a str) -> impl Iterator<Item = &'a str> {
    let is_letter = |c: char| c.is_alphanumeric() || c == '_';
    text.match_indices(word).filter_map(move |(at, _)| {
        let rest = &text[at + word.len()..];
        (!text[..at].ends_with(is_letter) && !rest.starts_with(is_letter)).then_some(rest)
    })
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

    /// Higher for a later version of one file.
    pub fn recency(&self) -> (u64, u32) {
        (self.owned.upload, copy_number(stem(self.name())).1)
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

    /// Whether it looks like the contestant's own test of the solution.
    pub fn is_a_test(&self) -> bool {
        let has_word = |name: &str| {
            words(name).iter().any(|word| ["test", "tests", "spec"].contains(&&**word))
        };
        let is_named = has_word(self.base_name())
            || self.base_name().ends_with("Test")
            || self.base_name().starts_with("Test");
        self.fit < Some(Fit::Copy) && !self.owned.is_named_for_owner && is_named
    }

    pub fn has_main_function(&self) -> bool {
        after(&self.outline.code, "main").any(|rest| rest.trim_start().starts_with('('))
    }

    pub fn mentions(&self, other: &Self) -> bool {
        let has_classes = matches!(self.kind, Kind::Source(language) if language.class_files);
        let is_in = |text: &str| after(text, other.base_name()).next().is_some();
        is_in(&self.outline.imports) || has_classes && is_in(&self.outline.code)
    }

    /// Each rule with what it says of a winner. The first on which two candidates differ decides.
    pub fn merits(&self) -> [(u64, &'static str); 8] {
        let name = self.base_name();
        let version =
            name[name.trim_end_matches(|c: char| c.is_ascii_digit()).len()..].parse().unwrap_or(0);
        [
            (matches!(self.kind, Kind::Source(_)).into(), "a source comes before a script"),
            ((!self.is_a_test()).into(), "the other looks like a test"),
            ((self.fit >= Some(Fit::Copy)).into(), "it has the problem's name"),
            (
                u64::from(self.fit.is_some()) * 2 + u64::from(is_usual(name)),
                "its name is more like a solution's",
            ),
            (self.recency().0, "it was uploaded later"),
            (self.recency().1.into(), "it is the later copy"),
            (u64::MAX - self.owned.inner.len() as u64, "it is in a higher folder"),
            (version, "its name ends in the higher number"),
        ]
    }
}
