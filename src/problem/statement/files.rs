//! Decides which of a problem's files a statement may hand to contestants.

use std::collections::{BTreeMap, HashSet};
use std::path::{Component, Path, PathBuf};

use crate::model::units::{MIB, show_size};
use crate::model::{Data, Error, ProgramSpec, Result};
use crate::problem::definition::Problem;
use crate::problem::folder::ProblemFolder;
use crate::problem::jury_programs::Checker;

const MAX_FILE_BYTES: u64 = 16 * MIB;
const MAX_TOTAL_BYTES: u64 = 64 * MIB;
const MAX_FILES: usize = 200;

/// The extensions of images, in the order in which they are tried for a name that has none.
pub const IMAGE_TYPES: [(&str, &str); 7] = [
    ("png", "image/png"),
    ("jpg", "image/jpeg"),
    ("jpeg", "image/jpeg"),
    ("svg", "image/svg+xml"),
    ("gif", "image/gif"),
    ("webp", "image/webp"),
    ("pdf", "application/pdf"),
];

/// No file in these folders is handed out, even if the problem does not use it.
const SECRET_FOLDERS: [&str; 4] = ["data/secret", "submissions", "solutions", "solution"];

/// Returns the media type of an image or a PDF file, by its extension.
pub fn media_type(name: impl AsRef<Path>) -> Option<&'static str> {
    let extension = name.as_ref().extension()?;
    let known = IMAGE_TYPES.iter().find(|(known, _)| extension.eq_ignore_ascii_case(known));
    known.map(|&(_, media_type)| media_type)
}

/// Returns whether a link may lead to `target` although that is no file of the statement.
pub fn is_external_link(target: &str) -> bool {
    ["http://", "https://", "mailto:"].iter().any(|scheme| {
        target.get(..scheme.len()).is_some_and(|start| start.eq_ignore_ascii_case(scheme))
    })
}

/// Returns `target` as a relative path without any `.`, unless it leaves the folder it starts in.
pub fn plain_name(target: &str) -> Option<String> {
    let mut names = Vec::new();
    for component in Path::new(target).components() {
        match component {
            Component::Normal(name) => names.push(name.to_str()?),
            Component::CurDir => {}
            _ => return None,
        }
    }
    Some(names.join("/"))
}

/// The files of a statement, by the names under which contestants get them.
pub struct PublicFiles<'a> {
    folder: &'a ProblemFolder,
    /// The real paths of the files and folders that hold tests and the jury's programs.
    secrets: HashSet<PathBuf>,
    pub files: BTreeMap<String, Data>,
}

impl<'a> PublicFiles<'a> {
    pub fn new(problem: &Problem, folder: &'a ProblemFolder) -> Self {
        let mut secrets = test_files(problem);
        secrets.extend(program_paths(problem));
        secrets.extend(SECRET_FOLDERS.map(|name| folder.root().join(name)));
        secrets.remove(folder.root());
        Self { folder, secrets, files: BTreeMap::new() }
    }

    /// Returns the real path of a file that is neither a test nor part of a program of the jury.
    pub fn require_public(&self, path: &Path) -> Result<PathBuf> {
        let real = self.folder.file(path)?;
        if real.ancestors().any(|ancestor| self.secrets.contains(ancestor)) {
            let path = path.display();
            return Err(Error::invalid(format!("`{path}` is one of the tests or programs")));
        }
        Ok(real)
    }

    /// Adds an image or a PDF file.
    pub fn add_image(&mut self, name: &str, path: &Path) -> Result<()> {
        // The name may be that of a link to another kind of file.
        if media_type(path).is_none() || media_type(self.folder.file(path)?).is_none() {
            let extensions = IMAGE_TYPES.map(|(extension, _)| extension).join(", ");
            return Err(Error::invalid(format!("its type is not one of {extensions}")));
        }
        self.add(name, path)
    }

    pub fn add(&mut self, name: &str, path: &Path) -> Result<()> {
        let content = Data::File { path: self.require_public(path)?, text: false };
        if self.files.contains_key(name) {
            return Ok(());
        }
        if content.size() > MAX_FILE_BYTES {
            return Err(Error::invalid(format!("it is larger than {}", show_size(MAX_FILE_BYTES))));
        }
        let total = content.size() + self.files.values().map(Data::size).sum::<u64>();
        if self.files.len() == MAX_FILES || total > MAX_TOTAL_BYTES {
            let size = show_size(MAX_TOTAL_BYTES);
            let message = format!("a statement has at most {MAX_FILES} files, of {size} in all");
            return Err(Error::invalid(message));
        }
        self.files.insert(name.into(), content);
        Ok(())
    }
}

fn test_files(problem: &Problem) -> HashSet<PathBuf> {
    let mut paths = HashSet::new();
    for test in &problem.tests {
        let data_files = test.test_settings.files.iter().map(|(_, content)| content);
        for data in test.input.iter().chain(test.answer.data()).chain(data_files) {
            if let Data::File { path, .. } = data {
                paths.insert(path.clone());
            }
        }
    }
    paths
}

fn program_paths(problem: &Problem) -> Vec<PathBuf> {
    let mut programs: Vec<&ProgramSpec> = Vec::new();
    programs.extend(problem.reference.iter().chain(&problem.grader));
    programs.extend(problem.solutions.iter().map(|solution| &solution.source));
    programs.extend(problem.interactor.iter().map(|interactor| &interactor.source));
    programs.extend(problem.validators.iter().map(|validator| &validator.program.source));
    programs.extend(problem.generator.iter().map(|generator| &generator.source));
    if let Checker::Programs(checkers) = &problem.checker {
        programs.extend(checkers.iter().map(|checker| &checker.source));
    }
    let paths = programs.into_iter().filter_map(|program| match program {
        ProgramSpec::Files(files) => files.path.canonicalize().ok(),
        ProgramSpec::Builtin(_) | ProgramSpec::Command(_) => None,
    });
    paths.collect()
}
