//! The judge's access to a program's scratch folder, for use before and after a run.

use std::fs::{self, File};
use std::io;
use std::os::fd::{AsRawFd, OwnedFd};
use std::path::{Path, PathBuf};

use crate::model::Data;
use crate::storage::create_file;

pub struct ScratchFolder {
    /// A program may have left symbolic links below this path, so never follow one.
    pub path: PathBuf,
    _folder: OwnedFd,
}

impl ScratchFolder {
    /// `folder` is an open descriptor of the folder, and `path` is its path inside the sandbox.
    pub(super) fn new(path: PathBuf, folder: OwnedFd) -> Self {
        // The folder may be on a mount that only the sandbox has, so we go through the descriptor.
        let path = if cfg!(target_os = "linux") {
            format!("/proc/self/fd/{}/.", folder.as_raw_fd()).into()
        } else {
            path
        };
        Self { path, _folder: folder }
    }

    /// Creates a file for the next run to find. A name that ends in `/` creates a folder.
    pub fn write(&self, name: &str, content: &Data) -> io::Result<()> {
        let path = self.path.join(name);
        if name.ends_with('/') { fs::create_dir_all(path) } else { create_file(&path, content) }
    }

    /// Returns a copy of the file `name`, or `None` unless it is a regular file that can be opened.
    pub fn read(&self, name: &str) -> io::Result<Option<Data>> {
        if !self.file_type(name).is_some_and(|found| found.is_file()) {
            return Ok(None);
        }
        let Ok(mut file) = File::open(self.path.join(name)) else { return Ok(None) };
        Data::read_from(&mut file).map(Some)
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
