//! Takes commands and their arguments from the start of a LaTeX text.

use crate::model::truncated;
use crate::problem::statement::document::Builder;

/// A `[` that is not closed within this many bytes starts no optional argument.
const MAX_OPTION_BYTES: usize = 200;

/// In these environments, no character has a special meaning.
pub const VERBATIM_ENVIRONMENTS: [&str; 5] =
    ["verbatim", "verbatim*", "Verbatim", "lstlisting", "minted"];

/// It holds the text that has not been read yet.
#[derive(Clone, Copy)]
pub struct Scanner<'a>(pub &'a str);

impl<'a> Scanner<'a> {
    pub fn take(&mut self, length: usize) -> &'a str {
        let taken;
        (taken, self.0) = self.0.split_at(length);
        taken
    }

    pub fn take_character(&mut self) -> &'a str {
        self.take(self.0.chars().next().map_or(0, char::len_utf8))
    }

    /// Takes the text before the first of `characters`, or all of it.
    pub fn take_before(&mut self, characters: &[char]) -> &'a str {
        self.take(self.0.find(characters).unwrap_or(self.0.len()))
    }

    /// Takes the text before `end`, or all of it, and skips `end`.
    pub fn take_through(&mut self, end: &str) -> &'a str {
        let taken;
        (taken, self.0) = self.0.split_once(end).unwrap_or((self.0, ""));
        taken
    }

    /// Skips `start` if the text begins with it, and returns whether it does.
    pub fn skip(&mut self, start: &str) -> bool {
        self.0.strip_prefix(start).map(|rest| self.0 = rest).is_some()
    }

    /// Skips the argument `{name}` if it comes next, and returns whether it does.
    pub fn skip_name(&mut self, name: &str) -> bool {
        let mut ahead = *self;
        ahead.skip_spaces();
        let is_next = ahead.skip("{") && ahead.skip(name) && ahead.skip("}");
        if is_next {
            *self = ahead;
        }
        is_next
    }

    /// Takes the content of the environment `name`, and skips its end. It warns if there is no end.
    pub fn take_body(&mut self, name: &str, builder: &mut Builder) -> &'a str {
        let end = format!("\\end{{{name}}}");
        if !self.0.contains(&end) {
            let name = truncated(name, 40);
            builder.warn_of_unclosed(&format!("\\begin{{{name}}}"), &format!("\\end{{{name}}}"));
        }
        self.take_through(&end)
    }

    /// Skips spaces and one line break, but not a blank line.
    pub fn skip_spaces(&mut self) {
        self.0 = self.0.trim_start_matches([' ', '\t']);
        let next_line = self.0.strip_prefix('\n').map(|line| line.trim_start_matches([' ', '\t']));
        self.0 = next_line.filter(|line| !line.starts_with('\n')).unwrap_or(self.0);
    }

    /// Takes the name after a backslash, which is a word or any one character.
    pub fn take_command(&mut self) -> &'a str {
        match self.0.bytes().take_while(u8::is_ascii_alphabetic).count() {
            0 => self.take_character(),
            length => self.take(length),
        }
    }

    /// Takes an argument, which is a group in braces, a command or one character.
    pub fn take_argument(&mut self) -> &'a str {
        self.skip_spaces();
        let start = self.0;
        if self.skip("\\") {
            return &start[..1 + self.take_command().len()];
        }
        if !self.skip("{") {
            return if self.0.starts_with('}') { "" } else { self.take_character() };
        }
        self.take_balanced("}")
    }

    /// Takes the text before the first `end` that is outside braces, or all of it, and skips `end`.
    pub fn take_balanced(&mut self, end: &str) -> &'a str {
        let start = self.0;
        let mut depth = 0_usize;
        while !self.0.is_empty() {
            let length = start.len() - self.0.len();
            if depth == 0 && self.skip(end) {
                return &start[..length];
            }
            match self.take_character() {
                "\\" => _ = self.take_character(),
                "{" => depth += 1,
                "}" => depth = depth.saturating_sub(1),
                _ => {}
            }
        }
        start
    }

    /// Takes an optional argument in brackets.
    pub fn take_option(&mut self) -> Option<&'a str> {
        let inside = self.0.trim_start_matches(' ').strip_prefix('[')?;
        let length = inside.bytes().take(MAX_OPTION_BYTES).position(|byte| byte == b']')?;
        self.0 = &inside[length + 1..];
        Some(&inside[..length])
    }

    /// Skips `count` arguments, and the optional arguments before each.
    pub fn skip_arguments(&mut self, count: usize) {
        for _ in 0..count {
            while self.take_option().is_some() {}
            self.take_argument();
        }
    }

    /// Takes the argument of `\verb` or `\lstinline`, which stands between two equal characters.
    pub fn take_verbatim_argument(&mut self) -> &'a str {
        match self.take_character() {
            "{" => self.take_through("}"),
            delimiter => self.take_through(delimiter),
        }
    }

    /// If `command` has just been taken and starts verbatim text or an address, skips that.
    pub fn skip_verbatim(&mut self, command: &str) {
        match command {
            "verb" => {
                self.skip("*");
                self.take_verbatim_argument();
            }
            "lstinline" => {
                self.take_option();
                self.take_verbatim_argument();
            }
            "url" | "href" if self.skip("{") => _ = self.take_through("}"),
            "begin" => {
                let is_next = |name: &&&str| {
                    let rest = self.0.strip_prefix('{').and_then(|rest| rest.strip_prefix(**name));
                    rest.is_some_and(|rest| rest.starts_with('}'))
                };
                if let Some(name) = VERBATIM_ENVIRONMENTS.iter().find(is_next) {
                    self.take_through(&format!("\\end{{{name}}}"));
                }
            }
            _ => {}
        }
    }
}
