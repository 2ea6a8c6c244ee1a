//! A program that has been selected and can be handed to the builder.

use std::collections::BTreeMap;
use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::language::{Language, is_native_executable};
use crate::model::units::MIB;
use crate::model::{BuildRules, Constants, Context, Data, Digest, ProblemFolders, Result};

/// A program's data files are copied for every run, so only this many bytes of them are.
const MAX_DATA_BYTES: u64 = 8 * MIB;

#[derive(Clone)]
pub enum SelectedProgram {
    /// A solver that is built into ojudge, by its id.
    Builtin(&'static str),
    /// A command to run as typed.
    Command(Vec<OsString>),
    /// An executable or a script that the user named. It runs from where it is.
    Executable(PathBuf),
    /// A script that was selected from among a submission's files, and those that it may open.
    Script {
        file: ProgramFile,
        data_files: Vec<(String, Data)>,
    },
    Sources(Arc<SourceSet>),
}

/// Source files in one language, with the other files that go with them. The contents have been
/// read into memory, so the bytes that are compiled are the bytes that were hashed.
#[derive(Clone, Default)]
pub struct SourceSet {
    pub language: Language,
    /// Whether the user or the problem named the language. If so, no substitute is used for it.
    pub is_language_explicit: bool,
    /// The first is the main file, unless the program has build scripts.
    pub files: Vec<ProgramFile>,
    /// It is set if the user named one file, and not a folder. Any other files are then its headers
    /// or modules.
    pub single_file: Option<SourceOrigin>,
    /// Messages about files that could not be taken along, to be shown if compilation fails.
    pub omissions: Vec<String>,
    /// The folder that the program came from. The sandbox hides it, because it may also hold
    /// answers or other people's work.
    pub parent_folder: Option<PathBuf>,
    /// The entry point that the problem names, if that is not simply the main file. It may be a
    /// class, or one of the files that the problem includes.
    pub entry: Option<String>,
    pub has_build_scripts: bool,
    pub constants: Arc<Constants>,
    pub rules: Arc<BuildRules>,
}

/// Where a program of one source file came from, and where its headers may come from.
#[derive(Clone, Default)]
pub struct SourceOrigin {
    pub(super) path: PathBuf,
    /// See `ProgramPath::root`, `ProgramPath::contest` and `ProgramPath::problem_folders`.
    pub(super) root: Option<PathBuf>,
    pub(super) contest: Option<PathBuf>,
    pub(super) problem_folders: Option<ProblemFolders>,
    /// The names of headers that the compiler has asked for, as the source wrote them.
    pub(super) requested_headers: Vec<PathBuf>,
    /// See `ProgramPath::takes_modules`.
    pub(super) takes_modules: bool,
}

#[derive(Clone)]
pub struct ProgramFile {
    /// The path of the file within the program.
    pub name: PathBuf,
    pub content: Arc<[u8]>,
    pub relevance: Relevance,
}

/// How sure we are that a file is part of the program.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Relevance {
    /// It is the main file, or the main file leads to it through imports or includes.
    Certain,
    /// It is a source that nothing names, but it is near enough to be linked with the main file.
    Likely,
    /// It is any other source that could be linked with the main file.
    Possible,
    /// It is not given to the compiler, but the compiler or the program may open it.
    Resource,
}

impl SourceSet {
    /// Returns the sets of sources to try compiling, in order. Each is given as the least certain
    /// `Relevance` that it includes.
    ///
    /// A draft that lies beside a program must not cost it its grade, so if the likely sources do
    /// not compile, the certain ones are tried alone. The last resort is to try every source.
    pub fn attempts(&self) -> Vec<Relevance> {
        let has = |relevance: Relevance| self.files.iter().any(|file| file.relevance == relevance);
        let mut attempts = vec![Relevance::Likely];
        if has(Relevance::Likely) {
            attempts.push(Relevance::Certain);
        }
        if has(Relevance::Possible) {
            attempts.push(Relevance::Possible);
        }
        attempts
    }

    /// Returns whether the main file has a `#!` line and is in a `secondary` language. It keeps the
    /// processes and the digest that it would have as a script.
    pub fn is_script(&self) -> bool {
        let has_shebang = |main: &ProgramFile| main.content.starts_with(b"#!");
        self.language.secondary && self.files.first().is_some_and(has_shebang)
    }

    /// For a program of one source, returns the real path of the folder that the names of its files
    /// start from.
    pub fn source_folder(&self) -> Option<&Path> {
        let depth = self.files.first()?.name.iter().count();
        self.single_file.as_ref()?.path.ancestors().nth(depth)
    }

    /// Returns the names and contents of the files that the problem adds to this program.
    pub fn included_files(&self) -> &[(PathBuf, Data)] {
        self.language.lookup(&self.rules.included).map_or(&[], Vec::as_slice)
    }

    /// Returns the program's own files that are not code, to put in its working folder. Its author
    /// may have started it in the top folder or in that of the main file, so each file is returned
    /// under the names that it has from both.
    pub fn data_files(&self) -> Vec<(String, Data)> {
        let main_folder = self.files.first().and_then(|main| main.name.parent());
        let mut room = MAX_DATA_BYTES;
        let mut files: BTreeMap<&Path, Data> = BTreeMap::new();
        for (position, file) in self.files.iter().enumerate() {
            let content = Data::Memory(file.content.clone());
            if file.relevance != Relevance::Resource
                || self.is_code(position)
                || is_native_executable(&content)
            {
                continue;
            }
            let from_main = main_folder.and_then(|folder| file.name.strip_prefix(folder).ok());
            for name in from_main.into_iter().chain([file.name.as_path()]) {
                let clashes = |taken: &&Path| taken.starts_with(name) || name.starts_with(taken);
                if content.size() <= room && !files.keys().any(clashes) {
                    room -= content.size();
                    files.insert(name, content.clone());
                }
            }
        }
        let with_text_name =
            |(name, content): (&Path, Data)| Some((name.to_str()?.into(), content));
        files.into_iter().filter_map(with_text_name).collect()
    }

    fn digest(&self) -> Result<Digest> {
        #[derive(Serialize)]
        struct SourcesKey<'a> {
            language: &'a str,
            files: Vec<(&'a OsStr, Relevance, Digest)>,
            entry: &'a Option<String>,
            constants: &'a BTreeMap<String, String>,
            included: Vec<(&'a OsStr, Digest)>,
        }
        let mut included = Vec::new();
        for (name, content) in self.included_files() {
            let digest = content.digest().or_invalid(|| "cannot read an included file")?;
            included.push((name.as_os_str(), digest));
        }
        let files = self.files.iter();
        Ok(Digest::of_key(&SourcesKey {
            language: &self.language.id,
            files: files
                .map(|file| {
                    (file.name.as_os_str(), file.relevance, Digest::of_bytes(&file.content))
                })
                .collect(),
            entry: &self.entry,
            constants: &self.constants.0,
            included,
        }))
    }
}

impl SelectedProgram {
    /// Returns a digest of the program's files, their names and their language. It does not depend
    /// on where the files are or on any toolchain, so it is the same on every machine.
    pub fn digest(&self) -> Result<Digest> {
        #[derive(Serialize)]
        enum ProgramKey<'a> {
            Builtin(&'a str),
            Command(&'a [OsString]),
            Executable(Digest),
            Script(&'a OsStr, Digest, Vec<(&'a str, Digest)>),
            Sources(Digest),
        }
        Ok(Digest::of_key(&match self {
            Self::Builtin(id) => ProgramKey::Builtin(id),
            Self::Command(words) => ProgramKey::Command(words),
            Self::Executable(path) => {
                let content = Data::File { path: path.clone(), text: false };
                ProgramKey::Executable(content.digest().or_invalid(|| "cannot read a program")?)
            }
            Self::Script { file, data_files } => {
                let mut data = Vec::new();
                for (name, content) in data_files {
                    data.push((
                        name.as_str(),
                        content.digest().or_invalid(|| "cannot read a file")?,
                    ));
                }
                ProgramKey::Script(file.name.as_os_str(), Digest::of_bytes(&file.content), data)
            }
            Self::Sources(sources) => ProgramKey::Sources(sources.digest()?),
        }))
    }

    /// Returns the files that have been read into memory. An executable or a command has none.
    pub fn files(&self) -> &[ProgramFile] {
        match self {
            Self::Script { file, .. } => std::slice::from_ref(file),
            Self::Sources(sources) => &sources.files,
            Self::Builtin(_) | Self::Command(_) | Self::Executable(_) => &[],
        }
    }
}
