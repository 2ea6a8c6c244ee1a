//! Finds the problems that a `PROBLEM` argument means.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use walkdir::WalkDir;

use super::{Problem, bundled, native};
use crate::model::{Context, Error, Event, Result, Sink};
use crate::storage::{Cache, Entry};

/// A problem that has been found, but not yet read.
#[derive(Clone, Debug)]
pub struct Located {
    pub id: String,
    pub file: PathBuf,
    unpacked: Option<Arc<Entry>>,
}

impl Located {
    fn new(file: PathBuf) -> Self {
        let name = if is_standard(&file) {
            let folder = file.parent().unwrap_or(&file);
            let whole =
                || Path::new(".").join(folder).canonicalize().ok()?.file_name().map(Into::into);
            folder.file_name().map(ToOwned::to_owned).or_else(whole)
        } else {
            file.file_stem().map(Into::into)
        };
        Self { id: name.unwrap_or_default().to_string_lossy().into(), file, unpacked: None }
    }

    pub fn is_bundled(&self) -> bool {
        self.unpacked.is_some()
    }

    pub fn load(&self) -> Result<Problem> {
        // A problem that shares its folder keeps what is generated for it under its own name.
        let prefix = if is_standard(&self.file) { String::new() } else { format!("{}.", self.id) };
        let problem = native::load(&self.id, &self.file, &prefix)?;
        Ok(Problem { unpacked: self.unpacked.clone(), ..problem })
    }
}

const FILE_NAMES: [&str; 2] = ["problem.yaml", "problem.yml"];

fn is_standard(file: &Path) -> bool {
    FILE_NAMES.iter().any(|name| file.ends_with(name))
}

fn problem_in(folder: &Path) -> Option<Located> {
    FILE_NAMES.iter().map(|name| folder.join(name)).find(|file| file.exists()).map(Located::new)
}

/// Every problem in or below `folder`. A problem's own folders are not searched.
fn search(folder: &Path) -> Vec<Located> {
    let mut found = Vec::new();
    let mut walk = WalkDir::new(folder).follow_links(true).sort_by_file_name().into_iter();
    while let Some(entry) = walk.next() {
        let Some(entry) = entry.ok().filter(|entry| entry.file_type().is_dir()) else { continue };
        let is_hidden = entry.depth() > 0 && entry.file_name().as_encoded_bytes().starts_with(b".");
        let problem = problem_in(entry.path()).filter(|_| !is_hidden);
        if is_hidden || problem.is_some() {
            walk.skip_current_dir();
        }
        found.extend(problem);
    }
    found
}

fn search_nonempty(folder: &Path) -> Result<Vec<Located>> {
    let found = search(folder);
    if found.is_empty() {
        return Err(Error::invalid(format!("there is no problem in {}", folder.display()))
            .help("a problem is a folder with a problem.yaml"));
    }
    Ok(found)
}

/// Where ids are looked up.
pub struct Library<'a> {
    /// The folder that the user named, if any.
    pub folder: Option<&'a Path>,
    pub cache: &'a Cache,
    pub sink: Sink<'a>,
}

impl Library<'_> {
    fn folder(&self) -> Result<&Path> {
        let Some(named) = self.folder else { return Ok(Path::new("problems")) };
        named.read_dir().or_invalid(|| format!("cannot read the folder {}", named.display()))?;
        Ok(named)
    }

    pub fn find(&self, name: &Path) -> Result<Vec<Located>> {
        if name.is_dir() {
            return search_nonempty(name);
        }
        if name.exists() {
            let is_yaml = |extension: &str| ["yaml", "yml"].contains(&&*extension.to_lowercase());
            if !name.extension().is_some_and(|extension| is_yaml(&extension.to_string_lossy())) {
                return Err(Error::invalid(format!(
                    "{} is a file, but not a problem",
                    name.display()
                ))
                .help(
                    "PROBLEM comes first: a folder, a YAML file, or an id such as builtin:maze",
                ));
            }
            return Ok(vec![Located::new(name.into())]);
        }
        let name = name.to_string_lossy();
        let (id, local) = match name.strip_prefix("builtin:") {
            Some(id) => (id, Vec::new()),
            None => (&*name, search(self.folder()?)),
        };
        match &local.iter().filter(|found| found.id == id).collect::<Vec<_>>()[..] {
            [] => {}
            [only] => return Ok(vec![(*only).clone()]),
            [first, second, ..] => {
                let (first, second) = (first.file.display(), second.file.display());
                return Err(Error::invalid(format!(
                    "`{id}` is the id of both {first} and {second}"
                ))
                .help("name the one that you mean by its path"));
            }
        }
        if !bundled::problems().any(|(bundled, _)| bundled == id) {
            let mut known: Vec<&str> = bundled::problems().map(|(id, _)| id).collect();
            known.extend(local.iter().map(|found| found.id.as_str()));
            let error =
                Error::invalid(format!("`{name}` is neither a path nor the id of a problem"));
            return Err(error.suggest(id, known, "`ojudge list` shows the problems"));
        }
        if id == name {
            let folder = self.folder()?.display();
            (self.sink)(Event::Note(format!(
                "`{id}` is not in {folder}/, so this is the bundled problem"
            )));
        }
        Ok(self.bundled()?.into_iter().filter(|found| found.id == id).collect())
    }

    pub fn find_one(&self, name: &Path) -> Result<Located> {
        let mut found = self.find(name)?;
        if found.len() > 1 {
            let example = found[0].file.parent().unwrap_or(name).display();
            return Err(Error::invalid(format!(
                "{} holds {} problems",
                name.display(),
                found.len()
            ))
            .help(format!("name one of them, such as {example}")));
        }
        Ok(found.remove(0))
    }

    /// With no names: the current folder if it is a problem, else the whole library.
    pub fn find_all(&self, names: &[PathBuf]) -> Result<Vec<Located>> {
        if names.is_empty() {
            return problem_in(Path::new("."))
                .map_or_else(|| search_nonempty(self.folder()?), |only| Ok(vec![only]));
        }
        let found: Vec<Vec<Located>> =
            names.iter().map(|name| self.find(name)).collect::<Result<_>>()?;
        Ok(found.concat())
    }

    /// Every problem that an id can name.
    pub fn everything(&self) -> Result<Vec<Located>> {
        let mut found = search(self.folder()?);
        let mut bundled = self.bundled()?;
        bundled.retain(|bundled| found.iter().all(|local| local.id != bundled.id));
        found.append(&mut bundled);
        Ok(found)
    }

    fn bundled(&self) -> Result<Vec<Located>> {
        let entry = Arc::new(bundled::unpack(self.cache)?);
        let locate = |(_, folder)| Located {
            unpacked: Some(entry.clone()),
            ..Located::new(entry.path().join(folder).join(FILE_NAMES[0]))
        };
        Ok(bundled::problems().map(locate).collect())
    }
}
