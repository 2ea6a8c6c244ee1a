//! The two ways to make an input: running a generator program, and drawing from an input format.

use std::path::Path;
use std::sync::Arc;

use crate::input_format::{FormatError, InputFormat, InputSize, Random};
use crate::model::{Error, ProgramSpec, Result, Span};

/// A program that prints an input, with its arguments.
#[derive(Clone, Debug)]
pub struct Generator {
    pub source: ProgramSpec,
    /// The text `{seed}` may appear anywhere in these.
    pub arguments: Vec<String>,
}

impl Generator {
    /// Returns a generator that can import modules from the folder of `source`.
    pub fn new(mut source: ProgramSpec, arguments: Vec<String>) -> Self {
        if let ProgramSpec::Files(files) = &mut source {
            files.takes_modules = true;
        }
        Self { source, arguments }
    }

    /// Parses a command such as `gen.py 5 {seed}`. `find_program` is given the first word.
    pub fn parse(
        line: &str,
        find_program: impl FnOnce(&Path) -> Result<ProgramSpec>,
    ) -> Result<Self> {
        let words = shlex::split(line)
            .ok_or_else(|| Error::invalid("the generator's command has an unclosed quote"))?;
        let (file, arguments) = words
            .split_first()
            .ok_or_else(|| Error::invalid("the generator's command is empty"))?;
        let source = find_program(file.as_ref()).map_err(|error| match arguments.first() {
            Some(next) if next.contains('.') => error
                .help("the first word is the generator's own file, with no interpreter before it"),
            _ => error,
        })?;
        Ok(Self::new(source, arguments.into()))
    }

    pub fn uses_seed(&self) -> bool {
        self.arguments.iter().any(|argument| argument.contains("{seed}"))
    }

    /// Returns the arguments with `{seed}` replaced by `seed`.
    pub fn arguments(&self, seed: u64) -> Vec<String> {
        let seed = seed.to_string();
        self.arguments.iter().map(|argument| argument.replace("{seed}", &seed)).collect()
    }
}

/// How the input of a generated test is made.
#[derive(Clone, Debug)]
pub enum InputRecipe {
    Program {
        generator: Arc<Generator>,
        seed: u64,
        /// The name of the file that the generator writes the input to. `None` means stdout.
        file: Option<String>,
    },
    /// The input is drawn from the input format. It is test `number` of the `random` entry
    /// `entry` in the problem file. Both are counted from 1.
    Random { entry: u64, number: u64 },
}

/// An input format together with the place where it was written, so that errors can point there.
#[derive(Clone, Debug)]
pub struct DeclaredInputFormat {
    pub format: InputFormat,
    span: Span,
}

impl DeclaredInputFormat {
    pub fn parse(text: &str, span: Span) -> Result<Self> {
        let format = InputFormat::parse(text).map_err(|error| to_error(error, text, &span))?;
        Ok(Self { format, span })
    }

    /// Returns a random valid input of about the given size.
    pub fn draw(&self, size: InputSize, random: &mut Random) -> Result<String> {
        self.format.draw(size, random).map_err(|error| {
            to_error(error, self.format.text(), &self.span).about("cannot draw an input").help(
                "put the constraint in the bounds, as in `r:l..n`, or use a generator program",
            )
        })
    }
}

fn to_error(error: FormatError, text: &str, span: &Span) -> Error {
    Error::invalid(error.message).at_span(&span.narrow(text, error.span))
}
