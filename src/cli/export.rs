//! The `export` command, and the hidden command `autograde`, which an exported autograder runs.

use std::path::Path;

use serde_json::Value;

use super::app::App;
use super::arguments::common::Overrides;
use super::arguments::export::{AutogradeArguments, ExportArguments, ExportKind};
use super::exit::Exit;
use super::overrides::apply_for_judging;
use crate::judge::Job;
use crate::model::{Context, Error, Result, printable};
use crate::problem::Problem;
use crate::report::terminal::{SavedFiles, Verbosity};
use crate::report::{self, json, terminal};
use crate::storage::write_atomically;
use crate::workflow::export::gradescope::{self, Manifest, VISIBLE};
use crate::workflow::export::icpc::{self, Version};
use crate::workflow::export::{Destination, plain_tests, student};
use crate::workflow::grade::StudentReport;

pub fn export(app: &App, arguments: &ExportArguments) -> Result<Exit> {
    require_flags_of_kind(arguments)?;
    let found = app.finder().find_one(&arguments.problem)?;
    let apply_flags = |problem| apply_for_judging(&arguments.overrides, problem);
    let problem = apply_flags(found.load()?)?;
    app.show_warnings(&problem);
    let destination = Destination::new(&arguments.out, &problem)?;
    let exported = app.with_job(|job| match arguments.to {
        ExportKind::Student => {
            student::export(job, problem, arguments.with_jury_files, &destination)
        }
        ExportKind::Gradescope => {
            let request = gradescope::Request {
                origin: found.origin.as_deref(),
                languages: &arguments.languages,
                visibility: arguments.visibility.as_deref().unwrap_or(VISIBLE),
                binary: arguments.binary.as_deref(),
                flags: &flags_for_autograder(&arguments.overrides, &problem)?,
                apply_flags: &apply_flags,
            };
            gradescope::export(job, problem, &request, &destination)
        }
        ExportKind::Icpc => icpc::export(job, problem, Version::Current, &destination),
        ExportKind::IcpcLegacy => icpc::export(job, problem, Version::Legacy, &destination),
        ExportKind::Tests => plain_tests::export(job, problem, &destination),
    })?;
    app.console.report(
        || terminal::exported(&exported),
        || app.console.with_warnings(json::exported(name_of(arguments.to), &exported)),
    )?;
    Ok(Exit::Success)
}

fn name_of(kind: ExportKind) -> &'static str {
    match kind {
        ExportKind::Student => "student",
        ExportKind::Gradescope => "gradescope",
        ExportKind::Icpc => Version::Current.kind(),
        ExportKind::IcpcLegacy => Version::Legacy.kind(),
        ExportKind::Tests => "tests",
    }
}

/// Fails if a flag was given that only another kind of export uses.
fn require_flags_of_kind(arguments: &ExportArguments) -> Result<()> {
    let flags = [
        ("--with-jury-files", arguments.with_jury_files, ExportKind::Student),
        ("--languages", !arguments.languages.is_empty(), ExportKind::Gradescope),
        ("--visibility", arguments.visibility.is_some(), ExportKind::Gradescope),
        ("--binary", arguments.binary.is_some(), ExportKind::Gradescope),
        ("--flags", arguments.overrides.flags.is_some(), ExportKind::Gradescope),
        ("--encoding", arguments.overrides.encoding.is_some(), ExportKind::Gradescope),
    ];
    for (flag, is_given, kind) in flags {
        if is_given && kind != arguments.to {
            return Err(Error::invalid(format!("{flag} only goes with --to {}", name_of(kind))));
        }
    }
    Ok(())
}

/// Returns the flags that override the problem, as words for `autograde`. `--reference` is not among
/// them, because the autograder has the answers.
fn flags_for_autograder(overrides: &Overrides, problem: &Problem) -> Result<Vec<String>> {
    let Overrides { time, memory, checker, reference: _, io, flags, encoding } = overrides;
    if checker.is_some() && !problem.checker.programs().is_empty() {
        return Err(Error::invalid("an autograder cannot have a checker program from --checker")
            .help("put the program in the problem's folder, and name it in problem.yaml"));
    }
    let values = [
        ("time", time.map(|time| format!("{}s", time.as_secs_f64()))),
        ("memory", memory.map(|bytes| format!("{bytes}b"))),
        ("checker", checker.clone()),
        ("io", io.clone()),
        ("flags", flags.clone()),
        ("encoding", encoding.map(|encoding| encoding.name().into())),
    ];
    Ok(values
        .into_iter()
        .filter_map(|(name, value)| Some(format!("--{name}={}", value?)))
        .collect())
}

/// Writes `results.json` whatever happens, and prints the whole result for the teacher.
pub fn autograde(app: &App, arguments: &AutogradeArguments) -> Result<Exit> {
    let root = &arguments.root;
    let mut results = report::gradescope::after_error();
    let outcome = app.with_job(|job| {
        job.sandbox_level().inspect_err(|_| results = report::gradescope::without_sandbox())?;
        let (manifest, graded) = grade_submission(job, arguments)?;
        results = report::gradescope::results(&graded, &manifest);
        Ok(graded)
    });
    write_results(root, &results)?;
    let report = outcome?;
    let cell = &report.row.cells[0];
    let mut text = match &report.problems[0].result {
        Some(result) => terminal::submission(result, &SavedFiles::default(), Verbosity::Full),
        None => format!("{}\n", cell.verdict),
    };
    for (label, remark) in [("judge error", &cell.error), ("to review", &cell.review)] {
        if let Some(remark) = remark {
            text += &format!("{label}: {}\n", printable(remark));
        }
    }
    app.console.report(|| text, || results)?;
    Ok(if cell.score.is_some() { Exit::Success } else { Exit::JudgeFailed })
}

fn grade_submission(
    job: &Job,
    arguments: &AutogradeArguments,
) -> Result<(Manifest, StudentReport)> {
    let root = &arguments.root;
    let root = root.canonicalize().or_invalid(|| format!("cannot open {}", root.display()))?;
    let source = root.join("source");
    let manifest = Manifest::read(&source)?;
    let apply_flags = |problem| apply_for_judging(&arguments.overrides, problem);
    let problem = manifest.load_problem(job, &source, &apply_flags)?;
    let graded = gradescope::autograde(job, problem, &root.join("submission"))?;
    Ok((manifest, graded))
}

fn write_results(root: &Path, results: &Value) -> Result<()> {
    let text = format!("{results:#}\n");
    write_atomically(&root.join("results/results.json"), &text.into_bytes().into())
}
