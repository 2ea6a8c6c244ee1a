//! Reads the symbols and the names on one line of a declaration, for the parsers.

use std::ops::Range;

use super::error::FormatError;

/// This is appended to a message when the likely cause is a space in the middle of a field.
pub const SPACES_HINT: &str = "; a field has spaces only inside parentheses";

pub struct LineCursor<'a> {
    /// The text of the whole declaration.
    text: &'a str,
    /// The offset in `text` of the next character to read.
    pub offset: usize,
    line_end: usize,
    /// Whether `eat` skips spaces before a symbol. It normally does not, because spaces separate
    /// the fields of a line.
    allows_spaces: bool,
}

impl<'a> LineCursor<'a> {
    pub fn new(text: &'a str, line: Range<usize>) -> Self {
        Self { text, offset: line.start, line_end: line.end, allows_spaces: false }
    }

    /// Returns the part of the line that has not been read.
    pub fn rest(&self) -> &'a str {
        &self.text[self.offset..self.line_end]
    }

    pub fn is_at_end(&self) -> bool {
        self.rest().is_empty()
    }

    /// Returns whether the line ends after any spaces, or a statement in parentheses does.
    pub fn is_at_end_of_statement(&self) -> bool {
        matches!(self.rest().trim_start().chars().next(), None | Some(';' | ')'))
    }

    /// Skips any whitespace, and returns whether there was some.
    pub fn skip_spaces(&mut self) -> bool {
        let length = self.rest().len() - self.rest().trim_start().len();
        self.offset += length;
        length > 0
    }

    /// Returns an error that points at the next character, or at the end of the line.
    pub fn error(&self, message: impl Into<String>) -> FormatError {
        let length = self.rest().chars().next().map_or(0, char::len_utf8);
        FormatError::new(message, self.offset..self.offset + length)
    }

    /// Consumes `symbol` if it comes next, and returns whether it did.
    pub fn eat(&mut self, symbol: &str) -> bool {
        if self.allows_spaces {
            self.skip_spaces();
        }
        let found = self.rest().starts_with(symbol);
        if found {
            self.offset += symbol.len();
        }
        found
    }

    /// Consumes `symbol`, or returns an error. `purpose` completes the message, as in "expected `]`
    /// after the length".
    pub fn expect(&mut self, symbol: &str, purpose: &str) -> Result<(), FormatError> {
        if self.eat(symbol) {
            return Ok(());
        }
        let is_at_inner_space =
            self.rest().starts_with(char::is_whitespace) && !self.rest().trim().is_empty();
        let hint = if is_at_inner_space { SPACES_HINT } else { "" };
        Err(self.error(format!("expected `{symbol}` {purpose}{hint}")))
    }

    /// Returns the name that comes next without consuming it, or an empty string if there is none.
    pub fn peek_name(&self) -> &'a str {
        let rest = self.rest();
        if rest.starts_with(|c: char| c.is_ascii_digit()) {
            return "";
        }
        let end = rest.find(|c: char| !c.is_alphanumeric() && c != '_').unwrap_or(rest.len());
        &rest[..end]
    }

    /// Consumes `keyword` and any spaces before it, if it is the next name. Returns whether it did.
    pub fn eat_keyword(&mut self, keyword: &str) -> bool {
        let start = self.offset;
        self.skip_spaces();
        if self.peek_name() == keyword {
            self.offset += keyword.len();
            true
        } else {
            self.offset = start;
            false
        }
    }

    /// Does the same for a keyword that may also be the name of a field. It is that name if a `:` or
    /// a `[` follows it.
    pub fn eat_unreserved_keyword(&mut self, keyword: &str) -> bool {
        let after = self.rest().trim_start().strip_prefix(keyword);
        after.is_some_and(|after| !after.starts_with([':', '['])) && self.eat_keyword(keyword)
    }

    /// Calls `parse` with spaces allowed before symbols, as they are inside brackets.
    pub fn with_spaces<T>(&mut self, parse: impl FnOnce(&mut Self) -> T) -> T {
        let allowed_before = self.allows_spaces;
        self.allows_spaces = true;
        let parsed = parse(self);
        self.allows_spaces = allowed_before;
        parsed
    }
}
