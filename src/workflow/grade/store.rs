//! The folder `store` in the results, which lets `grade` carry on where an earlier run stopped. It
//! has a file for each student and problem, and for each earlier attempt or source that was tried.

use std::collections::HashSet;
use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};
use std::time::Duration;

use serde::de::IgnoredAny;

use super::stored_result::{FORMAT, StoredResult};
use super::versioned_file::read_versioned;
use crate::judge::Job;
use crate::model::{Context, Digest, Error, Event, Result};
use crate::storage::{remove_unfinished_files, write_atomically};

pub const FOLDER: &str = "store";
const LOCK_FILE: &str = "lock";

/// While this value exists, no other run of `grade` uses the same results folder.
pub struct ResultStore {
    folder: PathBuf,
    /// The folders that did not exist before the store was opened, innermost first.
    created_folders: Vec<PathBuf>,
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
        let missing = folder.ancestors().take_while(|ancestor| !ancestor.exists());
        let created_folders = missing.map(PathBuf::from).collect();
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
        let store = Self { folder, created_folders, _lock: lock };
        _ = fs::remove_dir_all(store.temporary_folder());
        fs::create_dir_all(store.temporary_folder()).or_system_error(cannot_write)?;
        Ok(store)
    }

    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// Returns a folder for temporary files, such as unpacked zips. It starts empty, and is removed
    /// when the store is closed.
    pub fn temporary_folder(&self) -> PathBuf {
        self.folder.join("ojudge-work")
    }

    /// A student can have several results for one problem, such as one for each attempt. `variant`
    /// tells them apart, and is empty for the usual one.
    fn path(&self, contestant: &str, problem: &str, variant: &str) -> PathBuf {
        let mut name = name_prefix(contestant, problem);
        if !variant.is_empty() {
            name += &format!("-{}", Digest::of_bytes(variant));
        }
        self.folder.join(format!("{name}.json"))
    }

    pub fn has(&self, contestant: &str, problem: &str) -> bool {
        self.path(contestant, problem, "").exists()
    }

    pub fn read(
        &self,
        contestant: &str,
        problem: &str,
        variant: &str,
    ) -> Result<Option<StoredResult>> {
        read_versioned(&self.path(contestant, problem, variant), FORMAT)
    }

    pub fn write(&self, result: &StoredResult, variant: &str) -> Result<()> {
        let json = serde_json::to_vec(result).or_system_error(|| "cannot encode a result")?;
        write_atomically(&self.path(&result.contestant, &result.problem, variant), &json.into())
            .map_err(|error| error.help("once that is mended, the same command carries on"))
    }

    /// Removes every result of these contestants for these problems.
    pub fn remove_all<'a>(
        &self,
        contestants: impl Iterator<Item = &'a str>,
        problems: &[&str],
    ) -> Result<()> {
        let prefixes: HashSet<String> = contestants
            .flat_map(|name| problems.iter().map(move |problem| name_prefix(name, problem)))
            .collect();
        let cannot_remove = || "cannot remove a stored result";
        for entry in fs::read_dir(&self.folder).or_system_error(cannot_remove)? {
            let entry = entry.or_system_error(cannot_remove)?;
            let name = entry.file_name().to_string_lossy().into_owned();
            if name.split(['-', '.']).next().is_some_and(|prefix| prefixes.contains(prefix)) {
                fs::remove_file(entry.path()).or_system_error(cannot_remove)?;
            }
        }
        Ok(())
    }

    /// Removes the folders that `open` created, after an error that stops the run before any result
    /// has been stored.
    pub fn discard_if_new(&self) {
        if !self.created_folders.is_empty() {
            _ = fs::remove_dir_all(self.temporary_folder());
            _ = fs::remove_file(self.folder.join(LOCK_FILE));
        }
        for folder in &self.created_folders {
            _ = fs::remove_dir(folder);
        }
    }
}

fn name_prefix(contestant: &str, problem: &str) -> String {
    Digest::of_bytes(format!("{contestant}\0{problem}")).to_string()
}

impl Drop for ResultStore {
    fn drop(&mut self) {
        _ = fs::remove_dir_all(self.temporary_folder());
    }
}
