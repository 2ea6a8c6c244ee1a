//! What anyone may see of a problem. These types are stored as JSON and are sent by the API, so a
//! field is never renamed, and a new one needs a default.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::judge::languages_with_calls;
use crate::language::{Language, Languages};
use crate::model::units::{KIB, MIB};
use crate::model::utf8::without_split_end;
use crate::model::{Context, Data, Result};
use crate::problem::{Problem, Test};

/// A longer text of a sample is cut.
const MAX_TEXT_BYTES: u64 = 64 * KIB;
/// Once the samples of a problem have this many bytes, the rest of their texts are cut to nothing.
const MAX_TOTAL_BYTES: u64 = MIB;

#[derive(Clone, Serialize, Deserialize)]
#[cfg_attr(feature = "server", derive(utoipa::ToSchema), schema(as = ProblemSummary))]
pub struct Summary {
    pub title: Option<String>,
    /// The CPU time for each test.
    pub time_limit_ms: u64,
    /// The time limits of the languages that have their own, by the language's id.
    pub language_time_limits_ms: BTreeMap<String, u64>,
    pub memory_limit_kib: u64,
    /// The largest size of a submission, if the problem sets one.
    pub code_limit_bytes: Option<u64>,
    /// The ids of the only languages that are allowed. It is null if all are.
    pub languages: Option<Vec<String>>,
    pub interactive: bool,
    /// The file that a program reads in place of stdin.
    pub input_file: Option<String>,
    /// The file that a program writes in place of stdout.
    pub output_file: Option<String>,
    /// It is null if the score has no upper bound.
    pub max_score: Option<f64>,
    pub sample_count: usize,
}

/// A text is null if the sample has none, or if the problem keeps it secret.
#[derive(Clone, Serialize, Deserialize)]
#[cfg_attr(feature = "server", derive(utoipa::ToSchema), schema(as = ProblemSample))]
pub struct Sample {
    pub name: String,
    pub input: Option<String>,
    pub output: Option<String>,
    /// An example of the conversation, in which the judge writes `<` and a solution `>`.
    pub interaction: Option<String>,
    /// The program's command-line arguments.
    pub arguments: Vec<String>,
    /// The contents of the files in the program's working folder, by their names.
    pub files: BTreeMap<String, String>,
    /// The statements of a function test, by the id of their language, or `*` for any.
    pub calls: BTreeMap<String, String>,
    /// Whether a text was too long, and has been cut.
    pub truncated: bool,
}

pub fn summary(problem: &Problem, languages: &Languages) -> Summary {
    let time_limit_ms =
        |language| problem.limits_for_language(language, problem.limits).time.as_millis() as u64;
    let own_limits = problem.time_factors.keys().map(|id| (id.clone(), time_limit_ms(Some(id))));
    let ids = |allowed: Vec<&Language>| allowed.iter().map(|found| found.id.clone()).collect();
    Summary {
        title: problem.title.clone(),
        time_limit_ms: time_limit_ms(None),
        language_time_limits_ms: own_limits.collect(),
        memory_limit_kib: problem.limits.memory / KIB,
        code_limit_bytes: problem.build_rules.code_limit,
        languages: allowed_languages(problem, languages).map(ids),
        interactive: problem.interactor.is_some(),
        input_file: problem.io.input.clone(),
        output_file: problem.io.output.clone(),
        max_score: problem.max_score(),
        sample_count: problem.tests.iter().filter(|test| test.sample).count(),
    }
}

/// A problem that allows a language also allows its dialects.
fn allowed_languages<'a>(problem: &Problem, languages: &'a Languages) -> Option<Vec<&'a Language>> {
    if problem.build_rules.has_calls {
        return Some(languages_with_calls(problem, languages));
    }
    let named = problem.build_rules.languages.as_ref()?;
    let mut allowed = languages.all();
    allowed.retain(|language| named.contains(&language.id) || named.contains(&language.dialect_of));
    Some(allowed)
}

pub fn samples(problem: &Problem) -> Result<Vec<Sample>> {
    let mut bytes_left = MAX_TOTAL_BYTES;
    let samples = problem.tests.iter().filter(|test| test.sample);
    samples.map(|test| sample(test, &mut bytes_left)).collect()
}

fn sample(test: &Test, bytes_left: &mut u64) -> Result<Sample> {
    let mut truncated = false;
    let mut text_of = |data: &Data| -> Result<String> {
        let limit = MAX_TEXT_BYTES.min(*bytes_left);
        let mut bytes = data.head(limit + 1).or_invalid(|| "cannot read a sample")?;
        if bytes.len() as u64 > limit {
            truncated = true;
            bytes.truncate(without_split_end(&bytes[..limit as usize]).len());
        }
        *bytes_left -= bytes.len() as u64;
        Ok(String::from_utf8_lossy(&bytes).into())
    };
    let shown = &test.presentation;
    let is_public = !shown.hides_data;
    let input = shown.input.as_ref().or(test.input.as_ref().filter(|_| is_public));
    let output = shown.answer.as_ref().or(test.answer.data().filter(|_| is_public));
    let mut sample = Sample {
        name: test.name.clone(),
        input: input.map(&mut text_of).transpose()?,
        output: output.map(&mut text_of).transpose()?,
        interaction: shown.interaction.as_ref().map(&mut text_of).transpose()?,
        arguments: Vec::new(),
        files: BTreeMap::new(),
        calls: BTreeMap::new(),
        truncated: false,
    };
    if is_public {
        let settings = &test.test_settings;
        sample.arguments = settings.arguments.clone();
        for (name, content) in &settings.files {
            sample.files.insert(name.clone(), text_of(content)?);
        }
        for (language, statements) in settings.call.iter().flat_map(|call| call.versions()) {
            sample.calls.insert(language.unwrap_or("*").into(), text_of(&statements.into())?);
        }
    }
    Ok(Sample { truncated, ..sample })
}
