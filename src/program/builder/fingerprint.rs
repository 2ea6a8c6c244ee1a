//! Finds out what a program depends on, on this machine, without building it.

use std::path::PathBuf;

use serde::Serialize;
use walkdir::WalkDir;

use super::{Builder, rejection};
use crate::language::Language;
use crate::model::{Data, Digest, Error, Result};
use crate::program::command::{executable, find_interpreter};
use crate::program::library::configured_folders;
use crate::program::toolchain::{FileStamp, Toolchain};
use crate::submission::{Relevance, SelectedProgram, lay_out};

impl Builder {
    /// Fails if this machine lacks a toolchain that the program needs. Anything else that is wrong
    /// with the program is left for `build` to report.
    pub fn require_toolchain(&self, selected: &SelectedProgram) -> Result<()> {
        if let SelectedProgram::Command(words) = selected
            && let Some(name) = words.first()
            && let Ok(None) = self.toolchains.of_command(name)
        {
            return Err(Error::system(format!("{} is not on PATH", name.display())));
        }
        match self.toolchains_of(selected) {
            Err(error @ Error::System(_)) => Err(error),
            _ => Ok(()),
        }
    }

    /// Returns a digest of everything that decides how the program behaves on this machine: its
    /// content, its language's settings, and the installed toolchains. It compiles nothing.
    pub fn fingerprint(&self, selected: &SelectedProgram) -> Result<Digest> {
        #[derive(Serialize)]
        struct FingerprintKey {
            program: Digest,
            tools: Vec<Option<FileStamp>>,
            languages: Vec<Language>,
            rejection: Option<String>,
            overwrites: bool,
            requires_main_name: bool,
            libraries: Vec<Option<FileStamp>>,
            #[serde(skip_serializing_if = "Option::is_none")]
            included_library: Option<Digest>,
        }
        let mut key = FingerprintKey {
            program: selected.digest()?,
            tools: Vec::new(),
            languages: Vec::new(),
            rejection: None,
            overwrites: false,
            requires_main_name: false,
            libraries: Vec::new(),
            included_library: None,
        };
        let mut toolchains = self.toolchains_of(selected)?;
        if let SelectedProgram::Sources(sources) = selected {
            if let Some(substitute) = self.substitute(sources) {
                toolchains.extend(self.toolchains.of_language(substitute)?);
                key.languages.push(substitute.with_rules(&sources.rules));
            }
            key.languages.push(self.language_of(sources));
            let tree = lay_out(sources, Relevance::Likely)?;
            key.rejection = rejection(sources, &tree);
            let library = self.library_of(sources, sources.parent_folder.as_slice());
            key.included_library = library.for_tree(&tree, &sources.language).1.digest;
            key.overwrites = sources.rules.overwrites;
            key.requires_main_name = sources.rules.requires_main_name;
            key.libraries = library_stamps(&sources.language);
        }
        key.tools = toolchains.iter().map(|toolchain| FileStamp::of(&toolchain.tool)).collect();
        Ok(Digest::of_key(&key))
    }

    /// Returns a digest of a language's settings and toolchains that machines with the same packages
    /// agree on, or `None` if the language is not installed.
    #[cfg(feature = "server")]
    pub fn portable_toolchain_digest(&self, language: &Language) -> Option<Digest> {
        let toolchains = self.toolchains.of_language(language).ok()?;
        let tools = toolchains.iter().map(|toolchain| FileStamp::of(&toolchain.tool));
        let stamps = tools.chain(library_stamps(language)).flatten().map(FileStamp::portable);
        Some(Digest::of_key(&(language, stamps.collect::<Vec<_>>())))
    }

    fn toolchains_of(&self, selected: &SelectedProgram) -> Result<Vec<Toolchain>> {
        match selected {
            SelectedProgram::Builtin(_) | SelectedProgram::Command(_) => Ok(Vec::new()),
            SelectedProgram::Executable(path) => {
                Ok(executable(path, path, &self.toolchains)?.toolchains)
            }
            SelectedProgram::Script { file: script, .. } => {
                let content = Data::Memory(script.content.clone());
                Ok(vec![find_interpreter(&script.name, &content, &self.toolchains)?.0])
            }
            SelectedProgram::Sources(sources) => {
                self.toolchains.of_language(&self.language_of(sources))
            }
        }
    }
}

/// Returns the stamps of the headers that the user's `reads` and `flags` add to a language.
fn library_stamps(language: &Language) -> Vec<Option<FileStamp>> {
    let reads =
        language.reads.iter().filter(|path| path.starts_with('/') && !language.headers.is_empty());
    let mut folders: Vec<PathBuf> = reads.map(PathBuf::from).collect();
    let home = std::env::home_dir().and_then(|home| home.canonicalize().ok());
    for folder in configured_folders(language) {
        let holds_home = home.as_ref().is_some_and(|home| home.starts_with(&folder));
        if !holds_home && !folders.iter().any(|listed| folder.starts_with(listed)) {
            folders.push(folder);
        }
    }
    let entries =
        folders.iter().flat_map(|folder| WalkDir::new(folder).sort_by_file_name()).flatten();
    entries.map(|entry| FileStamp::of(entry.path())).collect()
}
