//! The `grade` command, which writes a folder of reports.

use std::fs;
use std::path::Path;

use super::app::App;
use super::arguments::Grade;
use super::exit::Exit;
use super::overrides::apply_for_judging;
use crate::model::{Context, Error, Result, Viewer};
use crate::report::html::{self, DETAILS, FEEDBACK};
use crate::report::{csv, json, terminal};
use crate::storage::{create_file, remove_unfinished_files, write_atomically, write_report};
use crate::workflow::grade::{
    self, Class, ClassProblem, Graded, INDEX, SPREADSHEET, StudentReport, gradebook,
};

/// Each student has a page in both of these folders. Each folder is for one kind of viewer.
const PAGE_FOLDERS: [(&str, Viewer); 2] = [(DETAILS, Viewer::Jury), (FEEDBACK, Viewer::Contestant)];

pub fn grade(app: &App, arguments: &Grade) -> Result<Exit> {
    let class = Class {
        problems: load_problems(app, arguments)?,
        submissions: &arguments.submissions,
        language: arguments.language.as_deref(),
    };
    let load_errors = class.problems.iter().filter_map(|entry| entry.problem.as_ref().err());
    let loading_exit = Exit::highest(load_errors.map(Exit::from));

    let Some(out) = arguments.out.as_deref().filter(|_| !arguments.dry_run) else {
        let preview = app.with_job(|job| grade::preview(job, &class, arguments.out.as_deref()))?;
        let ids: Vec<String> = class.problems.iter().map(|entry| entry.id.clone()).collect();
        app.console
            .report(|| terminal::preview(&preview, &ids), || json::preview(&preview, &ids))?;
        return Ok(loading_exit);
    };
    let graded = app.with_job(|job| {
        let graded = grade::grade(job, &class, out, arguments.rejudge, &|report, drafts| {
            draft_pages(report, drafts, out)
        })?;
        publish_pages(&graded, out)?;
        write_summaries(&graded, out)?;
        Ok(graded)
    })?;
    app.console.report(|| terminal::graded(&graded, out), || json::graded(&graded))?;
    let has_judge_errors = graded.book.contestants.iter().any(|row| row.total.is_none());
    Ok(if has_judge_errors { Exit::JudgeFailed } else { loading_exit })
}

/// If one of several problems does not load, its error is shown and the others are still graded.
fn load_problems(app: &App, arguments: &Grade) -> Result<Vec<ClassProblem>> {
    let found = app.finder().find_all(&arguments.problems)?;
    for (index, problem) in found.iter().enumerate() {
        if found[..index].iter().any(|earlier| earlier.id.eq_ignore_ascii_case(&problem.id)) {
            let error = Error::invalid(format!("two of the problems are called `{}`", problem.id));
            return Err(error.help("rename the folder of one"));
        }
    }
    let mut problems = Vec::new();
    for entry in &found {
        let problem =
            entry.load().and_then(|loaded| apply_for_judging(&arguments.overrides, loaded));
        match &problem {
            Ok(problem) => app.show_warnings(problem),
            Err(error) if found.len() == 1 => return Err(error.clone()),
            Err(error) => app.console.error(&error.clone().about(&entry.id)),
        }
        problems.push(ClassProblem { id: entry.id.clone(), problem });
    }
    Ok(problems)
}

/// Writes those of a student's pages that have changed into the folder `drafts`. They only replace
/// the pages in `out` once the whole class is graded, so an interrupted run leaves no page that
/// disagrees with the gradebook.
fn draft_pages(report: &StudentReport, drafts: &Path, out: &Path) -> Result<()> {
    for (folder, viewer) in PAGE_FOLDERS {
        let name = Path::new(folder).join(&report.row.page);
        let page = html::contestant(&report.for_viewer(viewer), viewer)?;
        if !fs::read(out.join(&name)).is_ok_and(|current| current == page.as_bytes()) {
            create_file(&drafts.join(&name), &page.into_bytes().into())
                .or_system_error(|| format!("cannot write {}", out.join(&name).display()))?;
        }
    }
    Ok(())
}

/// Copies the drafts into `out`, and removes the pages of students who have left the class.
fn publish_pages(graded: &Graded, out: &Path) -> Result<()> {
    for (folder, _) in PAGE_FOLDERS {
        for row in &graded.book.contestants {
            let draft = graded.page_drafts.join(folder).join(&row.page);
            if draft.exists() {
                let page =
                    fs::read_to_string(&draft).or_system_error(|| "cannot read a page back")?;
                write_report(&out.join(folder).join(&row.page), &page)?;
            }
        }
        for page in &graded.stale_pages {
            _ = fs::remove_file(out.join(folder).join(page));
        }
        remove_unfinished_files(&out.join(folder));
    }
    Ok(())
}

/// `results.json` is written last. If this run is cut short before that, the next one compares with
/// the old gradebook and lists the same changes again.
fn write_summaries(graded: &Graded, out: &Path) -> Result<()> {
    remove_unfinished_files(out);
    write_atomically(&out.join(SPREADSHEET), &csv::grades(&graded.book)?.into_bytes().into())?;
    write_report(&out.join(INDEX), &html::index(&graded.book)?)?;
    let results = format!("{:#}\n", json::gradebook(graded));
    write_atomically(&out.join(gradebook::FILE), &results.into_bytes().into())
}
