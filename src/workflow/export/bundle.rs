//! The files of an export, before they are written.

use std::collections::BTreeMap;
use std::fs::{self, File, Permissions};
use std::io::{self, BufWriter};
use std::os::unix::fs::PermissionsExt;
use std::path::Path;

use tempfile::TempDir;
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use crate::model::{Cancellation, Context, Data, Error, Result};
use crate::storage::create_file;

const EXECUTABLE_MODE: u32 = 0o755;
const FILE_MODE: u32 = 0o644;

/// Files by their relative paths.
#[derive(Default)]
pub struct Bundle(BTreeMap<String, BundledFile>);

#[derive(Clone)]
struct BundledFile {
    content: Data,
    is_executable: bool,
}

impl Bundle {
    /// Adds a file, in place of any that has the same path.
    pub fn add(&mut self, path: impl Into<String>, content: Data) {
        self.0.insert(path.into(), BundledFile { content, is_executable: false });
    }

    pub fn add_executable(&mut self, path: impl Into<String>, content: Data) {
        self.0.insert(path.into(), BundledFile { content, is_executable: true });
    }

    /// Adds the bytes of the file at `on_disk`. The copy is executable if that file is.
    pub fn add_copy(&mut self, path: impl Into<String>, on_disk: &Path) {
        let content = Data::File { path: on_disk.into(), text: false };
        let is_executable =
            on_disk.metadata().is_ok_and(|file| file.permissions().mode() & 0o100 != 0);
        self.0.insert(path.into(), BundledFile { content, is_executable });
    }

    /// Adds all of `files`, inside a folder called `name`.
    pub fn add_folder(&mut self, name: &str, files: &Self) {
        self.0.extend(files.0.iter().map(|(path, file)| (format!("{name}/{path}"), file.clone())));
    }

    pub fn get(&self, path: &str) -> Option<&Data> {
        self.0.get(path).map(|file| &file.content)
    }

    pub fn paths(&self) -> Vec<String> {
        self.0.keys().cloned().collect()
    }

    /// Returns the same files, inside a folder called `name`.
    pub fn inside_folder(self, name: &str) -> Self {
        Self(self.0.into_iter().map(|(path, file)| (format!("{name}/{path}"), file)).collect())
    }

    /// Writes the files into a temporary folder, in which they can be tried out.
    pub fn write_for_trial(&self, cancellation: &Cancellation) -> Result<TempDir> {
        let folder = tempfile::tempdir().or_system_error(|| "cannot create a temporary folder")?;
        self.write_folder(folder.path(), cancellation)?;
        Ok(folder)
    }

    pub fn write_folder(&self, folder: &Path, cancellation: &Cancellation) -> Result<()> {
        for (name, file) in &self.0 {
            cancellation.check()?;
            let path = folder.join(name);
            let cannot_write = || format!("cannot write {}", path.display());
            create_file(&path, &file.content).or_system_error(cannot_write)?;
            if file.is_executable {
                fs::set_permissions(&path, Permissions::from_mode(EXECUTABLE_MODE))
                    .or_system_error(cannot_write)?;
            }
        }
        Ok(())
    }

    /// Returns a zip of the files. It holds no dates, so the same files give the same zip.
    pub fn to_zip(&self, cancellation: &Cancellation) -> Result<Data> {
        let write = || -> io::Result<File> {
            let mut zip = ZipWriter::new(BufWriter::new(tempfile::tempfile()?));
            for (name, file) in &self.0 {
                cancellation.check().map_err(io::Error::other::<Error>)?;
                let options = SimpleFileOptions::default()
                    .unix_permissions(if file.is_executable { EXECUTABLE_MODE } else { FILE_MODE })
                    .large_file(file.content.size() > u64::from(u32::MAX));
                zip.start_file(name, options)?;
                file.content.copy_to(&mut zip)?;
            }
            Ok(zip.finish()?.into_inner()?)
        };
        Ok(Data::Spooled(write().or_system_error(|| "cannot write the zip")?.into()))
    }
}

/// Returns a relative path as text, which a zip and a YAML file need.
pub fn path_as_text(path: &Path) -> Result<&str> {
    path.to_str().ok_or_else(|| {
        Error::invalid(format!("the name of {} is not UTF-8", path.display())).help("rename it")
    })
}
