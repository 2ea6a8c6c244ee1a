//! The list of a cache entry's files, by which a damaged entry is recognised.
//!
//! Hashing a precompiled header takes longer than judging a small program. So the list has a stamp
//! for each file as well as a digest, and a file is only hashed again once its stamp has changed. The
//! stamp includes the time of the last change to the inode, which no program can set back.

use std::ffi::OsString;
use std::fs::{self, File, Metadata};
use std::io::{self, ErrorKind, Write};
use std::os::unix::fs::MetadataExt;
use std::path::Path;
use std::sync::LazyLock;

use serde::{Deserialize, Serialize};

use crate::model::Digest;
use crate::model::units::MIB;

const FILE_NAME: &str = ".manifest";
/// New stamps are only saved if that spares the next reader from hashing this many bytes.
const WORTH_SAVING: u64 = MIB;

/// If the machine loses power, a file can keep its stamp and lose its content. So stamps are only
/// trusted until the next boot.
pub(super) static BOOT_ID: LazyLock<String> =
    LazyLock::new(|| fs::read_to_string("/proc/sys/kernel/random/boot_id").unwrap_or_default());

#[derive(Serialize, Deserialize)]
struct Manifest {
    /// The key of the entry that this was written for.
    key: String,
    boot_id: String,
    items: Vec<Item>,
}

/// A file, a folder or a link.
#[derive(Serialize, Deserialize)]
struct Item {
    name: OsString,
    /// The type and the permissions.
    mode: u32,
    stamp: Stamp,
    content: Digest,
}

#[derive(PartialEq, Serialize, Deserialize)]
struct Stamp {
    inode: u64,
    size: u64,
    changed: (i64, i64),
}

impl Stamp {
    fn of(file: &Metadata) -> Self {
        Self { inode: file.ino(), size: file.len(), changed: (file.ctime(), file.ctime_nsec()) }
    }
}

/// Lists the files of `folder`, which is to become the entry for `key`.
pub fn write(folder: &Path, key: &str) -> io::Result<()> {
    let mut items = Vec::new();
    for entry in walkdir::WalkDir::new(folder).min_depth(1) {
        let entry = entry?;
        let name = entry.path().strip_prefix(folder).map_err(io::Error::other)?;
        if name != Path::new(FILE_NAME) {
            let file = entry.path().symlink_metadata()?;
            let content = content_digest(entry.path(), &file)?;
            items.push(Item {
                name: name.into(),
                mode: file.mode(),
                stamp: Stamp::of(&file),
                content,
            });
        }
    }
    save(&Manifest { key: key.into(), boot_id: BOOT_ID.clone(), items }, folder)
}

/// Returns whether `folder` is the entry for `key`, with all its files as they were stored. An error
/// means that this could not be found out, as when too many files are open.
pub fn is_intact(folder: &Path, key: &str) -> io::Result<bool> {
    let is_damage = |error: &io::Error| {
        use ErrorKind::*;
        matches!(error.kind(), NotFound | NotADirectory | IsADirectory | PermissionDenied)
    };
    match compare(folder, key) {
        Err(error) if is_damage(&error) => Ok(false),
        result => result,
    }
}

fn compare(folder: &Path, key: &str) -> io::Result<bool> {
    let bytes = fs::read(folder.join(FILE_NAME))?;
    let manifest = postcard::from_bytes::<Manifest>(&bytes).ok();
    let Some(mut manifest) = manifest.filter(|manifest| manifest.key == key) else {
        return Ok(false);
    };
    let mut hashed = 0;
    for item in &mut manifest.items {
        let path = folder.join(&item.name);
        let file = path.symlink_metadata()?;
        if file.mode() != item.mode {
            return Ok(false);
        }
        let stamp = Stamp::of(&file);
        if stamp != item.stamp || manifest.boot_id != *BOOT_ID {
            if content_digest(&path, &file)? != item.content {
                return Ok(false);
            }
            hashed += file.len().max(4096);
            item.stamp = stamp;
        }
    }
    if hashed >= WORTH_SAVING {
        _ = save(&Manifest { boot_id: BOOT_ID.clone(), ..manifest }, folder);
    }
    Ok(true)
}

fn content_digest(path: &Path, file: &Metadata) -> io::Result<Digest> {
    let mut hasher = blake3::Hasher::new();
    if file.is_file() {
        hasher.update_reader(File::open(path)?)?;
    } else if file.is_symlink() {
        hasher.update(fs::read_link(path)?.as_os_str().as_encoded_bytes());
    }
    Ok(hasher.finalize().into())
}

/// The manifest is replaced in one step, because other processes may be reading it.
fn save(manifest: &Manifest, folder: &Path) -> io::Result<()> {
    let mut file = tempfile::NamedTempFile::new_in(folder)?;
    file.write_all(&postcard::to_stdvec(manifest).map_err(io::Error::other)?)?;
    file.persist(folder.join(FILE_NAME))?;
    Ok(())
}
