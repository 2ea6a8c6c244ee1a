//! File names that every judge accepts.

use std::collections::HashSet;

/// The most characters that are kept of a name. It leaves room for a number and an extension.
const MAX_LENGTH: usize = 100;

/// Returns whether the ICPC format allows every part of the relative `path`.
pub fn is_legal_path(path: &str) -> bool {
    path.split('/').all(|name| {
        let is_allowed = |c: char| c.is_ascii_alphanumeric() || "_.-".contains(c);
        (1..256).contains(&name.len())
            && !name.starts_with(['.', '-'])
            && name.chars().all(is_allowed)
    })
}

/// Returns `name` with only ASCII letters, digits, `_` and `-`. It has no dot, so that no part of it
/// is taken for an extension.
pub fn legal_stem(name: &str) -> String {
    let replace = |character: char| match character {
        'a'..='z' | 'A'..='Z' | '0'..='9' | '_' | '-' => character,
        '/' => '-',
        _ => '_',
    };
    let stem: String = name.chars().take(MAX_LENGTH).map(replace).collect();
    if stem.is_empty() || stem.starts_with('-') { format!("_{stem}") } else { stem }
}

/// Returns a legal name for the item at `position` among `count`. Such names sort in the order of
/// their positions, because they start with numbers of the same width.
pub fn numbered(position: usize, count: usize, name: &str) -> String {
    let number = position + 1;
    let width = count.to_string().len();
    if name.is_empty() || name.parse() == Ok(number) {
        return format!("{number:0width$}");
    }
    format!("{number:0width$}-{}", legal_stem(name))
}

/// Hands out names that differ from each other, even on a file system that ignores letter case.
#[derive(Default)]
pub struct UniqueNames(HashSet<String>);

impl UniqueNames {
    pub fn is_free(&self, name: &str) -> bool {
        !self.0.contains(&name.to_lowercase())
    }

    /// Returns `stem` followed by `ending`, with a number between them if that name is taken.
    pub fn take(&mut self, stem: &str, ending: &str) -> String {
        let mut name = format!("{stem}{ending}");
        let mut number = 1;
        while !self.0.insert(name.to_lowercase()) {
            number += 1;
            name = format!("{stem}_{number}{ending}");
        }
        name
    }
}
