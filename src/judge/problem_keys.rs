//! The digests of a prepared problem.
//!
//! A *digest* depends only on content, so it is the same on every machine. A *fingerprint* also
//! depends on this machine's toolchains and on the version of ojudge, so it says whether a result
//! that was measured here can be used again.

use std::collections::BTreeMap;
use std::ffi::OsStr;

use serde::Serialize;

use super::job::Job;
use super::jury_programs::Role;
use super::prepared::PreparedProblem;
use crate::check::Comparison;
use crate::model::{Context, Digest, Limits, Result};
use crate::problem::{Checker, Group, NamedFiles, Problem, Protocol};
use crate::submission::SelectedProgram;

/// How a run on any test is made and checked, apart from the limits.
#[derive(Serialize)]
struct CheckingKey<'a> {
    comparison: Option<Comparison>,
    /// The checkers, followed by the interactor.
    programs: Vec<Digest>,
    checker_protocols: Vec<Protocol>,
    interactor_protocol: Option<Protocol>,
    passes: u32,
    io: &'a NamedFiles,
}

impl<'a> CheckingKey<'a> {
    /// `identify` gives either the digest or the fingerprint of a program.
    fn new(
        problem: &'a PreparedProblem,
        identify: impl Fn(&SelectedProgram) -> Result<Digest>,
    ) -> Result<Self> {
        let definition = problem.definition();
        let mut programs = Vec::new();
        for (role, _) in Role::all(definition) {
            if matches!(role, Role::Checker(_) | Role::Interactor) {
                programs.push(identify(problem.resources.programs.selected(role)?)?);
            }
        }
        let checkers = definition.checker.programs().iter();
        Ok(Self {
            comparison: match definition.checker {
                Checker::Builtin(comparison) => Some(comparison),
                _ => None,
            },
            programs,
            checker_protocols: checkers.map(|checker| checker.protocol).collect(),
            interactor_protocol: definition.interactor.as_ref().map(|program| program.protocol),
            passes: definition.passes,
            io: &definition.io,
        })
    }
}

/// The rules under which a submission is compiled.
#[derive(Serialize)]
pub(super) struct BuildRulesKey<'a> {
    /// The language, the name and the content of each included file.
    included: Vec<(&'a str, &'a OsStr, Digest)>,
    overwrites: bool,
    substitute: &'a Option<(String, String)>,
    plain_runtime: bool,
    languages: &'a Option<Vec<String>>,
    code_limit: Option<u64>,
    compile_time: Option<std::time::Duration>,
    flags: &'a BTreeMap<String, Vec<String>>,
    encoding: Option<&'a str>,
    requires_main_name: bool,
}

impl<'a> BuildRulesKey<'a> {
    pub fn new(problem: &'a Problem) -> Result<Self> {
        let rules = &problem.build_rules;
        let mut included = Vec::new();
        for (language, files) in &rules.included {
            for (name, content) in files {
                let digest = content.digest().or_invalid(|| "cannot read an included file")?;
                included.push((language.as_str(), name.as_os_str(), digest));
            }
        }
        Ok(Self {
            included,
            overwrites: rules.overwrites,
            substitute: &rules.substitute,
            plain_runtime: rules.plain_runtime,
            languages: &rules.languages,
            code_limit: rules.code_limit,
            compile_time: rules.compile_time,
            flags: &rules.flags,
            encoding: rules.encoding.map(|encoding| encoding.name()),
            requires_main_name: rules.requires_main_name,
        })
    }
}

/// Returns a digest of everything in the problem that can affect a submission's result. It does
/// not cover the id, the statement, the solutions, or where the files are.
pub fn problem_digest(problem: &PreparedProblem) -> Result<Digest> {
    #[derive(Serialize)]
    struct TestKey<'a> {
        name: &'a str,
        content: Digest,
        is_sample: bool,
        is_scored: bool,
        #[serde(skip_serializing_if = "Option::is_none")]
        weight: Option<f64>,
        groups: &'a [usize],
        points: Option<f64>,
    }
    #[derive(Serialize)]
    struct ProblemKey<'a> {
        limits: Limits,
        time_factors: &'a BTreeMap<String, f64>,
        build_rules: BuildRulesKey<'a>,
        checking: CheckingKey<'a>,
        tests: Vec<TestKey<'a>>,
        groups: &'a [Group],
        root_group: Option<usize>,
        grader: Option<Digest>,
    }
    let definition = problem.definition();
    let tests =
        problem.tests().iter().zip(problem.test_digests()?).map(|(test, &content)| TestKey {
            name: &test.name,
            content,
            is_sample: test.sample,
            is_scored: test.scored,
            weight: test.weight,
            groups: &test.groups,
            points: test.points,
        });
    let grader = match definition.grader {
        Some(_) => Some(problem.resources.programs.selected(Role::Grader)?.digest()?),
        None => None,
    };
    Ok(Digest::of_key(&ProblemKey {
        limits: definition.limits,
        time_factors: &definition.time_factors,
        build_rules: BuildRulesKey::new(definition)?,
        checking: CheckingKey::new(problem, SelectedProgram::digest)?,
        tests: tests.collect(),
        groups: &definition.groups,
        root_group: definition.root_group,
        grader,
    }))
}

/// Returns a fingerprint of how a run on any test is made and checked, apart from the limits.
pub(super) fn checking_fingerprint(job: &Job, problem: &PreparedProblem) -> Result<Digest> {
    let key = CheckingKey::new(problem, |program| job.engine.builder.fingerprint(program))?;
    Ok(Digest::of_key(&(env!("CARGO_PKG_VERSION"), key)))
}

/// Makes the keys under which test results can be stored and used again.
pub struct ResultKeys<'a> {
    problem: &'a PreparedProblem,
    checking: Digest,
    is_isolated: bool,
}

pub fn result_keys<'a>(job: &Job, problem: &'a PreparedProblem) -> Result<ResultKeys<'a>> {
    let is_isolated = job.engine.sandbox.isolates();
    Ok(ResultKeys { problem, checking: checking_fingerprint(job, problem)?, is_isolated })
}

/// Returns the keys for results that workers reach. They cover no toolchain of this machine.
#[cfg(feature = "server")]
pub fn portable_result_keys(problem: &PreparedProblem) -> Result<ResultKeys<'_>> {
    let key = CheckingKey::new(problem, SelectedProgram::digest)?;
    let checking = Digest::of_key(&("portable", env!("CARGO_PKG_VERSION"), key));
    // A worker refuses to run without a sandbox.
    Ok(ResultKeys { problem, checking, is_isolated: true })
}

impl ResultKeys<'_> {
    /// Returns a key for each test. It covers everything that the result of a program in
    /// `language` depends on, except the program itself.
    pub fn for_language(&self, language: Option<&str>) -> Result<Vec<Digest>> {
        #[derive(Serialize)]
        struct ResultKey {
            test: Digest,
            /// More details of a failure are stored for a sample.
            is_sample: bool,
            limits: Limits,
            checking: Digest,
            /// A program that ran without a sandbox could have read the answers.
            is_isolated: bool,
        }
        let definition = self.problem.definition();
        let limits = definition.limits_for_language(language, definition.limits);
        let Self { checking, is_isolated, .. } = *self;
        let tests = self.problem.tests().iter().zip(self.problem.test_digests()?);
        let keys = tests.map(|(test, &digest)| {
            let is_sample = test.sample;
            Digest::of_key(&ResultKey { test: digest, is_sample, limits, checking, is_isolated })
        });
        Ok(keys.collect())
    }
}
