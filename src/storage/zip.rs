//! Unpacks zip files that may be broken or malicious.

use std::collections::HashSet;
use std::fs::{self, File, Permissions};
use std::io::{self, BufReader, Read};
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::{Component, Path, PathBuf};

use encoding_rs::Encoding;
use zip::ZipArchive;

use super::{Cache, CacheArea, CacheEntry};
use crate::model::units::{GIB, show_size};
use crate::model::{Context, Data, Error, Result};

/// The longest name of one file or folder that file systems allow.
const MAX_NAME_BYTES: usize = 255;
/// No more than this is read of a symbolic link's target.
const MAX_LINK_BYTES: u64 = 4096;
/// The bit of an entry's flags which says that its name is UTF-8.
const UTF8_FLAG: u16 = 1 << 11;

/// The most that a zip or a tar may hold when it is unpacked.
#[derive(Clone, Copy)]
pub struct ZipLimits<'a> {
    pub max_files: usize,
    pub max_bytes: u64,
    /// Returns whether a folder of this name is skipped. Such a folder is created empty, and its
    /// content does not count towards the limits.
    pub skips_folder: &'a dyn Fn(&str) -> bool,
}

impl ZipLimits<'_> {
    pub const DEFAULT: Self =
        Self { max_files: 100_000, max_bytes: 2 * GIB, skips_folder: &|_| false };

    /// Given the parts of an entry's path, returns the index of the first folder that is skipped.
    pub(super) fn first_skipped_folder(&self, parts: &[String]) -> Option<usize> {
        let (_file_name, folders) = parts.split_last()?;
        folders.iter().position(|name| name != "." && name != ".." && (self.skips_folder)(name))
    }
}

/// Returns whether `path` is a file with the extension of a zip. A `.kpp` file is a zipped Kattis
/// problem package.
pub fn is_zip(path: &Path) -> bool {
    let Some(extension) = path.extension() else { return false };
    ["zip", "kpp"].iter().any(|known| extension.eq_ignore_ascii_case(known)) && path.is_file()
}

/// An open zip whose table of contents is within its limits.
pub struct Zip {
    path: PathBuf,
    archive: ZipArchive<BufReader<File>>,
    /// The path at which each entry is unpacked, in the archive's order. The path of a folder ends
    /// in `/`. An entry inside a skipped folder has the path of that folder.
    names: Vec<String>,
    /// Whether a name is neither UTF-8 nor in the encoding that was given.
    pub(super) has_undecoded_names: bool,
}

impl Zip {
    /// Opens a zip and reads only its table of contents, so that a zip that is too large is refused
    /// before anything is unpacked.
    pub fn open(path: &Path, limits: ZipLimits) -> Result<Self> {
        Self::open_with_encoding(path, limits, None)
    }

    /// Like `open`, with the encoding of the names if they are not UTF-8.
    pub(super) fn open_with_encoding(
        path: &Path,
        limits: ZipLimits,
        encoding: Option<&'static Encoding>,
    ) -> Result<Self> {
        let cannot_read = || format!("cannot read {} as a zip", path.display());
        let file = BufReader::new(File::open(path).or_invalid(cannot_read)?);
        let mut archive = ZipArchive::new(file).or_invalid(cannot_read)?;
        // Many tools write UTF-8 without saying so. A short name in another encoding can be valid
        // UTF-8 by chance, so one name that is not decides for all that do not say.
        let mut is_utf8 = true;
        for index in 0..archive.len() {
            let entry = archive.by_index_raw(index).or_invalid(cannot_read)?;
            is_utf8 &= str::from_utf8(entry.name_raw()).is_ok();
        }
        let mut has_undecoded_names = false;
        let mut names = Vec::new();
        let mut file_count = 0;
        let mut total_bytes = 0u64;
        for index in 0..archive.len() {
            let entry = archive.by_index_raw(index).or_invalid(cannot_read)?;
            let raw = entry.name_raw();
            let says_utf8 = entry.flags().as_u16() & UTF8_FLAG != 0;
            let decoded = match encoding.filter(|_| !is_utf8 && !says_utf8) {
                Some(encoding) => encoding.decode_without_bom_handling_and_without_replacement(raw),
                None => str::from_utf8(raw).ok().map(Into::into),
            };
            has_undecoded_names |= decoded.is_none();
            let parts = match decoded {
                Some(name) => split_path(&name, true),
                // This reads it as code page 437, which has a different character for each byte.
                None => split_path(&entry.name().or_invalid(cannot_read)?, false),
            };
            if let Some(skipped) = limits.first_skipped_folder(&parts) {
                names.push(parts[..=skipped].join("/") + "/");
                continue;
            }
            names.push(parts.join("/"));
            file_count += 1;
            total_bytes = total_bytes.saturating_add(entry.size());
            if file_count > limits.max_files {
                return Err(over_limit(path, &format!("{} files", limits.max_files)));
            }
        }
        if total_bytes > limits.max_bytes {
            return Err(over_limit(path, &show_size(limits.max_bytes)));
        }
        Ok(Self { path: path.into(), archive, names, has_undecoded_names })
    }

    /// Returns the path of each entry within the zip.
    pub fn names(&self) -> impl Iterator<Item = &Path> {
        self.names.iter().map(Path::new)
    }

    /// Returns whether several files have the same path. Only the last of them is left after
    /// unpacking.
    pub fn has_duplicate_names(&self) -> bool {
        let mut seen = HashSet::new();
        let mut files = self.names.iter().filter(|name| !name.ends_with('/'));
        self.archive.has_duplicate_names() || files.any(|name| !seen.insert(name))
    }

    /// Returns a folder in the cache with the zip's content, which is unpacked unless it is there
    /// already. A link that leads outside the folder is an error.
    pub fn extract_to_cache(mut self, cache: &Cache) -> Result<CacheEntry> {
        let content = Data::File { path: self.path.clone(), text: false };
        let key = format!("zip-{}", content.digest().or_invalid(|| "cannot read the zip")?);
        let subject = self.path.display().to_string();
        cache.store(CacheArea::Problems, &key, |folder| {
            self.extract(folder)
                .and_then(|()| self.require_links_stay_inside(folder))
                .map_err(|error| error.about(subject))
        })
    }

    fn require_links_stay_inside(&self, folder: &Path) -> Result<()> {
        for name in &self.names {
            let path = folder.join(name);
            if path.is_symlink() && path.canonicalize().is_ok_and(|real| !real.starts_with(folder))
            {
                return Err(Error::invalid(format!("the link `{name}` leads outside the zip")));
            }
        }
        Ok(())
    }

    /// Unpacks the zip into `folder`. Symbolic links are created wherever they lead, so the caller
    /// must check a link before following it.
    pub fn extract(&mut self, folder: &Path) -> Result<()> {
        let mut links = Vec::new();
        for (index, name) in self.names.iter().enumerate() {
            let path = make_room_for(folder, Path::new(name))?;
            if name.ends_with('/') {
                classify_write_error(fs::create_dir_all(&path), name)?;
                continue;
            }
            let mut entry = self.archive.by_index(index).or_invalid(|| cannot_unpack(name))?;
            if entry.is_symlink() {
                let mut target = String::new();
                entry
                    .take(MAX_LINK_BYTES)
                    .read_to_string(&mut target)
                    .or_invalid(|| cannot_unpack(name))?;
                links.push((target, name));
            } else {
                let size = entry.size();
                let mode = entry.unix_mode().unwrap_or(0);
                classify_write_error(write_file(&mut entry, size, &path, mode), name)?;
            }
        }
        // Links are created last, and cannot replace a folder, so no file is written through one.
        for (target, name) in links {
            classify_write_error(symlink(target, folder.join(name)), name)?;
        }
        Ok(())
    }
}

/// Splits an entry's path. Some tools on Windows write backslashes. But in Big5, GBK and Shift JIS
/// that byte can also be the second of a character, so in a name that could not be decoded it only
/// counts after ASCII.
fn split_path(name: &str, is_decoded: bool) -> Vec<String> {
    let mut parts = vec![String::new()];
    let mut previous = '/';
    for character in name.chars() {
        if character == '/' || (character == '\\' && (is_decoded || previous.is_ascii())) {
            parts.push(String::new());
        } else if let Some(part) = parts.last_mut() {
            part.push(character);
        }
        previous = character;
    }
    parts.iter().map(|part| shorten_name(part)).collect()
}

/// Returns where in `folder` the entry `name` is unpacked, and creates the folders above that.
pub(super) fn make_room_for(folder: &Path, name: &Path) -> Result<PathBuf> {
    let stays_inside = |part| matches!(part, Component::Normal(_) | Component::CurDir);
    if !name.components().all(stays_inside) {
        return Err(Error::invalid(format!("`{}` leads outside the zip", name.display())));
    }
    let parent = folder.join(name.parent().unwrap_or(name));
    classify_write_error(fs::create_dir_all(parent), &name.to_string_lossy())?;
    Ok(folder.join(name))
}

pub(super) fn over_limit(zip: &Path, limit: &str) -> Error {
    Error::invalid(format!("{} holds more than {limit}", zip.display()))
        .help("if you trust it, unpack it and name the folder")
}

fn cannot_unpack(name: &str) -> String {
    format!("cannot unpack `{name}`")
}

/// Returns a name that a file system accepts, because a zip allows longer ones. The middle of a
/// long name is replaced by a digest, which keeps different names apart and leaves the extension.
fn shorten_name(name: &str) -> String {
    if name.len() <= MAX_NAME_BYTES {
        return name.into();
    }
    let next_boundary = |at: usize| (at..).find(|&at| name.is_char_boundary(at)).unwrap_or(at);
    let start = &name[..next_boundary(160)];
    let end = &name[next_boundary(name.len() - 64)..];
    format!("{start}~{}~{end}", &blake3::hash(name.as_bytes()).to_hex()[..8])
}

/// Writes an entry to a file. The limits were checked against the sizes that the zip declares, so
/// an entry that is larger than its `declared_size` is an error.
pub(super) fn write_file(
    entry: &mut impl Read,
    declared_size: u64,
    path: &Path,
    mode: u32,
) -> io::Result<()> {
    let mut file = File::create(path)?;
    if io::copy(&mut entry.take(declared_size + 1), &mut file)? > declared_size {
        return Err(io::Error::other("it is larger than the zip says"));
    }
    // The owner can always read and write. Of the archive's permissions, only the owner's
    // permission to execute is kept.
    file.set_permissions(Permissions::from_mode((mode & 0o100) | 0o600))
}

/// Converts an error from writing the entry `name`. A full or failing disk, or a lack of file
/// descriptors, is a system error. Anything else means that the zip is invalid.
pub(super) fn classify_write_error(result: io::Result<()>, name: &str) -> Result<()> {
    let code = result.as_ref().err().and_then(io::Error::raw_os_error);
    match code {
        Some(libc::ENOSPC | libc::EDQUOT | libc::EIO | libc::EFBIG | libc::EMFILE) => {
            result.or_system_error(|| cannot_unpack(name))
        }
        _ => result.or_invalid(|| cannot_unpack(name)),
    }
}
