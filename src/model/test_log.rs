//! What a program wrote in one test, for its author to debug with. It is never stored or sent.

use std::path::PathBuf;

#[derive(Clone, Debug, Default)]
pub struct TestLog {
    pub stderr: LongText,
    /// It is set in an interactive test.
    pub conversation: Option<Conversation>,
    /// The file that the test's input came from, if any. It may have been temporary.
    pub input_path: Option<PathBuf>,
}

#[derive(Clone, Debug)]
pub struct Conversation {
    pub text: LongText,
    /// Whether it is from the run that gave the verdict.
    pub is_from_judged_run: bool,
    pub interactor_stderr: LongText,
}

/// The printable lines of a text, of which the middle and the ends of long lines may be left out.
#[derive(Clone, Debug, Default)]
pub struct LongText {
    pub lines: Vec<String>,
    /// If anything is left out, the file that has the text, or the reason why there is none.
    pub saved: Option<Result<PathBuf, String>>,
}
