//! Lists the files that were handed in, including those inside zips.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::{fs, io};

use walkdir::{FileType, WalkDir};

use super::platforms::parse_moodle;
use super::problem_names::exact_problem;
use super::request::DownloadRequest;
use super::ungraded::Ungraded;
use crate::language::script_interpreter;
use crate::model::units::MIB;
use crate::model::{Context, Data, Error, Result, printable};
use crate::storage::is_junk_name;
use crate::storage::zip::{Zip, ZipLimits, is_zip};
use crate::submission::is_build_folder;

/// The limits for a download that is itself a zip.
const CLASS_ZIP_LIMITS: ZipLimits =
    ZipLimits { skips_folder: &is_junk_or_library, ..ZipLimits::DEFAULT };
/// The limits for a zip inside the download, which is usually one student's.
const INNER_ZIP_LIMITS: ZipLimits =
    ZipLimits { max_files: 10_000, max_bytes: 128 * MIB, ..CLASS_ZIP_LIMITS };
/// How deeply zips may be nested inside the download.
const MAX_ZIP_NESTING: usize = 3;
/// These folders are skipped like those of build products. They hold other people's code, and a lot
/// of it.
const LIBRARY_FOLDERS: [&str; 2] = ["node_modules", "site-packages"];

/// Everything that was handed in.
pub struct Inventory {
    pub files: Vec<DownloadedFile>,
    /// Whether the whole download is one zip.
    pub is_zipped: bool,
    /// The files that were skipped before any student was known.
    pub ungraded: Vec<Ungraded>,
}

/// One file of the download. A folder whose files are not listed, because it is empty or skipped,
/// is also recorded in this form.
#[derive(Clone)]
pub struct DownloadedFile {
    pub path: DownloadPath,
    pub content: FileContent,
    /// Whether the file is a source or a script.
    pub is_program: bool,
}

#[derive(Clone)]
pub enum FileContent {
    /// The file can be read at this path.
    OnDisk(PathBuf),
    /// The file cannot be graded, for this reason.
    Unusable(String),
    /// An empty folder is kept because it shows that its student exists.
    EmptyFolder,
}

/// A path from the top of the download, which may lead through zips. The default is the top itself.
#[derive(Clone, Default)]
pub struct DownloadPath {
    /// The names along the path. A zip on the path counts as a folder, and has no extension here.
    pub parts: Vec<String>,
    /// The path as reports show it to the teacher, in which zips keep their extensions.
    pub label: String,
    /// The indexes of the parts that are zips.
    pub zip_depths: Vec<usize>,
}

impl DownloadPath {
    fn join(&self, parts: &[String]) -> Self {
        let separator = if self.parts.is_empty() { "" } else { "/" };
        Self {
            parts: [&self.parts, parts].concat(),
            label: format!("{}{separator}{}", self.label, parts.join("/")),
            zip_depths: self.zip_depths.clone(),
        }
    }

    /// Given the path of a zip, returns the path of the folder that stands for its content.
    fn inside_zip(&self) -> Self {
        let mut inside = self.clone();
        if let Some(name) = inside.parts.last_mut() {
            name.truncate(name.len() - ".zip".len());
        }
        inside.zip_depths.push(self.parts.len() - 1);
        inside
    }
}

/// Lists the files of a download. Zips are unpacked into the request's scratch folder.
pub fn list_files(request: &DownloadRequest) -> Result<Inventory> {
    let submissions = request.submissions;
    let cannot_open = || format!("cannot open {}", submissions.display());
    let is_zipped = !submissions.metadata().or_invalid(cannot_open)?.is_dir();
    let mut lister = FileLister { request, files: Vec::new(), ungraded: Vec::new() };
    let folder = if is_zipped {
        lister.unpack(submissions, &name_as_text(submissions.as_os_str()), CLASS_ZIP_LIMITS)?
    } else {
        submissions.canonicalize().or_invalid(cannot_open)?
    };
    lister.list_folder(&folder, &DownloadPath::default())?;
    Ok(Inventory { files: lister.files, is_zipped, ungraded: lister.ungraded })
}

/// Walks through a download, and collects what it finds.
struct FileLister<'a> {
    request: &'a DownloadRequest<'a>,
    files: Vec<DownloadedFile>,
    ungraded: Vec<Ungraded>,
}

impl FileLister<'_> {
    /// Lists everything below `folder`, which is the top of the download or an unpacked zip.
    /// `base` is the path of that folder within the download.
    fn list_folder(&mut self, folder: &Path, base: &DownloadPath) -> Result<()> {
        let mut walk = WalkDir::new(folder).min_depth(1).sort_by_file_name().into_iter();
        while let Some(entry) = walk.next() {
            let on_disk = match &entry {
                Ok(entry) => entry.path().to_owned(),
                Err(error) => error.path().unwrap_or(folder).to_owned(),
            };
            let relative = on_disk.strip_prefix(folder).unwrap_or(&on_disk);
            let parts: Vec<String> = relative.iter().map(name_as_text).collect();
            let Some(name) = parts.last() else {
                // An entry without a name is an error about `folder` itself.
                return entry.map(drop).or_invalid(|| format!("cannot list {}", folder.display()));
            };
            let path = base.join(&parts);
            let is_folder = entry.as_ref().is_ok_and(|entry| entry.file_type().is_dir());

            let is_excluded =
                base.zip_depths.is_empty() && self.request.excluded.contains(&on_disk);
            if is_junk(name) || is_excluded {
                if is_folder {
                    walk.skip_current_dir();
                } else if self.is_hidden_source(name) {
                    self.ungraded.push(Ungraded::without_owner(&path.label, "it is a hidden file"));
                }
                continue;
            }
            // At the top of the download, a name such as `target` may be a student's.
            let is_at_top = path.parts.len() == 1;
            if is_folder && !is_at_top && self.is_library_or_build_folder(name, &on_disk) {
                walk.skip_current_dir();
                self.add_unusable(path, "it is a folder of libraries or build products");
                continue;
            }
            match entry {
                Ok(entry) => self.add_entry(path, on_disk, entry.file_type())?,
                Err(error) => {
                    let reason = format!("it cannot be read: {}", io::Error::from(error).kind());
                    self.add_unusable(path, &reason);
                }
            }
        }
        Ok(())
    }

    /// Records one entry of the walk that is not skipped.
    fn add_entry(
        &mut self,
        path: DownloadPath,
        on_disk: PathBuf,
        file_type: FileType,
    ) -> Result<()> {
        if file_type.is_dir() {
            // If the folder has content, the walk comes to that next.
            if !has_content(&on_disk) {
                let content = FileContent::EmptyFolder;
                self.files.push(DownloadedFile { path, content, is_program: false });
            }
        } else if !file_type.is_file() {
            self.add_unusable(path, "it is a link or a device, not a file");
        } else if is_zip(&on_disk) {
            self.add_zip(path, &on_disk)?;
        } else {
            let is_program = self.is_source_or_script(&on_disk);
            let content = FileContent::OnDisk(on_disk);
            self.files.push(DownloadedFile { path, content, is_program });
        }
        Ok(())
    }

    /// Lists the files in a zip. A bad zip is recorded as unusable, so that the rest of the class
    /// is still graded.
    fn add_zip(&mut self, path: DownloadPath, on_disk: &Path) -> Result<()> {
        if path.zip_depths.len() == MAX_ZIP_NESTING {
            self.add_unusable(path, "it is a zip inside too many others");
            return Ok(());
        }
        let problems = self.request.problems;
        let skips_folder = |name: &str| {
            is_junk_or_library(name)
                || (is_build_folder(name) && exact_problem(name, problems).is_none())
        };
        let limits = ZipLimits { skips_folder: &skips_folder, ..INNER_ZIP_LIMITS };
        match self.unpack(on_disk, &path.label, limits) {
            Ok(folder) if has_content(&folder) => self.list_folder(&folder, &path.inside_zip())?,
            Ok(_) => self.add_unusable(path, "the zip is empty"),
            Err(Error::Invalid(cause)) => {
                // The path on disk may be a temporary one, and the report names the zip anyway.
                let reason = cause.message.replace(&*on_disk.to_string_lossy(), "it");
                self.add_unusable(path, &reason);
            }
            Err(error) => return Err(error),
        }
        Ok(())
    }

    fn add_unusable(&mut self, path: DownloadPath, reason: &str) {
        let content = FileContent::Unusable(reason.into());
        self.files.push(DownloadedFile { path, content, is_program: false });
    }

    /// Unpacks a zip into a new folder, and returns that folder. `label` names the zip in reports.
    fn unpack(&mut self, zip: &Path, label: &str, limits: ZipLimits) -> Result<PathBuf> {
        let mut zip = Zip::open(zip, limits)?;
        let folder = tempfile::tempdir_in(self.request.scratch)
            .or_system_error(|| "cannot create a folder to unpack in")?;
        zip.extract(folder.path())?;
        if zip.has_duplicate_names() {
            let reason = "some of its files share a name, and only the last of each was read";
            self.ungraded.push(Ungraded::without_owner(label, reason));
        }
        Ok(folder.keep())
    }

    /// Returns whether a file is a source whose name starts with a dot. The files that macOS and
    /// editors put beside a source, `._a.c` and `.#a.c`, do not count.
    fn is_hidden_source(&self, name: &str) -> bool {
        let is_hidden = name.strip_prefix('.').is_some_and(|rest| !rest.starts_with(['_', '#']));
        is_hidden && self.request.languages.by_extension(name.as_ref()).is_some()
    }

    /// Returns whether a folder holds libraries, build products or a Python virtual environment.
    /// A folder that is named after a problem is never taken for one of those.
    fn is_library_or_build_folder(&self, name: &str, on_disk: &Path) -> bool {
        let looks_like_one = is_build_folder(name)
            || LIBRARY_FOLDERS.contains(&name)
            || on_disk.join("pyvenv.cfg").exists();
        looks_like_one && exact_problem(name, self.request.problems).is_none()
    }

    fn is_source_or_script(&self, on_disk: &Path) -> bool {
        let content = Data::File { path: on_disk.into(), text: false };
        self.request.languages.by_extension(on_disk).is_some()
            || script_interpreter(on_disk, &content).is_some()
    }
}

/// Returns a file name as text. Invalid UTF-8 is escaped and not replaced, so that different names
/// stay different.
fn name_as_text(name: &OsStr) -> String {
    match name.to_str() {
        Some(text) => text.into(),
        None => printable(name.as_encoded_bytes()),
    }
}

/// Returns whether a file or a folder of this name is no student's work. This is `is_junk_name`,
/// with exceptions for the names of students that only look like junk.
fn is_junk(name: &str) -> bool {
    if name == "__pycache__" {
        return true;
    }
    // Moodle's folder for a student is never junk, but the `._` file that macOS puts beside it is.
    let is_moodle_folder = parse_moodle(name).is_some_and(|parsed| parsed.file_name.is_empty());
    if is_moodle_folder && !name.starts_with("._") {
        return false;
    }
    // A person who has only one name is often enrolled with a dot for the other.
    if let Some(rest) = name.strip_prefix(". ") {
        return is_junk_name(rest);
    }
    // `#1 fan.cpp` is a student's file, while `#a.cpp#` is an editor's.
    if let Some(rest) = name.strip_prefix('#')
        && !name.ends_with('#')
    {
        return is_junk_name(rest);
    }
    is_junk_name(name)
}

fn is_junk_or_library(folder_name: &str) -> bool {
    is_junk(folder_name) || LIBRARY_FOLDERS.contains(&folder_name)
}

/// Returns whether a folder holds anything but junk. A folder that cannot be read counts as having
/// content, so that the walk enters it and reports the error.
fn has_content(folder: &Path) -> bool {
    let Ok(entries) = fs::read_dir(folder) else { return true };
    entries.flatten().any(|entry| !is_junk(&entry.file_name().to_string_lossy()))
}
