//! Splits the text of a declaration into its lines.

use std::ops::Range;

/// A line of a declaration that is neither blank nor a comment.
pub struct DeclarationLine {
    pub indent: usize,
    /// The bytes of the line, without the whitespace at either end.
    pub span: Range<usize>,
}

/// Splits a declaration into lines. A line ends at a line feed, or at a `;` that is not in a
/// comment, in a set of characters or in parentheses.
pub fn split_lines(text: &str) -> Vec<DeclarationLine> {
    let mut lines = Vec::new();
    let mut line_start = 0;
    let mut indent = 0;
    let mut in_character_set = false;
    let mut is_escaped = false;
    let mut open_parentheses: usize = 0;
    // The first character of the line that is not whitespace.
    let mut first_character = None;
    // The added line feed ends the last line.
    for (offset, character) in text.char_indices().chain([(text.len(), '\n')]) {
        let line = &text[line_start..offset];
        if first_character.is_none() && !character.is_whitespace() {
            first_character = Some(character);
        }
        let is_comment = first_character == Some('#');
        let is_separator =
            character == ';' && !in_character_set && !is_comment && open_parentheses == 0;
        if character == '\n' || is_separator {
            let leading_spaces = line.len() - line.trim_start().len();
            // A line that follows a `;` has the same indentation as the line before it.
            if !text[..line_start].ends_with(';') {
                indent = leading_spaces;
            }
            if !line.trim().is_empty() && !is_comment {
                let span = line_start + leading_spaces..line_start + line.trim_end().len();
                lines.push(DeclarationLine { indent, span });
            }
            line_start = offset + 1;
            first_character = None;
            in_character_set = false;
            open_parentheses = 0;
        } else if character == '(' && !in_character_set {
            open_parentheses += 1;
        } else if character == ')' && !in_character_set {
            open_parentheses = open_parentheses.saturating_sub(1);
        } else if character == '{' && !is_escaped {
            in_character_set = true;
        } else if character == '}' && !is_escaped {
            in_character_set = false;
        }
        is_escaped = character == '\\' && !is_escaped;
    }
    lines
}
