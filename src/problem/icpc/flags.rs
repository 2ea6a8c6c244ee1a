//! The flags of the default output validator.

use crate::check::{Comparison, Tolerance};
use crate::model::{Error, Result};

/// Where `may_repeat`, the last tolerance of a kind wins.
pub fn comparison(flags: &[String], may_repeat: bool) -> Result<Comparison> {
    let (mut ignore_case, mut is_spaced, mut absolute, mut relative) = (true, false, None, None);
    let mut flags = flags.iter().flat_map(|flag| flag.split_whitespace());
    while let Some(flag) = flags.next() {
        let bounds = match flag {
            "case_sensitive" => {
                ignore_case = false;
                continue;
            }
            "space_change_sensitive" => {
                is_spaced = true;
                continue;
            }
            "float_absolute_tolerance" => vec![&mut absolute],
            "float_relative_tolerance" => vec![&mut relative],
            "float_tolerance" => vec![&mut absolute, &mut relative],
            _ => {
                return Err(Error::invalid(format!(
                    "the default output validator has no flag `{flag}`"
                ))
                .help("if it is meant for a validator of the package's own, that one is missing"));
            }
        };
        let value = flags.next().and_then(|value| value.parse().ok());
        let value = value.filter(|value: &f64| value.is_finite() && *value >= 0.0);
        let value =
            value.ok_or_else(|| Error::invalid(format!("`{flag}` needs a number from 0 up")))?;
        for bound in bounds {
            if bound.replace(value).is_some() && !may_repeat {
                return Err(Error::invalid(format!(
                    "`{flag}` sets a tolerance that is set already"
                )));
            }
        }
    }
    let tolerance = absolute.or(relative).map(|_| Tolerance {
        absolute: absolute.unwrap_or(0.0),
        relative: relative.unwrap_or(0.0),
        allows_rounding: true,
    });
    Ok(match tolerance {
        _ if is_spaced => Comparison::Spaced { tolerance, ignore_case },
        Some(tolerance) => Comparison::Float { tolerance, ignore_case },
        None => Comparison::Tokens { ignore_case },
    })
}
