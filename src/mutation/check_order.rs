//! Mutations that make an early exit come too late, as when a search counts the goal before it has
//! checked that the cell is free.

use super::conditions::{condition_of_if, early_exit};
use super::edit::{Mutation, MutationKind};
use super::scan::{Syntax, TokenKind};
use super::source::Source;

pub fn add_mutations(source: &Source, found: &mut Vec<Mutation>) {
    let keywords = source.indexes().filter(|&index| matches!(source.text(index), "if" | "elif"));
    found.extend(keywords.filter_map(|keyword| let_next_check_go_first(source, keyword)));
}

/// If the `if` at `keyword` only leaves, and another `if` follows it, the first is made to apply only
/// when the second does not.
fn let_next_check_go_first(source: &Source, keyword: usize) -> Option<Mutation> {
    let first = condition_of_if(source, keyword)?;
    let exit = early_exit(source, &first)?;
    let ends_statement =
        |&index: &usize| source.text(index) == ";" || source.is_kind(index, TokenKind::LineEnd);
    let mut next = (exit..source.tokens.len()).find(ends_statement)? + 1;
    next += usize::from(source.before(exit) == "{" && source.text(next) == "}");
    next += usize::from(source.text(next) == "else");
    if !matches!(source.text(next), "if" | "elif") {
        return None;
    }
    let second = source.bytes_of(condition_of_if(source, next)?);
    let (not, and) = if source.syntax == Syntax::Python { ("not ", "and") } else { ("!", "&&") };
    let (opening, middle) = (format!("({not}("), format!(")) {and} ("));
    let text =
        [opening.as_bytes(), second, middle.as_bytes(), source.bytes_of(first.clone()), b")"];
    Some(Mutation::new(MutationKind::LateCheck, source.replace(first, text.concat())))
}
