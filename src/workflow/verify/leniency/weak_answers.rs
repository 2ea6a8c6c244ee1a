//! Warns of answers that check less than they seem to.

use std::collections::{HashMap, HashSet};
use std::io;

use super::expectations::{Expectation, Expectations};
use super::right_outputs::RightOutput;
use crate::check::{LenientChecker, quoted};
use crate::model::count_of;

pub fn warning(expectations: &Expectations, outputs: &[RightOutput]) -> io::Result<Option<String>> {
    match expectations.checker {
        LenientChecker::Contains { .. } => ignored_punctuation(expectations),
        LenientChecker::Numbers { .. } => loose_whole_number(expectations),
        LenientChecker::Regex { .. } => Ok(untried_patterns(expectations, outputs)),
    }
}

/// Under `contains`, finds two answers that differ only in punctuation, as `A+` and `A-` do.
pub fn ignored_punctuation(expectations: &Expectations) -> io::Result<Option<String>> {
    if !matches!(expectations.checker, LenientChecker::Contains { .. }) {
        return Ok(None);
    }
    let mut first_by_letters = HashMap::new();
    for expectation in &expectations.distinct {
        let bytes = expectation.answer.data().head(u64::MAX)?;
        let text = String::from_utf8_lossy(&bytes).to_lowercase();
        let visible = text.chars().filter(|character| !character.is_whitespace());
        let (letters, punctuation): (String, String) =
            visible.partition(|character| character.is_alphanumeric());
        let shown = quoted(bytes.trim_ascii());
        let (first, first_punctuation, first_shown) = &*first_by_letters
            .entry(letters)
            .or_insert_with(|| (expectation, punctuation.clone(), shown.clone()));
        if *first_punctuation != punctuation && first.has_same_answer(expectation)? {
            return Ok(Some(format!(
                "`contains` ignores punctuation, so {first_shown} in test {} and {shown} in test {} \
                 are the same answer; to tell them apart, use the checker `regex`",
                first.test.name, expectation.test.name
            )));
        }
    }
    Ok(None)
}

/// Under `numbers`, finds a whole number whose tolerance is 1 or more.
fn loose_whole_number(expectations: &Expectations) -> io::Result<Option<String>> {
    for expectation in &expectations.distinct {
        if let Some((right, wrong)) = accepted_neighbour(expectation)? {
            return Ok(Some(format!(
                "{wrong} passes for {right} in test {}, as the tolerance is 1 or more there; \
                 for exact whole numbers, write `checker: {{kind: numbers, abs: 0}}`",
                expectation.test.name
            )));
        }
    }
    Ok(None)
}

/// Changes the answer's longest whole number by 1. If that still passes, returns both numbers.
fn accepted_neighbour(expectation: &Expectation) -> io::Result<Option<(String, String)>> {
    let mut answer = expectation.answer.data().head(u64::MAX)?;
    let is_in_item = |byte: &u8| byte.is_ascii_alphanumeric() || b".,^".contains(byte);
    let mut longest = 0..0;
    let mut start = 0;
    for item in answer.split(|byte| !is_in_item(byte)) {
        // A unit or punctuation may follow the number.
        let length = item.iter().rposition(u8::is_ascii_digit).map_or(0, |last| last + 1);
        let is_whole = item[..length].iter().all(|byte| byte.is_ascii_digit() || *byte == b',');
        if is_whole && length > longest.len() {
            longest = start..start + length;
        }
        start += item.len() + 1;
    }
    let right = quoted(&answer[longest.clone()]);
    let Some(digit) = answer[longest.clone()].last_mut() else { return Ok(None) };
    *digit = if *digit == b'9' { b'8' } else { *digit + 1 };
    let wrong = quoted(&answer[longest]);
    Ok(expectation.answer.accepts(&answer.into())?.then_some((right, wrong)))
}

/// Under `regex`, finds the answers for which no right output is known.
fn untried_patterns(expectations: &Expectations, outputs: &[RightOutput]) -> Option<String> {
    let has_program = outputs.iter().any(RightOutput::is_of_a_program);
    if expectations.distinct.len() < 2 || has_program {
        return None;
    }
    let tried: HashSet<usize> = outputs.iter().map(|output| output.expectation).collect();
    let first = (0..expectations.distinct.len()).find(|index| !tried.contains(index))?;
    Some(format!(
        "{} could not be compared with the others, such as that of test {}, as no output that \
         matches is known; list an accepted solution under `solutions`",
        count_of(expectations.distinct.len() - tried.len(), "answer"),
        expectations.distinct[first].test.name
    ))
}
