//! Files become a `Problem`. Nothing after this point asks where one came from.

mod bundled;
pub mod expected;
mod folder;
mod locate;
mod native;
mod pairing;
mod selection;

use std::path::PathBuf;
use std::sync::Arc;

use crate::check::Comparison;
use crate::model::{Data, Diagnostic, Error, Limits, Place, Result, Source, Verdict};
use crate::storage::Entry;
pub use locate::{Library, Located};
pub use native::{builtin_solver, parse_checker};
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
    pub checker: Comparison,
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

#[derive(Clone, Debug)]
pub struct Test {
    pub name: String,
    pub sample: bool,
    /// It carries a share of the points.
    pub scored: bool,
    pub input: Data,
    pub answer: Answer,
    pub place: Place,
}

#[derive(Clone, Debug)]
pub enum Answer {
    /// A person wrote it, so it is the authority.
    Written(Data),
    /// The reference gave it for this very input.
    Generated(Data),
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
        Self {
            name: name.into(),
            sample: true,
            scored: false,
            input,
            answer: Answer::Missing,
            place: Place::default(),
        }
    }
}

impl Problem {
    pub fn require_reference(&self, purpose: &str) -> Result<&Source> {
        self.reference.as_ref().ok_or_else(|| {
            Error::invalid(format!("{} has no reference {purpose}", self.id))
                .help("name one with `reference:` in the problem, or with --reference")
        })
    }
}
