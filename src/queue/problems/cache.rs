//! The versions that a worker has fetched and prepared.

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use parking_lot::Mutex;
use tokio::runtime::Handle;

use super::fetch::fetch;
use super::manifest::Manifest;
use super::rebuild::rebuild;
use super::store::RELEASE;
use crate::judge::{Job, PrepareOptions, PreparedProblem, Role, prepare, problem_digest};
use crate::model::units::GIB;
use crate::model::{Digest, Error, Result};
use crate::problem::TestFilter;
use crate::queue::blobs::{self, Transfer};
use crate::queue::database::Database;
use crate::queue::query::query;

/// Each prepared problem keeps a few files open.
const MAX_PROBLEMS: usize = 32;
/// The files of a prepared problem cannot be evicted, so they get only half of their area of the cache.
const MAX_BYTES: u64 = 2 * GIB;

/// The files of a version stay in the cache on disk, which has its own bound, after it is dropped
/// from here.
#[derive(Default)]
pub struct ProblemCache {
    /// The most recently used comes last.
    recent: Mutex<Vec<Arc<CachedVersion>>>,
}

struct CachedVersion {
    version: Digest,
    /// The size of its files, once that is known.
    bytes: AtomicU64,
    /// It is locked while the version is fetched, so that other jobs wait and do not fetch it too.
    prepared: Mutex<Option<Arc<PreparedProblem>>>,
}

impl ProblemCache {
    /// Returns a version that is ready for judging. `unreadable` must be the same in every call.
    ///
    /// The version was ready where it was stored, so any failure is this machine's, and is retryable.
    pub fn get(
        &self,
        job: &Job,
        database: &Database,
        runtime: &Handle,
        unreadable: &[PathBuf],
        version: Digest,
    ) -> Result<Arc<PreparedProblem>> {
        let cached = self.mark_as_used(version);
        let mut prepared = loop {
            job.cancellation().check()?;
            if let Some(locked) = cached.prepared.try_lock_for(Duration::from_millis(100)) {
                break locked;
            }
        };
        if let Some(problem) = prepared.take().filter(|problem| is_intact(problem)) {
            return Ok(prepared.insert(problem).clone());
        }
        let transfer = Transfer { database, runtime, cancellation: job.cancellation() };
        let problem =
            self.fetch_and_prepare(job, transfer, unreadable, &cached).map_err(|error| {
                let Some(cause) = error.diagnostic() else { return error };
                tracing::warn!(%version, %cause, "cannot prepare a problem");
                Error::System(cause.clone().into())
                    .about(format!("this worker cannot prepare version {version} of the problem"))
            })?;
        Ok(prepared.insert(problem.into()).clone())
    }

    fn mark_as_used(&self, version: Digest) -> Arc<CachedVersion> {
        let mut recent = self.recent.lock();
        let cached = match recent.iter().position(|cached| cached.version == version) {
            Some(index) => recent.remove(index),
            None => CachedVersion { version, bytes: 0.into(), prepared: Mutex::default() }.into(),
        };
        recent.push(cached.clone());
        drop_least_recent(&mut recent);
        cached
    }

    fn fetch_and_prepare(
        &self,
        job: &Job,
        transfer: Transfer,
        unreadable: &[PathBuf],
        cached: &CachedVersion,
    ) -> Result<PreparedProblem> {
        let Transfer { database, runtime, .. } = transfer;
        let select =
            query("SELECT release, problem_digest FROM problem_versions WHERE version = $1")
                .bind(cached.version);
        let row: Option<(String, String)> = runtime.block_on(select.fetch_optional(database))?;
        let (release, stored_digest) =
            row.ok_or_else(|| Error::system("it is not in the database"))?;
        let manifest = Manifest::parse(&runtime.block_on(blobs::get(database, cached.version))?)?;

        // Older versions are released first, so that the disk cache can evict them to make room.
        cached.bytes.store(manifest.sizes.values().sum(), Ordering::Relaxed);
        drop_least_recent(&mut self.recent.lock());
        let entry = fetch(job.cache(), transfer, cached.version, &manifest)?;

        let options = PrepareOptions {
            tests: Some(TestFilter::default()),
            unreadable: unreadable.into(),
            ..PrepareOptions::default()
        };
        let problem = prepare(&job.without_events(), rebuild(manifest, entry)?, &options)?;
        problem.require_ready_to_judge()?;
        // Another release may define this digest differently. Every file has been checked against its
        // own digest in any case.
        if release == RELEASE && problem_digest(&problem)?.to_string() != stored_digest {
            return Err(Error::system("it would not be judged as on the machine that stored it")
                .help("give both machines the same build of ojudge and the same languages.yaml"));
        }
        Ok(problem)
    }
}

/// The most recent version stays, however large it is.
fn drop_least_recent(recent: &mut Vec<Arc<CachedVersion>>) {
    let bytes = |recent: &[Arc<CachedVersion>]| -> u64 {
        recent.iter().map(|cached| cached.bytes.load(Ordering::Relaxed)).sum()
    };
    while recent.len() > MAX_PROBLEMS || (recent.len() > 1 && bytes(recent) > MAX_BYTES) {
        recent.remove(0);
    }
}

/// Must follow every judging, however it ended. With a damaged test any verdict may be wrong, even
/// `AC`. The error is retryable, and the next attempt fetches the version again.
pub fn require_intact(problem: &PreparedProblem) -> Result<()> {
    if is_intact(problem) {
        return Ok(());
    }
    Err(Error::system("the worker's copy of the problem was damaged during judging"))
}

/// Returns whether the files of a version from `ProblemCache::get`, and the builds of its programs,
/// are still in the cache as they were stored.
fn is_intact(problem: &PreparedProblem) -> bool {
    let definition = problem.definition();
    let roles = Role::all(definition);
    let mut programs = roles.iter().filter_map(|(role, _)| problem.program(*role).ok());
    definition.unpacked.as_ref().is_some_and(|entry| entry.is_intact().unwrap_or(false))
        && programs.all(|program| program.require_files().is_ok())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn use_version(cache: &ProblemCache, number: usize, bytes: u64) {
        cache.mark_as_used(Digest::of_key(&number)).bytes.store(bytes, Ordering::Relaxed);
        drop_least_recent(&mut cache.recent.lock());
    }

    fn holds(cache: &ProblemCache, number: usize) -> bool {
        cache.recent.lock().iter().any(|cached| cached.version == Digest::of_key(&number))
    }

    #[test]
    fn the_least_recently_used_version_is_dropped_when_there_are_too_many() {
        let cache = ProblemCache::default();
        for number in (0..MAX_PROBLEMS).chain([0, MAX_PROBLEMS]) {
            use_version(&cache, number, 1);
        }
        assert_eq!([0, 1, 2].map(|number| holds(&cache, number)), [true, false, true]);
    }

    #[test]
    fn a_version_above_the_size_limit_is_held_alone() {
        let cache = ProblemCache::default();
        use_version(&cache, 0, 1);
        use_version(&cache, 1, MAX_BYTES + 1);
        assert_eq!([0, 1].map(|number| holds(&cache, number)), [false, true]);
    }
}
