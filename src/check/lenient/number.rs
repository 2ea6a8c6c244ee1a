//! Says what a number is in a text that also has words, and when two numbers are equal.

use std::io::Write;

/// Besides the hyphen, these are the minus sign of Unicode, and the en dash that word processors
/// put in its place.
const MINUS_SIGNS: [&str; 3] = ["-", "−", "–"];
/// These may stand between a minus sign and its digits, as in `-$5`.
const CURRENCY_SIGNS: [&str; 5] = ["$", "€", "£", "¥", "₹"];
/// More groups of three digits than this are a list, and not one number.
const MAX_DIGIT_GROUPS: usize = 200;
/// A 64-bit float is accurate to this many significant digits. Programs print up to two more.
const RELIABLE_DIGITS: usize = 15;

/// What comes just before a place in a text, as far as it matters for a number that starts there.
#[derive(Clone, Copy, PartialEq)]
pub enum Preceding {
    /// A hyphen after a number is not a minus sign, as in `3-5`, and a point starts no fraction.
    Number,
    /// The commas of a list such as `1,2,300,400` do not group digits.
    NumberAndComma,
    /// A point after a word, a point or a closing bracket starts no fraction, as in `Wait...5`.
    Text,
    /// A hyphen after another is not a minus sign, as in `-----212-----`, except in `3--5`.
    Hyphen,
    Other,
}

/// Returns the length of the number that `text` starts with, if it starts with one.
pub fn number_length(text: &[u8], preceding: Preceding) -> Option<usize> {
    let mut length = 0;
    if !matches!(preceding, Preceding::Number | Preceding::Hyphen)
        && !text.first()?.is_ascii_digit()
    {
        length = prefix_length(text, &MINUS_SIGNS);
        if length > 0 {
            length += prefix_length(&text[length..], &CURRENCY_SIGNS);
        }
    }
    let is_signed = length > 0;
    let whole_digits = count_digits(&text[length..]);
    if whole_digits == 0 {
        let may_start_with_point =
            is_signed || !matches!(preceding, Preceding::Number | Preceding::Text);
        if !may_start_with_point || fraction_length(&text[length..]) == 0 {
            return None;
        }
    }
    let may_have_groups = (1..=3).contains(&whole_digits)
        && text[length] != b'0'
        && preceding != Preceding::NumberAndComma;
    length += whole_digits;
    if may_have_groups {
        length += digit_groups_length(&text[length..]);
    }
    length += fraction_length(&text[length..]);
    Some(length + exponent_length(&text[length..]))
}

fn prefix_length(text: &[u8], prefixes: &[&str]) -> usize {
    let found = prefixes.iter().find(|prefix| text.starts_with(prefix.as_bytes()));
    found.map_or(0, |prefix| prefix.len())
}

fn count_digits(text: &[u8]) -> usize {
    text.iter().take_while(|byte| byte.is_ascii_digit()).count()
}

/// Returns the length of groups such as `,234,567`. It is 0 unless all of them have three digits.
fn digit_groups_length(text: &[u8]) -> usize {
    let mut length = 0;
    for _ in 0..MAX_DIGIT_GROUPS {
        let Some(after_comma) = text[length..].strip_prefix(b",") else { return length };
        match count_digits(after_comma) {
            0 => return length,
            3 => length += ",234".len(),
            _ => return 0,
        }
    }
    0
}

fn fraction_length(text: &[u8]) -> usize {
    match text {
        [b'.', rest @ ..] if count_digits(rest) > 0 => 1 + count_digits(rest),
        _ => 0,
    }
}

fn exponent_length(text: &[u8]) -> usize {
    let digits_start = match text {
        [b'e' | b'E', b'+' | b'-', b'0'..=b'9', ..] => 2,
        [b'e' | b'E', b'0'..=b'9', ..] => 1,
        _ => return 0,
    };
    digits_start + count_digits(&text[digits_start..])
}

/// If a number such as `100,200` could also be a list, returns the numbers of that list. `1,000`
/// could not, because no program writes zero as `000` in a list.
pub fn list_parts(number: &[u8]) -> Option<impl Iterator<Item = &[u8]>> {
    let is_list = number.contains(&b',') && !number.windows(2).any(|pair| pair == b",0");
    is_list.then(|| number.split(|&byte| byte == b','))
}

pub fn is_minus_sign(text: &[u8]) -> bool {
    MINUS_SIGNS.iter().any(|sign| sign.as_bytes() == text)
}

fn is_negative(number: &[u8]) -> bool {
    prefix_length(number, &MINUS_SIGNS) > 0
}

/// Returns a number as `float` would read it, such as `-1000.5` for `−$1,000.5`.
pub fn plain_number(number: &[u8]) -> Vec<u8> {
    let mut plain = if is_negative(number) { vec![b'-'] } else { Vec::new() };
    plain.extend(without_sign(number).iter().filter(|&&byte| byte != b','));
    plain
}

fn without_sign(number: &[u8]) -> &[u8] {
    let start = number.iter().position(|&byte| byte == b'.' || byte.is_ascii_digit());
    &number[start.unwrap_or(0)..]
}

/// Returns the float that is nearest to a number.
pub fn approximate_value(number: &[u8]) -> f64 {
    String::from_utf8_lossy(&plain_number(number)).parse().unwrap_or(f64::NAN)
}

/// Replaces the contents of `key` by a text that is the same for all numbers of the same value.
///
/// It consists of the sign, the significant digits and the power of ten, such as `-125e-1`.
pub fn write_number_key(number: &[u8], key: &mut Vec<u8>) {
    let mut halves = without_sign(number).split(|byte| matches!(byte, b'e' | b'E'));
    let mantissa = halves.next().unwrap_or_default();
    let mut exponent = halves.next().map_or(0, parse_exponent);
    if let Some(point) = mantissa.iter().position(|&byte| byte == b'.') {
        exponent -= (mantissa.len() - point - 1) as i128;
    }
    key.clear();
    let digits = mantissa.iter().filter(|byte| byte.is_ascii_digit());
    key.extend(digits.skip_while(|&&digit| digit == b'0'));
    drop_trailing_zeros(key, &mut exponent);
    round_unreliable_decimals(key, &mut exponent);

    if key.is_empty() {
        key.push(b'0');
        return;
    }
    if is_negative(number) {
        key.insert(0, b'-');
    }
    if exponent != 0 {
        _ = write!(key, "e{exponent}");
    }
}

/// All the exponents that do not fit in 64 bits count as the same, apart from their sign.
fn parse_exponent(text: &[u8]) -> i128 {
    let if_too_large = if text.starts_with(b"-") { i64::MIN } else { i64::MAX };
    String::from_utf8_lossy(text).parse().unwrap_or(if_too_large).into()
}

fn drop_trailing_zeros(digits: &mut Vec<u8>, exponent: &mut i128) {
    while digits.pop_if(|digit| *digit == b'0').is_some() {
        *exponent += 1;
    }
}

/// Rounds away the 16th and 17th digits of a number such as `98.60000000000001`. They depend on the
/// order in which a program did its arithmetic. Whole numbers and cents are never rounded, and
/// neither are longer numbers, which do not come from a float.
fn round_unreliable_decimals(digits: &mut Vec<u8>, exponent: &mut i128) {
    let extra_digits = digits.len().saturating_sub(RELIABLE_DIGITS);
    let decimals_kept = -*exponent - extra_digits as i128;
    if !(1..=2).contains(&extra_digits) || decimals_kept < 2 {
        return;
    }
    let kept = &digits[..RELIABLE_DIGITS];
    let kept = kept.iter().fold(0, |value, digit| value * 10 + u64::from(digit - b'0'));
    let rounded = kept + u64::from(digits[RELIABLE_DIGITS] >= b'5');
    *digits = rounded.to_string().into_bytes();
    *exponent += extra_digits as i128;
    drop_trailing_zeros(digits, exponent);
}
