//! Mutations that drop a special case, or one part of a condition.

use std::ops::Range;

use super::edit::{Mutation, MutationKind};
use super::scan::Syntax;
use super::source::Source;

/// A condition with one of these reads the input or starts the program, and is no special case.
const PLUMBING: [&str; 7] = ["scanf", "cin", "getline", "fgets", "fopen", "__name__", "let"];

pub fn add_mutations(source: &Source, found: &mut Vec<Mutation>) {
    for index in source.indexes() {
        match source.text(index) {
            "if" | "elif" => drop_branches_of_if(source, index, found),
            "?" if source.syntax != Syntax::Rust && source.is_binary(index) => {
                let condition = source.operand_before(index, &[]);
                fix_condition(source, condition.clone(), false, found);
                fix_condition(source, condition, true, found);
            }
            "&&" | "and" => drop_operands(source, index, &["&&", "and", "||", "or"], found),
            "||" | "or" => drop_operands(source, index, &["||", "or"], found),
            "abs" | "fabs" | "llabs" | "labs" | "max" | "min" => drop_call(source, index, found),
            _ => {}
        }
    }
}

/// Returns the condition of the `if` at `keyword`, unless it reads the input or starts the program.
pub fn condition_of_if(source: &Source, keyword: usize) -> Option<Range<usize>> {
    let condition = match source.syntax {
        Syntax::Python | Syntax::Rust => source.operand_from(keyword + 1, &[]),
        _ if source.text(keyword + 1) == "(" => keyword + 2..source.partner(keyword + 1)?,
        _ => return None,
    };
    (!condition.is_empty() && !source.has_any(condition.clone(), &PLUMBING)).then_some(condition)
}

/// If the branch after `condition` starts with `return`, `continue` or `break`, returns that token.
pub fn early_exit(source: &Source, condition: &Range<usize>) -> Option<usize> {
    let first = (condition.end..source.tokens.len())
        .find(|&index| !matches!(source.text(index), ")" | "{" | ":" | ""))?;
    matches!(source.text(first), "return" | "continue" | "break").then_some(first)
}

fn drop_branches_of_if(source: &Source, keyword: usize, found: &mut Vec<Mutation>) {
    let Some(condition) = condition_of_if(source, keyword) else { return };
    // The filter of a comprehension is dropped by making it true.
    let is_filter =
        source.syntax == Syntax::Python && !matches!(source.text(condition.end), ":" | "else");
    if !is_filter {
        fix_condition(source, condition.clone(), false, found);
    }
    // If the branch leaves, a condition that is always true would skip all that follows.
    if early_exit(source, &condition).is_none() {
        fix_condition(source, condition, true, found);
    }
}

fn fix_condition(source: &Source, condition: Range<usize>, value: bool, found: &mut Vec<Mutation>) {
    if condition.is_empty() || source.has_any(condition.clone(), &PLUMBING) {
        return;
    }
    let literals = match source.syntax {
        Syntax::C => ["0", "1"],
        Syntax::Python => ["False", "True"],
        _ => ["false", "true"],
    };
    // In `if(x):`, the literal must not join the keyword.
    let start = source.tokens[condition.start].start;
    let touches_word = source.is_word(condition.start.wrapping_sub(1))
        && source.tokens[condition.start - 1].end == start;
    let text = format!("{}{}", if touches_word { " " } else { "" }, literals[usize::from(value)]);
    found.push(Mutation::new(MutationKind::DroppedCase, source.replace(condition, text)));
}

/// Drops the right operand of a logical operator, and the left one if it is the first of its chain.
/// `stops` are the operators that bind no more tightly.
fn drop_operands(source: &Source, operator: usize, stops: &[&str], found: &mut Vec<Mutation>) {
    let right = source.operand_from(operator + 1, stops);
    // In Rust, a `|` ends the parameters of a closure.
    let closure: &[&str] = if source.syntax == Syntax::Rust { &["|"] } else { &[] };
    let left = source.operand_before(operator, &[stops, closure].concat());
    if !source.is_binary(operator) || left.is_empty() || right.is_empty() {
        return;
    }
    if !source.has_any(right.clone(), &PLUMBING) {
        let edit = source.remove(operator..right.end);
        found.push(Mutation::new(MutationKind::DroppedCondition, edit));
    }
    if source.before(left.start) != source.text(operator)
        && !source.has_any(left.clone(), &PLUMBING)
    {
        let edit = source.replace(left.start..right.end, source.bytes_of(right));
        found.push(Mutation::new(MutationKind::DroppedCondition, edit));
    }
}

/// Drops an absolute value, or a `max` or a `min` that keeps a value from passing a constant.
fn drop_call(source: &Source, name: usize, found: &mut Vec<Mutation>) {
    let Some(close) = source.partner(name + 1).filter(|_| source.text(name + 1) == "(") else {
        return;
    };
    let is_absolute = source.text(name).ends_with("abs");
    let is_constant =
        |argument: &Range<usize>| argument.len() == 1 && source.is_number(argument.start);
    let is_qualified = matches!(source.before(name), "." | "::") && name >= 2;
    let arguments = source.arguments(name + 1);
    let kept = match &arguments[..] {
        [] | [_] if source.syntax == Syntax::Rust => {
            if is_qualified
                && arguments.iter().all(is_constant)
                && is_absolute == arguments.is_empty()
            {
                let edit = source.remove(name - 1..close + 1);
                found.push(Mutation::new(MutationKind::DroppedCase, edit));
            }
            return;
        }
        [value] if is_absolute => value,
        [value, constant] | [constant, value] if is_constant(constant) => value,
        _ => return,
    };
    let start = if is_qualified { name - 2 } else { name };
    let text = [b"(", source.bytes_of(kept.clone()), b")"].concat();
    found.push(Mutation::new(MutationKind::DroppedCase, source.replace(start..close + 1, text)));
}
