//! Recognises executables and scripts by their first bytes.

use std::ffi::OsString;
use std::path::Path;

use crate::model::Data;

/// A file that cannot be read counts as empty here. The error comes when it is built.
fn first_bytes(content: &Data) -> Vec<u8> {
    content.head(256).unwrap_or_default()
}

/// Returns whether a file is machine code for Linux or macOS.
pub fn is_native_executable(content: &Data) -> bool {
    let magic_numbers: [&[u8]; 3] = [b"\x7fELF", b"\xcf\xfa\xed\xfe", b"\xca\xfe\xba\xbe"];
    let start = first_bytes(content);
    magic_numbers.iter().any(|magic| start.starts_with(magic))
}

/// Returns the words of the command on a file's `#!` line, without a leading `/usr/bin/env`.
pub fn shebang_command(content: &Data) -> Option<Vec<OsString>> {
    let start = String::from_utf8_lossy(&first_bytes(content)).into_owned();
    let line = start.trim_start_matches('\u{feff}').strip_prefix("#!")?.lines().next()?;
    let mut words = line.split_whitespace().peekable();
    if words.next_if(|word| word.ends_with("/env")).is_some() {
        words.next_if_eq(&"-S");
    }
    // `env NAME=value command` sets a variable, which we do not support.
    if words.peek()?.contains('=') {
        return None;
    }
    Some(words.map(Into::into).collect())
}

/// Returns the command that runs a script: the one on its `#!` line, or else the shell that its
/// extension names. It returns `None` for a file that is not a script.
pub fn script_interpreter(name: &Path, content: &Data) -> Option<Vec<OsString>> {
    shebang_command(content).or_else(|| {
        let shell =
            name.extension().filter(|&extension| extension == "sh" || extension == "bash")?;
        Some(vec![shell.into()])
    })
}
