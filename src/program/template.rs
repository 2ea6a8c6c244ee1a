//! Fills in the `{placeholders}` of a language's commands.

use std::collections::BTreeMap;
use std::ffi::OsString;

/// A placeholder that is a whole word may stand for any number of words.
#[derive(Clone, Debug, Default)]
pub struct Placeholders(BTreeMap<String, Vec<OsString>>);

impl Placeholders {
    pub fn set(&mut self, name: &str, value: impl Into<OsString>) {
        self.set_words(name, vec![value.into()]);
    }

    pub fn set_words(&mut self, name: &str, words: Vec<OsString>) {
        self.0.insert(format!("{{{name}}}"), words);
    }

    pub fn command(&self, words: &[String]) -> Vec<OsString> {
        words
            .iter()
            .flat_map(|word| self.0.get(word).cloned().unwrap_or_else(|| vec![self.word(word)]))
            .collect()
    }

    /// Braces around anything else are left as they are, for scripts that have their own.
    pub fn word(&self, template: &str) -> OsString {
        let mut word = OsString::new();
        for piece in template.split_inclusive('}') {
            let (before, name) = piece.split_at(piece.rfind('{').unwrap_or(0));
            word.push(before);
            word.push(
                self.0.get(name).map_or_else(|| name.into(), |words| words.join(" ".as_ref())),
            );
        }
        word
    }
}
