//! Where the pages of `grade` are, and the URLs by which they link to each other. Problems and tests
//! are given by their indexes, and appear in URLs as numbers from 1.

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};

/// The folder of the students' pages for the teacher, which show hidden tests.
pub const DETAILS: &str = "details";
/// The folder of the students' pages that are meant to be handed out.
pub const FEEDBACK: &str = "feedback";
/// The folder of the teacher's pages about the tests that somebody failed.
pub const FAILURES: &str = "failures";

const ENCODED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'.');

/// Returns the URL of the teacher's page about a student, relative to the results folder.
pub fn student_url(page: &str) -> String {
    format!("{DETAILS}/{}", utf8_percent_encode(page, ENCODED))
}

/// Returns the path and URL of the page about a test, relative to the results folder.
pub fn failed_test_path(problem: usize, test: usize) -> String {
    format!("{FAILURES}/{}.html", test_anchor(problem, test))
}

/// Returns whether a file in `FAILURES` is named like the page about a test.
pub fn is_failed_test_page(file_name: &str) -> bool {
    let numbers = || file_name.strip_prefix('p')?.strip_suffix(".html")?.split_once("-t");
    numbers()
        .is_some_and(|(problem, test)| [problem, test].iter().all(|n| n.parse::<u32>().is_ok()))
}

/// Returns the id of a problem's section on a student's page.
pub fn problem_anchor(problem: usize) -> String {
    format!("p{}", problem + 1)
}

/// Returns the id of a failed test on a student's page.
pub fn test_anchor(problem: usize, test: usize) -> String {
    format!("{}-t{}", problem_anchor(problem), test + 1)
}
