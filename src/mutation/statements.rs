//! Finds the simple statements of a source, and the loops that they are in.

use std::ops::Range;

use super::scan::{Syntax, TokenKind};
use super::source::Source;

pub struct Statement {
    /// Its tokens, without the semicolon. There is at least one.
    pub tokens: Range<usize>,
    /// Whether it is in a function or in a block.
    pub is_nested: bool,
    /// If it is directly in the body of a loop, the first token of that loop.
    pub loop_start: Option<usize>,
}

pub fn statements(source: &Source) -> Vec<Statement> {
    let mut all = match source.syntax {
        Syntax::Python => python_statements(source),
        _ => source.indexes().filter_map(|index| statement_ending_at(source, index)).collect(),
    };
    all.retain(|statement| !statement.tokens.is_empty());
    all
}

fn statement_ending_at(source: &Source, end: usize) -> Option<Statement> {
    let block = source.enclosing(end);
    if source.text(end) != ";" || block.is_some_and(|open| source.text(open) != "{") {
        return None;
    }
    let mut start = end;
    while let Some(last) = start.checked_sub(1) {
        let is_boundary = match source.text(last) {
            ";" | "{" | "else" | "do" => true,
            // Braces just before the semicolon are an initialiser.
            "}" => start != end,
            // A macro such as `rep(i, n)` is a header too.
            ")" => source.closes_header(last) || source.is_word(start),
            _ => source.is_kind(last, TokenKind::LineEnd),
        };
        if is_boundary {
            break;
        }
        start = source.partner(last).unwrap_or(last).min(last);
    }
    let loop_start = block.and_then(|open| loop_with_body(source, open));
    Some(Statement { tokens: start..end, is_nested: block.is_some(), loop_start })
}

/// If the brace at `open` starts the body of a loop, returns the loop's first token.
fn loop_with_body(source: &Source, open: usize) -> Option<usize> {
    let keyword = match source.before(open) {
        "do" | "loop" => return Some(open - 1),
        _ if source.syntax == Syntax::Rust => source.operand_before(open, &[]).start,
        ")" => source.partner(open - 1)?,
        _ => return None,
    };
    matches!(source.before(keyword), "for" | "while").then(|| keyword - 1)
}

/// Returns the blanks in front of a token that is the first on its line.
pub fn indentation<'a>(source: &Source<'a>, index: usize) -> &'a [u8] {
    let before = &source.bytes[..source.tokens[index].start];
    let blanks = before.iter().rev().take_while(|byte| matches!(byte, b' ' | b'\t')).count();
    &before[before.len() - blanks..]
}

fn python_statements(source: &Source) -> Vec<Statement> {
    const HEADERS: [&str; 11] =
        ["if", "elif", "else", "for", "while", "def", "class", "with", "try", "except", "finally"];
    let mut all = Vec::new();
    // These are the first tokens of the headers whose blocks are open.
    let mut headers: Vec<usize> = Vec::new();
    let mut first = 0;
    for line_end in source.indexes().filter(|&index| source.is_kind(index, TokenKind::LineEnd)) {
        let depth = indentation(source, first).len();
        headers.retain(|&header| indentation(source, header).len() < depth);
        let is_outermost = |index: usize, text: &str| {
            source.text(index) == text && source.enclosing(index).is_none()
        };
        let mut start = first;
        if HEADERS.contains(&source.text(first)) {
            headers.push(first);
            start = (first..line_end)
                .find(|&index| is_outermost(index, ":"))
                .map_or(line_end, |colon| colon + 1);
        }
        let loop_start = headers
            .last()
            .copied()
            .filter(|&header| matches!(source.text(header), "for" | "while"));
        for end in (start..line_end).filter(|&index| is_outermost(index, ";")).chain([line_end]) {
            all.push(Statement { tokens: start..end, is_nested: !headers.is_empty(), loop_start });
            start = end + 1;
        }
        first = line_end + 1;
    }
    all
}
