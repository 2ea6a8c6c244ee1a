//! The keys that let one machine decide whether a result from another can be used again.
//!
//! A fingerprint has two halves here. The machine that stores the results works out the half that
//! depends on content. Each worker works out a digest for each of its toolchains.

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;

use super::calls::calls_digest;
use super::choose::with_only_samples;
use super::job::Job;
use super::jury_programs::Role;
use super::prepared::PreparedProblem;
use super::problem_keys::{BuildRulesKey, problem_digest};
use crate::language::shared_definition::LanguageKeys;
use crate::model::{Digest, Error, Result};
use crate::program::{BUILD_SCRIPT_LANGUAGES, installed_commands_digest};
use crate::submission::{SelectedProgram, Selection};

/// A toolchain is named by the id of its language, except for these two. The first stands for the
/// release of ojudge, and the second for every interpreter that a script could name.
const OJUDGE: &str = "(ojudge)";
const SCRIPTS: &str = "(scripts)";

/// Returns a digest of everything but the toolchains that decides which program is built from
/// `selection`. It needs no toolchain on this machine.
pub fn portable_fingerprint(
    job: &Job,
    problem: &PreparedProblem,
    selection: &Selection,
) -> Result<Digest> {
    #[derive(Serialize)]
    struct PortableKey<'a> {
        ojudge_version: &'static str,
        /// For each candidate, its digest and whether its language was named, or else the reason
        /// why it cannot be built.
        portable_candidates: Vec<Result<(Digest, bool), String>>,
        languages: BTreeMap<String, LanguageKeys>,
        build_rules: BuildRulesKey<'a>,
        /// Several candidates are compared on the samples, so then the choice depends on those too.
        samples: Option<Digest>,
        calls: Option<Digest>,
    }
    let mut candidates = Vec::new();
    for candidate in &selection.best {
        candidates.push(match candidate.program() {
            Ok(program) => {
                let is_explicit = matches!(program, SelectedProgram::Sources(sources)
                    if sources.is_language_explicit);
                Ok((program.digest()?, is_explicit))
            }
            Err(Error::Invalid(cause)) => Err(cause.message),
            // This machine could not read the files, which is not their author's fault.
            Err(error) => return Err(error),
        });
    }
    let samples = match selection.best.len() {
        1 => None,
        _ => Some(problem_digest(&with_only_samples(problem))?),
    };
    Ok(Digest::of_key(&PortableKey {
        ojudge_version: env!("CARGO_PKG_VERSION"),
        portable_candidates: candidates,
        languages: languages_for(job, problem, selection)?,
        build_rules: BuildRulesKey::new(problem.definition())?,
        samples,
        calls: calls_digest(problem.definition()),
    }))
}

/// Returns the name and the digest of each toolchain that this machine has.
pub fn installed_toolchains(job: &Job) -> Result<BTreeMap<String, Digest>> {
    let languages = job.languages()?.all();
    let names = languages.iter().map(|language| &*language.id).chain([OJUDGE, SCRIPTS]);
    Ok(names.filter_map(|name| Some((name.into(), toolchain_digest(job, name)?))).collect())
}

/// Returns the toolchains on which the result of `selection` depends, which include those of the
/// checker and the interactor. One that this machine lacks has no digest.
pub fn toolchains_for(
    job: &Job,
    problem: &PreparedProblem,
    selection: &Selection,
) -> Result<BTreeSet<(String, Option<Digest>)>> {
    let names = needed_toolchains(problem, selection)?;
    Ok(names.into_iter().map(|name| (name.into(), toolchain_digest(job, name))).collect())
}

/// Returns, by their ids, how this machine defines the languages of the same toolchains.
pub fn languages_for(
    job: &Job,
    problem: &PreparedProblem,
    selection: &Selection,
) -> Result<BTreeMap<String, LanguageKeys>> {
    let (known, names) = (job.languages()?, needed_toolchains(problem, selection)?);
    let needed = known.all().into_iter().filter(|language| names.contains(&*language.id));
    Ok(needed.map(|language| (language.id.clone(), language.shared_keys())).collect())
}

fn needed_toolchains<'a>(
    problem: &'a PreparedProblem,
    selection: &'a Selection,
) -> Result<BTreeSet<&'a str>> {
    let mut programs: Vec<&SelectedProgram> =
        selection.best.iter().filter_map(|candidate| candidate.program().ok()).collect();
    for (role, _) in Role::all(problem.definition()) {
        if matches!(role, Role::Checker(_) | Role::Interactor) {
            programs.push(problem.resources.programs.selected(role)?);
        }
    }
    Ok(programs.into_iter().flat_map(toolchain_names).chain([OJUDGE]).collect())
}

fn toolchain_names(program: &SelectedProgram) -> Vec<&str> {
    match program {
        SelectedProgram::Builtin(_) => Vec::new(),
        SelectedProgram::Sources(sources) if sources.has_build_scripts => {
            [&BUILD_SCRIPT_LANGUAGES[..], &[SCRIPTS]].concat()
        }
        SelectedProgram::Sources(sources) => match &sources.rules.substitute {
            Some((replaced, substitute)) if *replaced == sources.language.id => {
                vec![replaced, substitute]
            }
            _ => vec![&sources.language.id],
        },
        SelectedProgram::Command(_)
        | SelectedProgram::Executable(_)
        | SelectedProgram::Script { .. } => vec![SCRIPTS],
    }
}

fn toolchain_digest(job: &Job, name: &str) -> Option<Digest> {
    match name {
        OJUDGE => Some(Digest::of_bytes(env!("CARGO_PKG_VERSION"))),
        SCRIPTS => Some(installed_commands_digest()),
        id => job.engine.builder.portable_toolchain_digest(job.languages().ok()?.named(id).ok()?),
    }
}
