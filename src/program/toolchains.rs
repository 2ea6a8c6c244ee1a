//! Finds the toolchain of each language, and remembers those that were found.

use std::collections::HashMap;
use std::ffi::OsStr;
use std::sync::{Arc, OnceLock};

use parking_lot::Mutex;

use super::probe::resolve_toolchain;
use super::toolchain::{Toolchain, find_on_path};
use crate::language::{Language, Languages};
use crate::model::{Error, Result};
use crate::storage::Cache;

/// Only successes are remembered. A toolchain that is missing now may be installed later, and a
/// server should then find it.
pub struct Toolchains {
    cache: Arc<Cache>,
    languages: OnceLock<Languages>,
    by_language_id: Mutex<HashMap<String, Toolchain>>,
}

impl Toolchains {
    /// Without `languages`, the built-in ones and the user's are loaded when first needed.
    pub fn new(cache: Arc<Cache>, languages: Option<Languages>) -> Self {
        let languages = languages.map(OnceLock::from).unwrap_or_default();
        Self { cache, languages, by_language_id: Mutex::default() }
    }

    pub fn languages(&self) -> Result<&Languages> {
        if let Some(languages) = self.languages.get() {
            return Ok(languages);
        }
        let languages = Languages::load()?;
        Ok(self.languages.get_or_init(|| languages))
    }

    /// Returns the language's own toolchain, followed by those of the languages that it needs.
    pub fn of_language(&self, language: &Language) -> Result<Vec<Toolchain>> {
        let mut toolchains = vec![self.find(language)?];
        for id in &language.needs {
            toolchains.push(self.find(self.languages()?.named(id)?)?);
        }
        Ok(toolchains)
    }

    pub fn is_installed(&self, id: &str) -> bool {
        self.languages().and_then(|languages| self.of_language(languages.named(id)?)).is_ok()
    }

    fn find(&self, language: &Language) -> Result<Toolchain> {
        // The lock is held during the search, so that parallel builds run a slow probe only once.
        let mut known = self.by_language_id.lock();
        if let Some(toolchain) = known.get(&language.id) {
            return Ok(toolchain.clone());
        }
        let Some(command) = language.tools.iter().find_map(|name| find_on_path(name.as_ref()))
        else {
            let tools = language.tools.join(" or ");
            return Err(Error::system(format!(
                "{} needs {tools}, which is not on PATH",
                language.name
            ))
            .help("install it, or name its path under `tools` in languages.yaml"));
        };
        let toolchain = resolve_toolchain(&command, language, &self.cache)?;
        known.insert(language.id.clone(), toolchain.clone());
        Ok(toolchain)
    }

    /// Returns the toolchain for any command, or `None` if the command is not found. A command such
    /// as `python3.12` gets the same treatment as its language's tool.
    pub fn of_command(&self, name: &OsStr) -> Result<Option<Toolchain>> {
        let Some(command) = find_on_path(name) else { return Ok(None) };
        let family = without_version(command.file_name().unwrap_or_default());
        let mut languages = self.languages()?.all();
        // The user's own definition of a language comes before a built-in one with the same tool.
        languages.sort_by_key(|language| language.secondary);
        let has_tool = |language: &&&Language| {
            language.tools.iter().any(|tool| without_version(tool.as_ref()) == family)
        };
        if let Some(language) = languages.iter().find(has_tool) {
            return resolve_toolchain(&command, language, &self.cache).map(Some);
        }
        // A script may start any of the system's runtimes, and those read settings under /etc.
        let all_reads = languages.iter().flat_map(|language| &language.reads);
        let reads: Vec<String> = all_reads.filter(|path| path.starts_with('/')).cloned().collect();
        // A command that is given by its path is the submission itself. The folders around it are
        // the user's and not a toolchain's, so they must not become readable.
        if name.as_encoded_bytes().contains(&b'/') {
            return Ok(Some(Toolchain::with_prefixes(&command, &[], &reads)));
        }
        Ok(Some(Toolchain::installed(&command, &[], &reads)))
    }
}

/// Removes a trailing version number, so that `python3.12` and `python3` both become `python`.
pub fn without_version(name: &OsStr) -> String {
    name.to_string_lossy().trim_end_matches(|c: char| c.is_ascii_digit() || c == '.').to_owned()
}
