//! Finds out whether this machine is fit to judge.

use std::fs::DirBuilder;
use std::io::Write;
use std::os::unix::fs::DirBuilderExt;
use std::path::Path;
use std::sync::Arc;

use super::state::Worker;
use crate::judge::Job;
use crate::model::{Cancellation, Context, Error, Result};
use crate::queue::languages::Offer;
use crate::workflow::doctor::try_sandbox;

/// A disk with less room than this counts as full.
const MIN_FREE_BYTES: u64 = 16 << 20;

/// Fails unless the disks have room, the sandbox runs a program, and the languages are as offered.
pub(super) async fn check_machine(worker: &Worker, offer: Offer) -> Result<()> {
    let job = Job::new(worker.settings.engine.clone(), Cancellation::new()?, Arc::new(|_| {}));
    let digest = offer.digest.clone();
    let checks = tokio::task::spawn_blocking(move || {
        require_room(job.cache().root()?)?;
        require_room(&std::env::temp_dir())?;
        try_sandbox(&job)?;
        offer.require_on_this_machine(&job)
    });
    checks.await.map_err(|panic| Error::system(panic.to_string()))??;
    *worker.checked_offer.lock() = Some(digest);
    Ok(())
}

fn require_room(folder: &Path) -> Result<()> {
    let cannot_write = || format!("cannot write in {}", folder.display());
    // The cache may have been deleted to make room.
    DirBuilder::new().recursive(true).mode(0o700).create(folder).or_system_error(cannot_write)?;
    let mut file = tempfile::tempfile_in(folder).or_system_error(cannot_write)?;
    file.write_all(&[0; 1 << 16]).or_system_error(cannot_write)?;
    let disk = rustix::fs::fstatvfs(&file).or_system_error(cannot_write)?;
    // A file system that has no fixed size reports no blocks.
    if disk.f_blocks > 0 && disk.f_bavail.saturating_mul(disk.f_frsize) < MIN_FREE_BYTES {
        return Err(Error::system(format!("the disk of {} is full", folder.display())));
    }
    Ok(())
}
