//! What `grade` needs of whatever compiles and runs the students' programs, which is either this
//! machine or the workers of a queue.

use std::collections::BTreeSet;
use std::path::Path;

use serde::{Deserialize, Serialize};

use crate::judge::{Job, PreparedProblem, ResultKeys};
use crate::model::{Compilation, Digest, Result, TestResult};
use crate::sandbox::SandboxLevel;
use crate::submission::{Choice, Selection};

pub trait JudgingBackend: Sync {
    /// Is called once before any judging, while this run has the lock of `store_folder`. With
    /// `rejudge`, nothing that an earlier run left may be used.
    fn start(&self, _store_folder: &Path, _rejudge: bool) -> Result<()> {
        Ok(())
    }

    /// Returns how many submissions should be under way at once, unless that is one for each slot
    /// of this machine.
    fn wanted_concurrency(&self) -> Option<usize> {
        None
    }

    /// Returns the keys under which the results of the problem's tests are stored.
    fn result_keys<'a>(&self, job: &Job, problem: &'a PreparedProblem) -> Result<ResultKeys<'a>>;

    /// Returns the fingerprint under which the result of a submission is stored. No two kinds of
    /// backend give the same fingerprint, so neither uses a result of the other.
    fn fingerprint(
        &self,
        job: &Job,
        problem: &PreparedProblem,
        selection: &Selection,
    ) -> Result<Digest>;

    /// Returns whether what workers judged with these toolchains still holds.
    fn is_current(&self, _provenance: &Provenance) -> bool {
        false
    }

    /// Judges a submission. The inner error is a judge error for this submission alone, and the
    /// outer one stops the whole grading.
    fn judge(&self, job: &Job, request: &JudgingRequest) -> Result<Result<JudgedSubmission>>;

    /// Is called once what `judge` returned for `request` has been stored, or could not be used.
    fn release(&self, _request: &JudgingRequest) -> Result<()> {
        Ok(())
    }

    /// Is called when the judging has ended, even if it was cut short.
    fn finish(&self) {}
}

pub struct JudgingRequest<'a> {
    /// It stands for the student, the problem and the attempt, and is the same in every run.
    #[cfg_attr(not(feature = "server"), expect(dead_code, reason = "only workers need it"))]
    pub key: Digest,
    /// The problem with the tests to run, which are either all of them or the samples.
    pub problem: &'a PreparedProblem,
    /// The same problem with all its tests.
    #[cfg_attr(not(feature = "server"), expect(dead_code, reason = "only workers need it"))]
    pub whole_problem: &'a PreparedProblem,
    /// It has at least one candidate.
    pub selection: &'a Selection,
    pub earlier: &'a EarlierResults,
}

/// The stored results of a submission that still has tests to run.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct EarlierResults {
    /// The index of the candidate that they belong to.
    pub candidate: usize,
    /// There are either none, or one for each test. Those that are `SKIP` have to be run.
    pub tests: Vec<TestResult>,
}

impl EarlierResults {
    /// Returns no results if a tie has been broken in favour of another candidate this time.
    pub fn of(&self, choice: Choice) -> &[TestResult] {
        if choice.index == self.candidate { &self.tests } else { &[] }
    }
}

/// A submission that has been run on its tests, and is yet to be scored.
pub struct JudgedSubmission {
    pub choice: Choice,
    pub compilation: Compilation,
    pub tests: Vec<TestResult>,
    /// It is `None` if the submission was judged on this machine.
    pub provenance: Option<Provenance>,
}

/// What the workers that judged a submission did it with. It is part of the format of the store.
/// The fingerprint cannot cover this, because it is not known which worker will take a submission.
#[derive(Clone, Serialize, Deserialize)]
pub struct Provenance {
    /// The name of the sandbox level.
    pub sandbox: String,
    /// The name and the digest of each toolchain that the result depends on. One that was not
    /// installed has no digest. A name occurs twice if different workers ran different tests.
    pub toolchains: BTreeSet<(String, Option<Digest>)>,
}

impl Provenance {
    /// Adds the provenance of results that have been carried over from an earlier run.
    pub fn include(&mut self, earlier: Self) {
        self.sandbox = weaker_sandbox(&self.sandbox, &earlier.sandbox).into();
        self.toolchains.extend(earlier.toolchains);
    }
}

/// Given the names of two sandbox levels, returns that of the one which isolates less.
pub fn weaker_sandbox<'a>(first: &'a str, second: &'a str) -> &'a str {
    let weakness = |name: &&str| {
        let levels = SandboxLevel::SANDBOXED;
        levels.iter().position(|level| level.name() == *name).unwrap_or(levels.len())
    };
    std::cmp::max_by_key(first, second, weakness)
}
