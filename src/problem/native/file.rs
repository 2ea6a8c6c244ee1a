//! `problem.yaml`, as it is written.

use std::time::Duration;

use serde::Deserialize;

use crate::model::Verdict;
use crate::model::units::parse_size;
use crate::yaml::{self, OneOrMany, Parsed, Scalar, ScalarOrMap};

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a problem, which has at least the key `tests`")]
pub struct ProblemFile {
    #[serde(rename = "format")]
    pub _format: Option<Parsed<u32>>,
    pub title: Option<String>,
    pub limits: Option<LimitsEntry>,
    pub reference: Option<String>,
    pub checker: Option<ScalarOrMap<CheckerEntry>>,
    pub binary: Option<Parsed<bool>>,
    pub tests: Vec<TestEntry>,
    #[serde(default)]
    pub solutions: Vec<SolutionEntry>,
}

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields, expecting = "limits such as {time: 1s, memory: 256MiB}")]
pub struct LimitsEntry {
    pub time: Option<Parsed<Duration>>,
    pub memory: Option<Parsed<Size>>,
    pub wall: Option<Parsed<Duration>>,
    pub output: Option<Parsed<Size>>,
    pub processes: Option<Parsed<u32>>,
}

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct CheckerEntry {
    pub kind: Option<String>,
    pub abs: Option<Parsed<f64>>,
    pub rel: Option<Parsed<f64>>,
    pub ignore_case: Option<Parsed<bool>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a test such as {input: 1 2, output: 3}")]
pub struct TestEntry {
    #[serde(default, deserialize_with = "yaml::present")]
    pub name: Option<String>,
    pub sample: Option<Parsed<bool>>,
    #[serde(default, deserialize_with = "yaml::present")]
    pub input: Option<String>,
    #[serde(default, deserialize_with = "yaml::present")]
    pub output: Option<String>,
    pub input_file: Option<String>,
    pub output_file: Option<String>,
    pub files: Option<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a solution such as {file: a.cpp, expect: AC}")]
pub struct SolutionEntry {
    pub file: String,
    pub expect: Option<OneOrMany<Parsed<Verdict>>>,
    pub score: Option<Parsed<f64>>,
    pub language: Option<String>,
}

/// Bytes.
#[derive(Clone, Copy)]
pub struct Size(pub u64);

impl Scalar for Size {
    const EXPECTED: &str = "a size such as 256MiB";

    fn parse(text: &str) -> Result<Self, String> {
        parse_size(text).map(Self)
    }
}

impl Scalar for Verdict {
    const EXPECTED: &str = "a verdict such as AC";

    fn parse(text: &str) -> Result<Self, String> {
        match text.parse()? {
            Self::JudgeError | Self::Skipped => {
                Err(format!("`{text}` is never right for a solution"))
            }
            verdict => Ok(verdict),
        }
    }
}
