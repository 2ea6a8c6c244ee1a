//! Works out who handed in which files, from the folder or the archive that the teacher downloaded.
//!
//! 1. `files.rs` lists every file, including those inside archives.
//! 2. `walk.rs` visits each folder of students that `class_folders.rs` finds, and gives its entries
//!    to the readers in `platforms.rs` and `by_student.rs`. A pattern is read by `pattern.rs`.
//! 3. `students.rs` groups the files by student and by attempt.
//!
//! Almost any folder can be read as if its entries were students. `name_check.rs` and
//! `content_check.rs` look for signs that they are not, and then mark students for review or refuse
//! the download.

mod account;
mod by_student;
mod class_folders;
mod content_check;
mod entry;
mod files;
mod majority;
mod name_check;
mod pattern;
mod platforms;
mod problem_names;
mod request;
mod server_paths;
mod students;
#[cfg(test)]
mod tests;
mod time;
mod ungraded;
mod walk;

use crate::model::{Error, Result};
use crate::submission::Selection;
pub use account::Account;
use entry::File;
pub use platforms::{CANVAS, MOODLE};
pub use request::DownloadRequest;
#[cfg(feature = "server")]
pub use server_paths::{participant_folder, submission_folder};
pub use students::{REPLACED, Student, by_name};
pub use time::SubmissionTime;
pub use ungraded::Ungraded;
pub use walk::parse_layout;

/// How many of a download's files are shown when it is refused.
const SHOWN_FILES: usize = 6;

pub struct Download {
    pub students: Vec<Student>,
    /// The layouts that the download was read as. A mixture has several.
    pub layouts: Vec<String>,
    /// The files that belong to nobody.
    pub ungraded: Vec<Ungraded>,
    pub warnings: Vec<String>,
    /// The names of the students who have no row in the roster, once that has been consulted.
    pub not_on_roster: Vec<String>,
}

/// Returns the students, sorted by name. It is an error if the download does not fit the layout.
///
/// `select` returns the selection from a student's files for each problem.
pub fn read_download(
    request: &DownloadRequest,
    select: &dyn Fn(&Student) -> Result<Vec<Selection>>,
) -> Result<Download> {
    let files::Inventory { files, mut ungraded, mut warnings, .. } = files::list_files(request)?;
    if files.is_empty() {
        let message = format!("there are no submissions in {}", request.submissions.display());
        let help = "expected files such as alice.cpp, or a folder for each contestant";
        return Err(Error::invalid(message).help(help));
    }
    let refuse = |reason: String| refusal(request, &files, &reason);
    let found = walk::read(&files, request).map_err(refuse)?;
    let mut students = students::group(found.uploads);

    if request.is_auto() {
        let mut check = content_check::ContentCheck::new(request.problems);
        for student in &mut students {
            if student.is_from_platform() {
                check.add_platform_student();
            } else {
                let selections = select(student)?;
                check.add_student(student, &selections);
            }
        }
        check.finish().map_err(refuse)?;
    }

    if let Some(stray) = found.strays.iter().find(|stray| stray.may_be_submission) {
        let name = &stray.file.display_name;
        warnings.push(format!("{name} belongs to no contestant: {}", stray.reason));
    }
    if !found.other_problems.is_empty() {
        let names = Vec::from_iter(found.other_problems).join("`, `");
        warnings.push(format!(
            "the submissions for `{names}` are not graded; `grade` does not read contest.yaml, so \
             name each problem that is outside the contest's folder too"
        ));
    }
    for stray in found.strays {
        ungraded.push(Ungraded::new(&stray.file.display_name, None, &stray.reason));
    }
    let layouts = found.layouts.into_iter().collect();
    Ok(Download { students, layouts, ungraded, warnings, not_on_roster: Vec::new() })
}

/// Returns the error for a download that does not fit. It shows some of the files, sources first.
fn refusal(request: &DownloadRequest, files: &[File], reason: &str) -> Error {
    let download = request.submissions.display();
    let layout =
        if request.is_auto() { "any known layout".into() } else { format!("`{}`", request.layout) };
    let mut message = format!("{download} does not fit {layout}: {reason}");
    let (work, others): (Vec<&File>, Vec<&File>) = files.iter().partition(|file| file.is_work);
    for file in work.iter().chain(&others).take(SHOWN_FILES) {
        message += &format!("\n  {}", file.display_name);
    }
    let help = "name the class's own folder with --submissions, or describe the paths with a \
        pattern, such as --layout '*/{student}/{attempt}' or '{attempt}_{student}_{problem}.*'; \
        if each file or folder is one contestant, use --layout by-student";
    Error::invalid(message).help(help)
}
