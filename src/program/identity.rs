//! Tells apart programs that have been built.

use std::collections::BTreeSet;
use std::path::Path;

use super::dependencies::recorded_outside_headers;
use super::runnable::Program;
use crate::model::Digest;

impl Program {
    /// Returns a digest of what is only known once the program has been built, and so is not in its
    /// fingerprint: the headers that the compiler asked for, and the path that it runs from.
    pub fn build_digest(&self) -> Digest {
        let mut programs = vec![self];
        if let Some(for_tests) = &self.test_programs {
            programs.extend(for_tests.by_call.values().chain(&for_tests.whole).flatten());
        }
        // The first file is the program's own. In the cache, its path has the key of the build.
        let paths: BTreeSet<&Path> =
            programs.iter().filter_map(|program| Some(program.files.first()?.as_path())).collect();
        let mut key = Vec::new();
        for path in paths {
            key.push((path.as_os_str(), path.parent().and_then(recorded_outside_headers)));
        }
        Digest::of_key(&key)
    }
}
