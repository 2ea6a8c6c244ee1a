//! A source as tokens, with its brackets matched. Positions are indexes of tokens. An index that is
//! out of range has an empty text, so callers can look at neighbours without checking.

use std::ops::Range;

use super::edit::Edit;
use super::scan::{Syntax, Token, TokenKind, scan};

/// No operand of a logical operator or of a comparison goes on past one of these.
const SEPARATORS: [&str; 31] = [
    ",", ";", "?", ":", "=", "+=", "-=", "*=", "/=", "//=", "%=", "&=", "|=", "^=", "<<=", ">>=",
    "=>", "return", "if", "elif", "else", "while", "for", "do", "lambda", "assert", "yield",
    "case", "match", "let", "define",
];
/// The arguments of a template are taken to have no more tokens than this.
const MAX_TEMPLATE_TOKENS: usize = 80;

pub struct Source<'a> {
    pub bytes: &'a [u8],
    pub syntax: Syntax,
    pub tokens: Vec<Token<'a>>,
    /// For each bracket, the one that matches it.
    partners: Vec<Option<usize>>,
    /// For each token, the innermost bracket that is open there.
    enclosing: Vec<Option<usize>>,
    is_template_bracket: Vec<bool>,
}

impl<'a> Source<'a> {
    pub fn new(bytes: &'a [u8], syntax: Syntax) -> Self {
        let tokens = scan(bytes, syntax);
        let mut partners = vec![None; tokens.len()];
        let mut enclosing = Vec::new();
        let mut open = Vec::new();
        for (index, token) in tokens.iter().enumerate() {
            if is_closing(token.text)
                && let Some(opening) = open.pop()
            {
                partners[opening] = Some(index);
                partners[index] = Some(opening);
            }
            enclosing.push(open.last().copied());
            if is_opening(token.text) {
                open.push(index);
            }
        }
        let is_template_bracket = vec![false; tokens.len()];
        let mut source = Self { bytes, syntax, tokens, partners, enclosing, is_template_bracket };
        if !matches!(syntax, Syntax::C | Syntax::Python) {
            for index in source.indexes() {
                for bracket in source.template_brackets_from(index).unwrap_or_default() {
                    source.is_template_bracket[bracket] = true;
                }
            }
        }
        source
    }

    /// If the token at `first` opens the arguments of a template or of a generic type, returns it and
    /// all the angle brackets up to the one that closes it.
    fn template_brackets_from(&self, first: usize) -> Option<Vec<usize>> {
        let follows_name =
            self.is_word(first.wrapping_sub(1)) || matches!(self.before(first), "::" | ".");
        if self.text(first) != "<" || !follows_name {
            return None;
        }
        let (mut brackets, mut depth, mut index) = (Vec::new(), 0_usize, first);
        while index < first + MAX_TEMPLATE_TOKENS {
            match self.text(index) {
                "<" => {
                    depth += 1;
                    brackets.push(index);
                }
                closing @ (">" | ">>" | ">>>") => {
                    depth = depth.checked_sub(closing.len())?;
                    brackets.push(index);
                    if depth == 0 {
                        return Some(brackets);
                    }
                }
                "(" | "[" => index = self.partner(index)?,
                "and" | "or" => return None,
                "::" | "," | "*" | "&" | "." | "..." | "+" | "-" | "=" | "->" => {}
                "?" if matches!(self.before(index), "<" | ",") => {}
                ":" if self.syntax == Syntax::Rust => {}
                _ if self.is_word(index) || self.is_number(index) => {}
                _ => return None,
            }
            index += 1;
        }
        None
    }

    pub fn indexes(&self) -> Range<usize> {
        0..self.tokens.len()
    }

    pub fn text(&self, index: usize) -> &'a str {
        self.tokens.get(index).map_or("", |token| token.text)
    }

    /// Returns the text of the token before the one at `index`.
    pub fn before(&self, index: usize) -> &'a str {
        self.text(index.wrapping_sub(1))
    }

    pub fn is_kind(&self, index: usize, kind: TokenKind) -> bool {
        self.tokens.get(index).is_some_and(|token| token.kind == kind)
    }

    pub fn is_word(&self, index: usize) -> bool {
        self.is_kind(index, TokenKind::Word)
    }

    pub fn is_number(&self, index: usize) -> bool {
        self.is_kind(index, TokenKind::Number)
    }

    pub fn partner(&self, index: usize) -> Option<usize> {
        *self.partners.get(index)?
    }

    pub fn enclosing(&self, index: usize) -> Option<usize> {
        *self.enclosing.get(index)?
    }

    pub fn is_template_bracket(&self, index: usize) -> bool {
        self.is_template_bracket.get(index) == Some(&true)
    }

    /// Returns whether the operator at `index` has an operand on its left.
    pub fn is_binary(&self, index: usize) -> bool {
        let left = index.wrapping_sub(1);
        let is_name = self.is_word(left)
            && !matches!(self.text(left), "operator" | "auto" | "move")
            && !SEPARATORS.contains(&self.text(left));
        let ends_value = matches!(self.text(left), ")" | "]" | "++" | "--")
            || self.is_number(left)
            || self.is_kind(left, TokenKind::Quoted);
        (is_name || ends_value) && !self.is_template_bracket(index)
    }

    /// Returns whether any token in `range` is one of `texts`.
    pub fn has_any(&self, mut range: Range<usize>, texts: &[&str]) -> bool {
        range.any(|index| texts.contains(&self.text(index)))
    }

    fn ends_operand(&self, index: usize, stops: &[&str]) -> bool {
        let text = self.text(index);
        index >= self.tokens.len()
            || self.is_kind(index, TokenKind::LineEnd)
            || SEPARATORS.contains(&text)
            || (stops.contains(&text) && !self.is_template_bracket(index))
            || (self.syntax != Syntax::Python && matches!(text, "{" | "}"))
            || (self.syntax == Syntax::Java && text == "->")
    }

    /// Returns the tokens from `start` up to a separator, a closing bracket or one of `stops`.
    pub fn operand_from(&self, start: usize, stops: &[&str]) -> Range<usize> {
        let mut end = start;
        while !self.ends_operand(end, stops) && !is_closing(self.text(end)) {
            end = self.partner(end).unwrap_or(end) + 1;
        }
        start..end
    }

    /// Like `operand_from`, for the tokens before `end`.
    pub fn operand_before(&self, end: usize, stops: &[&str]) -> Range<usize> {
        let mut start = end;
        while let Some(last) = start.checked_sub(1)
            && !self.ends_operand(last, stops)
            && !is_opening(self.text(last))
            && !self.closes_header(last)
        {
            start = self.partner(last).unwrap_or(last);
        }
        start..end
    }

    /// Returns whether this is the `)` that ends the header of an `if` or of a loop.
    pub fn closes_header(&self, index: usize) -> bool {
        !matches!(self.syntax, Syntax::Python | Syntax::Rust)
            && self.text(index) == ")"
            && self
                .partner(index)
                .is_some_and(|open| matches!(self.before(open), "if" | "for" | "while"))
    }

    /// Returns the arguments between the bracket at `open` and its partner.
    pub fn arguments(&self, open: usize) -> Vec<Range<usize>> {
        let Some(close) = self.partner(open).filter(|&close| close > open) else {
            return Vec::new();
        };
        let is_own_comma =
            |&index: &usize| self.text(index) == "," && self.enclosing(index) == Some(open);
        let mut arguments = Vec::new();
        let mut start = open + 1;
        for end in (open + 1..close).filter(is_own_comma).chain([close]) {
            arguments.extend((start < end).then_some(start..end));
            start = end + 1;
        }
        arguments
    }

    /// Returns the source of the tokens in `range`, which must not be empty.
    pub fn bytes_of(&self, range: Range<usize>) -> &'a [u8] {
        &self.bytes[self.tokens[range.start].start..self.tokens[range.end - 1].end]
    }

    /// Returns an edit that replaces the tokens in `range`, which must not be empty.
    pub fn replace(&self, range: Range<usize>, text: impl Into<Vec<u8>>) -> Edit {
        let range = self.tokens[range.start].start..self.tokens[range.end - 1].end;
        Edit { range, text: text.into() }
    }

    pub fn replace_token(&self, index: usize, text: impl Into<Vec<u8>>) -> Edit {
        self.replace(index..index + 1, text)
    }

    /// Returns an edit that removes the tokens in `range` with the blanks in front of them. There must
    /// be a token before them.
    pub fn remove(&self, range: Range<usize>) -> Edit {
        let mut edit = self.replace(range.clone(), "");
        let previous_end = self.tokens[range.start - 1].end;
        if self.bytes[previous_end..edit.range.start].iter().all(|&byte| byte == b' ') {
            edit.range.start = previous_end;
        }
        edit
    }

    /// Returns an edit that puts `prefix` and `suffix` around the tokens in `range`.
    pub fn surround(&self, range: Range<usize>, prefix: &str, suffix: &str) -> Edit {
        let text = [prefix.as_bytes(), self.bytes_of(range.clone()), suffix.as_bytes()].concat();
        self.replace(range, text)
    }
}

fn is_opening(text: &str) -> bool {
    matches!(text, "(" | "[" | "{")
}

fn is_closing(text: &str) -> bool {
    matches!(text, ")" | "]" | "}")
}
