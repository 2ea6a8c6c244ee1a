//! Says what a word is, and when two words are equal.

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

/// Returns the character that `text` starts with, or `None` if it is empty or not valid UTF-8.
#[inline]
pub fn first_character(text: &[u8]) -> Option<char> {
    match *text.first()? {
        byte if byte.is_ascii() => Some(byte.into()),
        _ => text[..text.len().min(4)].utf8_chunks().next()?.valid().chars().next(),
    }
}

/// Returns the length of the word that `text` starts with, if it starts with one.
pub fn word_length(text: &[u8]) -> Option<usize> {
    // A byte that is not UTF-8 may be a letter or a sign. As a word of its own it must match if it
    // is in the answer, and it does not change the word beside it.
    let Some(first) = first_character(text) else { return (!text.is_empty()).then_some(1) };
    if !is_letter(first) {
        return None;
    }
    let stands_alone = is_written_without_spaces(first);
    let mut length = first.len_utf8();
    while let Some(next) = first_character(&text[length..]) {
        let is_next_letter = is_letter(next) && !stands_alone && !is_written_without_spaces(next);
        if !is_next_letter && !is_combining_mark(next) {
            break;
        }
        length += next.len_utf8();
    }
    Some(length + negation_length(&text[length..]))
}

/// The signs for ordinals are left out, because people type `º` for the sign for degrees.
fn is_letter(character: char) -> bool {
    character.is_alphabetic() && !matches!(character, 'º' | 'ª')
}

/// Returns whether a letter is of a script in which spaces do not show where each word ends.
fn is_written_without_spaces(letter: char) -> bool {
    let is_thai_or_lao = matches!(letter, '\u{e00}'..='\u{eff}');
    let is_burmese_or_khmer = matches!(letter, '\u{1000}'..='\u{109f}' | '\u{1780}'..='\u{17ff}');
    let is_chinese_or_japanese = matches!(letter, '\u{3000}'..='\u{9fff}' | '\u{f900}'..='\u{faff}'
        | '\u{ff66}'..='\u{ff9f}' | '\u{20000}'..='\u{3ffff}');
    let is_korean = matches!(letter, '\u{ac00}'..='\u{d7a3}');
    is_thai_or_lao || is_burmese_or_khmer || is_chinese_or_japanese || is_korean
}

/// Returns the length of the `'t` that `text` starts with, or 0. It belongs to the word before it,
/// so that `can` is not found in `can't`.
fn negation_length(text: &[u8]) -> usize {
    let Some(apostrophe @ ('\'' | '’')) = first_character(text) else { return 0 };
    match &text[apostrophe.len_utf8()..] {
        [b't' | b'T', rest @ ..] if !first_character(rest).is_some_and(is_letter) => {
            apostrophe.len_utf8() + 1
        }
        _ => 0,
    }
}

/// Replaces the contents of `key` by a text that is the same for all the ways to write a word: with
/// accents as characters of their own or not, and with either kind of apostrophe.
pub fn write_word_key(word: &[u8], ignore_case: bool, key: &mut Vec<u8>) {
    key.clear();
    let Some(word) = str::from_utf8(word).ok().filter(|word| !word.is_ascii()) else {
        key.extend_from_slice(word);
        if ignore_case {
            key.make_ascii_lowercase();
        }
        return;
    };
    let mut word = word.replace('’', "'");
    if ignore_case {
        // Going through upper case makes `ß` equal to `SS`.
        word = word.to_uppercase().to_lowercase();
    }
    key.extend_from_slice(word.nfc().collect::<String>().as_bytes());
}
