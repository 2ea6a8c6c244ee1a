//! Runs a problem's function tests on a program that defines nothing. That shows which calls are
//! broken, and which pass without any work, as one does that only reaches the language's library.

use std::sync::Arc;

use super::calls::languages_with_calls;
use super::compile::{CompiledSubmission, compile_for_tests};
use super::job::Job;
use super::prepared::PreparedProblem;
use super::recorded_tests::is_reusable;
use super::run_keys::{blame_key, keys_for_language};
use super::sanity_checks::own_correct_programs;
use super::submission_run::{JudgeOptions, judge_compiled};
use crate::language::Language;
use crate::model::{Digest, Result, TestResult};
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
            tests = reuse_or_judge(job, &on_calls, language)?;
        }
        trials.push(EmptyProgramTrial {
            language: language.name.clone(),
            has_correct_program,
            tests,
        });
    }
    Ok(trials)
}

/// Most of the work is in compilations that fail, and the cache does not keep those. So the results
/// are also recorded all together, under a key that is known without compiling.
fn reuse_or_judge(
    job: &Job,
    problem: &PreparedProblem,
    language: &Language,
) -> Result<Vec<TestResult>> {
    let definition = problem.definition();
    let selected = empty_program(definition, language);
    let Some(records) = problem.records() else { return judge(job, problem, &selected) };
    let names: Vec<&String> = problem.tests().iter().map(|test| &test.name).collect();
    let key = Digest::of_key(&(
        job.engine.builder.fingerprint(&selected)?,
        keys_for_language(job, problem, Some(&language.id))?,
        blame_key(job, problem, language)?,
        names,
    ));
    if let Some(tests) = records.store.get::<Vec<TestResult>>(key) {
        records.count_reused(tests.len());
        return Ok(tests);
    }
    let tests = judge(job, problem, &selected)?;
    let time_limit = definition.limits_for_language(Some(&language.id), definition.limits).time;
    let are_reusable = tests.iter().all(|test| is_reusable(test, time_limit));
    records.store.set(key, are_reusable.then_some(&tests));
    Ok(tests)
}

fn judge(
    job: &Job,
    problem: &PreparedProblem,
    selected: &SelectedProgram,
) -> Result<Vec<TestResult>> {
    let build =
        compile_for_tests(job, selected, problem.definition(), problem.unreadable_folders())?;
    let compiled = CompiledSubmission::new("", selected, Choice::FIRST, build)?;
    Ok(judge_compiled(&job.without_events(), problem, &compiled, JudgeOptions::default())?.tests)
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
