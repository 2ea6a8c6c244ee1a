//! The `grade` command, which writes a folder of reports.

use std::path::{Path, PathBuf};

use super::app::App;
use super::arguments::grade::GradeArguments;
use super::exit::Exit;
use super::grade_backend::BackendChoice;
use super::grade_pages::{draft_pages, publish_pages};
use super::grade_problems::load_problems;
use crate::model::{Context, Diagnostic, Error, Event, Result, printable_path};
use crate::report::{csv, html, json, terminal};
use crate::storage::{remove_unfinished_files, write_atomically};
use crate::workflow::grade::{
    self, Class, GradingConfig, GradingOutcome, Placed, Roster, SPREADSHEET, gradebook,
};

pub fn grade(app: &App, arguments: &GradeArguments) -> Result<Exit> {
    let backend = BackendChoice::new(arguments)?;
    let config = arguments.config.as_deref().map(GradingConfig::read).transpose()?;
    let config = &config.unwrap_or_default();
    require_complete(arguments, config)?;
    let submissions = input_path(&arguments.submissions, &config.submissions)?;
    let roster = read_roster(arguments, config)?;
    let problems = load_problems(app, arguments, config)?;
    let class = Class {
        problems: problems.graded,
        left_out_problems: problems.left_out,
        submissions: submissions.expect("`require_complete` has checked this"),
        layout: arguments.layout.as_ref().or(config.layout.as_ref()).map_or("auto", String::as_str),
        encoding: arguments.overrides.encoding,
        language: arguments.language.as_deref(),
        is_judged_here: arguments.database.is_none(),
        roster: roster.as_ref(),
        config,
    };
    let load_errors = class.problems.iter().filter_map(|entry| entry.problem.as_ref().err());
    let loading_exit = Exit::highest(load_errors.map(Exit::from));

    let out = arguments.out.as_deref().or(config.out.as_deref());
    let Some(out) = out.filter(|_| !arguments.dry_run) else {
        let preview = app.with_job(|job| grade::preview(job, &class, out))?;
        let ids: Vec<String> = class.problems.iter().map(|entry| entry.id.clone()).collect();
        app.console.report(
            || terminal::preview(&preview, &ids),
            || app.console.with_warnings(json::preview(&preview, &ids)),
        )?;
        return Ok(loading_exit);
    };
    let graded = app.with_job(|job| {
        let graded = backend.with_backend(job, |backend| {
            grade::grade(job, backend, &class, out, arguments.rejudge, &|report, drafts| {
                draft_pages(report, drafts, out)
            })
        })?;
        publish_pages(&graded, out)?;
        grade::write_upload(job, &class, &graded.book, out)?;
        grade::write_feedback_archive(job, &graded.book, &out.join(html::FEEDBACK), out)?;
        write_summaries(app, &graded, out)?;
        Ok(graded)
    })?;
    app.console.report(
        || terminal::graded(&graded, out, class.roster_to_fill_in().is_some()),
        || app.console.with_warnings(json::graded(&graded)),
    )?;
    let has_judge_errors = graded.book.rows.iter().any(|row| row.total.is_none());
    Ok(if has_judge_errors { Exit::JudgeFailed } else { loading_exit })
}

/// Fails if something is named neither by the flags nor by the configuration.
fn require_complete(arguments: &GradeArguments, config: &GradingConfig) -> Result<()> {
    let has_out = arguments.out.is_some() || config.out.is_some() || arguments.dry_run;
    let key = if arguments.problems.is_empty() && config.problems.is_empty() {
        "problems: [sum]"
    } else if arguments.submissions.is_none() && config.submissions.is_none() {
        "submissions: download.zip"
    } else if !has_out {
        "out: results"
    } else {
        return Ok(());
    };
    let file = printable_path(config.path.as_deref().unwrap_or(Path::new("")));
    let name = key.split(':').next().unwrap_or_default();
    Err(Error::invalid(format!("{file} has no `{name}`"))
        .help(format!("add a line such as `{key}`")))
}

/// Returns the path that a flag names, or else the one in the configuration, which must exist.
fn input_path<'a>(
    flag: &'a Option<PathBuf>,
    configured: &'a Option<Placed<PathBuf>>,
) -> Result<Option<&'a Path>> {
    let (None, Some(Placed { value: path, place })) = (flag, configured) else {
        return Ok(flag.as_deref());
    };
    let opened = path.metadata().or_invalid(|| format!("cannot open {}", path.display()));
    opened.map_err(|error| error.at_span(place))?;
    Ok(Some(path))
}

fn read_roster(arguments: &GradeArguments, config: &GradingConfig) -> Result<Option<Roster>> {
    let Some(path) = input_path(&arguments.roster, &config.roster)? else {
        return match &config.column {
            Some(column) => Err(Error::invalid("`column` is one of the roster, and there is none")
                .at_span(&column.place)
                .help("add `roster:`, or remove this line")),
            None => Ok(None),
        };
    };
    let column = config.column.as_ref().map(|column| column.value.as_str());
    Roster::read(path, column, arguments.overrides.encoding).map(Some)
}

/// `results.json` is written last. If this run is cut short before that, the next one compares with
/// the old gradebook and lists the same changes again.
fn write_summaries(app: &App, graded: &GradingOutcome, out: &Path) -> Result<()> {
    remove_unfinished_files(out);
    let spreadsheet = csv::grades(&graded.book)?;
    let last_written = graded.previous.as_ref().map(csv::grades).transpose()?;
    let is_unedited = |content: &[u8]| {
        last_written.iter().chain([&spreadsheet]).any(|written| written.as_bytes() == content)
    };
    if let Some(copy) = grade::keep_if_edited(out, SPREADSHEET, is_unedited)? {
        let message = format!("{SPREADSHEET} was edited by hand, so it is kept as {copy}");
        let help = Some("a score under `overrides` in the file that --config names lasts".into());
        (app.events)(Event::warning(Diagnostic { help, ..Diagnostic::new(message) }));
    }
    write_atomically(&out.join(SPREADSHEET), &spreadsheet.into_bytes().into())?;
    let results = format!("{:#}\n", app.console.with_warnings(json::gradebook(graded)));
    write_atomically(&out.join(gradebook::FILE), &results.into_bytes().into())
}
