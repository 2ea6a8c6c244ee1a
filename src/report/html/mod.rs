//! Renders HTML pages that need no server and no network. The templates in `pages/` escape all
//! markup. Anything that a user or a program wrote must also go through `printable` before it is
//! given to a template.

mod badge;
mod failed_test;
mod failure;
mod failure_groups;
mod grade;
mod groups;
mod highlight;
mod index;
mod links;
mod listing;
mod run;
mod statement;
mod student;
mod submission;
mod time_plot;
mod ungraded;
mod verify;

use askama::Template;

use crate::model::{Error, Result, printable, printable_name};
pub use failed_test::FailedTestPages;
pub use failure_groups::StudentFailure;
pub use index::index;
pub use links::{DETAILS, FAILURES, FEEDBACK, failed_test_path, is_failed_test_page};
pub use run::run;
pub use statement::statement_page;
#[cfg(feature = "server")]
pub use statement::{StatementContent, StatementView, rendering_warnings};
pub use student::student_page;
pub use verify::verified;
#[cfg(feature = "server")]
pub use {badge::Badge, listing::list_files, submission::SubmissionView};

fn render(page: impl Template) -> Result<String> {
    page.render().map_err(|error| Error::fault(format!("cannot make a page: {error}")))
}

/// Returns the length of a bar that shows `part` out of `whole`, from 0 to 100.
fn bar_percent(part: f64, whole: f64) -> u32 {
    (100.0 * part / whole).clamp(0.0, 100.0).round() as u32
}

/// Makes lines of YAML printable, without changing how a name in them is spelled.
fn show_configuration(yaml: &str) -> String {
    yaml.lines().map(printable_name).collect::<Vec<_>>().join("\n")
}

/// Makes a test's name printable. A name that is only a number gets the word `test` in front.
fn test_label(name: &str) -> String {
    if name.parse::<u64>().is_ok() { format!("test {name}") } else { printable(name) }
}
