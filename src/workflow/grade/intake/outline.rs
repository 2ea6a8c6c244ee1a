//! Enough of a source to see how files depend on each other, in any of the usual languages.

use std::collections::HashSet;

use super::names::stem;

/// What a program that reads its input has among its words.
#[rustfmt::skip]
const READERS: [&str; 20] = [
    "stdin", "Stdin", "raw_input", "fileinput", "readline", "readFileSync", "cin", "scanf", "scanf_s",
    "getchar", "Scanner", "BufferedReader", "StreamTokenizer", "DataInputStream", "readLine", "readln",
    "Scan", "Scanf", "Scanln", "Fscan",
];
const DEFINERS: [&str; 7] = ["def", "class", "function", "async", "export", "import", "from"];

/// What the main file of an IDE's new project prints, in small letters.
const GREETINGS: [&str; 4] = ["hello, world", "hello world", "hello and welcome", "pycharm"];
/// Of one file. It bounds the work on one that has nothing else.
const MOST_IMPORTS: usize = 200;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Token<'a> {
    Word(&'a str),
    /// The inside of a string, or the name after `#include`.
    Text(&'a str),
    Mark(char),
    /// The end of a line, and whether the next is indented.
    Break {
        indents: bool,
    },
}

use Token::{Break, Mark, Text, Word};

fn is_letter(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

/// The length of what `text` starts with, up to and with `close`.
fn enclosed(text: &str, open: usize, close: &str) -> Option<usize> {
    let mut is_escaped = false;
    let end = text[open..].char_indices().find(|&(at, c)| {
        let closes = !is_escaped && text[open + at..].starts_with(close);
        is_escaped = !is_escaped && c == '\\';
        closes
    });
    end.map(|(at, _)| open + at + close.len())
}

/// Without comments. Python's `//` hides the rest of its line, where no import would be.
fn tokens(mut rest: &str) -> Vec<Token<'_>> {
    let (mut tokens, mut line_left) = (vec![Break { indents: false }], 0);
    while let Some(first) = rest.chars().next() {
        if line_left == 0 {
            line_left = rest.find('\n').unwrap_or(rest.len());
        }
        let line = &rest[..line_left];
        let length = match rest.as_bytes() {
            [b'/', b'/', ..] => line.len(),
            [b'/', b'*', ..] => rest[2..].find("*/").map_or(rest.len(), |end| end + 4),
            [b'"', b'"', b'"', ..] | [b'\'', b'\'', b'\'', ..] => {
                enclosed(rest, 3, &rest[..3]).unwrap_or(3)
            }
            [b'#', b'[', ..] => 1,
            [b'#', ..] => {
                let header = crate::program::included(line[1..].trim_start());
                tokens.extend(header.into_iter().flat_map(|name| [Word("import"), Text(name)]));
                line.len()
            }
            [b'"' | b'\'' | b'`', ..] => enclosed(line, 1, &rest[..1])
                .inspect(|&length| tokens.push(Text(&rest[1..length - 1])))
                .unwrap_or(1),
            // An escaped quote opens nothing, or each would search to the end again.
            [b'\\', b'\n' | b'\\' | b'"' | b'\'' | b'`', ..] => 2,
            [b'\n', ..] => {
                tokens.push(Break { indents: rest[1..].starts_with([' ', '\t']) });
                1
            }
            _ if is_letter(first) => {
                let length = rest.find(|c| !is_letter(c)).unwrap_or(rest.len());
                tokens.push(Word(&rest[..length]));
                length
            }
            _ => {
                tokens.extend((!first.is_whitespace()).then_some(Mark(first)));
                first.len_utf8()
            }
        };
        (rest, line_left) = (&rest[length..], line_left.saturating_sub(length));
    }
    tokens
}

/// The way to a module or a header, without its extension, and from no known folder.
pub type Reference = Vec<String>;

fn by_path(path: &str) -> Reference {
    let mut steps: Vec<&str> =
        path.split(['/', '\\']).filter(|step| !["", ".", ".."].contains(step)).collect();
    steps.last_mut().into_iter().for_each(|name| *name = stem(name));
    steps.into_iter().map(Into::into).collect()
}

/// What an `import`, a `from` or a `mod` at the start of `tokens` may mean: `from a.b import c`
/// brings in `a`, `a.b`, and perhaps `a.b.c`.
fn by_statement(tokens: &[Token]) -> Vec<Reference> {
    let (mut found, mut path, mut base, mut depth) = (Vec::new(), Vec::new(), 0, 0);
    for pair in tokens.windows(2) {
        match (pair[0], pair[1]) {
            (_, Mark(';')) => break,
            (_, Break { .. }) if depth <= 0 => break,
            (_, Mark('(')) => depth += 1,
            (_, Mark(')')) => depth -= 1,
            (_, Mark(',')) => path.truncate(base),
            (_, Text(name)) => found.push(by_path(name)),
            (_, Word("import")) => base = path.len(),
            // The names before it are those of a JavaScript module's exports.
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
    pub imports: Vec<Reference>,
    pub words: HashSet<String>,
    /// The words that a `(` or a `.` follows.
    pub called: HashSet<String>,
    /// Run from its top, it surely does more than define things.
    pub acts: bool,
    /// It may: something is called outside its definitions, if only to set a constant.
    pub may_act: bool,
    pub reads_input: bool,
    /// It has the greeting that an IDE puts in a new project.
    pub greets: bool,
}

impl Outline {
    pub fn of(text: &str) -> Self {
        /// In tokens.
        const LONGEST_STATEMENT: usize = 200;
        let (tokens, mut outline) = (tokens(text), Self::default());
        for at in 0..tokens.len() {
            let next = &tokens[at..tokens.len().min(at + LONGEST_STATEMENT)];
            match *next {
                _ if outline.imports.len() >= MOST_IMPORTS => {}
                [
                    Break { .. } | Mark(';' | ':') | Word("pub"),
                    Word("import" | "from" | "mod"),
                    ..,
                ] => outline.imports.extend(by_statement(&next[1..])),
                [Word("require" | "import"), Mark('('), Text(path), ..]
                | [Word("from"), Text(path), ..] => outline.imports.push(by_path(path)),
                _ => {}
            }
            match *next {
                [Break { indents: false }, Word("if" | "for" | "while"), ..]
                | [Break { indents: false }, Word(_), Mark('('), ..]
                | [Break { indents: false }, Word("console"), ..] => outline.acts = true,
                [Word(word), Mark('(' | '.'), ..] => _ = outline.called.insert(word.into()),
                _ => {}
            }
            if let [Break { indents: false }, first, rest @ ..] = next {
                let mut line = rest.iter().take_while(|token| !matches!(token, Break { .. }));
                let defines =
                    matches!(first, Break { .. } | Mark('@')) || DEFINERS.map(Word).contains(first);
                outline.may_act |= matches!(first, Word("try" | "with"))
                    || !defines && line.any(|token| *token == Mark('('));
            }
            outline.reads_input |= match *next {
                // A test feeds a program by setting these.
                [_, Mark('='), ..] => false,
                [Word("input"), Mark('('), ..] | [Word("open"), Mark('('), Word("0"), ..] => true,
                [Word(word), ..] => READERS.contains(&word),
                _ => false,
            };
            match next[0] {
                Word(word) => _ = outline.words.insert(word.into()),
                Text(text) => {
                    outline.greets |=
                        GREETINGS.iter().any(|greeting| text.to_lowercase().contains(greeting))
                }
                _ => {}
            }
        }
        outline.imports.sort();
        outline.imports.dedup();
        outline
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
            ("import (\n\"fmt\"\n\"my/util\"\n)", "fmt my/util"),
        ] {
            let found: Vec<_> =
                Outline::of(source).imports.iter().map(|path| path.join("/")).collect();
            assert_eq!(found.join(" "), imports, "{source}");
        }
    }

    #[test]
    fn feeding_input_is_not_reading_it() {
        for source in ["n = input()", "input = sys.stdin.readline", "open(0)", "std::cin >> n;"] {
            assert!(Outline::of(source).reads_input, "{source}");
        }
        for source in ["def f(input): pass", "run(a, stdin=b)", "sys.stdin = a", "# input()"] {
            assert!(!Outline::of(source).reads_input, "{source}");
        }
    }

    #[test]
    fn an_escaped_quote_opens_no_string() {
        assert_eq!(tokens(r"\'a'")[1..], [Word("a")]);
    }
}
