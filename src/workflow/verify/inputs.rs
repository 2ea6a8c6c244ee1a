//! The inputs are valid, are all different, and reach the bounds.

use std::collections::{HashMap, HashSet};

use super::Verified;
use crate::input_format::ReachedBounds;
use crate::judge::{Jury, Validity};
use crate::model::{Context, Result};
use crate::problem::Test;

pub fn verify<'a>(jury: &'a Jury<'a>, tests: &[&Test], verified: &mut Verified) -> Result<()> {
    let Jury { judge, problem, .. } = *jury;
    // Twins that are validated alike need it once.
    let mut seen = HashSet::new();
    let is_new = |test: &&Test| {
        test.duplicate_of.is_none_or(|duplicate_of| {
            seen.insert((duplicate_of, test.test_settings.validations.clone()))
        })
    };
    let (is_whole, tests) = (
        tests.len() == problem.tests.len(),
        tests.iter().copied().filter(is_new).collect::<Vec<_>>(),
    );
    let findings = judge.share(
        format!("validating {}", problem.id),
        &tests,
        || jury.juror(judge.is_crowded(tests.len())),
        |juror, _, test| {
            Ok((
                juror.validate(test.case()?)?,
                test.input()?.digest().or_system_error(|| "cannot read an input")?,
            ))
        },
        |_| false,
    )?;
    for obstacle in (0..problem.validators.len()).filter_map(|index| jury.obstacle(index)) {
        verified.warnings.push(format!("the inputs are not fully checked: {obstacle}"));
    }
    let (mut all_reached, mut first_with) = (ReachedBounds::default(), HashMap::new());
    for (test, (validity, digest)) in tests.iter().zip(findings) {
        let name = &test.name;
        match validity {
            Validity::Invalid(cause) => {
                verified.errors.push(format!("test {name}: the input is invalid: {cause}"))
            }
            Validity::Unknown(cause) => verified.errors.push(format!("test {name}: {cause}")),
            Validity::Valid { reached, untidy } => {
                all_reached.include(&reached);
                verified.warnings.extend(untidy.map(|untidy| format!("test {name}: {untidy}")));
            }
        }
        let first = *first_with.entry(digest).or_insert(name);
        // Twins are how a package shares a test between groups.
        if first != name && test.duplicate_of.is_none() {
            verified
                .warnings
                .push(format!("test {name} is a duplicate: it has the same input as test {first}"));
        }
    }
    let declaration = problem.input_format.as_ref().filter(|_| is_whole);
    let unreached = declaration
        .map(|declaration| declaration.format.unreached(&all_reached))
        .unwrap_or_default();
    if !unreached.is_empty() {
        verified.warnings.push(format!(
            "no test reaches these bounds of input_format: {}",
            unreached.join(", ")
        ));
    }
    Ok(())
}
