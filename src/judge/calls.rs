//! Finds the calls of a problem's function tests in the language of a submission.

use crate::language::{CallStyle, Language, Languages};
use crate::model::{Digest, Error, Feedback, Result};
use crate::problem::{Call, Problem, Test};
use crate::program::{Calls, defines_a_name_in, launchers_digest};
use crate::submission::SelectedProgram;

/// Returns the statements of `call` for a language, or for the one that it is a dialect of.
pub fn statements_for<'a>(call: &'a Call, language: &Language) -> Option<&'a str> {
    call.for_language(&language.id).or_else(|| call.for_language(&language.dialect_of))
}

/// Returns the problem's calls in `language`, or the explanation for a contestant that it has none.
pub fn calls_for<'a>(
    problem: &'a Problem,
    language: &Language,
    languages: &Languages,
) -> Result<(CallStyle, Calls<'a>), String> {
    let Some(style) = language.call_style.filter(|_| has_calls_for(problem, language)) else {
        let accepted = languages_with_calls(problem, languages);
        let names: Vec<&str> = accepted.iter().map(|language| language.name.as_str()).collect();
        return Err(format!(
            "this problem's tests call functions of the program, and there are no calls for {}; \
             it accepts {}",
            language.name,
            names.join(", ")
        ));
    };
    let mut calls = Calls::default();
    for test in &problem.tests {
        let Some(call) = &test.test_settings.call else {
            calls.has_other_tests = true;
            continue;
        };
        let list = if is_shown(test) { &mut calls.shown } else { &mut calls.hidden };
        list.extend(statements_for(call, language));
    }
    Ok((style, calls))
}

/// Returns the languages in which a submission to a problem with function tests can be judged.
pub fn languages_with_calls<'a>(problem: &Problem, languages: &'a Languages) -> Vec<&'a Language> {
    let mut all = languages.all();
    all.retain(|language| has_calls_for(problem, language));
    all
}

fn has_calls_for(problem: &Problem, language: &Language) -> bool {
    let Some(style) = language.call_style else { return false };
    let calls = || problem.tests.iter().filter_map(|test| test.test_settings.call.as_ref());
    let is_in_another_language = |call: &Call| match call {
        Call::Shared(statements) => !could_be_written_in(style, statements),
        Call::ByLanguage(_) => false,
    };
    let is_allowed = problem.build_rules.languages.as_ref().is_none_or(|allowed| {
        allowed.contains(&language.id) || allowed.contains(&language.dialect_of)
    });
    is_allowed
        && calls().any(|call| statements_for(call, language).is_some())
        && !calls().any(is_in_another_language)
}

/// A call that names no language is for all of them, unless the way that it prints shows which one
/// it is written in.
fn could_be_written_in(style: CallStyle, statements: &str) -> bool {
    let starts = || statements.split(['\n', ';', '{']).map(str::trim_start);
    let has_statement = |openings: &[&str]| {
        starts().any(|start| openings.iter().any(|opening| start.starts_with(opening)))
    };
    if has_statement(&["System.out."]) {
        style == CallStyle::Java
    } else if has_statement(&["std::", "cout <<", "cout<<"]) {
        style == CallStyle::Cpp
    } else if has_statement(&["printf(", "puts("]) {
        matches!(style, CallStyle::C | CallStyle::Cpp)
    } else if has_statement(&["print("]) && !statements.trim_end().ends_with([';', '}']) {
        style == CallStyle::Python
    } else {
        true
    }
}

/// Returns whether contestants may see the call of a test, and what their program prints in it.
fn is_shown(test: &Test) -> bool {
    test.sample || test.feedback == Feedback::Full
}

/// Fails if a call is empty, or is for a language that does not exist or has no function tests.
pub fn require_usable_calls(problem: &Problem, languages: &Languages) -> Result<()> {
    for test in &problem.tests {
        let Some(call) = &test.test_settings.call else { continue };
        check_call(call, languages).map_err(|error| error.at_span(&test.place))?;
    }
    if languages_with_calls(problem, languages).is_empty() {
        return Err(Error::invalid(format!(
            "the calls of {} suit no language that it allows",
            problem.id
        ))
        .help("write each call by language, as in `call: {python: ..., java: ...}`"));
    }
    Ok(())
}

fn check_call(call: &Call, languages: &Languages) -> Result<()> {
    let versions = call.versions();
    if versions.is_empty() || versions.iter().any(|(_, statements)| statements.trim().is_empty()) {
        return Err(Error::invalid("a `call` cannot be empty"));
    }
    for id in versions.into_iter().filter_map(|(id, _)| id) {
        languages.require_id(id)?;
        if languages.named(id)?.call_style.is_none() {
            return Err(Error::invalid(format!("`call` does not work in `{id}`"))
                .help("it works in `python`, `pypy`, `c`, `cpp` and `java`"));
        }
    }
    Ok(())
}

/// Returns a digest of all that function tests add to the build of a submission, if there are any.
pub fn calls_digest(problem: &Problem) -> Option<Digest> {
    problem.build_rules.has_calls.then(|| {
        let tests = problem.tests.iter().map(|test| (&test.test_settings.call, is_shown(test)));
        Digest::of_key(&(launchers_digest(), tests.collect::<Vec<_>>()))
    })
}

/// Returns whether a program defines any function or class that the problem's calls use.
pub fn defines_something_called(problem: &Problem, selected: &SelectedProgram) -> bool {
    let SelectedProgram::Sources(sources) = selected else { return false };
    let calls = problem.tests.iter().filter_map(|test| test.test_settings.call.as_ref());
    let statements: Vec<&str> =
        calls.filter_map(|call| statements_for(call, &sources.language)).collect();
    defines_a_name_in(sources, &statements)
}
