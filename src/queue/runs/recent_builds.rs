//! Lets the runs of one source share one build.
//!
//! The build cache is not enough for that. Runs that start together would all miss it, and it does
//! not keep compile errors.

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::{Duration, Instant};

use parking_lot::Mutex;

use crate::model::{Cancellation, Digest, Result};
use crate::program::Build;

const MAX_BUILDS: usize = 64;
/// A build is forgotten after this long, so that a change to a toolchain soon takes effect.
const LIFETIME: Duration = Duration::from_secs(300);
/// A run that waits for another one's build checks this often whether it has been cancelled.
const CANCELLATION_CHECK_INTERVAL: Duration = Duration::from_millis(50);

/// The latest builds of one worker, oldest first.
#[derive(Default)]
pub struct RecentBuilds(Mutex<VecDeque<Arc<SharedBuild>>>);

struct SharedBuild {
    key: Digest,
    requested_at: Instant,
    /// It is locked while the program is being built.
    build: Mutex<Option<Build>>,
}

impl RecentBuilds {
    /// Returns the recent build that has this `key`, or else calls `build`. Other threads that ask
    /// for the same key wait for that call. An error is not remembered.
    pub fn get_or_build(
        &self,
        key: Digest,
        cancellation: &Cancellation,
        build: impl FnOnce() -> Result<Build>,
    ) -> Result<Build> {
        let shared = self.find_or_add(key);
        let mut known = loop {
            cancellation.check()?;
            if let Some(guard) = shared.build.try_lock_for(CANCELLATION_CHECK_INTERVAL) {
                break guard;
            }
        };
        let has_its_files =
            |known: &&Build| known.program.iter().all(|program| program.require_files().is_ok());
        match known.as_ref().filter(has_its_files) {
            Some(known) => Ok(known.clone()),
            None => {
                *known = None;
                Ok(known.insert(build()?).clone())
            }
        }
    }

    fn find_or_add(&self, key: Digest) -> Arc<SharedBuild> {
        let mut builds = self.0.lock();
        builds.retain(|shared| shared.requested_at.elapsed() < LIFETIME);
        if let Some(shared) = builds.iter().find(|shared| shared.key == key) {
            return shared.clone();
        }
        if builds.len() == MAX_BUILDS {
            builds.pop_front();
        }
        let shared =
            Arc::new(SharedBuild { key, requested_at: Instant::now(), build: Mutex::default() });
        builds.push_back(shared.clone());
        shared
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::Error;

    fn log_of(builds: &RecentBuilds, source: &str, outcome: Result<&str>) -> Result<String> {
        let build = || outcome.map(|log| Build::failed(None, log.into()));
        let never = Cancellation::new()?;
        Ok(builds.get_or_build(Digest::of_bytes(source), &never, build)?.compilation.log)
    }

    #[test]
    fn a_compile_error_is_remembered_and_a_fault_of_the_machine_is_not() {
        let builds = RecentBuilds::default();
        assert!(log_of(&builds, "a", Err(Error::system("the disk is full"))).is_err());
        assert_eq!(log_of(&builds, "a", Ok("first")).unwrap(), "first");
        assert_eq!(log_of(&builds, "a", Ok("second")).unwrap(), "first");
        assert_eq!(log_of(&builds, "b", Ok("third")).unwrap(), "third");
    }

    #[test]
    fn only_the_latest_builds_are_kept() {
        let builds = RecentBuilds::default();
        for source in 0..=MAX_BUILDS {
            log_of(&builds, &source.to_string(), Ok("old")).unwrap();
        }
        assert_eq!(log_of(&builds, "1", Ok("new")).unwrap(), "old");
        assert_eq!(log_of(&builds, "0", Ok("new")).unwrap(), "new");
    }
}
