//! Results become bytes. Nothing here prints.

pub mod json;
pub mod terminal;

use crate::model::Result;

/// One of several problems, and what came of working on it.
pub struct PerProblem<T> {
    pub id: String,
    pub outcome: Result<T>,
}
