//! What every part of the ICPC loader needs: the package's metadata, and access to its files and
//! programs.

use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use super::metadata::Metadata;
use super::python2::is_python2_program;
use crate::model::{BuildRules, Constants, Data, ProgramPath, ProgramSpec, Result};
use crate::problem::folder::ProblemFolder;
use crate::yaml::Document;

/// The extensions of files that are often kept in a folder of programs, but are not programs.
const NON_PROGRAM_EXTENSIONS: [&str; 17] = [
    "h", "hpp", "hh", "md", "txt", "yaml", "json", "template", "disabled", "exe", "bin", "o",
    "out", "class", "pyc", "desc", "pdf",
];

/// A package that is being loaded. Every `name` that its methods take is relative to its folder.
pub struct IcpcPackage {
    pub folder: ProblemFolder,
    pub metadata: Metadata,
    /// The values that replace `{{NAME}}` in the package's programs and YAML files.
    pub constants: Arc<Constants>,
    /// The time that the compiler gets for a validator or a grader.
    pub compile_time: Option<Duration>,
}

impl IcpcPackage {
    /// Parses a YAML file with the constants filled in. Returns `None` if there is no such file.
    pub fn yaml_file(&self, name: &str) -> Result<Option<Document>> {
        let Some(path) = self.folder.optional_file(name)? else { return Ok(None) };
        let text = self.constants.fill(Document::text_of(&path)?.into_bytes());
        Document::parse_foreign(&path, String::from_utf8_lossy(&text).into()).map(Some)
    }

    /// Returns each file below `subfolder` as its path from that subfolder and its content.
    pub fn files_in(&self, subfolder: &str) -> Result<Vec<(String, Data)>> {
        let mut files = Vec::new();
        for path in self.folder.files_under(subfolder.as_ref(), usize::MAX)? {
            let relative = path.strip_prefix(subfolder).unwrap_or(&path);
            files.push((relative.to_string_lossy().into_owned(), self.folder.package_data(&path)?));
        }
        Ok(files)
    }

    /// Returns the programs directly in `subfolder`, each as `SUBFOLDER/NAME`. A program is a file,
    /// or a folder that is not empty.
    pub fn programs_in(&self, subfolder: &str) -> Result<Vec<String>> {
        let names = self.folder.list(subfolder)?;
        let paths = names.into_iter().map(|name| format!("{subfolder}/{name}"));
        Ok(paths.filter(|path| self.is_program(path)).collect())
    }

    fn is_program(&self, name: &str) -> bool {
        if self.folder.is_folder(name) {
            // A folder that cannot be listed is kept, so that its error is reported later.
            let is_empty = self.folder.list(name).is_ok_and(|names| names.is_empty());
            return !is_empty;
        }
        let extension = Path::new(name).extension().unwrap_or_default();
        !NON_PROGRAM_EXTENSIONS.iter().any(|known| extension.eq_ignore_ascii_case(known))
            && !name.ends_with("README")
    }

    /// Returns the program at `name`, with the settings that all programs of the package have.
    pub fn program(&self, name: &str) -> Result<ProgramPath> {
        let mut program = self.folder.program(name)?;
        program.constants = self.constants.clone();
        if self.metadata.is_legacy && is_python2_program(&program.path) {
            program.language = Some("python2".into());
        }
        Ok(program)
    }

    /// Returns whether `name` is a folder with a `build` or a `run` script.
    pub fn has_build_scripts(&self, name: &str) -> bool {
        ["build", "run"].iter().any(|script| self.folder.file(format!("{name}/{script}")).is_ok())
    }

    /// Returns the validator or the grader at `name`. Unlike a solution, it may be a folder with
    /// its own `build` and `run` scripts.
    pub fn validator_or_grader(&self, name: &str) -> Result<ProgramSpec> {
        let rules = BuildRules { compile_time: self.compile_time, ..BuildRules::default() };
        let mut program = self.program(name)?;
        program.has_build_scripts = self.has_build_scripts(name);
        program.rules = Arc::new(rules);
        Ok(ProgramSpec::Files(program))
    }
}
