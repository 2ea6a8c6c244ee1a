//! The programs that a problem setter writes to check outputs, talk to submissions and validate
//! inputs. These are called jury programs.

use std::fmt::{self, Display};

use serde::{Deserialize, Serialize};

use super::test::TestSettings;
use crate::check::Comparison;
use crate::model::{Error, ProgramSpec};

/// The convention by which a jury program is called and gives its answer. docs/protocols.md
/// describes each.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Protocol {
    Testlib,
    Icpc,
    Cms,
}

impl Display for Protocol {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(match self {
            Self::Testlib => "testlib",
            Self::Icpc => "icpc",
            Self::Cms => "cms",
        })
    }
}

/// A checker, an interactor or a validator.
#[derive(Clone, Debug)]
pub struct JuryProgram {
    pub source: ProgramSpec,
    pub protocol: Protocol,
}

/// What becomes of the file `output` of a testlib interactor that has accepted.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum InteractorOutput {
    /// The checker judges it, and a missing file is an empty one.
    #[default]
    Checked,
    /// If the interactor did not create it, the exit code is the verdict.
    CheckedIfWritten,
    /// The interactor is known to leave it empty.
    Unused,
}

#[derive(Clone, Debug)]
pub struct Validator {
    pub program: JuryProgram,
    /// Whether to go on without it, with a warning, if this machine cannot build it.
    pub is_optional: bool,
}

#[derive(Clone, Debug)]
pub enum Checker {
    /// The problem names no checker. Outputs are compared as each test's settings say, or else
    /// by tokens.
    Default,
    Builtin(Comparison),
    /// One or more checker programs, all of which must accept the output.
    Programs(Vec<JuryProgram>),
    /// The problem needs a checker program and has none. Judging an output fails with this error.
    Missing(Error),
}

impl Checker {
    /// Returns the built-in comparison for a test, or `None` if programs do the checking.
    pub fn comparison(&self, settings: &TestSettings) -> Option<Comparison> {
        match self {
            Self::Default | Self::Missing(_) => Some(settings.comparison.unwrap_or_default()),
            Self::Builtin(comparison) => Some(*comparison),
            Self::Programs(_) => None,
        }
    }

    pub fn programs(&self) -> &[JuryProgram] {
        if let Self::Programs(programs) = self { programs } else { &[] }
    }

    /// Returns a few words that describe the checker to a person.
    pub fn describe(&self, settings: &TestSettings) -> String {
        match (self, self.programs().first()) {
            (Self::Missing(_), _) => "missing".into(),
            (_, Some(first)) => format!("a program in the {} protocol", first.protocol),
            _ => self.comparison(settings).unwrap_or_default().to_string(),
        }
    }
}
