//! Files that ojudge writes and reads back.

mod cache;
pub mod zip;

use std::fs::{self, File, Permissions};
use std::io;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

use crate::model::{Context, Data, Result};
pub use cache::{Cache, CacheArea, CacheEntry};

const UNFINISHED: &str = ".ojudge-";

/// Replaces `path` in one step, so that a reader sees the old content or the new, never a part.
pub fn write_atomically(path: &Path, content: &Data) -> Result<()> {
    write_beside(path, content, |file| {
        file.as_file().sync_data()?;
        Ok(file.persist(path)?)
    })
}

/// For a file that can be made again, so it need not outlast a power cut. One that is as it
/// should be is left alone.
pub fn write_report(path: &Path, content: &str) -> Result<()> {
    let is_stream = path.metadata().is_ok_and(|found| !found.is_file() && !found.is_dir());
    if is_stream || path.is_symlink() {
        return fs::write(path, content)
            .or_system_error(|| format!("cannot write {}", path.display()));
    }
    if fs::read(path).is_ok_and(|found| found == content.as_bytes()) {
        return Ok(());
    }
    write_beside(path, &content.into(), |file| Ok(file.persist(path)?))
}

/// Removes what a writer that was killed left in `folder`. No other may be at work there.
pub fn remove_unfinished_files(folder: &Path) {
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        if entry.file_name().to_string_lossy().starts_with(UNFINISHED) {
            _ = fs::remove_file(entry.path());
        }
    }
}

/// Like `write_atomically`, but fails if `path` exists.
pub fn write_new(path: &Path, content: &Data) -> Result<()> {
    write_beside(path, content, |file| {
        file.as_file().sync_data()?;
        Ok(file.persist_noclobber(path)?)
    })
}

fn write_beside(
    path: &Path,
    content: &Data,
    put_in_place: impl FnOnce(NamedTempFile) -> io::Result<File>,
) -> Result<()> {
    let write = || -> io::Result<()> {
        let folder = path.parent().unwrap_or(Path::new("."));
        fs::create_dir_all(folder)?;
        let mut file = tempfile::Builder::new()
            .prefix(UNFINISHED)
            .permissions(Permissions::from_mode(0o666))
            .tempfile_in(folder)?;
        content.copy_to(&mut file)?;
        put_in_place(file)?;
        Ok(())
    };
    write().or_system_error(|| format!("cannot write {}", path.display()))
}

/// Creates `path` and the folders above it.
pub fn create_file(path: &Path, content: &Data) -> io::Result<()> {
    path.parent().map(fs::create_dir_all).transpose()?;
    content.copy_to(&mut File::create(path)?)
}

/// The folder that an XDG `variable` names, or `fallback` under the home folder.
pub fn user_folder(variable: &str, fallback: &str) -> Option<PathBuf> {
    let named = std::env::var_os(variable).map(PathBuf::from).filter(|path| path.is_absolute());
    named.or_else(|| Some(std::env::home_dir()?.join(fallback))).map(|base| base.join("ojudge"))
}

/// Whether a file of this name is hidden, a backup, or something that an archiver or editor left.
pub fn is_junk_name(name: &str) -> bool {
    let is_system = ["__MACOSX", "Thumbs.db", "desktop.ini"].contains(&name);
    is_system
        || name.starts_with(['.', '#'])
        || name.starts_with("~$")
        || ["~", ".bak", ".swp", ".orig"].iter().any(|end| name.ends_with(end))
}
