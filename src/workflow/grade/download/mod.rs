//! Works out who handed in which files, from the folder or the zip that the teacher downloaded.
//! Which of a student's files make a program is decided later, by `submission::select`.

mod files;
mod layout;
mod owners;
mod platforms;

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::language::Languages;
use crate::model::{Data, Error, Result};
use crate::submission::names::ProblemNames;
use crate::submission::{FileOrigin, SubmittedFile};
use files::{Content, Inventory};

pub struct Download {
    pub students: Vec<Student>,
    /// The files that belong to nobody, or that could not be read.
    pub ungraded: Vec<Ungraded>,
}

pub struct Student {
    pub name: String,
    pub files: Vec<SubmittedFile>,
}

/// A file that was handed in and is not graded.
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
    pub problems: &'a [ProblemNames],
    /// Folders that may lie among the submissions, and are none.
    pub excluded: Vec<PathBuf>,
    /// An empty folder for what is unpacked.
    pub scratch: &'a Path,
    pub languages: &'a Languages,
}

impl Intake<'_> {
    /// Returns the students, sorted by name. It is an error if there are none.
    pub fn read_download(&self) -> Result<Download> {
        let Inventory { files, is_zipped, mut ungraded } = self.inventory()?;
        let owners = self.owners(self.place(files, is_zipped, &mut ungraded));
        let mut students: Vec<Student> =
            owners.into_iter().map(|owner| student_of(owner, &mut ungraded)).collect();
        if students.is_empty() {
            let help = match ungraded.first() {
                Some(Ungraded { file, reason, .. }) => format!("{file}: {reason}"),
                None => "expected files such as alice.cpp, or a folder for each contestant".into(),
            };
            let message = format!("there are no submissions in {}", self.origin.display());
            return Err(Error::invalid(message).help(help));
        }
        students.sort_by(|a, b| by_name(&a.name, &b.name));
        Ok(Download { students, ungraded })
    }
}

/// Orders names as a person would: without regard to letter case, and with `s9` before `s10`.
pub fn by_name(a: &str, b: &str) -> std::cmp::Ordering {
    crate::problem::natural_order(a.to_lowercase().as_bytes(), b.to_lowercase().as_bytes())
        .then(a.cmp(b))
}

fn student_of(owner: owners::Owner, ungraded: &mut Vec<Ungraded>) -> Student {
    let mut files = Vec::new();
    for owned in owner.files {
        match owned.file.content {
            Content::EmptyFolder => {}
            Content::Unusable(reason) => {
                let contestant = Some(owner.name.clone());
                ungraded.push(Ungraded { file: owned.file.shown, contestant, reason });
            }
            Content::At(path) => files.push(SubmittedFile {
                name: owned.inner.iter().collect(),
                label: owned.file.shown,
                content: Data::File { path, text: false },
                origin: FileOrigin {
                    is_named_for_author: owned.is_named_for_owner,
                    problem: owned.problem,
                    upload: owned.upload,
                    is_late: owned.is_late,
                },
            }),
        }
    }
    Student { name: owner.name, files }
}
