//! Expands the commands that a statement defines for itself, in its text and in its formulas.

use std::collections::HashMap;

use super::scanner::Scanner;
use crate::problem::statement::document::Builder;

const MAX_DEPTH: usize = 16;
/// The expansions of one statement have at most this many bytes in all.
const MAX_EXPANDED_BYTES: usize = 1 << 20;

struct Macro {
    argument_count: usize,
    /// If it is set, the first argument is optional.
    default: Option<String>,
    body: String,
}

#[derive(Default)]
struct Expander {
    macros: HashMap<String, Macro>,
    output: String,
    expanded_bytes: usize,
    has_given_up: bool,
}

pub fn expand_macros(text: &str, builder: &mut Builder) -> String {
    let mut expander = Expander::default();
    expander.expand(text, 0);
    if expander.has_given_up {
        builder.warn("the statement's own commands expand too far, so some are left out".into());
    }
    expander.output
}

impl Expander {
    fn expand(&mut self, text: &str, depth: usize) {
        let mut scanner = Scanner(text);
        while !scanner.0.is_empty() {
            self.output.push_str(scanner.take_before(&['\\']));
            let start = scanner.0;
            scanner.skip("\\");
            match scanner.take_command() {
                "newcommand" | "renewcommand" | "providecommand" => {
                    scanner.skip("*");
                    let name = scanner.take_argument();
                    let count = scanner.take_option().and_then(|count| count.parse::<u8>().ok());
                    let default = scanner.take_option();
                    let body = scanner.take_argument();
                    self.define(name, count.unwrap_or(0).into(), default, body);
                }
                "def" => {
                    let name = scanner.take_argument();
                    let count = scanner.take_before(&['{']).matches('#').count();
                    self.define(name, count, None, scanner.take_argument());
                }
                "DeclareMathOperator" => {
                    scanner.skip("*");
                    let name = scanner.take_argument();
                    let body = format!("\\operatorname{{{}}}", scanner.take_argument());
                    self.define(name, 0, None, &body);
                }
                name if self.macros.contains_key(name) => {
                    if let Some(expansion) = self.expansion_of(name, &mut scanner, depth) {
                        self.separate_from_command(&expansion);
                        self.expand(&expansion, depth + 1);
                        self.separate_from_command(scanner.0);
                    }
                }
                command => {
                    scanner.skip_verbatim(command);
                    self.output.push_str(&start[..start.len() - scanner.0.len()]);
                }
            }
        }
    }

    fn define(&mut self, name: &str, argument_count: usize, default: Option<&str>, body: &str) {
        let (argument_count, default) = (argument_count.min(9), default.map(String::from));
        let name = name.trim().trim_start_matches('\\');
        self.macros.insert(name.into(), Macro { argument_count, default, body: body.into() });
    }

    /// Takes the arguments of a macro, and returns its body with them filled in.
    fn expansion_of(&mut self, name: &str, scanner: &mut Scanner, depth: usize) -> Option<String> {
        let Macro { argument_count, default, body } = self.macros.get(name)?;
        let mut arguments = Vec::new();
        if let Some(default) = default {
            arguments.push(scanner.take_option().unwrap_or(default));
        }
        while arguments.len() < *argument_count {
            arguments.push(scanner.take_argument());
        }
        if depth == MAX_DEPTH || self.expanded_bytes > MAX_EXPANDED_BYTES {
            self.has_given_up = true;
            return None;
        }
        let mut pieces = body.split('#');
        let mut expansion = pieces.next().unwrap_or_default().to_owned();
        for piece in pieces {
            let number = piece.get(..1).and_then(|digit| digit.parse::<usize>().ok());
            match number.and_then(|number| arguments.get(number.checked_sub(1)?)) {
                Some(argument) => expansion.extend([argument, &piece[1..]]),
                None => expansion.extend(["#", piece]),
            }
            if expansion.len() > MAX_EXPANDED_BYTES {
                self.has_given_up = true;
                break;
            }
        }
        self.expanded_bytes += expansion.len().max(body.len());
        Some(expansion)
    }

    /// Keeps the letters at the start of `next` from becoming part of a command before them.
    fn separate_from_command(&mut self, next: &str) {
        let mut recent = self.output.bytes().rev().take(32).skip_while(u8::is_ascii_alphabetic);
        if next.starts_with(|first: char| first.is_ascii_alphabetic())
            && self.output.ends_with(|last: char| last.is_ascii_alphabetic())
            && recent.next() == Some(b'\\')
        {
            self.output.push(' ');
        }
    }
}
