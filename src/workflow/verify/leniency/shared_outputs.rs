//! Warns of tests that pass an output which is right for a test with a different answer.

use std::collections::BTreeMap;
use std::io;

use super::expectations::Expectations;
use super::right_outputs::RightOutput;
use crate::check::{AnswerIndex, ForbiddenTexts, LenientAnswer, LenientChecker, quoted};
use crate::judge::Job;
use crate::model::{Context, Data, Result, count_of};

const MAX_WARNINGS: usize = 3;
/// A short output is tried on at most this many answers, which are the likeliest to accept it.
const MAX_TRIES: u64 = 256;
/// A longer output is tried on fewer answers, so that about this many bytes are read for it.
const MAX_BYTES_READ: u64 = 256 << 10;
/// A longer answer is not suggested as a text to forbid.
const MAX_SUGGESTED_BYTES: u64 = 40;

pub fn warnings(
    job: &Job,
    expectations: &Expectations,
    outputs: &[RightOutput],
) -> Result<Vec<String>> {
    let cannot_compare = || "cannot compare the answers";
    let answers: Vec<&LenientAnswer> =
        expectations.distinct.iter().map(|expectation| &expectation.answer).collect();
    let index = AnswerIndex::new(&answers);
    // For each expectation that is too weak, the first output that shows it.
    let mut too_weak: BTreeMap<usize, &RightOutput> = BTreeMap::new();
    for output in outputs {
        job.cancellation().check()?;
        for passed in others_passed(expectations, &index, output).or_system_error(cannot_compare)? {
            too_weak.entry(passed).or_insert(output);
        }
    }

    let mut warnings = Vec::new();
    for (&passed, output) in too_weak.iter().take(MAX_WARNINGS) {
        let warning = describe(expectations, outputs, passed, output);
        warnings.push(warning.or_system_error(cannot_compare)?);
    }
    if too_weak.len() > MAX_WARNINGS {
        let count = count_of(too_weak.len() - MAX_WARNINGS, "more answer");
        warnings.push(format!("the same holds for {count}"));
    }
    Ok(warnings)
}

/// Returns the indexes of the expectations with another answer that `output` passes.
fn others_passed(
    expectations: &Expectations,
    index: &AnswerIndex,
    output: &RightOutput,
) -> io::Result<Vec<usize>> {
    let own = &expectations.distinct[output.expectation];
    let tries = MAX_TRIES.min(MAX_BYTES_READ / output.data.size().max(1));
    let mut passed = Vec::new();
    for candidate in index.candidates(&output.data, tries as usize)? {
        let other = &expectations.distinct[candidate];
        if other.accepts(&output.data)? && !other.has_same_answer(own)? {
            passed.push(candidate);
        }
    }
    Ok(passed)
}

fn describe(
    expectations: &Expectations,
    outputs: &[RightOutput],
    passed: usize,
    output: &RightOutput,
) -> io::Result<String> {
    let show = |data: &Data| data.head(u64::MAX).map(|text| quoted(text.trim_ascii()));
    let weak = &expectations.distinct[passed];
    let name = &weak.test.name;
    let remedy =
        match (expectations.checker, text_to_forbid(expectations, outputs, passed, output)?) {
            (LenientChecker::Numbers { .. }, _) => {
                "choose tests whose last numbers differ by more than the tolerance".to_owned()
            }
            (_, Some(text)) => format!("add `forbidden: [{text}]` to test {name}"),
            (_, None) => format!("give test {name} a fuller answer, or a `forbidden` text"),
        };
    Ok(format!(
        "{} ({}) also passes test {name}, whose answer is {}; {remedy}",
        output.describe(),
        show(&output.data)?,
        show(weak.answer.data())?,
    ))
}

/// Returns the answer that `output` is right for, written as YAML, if forbidding it would reject
/// `output` and nothing that is known to be right for the expectation at `passed`.
fn text_to_forbid(
    expectations: &Expectations,
    outputs: &[RightOutput],
    passed: usize,
    output: &RightOutput,
) -> io::Result<Option<String>> {
    let answer = expectations.distinct[output.expectation].answer.data();
    if answer.size() > MAX_SUGGESTED_BYTES {
        return Ok(None);
    }
    let text = String::from_utf8_lossy(answer.head(u64::MAX)?.trim_ascii()).into_owned();
    let forbidden = ForbiddenTexts::new([&text])?;
    let right = outputs.iter().filter(|right| right.expectation == passed).map(|right| &right.data);
    // A right program may repeat its input.
    for right in right.chain(&expectations.distinct[passed].test.input) {
        if forbidden.find(right)?.is_some() {
            return Ok(None);
        }
    }
    let is_plain = text.chars().all(|character| character.is_alphanumeric() || character == ' ');
    let as_yaml = if is_plain { text.clone() } else { serde_json::to_string(&text)? };
    Ok(forbidden.find(&output.data)?.map(|_| as_yaml))
}
