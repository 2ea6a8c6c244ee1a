//! Loads Polygon packages, standard or full.

mod assets;
mod testset;
mod xml;

use std::path::Path;
use std::sync::Arc;

use super::folder::Folder;
use super::{AnswerStorage, NamedFiles, Problem};
use crate::model::{BuildRules, Data, Error, Result};
use crate::yaml::Document;
use xml::Element;

pub const FILE: &str = "problem.xml";

/// A package while it is being read into `problem`.
struct Loader<'a> {
    folder: Folder,
    root: Element<'a>,
    /// For every program of the package.
    rules: Arc<BuildRules>,
    problem: Problem,
}

pub fn load(id: &str, path: &Path) -> Result<Problem> {
    let folder = Folder::new(path)?;
    let file = folder.file(FILE)?;
    let text = Document::text_of(&file)?;
    let tree = xml::parse(&file, &text)?;
    let root = Element::root(&file, &tree);
    let build_rules = Arc::new(BuildRules { plain_runtime: true, ..BuildRules::default() });
    let problem = Problem {
        folder: folder.root().into(),
        build_rules,
        ..Problem::new(id, AnswerStorage::Cache)
    };
    let mut loader = Loader { folder, root, rules: Arc::default(), problem };
    let judging = root.require("judging")?;
    loader.read_assets()?;
    loader.read_judging(judging)?;
    loader.read_testset(judging)?;
    loader.read_statement();
    Ok(loader.problem)
}

impl Loader<'_> {
    fn read_judging(&mut self, judging: Element) -> Result<()> {
        let file =
            |key: &str, stream: &str| match judging.attribute(key).filter(|name| *name != stream) {
                Some(name) if Path::new(name).file_name() != Some(name.as_ref()) => {
                    Err(judging.invalid(format!("`{name}` is not a plain file name")))
                }
                name => Ok::<_, Error>(name.map(Into::into)),
            };
        let problem = &mut self.problem;
        problem.io = NamedFiles {
            input: file("input-file", "stdin")?,
            output: file("output-file", "stdout")?,
        };
        problem.passes = judging.number_in("run-count")?.map_or(1, |count| count as u32).max(1);
        match problem.interactor {
            None if problem.passes > 1 => {
                Err(judging.invalid("several runs need an interactor, and there is none"))
            }
            Some(_) if problem.io.input.is_some() || problem.io.output.is_some() => {
                Err(judging.invalid("an interactive problem with named files is not supported"))
            }
            _ => Ok(()),
        }
    }

    fn read_statement(&mut self) {
        let is_foreign = |element: &Element| element.attribute("language") != Some("english");
        let name = self.root.below(&["names", "name"]).into_iter().min_by_key(is_foreign);
        self.problem.title = name.and_then(|name| name.attribute("value")).map(Into::into);
        let statements = self.root.below(&["statements", "statement"]).into_iter();
        let source =
            statements.filter(|statement| statement.attribute("type") == Some("application/x-tex"));
        let path = source
            .min_by_key(is_foreign)
            .and_then(|source| self.folder.file(source.attribute("path")?).ok());
        self.problem.statement = path.map(|path| Data::File { path, text: true });
    }
}
