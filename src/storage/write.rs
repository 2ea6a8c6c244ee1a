//! Writes files so that a reader, or a crash, never finds half of one.

use std::fs::{self, File, Permissions, TryLockError};
use std::io;
use std::os::unix::fs::PermissionsExt;
use std::path::Path;

use tempfile::NamedTempFile;

use crate::model::{Context, Data, Result};

/// The name of a file starts with this while the file is being written.
pub const UNFINISHED_PREFIX: &str = ".ojudge-";

/// Replaces `path` in one step, so that a reader sees either the old content or the new.
pub fn write_atomically(path: &Path, content: &Data) -> Result<()> {
    write_through_temporary_file(path, content, File::sync_data, |file| Ok(file.persist(path)?))
}

/// Like `write_atomically`, but fails if `path` exists.
pub fn write_new(path: &Path, content: &Data) -> Result<()> {
    write_through_temporary_file(path, content, File::sync_data, |file| {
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
    write_through_temporary_file(path, &content.into(), |_| Ok(()), |file| Ok(file.persist(path)?))
}

/// Removes the temporary files that a killed process left in `folder`. A file that is being written
/// is locked, and stays.
pub fn remove_unfinished_files(folder: &Path) {
    let Ok(entries) = fs::read_dir(folder) else { return };
    for entry in entries.flatten() {
        if entry.file_name().to_string_lossy().starts_with(UNFINISHED_PREFIX)
            && entry.file_type().is_ok_and(|kind| kind.is_file())
            && !is_locked(&entry.path())
        {
            _ = fs::remove_file(entry.path());
        }
    }
}

fn is_locked(path: &Path) -> bool {
    File::open(path).is_ok_and(|file| matches!(file.try_lock(), Err(TryLockError::WouldBlock)))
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
    sync: fn(&File) -> io::Result<()>,
    rename: impl FnOnce(NamedTempFile) -> io::Result<File>,
) -> Result<()> {
    let fill = |mut file: &File| {
        // Without locks, the file is only at risk from another process that cleans up this folder.
        _ = file.try_lock();
        content.copy_to(&mut file)?;
        sync(file)
    };
    let write = || -> io::Result<()> {
        let folder = path.parent().unwrap_or(Path::new("."));
        fs::create_dir_all(folder)?;
        let mut builder = tempfile::Builder::new();
        builder.prefix(UNFINISHED_PREFIX).permissions(Permissions::from_mode(0o666));
        #[cfg(target_os = "linux")]
        if let Some(file) = fill_before_naming(&builder, folder, fill)? {
            return rename(file).map(drop);
        }
        let file = builder.tempfile_in(folder)?;
        fill(file.as_file())?;
        rename(file).map(drop)
    };
    write().or_system_error(|| format!("cannot write {}", path.display()))
}

/// Fills a file that has no name, so that a killed process leaves nothing behind, and then gives it
/// a temporary name. It returns `None` if the file system cannot do that, or `/proc` is missing.
#[cfg(target_os = "linux")]
fn fill_before_naming(
    builder: &tempfile::Builder,
    folder: &Path,
    fill: impl Fn(&File) -> io::Result<()>,
) -> io::Result<Option<NamedTempFile>> {
    use std::os::fd::AsRawFd;

    use rustix::fs::{AtFlags, CWD, Mode, OFlags, linkat, open};

    let flags = OFlags::TMPFILE | OFlags::WRONLY | OFlags::CLOEXEC;
    // The folder of a bare file name is the empty path.
    let opened = open(Path::new(".").join(folder), flags, Mode::from_raw_mode(0o666));
    let Ok(file) = opened.map(File::from) else { return Ok(None) };
    fill(&file)?;
    let unnamed = format!("/proc/self/fd/{}", file.as_raw_fd());
    let named = builder.make_in(folder, |name| {
        linkat(CWD, &unnamed, CWD, name, AtFlags::SYMLINK_FOLLOW)?;
        file.try_clone()
    });
    Ok(named.ok())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn cleaning_up_spares_a_file_that_is_being_written() {
        let folder = tempfile::tempdir().unwrap();
        let (abandoned, path) = (folder.path().join(".ojudge-a1b2c3"), folder.path().join("new"));
        fs::write(&abandoned, "").unwrap();
        let clean_up_and_rename = |file: NamedTempFile| {
            remove_unfinished_files(folder.path());
            Ok(file.persist(&path)?)
        };
        write_through_temporary_file(&path, &"text".into(), File::sync_data, clean_up_and_rename)
            .unwrap();
        assert_eq!(fs::read(&path).unwrap(), b"text");
        assert!(!abandoned.exists());
    }
}
