//! Reads XML, with errors that point at the line.

use std::path::Path;

use roxmltree::{Document, Node, ParsingOptions};

use crate::model::{Error, Location, Result};

const MAX_NODES: u32 = 1_000_000;
/// The parser is recursive, so deep nesting would overflow the stack. Real files have about six
/// levels.
const MAX_DEPTH: usize = 64;

/// Parses `text`, which is the content of `file`.
pub fn parse<'a>(file: &Path, text: &'a str) -> Result<Document<'a>> {
    if is_nested_too_deeply(text) {
        let message = format!("{} is nested more than {MAX_DEPTH} deep", file.display());
        return Err(Error::invalid(message));
    }
    let options = ParsingOptions { nodes_limit: MAX_NODES, ..ParsingOptions::default() };
    Document::parse_with_options(text, options).map_err(|error| {
        let lines_before = text.split_inclusive('\n').take(error.pos().row as usize - 1);
        let line_start = lines_before.map(str::len).sum();
        let location = Location::within(file, text, line_start..text.len());
        Error::invalid(format!("invalid XML: {error}")).at(location)
    })
}

/// Returns whether elements are nested more than `MAX_DEPTH` deep. It counts the opening and
/// closing tags without parsing the text.
fn is_nested_too_deeply(text: &str) -> bool {
    let mut depth = 0usize;
    for tag in text.split('<').skip(1) {
        let is_declaration_or_comment = tag.starts_with(['?', '!']);
        let is_self_closing = tag
            .rsplit_once('>')
            .is_some_and(|(inside, _)| inside.ends_with('/') && !inside.contains('>'));
        if tag.starts_with('/') {
            depth = depth.saturating_sub(1);
        } else if !is_declaration_or_comment && !is_self_closing {
            depth += 1;
        }
        if depth > MAX_DEPTH {
            return true;
        }
    }
    false
}

/// An XML element that knows which file it is in, so that errors can point at it.
#[derive(Clone, Copy)]
pub struct XmlElement<'a> {
    file: &'a Path,
    node: Node<'a, 'a>,
}

impl<'a> XmlElement<'a> {
    pub fn root(file: &'a Path, document: &'a Document<'a>) -> Self {
        Self { file, node: document.root_element() }
    }

    /// Returns the elements at `path` below this one. For `["tests", "test"]`, these are the
    /// `<test>` children of all the `<tests>` children.
    pub fn find_all(self, path: &[&str]) -> Vec<Self> {
        let Some((name, rest)) = path.split_first() else { return vec![self] };
        let children = self.node.children().filter(|child| child.has_tag_name(*name));
        children.flat_map(|node| Self { node, ..self }.find_all(rest)).collect()
    }

    /// Returns the first child element that has this name.
    pub fn child(self, name: &str) -> Option<Self> {
        self.find_all(&[name]).first().copied()
    }

    pub fn require_child(self, name: &str) -> Result<Self> {
        self.child(name).ok_or_else(|| self.invalid(format!("there is no <{name}> in here")))
    }

    /// Returns the value of an attribute. An empty attribute counts as absent.
    pub fn attribute(self, name: &str) -> Option<&'a str> {
        self.node.attribute(name).filter(|value| !value.is_empty())
    }

    pub fn require_attribute(self, name: &str) -> Result<&'a str> {
        self.attribute(name).ok_or_else(|| self.invalid(format!("`{name}` is missing")))
    }

    /// Returns the text in the element, without the whitespace around it.
    pub fn text(self) -> &'a str {
        self.node.text().unwrap_or_default().trim()
    }

    /// Parses the text in the element as a number, which must not be negative.
    pub fn number(self) -> Result<f64> {
        self.parse_number(self.text())
    }

    /// Parses an attribute, if it is present, as a number, which must not be negative.
    pub fn number_attribute(self, name: &str) -> Result<Option<f64>> {
        self.attribute(name).map(|text| self.parse_number(text)).transpose()
    }

    fn parse_number(self, text: &str) -> Result<f64> {
        match text.parse() {
            Ok(number) if (0.0..1e12).contains(&number) => Ok(number),
            _ => Err(self.invalid(format!("`{text}` is not a number from 0 up"))),
        }
    }

    /// Returns an error that points at this element.
    pub fn invalid(self, message: impl Into<String>) -> Error {
        self.add_location(Error::invalid(message))
    }

    /// Makes `error` point at this element, unless it points somewhere already.
    pub fn add_location(self, error: Error) -> Error {
        error.at(Location::within(self.file, self.node.document().input_text(), self.node.range()))
    }
}
