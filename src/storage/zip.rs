//! Unpacks zip files that may be broken or malicious.

use std::collections::HashSet;
use std::fs::{self, File, Permissions};
use std::io::{self, BufReader, Read};
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::{Component, Path, PathBuf};

use zip::ZipArchive;

use super::{Cache, CacheArea, CacheEntry};
use crate::model::units::{GIB, show_size};
use crate::model::{Context, Data, Error, Result};

/// The longest name of one file or folder that file systems allow.
const MAX_NAME_BYTES: usize = 255;
/// No more than this is read of a symbolic link's target.
const MAX_LINK_BYTES: u64 = 4096;

/// The most that a zip may hold when it is unpacked.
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
    fn first_skipped_folder(&self, parts: &[String]) -> Option<usize> {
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
}

impl Zip {
    /// Opens a zip and reads only its table of contents, so that a zip that is too large is refused
    /// before anything is unpacked.
    pub fn open(path: &Path, limits: ZipLimits) -> Result<Self> {
        let cannot_read = || format!("cannot read {} as a zip", path.display());
        let file = BufReader::new(File::open(path).or_invalid(cannot_read)?);
        let mut archive = ZipArchive::new(file).or_invalid(cannot_read)?;
        let mut names = Vec::new();
        let mut file_count = 0;
        let mut total_bytes = 0u64;
        for index in 0..archive.len() {
            let entry = archive.by_index_raw(index).or_invalid(cannot_read)?;
            // Many tools write UTF-8 without saying so, and some on Windows write backslashes.
            let name = match str::from_utf8(entry.name_raw()) {
                Ok(name) => name.into(),
                Err(_) => entry.name().or_invalid(cannot_read)?,
            };
            let parts: Vec<String> = name.split(['/', '\\']).map(shorten_name).collect();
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
        Ok(Self { path: path.into(), archive, names })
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
            let stays_inside = |part| matches!(part, Component::Normal(_) | Component::CurDir);
            if !Path::new(name).components().all(stays_inside) {
                return Err(Error::invalid(format!("`{name}` leads outside the zip")));
            }
            let path = folder.join(name);
            if name.ends_with('/') {
                classify_write_error(fs::create_dir_all(&path), name)?;
                continue;
            }
            classify_write_error(fs::create_dir_all(path.parent().unwrap_or(folder)), name)?;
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
                // The owner can always read and write. Of the zip's permissions, only the owner's
                // permission to execute is kept.
                let mode = (entry.unix_mode().unwrap_or(0) & 0o100) | 0o600;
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

fn over_limit(zip: &Path, limit: &str) -> Error {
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
fn write_file(entry: &mut impl Read, declared_size: u64, path: &Path, mode: u32) -> io::Result<()> {
    let mut file = File::create(path)?;
    if io::copy(&mut entry.take(declared_size + 1), &mut file)? > declared_size {
        return Err(io::Error::other("it is larger than the zip says"));
    }
    file.set_permissions(Permissions::from_mode(mode))
}

/// Converts an error from writing the entry `name`. A full or failing disk, or a lack of file
/// descriptors, is a system error. Anything else means that the zip is invalid.
fn classify_write_error(result: io::Result<()>, name: &str) -> Result<()> {
    let code = result.as_ref().err().and_then(io::Error::raw_os_error);
    match code {
        Some(libc::ENOSPC | libc::EDQUOT | libc::EIO | libc::EFBIG | libc::EMFILE) => {
            result.or_system_error(|| cannot_unpack(name))
        }
        _ => result.or_invalid(|| cannot_unpack(name)),
    }
}
