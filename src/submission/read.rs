//! Reads the files at a path that the user or a problem names, and selects the program from them.

use std::fs::File;
use std::path::{Path, PathBuf};

use super::file::SubmittedFile;
use super::layout::lay_out;
use super::names::ProblemNames;
use super::program::{Relevance, SelectedProgram, SourceOrigin, SourceSet};
use super::select::{Hints, select};
use super::selection::{Candidate, Selection};
use super::single_file::{raw, read_source};
use super::source_file::SourceKind;
use super::source_set::{MAX_PROGRAM_FILES, read_all};
use crate::language::{Language, Languages, is_native_executable};
use crate::model::{
    Context, Data, Digest, Error, ProgramPath, ProgramSpec, Result, printable_path, source_link,
};
use crate::storage::is_junk_name;

/// Returns whether a folder of this name is one that build tools create in a project.
pub fn is_build_folder(name: &str) -> bool {
    ["target", "CMakeFiles", "__pycache__", "venv", "cmake-build-debug"].contains(&name)
}

/// Returns whether a file or a folder of this name can be part of a program that is a folder.
pub(super) fn is_wanted_name(name: &str) -> bool {
    !is_junk_name(name) && !is_build_folder(name)
}

/// Returns the program that `spec` names. The selection has at least one candidate.
///
/// A single file is the program. A folder goes through `select`, which prefers files that are
/// named after `problem`.
pub fn select_from_spec(
    spec: &ProgramSpec,
    problem: &ProblemNames,
    languages: &Languages,
) -> Result<Selection> {
    let program = match spec {
        ProgramSpec::Builtin(id) => SelectedProgram::Builtin(id),
        ProgramSpec::Command(words) => SelectedProgram::Command(words.clone()),
        ProgramSpec::Files(named) => {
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
    Ok(Selection::of_only(spec.to_string(), program))
}

fn select_from_folder(
    named: &ProgramPath,
    problem: &ProblemNames,
    languages: &Languages,
) -> Result<Selection> {
    let (files, omissions) = files_of_folder(named, languages)?;
    let language = named.language.as_ref().map(|id| languages.named(id)).transpose()?;
    let real_path = real_path(&named.path)?;
    let hints = Hints {
        problems: std::slice::from_ref(problem),
        problem_index: 0,
        folder_name: &real_path.file_name().unwrap_or_default().to_string_lossy(),
        language,
        requires_language: true,
        source_template: &SourceSet { omissions, ..settings(named)? },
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

/// Returns the files of a folder that its program is selected from, and a message for each link that
/// had to be left out.
pub fn files_of_folder(
    named: &ProgramPath,
    languages: &Languages,
) -> Result<(Vec<SubmittedFile>, Vec<String>)> {
    let (mut files, omissions) = list_folder(named)?;
    let language = named.language.as_ref().map(|id| languages.named(id)).transpose()?;
    let real_path = real_path(&named.path)?;
    // The user's working folder may be the problem's folder too, or have that inside it.
    if let Some(problem_folders) = &named.problem_folders {
        let is_inside =
            problem_folders.top.starts_with(&real_path) && problem_folders.top != real_path;
        files.retain(|file| {
            let path = real_path.join(&file.name);
            let path = path.canonicalize().unwrap_or(path);
            let is_code = SourceKind::of(file, language, languages).is_some();
            let belongs_to_problem = (is_inside && path.starts_with(&problem_folders.top))
                || (problem_folders.may_hold_test(&path) && !is_code);
            !belongs_to_problem
        });
    }
    Ok((files, omissions))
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
    let origin = SourceOrigin {
        path: link_in_contest(&named.path, named).map_or_else(|| real_path(&named.path), Ok)?,
        root: named.root.clone(),
        contest: named.contest.clone(),
        problem_folders: named.problem_folders.clone(),
        requested_headers: Vec::new(),
        takes_modules: named.takes_modules,
    };
    let template = SourceSet { language: language.clone(), ..settings(named)? };
    Ok(SelectedProgram::Sources(read_source(origin, template)?.into()))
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
    let walk = walkdir::WalkDir::new(&folder).min_depth(1).sort_by_file_name().into_iter();
    let mut files = Vec::new();
    let mut omissions = Vec::new();
    for entry in walk.filter_entry(|entry| is_wanted_name(&entry.file_name().to_string_lossy())) {
        let path = entry.or_invalid(cannot_list)?.into_path();
        let name = path.strip_prefix(&folder).unwrap_or(&path);
        let is_inside = path.canonicalize().is_ok_and(|target| target.starts_with(root));
        if path.is_file() && (is_inside || link_in_contest(&path, named).is_some()) {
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

/// Returns a `SourceSet` that has the settings of `named`, and no files or language yet.
fn settings(named: &ProgramPath) -> Result<SourceSet> {
    Ok(SourceSet {
        is_language_explicit: named.language.is_some(),
        parent_folder: real_path(&named.path)?.parent().map(PathBuf::from),
        entry: named.entry.clone(),
        has_build_scripts: named.has_build_scripts,
        constants: named.constants.clone(),
        rules: named.rules.clone(),
        ..SourceSet::default()
    })
}

fn link_in_contest(path: &Path, named: &ProgramPath) -> Option<PathBuf> {
    source_link(path, named.contest.as_ref()?)
}

fn real_path(path: &Path) -> Result<PathBuf> {
    path.canonicalize().or_invalid(|| format!("cannot open {}", path.display()))
}

/// Returns the digest of a generator that goes into the `recipe` of `expected.yaml`. `selected` is
/// the candidate that was selected from `spec`.
///
/// Users have these digests in their files, so the definition cannot change. It is the digest of
/// the contents of all the generator's files, decoded and laid out as for the compiler, in the
/// order of their names and with a zero byte between them.
pub fn generator_digest(spec: &ProgramSpec, selected: &Candidate) -> Result<Digest> {
    let program = selected.program()?;
    let content = match (spec, program) {
        (ProgramSpec::Files(named), SelectedProgram::Sources(sources)) => {
            let mut sources = SourceSet::clone(sources);
            if sources.single_file.is_none() {
                if sources.is_script() {
                    return as_script(sources).digest();
                }
                sources = read_whole_folder(named, &sources.language)?;
                sources.files.sort_by_key(|file| file.name != Path::new(&selected.main.name));
                // The only source of a folder is hashed under its own name.
                sources.language.single_file.clear();
            }
            let tree = lay_out(&sources, Relevance::Certain)?;
            tree.files.into_values().collect::<Vec<_>>().join(&0).into()
        }
        (_, SelectedProgram::Executable(path)) => {
            Data::File { path: path.clone(), text: !is_native_executable(&raw(path)) }
        }
        _ => return program.digest(),
    };
    content.digest().or_invalid(|| format!("cannot read {spec}"))
}

/// Returns the script that a folder's main file is if its language is not known.
fn as_script(mut sources: SourceSet) -> SelectedProgram {
    sources.language = Language::default();
    for file in &mut sources.files[1..] {
        file.relevance = Relevance::Resource;
    }
    let mut file = sources.files[0].clone();
    file.name = file.name.file_name().unwrap_or_default().into();
    SelectedProgram::Script { file, data_files: sources.data_files() }
}
