//! Lets a script find a test's data files beside itself, as in `Path(__file__).parent / "a.txt"`.
//!
//! A build is shared by all the tests, so it cannot hold the files of one. In a test that has data
//! files, a script that asks for its own path runs from a copy in the working folder instead.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::calls::LAUNCHER_FOLDER;
use crate::language::Language;
use crate::model::Data;
use crate::sandbox::LaunchSpec;
use crate::submission::SourceTree;

/// The word by which the `run` command of an interpreted language names the script.
const SCRIPT_IN_COMMAND: &str = "{build}/{main}";
/// The ways in which interpreted languages give a script its own path.
const OWN_PATH_EXPRESSIONS: [&str; 12] = [
    "__file__",
    "__FILE__",
    "__DIR__",
    "__dir__",
    "argv[0]",
    "sys.path[0]",
    "inspect.get",
    "__dirname",
    "__filename",
    "import.meta",
    "require.main",
    "process.argv[1]",
];

type Files = Vec<(String, Data)>;

#[derive(Debug)]
pub struct ScriptCopy {
    build: PathBuf,
    main: PathBuf,
    /// The files without which the program does not start.
    code: Files,
    /// The subfolders that have a source which asks for its own path.
    subfolders: BTreeSet<PathBuf>,
}

impl ScriptCopy {
    /// Returns `None` unless `tree`, which was built in `build`, is a script that asks for its path.
    pub(super) fn of(language: &Language, tree: &SourceTree, build: &Path) -> Option<Self> {
        if !language.run.iter().any(|word| word == SCRIPT_IN_COMMAND) {
            return None;
        }
        let mut subfolders = BTreeSet::new();
        for (name, content) in &tree.files {
            if language.is_source(name) && !is_hidden(name) && asks_for_own_path(content) {
                subfolders.extend(name.parent().map(PathBuf::from));
            }
        }
        if subfolders.is_empty() {
            return None;
        }
        subfolders.remove(Path::new(""));

        let own = tree.files.keys().map(PathBuf::as_path);
        let own = own.filter(|name| language.is_source(name) || name.starts_with(LAUNCHER_FOLDER));
        // The language's hidden files are named by its command, and so are read from the build.
        let of_language = language.files.keys().map(Path::new).filter(|name| !is_hidden(name));
        let mut code = Files::new();
        for name in own.chain(of_language) {
            code.push((name.to_str()?.into(), Data::File { path: build.join(name), text: false }));
        }
        Some(Self { build: build.into(), main: tree.main.clone(), code, subfolders })
    }

    /// Returns what to put in the working folder besides `test_files`.
    pub fn files(&self, test_files: &[(String, Data)]) -> Files {
        let mut files = self.code.clone();
        for folder in &self.subfolders {
            for (name, content) in test_files {
                files.push((folder.join(name).to_string_lossy().into(), content.clone()));
            }
        }
        files
    }

    /// Returns the path of the script that starts the program, within the working folder.
    pub fn main(&self) -> &Path {
        &self.main
    }

    /// Changes `launch` so that it starts the copy.
    pub fn start_copy(&self, launch: &mut LaunchSpec) {
        let original = self.build.join(&self.main);
        let looks_like_an_option = self.main.to_string_lossy().starts_with('-');
        let folder = Path::new(if looks_like_an_option { "." } else { "" });
        for word in launch.command.iter_mut().filter(|word| Path::new(word) == original) {
            *word = folder.join(&self.main).into();
        }
    }

    /// Returns the folder that has the original files.
    pub fn build(&self) -> &Path {
        &self.build
    }
}

/// The files that the judge adds, such as the launcher of function tests, have hidden names.
fn is_hidden(name: &Path) -> bool {
    name.as_os_str().as_encoded_bytes().starts_with(b".")
}

fn asks_for_own_path(source: &[u8]) -> bool {
    OWN_PATH_EXPRESSIONS.iter().any(|text| memchr::memmem::find(source, text.as_bytes()).is_some())
}
