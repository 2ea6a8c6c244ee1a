//! The program that is graded for one student and problem, as reports describe it.

pub struct MatchedProgram {
    /// The path of the main file within the download.
    pub file: String,
    /// The names of the program's other sources and headers.
    pub companions: Vec<String>,
    /// Why this file was chosen, if there were other candidates.
    pub choice_reason: Option<String>,
    pub is_late: bool,
    /// The paths within the download of all the program's files.
    pub(super) used_files: Vec<String>,
    /// How many other candidates there were.
    pub(super) rivals: usize,
}
