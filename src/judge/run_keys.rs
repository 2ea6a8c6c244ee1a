//! The keys of `RunRecords`. Each covers everything that the result of one kind of run depends on.
//!
//! They add to the keys in `problem_keys.rs` what is only known once the programs have been built.
//! What all the runs share, which is ojudge itself and the sandbox level, is in the name of the
//! records.

use std::collections::BTreeMap;
use std::ffi::OsStr;
use std::path::PathBuf;

use serde::Serialize;

use super::calls::calls_digest;
use super::job::Job;
use super::jury_programs::{Role, jury_limits};
use super::prepared::PreparedProblem;
use super::problem_keys::{checking_fingerprint, result_keys};
use super::run_records::{RunRecords, digest_of};
use super::sanity_checks::own_correct_programs;
use crate::language::Language;
use crate::model::{Context, Data, Digest, Limits, Result};
use crate::problem::{Answer, Problem, Protocol, Test, TestSettings};
use crate::program::{FileStamp, Program, find_on_path};
use crate::submission::SelectedProgram;

/// Opens the records of `problem`. Without `reuses`, results are only added to them.
pub fn open_records(job: &Job, problem: &Problem, reuses: bool) -> Result<RunRecords> {
    #[derive(Serialize)]
    struct RecordsKey<'a> {
        ojudge_version: &'static str,
        /// Two builds of one version may differ in their checkers, solvers or record types.
        ojudge_binary: Option<FileStamp>,
        sandbox_level: &'static str,
        problem: &'a str,
        /// It is left out for a zip, which is unpacked into another folder after every change.
        folder: Option<&'a OsStr>,
    }
    let name = Digest::of_key(&RecordsKey {
        ojudge_version: env!("CARGO_PKG_VERSION"),
        ojudge_binary: std::env::current_exe().ok().and_then(|path| FileStamp::of(&path)),
        sandbox_level: job.sandbox_level()?.name(),
        problem: &problem.id,
        folder: problem.unpacked.is_none().then_some(problem.folder.as_os_str()),
    });
    Ok(RunRecords::open(job.cache(), name, reuses))
}

/// Makes the keys for the runs of one of the problem's own programs.
pub struct JuryKeys<'a> {
    problem: &'a PreparedProblem,
    /// A digest of all that the runs on any two tests share.
    shared: Digest,
}

impl<'a> JuryKeys<'a> {
    pub fn of_checker(job: &Job, problem: &'a PreparedProblem) -> Result<Self> {
        Ok(Self { problem, shared: checking_key(job, problem)? })
    }

    /// The problem must have a reference that has been built.
    pub fn of_reference(job: &Job, problem: &'a PreparedProblem) -> Result<Self> {
        #[derive(Serialize)]
        struct ReferenceKey {
            reference: Digest,
            limits: Limits,
            checking: Digest,
        }
        let definition = problem.definition();
        let language = problem.program(Role::Reference)?.language();
        let shared = Digest::of_key(&ReferenceKey {
            reference: jury_fingerprint(job, problem, Role::Reference)?,
            limits: definition.limits_for_language(language, definition.reference_limits),
            checking: checking_key(job, problem)?,
        });
        Ok(Self { problem, shared })
    }

    /// `purpose` keeps apart the different runs of the program on one test.
    pub fn for_test(&self, test: &Test, purpose: &str) -> Result<Digest> {
        // A written answer and a generated one are checked in different ways.
        let is_written = matches!(test.answer, Answer::Written(_));
        Ok(Digest::of_key(&(self.shared, self.problem.digest_of(test)?, is_written, purpose)))
    }
}

/// Makes the keys for checking inputs against the input format and the validators.
pub struct ValidationKeys<'a> {
    problem: &'a PreparedProblem,
    shared: Digest,
}

impl<'a> ValidationKeys<'a> {
    pub fn new(job: &Job, problem: &'a PreparedProblem) -> Result<Self> {
        #[derive(Serialize)]
        struct ValidatorsKey<'a> {
            input_format: Option<&'a str>,
            /// A validator that is skipped on this machine is `None`.
            validators: Vec<Option<(Digest, Protocol, Limits)>>,
        }
        let definition = problem.definition();
        let mut validators = Vec::new();
        for (index, validator) in definition.validators.iter().enumerate() {
            if problem.why_validator_is_skipped(index).is_some() {
                validators.push(None);
                continue;
            }
            let program = jury_fingerprint(job, problem, Role::Validator(index))?;
            validators.push(Some((program, validator.program.protocol, jury_limits(definition))));
        }
        let input_format = definition.input_format.as_ref().map(|declared| declared.format.text());
        Ok(Self { problem, shared: Digest::of_key(&ValidatorsKey { input_format, validators }) })
    }

    pub fn for_test(&self, test: &Test) -> Result<Digest> {
        let TestSettings {
            validations,
            restricting_groups,
            // These are in the digest of what a program is given.
            arguments: _,
            files: _,
            call: _,
            // These only concern the output.
            forbidden: _,
            comparison: _,
            checker_arguments: _,
            scale: _,
        } = &*test.test_settings;
        let given = self.problem.given_digest_of(test)?;
        let mut conditions = Vec::new();
        for &index in restricting_groups {
            let group = &self.problem.definition().groups[index];
            conditions.extend(group.condition.as_ref().map(|it| (&group.name, &it.text)));
        }
        Ok(Digest::of_key(&(self.shared, given, validations, conditions)))
    }
}

/// Returns a key for the run of a submission on each of the problem's tests.
pub fn submission_keys(
    job: &Job,
    problem: &PreparedProblem,
    selected: &SelectedProgram,
    program: &Program,
) -> Result<Vec<Digest>> {
    let fingerprint = built_fingerprint(job, problem, selected, program)?;
    let keys = keys_for_language(job, problem, program.language())?;
    Ok(keys.into_iter().map(|key| Digest::of_key(&(fingerprint, key))).collect())
}

/// Returns a key for each test, which covers all but the submission itself.
pub(super) fn keys_for_language(
    job: &Job,
    problem: &PreparedProblem,
    language: Option<&str>,
) -> Result<Vec<Digest>> {
    let checking = checking_key(job, problem)?;
    let keys = result_keys(job, problem)?.for_language(language)?;
    Ok(keys.into_iter().map(|key| Digest::of_key(&(checking, key))).collect())
}

/// Returns a digest of what decides whether a function test that fails in `language` is the fault
/// of the submission: the calls, and the problem's correct programs.
pub(super) fn blame_key(
    job: &Job,
    problem: &PreparedProblem,
    language: &Language,
) -> Result<Digest> {
    let mut correct_programs = Vec::new();
    for (_, selected) in own_correct_programs(job, problem, language)? {
        correct_programs.push(job.engine.builder.fingerprint(&selected).ok());
    }
    Ok(Digest::of_key(&(calls_digest(problem.definition()), correct_programs)))
}

pub(super) fn grader_key(
    job: &Job,
    problem: &PreparedProblem,
    arguments: &[String],
    input: &str,
) -> Result<Digest> {
    let grader = jury_fingerprint(job, problem, Role::Grader)?;
    Ok(Digest::of_key(&(grader, jury_limits(problem.definition()), arguments, input)))
}

/// Returns a digest of how an output is checked, with the limits of the programs that do it.
fn checking_key(job: &Job, problem: &PreparedProblem) -> Result<Digest> {
    #[derive(Serialize)]
    struct BuiltCheckingKey<'a> {
        programs: Vec<(Digest, Limits)>,
        /// The wall limit of an interactor follows from these.
        interactor_limits: Option<(Limits, &'a BTreeMap<String, f64>)>,
        needs_answers: bool,
        checking: Digest,
    }
    let definition = problem.definition();
    let mut programs = Vec::new();
    for (role, _) in Role::all(definition) {
        if matches!(role, Role::Checker(_) | Role::Interactor) {
            programs.push((jury_fingerprint(job, problem, role)?, jury_limits(definition)));
        }
    }
    let limits = (definition.reference_limits, &definition.time_factors);
    Ok(Digest::of_key(&BuiltCheckingKey {
        programs,
        interactor_limits: definition.interactor.is_some().then_some(limits),
        needs_answers: definition.needs_answers(),
        checking: checking_fingerprint(job, problem)?,
    }))
}

fn jury_fingerprint(job: &Job, problem: &PreparedProblem, role: Role) -> Result<Digest> {
    let selected = problem.resources.programs.selected(role)?;
    built_fingerprint(job, problem, selected, problem.program(role)?)
}

/// Returns a digest of all that decides how `program`, which was built from `selected`, behaves.
fn built_fingerprint(
    job: &Job,
    problem: &PreparedProblem,
    selected: &SelectedProgram,
    program: &Program,
) -> Result<Digest> {
    let mut files = Vec::new();
    for path in files_used_in_place(selected) {
        // This also makes the records watch the file for changes.
        let file = Data::File { path, text: false };
        files.push(digest_of(problem.records(), &file).or_invalid(|| "cannot read a program")?);
    }
    Ok(Digest::of_key(&(job.engine.builder.fingerprint(selected)?, program.build_digest(), files)))
}

/// Returns the files that a program reads from where they are, each time that it runs. For a command,
/// such as `checktestdata format.ctd`, those are its tool and the files among its arguments.
fn files_used_in_place(selected: &SelectedProgram) -> Vec<PathBuf> {
    match selected {
        SelectedProgram::Executable(path) => vec![path.clone()],
        SelectedProgram::Command(words) => {
            let tool = words.first().and_then(|name| find_on_path(name));
            let arguments = words.iter().skip(1).map(PathBuf::from);
            tool.into_iter().chain(arguments.filter(|path| path.is_file())).collect()
        }
        SelectedProgram::Builtin(_)
        | SelectedProgram::Script { .. }
        | SelectedProgram::Sources(_) => Vec::new(),
    }
}
