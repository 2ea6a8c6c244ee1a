//! The problem's own side of judging: its reference, checker, interactor and validator.

use std::sync::OnceLock;
use std::time::Duration;

use super::runner::{Call, Runner, usage};
use super::{Judge, protocol};
use crate::input_format::Reached;
use crate::model::units::{GIB, MIB};
use crate::model::{Checked, Context, Data, Error, Files, Limits, Result, Source, Usage, Verdict};
use crate::problem::{NamedFiles, Problem, Protocol};
use crate::program::{Build, Program, SOLVER_REJECTS_INPUT};
use crate::sandbox::Ending;

/// The least time that the setter's own programs get.
const DELEGATE_TIME: Duration = Duration::from_secs(10);

/// Builds the problem's programs when they are first needed.
pub struct Jury<'a> {
    pub judge: &'a Judge<'a>,
    pub problem: &'a Problem,
    programs: [OnceLock<Result<Program>>; 4],
}

#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    Reference,
    Checker,
    Interactor,
    Validator,
}

impl Role {
    pub const ALL: [Self; 4] = [Self::Reference, Self::Checker, Self::Interactor, Self::Validator];

    fn name(self) -> &'static str {
        ["reference", "checker", "interactor", "validator"][self as usize]
    }

    pub fn source(self, problem: &Problem) -> Option<&Source> {
        match self {
            Self::Reference => problem.reference.as_ref(),
            Self::Checker => problem.checker.comparison().err().map(|checker| &checker.source),
            Self::Interactor => {
                problem.interactor.as_ref().map(|interactor| &interactor.program.source)
            }
            Self::Validator => problem.validator.as_ref().map(|validator| &validator.source),
        }
    }
}

/// The reference gave no answer that can be used.
#[derive(Clone, Debug)]
pub struct ReferenceFailure {
    pub message: String,
    pub verdict: Verdict,
    /// A built-in solver found the input outside the constraints.
    pub rejected_input: bool,
}

impl From<ReferenceFailure> for Error {
    /// For an input that the user gave.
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
        reached: Reached,
        untidy: Option<String>,
    },
    Invalid(String),
    /// The validator failed, so nothing is known.
    Unknown(String),
}

impl<'a> Jury<'a> {
    pub fn new(judge: &'a Judge<'a>, problem: &'a Problem) -> Self {
        Self { judge, problem, programs: Default::default() }
    }

    /// Builds a solution, with the files that the problem adds to one.
    pub fn build_solution(&self, source: &Source) -> Result<Build> {
        let (problem, builder) = (self.problem, self.judge.builder);
        for id in problem.include.keys().chain(problem.time_factors.keys()) {
            builder.require_language(id).map_err(|error| error.about(&problem.id))?;
        }
        let included = problem.include.clone();
        match source {
            Source::Files(files) => self.build(&Source::Files(Files { included, ..files.clone() })),
            other => self.build(other),
        }
    }

    /// No program can read the problem's files, but for those that it is given.
    fn build(&self, source: &Source) -> Result<Build> {
        self.judge.builder.build(source, std::slice::from_ref(&self.problem.folder))
    }

    /// Builds a program of the setter's, which must compile.
    pub fn build_own(&self, role: &str, source: &Source) -> Result<Program> {
        let build = if role == Role::Reference.name() {
            self.build_solution(source)
        } else {
            self.build(source)
        }?;
        let said: Vec<&str> = build.log.lines().take(20).collect();
        build.program.ok_or_else(|| {
            Error::fault(format!("the {role} {source} does not compile:\n{}", said.join("\n")))
        })
    }

    pub fn program(&self, role: Role) -> Result<&Program> {
        let build = || {
            let source = role
                .source(self.problem)
                .map_or_else(|| self.problem.require_reference("to give the answer"), Ok)?;
            self.build_own(role.name(), source)
        };
        self.programs[role as usize].get_or_init(build).as_ref().map_err(Error::clone)
    }

    /// Builds those of `roles` that the problem has, so that a broken one shows before anything runs.
    pub fn assemble(&self, roles: &[Role]) -> Result<()> {
        roles
            .iter()
            .filter(|role| role.source(self.problem).is_some())
            .try_for_each(|&role| self.program(role).map(drop))
    }

    /// `limits`, with the time factor of the program's language.
    pub fn limits_for(&self, program: &Program, mut limits: Limits) -> Limits {
        limits.set_time(limits.time.mul_f64(self.problem.time_factor(program.language())));
        limits
    }

    /// For a checker, a validator or a generator.
    pub fn delegate_limits(&self) -> Limits {
        let Limits { time, memory, .. } = self.problem.reference_limits;
        let time = time.max(DELEGATE_TIME);
        Limits {
            time,
            wall: Some(time * 3 / 2),
            memory: memory.max(2 * GIB),
            output: Some(1024 * MIB),
            processes: Some(64),
        }
    }

    /// The jury's member on one worker thread.
    pub fn juror(&'a self, crowded: bool) -> Juror<'a> {
        Juror { jury: self, crowded, runners: Default::default() }
    }
}

pub struct Juror<'a> {
    pub(super) jury: &'a Jury<'a>,
    crowded: bool,
    runners: [Option<Runner<'a>>; 4],
}

impl<'a> Juror<'a> {
    pub fn problem(&self) -> &'a Problem {
        self.jury.problem
    }

    pub(super) fn runner(&mut self, role: Role) -> Result<&mut Runner<'a>> {
        let (jury, slot) = (self.jury, &mut self.runners[role as usize]);
        if let Some(runner) = slot {
            return Ok(runner);
        }
        let (program, problem, mut limits) =
            (jury.program(role)?, jury.problem, jury.delegate_limits());
        match role {
            Role::Reference => limits = jury.limits_for(program, problem.reference_limits),
            // It must outlast the slowest solution.
            Role::Interactor => {
                let slowest = problem.time_factors.values().copied().fold(1.0, f64::max);
                limits.wall = Some(problem.reference_limits.wall().mul_f64(slowest) + limits.time);
            }
            Role::Checker | Role::Validator => {}
        }
        Ok(slot.insert(Runner::new(jury.judge, program, limits, self.crowded)))
    }

    /// The reference's answer. `known` is an earlier answer, whose size sets the output limit.
    pub fn solve(
        &mut self,
        input: &Data,
        known: Option<&Data>,
    ) -> Result<Result<Solved, ReferenceFailure>> {
        let problem = self.jury.problem;
        let is_builtin = matches!(problem.reference, Some(Source::Builtin(_)));
        let io = if is_builtin { &NamedFiles::default() } else { &problem.io };
        self.runner(Role::Reference)?;
        let mut runner = self.runners[Role::Reference as usize]
            .take()
            .ok_or_else(|| Error::fault("lost the reference"))?;
        let trial = self.produce(&mut runner, io, input, known.unwrap_or(&"".into()), None)?;
        self.runners[Role::Reference as usize] = Some(runner);

        let rejected_input =
            is_builtin && trial.measured.ending == Ending::Exited(SOLVER_REJECTS_INPUT.into());
        let Checked { verdict, message, .. } = &trial.reading;
        let message = match verdict {
            _ if rejected_input => format!("the reference rejects the input{}", trial.last_words()),
            Verdict::Accepted => match self.flaw(input, &trial.output)? {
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

    pub fn check(&mut self, input: &Data, output: &Data, answer: &Data) -> Result<Checked> {
        match self.jury.problem.checker.comparison() {
            Ok(comparison) => {
                comparison.check(input, output, answer).or_fault(|| "cannot check the output")
            }
            Err(checker) => {
                let run = self.runner(Role::Checker)?.run(&protocol::call(
                    checker.protocol,
                    input,
                    Some(output),
                    answer,
                ))?;
                protocol::interpret("checker", checker.protocol, &run)
            }
        }
    }

    /// Why `answer` would not pass as an output, even against itself.
    pub fn flaw(&mut self, input: &Data, answer: &Data) -> Result<Option<String>> {
        if self
            .jury
            .problem
            .checker
            .comparison()
            .is_ok_and(|comparison| comparison.accepts_any_copy())
        {
            return Ok(None);
        }
        let checked = self.check(input, answer, answer)?;
        Ok((checked.verdict != Verdict::Accepted).then_some(checked.message))
    }

    /// Holds an input against the input format and the validator. A testlib validator is asked
    /// once for each of `groups`.
    pub fn validate(&mut self, input: &Data, groups: &[usize]) -> Result<Validity> {
        let problem = self.jury.problem;
        let (mut reached, mut untidy) = Default::default();
        if let Some(declaration) = &problem.input_format {
            match declaration
                .format
                .validate(&input.head(u64::MAX).or_fault(|| "cannot read an input")?)
            {
                Ok(valid) => (reached, untidy) = (valid.reached, valid.untidy),
                Err(cause) => return Ok(Validity::Invalid(cause)),
            }
        }
        if let Some(validator) = &problem.validator {
            let named = groups.iter().filter(|_| validator.protocol == Protocol::Testlib);
            let mut calls: Vec<Vec<String>> = named
                .map(|&group| vec!["--group".into(), problem.groups[group].name.clone()])
                .collect();
            calls.resize(calls.len().max(1), Vec::new());
            for arguments in calls {
                let run = self
                    .runner(Role::Validator)?
                    .run(&Call { arguments, ..Call::reading(input) })?;
                match protocol::objection(validator.protocol, &run) {
                    Ok(None) => {}
                    Ok(Some(objection)) => return Ok(Validity::Invalid(objection)),
                    Err(failure) => return Ok(Validity::Unknown(failure)),
                }
            }
        }
        Ok(Validity::Valid { reached, untidy })
    }
}
