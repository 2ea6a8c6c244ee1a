//! One piece of a text: a word, a number, a sign or a line end.

use super::number::write_number_key;
use super::word::write_word_key;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ItemKind {
    Word,
    Number,
    /// One character of punctuation, or any other that is neither blank nor in a word or a number.
    Symbol,
    LineEnd,
    /// A part of a word or a number that is too long to compare. It equals nothing.
    TooLong,
}

#[derive(Clone, Copy)]
pub struct Item<'a> {
    pub kind: ItemKind,
    pub text: &'a [u8],
    /// The offset of the item's first byte in the whole text.
    pub offset: u64,
}

impl Item<'_> {
    /// Replaces the contents of `key` by a text that is the same for all equal items.
    pub fn write_key(&self, ignore_case: bool, key: &mut Vec<u8>) {
        match self.kind {
            ItemKind::Word | ItemKind::Symbol => write_word_key(self.text, ignore_case, key),
            ItemKind::Number => write_number_key(self.text, key),
            ItemKind::LineEnd => {
                key.clear();
                key.push(b'\n');
            }
            ItemKind::TooLong => key.clear(),
        }
    }

    pub fn key(&self, ignore_case: bool) -> Vec<u8> {
        let mut key = Vec::new();
        self.write_key(ignore_case, &mut key);
        key
    }

    pub fn is_word_or_number(&self) -> bool {
        matches!(self.kind, ItemKind::Word | ItemKind::Number)
    }
}
