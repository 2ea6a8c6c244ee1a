//! Reads the words and numbers that an answer asks for, which are called its terms.

use std::io;

use super::item::{Item, ItemKind};
use super::number::list_parts;
use super::scanner::{MAX_ITEM_BYTES, Scanner};
use crate::model::units::show_size;
use crate::model::{Data, Diagnostic};

pub struct Term {
    /// The term as the answer has it.
    pub text: Box<[u8]>,
    /// The form in which the term is compared.
    pub key: Box<[u8]>,
    pub is_number: bool,
    pub offset: u64,
}

pub struct Terms {
    /// In these terms, `100,200` is one number.
    pub as_written: Vec<Term>,
    /// If the answer has such a number, the terms with each of those read as a list.
    pub as_lists: Option<Vec<Term>>,
}

impl Terms {
    /// `key_of` returns the key of each word or number that is to be a term. The inner error says
    /// why the answer cannot be used.
    pub fn read(
        answer: &Data,
        key_of: impl Fn(Item) -> Option<Vec<u8>>,
    ) -> io::Result<Result<Self, Diagnostic>> {
        let term_of = |item: Item| {
            let key = key_of(item)?.into();
            let is_number = item.kind == ItemKind::Number;
            Some(Term { text: item.text.into(), key, is_number, offset: item.offset })
        };
        let mut as_written = Vec::new();
        let mut scanner = Scanner::new(answer)?;
        while let Some(item) = scanner.next_item()? {
            if item.kind == ItemKind::TooLong {
                let size = show_size(MAX_ITEM_BYTES as u64);
                return Ok(Err(Diagnostic {
                    help: Some("use the checker `tokens`".into()),
                    ..Diagnostic::new(format!("has a word or a number of {size} or more"))
                }));
            }
            if item.is_word_or_number() {
                as_written.extend(term_of(item));
            }
        }

        let has_list = as_written.iter().any(|term| list_parts(&term.text).is_some());
        let as_lists = has_list.then(|| {
            let mut terms = Vec::new();
            for term in &as_written {
                let kind = if term.is_number { ItemKind::Number } else { ItemKind::Word };
                let item = Item { kind, text: &term.text, offset: term.offset };
                match list_parts(item.text) {
                    Some(parts) => {
                        terms.extend(parts.filter_map(|text| term_of(Item { text, ..item })));
                    }
                    None => terms.extend(term_of(item)),
                }
            }
            terms
        });
        Ok(Ok(Self { as_written, as_lists }))
    }
}
