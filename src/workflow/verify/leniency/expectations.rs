//! Reads what the tests ask of an output. Tests that ask for the same are only looked at once.

use std::collections::HashMap;
use std::io;

use crate::check::{ForbiddenTexts, LenientAnswer, LenientChecker};
use crate::model::{Data, Digest};
use crate::problem::Test;

/// Longer answers and outputs are left out. They are unlikely to pass another test by accident.
pub const MAX_TEXT_BYTES: u64 = 16 << 10;
/// The answers are all kept in memory, so those beyond these limits are left out too.
const MAX_ANSWERS: usize = 5000;
const MAX_TOTAL_BYTES: u64 = 4 << 20;

/// An answer, with the texts that are forbidden beside it.
pub struct Expectation<'a> {
    /// The first of the tests that have this expectation.
    pub test: &'a Test,
    pub answer: LenientAnswer,
    digest: Digest,
    forbidden: ForbiddenTexts<'a>,
}

impl Expectation<'_> {
    pub fn accepts(&self, output: &Data) -> io::Result<bool> {
        Ok(self.answer.accepts(output)? && self.forbidden.find(output)?.is_none())
    }

    /// Returns whether the two answers mean the same, as `212` and `212.0` do.
    pub fn has_same_answer(&self, other: &Self) -> io::Result<bool> {
        Ok(self.digest == other.digest
            || (self.answer.accepts(other.answer.data())?
                && other.answer.accepts(self.answer.data())?))
    }
}

pub struct Expectations<'a> {
    pub checker: LenientChecker,
    pub distinct: Vec<Expectation<'a>>,
    /// Each test that was not left out, with the index of its expectation in `distinct`.
    pub tests: Vec<(&'a Test, usize)>,
}

impl<'a> Expectations<'a> {
    pub fn read(checker: LenientChecker, tests: &'a [Test]) -> io::Result<Self> {
        let mut expectations = Self { checker, distinct: Vec::new(), tests: Vec::new() };
        let mut indexes = HashMap::new();
        let mut total_bytes = 0;
        for test in tests {
            let Some(data) = test.answer.data().filter(|data| data.size() <= MAX_TEXT_BYTES) else {
                continue;
            };
            let (digest, texts) = (data.digest()?, &test.test_settings.forbidden);
            let has_room = indexes.len() < MAX_ANSWERS && total_bytes < MAX_TOTAL_BYTES;
            if has_room && !indexes.contains_key(&(digest, texts)) {
                // An answer that cannot be used has been reported as an error.
                let Ok(answer) = checker.read_answer(&data.head(u64::MAX)?.into())? else {
                    continue;
                };
                let forbidden = ForbiddenTexts::new(texts)?;
                total_bytes += data.size();
                indexes.insert((digest, texts), expectations.distinct.len());
                expectations.distinct.push(Expectation { test, answer, digest, forbidden });
            }
            expectations.tests.extend(indexes.get(&(digest, texts)).map(|&index| (test, index)));
        }
        Ok(expectations)
    }
}
