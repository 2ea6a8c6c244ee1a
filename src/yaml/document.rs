//! A parsed YAML file, through which the rest of the crate reads values and reports errors.

use std::path::Path;

use serde::de::DeserializeOwned;

use super::field::Field;
use super::file::{self, YamlFile};
use super::node::Node;
use super::outline::{self, DuplicateKeys};
use super::{messages, verbatim};
use crate::model::{Error, Location, Result, Span};

pub struct Document {
    file: YamlFile,
    pub root: Node,
}

impl Document {
    /// Reads and parses a file in one of our own formats.
    pub fn read(path: &Path) -> Result<Self> {
        Self::parse(path, file::read_text(path)?)
    }

    /// Returns the text of a file without parsing it. The checks on size and encoding still apply.
    pub fn text_of(path: &Path) -> Result<String> {
        file::read_text(path)
    }

    /// Parses text in one of our own formats. `path` is only used in messages.
    pub fn parse(path: &Path, text: String) -> Result<Self> {
        Self::build(YamlFile::new(path, text), DuplicateKeys::Reject)
    }

    /// Parses text in another tool's format, where a map may repeat a key. Read the result through
    /// `fields`.
    pub fn parse_foreign(path: &Path, text: String) -> Result<Self> {
        Self::build(YamlFile::new(path, text), DuplicateKeys::LastWins)
    }

    fn build(file: YamlFile, duplicate_keys: DuplicateKeys) -> Result<Self> {
        let root = outline::build(&file, duplicate_keys)?;
        Ok(Self { file, root })
    }

    /// Reads the whole document into `T`.
    pub fn deserialize<T: DeserializeOwned>(&self) -> Result<T> {
        serde_yaml::from_str(&self.file.text)
            .map_err(|error| messages::from_serde_error(&self.file, &error))
    }

    /// Returns the top level of the document, to be read key by key. It must be a map, or be empty.
    pub fn fields(&self) -> Result<Field<'_>> {
        self.top_level().require_map()
    }

    /// Returns the top level of the document, whatever kind of value it is.
    pub fn top_level(&self) -> Field<'_> {
        Field::top_level(&self.file, &self.root)
    }

    /// Returns the line and the column of `node`.
    pub fn locate(&self, node: &Node) -> Location {
        self.file.location(node.span.clone())
    }

    /// Returns the span of `node`, which can be kept for an error that is found later.
    pub fn span_of(&self, node: &Node) -> Span {
        self.file.span(node.span.clone())
    }

    /// Returns an error that points at `node`.
    pub fn invalid(&self, node: &Node, message: impl Into<String>) -> Error {
        self.file.invalid(node.span.clone(), message)
    }

    /// Returns an error if the file has a `format` key whose value is not `supported`.
    ///
    /// Call this before `deserialize`. A file from a later release may have keys that we do not
    /// know, and an error about those would hide the real cause.
    pub fn require_format(&self, supported: u32) -> Result<()> {
        let Some(node) = self.root.get("format") else { return Ok(()) };
        let format = self.file.text[node.span.clone()].trim_matches(['"', '\'']);
        if format == supported.to_string() {
            return Ok(());
        }
        Err(self
            .invalid(node, format!("this release reads format {supported} only"))
            .help("a higher format needs a newer ojudge"))
    }

    /// Returns whether YAML has joined lines of `node` that were typed separately, as it does in
    /// quotes and in a `>` block.
    pub fn joins_lines(&self, node: &Node) -> bool {
        verbatim::joins_lines(node, &self.file.text)
    }

    /// Returns an error if `node` is unquoted text that YAML silently changes.
    pub fn require_verbatim(&self, node: &Node) -> Result<()> {
        let Some(change) = verbatim::describe_change(node, &self.file.text) else { return Ok(()) };
        Err(self
            .invalid(node, change)
            .help("write `|` after the key, and the text indented on the lines below it"))
    }
}
