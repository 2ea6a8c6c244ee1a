//! The judge's way into a scratch folder, while no program is running in it.

use std::fs::{self, File};
use std::io;
use std::os::fd::{AsRawFd, OwnedFd};
use std::path::{Path, PathBuf};

use crate::model::Data;
use crate::storage::create_file;

pub struct ScratchFolder {
    /// A program may have left links below this, so follow none.
    pub path: PathBuf,
    _folder: OwnedFd,
}

impl ScratchFolder {
    pub(super) fn new(path: PathBuf, folder: OwnedFd) -> Self {
        // The folder may be on a mount that only the sandbox has.
        let path = if cfg!(target_os = "linux") {
            format!("/proc/self/fd/{}/.", folder.as_raw_fd()).into()
        } else {
            path
        };
        Self { path, _folder: folder }
    }

    /// Before a run. A name that ends in `/` is a folder.
    pub fn write(&self, name: &str, content: &Data) -> io::Result<()> {
        let path = self.path.join(name);
        if name.ends_with('/') { fs::create_dir_all(path) } else { create_file(&path, content) }
    }

    /// What `name` is, unless the way there has a link in it.
    fn kind_of(&self, name: &str) -> Option<fs::FileType> {
        let mut path = self.path.clone();
        let mut step = |part| {
            path.push(part);
            path.symlink_metadata()
                .ok()
                .map(|found| found.file_type())
                .filter(|kind| !kind.is_symlink())
        };
        Path::new(name).components().map(&mut step).collect::<Option<Vec<_>>>()?.pop()
    }

    /// A copy of the file, if it is a regular one that can be read.
    pub fn read(&self, name: &str) -> io::Result<Option<Data>> {
        let file = self
            .kind_of(name)
            .filter(fs::FileType::is_file)
            .and_then(|_| File::open(self.path.join(name)).ok());
        file.map(|mut file| Data::read_from(&mut file)).transpose()
    }

    /// The names in `folder`, which ends in `/`, each with the folder before it.
    pub fn list(&self, folder: &str) -> Vec<String> {
        let entries = self.kind_of(folder).and_then(|_| fs::read_dir(self.path.join(folder)).ok());
        entries
            .into_iter()
            .flatten()
            .flatten()
            .filter_map(|entry| Some(format!("{folder}{}", entry.file_name().to_str()?)))
            .collect()
    }
}
