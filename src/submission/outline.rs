//! A rough scan of a source file in any of the common languages. It finds what the file imports
//! and calls. It does not parse, so it can be fooled. Its findings only decide what is tried first.

use std::collections::HashSet;

use super::headers::included_name;
use super::names::stem;

/// These two limits bound the work on a hostile source.
const MAX_IMPORTS: usize = 200;
const MAX_STATEMENT_TOKENS: usize = 200;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Token<'a> {
    Word(&'a str),
    /// The content of a string literal, or the name after `#include`.
    Text(&'a str),
    Symbol(char),
    LineBreak,
}

use Token::{LineBreak, Symbol, Text, Word};

fn is_letter(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

/// Returns the length of the literal at the start of `text`, including its delimiters. The opening
/// delimiter is `open` bytes long. It returns `None` if the literal is never closed.
fn literal_length(text: &str, open: usize, close: &str) -> Option<usize> {
    let mut is_escaped = false;
    for (offset, character) in text[open..].char_indices() {
        if !is_escaped && text[open + offset..].starts_with(close) {
            return Some(open + offset + close.len());
        }
        is_escaped = !is_escaped && character == '\\';
    }
    None
}

/// Splits a source into tokens, and drops its comments. Python's operator `//` is taken for a
/// comment too, which does no harm, because no import follows it on the same line.
fn tokens(mut rest: &str) -> Vec<Token<'_>> {
    let mut tokens = vec![LineBreak];
    // The number of bytes left in the current line. Keeping it avoids a search for every token.
    let mut line_left = 0;
    while let Some(first) = rest.chars().next() {
        if line_left == 0 {
            line_left = rest.find('\n').unwrap_or(rest.len());
        }
        let line = &rest[..line_left];
        let length = match rest.as_bytes() {
            [b'/', b'/', ..] => line.len(),
            [b'/', b'*', ..] => rest[2..].find("*/").map_or(rest.len(), |end| end + 4),
            [b'"', b'"', b'"', ..] | [b'\'', b'\'', b'\'', ..] => {
                literal_length(rest, 3, &rest[..3]).unwrap_or(3)
            }
            [b'#', b'[', ..] => 1,
            [b'#', ..] => {
                if let Some(header) = included_name(line[1..].trim_start()) {
                    tokens.extend([Word("import"), Text(header)]);
                }
                line.len()
            }
            [b'"' | b'\'' | b'`', ..] => match literal_length(line, 1, &rest[..1]) {
                Some(length) => {
                    tokens.push(Text(&rest[1..length - 1]));
                    length
                }
                None => 1,
            },
            // An escaped quote does not open a literal. If it did, a line full of them would be
            // searched to its end once for each.
            [b'\\', b'\n' | b'\\' | b'"' | b'\'' | b'`', ..] => 2,
            [b'\n', ..] => {
                tokens.push(LineBreak);
                1
            }
            _ if is_letter(first) => {
                let length = rest.find(|c| !is_letter(c)).unwrap_or(rest.len());
                tokens.push(Word(&rest[..length]));
                length
            }
            _ => {
                if !first.is_whitespace() {
                    tokens.push(Symbol(first));
                }
                first.len_utf8()
            }
        };
        rest = &rest[length..];
        line_left = line_left.saturating_sub(length);
    }
    tokens
}

/// The parts of an imported path, without an extension. Both `lib.calc` and `"../lib/calc.h"`
/// become `["lib", "calc"]`. The folder that it starts from is not known.
pub type ImportPath = Vec<String>;

fn import_of_file(path: &str) -> ImportPath {
    let mut parts: Vec<&str> =
        path.split(['/', '\\']).filter(|part| !["", ".", ".."].contains(part)).collect();
    if let Some(name) = parts.last_mut() {
        *name = stem(name);
    }
    parts.into_iter().map(Into::into).collect()
}

/// Returns everything that the `import`, `from` or `mod` statement at the start of `tokens` may
/// load. For example, `from a.b import c` loads `a` and `a.b`, and perhaps `a.b.c`.
fn imports_of_statement(tokens: &[Token]) -> Vec<ImportPath> {
    let mut found = Vec::new();
    let mut path = Vec::new();
    // The number of parts in the `from` clause, which all the imported names share.
    let mut base = 0;
    let mut depth = 0;
    for pair in tokens.windows(2) {
        match (pair[0], pair[1]) {
            (_, Symbol(';')) => break,
            (_, LineBreak) if depth <= 0 => break,
            (_, Symbol('(')) => depth += 1,
            (_, Symbol(')')) => depth -= 1,
            (_, Symbol(',')) => path.truncate(base),
            (_, Text(name)) => found.push(import_of_file(name)),
            (_, Word("import")) => base = path.len(),
            // In JavaScript, the names before `from` are exports of the module, not files.
            (_, Word("from")) => found.clear(),
            (Word("as"), _) | (_, Word("as")) => {}
            (_, Word(name)) => {
                path.push(name.to_owned());
                found.push(path.clone());
            }
            _ => {}
        }
    }
    found
}

#[derive(Default)]
pub struct Outline {
    pub imports: Vec<ImportPath>,
    /// Every identifier and keyword in the file.
    pub words: HashSet<String>,
    /// The identifiers that are followed by `(` or `.` somewhere.
    pub called: HashSet<String>,
}

impl Outline {
    pub fn of(text: &str) -> Self {
        let tokens = tokens(text);
        let mut outline = Self::default();
        for start in 0..tokens.len() {
            let next = &tokens[start..tokens.len().min(start + MAX_STATEMENT_TOKENS)];
            if outline.imports.len() < MAX_IMPORTS {
                outline.imports.extend(imports_at(next));
            }
            if let [Word(word), Symbol('(' | '.'), ..] = *next {
                outline.called.insert(word.into());
            }
            if let Word(word) = next[0] {
                outline.words.insert(word.into());
            }
        }
        outline.imports.sort();
        outline.imports.dedup();
        outline
    }
}

/// Returns the imports that begin at the start of `tokens`, if any do.
fn imports_at(tokens: &[Token]) -> Vec<ImportPath> {
    match *tokens {
        [LineBreak | Symbol(';' | ':') | Word("pub"), Word("import" | "from" | "mod"), ..] => {
            imports_of_statement(&tokens[1..])
        }
        [Word("require" | "import"), Symbol('('), Text(path), ..]
        | [Word("from"), Text(path), ..] => {
            vec![import_of_file(path)]
        }
        // In PHP, the name of the file may follow an expression, as in `require __DIR__ . "/a.php"`.
        [
            Word("require" | "require_relative" | "require_once" | "include" | "include_once"),
            ..,
        ] => {
            let line = tokens.iter().take_while(|token| **token != LineBreak);
            let mut texts = line.take(4).filter_map(|token| match token {
                Text(path) => Some(import_of_file(path)),
                _ => None,
            });
            Vec::from_iter(texts.next())
        }
        _ => Vec::new(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_statements_import() {
        for (source, imports) in [
            ("\"\"\"The sum\nfrom stdin\"\"\"\nx = 'import a' # import b\n/* import c */", ""),
            ("import a.b as c, d\nif x: import e", "a a/b d e"),
            ("from lib import (\n  calc,\n  more as m,\n)\nrest()", "lib lib/calc lib/more"),
            ("from . import a, \\\n  b", "a b"),
            ("#include \"..\\lib\\a.h\"\n # include <b.hpp> // from c", "b lib/a"),
            (
                "import {\n sum } from './a.js'\nimport c from 'd'\nx = require('./lib/b')",
                "a d lib/b",
            ),
            ("#[allow(unused)]\npub mod a; mod b;\nfn f<'a>(mod_c: u8) {}", "a b"),
            ("require_relative 'lib/a'\nrequire_once __DIR__ . '/b.php';", "b lib/a"),
            ("import (\n\"fmt\"\n\"my/util\"\n)", "fmt my/util"),
        ] {
            let found: Vec<_> =
                Outline::of(source).imports.iter().map(|path| path.join("/")).collect();
            assert_eq!(found.join(" "), imports, "{source}");
        }
    }

    #[test]
    fn an_escaped_quote_opens_no_string() {
        assert_eq!(tokens(r"\'a'")[1..], [Word("a")]);
    }
}
