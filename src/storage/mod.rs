//! Files that ojudge writes and reads back: atomic writes, the cache, and archives.

mod archive;
mod cache;
mod file_digests;
mod manifest;
mod records;
mod tar;
mod write;
pub mod zip;

use std::path::PathBuf;

pub use archive::{archive_stem, decode_name, unpack_archive};
pub use cache::{Cache, CacheArea, CacheEntry, PinnedFiles};
pub use file_digests::FileDigests;
pub use records::RecordStore;
#[cfg(feature = "server")]
pub use write::UNFINISHED_PREFIX;
pub use write::{create_file, remove_unfinished_files, write_atomically, write_new, write_report};

/// Returns ojudge's folder under the one that the XDG environment variable `variable` names. If
/// the variable is not set, the folder `fallback` in the user's home takes its place.
pub fn user_folder(variable: &str, fallback: &str) -> Option<PathBuf> {
    let base = match std::env::var_os(variable).map(PathBuf::from) {
        Some(named) if named.is_absolute() => named,
        _ => std::env::home_dir()?.join(fallback),
    };
    Some(base.join("ojudge"))
}

/// Returns whether a file of this name is hidden, is a backup, or was left by an editor, an
/// archiver or a file manager.
pub fn is_junk_name(name: &str) -> bool {
    ["__MACOSX", "Thumbs.db", "desktop.ini"].contains(&name)
        || name.starts_with(['.', '#'])
        || name.starts_with("~$")
        || ["~", ".bak", ".swp", ".orig"].iter().any(|end| name.ends_with(end))
}
