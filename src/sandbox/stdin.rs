//! A program's input, as a file of its own.
//!
//! Programs map, measure and reopen their stdin, so a pipe will not do. The test's own file will
//! not do either: a program could reopen that for writing.

use std::fs::File;
use std::io::{self, Seek};

use crate::model::Data;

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

#[cfg(not(target_os = "linux"))]
pub fn private_copy(input: &Data) -> io::Result<File> {
    let mut file = tempfile::tempfile()?;
    input.copy_to(&mut file)?;
    file.rewind()?;
    Ok(file)
}
