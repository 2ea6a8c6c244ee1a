//! How a program is named, before it is built.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::fmt::{self, Display};
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use super::Data;

#[derive(Clone, Debug)]
pub enum Source {
    /// The id of a built-in solver.
    Builtin(&'static str),
    Files(ProgramPath),
    Command(Vec<OsString>),
}

/// A source file, a folder of them, or an executable.
#[derive(Clone, Debug, Default)]
pub struct ProgramPath {
    pub path: PathBuf,
    /// Overrides detection.
    pub language: Option<String>,
    /// The folder that its own headers and links must stay in.
    pub root: Option<PathBuf>,
    /// The file or the class that starts it, where the usual rules should not choose.
    pub entry: Option<String>,
    /// It is a folder that its own `build` and `run` scripts build and start.
    pub has_build_scripts: bool,
    /// It came with a package, and may have been written for another version of its language.
    pub tries_other_versions: bool,
    /// Replaced in its own files.
    pub constants: Arc<Constants>,
    pub rules: Arc<BuildRules>,
}

/// What a problem says of how programs are built.
#[derive(Clone, Debug, Default)]
pub struct BuildRules {
    /// For each language, the files that are added, by name. `ANY_LANGUAGE` serves the rest.
    pub included: BTreeMap<String, Vec<(PathBuf, Data)>>,
    /// Added files overwrite the program's own, which are never renamed to make way.
    pub overwrites: bool,
    /// A language, and one that is used in its place where that is installed and can be.
    pub substitute: Option<(&'static str, &'static str)>,
    /// Runtimes keep their own limits, as on the judges that the problem was written for.
    pub plain_runtime: bool,
    /// The only languages that are allowed.
    pub languages: Option<Vec<String>>,
    /// The most bytes of source.
    pub code_limit: Option<u64>,
    /// The least time that the compiler gets.
    pub compile_time: Option<Duration>,
}

impl BuildRules {
    pub const ANY_LANGUAGE: &str = "*";
}

/// Values for `{{name}}`.
#[derive(Clone, Debug, Default)]
pub struct Constants(pub BTreeMap<String, String>);

impl Constants {
    /// Braces around anything else stay as they are.
    pub fn fill(&self, text: Vec<u8>) -> Vec<u8> {
        if self.0.is_empty() {
            return text;
        }
        let (mut filled, mut rest) = (Vec::new(), &text[..]);
        while let Some((&first, after)) = rest.split_first() {
            let constant = rest.strip_prefix(b"{{").and_then(|inside| {
                self.0.iter().find_map(|(name, value)| {
                    Some((value, inside.strip_prefix(name.as_bytes())?.strip_prefix(b"}}")?))
                })
            });
            match constant {
                Some((value, _)) => filled.extend(value.bytes()),
                None => filled.push(first),
            }
            rest = constant.map_or(after, |(_, after)| after);
        }
        filled
    }
}

impl ProgramPath {
    /// A program that a user names, which brings the headers in and below its own folder.
    pub fn named(path: PathBuf, language: Option<String>) -> Self {
        let real = path.canonicalize().ok().filter(|real| real.is_file());
        let root = real.and_then(|real| Some(real.parent()?.to_owned()));
        Self { path, language, root, ..Self::default() }
    }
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
