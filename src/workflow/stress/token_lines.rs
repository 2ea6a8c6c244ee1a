//! An input whose format is unknown, as lines of tokens.

use crate::model::is_blank;

/// An input as a list of lines. Each line is a list of tokens, and each token is a list of bytes.
pub type TokenLines = Vec<Vec<Vec<u8>>>;

pub fn split_lines(input: &[u8]) -> TokenLines {
    input.split_inclusive(|&byte| byte == b'\n').map(split_tokens).collect()
}

fn split_tokens(line: &[u8]) -> Vec<Vec<u8>> {
    line.split(|&byte| is_blank(byte)).filter(|token| !token.is_empty()).map(Vec::from).collect()
}

/// Returns the text of an input, with one space between tokens and a line feed after each line.
pub fn join_lines(lines: &TokenLines) -> Vec<u8> {
    let mut text = Vec::new();
    for tokens in lines {
        text.extend(tokens.join(&b' '));
        text.push(b'\n');
    }
    text
}

/// Parses an integer that is small enough for the arithmetic of shrinking not to overflow.
pub fn parse_number(token: &[u8]) -> Option<i128> {
    let number: i128 = str::from_utf8(token).ok()?.parse().ok()?;
    (number.unsigned_abs() < 1 << 120).then_some(number)
}
