//! `problem.yaml`, as it is written. The comments here are the descriptions in its JSON Schema.

use std::collections::BTreeMap;
use std::time::Duration;

use schemars::JsonSchema;
use serde::Deserialize;

use crate::model::Verdict;
use crate::model::units::parse_size;
use crate::problem::{Protocol, Scoring};
use crate::yaml::{self, AnyText, OneOrMany, Parsed, Scalar, ScalarOrMap};

/// A problem for ojudge.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, expecting = "a problem, which has at least the key `tests`")]
#[schemars(title = "problem.yaml")]
pub struct ProblemFile {
    /// The version of this format, which is 1.
    #[serde(rename = "format")]
    pub _format: Option<Parsed<u32>>,
    #[schemars(with = "Option<AnyText>")]
    pub title: Option<String>,
    pub limits: Option<LimitsEntry>,
    /// The program that gives the answers: a source, an executable, or builtin:ID.
    pub reference: Option<String>,
    /// tokens (the default), lines, exact, unordered-lines, float, or a map.
    pub checker: Option<ScalarOrMap<CheckerEntry>>,
    /// The program that a submission talks to.
    pub interactor: Option<InteractorEntry>,
    /// A program that says whether an input is valid.
    pub validator: Option<ValidatorEntry>,
    /// The shape of an input, a line for each line, such as `n:1..100` and `a[n]:1..1e9`.
    pub input_format: Option<String>,
    /// A program that prints an input for `stress`, and its arguments, such as `gen.py {seed}`.
    pub generator: Option<String>,
    /// Named files in place of stdin and stdout.
    pub io: Option<IoEntry>,
    /// For each language, the files that are built with every submission.
    #[serde(default)]
    pub include: BTreeMap<String, OneOrMany<String>>,
    /// Settings for each language.
    #[serde(default)]
    pub languages: BTreeMap<String, LanguageEntry>,
    /// Keep the bytes of inputs and answers, with no decoding and no change of line ends.
    pub binary: Option<Parsed<bool>>,
    /// Subtasks. Without them, the tests share 100 points equally.
    #[serde(default)]
    pub groups: Vec<GroupEntry>,
    pub tests: Vec<TestEntry>,
    /// Programs labelled with what they should get, for `verify`.
    #[serde(default)]
    pub solutions: Vec<SolutionEntry>,
}

#[derive(Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, expecting = "limits such as {time: 1s, memory: 256MiB}")]
pub struct LimitsEntry {
    /// CPU time; 2s by default. A bare number means seconds.
    pub time: Option<Parsed<Duration>>,
    /// Peak resident memory; 256MiB by default. A bare number means MiB.
    pub memory: Option<Parsed<Size>>,
    /// Elapsed time; by default twice the CPU time plus one second.
    pub wall: Option<Parsed<Duration>>,
    /// By default 64MiB, or twice the answer if that is more.
    pub output: Option<Parsed<Size>>,
    /// Processes alive at once.
    pub processes: Option<Parsed<u32>>,
}

#[derive(Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct CheckerEntry {
    /// tokens, lines, exact, unordered-lines or float.
    pub kind: Option<String>,
    /// The absolute tolerance of `float`.
    pub abs: Option<Parsed<f64>>,
    /// The tolerance of `float`, relative to the answer.
    pub rel: Option<Parsed<f64>>,
    pub ignore_case: Option<Parsed<bool>>,
    /// A checker of your own, in place of `kind`.
    pub program: Option<String>,
    /// Required with `program`.
    pub protocol: Option<Parsed<Protocol>>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(
    deny_unknown_fields,
    expecting = "an interactor such as {program: talk.cpp, protocol: icpc}"
)]
pub struct InteractorEntry {
    pub program: String,
    /// icpc or testlib.
    pub protocol: Parsed<Protocol>,
    /// The most times that a submission runs in one test.
    pub passes: Option<Parsed<u32>>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(
    deny_unknown_fields,
    expecting = "a validator such as {program: valid.cpp, protocol: testlib}"
)]
pub struct ValidatorEntry {
    pub program: String,
    /// testlib or icpc.
    pub protocol: Parsed<Protocol>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, expecting = "file names such as {input: maze.in, output: maze.out}")]
pub struct IoEntry {
    pub input: Option<String>,
    pub output: Option<String>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, expecting = "settings such as {time_factor: 3}")]
pub struct LanguageEntry {
    /// Multiplies the time limit.
    pub time_factor: Parsed<f64>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, expecting = "a group such as {name: small, points: 30}")]
pub struct GroupEntry {
    #[schemars(with = "AnyText")]
    pub name: String,
    /// 0 by default.
    pub points: Option<Parsed<f64>>,
    /// all (the default), sum or min.
    pub scoring: Option<Parsed<Scoring>>,
    /// The groups that must be accepted for this one to count.
    #[schemars(with = "Option<OneOrMany<AnyText>>")]
    pub needs: Option<OneOrMany<String>>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, expecting = "a test such as {input: 1 2, output: 3}")]
pub struct TestEntry {
    /// By default its position, from 1.
    #[serde(default, deserialize_with = "yaml::text_even_if_null")]
    #[schemars(with = "Option<AnyText>")]
    pub name: Option<String>,
    pub sample: Option<Parsed<bool>>,
    /// The group or groups that it belongs to.
    #[schemars(with = "Option<OneOrMany<AnyText>>")]
    pub group: Option<OneOrMany<String>>,
    /// The text, as typed.
    #[serde(default, deserialize_with = "yaml::text_even_if_null")]
    #[schemars(with = "Option<AnyText>")]
    pub input: Option<String>,
    /// The answer. Without one, the reference supplies it.
    #[serde(default, deserialize_with = "yaml::text_even_if_null")]
    #[schemars(with = "Option<AnyText>")]
    pub output: Option<String>,
    pub input_file: Option<String>,
    pub output_file: Option<String>,
    /// A pattern such as data/*.in: a test for each match, with the answer file beside it.
    pub files: Option<String>,
    /// A program that prints the input, and its arguments, such as `gen.py 5 {seed}`.
    pub generate: Option<String>,
    /// With `generate`: this many tests, with {seed} running from 1.
    pub count: Option<Parsed<u32>>,
    /// This many tests, drawn from `input_format`.
    pub random: Option<Parsed<u32>>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, expecting = "a solution such as {file: a.cpp, expect: AC}")]
pub struct SolutionEntry {
    pub file: String,
    /// The verdict, or the verdicts allowed: AC, PA, WA, TLE, MLE, OLE, RTE or CE.
    pub expect: Option<OneOrMany<Parsed<Verdict>>>,
    /// The points that it must get.
    pub score: Option<Parsed<f64>>,
    /// Overrides detection by extension.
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
    const WORDS: &[&str] = &["AC", "PA", "WA", "TLE", "MLE", "OLE", "RTE", "CE"];

    fn parse(text: &str) -> Result<Self, String> {
        match text.parse()? {
            Self::JudgeError | Self::Skipped => {
                Err(format!("`{text}` is never right for a solution"))
            }
            verdict => Ok(verdict),
        }
    }
}

fn one_of<T: Scalar + Copy>(text: &str, values: &[T]) -> Result<T, String> {
    let position = T::WORDS.iter().position(|word| word.eq_ignore_ascii_case(text));
    position
        .map(|position| values[position])
        .ok_or_else(|| format!("`{text}` is not {}", T::EXPECTED))
}

impl Scalar for Protocol {
    const EXPECTED: &str = "testlib, icpc or cms";
    const WORDS: &[&str] = &["testlib", "icpc", "cms"];

    fn parse(text: &str) -> Result<Self, String> {
        one_of(text, &[Self::Testlib, Self::Icpc, Self::Cms])
    }
}

impl Scalar for Scoring {
    const EXPECTED: &str = "all, sum or min";
    const WORDS: &[&str] = &["all", "sum", "min"];

    fn parse(text: &str) -> Result<Self, String> {
        one_of(text, &[Self::All, Self::Sum, Self::Min])
    }
}
