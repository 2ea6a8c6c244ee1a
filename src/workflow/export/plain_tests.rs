//! Exports a problem's tests as plain pairs of `NAME.in` and `NAME.ans`.

use regex_lite::Regex;

use super::bundle::Bundle;
use super::destination::Destination;
use super::exported::Exported;
use super::inexpressible::{self, on_tests, refusal, warn};
use super::names::{UniqueNames, legal_stem, numbered};
use super::preparation::{load_exported, prepare_and_validate};
use crate::check::{Comparison, LenientChecker};
use crate::judge::Job;
use crate::model::units::{show_duration, show_size};
use crate::model::{Error, Result};
use crate::problem::{Problem, Test, natural_order};

pub fn export(job: &Job, problem: Problem, destination: &Destination) -> Result<Exported> {
    let reasons = reasons_to_refuse(&problem);
    if !reasons.is_empty() {
        return Err(refusal(&problem.id, "tests", &reasons));
    }
    let prepared = prepare_and_validate(job, problem)?;
    let problem = prepared.definition();

    let mut bundle = Bundle::default();
    for (test, name) in problem.tests.iter().zip(file_stems(&problem.tests)) {
        bundle.add(format!("{name}.in"), test.input()?.clone());
        if let Some(answer) = test.answer.data() {
            bundle.add(format!("{name}.ans"), answer.clone());
        }
    }
    let folder = bundle.write_for_trial(job.cancellation())?;
    if load_exported(job, folder.path())?.tests.len() != problem.tests.len() {
        return Err(Error::fault("some of the exported tests are not found again"));
    }
    for loss in losses(problem) {
        warn(job, loss);
    }
    destination.save(&bundle, job.cancellation())?;

    let (time, memory) = (show_duration(problem.limits.time), show_size(problem.limits.memory));
    Ok(Exported {
        problem: problem.id.clone(),
        out: destination.path.clone(),
        tests: problem.tests.len(),
        files: bundle.paths(),
        advice: vec![format!("set the limits on the judge: {time} and {memory}")],
    })
}

/// Returns the features without which the files would not be tests of the problem at all.
fn reasons_to_refuse(problem: &Problem) -> Vec<String> {
    let mut reasons = Vec::new();
    if problem.interactor.is_some() {
        reasons.push("it is interactive, so its inputs are for the interactor".into());
    } else if problem.passes > 1 {
        reasons.push("it is multi-pass, so its checker makes the later inputs".into());
    }
    reasons.extend(on_tests(problem, "a `call`", |test| test.test_settings.call.is_some()));
    reasons.extend(inexpressible::arguments_and_files(problem));
    let comparison = problem.checker.comparison(&problem.test_settings);
    if matches!(comparison, Some(Comparison::Lenient(LenientChecker::Regex { .. }))) {
        reasons.push("its checker is `regex`, so its answers are patterns and not outputs".into());
    }
    reasons
}

/// Returns the tests' own names, as far as they are legal. Only a sample's name says that it is
/// one. The names are numbered only if they would otherwise come in another order.
fn file_stems(tests: &[Test]) -> Vec<String> {
    let sample_word = Regex::new("(?i)sample|example").expect("the pattern is a constant");
    let mut taken = UniqueNames::default();
    let mut stems = Vec::new();
    for test in tests {
        let mut stem = legal_stem(&test.name);
        if !test.sample {
            // A hidden test called `counterexample` would otherwise be shown to contestants.
            stem = sample_word.replace_all(&stem, "test").into_owned();
        } else if !sample_word.is_match(&stem) {
            stem.push_str("-sample");
        }
        stems.push(taken.take(&stem, ""));
    }
    if stems
        .is_sorted_by(|first, second| natural_order(first.as_bytes(), second.as_bytes()).is_lt())
    {
        return stems;
    }
    let number = |(position, stem): (usize, &String)| numbered(position, tests.len(), stem);
    stems.iter().enumerate().map(number).collect()
}

/// Returns a warning for each way in which a judge that only has the files would judge differently.
fn losses(problem: &Problem) -> Vec<String> {
    let mut losses = Vec::new();
    let mut settings = problem.tests.iter().map(|test| &test.test_settings);
    let is_plain = |comparison| comparison == Some(Comparison::default());
    if let Some(settings) =
        settings.find(|settings| !is_plain(problem.checker.comparison(settings)))
    {
        let checker = problem.checker.describe(settings);
        losses.push(format!(
            "the checker ({checker}) is not exported, and a plain comparison of tokens may give other verdicts"
        ));
    }
    let mut features = inexpressible::in_any_format(problem);
    features.extend(inexpressible::language_settings(problem));
    features.extend(on_tests(problem, "`forbidden` texts", |test| {
        !test.test_settings.forbidden.is_empty()
    }));
    if !problem.build_rules.included.is_empty() {
        features.push("`include` adds files to each submission".into());
    }
    if !problem.groups.is_empty() {
        features.push("the score comes from groups".into());
    } else if problem.tests.iter().any(|test| test.weight.is_some_and(|weight| weight != 1.0)) {
        features.push("the tests have `points`".into());
    }
    if !features.is_empty() {
        losses.push(format!("plain tests cannot say that {}", features.join(", or that ")));
    }
    losses
}
