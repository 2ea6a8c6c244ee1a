//! Finds the names that a C or C++ source declares outside any function. It does not preprocess or
//! parse, so it can miss a name that a macro declares.

use std::collections::BTreeSet;

use super::tokens::{Kind, Tokens};

/// The keywords of C that an opening parenthesis may follow, and those of C++ that may stand where
/// a declared name does.
const KEYWORDS: &str = "alignas alignof asm auto bool break case char const continue decltype do \
    double else float for if int long noexcept operator register restrict return short signed \
    sizeof static static_assert switch typedef typeof unsigned void volatile while";

#[derive(Default)]
pub struct OwnNames {
    pub functions_and_variables: BTreeSet<String>,
    pub types: BTreeSet<String>,
    pub macros: BTreeSet<String>,
}

/// Returns whether `word` belongs to the language or to the compiler.
pub fn is_reserved(word: &str) -> bool {
    word.is_empty() || word.starts_with('_') || KEYWORDS.split(' ').any(|keyword| keyword == word)
}

impl OwnNames {
    pub fn of<'a>(sources: impl IntoIterator<Item = &'a [u8]>) -> Self {
        let mut names = Self::default();
        for source in sources {
            let tokens = Tokens::of(source);
            let directives = tokens.0.iter().filter(|token| token.kind == Kind::Directive);
            names.macros.extend(directives.filter_map(|token| defined_macro(token.text)));
            names.add_declarations(&tokens);
        }
        names
    }

    pub fn declares(&self, name: &str) -> bool {
        self.functions_and_variables.contains(name) || self.types.contains(name)
    }

    fn add_declarations(&mut self, tokens: &Tokens) {
        let mut is_in_initializer = false;
        let mut is_in_typedef = false;
        let mut is_in_template = false;
        let mut index = 0;
        while index < tokens.0.len() {
            let text = tokens.text(index);
            match text {
                "=" => is_in_initializer = true,
                "," => is_in_initializer = false,
                "{" => (is_in_initializer, is_in_template) = (false, false),
                ";" => (is_in_initializer, is_in_typedef, is_in_template) = (false, false, false),
                "<" => is_in_template = true,
                ">" => is_in_template = false,
                "typedef" => is_in_typedef = true,
                _ if !tokens.is_word(index) || is_reserved(text) => {}
                _ if is_in_initializer || is_in_template => {}
                _ if names_a_new_type(tokens, index) => _ = self.types.insert(text.into()),
                _ if !is_declarator(tokens, index) => {}
                _ if is_in_typedef => _ = self.types.insert(text.into()),
                _ => _ = self.functions_and_variables.insert(text.into()),
            }
            index = tokens.skip(index);
        }
    }
}

fn names_a_new_type(tokens: &Tokens, index: usize) -> bool {
    matches!(tokens.text_before(index), "struct" | "class" | "union" | "enum")
        && matches!(tokens.text(index + 1), "{" | ":")
}

/// Returns whether the word at `index` stands after a type, where a declaration has its name.
fn is_declarator(tokens: &Tokens, index: usize) -> bool {
    let after = tokens.text(index + 1);
    match tokens.text_before(index) {
        "namespace" | "struct" | "class" | "typename" => false,
        "," => matches!(after, "=" | ";" | "[" | ","),
        before => {
            (tokens.follows_a_word(index) || matches!(before, "*" | "&" | ">" | "}"))
                && matches!(after, "(" | "=" | ";" | "[" | ",")
        }
    }
}

fn defined_macro(directive: &str) -> Option<String> {
    let rest = directive.strip_prefix('#')?.trim_start().strip_prefix("define")?.trim_start();
    let name = rest.split(|c: char| !c.is_ascii_alphanumeric() && c != '_').next()?;
    name.starts_with(|c: char| c.is_ascii_alphabetic()).then(|| name.into())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_names_that_are_declared_at_the_top_are_found() {
        let source = "#define N 3\nusing namespace std;\ntypedef struct node { int x; } Node;\n\
            double area = 2 * M_PI, *rows[N];\ntuple<int, string, int> triple;\n\
            static int round(double value) { int local = abs(1); }\nint Stack::size() {}";
        let names = OwnNames::of([source.as_bytes()]);
        let joined = |names: &BTreeSet<String>| Vec::from_iter(names.iter().cloned()).join(" ");
        assert_eq!(joined(&names.functions_and_variables), "area round rows triple");
        assert_eq!(joined(&names.types), "Node node");
        assert_eq!(joined(&names.macros), "N");
    }
}
