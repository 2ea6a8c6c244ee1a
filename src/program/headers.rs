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
pub fn add_forwarders(files: &mut BTreeMap<PathBuf, Vec<u8>>, language: &Language) {
    /// Of one file. It bounds the work on a source that has nothing else.
    const MOST_INCLUDES: usize = 200;
    let is_header = |name: &&PathBuf| has_extension(name, &language.headers);
    let headers: Vec<_> =
        files.keys().filter(is_header).map(|name| (lowered(name), name.clone())).collect();
    let sources = files.iter().filter(|(name, _)| is_header(name) || language.is_source(name));
    let mut found = Vec::new();
    for (source, content) in sources.filter(|_| !headers.is_empty()) {
        let text = String::from_utf8_lossy(content);
        let names = directives(&text).filter_map(included).take(MOST_INCLUDES);
        found.extend(names.filter_map(|name| forwarder(source, name, &headers)));
    }
    for (place, real) in found {
        let is_taken =
            files.range(place.clone()..).next().is_some_and(|(file, _)| file.starts_with(&place))
                || place.ancestors().any(|above| files.contains_key(above));
        if !is_taken {
            let up = "../".repeat(place.iter().count() - 1);
            files.insert(place, format!("#include \"{up}{}\"\n", real.display()).into_bytes());
        }
    }
}

fn lowered(path: &Path) -> PathBuf {
    path.to_string_lossy().to_lowercase().into()
}

/// Where the compiler will look for `name`, and which of `headers` is meant. Each of those comes
/// with its name in lower case.
fn forwarder(
    source: &Path,
    name: &str,
    headers: &[(PathBuf, PathBuf)],
) -> Option<(PathBuf, PathBuf)> {
    let folder = source.parent()?;
    let meant = plain(&folder.join(name))?;
    let (whole, end) = (lowered(&meant), plain(name.as_ref()).map(|end| lowered(&end)));
    let fitting = headers.iter().filter(|(header, _)| {
        *header == whole || end.as_ref().is_some_and(|end| header.ends_with(end))
    });
    let shared =
        |real: &Path| real.iter().zip(folder).take_while(|(one, other)| one == other).count();
    let (_, real) = fitting.min_by_key(|(header, real)| {
        (*real != meant, *header != whole, Reverse(shared(real)), header.iter().count())
    })?;
    // To the compiler, a backslash is a letter of the name.
    let place = match plain(name.as_ref()) {
        _ if name.contains('\\') => Path::new(LAST_RESORT).join(name),
        Some(name) => Path::new(LAST_RESORT).join(name),
        None => meant,
    };
    let is_inside = place.components().all(|step| matches!(step, Component::Normal(_)));
    is_inside.then(|| (place, real.clone()))
}
