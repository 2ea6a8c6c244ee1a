//! A problem's folder. Every path that a problem names goes through here, and stays inside.

use std::cmp::Ordering;
use std::io;
use std::path::{Path, PathBuf};

use globset::GlobBuilder;
use walkdir::WalkDir;

use super::pairing::answer_paths;
use crate::model::{Context, Data, Error, ProgramPath, Result};
use crate::storage::is_junk_name;

/// Links between folders can make a small tree endless.
const MOST_ENTRIES: usize = 1_000_000;

#[derive(Clone, Debug)]
pub struct Folder {
    root: PathBuf,
}

impl Folder {
    pub fn new(path: &Path) -> Result<Self> {
        let root = Path::new(".").join(path).canonicalize();
        Ok(Self { root: root.or_invalid(|| format!("cannot open {}", path.display()))? })
    }

    pub fn root(&self) -> &Path {
        &self.root
    }

    /// The real path of something that exists in the folder.
    pub fn resolve(&self, name: impl AsRef<Path>) -> Result<PathBuf> {
        let name = name.as_ref();
        let shown = name.display();
        let real = self.root.join(name).canonicalize().or_else(|error| {
            // A path typed on Windows.
            self.root
                .join(name.to_string_lossy().replace('\\', "/"))
                .canonicalize()
                .map_err(|_| error)
        });
        match real {
            Ok(real) if real.starts_with(&self.root) && !name.as_os_str().is_empty() => Ok(real),
            Ok(_) => Err(Error::invalid(format!("`{shown}` leads outside the problem's folder"))
                .help("move it into the folder; links must stay inside too")),
            Err(_) if self.root.join(name).is_symlink() => {
                Err(Error::invalid(format!("`{shown}` is a link that leads nowhere")))
            }
            Err(error) if error.kind() == io::ErrorKind::NotFound => {
                let beside = self.files_under(name.parent().unwrap_or(name), 1).unwrap_or_default();
                let beside = beside.iter().filter_map(|path| path.to_str());
                let fallback = "paths start from the problem's folder";
                Err(Error::invalid(format!("`{shown}` does not exist")).suggest(
                    &name.to_string_lossy(),
                    beside,
                    fallback,
                ))
            }
            Err(error) => Err(error).or_invalid(|| format!("cannot open `{shown}`")),
        }
    }

    pub fn file(&self, name: impl AsRef<Path>) -> Result<PathBuf> {
        let path = self.resolve(&name)?;
        if !path.is_file() {
            return Err(Error::invalid(format!(
                "`{}` is not a regular file",
                name.as_ref().display()
            )));
        }
        Ok(path)
    }

    /// Like `file`, for one that need not exist.
    pub fn optional_file(&self, name: impl AsRef<Path>) -> Result<Option<PathBuf>> {
        self.has(&name).then(|| self.file(name)).transpose()
    }

    /// A file of another tool's, to be read byte for byte unless it was saved on Windows.
    pub fn data(&self, name: impl AsRef<Path>) -> Result<Data> {
        let path = self.file(name)?;
        let start = Data::File { path: path.clone(), text: false }.head(1 << 12);
        let text = is_windows_text(&start.or_invalid(|| "cannot read a test")?);
        Ok(Data::File { path, text })
    }

    /// A program that may bring along headers from anywhere in the folder.
    pub fn program(&self, name: impl AsRef<Path>) -> Result<ProgramPath> {
        Ok(ProgramPath {
            path: self.resolve(name)?,
            root: Some(self.root.clone()),
            ..ProgramPath::default()
        })
    }

    pub fn has(&self, name: impl AsRef<Path>) -> bool {
        self.root.join(name).symlink_metadata().is_ok()
    }

    pub fn has_folder(&self, name: impl AsRef<Path>) -> bool {
        self.root.join(name).is_dir()
    }

    /// The names in a folder, if there is one, in the order of their bytes and without litter.
    pub fn list(&self, name: &str) -> Result<Vec<String>> {
        if !self.has_folder(name) {
            return Ok(Vec::new());
        }
        let listing = || format!("cannot list `{name}`");
        let mut names = Vec::new();
        for entry in self.resolve(name)?.read_dir().or_invalid(listing)? {
            names.push(entry.or_invalid(listing)?.file_name().to_string_lossy().into_owned());
        }
        names.retain(|name| !is_junk_name(name) && !name.starts_with('-') && name != "__pycache__");
        names.sort();
        Ok(names)
    }

    /// The files up to `depth` levels below `base`, named from the root, in natural order. Hidden
    /// files and backups are left out.
    pub fn files_under(&self, base: &Path, depth: usize) -> Result<Vec<PathBuf>> {
        let start = self.root.join(base);
        if !start.is_dir() {
            return Ok(Vec::new());
        }
        self.resolve(Path::new(".").join(base))?;
        let mut walk =
            WalkDir::new(&start).min_depth(1).max_depth(depth).follow_links(true).into_iter();
        let (mut files, mut entries) = (Vec::new(), 0..MOST_ENTRIES);
        while let Some(entry) = walk.next() {
            entries.next().ok_or_else(|| {
                Error::invalid(format!("{} has more than {MOST_ENTRIES} files", start.display()))
            })?;
            let (path, is_folder) = match entry {
                Ok(entry) => (entry.path().to_owned(), entry.file_type().is_dir()),
                // A link that leads nowhere, or in a circle, is an error for whoever uses it.
                Err(error) => match error.path().filter(|path| path.is_symlink()) {
                    Some(link) => (link.to_owned(), false),
                    None => {
                        return Err(error)
                            .or_invalid(|| format!("cannot list {}", start.display()));
                    }
                },
            };
            let is_wanted = !is_junk_name(&path.file_name().unwrap_or_default().to_string_lossy());
            let is_entered =
                is_folder && is_wanted && (!path.is_symlink() || self.resolve(&path).is_ok());
            if is_folder && !is_entered {
                walk.skip_current_dir();
            }
            if is_wanted && !is_entered {
                files.extend(path.strip_prefix(&self.root).map(Path::to_owned));
            }
        }
        files.sort_by(|a, b| {
            natural_order(a.as_os_str().as_encoded_bytes(), b.as_os_str().as_encoded_bytes())
        });
        Ok(files)
    }

    pub fn matching(&self, pattern: &str) -> Result<Vec<PathBuf>> {
        let pattern = pattern.replace('\\', "/");
        let pattern = pattern.trim_start_matches("./");
        let glob = GlobBuilder::new(pattern).literal_separator(true).build();
        let glob = glob.map_err(|error| Error::invalid(error.to_string()))?.compile_matcher();
        let literal = &pattern[..pattern.find(['*', '?', '[', '{']).unwrap_or(pattern.len())];
        let base = &literal[..literal.rfind('/').map_or(0, |slash| slash + 1)];
        let depth = if pattern.contains("**") {
            usize::MAX
        } else {
            pattern[base.len()..].split('/').count()
        };
        let mut files = self.files_under(base.as_ref(), depth)?;
        files.retain(|file| glob.is_match(file));
        Ok(files)
    }

    /// The answer file beside `input`.
    pub fn answer_for(&self, input: &Path) -> Result<Option<PathBuf>> {
        answer_paths(input)
            .into_iter()
            .find_map(|path| self.optional_file(path).transpose())
            .transpose()
    }
}

/// Whether a file that starts so has a BOM, or is text whose every line ends in CRLF.
fn is_windows_text(start: &[u8]) -> bool {
    let lines =
        || start.split_inclusive(|&byte| byte == b'\n').filter(|line| line.ends_with(b"\n"));
    let is_utf16 = matches!(start, [0xff, 0xfe, _, 0, ..] | [0xfe, 0xff, 0, ..] | [0xff, 0xfe]);
    let has_crlf = lines().count() > 0 && lines().all(|line| line.ends_with(b"\r\n"));
    is_utf16 || !start.contains(&0) && (has_crlf || start.starts_with(b"\xef\xbb\xbf"))
}

/// Orders runs of digits by their value, so that 2 comes before 10.
pub fn natural_order(left: &[u8], right: &[u8]) -> Ordering {
    fn pieces(name: &[u8]) -> impl Iterator<Item = (u8, usize, &[u8])> {
        name.chunk_by(|a, b| a.is_ascii_digit() && b.is_ascii_digit()).map(|piece| match piece[0] {
            b'0'..=b'9' => {
                let value = &piece[piece.iter().take_while(|&&digit| digit == b'0').count()..];
                (b'0', value.len(), value)
            }
            other => (other, 0, piece),
        })
    }
    pieces(left).cmp(pieces(right)).then_with(|| left.cmp(right))
}
