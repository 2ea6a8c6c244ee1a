//! The scratch folder, which is a program's working folder and the only place where it may write.
//! No run finds anything that an earlier run left there.
//!
//! Most programs never touch the folder, so it is only replaced when it has changed.

use std::collections::HashMap;
use std::fs::{self, File, Permissions};
use std::io::{self, Read};
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::path::{Path, PathBuf};

use rustix::process::Pid;

use super::context::IoContext;
#[cfg(confinable)]
use super::tmpfs::Tmpfs;
use crate::sandbox::CRASH_REPORT_FILE;

/// Every file counts as at least this many bytes, so that a program cannot create any number of
/// empty files.
const MIN_FILE_SIZE: u64 = 4096;
const PRIVATE_TMP: &str = "/tmp";

/// Where the files of the scratch folder are stored.
enum ScratchStorage {
    /// They are in an ordinary temporary folder, which is created inside `parent`.
    Folder { parent: PathBuf },
    /// They are in a file system of their own, at the `namespaces` level.
    #[cfg(confinable)]
    Tmpfs(Tmpfs),
}

pub struct Scratch {
    storage: ScratchStorage,
    path: PathBuf,
    /// The metadata that the folder had when it was new.
    initial_metadata: FolderMetadata,
    generation: u64,
    /// Whether the judge has asked for the folder, in order to put files there for the next run.
    is_preloaded: bool,
    /// The size of the files that the judge put there, which do not count against the limit.
    preloaded_bytes: u64,
    /// If the program has a private `/tmp`, how much of that was in use before the first run.
    initial_tmp_usage: Option<(u64, u64)>,
}

/// The metadata that shows whether a folder has been modified.
#[derive(PartialEq)]
struct FolderMetadata {
    change_seconds: i64,
    change_nanoseconds: i64,
    size: u64,
    mode: u32,
}

impl FolderMetadata {
    fn read(folder: &Path) -> io::Result<Self> {
        let metadata = fs::metadata(folder)?;
        Ok(Self {
            change_seconds: metadata.ctime(),
            change_nanoseconds: metadata.ctime_nsec(),
            size: metadata.size(),
            mode: metadata.mode(),
        })
    }
}

impl Scratch {
    /// Creates a scratch folder inside `parent`.
    pub fn in_folder(parent: PathBuf) -> io::Result<Self> {
        let path = create_private_folder(&parent)?;
        Self::new(path, ScratchStorage::Folder { parent })
    }

    #[cfg(confinable)]
    pub fn on_tmpfs(tmpfs: Tmpfs, has_private_tmp: bool) -> io::Result<Self> {
        let mut scratch = Self::new(Tmpfs::PATH.into(), ScratchStorage::Tmpfs(tmpfs))?;
        scratch.initial_tmp_usage =
            has_private_tmp.then(|| file_system_usage(PRIVATE_TMP.as_ref()));
        Ok(scratch)
    }

    fn new(path: PathBuf, storage: ScratchStorage) -> io::Result<Self> {
        Ok(Self {
            initial_metadata: FolderMetadata::read(&path)?,
            storage,
            path,
            generation: 0,
            is_preloaded: false,
            preloaded_bytes: 0,
            initial_tmp_usage: None,
        })
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Returns the folders in which the program may write.
    #[cfg(confinable)]
    pub fn writable_folders(&self) -> Vec<&Path> {
        let tmp = self.initial_tmp_usage.map(|_| Path::new(PRIVATE_TMP));
        [self.path()].into_iter().chain(tmp).collect()
    }

    pub fn has_files_in_tmp(&self) -> bool {
        self.initial_tmp_usage
            .is_some_and(|initial| file_system_usage(PRIVATE_TMP.as_ref()) != initial)
    }

    /// Returns the start of the program's `CRASH_REPORT_FILE`, if it has left one.
    pub fn read_crash_report(&self) -> io::Result<String> {
        let path = self.path.join(CRASH_REPORT_FILE);
        let mut report = Vec::new();
        if path.symlink_metadata().is_ok_and(|found| found.is_file()) {
            File::open(path)?.take(1024).read_to_end(&mut report)?;
        }
        Ok(String::from_utf8_lossy(&report).into_owned())
    }

    /// Returns a number that changes whenever the folder is replaced.
    #[cfg(confinable)]
    pub fn generation(&self) -> u64 {
        self.generation
    }

    /// Provides an empty folder for the judge to put files in. The next run keeps those files.
    pub fn prepare_for_preloading(&mut self) -> io::Result<()> {
        self.is_preloaded = true;
        // The capacity that was set for an earlier run might be too small for the judge's files.
        #[cfg(confinable)]
        if let ScratchStorage::Tmpfs(tmpfs) = &self.storage
            && tmpfs.has_capacity_limit()
        {
            return self.replace_folder();
        }
        if !self.is_untouched() {
            self.replace_folder()?;
        }
        Ok(())
    }

    /// Prepares the folder for a run that may write `size_limit` bytes.
    #[cfg_attr(not(confinable), expect(unused_variables))]
    pub fn begin_run(&mut self, size_limit: u64) -> io::Result<()> {
        self.preloaded_bytes = 0;
        if self.is_preloaded {
            self.is_preloaded = false;
            self.preloaded_bytes = self.used_bytes(&[]);
        } else if !self.is_untouched() {
            self.replace_folder()?;
        }
        #[cfg(confinable)]
        if let ScratchStorage::Tmpfs(tmpfs) = &mut self.storage {
            // The extra quarter lets the helper see that a program has exceeded the limit, before
            // the program's writes start to fail.
            tmpfs.set_capacity(self.preloaded_bytes + size_limit + size_limit / 4)?;
        }
        Ok(())
    }

    /// Returns how many bytes the program's files take. This includes deleted files that
    /// `processes` still have open.
    pub fn used_bytes(&self, processes: &[Pid]) -> u64 {
        let used = match self.storage {
            ScratchStorage::Folder { .. } => {
                let named = size_of_named_files(&self.path);
                let deleted = size_of_deleted_files(&self.path, processes);
                named.saturating_add(deleted)
            }
            #[cfg(confinable)]
            ScratchStorage::Tmpfs(_) => size_of_file_system(&self.path),
        };
        let in_tmp =
            self.initial_tmp_usage.map_or(0, |_| file_system_usage(PRIVATE_TMP.as_ref()).0);
        used.saturating_sub(self.preloaded_bytes).saturating_add(in_tmp)
    }

    /// Returns whether the folder is as it was when it was new. Timestamps may be too coarse to
    /// show a change, so the folder must also be empty.
    fn is_untouched(&self) -> bool {
        FolderMetadata::read(&self.path).is_ok_and(|metadata| metadata == self.initial_metadata)
            && fs::read_dir(&self.path).is_ok_and(|mut entries| entries.next().is_none())
    }

    /// Discards the folder with all that is in it, and creates an empty one.
    fn replace_folder(&mut self) -> io::Result<()> {
        match &mut self.storage {
            ScratchStorage::Folder { parent } => {
                let new_path = create_private_folder(parent)?;
                let old_path = std::mem::replace(&mut self.path, new_path);
                remove_tree(&old_path).or_cannot("remove the scratch folder")?;
            }
            #[cfg(confinable)]
            ScratchStorage::Tmpfs(tmpfs) => tmpfs.replace()?,
        }
        self.initial_metadata = FolderMetadata::read(&self.path)?;
        self.generation += 1;
        Ok(())
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        // A tmpfs disappears by itself, together with the helper's mount namespace.
        if matches!(self.storage, ScratchStorage::Folder { .. }) {
            _ = remove_tree(&self.path);
        }
    }
}

/// Returns how many bytes are in use on the file system that is mounted at `mount_point`.
#[cfg(confinable)]
fn size_of_file_system(mount_point: &Path) -> u64 {
    let (bytes, inodes) = file_system_usage(mount_point);
    bytes.max(inodes * MIN_FILE_SIZE)
}

/// Returns the bytes and the inodes that are in use on a file system.
fn file_system_usage(mount_point: &Path) -> (u64, u64) {
    let Ok(usage) = rustix::fs::statvfs(mount_point) else { return (0, 0) };
    ((usage.f_blocks - usage.f_bfree) * usage.f_frsize, usage.f_files - usage.f_ffree)
}

/// Returns the total size of everything below `folder`.
fn size_of_named_files(folder: &Path) -> u64 {
    let mut total: u64 = 0;
    for entry in walkdir::WalkDir::new(folder).min_depth(1) {
        let size = match entry.and_then(|entry| entry.metadata()) {
            Ok(metadata) => metadata.len().max(MIN_FILE_SIZE),
            // A folder that is nested too deeply to be measured could hold any amount of data.
            Err(error) if is_path_too_long(&error) => u64::MAX,
            Err(_) => MIN_FILE_SIZE,
        };
        total = total.saturating_add(size);
    }
    total
}

fn is_path_too_long(error: &walkdir::Error) -> bool {
    error.io_error().and_then(io::Error::raw_os_error) == Some(libc::ENAMETOOLONG)
}

/// Returns the total size of the deleted files that `processes` have open on the file system of
/// `folder`.
fn size_of_deleted_files(folder: &Path, processes: &[Pid]) -> u64 {
    if processes.is_empty() {
        return 0;
    }
    let Ok(folder_metadata) = folder.metadata() else { return 0 };
    // A file that is open several times counts once.
    let mut size_by_inode = HashMap::new();
    for pid in processes {
        let Ok(descriptors) = fs::read_dir(format!("/proc/{pid}/fd")) else { continue };
        for descriptor in descriptors.flatten() {
            let Ok(file) = fs::metadata(descriptor.path()) else { continue };
            if file.is_file() && file.nlink() == 0 && file.dev() == folder_metadata.dev() {
                size_by_inode.insert(file.ino(), file.len());
            }
        }
    }
    size_by_inode.values().sum()
}

/// Creates a folder inside `parent` that only this user can enter, and returns its path.
fn create_private_folder(parent: &Path) -> io::Result<PathBuf> {
    let folder = tempfile::Builder::new()
        .prefix("ojudge-")
        .permissions(Permissions::from_mode(0o700))
        .tempdir_in(parent)
        .or_cannot(&format!("create a scratch folder in {}", parent.display()))?;
    Ok(folder.keep())
}

/// Removes `root` and everything in it, however deeply the folders are nested and whatever their
/// permissions are. Each folder is moved up next to the root before it is read, so that no path
/// becomes too long.
fn remove_tree(root: &Path) -> io::Result<()> {
    if fs::remove_dir(root).is_ok() || !root.is_dir() {
        return Ok(());
    }
    restore_owner_access(root);
    let staging_folder = tempfile::tempdir_in(root)?.keep();
    let mut pending = vec![root.to_owned()];
    let mut moved_count: u64 = 0;
    while let Some(folder) = pending.pop() {
        for entry in fs::read_dir(&folder)? {
            let entry = entry?;
            if !entry.file_type()?.is_dir() {
                fs::remove_file(entry.path())?;
            } else if entry.path() != staging_folder {
                moved_count += 1;
                let new_path = staging_folder.join(moved_count.to_string());
                restore_owner_access(&entry.path());
                fs::rename(entry.path(), &new_path)?;
                pending.push(new_path);
            }
        }
    }
    fs::remove_dir_all(root)
}

/// Lets the owner list and change `folder`, in case the program took those permissions away.
fn restore_owner_access(folder: &Path) {
    // The seccomp filter makes this call fail. That is harmless, because the same filter keeps the
    // program from taking the permissions away.
    _ = fs::set_permissions(folder, Permissions::from_mode(0o700));
}
