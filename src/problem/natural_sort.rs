//! Compares names in the order that people expect, in which `test2` comes before `test10`.

use std::cmp::Ordering;

/// Compares two names byte by byte, except that runs of digits are compared by their value. Names
/// that differ only in leading zeros are ordered by their bytes.
pub fn natural_order(left: &[u8], right: &[u8]) -> Ordering {
    tokens(left).cmp(tokens(right)).then_with(|| left.cmp(right))
}

/// A run of digits, or any other single byte. Tokens are compared field by field.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct NameToken<'a> {
    /// The byte itself, or `b'0'` for every number.
    byte: u8,
    /// The length of `digits`. Comparing it first orders numbers of any size without parsing them.
    digit_count: usize,
    /// The digits of a number, without leading zeros.
    digits: &'a [u8],
}

fn tokens(name: &[u8]) -> impl Iterator<Item = NameToken<'_>> {
    name.chunk_by(|a, b| a.is_ascii_digit() && b.is_ascii_digit()).map(|chunk| {
        if !chunk[0].is_ascii_digit() {
            return NameToken { byte: chunk[0], digit_count: 0, digits: &[] };
        }
        let leading_zeros = chunk.iter().take_while(|&&digit| digit == b'0').count();
        let digits = &chunk[leading_zeros..];
        NameToken { byte: b'0', digit_count: digits.len(), digits }
    })
}
