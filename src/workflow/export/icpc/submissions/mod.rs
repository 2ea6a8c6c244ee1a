//! Writes `submissions/`.
//!
//! A folder of the format is a claim about a solution's results, and it may claim more than our label
//! does. So each solution is judged on the original problem and on the export. If the results agree,
//! those on the export decide its folder.

mod agreement;
mod candidates;
mod files;
mod labels;
mod placement;

pub use candidates::{Candidate, judge_originals};
pub use placement::add_submissions;
