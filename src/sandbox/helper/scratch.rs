//! The folder in which a program runs. No run finds anything that an earlier one left there.

use std::fs::{self, File, Permissions};
use std::io;
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use super::Step;

/// Each file counts for this much at least, so that empty ones cannot pile up for free.
const SMALLEST_FILE: u64 = 4096;

pub struct Scratch {
    parent: PathBuf,
    path: PathBuf,
    /// The judge has filled the folder for the coming run.
    lent: bool,
    /// What the judge put there, which is not the program's to pay for.
    preloaded: u64,
}

impl Scratch {
    pub fn new(parent: PathBuf) -> io::Result<Self> {
        Ok(Self { path: create(&parent)?, parent, lent: false, preloaded: 0 })
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn lend(&mut self) -> io::Result<PathBuf> {
        self.renew()?;
        self.lent = true;
        Ok(self.path.clone())
    }

    pub fn begin_run(&mut self) -> io::Result<()> {
        self.preloaded = 0;
        if std::mem::take(&mut self.lent) {
            self.preloaded = self.used();
            return Ok(());
        }
        self.renew()
    }

    /// The bytes that the program has written.
    pub fn used(&self) -> u64 {
        if self.is_untouched() {
            return 0;
        }
        let size = |entry: Result<walkdir::DirEntry, walkdir::Error>| match entry
            .and_then(|e| e.metadata())
        {
            Ok(file) => file.len().max(SMALLEST_FILE),
            Err(error) if error.io_error().is_some_and(|e| e.kind() == io::ErrorKind::NotFound) => {
                0
            }
            // A corner that cannot be measured could hold anything.
            Err(_) => u64::MAX,
        };
        let entries = walkdir::WalkDir::new(&self.path).min_depth(1).into_iter();
        entries.map(size).fold(0, u64::saturating_add).saturating_sub(self.preloaded)
    }

    fn is_untouched(&self) -> bool {
        fs::metadata(&self.path)
            .is_ok_and(|folder| folder.mtime() == 0 && folder.mode() & 0o7777 == 0o700)
    }

    fn renew(&mut self) -> io::Result<()> {
        if !self.is_untouched() {
            let used = std::mem::replace(&mut self.path, create(&self.parent)?);
            remove_tree(&used).step("remove the scratch folder")?;
        }
        Ok(())
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        _ = remove_tree(&self.path);
    }
}

/// A new folder dated at the epoch, so that any change shows, however coarse the clock.
fn create(parent: &Path) -> io::Result<PathBuf> {
    let doing = format!("create a scratch folder in {}", parent.display());
    let folder = tempfile::Builder::new()
        .prefix("ojudge-")
        .permissions(Permissions::from_mode(0o700))
        .tempdir_in(parent)
        .step(&doing)?;
    File::open(&folder)
        .and_then(|folder| folder.set_modified(SystemTime::UNIX_EPOCH))
        .step(&doing)?;
    Ok(folder.keep())
}

/// Removes a tree of any depth and with any permissions, by lifting each folder to the top.
fn remove_tree(root: &Path) -> io::Result<()> {
    if fs::remove_dir(root).is_ok() || !root.is_dir() {
        return Ok(());
    }
    let unlock = |folder: &Path| fs::set_permissions(folder, Permissions::from_mode(0o700));
    unlock(root)?;
    let top = tempfile::tempdir_in(root)?.keep();
    let (mut pending, mut lifted) = (vec![root.to_owned()], 0u64);
    while let Some(folder) = pending.pop() {
        for entry in fs::read_dir(&folder)? {
            let entry = entry?;
            if !entry.file_type()?.is_dir() {
                fs::remove_file(entry.path())?;
            } else if entry.path() != top {
                lifted += 1;
                let target = top.join(lifted.to_string());
                unlock(&entry.path())?;
                fs::rename(entry.path(), &target)?;
                pending.push(target);
            }
        }
    }
    fs::remove_dir_all(root)
}
