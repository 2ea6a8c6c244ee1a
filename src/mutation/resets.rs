//! Mutations that drop a whole statement: a reset, a reduction by a modulus, or a step such as sorting.

use std::ops::Range;

use super::edit::{Edit, Mutation, MutationKind};
use super::scan::{Syntax, TokenKind};
use super::source::Source;
use super::statements::{Statement, indentation, statements};

const RESET_CALLS: [&str; 7] = ["clear", "memset", "fill", "fill_n", "assign", "reset", "bzero"];
const STEP_CALLS: [&str; 12] = [
    "sort",
    "qsort",
    "stable_sort",
    "sort_unstable",
    "sort_by",
    "sort_by_key",
    "reverse",
    "dedup",
    "erase",
    "remove",
    "discard",
    "swap",
];
/// A value that starts with one of these is a constant or a new container.
const FRESH_VALUES: [&str; 19] = [
    "false",
    "true",
    "False",
    "True",
    "None",
    "null",
    "NULL",
    "nullptr",
    "new",
    "vec",
    "vector",
    "defaultdict",
    "INF",
    "inf",
    "[",
    "{",
    "Vec",
    "HashMap",
    "HashSet",
];

pub fn add_mutations(source: &Source, found: &mut Vec<Mutation>) {
    let nothing = if source.syntax == Syntax::Python { "pass" } else { "" };
    for statement in statements(source) {
        let tokens = statement.tokens.clone();
        let dropped = source.replace(tokens.clone(), nothing);
        let block = source.enclosing(tokens.start);
        let own_tokens = || tokens.clone().filter(|&index| source.enclosing(index) == block);
        let calls_any = |names: &[&str]| {
            own_tokens()
                .any(|index| names.contains(&source.text(index)) && source.text(index + 1) == "(")
        };
        if matches!(source.text(tokens.start), "return" | "typedef" | "using" | "use" | "const") {
            continue;
        }
        if let Some(equals) = own_tokens().rfind(|&index| source.text(index) == "=") {
            if statement.is_nested && is_fresh_value(source, equals + 1..tokens.end) {
                drop_first_value(source, &statement, dropped, found);
            }
        } else if own_tokens().any(|index| source.text(index) == "%=") {
            found.push(Mutation::new(MutationKind::DroppedModulus, dropped));
        } else if is_declaration(source, tokens.clone()) {
            // A container that is declared without a value starts empty.
            let is_container = source.text(tokens.start) == "string"
                || tokens.clone().any(|index| source.is_template_bracket(index));
            if is_container && source.syntax == Syntax::Cpp && statement.is_nested {
                drop_first_value(source, &statement, dropped, found);
            }
        } else if calls_any(&RESET_CALLS) {
            found.push(Mutation::new(MutationKind::DroppedReset, dropped));
        } else if calls_any(&STEP_CALLS) {
            found.push(Mutation::new(MutationKind::DroppedStep, dropped));
        }
    }
    for index in source.indexes().filter(|_| source.syntax == Syntax::Python) {
        if source.text(index) == "sorted" && source.arguments(index + 1).len() == 1 {
            found.push(Mutation::new(
                MutationKind::DroppedStep,
                source.replace_token(index, "list"),
            ));
        }
    }
}

fn is_fresh_value(source: &Source, value: Range<usize>) -> bool {
    let last = value.end - 1;
    let is_literal = (source.is_number(last) || source.is_kind(last, TokenKind::Quoted))
        && (value.len() == 1 || (value.len() == 2 && source.text(value.start) == "-"));
    let is_empty_container =
        matches!(source.text(value.start), "set" | "dict" | "list" | "deque" | "Counter")
            && value.len() == 3;
    let reads_input = source
        .has_any(value.clone(), &["input", "readline", "split", "Scanner", "StringTokenizer"]);
    is_literal
        || is_empty_container
        || (FRESH_VALUES.contains(&source.text(value.start)) && !reads_input)
}

/// Returns whether the statement starts with a type and a name.
fn is_declaration(source: &Source, tokens: Range<usize>) -> bool {
    let ends_type = |index: usize| {
        source.is_word(index)
            || (source.is_template_bracket(index) && source.text(index) != "<")
            || (source.text(index) == "]" && source.before(index) == "[")
    };
    let ends_names = |&index: &usize| matches!(source.text(index), "=" | "(");
    let mut head = tokens.take_while(|index| !ends_names(index));
    source.syntax != Syntax::Python
        && head.any(|index| ends_type(index) && source.is_word(index + 1))
}

/// Makes a variable keep its value where the statement would start it afresh. `dropped` removes the
/// statement.
fn drop_first_value(
    source: &Source,
    statement: &Statement,
    dropped: Edit,
    found: &mut Vec<Mutation>,
) {
    let tokens = statement.tokens.clone();
    // In Python, an assignment to a plain name may be the first, so it cannot simply be dropped.
    let declares = is_declaration(source, tokens.clone())
        || (source.syntax == Syntax::Python && source.text(tokens.start + 1) == "=");
    let edits = match statement.loop_start {
        _ if !declares => vec![dropped],
        Some(loop_start) => {
            let separator = match source.syntax {
                Syntax::Python => [b"\n", indentation(source, loop_start)].concat(),
                _ => b"; ".to_vec(),
            };
            let keyword = source.text(loop_start).as_bytes();
            let moved = [source.bytes_of(tokens), &separator, keyword].concat();
            vec![source.replace_token(loop_start, moved), dropped]
        }
        None if source.syntax == Syntax::Python => vec![dropped],
        None if is_local_of_helper(source, tokens.start) => {
            vec![source.surround(tokens, "static ", "")]
        }
        None => return,
    };
    found.push(Mutation { kind: MutationKind::DroppedReset, edits });
}

/// Returns whether a declaration in C or C++ is in a block that may run more than once.
fn is_local_of_helper(source: &Source, first: usize) -> bool {
    let parameters = source.enclosing(first).and_then(|open| source.partner(open.wrapping_sub(1)));
    source.syntax.is_c_or_cpp()
        && source.text(first) != "static"
        && parameters.is_some_and(|open| source.text(open) == "(" && source.before(open) != "main")
}
