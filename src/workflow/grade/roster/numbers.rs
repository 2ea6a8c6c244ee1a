//! Reads numbers and ids as spreadsheets write them.

use crate::submission::names::folded;

/// Reads a number with a decimal point or a decimal comma. If it has both, the last is the decimal
/// one and the other separates thousands, as spaces may.
pub fn parse_number(text: &str) -> Option<f64> {
    let mut text: String = text.chars().filter(|character| !character.is_whitespace()).collect();
    if let (Some(point), Some(comma)) = (text.rfind('.'), text.rfind(',')) {
        text = text.replace(if point < comma { '.' } else { ',' }, "");
    }
    text.replace(',', ".").parse().ok().filter(|number: &f64| number.is_finite())
}

pub fn is_number(text: &str) -> bool {
    parse_number(text).is_some()
}

/// Returns whether the only separator in a number could be one of thousands, as in `1,000`.
pub fn is_ambiguous(number: &str) -> bool {
    let parts: Vec<&str> = number.split(['.', ',']).collect();
    matches!(parts[..], [whole, rest] if whole.len() <= 3 && rest.len() == 3 && whole != "0")
}

/// Returns whether a spreadsheet has shortened a long id to a number such as `1.23457E+13`.
pub fn is_rounded_id(id: &str) -> bool {
    id.to_ascii_uppercase().contains("E+") && is_number(id)
}

/// Returns the form in which ids are compared. A spreadsheet may turn `007` into `7` or `7.00`.
pub fn comparable_id(id: &str) -> String {
    let id = id.trim().trim_start_matches('\'');
    let whole = match id.split_once(['.', ',']) {
        Some((whole, "0" | "00")) => whole,
        _ => id,
    };
    whole.parse::<u128>().map_or_else(|_| folded(id), |number| number.to_string())
}
