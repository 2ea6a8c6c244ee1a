//! A source becomes a `Program`: detection, toolchain lookup, compilation and its cache.

mod command;
mod compile;
mod elf;
mod headers;
mod jvm;
mod language;
mod prepare;
mod rules;
mod sources;
mod template;
mod toolchain;
mod workshop;

use std::borrow::Cow;
use std::collections::HashMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicBool;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use crate::model::{Context, Data, Error, EventSink, Limits, ProgramPath, Result, Source};
use crate::sandbox::{LaunchSpec, Sandbox, machine_memory};
use crate::storage::{Cache, CacheEntry};
pub use command::is_runnable_script;
pub use headers::included;
use language::Languages;
pub use language::{Language, has_extension};
use sources::Sources;
pub use sources::{MAIN_NAMES, files_in, is_build_folder};
use template::Placeholders;
pub use template::usual_heap;
use toolchain::Toolchain;
pub use workshop::COMPILATION_STOPPED;

/// The hidden subcommand that runs a built-in solver.
pub const SOLVER_COMMAND: &str = "__solve";

/// How a built-in solver exits on input outside the constraints.
pub const SOLVER_REJECTS_INPUT: u8 = 2;

/// For an executable or a command, which may be a wrapper around the real program.
const WRAPPER_PROCESSES: u32 = 64;

/// What `build` and `run` scripts may count on.
const SCRIPT_TOOLCHAINS: [&str; 3] = ["c", "cpp", "python"];

const SYSTEM_PATH: [&str; 3] = ["/usr/local/bin", "/usr/bin", "/bin"];

/// The same on every machine, so that no verdict depends on its settings or its number of cores.
const ENVIRONMENT: [(&str, &str); 5] = [
    ("LANG", "C.UTF-8"),
    ("OPENBLAS_NUM_THREADS", "1"),
    ("GOMAXPROCS", "2"),
    // Its own check for leaks needs to trace the program, which the sandbox forbids.
    ("ASAN_OPTIONS", "detect_leaks=0"),
    // Without it, shells look the user up over a socket.
    ("SHELL", "/bin/sh"),
];

/// Something that is ready to run.
#[derive(Clone, Debug)]
pub struct Program {
    start: Start,
    /// The first is the program's own, and the rest are what that needs.
    toolchains: Vec<Toolchain>,
    /// What it may read beside those.
    files: Vec<PathBuf>,
    hidden: Vec<PathBuf>,
}

#[derive(Clone, Debug)]
enum Start {
    Command(Vec<OsString>),
    Built { language: Arc<Language>, placeholders: Placeholders, _build: Arc<CacheEntry> },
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

impl Build {
    /// The start of the log, for a message.
    pub fn opening(&self) -> String {
        self.log.lines().take(20).collect::<Vec<_>>().join("\n")
    }
}

impl Program {
    fn ready(words: Vec<OsString>, toolchain: Option<Toolchain>, file: Option<PathBuf>) -> Self {
        let (toolchains, files) = (toolchain.into_iter().collect(), file.into_iter().collect());
        Self { start: Start::Command(words), toolchains, files, hidden: Vec::new() }
    }

    pub fn language(&self) -> Option<&str> {
        if let Start::Built { language, .. } = &self.start { Some(&language.id) } else { None }
    }

    /// Its language, if that starts it through an interpreter or a virtual machine.
    pub fn runtime(&self) -> Option<&Language> {
        let Start::Built { language, .. } = &self.start else { return None };
        language.run.first()?.ends_with("tool}").then_some(language)
    }

    /// Whether its runtime is told how large a heap it may have.
    pub fn has_heap(&self) -> bool {
        let words = self
            .runtime()
            .into_iter()
            .flat_map(|language| language.run.iter().chain(&language.options));
        words.into_iter().any(|word| word.contains("{heap_mib"))
    }

    /// Whether its static data alone passes `limit`, and all the memory that the machine has. The
    /// kernel then ends it with SIGSEGV before it starts.
    pub fn is_too_large_to_load(&self, limit: u64) -> bool {
        let launch = self.launch(&Limits::default(), 0);
        let size = launch.command.first().and_then(|file| elf::loaded_size(file.as_ref()));
        size.is_some_and(|size| size > limit.max(machine_memory()))
    }

    pub fn require_files(&self) -> Result<()> {
        self.files.iter().find(|file| !file.exists()).map_or(Ok(()), |file| {
            Err(Error::fault(format!("{} was removed while it was being judged", file.display())))
        })
    }

    /// `heap` is the most bytes that a runtime may give to its heap.
    pub fn launch(&self, limits: &Limits, heap: u64) -> LaunchSpec {
        let (command, variables, processes) = match &self.start {
            Start::Command(words) => (words.clone(), Vec::new(), WRAPPER_PROCESSES),
            Start::Built { language, placeholders, .. } => {
                let mut placeholders = placeholders.clone();
                placeholders.set_memory(limits.memory, heap);
                placeholders.set_words("options", placeholders.command(&language.options));
                (
                    placeholders.command(&language.run),
                    placeholders.variables(&language.environment),
                    language.processes,
                )
            }
        };
        let mut launch = launch(
            command,
            &self.toolchains,
            self.files.iter().map(PathBuf::as_path),
            &self.hidden,
        );
        launch.environment.retain(|(name, _)| variables.iter().all(|(own, _)| own != name));
        launch.environment.extend(variables);
        LaunchSpec { processes: limits.processes.unwrap_or(processes), ..launch }
    }
}

fn launch<'a>(
    mut command: Vec<OsString>,
    toolchains: &'a [Toolchain],
    files: impl IntoIterator<Item = &'a Path>,
    hidden: &[PathBuf],
) -> LaunchSpec {
    let folders: Vec<&Path> =
        toolchains.iter().map(Toolchain::bin).chain(SYSTEM_PATH.map(Path::new)).collect();
    if let Some(name) = command.first_mut().filter(|name| !name.as_encoded_bytes().contains(&b'/'))
    {
        let found = folders.iter().map(|folder| folder.join(&*name)).find(|path| path.is_file());
        *name = found.map_or_else(|| name.clone(), Into::into);
    }
    let path = std::env::join_paths(folders).unwrap_or_else(|_| SYSTEM_PATH.join(":").into());
    let environment = ENVIRONMENT.iter().map(|(name, value)| (name.into(), value.into()));
    let readable =
        toolchains.iter().flat_map(|toolchain| &toolchain.readable).map(PathBuf::as_path);
    LaunchSpec {
        command,
        environment: environment.chain([("PATH".into(), path)]).collect(),
        readable: readable.chain(files).map(Into::into).collect(),
        hidden: hidden.iter().map(Into::into).collect(),
        ..LaunchSpec::default()
    }
}

pub struct Builder<'a> {
    pub cache: &'a Cache,
    sandbox: &'a Sandbox,
    sink: EventSink<'a>,
    languages: OnceLock<Result<Languages>>,
    toolchains: Mutex<HashMap<String, Result<Toolchain>>>,
    preparing: Mutex<()>,
    expects_many: AtomicBool,
}

impl<'a> Builder<'a> {
    pub fn new(cache: &'a Cache, sandbox: &'a Sandbox, sink: EventSink<'a>) -> Self {
        Self {
            cache,
            sandbox,
            sink,
            languages: OnceLock::new(),
            toolchains: Mutex::default(),
            preparing: Mutex::default(),
            expects_many: AtomicBool::new(false),
        }
    }

    fn languages(&self) -> Result<&Languages> {
        self.languages.get_or_init(Languages::load).as_ref().map_err(Error::clone)
    }

    pub fn all_languages(&self) -> Result<Vec<&Language>> {
        Ok(self.languages()?.all())
    }

    pub fn language(&self, id: &str) -> Result<&Language> {
        self.languages()?.named(id)
    }

    /// The language that a file's name means.
    pub fn detect(&self, name: &Path) -> Result<Option<&Language>> {
        Ok(self.languages()?.detect(name))
    }

    pub fn require_language(&self, id: &str) -> Result<()> {
        let language = self.languages()?.named(id)?;
        if language.id == id {
            Ok(())
        } else {
            Err(Error::invalid(format!("the id of {id} is `{}`", language.id)))
        }
    }

    /// Changes with the files of a program, and is the same on every machine.
    pub fn digest(&self, source: &Source) -> Result<String> {
        let content: Data = match source {
            Source::Files(files) => match self.language_of(files)? {
                Some(language) => Sources::gather(files, &language)?
                    .files
                    .into_values()
                    .collect::<Vec<_>>()
                    .join(&0)
                    .into(),
                None => {
                    Data::File { path: files.path.clone(), text: !command::is_native(&files.path) }
                }
            },
            other => other.to_string().as_str().into(),
        };
        content.digest().or_invalid(|| format!("cannot read {source}"))
    }

    /// Neither the compiler nor the program can read `secrets`, the user's home, the cache, or
    /// what lies beside the source, even where these are inside a toolchain.
    pub fn build(&self, source: &Source, secrets: &[PathBuf]) -> Result<Build> {
        let mut hidden = secrets.to_vec();
        hidden.extend(
            std::env::home_dir().into_iter().chain(self.cache.root().ok().map(PathBuf::from)),
        );
        let program = match source {
            Source::Builtin(id) => {
                let binary = std::env::current_exe()
                    .or_system_error(|| "cannot find ojudge's own binary")?;
                Program::ready(
                    vec![binary.clone().into(), SOLVER_COMMAND.into(), id.into()],
                    None,
                    Some(binary),
                )
            }
            Source::Command(words) => self.command(words)?,
            Source::Files(files) => match self.language_of(files)? {
                Some(language) => {
                    hidden.extend(folder_of(&files.path));
                    return self.build_sources(files, &language, hidden);
                }
                None => self.executable(&files.path)?,
            },
        };
        hidden.extend(program.files.iter().filter_map(|file| folder_of(file)));
        Ok(Build {
            language: None,
            log: String::new(),
            program: Some(Program { hidden, ..program }),
        })
    }

    /// Builds a language's own trial program, and gives the tool that it found.
    pub fn build_hello(&self, language: &Language) -> Result<(PathBuf, Build)> {
        let tool = self.toolchains(language)?.swap_remove(0).tool;
        Ok((
            tool,
            self.compile(language, &Sources::from_text(&language.hello, language), Vec::new())?,
        ))
    }

    /// Whether a crash that wrote this was a runtime giving up for lack of memory.
    pub fn reports_out_of_memory(&self, stderr: &[u8]) -> bool {
        let languages = self.all_languages().unwrap_or_default();
        let signs = || languages.iter().flat_map(|language| &language.out_of_memory);
        stderr
            .split(|&byte| byte == b'\n')
            .any(|line| signs().any(|sign| line.starts_with(sign.as_bytes())))
    }

    /// Why this machine cannot build `source`, if the cause is a toolchain that it lacks.
    pub fn missing_toolchain(&self, source: &Source) -> Option<Error> {
        match source {
            Source::Builtin(_) => None,
            Source::Command(words) => self
                .tool(words.first()?)
                .ok()?
                .is_none()
                .then(|| Error::fault(format!("{} is not on PATH", words[0].display()))),
            Source::Files(files) => match self.language_of(files).ok()? {
                Some(language) => self.toolchains(&language).err(),
                None => self
                    .executable(&files.path)
                    .err()
                    .filter(|error| matches!(error, Error::Fault(_))),
            },
        }
    }

    /// `None` for an executable.
    fn language_of(&self, files: &ProgramPath) -> Result<Option<Cow<'_, Language>>> {
        if files.has_build_scripts {
            let installed = SCRIPT_TOOLCHAINS.into_iter().filter(|id| self.is_installed(id));
            return Ok(Some(Cow::Owned(Language::has_build_scripts(
                installed.map(Into::into).collect(),
            ))));
        }
        let (path, languages) = (&files.path, self.languages()?);
        let metadata = path.metadata().or_invalid(|| format!("cannot open {}", path.display()))?;
        let language = match &files.language {
            _ if !metadata.is_file() && !metadata.is_dir() => {
                return Err(Error::invalid(format!(
                    "{} is neither a file nor a folder",
                    path.display()
                )));
            }
            Some(id) => Some(languages.named(id)?),
            None if metadata.is_dir() => {
                let (names, _) = sources::files_in(path, files.root.as_deref())?;
                Some(languages.detect_among(&names).map_err(|error| error.about(path.display()))?)
            }
            None if command::is_native(path) => None,
            None => languages.detect_by_shebang(path).or(languages.detect(path)),
        };
        Ok(language.map(Cow::Borrowed))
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

fn folder_of(path: &Path) -> Option<PathBuf> {
    Some(path.canonicalize().ok()?.parent()?.to_owned())
}
