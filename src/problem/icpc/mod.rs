//! Loads ICPC and Kattis packages, in the legacy format and the later ones, with DOMjudge's additions.

mod data;
mod domjudge;
mod flags;
mod groups;
mod legacy_groups;
mod metadata;
mod programs;
mod submission_rules;
mod submissions;

use std::path::Path;
use std::sync::Arc;

use super::folder::Folder;
use super::{AnswerStorage, Problem};
use crate::model::{Constants, Data, Result};
use crate::yaml::Document;
use metadata::Metadata;

pub const DOMJUDGE_FILE: &str = "domjudge-problem.ini";
const FILE: &str = "problem.yaml";
const VERSION_KEY: &str = "problem_format_version";

/// The native format has a file of the same name, which always has the key `tests`.
pub fn is_package(folder: &Path) -> bool {
    let has_layout = ["data/secret", "data/sample", DOMJUDGE_FILE, "submissions/accepted"]
        .iter()
        .any(|part| folder.join(part).exists());
    let file = folder.join(FILE);
    if !file.exists() {
        return has_layout && !folder.join("problem.yml").exists();
    }
    let text = Document::text_of(&file).unwrap_or_default();
    if !has_layout && !text.contains(VERSION_KEY) {
        return false;
    }
    match Document::parse_foreign(&file, text) {
        Ok(Document { root, .. }) => {
            root.get("tests").is_none() && (has_layout || root.get(VERSION_KEY).is_some())
        }
        // Either loader says what is wrong with it.
        Err(_) => true,
    }
}

/// A package while it is being read into `problem`.
struct Loader {
    folder: Folder,
    metadata: Metadata,
    constants: Arc<Constants>,
    /// The names by which tests address `problem.validators`.
    validator_names: Vec<String>,
    problem: Problem,
}

pub fn load(id: &str, path: &Path) -> Result<Problem> {
    let folder = Folder::new(path)?;
    let problem = Problem {
        folder: folder.root().into(),
        binary: true,
        ..Problem::new(id, AnswerStorage::Cache)
    };
    let (metadata, constants, validator_names) = Default::default();
    let mut loader = Loader { folder, metadata, constants, validator_names, problem };
    loader.read_metadata()?;
    loader.read_programs()?;
    let data = loader.read_data()?;
    let best_score = loader.read_groups(&data)?;
    loader.find_duplicate_tests()?;
    loader.read_submissions(best_score)?;
    loader.read_statement()?;
    Ok(loader.problem)
}

impl Loader {
    /// With the package's constants filled in.
    fn document(&self, name: &str) -> Result<Option<Document>> {
        let Some(path) = self.folder.optional_file(name)? else { return Ok(None) };
        let text = self.constants.fill(Document::text_of(&path)?.into_bytes());
        Document::parse_foreign(&path, String::from_utf8_lossy(&text).into()).map(Some)
    }

    /// The English one if there is one, as Markdown or else as LaTeX.
    fn read_statement(&mut self) -> Result<()> {
        let mut names = Vec::new();
        for folder in ["statement", "problem_statement"] {
            let texts = self.folder.list(folder)?.into_iter().filter(|name| {
                name.starts_with("problem.") && (name.ends_with(".md") || name.ends_with(".tex"))
            });
            names.extend(texts.map(|name| (!name.contains(".en."), format!("{folder}/{name}"))));
        }
        let path = names.iter().min().and_then(|(_, name)| self.folder.file(name).ok());
        self.problem.statement = path.map(|path| Data::File { path, text: true });
        let named_in_statement = |statement: &Data| {
            let start = String::from_utf8_lossy(&statement.head(4096).ok()?).into_owned();
            Some(start.split_once("\\problemname{")?.1.split_once('}')?.0.to_owned())
        };
        let title = self.problem.statement.as_ref().and_then(named_in_statement);
        self.problem.title = self.problem.title.take().or(title.filter(|title| !title.is_empty()));
        Ok(())
    }
}
