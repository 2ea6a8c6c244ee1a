//! Reads a document key by key, without serde. This suits other tools' formats, which have several
//! versions and allow unknown keys.

use std::fmt::Display;

use super::file::YamlFile;
use super::node::Node;
use super::scalar::Scalar;
use crate::model::{Diagnostic, Error, Result};

/// A key of a document and its value. The value may be absent, and a null value counts as absent.
#[derive(Clone, Copy)]
pub struct Field<'a> {
    file: &'a YamlFile,
    /// The root of the document, which an error about an absent value points at.
    root: &'a Node,
    key: &'a str,
    value: Option<&'a Node>,
}

impl<'a> Field<'a> {
    /// Returns a field whose value is the whole document.
    pub(super) fn top_level(file: &'a YamlFile, root: &'a Node) -> Self {
        Self { file, root, key: "the file", value: unless_null(root) }
    }

    pub fn key(self) -> &'a str {
        self.key
    }

    /// Returns the field `key` of this map. The result is absent if there is no such key, or if
    /// this field is not a map.
    pub fn get(self, key: &'a str) -> Self {
        let value = self.value.and_then(|map| map.get(key)).and_then(unless_null);
        Self { key, value, ..self }
    }

    pub fn is_present(self) -> bool {
        self.value.is_some()
    }

    /// Returns this field if it is present, or else `other`.
    pub fn or(self, other: Self) -> Self {
        if self.is_present() { self } else { other }
    }

    pub fn is_map(self) -> bool {
        self.value.is_some_and(Node::is_map)
    }

    /// Returns this field, or an error if it is present and is not a map.
    pub fn require_map(self) -> Result<Self> {
        if self.is_present() && !self.is_map() {
            return Err(self.invalid("expected keys and their values"));
        }
        Ok(self)
    }

    /// Yields a field for each key of this map. A field that is not a map yields nothing.
    pub fn entries(self) -> impl Iterator<Item = Self> {
        let entries = self.value.map(Node::entries).unwrap_or_default();
        entries.iter().map(move |(key, node)| Self { key, value: unless_null(node), ..self })
    }

    /// Returns the text of the value, if it is present. A list or a map is an error.
    pub fn text(self) -> Result<Option<&'a str>> {
        let Some(node) = self.value else { return Ok(None) };
        match node.text() {
            Some(text) => Ok(Some(text)),
            None => Err(self.invalid("expected one value")),
        }
    }

    /// Parses the value as a `T`, if it is present.
    pub fn parse<T: Scalar>(self) -> Result<Option<T>> {
        let Some(text) = self.text()? else { return Ok(None) };
        T::parse(text).map(Some).map_err(|cause| self.invalid(cause))
    }

    /// Returns the items of a list, or the words of a text. An absent value has no words.
    pub fn words(self) -> Result<Vec<String>> {
        let Some(node) = self.value else { return Ok(Vec::new()) };
        if let Some(text) = node.text() {
            return Ok(text.split_whitespace().map(String::from).collect());
        }
        let not_words = || self.invalid("expected words, or a list of them");
        if node.is_map() {
            return Err(not_words());
        }
        let mut words = Vec::new();
        for item in node.items() {
            let word = item.resolve_alias().text().ok_or_else(not_words)?;
            words.push(word.to_owned());
        }
        Ok(words)
    }

    /// Returns a field for each item of this list. A single value is a list of one, and an absent
    /// value has no items.
    #[cfg(feature = "server")]
    pub fn items(self) -> Result<Vec<Self>> {
        let Some(node) = self.value else { return Ok(Vec::new()) };
        if node.is_map() {
            return Err(self.invalid("expected a list"));
        }
        if node.text().is_some() {
            return Ok(vec![self]);
        }
        let item_field = |item: &'a Node| match unless_null(item) {
            None => Err(Self { value: Some(item), ..self }.invalid("an item has no value")),
            value => Ok(Self { value, ..self }),
        };
        node.items().iter().map(item_field).collect()
    }

    /// Returns where the value is, for an error that is found later.
    #[cfg(feature = "server")]
    pub fn span(self) -> crate::model::Span {
        self.file.span(self.value.unwrap_or(self.root).span.clone())
    }

    /// Returns an error that names this key and points at its value.
    pub fn invalid(self, cause: impl Display) -> Error {
        let node = self.value.unwrap_or(self.root);
        self.file.invalid(node.span.clone(), format!("{}: {cause}", self.key))
    }

    /// Returns a warning that points at the value, if it is present.
    pub fn warning(self, message: String) -> Diagnostic {
        let location = self.value.map(|node| self.file.location(node.span.clone()));
        Diagnostic { location, ..Diagnostic::new(message) }
    }

    /// Yields a warning for each key of this map that has a value and is not in `known`, which is a
    /// list of keys separated by spaces.
    pub fn unknown_keys(self, known: &str) -> impl Iterator<Item = Diagnostic> {
        let is_known = |key: &str| known.split(' ').any(|known_key| known_key == key);
        self.entries()
            .filter(move |entry| entry.is_present() && !is_known(entry.key))
            .map(|entry| entry.warning(format!("the unknown key `{}` is ignored", entry.key)))
    }
}

/// Follows `node` if it is an alias, and returns the result unless that is null.
fn unless_null(node: &Node) -> Option<&Node> {
    let node = node.resolve_alias();
    if node.is_null() { None } else { Some(node) }
}
