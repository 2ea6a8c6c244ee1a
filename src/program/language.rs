//! The table of languages: the built-in ones, with the user's changes on top.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::Duration;

use serde::Deserialize;

use crate::model::{BuildRules, Error, Result};
use crate::storage::user_folder;
use crate::yaml::{Document, Parsed};

const FORMAT: u32 = 1;
const BUILT_IN: &str = include_str!("languages.yaml");

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "the keys `format` and `languages`")]
struct File {
    #[serde(rename = "format")]
    _format: Option<u32>,
    languages: BTreeMap<String, Changes>,
}

/// Declares `Language`, and `Changes` with the same keys, all optional.
macro_rules! language_keys {
    ($($(#[$doc:meta])* $key:ident: $kind:ty,)*) => {
        #[derive(Clone, Debug, Default)]
        pub struct Language {
            pub id: String,
            $($(#[$doc])* pub $key: $kind,)*
        }

        #[derive(Deserialize)]
        #[serde(deny_unknown_fields, expecting = "the keys of a language")]
        struct Changes {
            $($key: Option<$kind>,)*
        }

        impl Language {
            fn apply(&mut self, changes: Changes) {
                $(if let Some(value) = changes.$key {
                    self.$key = value;
                })*
            }
        }
    };
}

language_keys! {
    name: String,
    extensions: Vec<String>,
    /// Extensions of its sources, for a language that leaves `extensions` to another.
    sources: Vec<String>,
    /// A word that marks one of its `sources` as its own, on a `#!` line.
    shebang: String,
    /// The language whose settings in a problem it takes, when it has none of its own there.
    dialect_of: String,
    /// A source that has one of these words does not get it as a substitute for another.
    lacks: Vec<String>,
    /// Extensions of the files that a lone source may bring along by `#include`.
    headers: Vec<String>,
    /// The compiler or interpreter: the first of these that is found.
    tools: Vec<String>,
    /// Arguments that make the tool, or a shim in its place, print where it really is.
    probe: Vec<String>,
    /// Other languages, whose toolchains this one uses.
    needs: Vec<String>,
    /// What the toolchain reads beside the usual folders: absolute, or within its prefix.
    reads: Vec<String>,
    /// Text that marks the file that starts a program of several.
    main_marker: String,
    /// Sources are named after their public classes.
    class_files: bool,
    /// A source that is not UTF-8 is read as Latin-1, as its compiler on Windows would take it.
    code_pages: bool,
    /// The name under which a lone source is built.
    single_file: String,
    /// Files that are added to every program.
    files: BTreeMap<String, String>,
    /// Those of `files` that lift a limit of the runtime's own.
    indulgent_files: Vec<String>,
    compile: Vec<String>,
    /// A word of `compile` that sets the version, then the others to try on a package's programs.
    versions: Vec<String>,
    /// Words for `{extras}` in `compile`, by the program that must lie beside the tool for them.
    extras: BTreeMap<String, Vec<String>>,
    compile_environment: BTreeMap<String, String>,
    compile_time: Parsed<Duration>,
    prepare: Option<Preparation>,
    /// Patterns for the files that the program needs once it is built.
    keep: Vec<String>,
    run: Vec<String>,
    /// What `{options}` stands for in `run`.
    options: Vec<String>,
    /// The most that a program may have at once, unless the problem says otherwise.
    processes: u32,
    environment: BTreeMap<String, String>,
    /// How a line of stderr starts when the runtime gives up for lack of memory.
    out_of_memory: Vec<String>,
    /// A program that prints `hello`.
    hello: String,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Preparation {
    /// Only sources that include this header have a use for it.
    pub header: Option<String>,
    /// It is done when it is wanted for this time.
    #[serde(default)]
    pub at_use: u32,
    pub files: BTreeMap<String, String>,
    pub command: Vec<String>,
}

impl Language {
    fn new(id: &str) -> Self {
        let (keep, compile_time) = (vec!["**".into()], Parsed(Duration::from_secs(20)));
        Self { id: id.into(), name: id.into(), keep, compile_time, processes: 1, ..Self::default() }
    }

    /// For a program that brings its own `build` and `run` scripts, which may use `toolchains`.
    pub fn has_build_scripts(toolchains: Vec<String>) -> Self {
        // The shell runs a script that has no `#!` line too.
        let shell = |words: &[&str]| {
            ["/bin/sh", "-c"].iter().chain(words).map(|&word| word.to_owned()).collect()
        };
        let build = "[ ! -f build ] || ./build || exit; [ -f run ] || { echo there is no file run; exit 1; }";
        Self {
            tools: vec!["/bin/sh".into()],
            needs: toolchains,
            compile: shell(&[build]),
            run: shell(&[r#"exec "$0" "$@""#, "{build}/run"]),
            processes: super::WRAPPER_PROCESSES,
            ..Self::new("script")
        }
    }

    /// As a problem with these rules has it.
    pub fn under(&self, rules: &BuildRules) -> Self {
        let mut language = self.clone();
        language.compile_time.0 = self.compile_time.0.max(rules.compile_time.unwrap_or_default());
        language
            .files
            .retain(|name, _| !(rules.plain_runtime && self.indulgent_files.contains(name)));
        language
    }

    pub fn other_versions(&self) -> impl Iterator<Item = Self> {
        self.versions.iter().skip(1).map(|version| {
            let swap =
                |word: &String| if *word == self.versions[0] { version } else { word }.clone();
            Self { compile: self.compile.iter().map(swap).collect(), prepare: None, ..self.clone() }
        })
    }

    /// What `settings` has for this language.
    pub fn setting<'a, T>(&self, settings: &'a BTreeMap<String, T>) -> Option<&'a T> {
        [&*self.id, &self.dialect_of, BuildRules::ANY_LANGUAGE]
            .iter()
            .find_map(|id| settings.get(*id))
    }

    pub fn source_extensions(&self) -> &[String] {
        if self.sources.is_empty() { &self.extensions } else { &self.sources }
    }

    pub fn is_source(&self, path: &Path) -> bool {
        has_extension(path, self.source_extensions())
    }

    /// Whether it runs a source from its top, and so needs no `main` function.
    pub fn is_interpreted(&self) -> bool {
        self.run.iter().any(|word| word.contains("{main}"))
    }

    /// Whether it matters which of several files is the main one.
    pub fn starts_from_one_file(&self) -> bool {
        self.compile.iter().chain(&self.run).any(|word| word.contains("{main}"))
    }
}

pub fn has_extension(path: &Path, extensions: &[String]) -> bool {
    path.extension().is_some_and(|found| extensions.iter().any(|known| found == known.as_str()))
}

pub struct Languages(Vec<Language>);

impl Languages {
    pub fn load() -> Result<Self> {
        let mut languages = Self(Vec::new());
        languages.merge(
            serde_yaml::from_str(BUILT_IN).map_err(|error| Error::fault(error.to_string()))?,
        );
        let users =
            user_folder("XDG_CONFIG_HOME", ".config").map(|folder| folder.join("languages.yaml"));
        if let Some(path) = users.filter(|path| path.exists()) {
            let document = Document::read(&path)?;
            document.require_format(FORMAT)?;
            languages.merge(document.deserialize()?);
            for language in &languages.0 {
                let place = || document.locate(document.root.key("languages").key(&language.id));
                languages.validate(language).map_err(|error| error.at(place()))?;
            }
        }
        Ok(languages)
    }

    /// Later languages come first, so that a user's own win an extension.
    fn merge(&mut self, file: File) {
        for (id, changes) in file.languages {
            let position = self.0.iter().position(|known| known.id == id);
            let mut language =
                position.map_or_else(|| Language::new(&id), |position| self.0.remove(position));
            let claims = changes.extensions.is_some();
            language.apply(changes);
            self.0.insert(position.filter(|_| !claims).unwrap_or(0), language);
        }
    }

    fn validate(&self, language: &Language) -> Result<()> {
        for (key, words) in [("tools", &language.tools), ("run", &language.run)] {
            if words.is_empty() {
                return Err(Error::invalid(format!(
                    "the language `{}` has no `{key}`",
                    language.id
                )));
            }
        }
        language.needs.iter().try_for_each(|id| self.named(id).map(drop))
    }

    pub fn all(&self) -> Vec<&Language> {
        let mut all: Vec<&Language> = self.0.iter().collect();
        all.sort_by_key(|language| &language.id);
        all
    }

    pub fn named(&self, id: &str) -> Result<&Language> {
        let is_meant = |language: &&Language| {
            [&language.id, &language.name].iter().any(|name| name.eq_ignore_ascii_case(id))
        };
        self.0.iter().find(is_meant).ok_or_else(|| {
            let ids: Vec<&str> = self.all().iter().map(|language| language.id.as_str()).collect();
            Error::invalid(format!("unknown language `{id}`"))
                .help(format!("the languages are {}", ids.join(", ")))
        })
    }

    /// The language of most of the files.
    pub fn detect_among(&self, paths: &[PathBuf]) -> Result<&Language> {
        let count = |language: &Language| {
            paths
                .iter()
                .filter(|path| self.detect(path).is_some_and(|found| found.id == language.id))
                .count()
        };
        let mut counted: Vec<(usize, &Language)> =
            self.all().into_iter().map(|language| (count(language), language)).collect();
        counted.sort_by_key(|(count, _)| Reverse(*count));
        match counted[..] {
            [(most, first), (next, _), ..] if most > next => Ok(first),
            [(1.., first), (_, second), ..] => {
                let error =
                    Error::invalid(format!("it has as much {} as {}", first.name, second.name));
                Err(error.help("choose with --language"))
            }
            _ => Err(Error::invalid("it has no source file in a known language")),
        }
    }

    /// The language that the `#!` line of a source names, where its extension means another.
    pub fn detect_by_shebang(&self, path: &Path) -> Option<&Language> {
        self.0
            .iter()
            .filter(|language| !language.shebang.is_empty() && language.is_source(path))
            .find(|language| {
                let words = super::command::interpreter(path).unwrap_or_default();
                words.first().is_some_and(|tool| tool.to_string_lossy().contains(&language.shebang))
            })
    }

    /// Letter case decides only between languages that differ in nothing else, as `.c` and `.C` do.
    pub fn detect(&self, path: &Path) -> Option<&Language> {
        let find =
            |path: &Path| self.0.iter().find(|language| has_extension(path, &language.extensions));
        find(path).or_else(|| find(path.to_string_lossy().to_lowercase().as_ref()))
    }
}
