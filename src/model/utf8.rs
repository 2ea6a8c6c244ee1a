//! Removes the part of a character that is left where a text in UTF-8 has been cut.

/// The most bytes that a cut can leave of a character.
const LONGEST_PART: usize = 3;

/// Returns `bytes` without the start of a character at their end.
pub fn without_split_end(bytes: &[u8]) -> &[u8] {
    let is_incomplete = |&start: &usize| {
        str::from_utf8(&bytes[start..])
            .is_err_and(|error| error.valid_up_to() == 0 && error.error_len().is_none())
    };
    let mut starts = bytes.len().saturating_sub(LONGEST_PART)..bytes.len();
    &bytes[..starts.find(is_incomplete).unwrap_or(bytes.len())]
}

/// Returns `bytes` without the end of a character at their start.
pub fn without_split_start(bytes: &[u8]) -> &[u8] {
    let is_continuation = |byte: &&u8| **byte & 0xc0 == 0x80;
    &bytes[bytes.iter().take(LONGEST_PART).take_while(is_continuation).count()..]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_cut_anywhere_loses_only_the_character_that_it_splits() {
        let text = "aя漢😀яa";
        for cut in 0..=text.len() {
            let (before, after) = text.as_bytes().split_at(cut);
            let end = (0..=cut).rfind(|&at| text.is_char_boundary(at)).unwrap();
            let start = (cut..).find(|&at| text.is_char_boundary(at)).unwrap();
            assert_eq!(without_split_end(before), &text.as_bytes()[..end]);
            assert_eq!(without_split_start(after), &text.as_bytes()[start..]);
        }
        assert_eq!(without_split_end(b"a\xff"), b"a\xff");
    }
}
