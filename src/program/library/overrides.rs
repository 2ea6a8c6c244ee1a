//! A library can hide a header that only the system's headers include, such as `<cassert>`. No line
//! of the program leads to that file, so each cache entry lists the names that those headers include.
//! It also lists the names of the library's headers that the compiler read, as a macro may have made them.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use super::include_lines::header_names;
use super::program_library::Library;
use crate::model::{Context, Digest, Result};

/// This file of a cache entry has a digest of the library's headers of those names, and then the names.
const NAMES_FILE: &str = "included-names";

/// Records the names in the cache entry at `entry`. `headers` are the files that the compiler read
/// outside its folder, and `precompiled` is the entry of the precompiled header that it was given.
pub fn record_overrides(
    library: &Library,
    headers: &[PathBuf],
    precompiled: Option<&Path>,
    entry: &Path,
) -> Result<()> {
    let of_precompiled = precompiled.and_then(read_names_file).unwrap_or_default();
    let mut names: BTreeSet<String> = of_precompiled.lines().skip(1).map(Into::into).collect();
    let is_system_header =
        |path: &&PathBuf| !library.access().is_shown_whole(path) && path.is_file();
    for text in headers.iter().filter(is_system_header).flat_map(fs::read) {
        let included = header_names(&text).into_iter().filter(|header| !header.is_quoted);
        names.extend(included.filter_map(|header| header.name.to_str().map(String::from)));
    }
    names.extend(headers.iter().flat_map(|path| library.names_of(path)).map(String::from));
    let state = library.scan_names(names.iter().map(String::as_str)).digest();
    let lines: Vec<String> = std::iter::once(state.to_string()).chain(names).collect();
    fs::write(entry.join(NAMES_FILE), lines.join("\n"))
        .or_system_error(|| "cannot write to the cache")
}

/// If `library` has other headers of the recorded names than the build at `entry` was made with,
/// returns a digest of them.
pub fn changed_overrides(library: &Library, entry: &Path) -> Option<Digest> {
    let text = read_names_file(entry)?;
    let mut lines = text.lines();
    let recorded = lines.next()?;
    Some(library.scan_names(lines).digest()).filter(|current| current.to_string() != recorded)
}

fn read_names_file(entry: &Path) -> Option<String> {
    fs::read_to_string(entry.join(NAMES_FILE)).ok()
}
