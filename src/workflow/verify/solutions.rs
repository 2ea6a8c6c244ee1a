//! Judges the labelled solutions, in parallel, and compares each result with its label.

use super::findings::{SolutionOutcome, Verified, VerifiedSolution};
use super::labels::{KnownResults, LabelStatus};
use crate::judge::{
    CompiledSubmission, Job, JudgeOptions, PreparedProblem, StopPolicy, compile_jury_solution,
    judge_compiled, require_toolchain,
};
use crate::model::units::rounded;
use crate::model::{Error, Result, Stage, SubmissionResult, TestResult, Verdict, truncated};
use crate::problem::Solution;
use crate::submission::SelectedProgram;

/// `problem` has the tests to judge on. `as_prepared` has the results from deriving the time limit,
/// which save running those solutions again.
pub fn check(
    job: &Job,
    problem: &PreparedProblem,
    as_prepared: &PreparedProblem,
    fail_fast: bool,
    verified: &mut Verified,
) -> Result<()> {
    let definition = problem.definition();
    let verify_one = |(): &mut (), solution: &Solution| {
        let earlier =
            if problem.has_all_tests() { as_prepared.timing_results(&solution.file) } else { &[] };
        let outcome = match compile_or_skip(job, problem, solution)? {
            Ok(compiled) => judge_solution(job, problem, solution, &compiled, earlier, fail_fast)?,
            Err(reason) => SolutionOutcome::Skipped(reason),
        };
        let mut group_labels = Vec::new();
        if let SolutionOutcome::Judged { result, .. } = &outcome {
            let has_all_tests = problem.has_all_tests();
            let known = KnownResults { result, newer_tests: &[], has_all_tests };
            group_labels = known.group_labels(&solution.expectations);
        }
        Ok(VerifiedSolution { solution: solution.clone(), outcome, group_labels })
    };
    let stage = Stage::JudgingSolutions { problem: definition.id.clone() };
    verified.solutions = job.run_stage(stage, &definition.solutions, || (), verify_one)?;

    let solutions = &verified.solutions;
    let results = || solutions.iter().filter_map(VerifiedSolution::result);
    verified.errors.extend(results().filter_map(ignored_judge_error));
    verified.warnings.extend(common_failure(solutions));
    verified.warnings.extend(results().find_map(score_above_maximum));
    verified.warnings.extend(solutions.iter().filter_map(ignored_failure));
    if let Some((language, substitute)) = &definition.build_rules.substitute
        && results().any(|result| result.compilation.language.as_deref() == Some(language.as_str()))
        && !job.is_installed(substitute)
    {
        verified.warnings.push(format!(
            "{substitute} is not installed, so {language} solutions may be slower than their labels assume"
        ));
    }
    Ok(())
}

/// Compiles a solution. The inner error is the reason why it is skipped.
fn compile_or_skip(
    job: &Job,
    problem: &PreparedProblem,
    solution: &Solution,
) -> Result<Result<CompiledSubmission, String>> {
    if let Some(reason) = &solution.skip_reason {
        return Ok(Err(reason.clone()));
    }
    if let Err(missing) = require_toolchain(job, &solution.source) {
        return Ok(Err(missing.to_string()));
    }
    if problem.tests().is_empty() {
        return Ok(Err("no test has an answer".into()));
    }
    match compile_jury_solution(job, problem, solution) {
        // A package's C# or Haskell is often for a newer compiler, or for libraries that are not here.
        Ok(compiled) if solution.is_discovered && is_unbuilt_secondary(&compiled) => {
            let error = first_error(&compiled.build.compilation.log);
            Ok(Err(format!("this machine's toolchain does not compile it: {error}")))
        }
        Ok(compiled) => Ok(Ok(compiled)),
        Err(Error::Invalid(cause)) if solution.is_discovered => Ok(Err(cause.message)),
        Err(error @ Error::Invalid(_)) => Err(error.at_span(&solution.place)),
        Err(error) => Err(error),
    }
}

fn is_unbuilt_secondary(compiled: &CompiledSubmission) -> bool {
    compiled.build.program.is_none()
        && matches!(&compiled.selected, Some(SelectedProgram::Sources(sources)) if sources.language.secondary)
}

/// Returns the line of a compiler's messages that says most, as the reason for a skip is one line.
fn first_error(log: &str) -> String {
    let with_error = log.lines().find(|line| line.to_lowercase().contains("error"));
    truncated(with_error.or(log.lines().next()).unwrap_or_default().trim(), 200)
}

fn judge_solution(
    job: &Job,
    problem: &PreparedProblem,
    solution: &Solution,
    compiled: &CompiledSubmission,
    earlier: &[TestResult],
    fail_fast: bool,
) -> Result<SolutionOutcome> {
    let has_all_tests = problem.has_all_tests();
    let label = &solution.expectations;
    let status = |result: &SubmissionResult| {
        KnownResults { result, newer_tests: &[], has_all_tests }.status_of(label)
    };
    let options = JudgeOptions {
        stop: if fail_fast { StopPolicy::FailFast } else { StopPolicy::RunAll },
        stored: earlier,
        allows_extra_time: !fail_fast && solution.expects_time_limit(),
        // A correct solution is stopped at the limit, so a busy machine may have caused its `TLE`.
        repeats_recorded_timeouts: solution.is_correct(),
        ..JudgeOptions::default()
    };
    let mut result = judge_compiled(job, problem, compiled, options)?;
    // Some labels are about more than the verdict, such as a score, so they need more tests.
    if fail_fast && status(&result) == LabelStatus::Undecided {
        let next_test = |newer_tests: &[TestResult]| {
            KnownResults { result: &result, newer_tests, has_all_tests }.next_test_to_run(label)
        };
        let stop = StopPolicy::SkipTo(&next_test);
        let options = JudgeOptions { stop, stored: &result.tests, ..options };
        result = judge_compiled(job, problem, compiled, options)?;
    }
    let mismatch = match status(&result) {
        LabelStatus::Holds => None,
        LabelStatus::Fails(expected) => Some(expected),
        LabelStatus::Undecided if has_all_tests => Some("expected it to get a score".into()),
        LabelStatus::Undecided => {
            let reason = "its label is for all the tests, and these do not decide it";
            return Ok(SolutionOutcome::Skipped(reason.into()));
        }
    };
    Ok(SolutionOutcome::Judged { result: result.into(), mismatch })
}

/// A package's groups can ignore a test, so a judge error there would not show in the verdict.
fn ignored_judge_error(result: &SubmissionResult) -> Option<String> {
    if result.verdict == Verdict::JudgeError {
        return None;
    }
    let test = result.tests.iter().find(|test| test.verdict == Verdict::JudgeError)?;
    Some(format!("test {}, for {}: {}", test.name, result.submission, test.message))
}

/// Solutions that were written independently seldom have the same bug. So if all the accepted ones
/// fail in the same way, this returns a warning that the problem itself is probably wrong.
fn common_failure(solutions: &[VerifiedSolution]) -> Option<String> {
    let failure_of = |solution: &VerifiedSolution| {
        let result = solution.result().filter(|_| solution.breaks_label())?;
        let verdicts =
            std::iter::once(result.verdict).chain(result.tests.iter().map(|test| test.verdict));
        verdicts.into_iter().find(|verdict| verdict.is_failure())
    };
    let mut correct: Vec<&VerifiedSolution> = solutions.iter().collect();
    correct.retain(|found| found.solution.is_correct() && found.result().is_some());
    let first = correct.first()?;
    let verdict = failure_of(first)?;
    // A single solution is only enough in a package, whose author is known to have tested it.
    let is_enough = correct.len() > 1 || first.solution.is_discovered;
    if !is_enough || correct.iter().any(|solution| failure_of(solution) != Some(verdict)) {
        return None;
    }
    let suspects = match verdict {
        Verdict::TimeLimit | Verdict::MemoryLimit | Verdict::OutputLimit => "its limits",
        Verdict::CompileError => "the files that it adds to solutions",
        Verdict::RuntimeError => "its inputs",
        _ => "its answers, and whether a checker or a tolerance is missing",
    };
    Some(format!(
        "every accepted solution fails with {verdict}, so the package itself is the likely cause; see {suspects}"
    ))
}

/// A package's grader can accept a solution that fails some tests. Its label then holds, but the
/// author probably did not intend that.
fn ignored_failure(solution: &VerifiedSolution) -> Option<String> {
    if !solution.solution.is_correct() || solution.breaks_label() {
        return None;
    }
    let result = solution.result()?;
    let test = result.deciding_test().filter(|test| test.verdict != Verdict::Partial)?;
    Some(format!(
        "{} is labelled as accepted, but gets {} on test {}",
        result.submission, test.verdict, test.name
    ))
}

fn score_above_maximum(result: &SubmissionResult) -> Option<String> {
    let score = result.score?;
    let max_score = result.max_score.filter(|max_score| score > max_score + 1e-6)?;
    Some(format!(
        "{} scores {}, though the most is said to be {}",
        result.submission,
        rounded(score, 2),
        rounded(max_score, 2)
    ))
}
