//! Recognises the message that a failed check prints just before it aborts the program.

use super::sanitizer_log::UNDEFINED_BEHAVIOR_MARK;

/// Each kind, after a text by which it is known in a message of UndefinedBehaviorSanitizer.
const UNDEFINED_BEHAVIOR_KINDS: [(&str, &str); 9] = [
    ("signed integer overflow", "signed-integer-overflow"),
    ("negation of", "signed-integer-overflow"),
    ("division of", "signed-integer-overflow"),
    ("shift", "invalid-shift"),
    ("division by zero", "division-by-zero"),
    ("null pointer", "null-pointer"),
    ("out of bounds", "index-out-of-bounds"),
    ("without returning a value", "missing-return"),
    ("outside the range of representable", "float-cast-overflow"),
];
/// The same for the messages of the C++ library.
const LIBRARY_KINDS: [(&str, &str); 7] = [
    ("out-of-bounds index", "index-out-of-bounds"),
    ("operator[]", "index-out-of-bounds"),
    ("empty", "empty-container"),
    ("irreflexive", "invalid-comparator"),
    ("not partitioned", "unsorted-range"),
    ("not sorted", "unsorted-range"),
    ("iterator", "invalid-iterator"),
];

#[derive(Debug)]
pub struct AbortMessage {
    pub kind: &'static str,
    pub description: String,
    /// The file and the line that the message itself names.
    pub place: Option<(String, usize)>,
    /// The whole message, which is the end of the text that it was found in.
    pub text: String,
}

impl AbortMessage {
    /// Returns the message with which `stderr` ends. Whatever came before is the program's own.
    pub fn at_end_of(stderr: &str) -> Option<Self> {
        library_check(stderr)
            .or_else(|| uncaught_exception(stderr))
            .or_else(|| failed_assertion(stderr))
            .or_else(|| undefined_behavior(stderr))
    }

    /// Returns whether the last lines of the message say nothing without its first.
    pub fn is_long(&self) -> bool {
        self.text.lines().count() > 2
    }

    fn new(kind: &'static str, description: &str, text: &str) -> Self {
        Self { kind, description: description.into(), place: None, text: text.into() }
    }
}

/// Returns the end of `text`, from the start of the line with the last `mark`, provided that this
/// is at most `max_lines` lines.
fn last_lines_from<'a>(text: &'a str, mark: &str, max_lines: usize) -> Option<&'a str> {
    let start = text[..text.rfind(mark)?].rfind('\n').map_or(0, |line_feed| line_feed + 1);
    Some(&text[start..]).filter(|end| end.lines().count() <= max_lines)
}

fn kind_of(description: &str, kinds: &[(&str, &'static str)]) -> Option<&'static str> {
    kinds.iter().find(|(text, _)| description.contains(text)).map(|(_, kind)| *kind)
}

/// The message is `FILE:LINE:COLUMN: runtime error: DESCRIPTION`. For a bad pointer, a note and a dump
/// of the memory follow it.
fn undefined_behavior(stderr: &str) -> Option<AbortMessage> {
    let text = last_lines_from(stderr, UNDEFINED_BEHAVIOR_MARK, 5)?;
    let mut lines = text.lines();
    let (place, description) = lines.next()?.rsplit_once(UNDEFINED_BEHAVIOR_MARK)?;
    if lines.next().is_some_and(|second| !second.contains(": note: ")) {
        return None;
    }
    let kind = kind_of(description, &UNDEFINED_BEHAVIOR_KINDS).unwrap_or("undefined-behavior");
    let mut parts = place.rsplitn(3, ':').skip(1);
    let number = parts.next().and_then(|number| number.parse().ok());
    let place = parts.next().map(String::from).zip(number);
    Some(AbortMessage { place, ..AbortMessage::new(kind, description, text) })
}

/// The message of libstdc++'s debug mode has paragraphs for the place, the error and the objects.
fn library_check(stderr: &str) -> Option<AbortMessage> {
    let error_start = stderr.rfind("\n\nError: ")?;
    let (error, objects) = stderr[error_start..].trim_start().split_once("\n\n")?;
    let is_objects_line = |line: &str| line.starts_with([' ', '}']) || line.starts_with("Objects ");
    if !objects.lines().all(is_objects_line) {
        return None;
    }
    let place =
        last_lines_from(&stderr[..error_start], ":\nIn function:", usize::MAX).unwrap_or("");
    // The program's own last line may lack a line feed, and the place is an absolute path.
    let start = error_start - place.len() + place.find('/').unwrap_or(0);
    let words: Vec<&str> = error.trim_start_matches("Error: ").split_whitespace().collect();
    let description = words.join(" ");
    let kind = kind_of(&description, &LIBRARY_KINDS).unwrap_or("library-check");
    Some(AbortMessage::new(kind, description.trim_end_matches('.'), &stderr[start..]))
}

fn uncaught_exception(stderr: &str) -> Option<AbortMessage> {
    const MARK: &str = "terminate called after throwing an instance of ";
    let text = last_lines_from(stderr, MARK, usize::MAX)?;
    let mut lines = text.lines();
    let mut description = lines.next()?.rsplit(MARK).next()?.trim_matches('\'').to_owned();
    if let Some(second) = lines.next() {
        description += &format!(": {}", second.strip_prefix("  what():")?.trim());
    }
    Some(AbortMessage::new("uncaught-exception", &description, text))
}

/// The message is `PLACE: FUNCTION: Assertion 'CONDITION' failed.` The C library opens the quote with
/// a backtick, and the C++ library, whose functions check their arguments, does not.
fn failed_assertion(stderr: &str) -> Option<AbortMessage> {
    let text = last_lines_from(stderr, ": Assertion ", 1)?;
    let (function, quoted) =
        text.trim_end().strip_suffix("' failed.")?.rsplit_once(": Assertion ")?;
    if let Some(condition) = quoted.strip_prefix('`') {
        let description = format!("assert({condition}) failed");
        return Some(AbortMessage::new("failed-assertion", &description, text));
    }
    let description = format!("{} requires {}", short_name(function), quoted.strip_prefix('\'')?);
    let kind = kind_of(&description, &LIBRARY_KINDS).unwrap_or("library-check");
    Some(AbortMessage::new(kind, &description, text))
}

/// Returns the name in a function's signature, without its types and its template arguments.
fn short_name(signature: &str) -> String {
    let mut name = String::new();
    let mut depth = 0;
    for character in signature.chars() {
        match character {
            '<' => depth += 1,
            '>' if depth > 0 => depth -= 1,
            _ if depth > 0 => {}
            '(' => break,
            ' ' => name.clear(),
            _ => name.push(character),
        }
    }
    name.replace("__cxx11::", "").replace("__debug::", "")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_message_counts_only_at_the_very_end() {
        for message in [
            "a.c:1:2: runtime error: division by zero\n",
            "program: a.c:8: main: Assertion `k' failed.\n",
            "terminate called after throwing an instance of 'int'\n",
            "/v:1:\nIn function:\n  f\n\nError: empty.\n\nObjects involved in the operation:\n  }\n",
        ] {
            assert!(AbortMessage::at_end_of(&format!("x = 1 {message}")).is_some(), "{message}");
            assert!(AbortMessage::at_end_of(&format!("{message}x = 1\n")).is_none(), "{message}");
        }
    }

    #[test]
    fn undefined_behavior_names_its_own_place() {
        let message =
            AbortMessage::at_end_of("a b.c:12:5: runtime error: shift exponent 40").unwrap();
        assert_eq!((message.kind, message.place), ("invalid-shift", Some(("a b.c".into(), 12))));
    }
}
