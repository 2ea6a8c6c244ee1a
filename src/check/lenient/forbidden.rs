//! Searches an output for the texts that a test forbids.
//!
//! A text is found if its words, numbers and punctuation follow each other in the output, with only
//! blanks between them. So `not prime` is found in `NOT  prime`, but not in the prompt and result
//! `Prime or not? prime`. Letter case is always ignored.

use std::collections::HashMap;
use std::io::{self, Read};

use memchr::memmem;

use super::item::ItemKind;
use super::rows::output_rows;
use super::scanner::Scanner;
use crate::check::excerpt::quoted;
use crate::model::{Data, Judgement, Verdict};

/// These words may stand between those of a text, so that `not prime` is found in `not a prime`.
const ARTICLES: [&[u8]; 3] = [b"a", b"an", b"the"];
const READ_BYTES: u64 = 1 << 16;

#[derive(Default)]
pub struct ForbiddenTexts<'a> {
    phrases: Vec<Phrase<'a>>,
    /// The indexes in `phrases`, by the key of the phrase's first item.
    by_first_key: HashMap<Vec<u8>, Vec<usize>>,
    /// The texts without a word or a number, such as `-`. They are found even inside a number.
    punctuation: Vec<&'a str>,
}

struct Phrase<'a> {
    text: &'a str,
    keys: Vec<Vec<u8>>,
}

/// A forbidden text that is in an output.
pub struct ForbiddenMatch<'a> {
    pub text: &'a str,
    offset: u64,
}

/// The start of a phrase that has been read from the output.
struct PartialMatch {
    phrase: usize,
    keys_found: usize,
    offset: u64,
}

impl<'a> ForbiddenTexts<'a> {
    pub fn new(texts: impl IntoIterator<Item = &'a String>) -> io::Result<Self> {
        let mut forbidden = Self::default();
        for text in texts.into_iter().map(|text| text.trim()).filter(|text| !text.is_empty()) {
            let data = Data::from(text);
            let mut scanner = Scanner::new(&data)?;
            let mut keys = Vec::new();
            let mut has_word_or_number = false;
            let mut is_too_long = false;
            while let Some(item) = scanner.next_item()? {
                has_word_or_number |= item.is_word_or_number();
                is_too_long |= item.kind == ItemKind::TooLong;
                keys.push(item.key(true));
            }
            if !has_word_or_number || is_too_long {
                forbidden.punctuation.push(text);
                continue;
            }
            let index = forbidden.phrases.len();
            forbidden.by_first_key.entry(keys[0].clone()).or_default().push(index);
            forbidden.phrases.push(Phrase { text, keys });
        }
        Ok(forbidden)
    }

    /// Returns a `WA` with its explanation if `output` has one of the texts.
    pub fn check(&self, output: &Data) -> io::Result<Option<Judgement>> {
        let Some(found) = self.find(output)? else { return Ok(None) };
        let message = format!("the output must not contain {}", quoted(found.text.as_bytes()));
        let diff = output_rows(output, Some(found.offset))?;
        Ok(Some(Judgement { diff, ..Judgement::new(Verdict::WrongAnswer, message) }))
    }

    pub fn find(&self, output: &Data) -> io::Result<Option<ForbiddenMatch<'a>>> {
        for text in &self.punctuation {
            if let Some(offset) = find_bytes(output, text.as_bytes())? {
                return Ok(Some(ForbiddenMatch { text, offset }));
            }
        }
        if self.phrases.is_empty() { Ok(None) } else { self.find_phrase(output) }
    }

    fn find_phrase(&self, output: &Data) -> io::Result<Option<ForbiddenMatch<'a>>> {
        let mut partial_matches: Vec<PartialMatch> = Vec::new();
        let mut scanner = Scanner::new(output)?;
        let mut key = Vec::new();
        while let Some(item) = scanner.next_item()? {
            item.write_key(true, &mut key);
            for &phrase in self.by_first_key.get(&key).into_iter().flatten() {
                partial_matches.push(PartialMatch { phrase, keys_found: 0, offset: item.offset });
            }
            partial_matches.retain_mut(|partial| {
                let phrase = &self.phrases[partial.phrase];
                let is_next = phrase.keys[partial.keys_found] == key;
                partial.keys_found += usize::from(is_next);
                is_next || (ARTICLES.contains(&key.as_slice()) && !phrase.keys.contains(&key))
            });
            for partial in &partial_matches {
                let phrase = &self.phrases[partial.phrase];
                if partial.keys_found == phrase.keys.len() {
                    return Ok(Some(ForbiddenMatch { text: phrase.text, offset: partial.offset }));
                }
            }
        }
        Ok(None)
    }
}

/// Returns the offset of the first occurrence of `needle` in `data`.
fn find_bytes(data: &Data, needle: &[u8]) -> io::Result<Option<u64>> {
    let mut source = data.open()?;
    let mut buffer = Vec::new();
    let mut buffer_offset = 0;
    while (&mut source).take(READ_BYTES).read_to_end(&mut buffer)? > 0 {
        if let Some(index) = memmem::find(&buffer, needle) {
            return Ok(Some(buffer_offset + index as u64));
        }
        // The last bytes are kept, because the needle may start in them.
        let searched = buffer.len().saturating_sub(needle.len());
        buffer.drain(..searched);
        buffer_offset += searched as u64;
    }
    Ok(None)
}
