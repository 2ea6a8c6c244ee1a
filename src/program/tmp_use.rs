//! Finds out whether a program might use `/tmp`, which only one sandbox level can provide.

use std::fs;

use walkdir::WalkDir;

use super::runnable::{Program, RunCommand};

/// The folder itself, and the functions of the C library that ignore `TMPDIR`.
const SIGNS: [&[u8]; 3] = [b"/tmp", b"tmpfile", b"tmpnam"];

/// Returns whether the program's own files or its command mention `/tmp`. This only decides whether
/// the program is worth watching for an attempt to write there.
pub fn may_use_tmp(program: &Program) -> bool {
    let has_sign =
        |text: &[u8]| SIGNS.iter().any(|sign| memchr::memmem::find(text, sign).is_some());
    if let RunCommand::Fixed(words) = &program.command {
        let mut not_files =
            words.iter().skip(1).filter(|word| !program.files.contains(&word.into()));
        if not_files.any(|word| has_sign(word.as_encoded_bytes())) {
            return true;
        }
    }
    // The other files of a build are what its language has precompiled.
    let is_built = program.language().is_some();
    let own_files = program.files.iter().take(if is_built { 1 } else { usize::MAX });
    let mut files = own_files.flat_map(WalkDir::new).flatten();
    files.any(|file| fs::read(file.path()).is_ok_and(|content| has_sign(&content)))
}
