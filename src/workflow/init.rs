//! Starts a new problem from a template.

use std::path::Path;

use crate::model::{Context, Error, Result};
use crate::storage::create_file;

const TEMPLATES: &[(&str, &[u8])] = include!(concat!(env!("OUT_DIR"), "/templates.rs"));

/// Gives the names of the files that it wrote. It writes none if any of them exists.
pub fn init(folder: &Path, kind: &str) -> Result<Vec<&'static str>> {
    let own = |&(name, content): &(&'static str, &'static [u8])| {
        Some((name.strip_prefix(kind)?.strip_prefix('/')?, content))
    };
    let files: Vec<_> = TEMPLATES.iter().filter_map(own).collect();
    if let Some((name, _)) =
        files.iter().find(|(name, _)| folder.join(name).symlink_metadata().is_ok())
    {
        return Err(Error::invalid(format!("{} exists already", folder.join(name).display()))
            .help("name a new folder"));
    }
    let write = |(name, content): (&'static str, &[u8])| {
        let path = folder.join(name);
        create_file(&path, &content.to_vec().into())
            .or_invalid(|| format!("cannot write {}", path.display()))
            .map(|()| name)
    };
    files.into_iter().map(write).collect()
}
