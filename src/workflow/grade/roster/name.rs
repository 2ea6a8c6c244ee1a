//! Compares a name on the roster with a name in the download.

use unicode_normalization::UnicodeNormalization;

use super::headings::letters_and_digits;
use crate::submission::names::{folded, words};

#[derive(Default)]
pub struct Name {
    /// In lower case, with single spaces.
    text: String,
    /// The words run together, once for each word that can come first.
    orders: Vec<String>,
    unaccented_words: Vec<String>,
    unaccented_orders: Vec<String>,
}

impl Name {
    pub fn new(text: &str) -> Self {
        let words: Vec<String> = words(text).iter().map(|word| letters_and_digits(word)).collect();
        let unaccented_words: Vec<String> = words.iter().map(|word| unaccented(word)).collect();
        Self {
            text: folded(text).split_whitespace().collect::<Vec<_>>().join(" "),
            orders: orders(&words),
            unaccented_orders: orders(&unaccented_words),
            unaccented_words,
        }
    }

    pub fn is_empty(&self) -> bool {
        self.text.is_empty()
    }

    /// Returns whether the names differ at most in letter case and spacing.
    pub fn is_spelt_as(&self, other: &Self) -> bool {
        !self.is_empty() && self.text == other.text
    }

    /// Returns whether the names differ at most in punctuation and in whether the family name comes
    /// first, as `Ann Lee`, `Lee, Ann` and Canvas's `leeann` do.
    pub fn is_same_as(&self, other: &Self) -> bool {
        self.is_spelt_as(other) || have_common_item(&self.orders, &other.orders)
    }

    /// Returns whether the names differ only in accents, or one is a part of the other.
    pub fn resembles(&self, other: &Self) -> bool {
        let is_part_of = |part: &Self, whole: &Self| {
            !part.unaccented_words.is_empty()
                && part.unaccented_words.iter().all(|word| whole.unaccented_words.contains(word))
        };
        have_common_item(&self.unaccented_orders, &other.unaccented_orders)
            || is_part_of(self, other)
            || is_part_of(other, self)
    }

    /// Returns whether both names are known, and neither has a word of the other in it.
    pub fn contradicts(&self, other: &Self) -> bool {
        let has_word_of = |name: &Self, other: &Self| {
            let letters = name.unaccented_words.concat();
            other.unaccented_words.iter().any(|word| word.len() > 1 && letters.contains(word))
        };
        let are_known = !self.is_empty() && !other.is_empty();
        are_known
            && !self.is_same_as(other)
            && !has_word_of(self, other)
            && !has_word_of(other, self)
    }
}

fn orders(words: &[String]) -> Vec<String> {
    (0..words.len()).map(|first| words[first..].concat() + &words[..first].concat()).collect()
}

fn have_common_item(a: &[String], b: &[String]) -> bool {
    a.iter().any(|item| b.contains(item))
}

/// `word` is in lower case.
fn unaccented(word: &str) -> String {
    // Unicode does not split these letters into a base letter and an accent.
    let base_letter = |letter| match letter {
        'ł' => 'l',
        'ø' => 'o',
        'đ' => 'd',
        'ı' => 'i',
        other => other,
    };
    word.nfd().filter(|character| character.is_alphanumeric()).map(base_letter).collect()
}
