//! What a finished command printed, and the assertions on it.

use std::process::{Command, Output};

use serde_json::Value;

use super::json::text;

/// A finished command whose exit code has not been checked yet. The only way to its output is
/// through such a check, so that no test can forget one.
#[must_use = "check the exit code with `assert_exit` or `run_report`"]
pub struct UncheckedOutput {
    code: Option<i32>,
    output: CommandOutput,
}

/// Runs a command to its end, and captures what it prints.
pub fn capture(command: &mut Command) -> UncheckedOutput {
    command.output().unwrap().into()
}

impl From<Output> for UncheckedOutput {
    fn from(output: Output) -> Self {
        let stdout = String::from_utf8(output.stdout).expect("ojudge prints UTF-8");
        let stderr = String::from_utf8(output.stderr).expect("ojudge prints UTF-8");
        Self { code: output.status.code(), output: CommandOutput { stdout, stderr } }
    }
}

impl UncheckedOutput {
    /// Returns the exit code, or `None` if a signal ended the command.
    pub fn exit_code(&self) -> Option<i32> {
        self.code
    }

    #[track_caller]
    pub fn assert_exit(self, code: i32) -> CommandOutput {
        assert_eq!(self.code, Some(code), "\n{}{}", self.output.stdout, self.output.stderr);
        self.output
    }

    /// Returns the report of `run --json` or `check --json`, after asserting that the exit code is
    /// the one that goes with its verdict.
    #[track_caller]
    pub fn run_report(self) -> Value {
        let report = self.output.json();
        let code = match text(&report["verdict"]) {
            "AC" => 0,
            "JE" => 3,
            _ => 1,
        };
        self.assert_exit(code);
        report
    }
}

/// What a command printed.
#[derive(Debug)]
pub struct CommandOutput {
    pub stdout: String,
    pub stderr: String,
}

impl CommandOutput {
    /// Asserts that stdout or stderr contains `text`.
    #[track_caller]
    pub fn assert_prints(self, text: &str) -> Self {
        let is_printed = self.stdout.contains(text) || self.stderr.contains(text);
        assert!(is_printed, "no {text:?} in\n{}{}", self.stdout, self.stderr);
        self
    }

    /// Asserts that stdout does not contain `text`. An empty stdout would prove nothing, so it
    /// fails too.
    #[track_caller]
    pub fn assert_stdout_lacks(self, text: &str) -> Self {
        assert!(!self.stdout.is_empty(), "stdout is empty, and stderr is\n{}", self.stderr);
        assert!(!self.stdout.contains(text), "found {text:?} in\n{}", self.stdout);
        self
    }

    /// Returns the JSON document on stdout, which must not be an error document.
    #[track_caller]
    pub fn json(&self) -> Value {
        let document = self.any_json();
        assert!(document.get("error").is_none(), "the command failed to start: {document}");
        document
    }

    /// Returns the JSON document on stdout, which must be an error document.
    #[track_caller]
    pub fn json_error(&self) -> Value {
        let document = self.any_json();
        assert!(document["error"].is_string(), "this is not an error document: {document}");
        document
    }

    #[track_caller]
    fn any_json(&self) -> Value {
        let Ok(document) = serde_json::from_str::<Value>(&self.stdout) else {
            panic!("stdout is not JSON: {self:?}");
        };
        assert_eq!(document["format"], 1);
        document
    }
}
