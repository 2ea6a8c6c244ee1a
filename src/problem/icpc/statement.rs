//! Finds a package's statement, and the title in it.

use std::path::PathBuf;

use super::package::IcpcPackage;
use crate::model::{Data, Result};
use crate::problem::folder::ProblemFolder;
use crate::problem::statement::StatementSource;

/// How many bytes at the start of a statement are searched for the title.
const TITLE_SEARCH_SIZE: u64 = 4096;

/// Finds the text that suits a page best, the PDF file and the attachments.
pub fn find_source(package: &IcpcPackage) -> Result<StatementSource> {
    let folder = &package.folder;
    // DOMjudge keeps the statement at the top of the package.
    let at_top = |names: &[&str]| names.iter().find(|name| folder.exists(name)).map(Into::into);
    Ok(StatementSource {
        other_languages: Vec::new(),
        text: find_text(folder)?.or_else(|| at_top(&["problem.html", "problem.txt"])),
        pdf: find_file(folder, &[".pdf"])?.or_else(|| at_top(&["problem.pdf", "problem.en.pdf"])),
        attachments: Some("attachments".into()),
        constants: package.constants.clone(),
    })
}

/// Returns the Markdown or LaTeX statement, if there is one.
pub fn find_statement(folder: &ProblemFolder) -> Result<Option<Data>> {
    let path = find_text(folder)?.and_then(|name| folder.file(name).ok());
    Ok(path.map(|path| Data::File { path, text: true }))
}

fn find_text(folder: &ProblemFolder) -> Result<Option<PathBuf>> {
    Ok(find_file(folder, &[".md", ".tex"])?.filter(|name| folder.file(name).is_ok()))
}

/// English is preferred to other languages, and Markdown to LaTeX.
fn find_file(folder: &ProblemFolder, endings: &[&str]) -> Result<Option<PathBuf>> {
    let mut candidates = Vec::new();
    for subfolder in ["statement", "problem_statement"] {
        for name in folder.list(subfolder)? {
            if name.starts_with("problem.") && endings.iter().any(|end| name.ends_with(end)) {
                candidates.push(format!("{subfolder}/{name}"));
            }
        }
    }
    // Sorting puts `.md` before `.tex`.
    candidates.sort();
    let english = candidates.iter().find(|name| name.contains(".en."));
    Ok(english.or(candidates.first()).map(PathBuf::from))
}

/// Returns the title that a statement gives with `\problemname{...}`, if it gives one.
pub fn title_in_latex(statement: &Data) -> Option<String> {
    let start = statement.head(TITLE_SEARCH_SIZE).ok()?;
    let start = String::from_utf8_lossy(&start);
    let (_, rest) = start.split_once("\\problemname{")?;
    let (title, _) = rest.split_once('}')?;
    if title.is_empty() { None } else { Some(title.to_owned()) }
}
