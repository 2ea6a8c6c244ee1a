//! Reads XML, with errors that point at the line.

use std::path::Path;

use roxmltree::{Document, Node, ParsingOptions};

use crate::model::{Error, Location, Result};

const MOST_NODES: u32 = 1_000_000;
/// The parser recurses, and real files have about six levels.
const DEEPEST: usize = 64;

pub fn parse<'a>(file: &Path, text: &'a str) -> Result<Document<'a>> {
    let mut depth = 0usize;
    for tag in text.split('<').skip(1).filter(|tag| !tag.starts_with(['?', '!'])) {
        let is_empty = tag
            .rsplit_once('>')
            .is_some_and(|(inside, _)| inside.ends_with('/') && !inside.contains('>'));
        depth = if tag.starts_with('/') {
            depth.saturating_sub(1)
        } else {
            depth + usize::from(!is_empty)
        };
        if depth > DEEPEST {
            return Err(Error::invalid(format!(
                "{} is nested more than {DEEPEST} deep",
                file.display()
            )));
        }
    }
    let options = ParsingOptions { nodes_limit: MOST_NODES, ..ParsingOptions::default() };
    Document::parse_with_options(text, options).map_err(|error| {
        let lines_before = text.split_inclusive('\n').take(error.pos().row as usize - 1);
        let start = lines_before.map(str::len).sum();
        Error::invalid(format!("invalid XML: {error}")).at(Location::within(
            file,
            text,
            start..text.len(),
        ))
    })
}

#[derive(Clone, Copy)]
pub struct Element<'a> {
    file: &'a Path,
    node: Node<'a, 'a>,
}

impl<'a> Element<'a> {
    pub fn root(file: &'a Path, document: &'a Document<'a>) -> Self {
        Self { file, node: document.root_element() }
    }

    /// The elements that `path` leads to, each step from a parent to its own children.
    pub fn below(self, path: &[&str]) -> Vec<Self> {
        let Some((name, rest)) = path.split_first() else { return vec![self] };
        let children = self.node.children().filter(|child| child.has_tag_name(*name));
        children.flat_map(|node| Self { node, ..self }.below(rest)).collect()
    }

    pub fn child(self, name: &str) -> Option<Self> {
        self.below(&[name]).first().copied()
    }

    pub fn require(self, name: &str) -> Result<Self> {
        self.child(name).ok_or_else(|| self.invalid(format!("there is no <{name}> in here")))
    }

    /// An empty one counts as absent.
    pub fn attribute(self, name: &str) -> Option<&'a str> {
        self.node.attribute(name).filter(|value| !value.is_empty())
    }

    pub fn require_attribute(self, name: &str) -> Result<&'a str> {
        self.attribute(name).ok_or_else(|| self.invalid(format!("`{name}` is missing")))
    }

    pub fn text(self) -> &'a str {
        self.node.text().unwrap_or_default().trim()
    }

    pub fn number(self) -> Result<f64> {
        self.parse_number(self.text())
    }

    pub fn number_in(self, attribute: &str) -> Result<Option<f64>> {
        self.attribute(attribute).map(|text| self.parse_number(text)).transpose()
    }

    fn parse_number(self, text: &str) -> Result<f64> {
        let number = text.parse().ok().filter(|number| (0.0..1e12).contains(number));
        number.ok_or_else(|| self.invalid(format!("`{text}` is not a number from 0 up")))
    }

    pub fn invalid(self, message: impl Into<String>) -> Error {
        self.mark(Error::invalid(message))
    }

    pub fn mark(self, error: Error) -> Error {
        error.at(Location::within(self.file, self.node.document().input_text(), self.node.range()))
    }
}
