//! Makes a program's output harmless to a terminal, piece by piece as it is written.

use crate::model::printable;
use crate::model::utf8::without_split_end;

const ESCAPE: u8 = 0x1b;
/// An escape sequence with more bytes than this is not taken for a colour.
const MAX_COLOUR_BYTES: usize = 40;

/// Line ends, tabs and colours pass through it. Every other control character is written as an escape.
#[derive(Default)]
pub struct LiveOutput {
    /// The start of a character or of a colour, whose rest has yet to come.
    pending: Vec<u8>,
    has_used_colour: bool,
}

impl LiveOutput {
    /// Returns what to show for the next bytes of the output.
    pub fn push(&mut self, bytes: &[u8]) -> String {
        let joined = [&self.pending, bytes].concat();
        let mut rest = without_split_end(&joined);
        let split_character = &joined[rest.len()..];
        let mut text = String::new();
        while let Some(&first) = rest.first() {
            let plain = rest.iter().take_while(|byte| !b"\n\r\t\x1b".contains(byte)).count();
            let (length, passes) = match first {
                ESCAPE => match colour_at_start(rest) {
                    Colour::Whole(length) => (length, true),
                    Colour::Unfinished => break,
                    Colour::None => (1, false),
                },
                _ if plain == 0 => (1, true),
                _ => (plain, false),
            };
            let (piece, after) = rest.split_at(length);
            if passes {
                text += &String::from_utf8_lossy(piece);
                self.has_used_colour |= first == ESCAPE;
            } else {
                text += &printable(piece);
            }
            rest = after;
        }
        self.pending = [rest, split_character].concat();
        text
    }

    /// Returns what is left to show at the end. It also ends any colour.
    pub fn finish(self) -> String {
        printable(&self.pending) + if self.has_used_colour { "\x1b[0m" } else { "" }
    }
}

enum Colour {
    /// A sequence of this many bytes that sets a colour or a style.
    Whole(usize),
    Unfinished,
    None,
}

/// `bytes` must start with the escape character.
fn colour_at_start(bytes: &[u8]) -> Colour {
    for (index, byte) in bytes.iter().enumerate().skip(1) {
        match (index, byte) {
            (1, b'[') | (2..MAX_COLOUR_BYTES, b'0'..=b'9' | b';') => {}
            (2.., b'm') => return Colour::Whole(index + 1),
            _ => return Colour::None,
        }
    }
    Colour::Unfinished
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_text_and_colours_pass_wherever_the_output_is_split() {
        let written = b"\xc3\xa9\t\x1b[1;31mred\r\n\x1b[2J\x1b]0;t\x07\xc2\x9b\xff\x1b[3";
        let shown = "é\t\x1b[1;31mred\r\n\\x1b[2J\\x1b]0;t\\x07\\u{9b}\\xff\\x1b[3\x1b[0m";
        for split in 0..=written.len() {
            let mut output = LiveOutput::default();
            let text = output.push(&written[..split]) + &output.push(&written[split..]);
            assert_eq!(text + &output.finish(), shown);
        }
    }
}
