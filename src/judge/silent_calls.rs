//! Finds function tests that check nothing: the call neither prints nor asserts, and the answer is
//! blank. A function with an empty body passes such a test.

use std::collections::HashSet;

use super::job::Job;
use crate::model::{Context, Data, Diagnostic, Event, Result};
use crate::problem::{Answer, Call, Problem, Test, TestCase, TestSettings};

/// A longer answer is taken not to be blank.
const MAX_BLANK_BYTES: u64 = 1024;
/// A call that has one of these words prints a result, or can fail because of one.
const CHECKING_WORDS: &str = "print println printf puts putchar cout stdout raise throw abort exit";
const PROBLEM: &str =
    "the call prints nothing and asserts nothing, so an empty function would pass";

/// Returns why the reference's `output` cannot become the answer of `case`, if it is blank.
pub fn why_output_checks_nothing(
    problem: &Problem,
    case: TestCase,
    output: &Data,
) -> Result<Option<String>> {
    let is_useless = case.answer.is_none() && checks_nothing(problem, case.settings, output)?;
    Ok(is_useless.then(|| {
        format!("{PROBLEM}; print its result, or write `output: \"\"` if it must print nothing")
    }))
}

/// Warns of each of `tests` that already has such an answer. A written one is in order if the same
/// function prints something in another test, as `countdown(3)` does beside `countdown(0)`.
pub fn warn_of_blank_answers<'a>(
    job: &Job,
    problem: &Problem,
    tests: impl Iterator<Item = &'a Test>,
) -> Result<()> {
    let mut printing = HashSet::new();
    for test in &problem.tests {
        if test.answer.data().map(is_blank).transpose()? != Some(true) {
            printing.extend(first_functions(test));
        }
    }
    for test in tests {
        let Some(answer) = test.answer.data() else { continue };
        let is_meant = matches!(test.answer, Answer::Written(_))
            && first_functions(test).iter().all(|function| printing.contains(function));
        if !is_meant && checks_nothing(problem, &test.test_settings, answer)? {
            job.emit(Event::warning(Diagnostic {
                message: format!("test {}: {PROBLEM}", test.name),
                location: test.place.location(),
                help: Some("print its result".into()),
            }));
        }
    }
    Ok(())
}

fn checks_nothing(problem: &Problem, settings: &TestSettings, answer: &Data) -> Result<bool> {
    let is_compared = problem.is_batch() && problem.checker.comparison(settings).is_some();
    let versions = settings.call.iter().flat_map(Call::versions);
    let has_silent_call = versions.map(|(_, statements)| statements).any(is_silent);
    Ok(is_compared && has_silent_call && is_blank(answer)?)
}

fn is_silent(statements: &str) -> bool {
    let mut words = statements.split(|letter: char| !letter.is_alphanumeric() && letter != '_');
    !words.any(|word| {
        word.starts_with("assert") || CHECKING_WORDS.split(' ').any(|known| known == word)
    })
}

fn is_blank(answer: &Data) -> Result<bool> {
    let start = answer.head(MAX_BLANK_BYTES).or_system_error(|| "cannot read an answer")?;
    Ok(answer.size() <= MAX_BLANK_BYTES && start.trim_ascii().is_empty())
}

/// Returns the text before the first parenthesis, in each language of the test's call.
fn first_functions(test: &Test) -> Vec<&str> {
    let versions = test.test_settings.call.iter().flat_map(Call::versions);
    versions.filter_map(|(_, statements)| statements.split('(').next()).collect()
}
