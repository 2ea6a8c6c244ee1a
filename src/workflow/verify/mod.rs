//! Regression-tests a problem: its inputs, reference, checker, labelled solutions and time limit.

mod inputs;
mod probes;
mod timing;

use std::time::Duration;

use super::generate::{Change, refresh};
use crate::judge::{Judge, Jury, Plan, Role};
use crate::model::{Error, Result, Source, SubmissionResult, Verdict};
use crate::problem::{Answer, Problem, Recipe, Selection, Solution, Test};

/// Scores in labels are typed with two decimals at most.
const SCORE_TOLERANCE: f64 = 0.01;

#[derive(Default)]
pub struct Verified {
    pub time_limit: Duration,
    /// Present when the limit is too close to some solution.
    pub suggested_time_limit: Option<Duration>,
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

    /// A program of the problem's own that fails is a finding. Tells whether all went well.
    fn note_fault(&mut self, outcome: Result<()>) -> Result<bool> {
        match outcome {
            Err(Error::Fault(fault)) => self.errors.push(fault.to_string()),
            other => return other.map(|()| true),
        }
        Ok(false)
    }
}

pub fn verify(
    judge: &Judge,
    mut problem: Problem,
    selection: &Selection,
    fail_fast: bool,
) -> Result<Verified> {
    let mut verified = Verified {
        time_limit: problem.limits.time,
        tests: selection.apply(&problem)?.len(),
        ..Verified::default()
    };
    // A missing toolchain is the machine's fault, and no finding about the problem.
    own_programs(&problem)
        .iter()
        .try_for_each(|source| judge.builder.missing_toolchain(source).map_or(Ok(()), Err))?;
    let has_inputs = verified.note_fault(judge.make_inputs(&mut problem, selection))?;
    verified.warnings.extend(problem.warnings.iter().map(ToString::to_string));
    let jury = Jury::new(judge, &problem);
    if !has_inputs
        || !verified.note_fault(jury.assemble(&[
            Role::Checker,
            Role::Interactor,
            Role::Validator,
        ]))?
    {
        return Ok(verified);
    }
    let chosen = selection.apply(&problem)?;
    inputs::verify(&jury, &chosen, &mut verified)?;
    let (answered, reference_time) = verify_reference(&jury, &chosen, &mut verified)?;
    let tests: Vec<&Test> = answered
        .iter()
        .filter(|test| test.answer.data().is_some() || !problem.needs_answers())
        .collect();
    probes::verify(&jury, &tests, &mut verified)?;

    let plan = Plan {
        tests: &tests,
        complete: tests.len() == problem.tests.len(),
        fail_fast,
        ..Plan::default()
    };
    for solution in &problem.solutions {
        let outcome = verify_solution(&jury, solution, plan).map_err(|error| match error {
            Error::Invalid(_) => solution.place.mark(error),
            other => other,
        })?;
        verified.solutions.push(Labelled { solution: solution.clone(), outcome });
    }
    if plan.complete {
        timing::verify(&problem, reference_time, &mut verified);
    }
    if problem.reference.is_none() && problem.solutions.is_empty() {
        verified.warnings.push("there is no reference and no solution, so nothing was run".into());
    }
    Ok(verified)
}

fn own_programs(problem: &Problem) -> Vec<&Source> {
    let generators = problem.tests.iter().filter_map(|test| match &test.recipe {
        Some(Recipe::Program { generator, seed: 1 }) => Some(&generator.source),
        _ => None,
    });
    Role::ALL.iter().filter_map(|role| role.source(problem)).chain(generators).collect()
}

/// Gives the tests back with the reference's answers where they had none, and the reference's
/// longest time, without its language's factor.
fn verify_reference<'a>(
    jury: &'a Jury<'a>,
    tests: &[&Test],
    verified: &mut Verified,
) -> Result<(Vec<Test>, Duration)> {
    let Jury { judge, problem, .. } = *jury;
    let mut answered: Vec<Test> = tests.iter().copied().cloned().collect();
    if problem.reference.is_none() {
        return jury
            .require_answers(Plan { tests, ..Plan::default() })
            .map(|()| (answered, Duration::ZERO));
    }
    if !verified.note_fault(jury.assemble(&[Role::Reference]))? {
        return Ok((answered, Duration::ZERO));
    }
    let outcomes = judge.share(
        format!("solving {}", problem.id),
        tests,
        || jury.juror(judge.is_crowded(tests.len())),
        |juror, _, test| refresh(juror, test),
        |_| false,
    )?;
    let slowest = outcomes.iter().map(|refreshed| refreshed.cpu).max().unwrap_or_default();
    for (test, refreshed) in answered.iter_mut().zip(outcomes) {
        let name = &test.name;
        match refreshed.change {
            Change::Kept => {}
            Change::Added => test.answer = refreshed.answer,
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
    Ok((answered, slowest.div_f64(problem.time_factor(jury.program(Role::Reference)?.language()))))
}

fn verify_solution<'a>(jury: &'a Jury<'a>, solution: &Solution, plan: Plan) -> Result<Outcome> {
    if let Some(missing) = jury.judge.builder.missing_toolchain(&solution.source) {
        return Ok(Outcome::Skipped(missing.to_string()));
    }
    if plan.tests.is_empty() {
        return Ok(Outcome::Skipped("no test has an answer".into()));
    }
    let stretch = !plan.fail_fast && solution.expect.contains(&Verdict::TimeLimit);
    // The first failure decides a verdict, but a score takes every test.
    let plan = Plan { fail_fast: plan.fail_fast && solution.score.is_none(), stretch, ..plan };
    let result = jury.judge(&solution.file, &solution.source, plan)?;
    let verdict_holds = match solution.expect[..] {
        [] => !matches!(result.verdict, Verdict::JudgeError | Verdict::CompileError),
        _ => solution.expect.contains(&result.verdict),
    };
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
