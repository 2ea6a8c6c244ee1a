//! The `grade` command, which writes a folder of reports.

use std::fs;
use std::path::Path;

use super::Exit;
use super::arguments::Grade;
use super::environment::Environment;
use crate::model::{Error, Result};
use crate::problem::{FoundProblem, Problem};
use crate::report::html::{self, DETAILS, FEEDBACK, Reader};
use crate::report::{csv, json, terminal};
use crate::storage::{remove_unfinished_files, write_atomically, write_report};
use crate::workflow::grade::{Class, Dossier, Graded, INDEX, SPREADSHEET, gradebook};

const PAGES: [(&str, Reader); 2] = [(DETAILS, Reader::Setter), (FEEDBACK, Reader::Contestant)];

impl Environment<'_> {
    pub(super) fn grade(&self, arguments: &Grade) -> Result<Exit> {
        let problems = self.class_problems(arguments)?;
        let ids: Vec<String> = problems.iter().map(|(id, _)| id.clone()).collect();
        let broken =
            problems.iter().filter_map(|(_, problem)| problem.as_ref().err()).map(Exit::from).max();
        let class = Class {
            problems,
            submissions: &arguments.submissions,
            language: arguments.language.as_deref(),
        };
        let Some(out) = arguments.out.as_deref().filter(|_| !arguments.dry_run) else {
            let roster = self.with_judge(|judge| class.preview(judge, arguments.out.as_deref()))?;
            self.console
                .report(|| terminal::roster(&roster, &ids), || json::roster(&roster, &ids))?;
            return Ok(broken.unwrap_or(Exit::Success));
        };
        let write_pages = |dossier: &Dossier| {
            PAGES.iter().try_for_each(|&(folder, reader)| {
                write_report(
                    &out.join(folder).join(&dossier.row.page),
                    &html::contestant(dossier, reader)?,
                )
            })
        };
        let graded = self.with_judge(|judge| {
            let graded = class.grade(judge, out, arguments.rejudge, write_pages)?;
            write_summaries(&graded, out).map(|()| graded)
        })?;
        self.console.report(|| terminal::graded(&graded, out), || json::graded(&graded))?;
        let has_gaps = graded.book.contestants.iter().any(|row| row.total.is_none());
        Ok(if has_gaps { Exit::JudgeFailed } else { broken.unwrap_or(Exit::Success) })
    }

    /// One that does not load is shown at once, and stops no other.
    fn class_problems(&self, arguments: &Grade) -> Result<Vec<(String, Result<Problem>)>> {
        let found = self.library().find_all(&arguments.problems)?;
        for (index, FoundProblem { id, .. }) in found.iter().enumerate() {
            if found[..index].iter().any(|earlier| earlier.id.eq_ignore_ascii_case(id)) {
                return Err(Error::invalid(format!("two of the problems are called `{id}`"))
                    .help("rename the folder of one"));
            }
        }
        let load = |located: &FoundProblem| {
            let problem =
                located.load().and_then(|problem| arguments.overrides.apply_for_judging(problem));
            match &problem {
                Ok(problem) => self.warn_about(problem),
                Err(error) if found.len() == 1 => return Err(error.clone()),
                Err(error) => self.console.error(&error.clone().about(&located.id)),
            }
            Ok((located.id.clone(), problem))
        };
        found.iter().map(load).collect()
    }
}

/// `results.json` comes last: until it is replaced, the next run lists the same changes again.
fn write_summaries(graded: &Graded, out: &Path) -> Result<()> {
    for folder in PAGES.map(|(folder, _)| out.join(folder)) {
        graded.stale_pages.iter().for_each(|page| _ = fs::remove_file(folder.join(page)));
        remove_unfinished_files(&folder);
    }
    remove_unfinished_files(out);
    write_atomically(&out.join(SPREADSHEET), &csv::grades(&graded.book)?.into_bytes().into())?;
    write_report(&out.join(INDEX), &html::index(&graded.book)?)?;
    write_atomically(
        &out.join(gradebook::FILE),
        &format!("{:#}\n", json::gradebook(graded)).into_bytes().into(),
    )
}
