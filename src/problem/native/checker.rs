//! Reads the `checker` key, and the `--checker` flag, whose value is written in the same way.

use std::path::Path;

use super::context::LoadContext;
use super::file::CheckerEntry;
use crate::check::{Comparison, LenientChecker, Tolerance};
use crate::model::{Diagnostic, Error, ProgramSpec, Result};
use crate::problem::{Checker, JuryProgram};
use crate::yaml::{Document, ScalarOrMap};

const CHECKER_KINDS: [&str; 9] = [
    "tokens",
    "lines",
    "exact",
    "unordered-lines",
    "float",
    "contains",
    "numbers",
    "regex",
    "builtin:queens-coverage",
];
const DEFAULT_TOLERANCE: f64 = 1e-6;

/// Parses the value of `--checker`. If it names a program, `find_program` resolves the path.
pub fn parse_checker(
    text: &str,
    find_program: impl FnOnce(&Path) -> Result<ProgramSpec>,
    warnings: &mut Vec<Diagnostic>,
) -> Result<Checker> {
    let entry = Document::parse("--checker".as_ref(), text.into())?.deserialize()?;
    let checker = checker_from_entry(entry, find_program)?;
    if let Some(message) = tolerance_warning(&checker) {
        warnings.push(Diagnostic::new(message));
    }
    Ok(checker)
}

/// Reads the `checker` key of a problem file.
pub fn read_checker(
    context: &LoadContext,
    entry: ScalarOrMap<CheckerEntry>,
    warnings: &mut Vec<Diagnostic>,
) -> Result<Checker> {
    let node = context.node("checker");
    let checker = checker_from_entry(entry, |file| context.program(file, node.key("program")))
        .map_err(|error| context.error_at(node, error))?;
    if let Some(message) = tolerance_warning(&checker) {
        warnings.push(context.warning(node, message));
    }
    Ok(checker)
}

fn checker_from_entry(
    entry: ScalarOrMap<CheckerEntry>,
    find_program: impl FnOnce(&Path) -> Result<ProgramSpec>,
) -> Result<Checker> {
    let entry = match entry {
        ScalarOrMap::Scalar(kind) => CheckerEntry { kind: Some(kind), ..CheckerEntry::default() },
        ScalarOrMap::Map(entry) => entry,
    };
    let Some(file) = &entry.program else {
        if entry.protocol.is_some() {
            return Err(Error::invalid("the checker has a `protocol`, but no `program`"));
        }
        return Ok(Checker::Builtin(builtin_comparison(&entry)?));
    };
    if entry.kind.is_some() || has_tolerance(&entry) || entry.ignore_case.is_some() {
        return Err(Error::invalid("a checker with a `program` has no other key but `protocol`"));
    }
    let Some(protocol) = entry.protocol else {
        return Err(Error::invalid("the checker has no `protocol`")
            .help("add `protocol: testlib`, `icpc` or `cms`"));
    };
    let source = find_program(file.as_ref())?;
    Ok(Checker::Programs(vec![JuryProgram { source, protocol: protocol.0 }]))
}

fn builtin_comparison(entry: &CheckerEntry) -> Result<Comparison> {
    let help = format!(
        "the kinds are {}; a program is `{{program: FILE, protocol: testlib}}`",
        CHECKER_KINDS.join(", ")
    );
    let Some(kind) = &entry.kind else {
        return Err(Error::invalid("the checker has no `kind`").help(help));
    };
    let ignore_case = entry.ignore_case.is_some_and(|value| value.0);
    let comparison = match kind.to_lowercase().replace('_', "-").as_str() {
        "tokens" => Comparison::Tokens { ignore_case },
        "lines" => Comparison::Lines { ignore_case },
        "unordered-lines" => Comparison::UnorderedLines { ignore_case },
        "float" => Comparison::Float { tolerance: read_tolerance(entry)?, ignore_case },
        "contains" => Comparison::Lenient(LenientChecker::Contains { ignore_case }),
        "numbers" => {
            Comparison::Lenient(LenientChecker::Numbers { tolerance: read_tolerance(entry)? })
        }
        "regex" => Comparison::Lenient(LenientChecker::Regex { ignore_case }),
        "exact" | "builtin:queens-coverage" if ignore_case => {
            return Err(Error::invalid(format!("`ignore_case` does not go with `{kind}`")));
        }
        "exact" => Comparison::Exact,
        "builtin:queens-coverage" => Comparison::QueensCoverage,
        _ => {
            let error = Error::invalid(format!("unknown checker `{kind}`"));
            return Err(error.suggest(kind, CHECKER_KINDS, help));
        }
    };
    if has_tolerance(entry) && tolerance_of(comparison).is_none() {
        let other_kind = if comparison.is_lenient() { "numbers" } else { "float" };
        return Err(Error::invalid(format!("a tolerance does not go with `{kind}`"))
            .help(format!("use `kind: {other_kind}`")));
    }
    Ok(comparison)
}

fn tolerance_of(comparison: Comparison) -> Option<Tolerance> {
    match comparison {
        Comparison::Float { tolerance, .. }
        | Comparison::Lenient(LenientChecker::Numbers { tolerance }) => Some(tolerance),
        _ => None,
    }
}

fn has_tolerance(entry: &CheckerEntry) -> bool {
    entry.abs.is_some() || entry.rel.is_some()
}

/// Reads `abs` and `rel`. If neither is given, both have the default. If only one is given, the
/// other is 0.
fn read_tolerance(entry: &CheckerEntry) -> Result<Tolerance> {
    let if_absent = if has_tolerance(entry) { 0.0 } else { DEFAULT_TOLERANCE };
    let absolute = entry.abs.map_or(if_absent, |value| value.0);
    let relative = entry.rel.map_or(if_absent, |value| value.0);
    if relative >= 1.0 {
        let message = format!("a relative tolerance of {relative} accepts 0 for every answer");
        return Err(Error::invalid(message).help("is a minus sign missing, as in 1e-6?"));
    }
    Ok(Tolerance { absolute, relative, allows_rounding: false })
}

/// Returns a warning if the absolute tolerance is allowed, but so large that it is probably a typo.
fn tolerance_warning(checker: &Checker) -> Option<String> {
    let Checker::Builtin(comparison) = checker else { return None };
    let absolute = tolerance_of(*comparison)?.absolute;
    (absolute > 1.0).then(|| {
        format!(
            "an absolute tolerance of {absolute} accepts nearly anything; \
             is a minus sign missing, as in 1e-6?"
        )
    })
}
