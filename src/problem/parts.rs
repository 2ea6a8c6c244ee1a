//! The parts of a problem beyond its tests and limits.

use std::fmt::{self, Display};
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use crate::check::Comparison;
use crate::input_format::{FormatError, InputFormat, InputSize, Random};
use crate::model::{Data, Error, Result, Source, Span};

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
pub struct JuryProgram {
    pub source: Source,
    pub protocol: Protocol,
}

#[derive(Clone, Debug)]
pub struct Validator {
    pub program: JuryProgram,
    /// Where this machine cannot run it, inputs go unchecked, with a warning.
    pub is_optional: bool,
}

#[derive(Clone, Debug)]
pub enum Checker {
    /// None was named, so it is the usual comparison, or the one that a test's terms have.
    Default,
    Builtin(Comparison),
    /// At least one. All must accept.
    Programs(Vec<JuryProgram>),
    /// The problem needs a program that it does not have, so no output can be judged.
    Missing(Error),
}

impl Checker {
    /// Absent where programs check.
    pub fn comparison(&self, test_settings: &TestSettings) -> Option<Comparison> {
        match self {
            Self::Default | Self::Missing(_) => Some(test_settings.comparison.unwrap_or_default()),
            Self::Builtin(comparison) => Some(*comparison),
            Self::Programs(_) => None,
        }
    }

    pub fn programs(&self) -> &[JuryProgram] {
        if let Self::Programs(programs) = self { programs } else { &[] }
    }

    pub fn describe(&self, test_settings: &TestSettings) -> String {
        match (self, self.programs().first()) {
            (Self::Missing(_), _) => "missing".into(),
            (_, Some(first)) => format!("a program in the {} protocol", first.protocol),
            _ => self.comparison(test_settings).unwrap_or_default().to_string(),
        }
    }
}

/// How a test is run and checked, beyond its input and its answer.
#[derive(Clone, Debug, Default)]
pub struct TestSettings {
    /// For the solution.
    pub arguments: Vec<String>,
    /// What the solution finds in its folder.
    pub files: Vec<(String, Data)>,
    /// In place of the usual one.
    pub comparison: Option<Comparison>,
    /// For a checker program or an interactor.
    pub checker_arguments: Vec<String>,
    pub scale: ScoreScale,
    /// Which validator to ask, with what arguments. If absent, each is asked once, with none.
    pub validations: Option<Vec<(usize, Vec<String>)>>,
}

impl TestSettings {
    /// All that a run or its check depends on, but for the content of `files`.
    pub fn outline(&self) -> String {
        let Self { arguments, files, comparison, checker_arguments, scale, validations: _ } = self;
        let names: Vec<&String> = files.iter().map(|(name, _)| name).collect();
        format!("{:?}", (names, arguments, comparison, checker_arguments, scale))
    }
}

/// What a score from a checker program means.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum ScoreScale {
    /// A share of the test's points, from 0 to 1.
    #[default]
    Fraction,
    Percent,
    /// Points, up to this many.
    UpTo(f64),
    /// Any number of points, which must be given if `required`. Unless it `is_strict`, they
    /// may be negative, and any that come with a rejection are ignored.
    Open {
        required: bool,
        is_strict: bool,
    },
    /// The test carries no points, so the number does not matter.
    Unscored,
    /// To give one is a fault.
    Forbidden,
}

/// How a time limit follows from the solutions, where none is stated.
#[derive(Clone, Copy, Debug)]
pub struct TimeLimitRule {
    /// Of the slowest solution that must not time out.
    pub factor: f64,
    /// The limit is a multiple of this.
    pub resolution: Duration,
}

/// Files in place of stdin and stdout.
#[derive(Clone, Debug, Default)]
pub struct NamedFiles {
    pub input: Option<String>,
    pub output: Option<String>,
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
pub enum InputRecipe {
    Program {
        generator: Arc<Generator>,
        seed: u64,
        /// The file in which it leaves the input, if it does not print it.
        file: Option<String>,
    },
    /// The `number`th test of the `entry`th `random` entry, both counted from 1.
    Random { entry: u64, number: u64 },
}

/// An input format, and where it was written.
#[derive(Clone, Debug)]
pub struct DeclaredInputFormat {
    pub format: InputFormat,
    place: Span,
}

impl DeclaredInputFormat {
    pub fn parse(text: &str, place: Span) -> Result<Self> {
        let format = InputFormat::parse(text).map_err(|flaw| explain(flaw, text, &place))?;
        Ok(Self { format, place })
    }

    pub fn draw(&self, size: InputSize, random: &mut Random) -> Result<String> {
        self.format.draw(size, random).map_err(|flaw| {
            explain(flaw, self.format.text(), &self.place).about("cannot draw an input").help(
                "put the constraint in the bounds, as in `r:l..n`, or use a generator program",
            )
        })
    }
}

fn explain(flaw: FormatError, text: &str, place: &Span) -> Error {
    place.narrow(text, flaw.span).mark(Error::invalid(flaw.message))
}
