//! Fills in the `{placeholders}` of a language's commands.

use std::collections::BTreeMap;
use std::ffi::OsString;

use crate::model::units::{GIB, KIB, MIB};

/// What a managed runtime needs beside its heap.
const RUNTIME: u64 = 64 * MIB;

/// The heap that leaves room for a runtime within `limit`.
pub fn usual_heap(limit: u64) -> u64 {
    limit.saturating_sub(RUNTIME).max(limit / 4)
}

/// A placeholder that is a whole word may stand for any number of words.
#[derive(Clone, Debug, Default)]
pub struct Placeholders(BTreeMap<String, Vec<OsString>>);

impl Placeholders {
    pub fn set(&mut self, name: &str, value: impl Into<OsString>) {
        self.set_words(name, vec![value.into()]);
    }

    pub fn set_words(&mut self, name: &str, words: Vec<OsString>) {
        self.0.insert(name.into(), words);
    }

    pub fn set_memory(&mut self, bytes: u64, heap: u64) {
        // Java refuses a stack of more than 1 GiB.
        let sizes = [
            ("memory_bytes", bytes),
            ("memory_mib", bytes.div_ceil(MIB)),
            ("heap_mib", heap.div_ceil(MIB)),
            ("first_heap_mib", heap.min(usual_heap(bytes)).div_ceil(MIB)),
            ("stack_kib", bytes.min(GIB) / KIB),
        ];
        sizes.into_iter().for_each(|(name, size)| self.set(name, size.to_string()));
    }

    pub fn command(&self, words: &[String]) -> Vec<OsString> {
        words
            .iter()
            .flat_map(|word| self.value(word).unwrap_or_else(|| vec![self.word(word)]))
            .collect()
    }

    pub fn variables(&self, variables: &BTreeMap<String, String>) -> Vec<(OsString, OsString)> {
        variables.iter().map(|(name, value)| (name.into(), self.word(value))).collect()
    }

    /// Braces around anything else are left as they are, for scripts that have their own.
    fn word(&self, template: &str) -> OsString {
        let mut word = OsString::new();
        for piece in template.split_inclusive('}') {
            let (before, placeholder) = piece.split_at(piece.rfind('{').unwrap_or(0));
            word.push(before);
            word.push(
                self.value(placeholder)
                    .map_or_else(|| placeholder.into(), |words| words.join(" ".as_ref())),
            );
        }
        word
    }

    /// `{name}`, or `{name/8}` or `{name*7/8}` for a part of a number, rounded up.
    fn value(&self, placeholder: &str) -> Option<Vec<OsString>> {
        let name = placeholder.strip_prefix('{')?.strip_suffix('}')?;
        let Some((name, divisor)) = name.split_once('/') else { return self.0.get(name).cloned() };
        let (name, factor) = name.split_once('*').unwrap_or((name, "1"));
        let number = self
            .0
            .get(name)?
            .first()?
            .to_str()?
            .parse::<u64>()
            .ok()?
            .checked_mul(factor.parse().ok()?)?;
        Some(vec![
            number
                .div_ceil(divisor.parse().ok().filter(|&divisor| divisor > 0)?)
                .to_string()
                .into(),
        ])
    }
}
