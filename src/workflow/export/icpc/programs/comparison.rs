//! How a package makes each of the built-in comparisons.

use serde_json::{Value, json};
use unicode_normalization::char::is_combining_mark;

use crate::check::{Comparison, LenientChecker, Tolerance};
use crate::model::{Error, Result};

/// Returns the flags that make the format's default validator accept exactly the same outputs.
///
/// That validator rounds numbers to floats before it compares them. So it would reject 0.4 for 0.3
/// within 0.1, and it only stands in for a tolerance that came from its own flags.
pub fn default_flags(comparison: Comparison) -> Option<Vec<String>> {
    let (ignore_case, is_spaced, tolerance) = match comparison {
        Comparison::Tokens { ignore_case } => (ignore_case, false, None),
        Comparison::Exact => (false, true, None),
        Comparison::Float { tolerance, ignore_case } => (ignore_case, false, Some(tolerance)),
        Comparison::Spaced { tolerance, ignore_case } => (ignore_case, true, tolerance),
        _ => return None,
    };
    let mut flags = Vec::new();
    if !ignore_case {
        flags.push("case_sensitive".into());
    }
    if is_spaced {
        flags.push("space_change_sensitive".into());
    }
    if let Some(Tolerance { absolute, relative, allows_rounding }) = tolerance {
        if !allows_rounding {
            return None;
        }
        let bounds: &[(&str, f64)] = if absolute == relative {
            &[("float_tolerance", absolute)]
        } else {
            &[("float_absolute_tolerance", absolute), ("float_relative_tolerance", relative)]
        };
        for (flag, bound) in bounds {
            flags.extend([flag.to_string(), format!("{bound:e}")]);
        }
    }
    Some(flags)
}

/// Returns a comparison as `python/validate_output.py` reads it.
pub fn to_settings(comparison: Comparison) -> Result<Value> {
    let of_text = |kind: &str, ignore_case: bool| json!({"kind": kind, "ignore_case": ignore_case});
    let of_numbers = |kind: &str, tolerance: Tolerance, ignore_case: bool| {
        let Tolerance { absolute, relative, .. } = tolerance;
        json!({"kind": kind, "ignore_case": ignore_case, "abs": absolute, "rel": relative})
    };
    Ok(match comparison {
        Comparison::Tokens { ignore_case } => of_text("tokens", ignore_case),
        Comparison::Lines { ignore_case } => of_text("lines", ignore_case),
        Comparison::UnorderedLines { ignore_case } => of_text("unordered-lines", ignore_case),
        Comparison::Exact => of_text("exact", false),
        Comparison::QueensCoverage => of_text("queens-coverage", false),
        Comparison::Float { tolerance, ignore_case } if !tolerance.allows_rounding => {
            of_numbers("float", tolerance, ignore_case)
        }
        Comparison::Lenient(LenientChecker::Contains { ignore_case }) => {
            of_text("contains", ignore_case)
        }
        Comparison::Lenient(LenientChecker::Numbers { tolerance }) => {
            of_numbers("numbers", tolerance, false)
        }
        Comparison::Lenient(LenientChecker::Regex { .. }) => {
            let message = "the checker `regex` cannot be exported, because the regular expressions \
                of other languages do not match the same texts";
            return Err(Error::invalid(message).help("use `contains`, or a checker program"));
        }
        Comparison::Float { .. } | Comparison::Spaced { .. } => {
            return Err(Error::invalid(format!(
                "the comparison `{comparison}` cannot be exported"
            )));
        }
    })
}

/// Returns the text of `characters.json`, so that words end at the same places in every Python.
pub fn character_classes() -> String {
    let boundaries = |is_member: fn(char) -> bool| {
        let is_in = |code: u32| char::from_u32(code).is_some_and(is_member);
        let codes = 1..=u32::from(char::MAX);
        codes.filter(|&code| is_in(code) != is_in(code - 1)).collect::<Vec<_>>()
    };
    let classes = json!({
        "alphabetic": boundaries(char::is_alphabetic),
        "marks": boundaries(is_combining_mark),
    });
    format!("{classes}\n")
}
