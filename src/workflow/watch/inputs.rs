//! Lists the files that a problem or a program is made of.

use std::collections::{HashSet, VecDeque};
use std::path::{Path, PathBuf};

use super::files::WatchedFiles;
use crate::language::{Language, Languages};
use crate::model::{Data, ProgramPath, ProgramSpec, has_source_extension};
use crate::problem::{InputRecipe, Problem, SearchedPaths};
use crate::storage::is_junk_name;
use crate::submission::{MAX_PROGRAM_BYTES, directives, included_name, is_build_folder};

/// At most this many folders of a problem or a program are watched for new files. A `problem.yaml`
/// may lie at the top of a large tree.
const MAX_FOLDERS: usize = 200;

/// Adds the places where a problem was looked for, and the files with its settings.
pub fn add_searched_paths(files: &mut WatchedFiles, searched: &SearchedPaths) {
    for folder in &searched.folders {
        files.add_folder(folder);
    }
    for file in &searched.files {
        files.add_file(file);
    }
    let Some(found) = &searched.problem else { return };
    for file in found.main_files() {
        files.add_file(&file);
    }
    if let Some(folder) = found.folder_on_disk() {
        for file in add_folders_below(files, folder) {
            if found.has_settings_in(&file) {
                files.add_file(&file);
            }
        }
    }
}

/// Adds the tests and the programs of a problem.
pub fn add_problem(files: &mut WatchedFiles, problem: &Problem, languages: Option<&Languages>) {
    let included = problem.build_rules.included.values().flatten();
    let mut data: Vec<&Data> = included.map(|(_, data)| data).collect();
    let mut programs: Vec<&ProgramSpec> = problem.reference.iter().collect();
    for test in &problem.tests {
        data.extend(test.input.iter().chain(test.answer.data()));
        data.extend(test.test_settings.files.iter().map(|(_, data)| data));
        if let Some(InputRecipe::Program { generator, .. }) = &test.recipe {
            programs.push(&generator.source);
        }
    }
    programs.extend(&problem.grader);
    programs.extend(
        problem.checker.programs().iter().chain(&problem.interactor).map(|jury| &jury.source),
    );
    programs.extend(problem.validators.iter().map(|validator| &validator.program.source));

    let is_in_cache =
        |path: &Path| problem.unpacked.as_ref().is_some_and(|zip| path.starts_with(zip.path()));
    for data in data {
        if let Data::File { path, .. } = data
            && !is_in_cache(path)
        {
            files.add_real_file(path);
        }
    }
    let mut seen = HashSet::new();
    for program in programs {
        if let ProgramSpec::Files(named) = program
            && !is_in_cache(&named.path)
            && seen.insert(&named.path)
        {
            add_program(files, program, languages);
        }
    }
}

/// Adds the files of a program. Without `languages`, its headers are not found.
pub fn add_program(files: &mut WatchedFiles, program: &ProgramSpec, languages: Option<&Languages>) {
    match program {
        ProgramSpec::Builtin(_) => {}
        ProgramSpec::Command(words) => {
            // A word that names no file now may do so once the file has been saved again.
            for path in words.iter().map(Path::new).filter(|path| !path.is_dir()) {
                files.add_file(path);
            }
        }
        ProgramSpec::Files(named) => {
            let mut sources = vec![named.path.clone()];
            if named.path.is_dir() {
                sources = add_folders_below(files, &named.path);
                sources.retain(|file| is_code(file, languages));
            }
            for source in sources {
                files.add_file(&source);
                let language = languages.and_then(|all| language_of(&source, named, all));
                if language.is_some_and(|language| !language.headers.is_empty()) {
                    add_headers(files, &source);
                }
            }
        }
    }
}

fn language_of<'a>(source: &Path, named: &ProgramPath, all: &'a Languages) -> Option<&'a Language> {
    match &named.language {
        Some(id) => all.named(id).ok(),
        None => all.by_extension(source),
    }
}

/// A program's folder may also hold logs and outputs, which must not start a run.
fn is_code(file: &Path, languages: Option<&Languages>) -> bool {
    ["Cargo.toml", "go.mod", "build", "run"].iter().any(|name| file.ends_with(name))
        || has_source_extension(file)
        || languages.is_some_and(|all| all.by_extension(file).is_some() || all.is_header(file))
}

/// Adds the paths near `source` at which its `#include` lines, and those of its headers, may find a
/// file. This works before the source compiles, and before the header exists.
fn add_headers(files: &mut WatchedFiles, source: &Path) {
    let Ok(source) = source.canonicalize() else { return };
    let mut seen = HashSet::from([source.clone()]);
    let mut unread = vec![source.clone()];
    while let Some(includer) = unread.pop() {
        let text = Data::File { path: includer.clone(), text: true }.head(MAX_PROGRAM_BYTES);
        let text = String::from_utf8_lossy(text.as_deref().unwrap_or_default());
        for name in directives(&text).filter_map(included_name) {
            for folder in [includer.parent(), source.parent()].into_iter().flatten() {
                let path = folder.join(name);
                files.add_file(&path);
                if let Ok(real) = path.canonicalize()
                    && real.is_file()
                    && seen.insert(real.clone())
                {
                    unread.push(real);
                }
            }
        }
    }
}

/// Adds `top` and the folders below it, with the highest first, and returns the files in them.
fn add_folders_below(files: &mut WatchedFiles, top: &Path) -> Vec<PathBuf> {
    let mut found = Vec::new();
    let mut unread = VecDeque::from([Path::new(".").join(top)]);
    for _ in 0..MAX_FOLDERS {
        let Some(folder) = unread.pop_front() else { break };
        files.add_folder(&folder);
        for entry in folder.read_dir().into_iter().flatten().flatten() {
            let name = entry.file_name().to_string_lossy().into_owned();
            if !entry.file_type().is_ok_and(|kind| kind.is_dir()) {
                found.extend(Some(entry.path()).filter(|_| !is_junk_name(&name)));
            } else if !is_junk_name(&name) && !is_build_folder(&name) {
                unread.push_back(entry.path());
            }
        }
    }
    found
}
