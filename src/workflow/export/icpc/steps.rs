//! The steps of an export, in their order.

use std::time::Duration;

use super::data::add_data;
use super::includes::add_included_files;
use super::layout::{Layout, LayoutContext, lay_out};
use super::metadata::{add_problem_file, add_reporting_file};
use super::programs::{InputValidators, OutputValidator};
use super::refusals::{dropped_folders, dropped_settings, fault_of_layout, reasons_to_refuse};
use super::samples::add_presentations;
use super::source_package::SourcePackage;
use super::statement::add_statement;
use super::submissions::{Candidate, add_submissions, judge_originals};
use super::version::Version;
use crate::judge::Job;
use crate::model::units::show_duration;
use crate::model::{Error, Result, Verdict};
use crate::problem::{Problem, TestFilter};
use crate::workflow::export::bundle::Bundle;
use crate::workflow::export::destination::Destination;
use crate::workflow::export::exported::Exported;
use crate::workflow::export::inexpressible::{refusal, warn};
use crate::workflow::export::preparation::prepare_with_answers;

pub fn export(
    job: &Job,
    problem: Problem,
    version: Version,
    destination: &Destination,
) -> Result<Exported> {
    let id = problem.id.clone();
    let source = SourcePackage::of(&problem)?;
    let mut reasons = reasons_to_refuse(&problem, &source, version);
    let refuse = |reasons: &[String]| refusal(&id, version.kind(), reasons);
    let prepared = match prepare_with_answers(job, problem, TestFilter::default()) {
        Err(Error::Invalid(_) | Error::Fault(_)) if !reasons.is_empty() => {
            return Err(refuse(&reasons));
        }
        outcome => outcome?,
    };
    let problem = prepared.definition();

    // All the reasons for a refusal are collected before any solution is run.
    reasons.extend(fault_of_layout(job, problem)?);
    let output = or_reason(OutputValidator::new(job, &prepared, version, false), &mut reasons)?;
    let input = or_reason(InputValidators::new(job, &prepared, version), &mut reasons)?;
    let (Some(mut output), Some(input)) = (output, input) else { return Err(refuse(&reasons)) };
    let context =
        LayoutContext { problem, source: &source, version, output: &output, input: &input };
    or_reason(lay_out(&context, false), &mut reasons)?;
    if !reasons.is_empty() {
        return Err(refuse(&reasons));
    }

    let (candidates, has_faults) = judge_originals(job, problem, &source, version)?;
    let has_partial_credit = candidates.iter().any(earns_partial_credit);
    if has_partial_credit && output.assumes_no_scores {
        output = OutputValidator::new(job, &prepared, version, true)?;
    }
    let context =
        LayoutContext { problem, source: &source, version, output: &output, input: &input };
    let layout = lay_out(&context, has_partial_credit)?;
    let mut package = Bundle::default();
    add_data(&mut package, problem, &layout, version)?;
    add_programs(&mut package, &context);
    add_included_files(&mut package, job, &problem.build_rules, version)?;
    let titles = add_statement(&mut package, job, problem, &source, version)?;
    let accepted = || candidates.iter().filter(|candidate| candidate.is_accepted());
    let first_accepted = accepted().next().map(|candidate| &candidate.solution);
    add_presentations(&mut package, job, &prepared, &layout, version, first_accepted)?;
    let slowest = accepted().map(longest_run).max().unwrap_or_default();
    add_problem_file(&mut package, &context, &layout, &titles, slowest);
    let submissions = add_submissions(&mut package, job, &candidates, &layout, version, has_faults)
        .map_err(|error| error.about("the exported problem would not work"))?;
    // This comes after the trial, in which the package is read as any other judge reads it.
    add_reporting_file(&mut package, problem, &layout);

    warn_of_losses(job, &context, destination);
    destination.save(&package, job.cancellation())?;
    Ok(Exported {
        problem: id,
        out: destination.path.clone(),
        tests: problem.tests.len(),
        files: package.paths(),
        advice: advice(&context, &layout, &submissions),
    })
}

/// If `outcome` is a refusal, adds its message to `reasons`.
fn or_reason<T>(outcome: Result<T>, reasons: &mut Vec<String>) -> Result<Option<T>> {
    match outcome {
        Err(Error::Invalid(reason)) => {
            reasons.push(reason.to_string());
            Ok(None)
        }
        outcome => outcome.map(Some),
    }
}

fn earns_partial_credit(candidate: &Candidate) -> bool {
    let mut tests = candidate.result.iter().flat_map(|result| &result.tests);
    tests.any(|test| test.verdict == Verdict::Partial)
}

fn longest_run(candidate: &Candidate) -> Duration {
    let peak = candidate.result.as_ref().and_then(|result| result.peak_usage());
    peak.map_or(Duration::ZERO, |(time, _)| time)
}

fn add_programs(package: &mut Bundle, context: &LayoutContext) {
    package.add_folder("input_validators", &context.input.files);
    if let Some(program) = &context.output.program {
        match context.version {
            Version::Legacy => package.add_folder("output_validators/validator", program),
            Version::Current => package.add_folder("output_validator", program),
        }
    }
    let problem = context.problem;
    if problem.groups.iter().any(|group| group.grader_arguments.is_some()) {
        for (name, path) in context.source.files_below(&problem.folder.join("graders")) {
            package.add_copy(format!("graders/{name}"), &path);
        }
    }
}

fn warn_of_losses(job: &Job, context: &LayoutContext, destination: &Destination) {
    let mut dropped = dropped_settings(context.problem, context.version);
    dropped.extend(dropped_folders(context.problem, context.source));
    if !dropped.is_empty() {
        warn(job, format!("the package does without {}", dropped.join(", ")));
    }
    let path = &destination.path;
    let name = if destination.is_zip { path.file_stem() } else { path.file_name() };
    let name = name.unwrap_or_default().to_string_lossy();
    if !name.bytes().all(|byte| byte.is_ascii_lowercase() || byte.is_ascii_digit()) {
        warn(
            job,
            format!(
                "the format allows only a to z and digits in a package's name, so rename `{name}`"
            ),
        );
    }
}

fn advice(context: &LayoutContext, layout: &Layout, submissions: &[String]) -> Vec<String> {
    let time = context.problem.limits.time;
    let kind = if layout.is_scoring { "scoring" } else { "pass-fail" };
    let mut lines = vec![format!("type: {kind}, time limit: {}", show_duration(time))];
    if !submissions.is_empty() {
        lines.push(format!("submissions: {}", submissions.join(", ")));
    }
    if !layout.is_scoring && context.output.gives_scores && !context.source.exists {
        lines.push(
            "no labelled solution earns partial credit, so the package rejects such outputs".into(),
        );
    }
    if context.output.assumes_no_scores {
        lines.push(
            "the checker or interactor is taken to give no partial credit; if it does, label a solution that earns some".into(),
        );
    }
    if context.version == Version::Legacy {
        let seconds = time.as_secs_f64();
        lines.push(format!(
            "problemtools derives its own time limit, unless it gets `-t {seconds}`"
        ));
    }
    lines
}
