//! Reads a document key by key, for formats that have several versions and tolerate unknown keys.

use super::{Document, Node, Scalar};
use crate::model::{Diagnostic, Error, Result};

/// A value in a document. One that is absent or null reads as nothing.
#[derive(Clone, Copy)]
pub struct Field<'a> {
    document: &'a Document,
    key: &'a str,
    node: Option<&'a Node>,
}

impl Document {
    pub fn fields(&self) -> Result<Field<'_>> {
        Field::new(self, "the file", Some(&self.root)).map()
    }
}

impl<'a> Field<'a> {
    fn new(document: &'a Document, key: &'a str, node: Option<&'a Node>) -> Self {
        Self { document, key, node: node.map(Node::resolved).filter(|node| !node.is_null()) }
    }

    pub fn key(self) -> &'a str {
        self.key
    }

    pub fn get(self, key: &'a str) -> Self {
        Self::new(self.document, key, self.node.and_then(|node| node.get(key)))
    }

    pub fn is_present(self) -> bool {
        self.node.is_some()
    }

    /// This one, or `other` if this one is absent.
    pub fn or(self, other: Self) -> Self {
        if self.is_present() { self } else { other }
    }

    pub fn is_map(self) -> bool {
        self.node.is_some_and(Node::is_map)
    }

    /// Refuses anything but keys and their values.
    pub fn map(self) -> Result<Self> {
        match self.is_present() && !self.is_map() {
            true => Err(self.invalid("expected keys and their values")),
            false => Ok(self),
        }
    }

    pub fn entries(self) -> impl Iterator<Item = Self> {
        let entries = self.node.map_or(&[][..], Node::entries).iter();
        entries.map(move |(key, node)| Self::new(self.document, key, Some(node)))
    }

    pub fn text(self) -> Result<Option<&'a str>> {
        let text = |node: &'a Node| node.text().ok_or_else(|| self.invalid("expected one value"));
        self.node.map(text).transpose()
    }

    pub fn parse<T: Scalar>(self) -> Result<Option<T>> {
        self.text()?.map(|text| T::parse(text).map_err(|cause| self.invalid(cause))).transpose()
    }

    /// The items of a list, or the words of a text.
    pub fn words(self) -> Result<Vec<String>> {
        let Some(node) = self.node else { return Ok(Vec::new()) };
        let words = match node.text() {
            Some(text) => Some(text.split_whitespace().map(Into::into).collect()),
            None if node.is_map() => None,
            None => node.items().iter().map(|item| Some(item.resolved().text()?.into())).collect(),
        };
        words.ok_or_else(|| self.invalid("expected words, or a list of them"))
    }

    /// An error that names this key, and points at its value.
    pub fn invalid(self, cause: impl std::fmt::Display) -> Error {
        let node = self.node.unwrap_or(&self.document.root);
        self.document.invalid(node, format!("{}: {cause}", self.key))
    }

    pub fn warning(self, message: String) -> Diagnostic {
        let location = self.node.map(|node| self.document.locate(node));
        Diagnostic { location, ..Diagnostic::new(message) }
    }

    /// A warning for each key that is not among the words of `known`.
    pub fn unknown_keys(self, known: &str) -> impl Iterator<Item = Diagnostic> {
        self.entries()
            .filter(move |entry| {
                entry.is_present() && !known.split(' ').any(|key| key == entry.key)
            })
            .map(|entry| entry.warning(format!("the unknown key `{}` is ignored", entry.key)))
    }
}
