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
    const OTHER_MARKUP: [(&str, &str); 3] = [("!--", "-->"), ("![CDATA[", "]]>"), ("?", "?>")];
    let mut depth = 0usize;
    let mut rest = text;
    while let Some((_, markup)) = rest.split_once('<') {
        if let Some((start, end)) = OTHER_MARKUP.iter().find(|(start, _)| markup.starts_with(start))
        {
            rest = markup[start.len()..].split_once(end).map_or("", |(_, after)| after);
            continue;
        }
        let (tag, after) = markup.split_at(end_of_tag(markup));
        if tag.starts_with('/') {
            depth = depth.saturating_sub(1);
        } else if !tag.starts_with('!') && !tag.ends_with('/') {
            depth += 1;
        }
        if depth > MAX_DEPTH {
            return true;
        }
        rest = after;
    }
    false
}

/// Returns the offset of the first `>` outside the quotes of an attribute, or else the length.
fn end_of_tag(markup: &str) -> usize {
    let mut open_quote = None;
    for (offset, character) in markup.char_indices() {
        match (open_quote, character) {
            (None, '>') => return offset,
            (None, '"' | '\'') => open_quote = Some(character),
            (Some(quote), _) if quote == character => open_quote = None,
            _ => {}
        }
    }
    markup.len()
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_real_tags_count_towards_the_depth() {
        for (piece, nests) in [
            ("<a>", true),
            ("<a b='/>'>", true),
            ("<a><!-- </a> -->", true),
            ("<a><!--></a>-->", true),
            ("<a><![CDATA[</a>]]>", true),
            ("<a><?x </a> ?>", true),
            ("<a/>", false),
            ("<a b=\"gen > 1\"/>", false),
            ("<a/> 2 > 1", false),
            ("<!-- <a> -->", false),
        ] {
            assert_eq!(is_nested_too_deeply(&piece.repeat(MAX_DEPTH + 1)), nests, "{piece}");
        }
    }
}
