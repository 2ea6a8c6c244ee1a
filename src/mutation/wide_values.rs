//! What else has to change when every 64-bit integer in a program becomes one of 32 bits. Without these
//! edits the mutant would not compile, or would fail on small inputs too.

use super::edit::Edit;
use super::numbers::smaller_limit;
use super::scan::TokenKind;
use super::source::Source;

/// The conversions of `scanf` and `printf` for 64 bits, each with the one for 32.
const CONVERSIONS: [(&str, &str); 6] =
    [("%lld", "%d"), ("%lli", "%i"), ("%llu", "%u"), ("%ld", "%d"), ("%lu", "%u"), ("%I64d", "%d")];

/// If the token at `index` is a format or a constant that needs 64 bits, returns the edit that makes it
/// fit 32. Such a constant usually stands for infinity.
pub fn fit_to_32_bits(source: &Source, index: usize) -> Option<Edit> {
    let text = source.text(index);
    let fitted = if source.is_kind(index, TokenKind::Quoted) && source.syntax.is_c_or_cpp() {
        let narrow = |text: String, (wide, narrow): (&str, &str)| text.replace(wide, narrow);
        CONVERSIONS.into_iter().fold(text.to_owned(), narrow)
    } else if let Some(limit) = smaller_limit(text) {
        limit.to_owned()
    } else if source.is_number(index) {
        let plain = text.replace(['_', '\''], "");
        let value: f64 = plain.trim_end_matches(['l', 'L']).trim_end_matches("i64").parse().ok()?;
        let is_shift = source.before(index) == "<<" && source.is_number(index.wrapping_sub(2));
        if is_shift && (31.0..64.0).contains(&value) {
            "30".to_owned()
        } else if value <= f64::from(i32::MAX) {
            return None;
        } else if plain.contains(['e', 'E', '.']) {
            "1e9".to_owned()
        } else {
            "1000000000".to_owned()
        }
    } else {
        return None;
    };
    (fitted != text).then(|| source.replace_token(index, fitted))
}
