//! Results become bytes. Nothing here prints.

pub mod csv;
pub mod html;
pub mod json;
pub mod junit;
pub mod terminal;

use crate::model::Result;
use crate::model::units::rounded;

/// `30/100`
fn score(score: f64, most: Option<f64>) -> String {
    most.iter().fold(rounded(score, 2), |score, most| format!("{score}/{}", rounded(*most, 2)))
}

/// `30`, or nothing.
fn points(score: Option<f64>) -> String {
    score.map(|score| rounded(score, 2)).unwrap_or_default()
}

/// One of several problems, and what came of working on it.
pub struct PerProblem<T> {
    pub id: String,
    pub outcome: Result<T>,
}
