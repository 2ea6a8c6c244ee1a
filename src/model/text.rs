//! Converts text as editors save it into text as programs expect it: UTF-8, with LF line ends and
//! no byte order mark (BOM).

use std::io::{self, BufRead, BufReader, Cursor, Read};

/// Returns whether a byte separates tokens. Unlike `u8::is_ascii_whitespace`, this includes the
/// vertical tab.
#[inline]
pub fn is_blank(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t'..=b'\r')
}

/// Drops a BOM, decodes UTF-16 that has one, and turns CRLF and CR into LF. Any other byte
/// passes through, valid UTF-8 or not.
pub fn decode_text<'a>(mut raw: impl Read + 'a) -> io::Result<Box<dyn Read + 'a>> {
    let mut start = Vec::new();
    (&mut raw).take(3).read_to_end(&mut start)?;
    let (skip, unit): (usize, Option<ToUnit>) = match start[..] {
        [0xef, 0xbb, 0xbf] => (3, None),
        [0xff, 0xfe, ..] => (2, Some(u16::from_le_bytes)),
        [0xfe, 0xff, ..] => (2, Some(u16::from_be_bytes)),
        _ => (0, None),
    };
    let rest = Cursor::new(start.split_off(skip)).chain(raw);
    Ok(match unit {
        None => Box::new(LineFeeds { inner: rest, after_cr: false }),
        Some(unit) => {
            let inner = Utf16 { raw: BufReader::new(rest), unit, decoded: Cursor::default() };
            Box::new(LineFeeds { inner, after_cr: false })
        }
    })
}

type ToUnit = fn([u8; 2]) -> u16;

/// A reader that converts UTF-16 to UTF-8.
struct Utf16<R> {
    raw: BufReader<R>,
    unit: ToUnit,
    decoded: Cursor<Vec<u8>>,
}

impl<R: Read> Utf16<R> {
    const CHUNK: usize = 4096;

    fn decode_chunk(&mut self) -> io::Result<String> {
        let damaged = || {
            let cause = "it starts like UTF-16 text, but is not valid UTF-16";
            io::Error::new(io::ErrorKind::InvalidData, cause)
        };
        let mut units: Vec<u16> = Vec::new();

        while !self.raw.fill_buf()?.is_empty() {
            let mut pair = [0; 2];
            self.raw.read_exact(&mut pair).map_err(|_| damaged())?;
            let unit = (self.unit)(pair);
            units.push(unit);
            // A chunk takes one more unit if it would otherwise end inside a surrogate pair.
            let starts_a_pair = (0xd800..0xdc00).contains(&unit);
            if units.len() > Self::CHUNK || (units.len() == Self::CHUNK && !starts_a_pair) {
                break;
            }
        }
        String::from_utf16(&units).map_err(|_| damaged())
    }
}

impl<R: Read> Read for Utf16<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.decoded.fill_buf()?.is_empty() {
            self.decoded = Cursor::new(self.decode_chunk()?.into_bytes());
        }
        self.decoded.read(buffer)
    }
}

/// A reader that converts CRLF and CR to LF.
struct LineFeeds<R> {
    inner: R,
    after_cr: bool,
}

impl<R: Read> Read for LineFeeds<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        loop {
            let length = self.inner.read(buffer)?;
            let has_cr = memchr::memchr(b'\r', &buffer[..length]).is_some();
            if length == 0 || (!self.after_cr && !has_cr) {
                return Ok(length);
            }
            let mut kept = 0;
            for index in 0..length {
                let byte = buffer[index];
                let ends_crlf = self.after_cr && byte == b'\n';
                if !ends_crlf {
                    buffer[kept] = if byte == b'\r' { b'\n' } else { byte };
                    kept += 1;
                }
                self.after_cr = byte == b'\r';
            }
            if kept > 0 {
                return Ok(kept);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn decoded(raw: impl Read) -> io::Result<Vec<u8>> {
        let mut text = Vec::new();
        decode_text(raw)?.read_to_end(&mut text).map(|_| text)
    }

    #[test]
    fn every_way_of_saving_gives_the_same_text_wherever_reads_end() {
        let clean = "a é\n\n𝄞\n";
        let windows = format!("\u{feff}{}", clean.replace('\n', "\r\n"));
        for saved in [
            clean.as_bytes().to_vec(),
            clean.replace('\n', "\r").into_bytes(),
            windows.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            windows.encode_utf16().flat_map(u16::to_be_bytes).collect(),
            windows.into_bytes(),
        ] {
            for split in 0..=saved.len() {
                let raw = saved[..split].chain(&saved[split..]);
                assert_eq!(decoded(raw).unwrap(), clean.as_bytes());
            }
        }
    }

    #[test]
    fn a_surrogate_pair_may_straddle_two_chunks() {
        let text = format!("x{}", "𝄞".repeat(5000));
        let saved: Vec<u8> =
            format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
        assert_eq!(decoded(&saved[..]).unwrap(), text.as_bytes());
        assert!(decoded(&saved[..saved.len() - 1]).is_err());
    }
}
