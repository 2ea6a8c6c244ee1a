//! Lists the files that were handed in, with those inside zips.

use std::fs;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use super::platforms::moodle;
use super::{Intake, Ungraded};
use crate::language::script_interpreter;
use crate::model::Data;
use crate::model::units::MIB;
use crate::model::{Context, Error, Result, printable};
use crate::storage::is_junk_name;
use crate::storage::zip::{Capacity, Zip, is_zip};
use crate::submission::is_build_folder;

const CLASS_ZIP: Capacity = Capacity { spares: &is_never_read, ..Capacity::USUAL };
/// For a zip of one contestant's.
const OWN_ZIP: Capacity = Capacity { files: 10_000, bytes: 128 * MIB, ..CLASS_ZIP };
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

/// All that was handed in.
#[derive(Default)]
pub struct Inventory {
    pub files: Vec<File>,
    /// They all came in one zip.
    pub is_zipped: bool,
    /// What is passed over without being anybody's.
    pub ungraded: Vec<Ungraded>,
}

impl Inventory {
    fn pass_over(&mut self, file: &str, reason: &str) {
        self.ungraded.push(Ungraded { file: file.into(), contestant: None, reason: reason.into() });
    }
}

/// `#1 fan.cpp` is somebody's, while `#a.cpp#` is an editor's. A person with one name is often
/// enrolled with a dot for the other.
fn is_nobodys(name: &str) -> bool {
    let plain = name.strip_prefix(". ").or(name.strip_prefix('#').filter(|_| !name.ends_with('#')));
    let is_moodles =
        !name.starts_with("._") && moodle(name).is_some_and(|prefix| prefix.rest.is_empty());
    is_junk_name(plain.unwrap_or(name)) && !is_moodles || name == "__pycache__"
}

fn is_never_read(folder: &str) -> bool {
    is_nobodys(folder) || LIBRARY_FOLDERS.contains(&folder)
}

impl Intake<'_> {
    pub(super) fn inventory(&self) -> Result<Inventory> {
        let (origin, opening) = (self.origin, || format!("cannot open {}", self.origin.display()));
        let is_zipped = !origin.metadata().or_invalid(opening)?.is_dir();
        let mut found = Inventory { is_zipped, ..Inventory::default() };
        let folder = match is_zipped {
            true => self.unpack(origin, &text(origin.as_os_str()), CLASS_ZIP, &mut found)?,
            false => origin.canonicalize().or_invalid(opening)?,
        };
        self.list(&folder, &[], "", &[], &mut found)?;
        Ok(found)
    }

    fn unpack(
        &self,
        zip: &Path,
        shown: &str,
        capacity: Capacity,
        found: &mut Inventory,
    ) -> Result<PathBuf> {
        let mut zip = Zip::open(zip, capacity)?;
        let folder = tempfile::tempdir_in(self.scratch)
            .or_system_error(|| "cannot create a folder to unpack in")?;
        zip.extract(folder.path())?;
        if zip.repeats_a_name() {
            found.pass_over(
                shown,
                "some of its files share a name, and only the last of each was read",
            );
        }
        Ok(folder.keep())
    }

    /// Not the companions that macOS and editors give to a source.
    fn is_hidden_source(&self, name: &str) -> Result<bool> {
        let is_hidden = name.strip_prefix('.').is_some_and(|rest| !rest.starts_with(['_', '#']));
        Ok(is_hidden && self.languages.by_extension(name.as_ref()).is_some())
    }

    fn list(
        &self,
        folder: &Path,
        above: &[String],
        prefix: &str,
        zips: &[usize],
        found: &mut Inventory,
    ) -> Result<()> {
        let is_spared = |name: &str| {
            is_never_read(name) || is_build_folder(name) && self.exactly(name).is_none()
        };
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
            let is_ignored = is_nobodys(name) || zips.is_empty() && self.excluded.contains(&path);
            if is_ignored && !is_folder && self.is_hidden_source(name)? {
                found.pass_over(&shown, "it is a hidden file");
            }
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
                _ => match self.unpack(
                    &path,
                    &shown,
                    Capacity { spares: &is_spared, ..OWN_ZIP },
                    found,
                ) {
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
                            found,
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
                    let content = Data::File { path: path.clone(), text: false };
                    self.languages.by_extension(path).is_some()
                        || script_interpreter(path, &content).is_some()
                }
                _ => false,
            };
            found.files.push(File { parts, shown, zips: zips.into(), content, is_program });
        }
        Ok(())
    }
}

/// A folder that cannot be read counts as having some, and the walk then says what is wrong.
fn has_content(folder: &Path) -> bool {
    let is_content = |entry: fs::DirEntry| !is_nobodys(&entry.file_name().to_string_lossy());
    fs::read_dir(folder).map_or(true, |entries| entries.flatten().any(is_content))
}
