//! Reads the list of problems of a contest that was made for DOMjudge or BAPCtools.

use std::collections::BTreeSet;
use std::path::Path;

use super::contents::ContestFile;
use super::names::check_id;
use super::problem_list::add_entry;
use crate::model::{Diagnostic, Result};
use crate::problem::ProblemFinder;
use crate::yaml::{Document, Field};

const USED_KEYS: [&str; 6] = ["id", "short-name", "label", "letter", "ordinal", "time_limit"];

pub fn read_list_file(
    path: &Path,
    folder: &Path,
    finder: &ProblemFinder,
    file: &mut ContestFile,
) -> Result<()> {
    let document = Document::parse_foreign(path, Document::text_of(path)?)?;
    let root = document.top_level();
    // The older problemset.yaml has its list under a key.
    let under_key = root.get("problems");
    read_list(under_key.or(root), folder, finder, file)
}

pub fn read_list(
    list: Field,
    folder: &Path,
    finder: &ProblemFinder,
    file: &mut ContestFile,
) -> Result<()> {
    let mut entries = Vec::new();
    for entry in list.items()? {
        entries.push((entry.require_map()?.get("ordinal").parse::<f64>()?, entry));
    }
    if entries.iter().all(|(ordinal, _)| ordinal.is_some()) {
        entries.sort_by_key(|(ordinal, _)| ordinal.map(|ordinal| ordinal as u64));
    }
    let mut unused = BTreeSet::new();
    for (_, entry) in entries {
        read_entry(entry, folder, finder, file)?;
        unused.extend(entry.entries().map(Field::key).filter(|key| !USED_KEYS.contains(key)));
    }
    if !unused.is_empty() {
        let keys = Vec::from_iter(unused).join(", ");
        let message = format!("these keys of the list of problems are not used: {keys}");
        file.warnings.push(Diagnostic::new(message));
    }
    Ok(())
}

fn read_entry(
    entry: Field,
    folder: &Path,
    finder: &ProblemFinder,
    file: &mut ContestFile,
) -> Result<()> {
    let field = entry.get("id").or(entry.get("short-name"));
    let id = field.text()?.ok_or_else(|| entry.invalid("this problem has no `id`"))?;
    check_id(id).map_err(|cause| field.invalid(format!("it {cause}")))?;
    // These ids never mean a bundled problem, which could have the same id by chance.
    let places = [id.to_owned(), format!("{id}.zip"), format!("problems/{id}")];
    let Some(path) = places.iter().map(|place| folder.join(place)).find(|path| path.exists())
    else {
        return Err(field.invalid(format!("the contest has no folder `{id}`, and no `{id}.zip`")));
    };
    let mut found = finder.find_one(&path).map_err(|error| error.at_span(&field.span()))?;
    found.id = id.into();
    found.listed_time_limit = entry.get("time_limit").parse()?;
    add_entry(file, vec![found], field, entry.get("label").or(entry.get("letter")))
}
