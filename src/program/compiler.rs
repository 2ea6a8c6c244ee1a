//! A language together with its installed toolchains.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

use serde::Serialize;

use super::compiler_run::{CompilerRun, text_files};
use super::context::BuildContext;
use super::launch::launch_spec;
use super::library::ShownLibrary;
use super::placeholders::Placeholders;
use super::toolchain::{FileStamp, Toolchain};
use crate::language::{Language, Precompilation};
use crate::model::{Digest, Result};
use crate::sandbox::LaunchSpec;
use crate::submission::SourceTree;

/// How many processes a compiler may have at once.
const MAX_PROCESSES: u32 = 128;

#[derive(Clone)]
pub struct Compiler {
    pub language: Language,
    /// The language's own toolchain comes first, followed by those that it needs.
    pub toolchains: Vec<Toolchain>,
    pub library: ShownLibrary,
}

impl Compiler {
    /// Returns the same compiler with another part of the user's library, or with none.
    pub fn with_library(&self, library: ShownLibrary) -> Self {
        Self { library, ..self.clone() }
    }

    /// Returns a digest of the installed compiler and of everything that it is told, apart from
    /// the sources and the library. It is only meaningful on this machine.
    pub fn digest(&self) -> Digest {
        #[derive(Serialize)]
        struct CompilerKey<'a> {
            ojudge_version: &'a str,
            tools: Vec<Option<FileStamp>>,
            command: &'a [String],
            flags: &'a [String],
            dependencies: &'a [String],
            extras: &'a BTreeMap<String, Vec<String>>,
            environment: &'a BTreeMap<String, String>,
            precompilation: &'a Option<Precompilation>,
            added_files: &'a BTreeMap<String, String>,
            kept_files: &'a [String],
        }
        let language = &self.language;
        Digest::of_key(&CompilerKey {
            ojudge_version: env!("CARGO_PKG_VERSION"),
            tools: self.toolchains.iter().map(|toolchain| FileStamp::of(&toolchain.tool)).collect(),
            command: &language.compile,
            flags: &language.flags,
            dependencies: &language.dependencies,
            extras: &language.extras,
            environment: &language.compile_environment,
            precompilation: &language.prepare,
            added_files: &language.files,
            kept_files: &language.keep,
        })
    }

    /// Runs `command`, which is one of the language's commands, in a folder with the files of `tree`.
    pub fn run(
        &self,
        command: &[String],
        tree: &SourceTree,
        precompiled: Option<&Path>,
        context: BuildContext,
    ) -> Result<CompilerRun> {
        let launch = self.launch(command, tree, precompiled, context.unreadable);
        let mut files = text_files(&self.language.files);
        files.extend(tree.files.iter().map(|(name, content)| (name.as_path(), content.as_slice())));
        CompilerRun::run(&launch, &files, self.language.compile_time.0, context)
    }

    /// Returns how to launch `command`, which is one of the language's commands, on `tree`.
    /// `precompiled` is the folder with the results of precompilation, if there is one.
    pub fn launch(
        &self,
        command: &[String],
        tree: &SourceTree,
        precompiled: Option<&Path>,
        unreadable: &[PathBuf],
    ) -> LaunchSpec {
        let mut placeholders = self.placeholders(tree);
        let work = self.language.prepare.as_ref();
        placeholders.set_prepared(precompiled, work.map_or(&[], |work| &work.compile_options));
        let mut extras = Vec::new();
        for (program, words) in &self.language.extras {
            if self.toolchains[0].bin().join(program).exists() {
                extras.extend(words.iter().map(OsString::from));
            }
        }
        placeholders.set_words("extras", extras);
        let mut readable = self.library.readable.clone();
        readable.extend(precompiled.map(PathBuf::from));
        let flags = self.language.flags.iter().map(OsString::from);
        placeholders.set_words("flags", flags.chain(self.library.flags.iter().cloned()).collect());
        let mut words = command.to_vec();
        if command == self.language.compile && self.language.appends_flags() {
            words.push("{flags}".into());
        }
        let command = placeholders.fill_command(&words);
        let mut launch = launch_spec(command, &self.toolchains, &readable, unreadable);
        launch.environment.extend(placeholders.fill_variables(&self.language.compile_environment));
        launch.listable = self.library.searchable.iter().map(Into::into).collect();
        LaunchSpec { processes: MAX_PROCESSES, is_compiler: true, ..launch }
    }

    /// Returns the placeholders that both the compile command and the run command may use.
    pub fn placeholders(&self, tree: &SourceTree) -> Placeholders {
        let mut placeholders = Placeholders::default();
        placeholders.set("tool", &self.toolchains[0].tool);
        placeholders.set("bin", self.toolchains[0].bin());
        for (id, toolchain) in self.language.needs.iter().zip(&self.toolchains[1..]) {
            placeholders.set(&format!("{id}.tool"), &toolchain.tool);
            placeholders.set(&format!("{id}.bin"), toolchain.bin());
        }
        let sources = tree.compiled.iter().map(|name| as_argument(name)).collect();
        placeholders.set_words("sources", sources);
        placeholders.set("main", as_argument(&tree.main));
        placeholders.set("stem", tree.main.with_extension(""));
        placeholders.set("folder", Path::new(".").join(tree.main.parent().unwrap_or(&tree.main)));
        placeholders
    }
}

/// Puts `./` in front of a file name that a compiler could take for an option.
fn as_argument(name: &Path) -> OsString {
    match name.as_os_str().as_encoded_bytes().first() {
        Some(b'-' | b'@' | b'+') | None => Path::new(".").join(name).into(),
        Some(_) => name.into(),
    }
}
