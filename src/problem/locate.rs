//! Finds the problems that a `PROBLEM` argument refers to: a file, a folder, a zip or an id.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use walkdir::WalkDir;

use super::contest_files::belongs_to_contest;
use super::folder::ProblemFolder;
use super::found::{FoundProblem, ProblemFormat, STANDARD_FILE_NAMES, has_standard_name};
use super::pairing::is_named_as_input;
use super::unreadable::unreadable_folders;
use super::unused_files::unused_files_warning;
use super::{bundled, icpc, loose, polygon};
use crate::model::{Context, Error, Event, EventSink, Result};
use crate::storage::zip::{Zip, ZipLimits, is_zip};
use crate::storage::{Cache, is_junk_name};

/// The folder in which ids are looked up, unless the user names another.
const DEFAULT_PROBLEMS_FOLDER: &str = "problems";

/// Finds problems by their paths or ids. An id is looked up in the problems folder first, and then
/// among the bundled problems.
pub struct ProblemFinder<'a> {
    /// The problems folder, if the user named one.
    pub folder: Option<&'a Path>,
    /// The cache into which zips and the bundled problems are unpacked.
    pub cache: &'a Cache,
    pub events: &'a EventSink,
}

impl ProblemFinder<'_> {
    /// Returns the problems that `name` refers to. There is always at least one.
    pub fn find(&self, name: &Path) -> Result<Vec<FoundProblem>> {
        if name.is_dir() {
            self.find_in_folder(name)
        } else if is_zip(name) {
            Ok(self.find_in_zip(name))
        } else if name.exists() {
            Ok(vec![problem_of_file(name)?])
        } else {
            self.find_by_id(&name.to_string_lossy(), self.problems_folder()?)
        }
    }

    /// Like `find`, for a name that is written in a file in `folder`. Paths start from that folder,
    /// and so does the default problems folder. The extension of a YAML file may be left out.
    pub fn find_from(&self, folder: &Path, name: &str) -> Result<Vec<FoundProblem>> {
        let mut paths = ["", ".yaml", ".yml"].iter().map(|end| folder.join(format!("{name}{end}")));
        if let Some(path) = paths.find(|path| path.exists()) {
            return self.find(&path);
        }
        let default_folder = folder.join(DEFAULT_PROBLEMS_FOLDER);
        let problems_folder = match self.folder {
            Some(_) => self.problems_folder()?,
            None => &default_folder,
        };
        self.find_by_id(name, problems_folder)
    }

    /// Returns the problem that `name` refers to, or an error if it refers to several.
    pub fn find_one(&self, name: &Path) -> Result<FoundProblem> {
        let mut found = self.find(name)?;
        if found.len() > 1 {
            let message = format!("{} holds {} problems", name.display(), found.len());
            let help = format!("name one of them, such as {}", found[0].display_path());
            return Err(Error::invalid(message).help(help));
        }
        Ok(found.remove(0))
    }

    /// Returns the problems that `names` refer to. With no names, returns the current folder if it
    /// is a problem, and otherwise everything in the problems folder.
    pub fn find_all(&self, names: &[PathBuf]) -> Result<Vec<FoundProblem>> {
        if names.is_empty() {
            let problems_folder = self.problems_folder()?;
            if let Some(current) = FoundProblem::detect(Path::new(".")) {
                return Ok(vec![current]);
            }
            if !problems_folder.exists() {
                return Err(no_problem_error("this folder, and no folder `problems`".as_ref()));
            }
            return self.find_in_folder(problems_folder);
        }
        let mut found = Vec::new();
        for name in names {
            found.extend(self.find(name)?);
        }
        Ok(found)
    }

    /// Returns every problem that an id can name: those in the problems folder, and then the
    /// bundled ones whose ids are still free.
    pub fn list_all(&self) -> Result<Vec<FoundProblem>> {
        let mut found = self.search(self.problems_folder()?, |_| true);
        let mut bundled = self.bundled_problems()?;
        bundled.retain(|bundled| found.iter().all(|local| local.id != bundled.id));
        found.append(&mut bundled);
        Ok(found)
    }

    /// Returns the problems in or below `folder`, of which there may be none. Unlike `find`, it never
    /// takes the whole folder for loose tests.
    #[cfg(feature = "server")]
    pub fn find_below(&self, folder: &Path) -> Vec<FoundProblem> {
        self.search(folder, |_| true)
    }

    /// Returns the problems folder. One that the user named must be readable, but the default one
    /// need not exist.
    fn problems_folder(&self) -> Result<&Path> {
        let Some(named) = self.folder else { return Ok(Path::new(DEFAULT_PROBLEMS_FOLDER)) };
        named.read_dir().or_invalid(|| format!("cannot read the folder {}", named.display()))?;
        Ok(named)
    }

    /// Looks up `ID` or `builtin:ID`. The second form skips the problems folder.
    fn find_by_id(&self, name: &str, problems_folder: &Path) -> Result<Vec<FoundProblem>> {
        let builtin_id = name.strip_prefix("builtin:");
        let id = builtin_id.unwrap_or(name);
        let local = match builtin_id {
            Some(_) => Vec::new(),
            None => self.search(problems_folder, |zip| zip_id(zip) == id),
        };

        let matching: Vec<&FoundProblem> = local.iter().filter(|found| found.id == id).collect();
        match matching[..] {
            [] if builtin_id.is_some() => {}
            [] => {
                let mut unreadable = unreadable_folders(problems_folder).into_iter();
                if let Some((_, error)) = unreadable.find(|(folder, _)| folder.ends_with(id)) {
                    return Err(error);
                }
            }
            [only] => return Ok(vec![only.clone()]),
            [first, second, ..] => {
                let first = first.display_path();
                let second = second.display_path();
                let message = format!("`{id}` is the id of both {first} and {second}");
                return Err(Error::invalid(message).help("name the one that you mean by its path"));
            }
        }

        if !bundled::problems().iter().any(|bundled| bundled.id == id) {
            return Err(unknown_id_error(name, id, &local));
        }
        if builtin_id.is_none() {
            let folder = problems_folder.display();
            let note = format!("`{id}` is not in {folder}/, so this is the bundled problem");
            (self.events)(Event::note(note));
        }
        let mut found = self.bundled_problems()?;
        found.retain(|bundled| bundled.id == id);
        Ok(found)
    }

    /// Returns the problems in or below `folder`. If there are none, the folder itself is taken as
    /// loose tests.
    fn find_in_folder(&self, folder: &Path) -> Result<Vec<FoundProblem>> {
        let found = self.search(folder, |_| true);
        let has_usable_problem = found.iter().any(|problem| !problem.is_unusable_zip());
        if !has_usable_problem && loose::has_tests(folder) {
            return Ok(vec![FoundProblem::new(folder.into(), ProblemFormat::Loose)]);
        }
        if found.is_empty() {
            if let Some((_, error)) = unreadable_folders(folder).into_iter().next() {
                return Err(error);
            }
            let zips = scan(WalkDir::new(folder).follow_links(true)).zips;
            return Err(match zips.iter().find(|zip| zip_has_inputs(zip)) {
                Some(zip) => no_problem_error(folder).help(format!(
                    "{} holds tests, so name that as the problem; the files beside it are not read",
                    zip.display()
                )),
                None => no_problem_error(folder),
            });
        }
        Ok(found)
    }

    /// Returns the problems in or below `folder`, sorted by path. Unpacking is slow, so a zip is
    /// opened only if `should_open_zip` says so.
    fn search(&self, folder: &Path, should_open_zip: impl Fn(&Path) -> bool) -> Vec<FoundProblem> {
        let FolderScan { mut problems, mut zips } = scan(WalkDir::new(folder).follow_links(true));
        // A zip with the same id as a problem's folder is taken to be a copy of that folder.
        zips.retain(|zip| problems.iter().all(|problem| problem.id != zip_id(zip)));
        for zip in zips {
            if should_open_zip(&zip) && zip_looks_like_problem(&zip) {
                problems.extend(self.find_in_zip(&zip));
            }
        }
        problems.sort_by(|a, b| a.origin.cmp(&b.origin));
        problems
    }

    /// Returns the problems in a zip. A zip that cannot be used is returned as one problem, which
    /// reports the error when it is loaded.
    fn find_in_zip(&self, zip: &Path) -> Vec<FoundProblem> {
        match self.unpack_problems(zip) {
            Ok(problems) => problems,
            Err(error) => vec![FoundProblem::new(zip.into(), ProblemFormat::UnusableZip(error))],
        }
    }

    fn unpack_problems(&self, zip: &Path) -> Result<Vec<FoundProblem>> {
        let unpacked = Arc::new(Zip::open(zip, ZipLimits::DEFAULT)?.extract_to_cache(self.cache)?);
        let root = unpacked.path();
        let FolderScan { mut problems, zips: inner_zips } =
            scan(WalkDir::new(root).follow_links(false));

        if problems.is_empty() {
            if !loose::has_tests(root) {
                let problems = self.find_in_inner_zips(zip, &inner_zips)?;
                if problems.iter().all(FoundProblem::is_loose) {
                    self.warn_of_files_beside_zips(root)?;
                }
                return Ok(problems);
            }
            problems.push(FoundProblem::new(root.into(), ProblemFormat::Loose));
        }
        for problem in &mut problems {
            // A problem at the top of the zip would otherwise be named after the cache entry.
            if root.file_name() == Some(problem.id.as_ref()) {
                problem.id = zip_id(zip);
            }
            problem.origin = Some(zip.into());
            problem.unpacked = Some(unpacked.clone());
        }
        Ok(problems)
    }

    /// Some judges keep a problem's tests in a zip, and its settings beside that.
    fn warn_of_files_beside_zips(&self, path: &Path) -> Result<()> {
        let folder = ProblemFolder::open(path)?;
        let mut files = folder.files_under(Path::new(""), usize::MAX)?;
        files.retain(|file| !is_zip(&path.join(file)));
        if let Some(warning) = unused_files_warning(&folder, &files) {
            (self.events)(Event::warning(warning));
        }
        Ok(())
    }

    /// Returns the problems in the zips that were unpacked from `outer_zip`. A contest may come as
    /// a zip of zips, but deeper nesting is not followed.
    fn find_in_inner_zips(
        &self,
        outer_zip: &Path,
        inner_zips: &[PathBuf],
    ) -> Result<Vec<FoundProblem>> {
        // An outer zip that lies in the cache was itself unpacked from another zip.
        if inner_zips.is_empty() || outer_zip.starts_with(self.cache.root()?) {
            return Err(no_problem_error(outer_zip));
        }
        let mut problems = Vec::new();
        for inner_zip in inner_zips {
            for mut problem in self.find_in_zip(inner_zip) {
                problem.origin = Some(outer_zip.into());
                problems.push(problem);
            }
        }
        Ok(problems)
    }

    pub fn bundled_problems(&self) -> Result<Vec<FoundProblem>> {
        let unpacked = Arc::new(bundled::unpack(self.cache)?);
        let mut problems = Vec::new();
        for bundled in bundled::problems() {
            let file = unpacked.path().join(bundled.folder).join(STANDARD_FILE_NAMES[0]);
            let mut problem = FoundProblem::new(file, ProblemFormat::Native);
            problem.origin = None;
            problem.unpacked = Some(unpacked.clone());
            problems.push(problem);
        }
        Ok(problems)
    }
}

/// Returns the problem that the user means by naming `file`, which exists and is not a zip.
pub(super) fn problem_of_file(file: &Path) -> Result<FoundProblem> {
    // The main file of an ICPC or Polygon package stands for the whole package.
    let is_main_file = has_standard_name(file) || file.ends_with(polygon::PROBLEM_FILE);
    if is_main_file
        && file.is_file()
        && let Some(package) = file.parent().and_then(FoundProblem::detect)
        && !package.is_native()
    {
        return Ok(package);
    }
    if belongs_to_contest(file) {
        let message = format!("{} describes a contest, and is not a problem", file.display());
        return Err(Error::invalid(message).help("name its folder, or one of its problems"));
    }
    let extension = file.extension().unwrap_or_default().to_string_lossy().to_lowercase();
    if extension != "yaml" && extension != "yml" {
        let message = format!("{} is a file, but not a problem", file.display());
        return Err(Error::invalid(message).help(
            "PROBLEM comes first: a folder, a YAML file, a zip, or an id such as builtin:maze",
        ));
    }
    Ok(FoundProblem::new(file.into(), ProblemFormat::Native))
}

#[derive(Default)]
struct FolderScan {
    problems: Vec<FoundProblem>,
    zips: Vec<PathBuf>,
}

/// Collects the problems and the zips that `walk` reaches. Hidden folders and the insides of
/// problems are not searched.
fn scan(walk: WalkDir) -> FolderScan {
    let mut found = FolderScan::default();
    let mut walk = walk.sort_by_file_name().into_iter();
    while let Some(entry) = walk.next() {
        let Ok(entry) = entry else { continue };
        let is_hidden = entry.depth() > 0 && is_junk_name(&entry.file_name().to_string_lossy());
        if !entry.file_type().is_dir() {
            if !is_hidden && is_zip(entry.path()) {
                found.zips.push(entry.into_path());
            }
        } else if is_hidden {
            walk.skip_current_dir();
        } else if let Some(problem) = FoundProblem::detect(entry.path()) {
            found.problems.push(problem);
            walk.skip_current_dir();
        }
    }
    found
}

/// Returns whether a zip that a search came across is meant as a problem, judging by the names in
/// it. A zip that cannot be opened counts as one, so that its error is reported.
fn zip_looks_like_problem(path: &Path) -> bool {
    let Ok(zip) = Zip::open(path, ZipLimits::DEFAULT) else { return true };
    zip.names().any(|name| {
        has_standard_name(name)
            || name.ends_with(polygon::PROBLEM_FILE)
            || name.ends_with(icpc::DOMJUDGE_FILE)
    })
}

fn zip_has_inputs(path: &Path) -> bool {
    Zip::open(path, ZipLimits::DEFAULT).is_ok_and(|zip| zip.names().any(is_named_as_input))
}

/// Returns the id of the problem at the top of a zip. It is the zip's name without the extension,
/// and without the `$linux` or `$windows` that Polygon adds to the name of a full package.
fn zip_id(path: &Path) -> String {
    let stem = path.file_stem().unwrap_or_default().to_string_lossy();
    stem.trim_end_matches("$linux").trim_end_matches("$windows").into()
}

fn no_problem_error(path: &Path) -> Error {
    Error::invalid(format!("there is no problem in {}", path.display())).help(
        "a problem is a folder with a problem.yaml, an ICPC or Polygon package, \
         or tests such as 1.in and 1.out",
    )
}

/// Returns the error for an `id` that no problem has, which the user typed as `name`. It suggests a
/// similar id from the bundled problems, the `local` ones or those in the current folder.
fn unknown_id_error(name: &str, id: &str, local: &[FoundProblem]) -> Error {
    let mut in_current_folder = Vec::new();
    if let Ok(entries) = Path::new(".").read_dir() {
        in_current_folder
            .extend(entries.flatten().filter_map(|entry| FoundProblem::detect(&entry.path())));
    }
    let mut known_ids: Vec<&str> = bundled::problems().iter().map(|bundled| bundled.id).collect();
    known_ids.extend(local.iter().chain(&in_current_folder).map(|found| found.id.as_str()));

    let error = Error::invalid(format!("`{name}` is neither a path nor the id of a problem"));
    error.suggest(id, known_ids, "`ojudge list` shows the problems")
}
