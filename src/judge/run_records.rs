//! The recorded results of the runs on one problem, which `verify --incremental` uses again.
//! `run_keys.rs` makes their keys.

use std::fmt::{self, Display};
use std::io;
use std::sync::{Arc, OnceLock};

use parking_lot::Mutex;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::model::units::KIB;
use crate::model::{Data, Digest, Error, Result, count_of};
use crate::storage::{Cache, CacheArea, FileDigests, PinnedFiles, RecordStore};

/// A larger output gets a cache entry of its own.
const MAX_INLINE_OUTPUT: u64 = 4 * KIB;
/// The name of the file in such an entry.
const OUTPUT_FILE: &str = "output";

/// How many runs were needed. A run is one program on one input, with the check of its output.
#[derive(Clone, Copy, Default)]
pub struct RunCounts {
    /// The runs whose recorded results were used.
    pub reused: usize,
    pub performed: usize,
}

impl RunCounts {
    pub fn total(self) -> usize {
        self.reused + self.performed
    }
}

impl Display for RunCounts {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "reused {} of {}", self.reused, count_of(self.total(), "run"))
    }
}

/// An output of any size, as a part of a record.
#[derive(Serialize, Deserialize)]
pub enum RecordedOutput {
    Inline(Vec<u8>),
    /// The key of the cache entry that has it.
    InCache(String),
}

pub struct RunRecords {
    cache: Arc<Cache>,
    pub(super) store: RecordStore,
    files: FileDigests,
    /// The large outputs that are in use, if there are any.
    pinned: OnceLock<Option<PinnedFiles>>,
    counts: Mutex<RunCounts>,
}

impl RunRecords {
    /// Opens the records called `name`. Without `reuses`, results are only added to them.
    pub(super) fn open(cache: &Arc<Cache>, name: Digest, reuses: bool) -> Self {
        let mut store = RecordStore::open(cache.clone(), name);
        if reuses {
            store.load();
        }
        Self {
            cache: cache.clone(),
            store,
            files: FileDigests::default(),
            pinned: OnceLock::new(),
            counts: Mutex::default(),
        }
    }

    /// Returns the result that is recorded under `key`, or else that of `run`. A new result is
    /// recorded if `is_reusable` is true of it.
    pub fn reuse_or_run<T: Serialize + DeserializeOwned>(
        &self,
        key: Digest,
        run: impl FnOnce() -> Result<T>,
        is_reusable: impl FnOnce(&T) -> bool,
    ) -> Result<T> {
        if let Some(result) = self.reuse(key, Some) {
            return Ok(result);
        }
        let result = run()?;
        self.add_run(key, is_reusable(&result).then_some(&result));
        Ok(result)
    }

    /// Returns what `restore` makes of the record under `key`, and then counts one run as reused.
    pub fn reuse<R: DeserializeOwned, T>(
        &self,
        key: Digest,
        restore: impl FnOnce(R) -> Option<T>,
    ) -> Option<T> {
        let result = restore(self.store.get(key)?)?;
        self.count_reused(1);
        Some(result)
    }

    /// Counts one run as performed. Its `record` replaces any under `key`, even if it is `None`.
    pub fn add_run<R: Serialize>(&self, key: Digest, record: Option<&R>) {
        self.counts.lock().performed += 1;
        self.store.set(key, record);
    }

    pub(super) fn count_reused(&self, runs: usize) {
        self.counts.lock().reused += runs;
    }

    pub fn counts(&self) -> RunCounts {
        *self.counts.lock()
    }

    /// Returns `None` if the output cannot be kept.
    pub fn keep_output(&self, output: &Data) -> Option<RecordedOutput> {
        if output.size() <= MAX_INLINE_OUTPUT {
            return output.head(u64::MAX).ok().map(RecordedOutput::Inline);
        }
        let key = format!("output-{}", output.digest().ok()?);
        self.cache.store_file(CacheArea::Problems, &key, OUTPUT_FILE, output).ok()?;
        Some(RecordedOutput::InCache(key))
    }

    /// Returns `None` if the output is no longer in the cache. It can be read for as long as the
    /// records exist.
    pub fn restore_output(&self, output: RecordedOutput) -> Option<Data> {
        let key = match output {
            RecordedOutput::Inline(bytes) => return Some(bytes.into()),
            RecordedOutput::InCache(key) => key,
        };
        let entry = self.cache.find(CacheArea::Problems, &key).ok()??;
        let pinned = self.pinned.get_or_init(|| self.cache.pinned_files().ok()).as_ref()?;
        Some(Data::File { path: pinned.pin(&entry, OUTPUT_FILE).ok()?, text: false })
    }

    /// Writes the new records to the cache. It refuses if a file that went into a key has changed,
    /// because a run may then have read something other than what its key says.
    pub fn save(&self) -> Result<()> {
        match self.files.changed_file() {
            Some(path) => Err(Error::system(format!("{} changed meanwhile", path.display()))),
            None => self.store.save(),
        }
    }
}

/// Returns the digest of `data`. With `records`, a file is hashed once at most, and is watched for
/// changes until they are saved.
pub(super) fn digest_of(records: Option<&RunRecords>, data: &Data) -> io::Result<Digest> {
    match records {
        Some(records) => records.files.digest(data, &records.store),
        None => data.digest(),
    }
}
