//! How much a contestant is told about a failed test that is not a sample.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Feedback {
    /// The test's position, verdict, score, time, memory and hint.
    #[default]
    Verdict,
    /// Also the test's name, and the kind of a crash.
    Summary,
    /// All that a sample shows.
    Full,
}
