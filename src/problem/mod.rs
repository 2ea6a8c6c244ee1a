//! ProgramPath become a `Problem`. Nothing after this point asks where one came from.

mod bundled;
pub mod expected;
mod filter;
mod folder;
mod found;
mod group;
mod icpc;
mod label;
mod locate;
mod loose;
mod native;
mod natural_sort;
mod pairing;
mod parts;
mod polygon;

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use crate::model::{BuildRules, Context, Data, Diagnostic, Error, Limits, Result, Source, Span};
use crate::storage::CacheEntry;
pub use filter::TestFilter;
pub use found::FoundProblem;
pub use group::{Group, Scoring, TestPoints, VerdictRule};
pub use label::{Expectation, Requirement, Rule, Scope, Solution};
pub use locate::ProblemFinder;
pub use native::{builtin_solver, parse_checker, schema};
pub use natural_sort::natural_order;
pub use parts::{
    Checker, DeclaredInputFormat, Generator, InputRecipe, JuryProgram, NamedFiles, Protocol,
    ScoreScale, TestSettings, TimeLimitRule, Validator,
};

#[derive(Clone, Debug)]
pub struct Problem {
    pub id: String,
    pub title: Option<String>,
    pub statement: Option<Data>,
    /// Everything of the problem is in here.
    pub folder: PathBuf,
    pub limits: Limits,
    /// What the reference gets. A flag that tightens `limits` leaves these alone.
    pub reference_limits: Limits,
    /// Present while the time limit has yet to be derived. Until then, it is a generous one.
    pub time_limit_rule: Option<TimeLimitRule>,
    /// How the time limit came about, if it was not stated.
    pub time_limit_origin: Option<String>,
    /// The least time that the setter's own programs get.
    pub jury_time_limit: Duration,
    pub reference: Option<Source>,
    /// A correct solution, which can answer a new input where there is no reference.
    pub fallback_reference: Option<Source>,
    pub checker: Checker,
    pub interactor: Option<JuryProgram>,
    /// The most times that a solution runs in one test.
    pub passes: u32,
    pub validators: Vec<Validator>,
    /// For an input that is none of the tests.
    pub test_settings: Arc<TestSettings>,
    pub input_format: Option<DeclaredInputFormat>,
    /// For `stress`.
    pub generator: Option<Generator>,
    pub io: NamedFiles,
    /// For every solution.
    pub build_rules: Arc<BuildRules>,
    pub time_factors: BTreeMap<String, f64>,
    /// Ids that must be those of languages, each with where it was written.
    pub named_languages: Vec<(String, Span)>,
    pub groups: Vec<Group>,
    /// The group whose verdict and score are the submission's, in place of the usual rules.
    pub root_group: Option<usize>,
    pub grader: Option<Source>,
    /// Inputs and answers are bytes, not text to be decoded.
    pub binary: bool,
    pub tests: Vec<Test>,
    pub solutions: Vec<Solution>,
    pub answer_storage: AnswerStorage,
    pub warnings: Vec<Diagnostic>,
    /// Warnings that concern only `verify`.
    pub verify_warnings: Vec<String>,
    /// Present when the folder is a copy in the cache, which must stay and must not be written.
    pub unpacked: Option<Arc<CacheEntry>>,
}

/// Where generated inputs and answers go.
#[derive(Clone, Debug)]
pub enum AnswerStorage {
    ExpectedFile(expected::ExpectedFile),
    /// In this file for each test, by its name.
    BesideInputs(BTreeMap<String, PathBuf>),
    /// The folder belongs to another tool, and is never written to.
    Cache,
}

#[derive(Clone, Debug, Default)]
pub struct Test {
    pub name: String,
    pub sample: bool,
    /// In a problem without groups, it carries a share of the points.
    pub scored: bool,
    /// Indexes into the problem's groups.
    pub groups: Vec<usize>,
    /// Its points in a group that sums, in place of an equal share.
    pub points: Option<f64>,
    pub test_settings: Arc<TestSettings>,
    /// Tests that have the same number here are alike but for their names, so one run serves all.
    pub duplicate_of: Option<usize>,
    /// Absent until it has been made from the recipe.
    pub input: Option<Data>,
    pub recipe: Option<InputRecipe>,
    pub generated: Option<GeneratedInput>,
    pub answer: Answer,
    pub place: Span,
}

/// What is known of an input that has been made from its recipe.
#[derive(Clone, Debug)]
pub struct GeneratedInput {
    /// Changes with the recipe and with the generator.
    pub key: String,
    /// It came from the problem's own store.
    pub stored: bool,
}

#[derive(Clone, Debug, Default)]
pub enum Answer {
    /// A person wrote it, so it is the authority.
    Written(Data),
    /// The reference gave it for this very input.
    Generated(Data),
    #[default]
    Missing,
}

impl Answer {
    pub fn data(&self) -> Option<&Data> {
        match self {
            Self::Written(data) | Self::Generated(data) => Some(data),
            Self::Missing => None,
        }
    }
}

/// One input, with what it takes to judge a run on it.
#[derive(Clone, Copy)]
pub struct TestCase<'a> {
    pub input: &'a Data,
    /// May be absent where the problem needs none, or where it is yet to be found.
    pub answer: Option<&'a Data>,
    pub test_settings: &'a TestSettings,
}

impl Test {
    pub fn case(&self) -> Result<TestCase<'_>> {
        Ok(TestCase {
            input: self.input()?,
            answer: self.answer.data(),
            test_settings: &self.test_settings,
        })
    }

    /// Changes with anything of the test's own that a result depends on, and not with its name.
    pub fn identity(&self) -> Result<String> {
        let files = &self.test_settings.files;
        let contents = [self.input()?]
            .into_iter()
            .chain(self.answer.data())
            .chain(files.iter().map(|(_, content)| content));
        let digests: std::io::Result<Vec<String>> = contents.map(Data::digest).collect();
        let digests = digests.or_system_error(|| "cannot read a test")?;
        Ok(format!("{:?}", (digests, self.test_settings.outline())))
    }

    pub fn input(&self) -> Result<&Data> {
        self.input.as_ref().ok_or_else(|| {
            Error::fault(format!("the input of test {} has not been made", self.name))
        })
    }
}

impl Problem {
    /// One with no tests and every default, for flags or a loader to fill in.
    pub fn new(id: &str, answer_storage: AnswerStorage) -> Self {
        Self {
            id: id.into(),
            title: None,
            statement: None,
            folder: PathBuf::new(),
            limits: Limits::default(),
            reference_limits: Limits::default(),
            time_limit_rule: None,
            time_limit_origin: None,
            jury_time_limit: Duration::from_secs(10),
            reference: None,
            fallback_reference: None,
            checker: Checker::Default,
            interactor: None,
            passes: 1,
            validators: Vec::new(),
            test_settings: Arc::default(),
            input_format: None,
            generator: None,
            io: NamedFiles::default(),
            build_rules: Arc::default(),
            root_group: None,
            grader: None,
            time_factors: BTreeMap::new(),
            named_languages: Vec::new(),
            groups: Vec::new(),
            binary: false,
            tests: Vec::new(),
            solutions: Vec::new(),
            answer_storage,
            verify_warnings: Vec::new(),
            warnings: Vec::new(),
            unpacked: None,
        }
    }

    /// For an input that is none of the tests.
    pub fn case<'a>(&'a self, input: &'a Data, answer: Option<&'a Data>) -> TestCase<'a> {
        TestCase { input, answer, test_settings: &self.test_settings }
    }

    /// Whether a solution's output means something on its own.
    pub fn is_batch(&self) -> bool {
        self.interactor.is_none() && self.passes == 1
    }

    /// An interactor can judge with no answer, unless its result goes on to be compared with one.
    pub fn needs_answers(&self) -> bool {
        self.interactor.as_ref().map_or(self.is_batch(), |interactor| {
            interactor.protocol == Protocol::Testlib
                && (self.reference.is_some() || matches!(self.checker, Checker::Builtin(_)))
        })
    }

    pub fn time_factor(&self, language: Option<&str>) -> f64 {
        language.and_then(|language| self.time_factors.get(language)).copied().unwrap_or(1.0)
    }

    /// For work that needs answers to new inputs.
    pub fn with_fallback_reference(mut self) -> Self {
        self.reference = self.reference.or(self.fallback_reference.take());
        self
    }

    /// For when the reference is another than the one that gave them.
    pub fn forget_stored_answers(&mut self) {
        if let AnswerStorage::ExpectedFile(store) = &mut self.answer_storage {
            store.forget_answers();
        }
        let stored =
            self.tests.iter_mut().filter(|test| matches!(test.answer, Answer::Generated(_)));
        stored.for_each(|test| test.answer = Answer::Missing);
    }

    pub fn require_batch(&self, command: &str) -> Result<()> {
        if self.is_batch() {
            return Ok(());
        }
        let kind = if self.interactor.is_some() { "interactive" } else { "multi-pass" };
        Err(Error::invalid(format!("{} is {kind}, so `{command}` does not apply", self.id))
            .help("use `ojudge run --input FILE`"))
    }

    pub fn require_writable(&self) -> Result<()> {
        let cause = match self.answer_storage {
            AnswerStorage::Cache => "is another tool's package",
            _ if self.unpacked.is_some() => "is bundled or zipped",
            _ => return Ok(()),
        };
        Err(Error::invalid(format!("{} {cause}, so it cannot be written to", self.id))
            .help("name a problem folder of your own"))
    }

    /// Makes `input` a test for good, and gives the name of its file.
    pub fn add_regression(&self, input: &Data, answer: Option<&Data>) -> Result<PathBuf> {
        self.require_writable()?;
        match &self.answer_storage {
            AnswerStorage::ExpectedFile(store) => store.add_regression(input, answer),
            _ => expected::ExpectedFile::unread(&self.folder)?.add_regression(input, answer),
        }
    }

    pub fn require_reference(&self, purpose: &str) -> Result<&Source> {
        self.reference.as_ref().ok_or_else(|| {
            Error::invalid(format!("{} has no reference {purpose}", self.id))
                .help("name one with `reference:` in the problem, or with --reference")
        })
    }
}
