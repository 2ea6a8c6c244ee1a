//! A source becomes a `Program`: detection, toolchain lookup, compilation and its cache.

mod command;
mod compile;
mod language;
mod sources;
mod template;
mod toolchain;

use std::collections::HashMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use crate::model::units::MIB;
use crate::model::{Context, Error, Files, Limits, Result, Sink, Source};
use crate::sandbox::{Launch, Sandbox};
use crate::storage::{Cache, Entry};
use language::{Language, Languages};
use sources::Sources;
use template::Placeholders;
use toolchain::Toolchain;

/// The hidden subcommand that runs a built-in solver.
pub const SOLVER_COMMAND: &str = "__solve";

/// How a built-in solver exits on input outside the constraints.
pub const SOLVER_REJECTS_INPUT: u8 = 2;

const SYSTEM_PATH: [&str; 3] = ["/usr/local/bin", "/usr/bin", "/bin"];

/// Something that is ready to run.
#[derive(Clone, Debug)]
pub struct Program {
    start: Start,
    /// The first is the program's own, and the rest are what that needs.
    toolchains: Vec<Toolchain>,
}

#[derive(Clone, Debug)]
enum Start {
    Command(Vec<OsString>),
    Built { language: Arc<Language>, placeholders: Placeholders, _build: Arc<Entry> },
}

/// What came of building a source.
pub struct Build {
    /// The id of the language; absent for an executable or a command.
    pub language: Option<String>,
    /// What the compiler said, made printable.
    pub log: String,
    /// Absent when the source does not compile.
    pub program: Option<Program>,
}

impl Program {
    pub fn launch(&self, limits: &Limits) -> Launch {
        let mut environment = base_environment(&self.toolchains);
        let command = match &self.start {
            Start::Command(words) => words.clone(),
            Start::Built { language, placeholders, .. } => {
                let mut placeholders = placeholders.clone();
                placeholders.set("memory_bytes", limits.memory.to_string());
                placeholders.set("memory_mib", limits.memory.div_ceil(MIB).to_string());
                let variables = language.environment.iter();
                environment
                    .extend(variables.map(|(name, value)| (name.into(), placeholders.word(value))));
                placeholders.command(&language.run)
            }
        };
        Launch { command, environment }
    }

    /// Whether a crash that wrote this was the runtime giving up for lack of memory.
    pub fn reports_out_of_memory(&self, stderr: &[u8]) -> bool {
        let Start::Built { language, .. } = &self.start else { return false };
        language
            .out_of_memory
            .iter()
            .any(|sign| memchr::memmem::find(stderr, sign.as_bytes()).is_some())
    }
}

/// The same on every machine, so that no verdict depends on the user's settings.
fn base_environment(toolchains: &[Toolchain]) -> Vec<(OsString, OsString)> {
    let folders = toolchains.iter().map(Toolchain::bin).chain(SYSTEM_PATH.map(Path::new));
    let path = std::env::join_paths(folders).unwrap_or_else(|_| SYSTEM_PATH.join(":").into());
    vec![("PATH".into(), path), ("LANG".into(), "C.UTF-8".into())]
}

pub struct Builder<'a> {
    cache: &'a Cache,
    sandbox: &'a Sandbox,
    sink: Sink<'a>,
    languages: OnceLock<Result<Languages>>,
    toolchains: Mutex<HashMap<String, Result<Toolchain>>>,
}

impl<'a> Builder<'a> {
    pub fn new(cache: &'a Cache, sandbox: &'a Sandbox, sink: Sink<'a>) -> Self {
        Self { cache, sandbox, sink, languages: OnceLock::new(), toolchains: Mutex::default() }
    }

    fn languages(&self) -> Result<&Languages> {
        self.languages.get_or_init(Languages::load).as_ref().map_err(Error::clone)
    }

    pub fn build(&self, source: &Source) -> Result<Build> {
        let program = match source {
            Source::Builtin(id) => {
                let binary =
                    std::env::current_exe().or_fault(|| "cannot find ojudge's own binary")?;
                let words = vec![binary.into(), SOLVER_COMMAND.into(), id.into()];
                Program { start: Start::Command(words), toolchains: Vec::new() }
            }
            Source::Command(words) => self.command(words)?,
            Source::Files(files) => match self.language_of(files)? {
                Some(language) => {
                    return self.compile(language, &Sources::gather(files, language)?);
                }
                None => self.executable(&files.path)?,
            },
        };
        Ok(Build { language: None, log: String::new(), program: Some(program) })
    }

    /// Why this machine cannot build `source`, if the cause is a toolchain that it lacks.
    pub fn missing_toolchain(&self, source: &Source) -> Option<Error> {
        let Source::Files(files) = source else { return None };
        self.toolchains(self.language_of(files).ok()??).err()
    }

    /// `None` for an executable.
    fn language_of(&self, files: &Files) -> Result<Option<&Language>> {
        let path: &PathBuf = &files.path;
        let metadata = path.metadata().or_invalid(|| format!("cannot open {}", path.display()))?;
        if !metadata.is_file() {
            return Err(Error::invalid(format!("{} is not a regular file", path.display())));
        }
        match &files.language {
            Some(id) => self.languages()?.named(id).map(Some),
            None if command::is_native(path) => Ok(None),
            None => Ok(self.languages()?.detect(path)),
        }
    }

    /// The language's own toolchain, then those that it needs.
    fn toolchains(&self, language: &Language) -> Result<Vec<Toolchain>> {
        let needed = language.needs.iter().map(|id| self.languages()?.named(id));
        let mut found = self.toolchains.lock().unwrap_or_else(PoisonError::into_inner);
        let find = |language: Result<&Language>| {
            let language = language?;
            found
                .entry(language.id.clone())
                .or_insert_with(|| Toolchain::find(language, self.cache))
                .clone()
        };
        std::iter::once(Ok(language)).chain(needed).map(find).collect()
    }
}
