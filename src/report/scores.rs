//! Formats scores for people, in the same way on the terminal and on the HTML pages.

use crate::model::units::rounded;

/// Returns a score such as `30/100`, or just `30` if there is no maximum.
pub fn show_score(score: f64, max_score: Option<f64>) -> String {
    match max_score {
        Some(max_score) => format!("{}/{}", rounded(score, 2), rounded(max_score, 2)),
        None => rounded(score, 2),
    }
}

/// Returns a score without its maximum, such as `30`, or an empty text if there is no score.
pub fn show_points(score: Option<f64>) -> String {
    score.map(|score| rounded(score, 2)).unwrap_or_default()
}
