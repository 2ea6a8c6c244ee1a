//! Lists the files that were handed in, including those inside archives.

use std::collections::HashSet;
use std::path::Path;

use walkdir::WalkDir;

use super::entry::{Content, File};
use super::problem_names::exact_problem;
use super::request::DownloadRequest;
use super::ungraded::Ungraded;
use crate::language::script_interpreter;
use crate::model::units::MIB;
use crate::model::{Context, Data, Error, Result};
use crate::storage::zip::ZipLimits;
use crate::storage::{archive_stem, decode_name, is_junk_name, unpack_archive};
use crate::submission::is_build_folder;
use crate::submission::names::{ProblemNames, split_copy_number};

/// How deeply archives may be nested inside the download.
const MAX_NESTING: usize = 3;
/// These folders are skipped like those of build products. They hold a lot of other people's code.
const LIBRARY_FOLDERS: [&str; 2] = ["node_modules", "site-packages"];

pub struct Inventory<'a> {
    request: &'a DownloadRequest<'a>,
    /// They are sorted so that the files of each folder are together.
    pub files: Vec<File>,
    /// The files that were skipped before any student was known.
    pub ungraded: Vec<Ungraded>,
    pub warnings: Vec<String>,
}

/// Lists the files of a download. Archives are unpacked into the request's temporary folder.
pub fn list_files<'a>(request: &'a DownloadRequest) -> Result<Inventory<'a>> {
    let path = request.submissions;
    let real_path = path.canonicalize().or_invalid(|| format!("cannot open {}", path.display()))?;
    let mut inventory =
        Inventory { request, files: Vec::new(), ungraded: Vec::new(), warnings: Vec::new() };
    let top = File { display_name: path.display().to_string(), ..File::default() };
    if real_path.is_dir() {
        inventory.list_folder(&real_path, &top, 0)?;
    } else {
        let skips_folder = &|name: &str| is_junk(name) || LIBRARY_FOLDERS.contains(&name);
        inventory.list_archive(path, top, ZipLimits { skips_folder, ..ZipLimits::DEFAULT }, 0)?;
    }
    inventory.remove_text_extensions();
    inventory.files.sort_by(|a, b| a.path.cmp(&b.path));
    Ok(inventory)
}

impl Inventory<'_> {
    /// Lists everything below `folder`, which is where `base` is on disk. It is inside `nesting`
    /// archives.
    fn list_folder(&mut self, folder: &Path, base: &File, nesting: usize) -> Result<()> {
        let mut walk = WalkDir::new(folder).min_depth(1).sort_by_file_name().into_iter();
        while let Some(entry) = walk.next() {
            let entry = match entry {
                Ok(entry) => entry,
                Err(error) => {
                    self.add_unlisted(error, folder, base)?;
                    continue;
                }
            };
            let on_disk = entry.path();
            let file = self.file_at(on_disk, folder, base);
            let is_folder = entry.file_type().is_dir();
            if is_junk(file.name()) || self.request.excluded.iter().any(|path| path == on_disk) {
                self.report_if_hidden_source(&file);
                if is_folder {
                    walk.skip_current_dir();
                }
            } else if !is_folder {
                self.add_file(file, on_disk, nesting)?;
            } else if self.is_library(&file, on_disk) {
                let reason = "it is a folder of libraries or build products";
                self.files.push(File { content: Content::Unusable(reason.into()), ..file });
                walk.skip_current_dir();
            } else if is_empty(on_disk) {
                self.files.push(File { path: format!("{}/", file.path), ..file });
            }
        }
        Ok(())
    }

    /// Returns the file for a path below `folder`, which is where `base` is on disk.
    fn file_at(&mut self, on_disk: &Path, folder: &Path, base: &File) -> File {
        let relative = on_disk.strip_prefix(folder).unwrap_or(on_disk);
        let (relative, is_decoded) = decode_name(relative, self.request.encoding);
        let file = base.join(&relative);
        if !is_decoded {
            self.warn_of_encoding(&file);
        }
        file
    }

    /// Records something below `folder` that cannot be listed. It is an error if `folder` cannot.
    fn add_unlisted(&mut self, error: walkdir::Error, folder: &Path, base: &File) -> Result<()> {
        let Some(on_disk) = error.path().filter(|path| *path != folder) else {
            return Err(error).or_invalid(|| format!("cannot list {}", folder.display()));
        };
        let file = self.file_at(on_disk, folder, base);
        let cause = std::io::Error::from(error).kind();
        self.files.push(file.unreadable(&format!("it cannot be read: {cause}")));
        Ok(())
    }

    fn report_if_hidden_source(&mut self, file: &File) {
        let name = file.name();
        // macOS and editors put `._a.c` and `.#a.c` beside a source.
        let is_hidden = name.starts_with('.') && !name[1..].starts_with(['_', '#']);
        if is_hidden && self.request.is_source(name.as_ref()) {
            self.ungraded.push(Ungraded::new(&file.display_name, None, "it is a hidden file"));
        }
    }

    fn is_library(&self, folder: &File, on_disk: &Path) -> bool {
        // At the top of the download, a name such as `target` may be a student's.
        let is_at_top = !folder.path.contains('/');
        let is_python_environment = on_disk.join("pyvenv.cfg").exists();
        !is_at_top
            && (is_python_environment || is_skipped_folder(folder.name(), self.request.problems))
    }

    fn add_file(&mut self, file: File, on_disk: &Path, nesting: usize) -> Result<()> {
        if on_disk.is_symlink() || !on_disk.is_file() {
            self.files.push(file.unreadable("it is a link or a device, not a file"));
        } else if let Some(stem) = archive_stem(&file.path) {
            self.add_archive(File { path: format!("{stem}/"), ..file }, on_disk, nesting)?;
        } else {
            let content = Data::File { path: on_disk.into(), text: false };
            let is_work =
                self.request.is_source(on_disk) || script_interpreter(on_disk, &content).is_some();
            self.files.push(File { content: Content::Readable(content), is_work, ..file });
        }
        Ok(())
    }

    /// An archive that cannot be read is recorded, so that the rest of the class is still graded.
    fn add_archive(&mut self, archive: File, on_disk: &Path, nesting: usize) -> Result<()> {
        let problems = self.request.problems;
        let skips_folder = &|name: &str| is_junk(name) || is_skipped_folder(name, problems);
        let limits = ZipLimits { max_files: 10_000, max_bytes: 128 * MIB, skips_folder };
        match self.list_archive(on_disk, archive.clone(), limits, nesting + 1) {
            Err(Error::Invalid(cause)) => {
                // The path on disk may be a temporary one, and the report names the file.
                let reason = cause.message.replace(&*on_disk.to_string_lossy(), "it");
                self.files.push(archive.unreadable(&reason));
                Ok(())
            }
            other => other,
        }
    }

    fn list_archive(
        &mut self,
        path: &Path,
        mut base: File,
        limits: ZipLimits,
        nesting: usize,
    ) -> Result<()> {
        if nesting > MAX_NESTING {
            return Err(Error::invalid("it is an archive inside too many others"));
        }
        let folder = tempfile::tempdir_in(self.request.temporary_folder)
            .or_system_error(|| "cannot create a folder to unpack in")?;
        let unpacked = unpack_archive(path, folder.path(), limits, self.request.encoding)?;
        if is_empty(folder.path()) {
            return Err(Error::invalid(format!("{} is empty", path.display())));
        }
        if unpacked.has_duplicate_names {
            let reason = "some of its files share a name, and only the last of each was read";
            self.ungraded.push(Ungraded::new(&base.display_name, None, reason));
            base.doubt = Some(format!("{}: {reason}", base.display_name));
        }
        if unpacked.has_undecoded_names {
            self.warn_of_encoding(&base);
        }
        self.list_folder(&folder.keep(), &base, nesting)
    }

    /// Notepad and browsers save `sum.py` as `sum.py.txt`. Such a file gets the name that was meant,
    /// unless another file has that name.
    fn remove_text_extensions(&mut self) {
        let mut paths: HashSet<String> = self.files.iter().map(|file| file.path.clone()).collect();
        for file in &mut self.files {
            if let Some(path) = without_text_extension(&file.path)
                && self.request.is_source(path.as_ref())
                && paths.insert(path.clone())
            {
                file.path = path;
                file.is_work = true;
            }
        }
    }

    /// Only the first file whose name is not UTF-8 gets a warning.
    fn warn_of_encoding(&mut self, File { display_name, .. }: &File) {
        if self.warnings.is_empty() {
            let advice = "give the right encoding with --encoding, such as gbk or big5";
            self.warnings.push(format!("{display_name}: a file name is not UTF-8; {advice}"));
        }
    }
}

/// Returns `a.py` for `a.py.txt`, and `a (2).py` for its copy `a.py (2).txt`.
fn without_text_extension(path: &str) -> Option<String> {
    let (stem, extension) = path.rsplit_once('.')?;
    let (original, _) = split_copy_number(stem);
    let (start, own_extension) = original.rsplit_once('.')?;
    let copy_number = &stem[original.len()..];
    let is_added = extension.eq_ignore_ascii_case("txt") && !stem[start.len()..].contains('/');
    is_added.then(|| format!("{start}{copy_number}.{own_extension}"))
}

/// A folder that is named after a problem is never taken for one of libraries or build products.
fn is_skipped_folder(name: &str, problems: &[ProblemNames]) -> bool {
    (is_build_folder(name) || LIBRARY_FOLDERS.contains(&name))
        && exact_problem(name, problems).is_none()
}

fn is_empty(folder: &Path) -> bool {
    let Ok(entries) = folder.read_dir() else { return false };
    entries.flatten().all(|entry| is_junk(&entry.file_name().to_string_lossy()))
}

/// Returns whether a file or a folder of this name is no student's work. This is `is_junk_name`,
/// with exceptions for the names of students that only look like junk.
fn is_junk(name: &str) -> bool {
    // Moodle's folder for a student is never junk, but the `._` file that macOS puts beside it is.
    if name.trim_end_matches('_').ends_with("_assignsubmission_file") {
        return name.starts_with("._");
    }
    // A person who has only one name is often enrolled with a dot for the other. `#1 fan.cpp` is a
    // student's file, while `#a.cpp#` is an editor's.
    if let Some(rest) = name.strip_prefix(". ") {
        return is_junk_name(rest);
    }
    if name.starts_with('#') && !name.ends_with('#') {
        return is_junk_name(&name[1..]);
    }
    name == "__pycache__" || is_junk_name(name)
}
