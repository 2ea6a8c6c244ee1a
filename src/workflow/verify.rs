//! Regression-tests a problem: its reference, its answers and its labelled solutions.

use std::time::Duration;

use super::generate::{Change, refresh};
use crate::judge::{Judge, Jury, Plan};
use crate::model::{Error, Result, SubmissionResult, Verdict};
use crate::problem::{Answer, Problem, Selection, Solution, Test};

/// Scores in labels are typed with two decimals at most.
const SCORE_TOLERANCE: f64 = 0.01;

pub struct Verified {
    pub time_limit: Duration,
    pub tests: usize,
    pub errors: Vec<String>,
    pub warnings: Vec<String>,
    pub solutions: Vec<Labelled>,
}

pub struct Labelled {
    pub solution: Solution,
    pub outcome: Outcome,
}

pub enum Outcome {
    /// With the reason.
    Skipped(String),
    Judged {
        result: Box<SubmissionResult>,
        as_labelled: bool,
    },
}

impl Labelled {
    pub fn is_wrong(&self) -> bool {
        matches!(self.outcome, Outcome::Judged { as_labelled: false, .. })
    }
}

impl Verified {
    pub fn is_ok(&self) -> bool {
        self.errors.is_empty() && !self.solutions.iter().any(Labelled::is_wrong)
    }
}

pub fn verify(
    judge: &Judge,
    problem: &Problem,
    selection: &Selection,
    fail_fast: bool,
) -> Result<Verified> {
    let chosen = selection.apply(problem)?;
    let jury = Jury::new(judge, problem);
    let mut verified = Verified {
        time_limit: problem.limits.time,
        tests: chosen.len(),
        errors: Vec::new(),
        warnings: problem.warnings.iter().map(ToString::to_string).collect(),
        solutions: Vec::new(),
    };
    let answered = verify_reference(&jury, &chosen, &mut verified)?;
    let tests: Vec<&Test> = answered.iter().filter(|test| test.answer.data().is_some()).collect();
    let plan = Plan {
        tests: &tests,
        complete: tests.len() == problem.tests.len(),
        fail_fast,
        live: false,
    };
    for solution in &problem.solutions {
        let outcome = verify_solution(&jury, solution, plan).map_err(|error| match error {
            Error::Invalid(_) => solution.place.mark(error),
            other => other,
        })?;
        verified.solutions.push(Labelled { solution: solution.clone(), outcome });
    }
    if problem.reference.is_none() && problem.solutions.is_empty() {
        verified.warnings.push("there is no reference and no solution, so nothing was run".into());
    }
    Ok(verified)
}

/// Gives the tests back, with the reference's answers where they had none.
fn verify_reference<'a>(
    jury: &'a Jury<'a>,
    tests: &[&Test],
    verified: &mut Verified,
) -> Result<Vec<Test>> {
    let Jury { judge, problem, .. } = *jury;
    let mut answered: Vec<Test> = tests.iter().copied().cloned().collect();
    let Some(reference) = &problem.reference else {
        jury.require_answers(Plan { tests, complete: false, fail_fast: false, live: false })?;
        return Ok(answered);
    };
    judge.builder.missing_toolchain(reference).map_or(Ok(()), Err)?;
    if let Err(Error::Fault(failure)) = jury.reference() {
        verified.errors.push(failure.to_string());
        return Ok(answered);
    }
    let outcomes = judge.share(
        format!("solving {}", problem.id),
        tests,
        || jury.juror(judge.is_crowded(tests.len())),
        |juror, _, test| refresh(juror, test),
        |_| false,
    )?;
    for (test, (change, answer)) in answered.iter_mut().zip(outcomes) {
        let name = &test.name;
        match change {
            Change::Kept => {}
            Change::Added => test.answer = answer,
            Change::Failed(cause) => verified.errors.push(format!("test {name}: {cause}")),
            Change::Replaced(cause) => {
                let kind =
                    if matches!(test.answer, Answer::Written(_)) { "written" } else { "stored" };
                verified.errors.push(format!(
                    "test {name}: the reference disagrees with the {kind} answer: {cause}"
                ));
            }
        }
    }
    Ok(answered)
}

fn verify_solution<'a>(jury: &'a Jury<'a>, solution: &Solution, plan: Plan) -> Result<Outcome> {
    if let Some(missing) = jury.judge.builder.missing_toolchain(&solution.source) {
        return Ok(Outcome::Skipped(missing.to_string()));
    }
    if plan.tests.is_empty() {
        return Ok(Outcome::Skipped("no test has an answer".into()));
    }
    // The first failure decides a verdict, but a score takes every test.
    let plan = Plan { fail_fast: plan.fail_fast && solution.score.is_none(), ..plan };
    let result = jury.judge(&solution.file, &solution.source, plan)?;
    let verdict_holds = result.verdict != Verdict::JudgeError
        && (solution.expect.is_empty() || solution.expect.contains(&result.verdict));
    let score_holds = solution
        .score
        .zip(result.score)
        .is_none_or(|(label, score)| (label - score).abs() <= SCORE_TOLERANCE);
    let is_open =
        if verdict_holds { solution.score.is_some() } else { result.verdict == Verdict::Accepted };
    if is_open && !plan.complete {
        return Ok(Outcome::Skipped(
            "its label is for all the tests, and these do not decide it".into(),
        ));
    }
    Ok(Outcome::Judged { result: result.into(), as_labelled: verdict_holds && score_holds })
}
