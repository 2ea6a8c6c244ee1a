//! The record of a file that is not graded. It is part of `results.json`, so its fields are a
//! released format.

use serde::{Deserialize, Serialize};

/// A file that was handed in and is not graded.
#[derive(Clone, Serialize, Deserialize)]
pub struct Ungraded {
    pub file: String,
    pub contestant: Option<String>,
    pub reason: String,
}

impl Ungraded {
    pub fn new(file: &str, student: Option<&str>, reason: &str) -> Self {
        Self { file: file.into(), contestant: student.map(Into::into), reason: reason.into() }
    }
}
