//! The table of all languages: the built-in ones, with the user's `languages.yaml` applied on top.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use regex_lite::Regex;
use serde::Deserialize;

use super::definition::{Language, LanguageEntry, has_extension};
use super::shebang::shebang_command;
use super::unused_keys::why_unused;
use crate::model::{Data, Diagnostic, Error, Result};
use crate::storage::user_folder;
use crate::yaml::Document;

const FORMAT: u32 = 1;
/// `build.rs` converts `languages.yaml` to JSON, which takes a tenth of the time to parse.
const BUILT_IN: &str = include_str!(concat!(env!("OUT_DIR"), "/languages.json"));

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "the keys `format` and `languages`")]
struct LanguagesFile {
    #[serde(rename = "format")]
    _format: Option<u32>,
    languages: BTreeMap<String, LanguageEntry>,
}

fn user_file() -> Option<PathBuf> {
    Languages::user_file_path().filter(|path| path.exists())
}

/// If two languages have the same extension, the one that is earlier in this list gets it.
pub struct Languages(Vec<Language>);

impl Languages {
    /// Returns where the user's `languages.yaml` is, or would be.
    pub fn user_file_path() -> Option<PathBuf> {
        Some(user_folder("XDG_CONFIG_HOME", ".config")?.join("languages.yaml"))
    }

    /// Returns the built-in languages alone.
    pub fn built_in() -> Result<Self> {
        Self::from_json(BUILT_IN)
    }

    /// Returns only the languages that `text` defines. It has the keys of `languages.yaml`.
    pub fn from_json(text: &str) -> Result<Self> {
        let file = serde_json::from_str(text).map_err(|error| Error::fault(error.to_string()))?;
        let mut languages = Self(Vec::new());
        languages.merge(file);
        Ok(languages)
    }

    /// Returns the built-in languages with the user's changes.
    pub fn load() -> Result<Self> {
        let mut languages = Self::built_in()?;
        if let Some(path) = user_file() {
            let document = Document::read(&path)?;
            document.require_format(FORMAT)?;
            let file = document.deserialize()?;
            languages.remove_those_replaced_by(&file);
            languages.merge(file);
            for language in &languages.0 {
                let location = || document.locate(document.root.key("languages").key(&language.id));
                languages.validate(language).map_err(|error| error.at(location()))?;
            }
        }
        Ok(languages)
    }

    /// Returns a warning for each key in the user's file that has no effect. Any error in that file
    /// is left for `load` to report.
    pub fn user_file_warnings() -> Vec<Diagnostic> {
        let Some(Ok(document)) = user_file().map(|path| Document::read(&path)) else {
            return Vec::new();
        };
        let Ok(languages) = Self::load() else { return Vec::new() };
        let mut warnings = Vec::new();
        for (id, entry) in document.root.key("languages").entries() {
            let Ok(language) = languages.named(id) else { continue };
            for (key, node) in entry.entries() {
                if let Some(reason) = why_unused(language, key) {
                    let message = format!("`{key}` of `{id}` has no effect: {reason}");
                    let location = Some(document.locate(node));
                    warnings.push(Diagnostic { location, ..Diagnostic::new(message) });
                }
            }
        }
        warnings
    }

    /// The `secondary` languages were not always built in, so users have definitions of their own,
    /// which must not inherit any keys. Such a definition has both `tools` and `run`, and has the
    /// id or the name of the built-in language.
    fn remove_those_replaced_by(&mut self, file: &LanguagesFile) {
        for (id, entry) in &file.languages {
            if entry.tools.is_some() && entry.run.is_some() {
                let names = || [id].into_iter().chain(&entry.name);
                self.0.retain(|known| {
                    !known.secondary || !names().any(|name| has_id_or_name(known, name))
                });
            }
        }
    }

    /// A new language, or one whose `extensions` are set, moves to the front of the list. That
    /// lets a user take an extension away from a built-in language.
    fn merge(&mut self, file: LanguagesFile) {
        for (id, mut entry) in file.languages {
            let (mut language, position) = match self.0.iter().position(|known| known.id == id) {
                Some(position) => (self.0.remove(position), position),
                None => (Language::new(&id), 0),
            };
            let position = if entry.extensions.is_some() { 0 } else { position };
            if let (Some(Some(debug)), Some(defaults)) = (&mut entry.debug, &language.debug) {
                *debug = debug.clone().or(defaults.clone());
            }
            language.apply(entry);
            self.0.insert(position, language);
        }
    }

    fn validate(&self, language: &Language) -> Result<()> {
        for (key, words) in [("tools", &language.tools), ("run", &language.run)] {
            if words.is_empty() {
                let id = &language.id;
                return Err(Error::invalid(format!("the language `{id}` has no `{key}`")));
            }
        }
        if !language.main_pattern.is_empty() {
            Regex::new(&language.main_pattern)
                .map_err(|error| Error::invalid(format!("`main_pattern`: {error}")))?;
        }
        for id in &language.needs {
            self.named(id)?;
        }
        Ok(())
    }

    /// Returns every language, sorted by id.
    pub fn all(&self) -> Vec<&Language> {
        let mut all: Vec<&Language> = self.0.iter().collect();
        all.sort_by_key(|language| &language.id);
        all
    }

    /// Returns the language that has this id or name, in any letter case.
    pub fn named(&self, name: &str) -> Result<&Language> {
        self.0.iter().find(|language| has_id_or_name(language, name)).ok_or_else(|| {
            let ids: Vec<&str> = self.all().iter().map(|language| language.id.as_str()).collect();
            Error::invalid(format!("unknown language `{name}`"))
                .help(format!("the languages are {}", ids.join(", ")))
        })
    }

    /// Fails unless `id` is exactly the id of a language.
    pub fn require_id(&self, id: &str) -> Result<()> {
        let language = self.named(id)?;
        if language.id != id {
            return Err(Error::invalid(format!("the id of {id} is `{}`", language.id)));
        }
        Ok(())
    }

    /// Returns the language that a file's extension selects. An exact match is tried first, so
    /// that `.c` is C and `.C` is C++. After that, letter case is ignored.
    pub fn by_extension(&self, name: &Path) -> Option<&Language> {
        let find =
            |name: &Path| self.0.iter().find(|language| has_extension(name, &language.extensions));
        let language = find(name).or_else(|| find(name.to_string_lossy().to_lowercase().as_ref()));
        language.filter(|language| !language.has_no_code_in(name))
    }

    /// Returns the language of a source file. A `#!` line can override the extension, as
    /// `#!/usr/bin/python2` does for a `.py` file. It can also make the file a script, which has no
    /// language.
    pub fn detect(&self, name: &Path, content: &Data) -> Option<&Language> {
        let is_on_shebang_line = |language: &&Language| {
            !language.shebang.is_empty()
                && language.is_source(name)
                && shebang_command(content)
                    .is_some_and(|words| words[0].to_string_lossy().contains(&language.shebang))
        };
        let language = self.0.iter().find(is_on_shebang_line).or_else(|| self.by_extension(name));
        language
            .filter(|language| !language.secondary || !asks_for_other_command(content, language))
    }

    /// Returns whether a file of this name is a header in any language.
    pub fn is_header(&self, name: &Path) -> bool {
        self.0.iter().any(|language| has_extension(name, &language.headers))
    }
}

fn has_id_or_name(language: &Language, name: &str) -> bool {
    language.id.eq_ignore_ascii_case(name) || language.name.eq_ignore_ascii_case(name)
}

/// Returns whether a file has a `#!` line with anything but the language's own interpreter on it.
fn asks_for_other_command(content: &Data, language: &Language) -> bool {
    let Some(words) = shebang_command(content) else { return false };
    let is_named = |tool: &String| Path::new(tool).file_name() == Path::new(&words[0]).file_name();
    words.len() > 1 || !language.tools.iter().any(is_named)
}
