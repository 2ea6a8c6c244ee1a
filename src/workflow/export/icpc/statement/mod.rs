//! Writes the statement, with its images and the attachments.

mod converted;
mod escape;
mod latex;
mod own;

use std::collections::BTreeMap;
use std::path::Path;

use super::source_package::SourcePackage;
use super::version::Version;
use crate::judge::Job;
use crate::model::Result;
use crate::problem::Problem;
use crate::problem::statement::Statement;
use crate::workflow::export::bundle::Bundle;
use crate::workflow::export::inexpressible::warn;
use crate::workflow::export::names::is_legal_path;

/// Polygon keeps a statement in a folder that has the English name of its language.
const POLYGON_LANGUAGES: [(&str, &str); 18] = [
    ("arabic", "ar"),
    ("chinese", "zh"),
    ("french", "fr"),
    ("german", "de"),
    ("hungarian", "hu"),
    ("italian", "it"),
    ("japanese", "ja"),
    ("kazakh", "kk"),
    ("korean", "ko"),
    ("persian", "fa"),
    ("polish", "pl"),
    ("portuguese", "pt"),
    ("romanian", "ro"),
    ("russian", "ru"),
    ("spanish", "es"),
    ("turkish", "tr"),
    ("ukrainian", "uk"),
    ("vietnamese", "vi"),
];

/// Returns the problem's title in each language that the exported statement has.
pub fn add_statement(
    bundle: &mut Bundle,
    job: &Job,
    problem: &Problem,
    source: &SourcePackage,
    version: Version,
) -> Result<BTreeMap<String, String>> {
    let statement = Statement::read(problem)?;
    for name in &statement.settings.attachments {
        let has_subfolder = name.matches('/').count() > 1;
        let is_template = version == Version::Current && name.starts_with("attachments/templates/");
        if is_legal_path(name) && (!has_subfolder || is_template) {
            bundle.add(name, statement.files[name].clone());
        } else {
            warn(job, format!("{name} is left out: the format does not allow its path"));
        }
    }
    let folder = if version == Version::Legacy { "problem_statement" } else { "statement" };
    let title = problem.title.as_ref().unwrap_or(&problem.id);
    let title_in = |language: &str| source.metadata["name"][language].as_str().unwrap_or(title);

    let mut files = own::files_of_package(job, problem, source, version, &title_in)?;
    if files.is_empty() {
        statement.warnings.iter().for_each(|warning| warn(job, warning));
        let language = problem.statement_source.text.as_deref().map_or("en", language_of_source);
        let target = converted::Target { version, language, title: title_in(language) };
        files = converted::files(bundle, job, &statement, &target);
        for name in own::in_other_languages(problem, source, language) {
            warn(job, format!("the statement {name} is left out: only one language is converted"));
        }
        for name in &problem.statement_source.other_languages {
            warn(
                job,
                format!("the statement in {name} is left out: only one language is converted"),
            );
        }
    }
    let mut titles = BTreeMap::new();
    for (name, content) in files {
        if own::is_statement(&name) {
            let language = own::language_of(name.as_ref());
            titles.insert(language.into(), title_in(language).into());
        }
        bundle.add(format!("{folder}/{name}"), content);
    }
    Ok(titles)
}

/// Returns the code of the language that the path of a statement names. Without one, it is English.
fn language_of_source(path: &Path) -> &str {
    let in_polygon =
        POLYGON_LANGUAGES.iter().find(|(name, _)| path.with_file_name("").ends_with(name));
    in_polygon.map_or_else(|| own::language_of(path), |(_, code)| code)
}
