//! Mutations of comparisons and ranges: their strictness, and the bounds in them.

use std::ops::Range;

use super::edit::{Mutation, MutationKind};
use super::scan::{Syntax, TokenKind};
use super::source::Source;

/// The operators that end the right side of a comparison.
const LOOSER_OPERATORS: [&str; 10] = ["&&", "||", "and", "or", "==", "!=", "<", ">", "<=", ">="];
/// These bind less tightly than `+`, so a bound that has one needs brackets before 1 is added.
const BIT_OPERATORS: [&str; 5] = ["<<", ">>", "&", "|", "^"];
/// The usual names of two sizes that are easily mistaken for each other.
const DIMENSIONS: [[&str; 2]; 9] = [
    ["n", "m"],
    ["N", "M"],
    ["h", "w"],
    ["H", "W"],
    ["r", "c"],
    ["R", "C"],
    ["rows", "cols"],
    ["rows", "columns"],
    ["height", "width"],
];

pub fn add_mutations(source: &Source, found: &mut Vec<Mutation>) {
    for index in source.indexes() {
        // The step is the direction in which a change of strictness does not already move the bound.
        let (other, step) = match source.text(index) {
            "<" => ("<=", " - 1"),
            "<=" => ("<", " + 1"),
            ">" => (">=", " + 1"),
            ">=" => (">", " - 1"),
            ".." if source.syntax == Syntax::Rust => ("..=", " - 1"),
            "..=" if source.syntax == Syntax::Rust => ("..", " + 1"),
            "range" | "xrange" if source.syntax == Syntax::Python => {
                change_python_range(source, index + 1, found);
                continue;
            }
            _ => continue,
        };
        let bound = source.operand_from(index + 1, &LOOSER_OPERATORS);
        if source.is_binary(index) && !bound.is_empty() {
            found.push(Mutation::new(MutationKind::Strictness, source.replace_token(index, other)));
            change_bound(source, bound, step, found);
        }
    }
}

fn change_python_range(source: &Source, open: usize, found: &mut Vec<Mutation>) {
    if source.text(open) != "(" {
        return;
    }
    let arguments = source.arguments(open);
    if let [end] = &arguments[..] {
        found.push(Mutation::new(MutationKind::OffByOne, source.surround(end.clone(), "1, ", "")));
    }
    for bound in arguments.into_iter().take(2) {
        change_bound(source, bound.clone(), " - 1", found);
        change_bound(source, bound, " + 1", found);
    }
}

fn change_bound(source: &Source, bound: Range<usize>, step: &str, found: &mut Vec<Mutation>) {
    let last = bound.end - 1;
    // A number is changed wherever it is, and that includes the 1 in `n - 1`.
    let ends_in_addend =
        source.is_number(last) && (bound.len() == 1 || matches!(source.before(last), "+" | "-"));
    if !ends_in_addend && !source.is_kind(last, TokenKind::Quoted) {
        let edit = if source.has_any(bound.clone(), &BIT_OPERATORS) {
            source.surround(bound.clone(), "(", &format!("){step}"))
        } else {
            source.surround(bound.clone(), "", step)
        };
        found.push(Mutation::new(MutationKind::OffByOne, edit));
    }
    let name = source.text(bound.start);
    for [first, second] in DIMENSIONS.into_iter().filter(|pair| pair.contains(&name)) {
        let other = if name == first { second } else { first };
        if source.has_any(source.indexes(), &[other]) {
            let edit = source.replace_token(bound.start, other);
            found.push(Mutation::new(MutationKind::OtherDimension, edit));
        }
    }
}
