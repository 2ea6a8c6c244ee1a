//! Reads the `limits` key of a package's `problem.yaml`.

use std::sync::Arc;
use std::time::Duration;

use super::metadata::Metadata;
use crate::model::units::{GIB, KIB, MIB};
use crate::model::{BuildRules, Limits, Result};
use crate::problem::{Problem, TimeLimitRule};
use crate::yaml::Field;

/// The keys that `limits` may have in any version of the format, separated by spaces.
const KNOWN_KEYS: &str = "time_limit time_multiplier time_safety_margin time_multipliers \
    time_resolution memory output code compilation_time compilation_memory validation_time \
    validation_memory validation_output validation_passes";

/// The time that solutions get while the real limit is being derived from their running times.
const PROVISIONAL_TIME_LIMIT: Duration = Duration::from_secs(60);
const DEFAULT_MEMORY_LIMIT: u64 = 2 * GIB;
/// The time that the format promises to compilers and validators, unless a package states another.
const DEFAULT_TOOL_TIME: Duration = Duration::from_secs(60);
/// The memory that compilers and validators get, even if a package asks for more.
const TOOL_MEMORY: u64 = 2 * GIB;

/// Sets the limits and the build rules of `problem`. If no time limit is stated, the problem gets a
/// rule for deriving one.
pub fn read_limits(limits: Field, metadata: &Metadata, problem: &mut Problem) -> Result<()> {
    let stated_time = read_seconds(limits.get("time_limit"))?;
    problem.limits = Limits {
        time: stated_time.unwrap_or(PROVISIONAL_TIME_LIMIT),
        memory: read_size(limits.get("memory"), MIB)?.unwrap_or(DEFAULT_MEMORY_LIMIT),
        output: read_size(limits.get("output"), MIB)?,
        ..Limits::default()
    };
    let time_limit_rule = read_time_limit_rule(limits, metadata)?;
    if stated_time.is_none() {
        problem.time_limit_rule = Some(time_limit_rule);
    }
    problem.jury_time_limit =
        read_seconds(limits.get("validation_time"))?.unwrap_or(DEFAULT_TOOL_TIME);
    if metadata.is_multi_pass {
        problem.passes = limits.get("validation_passes").parse()?.unwrap_or(2);
    }
    problem.build_rules = Arc::new(read_build_rules(limits)?);

    for field in [limits.get("compilation_memory"), limits.get("validation_memory")] {
        if read_size(field, MIB)?.is_some_and(|memory| memory > TOOL_MEMORY) {
            problem.warnings.push(field.warning(format!("{} is only 2 GiB here", field.key())));
        }
    }
    if problem.limits.output.is_some() && !metadata.is_legacy {
        let warning =
            "the output limit holds for stdout, and for files, each alone; stderr is not counted";
        problem.verify_warnings.push(warning.into());
    }
    problem.warnings.extend(limits.unknown_keys(KNOWN_KEYS));
    Ok(())
}

fn read_time_limit_rule(limits: Field, metadata: &Metadata) -> Result<TimeLimitRule> {
    let factor =
        limits.get("time_multipliers").get("ac_to_time_limit").or(limits.get("time_multiplier"));
    let default_factor = if metadata.is_legacy { 5.0 } else { 2.0 };
    Ok(TimeLimitRule {
        factor: read_positive_number(factor)?.unwrap_or(default_factor),
        resolution: read_seconds(limits.get("time_resolution"))?.unwrap_or(Duration::from_secs(1)),
    })
}

fn read_build_rules(limits: Field) -> Result<BuildRules> {
    let code_limit = read_size(limits.get("code"), KIB)?;
    let compile_time = read_seconds(limits.get("compilation_time"))?.unwrap_or(DEFAULT_TOOL_TIME);
    Ok(BuildRules {
        overwrites: true,
        plain_runtime: true,
        requires_main_name: true,
        // The judges that these packages are written for run Python programs with PyPy.
        substitute: Some(("python".into(), "pypy".into())),
        code_limit,
        compile_time: Some(compile_time),
        ..BuildRules::default()
    })
}

/// Reads a positive number. The format sets no maximum, so only absurd values are refused.
fn read_positive_number(field: Field) -> Result<Option<f64>> {
    match field.parse::<f64>()? {
        Some(number) if !(0.001..=1e6).contains(&number) => {
            Err(field.invalid("expected a number from 0.001 to 1000000"))
        }
        number => Ok(number),
    }
}

fn read_seconds(field: Field) -> Result<Option<Duration>> {
    Ok(read_positive_number(field)?.map(Duration::from_secs_f64))
}

/// Reads a size that is written as a multiple of `unit`, and returns it in bytes.
fn read_size(field: Field, unit: u64) -> Result<Option<u64>> {
    Ok(read_positive_number(field)?.map(|count| (count * unit as f64) as u64))
}
