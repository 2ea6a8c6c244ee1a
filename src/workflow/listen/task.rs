//! A problem as Competitive Companion describes it. The extension reads these values from web pages,
//! so any of them may be missing or absurd.

use std::time::Duration;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::model::units::{MIB, show_duration, show_size};
use crate::model::{Digest, Limits, printable, truncated};
use crate::problem::NamedFiles;

const MAX_SAMPLES: usize = 10_000;
const LONGEST_TIME_MS: f64 = 86_400_000.0;
/// A smaller limit is not enough to load a program and its runtime.
const SMALLEST_MEMORY_MIB: f64 = 4.0;
const LARGEST_MEMORY_MIB: f64 = 32_768.0;
const MAX_FILE_NAME_BYTES: usize = 255;

/// The fields `testType` and `languages` are for tools that generate code, and are not read.
#[derive(Deserialize, Serialize)]
#[serde(rename_all = "camelCase", expecting = "an object with `name` and `tests`")]
pub struct Task {
    pub name: String,
    /// The judge and the contest.
    pub group: Option<String>,
    pub url: Option<String>,
    pub tests: Vec<Sample>,
    interactive: Option<bool>,
    /// The time limit in milliseconds, or null if the extension did not find one on the page.
    #[serde(default)]
    time_limit: Value,
    /// The memory limit in megabytes, or null likewise.
    #[serde(default)]
    memory_limit: Value,
    input: Option<Stream>,
    output: Option<Stream>,
    /// It differs each time that a problem is sent, so it is left out of the digest.
    #[serde(skip_serializing)]
    pub batch: Option<Batch>,
}

#[derive(Deserialize, Serialize)]
pub struct Sample {
    pub input: String,
    pub output: String,
}

/// The problems that one click sends.
#[derive(Deserialize)]
pub struct Batch {
    pub id: String,
    pub size: usize,
}

/// Where a program reads or writes.
#[derive(Deserialize, Serialize)]
struct Stream {
    /// `stdin`, `stdout`, `file`, or `regex` for an input that the contestant downloads.
    #[serde(rename = "type")]
    kind: String,
    #[serde(rename = "fileName")]
    file_name: Option<String>,
}

impl Task {
    pub fn parse(json: &[u8]) -> Result<Self, String> {
        let task: Self = serde_json::from_slice(json).map_err(|error| error.to_string())?;
        if task.tests.len() > MAX_SAMPLES {
            return Err(format!("it has more than {MAX_SAMPLES} samples"));
        }
        Ok(task)
    }

    /// Returns what tells this problem from any other, and from a corrected version of itself.
    pub fn digest(&self) -> Digest {
        Digest::of_key(self)
    }

    pub fn is_interactive(&self) -> bool {
        self.interactive == Some(true)
    }

    /// Returns the limits. One that cannot be used is replaced by the default, with a note.
    pub fn limits(&self, notes: &mut Vec<String>) -> Limits {
        let mut limits = Limits::default();
        let mut note = |name: &str, stated: &Value, unit: &str, default: String| {
            notes.push(match stated.as_f64() {
                Some(_) => format!(
                    "the {name} limit of {stated} {unit} cannot be used, so it is {default} here"
                ),
                None => format!("the extension found no {name} limit, so it is {default} here"),
            });
        };
        match self.time_limit.as_f64() {
            Some(time) if (1.0..=LONGEST_TIME_MS).contains(&time) => {
                limits.time = Duration::from_millis(time.ceil() as u64);
            }
            _ => note("time", &self.time_limit, "ms", show_duration(limits.time)),
        }
        match self.memory_limit.as_f64() {
            Some(memory) if (SMALLEST_MEMORY_MIB..=LARGEST_MEMORY_MIB).contains(&memory) => {
                limits.memory = memory.ceil() as u64 * MIB;
            }
            _ => note("memory", &self.memory_limit, "MB", show_size(limits.memory)),
        }
        limits
    }

    /// Returns the files that replace stdin and stdout. What cannot be used gets a note.
    pub fn named_files(&self, notes: &mut Vec<String>) -> NamedFiles {
        if self.input.as_ref().is_some_and(|input| input.kind == "regex") {
            notes.push(
                "the judge has you download an input and upload the output; \
                 here the program uses stdin and stdout"
                    .into(),
            );
            return NamedFiles { input: None, output: None };
        }
        let mut usable_name = |stream: &Option<Stream>, standard: &str, taken: Option<&str>| {
            let name = stream.as_ref()?.named_file()?;
            if is_plain_file_name(name) && taken != Some(name) {
                return Some(name.to_owned());
            }
            let name = printable(truncated(name, 60));
            notes.push(format!("the file name `{name}` cannot be used, so {standard} replaces it"));
            None
        };
        let input = usable_name(&self.input, "stdin", None);
        let output = usable_name(&self.output, "stdout", input.as_deref());
        NamedFiles { input, output }
    }
}

impl Stream {
    /// Returns `None` for a standard stream, which some pages name where a file would be.
    fn named_file(&self) -> Option<&str> {
        let name = self.file_name.as_deref().unwrap_or_default().trim();
        let is_standard = ["stdin", "stdout", "standard input", "standard output"]
            .iter()
            .any(|standard| name.eq_ignore_ascii_case(standard));
        (self.kind == "file" && !is_standard).then_some(name)
    }
}

fn is_plain_file_name(name: &str) -> bool {
    !["", ".", ".."].contains(&name)
        && name.len() <= MAX_FILE_NAME_BYTES
        && !name.contains('/')
        && printable(name) == name
}
