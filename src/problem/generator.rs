//! The two ways to make an input: running a generator program, and drawing from an input format.

use std::path::Path;
use std::sync::Arc;

use super::group::GroupCondition;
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

/// An input format together with the places where it was written, so that errors can point there.
#[derive(Clone, Debug)]
pub struct DeclaredInputFormat {
    pub format: InputFormat,
    /// The declaration, and then the condition of each group that restricts it.
    parts: Vec<WrittenPart>,
    /// The names of those groups.
    groups: Vec<String>,
}

/// A part of the text of an input format.
#[derive(Clone, Debug)]
struct WrittenPart {
    /// Where the part starts in that text.
    offset: usize,
    text: String,
    span: Span,
}

impl DeclaredInputFormat {
    pub fn parse(text: &str, span: Span) -> Result<Self> {
        let parts = vec![WrittenPart { offset: 0, text: text.into(), span }];
        let format = InputFormat::parse(text).map_err(|error| to_error(error, &parts))?;
        Ok(Self { format, parts, groups: Vec::new() })
    }

    /// Returns the format of the inputs that also meet the `condition` of the group `name`.
    pub(super) fn restricted(&self, name: &str, condition: &GroupCondition) -> Result<Self> {
        let GroupCondition { text, span } = condition.clone();
        let mut parts = self.parts.clone();
        parts.push(WrittenPart { offset: self.format.offset_of_next_condition(), text, span });
        let mut groups = self.groups.clone();
        groups.push(name.into());
        match self.format.restricted(&condition.text) {
            Ok(format) => Ok(Self { format, parts, groups }),
            Err(error) => Err(to_error(error, &parts).about(describe_groups(&groups))),
        }
    }

    /// Returns a random valid input of about the given size.
    pub fn draw(&self, size: InputSize, random: &mut Random) -> Result<String> {
        self.format.draw(size, random).map_err(|error| {
            let error = to_error(error, &self.parts);
            if self.groups.is_empty() {
                error.about("cannot draw an input").help(
                    "put the constraint in the bounds, as in `r:l..n`, or use a generator program",
                )
            } else {
                error
                    .about(format!("cannot draw an input for {}", describe_groups(&self.groups)))
                    .help("check that some input meets `where`, or use a generator program")
            }
        })
    }
}

fn describe_groups(names: &[String]) -> String {
    let noun = if names.len() == 1 { "group" } else { "groups" };
    format!("the {noun} `{}`", names.join("` and `"))
}

fn to_error(error: FormatError, parts: &[WrittenPart]) -> Error {
    let part = parts.iter().rfind(|part| part.offset <= error.span.start).unwrap_or(&parts[0]);
    let within = error.span.start - part.offset..error.span.end - part.offset;
    Error::invalid(error.message).at_span(&part.span.narrow(&part.text, within))
}
