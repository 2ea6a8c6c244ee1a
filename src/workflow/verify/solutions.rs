//! Judges the labelled solutions.

use super::labels::{Facts, Standing};
use super::{Labelled, Outcome, Verified};
use crate::judge::{Extent, Jury, Plan, Timed};
use crate::model::units::rounded;
use crate::model::{Error, Result, SubmissionResult, TestResult, Verdict};
use crate::problem::Solution;
use crate::program::Build;

/// `timed` has the results of solutions that have been run already.
pub fn verify<'a>(
    jury: &'a Jury<'a>,
    plan: Plan,
    fail_fast: bool,
    mut timed: Timed,
    verified: &mut Verified,
) -> Result<()> {
    let (problem, builder) = (jury.problem, jury.judge.builder);
    let skip_reason = |solution: &Solution| {
        let missing =
            || builder.missing_toolchain(&solution.source).map(|missing| missing.to_string());
        solution
            .skip_reason
            .clone()
            .or_else(missing)
            .or(plan.tests.is_empty().then(|| "no test has an answer".into()))
    };
    let excuses: Vec<Option<String>> = problem.solutions.iter().map(skip_reason).collect();
    let excused = || problem.solutions.iter().zip(&excuses);
    let runnable: Vec<&Solution> = excused()
        .filter(|(_, skip_reason)| skip_reason.is_none())
        .map(|(solution, _)| solution)
        .collect();
    let mut builds = jury.build_all(&runnable)?.into_iter();
    for (solution, skip_reason) in excused() {
        let build = skip_reason.is_none().then(|| builds.next()).flatten();
        let outcome = match build {
            None => Outcome::Skipped(skip_reason.clone().unwrap_or_default()),
            Some(Err(Error::Invalid(cause))) if solution.is_discovered => {
                Outcome::Skipped(cause.message)
            }
            Some(Err(error @ Error::Invalid(_))) => return Err(solution.place.mark(error)),
            Some(build) => {
                let is_whole = |tests: &Vec<_>| plan.complete && tests.len() == plan.tests.len();
                let earlier = &timed.remove(&solution.file).filter(is_whole).unwrap_or_default();
                judge(jury, solution, &build?, Plan { earlier, ..plan }, fail_fast)?
            }
        };
        verified.solutions.push(Labelled { solution: solution.clone(), outcome });
    }
    let unseen =
        judged(&verified.solutions).filter(|(_, result)| result.verdict != Verdict::JudgeError);
    let unseen = unseen.filter_map(|(_, result)| {
        let test = result.tests.iter().find(|test| test.verdict == Verdict::JudgeError)?;
        Some(format!("test {}, for {}: {}", test.name, result.submission, test.message))
    });
    verified.errors.extend(unseen.collect::<Vec<_>>());
    let warnings = [shared_failure(&verified.solutions), excess(&verified.solutions)];
    let partial: Vec<String> = judged(&verified.solutions).filter_map(shortfall).collect();
    verified.warnings.extend(warnings.into_iter().flatten().chain(partial));
    if let Some((usual, substitute)) = problem.build_rules.substitute
        && !builder.is_installed(substitute)
        && judged(&verified.solutions).any(|(_, result)| result.language.as_deref() == Some(usual))
    {
        verified.warnings.push(format!("{substitute} is not installed, so {usual} solutions may be slower than their labels assume"));
    }
    Ok(())
}

fn judge<'a>(
    jury: &'a Jury<'a>,
    solution: &Solution,
    build: &Build,
    plan: Plan,
    fail_fast: bool,
) -> Result<Outcome> {
    let standing = |result: &SubmissionResult, tests: &[TestResult]| {
        Facts { result, tests, complete: plan.complete }.standing(&solution.expectations)
    };
    let stretch = !fail_fast && solution.expected().contains(&Verdict::TimeLimit);
    let extent = if fail_fast { Extent::Verdict } else { Extent::Everything };
    let mut result = jury.judge_build(&solution.file, build, Plan { extent, stretch, ..plan })?;
    // Some labels say more than the verdict: a score, or what other tests get.
    if fail_fast && standing(&result, &[]) == Standing::Open {
        let is_decided = |tests: &[TestResult]| standing(&result, tests) != Standing::Open;
        let plan = Plan { extent: Extent::Until(&is_decided), earlier: &result.tests, ..plan };
        result = jury.judge_build(&solution.file, build, plan)?;
    }
    Ok(match standing(&result, &[]) {
        Standing::Holds => Outcome::Judged { result: result.into(), complaint: None },
        Standing::Fails(complaint) => {
            Outcome::Judged { result: result.into(), complaint: Some(complaint) }
        }
        Standing::Open if plan.complete => Outcome::Judged {
            result: result.into(),
            complaint: Some("expected it to get a score".into()),
        },
        Standing::Open => {
            Outcome::Skipped("its label is for all the tests, and these do not decide it".into())
        }
    })
}

fn judged(solutions: &[Labelled]) -> impl Iterator<Item = (&Labelled, &SubmissionResult)> {
    solutions.iter().filter_map(|labelled| match &labelled.outcome {
        Outcome::Judged { result, .. } => Some((labelled, &**result)),
        Outcome::Skipped(_) => None,
    })
}

/// Solutions that were written apart seldom share a bug.
fn shared_failure(solutions: &[Labelled]) -> Option<String> {
    let correct: Vec<_> =
        judged(solutions).filter(|(labelled, _)| labelled.solution.is_correct()).collect();
    let failure = |result: &SubmissionResult| {
        let is_failure = |verdict: &Verdict| verdict.is_failure();
        Some(result.verdict).filter(is_failure).or(result
            .tests
            .iter()
            .map(|test| test.verdict)
            .find(is_failure))
    };
    let (first, verdict) =
        correct.first().and_then(|(first, result)| Some((first, failure(result)?)))?;
    let are_alike = correct
        .iter()
        .all(|(labelled, result)| labelled.is_wrong() && failure(result) == Some(verdict));
    let suspects = match verdict {
        Verdict::TimeLimit | Verdict::MemoryLimit | Verdict::OutputLimit => "its limits",
        Verdict::CompileError => "the files that it adds to solutions",
        Verdict::RuntimeError => "its inputs",
        _ => "its answers, and whether a checker or a tolerance is missing",
    };
    (are_alike && (correct.len() > 1 || first.solution.is_discovered)).then(|| {
        format!("every accepted solution fails with {verdict}, so the package itself is the likely cause; see {suspects}")
    })
}

/// A grader can accept a solution that fails tests, and its label then holds.
fn shortfall((labelled, result): (&Labelled, &SubmissionResult)) -> Option<String> {
    let test = result.deciding_test().filter(|test| test.verdict != Verdict::Partial)?;
    (labelled.solution.is_correct() && !labelled.is_wrong()).then(|| {
        format!(
            "{} is labelled as accepted, but gets {} on test {}",
            result.submission, test.verdict, test.name
        )
    })
}

fn excess(solutions: &[Labelled]) -> Option<String> {
    judged(solutions).find_map(|(_, result)| {
        let (score, most) =
            result.score.zip(result.max_score).filter(|(score, most)| *score > most + 1e-6)?;
        let (score, most) = (rounded(score, 2), rounded(most, 2));
        Some(format!("{} scores {score}, though the most is said to be {most}", result.submission))
    })
}
