//! A set of small values by key, which is kept in one entry of the cache.
//!
//! The entry is read whole and replaced whole. A key must cover all that its value depends on, so a
//! value is right whichever process stored it. Damage, or two processes that save at once, can
//! therefore only make values go missing.

use std::collections::{HashMap, HashSet};
use std::fs;
use std::sync::Arc;

use parking_lot::Mutex;
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::cache::{Cache, CacheArea};
use crate::model::units::MIB;
use crate::model::{Digest, Error, Result};

/// The name of the file in the cache entry.
const FILE_NAME: &str = "records";
/// A value is dropped when the set has been saved this many times without it being used.
const MAX_UNUSED_SAVES: u8 = 20;
/// Beyond this many bytes, the values that have been unused for longest are dropped.
const MAX_BYTES: u64 = 64 * MIB;
/// About how many bytes a record takes apart from its value.
const BYTES_PER_KEY: u64 = 40;

/// A key, the number of saves since it was last used, and its encoded value.
type StoredRecord<'a> = (Digest, u8, &'a [u8]);

pub struct RecordStore {
    cache: Arc<Cache>,
    entry_key: String,
    /// The encoded values that `get` can find.
    loaded: HashMap<Digest, Vec<u8>>,
    used: Mutex<HashSet<Digest>>,
    /// The new value of each key that has been set, or `None` if it has been removed.
    changes: Mutex<HashMap<Digest, Option<Vec<u8>>>>,
}

impl RecordStore {
    /// Opens the set called `name` for writing. `get` finds nothing until `load` is called.
    pub fn open(cache: Arc<Cache>, name: Digest) -> Self {
        Self {
            cache,
            entry_key: name.to_string(),
            loaded: HashMap::new(),
            used: Mutex::default(),
            changes: Mutex::default(),
        }
    }

    pub fn load(&mut self) {
        let file = self.read_file();
        let records = decode(&file).into_iter();
        self.loaded = records.map(|(key, _, value)| (key, value.to_vec())).collect();
    }

    /// Returns the value that `key` had when the set was loaded.
    pub fn get<T: DeserializeOwned>(&self, key: Digest) -> Option<T> {
        let value = postcard::from_bytes(self.loaded.get(&key)?).ok()?;
        self.used.lock().insert(key);
        Some(value)
    }

    /// Gives `key` a value for later processes, or removes its value.
    pub fn set<T: Serialize>(&self, key: Digest, value: Option<&T>) {
        let encoded = value.and_then(|value| postcard::to_stdvec(value).ok());
        self.changes.lock().insert(key, encoded);
    }

    /// Returns whether `key` has been found or set since the set was opened.
    pub fn has_used(&self, key: Digest) -> bool {
        let was_found = self.used.lock().contains(&key);
        was_found || self.changes.lock().contains_key(&key)
    }

    /// Merges the changes into what the cache has now.
    pub fn save(&self) -> Result<()> {
        let changes = self.changes.lock();
        if changes.is_empty() {
            return Ok(());
        }
        let mut records: Vec<StoredRecord> = Vec::new();
        for (&key, value) in changes.iter() {
            records.extend(value.as_deref().map(|value| (key, 0, value)));
        }
        let mut has_changed = !records.is_empty();
        let file = self.read_file();
        let used = self.used.lock();
        for (key, unused_saves, value) in decode(&file) {
            if changes.contains_key(&key) {
                has_changed = true;
            } else if used.contains(&key) {
                records.push((key, 0, value));
            } else if unused_saves < MAX_UNUSED_SAVES {
                records.push((key, unused_saves + 1, value));
            }
        }
        if !has_changed {
            return Ok(());
        }
        keep_most_recent(&mut records, MAX_BYTES);
        let content = postcard::to_stdvec(&records)
            .map_err(|error| Error::system(format!("cannot encode the results: {error}")))?;
        self.cache.replace_file(CacheArea::Results, &self.entry_key, FILE_NAME, &content.into())
    }

    /// Returns no bytes if the entry is missing or damaged.
    fn read_file(&self) -> Vec<u8> {
        let Ok(Some(entry)) = self.cache.find(CacheArea::Results, &self.entry_key) else {
            return Vec::new();
        };
        fs::read(entry.path().join(FILE_NAME)).unwrap_or_default()
    }
}

fn decode(file: &[u8]) -> Vec<StoredRecord<'_>> {
    postcard::from_bytes(file).unwrap_or_default()
}

fn keep_most_recent(records: &mut Vec<StoredRecord>, max_bytes: u64) {
    records.sort_by_key(|&(_, unused_saves, _)| unused_saves);
    let mut total = 0;
    records.retain(|(_, _, value)| {
        total += BYTES_PER_KEY + value.len() as u64;
        total <= max_bytes
    });
}

#[cfg(test)]
mod tests {
    use super::*;

    fn loaded(cache: &Arc<Cache>) -> RecordStore {
        let mut store = RecordStore::open(cache.clone(), key("name"));
        store.load();
        store
    }

    fn key(name: &str) -> Digest {
        Digest::of_bytes(name)
    }

    #[test]
    fn saving_keeps_what_another_process_has_saved_meanwhile() {
        let root = tempfile::tempdir().unwrap();
        let cache = Arc::new(Cache::in_folder(root.path()));
        let (first, second) = (loaded(&cache), loaded(&cache));
        first.set(key("a"), Some(&1));
        first.set(key("b"), Some(&2));
        second.set::<i32>(key("b"), None);
        second.set(key("c"), Some(&3));
        first.save().unwrap();
        second.save().unwrap();
        let store = loaded(&cache);
        assert_eq!(["a", "b", "c"].map(|name| store.get(key(name))), [Some(1), None, Some(3)]);
    }

    #[test]
    fn a_value_that_is_never_used_is_dropped_in_the_end() {
        let root = tempfile::tempdir().unwrap();
        let cache = Arc::new(Cache::in_folder(root.path()));
        let store = loaded(&cache);
        store.set(key("used"), Some(&1));
        store.set(key("unused"), Some(&2));
        store.save().unwrap();
        for round in 0..=MAX_UNUSED_SAVES {
            assert_eq!(loaded(&cache).get(key("unused")), Some(2));
            let store = loaded(&cache);
            assert_eq!(store.get(key("used")), Some(1));
            store.set(key("other"), Some(&round));
            store.save().unwrap();
        }
        let store = loaded(&cache);
        assert_eq!(["used", "unused"].map(|name| store.get(key(name))), [Some(1), None]);
    }

    #[test]
    fn a_full_set_keeps_the_values_that_were_used_last() {
        let value = [0; 100];
        let mut records: Vec<StoredRecord> =
            vec![(key("old"), 5, &value), (key("new"), 0, &value), (key("middle"), 2, &value)];
        keep_most_recent(&mut records, 300);
        let keys: Vec<Digest> = records.iter().map(|record| record.0).collect();
        assert_eq!(keys, [key("new"), key("middle")]);
    }
}
