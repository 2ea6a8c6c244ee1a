//! One run of `grade`, from the download to the gradebook.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use super::backend::{JudgingBackend, weaker_sandbox};
use super::cached_judge::{CachedJudge, JudgingEffort};
use super::class::{Class, ClassProblem};
use super::concurrency::thread_count;
use super::corrections::resolve_corrections;
use super::download::Student;
use super::gradebook::{Column, GradeChange, Gradebook, Row};
use super::listing::warning_with_names;
use super::matches::{StudentMatches, collect_ungraded, layout_warnings};
use super::output_folder::{page_names, require_own_folder};
use super::programs::read_download;
use super::store::ResultStore;
use super::student_report::{NextStudent, ProblemReport, StudentReport};
use super::student_run::{GradedStudent, Graders, StudentRun};
use super::timing::roster_timings;
use super::upload_file::require_safe_place;
use crate::judge::{
    Job, MissingAnswers, PrepareOptions, PreparedProblem, prepare, with_only_samples,
};
use crate::model::{Activity, Context, Diagnostic, Error, Event, Result, Stage, Verdict};
use crate::problem::TestFilter;

pub struct GradingOutcome {
    pub book: Gradebook,
    /// The grades that differ from those of the last run.
    pub changes: Vec<GradeChange>,
    /// The file names of the pages of students who are no longer in the class.
    pub stale_pages: Vec<String>,
    /// The gradebook of the last run, if there was one.
    pub previous: Option<Gradebook>,
    /// How many submissions were compiled or run.
    pub judged: usize,
    /// How many submissions had their whole result in the store.
    pub reused: usize,
    pub tests_run: usize,
    /// The temporary folder that the `PageWriter` was given. It exists as long as this value does.
    pub page_drafts: PathBuf,
    /// It keeps other runs out of the results folder until the summaries have been written too.
    _store: ResultStore,
}

/// Writes the pages of one student into a temporary folder. It is called from several threads, as
/// each student is finished, so that the results of a whole class are never in memory at once.
pub type PageWriter<'a> = &'a (dyn Fn(&StudentReport, &Path) -> Result<()> + Sync);

fn page_drafts(store: &ResultStore) -> PathBuf {
    store.temporary_folder().join("pages")
}

/// Grades `class`, with the results folder `out`. With `rejudge`, stored results are discarded first.
pub fn grade(
    job: &Job,
    backend: &dyn JudgingBackend,
    class: &Class,
    out: &Path,
    rejudge: bool,
    write_pages: PageWriter,
) -> Result<GradingOutcome> {
    let submissions = class.submissions.canonicalize();
    let submissions =
        submissions.or_invalid(|| format!("cannot open {}", class.submissions.display()))?;
    require_own_folder(out, &submissions)?;
    class.roster.iter().try_for_each(|roster| require_safe_place(roster, out))?;
    let own_sandbox = job.sandbox_level()?.name();
    let store = ResultStore::open(job, out)?;
    let previous_book = Gradebook::read(out)?;
    job.emit(Event::ActivityStarted { activity: Activity::ReadingSubmissions });
    let read_class = || {
        let download = read_download(job, class, Some(out), &store.temporary_folder())?;
        let corrections = resolve_corrections(job, class, &download.students)?;
        let timings = roster_timings(job, class, &download.students)?;
        Ok((download, corrections, timings))
    };
    let (download, corrections, timings) =
        read_class().inspect_err(|_: &Error| store.discard_if_new())?;

    // No submission may read the results, another student's work, or any of the problems.
    let mut unreadable = class.problem_folders();
    unreadable.extend(out.canonicalize().ok());
    unreadable.extend(Some(submissions).filter(|path| path.is_dir()));
    let prepared: Vec<Result<PreparedProblem>> =
        class.problems.iter().map(|entry| prepare_problem(job, entry, &unreadable)).collect();

    backend.start(store.folder(), rejudge)?;
    let job = &match backend.wanted_concurrency() {
        Some(wanted) => {
            job.with_threads(thread_count(&download.students, class.problems.len(), wanted))
        }
        None => job.expecting_builds(count_unstored(class, &download.students, &store, rejudge)),
    };
    let judges: Vec<Result<CachedJudge>> = prepared
        .iter()
        .map(|problem| {
            CachedJudge::new(job, backend, problem.as_ref().map_err(Error::clone)?, &store)
        })
        .collect();
    job.cancellation().check()?;
    if let Some(Err(error @ Error::Invalid(_))) = judges.first()
        && judges.iter().all(Result::is_err)
    {
        return Err(error.clone());
    }
    if rejudge {
        // They are all removed now, so that a run which is cut short leaves no old result behind.
        let students = download.students.iter().map(Student::stored_name);
        let problems: Vec<&str> = class.problems.iter().map(|entry| entry.id.as_str()).collect();
        store.remove_all(students, &problems)?;
    }
    let samples: Vec<Option<PreparedProblem>> =
        prepared.iter().map(|problem| problem.as_ref().ok().map(with_only_samples)).collect();
    let sample_judges: Vec<Option<CachedJudge>> = samples
        .iter()
        .map(|samples| samples.as_ref().filter(|samples| !samples.tests().is_empty()))
        .zip(&prepared)
        .map(|(samples, whole)| {
            CachedJudge::of_samples(job, backend, samples?, whole.as_ref().ok()?, &store).ok()
        })
        .collect();

    let mut columns = columns(class, &judges);
    let graders =
        &Graders { job, class, judges: &judges, sample_judges: &sample_judges, columns: &columns };
    let pages = page_names(download.students.iter().map(|student| student.name.as_str()));
    let students: Vec<(usize, &Student)> = download.students.iter().enumerate().collect();
    let grade_one = |(): &mut (), &(index, student): &(usize, &Student)| {
        let run = StudentRun {
            graders,
            student,
            corrections: &corrections[index],
            roster_timing: timings[index],
        };
        let mut graded = run.grade(&pages[index])?;
        let next = download.students.get(index + 1).zip(pages.get(index + 1));
        graded.report.next =
            next.map(|(next, page)| NextStudent { name: next.name.clone(), page: page.clone() });
        Ok(StudentOutcome::new(graded, write_pages, &page_drafts(&store)))
    };
    let outcomes = job.run_stage(Stage::Grading, &students, || (), grade_one);
    backend.finish();
    let outcomes = outcomes?;

    let sandboxes = outcomes.iter().filter_map(|outcome| outcome.sandbox.as_deref());
    let sandbox = sandboxes.reduce(weaker_sandbox).unwrap_or(own_sandbox).to_owned();
    let mut rows = Vec::new();
    let mut matches = Vec::new();
    let mut efforts = Vec::new();
    for outcome in outcomes {
        outcome.pages_written?;
        for (column, verdicts) in columns.iter_mut().zip(&outcome.test_verdicts) {
            column.count(verdicts);
        }
        rows.push(outcome.row);
        matches.push(outcome.matches);
        efforts.extend(outcome.efforts);
    }
    let mut ungraded = download.ungraded;
    collect_ungraded(&mut matches, &mut ungraded);
    for warning in layout_warnings(&matches, &ungraded) {
        job.emit(Event::warning(Diagnostic::new(warning)));
    }
    let mut book = Gradebook::new(&sandbox, download.layouts, columns, rows, ungraded);
    book.not_on_roster = download.not_on_roster;
    if let Some(previous) = &previous_book {
        let what =
            "the program has changed since the last run, but an override still sets the score";
        if let Some(warning) = warning_with_names(what, &book.new_work_under_overrides(previous)) {
            job.emit(Event::warning(Diagnostic::new(warning)));
        }
    }
    Ok(summarise(book, previous_book, &efforts, store))
}

fn prepare_problem(
    job: &Job,
    entry: &ClassProblem,
    unreadable: &[PathBuf],
) -> Result<PreparedProblem> {
    let options = PrepareOptions {
        tests: Some(TestFilter::default()),
        derive_time_limit: true,
        missing_answers: MissingAnswers::Now,
        unreadable: unreadable.into(),
        ..PrepareOptions::default()
    };
    let prepared = prepare(job, entry.problem.clone()?, &options)?;
    if let Some(origin) = &prepared.definition().time_limit_origin {
        job.emit(Event::note(format!("{}: {origin}", entry.id)));
    }
    Ok(prepared)
}

/// Estimates how many submissions will have to be compiled.
fn count_unstored(
    class: &Class,
    students: &[Student],
    store: &ResultStore,
    rejudge: bool,
) -> usize {
    let count_for = |student: &Student| {
        let unstored = class
            .problems
            .iter()
            .filter(|problem| rejudge || !store.has(student.stored_name(), &problem.id));
        unstored.count().min(student.files.len())
    };
    students.iter().map(count_for).sum()
}

fn columns(class: &Class, judges: &[Result<CachedJudge>]) -> Vec<Column> {
    let column = |(entry, judge): (&ClassProblem, &Result<CachedJudge>)| {
        let digest = judge.as_ref().map(|judge| judge.problem_digest).map_err(Error::clone);
        Column::new(&entry.id, entry.problem.as_ref().ok(), entry.max_score(), digest)
    };
    class.problems.iter().zip(judges).map(column).collect()
}

fn summarise(
    book: Gradebook,
    previous: Option<Gradebook>,
    efforts: &[JudgingEffort],
    store: ResultStore,
) -> GradingOutcome {
    let mut graded = GradingOutcome {
        book,
        changes: Vec::new(),
        stale_pages: Vec::new(),
        previous: None,
        judged: 0,
        reused: 0,
        tests_run: 0,
        page_drafts: page_drafts(&store),
        _store: store,
    };
    for effort in efforts {
        match effort {
            JudgingEffort::None => {}
            JudgingEffort::Tried { tests_run } => graded.tests_run += tests_run,
            JudgingEffort::Reused => graded.reused += 1,
            JudgingEffort::Judged { tests_run } => {
                graded.judged += 1;
                graded.tests_run += tests_run;
            }
        }
    }
    if let Some(previous) = previous {
        graded.changes = graded.book.changes_since(&previous);
        let pages: HashSet<&String> = graded.book.rows.iter().map(|row| &row.page).collect();
        // The names come from a file that anyone may have edited, and their pages will be deleted.
        let is_stale = |page: &String| !pages.contains(page) && !page.contains('/');
        graded.stale_pages =
            previous.rows.iter().map(|row| row.page.clone()).filter(is_stale).collect();
        graded.previous = Some(previous);
    }
    graded
}

/// What is kept of a student once their pages have been written.
struct StudentOutcome {
    row: Row,
    matches: StudentMatches,
    /// For each problem, the verdict of each test. The list is empty if there is no result.
    test_verdicts: Vec<Vec<Verdict>>,
    efforts: Vec<JudgingEffort>,
    /// The weakest sandbox level in which any of their programs was judged.
    sandbox: Option<String>,
    /// A page that cannot be written does not stop the judging. It is reported at the end.
    pages_written: Result<()>,
}

impl StudentOutcome {
    fn new(graded: GradedStudent, write_pages: PageWriter, drafts: &Path) -> Self {
        let GradedStudent { report, matches, efforts } = graded;
        let verdicts_of = |problem: &ProblemReport| {
            let tests = problem.result.iter().flat_map(|result| &result.tests);
            tests.map(|test| test.verdict).collect()
        };
        let test_verdicts = report.problems.iter().map(verdicts_of).collect();
        let results = report.problems.iter().filter_map(|problem| problem.result.as_ref());
        let sandbox = results.map(|result| &*result.sandbox).reduce(weaker_sandbox).map(Into::into);
        let pages_written = write_pages(&report, drafts);
        Self { row: report.row, matches, test_verdicts, efforts, sandbox, pages_written }
    }
}
