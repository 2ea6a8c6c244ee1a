//! Grades one student: judges their programs, picks the attempt that counts for each problem, and
//! applies the teacher's rules to the scores.

use super::cached_judge::{CachedJudge, JudgingEffort, SubmissionOutcome};
use super::class::Class;
use super::config::{Attempts, Lateness, Timing};
use super::corrections::StudentCorrections;
use super::download::Student;
use super::gradebook::{Cell, Column, Override, Row};
use super::matches::StudentMatches;
use super::programs::{AttemptPrograms, CHOSEN_BY_TEACHER};
use super::review::{Concern, Review};
use super::roster::Roster;
use super::run_review::concerns_about_runs;
use super::settle::ReviewNote;
use super::student_report::{ProblemReport, StudentReport};
use super::timing::timing_of;
use super::unmatched::try_unmatched_sources;
use crate::judge::Job;
use crate::model::{Error, Result, SubmissionResult, Verdict};
use crate::submission::{Choice, ProgramFile, Relevance, Selection};

/// What the threads share while they grade the students.
pub struct Graders<'a> {
    pub job: &'a Job,
    pub class: &'a Class<'a>,
    /// For each problem, its judge or the reason why it cannot be judged.
    pub judges: &'a [Result<CachedJudge<'a>>],
    /// For each problem that has samples, a judge that runs only those.
    pub sample_judges: &'a [Option<CachedJudge<'a>>],
    pub columns: &'a [Column],
}

/// The grading of one student.
pub struct StudentRun<'a> {
    pub graders: &'a Graders<'a>,
    pub student: &'a Student,
    pub corrections: &'a StudentCorrections,
    pub roster_timing: Timing,
}

pub struct GradedStudent {
    pub report: StudentReport,
    pub matches: StudentMatches,
    pub efforts: Vec<JudgingEffort>,
}

struct GradedAttempt {
    matches: StudentMatches,
    /// One for each problem.
    problems: Vec<GradedProblem>,
    efforts: Vec<JudgingEffort>,
}

struct GradedProblem {
    cell: Cell,
    report: ProblemReport,
    concerns: Vec<Concern>,
}

impl GradedProblem {
    fn has_full_score(&self) -> bool {
        self.cell.score.zip(self.report.max_score).is_some_and(|(score, max)| score >= max)
    }

    /// An attempt that lost may only have lost because of what there is to review in it.
    fn keep_concerns_of(&mut self, loser: Self) {
        for concern in loser.concerns {
            let is_new = self.concerns.iter().all(|own| own.reason != concern.reason);
            if is_new && !self.has_full_score() {
                self.concerns.push(concern);
            }
        }
    }
}

impl StudentRun<'_> {
    /// `page` is the file name of the student's page.
    pub fn grade(&self, page: &str) -> Result<GradedStudent> {
        let graded = self.grade_attempts()?;
        let mut cells = Vec::new();
        let mut reports = Vec::new();
        for (problem, GradedProblem { mut cell, report, concerns }) in
            graded.problems.into_iter().enumerate()
        {
            let program = graded.matches.programs[problem].as_ref();
            cell.choice_reason = program.and_then(|program| program.choice_reason.clone());
            self.settle(problem, &mut cell, &concerns);
            cells.push(cell);
            reports.push(report);
        }
        let report = StudentReport {
            row: Row::new(self.student, page, cells),
            max_total: self.graders.columns.iter().map(|column| column.max_score).sum(),
            problems: reports,
            ungraded: graded.matches.ungraded.clone(),
            next: None,
        };
        Ok(GradedStudent { report, matches: graded.matches, efforts: graded.efforts })
    }

    /// Grades the latest attempt, and replaces its result for each problem on which another attempt
    /// counts: one that the teacher has matched, or a better one under `attempts: best`.
    fn grade_attempts(&self) -> Result<GradedAttempt> {
        let problems = 0..self.graders.columns.len();
        let matched_attempt = |problem| self.corrections.matched_attempt(problem);
        let in_latest = problems.clone().map(|problem| matched_attempt(problem).unwrap_or(0) == 0);
        let mut graded = self.grade_attempt(0, &in_latest.collect::<Vec<_>>())?;

        let takes_best = self.graders.class.config.attempts == Attempts::Best;
        for attempt in 1..self.student.attempt_count() {
            let is_wanted = |problem: usize| match matched_attempt(problem) {
                Some(matched) => matched == attempt,
                None => takes_best && !graded.problems[problem].has_full_score(),
            };
            let wanted: Vec<bool> = problems.clone().map(is_wanted).collect();
            if !wanted.contains(&true) {
                continue;
            }
            let mut earlier = self.grade_attempt(attempt, &wanted)?;
            graded.efforts.append(&mut earlier.efforts);
            let rivals = earlier.problems.into_iter().enumerate();
            for (problem, mut rival) in rivals.filter(|(problem, _)| wanted[*problem]) {
                let best = &mut graded.problems[problem];
                if matched_attempt(problem).is_some() {
                    graded.matches.take_program(problem, &mut earlier.matches, CHOSEN_BY_TEACHER);
                    *best = rival;
                    continue;
                }
                if beats(&rival.cell, &best.cell) {
                    let reason = "it is from the best attempt";
                    graded.matches.take_program(problem, &mut earlier.matches, reason);
                    std::mem::swap(best, &mut rival);
                }
                best.keep_concerns_of(rival);
            }
        }
        Ok(graded)
    }

    /// Applies the teacher's override to a cell. Without one, it marks the cell for review if there
    /// are concerns.
    fn settle(&self, problem: usize, cell: &mut Cell, concerns: &[Concern]) {
        if let Some((score, comment)) = self.corrections.overrides.get(&problem) {
            cell.score = Some(*score);
            cell.penalty = None;
            cell.overridden = Some(Override { comment: comment.clone() });
        } else if let Some(note) =
            ReviewNote::new(concerns, &self.corrections.key, &cell.problem, cell.score)
        {
            cell.review = Some(note.reason);
            cell.settle = Some(note.settle);
        }
    }

    /// Judges the programs of one attempt, for the problems that `is_wanted` marks. The cells of the
    /// other problems have no result.
    fn grade_attempt(&self, attempt: usize, is_wanted: &[bool]) -> Result<GradedAttempt> {
        let Graders { job, class, sample_judges, .. } = *self.graders;
        let select =
            |matches: &[_]| AttemptPrograms::select(job, class, self.student, attempt, matches);
        let mut programs = select(&self.corrections.matches)?;
        let trials = try_unmatched_sources(job, class, sample_judges, &programs, is_wanted)?;
        if !trials.matches.is_empty() {
            programs = select(&[&self.corrections.matches[..], &trials.matches].concat())?;
        }

        let judge_one = |(): &mut (), problem: usize| {
            if !is_wanted[problem] {
                return Ok(None);
            }
            let fault = trials.faults.iter().find(|(tried, _)| *tried == problem);
            self.judge(&programs, problem, fault.map(|(_, error)| error))
        };
        let outcomes = job.parallel_map(is_wanted.len(), || (), judge_one, |_| false)?;
        let choice_of = |outcome: &Option<SubmissionOutcome>| {
            outcome.as_ref().map_or(Choice::FIRST, |outcome| outcome.choice)
        };
        let review = Review {
            programs: &programs,
            problems: &class.problem_names(),
            choices: &outcomes.iter().map(choice_of).collect::<Vec<_>>(),
            skips_earlier_attempts: class.config.attempts == Attempts::Last,
        };
        let mut graded = GradedAttempt {
            matches: StudentMatches::new(&review),
            problems: Vec::new(),
            efforts: vec![JudgingEffort::Tried { tests_run: trials.tests_run }],
        };
        for (problem, outcome) in outcomes.into_iter().enumerate() {
            graded.efforts.extend(outcome.as_ref().map(|outcome| outcome.effort));
            let result = outcome.map(|outcome| outcome.result);
            graded.problems.push(self.score(&review, &graded.matches, problem, result));
        }
        Ok(graded)
    }

    /// Returns `None` if the student has no program for the problem. `trial_fault` says why a source
    /// that might be that program could not be tried.
    fn judge(
        &self,
        programs: &AttemptPrograms,
        problem: usize,
        trial_fault: Option<&Error>,
    ) -> Result<Option<SubmissionOutcome>> {
        let failed = |error: &Error| SubmissionOutcome::failed(error.clone(), JudgingEffort::None);
        let selection = &programs.selections[problem];
        // The title of a problem that does not load is unknown, so a file that is named after it
        // would be missed. Nobody is therefore marked as missing for such a problem.
        if selection.best.is_empty() && self.graders.class.problems[problem].problem.is_ok() {
            return Ok(trial_fault.map(failed));
        }
        let variant = self.student.attempt_name(programs.attempt);
        match &self.graders.judges[problem] {
            Ok(judge) => judge.judge(self.student.stored_name(), variant, selection).map(Some),
            Err(error) => Ok(Some(failed(error))),
        }
    }

    /// Scales a result to the problem's points, and takes off any penalty for late work.
    fn score(
        &self,
        review: &Review,
        matches: &StudentMatches,
        problem: usize,
        mut result: Option<Result<SubmissionResult>>,
    ) -> GradedProblem {
        let Graders { class, judges, columns, .. } = self.graders;
        let has_failed = matches!(&result, Some(Ok(result)) if result.verdict != Verdict::Accepted);
        let mut concerns = review.concerns(problem, has_failed);
        let files = graded_files(&review.programs.selections[problem], review.choices[problem]);
        if let (Some(Ok(result)), Ok(judge)) = (&mut result, &judges[problem]) {
            let prepared = judge.problem();
            concerns.extend(concerns_about_runs(
                prepared.definition(),
                prepared.tests(),
                result,
                &files,
            ));
            if let Some(points) = class.problems[problem].points {
                result.scale_to(points);
            }
        }
        let column = &columns[problem];
        let program = matches.programs[problem].as_ref();
        let mut cell = Cell::new(&column.problem, program, result.as_ref());
        if let (Some(rule), Some(program)) = (&class.config.late, program) {
            let Lateness { penalty, doubt } =
                rule.apply(timing_of(program, self.student, self.roster_timing));
            if let Some(doubt) = doubt {
                let should_be_on_roster =
                    class.roster.is_some_and(Roster::has_times) && !program.is_late;
                let advice =
                    if should_be_on_roster { "; the roster may be out of date" } else { "" };
                concerns.push(Concern::new(format!("{doubt}{advice}")));
            }
            if let Some(penalty) = penalty {
                cell.penalise(penalty);
            }
        }
        let report = ProblemReport {
            title: column.title.clone(),
            max_score: column.max_score,
            files,
            result: result.and_then(Result::ok),
        };
        GradedProblem { cell, report, concerns }
    }
}

/// Returns whether the result of an earlier attempt takes the place of the best so far. A judge
/// error does, because that attempt might be the best.
fn beats(earlier: &Cell, best: &Cell) -> bool {
    match (earlier.score, best.score) {
        _ if earlier.verdict().is_none() => false,
        (_, None) => false,
        (None, Some(_)) => true,
        (Some(earlier), Some(score)) => earlier > score || best.verdict().is_none(),
    }
}

fn graded_files(selection: &Selection, choice: Choice) -> Vec<ProgramFile> {
    let Some(Ok(program)) = selection.best.get(choice.index).map(|chosen| chosen.program()) else {
        return Vec::new();
    };
    program.files().iter().filter(|file| file.relevance <= Relevance::Likely).cloned().collect()
}
