//! Selects the program from files that were sent to a server, and are only in memory.

use std::path::Path;
use std::sync::Arc;

use super::file::SubmittedFile;
use super::names::ProblemNames;
use super::program::{SelectedProgram, SourceOrigin, SourceSet};
use super::read::is_wanted_name;
use super::select::{Hints, select};
use super::selection::Selection;
use super::source_set::{MAX_PROGRAM_FILES, read_all};
use crate::language::{Language, Languages};
use crate::model::{BuildRules, Error, Result, printable_path};

/// The longest name of a file or a folder that common file systems allow.
const MAX_NAME_BYTES: usize = 255;

/// Returns what `select_from_spec` returns for the only one of `files`, or for a folder that holds
/// them all, if `language` is named. An `Invalid` error is the fault of the files.
pub fn select_from_files(
    mut files: Vec<SubmittedFile>,
    language: &Language,
    rules: Arc<BuildRules>,
    problem: &ProblemNames,
    languages: &Languages,
) -> Result<Selection> {
    files.sort_by(|a, b| a.name.cmp(&b.name));
    require_usable_names(&files)?;
    let settings = SourceSet { is_language_explicit: true, rules, ..SourceSet::default() };
    if let [only] = &files[..] {
        let name = only.name.file_name().unwrap_or_default().into();
        let sources = SourceSet {
            language: language.clone(),
            files: read_all([SubmittedFile::new(name, only.content.clone())])?,
            // It has no root, so no header is looked for.
            single_file: Some(SourceOrigin::default()),
            ..settings
        };
        let program = SelectedProgram::Sources(sources.decoded().into());
        return Ok(Selection::of_only(only.display_name.clone(), program));
    }

    files.retain(|file| file.name.iter().all(|part| is_wanted_name(&part.to_string_lossy())));
    let hints = Hints {
        problems: std::slice::from_ref(problem),
        problem_index: 0,
        folder_name: "",
        language: Some(language),
        requires_language: true,
        source_template: &settings,
    };
    let selection = select(&files, &hints, languages);
    if selection.best.is_empty() {
        return Err(Error::invalid(format!("the submission has no {} source", language.name)));
    }
    Ok(selection)
}

/// Fails unless the sorted `files` could all be written into one folder.
fn require_usable_names(files: &[SubmittedFile]) -> Result<()> {
    if files.len() > MAX_PROGRAM_FILES {
        let message = format!("the submission has more than {MAX_PROGRAM_FILES} files");
        return Err(Error::invalid(message));
    }
    let fits = |name: &Path| {
        name.iter()
            .all(|part| part.len() <= MAX_NAME_BYTES && !part.as_encoded_bytes().contains(&0))
    };
    if let Some(file) = files.iter().find(|file| !file.has_safe_name() || !fits(&file.name)) {
        let name = printable_path(&file.name);
        return Err(Error::invalid(format!("`{name}` cannot be the name of a file")));
    }
    if let Some(pair) = files.windows(2).find(|pair| pair[1].name.starts_with(&pair[0].name)) {
        let name = printable_path(&pair[0].name);
        return Err(Error::invalid(format!("two files or folders are called `{name}`")));
    }
    Ok(())
}
