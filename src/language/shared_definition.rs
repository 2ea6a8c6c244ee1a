//! The part of a language's definition on which the machines that judge together must agree.

use serde_json::{Map, Value};

use super::Language;

/// The keys of a language that say where its toolchain is, which may differ between machines.
pub const LOCAL_KEYS: [&str; 3] = ["tools", "probe", "reads"];

/// The keys of a language, with their values.
pub type LanguageKeys = Map<String, Value>;

impl Language {
    pub fn keys(&self) -> LanguageKeys {
        match serde_json::to_value(self) {
            Ok(Value::Object(keys)) => keys,
            _ => unreachable!("a language is a struct of values that JSON can express"),
        }
    }

    /// Returns the keys that decide how a program is built and run.
    pub fn shared_keys(&self) -> LanguageKeys {
        let mut keys = self.keys();
        keys.retain(|key, _| !LOCAL_KEYS.contains(&key.as_str()));
        keys
    }

    /// Returns those of another machine's `keys` that have a different value here.
    pub fn differences_from<'a>(&self, keys: &'a LanguageKeys) -> Vec<&'a str> {
        let here = self.keys();
        let differing = keys.iter().filter(|(key, value)| here.get(*key) != Some(value));
        differing.map(|(key, _)| key.as_str()).collect()
    }
}
