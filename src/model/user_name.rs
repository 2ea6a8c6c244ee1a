//! The rules for the names of users.

use std::sync::LazyLock;

use regex_automata::meta::Regex;
use unicode_normalization::UnicodeNormalization;

use super::{Error, Result};

const LONGEST_NAME: usize = 64;

/// Characters that cannot be seen or typed: controls, formatting marks, private and unassigned
/// ones, and the Hangul fillers. Some scripts need the two joiners, so those are allowed.
static INVISIBLE: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = r"[\p{Other}\u{115F}\u{1160}\u{3164}\u{FFA0}\u{FFFD}--\u{200C}\u{200D}]";
    Regex::new(pattern).expect("the pattern is valid")
});

/// A name that a new user may have.
pub struct UserName(String);

impl UserName {
    /// Tidies the spaces of `typed` and composes its accents. Its case is kept.
    pub fn parse(typed: &str) -> Result<Self> {
        let name: String = single_spaced(typed).nfc().take(LONGEST_NAME + 1).collect();
        if name.chars().count() > LONGEST_NAME {
            return Err(Error::invalid(format!("a name has at most {LONGEST_NAME} characters")));
        }
        if let Some(found) = INVISIBLE.find(&name) {
            let character = name[found.range()].escape_unicode();
            let message = format!("the name has the unprintable character {character}");
            return Err(Error::invalid(message));
        }
        // Names appear in URLs and as the names of files.
        if name.contains(['/', '\\']) {
            return Err(Error::invalid("a name cannot have a slash or a backslash"));
        }
        if !name.chars().any(char::is_alphanumeric) {
            return Err(Error::invalid("a name needs at least one letter or digit"));
        }
        Ok(Self(name))
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }
}

/// Returns what is compared to tell whether two names are the same. It ignores case, the amount of
/// space, joiners, and the ways that Unicode has of writing one letter. It is stored, so its
/// definition cannot change.
pub fn name_key(typed: &str) -> String {
    // The text may be as long as a request, and no name comes near this length.
    let start = single_spaced(typed).chars().take(16 * LONGEST_NAME).collect::<String>();
    let is_ignored = |character: &char| matches!(character, '\u{200C}' | '\u{200D}' | '\u{FE0F}');
    let plain: String = start.chars().filter(|character| !is_ignored(character)).nfkc().collect();
    // Going through upper case makes `ß` equal to `SS`, and the two forms of sigma equal.
    let folded: String = plain.to_lowercase().to_uppercase().to_lowercase().nfkc().collect();
    // PostgreSQL cannot compare a NUL. No name has its replacement either.
    single_spaced(&folded).replace('\0', "\u{FFFD}")
}

fn single_spaced(text: &str) -> String {
    let mut spaced = String::new();
    for word in text.split_whitespace() {
        if !spaced.is_empty() {
            spaced.push(' ');
        }
        spaced.push_str(word);
    }
    spaced
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_is_tidied_and_keeps_its_case() {
        assert_eq!(UserName::parse("  Zoe\u{308}\u{a0} O'Neil\n").unwrap().as_str(), "Zoë O'Neil");
    }

    #[test]
    fn names_that_read_the_same_have_one_key() {
        let pairs = [
            ("Zoë", " zoe\u{308}"),
            ("ＡＤＭＩＮ", "ad\u{200D}min"),
            ("Strauß", "STRAUSS"),
            ("ΟΔΟΣ", "οδοσ"),
            ("a  b", "A\u{3000}B"),
        ];
        for (one, other) in pairs {
            assert_eq!(name_key(one), name_key(other));
        }
        assert_ne!(name_key("Zoë"), name_key("Zoe"));
        assert_ne!(name_key("admin\0"), name_key("admin"));
    }

    #[test]
    fn a_name_that_cannot_be_seen_or_put_in_a_url_is_refused() {
        let long = "é".repeat(65);
        for name in ["", " ", "..", "a/b", "a\0", "a\u{202E}b", "\u{3164}", "a\u{1b}[0m", &long] {
            assert!(UserName::parse(name).is_err(), "{name:?}");
        }
        for name in ["李雷", "team-1", "a@example.org", "علی\u{200C}رضا", &long[2..]] {
            assert!(UserName::parse(name).is_ok(), "{name:?}");
        }
    }
}
