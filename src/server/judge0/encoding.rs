//! The forms in which Judge0 writes bytes and seconds.

use base64::Engine;
use base64::alphabet::STANDARD;
use base64::engine::{DecodePaddingMode, GeneralPurpose, GeneralPurposeConfig};

/// This many bytes make a line of 60 characters.
const BYTES_PER_LINE: usize = 45;

const BASE64: GeneralPurpose = GeneralPurpose::new(
    &STANDARD,
    GeneralPurposeConfig::new()
        .with_decode_padding_mode(DecodePaddingMode::Indifferent)
        .with_decode_allow_trailing_bits(true),
);

/// Returns base64 in lines of 60 characters, each of which ends in a newline.
pub fn to_base64(bytes: &[u8]) -> String {
    let mut text = String::new();
    for line in bytes.chunks(BYTES_PER_LINE) {
        BASE64.encode_string(line, &mut text);
        text.push('\n');
    }
    text
}

/// Decodes base64, which may have white space anywhere and may lack its padding.
pub fn from_base64(text: &str) -> Option<Vec<u8>> {
    let symbols: Vec<u8> = text.bytes().filter(|byte| !byte.is_ascii_whitespace()).collect();
    BASE64.decode(symbols).ok()
}

/// Returns a number with at least one decimal, such as `5.0` or `0.001`.
pub fn decimal(number: f64) -> String {
    if number.fract() == 0.0 { format!("{number:.1}") } else { number.to_string() }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn base64_is_written_in_lines_and_read_back() {
        let text = to_base64(&[0; 46]);
        assert_eq!(text, "A".repeat(60) + "\nAA==\n");
        assert_eq!(from_base64(&text).unwrap(), [0; 46]);
        assert_eq!(from_base64("aG\r\nk").unwrap(), b"hi");
        assert_eq!(from_base64("print(1)"), None);
    }

    #[test]
    fn seconds_always_have_a_fraction() {
        assert_eq!([decimal(5.0), decimal(0.001), decimal(0.0)], ["5.0", "0.001", "0.0"]);
    }
}
