//! What a worker is told about a run. It is stored as JSON, so a later release must still read it.

use base64::prelude::{BASE64_STANDARD, Engine};
use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// The task holds its files itself, so that deleting its judging leaves nothing of them behind.
#[derive(Clone, Serialize, Deserialize)]
pub struct RunTask {
    pub program: RunProgram,
    /// A zip of files to put beside the source and into the working folder.
    pub archive: Option<Bytes>,
    pub compiler_flags: Vec<String>,
    pub arguments: Vec<String>,
    pub stdin: Option<Bytes>,
    /// Without it, any output is right.
    pub expected_output: Option<Bytes>,
    pub merges_stderr: bool,
    pub limits: TaskLimits,
    /// How often the program is run, unless it fails before that.
    pub repetitions: u32,
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum RunProgram {
    Source {
        /// The id of the language.
        language: String,
        file_name: String,
        content: Bytes,
    },
    /// The archive has the bash script `run`, and perhaps `compile`. They may use the toolchains of
    /// the languages with these ids.
    Scripts { languages: Vec<String> },
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct TaskLimits {
    pub cpu_ms: u64,
    pub wall_ms: u64,
    pub memory_bytes: u64,
    /// Without it, the stack may use the whole memory limit.
    pub stack_bytes: Option<u64>,
    pub output_bytes: u64,
    pub processes: u32,
}

/// Any bytes. In JSON they are a string in base64.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Bytes(pub Vec<u8>);

impl Serialize for Bytes {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&BASE64_STANDARD.encode(&self.0))
    }
}

impl<'de> Deserialize<'de> for Bytes {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let text = String::deserialize(deserializer)?;
        BASE64_STANDARD.decode(text).map(Self).map_err(D::Error::custom)
    }
}
