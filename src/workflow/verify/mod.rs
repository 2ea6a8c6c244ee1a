//! Regression-tests a problem: its inputs, reference, checker, labelled solutions and time limit.

mod inputs;
mod labels;
mod probes;
mod solutions;
mod timing;

use std::time::Duration;

use super::generate::{Change, refresh};
use crate::judge::{Judge, Jury, Plan, Role};
use crate::model::{Error, Result, Source, SubmissionResult};
use crate::problem::{Answer, Checker, InputRecipe, Problem, Solution, Test, TestFilter};

#[derive(Default)]
pub struct Verified {
    pub time_limit: Duration,
    /// How it came about, if it was not stated.
    pub time_limit_origin: Option<String>,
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
        /// What the label expected, if it does not hold.
        complaint: Option<String>,
    },
}

impl Labelled {
    pub fn is_wrong(&self) -> bool {
        matches!(self.outcome, Outcome::Judged { complaint: Some(_), .. })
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
    problem: Problem,
    selection: &TestFilter,
    fail_fast: bool,
) -> Result<Verified> {
    let folder = format!("{}/", problem.folder.display());
    let mut verified = examine(judge, problem, selection, fail_fast)?;
    // The report is about this one folder, which for a zip is in the cache.
    let reasons =
        verified.solutions.iter_mut().filter_map(|labelled| match &mut labelled.outcome {
            Outcome::Skipped(reason) => Some(reason),
            Outcome::Judged { .. } => None,
        });
    for text in verified.errors.iter_mut().chain(&mut verified.warnings).chain(reasons) {
        *text = text.replace(&folder, "");
    }
    Ok(verified)
}

fn examine(
    judge: &Judge,
    mut problem: Problem,
    selection: &TestFilter,
    fail_fast: bool,
) -> Result<Verified> {
    let mut verified = Verified {
        time_limit: problem.limits.time,
        tests: selection.apply(&problem)?.len(),
        ..Verified::default()
    };
    Jury::new(judge, &problem).require_known_languages()?;
    // A missing toolchain is the machine's fault, and no finding about the problem.
    own_programs(&problem)
        .iter()
        .try_for_each(|source| judge.builder.missing_toolchain(source).map_or(Ok(()), Err))?;
    if let Checker::Missing(Error::Invalid(lost)) = &problem.checker {
        verified
            .errors
            .push(format!("{}, so outputs are only compared with the answers", lost.message));
        problem.checker = Checker::Default;
    }
    let has_inputs = verified.note_fault(judge.make_inputs(&mut problem, selection))?;
    verified.warnings.extend(problem.warnings.iter().map(ToString::to_string));
    verified.warnings.extend(problem.verify_warnings.iter().cloned());
    if !has_inputs
        || !verified
            .note_fault(Jury::new(judge, &problem).assemble(|role| role != Role::Reference))?
    {
        return Ok(verified);
    }
    let timed = judge.settle_time_limit(&mut problem)?;
    (verified.time_limit, verified.time_limit_origin) =
        (problem.limits.time, problem.time_limit_origin.clone());
    let jury = Jury::new(judge, &problem);
    let chosen = selection.apply(&problem)?;
    inputs::verify(&jury, &chosen, &mut verified)?;
    let (answered, reference_time) = verify_reference(&jury, &chosen, &mut verified)?;
    let tests: Vec<&Test> = answered
        .iter()
        .filter(|test| test.answer.data().is_some() || !problem.needs_answers())
        .collect();
    probes::verify(&jury, &tests, &mut verified)?;

    let complete = tests.len() == problem.tests.len();
    solutions::verify(
        &jury,
        Plan { tests: &tests, complete, ..Plan::default() },
        fail_fast,
        timed,
        &mut verified,
    )?;
    if complete {
        timing::verify(&problem, reference_time, !fail_fast, &mut verified);
    }
    if problem.reference.is_none() && problem.solutions.is_empty() {
        verified.warnings.push("there is no reference and no solution, so nothing was run".into());
    }
    Ok(verified)
}

fn own_programs(problem: &Problem) -> Vec<&Source> {
    let generators = problem.tests.iter().filter_map(|test| match &test.recipe {
        Some(InputRecipe::Program { generator, seed: 1, .. }) => Some(&generator.source),
        _ => None,
    });
    let needed = Role::all(problem).into_iter().filter(|(role, _)| !role.is_optional(problem));
    needed.map(|(_, source)| source).chain(generators).collect()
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
    if !verified.note_fault(jury.assemble(|role| role == Role::Reference))? {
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
