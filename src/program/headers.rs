//! What C and C++ sources include.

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

/// A project's own build finds headers in `include/`, and on Windows in any letter case. For each
/// that ours would miss, this gives a file in the expected place that includes the real one.
pub fn forwarders(
    files: &BTreeMap<PathBuf, Vec<u8>>,
    language: &Language,
) -> Vec<(PathBuf, Vec<u8>)> {
    /// Of one file. It bounds the work on a source that has nothing else.
    const MOST_INCLUDES: usize = 200;
    let is_header = |name: &&PathBuf| has_extension(name, &language.headers);
    let lowered = |path: &Path| PathBuf::from(path.to_string_lossy().to_lowercase());
    let headers: Vec<_> =
        files.keys().filter(is_header).map(|name| (lowered(name), name)).collect();
    let forwarder = |source: &Path, name: &str| {
        let folder = source.parent()?;
        let meant = plain(&folder.join(name))?;
        let place = if name.contains('\\') { folder.join(name) } else { meant.clone() };
        let is_taken = |file: &PathBuf| file.starts_with(&place) || place.starts_with(file);
        let (whole, end) = (lowered(&meant), plain(name.as_ref()).map(|end| lowered(&end)));
        let fitting = headers.iter().filter(|(header, _)| {
            *header == whole || end.as_ref().is_some_and(|end| header.ends_with(end))
        });
        let (_, real) =
            fitting.min_by_key(|(header, _)| (*header != whole, header.iter().count()))?;
        let is_inside = place.components().all(|step| matches!(step, Component::Normal(_)));
        let up = "../".repeat(place.iter().count().checked_sub(1)?);
        let text = format!("#include \"{up}{}\"\n", real.display());
        (is_inside && !files.keys().any(is_taken)).then(|| (place.clone(), text.into_bytes()))
    };
    let sources = files.iter().filter(|(name, _)| is_header(name) || language.is_source(name));
    let mut found = Vec::new();
    for (source, content) in sources.filter(|_| !headers.is_empty()) {
        let text = String::from_utf8_lossy(content);
        found.extend(
            directives(&text)
                .filter_map(included)
                .take(MOST_INCLUDES)
                .filter_map(|name| forwarder(source, name)),
        );
    }
    found
}
