//! Reads a program that was named as one source file, with the headers that lie beside it.
//!
//! The source may lie among tests and other people's programs, so the compiler is never shown its
//! folder. It gets only the files that the source asks for and that `is_allowed` lets through.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::file::SubmittedFile;
use super::headers::{directives, included_name};
use super::modules::find_modules;
use super::program::{SourceOrigin, SourceSet};
use super::source_set::{MAX_PROGRAM_BYTES, read_all};
use crate::language::{Language, has_extension, is_native_executable};
use crate::model::{Context, Data, Result, source_link};

/// Returns `template` with the files of the program that `origin` describes.
pub(super) fn read_source(origin: SourceOrigin, template: SourceSet) -> Result<SourceSet> {
    let path = &origin.path;
    let mut main = SubmittedFile::new(path.file_name().unwrap_or_default().into(), raw(path));
    let mut others = Vec::new();
    if let Some(root) = &origin.root
        && let Ok(from_root) = path.strip_prefix(root)
    {
        if !template.language.headers.is_empty() {
            others = find_headers(&origin, root, &template.language)?;
        } else if origin.takes_modules {
            others = find_modules(&origin, root, &template.language)?;
        }
        if !others.is_empty() {
            main.name = from_root.into();
        }
    }
    let files = read_all(std::iter::once(main).chain(others))?;
    Ok(SourceSet { files, single_file: Some(origin), ..template }.decoded())
}

/// Returns a program of one source with the headers `names` added, which the compiler has asked
/// for. It returns `None` if that adds no file.
pub fn with_headers(sources: &SourceSet, names: Vec<PathBuf>) -> Result<Option<SourceSet>> {
    let origin = sources.single_file.clone().filter(|origin| origin.root.is_some());
    let Some(mut origin) = origin else { return Ok(None) };
    origin.requested_headers.extend(names);
    let extended = read_source(origin, sources.clone())?;
    Ok(Some(extended).filter(|extended| extended.files.len() > sources.files.len()))
}

/// Returns the headers inside `root` that the source names, directly or through other headers. A
/// name is looked for beside the file that has it, and beside the source.
///
/// The `#include` lines are only a first offer, which spares most programs a question to the
/// compiler. It is also what `generator_digest` is defined by.
fn find_headers(
    origin: &SourceOrigin,
    root: &Path,
    language: &Language,
) -> Result<Vec<SubmittedFile>> {
    let mut headers = BTreeMap::new();
    let mut unread = vec![origin.path.clone()];
    while let Some(includer) = unread.pop() {
        let text = Data::File { path: includer.clone(), text: true }.head(MAX_PROGRAM_BYTES);
        let text = text.or_invalid(|| format!("cannot read {}", includer.display()))?;
        let text = String::from_utf8_lossy(&text);
        let written = directives(&text).filter_map(included_name).map(Path::new);
        for name in written.chain(origin.requested_headers.iter().map(PathBuf::as_path)) {
            let beside = |file: &Path| {
                let path = file.parent()?.join(name);
                let link = origin.contest.as_ref().and_then(|contest| source_link(&path, contest));
                link.or_else(|| path.canonicalize().ok())
            };
            let found = beside(&includer).or_else(|| beside(&origin.path));
            let Some(path) = found.filter(|path| is_allowed(path, origin, language)) else {
                continue;
            };
            if let Ok(name) = path.strip_prefix(root)
                && !headers.contains_key(name)
            {
                headers.insert(name.to_owned(), SubmittedFile::new(name.into(), raw(&path)));
                unread.push(path);
            }
        }
    }
    Ok(headers.into_values().collect())
}

/// Libraries have headers without an extension, but tests may lack one too.
fn is_allowed(path: &Path, origin: &SourceOrigin, language: &Language) -> bool {
    let is_apart_from_tests =
        origin.problem_folders.as_ref().is_some_and(|folders| !folders.may_hold_test(path));
    let is_header = has_extension(path, &language.headers)
        || (path.extension().is_none() && is_apart_from_tests && !is_native_executable(&raw(path)));
    is_header && path != origin.path && path.is_file()
}

pub(super) fn raw(path: &Path) -> Data {
    Data::File { path: path.into(), text: false }
}
