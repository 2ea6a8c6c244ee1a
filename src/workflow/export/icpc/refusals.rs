//! Finds what a version of the format cannot express, apart from scoring and the validators.

use super::data::own_files;
use super::source_package::SourcePackage;
use super::version::Version;
use crate::judge::Job;
use crate::model::{BuildRules, Feedback, Result};
use crate::problem::Problem;
use crate::workflow::export::inexpressible::{self, on_tests};
use crate::workflow::export::names::is_legal_path;

/// Returns the features that would change verdicts if they were dropped.
pub fn reasons_to_refuse(
    problem: &Problem,
    source: &SourcePackage,
    version: Version,
) -> Vec<String> {
    let mut reasons = inexpressible::in_any_format(problem);
    reasons.extend(inexpressible::language_settings(problem));
    let included = &problem.build_rules.included;
    for (name, _) in included.values().flatten() {
        if !name.to_str().is_some_and(is_legal_path) {
            reasons
                .push(format!("the name of the included file {} is not allowed", name.display()));
        }
    }
    match version {
        Version::Legacy if included.contains_key(BuildRules::ANY_LANGUAGE) => {
            reasons.push("it has include/default, which only --to icpc can express".into());
        }
        Version::Legacy => {
            let given = inexpressible::arguments_and_files(problem).into_iter();
            reasons
                .extend(given.map(|reason| format!("{reason}, which only --to icpc can express")));
        }
        Version::Current => {
            reasons.extend(on_tests(problem, "a data file whose name is not allowed", |test| {
                own_files(problem, test).any(|(name, _)| !is_legal_path(name))
            }));
            if source.grading()["objective"] == "min" {
                reasons.push(
                    "a lower score is better, which only --to icpc-legacy can express".into(),
                );
            }
        }
    }
    reasons
}

/// Returns a reason if an input has a fault of layout. `verify` only warns of that, but the validator
/// that is written for `input_format` rejects it, as ICPC's validators do.
pub fn fault_of_layout(job: &Job, problem: &Problem) -> Result<Option<String>> {
    let Some(declared) = &problem.input_format else { return Ok(None) };
    for test in &problem.tests {
        if let Ok(valid) = declared.format.validate(test.input()?, Some(job.cancellation()))?
            && let Some(fault) = valid.whitespace_warning
        {
            return Ok(Some(format!(
                "in test {}, {fault}, which a package's validator rejects; `ojudge verify` lists such tests",
                test.name
            )));
        }
    }
    Ok(None)
}

/// Returns the names of the settings that the package does without.
pub fn dropped_settings(problem: &Problem, version: Version) -> Vec<&'static str> {
    let is_legacy = version == Version::Legacy;
    let has_feedback =
        |level: Feedback| problem.tests.iter().any(|test| !test.sample && test.feedback == level);
    let settings = [
        ("`aliases`", !problem.aliases.is_empty()),
        ("`feedback: summary`", has_feedback(Feedback::Summary)),
        ("`feedback: full`", is_legacy && has_feedback(Feedback::Full)),
        ("the `wall` limit", problem.limits.wall.is_some()),
        ("the limit on `processes`", problem.limits.processes.is_some()),
        ("the list of allowed languages", is_legacy && problem.build_rules.languages.is_some()),
    ];
    settings.into_iter().filter_map(|(name, is_dropped)| is_dropped.then_some(name)).collect()
}

/// Returns the folders of an ICPC package that have files, and that are not exported.
pub fn dropped_folders(problem: &Problem, source: &SourcePackage) -> Vec<&'static str> {
    const FOLDERS: [&str; 10] = [
        "answer_validators/",
        "data/invalid_answer/",
        "data/invalid_input/",
        "data/invalid_inputs/",
        "data/invalid_output/",
        "data/valid_output/",
        "generators/",
        "input_visualizer/",
        "output_visualizer/",
        "solution/",
    ];
    let has_files = |name: &&str| !source.files_below(&problem.folder.join(name)).is_empty();
    FOLDERS.into_iter().filter(|name| source.exists && has_files(name)).collect()
}
