//! Writes files so that a reader, or a crash, never finds half of one.

use std::fs::{self, File, Permissions};
use std::io;
use std::os::unix::fs::PermissionsExt;
use std::path::Path;

use tempfile::NamedTempFile;

use crate::model::{Context, Data, Result};

/// The name of a file starts with this while the file is being written.
const UNFINISHED_PREFIX: &str = ".ojudge-";

/// Replaces `path` in one step, so that a reader sees either the old content or the new.
pub fn write_atomically(path: &Path, content: &Data) -> Result<()> {
    write_through_temporary_file(path, content, |file| {
        file.as_file().sync_data()?;
        Ok(file.persist(path)?)
    })
}

/// Like `write_atomically`, but fails if `path` exists.
pub fn write_new(path: &Path, content: &Data) -> Result<()> {
    write_through_temporary_file(path, content, |file| {
        file.as_file().sync_data()?;
        Ok(file.persist_noclobber(path)?)
    })
}

/// Writes a report. A report can be made again, so this does not wait for the disk, and it leaves
/// a file alone that already has the right content. `path` may be a link or a device such as
/// `/dev/stdout`.
pub fn write_report(path: &Path, content: &str) -> Result<()> {
    let is_device = path.metadata().is_ok_and(|found| !found.is_file() && !found.is_dir());
    if is_device || path.is_symlink() {
        return fs::write(path, content)
            .or_system_error(|| format!("cannot write {}", path.display()));
    }
    if fs::read(path).is_ok_and(|found| found == content.as_bytes()) {
        return Ok(());
    }
    write_through_temporary_file(path, &content.into(), |file| Ok(file.persist(path)?))
}

/// Removes the temporary files that a killed process left in `folder`. The caller must know that
/// no other process is writing there.
pub fn remove_unfinished_files(folder: &Path) {
    let Ok(entries) = fs::read_dir(folder) else { return };
    for entry in entries.flatten() {
        if entry.file_name().to_string_lossy().starts_with(UNFINISHED_PREFIX) {
            _ = fs::remove_file(entry.path());
        }
    }
}

/// Creates `path` and the folders above it. This is not atomic, so it is for folders that nobody
/// else is reading yet.
pub fn create_file(path: &Path, content: &Data) -> io::Result<()> {
    if let Some(folder) = path.parent() {
        fs::create_dir_all(folder)?;
    }
    content.copy_to(&mut File::create(path)?)
}

fn write_through_temporary_file(
    path: &Path,
    content: &Data,
    rename: impl FnOnce(NamedTempFile) -> io::Result<File>,
) -> Result<()> {
    let write = || -> io::Result<()> {
        let folder = path.parent().unwrap_or(Path::new("."));
        fs::create_dir_all(folder)?;
        let mut file = tempfile::Builder::new()
            .prefix(UNFINISHED_PREFIX)
            .permissions(Permissions::from_mode(0o666))
            .tempfile_in(folder)?;
        content.copy_to(&mut file)?;
        rename(file)?;
        Ok(())
    };
    write().or_system_error(|| format!("cannot write {}", path.display()))
}
