//! Works out who handed in what, so that every file is either graded or listed with a reason.

mod choose;
mod files;
mod names;
mod owners;

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::model::{Error, Result};
use crate::problem::natural_order;
use crate::program::{Builder, Language};

pub use names::folded;

pub struct Roster {
    pub contestants: Vec<Contestant>,
    pub ungraded: Vec<Ungraded>,
}

pub struct Contestant {
    pub name: String,
    /// One for each problem.
    pub picks: Vec<Option<Pick>>,
}

/// A contestant's program for one problem.
pub struct Pick {
    /// The main file, as the teacher sees it among the submissions.
    pub shown: String,
    /// Each under the name that it is built with. The first is the main one.
    pub files: Vec<(PathBuf, PathBuf)>,
    /// Absent for a script, and where the main file alone can tell.
    pub language: Option<String>,
    /// Which rule chose it, if there were other candidates.
    pub choice: Option<String>,
    pub is_late: bool,
}

#[derive(Serialize, Deserialize)]
pub struct Ungraded {
    pub file: String,
    pub contestant: Option<String>,
    pub reason: String,
}

/// Where the submissions are, and what they are for.
pub struct Intake<'a> {
    /// A folder or a zip.
    pub origin: &'a Path,
    /// For each problem, its id and then any other name that it goes by.
    pub problems: Vec<Vec<String>>,
    /// Folders that may lie among the submissions, and are none.
    pub excluded: Vec<PathBuf>,
    /// An empty folder for what is unpacked.
    pub scratch: &'a Path,
    pub builder: &'a Builder<'a>,
    /// For every source that it can build.
    pub language: Option<&'a Language>,
}

impl Intake<'_> {
    pub fn roster(&self) -> Result<Roster> {
        let mut ungraded = Vec::new();
        let (files, is_zipped) = self.files()?;
        let owners = self.owners(files, is_zipped, &mut ungraded);
        let contestant = |owner: owners::Owner| self.choose(owner, &mut ungraded);
        let mut contestants: Vec<Contestant> =
            owners.into_iter().map(contestant).collect::<Result<_>>()?;
        if contestants.is_empty() {
            let help = match ungraded.first() {
                Some(Ungraded { file, reason, .. }) => format!("{file}: {reason}"),
                None => "expected files such as alice.cpp, or a folder for each contestant".into(),
            };
            return Err(Error::invalid(format!(
                "there are no submissions in {}",
                self.origin.display()
            ))
            .help(help));
        }
        let by_name = |a: &str, b: &str| {
            natural_order(a.to_lowercase().as_bytes(), b.to_lowercase().as_bytes()).then(a.cmp(b))
        };
        contestants.sort_by(|a, b| by_name(&a.name, &b.name));
        ungraded.sort_by(|a, b| by_name(&a.file, &b.file));
        Ok(Roster { contestants, ungraded })
    }
}
