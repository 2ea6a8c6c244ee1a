//! Reads the files at a path that the user or a problem names, and selects the program from them.

use std::collections::BTreeMap;
use std::fs::File;
use std::path::{Path, PathBuf};

use super::file::SubmittedFile;
use super::headers::included_paths;
use super::layout::lay_out;
use super::names::ProblemNames;
use super::program::{Need, ProgramFile, SelectedProgram, SourceSet};
use super::select::{Hints, select};
use super::selection::{Candidate, Selection};
use super::source_set::{MAX_PROGRAM_BYTES, MAX_PROGRAM_FILES, too_large};
use crate::language::{Language, Languages, has_extension, is_native_executable};
use crate::model::{Context, Data, Digest, Error, ProgramPath, Result, Source, printable_path};
use crate::storage::is_junk_name;

/// Returns whether a folder of this name is one that build tools create in a project.
pub fn is_build_folder(name: &str) -> bool {
    ["target", "CMakeFiles", "__pycache__", "venv", "cmake-build-debug"].contains(&name)
}

/// Returns the program that `source` names. The selection has at least one candidate.
///
/// A single file is the program. A folder goes through `select`, which prefers files that are
/// named after `problem`.
pub fn select_from_source(
    source: &Source,
    problem: &ProblemNames,
    languages: &Languages,
) -> Result<Selection> {
    let program = match source {
        Source::Builtin(id) => SelectedProgram::Builtin(id),
        Source::Command(words) => SelectedProgram::Command(words.clone()),
        Source::Files(named) => {
            let path = &named.path;
            let metadata =
                path.metadata().or_invalid(|| format!("cannot open {}", path.display()))?;
            if metadata.is_file() {
                read_single_file(named, languages)?
            } else if !metadata.is_dir() {
                let path = path.display();
                return Err(Error::invalid(format!("{path} is neither a file nor a folder")));
            } else if named.has_build_scripts {
                let sources = read_whole_folder(named, &Language::for_build_scripts())?;
                SelectedProgram::Sources(sources.into())
            } else {
                return select_from_folder(named, problem, languages);
            }
        }
    };
    Ok(Selection::of_only(source.to_string(), program))
}

fn select_from_folder(
    named: &ProgramPath,
    problem: &ProblemNames,
    languages: &Languages,
) -> Result<Selection> {
    let (files, omissions) = list_folder(named)?;
    let language = named.language.as_ref().map(|id| languages.named(id)).transpose()?;
    let real_path = real_path(&named.path)?;
    let hints = Hints {
        problems: std::slice::from_ref(problem),
        problem: 0,
        folder_name: &real_path.file_name().unwrap_or_default().to_string_lossy(),
        language,
        requires_language: true,
        settings: &SourceSet { omissions, ..settings(named)? },
    };
    let selection = select(&files, &hints, languages);
    if selection.best.is_empty() {
        let folder = named.path.display();
        return Err(Error::invalid(match language {
            Some(language) => format!("{folder} has no {} source", language.name),
            None => format!("{folder}: it has no source file in a known language"),
        }));
    }
    Ok(selection)
}

fn read_single_file(named: &ProgramPath, languages: &Languages) -> Result<SelectedProgram> {
    let content = raw(&named.path);
    let language = match &named.language {
        Some(id) => Some(languages.named(id)?),
        None if is_native_executable(&content) => None,
        None => languages.detect(&named.path, &content),
    };
    let Some(language) = language else {
        return Ok(SelectedProgram::Executable(named.path.clone()));
    };
    let path = real_path(&named.path)?;
    let mut main = SubmittedFile::new(path.file_name().unwrap_or_default().into(), content);
    let mut headers = Vec::new();
    if let Some(root) = named.root.as_deref().filter(|root| path.starts_with(root)) {
        headers = find_headers(root, &path, language)?;
        if let (false, Ok(from_root)) = (headers.is_empty(), path.strip_prefix(root)) {
            main.name = from_root.into();
        }
    }
    let sources = SourceSet {
        language: language.clone(),
        files: read_all(std::iter::once(main).chain(headers))?,
        is_single_file: true,
        ..settings(named)?
    };
    Ok(SelectedProgram::Sources(sources.into()))
}

/// Returns the headers inside `root` that `source` includes, directly or through other headers.
/// No other file near the source is taken along.
fn find_headers(root: &Path, source: &Path, language: &Language) -> Result<Vec<SubmittedFile>> {
    let includes_of = |path: &Path| -> Result<Vec<PathBuf>> {
        let text = Data::File { path: path.into(), text: true }.head(MAX_PROGRAM_BYTES);
        Ok(included_paths(path, &text.or_invalid(|| "cannot read the source")?))
    };
    let mut headers = BTreeMap::new();
    let mut pending = if language.headers.is_empty() { Vec::new() } else { includes_of(source)? };
    while let Some(included) = pending.pop() {
        let Ok(path) = included.canonicalize() else { continue };
        let Ok(name) = path.strip_prefix(root) else { continue };
        let is_new = path != source && !headers.contains_key(name);
        if is_new && has_extension(name, &language.headers) && path.is_file() {
            pending.extend(includes_of(&path)?);
            headers.insert(name.to_owned(), SubmittedFile::new(name.into(), raw(&path)));
        }
    }
    Ok(headers.into_values().collect())
}

/// Returns a program that consists of every file in a folder.
fn read_whole_folder(named: &ProgramPath, language: &Language) -> Result<SourceSet> {
    let (files, omissions) = list_folder(named)?;
    Ok(SourceSet {
        language: language.clone(),
        files: read_all(files)?,
        omissions,
        ..settings(named)?
    })
}

/// Returns the files in a folder, and a message for each link that had to be left out.
fn list_folder(named: &ProgramPath) -> Result<(Vec<SubmittedFile>, Vec<String>)> {
    let cannot_list = || format!("cannot list {}", named.path.display());
    let folder = named.path.canonicalize().or_invalid(cannot_list)?;
    let root = named.root.as_deref().filter(|root| folder.starts_with(root)).unwrap_or(&folder);
    let is_wanted = |name: &str| !is_junk_name(name) && !is_build_folder(name);
    let walk = walkdir::WalkDir::new(&folder).min_depth(1).sort_by_file_name().into_iter();
    let mut files = Vec::new();
    let mut omissions = Vec::new();
    for entry in walk.filter_entry(|entry| is_wanted(&entry.file_name().to_string_lossy())) {
        let path = entry.or_invalid(cannot_list)?.into_path();
        let name = path.strip_prefix(&folder).unwrap_or(&path);
        if path.is_file() && path.canonicalize().is_ok_and(|target| target.starts_with(root)) {
            File::open(&path).or_invalid(|| format!("cannot read {}", path.display()))?;
            files.push(SubmittedFile::new(name.into(), raw(&path)));
        } else if path.is_symlink() {
            let name = printable_path(name);
            omissions.push(format!(
                "{name} is left out: it is a link that leads outside, or to no file"
            ));
        }
        if files.len() > MAX_PROGRAM_FILES {
            let folder = named.path.display();
            return Err(Error::invalid(format!(
                "{folder} has more than {MAX_PROGRAM_FILES} files"
            )));
        }
    }
    Ok((files, omissions))
}

fn read_all(files: impl IntoIterator<Item = SubmittedFile>) -> Result<Vec<ProgramFile>> {
    let mut room = MAX_PROGRAM_BYTES;
    let mut program = Vec::new();
    for file in files {
        let content = file.content.head(room + 1).or_invalid(|| "cannot read the source")?;
        room = room.checked_sub(content.len() as u64).ok_or_else(too_large)?;
        program.push(ProgramFile { name: file.name, content: content.into(), need: Need::Certain });
    }
    Ok(program)
}

/// Returns a `SourceSet` that has the settings of `named`, and no files or language yet.
fn settings(named: &ProgramPath) -> Result<SourceSet> {
    Ok(SourceSet {
        is_language_explicit: named.language.is_some(),
        parent_folder: real_path(&named.path)?.parent().map(PathBuf::from),
        entry: named.entry.clone(),
        has_build_scripts: named.has_build_scripts,
        tries_other_versions: named.tries_other_versions,
        constants: named.constants.clone(),
        rules: named.rules.clone(),
        ..SourceSet::default()
    })
}

fn real_path(path: &Path) -> Result<PathBuf> {
    path.canonicalize().or_invalid(|| format!("cannot open {}", path.display()))
}

fn raw(path: &Path) -> Data {
    Data::File { path: path.into(), text: false }
}

/// Returns the digest of a generator that goes into the `recipe` of `expected.yaml`. `selected` is
/// the candidate that was selected from `source`.
///
/// Users have these digests in their files, so the definition cannot change. It is the digest of
/// the contents of all the generator's files, decoded and laid out as for the compiler, in the
/// order of their names and with a zero byte between them.
pub fn generator_digest(source: &Source, selected: &Candidate) -> Result<Digest> {
    let program = selected.program()?;
    let content = match (source, program) {
        (Source::Files(named), SelectedProgram::Sources(sources)) => {
            let mut sources = SourceSet::clone(sources);
            if !sources.is_single_file {
                sources = read_whole_folder(named, &sources.language)?;
                sources.files.sort_by_key(|file| file.name != Path::new(&selected.main.name));
                // The only source of a folder is hashed under its own name.
                sources.language.single_file.clear();
            }
            let tree = lay_out(&sources, Need::Certain)?;
            tree.files.into_values().collect::<Vec<_>>().join(&0).into()
        }
        (_, SelectedProgram::Executable(path)) => {
            Data::File { path: path.clone(), text: !is_native_executable(&raw(path)) }
        }
        _ => return program.digest(),
    };
    content.digest().or_invalid(|| format!("cannot read {source}"))
}
