//! Writes the `problem.yaml` that students get.

use std::time::Duration;

use serde_json::{Map, Value, json};

use super::{jury_files, samples};
use crate::check::{Comparison, LenientChecker, Tolerance};
use crate::judge::Job;
use crate::model::units::MIB;
use crate::model::{BuildRules, Error, Limits, Result};
use crate::problem::{Checker, Problem, ScoreScale, Test};
use crate::workflow::export::bundle::Bundle;

const CHOOSE_CHECKER: &str = "choose a built-in checker for the students with --checker";

/// Adds `problem.yaml` to `bundle`, with the files that it names.
pub fn add(bundle: &mut Bundle, job: &Job, problem: &Problem, samples: &[Test]) -> Result<()> {
    // The export's folder may have another name, and students' files are still named after the id.
    let mut aliases = vec![&problem.id];
    aliases.extend(problem.aliases.iter().filter(|alias| **alias != problem.id));
    let mut is_binary = problem.binary;
    let mut tests = Vec::new();
    for (index, sample) in samples.iter().enumerate() {
        is_binary = is_binary || samples::needs_raw_bytes(sample)?;
        tests.push(samples::add(bundle, index + 1, sample)?);
    }
    let checker = match problem.checker.programs().first() {
        Some(program) => Some(jury_files::add_program(bundle, job, problem, "checker", program)?),
        None => builtin_checker(problem)?,
    };
    let mut interactor = Value::Null;
    if let Some(program) = &problem.interactor {
        interactor = jury_files::add_program(bundle, job, problem, "interactor", program)?;
        if problem.passes > 1 {
            interactor["passes"] = problem.passes.into();
        }
    }
    let file = without_empty_keys(json!({
        "format": 1,
        "title": problem.title,
        "aliases": aliases,
        "limits": limits(&problem.limits),
        "checker": checker,
        "interactor": interactor,
        "io": without_empty_keys(json!(problem.io)),
        "include": jury_files::add_included_files(bundle, &problem.build_rules)?,
        "languages": languages(problem),
        "binary": is_binary.then_some(true),
        "tests": tests,
    }));
    let yaml = serde_yaml::to_string(&file).map_err(|error| Error::fault(error.to_string()))?;
    bundle.add("problem.yaml", yaml.into_bytes().into());
    Ok(())
}

/// Removes the keys whose value is null or an empty map.
fn without_empty_keys(mut map: Value) -> Value {
    if let Some(keys) = map.as_object_mut() {
        keys.retain(|_, value| !value.is_null() && !value.as_object().is_some_and(Map::is_empty));
    }
    map
}

/// Returns the `limits` key. Unlike the numbers in reports, these are not rounded.
fn limits(limits: &Limits) -> Value {
    let duration = |time: Duration| format!("{}s", time.as_secs_f64());
    let size = |bytes: u64| match bytes % MIB {
        0 => format!("{}MiB", bytes / MIB),
        _ => format!("{bytes} bytes"),
    };
    let Limits { time, memory, wall, output, processes } = *limits;
    without_empty_keys(json!({
        "time": duration(time),
        "memory": size(memory),
        "wall": wall.map(duration),
        "output": output.map(size),
        "processes": processes,
    }))
}

fn languages(problem: &Problem) -> Value {
    let mut languages = json!({});
    for (id, factor) in &problem.time_factors {
        languages[id]["time_factor"] = json!(factor);
    }
    for (id, flags) in &problem.build_rules.flags {
        // The loader splits each text into words again.
        let quoted = flags.iter().map(|flag| shlex::try_quote(flag).unwrap_or_default());
        languages[id]["flags"] = quoted.collect();
    }
    languages
}

/// Returns the `checker` key of a problem that has no checker program, if it needs that key.
fn builtin_checker(problem: &Problem) -> Result<Option<Value>> {
    if problem.interactor.is_some() && !matches!(problem.checker, Checker::Builtin(_)) {
        return Ok(None);
    }
    let comparisons: Vec<Comparison> = samples_of(problem)
        .filter_map(|sample| problem.checker.comparison(&sample.test_settings))
        .collect();
    let Some(&first) = comparisons.first() else { return Ok(None) };
    if comparisons.iter().any(|&other| other != first) {
        return Err(
            inexpressible("its samples are compared in different ways").help(CHOOSE_CHECKER)
        );
    }
    comparison_key(first).map(Some)
}

fn comparison_key(comparison: Comparison) -> Result<Value> {
    let (kind, tolerance, ignore_case) = match comparison {
        Comparison::Tokens { ignore_case } => ("tokens", None, ignore_case),
        Comparison::Lines { ignore_case } => ("lines", None, ignore_case),
        Comparison::Exact => ("exact", None, false),
        Comparison::UnorderedLines { ignore_case } => ("unordered-lines", None, ignore_case),
        Comparison::Float { tolerance, ignore_case } => ("float", Some(tolerance), ignore_case),
        Comparison::QueensCoverage => ("builtin:queens-coverage", None, false),
        Comparison::Lenient(checker) => match checker {
            LenientChecker::Contains { ignore_case } => ("contains", None, ignore_case),
            LenientChecker::Numbers { tolerance } => ("numbers", Some(tolerance), false),
            LenientChecker::Regex { ignore_case } => ("regex", None, ignore_case),
        },
        Comparison::Spaced { .. } => {
            return Err(inexpressible("it uses `space_change_sensitive`").help(CHOOSE_CHECKER));
        }
    };
    Ok(without_empty_keys(json!({
        "kind": kind,
        "abs": tolerance.map(|Tolerance { absolute, .. }| absolute),
        "rel": tolerance.map(|Tolerance { relative, .. }| relative),
        "ignore_case": ignore_case.then_some(true),
    })))
}

/// Fails if a package judges its samples in a way that our own format has no keys for.
pub fn require_expressible(problem: &Problem) -> Result<()> {
    if problem.passes > 1 && problem.interactor.is_none() {
        return Err(inexpressible("its checker leads several passes"));
    }
    if problem.checker.programs().len() > 1 {
        return Err(inexpressible("it has several checkers").help(CHOOSE_CHECKER));
    }
    let rules = &problem.build_rules;
    let has_nested_file =
        rules.included.values().flatten().any(|(name, _)| name.iter().count() > 1);
    if has_nested_file || rules.included.contains_key(BuildRules::ANY_LANGUAGE) {
        return Err(inexpressible("it includes folders of files, or files for every language"));
    }
    if problem.checker.programs().is_empty() && problem.interactor.is_none() {
        return builtin_checker(problem).map(drop);
    }
    for sample in samples_of(problem) {
        let settings = &sample.test_settings;
        let gives_points = !matches!(
            settings.scale,
            ScoreScale::Fraction | ScoreScale::Unscored | ScoreScale::Forbidden
        );
        let cause = if !settings.checker_arguments.is_empty() {
            "its checker takes further arguments"
        } else if gives_points {
            "its checker gives points on the samples"
        } else {
            continue;
        };
        let error = inexpressible(cause);
        return Err(if problem.is_batch() { error.help(CHOOSE_CHECKER) } else { error });
    }
    Ok(())
}

/// Returns a warning if a package has rules for submissions that the export does not have.
pub fn dropped_rules(problem: &Problem) -> Option<String> {
    let rules = &problem.build_rules;
    let dropped = [
        (rules.languages.is_some(), "allows only some languages"),
        (rules.code_limit.is_some(), "limits the size of a source"),
        (rules.substitute.is_some(), "runs Python under PyPy"),
        (rules.plain_runtime, "keeps Python's limit on recursion"),
    ];
    let rules: Vec<&str> =
        dropped.into_iter().filter_map(|(applies, rule)| applies.then_some(rule)).collect();
    (!rules.is_empty()).then(|| format!("unlike the export, the package {}", rules.join(" and ")))
}

fn samples_of(problem: &Problem) -> impl Iterator<Item = &Test> {
    problem.tests.iter().filter(|test| test.sample)
}

fn inexpressible(cause: &str) -> Error {
    Error::invalid(format!("the package cannot be written as a problem.yaml, because {cause}"))
}
