//! Hashes each file once, and not at all if an earlier process has recorded its digest.

use std::collections::HashMap;
use std::fs::Metadata;
use std::io;
use std::os::unix::fs::MetadataExt;
use std::path::PathBuf;
use std::time::{Duration, SystemTime};

use parking_lot::Mutex;
use serde::Serialize;

use super::manifest::BOOT_ID;
use super::records::RecordStore;
use crate::model::units::KIB;
use crate::model::{Data, Digest};

/// A smaller file is hashed about as quickly as its record is looked up.
const MIN_RECORDED_SIZE: u64 = 16 * KIB;

/// The files that have been hashed, by their paths and by whether they are read as text.
#[derive(Default)]
pub struct FileDigests(Mutex<HashMap<(PathBuf, bool), (Version, Digest)>>);

/// What changes when a file is edited or replaced. A new hard link does not change it.
#[derive(Clone, Copy, PartialEq, Serialize)]
struct Version {
    device: u64,
    inode: u64,
    size: u64,
    modified: (i64, i64),
}

impl Version {
    fn of(file: &Metadata) -> Self {
        let modified = (file.mtime(), file.mtime_nsec());
        Self { device: file.dev(), inode: file.ino(), size: file.len(), modified }
    }
}

impl FileDigests {
    /// Returns the digest of `data`. That of a file is as it was at the first call.
    pub fn digest(&self, data: &Data, store: &RecordStore) -> io::Result<Digest> {
        #[derive(Serialize)]
        struct FileKey<'a> {
            version: Version,
            /// The time of the last change to the inode, which no program can set back.
            changed: (i64, i64),
            is_text: bool,
            boot_id: &'a str,
        }
        let &Data::File { ref path, text: is_text } = data else { return data.digest() };
        let name = (path.clone(), is_text);
        if let Some(&(_, digest)) = self.0.lock().get(&name) {
            return Ok(digest);
        }
        // Reading the file gives the better error message.
        let Ok(file) = path.metadata() else { return data.digest() };
        let version = Version::of(&file);
        let changed = (file.ctime(), file.ctime_nsec());
        let is_recorded = file.len() >= MIN_RECORDED_SIZE && would_show_a_change(changed);
        let key = is_recorded
            .then(|| Digest::of_key(&FileKey { version, changed, is_text, boot_id: &BOOT_ID }));
        let digest = match key.and_then(|key| store.get(key)) {
            Some(digest) => digest,
            None => {
                let digest = data.digest()?;
                if let Some(key) = key {
                    store.set(key, Some(&digest));
                }
                digest
            }
        };
        Ok(self.0.lock().entry(name).or_insert((version, digest)).1)
    }

    /// Returns a file that has been edited or replaced since it was hashed, if there is one.
    pub fn changed_file(&self) -> Option<PathBuf> {
        let files = self.0.lock();
        let changed = files.iter().find(|((path, _), (version, _))| {
            path.metadata().is_ok_and(|file| Version::of(&file) != *version)
        });
        changed.map(|((path, _), _)| path.clone())
    }
}

/// The clock of a file system advances in steps. This returns whether a file that last changed at
/// the given time would get a later time if it changed now.
fn would_show_a_change((seconds, nanoseconds): (i64, i64)) -> bool {
    let has_whole_seconds = nanoseconds == 0;
    let step = Duration::from_millis(if has_whole_seconds { 2000 } else { 50 });
    let changed = Duration::new(seconds.unsigned_abs(), nanoseconds as u32);
    SystemTime::UNIX_EPOCH.elapsed().is_ok_and(|now| now.saturating_sub(changed) > step)
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use super::*;
    use crate::storage::Cache;

    #[test]
    fn a_file_that_is_edited_after_it_was_hashed_is_noticed() {
        let folder = tempfile::tempdir().unwrap();
        let cache = Arc::new(Cache::in_folder(folder.path()));
        let store = RecordStore::open(cache, Digest::of_bytes(""));
        let path = folder.path().join("input");
        std::fs::write(&path, "1\r\n").unwrap();
        let digests = FileDigests::default();
        for (text, content) in [(true, "1\n"), (false, "1\r\n")] {
            let digest = digests.digest(&Data::File { path: path.clone(), text }, &store);
            assert_eq!(digest.unwrap(), Digest::of_bytes(content));
        }
        assert_eq!(digests.changed_file(), None);
        std::fs::write(&path, "22\r\n").unwrap();
        assert_eq!(digests.changed_file(), Some(path));
    }
}
