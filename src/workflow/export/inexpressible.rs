//! Finds the features of a problem that other judges' formats have no place for, and reports them.

use crate::judge::Job;
use crate::model::{Diagnostic, Error, Event, count_of};
use crate::problem::{Problem, Test};

/// Returns a reason for each feature that changes verdicts and that no plain judge has.
pub fn in_any_format(problem: &Problem) -> Vec<String> {
    let mut reasons = Vec::new();
    reasons.extend(on_tests(problem, "a `call`", |test| test.test_settings.call.is_some()));
    let named_files: Vec<&str> =
        problem.io.input.iter().chain(&problem.io.output).map(String::as_str).collect();
    if !named_files.is_empty() {
        reasons.push(format!("`io` names files for the program ({})", named_files.join(", ")));
    }
    reasons
}

/// Returns a reason for each thing besides its input that a test gives to the program.
pub fn arguments_and_files(problem: &Problem) -> Vec<String> {
    let arguments = on_tests(problem, "`args`", |test| !test.test_settings.arguments.is_empty());
    let files = on_tests(problem, "`data_files`", |test| !test.test_settings.files.is_empty());
    arguments.into_iter().chain(files).collect()
}

/// Returns a reason for each setting that holds for one language only.
pub fn language_settings(problem: &Problem) -> Vec<String> {
    let mut reasons = Vec::new();
    for (language, _) in problem.time_factors.iter().filter(|(_, factor)| **factor != 1.0) {
        reasons.push(format!("{language} has a `time_factor`"));
    }
    for (language, _) in problem.build_rules.flags.iter().filter(|(_, flags)| !flags.is_empty()) {
        reasons.push(format!("{language} has compiler `flags`"));
    }
    reasons
}

/// If any tests have `feature`, returns a sentence that names the first and counts the others.
pub fn on_tests(
    problem: &Problem,
    feature: &str,
    has_feature: impl Fn(&Test) -> bool,
) -> Option<String> {
    let mut tests = problem.tests.iter().filter(|test| has_feature(test));
    let first = &tests.next()?.name;
    Some(match tests.count() {
        0 => format!("test {first} has {feature}"),
        others => format!("test {first} and {} have {feature}", count_of(others, "other test")),
    })
}

/// Returns the error that names all the `reasons` why the problem cannot be exported as `kind`.
pub fn refusal(problem_id: &str, kind: &str, reasons: &[String]) -> Error {
    Error::invalid(format!("{problem_id} cannot be exported to {kind}: {}", reasons.join("; ")))
}

pub fn warn(job: &Job, message: impl Into<String>) {
    job.emit(Event::warning(Diagnostic::new(message)));
}
