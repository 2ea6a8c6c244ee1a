//! Mutations that keep a number in a type with fewer bits.

use std::collections::HashMap;

use super::edit::{Edit, Mutation, MutationKind};
use super::scan::{Syntax, TokenKind};
use super::source::Source;
use super::wide_values::fit_to_32_bits;

pub fn add_mutations(source: &Source, found: &mut Vec<Mutation>) {
    let mut add =
        |edits: Vec<Edit>| found.push(Mutation { kind: MutationKind::NarrowerType, edits });
    if source.syntax == Syntax::Python {
        source
            .indexes()
            .filter_map(|index| wrap_printed(source, index))
            .for_each(|edit| add(vec![edit]));
        return;
    }
    let aliases = aliases(source);
    let mut everywhere = Vec::new();
    let mut has_wide_integer = false;
    for index in source.indexes() {
        let narrowed = narrower_integer(source, index);
        has_wide_integer |= narrowed.is_some();
        everywhere.extend(fit_to_32_bits(source, index).or_else(|| narrowed.clone()));
        if let Some(edit) = narrowed {
            // Java and Rust convert no integer silently, so there only a declaration or a cast can change alone.
            let is_declaration_or_cast = match source.syntax {
                Syntax::Java => source.text(index) == "long",
                Syntax::Rust => matches!(source.before(index), ":" | "="),
                _ => true,
            };
            if is_declaration_or_cast {
                add(vec![edit]);
            }
        } else if let Some(&(narrower, definition)) = aliases.get(source.text(index)) {
            if index != definition {
                add(vec![source.replace_token(index, narrower)]);
            }
        } else if let Some(edit) = narrower_variable(source, index) {
            add(vec![edit]);
        }
    }
    if has_wide_integer {
        add(everywhere);
    }
}

/// If an integer type of 64 bits or more starts at `index`, or a name or a literal that goes with
/// one, returns the edit that halves it.
fn narrower_integer(source: &Source, index: usize) -> Option<Edit> {
    let text = source.text(index);
    let narrower = match (source.syntax, text) {
        (Syntax::Rust, _) if source.is_word(index) || source.is_number(index) => {
            let halves = [("i64", "i32"), ("u64", "u32"), ("i128", "i64"), ("u128", "u64")];
            let (wide, narrow) = halves.into_iter().find(|(wide, _)| text.ends_with(wide))?;
            let digits = text
                .strip_suffix(wide)
                .filter(|rest| rest.is_empty() || source.is_number(index))?;
            return Some(source.replace_token(index, format!("{digits}{narrow}")));
        }
        _ if source.is_number(index) => {
            let digits = text.trim_end_matches(['l', 'L']);
            return (digits != text && !text.contains('.'))
                .then(|| source.replace_token(index, digits));
        }
        (Syntax::Java, "long") => "int",
        (Syntax::Java, "Long") => "Integer",
        // A program's own `nextLong` keeps its name, as the program usually has a `nextInt` too.
        (Syntax::Java, "nextLong") if !defines_next_long(source) => "nextInt",
        (Syntax::Java, "parseLong") => "parseInt",
        (Syntax::Java, _) => return None,
        (_, "long") if source.before(index) != "long" && source.text(index + 1) != "double" => {
            // The `int` of `#define int long long` is the name of the macro, and stays.
            let mut end = index + 1;
            for optional in ["long", "int"] {
                end += usize::from(source.text(end) == optional);
            }
            return Some(source.replace(index..end, "int"));
        }
        (_, "int64_t") => "int32_t",
        (_, "uint64_t") => "uint32_t",
        (_, "__int128" | "__int128_t") => "long long",
        _ => return None,
    };
    Some(source.replace_token(index, narrower))
}

fn defines_next_long(source: &Source) -> bool {
    source.indexes().any(|index| source.text(index) == "nextLong" && source.before(index) == "long")
}

/// Narrows a real number, or an `int` that is declared with a first value of 0, as a total is.
fn narrower_variable(source: &Source, index: usize) -> Option<Edit> {
    let is_total = source.is_word(index + 1)
        && source.text(index + 2) == "="
        && source.text(index + 3) == "0"
        && matches!(source.before(index), ";" | "{" | "}" | "static");
    match source.text(index) {
        "int" if is_total => Some(source.replace_token(index, "short")),
        "double" if source.before(index) == "long" => {
            Some(source.replace(index - 1..index + 1, "float"))
        }
        "double" => Some(source.replace_token(index, "float")),
        _ => None,
    }
}

/// Returns the names that `typedef`, `using` and `#define` give to wide integers, each with a narrower
/// type and the index at which it is defined.
fn aliases<'a>(source: &Source<'a>) -> HashMap<&'a str, (&'static str, usize)> {
    let mut aliases = HashMap::new();
    for index in source.indexes().filter(|_| source.syntax.is_c_or_cpp()) {
        let words_from =
            |start: usize| start..(start..).find(|&end| !source.is_word(end)).unwrap_or(start);
        let (name, meaning) = match source.text(index) {
            "typedef" => {
                let words = words_from(index + 1);
                (words.end - 1, words.start..words.end - 1)
            }
            "using" if source.text(index + 2) == "=" => (index + 1, words_from(index + 3)),
            "define" => (index + 1, words_from(index + 2)),
            _ => continue,
        };
        let is_wide = source.has_any(meaning.clone(), &["long", "int64_t", "uint64_t"])
            && !source.has_any(meaning.clone(), &["double"]);
        if is_wide {
            let is_unsigned = source.has_any(meaning, &["unsigned", "uint64_t"]);
            let narrower = match source.text(name) {
                "int" => "signed",
                _ if is_unsigned => "unsigned",
                _ => "int",
            };
            aliases.insert(source.text(name), (narrower, name));
        }
    }
    aliases
}

/// Python's integers do not overflow. To stand for a solution that keeps its result in 32 bits, the
/// one number that a `print` is given wraps around.
fn wrap_printed(source: &Source, index: usize) -> Option<Edit> {
    if source.text(index) != "print" || source.text(index + 1) != "(" {
        return None;
    }
    let arguments = source.arguments(index + 1);
    let [printed] = &arguments[..] else { return None };
    let is_no_number = printed.clone().any(|index| source.is_kind(index, TokenKind::Quoted))
        || source.text(printed.start) == "*"
        || !printed.clone().any(|index| source.is_word(index));
    let (prefix, suffix) = if printed.len() == 1 { ("(", "") } else { ("((", ")") };
    let suffix = format!("{suffix} + 2**31) % 2**32 - 2**31");
    (!is_no_number).then(|| source.surround(printed.clone(), prefix, &suffix))
}
