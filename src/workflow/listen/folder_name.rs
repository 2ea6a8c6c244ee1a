//! Makes the name of a folder from the title of a problem.

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

const MAX_CHARACTERS: usize = 24;
/// A long name is cut between two words, unless that would leave fewer bytes than this.
const MIN_CUT_LENGTH: usize = 8;

/// Returns a short name such as `a-theatre-square`. It has only letters, digits and the hyphens
/// between words, so it is never a path, a flag or a hidden file.
pub fn folder_name(title: &str) -> String {
    let start = title.chars().take(1000).filter(|character| !matches!(character, '\'' | '’'));
    let plain = start.nfkc().map(without_accent).collect::<String>().to_lowercase();
    let mut words: Vec<&str> = plain
        .split(|character: char| !character.is_alphanumeric() && !is_combining_mark(character))
        .filter(|word| word.contains(char::is_alphanumeric))
        .collect();
    // Some judges start every title with this word, which would get in the way of tab completion.
    if words.first() == Some(&"problem") {
        words.remove(0);
    }
    if words.is_empty() { "problem".into() } else { shortened(&words.join("-")).into() }
}

/// Only Latin letters lose their accents. In other scripts, that would make them other letters.
fn without_accent(character: char) -> char {
    std::iter::once(character).nfd().next().filter(char::is_ascii_alphabetic).unwrap_or(character)
}

fn shortened(name: &str) -> &str {
    let Some((end, next)) = name.char_indices().nth(MAX_CHARACTERS) else { return name };
    match name[..end].rfind('-') {
        Some(hyphen) if next != '-' && hyphen >= MIN_CUT_LENGTH => &name[..hyphen],
        _ => &name[..end],
    }
}
