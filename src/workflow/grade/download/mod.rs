//! Works out who handed in which files, from the folder or the zip that the teacher downloaded.
//! Which of a student's files make a program is decided later, by `submission::select`.
//!
//! There are three steps. `files.rs` lists every file and unpacks the zips. `layout.rs` finds the
//! part of each file's path that names a student. `owners.rs` reads those names and groups the
//! files by student.

mod files;
mod layout;
mod level;
mod owners;
mod platforms;
mod problem_names;
mod request;
mod roles;
mod ungraded;

use crate::model::{Data, Error, Result};
use crate::submission::SubmittedFile;
use files::{FileContent, Inventory};
use owners::{OwnedFile, Owner};
pub use request::DownloadRequest;
pub use ungraded::Ungraded;

pub struct Download {
    pub students: Vec<Student>,
    /// The files that belong to nobody, or that could not be read.
    pub ungraded: Vec<Ungraded>,
}

pub struct Student {
    pub name: String,
    pub files: Vec<SubmittedFile>,
}

/// Returns the students, sorted by name. It is an error if there are none.
pub fn read_download(request: &DownloadRequest) -> Result<Download> {
    let Inventory { files, is_zipped, mut ungraded } = files::list_files(request)?;
    let placed = layout::place_files(&files, is_zipped, request.problems, &mut ungraded);
    let mut students = Vec::new();
    for owner in owners::group_by_owner(placed, request.problems) {
        students.push(student_of(owner, &mut ungraded));
    }
    if students.is_empty() {
        let help = match ungraded.first() {
            Some(Ungraded { file, reason, .. }) => format!("{file}: {reason}"),
            None => "expected files such as alice.cpp, or a folder for each contestant".into(),
        };
        let message = format!("there are no submissions in {}", request.submissions.display());
        return Err(Error::invalid(message).help(help));
    }
    students.sort_by(|a, b| by_name(&a.name, &b.name));
    Ok(Download { students, ungraded })
}

/// Orders names as a person would: without regard to letter case, and with `s9` before `s10`.
pub fn by_name(a: &str, b: &str) -> std::cmp::Ordering {
    crate::problem::natural_order(a.to_lowercase().as_bytes(), b.to_lowercase().as_bytes())
        .then(a.cmp(b))
}

/// Returns a student with the owner's usable files, and adds the unusable ones to `ungraded`.
fn student_of(owner: Owner, ungraded: &mut Vec<Ungraded>) -> Student {
    let mut files = Vec::new();
    for OwnedFile { file, inner_path, origin } in owner.files {
        match file.content {
            FileContent::EmptyFolder => {}
            FileContent::Unusable(reason) => {
                let contestant = Some(owner.name.clone());
                ungraded.push(Ungraded { file: file.path.label, contestant, reason });
            }
            FileContent::OnDisk(path) => files.push(SubmittedFile {
                name: inner_path.iter().collect(),
                label: file.path.label,
                content: Data::File { path, text: false },
                origin,
            }),
        }
    }
    Student { name: owner.name, files }
}
