//! Makes untrusted bytes, such as a program's output or a file name, safe to show.

use std::fmt::Write;
use std::path::{Path, PathBuf};

/// Returns `bytes` as one line of text, in which control characters, invisible characters and
/// invalid UTF-8 are written as escapes.
pub fn printable(bytes: impl AsRef<[u8]>) -> String {
    let mut text = String::new();
    for chunk in bytes.as_ref().utf8_chunks() {
        for character in chunk.valid().chars() {
            match character {
                '\\' | '\'' | '"' => text.push(character),
                '\0' | '\t' | '\n' | '\r' => text.extend(character.escape_debug()),
                _ if character.is_ascii_control() => _ = write!(text, "\\x{:02x}", character as u8),
                _ if is_invisible(character) => text.extend(character.escape_unicode()),
                _ => text.push(character),
            }
        }
        for byte in chunk.invalid() {
            _ = write!(text, "\\x{byte:02x}");
        }
    }
    text
}

/// Like `printable`, for text that holds the names of people. Spaces of other widths, and the marks
/// that join letters or give a direction, are part of how names are written, and so they stay.
pub fn printable_name(text: impl AsRef<str>) -> String {
    let is_spelling = |character| {
        matches!(character, '\u{a0}' | '\u{61c}' | '\u{1680}' | '\u{2000}'..='\u{200a}'
            | '\u{200c}'..='\u{200f}' | '\u{202f}' | '\u{205f}' | '\u{3000}')
    };
    let show = |piece: &str| match piece.strip_suffix(is_spelling) {
        Some(before) => printable(before) + &piece[before.len()..],
        None => printable(piece),
    };
    text.as_ref().split_inclusive(is_spelling).map(show).collect()
}

/// Like `printable`, for a path.
pub fn printable_path(path: impl AsRef<Path>) -> String {
    printable(path.as_ref().as_os_str().as_encoded_bytes())
}

/// Returns a real path as the user would type it in the current folder.
pub fn from_current_folder(path: &Path) -> PathBuf {
    let current = std::env::current_dir().unwrap_or_default();
    match path.strip_prefix(current) {
        Ok(relative) if relative.as_os_str().is_empty() => ".".into(),
        Ok(relative) => relative.into(),
        Err(_) => path.into(),
    }
}

/// Like `printable`, but keeps the lines apart. Each ends in a line feed, and tabs become spaces.
pub fn printable_lines(bytes: &[u8]) -> String {
    let show = |line: &[u8]| {
        let pieces: Vec<String> =
            line.trim_ascii_end().split(|&byte| byte == b'\t').map(printable).collect();
        pieces.join("    ") + "\n"
    };
    bytes.split_inclusive(|&byte| byte == b'\n').map(show).collect()
}

/// Returns whether a character looks like nothing or like a space, or reorders the text around it.
fn is_invisible(character: char) -> bool {
    character.is_control()
        || (character.is_whitespace() && character != ' ')
        || matches!(character, '\u{ad}' | '\u{61c}' | '\u{200b}'..='\u{200f}' | '\u{202a}'..='\u{202e}'
            | '\u{2060}'..='\u{206f}' | '\u{feff}' | '\u{fffe}' | '\u{ffff}')
}

/// Returns `text` cut to `width` characters, with an ellipsis if it was longer.
pub fn truncated(text: &str, width: usize) -> String {
    match text.char_indices().nth(width.saturating_sub(1)) {
        Some((end, _)) if text[end..].chars().nth(1).is_some() => format!("{}…", &text[..end]),
        _ => text.to_owned(),
    }
}

/// Returns a number with a noun in the singular or the plural, such as `1 test` or `2 tests`.
pub fn count_of(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn nothing_reaches_the_terminal_unescaped() {
        assert_eq!(printable(b"a\0\x1b[2J\xff\r\x7f"), r"a\0\x1b[2J\xff\r\x7f");
        assert_eq!(
            printable("é漢 \u{a0}\u{9b}\u{202e}\u{feff}"),
            r"é漢 \u{a0}\u{9b}\u{202e}\u{feff}"
        );
    }

    #[test]
    fn a_name_keeps_its_spaces_and_joiners_but_no_controls_or_overrides() {
        assert_eq!(printable_name("a\u{3000}b\u{200c}\u{a0}"), "a\u{3000}b\u{200c}\u{a0}");
        assert_eq!(
            printable_name("\u{202e}\u{2066}\u{2028}\u{85}\x1b"),
            r"\u{202e}\u{2066}\u{2028}\u{85}\x1b"
        );
    }

    #[test]
    fn truncation_counts_characters() {
        assert_eq!(truncated("ééé", 3), "ééé");
        assert_eq!(truncated("éééé", 3), "éé…");
    }
}
