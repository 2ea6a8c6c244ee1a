//! Reads the JSON files that `grade` keeps between runs. Each has a `format` number.

use std::fs;
use std::io::ErrorKind;
use std::path::Path;

use serde::Deserialize;
use serde::de::DeserializeOwned;

use crate::model::{Context, Error, Result};

/// Returns `None` for a file that is missing or damaged, because its content can be made again. A
/// file whose format is above `supported` was written by a later release, and is an error.
pub fn read_versioned<T: DeserializeOwned>(path: &Path, supported: u32) -> Result<Option<T>> {
    #[derive(Deserialize)]
    struct Header {
        format: u32,
    }
    let bytes = match fs::read(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => return Ok(None),
        read => read.or_system_error(|| format!("cannot read {}", path.display()))?,
    };
    match serde_json::from_slice(&bytes) {
        Ok(Header { format }) if format > supported => Err(Error::invalid(format!(
            "{} has format {format}, and this release reads only up to {supported}",
            path.display()
        ))
        .help("use a newer ojudge, or another --out")),
        _ => Ok(serde_json::from_slice(&bytes).ok()),
    }
}
