//! Chooses among programs that the ranking rules cannot tell apart, by running them on the samples.
//! The hidden tests are never used for this, or handing in several programs would raise a score.

use super::compile::{CompiledSubmission, compile_program};
use super::job::Job;
use super::prepared::PreparedProblem;
use super::run_tests::{JudgeOptions, judge_compiled};
use crate::model::{Error, Result, Verdict};
use crate::problem::Test;
use crate::submission::{Choice, Selection, TieBreak};

/// How well one candidate did on the samples. A greater value is better.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct SampleScore {
    passed: usize,
    compiles: bool,
}

/// Compiles the best candidate of `selection`. If several are tied and the problem has samples, it
/// compiles them all and returns the first of those that pass the most samples.
pub fn compile_best_candidate(
    job: &Job,
    problem: &PreparedProblem,
    name: &str,
    selection: &Selection,
) -> Result<CompiledSubmission> {
    let compile = |index: usize| {
        let selected = selection.best[index].program()?;
        let build = compile_program(job, selected, problem.hidden_folders())?;
        CompiledSubmission::new(name, selected, Choice { index, ..Choice::FIRST }, build)
    };
    if selection.best.len() == 1 {
        return compile(0);
    }
    let samples = usable_samples(problem);
    if samples.is_empty() {
        return compile(0);
    }
    let on_samples = problem.with_tests(samples, false);
    let mut tried = Vec::new();
    for index in 0..selection.best.len() {
        let compiled = compile(index)?;
        tried.push((try_on_samples(job, &on_samples, &compiled)?, compiled));
    }
    // The sort is stable, so candidates with the same score stay in alphabetical order.
    tried.sort_by_key(|(score, _)| std::cmp::Reverse(*score));
    let runner_up_score = tried[1].0;
    let (best_score, mut best) = tried.swap_remove(0);
    best.choice.tie_break = if best_score > runner_up_score {
        TieBreak::Samples
    } else if best_score.passed == on_samples.tests().len() {
        TieBreak::FirstToPassSamples
    } else {
        TieBreak::Alphabetical
    };
    Ok(best)
}

/// Returns the samples that can be judged as they are, whichever tests the client chose.
fn usable_samples(problem: &PreparedProblem) -> Vec<Test> {
    let definition = problem.definition();
    let is_usable = |test: &&Test| {
        test.input.is_some() && (test.answer.data().is_some() || !definition.needs_answers())
    };
    definition.tests.iter().filter(|test| test.sample).filter(is_usable).cloned().collect()
}

fn try_on_samples(
    job: &Job,
    on_samples: &PreparedProblem,
    compiled: &CompiledSubmission,
) -> Result<SampleScore> {
    let result =
        judge_compiled(&job.without_events(), on_samples, compiled, JudgeOptions::default())?;
    // A judge error must not be what makes a candidate lose.
    if let Some(test) = result.tests.iter().find(|test| test.verdict == Verdict::JudgeError) {
        return Err(Error::fault(format!("test {}: {}", test.name, test.message)));
    }
    let passed = result.tests.iter().filter(|test| test.verdict == Verdict::Accepted).count();
    Ok(SampleScore { passed, compiles: result.compilation.succeeded })
}
