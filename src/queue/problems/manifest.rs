//! The stored form of a prepared problem.
//!
//! Later releases must read what this one stores, so no field may be renamed or change its meaning,
//! here or in the types that these refer to. A new field needs a default, and is left out when it has
//! that default, so that an unchanged problem keeps its version. Unknown fields are refused, so that
//! a worker never ignores a rule of the problem.
//!
//! The fields mean the same as those of `Problem` and its parts.

use std::collections::BTreeMap;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::stored_rules::{Number, StoredComparison, StoredGroup, StoredScale};
use crate::model::{Digest, Error, Feedback, Limits, Result};
use crate::problem::{Call, NamedFiles, Protocol};

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Manifest {
    pub id: String,
    pub title: Option<String>,
    pub aliases: Vec<String>,
    pub limits: Limits,
    pub reference_limits: Limits,
    pub time_factors: BTreeMap<String, Number>,
    pub jury_time_limit: Duration,
    pub reference: Option<StoredProgram>,
    /// They are only stored if judging may need them, to tell whether the problem's included files
    /// or calls are the cause of a failure.
    pub correct_solutions: Vec<StoredSolution>,
    pub checker: StoredChecker,
    pub interactor: Option<StoredJuryProgram>,
    pub grader: Option<StoredProgram>,
    pub passes: u32,
    pub io: NamedFiles,
    pub build_rules: StoredBuildRules,
    pub tests: Vec<StoredTest>,
    /// Tests refer to these by index. The first is `Problem::test_settings`.
    pub test_settings: Vec<StoredSettings>,
    pub binary: bool,
    pub groups: Vec<StoredGroup>,
    pub root_group: Option<usize>,
    /// The size of every content that is named above.
    pub sizes: BTreeMap<Digest, u64>,
}

impl Manifest {
    /// The digest of these bytes is the name of the version.
    pub fn to_bytes(&self) -> Vec<u8> {
        serde_json::to_vec(self).expect("a manifest holds only values that JSON can express")
    }

    pub fn parse(bytes: &[u8]) -> Result<Self> {
        serde_json::from_slice(bytes).map_err(|error| {
            Error::system(format!("cannot read the stored problem: {error}"))
                .help("a later release of ojudge may have stored it, so upgrade this worker")
        })
    }
}

#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct StoredData {
    /// The digest of the bytes as they are in the file, before any decoding.
    pub digest: Digest,
    pub text: bool,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct StoredTest {
    pub name: String,
    pub sample: bool,
    pub presentation: StoredPresentation,
    pub scored: bool,
    pub weight: Option<Number>,
    pub hint: Option<String>,
    pub feedback: Feedback,
    pub groups: Vec<usize>,
    pub points: Option<Number>,
    pub settings: usize,
    pub duplicate_of: Option<usize>,
    /// It is always set in a stored version.
    pub input: Option<StoredData>,
    pub answer: StoredAnswer,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum StoredAnswer {
    Written(StoredData),
    Generated(StoredData),
    Missing,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct StoredPresentation {
    pub hides_data: bool,
    pub hides_checker_output: bool,
    pub input: Option<StoredData>,
    pub answer: Option<StoredData>,
    pub interaction: Option<StoredData>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct StoredSettings {
    pub arguments: Vec<String>,
    pub files: Vec<(String, StoredData)>,
    pub call: Option<Call>,
    pub forbidden: Vec<String>,
    pub comparison: Option<StoredComparison>,
    pub checker_arguments: Vec<String>,
    pub scale: StoredScale,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum StoredChecker {
    Default,
    Builtin(StoredComparison),
    Programs(Vec<StoredJuryProgram>),
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct StoredJuryProgram {
    pub program: StoredProgram,
    pub protocol: Protocol,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct StoredSolution {
    pub file: String,
    pub program: StoredProgram,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum StoredProgram {
    Builtin(String),
    Files(Box<StoredSources>),
}

/// A program's files, which a worker writes into a folder that holds nothing else.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct StoredSources {
    /// The file or the folder that is the program. Like the names of `files`, it is relative.
    pub path: String,
    pub files: BTreeMap<String, Digest>,
    /// Whether the file at `path` may be executed. It is only set for a program that is not built.
    pub is_executable: bool,
    pub language: Option<String>,
    pub entry: Option<String>,
    pub has_build_scripts: bool,
    pub constants: BTreeMap<String, String>,
    pub rules: StoredBuildRules,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct StoredBuildRules {
    pub included: BTreeMap<String, Vec<(String, StoredData)>>,
    pub overwrites: bool,
    pub substitute: Option<(String, String)>,
    pub plain_runtime: bool,
    pub languages: Option<Vec<String>>,
    pub code_limit: Option<u64>,
    pub compile_time: Option<Duration>,
    pub flags: BTreeMap<String, Vec<String>>,
    /// The name that the WHATWG Encoding Standard gives it.
    pub encoding: Option<String>,
    pub requires_main_name: bool,
    pub has_calls: bool,
}

#[cfg(test)]
mod tests {
    use super::*;

    /// If this fails, versions in users' databases would be unreadable or would be stored again.
    #[test]
    fn a_manifest_of_release_0_2_is_read_and_written_unchanged() {
        let stored = include_str!("../../../tests/fixtures/manifest-0.2.json").trim_end();
        let written = Manifest::parse(stored.as_bytes()).unwrap().to_bytes();
        assert_eq!(String::from_utf8(written).unwrap(), stored);
    }

    #[test]
    fn a_manifest_with_a_field_from_a_later_release_is_refused() {
        let stored = include_str!("../../../tests/fixtures/manifest-0.2.json");
        let later = stored.replacen("\"sample\":", "\"new_rule\":1,\"sample\":", 1);
        let error = Manifest::parse(later.as_bytes()).err().unwrap();
        assert!(error.to_string().contains("upgrade this worker"), "{error}");
    }
}
