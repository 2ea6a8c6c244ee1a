//! Loads Polygon packages. A full package has all its test files, and a standard package leaves out
//! those that its generators and its main solution can make.

mod assets;
mod generators;
mod groups;
mod languages;
mod package;
mod resources;
mod source_checks;
mod testset;
mod xml;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::folder::ProblemFolder;
use super::{AnswerStorage, NamedFiles, Problem};
use crate::model::{Data, Result};
use crate::yaml::Document;
use package::PolygonPackage;
use xml::XmlElement;

/// The file that describes a package.
pub const PROBLEM_FILE: &str = "problem.xml";

/// Loads the package in `folder`.
pub fn load(id: &str, folder: ProblemFolder) -> Result<Problem> {
    let file = folder.file(PROBLEM_FILE)?;
    let text = Document::text_of(&file)?;
    let document = xml::parse(&file, &text)?;
    let root = XmlElement::root(&file, &document);
    let judging = root.require_child("judging")?;
    let rules = resources::read_resources(&folder, root)?;

    let mut problem = Problem {
        folder: folder.root().into(),
        build_rules: Arc::new(rules.for_submissions),
        ..Problem::new(id, AnswerStorage::Cache)
    };
    let package =
        PolygonPackage { folder, root, build_rules: Arc::new(rules.for_package_programs) };
    assets::read_assets(&package, &mut problem)?;
    problem.io = NamedFiles {
        input: read_file_name(judging, "input-file", "stdin")?,
        output: read_file_name(judging, "output-file", "stdout")?,
    };
    let is_interactive = problem.interactor.is_some();
    problem.passes = read_run_count(judging, is_interactive)?;
    if is_interactive && (problem.io.input.is_some() || problem.io.output.is_some()) {
        return Err(judging.invalid("an interactive problem with named files is not supported"));
    }
    testset::read_testset(&package, judging, &mut problem)?;
    problem.warnings.extend(source_checks::portability_warnings(&problem)?);
    problem.title = read_title(root);
    let text = find_statement(&package, "application/x-tex");
    let path = text.as_ref().and_then(|name| package.folder.file(name).ok());
    problem.statement = path.map(|path| Data::File { path, text: true });
    problem.statement_source.text = text;
    problem.statement_source.pdf = find_statement(&package, "application/pdf");
    problem.statement_source.other_languages = other_statement_languages(root);
    Ok(problem)
}

/// Returns the file name in an attribute, or `None` if it is absent or names the standard `stream`.
fn read_file_name(judging: XmlElement, attribute: &str, stream: &str) -> Result<Option<String>> {
    let Some(name) = judging.attribute(attribute).filter(|name| *name != stream) else {
        return Ok(None);
    };
    if Path::new(name).file_name() != Some(name.as_ref()) {
        return Err(judging.invalid(format!("`{name}` is not a plain file name")));
    }
    Ok(Some(name.into()))
}

/// Returns how many times a solution runs in one test.
fn read_run_count(judging: XmlElement, is_interactive: bool) -> Result<u32> {
    let count = judging.number_attribute("run-count")?.map_or(1, |count| count as u32).max(1);
    if count > 1 && !is_interactive {
        return Err(judging.invalid("several runs need an interactor, and there is none"));
    }
    Ok(count)
}

fn read_title(root: XmlElement) -> Option<String> {
    let name = english_or_first(&root.find_all(&["names", "name"]))?;
    name.attribute("value").map(String::from)
}

/// Returns the path of the statement that has this media type, if the package has one.
fn find_statement(package: &PolygonPackage, media_type: &str) -> Option<PathBuf> {
    let mut statements = package.root.find_all(&["statements", "statement"]);
    statements.retain(|statement| statement.attribute("type") == Some(media_type));
    let name = english_or_first(&statements)?.attribute("path")?.replace('\\', "/");
    package.folder.file(&name).is_ok().then(|| name.into())
}

fn other_statement_languages(root: XmlElement) -> Vec<String> {
    let statements = root.find_all(&["statements", "statement"]);
    let chosen = english_or_first(&statements).and_then(|chosen| chosen.attribute("language"));
    let languages: BTreeSet<&str> =
        statements.iter().filter_map(|statement| statement.attribute("language")).collect();
    languages.into_iter().filter(|language| Some(*language) != chosen).map(String::from).collect()
}

fn english_or_first<'a>(translations: &[XmlElement<'a>]) -> Option<XmlElement<'a>> {
    let english = translations.iter().find(|item| item.attribute("language") == Some("english"));
    english.or(translations.first()).copied()
}
