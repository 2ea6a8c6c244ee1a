//! Where an export goes. Nothing that exists there is ever replaced.

use std::fs;
use std::path::{Path, PathBuf};

use super::bundle::Bundle;
use crate::model::{Cancellation, Context, Error, Result};
use crate::problem::{AnswerStorage, Problem};
use crate::storage::write_new;

/// A zip that does not exist yet, or a folder that is empty or does not exist yet.
pub struct Destination {
    pub path: PathBuf,
    pub is_zip: bool,
}

impl Destination {
    /// Fails if an export of `problem` to `path` would replace a file, or would change the problem.
    pub fn new(path: &Path, problem: &Problem) -> Result<Self> {
        let is_zip =
            path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("zip"));
        let destination = Self { path: path.into(), is_zip };
        destination.require_unused()?;

        // In our own format the problem file lists the tests. In the others, a new file can become
        // a test, and a new problem.yaml would be taken for the problem.
        let lists_its_tests = matches!(problem.answer_storage, AnswerStorage::ExpectedFile(_));
        if !lists_its_tests && is_inside(path, &problem.folder) {
            let message = format!("{} is inside the problem's folder", path.display());
            return Err(Error::invalid(message).help("name a place outside it"));
        }
        Ok(destination)
    }

    fn require_unused(&self) -> Result<()> {
        let is_empty_folder = self.path.read_dir().is_ok_and(|mut found| found.next().is_none());
        if self.path.symlink_metadata().is_err() || (is_empty_folder && !self.is_zip) {
            return Ok(());
        }
        let error = Error::invalid(format!("{} exists already", self.path.display()));
        Err(error.help("remove it, or give --out a new name"))
    }

    /// Writes the files. If that fails, none of them is left.
    pub(super) fn save(&self, bundle: &Bundle, cancellation: &Cancellation) -> Result<()> {
        // Preparing the problem may have taken minutes since the first check.
        self.require_unused()?;
        let folder = if self.is_zip { self.path.parent() } else { Some(&*self.path) };
        if let Some(folder) = folder {
            fs::create_dir_all(folder)
                .or_invalid(|| format!("cannot create {}", folder.display()))?;
        }
        if self.is_zip {
            return write_new(&self.path, &bundle.to_zip(cancellation)?);
        }
        bundle.write_folder(&self.path, cancellation).inspect_err(|_| self.remove_files_of(bundle))
    }

    fn remove_files_of(&self, bundle: &Bundle) {
        for name in bundle.paths() {
            _ = fs::remove_file(self.path.join(&name));
            // Only a folder that has become empty can be removed.
            for folder in Path::new(&name).ancestors().skip(1) {
                if !folder.as_os_str().is_empty() {
                    _ = fs::remove_dir(self.path.join(folder));
                }
            }
        }
    }
}

/// Returns whether `path`, which need not exist, is in or below the real path `folder`.
fn is_inside(path: &Path, folder: &Path) -> bool {
    let path = Path::new(".").join(path);
    let nearest_existing = path.ancestors().find_map(|above| above.canonicalize().ok());
    nearest_existing.is_some_and(|real| real.starts_with(folder))
}
