//! Reads the export back, judges the solutions on it, and puts each into its folder.

use serde_json::json;

use super::agreement::disagreement;
use super::candidates::{Candidate, warn_of_omission};
use super::labels::{self, Label};
use crate::judge::Job;
use crate::model::{Error, Result};
use crate::problem::TestFilter;
use crate::workflow::export::bundle::Bundle;
use crate::workflow::export::icpc::layout::Layout;
use crate::workflow::export::icpc::version::Version;
use crate::workflow::export::icpc::yaml::to_yaml;
use crate::workflow::export::inexpressible::warn;
use crate::workflow::export::preparation::load_exported;
use crate::workflow::verify::{Verified, VerifyOptions, verify};

/// The folder that all the solutions are in while they are tried.
const TRIAL_FOLDER: &str = "rejected";

/// Adds the solutions to `package`, which must be complete otherwise. Returns their paths from
/// `submissions/`.
///
/// It fails if `verify` finds a fault in the package, or only warns if `original_has_faults`
/// is set.
pub fn add_submissions(
    package: &mut Bundle,
    job: &Job,
    candidates: &[Candidate],
    layout: &Layout,
    version: Version,
    original_has_faults: bool,
) -> Result<Vec<String>> {
    let verified = read_back(package, job, candidates, version)?;
    if !original_has_faults && let Some(error) = verified.errors.first() {
        return Err(Error::fault(error));
    }
    for error in &verified.errors {
        warn(job, format!("the package does not verify either: {error}"));
    }
    let mut labelled = Vec::new();
    for candidate in candidates {
        match choose_label(job, candidate, &verified, layout, version)? {
            Ok(label) => labelled.push((candidate, label)),
            Err(reason) => warn_of_omission(job, &candidate.solution, &reason),
        }
    }
    if !labelled.iter().any(|(_, label)| label.folder == "accepted") {
        let remedy = if original_has_faults {
            "first mend what `ojudge verify` reports"
        } else {
            "name one with `reference:` or --reference"
        };
        warn(
            job,
            format!("the package has no accepted solution, which the format requires; {remedy}"),
        );
    }
    Ok(add_labelled(package, labelled, version))
}

fn read_back(
    package: &Bundle,
    job: &Job,
    candidates: &[Candidate],
    version: Version,
) -> Result<Verified> {
    let runnable = candidates.iter().filter(|candidate| candidate.result.is_some());
    let on_trial = runnable.map(|candidate| (candidate, Label::of_folder(TRIAL_FOLDER)));
    let mut submissions = Bundle::default();
    add_labelled(&mut submissions, on_trial.collect(), version);

    let folder = package.write_for_trial(job.cancellation())?;
    submissions.write_folder(folder.path(), job.cancellation())?;
    let mut problem = load_exported(job, folder.path())?;
    // Only the results matter here, and no label is true yet.
    problem.solutions.iter_mut().for_each(|solution| solution.expectations.clear());
    verify(
        job,
        problem,
        &TestFilter::default(),
        VerifyOptions { fail_fast: false, incremental: false },
    )
}

/// The inner error is the reason why the solution is left out.
fn choose_label(
    job: &Job,
    candidate: &Candidate,
    verified: &Verified,
    layout: &Layout,
    version: Version,
) -> Result<Result<Label, String>> {
    let solution = &candidate.solution;
    let Some(original) = &candidate.result else {
        let Some(label) = labels::from_expectation(solution, layout, version) else {
            return Ok(Err("it cannot be run here, and its label fits no folder".into()));
        };
        warn(job, format!("{} cannot be run here, so its label is not checked", solution.file));
        return Ok(Ok(label));
    };
    let path = format!("submissions/{TRIAL_FOLDER}/{}", candidate.files.name);
    let tried = verified.solutions.iter().find(|tried| tried.solution.file == path);
    let Some(exported) = tried.and_then(|tried| tried.result()) else {
        return Ok(Err("it cannot be run in the package".into()));
    };
    Ok(match disagreement(layout, candidate, original, exported)? {
        Some(difference) => Err(difference),
        None => labels::from_result(candidate, exported, layout, version),
    })
}

fn add_labelled(
    bundle: &mut Bundle,
    labelled: Vec<(&Candidate, Label)>,
    version: Version,
) -> Vec<String> {
    let mut paths = Vec::new();
    let mut rules_by_path = json!({});
    for (candidate, Label { folder, mut rules }) in labelled {
        candidate.files.add_to(bundle, &format!("submissions/{folder}"));
        let path = format!("{folder}/{}", candidate.files.name);
        rules["entrypoint"] = json!(candidate.files.entry_class);
        if !to_yaml(&rules).is_empty() {
            rules_by_path[&path] = rules;
        }
        paths.push(path);
    }
    let text = to_yaml(&rules_by_path);
    if version == Version::Current && !text.is_empty() {
        bundle.add("submissions/submissions.yaml", text.into_bytes().into());
    }
    paths
}
