//! Lists the files that were handed in, with those inside zips.

use std::fs;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use super::Intake;
use crate::model::units::MIB;
use crate::model::{Context, Error, Result, printable};
use crate::program::{is_build_folder, is_runnable_script};
use crate::storage::is_litter;
use crate::storage::zip::{Capacity, Zip, is_zip};

/// For a zip of one contestant's.
const OWN_ZIP: Capacity = Capacity { files: 10_000, bytes: 128 * MIB };
const DEEPEST_ZIP: usize = 3;
/// Beside the usual folders of build products. They hold other people's code, and a lot of it.
const LIBRARY_FOLDERS: [&str; 2] = ["node_modules", "site-packages"];

#[derive(Clone)]
pub struct File {
    /// The way to it from the top. A zip on the way counts as a folder, without its extension.
    pub parts: Vec<String>,
    /// The same, as the teacher sees it.
    pub shown: String,
    /// The indexes of the parts that are zips.
    pub zips: Vec<usize>,
    pub content: Content,
    /// It is a source or a script.
    pub is_program: bool,
}

#[derive(Clone)]
pub enum Content {
    At(PathBuf),
    /// With the reason.
    Unusable(String),
    /// It shows only that its contestant exists.
    EmptyFolder,
}

/// Names that are not UTF-8 stay apart from each other.
fn text(name: &std::ffi::OsStr) -> String {
    name.to_str().map_or_else(|| printable(name.as_encoded_bytes()), Into::into)
}

impl Intake<'_> {
    /// Also tells whether they all came in one zip.
    pub(super) fn files(&self) -> Result<(Vec<File>, bool)> {
        let (origin, mut files) = (self.origin, Vec::new());
        let is_folder =
            origin.metadata().or_invalid(|| format!("cannot open {}", origin.display()))?.is_dir();
        let folder = match is_folder {
            true => {
                origin.canonicalize().or_invalid(|| format!("cannot open {}", origin.display()))?
            }
            false => self.unpack(origin, Capacity::USUAL)?,
        };
        self.list(&folder, &[], "", &[], &mut files)?;
        Ok((files, !is_folder))
    }

    fn unpack(&self, zip: &Path, capacity: Capacity) -> Result<PathBuf> {
        let mut zip = Zip::open(zip, capacity)?;
        let folder = tempfile::tempdir_in(self.scratch)
            .or_fault(|| "cannot create a folder to unpack in")?;
        zip.extract(folder.path()).map(|()| folder.keep())
    }

    fn list(
        &self,
        folder: &Path,
        above: &[String],
        prefix: &str,
        zips: &[usize],
        files: &mut Vec<File>,
    ) -> Result<()> {
        let mut walk = WalkDir::new(folder).min_depth(1).sort_by_file_name().into_iter();
        while let Some(entry) = walk.next() {
            let path = entry
                .as_ref()
                .map_or_else(|error| error.path().unwrap_or(folder), |entry| entry.path());
            let inner: Vec<String> =
                path.strip_prefix(folder).unwrap_or(path).iter().map(text).collect();
            let (shown, mut parts) =
                (format!("{prefix}{}", inner.join("/")), [above, &inner].concat());
            let (Some(name), path) = (inner.last(), path.to_owned()) else {
                return entry.map(drop).or_invalid(|| format!("cannot list {}", folder.display()));
            };
            let is_folder = entry.as_ref().is_ok_and(|entry| entry.file_type().is_dir());
            // `#1 fan.cpp` is somebody's, while `#a.cpp#` is an editor's.
            let is_ignored = is_litter(name) && (!name.starts_with('#') || name.ends_with('#'))
                || name == "__pycache__"
                || zips.is_empty() && self.excluded.contains(&path);
            let is_built = is_folder
                && (is_build_folder(name)
                    || LIBRARY_FOLDERS.contains(&&**name)
                    || path.join("pyvenv.cfg").exists())
                && parts.len() > 1
                && self.exactly(name).is_none();
            if is_folder && (is_ignored || is_built) {
                walk.skip_current_dir();
            }
            let content = match entry {
                _ if is_ignored => continue,
                Err(error) => Content::Unusable(format!(
                    "it cannot be read: {}",
                    std::io::Error::from(error).kind()
                )),
                _ if is_built => {
                    Content::Unusable("it is a folder of libraries or build products".into())
                }
                _ if is_folder && has_content(&path) => continue,
                _ if is_folder => Content::EmptyFolder,
                Ok(entry) if !entry.file_type().is_file() => {
                    Content::Unusable("it is a link or a device, not a file".into())
                }
                _ if !is_zip(&path) => Content::At(path),
                _ if zips.len() == DEEPEST_ZIP => {
                    Content::Unusable("it is a zip inside too many others".into())
                }
                _ => match self.unpack(&path, OWN_ZIP) {
                    Ok(unpacked) if has_content(&unpacked) => {
                        parts
                            .last_mut()
                            .into_iter()
                            .for_each(|name| name.truncate(name.len() - ".zip".len()));
                        self.list(
                            &unpacked,
                            &parts,
                            &format!("{shown}/"),
                            &[zips, &[parts.len() - 1]].concat(),
                            files,
                        )?;
                        continue;
                    }
                    Ok(_) => Content::Unusable("the zip is empty".into()),
                    Err(Error::Invalid(cause)) => {
                        Content::Unusable(cause.message.replace(&*path.to_string_lossy(), "it"))
                    }
                    Err(fault) => return Err(fault),
                },
            };
            let is_program = match &content {
                Content::At(path) => {
                    self.builder.detect(path)?.is_some() || is_runnable_script(path)
                }
                _ => false,
            };
            files.push(File { parts, shown, zips: zips.into(), content, is_program });
        }
        Ok(())
    }
}

/// A folder that cannot be read counts as having some, and the walk then says what is wrong.
fn has_content(folder: &Path) -> bool {
    let is_content = |entry: fs::DirEntry| !is_litter(&entry.file_name().to_string_lossy());
    fs::read_dir(folder).map_or(true, |entries| entries.flatten().any(is_content))
}
