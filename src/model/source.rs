//! How a problem or a flag names a program, before any file of it has been read.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::fmt::{self, Display};
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use super::Data;

#[derive(Clone, Debug)]
pub enum Source {
    /// A solver that is built into ojudge, by its id.
    Builtin(&'static str),
    Files(ProgramPath),
    /// A command and its arguments, to be run as typed.
    Command(Vec<OsString>),
}

impl Display for Source {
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
    /// The file or the class that starts the program, if the problem names one.
    pub entry: Option<String>,
    /// Whether it is a folder that has its own `build` or `run` script, as ICPC packages allow.
    pub has_build_scripts: bool,
    /// Whether to try other versions of the language when the default version rejects it. This is
    /// set for programs that come with a package, which may be many years old.
    pub tries_other_versions: bool,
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
        Self { path, language, root, ..Self::default() }
    }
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
    pub substitute: Option<(&'static str, &'static str)>,
    /// Whether runtimes keep their own limits, such as Python's recursion limit, as they do on
    /// the judges that the problem was written for.
    pub plain_runtime: bool,
    /// The ids of the only languages that are allowed. `None` allows all.
    pub languages: Option<Vec<String>>,
    /// The largest size of a submission, in bytes.
    pub code_limit: Option<u64>,
    /// The compiler gets at least this much CPU time.
    pub compile_time: Option<Duration>,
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
