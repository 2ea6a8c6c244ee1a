//! The checker `numbers`, which compares the last numbers of the output with those of the answer.

use std::collections::VecDeque;
use std::io;

use super::item::ItemKind;
use super::number::{list_parts, plain_number};
use super::rows::{answer_row, output_rows};
use super::scanner::Scanner;
use super::terms::{Term, Terms};
use crate::check::excerpt::quoted;
use crate::check::tolerance::Tolerance;
use crate::model::{Data, Judgement, Verdict, count_of};

/// The message says so if the right numbers are followed by up to this many others.
const MAX_SURPLUS_NUMBERS: usize = 8;
/// A message lists all the numbers of an answer that has at most this many.
const MAX_LISTED_NUMBERS: usize = 4;

#[derive(Default)]
pub struct OutputNumber {
    pub text: Vec<u8>,
    offset: u64,
    is_too_long: bool,
}

/// Returns the last `count` numbers of `output`, or all of them if it has fewer.
pub fn last_numbers(output: &Data, count: usize) -> io::Result<Vec<OutputNumber>> {
    let mut numbers: VecDeque<OutputNumber> = VecDeque::new();
    let mut scanner = Scanner::new(output)?;
    while let Some(item) = scanner.next_item()? {
        let is_too_long =
            item.kind == ItemKind::TooLong && item.text.iter().any(u8::is_ascii_digit);
        if item.kind != ItemKind::Number && !is_too_long {
            continue;
        }
        // The memory of the oldest number is used again, which makes a long output much faster.
        let oldest = if numbers.len() == count { numbers.pop_front() } else { None };
        let mut text = oldest.unwrap_or_default().text;
        text.clear();
        text.extend_from_slice(item.text);
        numbers.push_back(OutputNumber { text, offset: item.offset, is_too_long });
    }
    Ok(numbers.into())
}

pub fn accepts(terms: &Terms, tolerance: Tolerance, output: &Data) -> io::Result<bool> {
    let count = terms.as_lists.as_ref().unwrap_or(&terms.as_written).len();
    let numbers = last_numbers(output, count)?;
    Ok(ends_with_terms(&numbers, terms, tolerance))
}

fn ends_with_terms(numbers: &[OutputNumber], terms: &Terms, tolerance: Tolerance) -> bool {
    // The lists are never split on both sides, or `2,500` would be within 1 of `1,500`.
    ends_with(numbers, &terms.as_written, tolerance, true)
        || terms.as_lists.as_ref().is_some_and(|terms| ends_with(numbers, terms, tolerance, false))
}

/// With `splits_lists`, a number of the output such as `100,200` may stand for two terms.
fn ends_with(
    numbers: &[OutputNumber],
    mut terms: &[Term],
    tolerance: Tolerance,
    splits_lists: bool,
) -> bool {
    for number in numbers.iter().rev() {
        let Some((last, earlier)) = terms.split_last() else { break };
        if number.is_too_long {
            return false;
        }
        if is_close(&number.text, last, tolerance) {
            terms = earlier;
            continue;
        }
        let Some(parts) = list_parts(&number.text).filter(|_| splits_lists) else { return false };
        let parts: Vec<&[u8]> = parts.collect();
        let Some(start) = terms.len().checked_sub(parts.len()) else { return false };
        if !parts.iter().zip(&terms[start..]).all(|(part, term)| is_close(part, term, tolerance)) {
            return false;
        }
        terms = &terms[..start];
    }
    terms.is_empty()
}

fn is_close(number: &[u8], term: &Term, tolerance: Tolerance) -> bool {
    let number = plain_number(number);
    *number == *term.key || tolerance.accepts(&number, &term.key)
}

/// Describes an output that `accepts` has rejected.
pub fn explain(
    terms: &Terms,
    tolerance: Tolerance,
    output: &Data,
    answer: &Data,
) -> io::Result<Judgement> {
    let expected = &terms.as_written;
    let numbers = last_numbers(output, expected.len() + MAX_SURPLUS_NUMBERS)?;
    let last = &numbers[numbers.len().saturating_sub(expected.len())..];
    let is_wrong = |(number, term): (&OutputNumber, &Term)| {
        number.is_too_long || !is_close(&number.text, term, tolerance)
    };
    let first_wrong = last.iter().zip(expected).position(is_wrong).unwrap_or(0);
    let is_complete = last.len() == expected.len();
    let rows = output_rows(output, is_complete.then(|| last[first_wrong].offset))?;

    let wanted = match expected.len() {
        1 => format!("the last number should be {}", quoted(&expected[0].text)),
        ..=MAX_LISTED_NUMBERS => {
            format!(
                "the last numbers should be {}",
                listed(expected.iter().map(|term| &*term.text))
            )
        }
        count if is_complete => {
            let term = quoted(&expected[first_wrong].text);
            format!("number {} of the last {count} should be {term}", first_wrong + 1)
        }
        count => format!("the output should end with {count} numbers"),
    };
    let found = match last.len() {
        0 if rows.is_empty() => "the output is empty".to_owned(),
        0 => "the output has no number".to_owned(),
        count if !is_complete => format!("the output has only {}", count_of(count, "number")),
        2..=MAX_LISTED_NUMBERS => {
            format!("they are {}", listed(last.iter().map(|number| &*number.text)))
        }
        _ => format!("it is {}", quoted(&last[first_wrong].text)),
    };
    let mut message = format!("{wanted}, but {found}");
    let mut earlier_ends = (1..numbers.len()).rev().take(MAX_SURPLUS_NUMBERS);
    if earlier_ends.any(|end| ends_with_terms(&numbers[..end], terms, tolerance)) {
        message += "; the right result comes earlier, but no other number may follow it";
    }
    let shown_term = &expected[if is_complete { first_wrong } else { 0 }];
    let diff = [vec![answer_row(answer, shown_term.offset)?], rows].concat();
    Ok(Judgement { diff, ..Judgement::new(Verdict::WrongAnswer, message) })
}

fn listed<'a>(numbers: impl Iterator<Item = &'a [u8]>) -> String {
    numbers.map(quoted).collect::<Vec<_>>().join(" ")
}
