//! Lays out a selected program as the compiler will see it. This decodes the sources, renames them
//! where the language requires it, and adds the files that the problem includes.

use std::collections::BTreeMap;
use std::ffi::OsStr;
use std::io::Read;
use std::path::{Path, PathBuf};

use serde::Serialize;

use super::headers::add_forwarding_headers;
use super::java::{is_file_of_class, required_file_name};
use super::outline::Outline;
use super::program::{ProgramFile, Relevance, SourceSet};
use super::source_set::{MAX_PROGRAM_BYTES, too_large};
use crate::language::{Language, has_extension, is_native_executable};
use crate::model::{Context, Data, Digest, Error, Result, decode_text};

/// The module name by which a problem's grader imports the submission.
const SOLUTION_MODULE: &str = "solution";
/// An included source with one of these names starts the program.
const GRADER_NAMES: [&str; 4] = ["grader", "main", "__main__", "index"];

/// The files in the compiler's working folder.
#[derive(Clone, Default)]
pub struct SourceTree {
    pub files: BTreeMap<PathBuf, Vec<u8>>,
    /// The names of those files that are given to the compiler as arguments.
    pub compiled: Vec<PathBuf>,
    /// The name of the file that starts the program.
    pub main: PathBuf,
    /// The class that the problem names as the entry point, if it names one.
    pub entry_class: Option<String>,
    /// If the submission's main file is built under another name, that name and its own.
    pub renamed: Option<(PathBuf, PathBuf)>,
    /// The size of the submitted files in bytes, without those that the problem includes.
    pub submitted_size: u64,
}

/// Lays out `sources` for one attempt at compiling them. The sources whose relevance is `attempt` or
/// higher are compiled. `SourceSet::attempts` lists the attempts to make.
pub fn lay_out(sources: &SourceSet, attempt: Relevance) -> Result<SourceTree> {
    let language = &sources.language;
    let included = sources.included_files();
    // ICPC and Polygon graders expect the submitted files under their own names.
    let must_keep_names = sources.rules.overwrites && !included.is_empty();
    let is_only_source = sources.single_file.is_some()
        || sources.files.iter().skip(1).all(|file| !is_source(&file.name, language));

    let has_other_sources = sources
        .single_file
        .as_ref()
        .is_none_or(|origin| origin.takes_modules && language.headers.is_empty());

    let mut tree = SourceTree::default();
    for (position, file) in sources.files.iter().enumerate() {
        let is_main = position == 0 && !sources.has_build_scripts;
        let is_source = is_main || (has_other_sources && is_source(&file.name, language));
        let is_compiled = is_source && file.relevance <= attempt;
        // A source that is not compiled must be absent if the toolchain builds whole folders.
        if is_source && !is_compiled && !language.starts_from_one_file() {
            continue;
        }
        let content = decoded(file, is_source, sources)?;
        tree.submitted_size += content.len() as u64;
        let content = sources.constants.fill(content);
        if is_main {
            let safe_name = name_of_only_source(&file.name, language);
            let is_name_taken =
                has_other_sources && sources.files.iter().any(|other| other.name == safe_name);
            let name = if is_only_source && !must_keep_names && !is_name_taken {
                safe_name
            } else {
                file.name.clone()
            };
            tree.main = tree.add_source(&name, content, language);
            if name != file.name {
                tree.renamed = Some((tree.main.clone(), file.name.clone()));
            }
        } else if is_compiled {
            tree.add_source(&file.name, content, language);
        } else {
            tree.files.entry(file.name.clone()).or_insert(content);
        }
    }

    let is_solution_module = |name: &PathBuf| name.file_stem() == Some(SOLUTION_MODULE.as_ref());
    let has_solution_module =
        sources.single_file.is_none() && tree.compiled.iter().any(is_solution_module);
    for (name, content) in included {
        tree.add_included_file(name, content, must_keep_names || has_solution_module, sources)?;
    }
    if sources.single_file.is_none() {
        add_forwarding_headers(&mut tree.files, &tree.main, language);
    }
    if let Some(entry) = &sources.entry {
        tree.set_entry_point(entry, language)?;
    }
    Ok(tree)
}

/// Returns whether this is the name of one of the two scripts by which a program can build and
/// start itself.
pub fn is_build_script(name: &Path) -> bool {
    name == Path::new("build") || name == Path::new("run")
}

fn is_source(name: &Path, language: &Language) -> bool {
    language.is_source(name) || language.is_source(name.to_string_lossy().to_lowercase().as_ref())
}

/// Some names cannot be built at all. A Python file called `random.py`, for example, would hide
/// the standard module from itself. A program's only source can safely be given another name.
fn name_of_only_source(name: &Path, language: &Language) -> PathBuf {
    if language.single_file.is_empty() {
        name.into()
    } else {
        name.with_file_name(&language.single_file)
    }
}

/// Returns the content of `file`. Code is decoded as text, and anything else stays as it is.
fn decoded(file: &ProgramFile, is_source: bool, sources: &SourceSet) -> Result<Vec<u8>> {
    let is_script = sources.has_build_scripts
        && is_build_script(&file.name)
        && !is_native_executable(&Data::Memory(file.content.clone()));
    if !is_source && !is_script && !has_extension(&file.name, &sources.language.headers) {
        return Ok(file.content.to_vec());
    }
    let mut text = Vec::new();
    match decode_text(&file.content[..]).and_then(|mut reader| reader.read_to_end(&mut text)) {
        Ok(_) => Ok(text),
        // The program may not use this file, so it is for the compiler to complain.
        Err(_) if file.relevance != Relevance::Certain => Ok(file.content.to_vec()),
        Err(error) => Err(error).or_invalid(|| format!("cannot read {}", file.name.display())),
    }
}

impl SourceTree {
    /// Returns the tree for a program whose only source is `text`.
    pub fn of_text(text: &str, language: &Language) -> Self {
        let mut tree = Self::default();
        let name = name_of_only_source("hello".as_ref(), language);
        tree.main = tree.add_source(&name, text.into(), language);
        tree
    }

    /// Returns a digest of everything that the compiler can see of the program.
    pub fn digest(&self) -> Digest {
        #[derive(Serialize)]
        struct TreeKey<'a> {
            files: Vec<(&'a OsStr, Digest)>,
            compiled: Vec<&'a OsStr>,
            main: &'a OsStr,
        }
        let files = self.files.iter();
        Digest::of_key(&TreeKey {
            files: files.map(|(name, bytes)| (name.as_os_str(), Digest::of_bytes(bytes))).collect(),
            compiled: self.compiled.iter().map(|name| name.as_os_str()).collect(),
            main: self.main.as_os_str(),
        })
    }

    /// Adds a source to compile, under a name that the compiler accepts, and returns that name.
    fn add_source(&mut self, name: &Path, mut content: Vec<u8>, language: &Language) -> PathBuf {
        if language.code_pages && str::from_utf8(&content).is_err() {
            content = content.into_iter().map(char::from).collect::<String>().into_bytes();
        }
        let mut name = name.to_owned();
        if !language.is_source(&name) {
            name.set_extension(language.source_extensions().first().map_or("", String::as_str));
        }
        if language.class_files {
            name = required_file_name(&name, &content);
        }
        // If two files declare the same class, both are kept, so that the compiler reports it.
        while self.compiled.contains(&name) {
            name = Path::new("again").join(name);
        }
        self.files.insert(name.clone(), content);
        self.compiled.push(name.clone());
        name
    }

    /// Adds one of the problem's files beside the main file, replacing any file of the same name.
    /// If it is a grader, it becomes the main file.
    fn add_included_file(
        &mut self,
        name: &Path,
        content: &Data,
        keep_names: bool,
        sources: &SourceSet,
    ) -> Result<()> {
        let language = &sources.language;
        let name = self.main.with_file_name(name);
        let content =
            content.head(MAX_PROGRAM_BYTES + 1).or_invalid(|| "cannot read the source")?;
        if content.len() as u64 > MAX_PROGRAM_BYTES {
            return Err(too_large());
        }
        let is_grader = is_grader(&name, &content, &self.main, sources);
        let grader_imports_submission = is_grader && language.starts_from_one_file();
        if !keep_names && !language.class_files && (grader_imports_submission || name == self.main)
        {
            self.rename_main_to_solution(language);
        }
        self.compiled.retain(|compiled| *compiled != name);
        if !language.is_source(&name) {
            self.files.insert(name, content);
            return Ok(());
        }
        let name = self.add_source(&name, content, language);
        if is_grader {
            self.main = name;
        }
        Ok(())
    }

    /// The file also stays under its old name, uncompiled, in case other files import it by that.
    fn rename_main_to_solution(&mut self, language: &Language) {
        let extension = self.main.extension().unwrap_or_default();
        let new_name = self.main.with_file_name(SOLUTION_MODULE).with_extension(extension);
        self.compiled.retain(|compiled| *compiled != self.main);
        if let Some(content) = self.files.get(&self.main).cloned() {
            self.main = self.add_source(&new_name, content, language);
        }
    }

    /// Makes the program start at `entry`, which is the name of a file or of a class.
    fn set_entry_point(&mut self, entry: &str, language: &Language) -> Result<()> {
        let by_path = self.compiled.iter().find(|name| *name == Path::new(entry));
        let by_class = || self.compiled.iter().find(|name| is_file_of_class(name, entry));
        if by_path.is_none() && language.starts_from_a_class() {
            self.entry_class = Some(entry.into());
        }
        match by_path.or_else(by_class) {
            Some(name) => self.main = name.clone(),
            None if self.entry_class.is_some() || self.compiled.len() == 1 => {}
            None => return Err(Error::invalid(format!("no source is the entry point `{entry}`"))),
        }
        Ok(())
    }
}

/// Returns whether an included file is a source that starts the program, in place of `main`.
fn is_grader(name: &Path, content: &[u8], main: &Path, sources: &SourceSet) -> bool {
    let language = &sources.language;
    let stem = name.file_stem().unwrap_or_default();
    if sources.rules.requires_main_name && language.is_interpreted() {
        let has_main_name = stem.eq_ignore_ascii_case("main") || stem == "__main__";
        let imports = Outline::of(&String::from_utf8_lossy(content)).imports;
        let imports_main =
            imports.iter().flatten().any(|module| main.file_stem() == Some(module.as_ref()));
        return language.is_source(name) && (has_main_name || (stem == "grader" && imports_main));
    }
    let has_grader_name = GRADER_NAMES.iter().any(|usual| stem.eq_ignore_ascii_case(usual));
    let has_main_marker = !language.main_marker.is_empty()
        && memchr::memmem::find(content, language.main_marker.as_bytes()).is_some();
    language.is_source(name) && (has_grader_name || has_main_marker)
}
