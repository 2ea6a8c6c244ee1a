//! Keeps a copy of a spreadsheet in the results that the teacher has changed, before it is replaced.

use std::fs;
use std::io::ErrorKind;
use std::path::Path;

use crate::model::{Context, Result};
use crate::storage::write_atomically;

/// Copies the file `name` in `out` to a free name, unless it is absent or `is_unedited` is true of
/// its content. Returns the name of the copy.
pub fn keep_if_edited(
    out: &Path,
    name: &str,
    is_unedited: impl Fn(&[u8]) -> bool,
) -> Result<Option<String>> {
    let path = out.join(name);
    let content = match fs::read(&path) {
        Err(error) if error.kind() == ErrorKind::NotFound => return Ok(None),
        read => read.or_system_error(|| format!("cannot read {}", path.display()))?,
    };
    if is_unedited(&content) {
        return Ok(None);
    }
    let mut number = 1;
    loop {
        let copy = name.replace(".csv", &format!("-old-{number}.csv"));
        if !out.join(&copy).exists() {
            write_atomically(&out.join(&copy), &content.into())?;
            return Ok(Some(copy));
        }
        number += 1;
    }
}
