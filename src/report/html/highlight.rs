//! A small lexer that finds the comments, strings, numbers and keywords in a source file, so that a
//! page can colour them. It accepts any text, and its tokens always add up to that text.

use std::collections::HashSet;
use std::sync::LazyLock;

/// A piece of one line.
#[derive(Debug, PartialEq)]
pub struct Token<'a> {
    pub text: &'a str,
    /// The class in `style.css` that colours the token. Plain text has none.
    pub css_class: Option<&'static str>,
}

/// What the lexer has to know about a language.
#[derive(Default)]
pub struct Syntax {
    extensions: &'static [&'static str],
    keywords: HashSet<&'static str>,
    comments: Comments,
    /// The quotes of the strings that may span lines.
    long_quotes: &'static [&'static str],
    /// Whether `'` encloses only one character. It may then also stand alone, as in Rust's `'a`.
    has_character_literals: bool,
}

/// The start and the end of each kind of comment. An empty end is that of the line.
struct Comments(&'static [(&'static str, &'static str)]);

impl Default for Comments {
    fn default() -> Self {
        Self(&[("//", ""), ("/*", "*/")])
    }
}

const HASH_COMMENTS: Comments = Comments(&[("#", "")]);

static SYNTAXES: LazyLock<[Syntax; 13]> = LazyLock::new(|| {
    let words = |text: &'static str| text.split_whitespace().collect();
    [
        Syntax {
            extensions: &["c", "h", "cpp", "cc", "cxx", "c++", "hpp", "hh"],
            keywords: words(
                "#define #else #endif #if #ifdef #ifndef #include #pragma auto bool break case catch \
                char class const constexpr continue default delete do double else enum extern false \
                float for goto if inline int long namespace new nullptr operator private protected \
                public return short signed sizeof static struct switch template this throw true try \
                typedef typename union unsigned using virtual void volatile while",
            ),
            has_character_literals: true,
            ..Syntax::default()
        },
        Syntax {
            extensions: &["py", "py2", "py3"],
            keywords: words(
                "False None True and as assert async await break class continue def del elif else \
                except finally for from global if import in is lambda nonlocal not or pass raise \
                return try while with yield",
            ),
            comments: HASH_COMMENTS,
            long_quotes: &["\"\"\"", "'''"],
            ..Syntax::default()
        },
        Syntax {
            extensions: &["java"],
            keywords: words(
                "abstract assert boolean break byte case catch char class continue default do double \
                else enum extends false final finally float for if implements import instanceof int \
                interface long new null package private protected public return short static super \
                switch this throw throws true try var void while",
            ),
            long_quotes: &["\"\"\""],
            has_character_literals: true,
            ..Syntax::default()
        },
        Syntax {
            extensions: &["kt"],
            keywords: words(
                "as break catch class continue do else false finally for fun if import in interface \
                is null object override package private return super this throw true try val var \
                when while",
            ),
            long_quotes: &["\"\"\""],
            has_character_literals: true,
            ..Syntax::default()
        },
        Syntax {
            extensions: &["rs"],
            keywords: words(
                "as break const continue dyn else enum false fn for if impl in let loop match mod \
                move mut pub ref return self Self static struct trait true type unsafe use where while",
            ),
            long_quotes: &["\""],
            has_character_literals: true,
            ..Syntax::default()
        },
        Syntax {
            extensions: &["go"],
            keywords: words(
                "break case chan const continue default defer else false for func go goto if import \
                interface map nil package range return select struct switch true type var",
            ),
            long_quotes: &["`"],
            has_character_literals: true,
            ..Syntax::default()
        },
        Syntax {
            extensions: &["js", "mjs", "cjs", "ts"],
            keywords: words(
                "async await break case catch class const continue default delete do else export \
                extends false finally for function if import in instanceof let new null of return \
                switch this throw true try typeof undefined var while yield",
            ),
            long_quotes: &["`"],
            ..Syntax::default()
        },
        Syntax {
            extensions: &["cs"],
            keywords: words(
                "bool break byte case catch char class const continue decimal default do double else \
                enum false finally for foreach if in int interface long namespace new null out \
                override private public readonly ref return static string struct switch this throw \
                true try ulong using var void while",
            ),
            has_character_literals: true,
            ..Syntax::default()
        },
        Syntax {
            extensions: &["hs"],
            keywords: words(
                "case class data deriving do else if import in instance let module newtype of \
                qualified then type where",
            ),
            comments: Comments(&[("--", ""), ("{-", "-}")]),
            has_character_literals: true,
            ..Syntax::default()
        },
        Syntax {
            extensions: &["pas", "dpr", "lpr", "pp"],
            keywords: words(
                "and array begin case const div do downto else end for function if implementation in \
                interface mod nil not of or procedure program record repeat then to type unit until \
                uses var while with",
            ),
            comments: Comments(&[("//", ""), ("{", "}"), ("(*", "*)")]),
            ..Syntax::default()
        },
        Syntax {
            extensions: &["rb"],
            keywords: words(
                "and begin break case class def do else elsif end ensure false for if in module next \
                nil not or rescue return self then true unless until when while yield",
            ),
            comments: HASH_COMMENTS,
            ..Syntax::default()
        },
        Syntax {
            extensions: &["php"],
            keywords: words(
                "array as break case catch class const continue do echo else elseif false fn for \
                foreach function global if match new null private public return static switch throw \
                true try use while",
            ),
            comments: Comments(&[("//", ""), ("#", ""), ("/*", "*/")]),
            ..Syntax::default()
        },
        Syntax {
            extensions: &["sh", "bash"],
            keywords: words("case do done elif else esac fi for function if in then until while"),
            comments: HASH_COMMENTS,
            ..Syntax::default()
        },
    ]
});

impl Syntax {
    /// Returns the syntax that a file's last known extension selects, so `a.py.txt` is Python.
    pub fn for_file(name: &str) -> Option<&'static Self> {
        let name = name.to_lowercase();
        let (_, extensions) = name.split_once('.')?;
        extensions.rsplit('.').find_map(|extension| {
            SYNTAXES.iter().find(|syntax| syntax.extensions.contains(&extension))
        })
    }

    /// Returns the length and the class of the token at the start of `rest`, which is not empty.
    fn next_token(&self, rest: &str) -> (usize, Option<&'static str>) {
        if let Some(length) = self.comment_length(rest) {
            return (length, Some("comment"));
        }
        if let Some(length) = self.string_length(rest) {
            return (length, Some("string"));
        }
        let first = rest.chars().next().unwrap_or_default();
        let length_while = |continues: fn(char) -> bool| {
            let after_first = &rest[first.len_utf8()..];
            first.len_utf8() + after_first.find(|c| !continues(c)).unwrap_or(after_first.len())
        };
        if first.is_ascii_digit() {
            return (
                length_while(|c| c.is_ascii_alphanumeric() || "._".contains(c)),
                Some("digits"),
            );
        }
        if first.is_alphabetic() || "_#".contains(first) {
            let length = length_while(|c| c.is_alphanumeric() || c == '_');
            return (length, self.keywords.contains(&rest[..length]).then_some("keyword"));
        }
        // In a shell script, `$#` does not start a comment.
        (if rest.starts_with("$#") { 2 } else { first.len_utf8() }, None)
    }

    fn comment_length(&self, rest: &str) -> Option<usize> {
        let (start, end) = self.comments.0.iter().find(|(start, _)| rest.starts_with(start))?;
        if end.is_empty() {
            return Some(rest.find('\n').unwrap_or(rest.len()));
        }
        let inside = rest[start.len()..].find(end);
        Some(inside.map_or(rest.len(), |length| start.len() + length + end.len()))
    }

    fn string_length(&self, rest: &str) -> Option<usize> {
        if let Some(quote) = self.long_quotes.iter().find(|quote| rest.starts_with(**quote)) {
            return Some(quoted_length(rest, quote, true));
        }
        if rest.starts_with('"') {
            return Some(quoted_length(rest, "\"", false));
        }
        let inside = rest.strip_prefix('\'')?;
        let is_one_character = inside.starts_with('\\') || inside.chars().nth(1) == Some('\'');
        (is_one_character || !self.has_character_literals).then(|| quoted_length(rest, "'", false))
    }
}

/// Returns the length of the string that `quote` opens at the start of `rest`. A string that is not
/// closed ends with its line, or with the text if it may span lines.
fn quoted_length(rest: &str, quote: &str, spans_lines: bool) -> usize {
    let mut characters = rest.char_indices().skip(quote.len());
    while let Some((index, character)) = characters.next() {
        if rest[index..].starts_with(quote) {
            return index + quote.len();
        } else if character == '\n' && !spans_lines {
            return index;
        } else if character == '\\' {
            characters.next();
        }
    }
    rest.len()
}

/// Returns the tokens of each line of `text`. Without a syntax, each line is one plain token.
pub fn highlight<'a>(text: &'a str, syntax: Option<&Syntax>) -> Vec<Vec<Token<'a>>> {
    let text = text.strip_suffix('\n').unwrap_or(text);
    let mut lines = vec![Vec::new()];
    let mut add = |piece: &'a str, css_class| {
        for (index, text) in piece.split('\n').enumerate() {
            if index > 0 {
                lines.push(Vec::new());
            }
            if let Some(line) = lines.last_mut().filter(|_| !text.is_empty()) {
                line.push(Token { text, css_class });
            }
        }
    };
    let mut plain_start = 0;
    let mut position = 0;
    while let Some(syntax) = syntax.filter(|_| position < text.len()) {
        let (length, css_class) = syntax.next_token(&text[position..]);
        if css_class.is_some() {
            add(&text[plain_start..position], None);
            add(&text[position..position + length], css_class);
            plain_start = position + length;
        }
        position += length;
    }
    add(&text[plain_start..], None);
    lines
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    /// Returns `text` with each coloured token as `[CLASS TOKEN]`.
    fn marked(file: &str, text: &str) -> String {
        let show = |token: &Token| match token.css_class {
            Some(css_class) => format!("[{css_class} {}]", token.text),
            None => token.text.to_owned(),
        };
        let lines = highlight(text, Syntax::for_file(file));
        let lines: Vec<String> = lines.iter().map(|line| line.iter().map(show).collect()).collect();
        lines.join("\n")
    }

    #[test]
    fn c_has_directives_block_comments_and_escapes() {
        assert_eq!(
            marked("a.c", "#include <x>\nint x2 = 1.5; /* if\n*/ f(\"\\\"//\", '\"'); // for"),
            "[keyword #include] <x>\n[keyword int] x2 = [digits 1.5]; [comment /* if]\n\
            [comment */] f([string \"\\\"//\"], [string '\"']); [comment // for]"
        );
    }

    #[test]
    fn python_has_long_strings_and_divides_with_two_slashes() {
        assert_eq!(
            marked("a.PY.txt", "if a // b: '''x\n# y''' # it's"),
            "[keyword if] a // b: [string '''x]\n[string # y'''] [comment # it's]"
        );
    }

    #[test]
    fn a_lifetime_or_an_unclosed_quote_does_not_colour_what_follows() {
        assert_eq!(marked("a.rs", "&'a mut x"), "&'a [keyword mut] x");
        assert_eq!(marked("a.py", "'open\npass"), "[string 'open]\n[keyword pass]");
    }

    #[test]
    fn an_unknown_language_stays_plain() {
        assert_eq!(marked("notes.txt", "if 1\n\n# x"), "if 1\n\n# x");
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            rng_seed: proptest::test_runner::RngSeed::Fixed(1),
            ..ProptestConfig::default()
        })]

        #[test]
        fn the_tokens_add_up_to_the_text(text in "[if1é$#/*'\"`\\\\\n ]{0,30}") {
            for syntax in SYNTAXES.iter() {
                let ended = format!("{text}\n");
                let lines: Vec<String> = highlight(&ended, Some(syntax))
                    .iter()
                    .map(|line| line.iter().map(|token| token.text).collect())
                    .collect();
                prop_assert_eq!(&lines.join("\n"), &text);
            }
        }
    }
}
