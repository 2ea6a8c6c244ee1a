//! The cache, which is bounded in size, can be shared by many processes, and is safe to delete
//! between runs.
//!
//! Each entry is a folder. It is filled under a temporary name and then renamed, so it is either
//! complete or absent. Whoever uses an entry holds a shared lock on it, and eviction skips any
//! entry that it cannot lock exclusively.
//!
//! An entry is checked against its manifest whenever it is looked up. One that has been damaged is
//! removed, so that it is made again.

use std::fs::{self, DirBuilder, File};
use std::io;
use std::os::unix::fs::{DirBuilderExt, MetadataExt};
use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Duration, SystemTime};

use rustix::fs::{Access, access};
use tempfile::TempDir;

use super::{create_file, manifest, user_folder};
use crate::model::units::{GIB, MIB};
use crate::model::{Context, Data, Error, Result};

/// The names of temporary folders in the cache start with this.
const TEMPORARY_PREFIX: &str = ".unfinished-";
/// A temporary folder of this age that nobody has locked was left by a process that was killed.
const ABANDONED_AFTER: Duration = Duration::from_secs(3600);

/// A part of the cache. Each has its own folder and its own capacity.
#[derive(Clone, Copy)]
pub enum CacheArea {
    /// Compiled programs and precompiled headers.
    Builds,
    /// The outputs of failed tests, for the user to look at.
    Outputs,
    /// Unpacked problems, generated inputs and answers, and derived time limits.
    Problems,
    /// The results that `verify` has recorded.
    Results,
    /// Where each toolchain was found.
    Toolchains,
}

impl CacheArea {
    fn folder_name(self) -> &'static str {
        match self {
            Self::Builds => "builds",
            Self::Outputs => "outputs",
            Self::Problems => "problems",
            Self::Results => "results",
            Self::Toolchains => "toolchains",
        }
    }

    fn capacity(self) -> u64 {
        match self {
            Self::Builds => 2 * GIB,
            Self::Outputs => 256 * MIB,
            Self::Problems => 4 * GIB,
            Self::Results => 512 * MIB,
            Self::Toolchains => 16 * MIB,
        }
    }
}

/// A folder in the cache, which is not evicted while this value exists.
#[derive(Debug)]
pub struct CacheEntry {
    path: PathBuf,
    _lock: File,
}

impl CacheEntry {
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Returns whether the files are still as they were stored.
    pub fn is_intact(&self) -> Result<bool> {
        let key = self.path.file_name().unwrap_or_default().to_string_lossy();
        manifest::is_intact(&self.path, &key).or_system_error(|| "cannot read the cache")
    }
}

/// Hard links to files of the cache, which stay readable even if their entries are evicted.
///
/// A `CacheEntry` holds a file descriptor, and a problem may have more generated tests than a
/// process may have descriptors. This holds one descriptor for any number of files.
#[derive(Debug)]
pub struct PinnedFiles {
    folder: TempDir,
    count: AtomicU64,
    _lock: File,
}

impl PinnedFiles {
    /// Pins the file `name` of `entry`, and returns the path at which it can be read.
    pub fn pin(&self, entry: &CacheEntry, name: &str) -> Result<PathBuf> {
        let original = entry.path.join(name);
        let number = self.count.fetch_add(1, Ordering::Relaxed);
        let pinned = self.folder.path().join(number.to_string());
        // Some file systems have no hard links.
        if fs::hard_link(&original, &pinned).is_err() {
            fs::copy(&original, &pinned).or_system_error(|| "cannot read the cache")?;
        }
        Ok(pinned)
    }
}

/// The default cache is in the folder that the environment names. The folder is not looked for
/// until it is needed, because many commands do not use it.
#[derive(Default)]
pub struct Cache {
    root: OnceLock<PathBuf>,
    /// For each area, how many more bytes may be stored before its size is measured again.
    headroom: [AtomicU64; 5],
}

impl Cache {
    /// Returns a cache in an existing folder.
    #[cfg(test)]
    pub fn in_folder(root: &Path) -> Self {
        Self { root: root.to_owned().into(), ..Self::default() }
    }

    pub fn root(&self) -> Result<&Path> {
        if let Some(root) = self.root.get() {
            return Ok(root);
        }
        let root = find_root()?;
        Ok(self.root.get_or_init(|| root))
    }

    /// Returns the entry for `key`, if there is one that is not damaged.
    pub fn find(&self, area: CacheArea, key: &str) -> Result<Option<CacheEntry>> {
        let path = self.root()?.join(area.folder_name()).join(key);
        let lock = match File::open(&path) {
            Ok(lock) => lock,
            Err(error) => {
                // Something that cannot be opened would keep the entry from being stored again.
                if error.kind() == io::ErrorKind::PermissionDenied || path.is_symlink() {
                    remove_even_if_locked(&path, inode(path.symlink_metadata()));
                }
                return Ok(None);
            }
        };
        // On a file system without locks the cache still works, but may evict entries in use.
        _ = lock.lock_shared();
        // The entry may have been evicted while we waited for the lock.
        let opened = inode(lock.metadata());
        if opened != inode(path.metadata()) {
            return Ok(None);
        }
        let entry = CacheEntry { path, _lock: lock };
        if !entry.is_intact()? {
            remove_even_if_locked(&entry.path, opened);
            return Ok(None);
        }
        // Eviction goes by the time of modification, so this marks the entry as recently used.
        _ = entry._lock.set_modified(SystemTime::now());
        Ok(Some(entry))
    }

    /// Returns the entry for `key`. If there is none, `fill` is called to write it into an empty
    /// folder.
    pub fn store(
        &self,
        area: CacheArea,
        key: &str,
        fill: impl FnOnce(&Path) -> Result<()>,
    ) -> Result<CacheEntry> {
        if let Some(entry) = self.find(area, key)? {
            return Ok(entry);
        }
        let unfinished = self.temporary_folder(area)?;
        fill(unfinished.path())?;
        manifest::write(unfinished.path(), key).or_system_error(|| "cannot write to the cache")?;
        let size = tree_size(unfinished.path());
        // The rename fails if another process has just stored the same entry, which we then use.
        let renamed = fs::rename(&unfinished, unfinished.path().with_file_name(key));
        let Some(entry) = self.find(area, key)? else {
            let cause = renamed.err().unwrap_or_else(|| io::ErrorKind::NotFound.into());
            return Err(cause).or_system_error(|| "cannot write to the cache");
        };
        self.evict_if_due(area, size)?;
        Ok(entry)
    }

    /// Returns the entry for `key`, which holds the single file `name`. If there is no such entry,
    /// it is made with `content`.
    pub fn store_file(
        &self,
        area: CacheArea,
        key: &str,
        name: &str,
        content: &Data,
    ) -> Result<CacheEntry> {
        self.store(area, key, |folder| {
            create_file(&folder.join(name), content).or_system_error(|| "cannot write to the cache")
        })
    }

    /// Saves `data` as a file called `name`, for the user to look at. Returns its path.
    pub fn save_for_user(&self, name: &str, data: &Data) -> Result<PathBuf> {
        let digest = data.digest().or_system_error(|| "cannot write to the cache")?.to_string();
        // The key is short because people read the path. Its first letter keeps an input apart from
        // an output with the same content.
        let key = format!("{}{}", &name[..1], &digest[..11]);
        Ok(self.store_file(CacheArea::Outputs, &key, name, data)?.path().join(name))
    }

    /// Like `store_file`, but first removes any entry for `key`, even if it is in use. Of several
    /// processes that do this at once, any one may win.
    pub fn replace_file(
        &self,
        area: CacheArea,
        key: &str,
        name: &str,
        content: &Data,
    ) -> Result<()> {
        let path = self.root()?.join(area.folder_name()).join(key);
        remove_even_if_locked(&path, inode(path.metadata()));
        self.store_file(area, key, name, content).map(drop)
    }

    /// Returns the folders of the entries whose keys start with `prefix`. They are neither locked nor
    /// checked.
    #[cfg(feature = "server")]
    pub fn paths_of_entries(&self, area: CacheArea, prefix: &str) -> Result<Vec<PathBuf>> {
        let listing = fs::read_dir(self.root()?.join(area.folder_name())).into_iter().flatten();
        let has_prefix =
            |entry: &fs::DirEntry| entry.file_name().to_string_lossy().starts_with(prefix);
        Ok(listing.flatten().filter(has_prefix).map(|entry| entry.path()).collect())
    }

    /// Removes the entry for `key`, unless it is in use.
    pub fn remove(&self, area: CacheArea, key: &str) {
        let Ok(folder) = self.root().map(|root| root.join(area.folder_name())) else { return };
        _ = remove_unless_locked(&folder.join(key), &folder);
    }

    /// Returns an empty set of pinned files.
    pub fn pinned_files(&self) -> Result<PinnedFiles> {
        let folder = self.temporary_folder(CacheArea::Problems)?;
        let lock = File::open(folder.path()).or_system_error(|| "cannot read the cache")?;
        _ = lock.lock_shared();
        Ok(PinnedFiles { folder, count: AtomicU64::new(0), _lock: lock })
    }

    fn temporary_folder(&self, area: CacheArea) -> Result<TempDir> {
        let parent = self.root()?.join(area.folder_name());
        fs::create_dir_all(&parent)
            .and_then(|()| tempfile::Builder::new().prefix(TEMPORARY_PREFIX).tempdir_in(&parent))
            .or_system_error(|| format!("cannot write to the cache in {}", parent.display()))
    }

    /// Accounts for `added` new bytes. Measuring an area is slow, so eviction frees a sixteenth of
    /// the capacity, and does not run again until that much has been added.
    fn evict_if_due(&self, area: CacheArea, added: u64) -> Result<()> {
        let headroom = &self.headroom[area as usize];
        let subtract = |left: u64| left.checked_sub(added);
        if headroom.fetch_update(Ordering::Relaxed, Ordering::Relaxed, subtract).is_err() {
            let margin = area.capacity() / 16;
            headroom.store(margin, Ordering::Relaxed);
            evict(&self.root()?.join(area.folder_name()), area.capacity() - margin);
        }
        Ok(())
    }
}

/// Creates `folder` if necessary, checks that it can hold the cache, and returns its real path.
fn usable_root(folder: &Path) -> io::Result<PathBuf> {
    DirBuilder::new().recursive(true).mode(0o700).create(folder)?;
    access(folder, Access::WRITE_OK)?;
    let real = folder.canonicalize()?;
    if real.as_os_str().as_encoded_bytes().contains(&b':') {
        return Err(io::Error::other("Java and Python cannot use a path that has a colon"));
    }
    Ok(real)
}

fn find_root() -> Result<PathBuf> {
    if let Some(chosen) = std::env::var_os("OJUDGE_CACHE").filter(|chosen| !chosen.is_empty()) {
        return usable_root(chosen.as_ref())
            .or_system_error(|| format!("cannot use OJUDGE_CACHE, which is {}", chosen.display()));
    }
    if let Some(in_home) = user_folder("XDG_CACHE_HOME", ".cache")
        && let Ok(root) = usable_root(&in_home)
    {
        return Ok(root);
    }
    // Containers often run as a user who has no home. Anyone can create folders in the temporary
    // folder, so ours is only trusted if we own it and nobody else can enter it.
    let user = rustix::process::geteuid().as_raw();
    let folder = std::env::temp_dir().join(format!("ojudge-cache-{user}"));
    let is_private =
        |found: fs::Metadata| found.is_dir() && found.uid() == user && found.mode() & 0o077 == 0;
    match usable_root(&folder) {
        Ok(root) if folder.symlink_metadata().is_ok_and(is_private) => Ok(root),
        _ => Err(Error::system("found no folder for the cache")
            .help("set OJUDGE_CACHE to a folder that you can write to")),
    }
}

/// Returns about how much disk space a folder takes. Every file counts as at least one block.
fn tree_size(folder: &Path) -> u64 {
    let files = walkdir::WalkDir::new(folder).into_iter().flatten();
    files.filter_map(|entry| entry.metadata().ok()).map(|file| file.len().max(4096)).sum()
}

/// Removes the least recently used entries of an area, until the rest fit in `capacity`.
fn evict(area_folder: &Path, capacity: u64) {
    let Ok(listing) = fs::read_dir(area_folder) else { return };
    let mut entries: Vec<(Duration, PathBuf)> = Vec::new();
    for entry in listing.flatten() {
        if let Ok(last_used) = entry.metadata().and_then(|folder| folder.modified()) {
            entries.push((last_used.elapsed().unwrap_or_default(), entry.path()));
        }
    }
    entries.sort();
    let mut total = 0;
    for (age, path) in entries {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let should_go = if name.starts_with(TEMPORARY_PREFIX) {
            age > ABANDONED_AFTER
        } else {
            total += tree_size(&path);
            total > capacity
        };
        if should_go {
            _ = remove_unless_locked(&path, area_folder);
        }
    }
}

/// The entry is first moved into a temporary folder, so that nobody finds it half removed.
fn remove_unless_locked(entry: &Path, area_folder: &Path) -> io::Result<()> {
    let lock = File::open(entry)?;
    lock.try_lock()?;
    let trash = tempfile::Builder::new().prefix(TEMPORARY_PREFIX).tempdir_in(area_folder)?;
    fs::rename(entry, trash.path().join("evicted"))
}

fn inode(file: io::Result<fs::Metadata>) -> Option<u64> {
    file.ok().map(|file| file.ino())
}

/// Removes an entry even if it is in use, unless it no longer has the inode `unwanted`. Another
/// process may have found the same damage, and have stored the entry again already.
fn remove_even_if_locked(entry: &Path, unwanted: Option<u64>) {
    let remove = || -> io::Result<()> {
        let area_folder = entry.parent().unwrap_or(entry);
        let area_lock = File::open(area_folder)?;
        _ = area_lock.lock();
        if !entry.is_symlink() && inode(entry.metadata()) != unwanted {
            return Ok(());
        }
        if entry.is_symlink() || !entry.is_dir() {
            return fs::remove_file(entry);
        }
        // The entry takes the place of this empty folder, and is removed with it.
        let trash = tempfile::Builder::new().prefix(TEMPORARY_PREFIX).tempdir_in(area_folder)?;
        fs::rename(entry, trash.path())
    };
    // If this fails, so does storing the entry again, and that is reported.
    _ = remove();
}

#[cfg(test)]
mod tests {
    use super::*;

    fn store_with_age(cache: &Cache, key: &str, seconds: u64) -> CacheEntry {
        let content = Data::from(vec![7; 100_000]);
        let entry = cache.store_file(CacheArea::Problems, key, "file", &content).unwrap();
        entry._lock.set_modified(SystemTime::now() - Duration::from_secs(seconds)).unwrap();
        entry
    }

    fn has(cache: &Cache, key: &str) -> bool {
        cache.find(CacheArea::Problems, key).unwrap().is_some()
    }

    #[test]
    fn eviction_takes_the_oldest_entries_that_nobody_holds() {
        let root = tempfile::tempdir().unwrap();
        let cache = Cache::in_folder(root.path());
        let _held = store_with_age(&cache, "held", 300);
        store_with_age(&cache, "old", 200);
        store_with_age(&cache, "new", 100);
        evict(&root.path().join("problems"), 150_000);
        assert_eq!(["held", "old", "new"].map(|key| has(&cache, key)), [true, false, true]);
    }

    #[test]
    fn a_damaged_entry_is_stored_again_even_while_it_is_held() {
        let root = tempfile::tempdir().unwrap();
        let cache = Cache::in_folder(root.path());
        let damages: [fn(&Path) -> io::Result<()>; 6] = [
            |entry| fs::write(entry.join("file"), [7; 99_999]),
            |entry| fs::remove_file(entry.join("file")),
            |entry| fs::write(entry.join(".manifest"), ""),
            |entry| fs::remove_dir_all(entry).and_then(|()| fs::write(entry, "")),
            |entry| {
                fs::remove_dir_all(entry).and_then(|()| std::os::unix::fs::symlink("gone", entry))
            },
            |entry| {
                fs::remove_dir_all(entry)
                    .and_then(|()| fs::rename(entry.with_file_name("other"), entry))
            },
        ];
        cache.store_file(CacheArea::Problems, "other", "file", &"other".into()).unwrap();
        for damage in damages {
            let held = store_with_age(&cache, "key", 0);
            damage(held.path()).unwrap();
            assert!(!held.is_intact().unwrap());
            let entry = store_with_age(&cache, "key", 0);
            assert_eq!(fs::read(entry.path().join("file")).unwrap(), [7; 100_000]);
        }
    }

    #[test]
    fn a_new_stamp_on_the_same_content_is_no_damage() {
        let root = tempfile::tempdir().unwrap();
        let cache = Cache::in_folder(root.path());
        let file = store_with_age(&cache, "key", 0).path().join("file");
        fs::copy(&file, root.path().join("copy")).unwrap();
        fs::rename(root.path().join("copy"), file).unwrap();
        assert!(has(&cache, "key"));
    }

    #[test]
    fn a_pinned_file_outlasts_its_entry_however_long_it_is_pinned() {
        let root = tempfile::tempdir().unwrap();
        let cache = Cache::in_folder(root.path());
        let pinned = cache.pinned_files().unwrap();
        let path = pinned.pin(&store_with_age(&cache, "input", 0), "file").unwrap();
        pinned._lock.set_modified(SystemTime::now() - 2 * ABANDONED_AFTER).unwrap();
        evict(&root.path().join("problems"), 0);
        assert!(!has(&cache, "input"));
        assert_eq!(fs::read(&path).unwrap(), [7; 100_000]);
        drop(pinned);
        assert!(!path.exists());
    }
}
