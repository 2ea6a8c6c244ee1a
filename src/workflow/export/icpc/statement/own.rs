//! Copies the statement folder of a problem that is itself an ICPC package, with all its languages.

use std::path::Path;

use super::escape::escaped;
use crate::judge::Job;
use crate::model::{Constants, Context, Data, Result};
use crate::problem::Problem;
use crate::workflow::export::icpc::source_package::SourcePackage;
use crate::workflow::export::icpc::version::Version;
use crate::workflow::export::inexpressible::warn;
use crate::workflow::export::names::is_legal_path;

/// Returns whether `name`, a path from the statement folder, is the statement in some language.
pub fn is_statement(name: &str) -> bool {
    let parts: Vec<&str> = name.split('.').collect();
    matches!(parts[..], ["problem", "tex" | "md" | "pdf"] | ["problem", _, "tex" | "md" | "pdf"])
        && !name.contains('/')
}

/// Returns the language in a name such as `problem.sv.tex`. Without one, it is English.
pub fn language_of(path: &Path) -> &str {
    let name = path.file_name().and_then(|name| name.to_str()).unwrap_or_default();
    match name.split('.').collect::<Vec<_>>()[..] {
        ["problem", language, _] => language,
        _ => "en",
    }
}

/// Returns the files by their paths from the statement folder. There are none if the problem has no
/// such folder, or if `version` does not take the markup of its statement.
pub fn files_of_package<'a>(
    job: &Job,
    problem: &Problem,
    source: &SourcePackage,
    version: Version,
    title_in: &dyn Fn(&str) -> &'a str,
) -> Result<Vec<(String, Data)>> {
    let location = &problem.statement_source;
    let is_usable =
        |name: &Path| version == Version::Current || name.extension() != Some("md".as_ref());
    let main = location
        .text
        .as_ref()
        .or(location.pdf.as_ref())
        .filter(|main| source.exists && is_usable(main));
    let Some(folder) = main.and_then(|main| main.parent()).filter(|folder| *folder != "") else {
        return Ok(Vec::new());
    };
    let mut found = source.files_below(&problem.folder.join(folder));
    // The format allows one file for each language, so a text is preferred to its PDF file.
    found.sort_by_key(|(name, _)| name.ends_with(".pdf"));

    let mut files: Vec<(String, Data)> = Vec::new();
    let mut languages = Vec::new();
    for (mut name, path) in found {
        let language = language_of(&path).to_owned();
        let extension = path.extension().unwrap_or_default().to_string_lossy().into_owned();
        if !is_legal_path(&name) || (is_statement(&name) && !is_usable(&path)) {
            warn(
                job,
                format!("the statement's file {name} is left out: the format does not allow it"),
            );
            continue;
        }
        let is_text = extension == "tex" || extension == "md";
        let mut content = Data::File { path, text: is_text };
        if is_statement(&name) {
            if languages.contains(&language) {
                continue;
            }
            name = format!("problem.{language}.{extension}");
            languages.push(language.clone());
        }
        if is_text {
            let bytes = content.head(u64::MAX).or_invalid(|| "cannot read the statement")?;
            if let Ok(text) = String::from_utf8(location.constants.fill(bytes)) {
                let mut text = with_constants(text, &location.constants);
                if version == Version::Legacy && is_statement(&name) {
                    text = for_legacy(&text, title_in(&language));
                }
                content = text.into_bytes().into();
            }
        }
        files.push((name, content));
    }
    Ok(files)
}

/// Returns the names of a package's statements that are not in `language`.
pub fn in_other_languages(
    problem: &Problem,
    source: &SourcePackage,
    language: &str,
) -> Vec<String> {
    let main = problem.statement_source.text.as_deref().filter(|_| source.exists);
    let Some(folder) = main.and_then(Path::parent) else { return Vec::new() };
    let names = source.files_below(&problem.folder.join(folder)).into_iter().map(|(name, _)| name);
    names.filter(|name| is_statement(name) && language_of(name.as_ref()) != language).collect()
}

/// The export has no constants, so their values take the place of `\constant{NAME}`.
fn with_constants(mut text: String, constants: &Constants) -> String {
    for (name, value) in &constants.0 {
        text = text.replace(&format!("\\constant{{{name}}}"), value);
    }
    text
}

/// A legacy statement must state the title, which a later one may leave to `problem.yaml`. It has no
/// commands that place the samples.
fn for_legacy(text: &str, title: &str) -> String {
    let text = text.replace("\\nextsample", "").replace("\\remainingsamples", "");
    let command = format!("\\problemname{{{}}}", escaped(title));
    if text.contains("\\problemname") {
        text.replace("\\problemname{}", &command)
    } else {
        format!("{command}\n{text}")
    }
}
