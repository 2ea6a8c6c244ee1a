//! Writes the pages of `grade`.

use std::collections::HashSet;
use std::fs::{self, File};
use std::io::{self, BufReader, Write};
use std::path::{Path, PathBuf};

use crate::model::{Context, Result, Viewer};
use crate::report::html::{self, DETAILS, FAILURES, FEEDBACK, FailedTestPages, StudentFailure};
use crate::storage::{create_file, remove_unfinished_files, write_report};
use crate::workflow::grade::{GradingOutcome, INDEX, StudentReport};

/// Each student has a page in both of these folders. Each folder is for one kind of viewer.
const PAGE_FOLDERS: [(&str, Viewer); 2] = [(DETAILS, Viewer::Jury), (FEEDBACK, Viewer::Contestant)];

/// Writes those of a student's pages that have changed into the folder `drafts`. They only replace
/// the pages in `out` once the whole class is graded, so an interrupted run leaves no page that
/// disagrees with the gradebook.
pub fn draft_pages(report: &StudentReport, drafts: &Path, out: &Path) -> Result<()> {
    for (folder, viewer) in PAGE_FOLDERS {
        let name = Path::new(folder).join(&report.row.page);
        let page = html::student_page(&report.for_viewer(viewer), viewer)?;
        if !fs::read(out.join(&name)).is_ok_and(|current| current == page.as_bytes()) {
            create_file(&drafts.join(&name), &page.into_bytes().into())
                .or_system_error(|| format!("cannot write {}", out.join(&name).display()))?;
        }
    }
    log_failures(report, drafts).or_system_error(|| format!("cannot write in {}", out.display()))
}

/// Returns the file that collects the failures of one test, as lines of JSON. They are kept on disk
/// so that memory does not grow with the class.
fn failure_log(drafts: &Path, problem: usize, test: usize) -> PathBuf {
    drafts.join(format!("failures-{problem}-{test}.jsonl"))
}

fn log_failures(report: &StudentReport, drafts: &Path) -> io::Result<()> {
    fs::create_dir_all(drafts)?;
    for (problem, problem_report) in report.problems.iter().enumerate() {
        let tests = problem_report.result.iter().flat_map(|result| &result.tests);
        for (test, result) in tests.enumerate() {
            let Some(failure) = StudentFailure::new(&report.row.page, result) else { continue };
            let mut line = serde_json::to_vec(&failure)?;
            line.push(b'\n');
            // Each line is appended by one write, so the lines of several threads do not mix.
            let path = failure_log(drafts, problem, test);
            File::options().append(true).create(true).open(path)?.write_all(&line)?;
        }
    }
    Ok(())
}

fn read_failures(log: &Path) -> io::Result<Vec<StudentFailure>> {
    let lines = serde_json::Deserializer::from_reader(BufReader::new(File::open(log)?));
    Ok(lines.into_iter().collect::<serde_json::Result<_>>()?)
}

/// Copies the drafts into `out`, removes the pages of students who have left the class, and writes
/// the pages about the failed tests and the class page.
pub fn publish_pages(graded: &GradingOutcome, out: &Path) -> Result<()> {
    for (folder, _) in PAGE_FOLDERS {
        for row in &graded.book.rows {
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
    publish_failed_tests(graded, out)?;
    write_report(&out.join(INDEX), &html::index(&graded.book)?)
}

/// Writes a page for each test that somebody failed, and removes the pages of other tests.
fn publish_failed_tests(graded: &GradingOutcome, out: &Path) -> Result<()> {
    let pages = FailedTestPages::new(&graded.book);
    let mut written = HashSet::new();
    for (problem, column) in graded.book.problems.iter().enumerate() {
        for (test, _) in column.tests.iter().enumerate().filter(|(_, test)| test.failed > 0) {
            let failures = read_failures(&failure_log(&graded.page_drafts, problem, test))
                .or_system_error(|| "cannot read the failures of a test back")?;
            let path = out.join(html::failed_test_path(problem, test));
            write_report(&path, &pages.render(problem, test, failures)?)?;
            written.insert(path);
        }
    }
    for entry in fs::read_dir(out.join(FAILURES)).into_iter().flatten().flatten() {
        let is_ours = html::is_failed_test_page(&entry.file_name().to_string_lossy());
        if is_ours && !written.contains(&entry.path()) {
            _ = fs::remove_file(entry.path());
        }
    }
    remove_unfinished_files(&out.join(FAILURES));
    Ok(())
}
