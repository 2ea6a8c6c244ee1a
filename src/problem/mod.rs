//! Files become a `Problem`. Nothing after this point asks where one came from.

mod bundled;
pub mod expected;
mod folder;
mod locate;
mod native;
mod pairing;
mod parts;
mod selection;

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use crate::model::{Data, Diagnostic, Error, Limits, Place, Result, Source, Verdict};
use crate::storage::Entry;
pub use locate::{Library, Located};
pub use native::{builtin_solver, parse_checker, schema};
pub use parts::{
    Checker, Declaration, Delegate, Generator, Group, Interactor, NamedFiles, Protocol, Recipe,
    Scoring,
};
pub use selection::Selection;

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
    pub reference: Option<Source>,
    pub checker: Checker,
    pub interactor: Option<Interactor>,
    pub validator: Option<Delegate>,
    pub input_format: Option<Declaration>,
    /// For `stress`.
    pub generator: Option<Generator>,
    pub io: NamedFiles,
    /// For each language, the files that are built with every solution.
    pub include: BTreeMap<String, Vec<PathBuf>>,
    pub time_factors: BTreeMap<String, f64>,
    pub groups: Vec<Group>,
    /// Inputs and answers are bytes, not text to be decoded.
    pub binary: bool,
    pub tests: Vec<Test>,
    pub solutions: Vec<Solution>,
    /// Where `generate` keeps answers.
    pub store: expected::Store,
    pub warnings: Vec<Diagnostic>,
    /// Present when the folder is a copy in the cache, which must stay and must not be written.
    pub unpacked: Option<Arc<Entry>>,
}

#[derive(Clone, Debug, Default)]
pub struct Test {
    pub name: String,
    pub sample: bool,
    /// In a problem without groups, it carries a share of the points.
    pub scored: bool,
    /// Indexes into the problem's groups.
    pub groups: Vec<usize>,
    /// Absent until it has been made from the recipe.
    pub input: Option<Data>,
    pub recipe: Option<Recipe>,
    pub made: Option<Made>,
    pub answer: Answer,
    pub place: Place,
}

/// What is known of an input that has been made from its recipe.
#[derive(Clone, Debug)]
pub struct Made {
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

/// A solution, labelled with what it should get.
#[derive(Clone, Debug)]
pub struct Solution {
    /// As the problem names it.
    pub file: String,
    pub source: Source,
    pub expect: Vec<Verdict>,
    pub score: Option<f64>,
    pub place: Place,
}

impl Test {
    /// A test that is not one of the problem's own.
    pub fn outside(name: impl Into<String>, input: Data) -> Self {
        Self { name: name.into(), sample: true, input: Some(input), ..Self::default() }
    }

    pub fn input(&self) -> Result<&Data> {
        self.input.as_ref().ok_or_else(|| {
            Error::fault(format!("the input of test {} has not been made", self.name))
        })
    }
}

impl Problem {
    /// One with no tests and every default, for flags or a loader to fill in.
    pub fn blank(id: &str, store: expected::Store) -> Self {
        Self {
            id: id.into(),
            title: None,
            statement: None,
            folder: PathBuf::new(),
            limits: Limits::default(),
            reference_limits: Limits::default(),
            reference: None,
            checker: Checker::Usual,
            interactor: None,
            validator: None,
            input_format: None,
            generator: None,
            io: NamedFiles::default(),
            include: BTreeMap::new(),
            time_factors: BTreeMap::new(),
            groups: Vec::new(),
            binary: false,
            tests: Vec::new(),
            solutions: Vec::new(),
            store,
            warnings: Vec::new(),
            unpacked: None,
        }
    }

    /// An interactor can judge with no answer, unless its result goes on to be compared with one.
    pub fn needs_answers(&self) -> bool {
        self.interactor.as_ref().is_none_or(|interactor| {
            interactor.program.protocol == Protocol::Testlib
                && (self.reference.is_some() || matches!(self.checker, Checker::Builtin(_)))
        })
    }

    pub fn time_factor(&self, language: Option<&str>) -> f64 {
        language.and_then(|language| self.time_factors.get(language)).copied().unwrap_or(1.0)
    }

    /// An interactive problem has no output that stands on its own.
    pub fn require_batch(&self, command: &str) -> Result<()> {
        self.interactor.as_ref().map_or(Ok(()), |_| {
            Err(Error::invalid(format!(
                "{} is interactive, so `{command}` does not apply",
                self.id
            ))
            .help("use `ojudge run --input FILE`"))
        })
    }

    pub fn require_writable(&self) -> Result<()> {
        self.unpacked.as_ref().map_or(Ok(()), |_| {
            Err(Error::invalid(format!("{} is bundled, so it cannot be written to", self.id))
                .help("name a problem folder of your own"))
        })
    }

    pub fn require_reference(&self, purpose: &str) -> Result<&Source> {
        self.reference.as_ref().ok_or_else(|| {
            Error::invalid(format!("{} has no reference {purpose}", self.id))
                .help("name one with `reference:` in the problem, or with --reference")
        })
    }
}
