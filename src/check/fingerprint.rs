//! Reduces a text to one number that does not depend on the order of its lines.
//!
//! Each line is cut into pieces, which are taken as the coefficients of a polynomial `line(x)` with
//! a leading coefficient of 1. The fingerprint is the product of `y + line(x)` over all the lines,
//! modulo a prime. Polynomials factor in only one way, so two texts give the same polynomial in `x`
//! and `y` only if they have the same lines equally often.
//!
//! `x` and `y` are drawn at random for each comparison and are never shown, so an output cannot be
//! made to suit them. By the Schwartz-Zippel lemma, two different polynomials agree at a random
//! point with a probability of at most their degree divided by the number of values that each
//! variable can take, which is 2^125. The degree is at most the length of the text, so for any wrong
//! output of up to 4 GiB the probability is below 2^-90.

use std::hash::{BuildHasher, RandomState};
use std::io::{self, BufRead};

use super::normalize::NormalizedText;

const PRIME: u128 = (1 << 127) - 1;
/// A piece is the most bytes whose value is always below `PRIME`.
const PIECE_BYTES: usize = 15;
const PIECE_MASK: u128 = (1 << (8 * PIECE_BYTES)) - 1;

/// The values of `x` and `y`. They are below 2^125, so their sum with a piece is below `PRIME`.
pub struct FingerprintKey {
    x: u128,
    y: u128,
}

impl FingerprintKey {
    pub fn random() -> Self {
        // The standard library seeds this hash function from the operating system.
        let random = RandomState::new();
        let half = |index: u8| u128::from(random.hash_one(index));
        Self { x: (half(0) << 64 | half(1)) >> 3, y: (half(2) << 64 | half(3)) >> 3 }
    }
}

pub struct Fingerprint {
    /// The product over the lines that have tokens.
    pub product: u128,
    pub blank_lines: BlankLines,
}

/// The numbers of blank lines in a text.
#[derive(Clone, Copy, Default)]
pub struct BlankLines {
    /// The blank lines before the last line that has a token.
    pub inner: usize,
    /// The blank lines after the last line that has a token.
    pub trailing: usize,
}

/// Reads `source` to its end, in constant memory. Every byte of an output and of its answer passes
/// through here, so measure the speed of any change.
pub fn fingerprint(
    source: &mut dyn BufRead,
    key: &FingerprintKey,
    ignore_case: bool,
) -> io::Result<Fingerprint> {
    let mut source = NormalizedText::new(source);
    let mut product = 1;
    let mut blank_lines = BlankLines::default();
    // The value of the current line's pieces so far, by Horner's rule. It is `None` before the first.
    let mut line: Option<u128> = None;
    // Most lines have only one piece, and for those `y + line(x)` is this plus the piece.
    let x_plus_y = key.x + key.y;
    let mut text = Vec::new();
    let mut has_more = true;
    while has_more {
        has_more = source.append_to(&mut text)?;
        if !has_more {
            // The padding lets the loop below reach the last piece.
            text.extend([0; PIECE_BYTES]);
        }
        if ignore_case {
            text.make_ascii_lowercase();
        }
        let mut rest = text.as_slice();
        while let Some(bytes) = rest.first_chunk() {
            let word = u128::from_le_bytes(*bytes) & PIECE_MASK;
            let line_feeds = find_line_feed(word);
            if line_feeds == 0 {
                line = Some(multiply(reduce(line.unwrap_or(key.x) + word), key.x));
                rest = &rest[PIECE_BYTES..];
                continue;
            }
            // A line's last piece includes the line feed, which marks where the piece ends.
            let piece = word & (line_feeds ^ (line_feeds - 1));
            rest = &rest[line_feeds.trailing_zeros() as usize / 8 + 1..];
            let factor = match line.take() {
                Some(line) => reduce(line + key.y + piece),
                None if piece == u128::from(b'\n') => {
                    blank_lines.trailing += 1;
                    continue;
                }
                None => x_plus_y + piece,
            };
            product = multiply(product, factor);
            blank_lines.inner += std::mem::take(&mut blank_lines.trailing);
        }
        text.drain(..text.len() - rest.len());
    }
    Ok(Fingerprint { product: product % PRIME, blank_lines })
}

/// Returns 0 if no byte of `word` is a line feed. Otherwise the lowest set bit of the result is the
/// top bit of the first line feed.
#[inline]
fn find_line_feed(word: u128) -> u128 {
    const ONES: u128 = u128::from_le_bytes([1; 16]);
    let zero_at_line_feeds = word ^ (ONES * u128::from(b'\n'));
    zero_at_line_feeds.wrapping_sub(ONES) & !zero_at_line_feeds & (ONES << 7)
}

/// Given a number up to `2 * PRIME`, returns a congruent one up to `PRIME`. It relies on 2^127 being
/// congruent to 1.
#[inline]
fn reduce(number: u128) -> u128 {
    (number & PRIME) + (number >> 127)
}

/// Given two numbers up to `PRIME`, returns one up to `PRIME` that is congruent to their product.
#[inline]
fn multiply(left: u128, right: u128) -> u128 {
    let halves = |number: u128| (number >> 64, u128::from(number as u64));
    let (left_high, left_low) = halves(left);
    let (right_high, right_low) = halves(right);
    let middle = left_high * right_low + left_low * right_high;
    // The product is `high * 2^128 + low`.
    let (low, carry) = (left_low * right_low).overflowing_add(middle << 64);
    let high = left_high * right_high + (middle >> 64) + u128::from(carry);
    reduce(2 * high + (low >> 127) + (low & PRIME))
}

#[cfg(test)]
mod tests {
    use bigdecimal::num_bigint::BigUint;
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    fn any_factor() -> impl Strategy<Value = u128> {
        prop_oneof![0..=PRIME, PRIME - 3..=PRIME, 0..3u128, (0..127u32).prop_map(|bit| 1 << bit)]
    }

    #[test]
    fn each_comparison_has_a_key_of_its_own() {
        let (first, second) = (FingerprintKey::random(), FingerprintKey::random());
        assert!(first.x != second.x && first.y != second.y && first.x != first.y);
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            cases: 2000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default()
        })]

        #[test]
        fn multiplication_agrees_with_big_integers(left in any_factor(), right in any_factor()) {
            let product = multiply(left, right);
            prop_assert!(product <= PRIME);
            prop_assert_eq!(BigUint::from(product % PRIME), BigUint::from(left) * right % PRIME);
        }
    }
}
