//! Where a problem keeps its statement.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::model::Constants;

/// The paths are relative to the problem's folder, and have not been checked.
#[derive(Clone, Debug, Default)]
pub struct StatementSource {
    pub text: Option<PathBuf>,
    pub pdf: Option<PathBuf>,
    /// The names of the other languages in which a Polygon package has the statement.
    pub other_languages: Vec<String>,
    /// The folder whose files are all meant for contestants.
    pub attachments: Option<PathBuf>,
    pub constants: Arc<Constants>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Markup {
    #[default]
    Markdown,
    Latex,
    Html,
    Plain,
}

impl Markup {
    pub fn of_file(path: &Path) -> Self {
        match path.extension().and_then(|extension| extension.to_str()) {
            Some("md") => Self::Markdown,
            Some("html") => Self::Html,
            Some("txt") => Self::Plain,
            _ => Self::Latex,
        }
    }
}
