//! Visits the folders of a download that hold students, and gives their entries to the readers. It
//! never enters a student's own folder, so the folders in there cannot become further students.

use std::collections::{BTreeSet, HashSet};

use super::class_folders::{self, ClassFolder};
use super::entry::{Entry, File, Label, Upload};
use super::majority::is_most;
use super::name_check::check_names;
use super::pattern::Pattern;
use super::problem_names::{exact_problem, is_program_name};
use super::request::{AUTO, BY_PROBLEM, BY_STUDENT, DownloadRequest};
use super::server_paths::OJUDGE;
use super::{by_student, platforms};
use crate::submission::FileOrigin;
use crate::submission::names::folded;

/// Platforms add lists and reports with these names or in these formats.
const REPORT_NAMES: [&str; 3] = ["errors", "readme", "report"];
const REPORT_EXTENSIONS: [&str; 7] = [".csv", ".html", ".json", ".xls", ".xlsx", ".xml", ".yml"];

const BESIDE_SUBMISSIONS: &str = "it lies beside the submissions";

pub struct Walk<'a> {
    request: &'a DownloadRequest<'a>,
    pub uploads: Vec<Upload<'a>>,
    pub layouts: BTreeSet<String>,
    pub strays: Vec<Stray<'a>>,
    /// The problems in a contest's sources that are not being graded.
    pub other_problems: BTreeSet<String>,
}

/// A file that belongs to no student.
pub struct Stray<'a> {
    pub file: &'a File,
    pub reason: String,
    /// Whether the teacher should be warned that somebody may have handed it in.
    pub may_be_submission: bool,
}

/// Checks a value of `--layout`.
pub fn parse_layout(text: &str) -> Result<String, String> {
    let mut names = vec![AUTO, BY_STUDENT, BY_PROBLEM];
    names.extend(platforms::names());
    if Pattern::is_meant(text) {
        Pattern::new(text, &[])?;
    } else if !names.contains(&text) {
        return Err(format!("expected {}, or a pattern with {{student}}", names.join(", ")));
    }
    Ok(text.into())
}

/// Reads a download in the layout of the request. An error says why that layout does not fit.
pub fn read<'a>(files: &'a [File], request: &'a DownloadRequest) -> Result<Walk<'a>, String> {
    let mut walk = Walk {
        request,
        uploads: Vec::new(),
        layouts: BTreeSet::new(),
        strays: Vec::new(),
        other_problems: BTreeSet::new(),
    };
    let top = Entry::top(files);
    if Pattern::is_meant(request.layout) {
        walk.read_by_pattern(top, &Pattern::new(request.layout, request.problems)?);
    } else {
        let is_archive = !request.submissions.is_dir();
        walk.read_folder(ClassFolder { entry: top, origin: FileOrigin::default() }, is_archive)?;
    }
    let has_layout = request.is_auto() || walk.layouts.contains(request.layout);
    if !has_layout || walk.uploads.is_empty() {
        return Err("no name fits".into());
    }
    Ok(walk)
}

impl<'a> Walk<'a> {
    fn read_by_pattern(&mut self, top: Entry<'a>, pattern: &Pattern) {
        // A pattern may leave out the folders around the whole class.
        let mut folder = top;
        while let [only] = folder.children_with_work()[..]
            && top.files.iter().all(|file| self.apply_pattern(pattern, folder, file).is_none())
        {
            folder = only;
        }
        for file in top.files {
            match self.apply_pattern(pattern, folder, file) {
                Some(label) => self.uploads.push(Upload { entry: folder, file, label }),
                None => self.add_stray(file, "it does not fit --layout", file.is_work),
            }
        }
        self.layouts.insert(self.request.layout.into());
    }

    /// Returns what a file's path says, if the file is in `folder` and the rest of its path fits.
    fn apply_pattern(&self, pattern: &Pattern, folder: Entry, file: &File) -> Option<Label> {
        pattern.parse(file.path.strip_prefix(folder.folder_path()?)?, self.request.problems)
    }

    /// `fills_archive` says that the download is an archive, and that all its work is in `folder`.
    fn read_folder(&mut self, folder: ClassFolder<'a>, fills_archive: bool) -> Result<(), String> {
        // An unreadable archive of many students must not make them all `missing`.
        if let Some(cause) = folder.entry.why_unreadable() {
            return Err(cause.into());
        }
        let (uploads, mut entries) = platforms::read(folder.entry, self.request);
        let subfolders = class_folders::among(&entries, folder, self.request);
        if uploads.is_empty()
            && subfolders.is_empty()
            && let Some(wrapper) = class_folders::wrapper_in(folder, fills_archive, self.request)
        {
            return self.read_wrapper(wrapper, &entries, fills_archive);
        }

        let work_count = folder.entry.children_with_work().len();
        let mut problems_students = HashSet::new();
        for subfolder in subfolders {
            let is_for_problem = subfolder.origin.problem != folder.origin.problem;
            if is_for_problem {
                self.layouts.insert(BY_PROBLEM.into());
                problems_students.extend(self.student_names(subfolder.entry));
            }
            self.read_folder(subfolder, fills_archive && work_count == 1 && !is_for_problem)?;
            entries.retain(|entry| entry.key() != subfolder.entry.key());
        }
        self.add_uploads(uploads, folder);
        let entries = self.set_documents_aside(entries);
        let entries = self.set_other_problems_aside(entries, folder, &problems_students);
        self.read_by_student(&entries, folder, work_count)
    }

    /// Reads a folder that is around the whole class. The other `entries` beside it hold no work.
    fn read_wrapper(
        &mut self,
        wrapper: ClassFolder<'a>,
        entries: &[Entry<'a>],
        fills_archive: bool,
    ) -> Result<(), String> {
        for entry in entries.iter().filter(|entry| entry.key() != wrapper.entry.key()) {
            for file in entry.files {
                self.add_stray(file, BESIDE_SUBMISSIONS, false);
            }
        }
        let start = self.uploads.len();
        self.read_folder(wrapper, fills_archive)?;
        if self.request.is_auto() {
            doubt_lone_student(&mut self.uploads[start..], wrapper.entry.name);
        }
        Ok(())
    }

    /// Returns the entries without the documents that are no student's. A file such as `ann.pdf` is
    /// only a student's where other students have single files too.
    fn set_documents_aside(&mut self, entries: Vec<Entry<'a>>) -> Vec<Entry<'a>> {
        let has_single_files = entries
            .iter()
            .any(|entry| entry.has_work() && (entry.is_archive() || !entry.is_folder()));
        let mut kept = Vec::new();
        for entry in entries {
            let is_document = !entry.is_folder() && !entry.has_work();
            if is_document && (is_report(entry) || !has_single_files) {
                for file in entry.files {
                    self.add_stray(file, BESIDE_SUBMISSIONS, !is_report(entry));
                }
            } else {
                kept.push(entry);
            }
        }
        kept
    }

    /// Returns the entries without the folders of problems that are not being graded. Such a folder
    /// mostly holds `problems_students`, who were found in the problems' folders beside it.
    fn set_other_problems_aside(
        &mut self,
        entries: Vec<Entry<'a>>,
        folder: ClassFolder,
        problems_students: &HashSet<String>,
    ) -> Vec<Entry<'a>> {
        let are_all_problems = self.request.layout == BY_PROBLEM && folder.origin.problem.is_none();
        let mut kept = Vec::new();
        for entry in entries {
            let known_count = self.student_names(entry).intersection(problems_students).count();
            if are_all_problems || is_most(known_count, entry.children_with_work().len()) {
                let name = entry.name;
                let reason =
                    format!("the folder {name} seems to be for a problem that is not being graded");
                for file in entry.files {
                    self.add_stray(file, &reason, file.is_work);
                }
            } else {
                kept.push(entry);
            }
        }
        kept
    }

    /// Takes each of `entries` for a student. `folder` has `work_count` entries with work in all.
    fn read_by_student(
        &mut self,
        entries: &[Entry<'a>],
        folder: ClassFolder,
        work_count: usize,
    ) -> Result<(), String> {
        let problems = self.request.problems;
        let mut named_entries = match folder.origin.problem {
            // The folder says what the problem is, so no name is searched for one.
            Some(_) => by_student::read(entries, BY_PROBLEM, &[]),
            None => by_student::read(entries, BY_STUDENT, problems),
        };
        if self.request.is_auto() {
            check_names(&mut named_entries, work_count, problems)?;
        }
        for named in named_entries {
            self.add_uploads(named.uploads(), folder);
        }
        Ok(())
    }

    /// Records uploads, together with what their folder says about them.
    fn add_uploads(&mut self, uploads: Vec<Upload<'a>>, folder: ClassFolder) {
        for mut upload in uploads {
            if upload.label.layout == OJUDGE && !upload.label.assignment.is_empty() {
                self.assign_to_named_problem(&mut upload);
            }
            let origin = &mut upload.label.origin;
            origin.problem = folder.origin.problem.or(origin.problem);
            origin.is_late |= folder.origin.is_late;
            self.layouts.insert(upload.label.layout.clone());
            self.uploads.push(upload);
        }
    }

    /// In a contest's sources, the assignment is the name of the problem.
    fn assign_to_named_problem(&mut self, upload: &mut Upload<'a>) {
        let (label, problems) = (&mut upload.label, self.request.problems);
        let name = &label.assignment;
        let by_id = problems.iter().position(|problem| problem.id == *name);
        label.origin.problem = by_id.or_else(|| exact_problem(name, problems));
        if label.origin.problem.is_none() {
            let reason = format!("it is for the problem {name}, which is not being graded");
            self.other_problems.insert(name.clone());
            self.add_stray(upload.file, &reason, false);
            // A file without a name is not graded, but it still shows that its student exists.
            label.file_name.clear();
        }
    }

    fn add_stray(&mut self, file: &'a File, reason: &str, may_be_submission: bool) {
        self.strays.push(Stray { file, reason: reason.into(), may_be_submission });
    }

    /// Returns the folded names of the students that a folder would have, if it held students.
    fn student_names(&self, folder: Entry) -> HashSet<String> {
        let mut entries = folder.children_with_work();
        entries.retain(|entry| !is_program_name(entry.name, self.request.problems));
        entries.iter().map(|entry| folded(entry.stem())).collect()
    }
}

/// Marks the uploads in a wrapper if they are all one student's. Nothing then tells the wrapper of
/// `hw/ann/sum.c` from the student of `ann/project/sum.c`.
fn doubt_lone_student(uploads: &mut [Upload], wrapper_name: &str) {
    let Some(first) = uploads.first() else { return };
    let name = first.label.student.clone();
    if uploads
        .iter()
        .all(|Upload { label, .. }| label.layout == BY_STUDENT && label.student == name)
    {
        let reason = format!("the contestant may be `{wrapper_name}`, which holds only `{name}`");
        for upload in uploads {
            upload.label.doubt.get_or_insert(reason.clone());
        }
    }
}

fn is_report(document: Entry) -> bool {
    REPORT_NAMES.contains(&folded(document.stem()).as_str())
        || REPORT_EXTENSIONS.iter().any(|extension| document.name.ends_with(extension))
}
