//! Rewrites the errors of the two YAML libraries as messages that say where to look and what to
//! try.

use super::file::YamlFile;
use crate::model::{Error, Location};

/// Explains a syntax error from the first pass.
pub fn from_syntax_error(file: &YamlFile, error: &libyaml_safer::Error) -> Error {
    let offset = syntax_error_offset(&file.text, error);
    let location = file.location(offset..offset + 1);
    let help = syntax_error_help(&file.text, &location);
    Error::invalid(format!("invalid YAML: {}", error.problem())).at(location).help(help)
}

fn syntax_error_offset(text: &str, error: &libyaml_safer::Error) -> usize {
    // The parser only notices an unclosed quote or a missing colon further on, so the start of the
    // unfinished value is the more useful position.
    let problem = error.problem();
    let is_unfinished = problem.contains("end of stream") || problem.contains("expected ':'");
    if is_unfinished && let Some(start) = error.context_mark() {
        return start.index as usize;
    }
    if let Some(mark) = error.problem_mark() {
        return mark.index as usize;
    }
    // The parser gives no position for a control character that YAML forbids.
    let is_forbidden = |c: char| c.is_control() && !matches!(c, '\t' | '\n' | '\u{85}');
    text.find(is_forbidden).unwrap_or(0)
}

/// Guesses the cause of a syntax error from the lines at and above it, and returns advice.
fn syntax_error_help(text: &str, location: &Location) -> &'static str {
    const NO_BREAK_SPACE: char = '\u{a0}';
    // This returns an empty line for a distance that is beyond the start of the file.
    let line_above = |distance: usize| match location.line.checked_sub(1 + distance) {
        Some(index) => text.lines().nth(index).unwrap_or_default(),
        None => "",
    };
    let line = &location.line_text;
    if line.trim_start_matches(' ').starts_with('\t') {
        "indent with spaces; YAML allows no tabs there"
    } else if line.contains(NO_BREAK_SPACE) || line_above(1).contains(NO_BREAK_SPACE) {
        "this line or the one above has a no-break space; use plain spaces"
    } else if opens_literal_block(line_above(2)) {
        // The first line of a block sets its indentation, so a second line with less is an error.
        "if the first line below `|` starts with spaces of its own, write `|2`"
    } else {
        "check the indentation and the brackets; text with special characters goes in quotes, or \
         below a `|`"
    }
}

/// Returns whether a line ends in `|`, `|-` or `|+`.
fn opens_literal_block(line: &str) -> bool {
    line.trim_end().trim_end_matches(['-', '+']).ends_with('|')
}

/// Explains an error from the second pass, where valid YAML did not fit the expected type.
pub fn from_serde_error(file: &YamlFile, error: &serde_yaml::Error) -> Error {
    let error_text = error.to_string();
    let (key_path, message) = split_serde_message(&error_text);
    // serde_yaml only says where the key or the value starts, so its end is estimated.
    let start = error.location().map_or(0, |location| location.index());
    let rest = file.text.get(start..).unwrap_or_default();
    let length = rest.find([':', ',', '}', ']', '\n']).unwrap_or(rest.len());

    let explained = if message.starts_with("unknown field") {
        let has_no_value = !rest[length..].starts_with(':');
        if has_no_value && file.text[..start].trim_end().ends_with(',') {
            unknown_key_error(message).help(
                "a comma ends a value here; put text in quotes, and write a number with a point",
            )
        } else {
            unknown_key_error(message)
        }
    } else if message.starts_with("missing field") {
        let key = backticked_words(message).next().unwrap_or_default();
        Error::invalid(format!("the key `{key}` is missing"))
    } else {
        let error = wrong_type_error(message, &rest[..length]).unwrap_or(Error::invalid(message));
        if key_path.is_empty() { error } else { error.about(key_path) }
    };
    explained.at(file.location(start..start + length))
}

/// Rewords serde's "invalid type" and "invalid value" messages, which name Rust's types. `typed` is
/// the value as it was written. It returns `None` for any other message.
fn wrong_type_error(message: &str, typed: &str) -> Option<Error> {
    let rest = message.strip_prefix("invalid type: ").or(message.strip_prefix("invalid value: "))?;
    let (found, expected) = rest.rsplit_once(", expected ")?;
    // serde adds the name of a type to an integer that needs more than 64 bits.
    let found = found.strip_suffix(" as u128").or(found.strip_suffix(" as i128")).unwrap_or(found);
    let unquoted = typed.trim_end().trim_matches(['"', '\'']);
    let (expected, fits_without_quotes) = match expected {
        "u8" | "u16" | "u32" | "u64" | "usize" => match found.strip_prefix("integer ") {
            Some(number) if !number.contains('-') => {
                return Some(Error::invalid(format!("the number {number} is too large")));
            }
            _ => ("a whole number from 0 up", unquoted.parse::<u64>().is_ok()),
        },
        "i32" | "i64" => ("a whole number", unquoted.parse::<i64>().is_ok()),
        "f32" | "f64" => ("a number", unquoted.parse::<f64>().is_ok()),
        "a boolean" => ("true or false", unquoted.parse::<bool>().is_ok()),
        "a string" | "path string" => ("text", false),
        "a sequence" => ("a list", false),
        _ if expected.starts_with("struct ") => ("keys and their values", false),
        _ => (expected, false),
    };
    let found = match (found, found.strip_prefix("floating point ")) {
        (_, Some(number)) => &format!("the number {number}"),
        ("sequence", _) => "a list",
        ("map", _) => "a map",
        ("unit value", _) => "nothing",
        ("enum", _) => "a value with a `!` tag",
        _ => found,
    };
    let error = Error::invalid(format!("found {found}, expected {expected}"));
    let is_quoted = typed.starts_with(['"', '\'']);
    Some(if is_quoted && fits_without_quotes { error.help("remove the quotes") } else { error })
}

/// Splits serde_yaml's `path.to[0].key: message at line 1 column 2` into the path and the message.
/// The path is empty for an error at the top level.
fn split_serde_message(text: &str) -> (&str, &str) {
    let text = match text.rsplit_once(" at line ") {
        Some((before_position, _)) => before_position,
        None => text,
    };
    match text.split_once(": ") {
        Some((key_path, message)) if !key_path.contains(' ') => (key_path, message),
        _ => ("", text),
    }
}

/// Explains serde's "unknown field" message, which names the unknown key and then the known ones.
fn unknown_key_error(message: &str) -> Error {
    let mut words = backticked_words(message);
    let typed = words.next().unwrap_or_default();
    let known: Vec<&str> = words.collect();
    let error = Error::invalid(format!("unknown key `{typed}`"));
    let list_of_keys = format!("the keys here are {}", known.join(", "));
    // YAML reads all of `key:value` or `key=value` as a key.
    match typed.split_once([':', '=']) {
        Some((key, _)) if known.contains(&key) => {
            error.help(format!("write `{key}: `, with a colon and a space"))
        }
        Some(_) => error.help(list_of_keys),
        None => error.suggest(typed, known, list_of_keys),
    }
}

fn backticked_words(message: &str) -> impl Iterator<Item = &str> {
    message.split('`').skip(1).step_by(2)
}
