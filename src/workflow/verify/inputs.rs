//! Checks that the inputs are valid, that they all differ, and that they reach their bounds.

use std::collections::{HashMap, HashSet};

use super::findings::Verified;
use crate::input_format::{InputFormat, ReachedBounds};
use crate::judge::{Job, PreparedProblem, RunRecords, TestWorker, ValidationKeys, Validity};
use crate::model::{Result, Stage};
use crate::problem::Test;

const REMEDY: &str = "add a test that does, or more `random` tests";

pub fn check(
    job: &Job,
    problem: &PreparedProblem,
    records: &RunRecords,
    verified: &mut Verified,
) -> Result<()> {
    let definition = problem.definition();
    // Duplicates of a test need validating only once, unless their groups use other validator flags.
    let mut seen = HashSet::new();
    let mut tests: Vec<&Test> = problem.tests().iter().collect();
    tests.retain(|test| match test.duplicate_of {
        Some(original) => seen.insert((original, &test.test_settings.validations)),
        None => true,
    });
    let keys = ValidationKeys::new(job, problem)?;
    let has_rules = definition.input_format.is_some() || !definition.validators.is_empty();
    let validate = |worker: &mut TestWorker, test: &&Test| {
        let digest = problem.given_digest_of(test)?;
        let mut run = || worker.validate(test.case()?);
        if !has_rules {
            return Ok((run()?, digest));
        }
        let is_known = |validity: &Validity| !matches!(validity, Validity::Unknown(_));
        Ok((records.reuse_or_run(keys.for_test(test)?, run, is_known)?, digest))
    };
    let stage = Stage::ValidatingInputs { problem: definition.id.clone() };
    let outcomes = job.run_stage(stage, &tests, || TestWorker::new(job, problem), validate)?;

    for index in 0..definition.validators.len() {
        if let Some(reason) = problem.why_validator_is_skipped(index) {
            verified.warnings.push(format!("the inputs are not fully checked: {reason}"));
        }
    }
    let mut reached_by_any = ReachedBounds::default();
    let mut first_name_by_digest = HashMap::new();
    for (test, (validity, digest)) in tests.iter().zip(outcomes) {
        let name = &test.name;
        match validity {
            Validity::Invalid(reason) => {
                verified.errors.push(format!("test {name}: the input is invalid: {reason}"));
            }
            Validity::Unknown(failure) => verified.errors.push(format!("test {name}: {failure}")),
            Validity::Valid { reached, whitespace_warning } => {
                reached_by_any.include(&reached);
                if let Some(warning) = whitespace_warning {
                    verified.warnings.push(format!("test {name}: {warning}"));
                }
            }
        }
        let first = *first_name_by_digest.entry(digest).or_insert(name);
        // A package shares a test between groups by repeating it, so that is no mistake.
        if first != name && test.duplicate_of.is_none() {
            let warning =
                format!("test {name} is a duplicate: it has the same input as test {first}");
            verified.warnings.push(warning);
        }
    }
    if let Some(declared) = definition.input_format.as_ref().filter(|_| problem.has_all_tests()) {
        let unreached = declared.format.unreached(&reached_by_any);
        if !unreached.is_empty() {
            let bounds = unreached.join(", ");
            let warning =
                format!("no test reaches these bounds of input_format: {bounds}; {REMEDY}");
            verified.warnings.push(warning);
        }
        for (index, group) in definition.groups.iter().enumerate() {
            let unreached = unreached_in_group(job, problem, &declared.format, index)?;
            if !unreached.is_empty() {
                let (name, bounds) = (&group.name, unreached.join(", "));
                verified.warnings.push(format!(
                    "no test of the group `{name}` reaches these bounds of its `where`: {bounds}; {REMEDY}"
                ));
            }
        }
    }
    Ok(())
}

/// Describes the bounds of `format` that the `where` of the group at `index` tightens, and that none
/// of its tests reaches. No recorded result is used: the inputs are read until all are reached.
fn unreached_in_group(
    job: &Job,
    problem: &PreparedProblem,
    format: &InputFormat,
    index: usize,
) -> Result<Vec<String>> {
    let restricted = problem.definition().input_format_for(&[index])?;
    let bounds = restricted.and_then(|declared| declared.format.bounds_tighter_than(format));
    let Some(mut bounds) = bounds else { return Ok(Vec::new()) };
    for test in problem.tests().iter().filter(|test| test.groups.contains(&index)) {
        if bounds.unreached().is_empty() {
            break;
        }
        bounds.include(test.input()?, job.cancellation())?;
    }
    Ok(bounds.unreached())
}
