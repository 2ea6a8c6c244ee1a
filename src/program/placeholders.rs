//! Fills in the `{placeholders}` in a language's commands.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::Path;

use crate::model::units::{GIB, KIB, MIB};

/// About how much memory a garbage-collected runtime needs apart from its heap.
const RUNTIME_OVERHEAD: u64 = 64 * MIB;

/// Returns the heap size that leaves room for the runtime itself within `memory_limit`.
pub fn usual_heap(memory_limit: u64) -> u64 {
    memory_limit.saturating_sub(RUNTIME_OVERHEAD).max(memory_limit / 4)
}

/// The value of each placeholder, which is a list of words. A placeholder that is a whole word of
/// a command becomes that many words. One inside a longer word is joined with spaces.
#[derive(Clone, Debug, Default)]
pub struct Placeholders(BTreeMap<String, Vec<OsString>>);

impl Placeholders {
    pub fn set(&mut self, name: &str, value: impl Into<OsString>) {
        self.set_words(name, vec![value.into()]);
    }

    pub fn set_words(&mut self, name: &str, words: Vec<OsString>) {
        self.0.insert(name.into(), words);
    }

    /// Sets the placeholders that depend on the memory limit and the heap size, both in bytes.
    pub fn set_memory(&mut self, memory_limit: u64, heap: u64) {
        let sizes = [
            ("memory_bytes", memory_limit),
            ("memory_mib", memory_limit.div_ceil(MIB)),
            ("heap_mib", heap.div_ceil(MIB)),
            ("first_heap_mib", heap.min(usual_heap(memory_limit)).div_ceil(MIB)),
            // Java refuses a stack of more than 1 GiB.
            ("stack_kib", memory_limit.min(GIB) / KIB),
        ];
        for (name, size) in sizes {
            self.set(name, size.to_string());
        }
    }

    /// Sets `{prepared}` to the folder with the results of precompilation, and `{prepared_options}`
    /// to `options`. Without such a folder, there are no options.
    pub fn set_prepared(&mut self, folder: Option<&Path>, options: &[String]) {
        // Compilers ignore a search folder that does not exist.
        self.set("prepared", folder.unwrap_or("not-prepared".as_ref()));
        let options = if folder.is_some() { self.fill_command(options) } else { Vec::new() };
        self.set_words("prepared_options", options);
    }

    pub fn fill_command(&self, words: &[String]) -> Vec<OsString> {
        let fill = |word: &String| self.value(word).unwrap_or_else(|| vec![self.fill_word(word)]);
        words.iter().flat_map(fill).collect()
    }

    pub fn fill_variables(
        &self,
        variables: &BTreeMap<String, String>,
    ) -> Vec<(OsString, OsString)> {
        variables.iter().map(|(name, value)| (name.into(), self.fill_word(value))).collect()
    }

    /// Text in braces that is not a placeholder is left as it is, because shell scripts use braces.
    fn fill_word(&self, template: &str) -> OsString {
        let mut word = OsString::new();
        for piece in template.split_inclusive('}') {
            let (before, placeholder) = piece.split_at(piece.rfind('{').unwrap_or(0));
            word.push(before);
            match self.value(placeholder) {
                Some(words) => word.push(words.join(" ".as_ref())),
                None => word.push(placeholder),
            }
        }
        word
    }

    /// Returns the value of `{name}`. If that is a number, `{name/8}` and `{name*7/8}` give a
    /// fraction of it, rounded up.
    fn value(&self, placeholder: &str) -> Option<Vec<OsString>> {
        let expression = placeholder.strip_prefix('{')?.strip_suffix('}')?;
        let Some((product, divisor)) = expression.split_once('/') else {
            return self.0.get(expression).cloned();
        };
        let (name, factor) = product.split_once('*').unwrap_or((product, "1"));
        let number: u64 = self.0.get(name)?.first()?.to_str()?.parse().ok()?;
        let factor: u64 = factor.parse().ok()?;
        let divisor: u64 = divisor.parse().ok().filter(|&divisor| divisor > 0)?;
        Some(vec![number.checked_mul(factor)?.div_ceil(divisor).to_string().into()])
    }
}
