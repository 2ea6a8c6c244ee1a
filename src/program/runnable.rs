//! A program that is ready to run, and the result of building one.

use std::ffi::OsString;
use std::path::PathBuf;
use std::sync::Arc;

use super::elf;
use super::launch::launch_spec;
use super::placeholders::Placeholders;
use super::toolchain::Toolchain;
use crate::language::{Language, WRAPPER_PROCESSES};
use crate::model::{Compilation, Error, Limits, Result};
use crate::sandbox::{LaunchSpec, total_memory};
use crate::storage::CacheEntry;

/// The result of building a program. A compile error is a result, and not an `Error`.
#[derive(Clone)]
pub struct Build {
    pub compilation: Compilation,
    /// It is `None` if the compilation failed.
    pub program: Option<Program>,
}

impl Build {
    pub(super) fn succeeded(program: Program, log: String) -> Self {
        let language = program.language().map(Into::into);
        Self { compilation: Compilation { language, succeeded: true, log }, program: Some(program) }
    }

    /// Returns a compile error with the message `log`.
    pub fn failed(language: Option<&str>, log: String) -> Self {
        let language = language.map(Into::into);
        Self { compilation: Compilation { language, succeeded: false, log }, program: None }
    }
}

#[derive(Clone, Debug)]
pub struct Program {
    pub(super) command: RunCommand,
    /// The program's own toolchain comes first, followed by any that it needs.
    pub(super) toolchains: Vec<Toolchain>,
    /// The program's own files and folders, which it may read.
    pub(super) files: Vec<PathBuf>,
    pub(super) hidden: Vec<PathBuf>,
    /// If the files are in the cache, these keep them from being evicted.
    pub(super) _cache_entries: Vec<Arc<CacheEntry>>,
}

#[derive(Clone, Debug)]
pub(super) enum RunCommand {
    /// These exact words are run.
    Fixed(Vec<OsString>),
    /// The language's `run` command is run. It may depend on the memory limit, so its placeholders
    /// are only filled in at launch.
    OfLanguage { language: Arc<Language>, placeholders: Placeholders },
}

impl Program {
    /// Returns a program that runs a fixed command, and may read `files`.
    pub(super) fn of_command(
        words: Vec<OsString>,
        toolchains: Vec<Toolchain>,
        files: Vec<PathBuf>,
    ) -> Self {
        let command = RunCommand::Fixed(words);
        Self { command, toolchains, files, hidden: Vec::new(), _cache_entries: Vec::new() }
    }

    /// Returns the id of the language that the program was built from.
    pub fn language(&self) -> Option<&str> {
        match &self.command {
            RunCommand::OfLanguage { language, .. } => Some(&language.id),
            RunCommand::Fixed(_) => None,
        }
    }

    /// Returns the program's language if it runs in an interpreter or a virtual machine.
    pub fn runtime(&self) -> Option<&Language> {
        let RunCommand::OfLanguage { language, .. } = &self.command else { return None };
        language.run.first()?.ends_with("tool}").then_some(language)
    }

    /// Returns whether the program's runtime is given a maximum heap size.
    pub fn has_heap_limit(&self) -> bool {
        self.runtime().is_some_and(|language| {
            language.run.iter().chain(&language.options).any(|word| word.contains("{heap_mib"))
        })
    }

    /// Returns whether the executable's static data is larger than both `memory_limit` and the
    /// machine's whole memory. The kernel kills such a program with SIGSEGV before it starts.
    pub fn is_too_large_to_load(&self, memory_limit: u64) -> bool {
        let launch = self.launch(&Limits::default(), 0);
        let size = launch.command.first().and_then(|file| elf::largest_segment(file.as_ref()));
        size.is_some_and(|size| size > memory_limit.max(total_memory()))
    }

    /// Fails if one of the program's files no longer exists.
    pub fn require_files(&self) -> Result<()> {
        match self.files.iter().find(|file| !file.exists()) {
            Some(file) => Err(Error::system(format!(
                "{} was removed while it was being judged",
                file.display()
            ))),
            None => Ok(()),
        }
    }

    /// Returns how to launch the program under `limits`. `heap` is the maximum heap size in bytes,
    /// for a runtime that takes one.
    pub fn launch(&self, limits: &Limits, heap: u64) -> LaunchSpec {
        let (language, placeholders) = match &self.command {
            RunCommand::OfLanguage { language, placeholders } => (language, placeholders),
            RunCommand::Fixed(words) => {
                let launch =
                    launch_spec(words.clone(), &self.toolchains, &self.files, &self.hidden);
                let processes = limits.processes.unwrap_or(WRAPPER_PROCESSES);
                return LaunchSpec { processes, ..launch };
            }
        };
        let mut placeholders = placeholders.clone();
        placeholders.set_memory(limits.memory, heap);
        placeholders.set_words("options", placeholders.fill_command(&language.options));
        let command = placeholders.fill_command(&language.run);
        let variables = placeholders.fill_variables(&language.environment);
        let mut launch = launch_spec(command, &self.toolchains, &self.files, &self.hidden);
        launch.environment.retain(|(name, _)| variables.iter().all(|(own, _)| own != name));
        launch.environment.extend(variables);
        LaunchSpec { processes: limits.processes.unwrap_or(language.processes), ..launch }
    }
}
