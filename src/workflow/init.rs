//! Starts a new problem from one of the templates in `src/templates`.

use std::path::Path;

use crate::model::{Context, Error, Result};
use crate::storage::create_file;

/// The path and the content of every template file. The build script writes this list.
const TEMPLATES: &[(&str, &[u8])] = include!(concat!(env!("OUT_DIR"), "/templates.rs"));

/// Writes the template `kind` into `folder`, and returns the names of its files. If any of them
/// exists already, nothing is written.
pub fn init(folder: &Path, kind: &str) -> Result<Vec<&'static str>> {
    let mut files = Vec::new();
    for &(path, content) in TEMPLATES {
        if let Some(name) = path.strip_prefix(kind).and_then(|rest| rest.strip_prefix('/')) {
            files.push((name, content));
        }
    }
    for (name, _) in &files {
        let path = folder.join(name);
        if path.symlink_metadata().is_ok() {
            let error = Error::invalid(format!("{} exists already", path.display()));
            return Err(error.help("name a new folder"));
        }
    }
    for (name, content) in &files {
        let path = folder.join(name);
        create_file(&path, &content.to_vec().into())
            .or_invalid(|| format!("cannot write {}", path.display()))?;
    }
    Ok(files.into_iter().map(|(name, _)| name).collect())
}
