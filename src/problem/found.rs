//! Recognises the format of a problem on disk, and hands the problem to the loader for that format.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use super::folder::ProblemFolder;
use super::{Problem, icpc, loose, native, polygon};
use crate::model::{Error, Result};
use crate::storage::CacheEntry;

/// The names that the file of a native problem has when the problem has a folder to itself.
pub const STANDARD_FILE_NAMES: [&str; 2] = ["problem.yaml", "problem.yml"];

#[derive(Clone, Debug)]
pub enum ProblemFormat {
    Native,
    Icpc,
    Polygon,
    Loose,
    /// A zip that cannot be opened, or that holds no problem. The error is kept until the problem
    /// is loaded, so that it does not affect the other problems that were found.
    UnusableZip(Error),
}

/// A problem that has been found, but not yet loaded.
#[derive(Clone, Debug)]
pub struct FoundProblem {
    pub id: String,
    /// The problem's file, folder or zip, as a user would name it. A bundled problem has none.
    pub origin: Option<PathBuf>,
    /// The time limit in a contest's list of problems. It is for an ICPC package that states none.
    pub listed_time_limit: Option<Duration>,
    /// The YAML file of a native problem, or the folder of a problem in any other format.
    path: PathBuf,
    format: ProblemFormat,
    /// The cache entry that `path` is in, if the problem is bundled or came from a zip.
    pub(super) unpacked: Option<Arc<CacheEntry>>,
}

impl FoundProblem {
    /// Returns the problem at `path`, whose id is the name of its folder or of its file.
    pub(super) fn new(path: PathBuf, format: ProblemFormat) -> Self {
        let name = match format {
            ProblemFormat::Native if has_standard_name(&path) => {
                folder_name(path.parent().unwrap_or(&path))
            }
            ProblemFormat::Native | ProblemFormat::UnusableZip(_) => {
                path.file_stem().map(OsString::from)
            }
            ProblemFormat::Icpc | ProblemFormat::Polygon | ProblemFormat::Loose => {
                folder_name(&path)
            }
        };
        let id = name.unwrap_or_default().to_string_lossy().into_owned();
        Self {
            id,
            origin: Some(path.clone()),
            listed_time_limit: None,
            path,
            format,
            unpacked: None,
        }
    }

    /// Returns the native problem or the package that `folder` is, if it is one. Loose tests are
    /// not recognised here, because almost any folder could pass for them.
    pub(super) fn detect(folder: &Path) -> Option<Self> {
        if icpc::is_package(folder) {
            return Some(Self::new(folder.into(), ProblemFormat::Icpc));
        }
        for name in STANDARD_FILE_NAMES {
            let file = folder.join(name);
            if file.exists() {
                return Some(Self::new(file, ProblemFormat::Native));
            }
        }
        if folder.join(polygon::PROBLEM_FILE).exists() {
            return Some(Self::new(folder.into(), ProblemFormat::Polygon));
        }
        None
    }

    /// Returns whether `origin` is a zip.
    #[cfg(feature = "server")]
    pub fn is_zipped(&self) -> bool {
        self.unpacked.is_some() || self.is_unusable_zip()
    }

    /// Returns whether both are the same files, which may have been named by different paths.
    #[cfg(feature = "server")]
    pub fn is_same_as(&self, other: &Self) -> bool {
        let real = |found: &Self| found.path.canonicalize().unwrap_or_else(|_| found.path.clone());
        real(self) == real(other)
    }

    /// Returns whether it came from a zip that also holds a contest's file.
    #[cfg(feature = "server")]
    pub fn is_in_zipped_contest(&self) -> bool {
        let Some(zip) = &self.unpacked else { return false };
        let mut folders = self.path.ancestors().take_while(|folder| folder.starts_with(zip.path()));
        folders.any(|folder| super::contest_files::contest_file_in(folder).is_some())
    }

    /// Returns whether it was found in or below `folder`. Links are not resolved.
    #[cfg(feature = "server")]
    pub fn is_below(&self, folder: &Path) -> bool {
        self.origin.as_ref().is_some_and(|origin| origin.starts_with(folder))
    }

    pub(super) fn is_native(&self) -> bool {
        matches!(self.format, ProblemFormat::Native)
    }

    pub(super) fn is_loose(&self) -> bool {
        matches!(self.format, ProblemFormat::Loose)
    }

    pub(super) fn is_unusable_zip(&self) -> bool {
        matches!(self.format, ProblemFormat::UnusableZip(_))
    }

    /// Returns the path by which messages name the problem. For a `problem.yaml`, it is the folder.
    pub fn display_path(&self) -> std::path::Display<'_> {
        let path = self.origin.as_ref().unwrap_or(&self.path);
        match path.parent() {
            Some(folder) if has_standard_name(path) => folder.display(),
            _ => path.display(),
        }
    }

    /// Returns the files that describe the problem, or the zip that it is in. Some may not exist.
    pub fn main_files(&self) -> Vec<PathBuf> {
        match self.format {
            _ if self.folder_on_disk().is_none() => Vec::from_iter(self.origin.clone()),
            ProblemFormat::Native => {
                let answers = format!("{}expected.yaml", self.prefix_of_generated_files());
                vec![self.path.clone(), self.path.with_file_name(answers)]
            }
            ProblemFormat::Icpc => vec![self.path.join(".timelimit")],
            ProblemFormat::Polygon => vec![self.path.join(polygon::PROBLEM_FILE)],
            ProblemFormat::Loose | ProblemFormat::UnusableZip(_) => Vec::new(),
        }
    }

    /// Returns the folder of the problem's files, unless it is bundled or zipped.
    pub fn folder_on_disk(&self) -> Option<&Path> {
        match self.format {
            _ if self.unpacked.is_some() => None,
            ProblemFormat::UnusableZip(_) => None,
            ProblemFormat::Native => self.path.parent(),
            _ => Some(&self.path),
        }
    }

    /// Returns whether `file`, which is in the problem's folder, may hold settings of an ICPC package.
    pub fn has_settings_in(&self, file: &Path) -> bool {
        let extension = file.extension().unwrap_or_default();
        matches!(self.format, ProblemFormat::Icpc)
            && ["yaml", "yml", "ini"].iter().any(|known| extension == *known)
    }

    /// A file with another name than `problem.yaml` may share its folder with other problems, so the
    /// names of the files that are generated for it start with its id.
    fn prefix_of_generated_files(&self) -> String {
        if has_standard_name(&self.path) { String::new() } else { format!("{}.", self.id) }
    }

    /// Reads the problem from disk. No program is built or run.
    pub fn load(&self) -> Result<Problem> {
        let open = |path: &Path| {
            ProblemFolder::open(path)?.in_contest(self.unpacked.as_ref().map(|entry| entry.path()))
        };
        let mut problem = match &self.format {
            ProblemFormat::Native => {
                let folder = open(self.path.parent().unwrap_or(&self.path))?;
                native::load(&self.id, folder, &self.path, &self.prefix_of_generated_files())?
            }
            ProblemFormat::Icpc => icpc::load(&self.id, open(&self.path)?, self.listed_time_limit)?,
            ProblemFormat::Polygon => polygon::load(&self.id, open(&self.path)?)?,
            ProblemFormat::Loose => loose::load(&self.id, open(&self.path)?)?,
            ProblemFormat::UnusableZip(error) => return Err(error.clone()),
        };
        problem.unpacked = self.unpacked.clone();
        Ok(problem)
    }
}

/// Returns whether `file` has one of the `STANDARD_FILE_NAMES`.
pub fn has_standard_name(file: &Path) -> bool {
    STANDARD_FILE_NAMES.iter().any(|name| file.ends_with(name))
}

/// Returns the name of a folder, even if its path is empty, `.` or `..`.
fn folder_name(folder: &Path) -> Option<OsString> {
    if let Some(name) = folder.file_name() {
        return Some(name.to_owned());
    }
    let real = Path::new(".").join(folder).canonicalize().ok()?;
    real.file_name().map(OsString::from)
}
