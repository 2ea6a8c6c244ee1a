//! The checker `contains`, which looks for the answer's words and numbers in their order.

use std::io;

use memchr::memmem;

use super::item::{Item, ItemKind};
use super::number::{approximate_value, list_parts};
use super::rows::{answer_row, output_rows};
use super::scanner::Scanner;
use super::terms::{Term, Terms};
use crate::check::excerpt::quoted;
use crate::model::{Data, Judgement, Verdict};

/// Only this many of the output's first items are searched for something like a missing term.
const MAX_ITEMS_TO_EXPLAIN: usize = 100_000;

pub fn accepts(terms: &Terms, ignore_case: bool, output: &Data) -> io::Result<bool> {
    for terms in [&terms.as_written].into_iter().chain(&terms.as_lists) {
        if find_terms(terms, ignore_case, output)?.count == terms.len() {
            return Ok(true);
        }
    }
    Ok(false)
}

/// How many of the first terms an output has in their order.
struct Found {
    count: usize,
    /// The offset in the output of the last of those terms.
    last_offset: Option<u64>,
}

fn find_terms(terms: &[Term], ignore_case: bool, output: &Data) -> io::Result<Found> {
    let mut found = Found { count: 0, last_offset: None };
    let mut scanner = Scanner::new(output)?;
    let mut key = Vec::new();
    while let Some(next_term) = terms.get(found.count)
        && let Some(item) = scanner.next_item()?
    {
        let wanted_kind = if next_term.is_number { ItemKind::Number } else { ItemKind::Word };
        if item.kind != wanted_kind {
            continue;
        }
        item.write_key(ignore_case, &mut key);
        let count = found.count + usize::from(*key == *next_term.key);
        let count = count.max(count_with_list(terms, found.count, item).unwrap_or(0));
        if count > found.count {
            found = Found { count, last_offset: Some(item.offset) };
        }
    }
    Ok(found)
}

/// Reads a number such as `100,200` as a list, which only counts if the answer has all of it.
/// Returns how many terms have then been found, given that `count` had been found before.
fn count_with_list(terms: &[Term], count: usize, item: Item) -> Option<usize> {
    let parts = list_parts(item.text)?;
    let keys: Vec<Vec<u8>> = parts.map(|text| Item { text, ..item }.key(false)).collect();
    // The first numbers of the list may have been found once already, earlier in the output.
    let starts = (count + 1).saturating_sub(keys.len())..=count;
    let has_list_at = |&start: &usize| {
        let expected = terms[start..].iter().take(keys.len()).map(|term| &*term.key);
        expected.eq(keys.iter().map(Vec::as_slice))
    };
    starts.rev().find(has_list_at).map(|start| start + keys.len())
}

/// Describes an output that `accepts` has rejected.
pub fn explain(
    terms: &Terms,
    ignore_case: bool,
    output: &Data,
    answer: &Data,
) -> io::Result<Judgement> {
    let terms = &terms.as_written;
    let found = find_terms(terms, ignore_case, output)?;
    let missing = &terms[found.count];
    let similar = most_similar(missing, found.last_offset, output)?;
    let rows = output_rows(output, similar.as_ref().map(|similar| similar.offset))?;

    let mut message = format!("did not find {}", quoted(&missing.text));
    match terms[..found.count].last() {
        Some(last) => message += &format!(" after {}", quoted(&last.text)),
        None if rows.is_empty() => message += ", as the output is empty",
        None => message += " in the output",
    }
    if let Some(similar) = similar {
        message += &format!("; {}", similar.remark());
    }
    let diff = [vec![answer_row(answer, missing.offset)?], rows].concat();
    Ok(Judgement { diff, ..Judgement::new(Verdict::WrongAnswer, message) })
}

/// How an item of the output resembles a missing term. An earlier variant explains more.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Likeness {
    OtherCase,
    TooEarly,
    PartOfWord,
    /// Both are numbers, and they differ by this much if their signs are ignored.
    Number(f64),
}

struct Similar {
    likeness: Likeness,
    text: Vec<u8>,
    offset: u64,
}

impl Similar {
    fn remark(&self) -> String {
        let text = quoted(&self.text);
        match self.likeness {
            Likeness::OtherCase => format!("there is {text}, but letter case counts"),
            Likeness::TooEarly => format!("there is an earlier {text}, but the order counts"),
            Likeness::PartOfWord => format!("there is {text}, but only a whole word counts"),
            Likeness::Number(_) => format!("the nearest number is {text}"),
        }
    }
}

/// Returns the item of `output` that was most probably meant to be `missing`. `last_found` is the
/// offset of the term before it.
fn most_similar(
    missing: &Term,
    last_found: Option<u64>,
    output: &Data,
) -> io::Result<Option<Similar>> {
    let kind = if missing.is_number { ItemKind::Number } else { ItemKind::Word };
    let missing_key = Item { kind, text: &missing.text, offset: 0 }.key(true);
    let missing_size = approximate_value(&missing.text).abs();
    let mut best: Option<Similar> = None;
    let mut scanner = Scanner::new(output)?;
    for _ in 0..MAX_ITEMS_TO_EXPLAIN {
        let Some(item) = scanner.next_item()? else { break };
        if item.kind != kind || Some(item.offset) == last_found {
            continue;
        }
        let key = item.key(true);
        let is_early = Some(item.offset) < last_found;
        let likeness = if key == missing_key {
            if is_early { Likeness::TooEarly } else { Likeness::OtherCase }
        } else if is_early {
            continue;
        } else if missing.is_number {
            Likeness::Number((approximate_value(item.text).abs() - missing_size).abs())
        } else if missing_key.len() > 1 && memmem::find(&key, &missing_key).is_some() {
            Likeness::PartOfWord
        } else {
            continue;
        };
        // Of two equally good items the later one is taken, as results come after prompts.
        if best.as_ref().is_none_or(|best| likeness <= best.likeness) {
            best = Some(Similar { likeness, text: item.text.to_vec(), offset: item.offset });
        }
    }
    // The nearest of only the first numbers would mislead.
    let has_seen_all = scanner.next_item()?.is_none();
    Ok(best.filter(|best| has_seen_all || !matches!(best.likeness, Likeness::Number(_))))
}
