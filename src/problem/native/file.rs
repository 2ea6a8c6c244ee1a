//! The types that a native `problem.yaml` is deserialised into.
//!
//! `ojudge schema` derives its JSON Schema from these types. Users see the names of the structs,
//! and the doc comments of the structs and their fields, in their editors.

use std::collections::BTreeMap;
use std::time::Duration;

use schemars::JsonSchema;
use serde::Deserialize;

use crate::model::units::parse_size;
use crate::model::{Feedback, Verdict};
use crate::problem::{Protocol, Scoring};
use crate::yaml::{self, AnyText, ListOrMap, ManyOrByName, OneOrMany, Parsed, Scalar, ScalarOrMap};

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
    /// Other names that students give their files for this problem.
    #[schemars(with = "Option<OneOrMany<AnyText>>")]
    pub aliases: Option<OneOrMany<String>>,
    pub limits: Option<LimitsEntry>,
    /// The program that gives the answers: a source file, an executable, or builtin:ID.
    pub reference: Option<String>,
    /// How an output is checked: tokens (the default), lines, exact, unordered-lines, float,
    /// contains, numbers or regex. Use a map to set options, or to name a checker program.
    pub checker: Option<ScalarOrMap<CheckerEntry>>,
    /// The program that a submission talks to in an interactive problem.
    pub interactor: Option<InteractorEntry>,
    /// If it is true, nothing is judged until `interactor` or --interactor names an interactor.
    pub needs_interactor: Option<Parsed<bool>>,
    /// A program that says whether an input is valid.
    pub validator: Option<ValidatorEntry>,
    /// Describes an input line by line, with lines such as `n:1..100` and `a[n]:1..1e9`.
    pub input_format: Option<String>,
    /// A program that prints an input for `stress`, and its arguments, such as `gen.py {seed}`.
    pub generator: Option<String>,
    /// The files that a submission reads and writes in place of stdin and stdout.
    pub io: Option<IoEntry>,
    /// For each language, the files that are built with every submission.
    #[serde(default)]
    pub include: BTreeMap<String, OneOrMany<String>>,
    /// The settings for each language, by the language's id.
    #[serde(default)]
    pub languages: BTreeMap<String, LanguageEntry>,
    /// Whether inputs and answers keep their bytes, with no decoding and no change of line ends.
    pub binary: Option<Parsed<bool>>,
    /// The files in the working folder of every test: a list, or a map from names to files.
    pub data_files: Option<ListOrMap>,
    /// What a student sees of a failed test that is not a sample: verdict (the default), summary or
    /// full.
    pub feedback: Option<Parsed<Feedback>>,
    /// The subtasks. Without them, the tests share 100 points.
    #[serde(default)]
    pub groups: Vec<GroupEntry>,
    pub tests: Vec<TestEntry>,
    /// Solutions labelled with the verdict or score that they should get, which `verify` checks.
    #[serde(default)]
    pub solutions: Vec<SolutionEntry>,
}

#[derive(Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, expecting = "limits such as {time: 1s, memory: 256MiB}")]
pub struct LimitsEntry {
    /// The limit on CPU time, which is 2s by default. A bare number means seconds.
    pub time: Option<Parsed<Duration>>,
    /// The limit on peak resident memory, which is 256MiB by default. A bare number means MiB.
    pub memory: Option<Parsed<ByteSize>>,
    /// The limit on elapsed time. By default it is twice the CPU time limit plus one second.
    pub wall: Option<Parsed<Duration>>,
    /// The limit on output. By default it is 64MiB, or twice the answer's size if that is more.
    pub output: Option<Parsed<ByteSize>>,
    /// The most processes that may be alive at once.
    pub processes: Option<Parsed<u32>>,
}

#[derive(Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct CheckerEntry {
    /// The built-in comparison to use: tokens, lines, exact, unordered-lines, float, contains,
    /// numbers or regex.
    pub kind: Option<String>,
    /// The absolute tolerance of `float` or `numbers`.
    pub abs: Option<Parsed<f64>>,
    /// The tolerance of `float` or `numbers`, relative to the answer.
    pub rel: Option<Parsed<f64>>,
    pub ignore_case: Option<Parsed<bool>>,
    /// A checker of your own, in place of `kind`.
    pub program: Option<String>,
    /// How `program` is called: testlib, icpc or cms. It is required with `program`.
    pub protocol: Option<Parsed<Protocol>>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(
    deny_unknown_fields,
    expecting = "an interactor such as {program: talk.cpp, protocol: icpc}"
)]
pub struct InteractorEntry {
    pub program: String,
    /// How the interactor is called: icpc or testlib.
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
    /// How the validator is called: testlib or icpc.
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
    /// The factor by which the time limit is multiplied for this language.
    pub time_factor: Option<Parsed<f64>>,
    /// More flags for the language's compiler.
    pub flags: Option<OneOrMany<String>>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, expecting = "a group such as {name: small, points: 30}")]
pub struct GroupEntry {
    #[schemars(with = "AnyText")]
    pub name: String,
    /// The points that the group is worth, which are 0 by default.
    pub points: Option<Parsed<f64>>,
    /// How the results of the group's tests become its points: all (the default), sum or min.
    pub scoring: Option<Parsed<Scoring>>,
    /// The groups that must be accepted for this one to count.
    #[schemars(with = "Option<OneOrMany<AnyText>>")]
    pub needs: Option<OneOrMany<String>>,
    /// A condition on the fields of `input_format`, such as `n <= 100`. Each test of the group must
    /// meet it, and its `random` tests are drawn so that they do.
    #[serde(rename = "where", default, deserialize_with = "yaml::text_even_if_null")]
    pub condition: Option<String>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, expecting = "a test such as {input: 1 2, output: 3}")]
pub struct TestEntry {
    /// The name of the test. By default it is the test's position in the list, counted from 1.
    #[serde(default, deserialize_with = "yaml::text_even_if_null")]
    #[schemars(with = "Option<AnyText>")]
    pub name: Option<String>,
    pub sample: Option<Parsed<bool>>,
    /// The group or groups that the test belongs to.
    #[schemars(with = "Option<OneOrMany<AnyText>>")]
    pub group: Option<OneOrMany<String>>,
    /// The input, which is used as it is typed here.
    #[serde(default, deserialize_with = "yaml::text_even_if_null")]
    #[schemars(with = "Option<AnyText>")]
    pub input: Option<String>,
    /// The answer. Without one, the reference supplies it.
    #[serde(default, deserialize_with = "yaml::text_even_if_null")]
    #[schemars(with = "Option<AnyText>")]
    pub output: Option<String>,
    pub input_file: Option<String>,
    pub output_file: Option<String>,
    /// A pattern such as data/*.in. Each match is a test, whose answer is in the file beside it.
    pub files: Option<String>,
    /// A program that prints the input, and its arguments, such as `gen.py 5 {seed}`. It can import
    /// modules from its own folder.
    pub generate: Option<String>,
    /// The number of tests that `generate` makes, with {seed} counting up from 1.
    pub count: Option<Parsed<u32>>,
    /// The number of random tests to draw from `input_format`, within the `where` of their groups.
    /// An input that the validator rejects is drawn again.
    pub random: Option<Parsed<u32>>,
    /// Statements that call the submission's functions, or a map from languages to such statements.
    pub call: Option<ScalarOrMap<BTreeMap<String, String>>>,
    /// The command-line arguments of the submission.
    #[schemars(with = "Option<Vec<AnyText>>")]
    pub args: Option<Vec<String>>,
    /// More files in the working folder. They replace those of the problem that have the same name.
    pub data_files: Option<ListOrMap>,
    /// Texts that the output must not contain.
    #[schemars(with = "Option<OneOrMany<AnyText>>")]
    pub forbidden: Option<OneOrMany<String>>,
    /// The weight of the test in a problem without groups, which is 1 by default.
    pub points: Option<Parsed<f64>>,
    /// Advice for a student who fails the test.
    #[schemars(with = "Option<AnyText>")]
    pub hint: Option<String>,
    /// What a student sees if the test fails: verdict, summary or full.
    pub feedback: Option<Parsed<Feedback>>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, expecting = "a solution such as {file: a.cpp, expect: AC}")]
pub struct SolutionEntry {
    pub file: String,
    /// The expected verdict, or a list of allowed ones: AC, PA, WA, TLE, MLE, OLE, RTE or CE. A map such
    /// as {small: AC, full: TLE} gives them for each group.
    pub expect: Option<ManyOrByName<Parsed<Verdict>>>,
    /// The points that the solution must get.
    pub score: Option<Parsed<f64>>,
    /// The language of the solution. By default it is detected from the file's extension.
    pub language: Option<String>,
}

/// An amount of memory or output, which is written like `256MiB`.
#[derive(Clone, Copy)]
pub struct ByteSize {
    pub bytes: u64,
}

impl Scalar for ByteSize {
    const EXPECTED: &str = "a size such as 256MiB";

    fn parse(text: &str) -> Result<Self, String> {
        Ok(Self { bytes: parse_size(text)? })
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

/// Parses one of `T::WORDS`, in any letter case. `values` holds their meanings, in the same order.
fn parse_keyword<T: Scalar + Copy>(text: &str, values: &[T]) -> Result<T, String> {
    match T::WORDS.iter().position(|word| word.eq_ignore_ascii_case(text)) {
        Some(position) => Ok(values[position]),
        None => Err(format!("`{text}` is not {}", T::EXPECTED)),
    }
}

impl Scalar for Protocol {
    const EXPECTED: &str = "testlib, icpc or cms";
    const WORDS: &[&str] = &["testlib", "icpc", "cms"];

    fn parse(text: &str) -> Result<Self, String> {
        parse_keyword(text, &[Self::Testlib, Self::Icpc, Self::Cms])
    }
}

impl Scalar for Scoring {
    const EXPECTED: &str = "all, sum or min";
    const WORDS: &[&str] = &["all", "sum", "min"];

    fn parse(text: &str) -> Result<Self, String> {
        parse_keyword(text, &[Self::All, Self::Sum, Self::Min])
    }
}

impl Scalar for Feedback {
    const EXPECTED: &str = "verdict, summary or full";
    const WORDS: &[&str] = &["verdict", "summary", "full"];

    fn parse(text: &str) -> Result<Self, String> {
        parse_keyword(text, &[Self::Verdict, Self::Summary, Self::Full])
    }
}
