//! The teacher's page about one test, with everyone who failed it.

use std::collections::HashMap;

use askama::Template;

use super::badge::Badge;
use super::failure::{FailureView, HeadedText};
use super::failure_groups::{FailureGroup, Likeness, StudentFailure, group_failures};
use super::links::{student_url, test_anchor};
use super::render;
use crate::model::{Result, count_of, printable, printable_lines, printable_name};
use crate::workflow::grade::gradebook::Gradebook;

/// How many groups show an example. The smaller ones only list their students.
const MAX_EXAMPLES: usize = 50;

#[derive(Template)]
#[template(path = "failed_test.html")]
struct FailedTestPage {
    title: String,
    summary: String,
    input: Option<HeadedText>,
    hint: Option<String>,
    groups: Vec<FailureGroupView>,
}

struct FailureGroupView {
    verdict: Badge,
    heading: String,
    students: Vec<StudentLink>,
    example: Option<Example>,
}

struct StudentLink {
    name: String,
    url: String,
}

/// One student's failure, which stands for those of the group.
struct Example {
    student: String,
    message: String,
    /// It is `None` if nothing is known besides the input and the message.
    details: Option<FailureView>,
}

/// Renders the pages about the tests of one class.
pub struct FailedTestPages<'a> {
    book: &'a Gradebook,
    /// The index of each student's row, by the file name of their page.
    rows: HashMap<&'a str, usize>,
}

impl<'a> FailedTestPages<'a> {
    pub fn new(book: &'a Gradebook) -> Self {
        Self { book, rows: book.rows.iter().map(|row| row.page.as_str()).zip(0..).collect() }
    }

    /// Returns the page about the test with the given indexes. `failures` may be in any order.
    pub fn render(
        &self,
        problem: usize,
        test: usize,
        mut failures: Vec<StudentFailure>,
    ) -> Result<String> {
        failures.retain(|failure| self.rows.contains_key(&*failure.page));
        failures.sort_by_cached_key(|failure| self.rows[&*failure.page]);
        let anchor = test_anchor(problem, test);
        let mut groups = Vec::new();
        for (position, group) in group_failures(&failures).iter().enumerate() {
            let link = |failure: &&StudentFailure| StudentLink {
                name: self.name_of(failure),
                url: format!("../{}#{anchor}", student_url(&failure.page)),
            };
            groups.push(FailureGroupView {
                verdict: group.members[0].verdict.into(),
                heading: heading_of(group),
                students: group.members.iter().map(link).collect(),
                example: (position < MAX_EXAMPLES).then(|| self.example_of(group)),
            });
        }
        let column = &self.book.problems[problem];
        let statistics = &column.tests[test];
        let details = failures.iter().find_map(|failure| failure.details.as_deref());
        let hint = failures.iter().find_map(|failure| failure.hint.as_deref());
        render(FailedTestPage {
            title: printable_name(format!("{}, test {}", column.problem, statistics.name)),
            summary: format!(
                "{} of {} failed it, in {}.",
                statistics.failed,
                count_of(statistics.ran, "submission"),
                count_of(groups.len(), "way")
            ),
            input: details.and_then(|details| FailureView::new(details).take_input()),
            hint: hint.map(|hint| printable_lines(hint.as_bytes()).trim_end().into()),
            groups,
        })
    }

    fn name_of(&self, failure: &StudentFailure) -> String {
        printable_name(&self.book.rows[self.rows[&*failure.page]].contestant)
    }

    fn example_of(&self, group: &FailureGroup) -> Example {
        // Details are only kept for a submission's first failures.
        let with_details = group.members.iter().find(|failure| failure.details.is_some());
        let failure = with_details.unwrap_or(&group.members[0]);
        let mut details = failure.details.as_deref().map(FailureView::new);
        if let Some(details) = &mut details {
            details.take_input();
        }
        let details = details.filter(|details| !details.is_empty());
        Example { student: self.name_of(failure), message: printable(&failure.message), details }
    }
}

fn heading_of(group: &FailureGroup) -> String {
    let programs = count_of(group.members.len(), "program");
    match group.likeness {
        Likeness::Output(_) => format!("{programs} printed the same output"),
        Likeness::Crash(kind) => format!("{programs} crashed: {}", printable(kind)),
        Likeness::Message(message) if !message.is_empty() && group.members.len() > 1 => {
            format!("{programs} got the same message")
        }
        _ => format!("{programs}: {}", group.members[0].verdict.meaning()),
    }
}
