//! The types that the grading configuration is deserialised into.

use std::path::PathBuf;

use serde::Deserialize;

use super::late::{Deadline, Percent, Period};
use crate::yaml::{OneOrMany, Parsed, Scalar, ScalarOrMap};

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "keys such as `problems`, `submissions` and `out`")]
pub struct ConfigFile {
    #[serde(rename = "format")]
    pub _format: Option<Parsed<u32>>,
    pub problems: Option<OneOrMany<ScalarOrMap<ProblemEntry>>>,
    pub submissions: Option<PathBuf>,
    pub out: Option<PathBuf>,
    pub layout: Option<String>,
    pub roster: Option<PathBuf>,
    pub column: Option<String>,
    pub attempts: Option<Parsed<Attempts>>,
    pub late: Option<LateEntry>,
    pub matches: Option<Vec<MatchEntry>>,
    pub overrides: Option<Vec<OverrideEntry>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ProblemEntry {
    pub problem: String,
    pub points: Option<Parsed<f64>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a rule such as {penalty: 20%}")]
pub struct LateEntry {
    pub penalty: Parsed<Percent>,
    pub after: Option<Parsed<Deadline>>,
    pub per: Option<Parsed<Period>>,
}

#[derive(Deserialize)]
#[serde(
    deny_unknown_fields,
    expecting = "a match such as {student: Ann, problem: sum, file: ex1.py}"
)]
pub struct MatchEntry {
    pub student: String,
    pub problem: String,
    pub file: String,
}

#[derive(Deserialize)]
#[serde(
    deny_unknown_fields,
    expecting = "an override such as {student: Ann, problem: sum, score: 50}"
)]
pub struct OverrideEntry {
    pub student: String,
    pub problem: String,
    pub score: Parsed<f64>,
    pub comment: Option<String>,
}

/// Which of a student's attempts counts.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Attempts {
    #[default]
    Last,
    /// For each problem, the one with the highest score after its penalty.
    Best,
}

impl Scalar for Attempts {
    const EXPECTED: &str = "last or best";

    fn parse(text: &str) -> Result<Self, String> {
        match text.to_lowercase().as_str() {
            "last" => Ok(Self::Last),
            "best" => Ok(Self::Best),
            _ => Err(format!("`{text}` is not {}", Self::EXPECTED)),
        }
    }
}
