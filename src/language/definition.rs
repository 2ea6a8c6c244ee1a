//! The definition of one language. docs/languages.md describes the keys for users.

use std::collections::BTreeMap;
use std::path::Path;
use std::time::Duration;

use regex_lite::Regex;
use serde::{Deserialize, Serialize};

use super::debug::DebugSettings;
use crate::model::{BuildMode, BuildRules};
use crate::yaml::{OneOrMany, Parsed};

/// How many processes an executable, a script or a command may have. It may be a wrapper that
/// starts the real program.
pub const WRAPPER_PROCESSES: u32 = 64;

/// Declares `Language` and `LanguageEntry` from one list of keys.
macro_rules! language_keys {
    ($($(#[$doc:meta])* $key:ident: $kind:ty,)*) => {
        #[derive(Clone, Debug, Default, Serialize)]
        pub struct Language {
            pub id: String,
            /// Whether the `debug` settings have been applied to the other keys.
            #[serde(skip)]
            pub is_debug_build: bool,
            $($(#[$doc])* pub $key: $kind,)*
        }

        /// One language in a `languages.yaml` file. Every key is optional, because a user's file
        /// may change single keys of a built-in language.
        #[derive(Deserialize)]
        #[serde(deny_unknown_fields, expecting = "the keys of a language")]
        pub(super) struct LanguageEntry {
            $(pub $key: Option<$kind>,)*
        }

        impl Language {
            /// Replaces each field for which `entry` has a value.
            pub(super) fn apply(&mut self, entry: LanguageEntry) {
                $(if let Some(value) = entry.$key {
                    self.$key = value;
                })*
            }
        }
    };
}

language_keys! {
    /// The name to use in messages.
    name: String,
    /// The file extensions that select this language.
    extensions: Vec<String>,
    /// The extensions of the files that it can build, if they differ from `extensions`. PyPy
    /// builds `.py` files, for example, although that extension selects CPython.
    sources: Vec<String>,
    /// A word that selects this language when it is on the `#!` line of one of its `sources`.
    shebang: String,
    /// The id of another language. If a problem includes files for that language and none for this
    /// one, this one gets them too.
    dialect_of: String,
    /// Modules that this language lacks. It is not used as a substitute for another language on a
    /// source that mentions one of them.
    lacks: Vec<String>,
    /// The extensions of the files that a single source file may bring along with `#include`.
    headers: Vec<String>,
    /// The names or paths of the compiler or interpreter. The first that is found is used.
    tools: Vec<String>,
    /// Arguments that make the tool print where it is really installed. The command on `PATH` may
    /// be a version manager's shim.
    probe: Vec<String>,
    /// The ids of other languages whose toolchains this one uses.
    needs: Vec<String>,
    /// Further paths that the toolchain reads. Each is absolute, or relative to its prefix.
    reads: Vec<String>,
    /// Text that the main file of a program contains, such as `fn main`.
    main_marker: String,
    /// A regular expression that matches in a file which can start a program. Without it, such a
    /// file is one with a function `main`, or any file of an interpreted language.
    main_pattern: String,
    /// Whether its files often lie beside a program in another language. They then yield to that
    /// program, and a `#!` line that names another interpreter is obeyed.
    secondary: bool,
    /// Whether each source file must be named after its public class, as in Java.
    class_files: bool,
    /// Whether a source that is not UTF-8 is read as Latin-1, as its compiler would on Windows.
    code_pages: bool,
    /// The name under which a program of one source file is built.
    single_file: String,
    /// The names and contents of files that are added to every program.
    files: BTreeMap<String, String>,
    /// The names of those `files` that lift one of the runtime's own limits. They are left out for
    /// problems that set `BuildRules::plain_runtime`.
    indulgent_files: Vec<String>,
    /// The command that compiles a program. It runs in the folder of the sources.
    compile: Vec<String>,
    /// More flags for the compiler. They go where `{flags}` is, or else at the end of `compile`.
    flags: Vec<String>,
    /// A command that prints, as rules for `make`, which files each source includes.
    dependencies: Vec<String>,
    /// Texts that mark a compiler's warning as one that may explain a failed test.
    serious_warnings: Vec<String>,
    /// What to add to the report of a compile error or a crash, by a text that the compiler's
    /// messages or the program's stderr must have.
    hints: BTreeMap<String, String>,
    /// The word of `compile` that sets the language version, followed by what to try in its place
    /// if a program does not compile. Each of those may be several words.
    versions: Vec<String>,
    /// Words for the placeholder `{extras}` in `compile`. Each list is used only if the program
    /// that is its key is installed in the same folder as the tool.
    extras: BTreeMap<String, Vec<String>>,
    compile_environment: BTreeMap<String, String>,
    /// The compiler's CPU time limit.
    compile_time: Parsed<Duration>,
    prepare: Option<Precompilation>,
    /// Globs for the files that the compiled program needs. Only these are kept.
    keep: Vec<String>,
    /// The command that runs a program.
    run: Vec<String>,
    /// Words for the placeholder `{options}` in `run`.
    options: Vec<String>,
    /// How many processes a program may have at once, unless the problem says otherwise.
    processes: u32,
    environment: BTreeMap<String, String>,
    /// The starts of the lines that the runtime prints on stderr when an allocation fails.
    out_of_memory: Vec<String>,
    /// A program that prints `hello`, which is used to test the toolchain.
    hello: String,
    /// How the calls of function tests are run. Without it, the language has no function tests.
    call_style: Option<CallStyle>,
    /// What `--debug` changes. It has no effect on an ordinary build, so no digest includes it.
    #[serde(skip)]
    debug: Option<DebugSettings>,
}

/// The languages for which `program/calls` can add a call to a submission.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum CallStyle {
    C,
    Cpp,
    Java,
    Python,
}

/// Work that is done once and then speeds up every compilation or run, such as precompiling a header.
#[derive(Clone, Debug, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct Precompilation {
    /// If this is set, the work is done separately for each of these headers, and only sources that
    /// include one of them first use its result.
    pub header: Option<OneOrMany<String>>,
    /// The work is put off until this many compilations could have used it.
    #[serde(default)]
    pub at_use: u32,
    pub files: BTreeMap<String, String>,
    pub command: Vec<String>,
    /// The words for `{prepared_options}` in `compile`, once the work has succeeded.
    #[serde(default)]
    pub compile_options: Vec<String>,
    /// The words for `{prepared_options}` in `run`, once the work has succeeded.
    #[serde(default)]
    pub run_options: Vec<String>,
}

impl Precompilation {
    /// Returns the work for one header, whose name replaces `{header}` in the files and the command.
    pub fn for_header(&self, header: &str) -> Self {
        let fill = |text: &String| text.replace("{header}", header);
        Self {
            files: self.files.iter().map(|(name, text)| (fill(name), fill(text))).collect(),
            command: self.command.iter().map(fill).collect(),
            ..self.clone()
        }
    }
}

impl Language {
    /// Returns a language that has the default for every key.
    pub(super) fn new(id: &str) -> Self {
        Self {
            id: id.into(),
            name: id.into(),
            keep: vec!["**".into()],
            compile_time: Parsed(Duration::from_secs(20)),
            processes: 1,
            ..Self::default()
        }
    }

    /// Returns the "language" of a program that has its own `build` and `run` scripts.
    pub fn for_build_scripts() -> Self {
        // The scripts are started by a shell, which also runs one that has no `#!` line.
        let in_shell = |words: &[&str]| {
            ["/bin/sh", "-c"].iter().chain(words).map(|&word| word.to_owned()).collect()
        };
        let build = "[ ! -f build ] || ./build || exit; [ -f run ] || { echo there is no file run; exit 1; }";
        Self {
            tools: vec!["/bin/sh".into()],
            compile: in_shell(&[build]),
            run: in_shell(&[r#"exec "$0" "$@""#, "{build}/run"]),
            processes: WRAPPER_PROCESSES,
            ..Self::new("script")
        }
    }

    /// Returns this language as changed by a problem's rules.
    pub fn with_rules(&self, rules: &BuildRules) -> Self {
        let mut language = self.clone();
        if let Some(at_least) = rules.compile_time {
            language.compile_time.0 = self.compile_time.0.max(at_least);
        }
        if rules.plain_runtime {
            language.files.retain(|name, _| !self.indulgent_files.contains(name));
        }
        if self.takes_flags() {
            let of_problem = rules.flags.get(&self.id);
            let of_user = rules.flags.get(BuildRules::ANY_LANGUAGE);
            language.flags.extend(of_problem.into_iter().flatten().cloned());
            language.flags.extend(self.flags_of_mode(rules.mode));
            language.flags.extend(of_user.into_iter().flatten().cloned());
            // Some compilers refuse a second flag for the version.
            let flags = std::mem::take(&mut language.flags);
            let last_version = flags.iter().rfind(|flag| self.is_version_flag(flag));
            language.flags =
                flags.iter().filter(|flag| !self.is_version_flag(flag)).cloned().collect();
            if let Some(version) = last_version {
                language.set_version(version);
            }
            if of_problem.is_some() {
                language.versions.clear();
            }
        }
        if rules.mode == BuildMode::Debug {
            language.apply_debug_settings();
        }
        language
    }

    fn flags_of_mode(&self, mode: BuildMode) -> Vec<String> {
        let lists = match (&self.debug, mode) {
            (None, _) | (_, BuildMode::Ordinary) => Vec::new(),
            (Some(debug), BuildMode::Local) => vec![&debug.local_flags],
            (Some(debug), BuildMode::Debug) => vec![&debug.flags, &debug.local_flags],
        };
        lists.into_iter().flatten().flatten().cloned().collect()
    }

    /// Applies the `debug` settings other than the flags, unless the commands have no place for any.
    fn apply_debug_settings(&mut self) {
        let Some(debug) = self.debug.clone() else { return };
        let options = debug.options.unwrap_or_default();
        let environment = debug.environment.unwrap_or_default();
        let has_flags = self.takes_flags() && !self.flags_of_mode(BuildMode::Debug).is_empty();
        let has_options =
            !options.is_empty() && self.run.iter().any(|word| word.contains("{options}"));
        if !has_flags && !has_options && environment.is_empty() {
            return;
        }
        self.is_debug_build = true;
        self.options.extend(options);
        self.environment.extend(environment);
        let unwanted = debug.without.unwrap_or_default();
        self.compile.retain(|word| !unwanted.contains(word));
        self.flags.retain(|word| !unwanted.contains(word));
        let files = debug.files.unwrap_or_default();
        if let Some(work) = &mut self.prepare {
            work.files.extend(files.clone());
        }
        self.files.extend(files);
    }

    /// Returns whether this is a debug build whose flags ask for AddressSanitizer.
    pub fn has_address_sanitizer(&self) -> bool {
        let mut flags = self.flags_of_mode(BuildMode::Debug).into_iter().chain(self.flags.clone());
        let last = flags.rfind(|flag| flag.contains("sanitize=") && flag.contains("address"));
        self.is_debug_build && last.is_some_and(|flag| !flag.starts_with("-fno-"))
    }

    /// Returns whether `flag` sets the language's version, as `-std=c++17` does.
    fn is_version_flag(&self, flag: &str) -> bool {
        let Some(default) = self.versions.first().filter(|word| self.compile.contains(word)) else {
            return false;
        };
        let option_of = |text: &str| text.split_once('=').map(|(option, _)| option.to_owned());
        option_of(flag).is_some() && option_of(flag) == option_of(default)
    }

    /// Puts `version` in the place of the default version, and leaves no other to try. It does
    /// nothing unless `version` starts with this language's flag for the version.
    pub fn set_version(&mut self, version: &str) {
        if !self.is_version_flag(version) {
            return;
        }
        let default = std::mem::take(&mut self.versions).swap_remove(0);
        let precompile = self.prepare.as_mut().map(|work| &mut work.command);
        for command in [&mut self.compile, &mut self.dependencies].into_iter().chain(precompile) {
            if let Some(position) = command.iter().position(|word| *word == default) {
                command.splice(position..=position, version.split(' ').map(String::from));
            }
        }
    }

    /// Leaves only the default version, so that a source which does not compile is not tried again.
    pub fn forget_other_versions(&mut self) {
        self.versions.truncate(1);
    }

    /// Returns each of the `versions` after the first, with a copy of this language that uses it.
    pub fn other_versions(&self) -> Vec<(&str, Self)> {
        let Some((default, others)) = self.versions.split_first() else { return Vec::new() };
        let Some(position) = self.compile.iter().position(|word| word == default) else {
            return Vec::new();
        };
        let mut versions = Vec::new();
        for version in others {
            let mut language = Self { prepare: None, ..self.clone() };
            language.compile.splice(position..=position, version.split(' ').map(String::from));
            versions.push((version.as_str(), language));
        }
        versions
    }

    /// Returns whether `flags` have any effect. The compile command of an interpreted language
    /// only checks the syntax.
    pub fn takes_flags(&self) -> bool {
        self.places_flags() || self.appends_flags()
    }

    /// Returns whether `flags` are added at the end of the compile command.
    pub fn appends_flags(&self) -> bool {
        !self.places_flags() && !self.compile.is_empty() && !self.is_interpreted()
    }

    fn places_flags(&self) -> bool {
        let mut words = self.compile.iter().chain(self.compile_environment.values());
        words.any(|word| word.contains("{flags}"))
    }

    /// Returns whether a program is started by the name of a class, as in Java.
    pub fn starts_from_a_class(&self) -> bool {
        self.run.iter().any(|word| word.contains("{class}"))
    }

    /// Returns the value for this language in a map whose keys are language ids.
    pub fn lookup<'a, T>(&self, by_language: &'a BTreeMap<String, T>) -> Option<&'a T> {
        [&*self.id, &self.dialect_of, BuildRules::ANY_LANGUAGE]
            .iter()
            .find_map(|id| by_language.get(*id))
    }

    pub fn source_extensions(&self) -> &[String] {
        if self.sources.is_empty() { &self.extensions } else { &self.sources }
    }

    /// Returns whether `text` matches `main_pattern`, or `None` if the language has no such pattern.
    pub fn matches_main_pattern(&self, text: &str) -> Option<bool> {
        let pattern = Some(&self.main_pattern).filter(|pattern| !pattern.is_empty())?;
        Some(Regex::new(pattern).ok()?.is_match(text))
    }

    pub fn is_source(&self, path: &Path) -> bool {
        has_extension(path, self.source_extensions())
    }

    /// Returns the first of `hints` that applies to the `messages` of a compiler or a program.
    pub fn hint_for(&self, messages: &str) -> Option<&str> {
        let applies = |(text, _): &(&String, &String)| messages.contains(text.as_str());
        self.hints.iter().find(applies).map(|(_, hint)| hint.as_str())
    }

    /// Returns whether the file at `path` only has TypeScript's declarations of types.
    pub fn has_no_code_in(&self, path: &Path) -> bool {
        self.secondary && path.to_string_lossy().ends_with(".d.ts")
    }

    /// Returns whether a program runs from the top of a source file, and so needs no `main`
    /// function.
    pub fn is_interpreted(&self) -> bool {
        self.run.iter().any(|word| word.contains("{main}"))
    }

    /// Returns whether the toolchain is given only the main file and finds the other files itself,
    /// as in Python and Rust. A C compiler, in contrast, is given every source file.
    pub fn starts_from_one_file(&self) -> bool {
        self.compile.iter().chain(&self.run).any(|word| word.contains("{main}"))
    }
}

pub fn has_extension(path: &Path, extensions: &[String]) -> bool {
    path.extension().is_some_and(|found| extensions.iter().any(|known| found == known.as_str()))
}
