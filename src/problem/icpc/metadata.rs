//! A package's `problem.yaml`.

use std::sync::Arc;
use std::time::Duration;

use super::programs::language_id;
use super::{FILE, Loader};
use crate::model::units::{GIB, KIB, MIB};
use crate::model::{BuildRules, Constants, Limits, Result};
use crate::problem::{TestPoints, TimeLimitRule};
use crate::yaml::{Document, Field};

const KEYS: &str = "problem_format_version type name uuid version author credits source source_url \
    license rights_owner embargo_until limits keywords languages allow_file_writing constants \
    validation validator_flags grading scoring";
const LIMIT_KEYS: &str = "time_limit time_multiplier time_safety_margin time_multipliers \
    time_resolution memory output code compilation_time compilation_memory validation_time \
    validation_memory validation_output validation_passes";

/// What solutions get while the real limit is being derived from their times.
const PROVISIONAL_TIME: Duration = Duration::from_secs(60);
/// What the format promises to compilers and validators, unless a package asks for more.
const USUAL_GUARANTEE: Duration = Duration::from_secs(60);
const MEMORY_GUARANTEE: u64 = 2 * GIB;

/// What the rest of the loader needs to know.
#[derive(Default)]
pub struct Metadata {
    pub is_legacy: bool,
    pub is_scoring: bool,
    pub is_interactive: bool,
    pub is_multi_pass: bool,
    /// `validation: custom`
    pub asks_for_validator: bool,
    /// `validation: custom score`
    pub validator_scores: bool,
    /// A lower score is better.
    pub minimises: bool,
    pub validator_flags: Vec<String>,
    /// From the oldest packages, which say these once for all groups.
    pub test_points: Option<TestPoints>,
    pub stops_at_failure: Option<bool>,
}

/// A number that a package may set as high as it likes, within reason.
fn positive(field: Field) -> Result<Option<f64>> {
    match field.parse::<f64>()? {
        Some(number) if !(0.001..=1e6).contains(&number) => {
            Err(field.invalid("expected a number from 0.001 to 1000000"))
        }
        number => Ok(number),
    }
}

fn seconds(field: Field) -> Result<Option<Duration>> {
    Ok(positive(field)?.map(Duration::from_secs_f64))
}

fn size(field: Field, unit: u64) -> Result<Option<u64>> {
    Ok(positive(field)?.map(|count| (count * unit as f64) as u64))
}

/// A score, which may be negative.
pub fn signed(field: Field) -> Result<Option<f64>> {
    let number = |text: &str| text.parse().ok().filter(|number: &f64| number.is_finite());
    field
        .text()?
        .map(|text| number(text).ok_or_else(|| field.invalid("expected a number")))
        .transpose()
}

impl Loader {
    pub(super) fn read_metadata(&mut self) -> Result<()> {
        let empty = || Document::parse_foreign(&self.folder.root().join(FILE), String::new());
        let document = self.document(FILE)?.map_or_else(empty, Ok)?;
        let root = document.fields()?;
        self.read_kind(root)?;
        self.read_limits(root.get("limits").require_map()?)?;
        self.read_domjudge_files()?;
        self.problem.reference_limits = self.problem.limits;
        self.problem.warnings.extend(root.unknown_keys(KEYS));

        let name = root.get("name");
        let name =
            if name.is_map() { name.entries().fold(name.get("en"), Field::or) } else { name };
        self.problem.title = name.text()?.map(Into::into).or(self.problem.title.take());
        self.constants = Arc::new(constants(root.get("constants").require_map()?)?);
        let languages = root.get("languages").words()?;
        if !languages.is_empty() && languages != ["all"] {
            let ids = languages.iter().map(|code| language_id(code).to_owned());
            Arc::make_mut(&mut self.problem.build_rules).languages = Some(ids.collect());
        }
        Ok(())
    }

    fn read_kind(&mut self, root: Field) -> Result<()> {
        let (version, metadata) = (root.get("problem_format_version"), &mut self.metadata);
        metadata.is_legacy = match version.text()?.unwrap_or("legacy") {
            "legacy" | "legacy-icpc" => true,
            "2023-07-draft" | "2023-07" | "2025-09-draft" | "2025-09" | "draft" => false,
            other => {
                return Err(version
                    .invalid(format!("`{other}` is not supported"))
                    .help("the versions are legacy, legacy-icpc, 2023-07-draft and 2025-09"));
            }
        };
        for field in [root.get("type"), root.get("validation")] {
            for word in field.words()? {
                match &*word {
                    "pass-fail" | "default" => {}
                    "scoring" => metadata.is_scoring = true,
                    "interactive" => metadata.is_interactive = true,
                    "multi-pass" => metadata.is_multi_pass = true,
                    "custom" => metadata.asks_for_validator = true,
                    "score" => metadata.validator_scores = true,
                    _ => return Err(field.invalid(format!("`{word}` problems are not supported"))),
                }
            }
        }
        metadata.validator_flags = root.get("validator_flags").words()?;
        let grading = root.get("scoring").or(root.get("grading"));
        metadata.minimises = match grading.get("objective").text()? {
            None | Some("max") => false,
            Some("min") => true,
            Some(_) => return Err(grading.get("objective").invalid("expected `max` or `min`")),
        };
        metadata.stops_at_failure =
            grading.get("on_reject").text()?.map(|word| word == "first_error");
        let (accepted, rejected) =
            (signed(grading.get("accept_score"))?, signed(grading.get("reject_score"))?);
        metadata.test_points = accepted.or(rejected).map(|_| TestPoints {
            accepted: accepted.unwrap_or(1.0),
            rejected: rejected.unwrap_or(0.0),
        });
        Ok(())
    }

    fn read_limits(&mut self, limits: Field) -> Result<()> {
        let (problem, time) = (&mut self.problem, seconds(limits.get("time_limit"))?);
        problem.limits = Limits {
            time: time.unwrap_or(PROVISIONAL_TIME),
            memory: size(limits.get("memory"), MIB)?.unwrap_or(2 * GIB),
            output: size(limits.get("output"), MIB)?,
            ..Limits::default()
        };
        let factor = limits
            .get("time_multipliers")
            .get("ac_to_time_limit")
            .or(limits.get("time_multiplier"));
        let time_limit_rule = TimeLimitRule {
            factor: positive(factor)?.unwrap_or(if self.metadata.is_legacy { 5.0 } else { 2.0 }),
            resolution: seconds(limits.get("time_resolution"))?.unwrap_or(Duration::from_secs(1)),
        };
        problem.time_limit_rule = time.is_none().then_some(time_limit_rule);
        problem.jury_time_limit =
            seconds(limits.get("validation_time"))?.unwrap_or(USUAL_GUARANTEE);
        if self.metadata.is_multi_pass {
            problem.passes = limits.get("validation_passes").parse()?.unwrap_or(2);
        }
        problem.build_rules = Arc::new(BuildRules {
            overwrites: true,
            plain_runtime: true,
            // The judges that these packages are written for run Python so.
            substitute: Some(("python", "pypy")),
            code_limit: size(limits.get("code"), KIB)?,
            compile_time: Some(seconds(limits.get("compilation_time"))?.unwrap_or(USUAL_GUARANTEE)),
            ..BuildRules::default()
        });
        for field in [limits.get("compilation_memory"), limits.get("validation_memory")] {
            if size(field, MIB)? > Some(MEMORY_GUARANTEE) {
                problem.warnings.push(field.warning(format!("{} is only 2 GiB here", field.key())));
            }
        }
        if problem.limits.output.is_some() && !self.metadata.is_legacy {
            problem.verify_warnings.push("the output limit holds for stdout, and for files, each alone; stderr is not counted".into());
        }
        problem.warnings.extend(limits.unknown_keys(LIMIT_KEYS));
        Ok(())
    }
}

/// Each under `name` and `name.value`, with its variants as `name.variant`.
fn constants(field: Field) -> Result<Constants> {
    let mut constants = Constants::default();
    for constant in field.entries() {
        let value = if constant.is_map() { constant.get("value") } else { constant };
        let variants = constant.entries().map(|variant| (format!(".{}", variant.key()), variant));
        for (suffix, field) in variants.chain([(String::new(), value), (".value".into(), value)]) {
            let name = format!("{}{suffix}", constant.key());
            constants.0.extend(field.text()?.map(|text| (name, text.into())));
        }
    }
    Ok(constants)
}
