//! The built programs of a problem: its reference, checkers, interactor, validators and grader.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::Arc;

use super::compile::compile_jury_program;
use super::job::Job;
use crate::model::units::{GIB, MIB};
use crate::model::{Error, Limits, ProgramPath, Result, Source};
use crate::problem::Problem;
use crate::program::Program;
use crate::submission::SelectedProgram;
use crate::submission::names::ProblemNames;

/// What one of the problem's own programs is for. A problem can have several checkers and
/// validators, which are told apart by their indexes.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Role {
    Reference,
    Checker(usize),
    Interactor,
    Validator(usize),
    Grader,
}

impl Role {
    /// Returns the role and the source of every program that the problem has.
    pub fn all(problem: &Problem) -> Vec<(Self, &Source)> {
        let mut roles = Vec::new();
        for (index, checker) in problem.checker.programs().iter().enumerate() {
            roles.push((Self::Checker(index), &checker.source));
        }
        if let Some(reference) = &problem.reference {
            roles.push((Self::Reference, reference));
        }
        if let Some(interactor) = &problem.interactor {
            roles.push((Self::Interactor, &interactor.source));
        }
        if let Some(grader) = &problem.grader {
            roles.push((Self::Grader, grader));
        }
        for (index, validator) in problem.validators.iter().enumerate() {
            roles.push((Self::Validator(index), &validator.program.source));
        }
        roles
    }

    /// Returns whether every submission's verdict depends on the program in this role.
    pub fn decides_verdicts(self) -> bool {
        matches!(self, Self::Checker(_) | Self::Interactor | Self::Grader)
    }

    /// Returns whether the problem can be used on a machine that cannot build this program.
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

/// The result of building each program that was asked for. A failed build is kept as its error and
/// reported when the program is needed, because some commands can do without it.
pub struct JuryPrograms(HashMap<Role, Result<(SelectedProgram, Program)>>);

impl JuryPrograms {
    /// Builds, in parallel, the problem's programs whose roles are `wanted`.
    pub fn build(
        job: &Job,
        problem: &Problem,
        hidden: &[PathBuf],
        wanted: impl Fn(Role) -> bool,
    ) -> Result<Self> {
        let mut roles = Role::all(problem);
        roles.retain(|(role, _)| wanted(*role));
        let build = |(): &mut (), index: usize| {
            let (role, source) = roles[index];
            let (source, names) = match role {
                Role::Reference => (as_solution(problem, source), problem_names(problem)),
                _ => (source.clone(), ProblemNames::default()),
            };
            Ok((role, compile_jury_program(job, role.name(), &source, &names, hidden)))
        };
        let builds = job.parallel_map(roles.len(), || (), build, |_| false)?;
        Ok(Self(builds.into_iter().collect()))
    }

    /// Returns the program in `role`, or the reason why it could not be built.
    pub fn program(&self, role: Role) -> Result<&Program> {
        Ok(&self.entry(role)?.1)
    }

    /// Returns the files that the program in `role` was built from.
    pub fn selected(&self, role: Role) -> Result<&SelectedProgram> {
        Ok(&self.entry(role)?.0)
    }

    fn entry(&self, role: Role) -> Result<&(SelectedProgram, Program)> {
        match self.0.get(&role) {
            Some(built) => built.as_ref().map_err(Error::clone),
            None => Err(Error::fault(format!("the problem's {} was not prepared", role.name()))),
        }
    }
}

pub fn problem_names(problem: &Problem) -> ProblemNames {
    ProblemNames::new(&problem.id, problem.title.as_deref())
}

/// Returns `source` under the problem's rules for submissions. Any files that `source` already
/// includes, such as Polygon's `testlib.h`, are kept.
pub fn as_solution(problem: &Problem, source: &Source) -> Source {
    let Source::Files(named) = source else { return source.clone() };
    let mut rules = problem.build_rules.clone();
    for (language, files) in &named.rules.included {
        let included = &mut Arc::make_mut(&mut rules).included;
        included.entry(language.clone()).or_default().extend(files.iter().cloned());
    }
    Source::Files(ProgramPath { rules, ..named.clone() })
}

/// Returns the limits for a checker, a validator, a generator or a grader. They are generous, and
/// never below those of the reference.
pub fn jury_limits(problem: &Problem) -> Limits {
    let time = problem.reference_limits.time.max(problem.jury_time_limit);
    Limits {
        time,
        wall: Some(time * 3 / 2),
        memory: problem.reference_limits.memory.max(2 * GIB),
        output: Some(1024 * MIB),
        processes: Some(64),
    }
}
