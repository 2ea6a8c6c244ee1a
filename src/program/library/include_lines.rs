//! Finds the names of the headers that a C or C++ file may ask for. It evaluates no `#if`, so it may
//! find more than the compiler uses.

use std::ffi::OsStr;
use std::ops::Range;
use std::os::unix::ffi::OsStrExt;
use std::path::Path;

use memchr::{memchr, memchr_iter, memmem, memrchr};

const BYTE_ORDER_MARK: &[u8] = b"\xef\xbb\xbf";

pub struct HeaderName<'a> {
    pub name: &'a Path,
    /// A name in quotes is first looked for beside the file that has it.
    pub is_quoted: bool,
    /// Where the name is in the text, if it is the operand of an `#include`.
    pub operand: Option<Range<usize>>,
}

impl<'a> HeaderName<'a> {
    /// Returns a name that comes from no text.
    pub fn new(name: &'a Path, is_quoted: bool) -> Self {
        Self { name, is_quoted, operand: None }
    }
}

/// Returns the names in `#include`, `#include_next` and `__has_include`, and the value of each macro
/// that could be a name.
pub fn header_names(text: &[u8]) -> Vec<HeaderName<'_>> {
    let mut names = Vec::new();
    for Directive { word, rest } in directives(text) {
        let line = &text[rest.clone()];
        if word == b"include" {
            names.extend(name_at(text, rest));
            continue;
        }
        let starts: Vec<usize> = match word {
            b"include_next" => vec![0],
            b"define" => Vec::from_iter(start_of_second_word(line)),
            b"if" | b"elif" => memmem::find_iter(line, "__has_include")
                .filter_map(|start| Some(start + memchr(b'(', &line[start..])? + 1))
                .collect(),
            _ => continue,
        };
        let found = starts.into_iter().filter_map(|at| name_at(text, rest.start + at..rest.end));
        names.extend(found.map(|name| HeaderName { operand: None, ..name }));
    }
    names
}

/// Returns whether the text has a line that only a C or C++ file would have.
pub fn has_preprocessor_line(text: &[u8]) -> bool {
    let is_known = |word: &[u8]| matches!(word, b"include" | b"define" | b"pragma" | b"ifndef");
    // In many other files, `# include` starts a comment.
    directives(text)
        .any(|Directive { word, rest }| is_known(word) && text[rest.start - word.len() - 1] == b'#')
}

/// Returns whether the text has a pragma that changes the code which the compiler generates.
pub fn has_code_pragma(text: &[u8]) -> bool {
    directives(text).any(|Directive { word, rest }| {
        let has = |name: &str| memmem::find(&text[rest.clone()], name.as_bytes()).is_some();
        word == b"pragma" && (has("optimize") || has("target"))
    })
}

struct Directive<'a> {
    /// The word after the `#`.
    word: &'a [u8],
    /// Where the rest of the line is in the text.
    rest: Range<usize>,
}

fn directives(text: &[u8]) -> impl Iterator<Item = Directive<'_>> {
    let mut line_end = 0;
    memchr_iter(b'#', text).filter_map(move |hash| {
        if hash < line_end {
            return None;
        }
        line_end = memchr(b'\n', &text[hash..]).map_or(text.len(), |length| hash + length);
        let line_start = memrchr(b'\n', &text[..hash]).map_or(0, |newline| newline + 1);
        let before = text[line_start..hash].trim_ascii();
        if !before.is_empty() && before != BYTE_ORDER_MARK && !before.ends_with(b"*/") {
            return None;
        }
        let line = text[hash + 1..line_end].trim_ascii_start();
        let length = line.iter().take_while(|&&byte| is_in_identifier(byte)).count();
        Some(Directive { word: &line[..length], rest: line_end - line.len() + length..line_end })
    })
}

fn is_in_identifier(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_'
}

fn start_of_second_word(line: &[u8]) -> Option<usize> {
    let trimmed = line.trim_ascii_start();
    let length = trimmed.iter().position(|&byte| !is_in_identifier(byte))?;
    Some(line.len() - trimmed.len() + length)
}

/// Returns the name in quotes or angle brackets with which this part of the text starts.
fn name_at(text: &[u8], part: Range<usize>) -> Option<HeaderName<'_>> {
    let (&opening, rest) = text[part.clone()].trim_ascii_start().split_first()?;
    let closing = match opening {
        b'"' => b'"',
        b'<' => b'>',
        _ => return None,
    };
    let start = part.end - rest.len();
    let operand = start..start + memchr(closing, rest).filter(|&length| length > 0)?;
    let name = Path::new(OsStr::from_bytes(&text[operand.clone()]));
    Some(HeaderName { name, is_quoted: opening == b'"', operand: Some(operand) })
}
