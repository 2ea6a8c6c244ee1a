//! A program that is ready to run, and the result of building one.

use std::collections::HashMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::elf;
use super::launch::launch_spec;
use super::placeholders::Placeholders;
use super::script_copy::ScriptCopy;
use super::symbols::Symbols;
use super::toolchain::Toolchain;
use crate::language::{Language, WRAPPER_PROCESSES};
use crate::model::{Compilation, Data, Error, Limits, Result};
use crate::sandbox::{LaunchSpec, total_memory};
use crate::storage::CacheEntry;

/// The result of building a program. A compile error is a result, and not an `Error`.
#[derive(Clone)]
pub struct Build {
    pub compilation: Compilation,
    /// It is `None` if the compilation failed.
    pub program: Option<Program>,
    /// Something about the build that the user should be told, even if all goes well.
    pub note: Option<String>,
}

impl Build {
    pub(super) fn succeeded(program: Program, log: String) -> Self {
        let language = program.language().map(Into::into);
        let is_debug = program.language_definition().is_some_and(|found| found.is_debug_build);
        Self {
            compilation: Compilation { language, succeeded: true, log, is_debug },
            program: Some(program),
            note: None,
        }
    }

    /// Returns a compile error with the message `log`.
    pub fn failed(language: Option<&str>, log: String) -> Self {
        let language = language.map(Into::into);
        Self {
            compilation: Compilation { language, succeeded: false, log, is_debug: false },
            program: None,
            note: None,
        }
    }
}

/// Why a test cannot be run on a submission that compiles by itself.
#[derive(Clone, Debug)]
pub struct Misfit {
    /// The compiler's error, in one line. It may quote the test's call.
    pub cause: String,
    pub kind: MisfitKind,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum MisfitKind {
    /// The submission lacks something that the test needs, or has it in another form.
    Definition,
    /// The call would be wrong with any submission, as far as the error tells.
    Syntax,
    /// The launcher does not compile with the submission, even without any call.
    Launcher,
}

/// What to run in each test of a problem that has function tests.
#[derive(Debug)]
pub(super) struct TestPrograms {
    /// The program for each call, by its statements.
    pub by_call: HashMap<String, Result<Program, Misfit>>,
    /// The program for the tests that have no call, if there are any.
    pub whole: Option<Result<Program, Misfit>>,
}

#[derive(Clone, Debug)]
pub struct Program {
    pub(super) command: RunCommand,
    /// The program's own toolchain comes first, followed by any that it needs.
    pub(super) toolchains: Vec<Toolchain>,
    /// The program's own files and folders, which it may read.
    pub(super) files: Vec<PathBuf>,
    pub(super) unreadable: Vec<PathBuf>,
    /// Paths of the build that the program may print, each with the name that its author knows.
    pub(super) own_names: Vec<(PathBuf, PathBuf)>,
    /// The files of its own that it finds in its working folder.
    pub(super) data_files: Vec<(String, Data)>,
    /// It is set for a script that may look for files beside itself.
    pub(super) script_copy: Option<Arc<ScriptCopy>>,
    /// Whether it is a C program whose `main` returns nothing, and so has any exit code.
    pub(super) has_void_main: bool,
    /// Whether the flags of its compiler are its author's, and not the problem's.
    pub(super) are_flags_submitted: bool,
    /// What may explain any failure, and what may explain only a crash.
    pub(super) hints: Vec<String>,
    pub(super) crash_hint: Option<String>,
    /// It is set if the program was built for a problem that has function tests.
    pub(super) test_programs: Option<Arc<TestPrograms>>,
    /// It is set if the program makes a call. It tells the program's launcher which one.
    pub(super) call_request: Option<String>,
    /// It is set for a debug build that has AddressSanitizer.
    pub(super) symbols: Option<Arc<Symbols>>,
    /// Where a debug build opens a file only because `LOCAL` is defined.
    pub(super) local_file_line: Option<String>,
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
        Self::new(RunCommand::Fixed(words), toolchains, files)
    }

    pub(super) fn new(
        command: RunCommand,
        toolchains: Vec<Toolchain>,
        files: Vec<PathBuf>,
    ) -> Self {
        Self {
            command,
            toolchains,
            files,
            unreadable: Vec::new(),
            own_names: Vec::new(),
            data_files: Vec::new(),
            script_copy: None,
            has_void_main: false,
            are_flags_submitted: false,
            hints: Vec::new(),
            crash_hint: None,
            test_programs: None,
            call_request: None,
            symbols: None,
            local_file_line: None,
            _cache_entries: Vec::new(),
        }
    }

    /// Returns a copy of this program, which has a launcher, that makes one call.
    pub(super) fn making_call(&self, request: String) -> Self {
        Self { call_request: Some(request), ..self.clone() }
    }

    pub fn call_request(&self) -> Option<&str> {
        self.call_request.as_deref()
    }

    /// Returns what to run in a test that has this call, or that has none. It returns `None` if the
    /// program was not built for such a test.
    pub fn for_test(&self, call: Option<&str>) -> Option<Result<&Self, &Misfit>> {
        match (&self.test_programs, call) {
            (None, None) => Some(Ok(self)),
            (None, Some(_)) => None,
            (Some(programs), None) => programs.whole.as_ref().map(Result::as_ref),
            (Some(programs), Some(call)) => programs.by_call.get(call).map(Result::as_ref),
        }
    }

    /// Returns whether both programs run from the same files, and so may share a sandbox.
    pub fn has_same_files_as(&self, other: &Self) -> bool {
        self.files == other.files
    }

    pub fn data_files(&self) -> &[(String, Data)] {
        &self.data_files
    }

    pub fn script_copy(&self) -> Option<&ScriptCopy> {
        self.script_copy.as_deref()
    }

    pub fn has_void_main(&self) -> bool {
        self.has_void_main
    }

    pub fn are_flags_submitted(&self) -> bool {
        self.are_flags_submitted
    }

    pub fn hints(&self) -> &[String] {
        &self.hints
    }

    pub fn crash_hint(&self) -> Option<&str> {
        self.crash_hint.as_deref()
    }

    /// Replaces the paths of the build in `text`, such as a traceback, by the author's own names.
    /// If the program ran from its `ScriptCopy`, `copy_folder` is where that was.
    pub fn with_own_names(&self, text: &[u8], copy_folder: Option<&Path>) -> Vec<u8> {
        let mut text = text.to_vec();
        if let Some((folder, copy)) = copy_folder.zip(self.script_copy()) {
            replace_path(&mut text, &folder.join(""), &copy.build().join(""));
        }
        for (built, own) in &self.own_names {
            replace_path(&mut text, built, own);
        }
        text
    }

    /// Returns the id of the language that the program was built from.
    pub fn language(&self) -> Option<&str> {
        self.language_definition().map(|language| language.id.as_str())
    }

    pub fn language_definition(&self) -> Option<&Language> {
        match &self.command {
            RunCommand::OfLanguage { language, .. } => Some(language),
            RunCommand::Fixed(_) => None,
        }
    }

    /// Returns the program's language if it runs in an interpreter or a virtual machine.
    pub fn runtime(&self) -> Option<&Language> {
        let RunCommand::OfLanguage { language, .. } = &self.command else { return None };
        let command = language.run.first()?;
        (command.ends_with("tool}") || command.starts_with("{bin}/")).then_some(language)
    }

    /// Returns the program's language if what is executed is a file that its compiler made.
    pub fn native_language(&self) -> Option<&Language> {
        let language = self.language_definition()?;
        language.run.first()?.starts_with("{build}").then_some(language)
    }

    /// Returns whether the program's runtime is given a maximum heap size.
    pub fn has_heap_limit(&self) -> bool {
        self.language_definition().is_some_and(|language| {
            let words = language.run.iter().chain(&language.options);
            words.chain(language.environment.values()).any(|word| word.contains("{heap_mib"))
        })
    }

    /// Returns whether the executable's static data is larger than both `memory_limit` and the
    /// machine's whole memory. The kernel kills such a program with SIGSEGV before it starts.
    pub fn is_too_large_to_load(&self, memory_limit: u64) -> bool {
        let launch = self.launch(&Limits::default(), 0);
        let size = launch.command.first().and_then(|file| elf::largest_segment(file.as_ref()));
        size.is_some_and(|size| size > memory_limit.max(total_memory()))
    }

    /// Fails if one of the program's files no longer exists, or has been damaged in the cache.
    pub fn require_files(&self) -> Result<()> {
        for entry in &self._cache_entries {
            if !entry.is_intact()? {
                return Err(Error::system(
                    "the cache was damaged while a program was being judged",
                ));
            }
        }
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
                    launch_spec(words.clone(), &self.toolchains, &self.files, &self.unreadable);
                let processes = limits.processes.unwrap_or(WRAPPER_PROCESSES);
                return LaunchSpec { processes, ..launch };
            }
        };
        let mut placeholders = placeholders.clone();
        placeholders.set_memory(limits.memory, heap);
        placeholders.set_words("options", placeholders.fill_command(&language.options));
        let command = placeholders.fill_command(&language.run);
        let variables = placeholders.fill_variables(&language.environment);
        let mut launch = launch_spec(command, &self.toolchains, &self.files, &self.unreadable);
        launch.environment.retain(|(name, _)| variables.iter().all(|(own, _)| own != name));
        launch.environment.extend(variables);
        LaunchSpec { processes: limits.processes.unwrap_or(language.processes), ..launch }
    }
}

fn replace_path(text: &mut Vec<u8>, old: &Path, new: &Path) {
    let old = old.as_os_str().as_encoded_bytes();
    let starts: Vec<usize> = memchr::memmem::find_iter(text, old).collect();
    for start in starts.into_iter().rev() {
        text.splice(start..start + old.len(), new.as_os_str().as_encoded_bytes().iter().copied());
    }
}
