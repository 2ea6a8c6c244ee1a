//! What every part of the Polygon loader needs: the package's folder and its `problem.xml`.

use std::sync::Arc;

use super::languages::language_to_name;
use super::xml::XmlElement;
use crate::model::{BuildRules, ProgramPath, ProgramSpec, Result};
use crate::problem::folder::ProblemFolder;

pub struct PolygonPackage<'a> {
    pub folder: ProblemFolder,
    /// The root element of `problem.xml`.
    pub root: XmlElement<'a>,
    /// How the package's own programs are built.
    pub build_rules: Arc<BuildRules>,
}

impl PolygonPackage<'_> {
    /// Returns the program that the `<source>` child of `element` names.
    pub fn program(&self, element: XmlElement) -> Result<ProgramSpec> {
        let source = element.require_child("source")?;
        let path = source.require_attribute("path")?;
        let program = self.folder.program(path).map_err(|error| source.add_location(error))?;
        Ok(ProgramSpec::Files(ProgramPath {
            language: source.attribute("type").and_then(language_to_name).map(String::from),
            rules: self.build_rules.clone(),
            ..program
        }))
    }
}
