//! Positions in files that people wrote, so that an error can point at its cause.

use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::Serialize;

/// One line of a file, and the part of that line to underline.
#[derive(Clone, Debug, Serialize)]
pub struct Location {
    pub file: PathBuf,
    /// The line number, counted from 1.
    pub line: usize,
    pub line_text: String,
    /// Byte offsets into `line_text`.
    pub span: Range<usize>,
}

impl Location {
    /// Locates the byte range `span` in `text`, which is the content of `file`. A range that
    /// covers several lines is cut at the end of its first line.
    pub fn within(file: impl Into<PathBuf>, text: &str, span: Range<usize>) -> Self {
        let boundary = |offset: usize| {
            (0..=offset.min(text.len())).rfind(|&at| text.is_char_boundary(at)).unwrap_or(0)
        };
        // An error at the end of the file is shown on the last line that is not blank.
        let start = boundary(span.start.min(text.trim_end().len()));
        let line_start = text[..start].rfind('\n').map_or(0, |at| at + 1);
        let line_end = text[start..].find('\n').map_or(text.len(), |at| start + at);
        let end = boundary(span.end.clamp(start, line_end));
        Self {
            file: file.into(),
            line: memchr::memchr_iter(b'\n', &text.as_bytes()[..start]).count() + 1,
            line_text: text[line_start..line_end].to_owned(),
            span: start - line_start..end - line_start,
        }
    }
}

/// The byte range in a file at which a value was declared. The default is for a value that did
/// not come from a file. A span is cheap to keep, and becomes a `Location` only for an error.
#[derive(Clone, Debug, Default)]
pub struct Span(Option<FileRange>);

#[derive(Clone, Debug)]
struct FileRange {
    file: Arc<Path>,
    /// The whole content of the file.
    text: Arc<str>,
    range: Range<usize>,
}

impl Span {
    pub fn new(file: Arc<Path>, text: Arc<str>, range: Range<usize>) -> Self {
        Self(Some(FileRange { file, text, range }))
    }

    /// Given the text `value` that was declared at this span, returns the span of the bytes
    /// `part` of that text. If they cannot be found in the file, it returns the whole span.
    pub fn narrow(&self, value: &str, part: Range<usize>) -> Self {
        let Some(whole) = &self.0 else { return self.clone() };
        // The file has the lines of the value in order, but each may be indented.
        let mut file_offset = whole.range.start;
        let mut value_offset = 0;
        for line in value.split('\n') {
            let Some(indentation) = whole.text[file_offset..].find(line) else { break };
            file_offset += indentation;
            if part.start <= value_offset + line.len() {
                let start = file_offset + part.start - value_offset;
                return Self(Some(FileRange { range: start..start + part.len(), ..whole.clone() }));
            }
            file_offset += line.len();
            value_offset += line.len() + 1;
        }
        self.clone()
    }

    /// Returns whether the value is a YAML block that starts with `>`, whose lines are joined.
    pub fn is_folded_block(&self) -> bool {
        let Some(FileRange { text, range, .. }) = &self.0 else { return false };
        text.get(range.start..).is_some_and(|value| value.starts_with('>'))
    }

    pub fn location(&self) -> Option<Location> {
        let FileRange { file, text, range } = self.0.as_ref()?;
        Some(Location::within(&**file, text, range.clone()))
    }
}
