//! The settings that a test or a folder under `data/` inherits from the folders above it.

use crate::model::Result;
use crate::yaml::{Document, Field};

/// The settings files that apply at one point under `data/`.
#[derive(Clone, Default)]
pub struct InheritedSettings<'a> {
    /// The top level of each file. The file of `data/` comes first, and the nearest comes last.
    files: Vec<Field<'a>>,
}

impl<'a> InheritedSettings<'a> {
    /// Returns the settings of a folder or a test one level down, which may have its own file.
    pub fn overridden_by(&self, own_file: Option<&'a Document>) -> Result<Self> {
        let mut settings = self.clone();
        if let Some(document) = own_file {
            settings.files.push(document.fields()?);
        }
        Ok(settings)
    }

    /// Returns the value of `key` in the nearest file that has it.
    pub fn get(&self, key: &'a str) -> Option<Field<'a>> {
        self.get_any(&[key])
    }

    /// Like `get`, for a key that has different `names` in different versions of the format.
    pub fn get_any(&self, names: &[&'a str]) -> Option<Field<'a>> {
        for file in self.files.iter().rev() {
            for name in names {
                let field = file.get(name);
                if field.is_present() {
                    return Some(field);
                }
            }
        }
        None
    }

    /// Returns the words in the value of `key`, or none if no file has the key.
    pub fn words(&self, key: &'a str) -> Result<Vec<String>> {
        match self.get(key) {
            Some(field) => field.words(),
            None => Ok(Vec::new()),
        }
    }
}
