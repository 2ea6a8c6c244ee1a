//! Makes the text of `problem.yaml` for a received problem. People add their own tests to that file,
//! so it is laid out as they would write it, with comments.

use std::fmt::Write;

use serde_json::Value;

use super::task::Task;
use crate::model::units::MIB;
use crate::model::{Limits, printable, truncated};
use crate::problem::NamedFiles;

/// A larger text goes into a file of its own.
const MAX_INLINE_BYTES: usize = 4096;
/// So do the texts of all later samples, which keeps the YAML file within its limit on size.
const MAX_INLINE_SAMPLES: usize = 100;

const CHECKER_ADVICE: &str = "\
# If the answers are real numbers, take the # off the next line and set the statement's tolerance.
# checker: {kind: float, abs: 1e-6, rel: 1e-6}
# If YES and yes are both right, use this line instead.
# checker: {kind: tokens, ignore_case: true}
";
const INTERACTIVE_SETTINGS: &str = "\
# This problem is interactive. Write a program that plays the judge, and give it with
# `--interactor FILE`. Its first argument is a file with the `input` of a test, so change that
# to what it needs to know. It accepts by exiting with 0, and rejects with 1.
needs_interactor: true
";
const TEST_ADVICE: &str = "  # Add your own tests below, like this one without the #.
  # - input: |
  #     1 2
  #   output: |
  #     3
";

pub struct ProblemFile<'a> {
    pub yaml: String,
    /// The paths and the texts of the files that `yaml` names.
    pub sample_files: Vec<(String, &'a str)>,
}

/// Returns the first line of the file. It shows later whether the same problem has been sent again.
pub fn first_line(task: &Task) -> String {
    format!("# Received by `ojudge listen`, with the digest {}\n", &task.digest().to_string()[..16])
}

impl<'a> ProblemFile<'a> {
    /// `notes` say where `limits` and `files` differ from what the extension sent.
    pub fn new(task: &'a Task, limits: &Limits, files: &NamedFiles, notes: &[String]) -> Self {
        let mut yaml = first_line(task);
        for comment in task.group.iter().chain(&task.url).chain(notes) {
            if !comment.trim().is_empty() {
                _ = writeln!(yaml, "# {}", one_line(comment));
            }
        }
        _ = writeln!(yaml, "format: 1\ntitle: {}", quoted(&one_line(&task.name)));
        let (seconds, mebibytes) = (limits.time.as_millis() as f64 / 1000.0, limits.memory / MIB);
        _ = writeln!(yaml, "limits: {{time: {seconds}s, memory: {mebibytes}MiB}}");
        let named: Vec<String> = [("input", &files.input), ("output", &files.output)]
            .into_iter()
            .filter_map(|(key, name)| Some(format!("{key}: {}", quoted(name.as_ref()?))))
            .collect();
        if !named.is_empty() {
            _ = writeln!(yaml, "io: {{{}}}", named.join(", "));
        }
        yaml += if task.is_interactive() { INTERACTIVE_SETTINGS } else { CHECKER_ADVICE };

        let mut file = Self { yaml, sample_files: Vec::new() };
        file.add_tests(task);
        file
    }

    fn add_tests(&mut self, task: &'a Task) {
        self.yaml += "tests:\n";
        for (index, sample) in task.tests.iter().enumerate() {
            self.yaml += "  - sample: true\n";
            self.add_text(index + 1, "input", "in", &sample.input);
            self.add_text(index + 1, "output", "ans", &sample.output);
        }
        // An interactor needs a test to run on.
        if task.tests.is_empty() && task.is_interactive() {
            self.yaml += "  - input: \"\"\n";
        }
        self.yaml += TEST_ADVICE;
    }

    fn add_text(&mut self, number: usize, key: &str, extension: &str, text: &'a str) {
        if text.is_empty() {
            _ = writeln!(self.yaml, "    {key}: \"\"");
        } else if number <= MAX_INLINE_SAMPLES && fits_in_block(text) {
            // Unless the indentation is stated, YAML takes it from the first line that has text.
            let indentation = if text.starts_with(char::is_whitespace) { "2" } else { "" };
            _ = writeln!(self.yaml, "    {key}: |{indentation}");
            for line in text.lines() {
                _ = writeln!(self.yaml, "{}{line}", if line.is_empty() { "" } else { "      " });
            }
        } else {
            let path = format!("samples/{number}.{extension}");
            _ = writeln!(self.yaml, "    {key}_file: {path}");
            self.sample_files.push((path, text));
        }
    }
}

/// Returns whether `text` is short, and would be read back unchanged from below a `|`. Such a block
/// loses empty lines at its end, and cannot hold control characters.
fn fits_in_block(text: &str) -> bool {
    text.len() <= MAX_INLINE_BYTES
        && text != "\n"
        && !text.ends_with("\n\n")
        && text.split(['\n', '\t']).all(|piece| printable(piece) == piece)
}

fn one_line(text: &str) -> String {
    printable(truncated(text, 500).split_whitespace().collect::<Vec<_>>().join(" "))
}

/// For printable text, a string of JSON is also one of YAML.
fn quoted(text: &str) -> String {
    Value::from(text).to_string()
}
