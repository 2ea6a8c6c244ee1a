//! Finds out when each student handed in their work, for the rule on late work.

use super::class::Class;
use super::config::{LateRule, Timing};
use super::download::{MOODLE, Student, SubmissionTime};
use super::matched_program::MatchedProgram;
use super::roster::Roster;
use crate::judge::Job;
use crate::model::{Diagnostic, Error, Event, Result};

/// Returns what the roster says about each of `students`. It fails if the rule needs times of
/// submission, and neither the roster nor the download has any.
pub fn roster_timings(job: &Job, class: &Class, students: &[Student]) -> Result<Vec<Timing>> {
    let mut timings = vec![Timing::default(); students.len()];
    let Some(rule) = &class.config.late else { return Ok(timings) };
    if let Some(roster) = class.roster {
        for (student, timing) in students.iter().zip(&mut timings) {
            if !student.files.is_empty() {
                *timing = roster_timing(roster, rule, student)?;
            }
        }
    }
    let times = || students.iter().flat_map(|student| student.times.values());
    let Some(deadline) = rule.after else {
        let mut files = students.iter().flat_map(|student| &student.files);
        if !files.any(|file| file.origin.is_late)
            && !timings.iter().any(|timing| timing.is_marked_late)
        {
            let message =
                "no work is marked as late in the download or the roster, so there is no penalty";
            job.emit(Event::warning(Diagnostic::new(message)));
        }
        return Ok(timings);
    };
    if times().next().is_none() && !class.roster.is_some_and(Roster::has_times) {
        return Err(Error::invalid("neither the download nor the roster gives the times of submission")
            .at_span(&rule.place)
            .help("use Moodle's worksheet as the roster, or keep only `penalty`, which applies to work that is marked as late"));
    }
    if deadline.offset.is_none() && times().any(|time| matches!(time, SubmissionTime::Exact(_))) {
        return Err(Error::invalid("the download's times have a time zone, and this one has none")
            .at_span(&rule.place)
            .help("add your offset from UTC, as in `2026-03-01 23:59 +01:00`"));
    }
    Ok(timings)
}

fn roster_timing(roster: &Roster, rule: &LateRule, student: &Student) -> Result<Timing> {
    if student.accounts.iter().filter(|account| account.layout == MOODLE).count() > 1 {
        // The download has several assignments, and a worksheet is for only one of them.
        return Ok(Timing { is_unknown: true, ..Timing::default() });
    }
    if rule.after.is_none() {
        return Ok(Timing { is_marked_late: roster.is_late(student)?, ..Timing::default() });
    }
    Ok(Timing {
        time: roster.submitted_at(student)?.map(SubmissionTime::Local),
        extension: roster.extended_until(student)?,
        ..Timing::default()
    })
}

/// Returns when a program was handed in. What the download says of its file counts before what the
/// roster says of its student.
pub fn timing_of(program: &MatchedProgram, student: &Student, from_roster: Timing) -> Timing {
    // Work in a `late` folder did not come through the platform, so the roster's time is not its.
    let roster_time = from_roster.time.filter(|_| !program.is_late);
    Timing {
        time: student.times.get(&program.file).copied().or(roster_time),
        is_marked_late: program.is_late || from_roster.is_marked_late,
        ..from_roster
    }
}
