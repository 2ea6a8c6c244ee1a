//! The folder in which a server keeps its SQLite database.

use std::fs::{DirBuilder, File, TryLockError};
use std::os::unix::fs::{DirBuilderExt, OpenOptionsExt};
use std::path::{Path, PathBuf};

use crate::model::{Context, Error, Result};

pub const DATABASE_FILE: &str = "ojudge.db";
const LOCK_FILE: &str = "serve.lock";

/// No other server can use the folder until this is dropped, or the process ends.
pub struct DataFolder {
    /// It is absolute.
    pub path: PathBuf,
    _lock: File,
}

impl DataFolder {
    /// Creates the folder if there is none. What it creates, only its owner can read.
    pub fn open(path: &Path) -> Result<Self> {
        let cannot_use = || format!("cannot use {} as the data folder", path.display());
        DirBuilder::new().recursive(true).mode(0o700).create(path).or_invalid(cannot_use)?;
        let lock = open_private(&path.join(LOCK_FILE)).or_invalid(cannot_use)?;
        match lock.try_lock() {
            Ok(()) => {}
            Err(TryLockError::WouldBlock) => {
                return Err(Error::invalid(format!("another server is using {}", path.display()))
                    .help(
                        "stop it, name another folder with --data, or share a PostgreSQL database",
                    ));
            }
            Err(TryLockError::Error(error)) => return Err(error).or_system_error(cannot_use),
        }
        Ok(Self { path: path.canonicalize().or_invalid(cannot_use)?, _lock: lock })
    }

    pub fn database_file(&self) -> PathBuf {
        self.path.join(DATABASE_FILE)
    }
}

fn open_private(file: &Path) -> std::io::Result<File> {
    File::options().create(true).append(true).mode(0o600).open(file)
}
