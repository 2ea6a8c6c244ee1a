//! The problems inside the binary. They are unpacked into the cache, and read like any others.

use crate::model::{Context, Result};
use crate::storage::{Cache, CacheArea, CacheEntry, create_file};

const FILES: &[(&str, &[u8])] = include!(concat!(env!("OUT_DIR"), "/problems.rs"));

/// The id and the folder of each.
pub fn problems() -> impl Iterator<Item = (&'static str, &'static str)> {
    let folders = FILES.iter().filter_map(|(name, _)| name.strip_suffix("/problem.yaml"));
    folders.map(|folder| (folder.rsplit('/').next().unwrap_or(folder), folder))
}

pub fn unpack(cache: &Cache) -> Result<CacheEntry> {
    cache.store(CacheArea::Problems, env!("PROBLEMS_DIGEST"), |folder| {
        FILES
            .iter()
            .try_for_each(|(name, content)| {
                create_file(&folder.join(name), &content.to_vec().into())
            })
            .or_system_error(|| "cannot unpack the bundled problems")
    })
}
