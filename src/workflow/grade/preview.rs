//! Shows who would be matched to what, for `grade --dry-run`.

use std::path::Path;

use super::class::{Class, ClassProblem};
use super::download::Ungraded;
use super::matches::{StudentMatches, collect_ungraded, layout_warnings};
use crate::judge::Job;
use crate::model::{Context, Diagnostic, Event, Result};
use crate::submission::{Choice, TieBreak};

pub struct Preview {
    pub students: Vec<StudentMatches>,
    pub ungraded: Vec<Ungraded>,
}

/// Nothing is compiled or run, and nothing is written in `out`.
pub fn preview(job: &Job, class: &Class, out: Option<&Path>) -> Result<Preview> {
    let scratch = tempfile::tempdir().or_system_error(|| "cannot create a temporary folder")?;
    let download = class.read_download(job, out, scratch.path())?;
    let choices: Vec<Choice> = class.problems.iter().map(choice_without_running).collect();
    let problem_names = class.problem_names();
    let mut students = Vec::new();
    for student in &download.students {
        job.cancellation().check()?;
        let selections = class.select_programs(job, student)?;
        students.push(StudentMatches::new(student, &selections, &choices, &problem_names));
    }
    let mut ungraded = download.ungraded;
    collect_ungraded(&mut students, &mut ungraded);
    for warning in layout_warnings(&students, &ungraded) {
        job.emit(Event::warning(Diagnostic::new(warning)));
    }
    Ok(Preview { students, ungraded })
}

/// If a problem has samples, a tie would be broken by running them, so here it stays undecided.
fn choice_without_running(entry: &ClassProblem) -> Choice {
    match &entry.problem {
        Ok(problem) if problem.tests.iter().any(|test| test.sample) => {
            Choice { index: 0, tie_break: TieBreak::Undecided }
        }
        _ => Choice::FIRST,
    }
}
