//! Warns if a program could pass every test by always printing the same.

use std::collections::HashSet;
use std::io;

use super::expectations::Expectations;
use super::right_outputs::RightOutput;
use super::weak_answers::ignored_punctuation;
use crate::check::{ForbiddenTexts, LenientChecker};
use crate::model::Data;

/// The search gives up when it has read this many bytes.
const MAX_BYTES_READ: u64 = 256 << 20;
/// Each check counts as reading at least this many bytes, which bounds the number of checks.
const MIN_BYTES_PER_CHECK: u64 = 256;

pub fn warning(expectations: &Expectations, outputs: &[RightOutput]) -> io::Result<Option<String>> {
    if expectations.tests.len() < 2 {
        return Ok(None);
    }
    let mut search = Search { expectations, last_failed: 0, bytes_read: 0 };
    for output in outputs {
        if search.passes_all(&output.data)? {
            let remedy = match ignored_punctuation(expectations)? {
                Some(_) => "punctuation is ignored, so add a test with other words or numbers",
                None => "add a test that it fails",
            };
            return Ok(Some(describe(&output.describe(), remedy)));
        }
    }

    let joined = one_output_for_each(outputs)?;
    let tests = expectations.distinct.iter().map(|expectation| expectation.test);
    let forbidden = ForbiddenTexts::new(tests.flat_map(|test| &test.test_settings.forbidden))?;
    // Under `contains`, the answers together pass each of them, and only `forbidden` can help.
    let is_contains = matches!(expectations.checker, LenientChecker::Contains { .. });
    if forbidden.find(&joined)?.is_some() || !(is_contains || search.passes_all(&joined)?) {
        return Ok(None);
    }
    let remedy = "list the answer of one test under `forbidden` in another, \
        or use the checker `numbers` if the answers are numbers";
    Ok(Some(describe("all the answers, one after another", remedy)))
}

fn describe(output: &str, remedy: &str) -> String {
    format!("one fixed output passes every test: {output}; {remedy}")
}

/// Returns the first right output for each expectation, on lines of their own.
fn one_output_for_each(outputs: &[RightOutput]) -> io::Result<Data> {
    let mut joined = Vec::new();
    let mut seen = HashSet::new();
    for output in outputs.iter().filter(|output| seen.insert(output.expectation)) {
        output.data.copy_to(&mut joined)?;
        if !joined.ends_with(b"\n") {
            joined.push(b'\n');
        }
    }
    Ok(joined.into())
}

struct Search<'a> {
    expectations: &'a Expectations<'a>,
    /// The expectation that rejected the last output. It is tried first, as it may well reject the
    /// next one too.
    last_failed: usize,
    bytes_read: u64,
}

impl Search<'_> {
    fn passes_all(&mut self, output: &Data) -> io::Result<bool> {
        let distinct = &self.expectations.distinct;
        for index in (self.last_failed..distinct.len()).chain(0..self.last_failed) {
            self.bytes_read += output.size().max(MIN_BYTES_PER_CHECK);
            if self.bytes_read > MAX_BYTES_READ || !distinct[index].accepts(output)? {
                self.last_failed = index;
                return Ok(false);
            }
        }
        Ok(true)
    }
}
