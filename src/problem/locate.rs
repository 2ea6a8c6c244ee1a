//! Finds the problems that a `PROBLEM` argument means.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use walkdir::WalkDir;

use super::{Problem, bundled, icpc, loose, native, polygon};
use crate::model::{Context, Error, Event, EventSink, Result};
use crate::storage::zip::{Capacity, Zip, is_zip};
use crate::storage::{Cache, CacheEntry, is_junk_name};

const FILE_NAMES: [&str; 2] = ["problem.yaml", "problem.yml"];

#[derive(Clone, Debug)]
enum Format {
    Native,
    Icpc,
    Polygon,
    Loose,
    /// A zip that cannot be opened. It is an error for this problem alone.
    Unreadable(Error),
}

/// A problem that has been found, but not yet read.
#[derive(Clone, Debug)]
pub struct FoundProblem {
    pub id: String,
    /// Its file, its folder or its zip, as a user would name it. Absent for a bundled one.
    pub origin: Option<PathBuf>,
    /// The file of a native problem, or the folder of any other.
    path: PathBuf,
    format: Format,
    unpacked: Option<Arc<CacheEntry>>,
}

impl FoundProblem {
    fn new(path: PathBuf, format: Format) -> Self {
        let name_of = |folder: &Path| {
            let whole =
                || Path::new(".").join(folder).canonicalize().ok()?.file_name().map(Into::into);
            folder.file_name().map(ToOwned::to_owned).or_else(whole)
        };
        let name = match format {
            Format::Native if is_standard(&path) => name_of(path.parent().unwrap_or(&path)),
            Format::Native | Format::Unreadable(_) => path.file_stem().map(Into::into),
            Format::Icpc | Format::Polygon | Format::Loose => name_of(&path),
        };
        let id = name.unwrap_or_default().to_string_lossy().into();
        Self { id, origin: Some(path.clone()), path, format, unpacked: None }
    }

    fn shown(&self) -> std::path::Display<'_> {
        let origin = self.origin.as_ref().unwrap_or(&self.path);
        origin.parent().filter(|_| is_standard(origin)).unwrap_or(origin).display()
    }

    pub fn load(&self) -> Result<Problem> {
        let (id, path) = (&self.id, &self.path);
        let problem = match &self.format {
            // A problem that shares its folder keeps what is generated for it under its own name.
            Format::Native if !is_standard(path) => native::load(id, path, &format!("{id}.")),
            Format::Native => native::load(id, path, ""),
            Format::Icpc => icpc::load(id, path),
            Format::Polygon => polygon::load(id, path),
            Format::Loose => loose::load(id, path),
            Format::Unreadable(error) => Err(error.clone()),
        }?;
        Ok(Problem { unpacked: self.unpacked.clone(), ..problem })
    }
}

fn is_standard(file: &Path) -> bool {
    FILE_NAMES.iter().any(|name| file.ends_with(name))
}

fn problem_in(folder: &Path) -> Option<FoundProblem> {
    let file = FILE_NAMES.iter().map(|name| folder.join(name)).find(|file| file.exists());
    match file {
        _ if icpc::is_package(folder) => Some(FoundProblem::new(folder.into(), Format::Icpc)),
        Some(file) => Some(FoundProblem::new(file, Format::Native)),
        None => folder
            .join(polygon::FILE)
            .exists()
            .then(|| FoundProblem::new(folder.into(), Format::Polygon)),
    }
}

/// Every problem in or below `folder`, and every zip. A problem's own folders are not searched.
fn search(folder: &Path, follows_links: bool) -> (Vec<FoundProblem>, Vec<PathBuf>) {
    let (mut found, mut zips) = (Vec::new(), Vec::new());
    let mut walk = WalkDir::new(folder).follow_links(follows_links).sort_by_file_name().into_iter();
    while let Some(entry) = walk.next() {
        let Ok(entry) = entry else { continue };
        let is_hidden = entry.depth() > 0 && is_junk_name(&entry.file_name().to_string_lossy());
        if !entry.file_type().is_dir() {
            zips.extend(Some(entry.into_path()).filter(|path| !is_hidden && is_zip(path)));
            continue;
        }
        let problem = problem_in(entry.path()).filter(|_| !is_hidden);
        if is_hidden || problem.is_some() {
            walk.skip_current_dir();
        }
        found.extend(problem);
    }
    (found, zips)
}

/// Whether a zip that was come across, and not named, is meant as a problem.
fn holds_a_problem(path: &Path) -> bool {
    let is_sign = |name: &Path| {
        is_standard(name)
            || [polygon::FILE, icpc::DOMJUDGE_FILE].iter().any(|file| name.ends_with(file))
    };
    Zip::open(path, Capacity::USUAL).map_or(true, |zip| zip.names().any(is_sign))
}

/// Polygon adds `$linux` or `$windows` to the name of a full package.
fn zip_id(path: &Path) -> String {
    let stem = path.file_stem().unwrap_or_default().to_string_lossy();
    stem.trim_end_matches("$linux").trim_end_matches("$windows").into()
}

fn no_problem_in(place: &Path) -> Error {
    Error::invalid(format!("there is no problem in {}", place.display())).help(
        "a problem is a folder with a problem.yaml, an ICPC or Polygon package, or tests such as 1.in and 1.out",
    )
}

/// Where ids are looked up.
pub struct ProblemFinder<'a> {
    /// The folder that the user named, if any.
    pub folder: Option<&'a Path>,
    pub cache: &'a Cache,
    pub sink: EventSink<'a>,
}

impl ProblemFinder<'_> {
    fn folder(&self) -> Result<&Path> {
        let Some(named) = self.folder else { return Ok(Path::new("problems")) };
        named.read_dir().or_invalid(|| format!("cannot read the folder {}", named.display()))?;
        Ok(named)
    }

    /// A zip beside a folder of the same name is taken for a copy of it.
    fn search(&self, folder: &Path, is_wanted: impl Fn(&Path) -> bool) -> Vec<FoundProblem> {
        let (mut found, mut zips) = search(folder, true);
        zips.retain(|zip| is_wanted(zip) && found.iter().all(|known| known.id != zip_id(zip)));
        found.extend(
            zips.iter().filter(|zip| holds_a_problem(zip)).flat_map(|zip| self.in_zip(zip)),
        );
        found.sort_by(|a, b| a.origin.cmp(&b.origin));

        found
    }

    fn in_folder(&self, folder: &Path) -> Result<Vec<FoundProblem>> {
        let found = self.search(folder, |_| true);
        match found.iter().all(|found| matches!(found.format, Format::Unreadable(_))) {
            true if loose::has_tests(folder) => {
                Ok(vec![FoundProblem::new(folder.into(), Format::Loose)])
            }
            true if found.is_empty() => Err(no_problem_in(folder)),
            _ => Ok(found),
        }
    }

    fn in_zip(&self, path: &Path) -> Vec<FoundProblem> {
        let open = || -> Result<Vec<FoundProblem>> {
            let entry = Arc::new(Zip::open(path, Capacity::USUAL)?.unpack(self.cache)?);
            let (root, (mut found, zips)) = (entry.path(), search(entry.path(), false));
            // A contest may come as a zip of zips, but no deeper.
            if found.is_empty()
                && !zips.is_empty()
                && !loose::has_tests(root)
                && !path.starts_with(self.cache.root()?)
            {
                let inner = zips.iter().flat_map(|zip| self.in_zip(zip));
                return Ok(inner
                    .map(|found| FoundProblem { origin: Some(path.into()), ..found })
                    .collect());
            }
            if found.is_empty() {
                let loose =
                    loose::has_tests(root).then(|| FoundProblem::new(root.into(), Format::Loose));
                found.push(loose.ok_or_else(|| no_problem_in(path))?);
            }
            let place = |found: FoundProblem| {
                let is_at_top = root.file_name().is_some_and(|name| *name == *found.id);
                let id = if is_at_top { zip_id(path) } else { found.id };
                FoundProblem {
                    id,
                    origin: Some(path.into()),
                    unpacked: Some(entry.clone()),
                    ..found
                }
            };
            Ok(found.into_iter().map(place).collect())
        };
        open()
            .unwrap_or_else(|error| vec![FoundProblem::new(path.into(), Format::Unreadable(error))])
    }

    pub fn find(&self, name: &Path) -> Result<Vec<FoundProblem>> {
        if name.is_dir() {
            return self.in_folder(name);
        }
        if is_zip(name) {
            return Ok(self.in_zip(name));
        }
        if name.is_file() && (is_standard(name) || name.ends_with(polygon::FILE)) {
            let package = name.parent().and_then(problem_in);
            if let Some(package) = package.filter(|found| !matches!(found.format, Format::Native)) {
                return Ok(vec![package]);
            }
        }
        if name.exists() {
            let is_yaml = |extension: &str| ["yaml", "yml"].contains(&&*extension.to_lowercase());
            if !name.extension().is_some_and(|extension| is_yaml(&extension.to_string_lossy())) {
                return Err(Error::invalid(format!(
                    "{} is a file, but not a problem",
                    name.display()
                ))
                .help(
                    "PROBLEM comes first: a folder, a YAML file, a zip, or an id such as builtin:maze",
                ));
            }
            return Ok(vec![FoundProblem::new(name.into(), Format::Native)]);
        }
        let name = name.to_string_lossy();
        let (id, local) = match name.strip_prefix("builtin:") {
            Some(id) => (id, Vec::new()),
            None => (&*name, self.search(self.folder()?, |zip| zip_id(zip) == name)),
        };
        match &local.iter().filter(|found| found.id == id).collect::<Vec<_>>()[..] {
            [] => {}
            [only] => return Ok(vec![(*only).clone()]),
            [first, second, ..] => {
                let (first, second) = (first.shown(), second.shown());
                return Err(Error::invalid(format!(
                    "`{id}` is the id of both {first} and {second}"
                ))
                .help("name the one that you mean by its path"));
            }
        }
        if !bundled::problems().any(|(bundled, _)| bundled == id) {
            let mut known: Vec<&str> = bundled::problems().map(|(id, _)| id).collect();
            let here = Path::new(".").read_dir().into_iter().flatten().flatten();
            let here: Vec<FoundProblem> =
                here.filter_map(|entry| problem_in(&entry.path())).collect();
            known.extend(local.iter().chain(&here).map(|found| found.id.as_str()));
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

    pub fn find_one(&self, name: &Path) -> Result<FoundProblem> {
        let mut found = self.find(name)?;
        if found.len() > 1 {
            let example = found[0].shown();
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
    pub fn find_all(&self, names: &[PathBuf]) -> Result<Vec<FoundProblem>> {
        if names.is_empty() {
            return match (problem_in(Path::new(".")), self.folder()?) {
                (Some(only), _) => Ok(vec![only]),
                (None, library) if library.exists() => self.in_folder(library),
                (None, _) => Err(no_problem_in("this folder, and no folder `problems`".as_ref())),
            };
        }
        let found: Vec<Vec<FoundProblem>> =
            names.iter().map(|name| self.find(name)).collect::<Result<_>>()?;
        Ok(found.concat())
    }

    /// Every problem that an id can name.
    pub fn everything(&self) -> Result<Vec<FoundProblem>> {
        let mut found = self.search(self.folder()?, |_| true);
        let mut bundled = self.bundled()?;
        bundled.retain(|bundled| found.iter().all(|local| local.id != bundled.id));
        found.append(&mut bundled);
        Ok(found)
    }

    fn bundled(&self) -> Result<Vec<FoundProblem>> {
        let entry = Arc::new(bundled::unpack(self.cache)?);
        let locate = |(_, folder)| FoundProblem {
            origin: None,
            unpacked: Some(entry.clone()),
            ..FoundProblem::new(entry.path().join(folder).join(FILE_NAMES[0]), Format::Native)
        };
        Ok(bundled::problems().map(locate).collect())
    }
}
