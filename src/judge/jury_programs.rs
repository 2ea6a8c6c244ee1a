//! The built programs of a problem: its reference, checkers, interactor, validators and grader.

use std::collections::{HashMap, HashSet};
use std::path::PathBuf;
use std::sync::Arc;

use super::compile::{compile_for_tests, compile_jury_program_with, compile_program};
use super::job::Job;
use crate::model::units::{GIB, MIB};
use crate::model::{Data, Error, Limits, ProblemFolders, ProgramPath, ProgramSpec, Result};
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
    pub fn all(problem: &Problem) -> Vec<(Self, &ProgramSpec)> {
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
        unreadable: &[PathBuf],
        wanted: impl Fn(Role) -> bool,
    ) -> Result<Self> {
        let mut roles = Role::all(problem);
        roles.retain(|(role, _)| wanted(*role));
        let build = |(): &mut (), index: usize| {
            let (role, source) = roles[index];
            let (source, names) = match role {
                Role::Reference => (with_submission_rules(problem, source), problem_names(problem)),
                _ => (source.clone(), ProblemNames::default()),
            };
            let compile = |selected: &SelectedProgram| match role {
                Role::Reference => compile_for_tests(job, selected, problem, unreadable),
                _ => compile_program(job, selected, unreadable),
            };
            Ok((role, compile_jury_program_with(job, role.name(), &source, &names, &compile)))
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
    ProblemNames::new(&problem.id, problem.title.as_deref()).with_aliases(&problem.aliases)
}

/// Returns `source` under the problem's rules for submissions. Any files that `source` already
/// includes, such as Polygon's `testlib.h`, are kept.
pub fn with_submission_rules(problem: &Problem, source: &ProgramSpec) -> ProgramSpec {
    let ProgramSpec::Files(named) = source else { return source.clone() };
    let mut rules = problem.build_rules.clone();
    if named.rules.mode != rules.mode {
        Arc::make_mut(&mut rules).mode = named.rules.mode;
    }
    for (language, files) in &named.rules.included {
        let included = &mut Arc::make_mut(&mut rules).included;
        included.entry(language.clone()).or_default().extend(files.iter().cloned());
    }
    let problem_folders = Some(folders_of(problem));
    ProgramSpec::Files(ProgramPath { rules, problem_folders, ..named.clone() })
}

fn folders_of(problem: &Problem) -> ProblemFolders {
    let mut folders = HashSet::new();
    for data in problem.tests.iter().flat_map(|test| test.input.iter().chain(test.answer.data())) {
        if let Data::File { path, .. } = data {
            folders.extend(path.parent());
        }
    }
    let with_tests = folders.into_iter().filter_map(|folder| folder.canonicalize().ok()).collect();
    ProblemFolders { top: problem.folder.clone(), with_tests }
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
