//! Runs a problem's checkers, interactor and validators on one thread.

use std::collections::HashMap;

use serde::{Deserialize, Serialize};

use super::forbidden::reject_forbidden;
use super::job::Job;
use super::jury_programs::{Role, jury_limits};
use super::prepared::PreparedProblem;
use super::protocol::{self, JuryCall};
use super::runner::{FinishedRun, RunInput, Runner};
use super::testlib;
use super::verdict::Author;
use crate::input_format::ReachedBounds;
use crate::model::{Context, Data, Judgement, Result, Verdict};
use crate::problem::{Checker, Problem, Protocol, TestCase};

#[derive(Serialize, Deserialize)]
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

impl Validity {
    fn without_findings() -> Self {
        Self::Valid { reached: ReachedBounds::default(), whitespace_warning: None }
    }
}

pub struct JuryRunners<'a> {
    job: &'a Job,
    problem: &'a PreparedProblem,
    runners: HashMap<Role, Runner<'a>>,
    /// What `asks_for_report` has found out so far.
    writes_report: HashMap<Role, bool>,
    /// Whether what is said in an interactive test is recorded while it is judged.
    pub records_conversations: bool,
}

impl<'a> JuryRunners<'a> {
    pub fn new(job: &'a Job, problem: &'a PreparedProblem) -> Self {
        Self {
            job,
            problem,
            runners: HashMap::new(),
            writes_report: HashMap::new(),
            records_conversations: false,
        }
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
                // The interactor must be able to wait for a submission in the slowest language.
                let max_factor = definition.time_factors.values().copied().fold(1.0, f64::max);
                let submission_wall = definition.reference_limits.wall().mul_f64(max_factor);
                limits.wall = Some(submission_wall + limits.time);
            }
            Runner::new(self.job, program, limits, Author::Jury)
        }))
    }

    /// Returns whether to ask the checker or the interactor in `role` for a testlib report.
    pub fn asks_for_report(&mut self, role: Role, protocol: Protocol) -> Result<bool> {
        if protocol == Protocol::Testlib && !self.writes_report.contains_key(&role) {
            let program = self.problem.resources.programs.selected(role)?;
            self.writes_report.insert(role, testlib::can_write_report(program)?);
        }
        Ok(self.writes_report.get(&role) == Some(&true))
    }

    /// Checks a complete output with the problem's checker, and for the test's forbidden texts.
    pub fn check(&mut self, case: TestCase, output: &Data) -> Result<Judgement> {
        reject_forbidden(self.ask_checker(case, output)?, case, output)
    }

    /// Checks a complete output with the built-in comparison, or with every checker program.
    fn ask_checker(&mut self, case: TestCase, output: &Data) -> Result<Judgement> {
        let checker = &self.definition().checker;
        if let Checker::Missing(error) = checker {
            return Err(error.clone());
        }
        if let Some(comparison) = checker.comparison(case.settings) {
            return comparison
                .check(case.input, output, case.answer.unwrap_or(&"".into()))
                .or_system_error(|| "cannot check the output");
        }
        let mut combined = Judgement::accepted();
        for index in 0..checker.programs().len() {
            let (checked, run) = self.run_checker(index, case, output, Vec::new())?;
            if self.definition().passes == 1 && run.file(protocol::NEXT_PASS_FILE)?.is_some() {
                let message = "the checker asks for another pass, but the problem has only one";
                return Ok(Judgement::new(Verdict::JudgeError, message));
            }
            if checked.verdict.is_failure() {
                return Ok(checked);
            }
            combined = Judgement { points: combined.points.or(checked.points), ..checked };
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
    ) -> Result<(Judgement, FinishedRun)> {
        let protocol = self.definition().checker.programs()[index].protocol;
        let role = Role::Checker(index);
        let asks_for_report = self.asks_for_report(role, protocol)?;
        let call = JuryCall { protocol, case, output: Some(output), kept_files, asks_for_report };
        let run = self.runner(role)?.run(&protocol::run_input(&call))?;
        Ok((protocol::read_result(&call, &run)?, run))
    }

    /// Checks an input against the input format, the conditions of its groups, and each validator.
    pub fn validate(&mut self, case: TestCase) -> Result<Validity> {
        let definition = self.definition();
        // The rules for inputs are not meant for a function test that has none.
        if case.settings.call.is_some() && case.input.size() == 0 {
            return Ok(Validity::without_findings());
        }
        let Some(declared) = &definition.input_format else { return self.run_validators(case) };
        let cancellation = Some(self.job.cancellation());
        let valid = match declared.format.validate(case.input, cancellation)? {
            Ok(valid) => valid,
            Err(reason) => return Ok(Validity::Invalid(reason)),
        };
        let groups = &case.settings.restricting_groups;
        if let Some(reason) = definition.why_not_in_groups(case.input, groups, cancellation)? {
            return Ok(Validity::Invalid(reason));
        }
        Ok(match self.run_validators(case)? {
            Validity::Valid { .. } => Validity::Valid {
                reached: valid.reached,
                whitespace_warning: valid.whitespace_warning,
            },
            other => other,
        })
    }

    /// Checks an input with each validator program.
    pub fn run_validators(&mut self, case: TestCase) -> Result<Validity> {
        let definition = self.definition();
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
        Ok(Validity::without_findings())
    }
}
