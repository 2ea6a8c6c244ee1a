//! Access to the files of a problem. Problems are not trusted, so every path that a problem names
//! is resolved here, and is refused if it leads outside the problem's folder. The one exception is
//! a link among a program's sources, which may lead to a source elsewhere in the same contest.

use std::io;
use std::path::{Path, PathBuf};

use globset::GlobBuilder;
use walkdir::{DirEntry, WalkDir};

use super::contest_files::{contest_file_in, problem_list_in};
use super::natural_sort::natural_order;
use crate::model::{Context, Data, Error, ProgramPath, Result, source_link};
use crate::storage::is_junk_name;

/// The most entries that one walk visits. Links between folders can make a small tree look endless.
const MAX_WALK_ENTRIES: usize = 1_000_000;
/// How many bytes at the start of a file are examined to tell whether it was saved on Windows.
const ENCODING_SAMPLE_SIZE: u64 = 4096;

/// The folder of a problem. Every `name` that its methods take is a path relative to the folder.
#[derive(Clone, Debug)]
pub struct ProblemFolder {
    root: PathBuf,
    /// The real path of the contest that the problem is in, or else `root`.
    contest: PathBuf,
}

impl ProblemFolder {
    /// Opens the folder at `path`. An empty path means the current folder.
    pub fn open(path: &Path) -> Result<Self> {
        let root = Path::new(".")
            .join(path)
            .canonicalize()
            .or_invalid(|| format!("cannot open {}", path.display()))?;
        Ok(Self { contest: root.clone(), root })
    }

    /// Finds the contest that the problem is in. That is the `unpacked_zip` if it came from one, and
    /// otherwise the nearest folder above it that has a contest's file or a list of problems.
    pub fn in_contest(mut self, unpacked_zip: Option<&Path>) -> Result<Self> {
        let is_contest =
            |folder: &&Path| contest_file_in(folder).is_some() || problem_list_in(folder).is_some();
        if let Some(contest) =
            unpacked_zip.or_else(|| self.root.ancestors().skip(1).find(is_contest))
        {
            self.contest = Self::open(contest)?.root;
        }
        Ok(self)
    }

    /// Returns the folder's real, absolute path.
    pub fn root(&self) -> &Path {
        &self.root
    }

    /// Returns the real path of a file or folder, which must exist and be inside this folder.
    pub fn resolve(&self, name: impl AsRef<Path>) -> Result<PathBuf> {
        let name = name.as_ref();
        let shown = name.display();
        match self.canonicalize(name) {
            Ok(real) if real.starts_with(&self.root) && !name.as_os_str().is_empty() => Ok(real),
            Ok(_) => Err(Error::invalid(format!("`{shown}` leads outside the problem's folder"))
                .help("move it into the folder; links must stay inside too")),
            Err(_) if self.root.join(name).is_symlink() => {
                Err(Error::invalid(format!("`{shown}` is a link that leads nowhere")))
            }
            Err(error) if error.kind() == io::ErrorKind::NotFound => {
                Err(self.not_found_error(name))
            }
            Err(error) => Err(error).or_invalid(|| format!("cannot open `{shown}`")),
        }
    }

    fn canonicalize(&self, name: &Path) -> io::Result<PathBuf> {
        self.root.join(name).canonicalize().or_else(|first_error| {
            // The path may have been typed on Windows.
            let with_slashes = name.to_string_lossy().replace('\\', "/");
            self.root.join(with_slashes).canonicalize().map_err(|_| first_error)
        })
    }

    /// Returns the error for a missing file, which suggests a similar name from the same folder.
    fn not_found_error(&self, name: &Path) -> Error {
        let siblings = self.files_under(name.parent().unwrap_or(name), 1).unwrap_or_default();
        Error::invalid(format!("`{}` does not exist", name.display())).suggest(
            &name.to_string_lossy(),
            siblings.iter().filter_map(|path| path.to_str()),
            "paths start from the problem's folder",
        )
    }

    /// Returns the real path of a regular file, which must exist.
    pub fn file(&self, name: impl AsRef<Path>) -> Result<PathBuf> {
        let name = name.as_ref();
        let path = self.resolve(name)?;
        if !path.is_file() {
            return Err(Error::invalid(format!("`{}` is not a regular file", name.display())));
        }
        Ok(path)
    }

    /// Returns the real path of a regular file, or `None` if nothing has that name.
    pub fn optional_file(&self, name: impl AsRef<Path>) -> Result<Option<PathBuf>> {
        if !self.exists(&name) {
            return Ok(None);
        }
        self.file(name).map(Some)
    }

    /// Returns the content of a file in an ICPC or Polygon package. The file is read byte for byte,
    /// unless it was saved on Windows, in which case it is decoded as text.
    pub fn package_data(&self, name: impl AsRef<Path>) -> Result<Data> {
        let path = self.file(name)?;
        let raw = Data::File { path: path.clone(), text: false };
        let start = raw.head(ENCODING_SAMPLE_SIZE).or_invalid(|| "cannot read a test")?;
        Ok(Data::File { path, text: is_windows_text(&start) })
    }

    /// Returns the program at `name`, which may include headers from anywhere in this folder.
    pub fn program(&self, name: impl AsRef<Path>) -> Result<ProgramPath> {
        Ok(ProgramPath {
            path: self.resolve(&name).or_else(|error| self.link_into_contest(name).ok_or(error))?,
            root: Some(self.root.clone()),
            contest: Some(self.contest.clone()),
            ..ProgramPath::default()
        })
    }

    /// Like `file`, for a file that one of the problem's programs is built with.
    pub fn source_file(&self, name: impl AsRef<Path>) -> Result<PathBuf> {
        self.file(&name).or_else(|error| self.link_into_contest(name).ok_or(error))
    }

    /// Returns the path of `name`, if it is a link in this folder to a source in the contest.
    fn link_into_contest(&self, name: impl AsRef<Path>) -> Option<PathBuf> {
        source_link(&self.root.join(name), &self.contest)
            .filter(|link| link.starts_with(&self.root))
    }

    /// Returns whether anything has this name, even a broken link.
    pub fn exists(&self, name: impl AsRef<Path>) -> bool {
        self.root.join(name).symlink_metadata().is_ok()
    }

    /// Returns whether `name` is a folder or a link to one.
    pub fn is_folder(&self, name: impl AsRef<Path>) -> bool {
        self.root.join(name).is_dir()
    }

    /// Returns the names in the subfolder `name`, sorted by their bytes, or nothing if there is no
    /// such folder. Hidden files, backups, Python's cache and names that start with `-` are left
    /// out.
    pub fn list(&self, name: &str) -> Result<Vec<String>> {
        if !self.is_folder(name) {
            return Ok(Vec::new());
        }
        let what_failed = || format!("cannot list `{name}`");
        let mut names = Vec::new();
        for entry in self.resolve(name)?.read_dir().or_invalid(what_failed)? {
            names.push(entry.or_invalid(what_failed)?.file_name().to_string_lossy().into_owned());
        }
        names.retain(|name| !is_junk_name(name) && !name.starts_with('-') && name != "__pycache__");
        names.sort();
        Ok(names)
    }

    /// Returns the files up to `max_depth` levels below the subfolder `base`, in natural order. The
    /// paths are relative to the problem's folder. Hidden files and backups are left out.
    ///
    /// A link that is broken, is circular or leads outside is listed like a file, and not followed.
    /// It thus causes an error only if the caller goes on to open it.
    pub fn files_under(&self, base: &Path, max_depth: usize) -> Result<Vec<PathBuf>> {
        let start = self.root.join(base);
        if !start.is_dir() {
            return Ok(Vec::new());
        }
        // The folder that the walk starts in may itself be a link that leads outside.
        self.resolve(Path::new(".").join(base))?;

        let mut walk =
            WalkDir::new(&start).min_depth(1).max_depth(max_depth).follow_links(true).into_iter();
        let mut files = Vec::new();
        let mut entry_count = 0;
        while let Some(entry) = walk.next() {
            entry_count += 1;
            if entry_count > MAX_WALK_ENTRIES {
                let message = format!("{} has more than {MAX_WALK_ENTRIES} files", start.display());
                return Err(Error::invalid(message));
            }
            let is_folder = entry.as_ref().is_ok_and(|entry| entry.file_type().is_dir());
            let path =
                visited_path(entry).or_invalid(|| format!("cannot list {}", start.display()))?;
            let is_junk = is_junk_name(&path.file_name().unwrap_or_default().to_string_lossy());
            if is_folder {
                if !is_junk && (!path.is_symlink() || self.resolve(&path).is_ok()) {
                    continue;
                }
                walk.skip_current_dir();
            }
            if !is_junk && let Ok(relative) = path.strip_prefix(&self.root) {
                files.push(relative.to_owned());
            }
        }
        files.sort_by(|a, b| {
            natural_order(a.as_os_str().as_encoded_bytes(), b.as_os_str().as_encoded_bytes())
        });
        Ok(files)
    }

    /// Returns the files that match a glob pattern, in the same form as `files_under`.
    pub fn files_matching(&self, pattern: &str) -> Result<Vec<PathBuf>> {
        let pattern = pattern.replace('\\', "/");
        let pattern = pattern.trim_start_matches("./");
        let glob = GlobBuilder::new(pattern)
            .literal_separator(true)
            .build()
            .map_err(|error| Error::invalid(error.to_string()))?
            .compile_matcher();

        // Only the part of the tree that the pattern can reach is walked.
        let first_wildcard = pattern.find(['*', '?', '[', '{']).unwrap_or(pattern.len());
        let base_length = pattern[..first_wildcard].rfind('/').map_or(0, |slash| slash + 1);
        let (base, rest) = pattern.split_at(base_length);
        let max_depth = if pattern.contains("**") { usize::MAX } else { rest.split('/').count() };

        let mut files = self.files_under(base.as_ref(), max_depth)?;
        files.retain(|file| glob.is_match(file));
        Ok(files)
    }
}

/// Returns the path that a walk has reached. A link that the walk could not follow is not an error.
fn visited_path(entry: Result<DirEntry, walkdir::Error>) -> Result<PathBuf, walkdir::Error> {
    match entry {
        Ok(entry) => Ok(entry.into_path()),
        Err(error) => match error.path() {
            Some(link) if link.is_symlink() => Ok(link.to_owned()),
            _ => Err(error),
        },
    }
}

/// Returns whether the first bytes of a file show that it is text with a byte order mark, or text
/// in which every line ends in CRLF.
fn is_windows_text(start: &[u8]) -> bool {
    let is_utf16 = matches!(start, [0xff, 0xfe, _, 0, ..] | [0xfe, 0xff, 0, ..] | [0xff, 0xfe]);
    if is_utf16 {
        return true;
    }
    let is_binary = start.contains(&0);
    if is_binary {
        return false;
    }
    let has_utf8_bom = start.starts_with(b"\xef\xbb\xbf");
    let line_count = start.iter().filter(|&&byte| byte == b'\n').count();
    let crlf_count = start.windows(2).filter(|&pair| pair == b"\r\n").count();
    has_utf8_bom || (line_count > 0 && crlf_count == line_count)
}
