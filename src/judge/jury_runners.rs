//! Runs a problem's checkers, interactor and validators on one thread.

use std::collections::HashMap;

use super::job::Job;
use super::jury_programs::{Role, jury_limits};
use super::prepared::PreparedProblem;
use super::protocol;
use super::runner::{FinishedRun, RunInput, Runner};
use super::verdict::Author;
use crate::input_format::ReachedBounds;
use crate::model::{CheckResult, Context, Data, Result};
use crate::problem::{Checker, Problem, TestCase};

pub enum Validity {
    Valid {
        /// The bounds of the input format that the input reaches.
        reached: ReachedBounds,
        /// A warning, if the input has extra white space.
        whitespace_warning: Option<String>,
    },
    /// The input is invalid, for this reason.
    Invalid(String),
    /// A validator failed, with this message, so the input may or may not be valid.
    Unknown(String),
}

pub struct JuryRunners<'a> {
    job: &'a Job,
    problem: &'a PreparedProblem,
    runners: HashMap<Role, Runner<'a>>,
}

impl<'a> JuryRunners<'a> {
    pub fn new(job: &'a Job, problem: &'a PreparedProblem) -> Self {
        Self { job, problem, runners: HashMap::new() }
    }

    pub fn definition(&self) -> &'a Problem {
        self.problem.definition()
    }

    /// Returns the runner for the program in `role`, and creates it on first use.
    pub fn runner(&mut self, role: Role) -> Result<&mut Runner<'a>> {
        let program = self.problem.program(role)?;
        let definition = self.definition();
        Ok(self.runners.entry(role).or_insert_with(|| {
            let mut limits = jury_limits(definition);
            if role == Role::Interactor {
                // The interactor must be able to wait for a solution in the slowest language.
                let max_factor = definition.time_factors.values().copied().fold(1.0, f64::max);
                let solution_wall = definition.reference_limits.wall().mul_f64(max_factor);
                limits.wall = Some(solution_wall + limits.time);
            }
            Runner::new(self.job, program, limits, Author::Jury)
        }))
    }

    /// Checks a complete output with the built-in comparison, or with every checker program.
    pub fn check(&mut self, case: TestCase, output: &Data) -> Result<CheckResult> {
        let checker = &self.definition().checker;
        if let Checker::Missing(error) = checker {
            return Err(error.clone());
        }
        if let Some(comparison) = checker.comparison(case.settings) {
            return comparison
                .check(case.input, output, case.answer.unwrap_or(&"".into()))
                .or_system_error(|| "cannot check the output");
        }
        let mut combined = CheckResult::accepted();
        for index in 0..checker.programs().len() {
            let (checked, _) = self.run_checker(index, case, output, Vec::new())?;
            if checked.verdict.is_failure() {
                return Ok(checked);
            }
            combined = CheckResult { points: combined.points.or(checked.points), ..checked };
        }
        Ok(combined)
    }

    /// Runs one checker program. `kept_files` are the files that it left in an earlier pass.
    pub fn run_checker(
        &mut self,
        index: usize,
        case: TestCase,
        output: &Data,
        kept_files: Vec<(String, Data)>,
    ) -> Result<(CheckResult, FinishedRun)> {
        let protocol = self.definition().checker.programs()[index].protocol;
        let input = protocol::run_input(protocol, case, Some(output), kept_files);
        let run = self.runner(Role::Checker(index))?.run(&input)?;
        Ok((protocol::read_result("checker", protocol, case.settings.scale, &run)?, run))
    }

    /// Checks an input against the input format, and then against each validator.
    pub fn validate(&mut self, case: TestCase) -> Result<Validity> {
        let definition = self.definition();
        let mut validity =
            Validity::Valid { reached: ReachedBounds::default(), whitespace_warning: None };
        if let Some(declared) = &definition.input_format {
            let input = case.input.head(u64::MAX).or_system_error(|| "cannot read an input")?;
            match declared.format.validate(&input) {
                Ok(valid) => {
                    validity = Validity::Valid {
                        reached: valid.reached,
                        whitespace_warning: valid.whitespace_warning,
                    }
                }
                Err(reason) => return Ok(Validity::Invalid(reason)),
            }
        }
        let validations = case.settings.validations.clone().unwrap_or_else(|| {
            (0..definition.validators.len()).map(|index| (index, Vec::new())).collect()
        });
        for (index, arguments) in validations {
            if self.problem.why_validator_is_skipped(index).is_some() {
                continue;
            }
            let files = Some(case.settings.files.clone()).filter(|files| !files.is_empty());
            let input = RunInput { arguments, files, ..RunInput::with_stdin(case.input) };
            let run = self.runner(Role::Validator(index))?.run(&input)?;
            match protocol::read_validation(definition.validators[index].program.protocol, &run) {
                Ok(None) => {}
                Ok(Some(reason)) => return Ok(Validity::Invalid(reason)),
                Err(failure) => return Ok(Validity::Unknown(failure)),
            }
        }
        Ok(validity)
    }
}
