//! Makes small changes to a source, each of which is a mistake that a contestant could make.
//!
//! It reads tokens and not a syntax tree, so some of the results do not compile. The compiler
//! decides which of them count.

mod bounds;
mod check_order;
mod conditions;
mod edit;
mod numbers;
mod resets;
mod scan;
mod source;
mod statements;
#[cfg(test)]
mod tests;
mod types;
mod wide_values;

use std::collections::{BTreeMap, HashSet};

use edit::Edit;
pub use edit::{Change, Mutation};
pub use scan::Syntax;
use source::Source;

use crate::input_format::Random;

/// A longer source is mostly a table or a library, and is not changed.
const MAX_SOURCE_BYTES: usize = 256 << 10;

/// Returns the mutations of a source. The kinds take turns, so any first part of the list has some
/// of each. Within a kind, those that change several places come first, and the rest are shuffled.
pub fn mutations(bytes: &[u8], syntax: Syntax, random: &mut Random) -> Vec<Mutation> {
    if bytes.len() > MAX_SOURCE_BYTES {
        return Vec::new();
    }
    let source = &Source::new(bytes, syntax);
    let mut found = Vec::new();
    types::add_mutations(source, &mut found);
    bounds::add_mutations(source, &mut found);
    numbers::add_mutations(source, &mut found);
    conditions::add_mutations(source, &mut found);
    resets::add_mutations(source, &mut found);
    check_order::add_mutations(source, &mut found);

    let mut seen = HashSet::new();
    let changes_text = |edit: &Edit| bytes[edit.range.clone()] != edit.text[..];
    found.retain(|mutation| {
        mutation.edits.iter().any(changes_text) && seen.insert(mutation.edits.clone())
    });
    random.shuffle(&mut found);
    found.sort_by_key(|mutation| mutation.edits.len() == 1);
    let mut counts = BTreeMap::new();
    let mut with_turns = Vec::new();
    for mutation in found {
        let turn = counts.entry(mutation.kind).or_insert(0);
        *turn += 1;
        with_turns.push((*turn, mutation));
    }
    with_turns.sort_by_key(|(turn, mutation)| (*turn, mutation.kind));
    with_turns.into_iter().map(|(_, mutation)| mutation).collect()
}
