//! Gathers the files of a program, under the names that they are built with.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::command::is_native;
use super::headers::{add_forwarders, included_by};
use super::jvm;
use super::language::{Language, has_extension};
use crate::model::units::{MIB, show_size};
use crate::model::{Context, Data, Error, ProgramPath, Result};
use crate::storage::is_junk_name;

const LARGEST_PROGRAM: u64 = 64 * MIB;
const MOST_FILES: usize = 2000;
/// What tools leave in a project's folder.
const BUILD_FOLDERS: [&str; 5] =
    ["target", "CMakeFiles", "__pycache__", "venv", "cmake-build-debug"];
/// The usual names of the file that starts a program, the likeliest first.
pub const MAIN_NAMES: [&str; 5] = ["__main__", "main", "index", "solution", "sol"];

/// What a grader calls the submission.
const SOLUTION: &str = "solution";

/// A snapshot, so that what is compiled is what was hashed.
#[derive(Default)]
pub struct Sources {
    pub files: BTreeMap<PathBuf, Vec<u8>>,
    /// Those of the files that the compiler is given.
    pub compiled: Vec<PathBuf>,
    pub main: PathBuf,
    /// In bytes, without what the problem adds.
    pub own_size: u64,
    /// Links that were left out.
    pub strays: Vec<PathBuf>,
}

pub fn is_build_folder(name: &str) -> bool {
    BUILD_FOLDERS.contains(&name)
}

/// The files of a program that is a folder, named from there, and apart from them the links that
/// do not lead to a file in `root`.
pub fn files_in(folder: &Path, root: Option<&Path>) -> Result<(Vec<PathBuf>, Vec<PathBuf>)> {
    let listing = || format!("cannot list {}", folder.display());
    let real = folder.canonicalize().or_invalid(listing)?;
    let is_wanted = |name: &str| !is_junk_name(name) && !is_build_folder(name);
    let walk = walkdir::WalkDir::new(&real).min_depth(1).sort_by_file_name().into_iter();
    let (mut files, mut strays) = (Vec::new(), Vec::new());
    for entry in walk.filter_entry(|entry| is_wanted(&entry.file_name().to_string_lossy())) {
        let path = entry.or_invalid(listing)?.into_path();
        if path.is_file()
            && path.canonicalize().is_ok_and(|target| target.starts_with(root.unwrap_or(&real)))
        {
            files.extend(path.strip_prefix(&real).map(PathBuf::from));
        } else if path.is_symlink() {
            strays.extend(path.strip_prefix(&real).map(PathBuf::from));
        }
        if files.len() > MOST_FILES {
            return Err(Error::invalid(format!(
                "{} has more than {MOST_FILES} files",
                folder.display()
            )));
        }
    }
    Ok((files, strays))
}

impl Sources {
    pub fn gather(program: &ProgramPath, language: &Language) -> Result<Self> {
        let path = program
            .path
            .canonicalize()
            .or_invalid(|| format!("cannot open {}", program.path.display()))?;
        let root = program.root.as_deref().filter(|root| path.starts_with(root));
        let mut sources = Self::default();
        let included = language.setting(&program.rules.included).map_or(&[][..], Vec::as_slice);
        let mut keeps_names = program.rules.overwrites && !included.is_empty();
        if path.is_dir() {
            sources.add_folder(&path, root, language, program)?;
        } else {
            sources.add_lone_file(&path, root, language, keeps_names)?;
        }
        let has_entry = path.is_dir() && !sources.main.as_os_str().is_empty();
        let is_solution = |name: &PathBuf| name.file_stem().is_some_and(|stem| stem == SOLUTION);
        keeps_names |= path.is_dir() && (!has_entry || sources.compiled.iter().any(is_solution));
        sources.own_size = sources.files.values().map(|content| content.len() as u64).sum();
        for content in sources.files.values_mut() {
            *content = program.constants.fill(std::mem::take(content));
        }
        if path.is_dir() && !program.has_build_scripts && !has_entry {
            sources.main = sources.choose_main(
                &path,
                language,
                included.is_empty() && program.entry.is_none(),
            )?;
        }
        for (name, content) in included {
            sources.include(name, content, keeps_names, language)?;
        }
        if path.is_dir() {
            add_forwarders(&mut sources.files, &sources.main, language);
        }
        if let Some(entry) = program.entry.as_ref().filter(|_| !has_entry) {
            sources.main = sources.entry_point(entry)?;
        }
        Ok(sources)
    }

    /// The source that `entry` names, as a file or as a class.
    fn entry_point(&self, entry: &str) -> Result<PathBuf> {
        let class = entry.rsplit('.').next().unwrap_or(entry);
        let has_class = |name: &&PathBuf| {
            let stem = name.file_stem().unwrap_or_default();
            [class, class.trim_end_matches("Kt")]
                .iter()
                .any(|class| stem.eq_ignore_ascii_case(class))
        };
        let lone = self.compiled.first().filter(|_| self.compiled.len() == 1);
        let named = self.compiled.iter().find(|name| *name == Path::new(entry));
        let found = named.or(self.compiled.iter().find(has_class)).or(lone);
        found
            .cloned()
            .ok_or_else(|| Error::invalid(format!("no source is the entry point `{entry}`")))
    }

    /// Adds a file of the problem's beside the main one, in place of any of the same name. A
    /// source that can start the program takes over as the main one.
    fn include(
        &mut self,
        name: &Path,
        content: &Data,
        keeps_names: bool,
        language: &Language,
    ) -> Result<()> {
        let (name, content) = (self.main.with_file_name(name), self.take_in(content)?);
        let is_named =
            |usual: &&str| name.file_stem().is_some_and(|stem| stem.eq_ignore_ascii_case(usual));
        let is_marked = !language.main_marker.is_empty()
            && memchr::memmem::find(&content, language.main_marker.as_bytes()).is_some();
        let starts = language.is_source(&name)
            && (is_marked || ["grader", "main", "__main__", "index"].iter().any(is_named));
        // The grader must be able to name the submission.
        if !keeps_names
            && !language.class_files
            && (starts && language.starts_from_one_file() || name == self.main)
        {
            let solution = self
                .main
                .with_file_name(SOLUTION)
                .with_extension(self.main.extension().unwrap_or_default());
            self.remove(&self.main.clone())
                .into_iter()
                .for_each(|own| self.main = self.add_source(&solution, own, language));
        }
        self.remove(&name);
        if !language.is_source(&name) {
            self.files.insert(name, content);
            return Ok(());
        }
        let name = self.add_source(&name, content, language);
        if starts {
            self.main = name;
        }
        Ok(())
    }

    fn remove(&mut self, name: &Path) -> Option<Vec<u8>> {
        self.compiled.retain(|compiled| compiled != name);
        self.files.remove(name)
    }

    pub fn from_text(text: &str, language: &Language) -> Self {
        let mut sources = Self::default();
        sources.add_main("hello".as_ref(), text.into(), language);
        sources
    }

    fn add_lone_file(
        &mut self,
        path: &Path,
        root: Option<&Path>,
        language: &Language,
        keeps_name: bool,
    ) -> Result<()> {
        let content = self.read(path, true)?;
        let mut name = Path::new(path.file_name().unwrap_or_default());
        if let Some(root) = root {
            self.add_headers(root, path, &content, language)?;
            name = path.strip_prefix(root).ok().filter(|_| !self.files.is_empty()).unwrap_or(name);
        }
        match keeps_name {
            true => self.main = self.add_source(name, content, language),
            false => self.add_main(name, content, language),
        }
        Ok(())
    }

    fn add_main(&mut self, name: &Path, content: Vec<u8>, language: &Language) {
        let name =
            if language.single_file.is_empty() { name } else { language.single_file.as_ref() };
        self.main = self.add_source(name, content, language);
    }

    /// Under a name that the compiler accepts, which it gives.
    fn add_source(&mut self, name: &Path, mut content: Vec<u8>, language: &Language) -> PathBuf {
        if language.code_pages && str::from_utf8(&content).is_err() {
            content = content.into_iter().map(char::from).collect::<String>().into_bytes();
        }
        let usual_extension = language.source_extensions().first().map_or("", String::as_str);
        let mut name = if language.is_source(name) {
            name.into()
        } else {
            name.with_extension(usual_extension)
        };
        if language.class_files {
            name = jvm::required_name(&name, &content);
        }
        // Two copies of one class are for the compiler to complain of, not for us to drop.
        while self.files.contains_key(&name) && self.compiled.contains(&name) {
            name = Path::new("again").join(name);
        }
        self.files.insert(name.clone(), content);
        self.compiled.push(name.clone());
        name
    }

    /// If the entry point is the path of one of its sources, that becomes the main one.
    fn add_folder(
        &mut self,
        folder: &Path,
        root: Option<&Path>,
        language: &Language,
        program: &ProgramPath,
    ) -> Result<()> {
        let (names, strays) = files_in(folder, root)?;
        self.strays = strays;
        for name in names {
            let is_source = language.is_source(&name)
                || language.is_source(name.to_string_lossy().to_lowercase().as_ref());
            let path = folder.join(&name);
            let is_script = program.has_build_scripts && is_script(&name) && !is_native(&path);
            let content = self
                .read(&path, is_source || is_script || has_extension(&name, &language.headers))?;
            if is_source {
                let added = self.add_source(&name, content, language);
                if program.entry.as_ref().is_some_and(|entry| name == Path::new(entry)) {
                    self.main = added;
                }
            } else {
                self.files.insert(name, content);
            }
        }
        // A source that another one includes is compiled as a part of that one.
        let texts = self.compiled.iter().filter(|_| !language.headers.is_empty());
        let inlined: Vec<PathBuf> =
            texts.flat_map(|name| included_by(name, &self.files[name])).collect();
        self.compiled.retain(|name| !inlined.contains(name));
        Ok(())
    }

    /// Unless the choice `is_final`, a tie does no harm.
    fn choose_main(&self, folder: &Path, language: &Language, is_final: bool) -> Result<PathBuf> {
        let rank = |name: &PathBuf| {
            let stem = name.file_stem().unwrap_or_default();
            let usual = MAIN_NAMES.iter().position(|usual| stem.eq_ignore_ascii_case(usual));
            let marker = language.main_marker.as_bytes();
            let is_marked = memchr::memmem::find(&self.files[name], marker).is_some();
            (
                name.components().count(),
                usual.unwrap_or(MAIN_NAMES.len()),
                !is_marked,
                Some(stem) != folder.file_name(),
            )
        };
        let mut ranked: Vec<&PathBuf> = self.compiled.iter().collect();
        ranked.sort_by_key(|name| rank(name));
        match ranked[..] {
            [] => {
                Err(Error::invalid(format!("{} has no {} source", folder.display(), language.name)))
            }
            [first, second, ..]
                if is_final && rank(first) == rank(second) && language.starts_from_one_file() =>
            {
                let (first, second) = (first.display(), second.display());
                Err(Error::invalid(format!(
                    "cannot tell whether {first} or {second} starts the program in {}",
                    folder.display()
                ))
                .help("name that file `main`, with its extension"))
            }
            [first, ..] => Ok(first.clone()),
        }
    }

    fn read(&self, path: &Path, text: bool) -> Result<Vec<u8>> {
        self.take_in(&Data::File { path: path.into(), text })
    }

    fn take_in(&self, content: &Data) -> Result<Vec<u8>> {
        let room =
            LARGEST_PROGRAM - self.files.values().map(|content| content.len() as u64).sum::<u64>();
        let content = content.head(room + 1).or_invalid(|| "cannot read the source")?;
        if content.len() as u64 > room {
            return Err(Error::invalid(format!(
                "the program's files pass {}",
                show_size(LARGEST_PROGRAM)
            )));
        }
        Ok(content)
    }

    /// Adds the headers that `source` names, and theirs. Nothing else beside it is visible.
    fn add_headers(
        &mut self,
        root: &Path,
        source: &Path,
        content: &[u8],
        language: &Language,
    ) -> Result<()> {
        let mut pending = included_by(source, content);
        while let Some(header) = pending.pop() {
            let Ok(header) = header.canonicalize() else { continue };
            let Ok(name) = header.strip_prefix(root) else { continue };
            if has_extension(name, &language.headers)
                && header.is_file()
                && !self.files.contains_key(name)
            {
                let content = self.read(&header, true)?;
                pending.extend(included_by(&header, &content));
                self.files.insert(name.into(), content);
            }
        }
        Ok(())
    }
}

/// Whether a file of this name is one of a scripted program's own two.
pub fn is_script(name: &Path) -> bool {
    ["build", "run"].map(Path::new).contains(&name)
}
