//! Finds a package's statement, and the title in it.

use crate::model::{Data, Result};
use crate::problem::folder::ProblemFolder;

/// How many bytes at the start of a statement are searched for the title.
const TITLE_SEARCH_SIZE: u64 = 4096;

/// Returns the statement, if there is one. English is preferred to other languages, and Markdown
/// to LaTeX.
pub fn find_statement(folder: &ProblemFolder) -> Result<Option<Data>> {
    let mut candidates = Vec::new();
    for subfolder in ["statement", "problem_statement"] {
        for name in folder.list(subfolder)? {
            if name.starts_with("problem.") && (name.ends_with(".md") || name.ends_with(".tex")) {
                candidates.push(format!("{subfolder}/{name}"));
            }
        }
    }
    // Sorting puts `.md` before `.tex`.
    candidates.sort();
    let english = candidates.iter().find(|name| name.contains(".en."));
    let Some(name) = english.or(candidates.first()) else { return Ok(None) };
    Ok(folder.file(name).ok().map(|path| Data::File { path, text: true }))
}

/// Returns the title that a statement gives with `\problemname{...}`, if it gives one.
pub fn title_in_latex(statement: &Data) -> Option<String> {
    let start = statement.head(TITLE_SEARCH_SIZE).ok()?;
    let start = String::from_utf8_lossy(&start);
    let (_, rest) = start.split_once("\\problemname{")?;
    let (title, _) = rest.split_once('}')?;
    if title.is_empty() { None } else { Some(title.to_owned()) }
}
