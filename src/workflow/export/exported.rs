//! What an export reports.

use std::path::PathBuf;

pub struct Exported {
    /// The id of the problem.
    pub problem: String,
    pub out: PathBuf,
    /// How many tests were written.
    pub tests: usize,
    /// The path of each file within the folder or the zip.
    pub files: Vec<String>,
    /// Sentences that say what the export holds and what to do with it.
    pub advice: Vec<String>,
}
