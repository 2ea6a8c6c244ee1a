//! Detects text that YAML reads differently from how it was typed.
//!
//! This matters for tests that are written inside a problem file. A maze drawn with `#`, for
//! example, would silently lose rows, because YAML takes them for comments.

use super::node::{Node, NodeContent};

/// The characters that YAML treats as line breaks, after carriage returns have been removed.
const LINE_BREAKS: [char; 4] = ['\n', '\u{85}', '\u{2028}', '\u{2029}'];

/// Returns whether `node` is quoted text, or a `>` block, that has fewer lines than were typed.
pub fn joins_lines(node: &Node, file_text: &str) -> bool {
    let typed = &file_text[node.span.clone()];
    let Some((_, after_first_line)) = typed.split_once('\n') else { return false };
    // A backslash at the end of a line shows that the author wants the lines to be joined.
    let is_joined_on_purpose = typed.contains("\\\n");
    let typed_content = if typed.starts_with('>') {
        after_first_line
    } else if typed.starts_with(['"', '\'']) && !is_joined_on_purpose {
        typed[1..].trim_end_matches(['"', '\''])
    } else {
        return false;
    };
    node.text().is_some_and(|text| count_nonblank_lines(text) < count_nonblank_lines(typed_content))
}

fn count_nonblank_lines(text: &str) -> usize {
    text.lines().filter(|line| !line.trim().is_empty()).count()
}

/// Returns a message that says how YAML changes the unquoted text at `node`, if it does.
pub fn describe_change(node: &Node, file_text: &str) -> Option<&'static str> {
    match node.content {
        NodeContent::Empty | NodeContent::Quoted(_) | NodeContent::Alias(_) => return None,
        NodeContent::List(_) | NodeContent::Map(_) => {
            return Some("YAML reads this text as a list or a map");
        }
        NodeContent::Plain { has_stray_markup: true, .. } => {
            return Some("YAML reads the `!` or `&` at the start of this text as markup");
        }
        NodeContent::Plain { has_stray_markup: false, .. } => {}
    }
    let typed = &file_text[node.span.clone()];
    if typed.contains(LINE_BREAKS) {
        return Some("YAML joins the lines of unquoted text into one");
    }

    // Nothing is lost around a value in the middle of a `[...]` or a `{...}`. Returning early keeps
    // a file of one long line from being searched once for each of its values.
    let starts_its_line = is_at_start_of_line(&file_text[..node.span.start]);
    let after = file_text[node.span.end..].trim_start_matches(' ');
    if !starts_its_line && after.starts_with([',', ']', '}']) {
        return None;
    }

    let mut lines_before = file_text[..node.span.start].rsplit('\n');
    let start_of_line = lines_before.next().unwrap_or_default();
    let line_above = lines_before.next().unwrap_or_default();

    // If the text follows a key or a dash, any further rows are indented more than that line. If
    // the text starts its own line, they can be at the same depth.
    let min_indent = indentation(start_of_line) + if starts_its_line { 0 } else { 1 };
    if is_followed_by_lost_text(&file_text[node.span.end..], min_indent) {
        return Some("YAML cuts unquoted text at a `#`");
    }
    if starts_its_line && !typed.is_empty() && is_accidental_comment(line_above) {
        return Some("YAML drops unquoted lines that start with `#`");
    }
    None
}

/// Returns whether `before` has only whitespace on its last line.
fn is_at_start_of_line(before: &str) -> bool {
    before.chars().rev().take_while(|&character| character != '\n').all(char::is_whitespace)
}

/// Returns whether `after`, which is the text after a value, starts with comments that were
/// probably meant as part of the value. A comment on a later line must be indented by `min_indent`.
fn is_followed_by_lost_text(after: &str, min_indent: usize) -> bool {
    let mut lines = after.split('\n');
    let rest_of_line = lines.next().unwrap_or_default();
    let mut comments_below = lines
        .take_while(|line| indentation(line) >= min_indent && line.trim_start().starts_with('#'));
    is_accidental_comment(rest_of_line) || comments_below.any(is_accidental_comment)
}

/// Returns whether a line starts with a `#` that has no space after it. People put a space there
/// when they mean to write a comment.
fn is_accidental_comment(line: &str) -> bool {
    line.trim_start().strip_prefix('#').is_some_and(|rest| !rest.starts_with(' '))
}

/// Returns the indentation of a line, which includes the dashes of list items.
fn indentation(line: &str) -> usize {
    line.len() - line.trim_start_matches([' ', '-']).len()
}
