//! Collects the folders and the files that make up a library.
//!
//! They come only from the machine's own `languages.yaml` and from a `UserLibrary`. The flags of a
//! problem or of a request are never looked at, so they cannot show a folder to the compiler.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use crate::language::{IncludeFlag, IncludeKind, Language, include_flags};
use crate::model::UserLibrary;

/// Every compiler can read this folder, so a flag that names a part of it needs nothing from us.
const SYSTEM_HEADERS: &str = "/usr/include";

pub struct SearchEntry {
    pub kind: IncludeKind,
    /// The real path of a folder, the absolute path of a file, or the name of a file that the
    /// compiler is to search for.
    pub path: PathBuf,
    /// The flag that it came from, unless it came from the environment.
    pub flag: Option<IncludeFlag>,
}

/// Returns the entries in the order in which the compiler uses them. `configured` are the language's
/// flags in `languages.yaml`. A folder that does not exist is left out.
pub fn search_entries(
    language: &Language,
    configured: &[String],
    user: Option<&UserLibrary>,
) -> Vec<SearchEntry> {
    let Some(own_variable) = variable_of(language) else { return Vec::new() };
    let mut entries = Vec::new();
    for (flag, _) in include_flags(configured) {
        // A relative path in `languages.yaml` means a folder of the program.
        if flag.expanded_path().is_absolute() || !flag.kind.is_folder() {
            entries.extend(entry_of_flag(flag, Path::new("/")));
        }
    }
    if let Some(user) = user {
        let flags = include_flags(&user.flags).into_iter();
        entries.extend(flags.filter_map(|(flag, _)| entry_of_flag(flag, &user.current_folder)));
        entries.extend(entries_of_variable(user, "CPATH", IncludeKind::Folder));
        entries.extend(entries_of_variable(user, own_variable, IncludeKind::SystemFolder));
    }
    entries.sort_by_key(|entry| entry.kind);
    entries
}

/// Returns the library's folders that a language of `languages.yaml` names in its `flags`.
pub fn configured_folders(language: &Language) -> Vec<PathBuf> {
    let entries = search_entries(language, &language.flags, None).into_iter();
    entries.filter(|entry| entry.kind.is_folder()).map(|entry| entry.path).collect()
}

/// Returns the variable that gcc reads for this language alone, or `None` if the language is
/// neither C nor C++. Other compilers have an `-I` that means something else.
fn variable_of(language: &Language) -> Option<&'static str> {
    let builds = |name: &str| language.takes_flags() && language.is_source(name.as_ref());
    if ["a.cpp", "a.cc", "a.cxx"].into_iter().any(builds) {
        return Some("CPLUS_INCLUDE_PATH");
    }
    builds("a.c").then_some("C_INCLUDE_PATH")
}

fn entry_of_flag(flag: IncludeFlag, current_folder: &Path) -> Option<SearchEntry> {
    let path = if flag.kind.is_folder() {
        flag.real_folder(current_folder).filter(|folder| !folder.starts_with(SYSTEM_HEADERS))?
    } else {
        // The compiler looks for the file in the current folder, and then as for any header.
        let in_current_folder = current_folder.join(flag.expanded_path());
        if in_current_folder.is_file() { in_current_folder } else { flag.expanded_path() }
    };
    Some(SearchEntry { kind: flag.kind, path, flag: Some(flag) })
}

/// As in gcc, an empty element means the current folder, but an empty variable means nothing.
fn entries_of_variable(user: &UserLibrary, name: &str, kind: IncludeKind) -> Vec<SearchEntry> {
    let value: Option<&OsString> = user.variables.get(name).filter(|value| !value.is_empty());
    let elements = value.into_iter().flat_map(std::env::split_paths);
    let folders =
        elements.filter_map(|path| IncludeFlag { kind, path }.real_folder(&user.current_folder));
    folders.map(|path| SearchEntry { kind, path, flag: None }).collect()
}
