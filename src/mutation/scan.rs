//! Splits a source into tokens. It works on bytes, because a source need not be UTF-8.

use memchr::memmem;

use crate::language::Language;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Syntax {
    C,
    Cpp,
    Java,
    Python,
    Rust,
}

impl Syntax {
    /// Returns `None` for a language whose sources cannot be mutated.
    pub fn of(language: &Language) -> Option<Self> {
        [&language.id, &language.dialect_of].into_iter().find_map(|id| match id.as_str() {
            "c" => Some(Self::C),
            "cpp" => Some(Self::Cpp),
            "java" => Some(Self::Java),
            "python" | "python2" => Some(Self::Python),
            "rust" => Some(Self::Rust),
            _ => None,
        })
    }

    pub(super) fn is_c_or_cpp(self) -> bool {
        matches!(self, Self::C | Self::Cpp)
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum TokenKind {
    Word,
    Number,
    /// A string or a character.
    Quoted,
    Symbol,
    /// The end of a logical line in Python, or either end of a `#define`.
    LineEnd,
}

#[derive(Clone, Copy, Debug)]
pub struct Token<'a> {
    pub kind: TokenKind,
    /// It is empty for a `LineEnd`, and for a token that is not UTF-8.
    pub text: &'a str,
    /// The offsets of its first byte, and of the byte after its last.
    pub start: usize,
    pub end: usize,
}

/// Where one symbol starts with another, the longer comes first.
const LONG_SYMBOLS: [&str; 29] = [
    ">>>=", ">>>", "<<=", ">>=", "<=>", "..=", "...", "//=", "<<", ">>", "<=", ">=", "==", "!=",
    "&&", "||", "++", "--", "+=", "-=", "*=", "/=", "%=", "&=", "|=", "^=", "->", "=>", "::",
];

/// Returns the tokens of `bytes`, without comments. Of the lines for the C preprocessor, only the
/// definitions of macros that the source uses are kept.
pub fn scan(bytes: &[u8], syntax: Syntax) -> Vec<Token<'_>> {
    let mut tokens: Vec<Token> = Vec::new();
    let mut start = if bytes.starts_with("\u{feff}".as_bytes()) { 3 } else { 0 };
    let mut open_brackets = 0_usize;
    // While a line for the preprocessor is read, this is the index of its `#`.
    let mut directive = None;
    while start <= bytes.len() {
        let line_end = Token { kind: TokenKind::LineEnd, text: "", start, end: start };
        if start == bytes.len() || bytes[start] == b'\n' {
            if let Some(first) = directive.take() {
                let line = tokens.split_off(first);
                if defines_used_macro(&line, bytes) {
                    tokens.push(Token { start: line[0].start, end: line[0].start, ..line_end });
                    tokens.extend(&line[1..]);
                    tokens.push(line_end);
                }
            } else if syntax == Syntax::Python
                && open_brackets == 0
                && tokens.last().is_some_and(|last| last.kind != TokenKind::LineEnd)
            {
                tokens.push(line_end);
            }
            start += 1;
            continue;
        }
        let follows_dot = tokens.last().is_some_and(|last| last.text == ".");
        let (kind, length) = next_token(&bytes[start..], syntax, follows_dot);
        let end = (start + length).min(bytes.len());
        if let Some(kind) = kind {
            let text = str::from_utf8(&bytes[start..end]).unwrap_or_default();
            match text {
                "#" if syntax.is_c_or_cpp() => directive = directive.or(Some(tokens.len())),
                "(" | "[" | "{" => open_brackets += 1,
                ")" | "]" | "}" => open_brackets = open_brackets.saturating_sub(1),
                _ => {}
            }
            tokens.push(Token { kind, text, start, end });
        }
        start = end;
    }
    tokens
}

fn defines_used_macro(line: &[Token], bytes: &[u8]) -> bool {
    let [_, directive, name, ..] = line else { return false };
    let is_whole_word = |&start: &usize| {
        let neighbours = [start.wrapping_sub(1), start + name.text.len()];
        !neighbours.iter().any(|&offset| bytes.get(offset).is_some_and(|&byte| is_word_byte(byte)))
    };
    directive.text == "define"
        && memmem::find_iter(bytes, name.text).filter(is_whole_word).nth(1).is_some()
}

fn is_word_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'$' | 0x80..)
}

/// Returns the kind and the length of what `rest` starts with. A blank or a comment has no kind.
fn next_token(rest: &[u8], syntax: Syntax, follows_dot: bool) -> (Option<TokenKind>, usize) {
    let is_python = syntax == Syntax::Python;
    match rest {
        [b'\\', b'\n', ..] => (None, 2),
        [b'\\', b'\r', b'\n', ..] => (None, 3),
        [first, ..] if first.is_ascii_whitespace() => (None, 1),
        [b'#', ..] if is_python => (None, line_comment_length(rest, syntax)),
        [b'/', b'/', ..] if !is_python => (None, line_comment_length(rest, syntax)),
        [b'/', b'*', ..] if !is_python => (None, block_comment_length(rest, syntax)),
        [b'\'', ..] if syntax == Syntax::Rust && is_lifetime(rest) => {
            (Some(TokenKind::Word), 1 + word_length(&rest[1..]))
        }
        [b'"' | b'\'', ..] => (Some(TokenKind::Quoted), quoted_length(rest, syntax)),
        [b'0'..=b'9', ..] => (Some(TokenKind::Number), number_length(rest, syntax, follows_dot)),
        [b'.', b'0'..=b'9', ..] if syntax != Syntax::Rust => {
            (Some(TokenKind::Number), number_length(rest, syntax, false))
        }
        [first, ..] if is_word_byte(*first) => {
            let (word, after) = rest.split_at(word_length(rest));
            match raw_string_length(word, after, syntax) {
                Some(length) => (Some(TokenKind::Quoted), word.len() + length),
                None => (Some(TokenKind::Word), word.len()),
            }
        }
        _ => {
            let mut symbols = LONG_SYMBOLS.iter().chain(&["..", "//"]);
            let long = symbols.find(|symbol| rest.starts_with(symbol.as_bytes()));
            (Some(TokenKind::Symbol), long.map_or(1, |symbol| symbol.len()))
        }
    }
}

fn word_length(rest: &[u8]) -> usize {
    rest.iter().take_while(|&&byte| is_word_byte(byte)).count()
}

fn is_lifetime(rest: &[u8]) -> bool {
    let length = word_length(&rest[1..]);
    length > 0 && rest.get(1 + length) != Some(&b'\'')
}

/// In C and C++, a backslash at the end of the line continues the comment.
fn line_comment_length(rest: &[u8], syntax: Syntax) -> usize {
    let is_continued = |line: &[u8]| line.ends_with(b"\\") || line.ends_with(b"\\\r");
    let mut line_ends = memchr::memchr_iter(b'\n', rest);
    line_ends
        .find(|&end| !(syntax.is_c_or_cpp() && is_continued(&rest[..end])))
        .unwrap_or(rest.len())
}

/// Only Rust's comments nest.
fn block_comment_length(rest: &[u8], syntax: Syntax) -> usize {
    let (mut depth, mut length) = (1, 2);
    while depth > 0 && length < rest.len() {
        match rest[length..] {
            [b'*', b'/', ..] => (depth, length) = (depth - 1, length + 2),
            [b'/', b'*', ..] if syntax == Syntax::Rust => (depth, length) = (depth + 1, length + 2),
            _ => length += 1,
        }
    }
    length
}

/// A quote that is not closed ends with its line, unless it is of a kind that can span lines.
fn quoted_length(rest: &[u8], syntax: Syntax) -> usize {
    let is_triple =
        matches!(syntax, Syntax::Python | Syntax::Java) && rest.starts_with(&[rest[0]; 3]);
    let quote = &rest[..if is_triple { 3 } else { 1 }];
    let mut length = quote.len();
    while length < rest.len() {
        match rest[length..] {
            [b'\\', b'\r', b'\n', ..] => length += 3,
            [b'\\', ..] => length += 2,
            [b'\n', ..] if !is_triple && syntax != Syntax::Rust => break,
            _ if rest[length..].starts_with(quote) => return length + quote.len(),
            _ => length += 1,
        }
    }
    length
}

/// If `prefix` and `rest` make a raw string of C++ or Rust, returns the length of its part in `rest`.
fn raw_string_length(prefix: &[u8], rest: &[u8], syntax: Syntax) -> Option<usize> {
    let (opening, closing) = match (syntax, prefix) {
        (Syntax::C | Syntax::Cpp, b"R" | b"LR" | b"uR" | b"UR" | b"u8R") => {
            let inside = rest.strip_prefix(b"\"")?;
            let delimiter = &inside[..memchr::memchr(b'(', inside)?];
            (delimiter.len() + 2, [b")", delimiter, b"\""].concat())
        }
        (Syntax::Rust, b"r" | b"br" | b"cr") => {
            let hashes = rest.iter().take_while(|&&byte| byte == b'#').count();
            rest[hashes..].strip_prefix(b"\"")?;
            (hashes + 1, [b"\"", &rest[..hashes]].concat())
        }
        _ => return None,
    };
    let found = memmem::find(&rest[opening..], &closing);
    Some(found.map_or(rest.len(), |offset| opening + offset + closing.len()))
}

/// `follows_dot` tells a field of a Rust tuple, as in `pair.0.1`, from a real number.
fn number_length(rest: &[u8], syntax: Syntax, follows_dot: bool) -> usize {
    let is_hexadecimal = rest.starts_with(b"0x") || rest.starts_with(b"0X");
    let is_part = |&offset: &usize| {
        let precedes_digit = rest.get(offset + 1).is_some_and(u8::is_ascii_digit);
        match rest[offset] {
            b'.' => syntax != Syntax::Rust || (precedes_digit && !follows_dot),
            b'\'' => {
                syntax.is_c_or_cpp() && rest.get(offset + 1).is_some_and(u8::is_ascii_hexdigit)
            }
            b'+' | b'-' => {
                let follows_exponent =
                    matches!(rest[..offset], [.., b'0'..=b'9' | b'.', b'e' | b'E']);
                follows_exponent && precedes_digit && !is_hexadecimal
            }
            byte => is_word_byte(byte),
        }
    };
    (0..rest.len()).take_while(is_part).count()
}
