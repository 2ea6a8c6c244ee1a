//! The cache: bounded in size, safe for many processes at once, and safe to delete.
//!
//! An entry is a folder. It is filled under a temporary name and renamed into place, so it is
//! whole or absent. Its users hold a shared lock on it, and only an entry that can be locked
//! exclusively is evicted.

use std::fs::{self, DirBuilder, File};
use std::io;
use std::os::unix::fs::{DirBuilderExt, MetadataExt};
use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Duration, SystemTime};

use rustix::fs::{Access, access};

use super::user_folder;
use crate::model::units::{GIB, MIB};
use crate::model::{Context, Error, Result};

const UNFINISHED: &str = ".unfinished-";
/// An unfinished entry of this age belongs to a process that was killed.
const ABANDONED_AFTER: Duration = Duration::from_secs(3600);

/// A part of the cache, with a size bound of its own.
#[derive(Clone, Copy)]
pub enum CacheArea {
    Builds,
    /// Outputs of failed tests.
    Outputs,
    /// Unpacked problems, and generated inputs.
    Problems,
    Toolchains,
}

impl CacheArea {
    fn name_and_capacity(self) -> (&'static str, u64) {
        match self {
            Self::Builds => ("builds", 2 * GIB),
            Self::Outputs => ("outputs", 256 * MIB),
            Self::Problems => ("problems", 4 * GIB),
            Self::Toolchains => ("toolchains", 16 * MIB),
        }
    }
}

/// An entry that stays in the cache while this value lives.
#[derive(Debug)]
pub struct CacheEntry {
    path: PathBuf,
    _lock: File,
}

impl CacheEntry {
    pub fn path(&self) -> &Path {
        &self.path
    }
}

#[derive(Default)]
pub struct Cache {
    root: OnceLock<Result<PathBuf>>,
    /// Bytes that each shelf may grow by before it is measured again.
    headroom: [AtomicU64; 4],
}

impl Cache {
    pub fn root(&self) -> Result<&Path> {
        self.root.get_or_init(find_root).as_deref().map_err(Error::clone)
    }

    fn shelf(&self, shelf: CacheArea) -> Result<PathBuf> {
        Ok(self.root()?.join(shelf.name_and_capacity().0))
    }

    /// Where the entry for `key` is, or would be.
    pub fn place(&self, shelf: CacheArea, key: &str) -> Result<PathBuf> {
        Ok(self.shelf(shelf)?.join(key))
    }

    pub fn find(&self, shelf: CacheArea, key: &str) -> Result<Option<CacheEntry>> {
        let path = self.place(shelf, key)?;
        let Ok(lock) = File::open(&path) else { return Ok(None) };
        // A file system without locks still works; it only loses the protection from eviction.
        _ = lock.lock_shared();
        let identity = |file: io::Result<fs::Metadata>| file.ok().map(|file| file.ino());
        if identity(lock.metadata()) != identity(path.metadata()) {
            return Ok(None);
        }
        _ = lock.set_modified(SystemTime::now());
        Ok(Some(CacheEntry { path, _lock: lock }))
    }

    /// The entry for `key`. If there is none, `fill` writes it into an empty folder.
    pub fn store(
        &self,
        shelf: CacheArea,
        key: &str,
        fill: impl FnOnce(&Path) -> Result<()>,
    ) -> Result<CacheEntry> {
        if let Some(entry) = self.find(shelf, key)? {
            return Ok(entry);
        }
        let folder = self.shelf(shelf)?;
        let writing = || format!("cannot write to the cache in {}", folder.display());
        fs::create_dir_all(&folder).or_system_error(writing)?;
        let unfinished = tempfile::Builder::new()
            .prefix(UNFINISHED)
            .tempdir_in(&folder)
            .or_system_error(writing)?;
        fill(unfinished.path())?;
        let size = tree_size(unfinished.path());
        // This fails when another process has just stored the same entry, which serves as well.
        let renamed = fs::rename(&unfinished, folder.join(key));
        let Some(entry) = self.find(shelf, key)? else {
            return renamed.and(Err(io::ErrorKind::NotFound.into())).or_system_error(writing);
        };
        let headroom = &self.headroom[shelf as usize];
        if headroom
            .fetch_update(Ordering::Relaxed, Ordering::Relaxed, |left| left.checked_sub(size))
            .is_err()
        {
            let capacity = shelf.name_and_capacity().1;
            headroom.store(capacity / 16, Ordering::Relaxed);
            evict(&folder, capacity - capacity / 16);
        }
        Ok(entry)
    }
}

fn find_root() -> Result<PathBuf> {
    let prepare = |folder: &Path| -> io::Result<PathBuf> {
        DirBuilder::new().recursive(true).mode(0o700).create(folder)?;
        access(folder, Access::WRITE_OK)?;
        let real = folder.canonicalize()?;
        if real.as_os_str().as_encoded_bytes().contains(&b':') {
            return Err(io::Error::other("Java and Python cannot use a path that has a colon"));
        }
        Ok(real)
    };
    if let Some(chosen) = std::env::var_os("OJUDGE_CACHE").filter(|chosen| !chosen.is_empty()) {
        return prepare(chosen.as_ref())
            .or_system_error(|| format!("cannot use OJUDGE_CACHE, which is {}", chosen.display()));
    }
    user_folder("XDG_CACHE_HOME", ".cache")
        .and_then(|usual| prepare(&usual).ok())
        .map(Ok)
        .unwrap_or_else(|| {
            // Containers often run a user who has no home.
            let user = rustix::process::geteuid().as_raw();
            let folder = std::env::temp_dir().join(format!("ojudge-cache-{user}"));
            let is_private = |found: fs::Metadata| {
                found.is_dir() && found.uid() == user && found.mode() & 0o077 == 0
            };
            prepare(&folder)
                .ok()
                .filter(|_| folder.symlink_metadata().is_ok_and(is_private))
                .ok_or_else(|| {
                    Error::fault("found no folder for the cache")
                        .help("set OJUDGE_CACHE to a folder that you can write to")
                })
        })
}

fn tree_size(folder: &Path) -> u64 {
    let files = walkdir::WalkDir::new(folder).into_iter().flatten();
    files.filter_map(|entry| entry.metadata().ok()).map(|file| file.len().max(4096)).sum()
}

/// Removes the entries that were used longest ago, until the rest fit in `capacity`.
fn evict(shelf: &Path, capacity: u64) {
    let entries = fs::read_dir(shelf).into_iter().flatten().flatten();
    let mut entries: Vec<(Duration, PathBuf)> = entries
        .filter_map(|entry| {
            Some((
                entry.metadata().ok()?.modified().ok()?.elapsed().unwrap_or_default(),
                entry.path(),
            ))
        })
        .collect();
    entries.sort();
    let mut total = 0;
    for (age, path) in entries {
        if path.file_name().is_some_and(|name| name.to_string_lossy().starts_with(UNFINISHED)) {
            if age > ABANDONED_AFTER {
                _ = fs::remove_dir_all(path);
            }
            continue;
        }
        total += tree_size(&path);
        if total > capacity
            && let Ok(lock) = File::open(&path)
            && lock.try_lock().is_ok()
            && let Ok(bin) = tempfile::Builder::new().prefix(UNFINISHED).tempdir_in(shelf)
        {
            _ = fs::rename(&path, bin.path().join("evicted"));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn eviction_takes_the_oldest_entries_that_nobody_holds() {
        let root = tempfile::tempdir().unwrap();
        let cache = Cache { root: Ok(root.path().to_owned()).into(), ..Cache::default() };
        let store = |key: &str, age: u64| {
            let fill =
                |folder: &Path| fs::write(folder.join("file"), [0; 100_000]).or_system_error(|| "");
            let entry = cache.store(CacheArea::Builds, key, fill).unwrap();
            entry._lock.set_modified(SystemTime::now() - Duration::from_secs(age)).unwrap();
            entry
        };
        let _held = store("held", 300);
        drop([store("old", 200), store("new", 100)]);
        evict(&root.path().join("builds"), 150_000);
        let kept =
            ["held", "old", "new"].map(|key| cache.find(CacheArea::Builds, key).unwrap().is_some());
        assert_eq!(kept, [true, false, true]);
    }
}
