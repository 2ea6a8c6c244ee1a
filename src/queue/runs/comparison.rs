//! Compares an output with the expected one by Judge0's rule.

/// Returns whether the texts are equal, once both have lost the white space at the end of each line
/// and at their own ends.
pub fn is_expected(output: &[u8], expected: &[u8]) -> bool {
    trimmed_lines(output).eq(trimmed_lines(expected))
}

fn trimmed_lines(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    trim_end(text).split(|&byte| byte == b'\n').map(trim_end)
}

/// Judge0 also takes a vertical tab and a zero byte for white space.
fn trim_end(text: &[u8]) -> &[u8] {
    let last_visible = text.iter().rposition(|byte| !b" \t\n\x0b\x0c\r\0".contains(byte));
    &text[..last_visible.map_or(0, |position| position + 1)]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn white_space_at_the_end_of_a_line_or_of_the_text_is_ignored() {
        assert!(is_expected(b"a b \t\r\nc\n\n \n", b"a b\nc"));
        assert!(is_expected(b"\xff\0\n", b"\xff"));
        assert!(is_expected(b"", b"\n"));
    }

    #[test]
    fn any_other_white_space_counts() {
        for output in [" a b\nc", "a  b\nc", "a b\n\nc", "\na b\nc", "a b c", "a b", "A b\nc"] {
            assert!(!is_expected(output.as_bytes(), b"a b\nc"), "{output:?}");
        }
    }
}
