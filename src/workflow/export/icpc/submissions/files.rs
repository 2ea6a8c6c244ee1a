//! Collects the files of a solution, under names by which other judges can build it.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::judge::Job;
use crate::language::Language;
use crate::model::{Data, Error, ProgramSpec, Result, has_source_extension};
use crate::problem::Problem;
use crate::submission::names::ProblemNames;
use crate::submission::{Relevance, SelectedProgram, SourceSet, lay_out, select_from_spec};
use crate::workflow::export::bundle::{Bundle, path_as_text};
use crate::workflow::export::icpc::includes::{entry_point_name, imports_solution_module};
use crate::workflow::export::icpc::source_package::SourcePackage;
use crate::workflow::export::icpc::version::Version;
use crate::workflow::export::names::{UniqueNames, is_legal_path, legal_stem};

/// A program as it is in a folder of `submissions/`.
pub struct ProgramFiles {
    /// The name of its only file, or of its folder.
    pub name: String,
    /// Each file by its path, which starts with `name`.
    files: Vec<(String, Data)>,
    /// The class that starts it, if that is not the format's default.
    pub entry_class: Option<String>,
}

impl ProgramFiles {
    pub fn add_to(&self, bundle: &mut Bundle, folder: &str) {
        for (path, content) in &self.files {
            let path = format!("{folder}/{path}");
            if content.head(2).is_ok_and(|start| start == b"#!") {
                bundle.add_executable(path, content.clone());
            } else {
                bundle.add(path, content.clone());
            }
        }
    }
}

pub struct Collector<'a> {
    pub job: &'a Job,
    pub problem: &'a Problem,
    pub source: &'a SourcePackage,
    pub version: Version,
    pub names: UniqueNames,
}

impl Collector<'_> {
    /// Fails with `Error::Invalid` if the program has no source that can be exported.
    pub fn collect(&mut self, spec: &ProgramSpec) -> Result<ProgramFiles> {
        let ProgramSpec::Files(named) = spec else {
            return Err(Error::invalid("it is not a file"));
        };
        let stem = legal_stem(&named.path.file_stem().unwrap_or_default().to_string_lossy());
        let selected = select_from_spec(spec, &ProblemNames::default(), self.job.languages()?)
            .and_then(|selection| selection.best[0].program().cloned());
        match selected {
            Ok(SelectedProgram::Sources(sources)) if !sources.has_build_scripts => {
                self.of_sources(&stem, &sources)
            }
            // A package may have solutions in languages that only other judges know.
            Ok(_) | Err(Error::Invalid(_)) => self.as_it_is(&stem, &named.path),
            Err(error) => Err(error),
        }
    }

    fn as_it_is(&mut self, stem: &str, path: &Path) -> Result<ProgramFiles> {
        if path.is_dir() {
            let files = self.source.files_below(path).into_iter();
            let files = files.map(|(name, path)| (name, Data::File { path, text: false }));
            return self.in_folder(stem, files.collect());
        }
        let is_source =
            has_source_extension(path) || (self.source.exists && path.extension().is_some());
        if !is_source {
            return Err(Error::invalid("it is not a source file"));
        }
        Ok(self.single_file(stem, path, Data::File { path: path.into(), text: false }))
    }

    fn of_sources(&mut self, stem: &str, sources: &SourceSet) -> Result<ProgramFiles> {
        let mut sources = sources.clone();
        // The files keep their own names, and the format adds the included files itself.
        sources.language.single_file.clear();
        sources.rules = Arc::default();
        if sources.single_file.is_some() {
            sources.entry = None;
        }
        let language = &sources.language;
        let mut tree = lay_out(&sources, Relevance::Likely)?;
        let content = tree.files.remove(&tree.main).unwrap_or_default();
        let mut main = self.name_of_main(&tree.main, &content, language, tree.files.is_empty());
        if tree.files.contains_key(&main) {
            main = tree.main;
        }
        let main_stem = main.file_stem().unwrap_or_default().to_string_lossy().into_owned();

        // A class, or a module that an included file imports, must keep its name.
        let has_included = language.lookup(&self.problem.build_rules.included).is_some();
        let keeps_name = language.class_files || (has_included && language.starts_from_one_file());
        let can_stand_alone =
            !keeps_name || (main_stem == stem && self.names.is_free(path_as_text(&main)?));
        let mut program = if tree.files.is_empty() && can_stand_alone {
            self.single_file(stem, &main, content.into())
        } else {
            tree.files.insert(main, content);
            let mut files = Vec::new();
            for (name, content) in tree.files {
                files.push((path_as_text(&name)?.to_owned(), content.into()));
            }
            self.in_folder(stem, files)?
        };
        if language.class_files && main_stem != "Main" && !has_included {
            program.entry_class = tree.entry_class.or(Some(main_stem));
        }
        Ok(program)
    }

    /// Returns the name under which other judges start the main file, and tell its language.
    fn name_of_main(
        &self,
        main: &Path,
        content: &[u8],
        language: &Language,
        is_alone: bool,
    ) -> PathBuf {
        let main = if language.id == "python2" { main.with_extension("py2") } else { main.into() };
        let with_stem = |stem: &str| {
            main.with_file_name(stem).with_extension(main.extension().unwrap_or_default())
        };
        let declares = |class: &OsStr| {
            let text = String::from_utf8_lossy(content);
            let words: Vec<&str> = text
                .split(|c: char| !c.is_alphanumeric() && c != '_')
                .filter(|word| !word.is_empty())
                .collect();
            words.windows(2).any(|pair| pair[0] == "class" && class == pair[1])
        };
        if imports_solution_module(&self.problem.build_rules, language) {
            with_stem("solution")
        } else if language.class_files {
            let is_misnamed =
                !declares(main.file_stem().unwrap_or_default()) && declares("Main".as_ref());
            if is_misnamed { with_stem("Main") } else { main.clone() }
        } else if language.starts_from_one_file() && !is_alone {
            main.with_file_name(entry_point_name(&main, language, self.version))
        } else {
            main.clone()
        }
    }

    /// The file gets the extension of `path`.
    fn single_file(&mut self, stem: &str, path: &Path, content: Data) -> ProgramFiles {
        let extension = path.extension().unwrap_or_default().to_string_lossy();
        // The format lists `.c++` as an extension, but allows no `+` in a name.
        let ending =
            if extension == "c++" { ".cpp".into() } else { format!(".{}", legal_stem(&extension)) };
        let name = self.names.take(stem, &ending);
        ProgramFiles { files: vec![(name.clone(), content)], name, entry_class: None }
    }

    fn in_folder(&mut self, stem: &str, files: Vec<(String, Data)>) -> Result<ProgramFiles> {
        if let Some((path, _)) = files.iter().find(|(path, _)| !is_legal_path(path)) {
            return Err(Error::invalid(format!(
                "the format does not allow the name of its file {path}"
            )));
        }
        let name = self.names.take(stem, "");
        let files = files.into_iter().map(|(path, content)| (format!("{name}/{path}"), content));
        Ok(ProgramFiles { files: files.collect(), name, entry_class: None })
    }
}
