//! Finds the user's templates, and copies them into the folder of a problem.

use std::ffi::OsStr;
use std::fs;
use std::path::{Path, PathBuf};

use crate::language::Languages;
use crate::model::{Context, Error, Result};
use crate::storage::{is_junk_name, user_folder, write_new};

/// The files are looked for and read anew for each problem, so that changes need no restart.
pub struct Templates {
    /// The file that the user named, which replaces those in `folder`.
    chosen: Option<PathBuf>,
    /// The folder of ojudge's configuration.
    pub folder: Option<PathBuf>,
    languages: Languages,
}

impl Templates {
    pub fn new(chosen: Option<PathBuf>) -> Result<Self> {
        if let Some(path) = &chosen {
            read(path)?;
        }
        let folder = user_folder("XDG_CONFIG_HOME", ".config");
        Ok(Self { chosen, folder, languages: Languages::load()? })
    }

    /// Returns the paths of the templates. Those in a known language come first.
    pub fn paths(&self) -> Vec<PathBuf> {
        if let Some(path) = &self.chosen {
            return vec![path.clone()];
        }
        let Some(Ok(entries)) = self.folder.as_ref().map(fs::read_dir) else { return Vec::new() };
        let mut paths: Vec<PathBuf> =
            entries.flatten().map(|entry| entry.path()).filter(|path| is_template(path)).collect();
        paths.sort_by_key(|path| (self.languages.by_extension(path).is_none(), path.clone()));
        paths
    }

    /// Copies each template that `folder` lacks, and returns the path of the first one there. A
    /// template that cannot be copied gets a note, as the problem is of use without it.
    pub(super) fn copy_into(&self, folder: &Path, notes: &mut Vec<String>) -> Option<PathBuf> {
        let mut first = None;
        for template in self.paths() {
            let copy = folder.join(self.name_of_copy(&template));
            if copy.symlink_metadata().is_err()
                && let Err(error) = read(&template).and_then(|text| write_new(&copy, &text.into()))
            {
                notes.push(error.to_string());
                continue;
            }
            first.get_or_insert(copy);
        }
        first
    }

    fn name_of_copy(&self, template: &Path) -> PathBuf {
        // A source includes a header by its name.
        if self.languages.is_header(template) {
            return template.file_name().unwrap_or_default().into();
        }
        let extension = template.extension().unwrap_or_default();
        // Most judges want the class `Main`, and Java's tools want a file to be named after it.
        Path::new(if extension == "java" { "Main" } else { "main" }).with_extension(extension)
    }
}

fn is_template(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    path.file_stem() == Some(OsStr::new("template"))
        && path.extension().is_some()
        && !is_junk_name(&name)
        && !path.is_dir()
}

fn read(path: &Path) -> Result<Vec<u8>> {
    let cannot_read = || format!("cannot read the template {}", path.display());
    if !path.metadata().or_invalid(cannot_read)?.is_file() {
        return Err(Error::invalid(format!("the template {} is not a file", path.display())));
    }
    fs::read(path).or_invalid(cannot_read)
}
