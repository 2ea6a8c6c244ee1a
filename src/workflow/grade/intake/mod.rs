//! Works out who handed in what, so that every file is either graded or listed with a reason.

mod candidates;
mod choose;
mod files;
mod layout;
mod members;
mod names;
mod outline;
mod owners;
mod part;

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::model::{Error, Result};
use crate::problem::natural_order;
use crate::program::{Builder, Language};

use files::Inventory;
pub use names::folded;

pub struct Roster {
    pub contestants: Vec<Contestant>,
    pub ungraded: Vec<Ungraded>,
}

impl Roster {
    /// What may have been misread, for a person to look at.
    pub fn doubts(&self) -> Vec<String> {
        let names: HashSet<&str> =
            self.contestants.iter().map(|contestant| &*contestant.name).collect();
        let copy = |contestant: &Contestant| {
            let (name, (original, _)) = (&contestant.name, names::copy_number(&contestant.name));
            (name.ends_with(')') && original != name && names.contains(original))
                .then(|| format!("`{name}` is graded as a contestant apart from `{original}`; if it is a copy, keep one"))
        };
        let rivals = |contestant: &Contestant| {
            contestant.picks.iter().flatten().map(|pick| pick.rivals).max().unwrap_or(0)
        };
        let with_rivals =
            self.contestants.iter().filter(|contestant| rivals(contestant) > 0).count();
        let collapsed = match &self.contestants[..] {
            [only] if with_rivals > 0 || self.ungraded.len() > 1 => Some(format!(
                "`{}` is the only contestant; if that is the class's folder, name it with --submissions",
                only.name
            )),
            all if 2 * with_rivals > all.len() => Some(
                "most contestants have several programs for one problem; if their folders are groups of people, grade each on its own".into(),
            ),
            all => all.iter().find(|contestant| rivals(contestant) >= all.len()).map(|crowded| {
                format!(
                    "`{}` has {} programs for one problem; if that is the class's folder, name it with --submissions",
                    crowded.name,
                    rivals(crowded) + 1
                )
            }),
        };
        self.contestants.iter().filter_map(copy).chain(collapsed).collect()
    }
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
    /// The first so many are those that the main file leads to. The rest may be drafts.
    pub needed: usize,
    /// Present where it is not left to detection.
    pub language: Option<String>,
    /// How many other candidates there were.
    pub rivals: usize,
    /// Which rule chose it, if there were other candidates.
    pub choice: Option<String>,
    pub is_late: bool,
}

impl Pick {
    /// The names of the files that go with the main one.
    pub fn companions(&self) -> Vec<String> {
        self.files[1..].iter().map(|(name, _)| name.to_string_lossy().into()).collect()
    }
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
    /// For each problem, the names of the files that it adds to every program.
    pub supplied: Vec<Vec<PathBuf>>,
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
        let Inventory { files, is_zipped, mut ungraded } = self.inventory()?;
        let owners = self.owners(self.place(files, is_zipped, &mut ungraded));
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
