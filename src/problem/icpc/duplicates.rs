//! Finds the tests that differ only in their names, so that one run can serve them all. They are
//! common, because a package puts a test into several groups by linking or copying its files.

use std::collections::HashMap;
use std::path::PathBuf;

use crate::model::{Context, Data, Digest, Result};
use crate::problem::Test;

/// The properties of a test that are cheap to compare. Only tests that agree in these have their
/// files read.
#[derive(PartialEq, Eq, Hash)]
struct SizesAndSettings {
    input_size: Option<u64>,
    answer_size: Option<u64>,
    settings: Digest,
}

/// In each set of identical tests, sets every test's `duplicate_of` to the index of the first.
pub fn mark_duplicate_tests(tests: &mut [Test]) -> Result<()> {
    let mut digest_cache = HashMap::new();
    for candidates in possible_duplicates(tests) {
        let mut by_content: HashMap<Vec<Digest>, Vec<usize>> = HashMap::new();
        for index in candidates {
            let digests = file_digests(&tests[index], &mut digest_cache)?;
            by_content.entry(digests).or_default().push(index);
        }
        for identical in by_content.into_values().filter(|indexes| indexes.len() > 1) {
            for &index in &identical {
                tests[index].duplicate_of = Some(identical[0]);
            }
        }
    }
    Ok(())
}

/// Returns the sets of two or more tests that have the same file sizes and the same settings.
fn possible_duplicates(tests: &[Test]) -> Vec<Vec<usize>> {
    let mut sets: HashMap<SizesAndSettings, Vec<usize>> = HashMap::new();
    for (index, test) in tests.iter().enumerate() {
        // The extra files of a test are not compared, so a test that has any is never a duplicate.
        if !test.test_settings.files.is_empty() {
            continue;
        }
        let key = SizesAndSettings {
            input_size: test.input.as_ref().map(Data::size),
            answer_size: test.answer.data().map(Data::size),
            settings: test.test_settings.digest(),
        };
        sets.entry(key).or_default().push(index);
    }
    sets.into_values().filter(|indexes| indexes.len() > 1).collect()
}

/// Returns the digests of a test's input and answer. `cache` holds digests by real path, so that a
/// file with many links to it is read once.
fn file_digests(test: &Test, cache: &mut HashMap<PathBuf, Digest>) -> Result<Vec<Digest>> {
    let mut digests = Vec::new();
    for data in [test.input.as_ref(), test.answer.data()].into_iter().flatten() {
        let Data::File { path, .. } = data else { continue };
        if !cache.contains_key(path) {
            cache.insert(path.clone(), data.digest().or_invalid(|| "cannot read a test")?);
        }
        digests.push(cache[path]);
    }
    Ok(digests)
}
