//! What C and C++ sources include.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::path::{Component, Path, PathBuf};

use super::language::{Language, has_extension};

/// What follows the `#` on each line that starts with one.
pub fn directives(source: &str) -> impl Iterator<Item = &str> {
    source.lines().filter_map(|line| Some(line.trim_start().strip_prefix('#')?.trim_start()))
}

pub fn included(directive: &str) -> Option<&str> {
    directive
        .strip_prefix("include")?
        .trim_start()
        .strip_prefix(['"', '<'])?
        .split(['"', '>'])
        .next()
}

pub fn included_by(source: &Path, content: &[u8]) -> Vec<PathBuf> {
    let folder = source.parent().unwrap_or(source);
    directives(&String::from_utf8_lossy(content))
        .filter_map(included)
        .map(|name| folder.join(name))
        .collect()
}

/// Without `.` and `..`, and with the slashes of Windows turned round. Absent if it leads outside.
fn plain(path: &Path) -> Option<PathBuf> {
    let mut plain = PathBuf::new();
    for step in Path::new(&path.to_string_lossy().replace('\\', "/")).components() {
        match step {
            Component::Normal(name) => plain.push(name),
            Component::CurDir => {}
            Component::ParentDir if plain.pop() => {}
            _ => return None,
        }
    }
    Some(plain)
}

/// The compiler looks here last, so that these hide no header that it would have found.
const LAST_RESORT: &str = ".headers";

/// A project's own build finds headers in `include/`, and on Windows in any letter case. For each
/// that ours might miss, this adds a file of the expected name that includes the real one.
pub fn add_forwarders(files: &mut BTreeMap<PathBuf, Vec<u8>>, main: &Path, language: &Language) {
    /// Of one file. It bounds the work on a source that has nothing else.
    const MOST_INCLUDES: usize = 200;
    let is_header = |name: &&PathBuf| has_extension(name, &language.headers);
    let project = Project {
        headers: files.keys().filter(is_header).map(|name| (lowered(name), name.clone())).collect(),
        home: main.parent().unwrap_or(main),
    };
    let sources = files.iter().filter(|(name, _)| is_header(name) || language.is_source(name));
    let mut found = Vec::new();
    for (source, content) in sources.filter(|_| !project.headers.is_empty()) {
        let text = String::from_utf8_lossy(content);
        let includes =
            directives(&text).filter(|line| included(line).is_some()).take(MOST_INCLUDES);
        found.extend(includes.filter_map(|directive| project.forwarder(source, directive)));
    }
    for (place, real) in found {
        let holds_files =
            files.range(place.clone()..).next().is_some_and(|(file, _)| file.starts_with(&place));
        if !holds_files && !place.ancestors().any(|above| files.contains_key(above)) {
            let up = "../".repeat(place.iter().count() - 1);
            files.insert(place, format!("#include \"{up}{}\"\n", real.display()).into_bytes());
        }
    }
}

fn lowered(path: &Path) -> PathBuf {
    path.to_string_lossy().to_lowercase().into()
}

struct Project<'a> {
    /// Each header's name in lower case, and as it is.
    headers: Vec<(PathBuf, PathBuf)>,
    /// The folder of the main file.
    home: &'a Path,
}

impl Project<'_> {
    /// Where a forwarder goes for an `#include` in `source`, and the header that is meant.
    fn forwarder(&self, source: &Path, directive: &str) -> Option<(PathBuf, PathBuf)> {
        let (folder, name) = (source.parent()?, included(directive)?);
        let (beside, end) = (plain(&folder.join(name))?, plain(name.as_ref()));
        let (whole, low_end) = (lowered(&beside), end.as_deref().map(lowered));
        let fitting = self.headers.iter().filter(|(header, _)| {
            *header == whole || low_end.as_ref().is_some_and(|end| header.ends_with(end))
        });
        let at_home = self.home.join(name);
        let shared = |real: &Path| real.iter().zip(folder).take_while(|(a, b)| a == b).count();
        let (_, real) = fitting.min_by_key(|(header, real)| {
            (
                *real != beside,
                *header != whole,
                *real != at_home,
                Reverse(shared(real)),
                header.iter().count(),
            )
        })?;
        // `"search.h"` means the project's own, while `"math.h"` need not mean its `Math.h`.
        let is_surely_meant = real.ends_with(name) && directive.contains(&format!("\"{name}\""));
        let place = match end {
            // To the compiler, a backslash is a letter of the name.
            _ if name.contains('\\') => folder.join(name),
            Some(end) if !is_surely_meant => Path::new(LAST_RESORT).join(end),
            _ => beside,
        };
        let is_inside = place.components().all(|step| matches!(step, Component::Normal(_)));
        is_inside.then(|| (place, real.clone()))
    }
}
