//! One run of `grade`, from the download to the gradebook.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use super::cached_judge::{CachedJudge, Judged, Work};
use super::class::{Class, ClassProblem};
use super::download::Student;
use super::gradebook::{Cell, Column, GradeChange, Gradebook, Row};
use super::matches::{StudentMatches, collect_ungraded, layout_warnings};
use super::output_folder::{page_names, require_own_folder};
use super::store::ResultStore;
use super::student_report::{ProblemReport, StudentReport};
use crate::judge::{Job, MissingAnswers, PrepareOptions, PreparedProblem, prepare};
use crate::model::{Activity, Context, Diagnostic, Error, Event, Result, Stage, Verdict};
use crate::problem::TestFilter;
use crate::submission::{Choice, Need, ProgramFile, Selection};

pub struct Graded {
    pub book: Gradebook,
    /// The grades that differ from those of the last run.
    pub changes: Vec<GradeChange>,
    /// The file names of the pages of students who are no longer in the class.
    pub stale_pages: Vec<String>,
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
    store.scratch_folder().join("pages")
}

/// Grades `class`, with the results folder `out`. With `rejudge`, stored results are discarded first.
pub fn grade(
    job: &Job,
    class: &Class,
    out: &Path,
    rejudge: bool,
    write_pages: PageWriter,
) -> Result<Graded> {
    let submissions = class.submissions.canonicalize();
    let submissions =
        submissions.or_invalid(|| format!("cannot open {}", class.submissions.display()))?;
    require_own_folder(out, &submissions)?;
    let sandbox = job.sandbox_level()?.name();
    let store = ResultStore::open(job, out)?;
    let previous_book = Gradebook::read(out)?;
    job.emit(Event::ActivityStarted { activity: Activity::ReadingSubmissions });
    let download = class.read_download(job, Some(out), &store.scratch_folder())?;

    // No submission may read the results, another student's work, or any of the problems.
    let mut hidden = class.problem_folders();
    hidden.extend(out.canonicalize().ok());
    hidden.extend(Some(submissions).filter(|path| path.is_dir()));
    let prepared: Vec<Result<PreparedProblem>> =
        class.problems.iter().map(|entry| prepare_problem(job, entry, &hidden)).collect();

    let job = &job.expecting_builds(count_unstored(class, &download.students, &store, rejudge));
    let judges: Vec<Result<CachedJudge>> = prepared
        .iter()
        .map(|problem| CachedJudge::new(job, problem.as_ref().map_err(Error::clone)?, &store))
        .collect();
    job.cancellation().check()?;
    if let Some(Err(error @ Error::Invalid(_))) = judges.first()
        && judges.iter().all(Result::is_err)
    {
        return Err(error.clone());
    }
    if rejudge {
        // They are all removed now, so that a run which is cut short leaves no old result behind.
        for student in &download.students {
            class
                .problems
                .iter()
                .try_for_each(|problem| store.remove(&student.name, &problem.id))?;
        }
    }

    let mut columns = columns(class, &judges);
    let run = GradingRun {
        job,
        class,
        judges: &judges,
        columns: &columns,
        write_pages,
        page_drafts: page_drafts(&store),
    };
    let pages = page_names(download.students.iter().map(|student| student.name.as_str()));
    let students: Vec<(&Student, String)> = download.students.iter().zip(pages).collect();
    let grade_one =
        |(): &mut (), (student, page): &(&Student, String)| run.grade_student(student, page);
    let outcomes = job.run_stage(Stage::Grading, &students, || (), grade_one)?;
    drop(judges);

    let mut rows = Vec::new();
    let mut matches = Vec::new();
    let mut work = Vec::new();
    for outcome in outcomes {
        outcome.pages_written?;
        for (column, verdicts) in columns.iter_mut().zip(&outcome.test_verdicts) {
            column.count(verdicts);
        }
        rows.push(outcome.row);
        matches.push(outcome.matches);
        work.extend(outcome.work);
    }
    let mut ungraded = download.ungraded;
    collect_ungraded(&mut matches, &mut ungraded);
    for warning in layout_warnings(&matches, &ungraded) {
        job.emit(Event::warning(Diagnostic::new(warning)));
    }
    Ok(summarise(Gradebook::new(sandbox, columns, rows, ungraded), previous_book, &work, store))
}

fn prepare_problem(job: &Job, entry: &ClassProblem, hidden: &[PathBuf]) -> Result<PreparedProblem> {
    let options = PrepareOptions {
        tests: Some(TestFilter::default()),
        time_limit: true,
        missing_answers: MissingAnswers::Now,
        hidden: hidden.into(),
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
            .filter(|problem| rejudge || !store.has(&student.name, &problem.id));
        unstored.count().min(student.files.len())
    };
    students.iter().map(count_for).sum()
}

fn columns(class: &Class, judges: &[Result<CachedJudge>]) -> Vec<Column> {
    let column = |(entry, judge): (&ClassProblem, &Result<CachedJudge>)| {
        let digest = judge.as_ref().map(|judge| judge.problem_digest).map_err(Error::clone);
        Column::new(&entry.id, entry.problem.as_ref().ok(), digest)
    };
    class.problems.iter().zip(judges).map(column).collect()
}

fn summarise(
    book: Gradebook,
    previous: Option<Gradebook>,
    work: &[Work],
    store: ResultStore,
) -> Graded {
    let mut graded = Graded {
        book,
        changes: Vec::new(),
        stale_pages: Vec::new(),
        judged: 0,
        reused: 0,
        tests_run: 0,
        page_drafts: page_drafts(&store),
        _store: store,
    };
    for work in work {
        match work {
            Work::None => {}
            Work::Reused => graded.reused += 1,
            Work::Judged { tests_run } => {
                graded.judged += 1;
                graded.tests_run += tests_run;
            }
        }
    }
    if let Some(previous) = previous {
        graded.changes = graded.book.changes_since(&previous);
        let pages: HashSet<&String> = graded.book.contestants.iter().map(|row| &row.page).collect();
        // The names come from a file that anyone may have edited, and their pages will be deleted.
        let is_stale = |page: &String| !pages.contains(page) && !page.contains('/');
        graded.stale_pages =
            previous.contestants.into_iter().map(|row| row.page).filter(is_stale).collect();
    }
    graded
}

/// What the threads share while they grade the students.
struct GradingRun<'a> {
    job: &'a Job,
    class: &'a Class<'a>,
    /// For each problem, its judge or the reason why it cannot be judged.
    judges: &'a [Result<CachedJudge<'a>>],
    columns: &'a [Column],
    write_pages: PageWriter<'a>,
    page_drafts: PathBuf,
}

/// What is kept of a student once their pages have been written.
struct StudentOutcome {
    row: Row,
    matches: StudentMatches,
    /// For each problem, the verdict of each test. The list is empty if there is no result.
    test_verdicts: Vec<Vec<Verdict>>,
    work: Vec<Work>,
    /// A page that cannot be written does not stop the judging. It is reported at the end.
    pages_written: Result<()>,
}

impl GradingRun<'_> {
    fn grade_student(&self, student: &Student, page: &str) -> Result<StudentOutcome> {
        let selections = self.class.select_programs(self.job, student)?;
        let judge_one = |(): &mut (), index: usize| self.judge(student, index, &selections[index]);
        let judged = self.job.parallel_map(selections.len(), || (), judge_one, |_| false)?;
        let choices: Vec<Choice> = judged
            .iter()
            .map(|judged| judged.as_ref().map_or(Choice::FIRST, |judged| judged.choice))
            .collect();
        let matches =
            StudentMatches::new(student, &selections, &choices, &self.class.problem_names());

        let mut cells = Vec::new();
        let mut problems = Vec::new();
        let mut work = Vec::new();
        for (index, judged) in judged.into_iter().enumerate() {
            let column = &self.columns[index];
            work.extend(judged.as_ref().map(|judged| judged.work));
            let result = judged.map(|judged| judged.result);
            cells.push(Cell::new(
                &column.problem,
                matches.programs[index].as_ref(),
                result.as_ref(),
            ));
            problems.push(ProblemReport {
                title: column.title.clone(),
                max_score: column.max_score,
                files: graded_files(&selections[index], choices[index]),
                result: result.and_then(Result::ok),
            });
        }
        let verdicts_of = |problem: &ProblemReport| {
            problem
                .result
                .iter()
                .flat_map(|result| &result.tests)
                .map(|test| test.verdict)
                .collect()
        };
        let test_verdicts = problems.iter().map(verdicts_of).collect();
        let max_total = self.columns.iter().map(|column| column.max_score).sum();
        let report =
            StudentReport { row: Row::new(&student.name, page, cells), max_total, problems };
        let pages_written = (self.write_pages)(&report, &self.page_drafts);
        Ok(StudentOutcome { row: report.row, matches, test_verdicts, work, pages_written })
    }

    /// Returns `None` if the student has no program for the problem at `index`.
    fn judge(
        &self,
        student: &Student,
        index: usize,
        selection: &Selection,
    ) -> Result<Option<Judged>> {
        // The title of a problem that does not load is unknown, so a file that is named after it
        // would be missed. Nobody is therefore marked as missing for such a problem.
        if selection.best.is_empty() && self.class.problems[index].problem.is_ok() {
            return Ok(None);
        }
        match &self.judges[index] {
            Ok(judge) => judge.judge(&student.name, selection).map(Some),
            Err(error) => Ok(Some(Judged::failed(error.clone(), Work::None))),
        }
    }
}

fn graded_files(selection: &Selection, choice: Choice) -> Vec<ProgramFile> {
    let Some(Ok(program)) = selection.best.get(choice.index).map(|chosen| chosen.program()) else {
        return Vec::new();
    };
    program.files().iter().filter(|file| file.need <= Need::Likely).cloned().collect()
}
