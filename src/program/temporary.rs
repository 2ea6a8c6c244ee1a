//! A program that is built for one use, and is then removed from the cache.

use std::sync::Arc;

use super::runnable::Program;
use crate::storage::{Cache, CacheArea};

pub struct TemporaryProgram {
    pub program: Program,
    /// Fields are dropped in order, so the program has released its cache entries before this runs.
    _removal: Removal,
}

struct Removal {
    cache: Arc<Cache>,
    keys: Vec<String>,
}

impl TemporaryProgram {
    pub fn new(program: Program, cache: Arc<Cache>) -> Self {
        let mut parts = vec![&program];
        if let Some(tests) = &program.test_programs {
            parts.extend(tests.by_call.values().chain(&tests.whole).flatten());
        }
        // A program's first entry is its own build. Any other is shared with other programs.
        let own_entries = parts.into_iter().filter_map(|part| part._cache_entries.first());
        let names = own_entries.filter_map(|entry| entry.path().file_name());
        let keys = names.map(|name| name.to_string_lossy().into_owned()).collect();
        Self { program, _removal: Removal { cache, keys } }
    }
}

impl Drop for Removal {
    fn drop(&mut self) {
        for key in &self.keys {
            self.cache.remove(CacheArea::Builds, key);
        }
    }
}
