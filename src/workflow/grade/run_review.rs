//! Collects the reasons to look at a result that come from how the program behaved. In each case the
//! verdict follows the rules, but a teacher of beginners may well give another score.

use std::collections::{HashMap, HashSet};

use super::review::Concern;
use crate::check::{ForbiddenTexts, LenientChecker};
use crate::model::{Data, Digest, SubmissionResult, TestResult, Verdict};
use crate::problem::{Problem, Test};
use crate::submission::ProgramFile;

/// At most this many different answers are looked for in the outputs of one program.
const MAX_ANSWERS_TRIED: usize = 30;

/// `tests` are those of `result`, and `files` are the sources of its program.
pub fn concerns_about_runs(
    problem: &Problem,
    tests: &[Test],
    result: &SubmissionResult,
    files: &[ProgramFile],
) -> Vec<Concern> {
    let results = &result.tests;
    let mut reasons = vec![failure_after_right_output(results), several_scanners(results, files)];
    if let Some(checker) = problem.lenient_checker() {
        reasons.push(
            same_output(tests, results).or_else(|| answer_in_every_output(checker, tests, results)),
        );
        reasons.push(forbidden_prompt(tests, results));
    }
    reasons.into_iter().flatten().map(Concern::new).collect()
}

/// This is what `void main()`, a final "Press Enter to exit" and a wait for a certain key do.
fn failure_after_right_output(results: &[TestResult]) -> Option<String> {
    let mut failed = results.iter().filter(|test| test.verdict.is_failure()).peekable();
    let ending = match failed.peek()?.verdict {
        Verdict::TimeLimit => "did not end",
        _ => "ended with an error",
    };
    failed
        .all(|test| test.failed_after_right_output)
        .then(|| format!("every output was right, but the program then {ending}"))
}

/// The first `Scanner` takes all the input that is waiting. At a keyboard that is only one line.
fn several_scanners(results: &[TestResult], files: &[ProgramFile]) -> Option<String> {
    results.iter().find(|test| test.crash_kind.as_deref() == Some("NoSuchElementException"))?;
    let count_in =
        |file: &ProgramFile| memchr::memmem::find_iter(&file.content, "System.in").count();
    let reason = "the program has several Scanners for its input, which only works at a keyboard";
    (files.iter().map(count_in).sum::<usize>() > 1).then(|| reason.into())
}

fn answer_digest(test: &Test) -> Option<Digest> {
    test.answer.data()?.digest().ok()
}

fn same_output(tests: &[Test], results: &[TestResult]) -> Option<String> {
    let mut first_with_output: HashMap<Digest, &Test> = HashMap::new();
    for (test, result) in tests.iter().zip(results) {
        let Some(output) = result.output_digest.filter(|_| result.verdict == Verdict::Accepted)
        else {
            continue;
        };
        let first = *first_with_output.entry(output).or_insert(test);
        if answer_digest(first) != answer_digest(test) {
            let (first, second) = (&first.name, &test.name);
            return Some(format!(
                "the same output passed tests {first} and {second}, whose answers differ"
            ));
        }
    }
    None
}

/// A test, its result, and the program's output.
type KeptOutput<'a> = (&'a Test, &'a TestResult, &'a str);

/// Returns the tests whose outputs were short enough to be kept.
fn kept_outputs<'a>(tests: &'a [Test], results: &'a [TestResult]) -> Vec<KeptOutput<'a>> {
    let with_output =
        |(test, result): (_, &'a TestResult)| Some((test, result, result.short_output.as_deref()?));
    tests.iter().zip(results).filter_map(with_output).collect()
}

/// A prompt such as `Odd or even?` passes a test whatever the program goes on to print.
fn answer_in_every_output(
    checker: LenientChecker,
    tests: &[Test],
    results: &[TestResult],
) -> Option<String> {
    let outputs = kept_outputs(tests, results);
    let mut tried = HashSet::new();
    let passed = outputs.iter().filter(|(_, result, _)| result.verdict == Verdict::Accepted);
    for (test, ..) in
        passed.filter(|(test, ..)| tried.insert(answer_digest(test))).take(MAX_ANSWERS_TRIED)
    {
        let answer = checker.read_answer(test.answer.data()?).ok()?.ok()?;
        let passes = |output: &Data| {
            answer.accepts(output).is_ok_and(|accepts| accepts) && !has_forbidden_text(test, output)
        };
        if !outputs.iter().all(|(.., output)| passes(&Data::from(*output))) {
            continue;
        }
        // That is only the program's doing if the answer of another test would not pass this one.
        let should_fail = |other: &Test| {
            answer_digest(other) != answer_digest(test) && !other.answer.data().is_some_and(passes)
        };
        // A program that simply gives one answer every time fails the other tests, as it should.
        let is_in_prompt = prompt_of(&outputs).is_some_and(|prompt| passes(&prompt));
        let is_telling = |(other, result, _): &&KeptOutput| {
            should_fail(other) && (is_in_prompt || result.verdict == Verdict::Accepted)
        };
        if let Some((other, ..)) = outputs.iter().find(is_telling) {
            let (name, other) = (&test.name, &other.name);
            return Some(format!(
                "every output of the program would pass test {name}, even that for test {other}"
            ));
        }
    }
    None
}

fn has_forbidden_text(test: &Test, output: &Data) -> bool {
    let forbidden = ForbiddenTexts::new(&test.test_settings.forbidden);
    forbidden.and_then(|forbidden| forbidden.find(output)).is_ok_and(|found| found.is_some())
}

/// If a program's outputs differ, the text with which they all start is taken to be its prompt.
fn prompt_of(outputs: &[KeptOutput]) -> Option<Data> {
    let (.., first) = *outputs.first()?;
    let shared_length = |output: &str| {
        first.chars().zip(output.chars()).take_while(|(own, other)| own == other).count()
    };
    let differing = outputs.iter().filter(|(.., output)| *output != first);
    let length = differing.map(|(.., output)| shared_length(output)).min()?;
    Some(Data::from(first.chars().take(length).collect::<String>().as_str()))
}

fn forbidden_prompt(tests: &[Test], results: &[TestResult]) -> Option<String> {
    let outputs = kept_outputs(tests, results);
    let prompt = prompt_of(&outputs)?;
    let (test, ..) = outputs.iter().find(|(test, result, _)| {
        result.verdict == Verdict::WrongAnswer && has_forbidden_text(test, &prompt)
    })?;
    Some(format!("the program's prompt has a text that test {} forbids", test.name))
}
