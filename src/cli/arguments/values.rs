//! Parsers for the values of flags.

use encoding_rs::Encoding;

pub fn parse_seed(text: &str) -> Result<u64, &'static str> {
    text.parse().map_err(|_| "expected a whole number from 0 up, with at most 19 digits")
}

pub fn parse_count(text: &str) -> Result<usize, &'static str> {
    text.parse().ok().filter(|&count| count > 0).ok_or("it must be a whole number, and at least 1")
}

/// `dispatch` refuses 0 for every command but `serve`.
pub fn parse_slots(text: &str) -> Result<usize, &'static str> {
    if text == "0" { Ok(0) } else { parse_count(text) }
}

pub fn parse_encoding(label: &str) -> Result<&'static Encoding, &'static str> {
    match Encoding::for_label(label.as_bytes()) {
        Some(encoding) if encoding.is_ascii_compatible() => Ok(encoding),
        Some(_) => Err("it cannot be named here; UTF-16 is recognised by its byte order mark"),
        None => {
            Err("no encoding has this name; examples are gbk, big5, shift_jis and windows-1251")
        }
    }
}

pub fn parse_io_name(name: &str) -> Result<String, &'static str> {
    if name.is_empty() || name.contains('/') || name.ends_with(".in") || name.ends_with(".out") {
        return Err("give a name without a folder or an extension, such as `sum` for sum.in");
    }
    Ok(name.into())
}
