//! Writes `data/`: the tests, and the settings of the tests and their folders.

use serde_json::{Map, Value, json};

use super::layout::{Folder, Layout, PlacedTest};
use super::programs::InputArguments;
use super::version::Version;
use super::yaml::to_yaml;
use crate::model::{BuildRules, Data, Feedback, Result};
use crate::problem::{Problem, Test};
use crate::workflow::export::bundle::Bundle;

pub fn add_data(
    bundle: &mut Bundle,
    problem: &Problem,
    layout: &Layout,
    version: Version,
) -> Result<()> {
    let has_shared_flags = shared_output_flags(layout).is_some();
    for folder in &layout.folders {
        for placed in &folder.tests {
            add_test(bundle, problem, placed, version)?;
        }
        match version {
            Version::Legacy => add_legacy_settings(bundle, folder, has_shared_flags),
            Version::Current => add_current_settings(bundle, problem, folder),
        }
    }
    Ok(())
}

/// Returns the flags of the output validator if all the tests have the same. A legacy package then
/// has them in `problem.yaml`, which is where every judge looks for them.
pub fn shared_output_flags(layout: &Layout) -> Option<String> {
    let first = &layout.tests().next()?.output_arguments;
    layout.tests().all(|test| test.output_arguments == *first).then(|| first.join(" "))
}

fn add_test(
    bundle: &mut Bundle,
    problem: &Problem,
    placed: &PlacedTest,
    version: Version,
) -> Result<()> {
    let test = &problem.tests[placed.index];
    let stem = format!("data/{}", placed.path);
    bundle.add(format!("{stem}.in"), test.input()?.clone());
    // The format requires the file even where an interactor has no use for it.
    bundle.add(format!("{stem}.ans"), test.answer.data().cloned().unwrap_or_else(|| "".into()));
    for (name, content) in own_files(problem, test) {
        bundle.add(format!("{stem}.files/{name}"), content.clone());
    }
    if let Some(hint) = test.hint.as_ref().filter(|_| version == Version::Legacy) {
        bundle.add(format!("{stem}.hint"), format!("{}\n", hint.trim_end()).into_bytes().into());
    }
    Ok(())
}

/// Returns a test's data files, without those that it has from `include/default`.
pub fn own_files<'a>(
    problem: &'a Problem,
    test: &'a Test,
) -> impl Iterator<Item = &'a (String, Data)> {
    let included = problem.build_rules.included.get(BuildRules::ANY_LANGUAGE);
    test.test_settings.files.iter().skip(included.map_or(0, Vec::len))
}

fn add_legacy_settings(bundle: &mut Bundle, folder: &Folder, has_shared_flags: bool) {
    let mut settings = folder.scoring.clone();
    if let Some(test) = folder.tests.first() {
        if let InputArguments::Shared(flags) = &test.input_arguments
            && !flags.is_empty()
        {
            settings["input_validator_flags"] = flags.join(" ").into();
        }
        if !has_shared_flags && !test.output_arguments.is_empty() {
            settings["output_validator_flags"] = test.output_arguments.join(" ").into();
        }
    }
    add_settings_file(bundle, &format!("{}/testdata.yaml", folder.path), &settings);
}

/// A setting that all the tests of the folder share is written once, for the folder.
fn add_current_settings(bundle: &mut Bundle, problem: &Problem, folder: &Folder) {
    let of_tests: Vec<Map<String, Value>> =
        folder.tests.iter().map(|test| current_test_settings(problem, test)).collect();
    let mut of_folder = folder.scoring.clone();
    for (key, value) in of_tests.first().into_iter().flatten() {
        if key != "hint" && of_tests.iter().all(|settings| settings.get(key) == Some(value)) {
            of_folder[key] = value.clone();
        }
    }
    for (test, mut settings) in folder.tests.iter().zip(of_tests) {
        settings.retain(|key, _| of_folder.get(key).is_none());
        add_settings_file(bundle, &format!("{}.yaml", test.path), &settings.into());
    }
    add_settings_file(bundle, &format!("{}/test_group.yaml", folder.path), &of_folder);
}

fn current_test_settings(problem: &Problem, placed: &PlacedTest) -> Map<String, Value> {
    let test = &problem.tests[placed.index];
    let input_arguments = match &placed.input_arguments {
        InputArguments::Shared(arguments) => json!(arguments),
        InputArguments::ByValidator(arguments) => json!(arguments),
    };
    let settings = [
        ("args", json!(test.test_settings.arguments)),
        ("input_validator_args", input_arguments),
        ("output_validator_args", json!(placed.output_arguments)),
        ("full_feedback", json!((test.feedback == Feedback::Full && !test.sample).then_some(true))),
        ("hint", json!(test.hint)),
    ];
    let is_set = |value: &Value| !value.is_null() && *value != json!([]) && *value != json!({});
    let stated = settings.into_iter().filter(|(_, value)| is_set(value));
    stated.map(|(key, value)| (key.to_owned(), value)).collect()
}

fn add_settings_file(bundle: &mut Bundle, path: &str, settings: &Value) {
    let text = to_yaml(settings);
    if !text.is_empty() {
        bundle.add(format!("data/{}", path.trim_start_matches('/')), text.into_bytes().into());
    }
}
