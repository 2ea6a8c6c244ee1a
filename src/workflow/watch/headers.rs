//! The headers that only a compiler could name, such as one that is included through a macro.

use std::collections::BTreeSet;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use super::files::WatchedFiles;

/// The clock that stamps files can be behind by up to this much.
const CLOCK_TICK: Duration = Duration::from_millis(10);

/// Returns the `headers` that are worth watching, which the system's own are not.
pub fn users_headers(headers: BTreeSet<PathBuf>) -> WatchedFiles {
    let mut files = WatchedFiles::default();
    for path in headers {
        if !path.starts_with("/usr/include") && !path.starts_with("/usr/lib") {
            files.add_file(&path);
        }
    }
    files
}

/// Returns whether the file at `path` has been written or moved into place since `time`.
pub fn has_changed_since(path: &Path, time: SystemTime) -> bool {
    let Ok(file) = path.metadata() else { return false };
    let since_epoch = Duration::new(file.ctime().max(0) as u64, file.ctime_nsec() as u32);
    SystemTime::UNIX_EPOCH + since_epoch + CLOCK_TICK > time
}
