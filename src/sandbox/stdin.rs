//! Copies a test's input into a private file, which becomes the program's stdin.
//!
//! Stdin cannot be a pipe, because programs map it into memory, ask for its size and reopen it. It
//! cannot be the test's own file either, because a program could reopen that file for writing.

use std::fs::File;
use std::io::{self, Seek};

use crate::model::Data;

/// Returns a copy of `input` in an in-memory file, which is sealed so that nobody can change it.
#[cfg(target_os = "linux")]
pub fn private_copy(input: &Data) -> io::Result<File> {
    use rustix::fs::{MemfdFlags, SealFlags, fcntl_add_seals, memfd_create};

    let mut file =
        File::from(memfd_create("input", MemfdFlags::CLOEXEC | MemfdFlags::ALLOW_SEALING)?);
    input.copy_to(&mut file)?;
    fcntl_add_seals(
        &file,
        SealFlags::WRITE | SealFlags::GROW | SealFlags::SHRINK | SealFlags::SEAL,
    )?;
    file.rewind()?;
    Ok(file)
}

/// Returns a copy of `input` in a temporary file that has no name.
#[cfg(not(target_os = "linux"))]
pub fn private_copy(input: &Data) -> io::Result<File> {
    let mut file = tempfile::tempfile()?;
    input.copy_to(&mut file)?;
    file.rewind()?;
    Ok(file)
}
