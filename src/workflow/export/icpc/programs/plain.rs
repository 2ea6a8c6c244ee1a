//! Decides whether a program can go into a package with no scripts of ours around it.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use memchr::memmem;

use crate::language::{has_extension, is_native_executable};
use crate::model::Data;
use crate::program::Recipe;
use crate::submission::{SourceSet, is_build_script};
use crate::workflow::export::bundle::Bundle;

/// Files that a judging system builds and runs by its own rules, all in one folder.
pub struct PlainProgram(BTreeMap<String, Vec<u8>>);

impl PlainProgram {
    /// Returns the program if the format's own way to build its language gives the same program.
    /// A package's Python is written for PyPy with its usual limits, and other Python is not.
    pub fn of_sources(sources: &SourceSet, recipe: &Recipe, is_from_package: bool) -> Option<Self> {
        let Recipe { language, tree, .. } = recipe;
        let mentions = |word: &str| {
            tree.files.values().any(|content| memmem::find(content, word.as_bytes()).is_some())
        };
        match &*sources.language.id {
            "python" if is_from_package && tree.files.len() == 1 => {
                let own_name = tree.renamed.as_ref().map_or(&tree.main, |(_, own)| own);
                let name = allowed_name(own_name).filter(|name| name.ends_with(".py"))?;
                let needs_cpython = ["numpy", "scipy", "sympy"].into_iter().any(mentions);
                let content = tree.files.get(&tree.main).filter(|_| !needs_cpython)?;
                Some(Self([(name, content.clone())].into()))
            }
            "c" | "cpp" => {
                let has_usual_command =
                    language.flags.is_empty() && language.compile == sources.language.compile;
                // BAPCtools refuses this header, and judges differ in their macros and libraries.
                let is_unusual =
                    ["bits/stdc++.h", "ONLINE_JUDGE", "pthread"].into_iter().any(mentions);
                let mut files = BTreeMap::new();
                for (path, content) in &tree.files {
                    let name =
                        allowed_name(path).filter(|_| path.parent() == tree.main.parent())?;
                    let is_header = has_extension(path, &language.headers);
                    if !(is_header || tree.compiled.contains(path))
                        || mentions(&format!("<{name}>"))
                    {
                        return None;
                    }
                    files.insert(name, content.clone());
                }
                (has_usual_command && !is_unusual).then_some(Self(files))
            }
            _ => None,
        }
    }

    /// Returns a program that has its own `build` or `run`, unless it has subfolders.
    pub fn with_own_scripts(files: &BTreeMap<PathBuf, Vec<u8>>) -> Option<Self> {
        // problemtools only looks for `run` if there is a `build`.
        let mut plain = BTreeMap::from([("build".to_owned(), b"#!/bin/sh\n".to_vec())]);
        for (path, content) in files {
            plain.insert(
                allowed_name(path).filter(|name| path == Path::new(name))?,
                content.clone(),
            );
        }
        Some(Self(plain))
    }

    /// Returns the name and the content of the program's file, if it has only one.
    pub fn only_file(&self) -> Option<(&String, &Vec<u8>)> {
        self.0.first_key_value().filter(|(name, _)| self.0.len() == 1 && *name != "build")
    }

    /// Adds the files, each with `prefix` before its name.
    pub fn add_to(&self, bundle: &mut Bundle, prefix: &str) {
        for (name, content) in &self.0 {
            let data = Data::from(content.clone());
            if is_build_script(name.as_ref())
                || content.starts_with(b"#!")
                || is_native_executable(&data)
            {
                bundle.add_executable(format!("{prefix}{name}"), data);
            } else {
                bundle.add(format!("{prefix}{name}"), data);
            }
        }
    }
}

/// Returns a text with `_` in place of each character that a name in a package cannot have.
pub fn to_allowed_name(text: &str) -> String {
    let is_allowed = |(position, character): (usize, char)| {
        character.is_ascii_alphanumeric() || (position > 0 && matches!(character, '.' | '-'))
    };
    text.char_indices().map(|pair| if is_allowed(pair) { pair.1 } else { '_' }).collect()
}

/// Returns the last part of `path`, if a package may have a file of that name.
fn allowed_name(path: &Path) -> Option<String> {
    let name = path.file_name()?.to_str()?;
    (to_allowed_name(name) == name).then(|| name.into())
}
