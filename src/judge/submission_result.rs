//! Puts a submission's result together from the results of its tests.

use super::grader::run_grader;
use super::job::Job;
use super::jury_programs::{Role, jury_limits};
use super::prepared::PreparedProblem;
use super::run_keys::grader_key;
use super::runner::Runner;
use super::score::{Score, score};
use super::scoring_rules::scoring_rules;
use super::verdict::Author;
use crate::model::{Compilation, Digest, Result, SubmissionResult, TestResult, Verdict};
use crate::problem::Test;

/// Makes a submission's result from its compilation and one result for each of the problem's tests.
pub fn score_submission(
    job: &Job,
    problem: &PreparedProblem,
    name: &str,
    digest: Option<Digest>,
    compilation: &Compilation,
    mut tests: Vec<TestResult>,
) -> Result<SubmissionResult> {
    let definition = problem.definition();
    for (test, result) in problem.tests().iter().zip(&mut tests) {
        add_feedback_rules(test, result)?;
    }
    let score = score_with_grader(job, problem, &tests)?;
    let (verdict, points) = if !compilation.succeeded {
        (Verdict::CompileError, Some(0.0))
    } else if score.verdict == Verdict::JudgeError || score.first_missing_test.is_some() {
        (score.verdict, None)
    } else {
        (score.verdict, Some(score.points))
    };
    Ok(SubmissionResult {
        format: SubmissionResult::FORMAT,
        problem: definition.id.clone(),
        submission: name.to_owned(),
        submission_digest: digest,
        compilation: compilation.clone(),
        verdict,
        score: points.filter(|_| problem.has_all_tests()),
        max_score: definition.max_score(),
        grader_fault: score.fault,
        limits: definition.limits_for_language(compilation.language.as_deref(), definition.limits),
        sandbox: job.sandbox_level()?.name().into(),
        scoring: scoring_rules(definition, problem.tests()),
        groups: score.groups,
        tests,
    })
}

/// Adds to a result what `redact` needs to know of its test. A result may be stored, or shared with
/// a hidden test, so it does not come with that.
pub(super) fn add_feedback_rules(test: &Test, result: &mut TestResult) -> Result<()> {
    if test.sample {
        result.secrets = test.presentation.secrets()?;
    }
    let is_own_failure = result.verdict.is_failure() && result.verdict != Verdict::JudgeError;
    result.hint = test.hint.clone().filter(|_| is_own_failure);
    result.feedback = test.feedback;
    Ok(())
}

pub(super) fn score_with_grader(
    job: &Job,
    problem: &PreparedProblem,
    results: &[TestResult],
) -> Result<Score> {
    let definition = problem.definition();
    score(definition, results, &|arguments, members| {
        let grader = problem.program(Role::Grader)?;
        problem.resources.grader_replies.ask(arguments, members, |input| {
            let mut runner = Runner::new(job, grader, jury_limits(definition), Author::Jury);
            let mut run = || run_grader(&mut runner, arguments, input);
            let Some(records) = problem.records() else { return run() };
            records.reuse_or_run(grader_key(job, problem, arguments, input)?, run, Result::is_ok)
        })
    })
}
