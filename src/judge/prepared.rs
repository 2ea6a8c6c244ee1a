//! A problem that is ready for judging.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

use parking_lot::Mutex;

use super::grader::GraderReplies;
use super::jury_programs::{JuryPrograms, Role};
use super::run_records::{RunRecords, digest_of};
use crate::model::{Digest, Error, Result, TestResult};
use crate::problem::{Answer, Checker, Problem, Test, require_usable_answers};
use crate::program::Program;
use crate::storage::PinnedFiles;

/// What `prepare` returns. The work that `PrepareOptions` asked for has been done. If one of the
/// problem's programs did not build, its error is kept until the program is needed.
///
/// It never changes, so any number of jobs can share it. The files that it needs from the cache
/// cannot be evicted while it exists.
pub struct PreparedProblem {
    pub(super) definition: Arc<Problem>,
    /// The tests to judge on, which may be only some of those in `definition`.
    pub(super) tests: Vec<Test>,
    /// Whether `tests` are all of the problem's tests. Only then does a submission get a score.
    pub(super) has_all_tests: bool,
    /// The digest of each of `tests`. Hashing large tests is slow, so it is done on first use.
    pub(super) test_digests: OnceLock<Vec<Digest>>,
    /// The results of the solutions that were run to derive the time limit, by file name.
    pub(super) timing_results: HashMap<String, Vec<TestResult>>,
    pub(super) resources: Arc<Resources>,
}

/// The parts of a prepared problem that do not depend on which tests are judged.
pub(super) struct Resources {
    pub programs: JuryPrograms,
    pub grader_replies: GraderReplies,
    pub call_trials: Mutex<CallTrials>,
    /// Folders that no program may read: the problem's own, and any that the client named.
    pub unreadable: Vec<PathBuf>,
    /// The generated inputs and answers that are in the cache, if there are any.
    pub pinned: Option<PinnedFiles>,
    pub records: Option<Arc<RunRecords>>,
}

/// What has been found by trying the calls of function tests on the problem's correct programs.
#[derive(Default)]
pub(super) struct CallTrials {
    /// Those programs with their names, by the id of a language that they can stand for.
    pub programs: HashMap<String, Arc<[(String, Program)]>>,
    /// By that id and the digest of a test, how they all fail the test, or `None` if one does not.
    pub failures: HashMap<(String, Digest), Option<String>>,
}

impl PreparedProblem {
    /// Returns a prepared problem that judges on the tests of `definition` at the indexes `chosen`.
    pub(super) fn new(definition: Problem, chosen: &[usize], resources: Arc<Resources>) -> Self {
        Self {
            tests: chosen.iter().map(|&index| definition.tests[index].clone()).collect(),
            has_all_tests: chosen.len() == definition.tests.len(),
            definition: definition.into(),
            test_digests: OnceLock::new(),
            timing_results: HashMap::new(),
            resources,
        }
    }

    /// Returns the same problem with `tests`, which are its own tests in their order, perhaps with
    /// some left out. A submission gets a score on it if none is left out.
    pub fn with_remaining_tests(&self, tests: Vec<Test>) -> Self {
        let has_all_tests = tests.len() == self.definition.tests.len();
        Self { has_all_tests, ..self.with_some_tests(tests) }
    }

    /// Returns the same problem with other tests to judge on. A submission gets no score on it.
    pub fn with_some_tests(&self, tests: Vec<Test>) -> Self {
        Self {
            definition: self.definition.clone(),
            tests,
            has_all_tests: false,
            test_digests: OnceLock::new(),
            timing_results: HashMap::new(),
            resources: self.resources.clone(),
        }
    }

    /// Returns the same problem after `change`, which may only alter how an input that is not one of
    /// the tests is drawn and validated.
    pub fn with_rules_for_new_inputs(
        mut self,
        change: impl FnOnce(&mut Problem) -> Result<()>,
    ) -> Result<Self> {
        change(Arc::make_mut(&mut self.definition))?;
        Ok(self)
    }

    pub fn definition(&self) -> &Problem {
        &self.definition
    }

    pub fn tests(&self) -> &[Test] {
        &self.tests
    }

    pub fn has_all_tests(&self) -> bool {
        self.has_all_tests
    }

    pub fn unreadable_folders(&self) -> &[PathBuf] {
        &self.resources.unreadable
    }

    pub(super) fn records(&self) -> Option<&RunRecords> {
        self.resources.records.as_deref()
    }

    /// Returns `Test::digest`. If the problem has records, no file is hashed twice.
    pub(super) fn digest_of(&self, test: &Test) -> Result<Digest> {
        test.digest_with(&|data| digest_of(self.records(), data))
    }

    /// Returns `Test::given_digest`. If the problem has records, no file is hashed twice.
    pub fn given_digest_of(&self, test: &Test) -> Result<Digest> {
        test.given_digest_with(&|data| digest_of(self.records(), data))
    }

    pub(super) fn test_digests(&self) -> Result<&[Digest]> {
        if let Some(digests) = self.test_digests.get() {
            return Ok(digests);
        }
        let digests = self.tests.iter().map(|test| self.digest_of(test)).collect::<Result<_>>()?;
        Ok(self.test_digests.get_or_init(|| digests))
    }

    /// Returns a solution's results on all the tests, if it was run to derive the time limit and
    /// the results hold under that limit. Otherwise the list is empty.
    pub fn timing_results(&self, solution_file: &str) -> &[TestResult] {
        self.timing_results.get(solution_file).map_or(&[], Vec::as_slice)
    }

    /// Returns the program in `role`, or the reason why it could not be built.
    pub fn program(&self, role: Role) -> Result<&Program> {
        if role == Role::Reference {
            self.definition.require_reference("to give the answer")?;
        }
        self.resources.programs.program(role)
    }

    /// Fails if any of the `wanted` programs could not be built, unless it is optional.
    pub fn require_programs(&self, wanted: impl Fn(Role) -> bool) -> Result<()> {
        if let Checker::Missing(error) = &self.definition.checker
            && wanted(Role::Checker(0))
        {
            return Err(error.clone());
        }
        for (role, _) in Role::all(&self.definition) {
            if wanted(role) && !role.is_optional(&self.definition) {
                self.program(role)?;
            }
        }
        Ok(())
    }

    /// If an optional validator could not be built on this machine, returns the reason.
    pub fn why_validator_is_skipped(&self, index: usize) -> Option<Error> {
        let role = Role::Validator(index);
        self.program(role).err().filter(|_| role.is_optional(&self.definition))
    }

    /// Fails if a test has no answer and there is no working reference to give one.
    pub fn require_answers(&self) -> Result<()> {
        let problem = &self.definition;
        let unanswered = self.tests.iter().find(|test| test.answer.data().is_none());
        let Some(test) = unanswered.filter(|_| problem.needs_answers()) else { return Ok(()) };
        if problem.reference.is_none() {
            let message = format!(
                "test {} of {} has no answer, and there is no reference",
                test.name, problem.id
            );
            let mut help =
                "give the test an answer, or name a reference, as --reference does".to_owned();
            let similar = test.files_with_same_stem().join(" or ");
            if !similar.is_empty() {
                help += &format!("; if the answer is {similar}, rename it to end in .ans");
            }
            return Err(Error::invalid(message).help(help).at_span(&test.place));
        }
        self.require_programs(|role| role == Role::Reference)
    }

    /// Fails unless submissions can be judged, so that a broken problem shows before any runs.
    pub fn require_ready_to_judge(&self) -> Result<()> {
        self.require_answers()?;
        let stored = self.tests.iter().filter(|test| matches!(test.answer, Answer::Generated(_)));
        require_usable_answers(&self.definition, stored)?;
        self.require_programs(Role::decides_verdicts)
    }
}
