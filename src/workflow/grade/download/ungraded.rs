//! The record of a file that is not graded. It is part of `results.json`, so its fields are a
//! released format.

use serde::{Deserialize, Serialize};

/// A file that was handed in and is not graded.
#[derive(Serialize, Deserialize)]
pub struct Ungraded {
    pub file: String,
    pub contestant: Option<String>,
    pub reason: String,
}

impl Ungraded {
    /// Returns the record of a file that belongs to no student.
    pub(super) fn without_owner(file: &str, reason: &str) -> Self {
        Self { file: file.into(), contestant: None, reason: reason.into() }
    }
}
