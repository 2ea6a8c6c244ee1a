//! The problem's own side of judging: its reference, checker, interactor, validators and grader.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use super::grader::Grade;
use super::{Judge, Juror};
use crate::model::units::{GIB, MIB};
use crate::model::{BuildRules, Error, Limits, ProgramPath, Result, Source};
use crate::problem::{Checker, Problem, Solution};
use crate::program::{Build, Program};

/// Builds the problem's programs when they are first needed.
pub struct Jury<'a> {
    pub judge: &'a Judge<'a>,
    pub problem: &'a Problem,
    /// Folders that no program may read: the problem's own, and any that the caller adds.
    pub secrets: Vec<PathBuf>,
    programs: HashMap<Role, OnceLock<Result<Program>>>,
    /// What the grader has answered, by its arguments and its input.
    pub(super) grades: Mutex<HashMap<String, Grade>>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Role {
    Reference,
    Checker(usize),
    Interactor,
    Validator(usize),
    Grader,
}

impl Role {
    /// The programs that the problem has.
    pub fn all(problem: &Problem) -> Vec<(Self, &Source)> {
        let checkers = problem.checker.programs().iter().enumerate();
        let validators = problem.validators.iter().enumerate();
        let single = [
            (Self::Reference, problem.reference.as_ref()),
            (Self::Interactor, problem.interactor.as_ref().map(|interactor| &interactor.source)),
            (Self::Grader, problem.grader.as_ref()),
        ];
        checkers
            .map(|(index, checker)| (Self::Checker(index), &checker.source))
            .chain(single.into_iter().filter_map(|(role, source)| Some((role, source?))))
            .chain(
                validators
                    .map(|(index, validator)| (Self::Validator(index), &validator.program.source)),
            )
            .collect()
    }

    /// Whether no submission gets a verdict without it.
    pub fn judges(self) -> bool {
        matches!(self, Self::Checker(_) | Self::Interactor | Self::Grader)
    }

    /// Whether the problem is of use on a machine that cannot run it.
    pub fn is_optional(self, problem: &Problem) -> bool {
        matches!(self, Self::Validator(index) if problem.validators[index].is_optional)
    }

    fn name(self) -> &'static str {
        match self {
            Self::Reference => "reference",
            Self::Checker(_) => "checker",
            Self::Interactor => "interactor",
            Self::Validator(_) => "validator",
            Self::Grader => "grader",
        }
    }
}

impl<'a> Jury<'a> {
    pub fn new(judge: &'a Judge<'a>, problem: &'a Problem) -> Self {
        let programs = Role::all(problem).into_iter().map(|(role, _)| (role, OnceLock::new()));
        Self {
            judge,
            problem,
            secrets: vec![problem.folder.clone()],
            programs: programs.collect(),
            grades: Mutex::default(),
        }
    }

    pub fn require_known_languages(&self) -> Result<()> {
        self.problem.named_languages.iter().try_for_each(|(id, place)| {
            self.judge.builder.require_language(id).map_err(|error| place.mark(error))
        })
    }

    /// `source` under the problem's rules for solutions.
    pub fn as_solution(&self, source: &Source) -> Result<Source> {
        self.require_known_languages()?;
        let mut rules = self.problem.build_rules.clone();
        let Source::Files(files) = source else { return Ok(source.clone()) };
        for (id, own) in &files.rules.included {
            let rules: &mut BuildRules = Arc::make_mut(&mut rules);
            rules.included.entry(id.clone()).or_default().extend(own.iter().cloned());
        }
        Ok(Source::Files(ProgramPath { rules, ..files.clone() }))
    }

    pub fn build_solution(&self, source: &Source) -> Result<Build> {
        self.build(&self.as_solution(source)?)
    }

    /// Builds many solutions at once.
    pub fn build_all(&self, solutions: &[&Solution]) -> Result<Vec<Result<Build>>> {
        let build =
            |(): &mut (), _, solution: &&Solution| Ok(self.build_solution(&solution.source));
        self.judge.share(
            format!("building the solutions of {}", self.problem.id),
            solutions,
            || (),
            build,
            |_| false,
        )
    }

    fn build(&self, source: &Source) -> Result<Build> {
        // A compiler is one of the jobs that a run alone is rid of.
        let _shared = self.judge.floor.read().unwrap_or_else(PoisonError::into_inner);
        self.judge.builder.build(source, &self.secrets)
    }

    /// Builds a program of the setter's, which must compile.
    pub fn build_own(&self, role: &str, source: &Source) -> Result<Program> {
        let build = if role == Role::Reference.name() {
            self.build_solution(source)
        } else {
            self.build(source)
        }?;
        let said = build.opening();
        build
            .program
            .ok_or_else(|| Error::fault(format!("the {role} {source} does not compile:\n{said}")))
    }

    pub fn program(&self, role: Role) -> Result<&Program> {
        let Some(slot) = self.programs.get(&role) else {
            self.problem.require_reference("to give the answer")?;
            return Err(Error::fault(format!("the problem has no {}", role.name())));
        };
        let build = || {
            let mut roles = Role::all(self.problem).into_iter().filter(|(found, _)| *found == role);
            let (_, source) = roles.next().ok_or_else(|| Error::fault("lost a program"))?;
            match self.judge.builder.missing_toolchain(source) {
                Some(missing) => Err(missing.about(format!("the {} {source}", role.name()))),
                None => self.build_own(role.name(), source),
            }
        };
        slot.get_or_init(build).as_ref().map_err(Error::clone)
    }

    /// Why a validator that may be left out cannot be run here, if so.
    pub fn obstacle(&self, validator: usize) -> Option<Error> {
        let role =
            Some(Role::Validator(validator)).filter(|role| role.is_optional(self.problem))?;
        self.program(role).err()
    }

    /// Builds the programs that are `wanted`, so that a broken one shows before anything runs.
    pub fn assemble(&self, wanted: impl Fn(Role) -> bool) -> Result<()> {
        if let (Checker::Missing(error), true) = (&self.problem.checker, wanted(Role::Checker(0))) {
            return Err(error.clone());
        }
        let mut roles: Vec<Role> =
            Role::all(self.problem).into_iter().map(|(role, _)| role).collect();
        roles.retain(|role| wanted(*role) && self.programs[role].get().is_none_or(Result::is_err));
        let build = |(): &mut (), index: usize| match self.program(roles[index]) {
            Err(error) if !roles[index].is_optional(self.problem) => Err(error),
            _ => Ok(()),
        };
        self.judge.share_numbers(roles.len(), || (), build, |()| false).map(drop)
    }

    /// `limits`, with the time factor of the program's language.
    pub fn limits_for(&self, program: &Program, limits: Limits) -> Limits {
        self.limits_in(program.language(), limits)
    }

    pub fn limits_in(&self, language: Option<&str>, mut limits: Limits) -> Limits {
        limits.set_time(limits.time.mul_f64(self.problem.time_factor(language)));
        limits
    }

    /// For a checker, a validator or a generator.
    pub fn delegate_limits(&self) -> Limits {
        let Limits { time, memory, .. } = self.problem.reference_limits;
        let time = time.max(self.problem.jury_time_limit);
        Limits {
            time,
            wall: Some(time * 3 / 2),
            memory: memory.max(2 * GIB),
            output: Some(1024 * MIB),
            processes: Some(64),
        }
    }

    pub fn juror(&'a self, crowded: bool) -> Juror<'a> {
        Juror::new(self, crowded)
    }
}
