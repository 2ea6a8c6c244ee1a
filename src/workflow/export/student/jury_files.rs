//! The jury's own files that judging a sample takes: a checker, an interactor and included files.
//! Any of them can give the solution away, so they are only exported on request.

use std::path::{Path, PathBuf};

use serde_json::{Map, Value, json};

use super::samples::data_of;
use crate::judge::Job;
use crate::model::{BuildRules, Context, Data, Error, ProgramSpec, Result};
use crate::problem::{JuryProgram, Presentation, Problem};
use crate::submission::names::ProblemNames;
use crate::submission::{SelectedProgram, SourceSet, select_from_spec};
use crate::workflow::export::bundle::{Bundle, path_as_text};

/// Returns a few words for each such file that the problem has.
pub fn describe(problem: &Problem) -> Vec<String> {
    let name_of = |program: &JuryProgram| {
        let path = PathBuf::from(program.source.to_string());
        path.strip_prefix(&problem.folder).unwrap_or(&path).display().to_string()
    };
    let mut files = Vec::new();
    for checker in problem.checker.programs() {
        files.push(format!("the checker {}", name_of(checker)));
    }
    if let Some(interactor) = &problem.interactor {
        files.push(format!("the interactor {}", name_of(interactor)));
    }
    for (name, _) in problem.build_rules.included.values().flatten() {
        let description = format!("the included file {}", name.display());
        if !files.contains(&description) {
            files.push(description);
        }
    }
    let hides_data =
        |shown: &Presentation| shown.hides_data || shown.input.is_some() || shown.answer.is_some();
    if problem.tests.iter().any(|test| test.sample && hides_data(&test.presentation)) {
        files.push("sample data that the package does not show".into());
    }
    files
}

/// Returns the error for a problem that has the `files` which `describe` returned.
pub fn refusal(problem: &Problem, files: &[String]) -> Error {
    let message = format!("students could only judge the samples with {}", files.join(", "));
    let mut help = "if that gives nothing away, add --with-jury-files".to_owned();
    if problem.is_batch() && files.len() == problem.checker.programs().len() {
        help += "; if each sample has one right output, use a built-in checker such as --checker tokens";
    }
    Error::invalid(message).help(help)
}

/// Adds the files of a checker or an interactor in a folder called `role`, and returns the value of
/// the key `role`.
pub fn add_program(
    bundle: &mut Bundle,
    job: &Job,
    problem: &Problem,
    role: &str,
    program: &JuryProgram,
) -> Result<Value> {
    let refuse = |cause: &str| {
        Error::invalid(format!("the {role} {} cannot be exported, because {cause}", program.source))
    };
    let ProgramSpec::Files(named) = &program.source else {
        return Err(refuse("it is not a file"));
    };
    if holds_secrets(&named.path, problem) {
        return Err(
            refuse("its folder also holds hidden tests").help("give it a folder of its own")
        );
    }
    if named.has_build_scripts || named.entry.is_some() {
        return Err(refuse("it has its own scripts or entry point"));
    }
    let languages = job.languages()?;
    let selection = select_from_spec(&program.source, &ProblemNames::default(), languages)?;
    let in_folder = |name: &Path| Ok::<_, Error>(format!("{role}/{}", path_as_text(name)?));
    let path = match selection.best[0].program()? {
        SelectedProgram::Executable(file) => {
            let path = in_folder(file.file_name().unwrap_or_default().as_ref())?;
            bundle.add_copy(&path, file);
            path
        }
        SelectedProgram::Script { file, data_files } => {
            bundle.add_executable(in_folder(&file.name)?, Data::Memory(file.content.clone()));
            for (name, content) in data_files {
                bundle.add(in_folder(name.as_ref())?, content.clone());
            }
            role.to_owned()
        }
        SelectedProgram::Sources(sources) => {
            let main = &sources.files[0];
            let detected = languages.detect(&main.name, &Data::Memory(main.content.clone()));
            let own_ids = [&sources.language.id, &sources.language.dialect_of];
            if !detected.is_some_and(|language| own_ids.contains(&&language.id)) {
                return Err(refuse("its extension does not tell its language"));
            }
            for (name, content) in source_files(sources)? {
                bundle.add(in_folder(&name)?, content.into());
            }
            if sources.single_file.is_some() { in_folder(&main.name)? } else { role.to_owned() }
        }
        SelectedProgram::Builtin(_) | SelectedProgram::Command(_) => {
            return Err(refuse("it is not a file"));
        }
    };
    Ok(json!({"program": path, "protocol": program.protocol.to_string()}))
}

/// Returns whether the problem's file, or a file of a hidden test, is in or below `folder`.
fn holds_secrets(folder: &Path, problem: &Problem) -> bool {
    let is_inside =
        |data: &Data| matches!(data, Data::File { path, .. } if path.starts_with(folder));
    let mut hidden_tests = problem.tests.iter().filter(|test| !test.sample);
    folder == problem.folder || hidden_tests.any(|test| data_of(test).any(is_inside))
}

/// Returns the program's files with a package's constants filled in. The headers that the package
/// adds, such as `testlib.h`, go beside the main file.
fn source_files(sources: &SourceSet) -> Result<Vec<(PathBuf, Vec<u8>)>> {
    let mut files = Vec::new();
    for file in &sources.files {
        files.push((file.name.clone(), sources.constants.fill(file.content.to_vec())));
    }
    // A package adds all its headers to every program, including those that are for its generators.
    let mut unused: Vec<&(PathBuf, Data)> = sources.included_files().iter().collect();
    while let Some(position) = unused.iter().position(|(name, _)| is_mentioned(name, &files)) {
        let (name, content) = unused.swap_remove(position);
        let content = content.head(u64::MAX).or_invalid(|| "cannot read a header")?;
        files.push((sources.files[0].name.with_file_name(name), content));
    }
    Ok(files)
}

fn is_mentioned(name: &Path, files: &[(PathBuf, Vec<u8>)]) -> bool {
    let name = name.as_os_str().as_encoded_bytes();
    files.iter().any(|(_, content)| memchr::memmem::find(content, name).is_some())
}

/// Adds the files that are built with every submission, and returns the `include` key.
pub fn add_included_files(bundle: &mut Bundle, rules: &BuildRules) -> Result<Map<String, Value>> {
    let mut include = Map::new();
    for (language, files) in &rules.included {
        let mut paths = Vec::new();
        for (name, content) in files {
            let path = format!("include/{language}/{}", path_as_text(name)?);
            bundle.add(&path, content.clone());
            paths.push(path);
        }
        include.insert(language.clone(), paths.into());
    }
    Ok(include)
}
