//! The problems that are embedded in the binary. They are unpacked into the cache, and then loaded
//! like any other problem.

use crate::model::{Context, Data, Result};
use crate::storage::{Cache, CacheArea, CacheEntry, create_file};

/// The relative path and the content of every bundled file. The build script writes this list.
const FILES: &[(&str, &[u8])] = include!(concat!(env!("OUT_DIR"), "/problems.rs"));

pub struct BundledProblem {
    pub id: &'static str,
    /// The problem's folder, relative to the cache entry that `unpack` returns.
    pub folder: &'static str,
}

/// Lists the bundled problems without unpacking them.
pub fn problems() -> Vec<BundledProblem> {
    let mut problems = Vec::new();
    for (path, _) in FILES {
        if let Some(folder) = path.strip_suffix("/problem.yaml") {
            let id = folder.rsplit('/').next().unwrap_or(folder);
            problems.push(BundledProblem { id, folder });
        }
    }
    problems
}

/// Returns the cache entry that holds all the bundled problems, writing it first if necessary.
pub fn unpack(cache: &Cache) -> Result<CacheEntry> {
    cache.store(CacheArea::Problems, env!("PROBLEMS_DIGEST"), |folder| {
        for (path, content) in FILES {
            create_file(&folder.join(path), &Data::from(content.to_vec()))
                .or_system_error(|| "cannot unpack the bundled problems")?;
        }
        Ok(())
    })
}
