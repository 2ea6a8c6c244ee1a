//! The parts of a problem beyond its tests and limits.

use std::fmt::{self, Display};
use std::path::Path;
use std::sync::Arc;

use crate::check::Comparison;
use crate::input_format::{Flaw, InputFormat, Random, Size};
use crate::model::{Error, Place, Result, Source};

#[derive(Clone, Copy, Debug, PartialEq)]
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

/// A program of the setter's that checks, interacts or validates.
#[derive(Clone, Debug)]
pub struct Delegate {
    pub source: Source,
    pub protocol: Protocol,
}

#[derive(Clone, Debug)]
pub enum Checker {
    /// None was named, so it is the usual comparison.
    Usual,
    Builtin(Comparison),
    Program(Delegate),
}

impl Checker {
    /// The comparison, or else the program.
    pub fn comparison(&self) -> Result<Comparison, &Delegate> {
        match self {
            Self::Usual => Ok(Comparison::default()),
            Self::Builtin(comparison) => Ok(*comparison),
            Self::Program(delegate) => Err(delegate),
        }
    }
}

impl Display for Checker {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self.comparison() {
            Ok(comparison) => comparison.fmt(out),
            Err(delegate) => write!(out, "a program in the {} protocol", delegate.protocol),
        }
    }
}

#[derive(Clone, Debug)]
pub struct Interactor {
    pub program: Delegate,
    /// The most times that the submission runs in one test.
    pub passes: u32,
}

/// Files in place of stdin and stdout.
#[derive(Clone, Debug, Default)]
pub struct NamedFiles {
    pub input: Option<String>,
    pub output: Option<String>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Scoring {
    /// All the points, if every test is accepted.
    #[default]
    All,
    /// Each test has an equal share.
    Sum,
    /// The worst test decides.
    Min,
}

#[derive(Clone, Debug)]
pub struct Group {
    pub name: String,
    pub points: f64,
    pub scoring: Scoring,
    /// Indexes of the groups that must be accepted first. They form no cycle.
    pub needs: Vec<usize>,
}

/// A program that prints an input.
#[derive(Clone, Debug)]
pub struct Generator {
    pub source: Source,
    /// `{seed}` may stand anywhere in these.
    pub arguments: Vec<String>,
}

impl Generator {
    /// Reads `gen.py 5 {seed}`; `program` finds what the first word names.
    pub fn parse(line: &str, program: impl FnOnce(&Path) -> Result<Source>) -> Result<Self> {
        let words = shlex::split(line)
            .ok_or_else(|| Error::invalid("the generator's command has an unclosed quote"))?;
        let (file, arguments) = words
            .split_first()
            .ok_or_else(|| Error::invalid("the generator's command is empty"))?;
        let source = program(file.as_ref()).map_err(|error| match arguments.first() {
            Some(next) if next.contains('.') => error
                .help("the first word is the generator's own file, with no interpreter before it"),
            _ => error,
        })?;
        Ok(Self { source, arguments: arguments.into() })
    }

    pub fn uses_seed(&self) -> bool {
        self.arguments.iter().any(|argument| argument.contains("{seed}"))
    }

    pub fn arguments(&self, seed: u64) -> Vec<String> {
        self.arguments
            .iter()
            .map(|argument| argument.replace("{seed}", &seed.to_string()))
            .collect()
    }
}

/// How a test's input is made.
#[derive(Clone, Debug)]
pub enum Recipe {
    Program {
        generator: Arc<Generator>,
        seed: u64,
    },
    /// The `number`th test of the `entry`th `random` entry, both counted from 1.
    Random {
        entry: u64,
        number: u64,
    },
}

/// An input format, and where it was written.
#[derive(Clone, Debug)]
pub struct Declaration {
    pub format: InputFormat,
    place: Place,
}

impl Declaration {
    pub fn parse(text: &str, place: Place) -> Result<Self> {
        let format = InputFormat::parse(text).map_err(|flaw| explain(flaw, text, &place))?;
        Ok(Self { format, place })
    }

    pub fn draw(&self, size: Size, random: &mut Random) -> Result<String> {
        self.format.draw(size, random).map_err(|flaw| {
            explain(flaw, &self.format.text, &self.place).about("cannot draw an input").help(
                "put the constraint in the bounds, as in `r:l..n`, or use a generator program",
            )
        })
    }
}

fn explain(flaw: Flaw, text: &str, place: &Place) -> Error {
    place.narrow(text, flaw.span).mark(Error::invalid(flaw.message))
}
