//! Puts an autograder together.

use std::path::Path;
use std::time::Duration;

use super::manifest::{self, ApplyFlags, Manifest, PROBLEM_FOLDER};
use super::{binary, problem_files, scripts, toolchains};
use crate::judge::{Job, PreparedProblem, problem_digest};
use crate::model::units::{MIB, rounded, show_duration, show_size};
use crate::model::{Data, Diagnostic, Error, Event, Result};
use crate::problem::{Problem, TestFilter};
use crate::workflow::export::bundle::{Bundle, path_as_text};
use crate::workflow::export::destination::Destination;
use crate::workflow::export::exported::Exported;
use crate::workflow::export::preparation::prepare_with_answers;

/// What Gradescope gives an autograder, unless the assignment's settings say otherwise.
const DEFAULT_TIMEOUT: Duration = Duration::from_secs(600);
const DEFAULT_MEMORY: u64 = 768 * MIB;

pub struct Request<'a> {
    /// The path that the problem was found at. A bundled problem has none.
    pub origin: Option<&'a Path>,
    /// The languages that students may use. The list is empty if the teacher named none.
    pub languages: &'a [String],
    /// One of `VISIBILITIES`.
    pub visibility: &'a str,
    /// The ojudge binary to pack, in place of the running one.
    pub binary: Option<&'a Path>,
    /// The flags that override the problem, as `autograde` is to get them.
    pub flags: &'a [String],
    pub apply_flags: ApplyFlags<'a>,
}

pub fn export(
    job: &Job,
    problem: Problem,
    request: &Request,
    destination: &Destination,
) -> Result<Exported> {
    let binary = binary::find(job, request.binary)?;
    let toolchains = toolchains::choose(job, &problem, request.languages)?;
    let prepared = prepare_with_answers(job, problem, TestFilter::default())?;
    let problem = prepared.definition();

    let mut bundle = Bundle::default();
    let file_count = problem_files::add(&mut bundle, problem)?;
    let mut problem_path = PROBLEM_FOLDER.to_owned();
    if let Some(name) = request.origin.and_then(name_in_shared_folder) {
        let name = path_as_text(name)?;
        problem_path += &format!("/{name}");
        let message = format!(
            "{name} has no folder of its own, so all {file_count} files around it are packed"
        );
        job.emit(Event::warning(Diagnostic::new(message)));
    }
    let manifest = Manifest {
        id: problem.id.clone(),
        problem: problem_path,
        languages: toolchains.languages,
        visibility: request.visibility.into(),
        derived_limits: problem.time_limit_origin.as_ref().map(|_| problem.limits),
        generated: manifest::add_generated_tests(&mut bundle, &prepared)?,
    };
    let text =
        serde_json::to_vec_pretty(&manifest).map_err(|error| Error::fault(error.to_string()))?;
    bundle.add(manifest::FILE, text.into());
    try_out(job, &bundle, &prepared, request.apply_flags)?;

    bundle.add_executable("setup.sh", scripts::setup(&toolchains.packages));
    bundle.add_executable("run_autograder", scripts::run_autograder(request.flags)?);
    bundle.add_executable("ojudge", Data::File { path: binary, text: false });
    destination.save(&bundle, job.cancellation())?;
    warn_of_small_container(job, problem);
    Ok(Exported {
        problem: problem.id.clone(),
        out: destination.path.clone(),
        tests: problem.tests.len(),
        files: bundle.paths(),
        advice: advice(problem, &manifest, destination),
    })
}

/// If `origin` is a problem file with a name such as `sum.yaml`, returns that name.
fn name_in_shared_folder(origin: &Path) -> Option<&Path> {
    let extension = origin.extension()?.to_ascii_lowercase();
    let is_yaml = origin.is_file() && (extension == "yaml" || extension == "yml");
    let has_standard_name = origin.ends_with("problem.yaml") || origin.ends_with("problem.yml");
    origin.file_name().filter(|_| is_yaml && !has_standard_name).map(Path::new)
}

/// Loads the copy as the autograder will, and checks that it judges exactly as the original does.
fn try_out(
    job: &Job,
    bundle: &Bundle,
    original: &PreparedProblem,
    apply_flags: ApplyFlags,
) -> Result<()> {
    let folder = bundle.write_for_trial(job.cancellation())?;
    let digest_of_copy = || {
        let copy = Manifest::read(folder.path())?.load_problem(job, folder.path(), apply_flags)?;
        problem_digest(&prepare_with_answers(job, copy, TestFilter::default())?)
    };
    let help = "a zip has no links, hidden files or backups, so the problem must not depend on any";
    match digest_of_copy() {
        Ok(digest) if digest == problem_digest(original)? => Ok(()),
        Ok(_) => {
            Err(Error::invalid("the autograder's copy of the problem would differ").help(help))
        }
        Err(error @ (Error::Invalid(_) | Error::Fault(_))) => {
            Err(error.about("the autograder's copy of the problem would not work").help(help))
        }
        Err(error) => Err(error),
    }
}

fn warn_of_small_container(job: &Job, problem: &Problem) {
    let warn = |message: String| {
        let help = Some("raise that in the assignment's autograder settings".into());
        job.emit(Event::warning(Diagnostic { help, ..Diagnostic::new(message) }));
    };
    let largest_factor = problem.time_factors.values().copied().fold(1.0, f64::max);
    let runs = problem.tests.len() as f64 * f64::from(problem.passes);
    let longest = problem.limits.wall().mul_f64(runs * largest_factor);
    if longest > DEFAULT_TIMEOUT {
        let (longest, timeout) = (show_duration(longest), show_duration(DEFAULT_TIMEOUT));
        warn(format!(
            "a program that never ends can take {longest}, and Gradescope waits {timeout}"
        ));
    }
    if problem.limits.memory >= DEFAULT_MEMORY {
        let (limit, available) = (show_size(problem.limits.memory), show_size(DEFAULT_MEMORY));
        warn(format!(
            "the memory limit is {limit}, and Gradescope gives an autograder {available}"
        ));
    }
}

fn advice(problem: &Problem, manifest: &Manifest, destination: &Destination) -> Vec<String> {
    let mut upload =
        if destination.is_zip { "upload it" } else { "upload a zip of its files" }.to_owned();
    upload += " as the autograder";
    if let Some(points) = problem.max_score() {
        upload += &format!(", and set the autograder's points to {}", rounded(points, 2));
    }
    vec![
        format!("students may use {}", manifest.languages.join(", ")),
        "it holds the hidden tests, so do not give it to students".into(),
        upload,
    ]
}
