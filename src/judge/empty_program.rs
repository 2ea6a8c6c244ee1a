//! Runs a problem's function tests on a program that defines nothing. That shows which calls are
//! broken, and which pass without any work, as one does that only reaches the language's library.

use std::sync::Arc;

use super::calls::languages_with_calls;
use super::compile::{CompiledSubmission, compile_for_tests};
use super::job::Job;
use super::prepared::PreparedProblem;
use super::sanity_checks::own_correct_programs;
use super::submission_run::{JudgeOptions, judge_compiled};
use crate::language::Language;
use crate::model::{Result, TestResult};
use crate::problem::{Call, Problem};
use crate::submission::{Choice, ProgramFile, Relevance, SelectedProgram, SourceSet};

pub struct EmptyProgramTrial {
    /// The name of the language.
    pub language: String,
    /// Whether the problem has a reference or a correct solution in that language.
    pub has_correct_program: bool,
    /// The results of the function tests. There are none if the language is not installed.
    pub tests: Vec<TestResult>,
}

/// Makes a trial for each language that the problem's calls are known to be meant for.
pub fn try_calls_on_empty_programs(
    job: &Job,
    problem: &PreparedProblem,
) -> Result<Vec<EmptyProgramTrial>> {
    let definition = problem.definition();
    if !definition.build_rules.has_calls {
        return Ok(Vec::new());
    }
    let mut function_tests = problem.tests().to_vec();
    function_tests.retain(|test| test.test_settings.call.is_some());
    let on_calls = problem.with_some_tests(function_tests);
    let accepted = languages_with_calls(definition, job.languages()?);
    let is_one_style = accepted.iter().all(|other| other.call_style == accepted[0].call_style);

    let mut trials = Vec::new();
    for language in accepted {
        let has_correct_program = !own_correct_programs(job, problem, language)?.is_empty();
        let is_meant = is_named_by_a_call(definition, language)
            || (language.dialect_of.is_empty() && (has_correct_program || is_one_style));
        if !is_meant {
            continue;
        }
        let mut tests = Vec::new();
        if job.is_installed(&language.id) {
            let selected = empty_program(definition, language);
            let build =
                compile_for_tests(job, &selected, definition, problem.unreadable_folders())?;
            let compiled = CompiledSubmission::new("", &selected, Choice::FIRST, build)?;
            let options = JudgeOptions::default();
            tests = judge_compiled(&job.without_events(), &on_calls, &compiled, options)?.tests;
        }
        trials.push(EmptyProgramTrial {
            language: language.name.clone(),
            has_correct_program,
            tests,
        });
    }
    Ok(trials)
}

fn is_named_by_a_call(problem: &Problem, language: &Language) -> bool {
    problem.tests.iter().any(|test| {
        matches!(&test.test_settings.call, Some(Call::ByLanguage(calls)) if calls.contains_key(&language.id))
    })
}

fn empty_program(problem: &Problem, language: &Language) -> SelectedProgram {
    let file = ProgramFile {
        name: "empty".into(),
        content: Arc::default(),
        relevance: Relevance::Certain,
    };
    SelectedProgram::Sources(Arc::new(SourceSet {
        language: language.clone(),
        is_language_explicit: true,
        files: vec![file],
        rules: problem.build_rules.clone(),
        ..SourceSet::default()
    }))
}
