//! How a problem or a flag names a program, before any file of it has been read.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::fmt::{self, Display};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use encoding_rs::Encoding;

use super::Data;
use super::user_library::UserLibrary;

#[derive(Clone, Debug)]
pub enum ProgramSpec {
    /// A solver that is built into ojudge, by its id.
    Builtin(&'static str),
    Files(ProgramPath),
    /// A command and its arguments, to be run as typed.
    Command(Vec<OsString>),
}

impl Display for ProgramSpec {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Builtin(id) => write!(out, "builtin:{id}"),
            Self::Files(files) => files.path.display().fmt(out),
            Self::Command(words) => words.join(" ".as_ref()).display().fmt(out),
        }
    }
}

/// The path of a source file, a folder of source files or an executable, with what is known about
/// how to build it.
#[derive(Clone, Debug, Default)]
pub struct ProgramPath {
    pub path: PathBuf,
    /// The id of its language. Without it, the file extensions decide.
    pub language: Option<String>,
    /// The folder that the program's headers and symbolic links must not lead out of.
    pub root: Option<PathBuf>,
    /// For a problem's own program, the folder in which its links may also lead to any source file.
    pub contest: Option<PathBuf>,
    /// For a submission, where the problem's own files are, so that none is taken for one of its own.
    pub problem_folders: Option<ProblemFolders>,
    /// The file or the class that starts the program, if the problem names one.
    pub entry: Option<String>,
    /// Whether it is a folder that has its own `build` or `run` script, as ICPC packages allow.
    pub has_build_scripts: bool,
    /// Whether a single source is given the modules that it imports from its own folder.
    pub takes_modules: bool,
    /// Whether it was named on the command line, and not by a problem.
    pub is_named_by_user: bool,
    /// Values to substitute into the program's files.
    pub constants: Arc<Constants>,
    pub rules: Arc<BuildRules>,
}

impl ProgramPath {
    /// Describes a program that the user named on the command line. If it is a single file, it
    /// may include headers from its own folder and the folders below that.
    pub fn named_by_user(path: PathBuf, language: Option<String>) -> Self {
        let real_file = path.canonicalize().ok().filter(|real| real.is_file());
        let root = real_file.and_then(|file| file.parent().map(PathBuf::from));
        Self { path, language, root, is_named_by_user: true, ..Self::default() }
    }
}

/// The real paths of the folders that hold a problem's files.
#[derive(Clone, Debug)]
pub struct ProblemFolders {
    pub top: PathBuf,
    /// The folders that directly hold a test's input or answer.
    pub with_tests: Vec<PathBuf>,
}

impl ProblemFolders {
    /// Returns whether the file at the real path `file` is where a test or an answer could be.
    pub fn may_hold_test(&self, file: &Path) -> bool {
        self.with_tests.iter().chain([&self.top]).any(|folder| file.parent() == Some(folder))
    }
}

/// Returns whether a file is a source or a header in a language that contests commonly use.
pub fn has_source_extension(file: &Path) -> bool {
    const EXTENSIONS: &str = "c cc cpp cxx c++ h hh hpp hxx inc inl tcc py py2 py3 java kt rs go js \
        ts sh pas dpr cs hs rb pl php lua ml scala swift";
    let extension = file.extension().unwrap_or_default();
    EXTENSIONS.split(' ').any(|known| extension.eq_ignore_ascii_case(known))
}

/// If `path` is a symbolic link to a source file in `contest`, returns the real path of the link
/// itself. The real name of the target counts, so a link cannot bring in another problem's tests.
pub fn source_link(path: &Path, contest: &Path) -> Option<PathBuf> {
    let target = path.canonicalize().ok().filter(|_| path.is_symlink())?;
    let is_allowed =
        target.starts_with(contest) && target.is_file() && has_source_extension(&target);
    Some(path.parent()?.canonicalize().ok()?.join(path.file_name()?)).filter(|_| is_allowed)
}

/// A problem's rules for building programs.
#[derive(Clone, Debug, Default)]
pub struct BuildRules {
    /// For each language id, the names and contents of the files that are added to every program.
    /// The key `ANY_LANGUAGE` applies to the languages that have no entry.
    pub included: BTreeMap<String, Vec<(PathBuf, Data)>>,
    /// Whether an included file overwrites a submitted file of the same name. If not, a submitted
    /// main file of that name is renamed and kept.
    pub overwrites: bool,
    /// A language id, and the id of a language to use in its place where that is possible. ICPC
    /// packages use this to run Python under PyPy.
    pub substitute: Option<(String, String)>,
    /// Whether runtimes keep their own limits, such as Python's recursion limit, as they do on
    /// the judges that the problem was written for.
    pub plain_runtime: bool,
    /// The ids of the only languages that are allowed. `None` allows all.
    pub languages: Option<Vec<String>>,
    /// The largest size of a submission, in bytes.
    pub code_limit: Option<u64>,
    /// The compiler gets at least this much CPU time.
    pub compile_time: Option<Duration>,
    /// For each language id, more flags for its compiler. Those under `ANY_LANGUAGE` are added to
    /// those of every language.
    pub flags: BTreeMap<String, Vec<String>>,
    /// Whether the `flags` came with the submission. A flag that the compiler rejects is then a
    /// compile error, and it is for the caller to make sure that the compiler works without them.
    pub are_flags_submitted: bool,
    /// The user's library of headers. No problem and no request can set it.
    pub library: Option<Arc<UserLibrary>>,
    /// The encoding of sources that are not UTF-8.
    pub encoding: Option<&'static Encoding>,
    /// Whether an included file starts the program only if it is called `main` or `__main__`, as
    /// the ICPC format prescribes. Older packages have a `grader` that imports the submission, and
    /// that starts the program too.
    pub requires_main_name: bool,
    /// Whether the problem has function tests, so that a program needs no `main`.
    pub has_calls: bool,
    /// Only `--debug` sets this, and on single programs. A problem's own rules never do.
    pub mode: BuildMode,
}

/// How much of its language's `debug` settings a program is built with.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum BuildMode {
    #[default]
    Ordinary,
    /// `LOCAL` is defined, and nothing else changes.
    Local,
    Debug,
}

impl BuildRules {
    pub const ANY_LANGUAGE: &str = "*";
}

/// The constants of an ICPC package, which replace `{{name}}` in its files.
#[derive(Clone, Debug, Default)]
pub struct Constants(pub BTreeMap<String, String>);

impl Constants {
    /// Replaces each `{{name}}` in `text` by its value. Other text in braces is left as it is.
    pub fn fill(&self, text: Vec<u8>) -> Vec<u8> {
        if self.0.is_empty() {
            return text;
        }
        let mut filled = Vec::new();
        let mut rest = &text[..];
        while let Some((&first, after_first)) = rest.split_first() {
            if let Some((value, after_constant)) = self.constant_at_start_of(rest) {
                filled.extend(value.bytes());
                rest = after_constant;
            } else {
                filled.push(first);
                rest = after_first;
            }
        }
        filled
    }

    /// If `text` starts with a known `{{name}}`, returns its value and the text that follows it.
    fn constant_at_start_of<'a>(&self, text: &'a [u8]) -> Option<(&str, &'a [u8])> {
        let inside = text.strip_prefix(b"{{")?;
        self.0.iter().find_map(|(name, value)| {
            let rest = inside.strip_prefix(name.as_bytes())?.strip_prefix(b"}}")?;
            Some((value.as_str(), rest))
        })
    }
}
