//! Turns results into reports: text for the terminal, JSON, JUnit XML, CSV and HTML. Each report is
//! returned to the caller, and nothing here prints.

pub mod csv;
pub mod gradescope;
pub mod html;
pub mod json;
pub mod junit;
pub mod scores;
pub mod terminal;

use crate::model::Result;

/// The outcome of a command for one of several problems.
pub struct PerProblem<T> {
    /// The id of the problem.
    pub id: String,
    pub outcome: Result<T>,
}
