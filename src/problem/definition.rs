//! A problem as its files describe it.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::expected::ExpectedFile;
use super::generator::{DeclaredInputFormat, Generator};
use super::group::Group;
use super::jury_programs::{Checker, InteractorOutput, JuryProgram, Protocol, Validator};
use super::label::Solution;
use super::statement::StatementSource;
use super::test::{Answer, Test, TestCase, TestSettings};
use crate::check::{Comparison, LenientChecker};
use crate::model::{BuildRules, Data, Diagnostic, Error, Limits, ProgramSpec, Result, Span};
use crate::storage::CacheEntry;

/// What a loader produces. Nothing has been compiled or run yet, so generated tests may have no
/// input, and the time limit may be unknown. `judge::prepare` turns it into a `PreparedProblem`.
#[derive(Clone, Debug)]
pub struct Problem {
    pub id: String,
    pub title: Option<String>,
    /// Other names that students give their files for this problem.
    pub aliases: Vec<String>,
    /// The text that `show` prints.
    pub statement: Option<Data>,
    /// What a page shows of the statement.
    pub statement_source: StatementSource,
    /// The folder that holds all of the problem's files.
    pub folder: PathBuf,
    /// If the folder is an unpacked copy in the cache, the entry that keeps it from being evicted.
    pub unpacked: Option<Arc<CacheEntry>>,

    /// The limits for submissions.
    pub limits: Limits,
    /// The limits for the reference solution. A flag that lowers `limits` leaves these alone.
    pub reference_limits: Limits,
    /// For each language id, the factor by which its time limit is multiplied.
    pub time_factors: BTreeMap<String, f64>,
    /// How to derive the time limit, if the problem states none. As long as this is set, `limits`
    /// holds a generous provisional time limit.
    pub time_limit_rule: Option<TimeLimitRule>,
    /// If the time limit was derived, a sentence that says from what.
    pub time_limit_origin: Option<String>,
    /// Checkers, interactors, validators and generators get at least this much CPU time.
    pub jury_time_limit: Duration,

    /// The solution that gives the answers.
    pub reference: Option<ProgramSpec>,
    /// An accepted solution that can answer a new input when there is no reference.
    pub fallback_reference: Option<ProgramSpec>,
    pub checker: Checker,
    pub interactor: Option<JuryProgram>,
    /// Whether the problem is known to be interactive, although it may have no interactor yet.
    pub needs_interactor: bool,
    /// Only `--interactor` changes this, so it is in no digest and no stored problem.
    pub interactor_output: InteractorOutput,
    pub validators: Vec<Validator>,
    /// The program of a legacy ICPC package that turns a group's test results into its score.
    pub grader: Option<ProgramSpec>,
    /// The program that makes inputs for `stress`.
    pub generator: Option<Generator>,
    pub input_format: Option<DeclaredInputFormat>,

    /// The largest number of times that a submission is run in one test.
    pub passes: u32,
    pub io: NamedFiles,
    /// The rules for building submissions and solutions.
    pub build_rules: Arc<BuildRules>,
    /// The language ids that the problem file mentions, and where. The loader does not know the
    /// languages, so they are checked when the problem is prepared.
    pub named_languages: Vec<(String, Span)>,

    pub tests: Vec<Test>,
    /// The settings for an input that is not one of the tests, such as one from `stress`.
    pub test_settings: Arc<TestSettings>,
    /// Whether inputs and answers are raw bytes. If not, they are decoded as text.
    pub binary: bool,
    pub answer_storage: AnswerStorage,
    pub groups: Vec<Group>,
    /// The index of the group whose verdict and score are those of the whole submission. Only
    /// legacy ICPC packages have one.
    pub root_group: Option<usize>,
    /// Whether a legacy ICPC package asks for the lowest score. Judging does not depend on it.
    pub lower_score_is_better: bool,
    /// The labelled solutions that `verify` runs.
    pub solutions: Vec<Solution>,

    /// Warnings that every command shows.
    pub warnings: Vec<Diagnostic>,
    /// Warnings that only `verify` shows.
    pub verify_warnings: Vec<String>,
}

/// Where `generate` stores generated inputs and the reference's answers.
#[derive(Clone, Debug)]
pub enum AnswerStorage {
    /// In `expected.yaml`, for a problem in our own format.
    ExpectedFile(ExpectedFile),
    /// In files beside the inputs, for loose tests. The map has the path for each test's name.
    BesideInputs(BTreeMap<String, PathBuf>),
    /// In the cache, for another tool's package, which we never write to.
    Cache,
}

/// How to derive a time limit from the running times of the problem's solutions.
#[derive(Clone, Copy, Debug)]
pub struct TimeLimitRule {
    /// The limit is this many times the slowest run of any solution that must not time out.
    pub factor: f64,
    /// The limit is rounded up to a multiple of this.
    pub resolution: Duration,
}

/// The names of the files that a submission uses in place of stdin and stdout.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct NamedFiles {
    pub input: Option<String>,
    pub output: Option<String>,
}

impl Problem {
    /// Returns a problem that has no tests and the default for everything else.
    pub fn new(id: &str, answer_storage: AnswerStorage) -> Self {
        Self {
            id: id.into(),
            title: None,
            aliases: Vec::new(),
            statement: None,
            statement_source: StatementSource::default(),
            folder: PathBuf::new(),
            unpacked: None,
            limits: Limits::default(),
            reference_limits: Limits::default(),
            time_factors: BTreeMap::new(),
            time_limit_rule: None,
            time_limit_origin: None,
            jury_time_limit: Duration::from_secs(10),
            reference: None,
            fallback_reference: None,
            checker: Checker::Default,
            interactor: None,
            needs_interactor: false,
            interactor_output: InteractorOutput::default(),
            validators: Vec::new(),
            grader: None,
            generator: None,
            input_format: None,
            passes: 1,
            io: NamedFiles::default(),
            build_rules: Arc::default(),
            named_languages: Vec::new(),
            tests: Vec::new(),
            test_settings: Arc::default(),
            binary: false,
            answer_storage,
            groups: Vec::new(),
            root_group: None,
            lower_score_is_better: false,
            solutions: Vec::new(),
            warnings: Vec::new(),
            verify_warnings: Vec::new(),
        }
    }

    /// Returns a test case for an input that is not one of the problem's tests.
    pub fn case<'a>(&'a self, input: &'a Data, answer: Option<&'a Data>) -> TestCase<'a> {
        TestCase { input, answer, settings: &self.test_settings }
    }

    /// Returns whether a submission simply reads an input and writes an output, which is so unless
    /// the problem is interactive or has several passes.
    pub fn is_batch(&self) -> bool {
        self.interactor.is_none() && self.passes == 1
    }

    /// Returns whether judging a test takes an answer. An interactor does without one, unless it
    /// is a testlib interactor whose result is then compared with an answer.
    pub fn needs_answers(&self) -> bool {
        match &self.interactor {
            None => self.is_batch(),
            Some(interactor) => {
                let has_comparison = matches!(self.checker, Checker::Builtin(_));
                interactor.protocol == Protocol::Testlib
                    && match self.interactor_output {
                        InteractorOutput::Checked => self.reference.is_some() || has_comparison,
                        InteractorOutput::CheckedIfWritten => self.reference.is_some(),
                        InteractorOutput::Unused => false,
                    }
            }
        }
    }

    /// Returns the checker if it is `contains`, `numbers` or `regex`.
    pub fn lenient_checker(&self) -> Option<LenientChecker> {
        self.checker.comparison(&self.test_settings).and_then(Comparison::lenient)
    }

    /// Returns whether the reference's output cannot stand in for the answer of `test`. Under a
    /// lenient checker, a written answer says which part of an output matters, or is a pattern.
    pub fn depends_on_written_answer(&self, test: &Test) -> bool {
        matches!(test.answer, Answer::Written(_))
            && self.checker.comparison(&test.test_settings).is_some_and(Comparison::is_lenient)
    }

    /// Returns the factor by which the time limit is multiplied for a language.
    pub fn time_factor(&self, language: Option<&str>) -> f64 {
        language.and_then(|language| self.time_factors.get(language)).copied().unwrap_or(1.0)
    }

    /// Returns `limits` with the time factor of a language applied.
    pub fn limits_for_language(&self, language: Option<&str>, mut limits: Limits) -> Limits {
        limits.set_time(limits.time.mul_f64(self.time_factor(language)));
        limits
    }

    /// Returns the highest score that a submission can get, or `None` if there is no bound.
    pub fn max_score(&self) -> Option<f64> {
        if self.groups.is_empty() {
            return Some(100.0);
        }
        self.groups.iter().filter(|group| group.parent.is_none()).map(|group| group.points).sum()
    }

    /// Makes an accepted solution the reference if there is none. This is for commands that need
    /// answers to new inputs.
    pub fn with_fallback_reference(mut self) -> Self {
        self.reference = self.reference.or(self.fallback_reference.take());
        self
    }

    /// Discards the answers that a reference gave earlier, because another reference is to be used.
    /// The files are not changed.
    pub fn forget_stored_answers(&mut self) {
        if let AnswerStorage::ExpectedFile(file) = &mut self.answer_storage {
            file.forget_answers();
        }
        for test in &mut self.tests {
            if matches!(test.answer, Answer::Generated(_)) {
                test.answer = Answer::Missing;
            }
        }
    }

    /// Fails if the problem is interactive or has several passes, which `command` cannot handle.
    pub fn require_batch(&self, command: &str) -> Result<()> {
        if self.is_batch() {
            return Ok(());
        }
        let kind = if self.interactor.is_some() { "interactive" } else { "multi-pass" };
        Err(Error::invalid(format!("{} is {kind}, so `{command}` does not apply", self.id))
            .help("use `ojudge run --input FILE`"))
    }

    /// Fails if the problem is interactive and has no interactor. Its samples are only examples of a
    /// conversation, so comparing an output with them would reject correct programs.
    pub fn require_needed_interactor(&self) -> Result<()> {
        if !self.needs_interactor || self.interactor.is_some() {
            return Ok(());
        }
        Err(Error::invalid(format!("{} is interactive, and has no interactor", self.id)).help(
            "write a program that plays the judge, and give it to `run` with --interactor FILE; \
             to play the judge yourself, use `ojudge exec`",
        ))
    }

    /// Fails if every test is a function test. `command` would run the whole program on an input,
    /// which such a problem's programs are not written for.
    pub fn require_whole_programs(&self, command: &str) -> Result<()> {
        let has_call = |test: &Test| test.test_settings.call.is_some();
        if !self.build_rules.has_calls || !self.tests.iter().all(has_call) {
            return Ok(());
        }
        let message = format!("{} has only function tests, so `{command}` does not apply", self.id);
        Err(Error::invalid(message)
            .help("add a test with a `call`, and use `ojudge run --test NAME`"))
    }

    /// Fails if we must not write into the problem's folder.
    pub fn require_writable(&self) -> Result<()> {
        let cause = match self.answer_storage {
            AnswerStorage::Cache => "is another tool's package",
            _ if self.unpacked.is_some() => "is bundled or zipped",
            _ => return Ok(()),
        };
        Err(Error::invalid(format!("{} {cause}, so it cannot be written to", self.id))
            .help("name a problem folder of your own"))
    }

    /// Returns the reference, or an error that says what it was needed for.
    pub fn require_reference(&self, purpose: &str) -> Result<&ProgramSpec> {
        self.reference.as_ref().ok_or_else(|| {
            Error::invalid(format!("{} has no reference {purpose}", self.id))
                .help("name one with `reference:` in the problem, or with --reference")
        })
    }
}
