//! Splits C, C++ or Java into tokens. It works on bytes, because a source need not be UTF-8.

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    /// An identifier or a keyword.
    Word,
    /// A number, a string or a character.
    Literal,
    /// A line for the preprocessor, without any comment at its end.
    Directive,
    Symbol,
}

#[derive(Clone, Copy, Debug)]
pub struct Token<'a> {
    pub kind: Kind,
    /// It is empty if the token is not UTF-8.
    pub text: &'a str,
    /// The offsets of its first byte, and of the byte after its last.
    pub start: usize,
    pub end: usize,
}

/// The tokens of a source, without its comments.
pub struct Tokens<'a>(pub Vec<Token<'a>>);

impl<'a> Tokens<'a> {
    pub fn of(source: &'a [u8]) -> Self {
        let mut tokens = Vec::new();
        let mut start = 0;
        while start < source.len() {
            let (kind, length) = next_token(&source[start..]);
            let end = start + length;
            if let Some(kind) = kind {
                let text = str::from_utf8(&source[start..end]).unwrap_or_default();
                tokens.push(Token { kind, text, start, end });
            }
            start = end;
        }
        Self(tokens)
    }

    /// Returns the text of the token at `index`, or an empty text if there is none.
    pub fn text(&self, index: usize) -> &'a str {
        self.0.get(index).map_or("", |token| token.text)
    }

    pub fn text_before(&self, index: usize) -> &'a str {
        index.checked_sub(1).map_or("", |before| self.text(before))
    }

    pub fn is_word(&self, index: usize) -> bool {
        self.0.get(index).is_some_and(|token| token.kind == Kind::Word)
    }

    pub fn follows_a_word(&self, index: usize) -> bool {
        index > 0 && self.is_word(index - 1)
    }

    /// Returns the indexes of the words that do not name a member, as the `b` of `a.b` does.
    pub fn unqualified_words(&self) -> impl Iterator<Item = usize> {
        (0..self.0.len()).filter(|&index| {
            self.is_word(index) && !matches!(self.text_before(index), "." | "->" | "::")
        })
    }

    /// Returns the index of the bracket that closes the one at `open`. It returns `None` if there
    /// is none, or if the brackets in between do not pair up.
    pub fn closing_bracket(&self, open: usize) -> Option<usize> {
        let mut expected = Vec::new();
        for (index, token) in self.0.iter().enumerate().skip(open) {
            match token.text {
                "(" => expected.push(")"),
                "[" => expected.push("]"),
                "{" => expected.push("}"),
                ")" | "]" | "}" if expected.pop() != Some(token.text) => return None,
                _ => {}
            }
            if expected.is_empty() {
                return (index > open).then_some(index);
            }
        }
        None
    }

    /// Returns the index that follows the token at `index`, or all of the brackets that it opens.
    pub fn skip(&self, index: usize) -> usize {
        match self.text(index) {
            "(" | "[" | "{" => self.closing_bracket(index).map_or(self.0.len(), |close| close + 1),
            _ => index + 1,
        }
    }
}

/// Returns whether `statements` close every bracket and comment that they open, and no other.
pub fn is_self_contained(statements: &str) -> bool {
    let in_block = format!("{{{statements}\n}}");
    let tokens = Tokens::of(in_block.as_bytes());
    let close = tokens.closing_bracket(0);
    close.is_some_and(|close| tokens.0[close].end == in_block.len())
}

/// Returns what has to follow `statements` to end the last of them.
pub fn missing_semicolon(statements: &str) -> &'static str {
    let tokens = Tokens::of(statements.as_bytes());
    if matches!(tokens.text_before(tokens.0.len()), ";" | "}") { "" } else { ";" }
}

/// Overwrites `text` with spaces, and keeps its line breaks.
pub fn blank_out(text: &mut [u8]) {
    text.iter_mut().filter(|byte| **byte != b'\n').for_each(|byte| *byte = b' ');
}

/// Returns the kind and the length of what `rest` starts with. Space and comments have no kind.
fn next_token(rest: &[u8]) -> (Option<Kind>, usize) {
    let is_in_word = |byte: u8| byte.is_ascii_alphanumeric() || b"_$".contains(&byte) || byte > 127;
    let length_while = |is_part: &dyn Fn(u8) -> bool| {
        rest.iter().position(|&byte| !is_part(byte)).unwrap_or(rest.len())
    };
    let length_through = |start: usize, close: &[u8]| {
        let found = memchr::memmem::find(&rest[start..], close);
        found.map_or(rest.len(), |offset| start + offset + close.len())
    };
    match rest {
        [b'/', b'/', ..] => (None, length_through(2, b"\n")),
        [b'/', b'*', ..] => (None, length_through(2, b"*/")),
        [b'#', ..] => (Some(Kind::Directive), directive_length(rest)),
        [b'"', b'"', b'"', ..] => (Some(Kind::Literal), length_through(3, b"\"\"\"")),
        [b'R', b'"', b'(', ..] => (Some(Kind::Literal), length_through(3, b")\"")),
        [b'"' | b'\'', ..] => (Some(Kind::Literal), quoted_length(rest)),
        [b'0'..=b'9', ..] => {
            (Some(Kind::Literal), length_while(&|byte| is_in_word(byte) || b".'".contains(&byte)))
        }
        [b'-', b'>', ..] | [b':', b':', ..] => (Some(Kind::Symbol), 2),
        [first, ..] if is_in_word(*first) => (Some(Kind::Word), length_while(&is_in_word)),
        [first, ..] if first.is_ascii_whitespace() => (None, 1),
        _ => (Some(Kind::Symbol), 1),
    }
}

/// A literal that is not closed ends with its line.
fn quoted_length(rest: &[u8]) -> usize {
    let mut length = 1;
    while let Some(&byte) = rest.get(length) {
        length += if byte == b'\\' { 2 } else { 1 };
        if byte == rest[0] || byte == b'\n' {
            break;
        }
    }
    length.min(rest.len())
}

fn directive_length(rest: &[u8]) -> usize {
    let mut length = 1;
    loop {
        length += match &rest[length..] {
            [] | [b'\n', ..] | [b'/', b'/' | b'*', ..] => return length,
            [b'\\', b'\n', ..] => 2,
            [b'"', ..] => quoted_length(&rest[length..]),
            _ => 1,
        };
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn comments_and_literals_hide_their_brackets() {
        assert!(is_self_contained("f(\"(\", '}', 1'000); /* { */ g(R\"(\")\"); // ("));
    }

    #[test]
    fn statements_that_could_reach_into_other_code_are_found() {
        for statements in ["f(1;", "f(1));", "} {", "f([1)];", "f(); /*", "f(\"a);"] {
            assert!(!is_self_contained(statements), "{statements}");
        }
    }

    #[test]
    fn fuzz_tokens() {
        let seeds =
            [b"#define A \"//\" \\\n 1 // c\nint f() { return '\\'' + R\"(a)\"; }".to_vec()];
        crate::fuzz::fuzz(&seeds, |bytes| Tokens::of(bytes).closing_bracket(3).is_some());
    }
}
