//! Makes a statement's text safe to put into HTML.

use std::borrow::Cow;

use askama::filters::{Html, escape};

use crate::model::printable;

pub fn escaped(text: &str) -> String {
    let Ok(escaped) = escape(without_controls(text), Html);
    escaped.to_string()
}

/// Writes control characters as escapes, apart from those that lay out text.
pub fn without_controls(text: &str) -> Cow<'_, str> {
    let is_control = |letter: char| letter.is_control() && !matches!(letter, '\n' | '\r' | '\t');
    if !text.contains(is_control) {
        return text.into();
    }
    let show = |letter: char| match letter.to_string() {
        letter if letter.contains(is_control) => printable(letter),
        letter => letter,
    };
    text.chars().map(show).collect()
}
