//! The judge's access to a program's scratch folder, for use before and after a run.

use std::ffi::OsString;
use std::fs::{self, File};
use std::io;
use std::os::fd::{AsRawFd, OwnedFd};
use std::path::{Path, PathBuf};

use crate::model::Data;
use crate::storage::create_file;

pub struct ScratchFolder {
    /// A program may have left symbolic links below this path, so never follow one.
    pub path: PathBuf,
    path_in_sandbox: PathBuf,
    _folder: OwnedFd,
}

impl ScratchFolder {
    /// `folder` is an open descriptor of the folder, and `path` is its path inside the sandbox.
    pub(super) fn new(path: PathBuf, folder: OwnedFd) -> Self {
        // The folder may be on a mount that only the sandbox has, so we go through the descriptor.
        let path_in_sandbox = path.clone();
        let path = if cfg!(target_os = "linux") {
            format!("/proc/self/fd/{}/.", folder.as_raw_fd()).into()
        } else {
            path
        };
        Self { path, path_in_sandbox, _folder: folder }
    }

    /// Returns the path by which the program knows the folder.
    pub fn path_in_sandbox(&self) -> &Path {
        &self.path_in_sandbox
    }

    /// Returns the paths to give a program for the files `names`. They are absolute, so that it can
    /// change its folder. If that would put a space in them, they are relative, because many shell
    /// scripts do not quote their arguments.
    pub fn arguments_for(&self, names: &[&str]) -> Vec<OsString> {
        let has_space = self.path_in_sandbox.to_string_lossy().contains(char::is_whitespace);
        let folder = if has_space { Path::new("") } else { &self.path_in_sandbox };
        names.iter().map(|name| folder.join(name).into()).collect()
    }

    /// Creates a file for the next run to find. A name that ends in `/` creates a folder.
    pub fn write(&self, name: &str, content: &Data) -> io::Result<()> {
        let path = self.path.join(name);
        if name.ends_with('/') { fs::create_dir_all(path) } else { create_file(&path, content) }
    }

    /// Returns a copy of the file `name`, or `None` unless it is a regular file that we may read.
    pub fn read(&self, name: &str) -> io::Result<Option<Data>> {
        if !self.file_type(name).is_some_and(|found| found.is_file()) {
            return Ok(None);
        }
        match File::open(self.path.join(name)) {
            Err(error) if error.kind() == io::ErrorKind::PermissionDenied => Ok(None),
            opened => Data::read_from(&mut opened?).map(Some),
        }
    }

    /// Returns the paths of the entries of `folder`, whose name must end in `/`.
    pub fn list(&self, folder: &str) -> Vec<String> {
        if self.file_type(folder).is_none() {
            return Vec::new();
        }
        let Ok(entries) = fs::read_dir(self.path.join(folder)) else { return Vec::new() };
        let names = entries.flatten().filter_map(|entry| entry.file_name().into_string().ok());
        names.map(|name| format!("{folder}{name}")).collect()
    }

    /// Returns the type of `name`, or `None` if it does not exist or any part of its path is a
    /// symbolic link.
    fn file_type(&self, name: &str) -> Option<fs::FileType> {
        let mut path = self.path.clone();
        let mut last = None;
        for part in Path::new(name).components() {
            path.push(part);
            let file_type = path.symlink_metadata().ok()?.file_type();
            if file_type.is_symlink() {
                return None;
            }
            last = Some(file_type);
        }
        last
    }
}
