//! What every part of the native loader needs: the parsed file and the problem's folder.

use std::path::Path;

use crate::model::{Diagnostic, Error, ProgramSpec, Result};
use crate::problem::folder::ProblemFolder;
use crate::yaml::{Document, Node};

/// A native problem that is being loaded.
///
/// The values of the keys come from the types in `file.rs`, which do not know where they were
/// written. So the loader also follows the document's nodes, for its errors and warnings to point
/// at.
pub struct LoadContext<'a> {
    pub document: &'a Document,
    pub folder: &'a ProblemFolder,
}

impl<'a> LoadContext<'a> {
    /// Returns the value of a top-level key, or the whole document if the key is absent.
    pub fn node(&self, key: &str) -> &'a Node {
        self.document.root.key(key)
    }

    /// Returns an error that points at `node`.
    pub fn invalid(&self, node: &Node, message: impl Into<String>) -> Error {
        self.document.invalid(node, message)
    }

    /// Returns a warning that points at `node`.
    pub fn warning(&self, node: &Node, message: impl Into<String>) -> Diagnostic {
        Diagnostic { location: Some(self.document.locate(node)), ..Diagnostic::new(message) }
    }

    /// Makes `error` point at `node`, unless it points somewhere already.
    pub fn error_at(&self, node: &Node, error: Error) -> Error {
        error.at(self.document.locate(node))
    }

    /// Returns the program at the path `name`, which is written at `node`.
    pub fn program(&self, name: impl AsRef<Path>, node: &Node) -> Result<ProgramSpec> {
        let program = self.folder.program(name).map_err(|error| self.error_at(node, error))?;
        Ok(ProgramSpec::Files(program))
    }
}
