//! Shows who would be matched to what, for `grade --dry-run`.

use std::path::Path;

use super::class::{Class, ClassProblem};
use super::config::Attempts;
use super::corrections::{StudentCorrections, resolve_corrections};
use super::download::{Student, Ungraded};
use super::matches::{StudentMatches, collect_ungraded, layout_warnings};
use super::programs::{AttemptPrograms, CHOSEN_BY_TEACHER, read_download};
use super::review::Review;
use super::settle::ReviewNote;
use super::timing::roster_timings;
use crate::judge::Job;
use crate::model::{Context, Diagnostic, Event, Result};
use crate::submission::{Choice, ChoiceBasis, Selection};

pub struct Preview {
    pub students: Vec<StudentMatches>,
    /// For each student and problem, what to review, as far as is known without judging.
    pub reviews: Vec<Vec<Option<ReviewNote>>>,
    /// The layouts that the download was read as.
    pub layouts: Vec<String>,
    pub ungraded: Vec<Ungraded>,
    pub not_on_roster: Vec<String>,
}

/// Nothing is compiled or run, and nothing is written in `out`.
pub fn preview(job: &Job, class: &Class, out: Option<&Path>) -> Result<Preview> {
    let temporary_folder =
        tempfile::tempdir().or_system_error(|| "cannot create a temporary folder")?;
    let download = read_download(job, class, out, temporary_folder.path())?;
    let corrections = resolve_corrections(job, class, &download.students)?;
    roster_timings(job, class, &download.students)?;
    let mut students = Vec::new();
    let mut reviews = Vec::new();
    for (student, corrections) in download.students.iter().zip(&corrections) {
        job.cancellation().check()?;
        let (mut matches, mut notes) = preview_attempt(job, class, student, 0, corrections)?;
        for found in corrections.matches.iter().filter(|found| found.attempt > 0) {
            let (mut earlier, mut earlier_notes) =
                preview_attempt(job, class, student, found.attempt, corrections)?;
            matches.take_program(found.problem, &mut earlier, CHOSEN_BY_TEACHER);
            notes[found.problem] = earlier_notes[found.problem].take();
        }
        students.push(matches);
        reviews.push(notes);
    }
    let mut ungraded = download.ungraded;
    collect_ungraded(&mut students, &mut ungraded);
    for warning in layout_warnings(&students, &ungraded) {
        job.emit(Event::warning(Diagnostic::new(warning)));
    }
    Ok(Preview {
        students,
        reviews,
        layouts: download.layouts,
        ungraded,
        not_on_roster: download.not_on_roster,
    })
}

/// If a problem has samples, a tie would be broken by running them, so here it stays undecided.
fn choice_without_running((entry, selection): (&ClassProblem, &Selection)) -> Choice {
    let has_samples =
        entry.problem.as_ref().is_ok_and(|problem| problem.tests.iter().any(|test| test.sample));
    let basis = match selection.basis_of_ranks(0, 1) {
        ChoiceBasis::Alphabetical | ChoiceBasis::Guess if has_samples => ChoiceBasis::Undecided,
        basis => basis,
    };
    Choice { index: 0, basis }
}

/// Returns the programs of one attempt, and what to review for each problem.
fn preview_attempt(
    job: &Job,
    class: &Class,
    student: &Student,
    attempt: usize,
    corrections: &StudentCorrections,
) -> Result<(StudentMatches, Vec<Option<ReviewNote>>)> {
    let programs = &AttemptPrograms::select(job, class, student, attempt, &corrections.matches)?;
    let choices = class.problems.iter().zip(&programs.selections).map(choice_without_running);
    let review = Review {
        programs,
        problems: &class.problem_names(),
        choices: &choices.collect::<Vec<Choice>>(),
        skips_earlier_attempts: class.config.attempts == Attempts::Last,
    };
    let note_on = |(problem, entry): (usize, &ClassProblem)| {
        let note =
            ReviewNote::new(&review.concerns(problem, false), &corrections.key, &entry.id, None);
        note.filter(|_| !corrections.overrides.contains_key(&problem))
    };
    Ok((StudentMatches::new(&review), class.problems.iter().enumerate().map(note_on).collect()))
}
