//! The `checker` key.

use std::path::Path;

use super::file::CheckerEntry;
use crate::check::{Comparison, Tolerance};
use crate::model::{Diagnostic, Error, Result, Source};
use crate::problem::{Checker, JuryProgram};
use crate::yaml::{Document, ScalarOrMap};

const KINDS: [&str; 6] =
    ["tokens", "lines", "exact", "unordered-lines", "float", "builtin:queens-coverage"];
const USUAL_TOLERANCE: f64 = 1e-6;

/// Reads the value of `--checker`, which is written as in a problem file. `program` finds a file.
pub fn parse_checker(
    text: &str,
    program: impl FnOnce(&Path) -> Result<Source>,
    warnings: &mut Vec<Diagnostic>,
) -> Result<Checker> {
    let checker =
        read(Document::parse("--checker".as_ref(), text.into())?.deserialize()?, program)?;
    warnings.extend(doubt(&checker).map(Diagnostic::new));
    Ok(checker)
}

pub fn read(
    entry: ScalarOrMap<CheckerEntry>,
    find: impl FnOnce(&Path) -> Result<Source>,
) -> Result<Checker> {
    let entry = match entry {
        ScalarOrMap::Scalar(kind) => CheckerEntry { kind: Some(kind), ..CheckerEntry::default() },
        ScalarOrMap::Map(entry) => entry,
    };
    let has_settings =
        entry.kind.is_some() || entry.abs.or(entry.rel).is_some() || entry.ignore_case.is_some();
    match (&entry.program, entry.protocol) {
        (None, None) => comparison(entry).map(Checker::Builtin),
        (None, Some(_)) => Err(Error::invalid("the checker has a `protocol`, but no `program`")),
        _ if has_settings => {
            Err(Error::invalid("a checker with a `program` has no other key but `protocol`"))
        }
        (Some(_), None) => Err(Error::invalid("the checker has no `protocol`")
            .help("add `protocol: testlib`, `icpc` or `cms`")),
        (Some(file), Some(protocol)) => Ok(Checker::Programs(vec![JuryProgram {
            source: find(file.as_ref())?,
            protocol: protocol.0,
        }])),
    }
}

fn comparison(entry: CheckerEntry) -> Result<Comparison> {
    let choices = format!(
        "the kinds are {}; a program is `{{program: FILE, protocol: testlib}}`",
        KINDS.join(", ")
    );
    let kind =
        entry.kind.ok_or_else(|| Error::invalid("the checker has no `kind`").help(&choices))?;
    let ignore_case = entry.ignore_case.is_some_and(|value| value.0);
    let (absolute, relative) = (entry.abs.map(|value| value.0), entry.rel.map(|value| value.0));
    let comparison = match kind.to_lowercase().replace('_', "-").as_str() {
        "tokens" => Comparison::Tokens { ignore_case },
        "lines" => Comparison::Lines { ignore_case },
        "unordered-lines" => Comparison::UnorderedLines { ignore_case },
        "float" => {
            return Ok(Comparison::Float {
                tolerance: tolerance(absolute, relative)?,
                ignore_case,
            });
        }
        "exact" | "builtin:queens-coverage" if ignore_case => {
            return Err(Error::invalid(format!("`ignore_case` does not go with `{kind}`")));
        }
        "exact" => Comparison::Exact,
        "builtin:queens-coverage" => Comparison::QueensCoverage,
        _ => {
            return Err(
                Error::invalid(format!("unknown checker `{kind}`")).suggest(&kind, KINDS, choices)
            );
        }
    };
    if absolute.or(relative).is_some() {
        return Err(Error::invalid(format!("a tolerance does not go with `{kind}`"))
            .help("use `kind: float`"));
    }
    Ok(comparison)
}

fn tolerance(absolute: Option<f64>, relative: Option<f64>) -> Result<Tolerance> {
    let unnamed = if absolute.or(relative).is_some() { 0.0 } else { USUAL_TOLERANCE };
    let tolerance = Tolerance {
        absolute: absolute.unwrap_or(unnamed),
        relative: relative.unwrap_or(unnamed),
        allows_rounding: false,
    };
    if tolerance.relative >= 1.0 {
        return Err(Error::invalid(format!(
            "a relative tolerance of {} accepts 0 for every answer",
            tolerance.relative
        ))
        .help("is a minus sign missing, as in 1e-6?"));
    }
    Ok(tolerance)
}

/// What is legal, but probably a slip.
pub fn doubt(checker: &Checker) -> Option<String> {
    match *checker {
        Checker::Builtin(Comparison::Float { tolerance: Tolerance { absolute, .. }, .. })
            if absolute > 1.0 =>
        {
            Some(format!(
                "an absolute tolerance of {absolute} accepts nearly anything; is a minus sign missing, as in 1e-6?"
            ))
        }
        _ => None,
    }
}
