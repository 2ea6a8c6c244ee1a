//! Mutations of constants and of remainders.

use std::collections::HashSet;
use std::ops::Range;

use super::edit::{Mutation, MutationKind};
use super::scan::{Syntax, TokenKind};
use super::source::Source;

/// A number in a call of one of these has nothing to do with the algorithm.
const SETUP_CALLS: [&str; 9] = [
    "sync_with_stdio",
    "tie",
    "exit",
    "_exit",
    "setrecursionlimit",
    "stack_size",
    "with_capacity",
    "reserve",
    "assert",
];
/// A number from this up is a capacity, a modulus or a stand-in for infinity.
const LARGE: u128 = 1000;

pub fn add_mutations(source: &Source, found: &mut Vec<Mutation>) {
    let mut moduli = HashSet::new();
    for index in source.indexes() {
        if source.is_number(index) && matters(source, index) {
            for (kind, text) in other_numbers(source.text(index)) {
                found.push(Mutation::new(kind, source.replace_token(index, text)));
            }
        }
        if let Some(smaller) = smaller_limit(source.text(index)) {
            let edit = source.replace_token(index, smaller);
            found.push(Mutation::new(MutationKind::SmallerConstant, edit));
        }
        // After a string, Python's `%` formats it.
        let is_remainder = source.text(index) == "%"
            && source.is_binary(index)
            && !source.is_kind(index - 1, TokenKind::Quoted);
        if is_remainder && let Some(modulus) = simple_operand(source, index + 1) {
            moduli.insert(source.bytes_of(modulus.clone()));
            let edit = source.remove(index..modulus.end);
            found.push(Mutation::new(MutationKind::DroppedModulus, edit));
        }
    }
    // Adding the modulus keeps a difference from being negative.
    for index in
        source.indexes().filter(|&index| source.text(index) == "+" && source.is_binary(index))
    {
        if let Some(addend) = simple_operand(source, index + 1)
            && moduli.contains(source.bytes_of(addend.clone()))
            && source.text(addend.end) == ")"
        {
            let edit = source.remove(index..addend.end);
            found.push(Mutation::new(MutationKind::DroppedModulus, edit));
        }
    }
}

/// Returns false for the numbers that are not worth a compilation, such as an exit code.
fn matters(source: &Source, index: usize) -> bool {
    let is_field = source.syntax == Syntax::Rust && source.before(index) == ".";
    let enclosing = source.enclosing(index);
    let is_setup = enclosing.is_some_and(|open| SETUP_CALLS.contains(&source.before(open)));
    let outermost = std::iter::successors(enclosing, |&open| source.enclosing(open)).last();
    let parameters = outermost.and_then(|body| source.partner(body.wrapping_sub(1)));
    let is_exit_code = source.before(index) == "return"
        && parameters.is_some_and(|open| source.before(open) == "main");
    let call = source.partner(index.wrapping_sub(2)).map(|open| source.before(open));
    !is_field && !is_setup && !is_exit_code && call != Some("scanf")
}

/// Returns the literals that could be written by mistake in place of `literal`.
fn other_numbers(literal: &str) -> Vec<(MutationKind, String)> {
    let plain = literal.replace(['_', '\''], "");
    let (digits, suffix) = plain.split_at(plain.bytes().take_while(u8::is_ascii_digit).count());
    if let Some(exponent) = suffix.strip_prefix(['e', 'E']).and_then(|text| text.parse().ok()) {
        let other: i32 = match exponent {
            ..-3 => -2,
            3..=9 => exponent - 1,
            10.. => 9,
            _ => return Vec::new(),
        };
        return vec![(MutationKind::SmallerConstant, format!("{digits}e{other}"))];
    }
    let is_type_suffix =
        suffix.chars().all(|letter| "uUlL".contains(letter)) || suffix.starts_with(['i', 'u']);
    let is_octal = digits.len() > 1 && digits.starts_with('0');
    let value = match digits.parse::<u128>() {
        Ok(value) if is_type_suffix && !is_octal => value,
        _ => return Vec::new(),
    };
    let mut others = Vec::new();
    if value >= LARGE {
        others.push((MutationKind::SmallerConstant, (value / 10).min(1_000_000_000)));
    } else {
        others.push((MutationKind::OffByOne, value + 1));
    }
    // A capacity such as 100005 has room to spare, so one less would change nothing.
    if value > 0 && (value < LARGE || value % 10 <= 1) {
        others.push((MutationKind::OffByOne, value - 1));
    }
    others.into_iter().map(|(kind, other)| (kind, format!("{other}{suffix}"))).collect()
}

/// If `name` is a limit of 64 bits, returns the one of 32.
pub fn smaller_limit(name: &str) -> Option<&'static str> {
    match name {
        "LLONG_MAX" | "LONG_MAX" | "INT64_MAX" => Some("2147483647"),
        "LLONG_MIN" | "LONG_MIN" | "INT64_MIN" => Some("(-2147483647)"),
        "0x3f3f3f3f3f3f3f3f" | "0x3f3f3f3f3f3f3f3fLL" => Some("0x3f3f3f3f"),
        _ => None,
    }
}

/// Returns the number, the name or the bracket at `start`, with any members, calls, subscripts and
/// exponent that follow it.
fn simple_operand(source: &Source, start: usize) -> Option<Range<usize>> {
    let mut end = match source.text(start) {
        "(" => source.partner(start)? + 1,
        _ if source.is_word(start) || source.is_number(start) => start + 1,
        _ => return None,
    };
    loop {
        end = match source.text(end) {
            "(" | "[" => source.partner(end)? + 1,
            "." | "::" | "->" | "as" if source.is_word(end + 1) => end + 2,
            "*" if source.text(end + 1) == "*" && source.is_number(end + 2) => end + 3,
            _ => return Some(start..end),
        };
    }
}
