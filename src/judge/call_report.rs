//! The file through which the judge asks a launcher for a call, and learns how the call ended.
//!
//! The judge writes a random token on one line, and the request after it. The launcher empties the
//! file before any code of the submission runs, and writes the token back when the call has finished.
//! So a program that prints the expected text and exits does not pass a call that checks a result.

use std::hash::{BuildHasher, RandomState};

use crate::model::{Context, Result, printable, truncated};
use crate::sandbox::ScratchFolder;

/// The name of the file in the scratch folder. The launchers in `program/calls` have it too.
pub const CALL_FILE: &str = ".ojudge-call";
const MAX_REPORT_WIDTH: usize = 200;

#[derive(Clone, Debug)]
pub enum CallEnd {
    Finished,
    /// The program crashed or exited.
    Unfinished,
    /// The call failed, and the launcher wrote why. The program can write any text in its place.
    Explained(String),
    /// The launcher wrote the token and a syntax error of the call, and ran nothing.
    Invalid(String),
}

pub struct CallRequest {
    token: String,
}

impl CallRequest {
    pub fn write(request: &str, folder: &ScratchFolder) -> Result<Self> {
        let token = format!("{:016x}", RandomState::new().hash_one(request));
        let content = format!("{token}\n{request}").as_str().into();
        folder.write(CALL_FILE, &content).or_system_error(|| "cannot fill the scratch folder")?;
        Ok(Self { token })
    }

    pub fn read_report(&self, folder: &ScratchFolder) -> CallEnd {
        let file = folder.read(CALL_FILE).ok().flatten();
        let report = file.and_then(|file| file.head(1024).ok()).unwrap_or_default();
        let report = String::from_utf8_lossy(&report);
        let one_line = |text: &str| truncated(&printable(text), MAX_REPORT_WIDTH);
        match report.strip_prefix(&self.token) {
            Some("") => CallEnd::Finished,
            // The request is still there, because the launcher did not start.
            Some(rest) if rest.starts_with('\n') => CallEnd::Unfinished,
            Some(cause) => CallEnd::Invalid(one_line(cause.trim_start())),
            None if report.is_empty() => CallEnd::Unfinished,
            None => CallEnd::Explained(one_line(&report)),
        }
    }
}
