//! Grades a class: matches files to contestants, judges what has changed, and totals the scores.

mod examiner;
pub mod gradebook;
mod intake;
mod ledger;
mod sitting;

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use crate::judge::Judge;
use crate::model::{Context, Diagnostic, Error, Event, Result, SubmissionResult};
use crate::problem::{Problem, TestFilter};
use examiner::Examiner;
use gradebook::{Gradebook, Regrade, Row};
use intake::Intake;
pub use intake::{Contestant, Pick, Roster, Ungraded};
use ledger::Ledger;
use sitting::Sitting;

pub const SPREADSHEET: &str = "grades.csv";
pub const INDEX: &str = "index.html";
const REPORTS: [&str; 3] = [SPREADSHEET, INDEX, gradebook::FILE];

/// What to grade.
pub struct Class<'a> {
    /// Each id, with the problem or the reason that it does not load.
    pub problems: Vec<(String, Result<Problem>)>,
    pub submissions: &'a Path,
    /// For every source that it can build.
    pub language: Option<&'a str>,
}

/// One contestant's results in full. They are handed over one contestant at a time, so that
/// memory does not grow with the class.
pub struct Dossier<'a> {
    pub row: &'a Row,
    pub max_total: Option<f64>,
    /// One for each problem.
    pub entries: Vec<Entry<'a>>,
}

pub struct Entry<'a> {
    pub problem: Option<&'a Problem>,
    pub pick: Option<&'a Pick>,
    /// Absent if there is no file, or the judge could not run it at all.
    pub result: Option<SubmissionResult>,
}

pub struct Graded {
    pub book: Gradebook,
    pub changes: Vec<Regrade>,
    /// The names of the pages of contestants who are here no more.
    pub stale_pages: Vec<String>,
    /// Submissions on which something was compiled or run, and those that the ledger had whole.
    pub judged: usize,
    pub reused: usize,
    pub tests_run: usize,
    /// Keeps other runs out while the reports are written.
    _ledger: Ledger,
}

impl Class<'_> {
    fn roster(&self, judge: &Judge, out: Option<&Path>, scratch: &Path) -> Result<Roster> {
        let loaded = || self.problems.iter().flat_map(|(_, problem)| problem);
        let names = |(id, problem): &(String, Result<Problem>)| {
            [id.clone()]
                .into_iter()
                .chain(problem.iter().filter_map(|problem| problem.title.clone()))
                .collect()
        };
        let supplied = |(_, problem): &(String, Result<Problem>)| {
            let files =
                problem.iter().flat_map(|problem| problem.build_rules.included.values().flatten());
            files.map(|(name, _)| name.clone()).collect()
        };
        let out = out.and_then(|out| out.canonicalize().ok());
        let intake = Intake {
            origin: self.submissions,
            problems: self.problems.iter().map(names).collect(),
            supplied: self.problems.iter().map(supplied).collect(),
            excluded: loaded().map(|problem| problem.folder.clone()).chain(out).collect(),
            scratch,
            builder: judge.builder,
            language: self.language.map(|id| judge.builder.language(id)).transpose()?,
        };
        let roster = intake.roster()?;
        roster.doubts().into_iter().map(Diagnostic::new).map(Event::Warning).for_each(judge.sink);
        Ok(roster)
    }

    /// Who would be matched to what. Nothing is run, and nothing is written in `out`.
    pub fn preview(&self, judge: &Judge, out: Option<&Path>) -> Result<Roster> {
        let scratch = tempfile::tempdir().or_system_error(|| "cannot create a temporary folder")?;
        self.roster(judge, out, scratch.path())
    }

    pub fn grade(
        mut self,
        judge: &Judge,
        out: &Path,
        rejudge: bool,
        report: impl Fn(&Dossier) -> Result<()>,
    ) -> Result<Graded> {
        let origin = self
            .submissions
            .canonicalize()
            .or_invalid(|| format!("cannot open {}", self.submissions.display()))?;
        let is_foreign =
            !Ledger::is_in(out) && out.read_dir().is_ok_and(|mut entries| entries.next().is_some());
        if out
            .canonicalize()
            .is_ok_and(|out| out == origin || is_foreign && out.starts_with(&origin))
        {
            return Err(Error::invalid("--out names a folder of submissions")
                .help("give the results a folder of their own"));
        }
        let has_our_book = || Gradebook::read(out).map(|book| book.is_some());
        if let Some(name) = REPORTS.iter().find(|name| is_foreign && out.join(name).exists())
            && !has_our_book()?
        {
            return Err(Error::invalid(format!(
                "{} is not from a grading, and would be overwritten",
                out.join(name).display()
            ))
            .help("give the results a folder of their own"));
        }
        let sandbox = judge.sandbox.level()?.name();
        let ledger = Ledger::open(judge, out)?;
        let earlier = Gradebook::read(out)?;
        let roster = self.roster(judge, Some(out), &ledger.scratch())?;
        for (_, problem) in &mut self.problems {
            if let Ok(Err(error)) = problem.as_mut().map(|problem| prepare(judge, problem)) {
                *problem = Err(error);
            }
        }
        let mut secrets: Vec<PathBuf> =
            out.canonicalize().into_iter().chain(origin.is_dir().then_some(origin)).collect();
        secrets.extend(
            self.problems
                .iter()
                .flat_map(|(_, problem)| problem)
                .map(|problem| problem.folder.clone()),
        );
        let examiners: Vec<Result<Examiner>> = self
            .problems
            .iter()
            .map(|(_, problem)| {
                Examiner::new(judge, problem.as_ref().map_err(Error::clone)?, &ledger, &secrets)
            })
            .collect();
        judge.interrupt.check()?;
        if let (Some(Err(error @ Error::Invalid(_))), true) =
            (examiners.first(), examiners.iter().all(Result::is_err))
        {
            return Err(error.clone());
        }

        let mut sitting = Sitting {
            judge,
            class: &self,
            roster: &roster,
            examiners: &examiners,
            ledger: &ledger,
            seats: Vec::new(),
        };
        let pending = sitting.seat(rejudge)?;
        let reused = sitting.seats.iter().flatten().flatten().flatten().count() - pending.len();
        let tests_run = sitting.examine(&pending)?;
        let (columns, rows) = sitting.total(report)?;
        drop(examiners);

        let book = Gradebook::new(sandbox, columns, rows, roster.ungraded);
        let pages: HashSet<&String> = book.contestants.iter().map(|row| &row.page).collect();
        let old_pages =
            earlier.iter().flat_map(|earlier| &earlier.contestants).map(|row| row.page.clone());
        Ok(Graded {
            changes: earlier
                .as_ref()
                .map(|earlier| book.changes_since(earlier))
                .unwrap_or_default(),
            stale_pages: old_pages
                .filter(|page| !pages.contains(page) && !page.contains('/'))
                .collect(),
            book,
            judged: pending.len(),
            reused,
            tests_run,
            _ledger: ledger,
        })
    }
}

/// Works out once what every submission would otherwise need.
fn prepare(judge: &Judge, problem: &mut Problem) -> Result<()> {
    judge.make_inputs(problem, &TestFilter::default())?;
    judge.make_answers(problem, &TestFilter::default())?;
    judge.settle_time_limit(problem)?;
    problem
        .time_limit_origin
        .iter()
        .map(|origin| Event::Note(format!("{}: {origin}", problem.id)))
        .for_each(judge.sink);
    Ok(())
}
