//! Unpacks zip files that nobody has checked.

use std::collections::HashSet;
use std::fs::{self, File, Permissions};
use std::io::{self, BufReader, Read};
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::{Component, Path, PathBuf};

use zip::ZipArchive;

use super::{Cache, CacheArea, CacheEntry};
use crate::model::units::{GIB, show_size};
use crate::model::{Context, Data, Error, Result};

const LONGEST_NAME: usize = 255;
const LONGEST_LINK: u64 = 4096;

/// The most that a zip may hold, once unpacked.
#[derive(Clone, Copy)]
pub struct Capacity<'a> {
    pub files: usize,
    pub bytes: u64,
    /// A folder of such a name is left empty, and what it holds does not count.
    pub spares: &'a dyn Fn(&str) -> bool,
}

impl Capacity<'_> {
    pub const USUAL: Self = Self { files: 100_000, bytes: 2 * GIB, spares: &|_| false };
}

pub fn is_zip(path: &Path) -> bool {
    let is_known = |extension: &std::ffi::OsStr| {
        ["zip", "kpp"].iter().any(|known| extension.eq_ignore_ascii_case(known))
    };
    path.extension().is_some_and(is_known) && path.is_file()
}

pub struct Zip {
    path: PathBuf,
    archive: ZipArchive<BufReader<File>>,
    /// Of each entry. A folder's ends in `/`.
    names: Vec<String>,
}

impl Zip {
    /// Reads only the table of contents, so one that is too large is refused at once.
    pub fn open(path: &Path, capacity: Capacity) -> Result<Self> {
        let reading = || format!("cannot read {} as a zip", path.display());
        let too_much = |what: String| {
            Err(Error::invalid(format!("{} holds more than {what}", path.display()))
                .help("if you trust it, unpack it and name the folder"))
        };
        let file = BufReader::new(File::open(path).or_invalid(reading)?);
        let mut archive = ZipArchive::new(file).or_invalid(reading)?;
        let (mut names, mut files, mut bytes) = (Vec::new(), 0, 0u64);
        for index in 0..archive.len() {
            let entry = archive.by_index_raw(index).or_invalid(reading)?;
            // Many tools write UTF-8 without saying so, and some on Windows write backslashes.
            let name = str::from_utf8(entry.name_raw())
                .map(Into::into)
                .or_else(|_| entry.name())
                .or_invalid(reading)?;
            let steps: Vec<String> = name.split(['/', '\\']).map(shortened).collect();
            let is_spared =
                |step: &String| ![".", ".."].contains(&&**step) && (capacity.spares)(step);
            if let Some(spared) = steps[..steps.len() - 1].iter().position(is_spared) {
                names.push(steps[..=spared].join("/") + "/");
                continue;
            }
            names.push(steps.join("/"));
            (files, bytes) = (files + 1, bytes.saturating_add(entry.size()));
            if files > capacity.files {
                return too_much(format!("{} files", capacity.files));
            }
        }
        if bytes > capacity.bytes {
            return too_much(show_size(capacity.bytes));
        }
        Ok(Self { path: path.into(), archive, names })
    }

    pub fn names(&self) -> impl Iterator<Item = &Path> {
        self.names.iter().map(Path::new)
    }

    /// Of entries with one name, only the last is unpacked.
    pub fn repeats_a_name(&self) -> bool {
        let mut seen = HashSet::new();
        self.archive.has_duplicate_names()
            || !self.names.iter().filter(|name| !name.ends_with('/')).all(|name| seen.insert(name))
    }

    /// The folder in the cache that has its content.
    pub fn unpack(mut self, cache: &Cache) -> Result<CacheEntry> {
        let content = Data::File { path: self.path.clone(), text: false };
        let key = format!("zip-{}", content.digest().or_invalid(|| "cannot read the zip")?);
        let subject = self.path.display().to_string();
        cache.store(CacheArea::Problems, &key, |folder| {
            self.extract(folder)
                .and_then(|()| self.require_inner_links(folder))
                .map_err(|error| error.about(subject))
        })
    }

    fn require_inner_links(&self, folder: &Path) -> Result<()> {
        let leads_out = |name: &&String| {
            folder.join(name).canonicalize().is_ok_and(|real| !real.starts_with(folder))
        };
        let stray = self.names.iter().filter(|name| folder.join(name).is_symlink()).find(leads_out);
        stray.map_or(Ok(()), |name| {
            Err(Error::invalid(format!("the link `{name}` leads outside the zip")))
        })
    }

    /// Links are made as they are, so the caller must follow none unchecked.
    pub fn extract(&mut self, folder: &Path) -> Result<()> {
        let mut links = Vec::new();
        for (index, name) in self.names.iter().enumerate() {
            let is_plain = |part| matches!(part, Component::Normal(_) | Component::CurDir);
            if !Path::new(name).components().all(is_plain) {
                return Err(Error::invalid(format!("`{name}` leads outside the zip")));
            }
            let (path, unpacking) = (folder.join(name), || format!("cannot unpack `{name}`"));
            let parent = if name.ends_with('/') { &path } else { path.parent().unwrap_or(folder) };
            blame(fs::create_dir_all(parent), unpacking)?;
            if name.ends_with('/') {
                continue;
            }
            let mut entry = self.archive.by_index(index).or_invalid(unpacking)?;
            if entry.is_symlink() {
                let mut target = String::new();
                entry.take(LONGEST_LINK).read_to_string(&mut target).or_invalid(unpacking)?;
                links.push((target, name));
            } else {
                let (size, mode) = (entry.size(), entry.unix_mode().unwrap_or(0) & 0o100 | 0o600);
                blame(copy_exactly(&mut entry, size, &path, mode), unpacking)?;
            }
        }
        // Links come last, and never in place of a folder, so nothing is written through one.
        links.into_iter().try_for_each(|(target, name)| {
            blame(symlink(target, folder.join(name)), || format!("cannot unpack `{name}`"))
        })
    }
}

/// A zip allows longer names than a file system does. The middle gives way to a digest.
fn shortened(name: &str) -> String {
    let boundary = |at: usize| (at..).find(|&at| name.is_char_boundary(at)).unwrap_or(at);
    if name.len() <= LONGEST_NAME {
        return name.into();
    }
    let (start, end) = (&name[..boundary(160)], &name[boundary(name.len() - 64)..]);
    format!("{start}~{}~{end}", &blake3::hash(name.as_bytes()).to_hex()[..8])
}

fn copy_exactly(entry: &mut impl Read, size: u64, path: &Path, mode: u32) -> io::Result<()> {
    let mut file = File::create(path)?;
    if io::copy(&mut entry.take(size + 1), &mut file)? > size {
        return Err(io::Error::other("it is larger than the zip says"));
    }
    file.set_permissions(Permissions::from_mode(mode))
}

/// A full or failing disk is no fault of the zip's.
fn blame(result: io::Result<()>, doing: impl FnOnce() -> String) -> Result<()> {
    let code = result.as_ref().err().and_then(io::Error::raw_os_error);
    match code {
        Some(libc::ENOSPC | libc::EDQUOT | libc::EIO | libc::EFBIG | libc::EMFILE) => {
            result.or_system_error(doing)
        }
        _ => result.or_invalid(doing),
    }
}
