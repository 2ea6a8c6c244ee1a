//! The jury's member on one worker thread: it solves, checks and validates.

use std::collections::HashMap;
use std::collections::hash_map::Entry;

use super::runner::{Call, Execution, Runner, usage};
use super::{Jury, Role, protocol};
use crate::input_format::ReachedBounds;
use crate::model::{CheckResult, Context, Data, Error, Result, Source, Usage, Verdict};
use crate::problem::{Checker, NamedFiles, Problem, TestCase};
use crate::program::SOLVER_REJECTS_INPUT;
use crate::sandbox::Termination;

/// The reference gave no answer that can be used.
#[derive(Clone, Debug)]
pub struct ReferenceFailure {
    pub message: String,
    pub verdict: Verdict,
    /// A built-in solver found the input outside the constraints.
    pub rejected_input: bool,
}

impl From<ReferenceFailure> for Error {
    fn from(failure: ReferenceFailure) -> Self {
        match failure.rejected_input {
            true => Error::invalid(failure.message).help("`ojudge show` gives the constraints"),
            false => Error::fault(failure.message),
        }
    }
}

pub struct Solved {
    pub answer: Data,
    pub usage: Usage,
}

pub enum Validity {
    Valid {
        reached: ReachedBounds,
        untidy: Option<String>,
    },
    Invalid(String),
    /// The validator failed, so nothing is known.
    Unknown(String),
}

pub struct Juror<'a> {
    pub jury: &'a Jury<'a>,
    crowded: bool,
    runners: HashMap<Role, Runner<'a>>,
}

impl<'a> Juror<'a> {
    pub fn new(jury: &'a Jury<'a>, crowded: bool) -> Self {
        Self { jury, crowded, runners: HashMap::new() }
    }

    pub fn problem(&self) -> &'a Problem {
        self.jury.problem
    }

    pub(super) fn runner(&mut self, role: Role) -> Result<&mut Runner<'a>> {
        let (jury, slot) = match self.runners.entry(role) {
            Entry::Occupied(runner) => return Ok(runner.into_mut()),
            Entry::Vacant(slot) => (self.jury, slot),
        };
        let (program, problem, mut limits) =
            (jury.program(role)?, jury.problem, jury.delegate_limits());
        match role {
            Role::Reference => limits = jury.limits_for(program, problem.reference_limits),
            // It must outlast the slowest solution.
            Role::Interactor => {
                let slowest = problem.time_factors.values().copied().fold(1.0, f64::max);
                limits.wall = Some(problem.reference_limits.wall().mul_f64(slowest) + limits.time);
            }
            Role::Checker(_) | Role::Validator(_) | Role::Grader => {}
        }
        Ok(slot.insert(Runner::new(jury.judge, program, limits, self.crowded)))
    }

    /// The reference's answer. The size of an answer that the case has sets the output limit.
    pub fn solve(&mut self, case: TestCase) -> Result<Result<Solved, ReferenceFailure>> {
        let problem = self.jury.problem;
        let is_builtin = matches!(problem.reference, Some(Source::Builtin(_)));
        let io = if is_builtin { &NamedFiles::default() } else { &problem.io };
        self.runner(Role::Reference)?;
        let mut runner = self
            .runners
            .remove(&Role::Reference)
            .ok_or_else(|| Error::fault("lost the reference"))?;
        let trial = self.produce(&mut runner, io, case, None)?;
        self.runners.insert(Role::Reference, runner);

        let rejected_input =
            is_builtin && trial.measured.ending == Termination::Exited(SOLVER_REJECTS_INPUT.into());
        let CheckResult { verdict, message, .. } = &trial.reading;
        let message = match verdict {
            _ if rejected_input => format!("the reference rejects the input{}", trial.last_words()),
            Verdict::Accepted => match self.flaw(case, &trial.output)? {
                Some(flaw) => format!("the checker rejects the reference's own output: {flaw}"),
                None => {
                    return Ok(Ok(Solved { answer: trial.output, usage: usage(&trial.measured) }));
                }
            },
            Verdict::JudgeError => message.clone(),
            _ => format!("the reference failed with {verdict}: {message}{}", trial.last_words()),
        };
        Ok(Err(ReferenceFailure { message, verdict: *verdict, rejected_input }))
    }

    pub fn check(&mut self, case: TestCase, output: &Data) -> Result<CheckResult> {
        let (checker, nothing) = (&self.jury.problem.checker, "".into());
        if let Checker::Missing(error) = checker {
            return Err(error.clone());
        }
        if let Some(comparison) = checker.comparison(case.test_settings) {
            let checked = comparison.check(case.input, output, case.answer.unwrap_or(&nothing));
            return checked.or_system_error(|| "cannot check the output");
        }
        let mut checked = CheckResult::accepted();
        for index in 0..checker.programs().len() {
            let next = self.ask_checker(index, case, output, Vec::new())?.0;
            if next.verdict.is_failure() {
                return Ok(next);
            }
            checked = CheckResult { points: checked.points.or(next.points), ..next };
        }
        Ok(checked)
    }

    /// `kept` are files that it finds from an earlier pass.
    pub(super) fn ask_checker(
        &mut self,
        index: usize,
        case: TestCase,
        output: &Data,
        kept: Vec<(String, Data)>,
    ) -> Result<(CheckResult, Execution)> {
        let kind = self.jury.problem.checker.programs()[index].protocol;
        let run = self.runner(Role::Checker(index))?.run(&protocol::call(
            kind,
            case,
            Some(output),
            kept,
        ))?;
        Ok((protocol::interpret("checker", kind, case.test_settings.scale, &run)?, run))
    }

    /// Why `answer` would not pass as an output, even against itself.
    pub fn flaw(&mut self, case: TestCase, answer: &Data) -> Result<Option<String>> {
        let problem = self.jury.problem;
        let comparison = problem.checker.comparison(case.test_settings);
        if !problem.needs_answers()
            || comparison.is_some_and(|comparison| comparison.accepts_any_copy())
        {
            return Ok(None);
        }
        let checked = self.check(TestCase { answer: Some(answer), ..case }, answer)?;
        Ok((checked.verdict != Verdict::Accepted).then_some(checked.message))
    }

    /// Holds an input against the input format and the validators.
    pub fn validate(
        &mut self,
        TestCase { input, test_settings, .. }: TestCase,
    ) -> Result<Validity> {
        let problem = self.jury.problem;
        let (mut reached, mut untidy) = Default::default();
        if let Some(declaration) = &problem.input_format {
            match declaration
                .format
                .validate(&input.head(u64::MAX).or_system_error(|| "cannot read an input")?)
            {
                Ok(valid) => (reached, untidy) = (valid.reached, valid.whitespace_warning),
                Err(cause) => return Ok(Validity::Invalid(cause)),
            }
        }
        let plainly = || (0..problem.validators.len()).map(|index| (index, Vec::new())).collect();
        for (index, arguments) in test_settings.validations.clone().unwrap_or_else(plainly) {
            if self.jury.obstacle(index).is_some() {
                continue;
            }
            let files = Some(test_settings.files.clone()).filter(|files| !files.is_empty());
            let run = self.runner(Role::Validator(index))?.run(&Call {
                arguments,
                files,
                ..Call::reading(input)
            })?;
            match protocol::objection(problem.validators[index].program.protocol, &run) {
                Ok(None) => {}
                Ok(Some(objection)) => return Ok(Validity::Invalid(objection)),
                Err(failure) => return Ok(Validity::Unknown(failure)),
            }
        }
        Ok(Validity::Valid { reached, untidy })
    }
}
