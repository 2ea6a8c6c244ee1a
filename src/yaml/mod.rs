//! Reads YAML as people really write it, with errors that point at the line.
//!
//! A file is parsed twice. The outline comes first: it enforces the limits, and keeps the positions
//! and the spelling that serde loses. Then serde fills in the types.

mod field;
mod outline;
mod scalar;
mod schema;

use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use serde::de::DeserializeOwned;

use crate::model::units::{MIB, show_size};
use crate::model::{Context, Data, Error, Location, Result, Span};
pub use field::Field;
pub use outline::Node;
use outline::Repeats;
pub use scalar::{OneOrMany, Parsed, Scalar, ScalarOrMap, present};
pub use schema::AnyText;

/// The most that a file may hold, before and after its aliases are expanded.
pub const LARGEST_FILE: u64 = 16 * MIB;

pub struct Document {
    path: Arc<Path>,
    text: Arc<str>,
    pub root: Node,
}

impl Document {
    pub fn read(path: &Path) -> Result<Self> {
        Self::parse(path, Self::text_of(path)?)
    }

    /// For a file in another tool's format, to be read through `fields`.
    pub fn parse_foreign(path: &Path, text: String) -> Result<Self> {
        let root = outline::build(path, &text, Repeats::LastWins)?;
        Ok(Self { path: path.into(), text: text.into(), root })
    }

    pub fn text_of(path: &Path) -> Result<String> {
        let reading = || format!("cannot read {}", path.display());
        if !path.metadata().or_invalid(reading)?.is_file() {
            return Err(Error::invalid(format!("{} is not a regular file", path.display())));
        }
        let bytes = Data::File { path: path.into(), text: true }
            .head(LARGEST_FILE + 1)
            .or_invalid(reading)?;
        if bytes.len() as u64 > LARGEST_FILE {
            let message = format!("{} is larger than {}", path.display(), show_size(LARGEST_FILE));
            return Err(Error::invalid(message)
                .help("keep large tests in files, with `input_file` or `files`"));
        }
        let save_again = "save the file as UTF-8";
        match String::from_utf8(bytes) {
            Ok(text) if text.contains('\0') => {
                let at = text.find('\0').unwrap_or(0);
                Err(Error::invalid("the file has a NUL byte, as UTF-16 without a BOM does")
                    .at(Location::within(path, &text, at..at + 1))
                    .help(save_again))
            }
            Ok(text) => Ok(text),
            Err(error) => {
                let at = error.utf8_error().valid_up_to();
                let text = String::from_utf8_lossy(error.as_bytes());
                let location = Location::within(path, &text, at..at + 3);
                Err(Error::invalid("the file is not UTF-8").at(location).help(save_again))
            }
        }
    }

    pub fn parse(path: &Path, text: String) -> Result<Self> {
        let root = outline::build(path, &text, Repeats::Refuse)?;
        Ok(Self { path: path.into(), text: text.into(), root })
    }

    pub fn locate(&self, node: &Node) -> Location {
        self.locate_span(node.span.clone())
    }

    pub fn place(&self, node: &Node) -> Span {
        Span::new(self.path.clone(), self.text.clone(), node.span.clone())
    }

    fn locate_span(&self, span: Range<usize>) -> Location {
        Location::within(&*self.path, &self.text, span)
    }

    /// An error that points at `node`.
    pub fn invalid(&self, node: &Node, message: impl Into<String>) -> Error {
        Error::invalid(message).at(self.locate(node))
    }

    /// Refuses a file from a later release before its unknown keys can confuse the message.
    pub fn require_format(&self, supported: u32) -> Result<()> {
        match self.root.get("format") {
            Some(node)
                if self.text[node.span.clone()].trim_matches(['"', '\''])
                    != supported.to_string() =>
            {
                Err(self
                    .invalid(node, format!("this release reads format {supported} only"))
                    .help("a higher format needs a newer ojudge"))
            }
            _ => Ok(()),
        }
    }

    pub fn deserialize<T: DeserializeOwned>(&self) -> Result<T> {
        serde_yaml::from_str(&self.text).map_err(|error| self.explain(&error))
    }

    fn explain(&self, error: &serde_yaml::Error) -> Error {
        let start = error.location().map_or(0, |location| location.index());
        let rest = self.text.get(start..).unwrap_or_default();
        let length = rest.find([':', ',', '}', ']', '\n']).unwrap_or(rest.len());
        // serde_yaml writes `path.to[0].key: message at line 1 column 2`.
        let text = error.to_string();
        let text = text.rsplit_once(" at line ").map_or(&*text, |(text, _)| text);
        let (path, message) =
            text.split_once(": ").filter(|(path, _)| !path.contains(' ')).unwrap_or(("", text));
        let mut quoted = message.split('`').skip(1).step_by(2);
        let error = if message.starts_with("unknown field") {
            let typed = quoted.next().unwrap_or_default();
            let known: Vec<&str> = quoted.collect();
            let fallback = match typed.split_once([':', '=']) {
                Some((key, _)) if known.contains(&key) => {
                    format!("write `{key}: `, with a colon and a space")
                }
                _ => format!("the keys here are {}", known.join(", ")),
            };
            let candidates = known.iter().copied().filter(|_| !typed.contains([':', '=']));
            Error::invalid(format!("unknown key `{typed}`")).suggest(typed, candidates, fallback)
        } else if message.starts_with("missing field") {
            Error::invalid(format!("the key `{}` is missing", quoted.next().unwrap_or_default()))
        } else {
            let message = message.replace("invalid type: ", "found ").replace("sequence", "list");
            let message = message.replace("unit value", "nothing");
            Error::invalid(if path.is_empty() { message } else { format!("{path}: {message}") })
        };
        error.at(self.locate_span(start..start + length))
    }

    /// Whether text after a `>`, or in quotes, has lost line breaks that were typed in it.
    pub fn joins_lines(&self, node: &Node) -> bool {
        let filled = |text: &str| text.lines().filter(|line| !line.trim().is_empty()).count();
        let typed = &self.text[node.span.clone()];
        let lines = match typed.split_once('\n') {
            Some((_, block)) if typed.starts_with('>') => block,
            Some(_) if typed.starts_with(['"', '\'']) && !typed.contains("\\\n") => {
                typed[1..].trim_end_matches(['"', '\''])
            }
            _ => return false,
        };
        node.text().is_some_and(|text| filled(text) < filled(lines))
    }

    /// Refuses unquoted text that YAML would change without a word.
    pub fn require_verbatim(&self, node: &Node) -> Result<()> {
        let Some(cause) = node.mangling(&self.text) else { return Ok(()) };
        Err(self
            .invalid(node, cause)
            .help("write `|` after the key, and the text indented on the lines below it"))
    }
}
