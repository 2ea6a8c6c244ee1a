//! The folder `store` in the results, which lets `grade` carry on where an earlier run stopped. It
//! has one file for each student and problem.

use std::fs::{self, File, TryLockError};
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::time::Duration;

use serde::de::IgnoredAny;

use super::stored_result::{FORMAT, StoredResult};
use super::versioned_file::read_versioned;
use crate::judge::Job;
use crate::model::{Context, Digest, Error, Event, Result};
use crate::storage::{remove_unfinished_files, write_atomically};

const FOLDER: &str = "store";
const LOCK_FILE: &str = "lock";

/// While this value exists, no other run of `grade` uses the same results folder.
pub struct ResultStore {
    folder: PathBuf,
    _lock: File,
}

impl ResultStore {
    /// Returns whether `grade` has written to the folder `out` before.
    pub fn exists_in(out: &Path) -> bool {
        out.join(FOLDER).join(LOCK_FILE).exists()
    }

    /// Opens the store in `out`, after waiting for any other run that has it open. It fails without
    /// changing any result if one of them was written by a later release.
    pub fn open(job: &Job, out: &Path) -> Result<Self> {
        if out.is_file() {
            let out = out.display();
            return Err(Error::invalid(format!("{out} is a file, and --out names a folder")));
        }
        let folder = out.join(FOLDER);
        let cannot_write = || format!("cannot write in {}", out.display());
        fs::create_dir_all(&folder).or_system_error(cannot_write)?;
        let lock = File::options().append(true).create(true).open(folder.join(LOCK_FILE));
        let lock = lock.or_system_error(cannot_write)?;
        // On a file system without locks we go ahead. Each file is still replaced in one step.
        let is_taken = || matches!(lock.try_lock(), Err(TryLockError::WouldBlock));
        if is_taken() {
            job.emit(Event::note(format!("waiting for another grading in {}", out.display())));
        }
        while is_taken() {
            job.cancellation().check()?;
            std::thread::sleep(Duration::from_millis(50));
        }
        for entry in fs::read_dir(&folder).or_system_error(cannot_write)?.flatten() {
            if entry.path().extension().is_some_and(|extension| extension == "json") {
                read_versioned::<IgnoredAny>(&entry.path(), FORMAT)?;
            }
        }
        remove_unfinished_files(&folder);
        let store = Self { folder, _lock: lock };
        _ = fs::remove_dir_all(store.scratch_folder());
        fs::create_dir_all(store.scratch_folder()).or_system_error(cannot_write)?;
        Ok(store)
    }

    /// Returns a folder for temporary files, such as unpacked zips. It starts empty, and is removed
    /// when the store is closed.
    pub fn scratch_folder(&self) -> PathBuf {
        self.folder.join("ojudge-work")
    }

    fn path(&self, contestant: &str, problem: &str) -> PathBuf {
        self.folder.join(format!("{}.json", Digest::of_bytes(format!("{contestant}\0{problem}"))))
    }

    pub fn has(&self, contestant: &str, problem: &str) -> bool {
        self.path(contestant, problem).exists()
    }

    pub fn read(&self, contestant: &str, problem: &str) -> Result<Option<StoredResult>> {
        read_versioned(&self.path(contestant, problem), FORMAT)
    }

    pub fn write(&self, result: &StoredResult) -> Result<()> {
        let json = serde_json::to_vec(result).or_system_error(|| "cannot encode a result")?;
        write_atomically(&self.path(&result.contestant, &result.problem), &json.into())
            .map_err(|error| error.help("once that is mended, the same command carries on"))
    }

    pub fn remove(&self, contestant: &str, problem: &str) -> Result<()> {
        match fs::remove_file(self.path(contestant, problem)) {
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(()),
            removed => removed.or_system_error(|| "cannot remove a stored result"),
        }
    }
}

impl Drop for ResultStore {
    fn drop(&mut self) {
        _ = fs::remove_dir_all(self.scratch_folder());
    }
}
