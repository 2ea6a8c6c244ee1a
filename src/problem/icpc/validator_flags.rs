//! Translates the flags of the format's default output validator into a built-in comparison.

use crate::check::{Comparison, Tolerance};
use crate::model::{Error, Result};

/// What happens when the flags set the same tolerance twice.
#[derive(Clone, Copy, PartialEq)]
pub enum RepeatedTolerance {
    LastWins,
    IsAnError,
}

/// Returns the comparison that the default output validator makes when it is given `flags`.
pub fn default_comparison(flags: &[String], repeated: RepeatedTolerance) -> Result<Comparison> {
    let mut ignore_case = true;
    let mut whitespace_matters = false;
    let mut absolute = None;
    let mut relative = None;

    let mut words = flags.iter().flat_map(|flag| flag.split_whitespace());
    while let Some(flag) = words.next() {
        match flag {
            "case_sensitive" => ignore_case = false,
            "space_change_sensitive" => whitespace_matters = true,
            "float_absolute_tolerance" => {
                set_tolerance(&mut absolute, flag, words.next(), repeated)?
            }
            "float_relative_tolerance" => {
                set_tolerance(&mut relative, flag, words.next(), repeated)?
            }
            "float_tolerance" => {
                let value = words.next();
                set_tolerance(&mut absolute, flag, value, repeated)?;
                set_tolerance(&mut relative, flag, value, repeated)?;
            }
            _ => {
                let message = format!("the default output validator has no flag `{flag}`");
                let help =
                    "if it is meant for a validator of the package's own, that one is missing";
                return Err(Error::invalid(message).help(help));
            }
        }
    }

    let mut tolerance = None;
    if absolute.is_some() || relative.is_some() {
        tolerance = Some(Tolerance {
            absolute: absolute.unwrap_or(0.0),
            relative: relative.unwrap_or(0.0),
            allows_rounding: true,
        });
    }
    if whitespace_matters {
        return Ok(Comparison::Spaced { tolerance, ignore_case });
    }
    match tolerance {
        Some(tolerance) => Ok(Comparison::Float { tolerance, ignore_case }),
        None => Ok(Comparison::Tokens { ignore_case }),
    }
}

/// Sets `tolerance` to the number in `value`, which is the word that follows `flag`.
fn set_tolerance(
    tolerance: &mut Option<f64>,
    flag: &str,
    value: Option<&str>,
    repeated: RepeatedTolerance,
) -> Result<()> {
    let number = match value.map(str::parse::<f64>) {
        Some(Ok(number)) if number.is_finite() && number >= 0.0 => number,
        _ => return Err(Error::invalid(format!("`{flag}` needs a number from 0 up"))),
    };
    if tolerance.is_some() && repeated == RepeatedTolerance::IsAnError {
        return Err(Error::invalid(format!("`{flag}` sets a tolerance that is set already")));
    }
    *tolerance = Some(number);
    Ok(())
}
