//! Judge0's ids for the languages that the server offers.

use std::path::Path;

use crate::judge::Job;
use crate::language::Language;
use crate::model::Result;
use crate::queue::runs::{takes_compiler_options, toolchain_version};

/// The id of a program that is a zip with its own scripts.
pub const MULTI_FILE_ID: i64 = 89;

/// For each of our language ids: what Judge0 calls the language, the name that it gives to the
/// source, and its ids. `bash` exists only if a `languages.yaml` adds it.
const KNOWN: [(&str, &str, &str, &[i64]); 17] = [
    ("c", "C", "main.c", &[48, 49, 50, 75, 103, 110]),
    ("cpp", "C++", "main.cpp", &[52, 53, 54, 76, 105]),
    ("go", "Go", "main.go", &[60, 95, 106, 107]),
    ("java", "Java", "Main.java", &[62, 91]),
    ("javascript", "JavaScript", "script.js", &[63, 93, 97, 102]),
    ("kotlin", "Kotlin", "Main.kt", &[78, 111]),
    ("pypy", "Python", "script.py", &[28]),
    ("python", "Python", "script.py", &[71, 92, 100, 109, 113]),
    ("python2", "Python", "script.py", &[26, 70]),
    ("rust", "Rust", "main.rs", &[73, 108]),
    ("bash", "Bash", "script.sh", &[46]),
    ("csharp", "C#", "Main.cs", &[51]),
    ("haskell", "Haskell", "main.hs", &[61]),
    ("pascal", "Pascal", "main.pas", &[67]),
    ("php", "PHP", "script.php", &[68, 98]),
    ("ruby", "Ruby", "script.rb", &[72]),
    ("typescript", "TypeScript", "script.ts", &[74, 94, 101]),
];

pub struct ListedLanguage {
    pub id: i64,
    pub name: String,
    /// It is `None` for a multi-file program.
    pub source: Option<SourceLanguage>,
}

#[derive(Clone)]
pub struct SourceLanguage {
    /// Our id of the language.
    pub id: String,
    pub file_name: &'static str,
    pub takes_compiler_options: bool,
    /// The commands with their placeholders, as `languages.yaml` has them.
    pub compile_command: Option<String>,
    pub run_command: String,
}

pub struct LanguageList {
    /// They are sorted by name, and then by id.
    pub listed: Vec<ListedLanguage>,
    /// Our ids of all the languages that the server offers, even those that Judge0 lacks.
    pub offered: Vec<String>,
}

impl LanguageList {
    /// Lists the languages with the ids `offered`, and asks their toolchains for their versions. It
    /// blocks, so it is for plain threads.
    pub fn new(job: &Job, offered: Vec<String>) -> Result<Self> {
        let mut languages = job.languages()?.all();
        languages.retain(|language| offered.contains(&language.id));
        let with_version = |(): &mut (), index: usize| {
            let language = languages[index];
            let version = toolchain_version(job, language).unwrap_or_else(|error| {
                tracing::warn!(language = language.id, "cannot find its version: {error}");
                None
            });
            Ok((language, version))
        };
        let versions = job.parallel_map(languages.len(), || (), with_version, |_| false)?;
        Ok(Self::with_versions(offered, &versions))
    }

    pub fn with_versions(offered: Vec<String>, versions: &[(&Language, Option<String>)]) -> Self {
        let mut listed = Vec::new();
        for (own_id, label, file_name, ids) in KNOWN {
            let Some((language, version)) = versions.iter().find(|(known, _)| known.id == own_id)
            else {
                continue;
            };
            let version = version.as_ref().unwrap_or(&language.id);
            let is_compiled = !language.is_interpreted() && !language.compile.is_empty();
            let source = SourceLanguage {
                id: own_id.into(),
                file_name,
                takes_compiler_options: takes_compiler_options(language),
                compile_command: is_compiled.then(|| language.compile.join(" ")),
                run_command: language.run.join(" "),
            };
            for &id in ids {
                let name = format!("{label} ({version})");
                listed.push(ListedLanguage { id, name, source: Some(source.clone()) });
            }
        }
        if Path::new("/bin/bash").exists() {
            let name = "Multi-file program".into();
            listed.push(ListedLanguage { id: MULTI_FILE_ID, name, source: None });
        }
        listed.sort_by(|a, b| (&a.name, a.id).cmp(&(&b.name, b.id)));
        Self { listed, offered }
    }

    pub fn find(&self, id: i64) -> Option<&ListedLanguage> {
        self.listed.iter().find(|language| language.id == id)
    }
}
