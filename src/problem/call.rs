//! The statements that a function test runs in place of a submission's own entry point.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Call {
    /// The same statements for every language.
    Shared(String),
    /// The statements for each language, by the language's id.
    ByLanguage(BTreeMap<String, String>),
}

impl Call {
    /// Returns the statements for a language, or `None` if the test has none for it.
    pub fn for_language(&self, id: &str) -> Option<&str> {
        match self {
            Self::Shared(statements) => Some(statements),
            Self::ByLanguage(statements) => statements.get(id).map(String::as_str),
        }
    }

    /// Returns each version of the statements, with the id of its language if it names one.
    pub fn versions(&self) -> Vec<(Option<&str>, &str)> {
        match self {
            Self::Shared(statements) => vec![(None, statements)],
            Self::ByLanguage(statements) => {
                statements.iter().map(|(id, text)| (Some(id.as_str()), text.as_str())).collect()
            }
        }
    }
}
