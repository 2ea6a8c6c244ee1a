//! Finds the `#include` lines of C and C++ sources, and helps the compiler find the headers.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::path::{Component, Path, PathBuf};

use crate::language::{Language, has_extension};

/// The compile commands search this folder last, so a file in it never hides a header that the
/// compiler would have found anyway.
const FALLBACK_FOLDER: &str = ".headers";
/// Only this many includes of each file are looked at, which bounds the work on a hostile source.
const MAX_INCLUDES: usize = 200;

/// Returns the text after the `#` of each preprocessor line.
pub fn directives(source: &str) -> impl Iterator<Item = &str> {
    source.lines().filter_map(|line| Some(line.trim_start().strip_prefix('#')?.trim_start()))
}

/// If a directive is an include, returns the name between its quotes or angle brackets.
pub fn included_name(directive: &str) -> Option<&str> {
    let operand = directive.strip_prefix("include")?.trim_start();
    operand.strip_prefix(['"', '<'])?.split(['"', '>']).next()
}

/// A project's own build settings may find headers in a folder such as `include/`, and on Windows
/// they are found in any letter case. Our compile command does neither. So for each include that
/// it might miss, this adds a one-line header of the expected name, which includes the real one.
pub fn add_forwarding_headers(
    files: &mut BTreeMap<PathBuf, Vec<u8>>,
    main: &Path,
    language: &Language,
) {
    let is_header = |name: &Path| has_extension(name, &language.headers);
    let headers: Vec<Header> =
        files.keys().filter(|name| is_header(name)).map(|name| Header::new(name)).collect();
    if headers.is_empty() {
        return;
    }
    let main_folder = main.parent().unwrap_or(main);
    let mut forwarders = Vec::new();
    for (source, content) in files.iter() {
        if !is_header(source) && !language.is_source(source) {
            continue;
        }
        let text = String::from_utf8_lossy(content);
        let includes = directives(&text).filter(|directive| included_name(directive).is_some());
        for directive in includes.take(MAX_INCLUDES) {
            forwarders.extend(forwarder_for(directive, source, &headers, main_folder));
        }
    }
    for Forwarder { path, target } in forwarders {
        let is_a_folder =
            files.range(path.clone()..).next().is_some_and(|(file, _)| file.starts_with(&path));
        let is_or_is_below_a_file = path.ancestors().any(|above| files.contains_key(above));
        if !is_a_folder && !is_or_is_below_a_file {
            let to_root = "../".repeat(path.iter().count() - 1);
            files
                .insert(path, format!("#include \"{to_root}{}\"\n", target.display()).into_bytes());
        }
    }
}

struct Header {
    path: PathBuf,
    lowercase_path: PathBuf,
}

impl Header {
    fn new(path: &Path) -> Self {
        Self { path: path.into(), lowercase_path: lowercase(path) }
    }
}

/// A header to be created at `path`, which includes `target`.
struct Forwarder {
    path: PathBuf,
    target: PathBuf,
}

/// Returns the forwarding header for one include in `source`, if it means one of `headers`.
fn forwarder_for(
    directive: &str,
    source: &Path,
    headers: &[Header],
    main_folder: &Path,
) -> Option<Forwarder> {
    let folder = source.parent()?;
    let name = included_name(directive)?;
    let beside_source = normalised(&folder.join(name))?;
    let lowercase_beside_source = lowercase(&beside_source);
    // This is `None` for a name that starts with `..`, which only makes sense beside the source.
    let suffix = normalised(name.as_ref());
    let lowercase_suffix = suffix.as_deref().map(lowercase);
    let matching = headers.iter().filter(|header| {
        header.lowercase_path == lowercase_beside_source
            || lowercase_suffix.as_ref().is_some_and(|end| header.lowercase_path.ends_with(end))
    });
    // The best header is beside the source, then beside the main file, then nearest to the source.
    let beside_main = main_folder.join(name);
    let target = matching.min_by_key(|header| {
        let shared_folders = header.path.iter().zip(folder).take_while(|(a, b)| a == b).count();
        (
            header.path != beside_source,
            header.lowercase_path != lowercase_beside_source,
            header.path != beside_main,
            Reverse(shared_folders),
            header.path.iter().count(),
        )
    })?;
    // An exact name in quotes means the project's header even if the system has one of that name.
    // But `"math.h"` need not mean the project's `Math.h`, so that one goes in the fallback folder.
    let is_surely_meant = target.path.ends_with(name) && directive.contains(&format!("\"{name}\""));
    let path = match suffix {
        // The compiler takes a backslash for an ordinary character of the file name.
        _ if name.contains('\\') => folder.join(name),
        Some(suffix) if !is_surely_meant => Path::new(FALLBACK_FOLDER).join(suffix),
        _ => beside_source,
    };
    let stays_inside = path.components().all(|part| matches!(part, Component::Normal(_)));
    stays_inside.then(|| Forwarder { path, target: target.path.clone() })
}

/// Resolves `.` and `..`, and turns backslashes into slashes. Returns `None` if the path is
/// absolute or leads above its starting point.
fn normalised(path: &Path) -> Option<PathBuf> {
    let mut result = PathBuf::new();
    for part in Path::new(&path.to_string_lossy().replace('\\', "/")).components() {
        match part {
            Component::Normal(name) => result.push(name),
            Component::CurDir => {}
            Component::ParentDir if result.pop() => {}
            _ => return None,
        }
    }
    Some(result)
}

fn lowercase(path: &Path) -> PathBuf {
    path.to_string_lossy().to_lowercase().into()
}
