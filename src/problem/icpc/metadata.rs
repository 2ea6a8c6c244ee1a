//! Reads the keys of a package's `problem.yaml`, other than `limits`.

use crate::model::{Constants, Result};
use crate::problem::TestPoints;
use crate::yaml::Field;

pub const VERSION_KEY: &str = "problem_format_version";

/// The keys that `problem.yaml` may have in any version of the format, separated by spaces.
pub const KNOWN_KEYS: &str = "problem_format_version type name uuid version author credits source \
    source_url license rights_owner embargo_until limits keywords languages allow_file_writing \
    constants validation validator_flags grading scoring";

/// What kind of problem a package is. It decides how the rest of the package is read.
#[derive(Default)]
pub struct Metadata {
    pub is_legacy: bool,
    /// Whether a submission gets a score, and does not just pass or fail.
    pub is_scoring: bool,
    pub is_interactive: bool,
    pub is_multi_pass: bool,
    /// Whether the package says that it has its own output validator, as by `validation: custom`.
    pub has_custom_validation: bool,
    /// Whether the package says `validation: default`, which rules out a validator of its own.
    pub has_default_validation: bool,
    /// Whether the output validator gives scores, as `validation: custom score` says.
    pub validator_gives_scores: bool,
    pub lower_score_is_better: bool,
    /// The flags that the output validator gets for every test.
    pub validator_flags: Vec<String>,
    /// The points of a test. The oldest packages state them here, once for all groups.
    pub test_points: Option<TestPoints>,
    /// Whether a group ends at its first failed test. The oldest packages state it here, once for
    /// all groups.
    pub stops_at_failure: Option<bool>,
}

impl Metadata {
    /// Reads the metadata from `root`, the top level of `problem.yaml`.
    pub fn read(root: Field) -> Result<Self> {
        let is_legacy = is_legacy_version(root.get(VERSION_KEY))?;
        let mut metadata = Self { is_legacy, ..Self::default() };
        for field in [root.get("type"), root.get("validation")] {
            for word in field.words()? {
                match word.as_str() {
                    "pass-fail" => {}
                    "default" => metadata.has_default_validation = true,
                    "scoring" => metadata.is_scoring = true,
                    "interactive" => metadata.is_interactive = true,
                    "multi-pass" => metadata.is_multi_pass = true,
                    "custom" => metadata.has_custom_validation = true,
                    "score" => metadata.validator_gives_scores = true,
                    _ => return Err(field.invalid(format!("`{word}` problems are not supported"))),
                }
            }
        }
        if metadata.is_scoring && root.get("type").words()?.iter().any(|word| word == "pass-fail") {
            return Err(root.get("type").invalid("a problem cannot be both pass-fail and scoring"));
        }
        metadata.validator_flags = root.get("validator_flags").words()?;

        let scoring = root.get("scoring").or(root.get("grading"));
        let objective = scoring.get("objective");
        metadata.lower_score_is_better = match objective.text()? {
            None | Some("max") => false,
            Some("min") => true,
            Some(_) => return Err(objective.invalid("expected `max` or `min`")),
        };
        metadata.stops_at_failure =
            scoring.get("on_reject").text()?.map(|word| word == "first_error");
        let accepted = read_score(scoring.get("accept_score"))?;
        let rejected = read_score(scoring.get("reject_score"))?;
        if accepted.is_some() || rejected.is_some() {
            metadata.test_points = Some(test_points_or_default(accepted, rejected));
        }
        Ok(metadata)
    }
}

fn is_legacy_version(version: Field) -> Result<bool> {
    match version.text()?.unwrap_or("legacy") {
        "legacy" | "legacy-icpc" => Ok(true),
        "2023-07-draft" | "2023-07" | "2025-09-draft" | "2025-09" | "draft" => Ok(false),
        other => Err(version
            .invalid(format!("`{other}` is not supported"))
            .help("the versions are legacy, legacy-icpc, 2023-07-draft and 2025-09")),
    }
}

/// Reads a score. Unlike the other numbers in a package, it may be negative.
pub fn read_score(field: Field) -> Result<Option<f64>> {
    let Some(text) = field.text()? else { return Ok(None) };
    match text.parse::<f64>() {
        Ok(score) if score.is_finite() => Ok(Some(score)),
        _ => Err(field.invalid("expected a number")),
    }
}

/// Returns the points of a test from the values of `accept_score` and `reject_score`, which are 1
/// and 0 by default.
pub fn test_points_or_default(accepted: Option<f64>, rejected: Option<f64>) -> TestPoints {
    TestPoints { accepted: accepted.unwrap_or(1.0), rejected: rejected.unwrap_or(0.0) }
}

/// Reads `name`. If it has several translations, the English one is taken, or else the first.
pub fn read_title(root: Field) -> Result<Option<String>> {
    let mut name = root.get("name");
    if name.is_map() {
        let english = name.get("en");
        let first = name.entries().find(|translation| translation.is_present());
        name = english.or(first.unwrap_or(english));
    }
    Ok(name.text()?.map(String::from))
}

/// Reads `constants`. The value of a constant is available as both `NAME` and `NAME.value`. A
/// constant that is written as a map may have other variants, which become `NAME.VARIANT`.
pub fn read_constants(root: Field) -> Result<Constants> {
    let mut constants = Constants::default();
    for constant in root.get("constants").require_map()?.entries() {
        let name = constant.key();
        for variant in constant.entries() {
            if let Some(text) = variant.text()? {
                constants.0.insert(format!("{name}.{}", variant.key()), text.into());
            }
        }
        let value = if constant.is_map() { constant.get("value") } else { constant };
        if let Some(text) = value.text()? {
            constants.0.insert(name.into(), text.into());
            constants.0.insert(format!("{name}.value"), text.into());
        }
    }
    Ok(constants)
}

/// Reads `languages`, and returns the ids of the allowed languages, or `None` if all are allowed.
pub fn read_allowed_languages(root: Field) -> Result<Option<Vec<String>>> {
    let codes = root.get("languages").words()?;
    if codes.is_empty() || codes == ["all"] {
        return Ok(None);
    }
    Ok(Some(codes.iter().map(|code| language_id(code).to_owned()).collect()))
}

/// Returns ojudge's id for one of the format's language codes. Most codes are ids already.
pub fn language_id(code: &str) -> &str {
    match code {
        "python3" | "python3numpy" => "python",
        "cppgmp" => "cpp",
        "cgmp" => "c",
        "javaalgs4" => "java",
        same => same,
    }
}
