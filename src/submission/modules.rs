//! Finds the modules that a generator imports from its own folder, and from the folders below it.
//!
//! These files are part of the generator's recipe. So a file that merely lies beside a generator
//! must not be taken, or else editing it would change the tests.

use std::collections::BTreeMap;
use std::path::{Component, Path, PathBuf};

use regex_lite::Regex;

use super::file::SubmittedFile;
use super::outline::Outline;
use super::program::SourceOrigin;
use super::source_set::MAX_PROGRAM_BYTES;
use crate::language::Language;
use crate::model::{Context, Data, Result, source_link};

/// The names of the modules in Python's standard library, with white space between them.
const STANDARD_PYTHON_MODULES: &str = include_str!("python_modules.txt");

/// Returns the sources that the source of `origin` imports, directly or through one another. Their
/// names start from `root`.
pub fn find_modules(
    origin: &SourceOrigin,
    root: &Path,
    language: &Language,
) -> Result<Vec<SubmittedFile>> {
    let folder = origin.path.parent().unwrap_or(root);
    let finder = ModuleFinder { origin, root, folder, language };
    let mut modules = BTreeMap::new();
    let mut unread = vec![origin.path.clone()];
    while let Some(importer) = unread.pop() {
        for path in finder.imported_by(&importer)? {
            if let Ok(name) = path.strip_prefix(root)
                && !modules.contains_key(name)
            {
                let content = Data::File { path: path.clone(), text: false };
                modules.insert(name.to_owned(), SubmittedFile::new(name.into(), content));
                unread.push(path);
            }
        }
    }
    Ok(modules.into_values().collect())
}

struct ModuleFinder<'a> {
    origin: &'a SourceOrigin,
    root: &'a Path,
    /// The folder of the main file.
    folder: &'a Path,
    language: &'a Language,
}

impl ModuleFinder<'_> {
    fn imported_by(&self, importer: &Path) -> Result<Vec<PathBuf>> {
        let text = read_text(importer)?;
        let beside = importer.parent().unwrap_or(self.folder);
        let is_language_of = |name: &str| self.language.is_source(name.as_ref());
        if is_language_of("a.py") {
            self.python_modules(beside, &text)
        } else if is_language_of("a.js") {
            Ok(self.javascript_modules(beside, &text))
        } else if is_language_of("a.rs") {
            Ok(self.rust_modules(importer, &text))
        } else if is_language_of("a.java") {
            self.java_classes(&text)
        } else {
            Ok(Vec::new())
        }
    }

    /// An import starts from the main file's folder, or if it is relative, from one of the packages
    /// that the importer is in.
    fn python_modules(&self, beside: &Path, text: &str) -> Result<Vec<PathBuf>> {
        let mut found = Vec::new();
        for import in Outline::of(text).imports {
            let Some(top_name) = import.first() else { continue };
            let is_standard = STANDARD_PYTHON_MODULES.split_whitespace().any(|n| n == top_name);
            for start in beside.ancestors().take_while(|start| start.starts_with(self.folder)) {
                let module = start.join(import.join("/"));
                let candidates = [module.join("__init__.py"), module.with_extension("py")];
                let Some(path) = self.first_allowed(candidates) else { continue };
                if !is_standard
                    || start != self.folder
                    || replaces_standard_module(top_name, &read_text(&path)?, text)
                {
                    found.push(path);
                }
            }
        }
        Ok(found)
    }

    fn javascript_modules(&self, beside: &Path, text: &str) -> Vec<PathBuf> {
        let pattern = r#"\b(?:require|import|from)\s*\(?\s*["'`](\.\.?/[^"'`]+)["'`]"#;
        let resolve = |name: &str| {
            let names = [name.to_owned(), format!("{name}.js"), format!("{name}/index.js")];
            self.first_allowed(names.map(|name| without_dots(&beside.join(name))))
        };
        captured(pattern, text).into_iter().filter_map(resolve).collect()
    }

    fn rust_modules(&self, importer: &Path, text: &str) -> Vec<PathBuf> {
        let mut folder = importer.with_extension("");
        if importer == self.origin.path || importer.ends_with("mod.rs") {
            folder.pop();
        }
        let resolve = |name: &str| {
            self.first_allowed([
                folder.join(format!("{name}.rs")),
                folder.join(name).join("mod.rs"),
            ])
        };
        captured(r"\bmod\s+(\w+)\s*;", text).into_iter().filter_map(resolve).collect()
    }

    /// Java code uses a class of its own folder without importing it. A file with a `main` method
    /// is another program, and a class that is declared or imported needs no file.
    fn java_classes(&self, text: &str) -> Result<Vec<PathBuf>> {
        let mut known = captured(r"\b(?:class|interface|enum|record)\s+(\w+)", text);
        known.extend(captured(r"\bimport\s+[\w.]+\.(\w+)\s*;", text));
        let mut found = Vec::new();
        for word in Outline::of(text).words {
            if !known.contains(&word.as_str())
                && let Some(path) = self.first_allowed([self.folder.join(format!("{word}.java"))])
                && captured(r"\bvoid\s+(main)\s*\(", &read_text(&path)?).is_empty()
            {
                found.push(path);
            }
        }
        Ok(found)
    }

    fn first_allowed(&self, paths: impl IntoIterator<Item = PathBuf>) -> Option<PathBuf> {
        paths.into_iter().find(|path| self.is_allowed(path))
    }

    /// A link counts by the real name of its target, so it cannot bring in a test.
    fn is_allowed(&self, path: &Path) -> bool {
        let Ok(real) = path.canonicalize() else { return false };
        let contest = self.origin.contest.as_ref();
        let is_shared = contest.is_some_and(|contest| source_link(path, contest).is_some());
        path.starts_with(self.folder)
            && path != self.origin.path
            && (real.starts_with(self.root) || is_shared)
            && real.is_file()
            && self.language.is_source(&real)
    }
}

/// Returns whether a file that has the `name` of a standard module is what `importer` means by that
/// name. Often it is only another generator, such as `random.py`. It is meant if it does not import
/// the standard module itself, and `importer` takes one of its functions or classes from it.
fn replaces_standard_module(name: &str, module: &str, importer: &str) -> bool {
    if Outline::of(module).imports.iter().any(|import| import == &[name]) {
        return false;
    }
    let imports = Outline::of(importer).imports;
    captured(r"(?m)^(?:def|class)\s+(\w+)", module).into_iter().any(|defined| {
        imports.iter().any(|import| import == &[name, defined])
            || importer.contains(&format!("{name}.{defined}("))
    })
}

/// Returns what the first group of `pattern` captures in each of its matches.
fn captured<'a>(pattern: &str, text: &'a str) -> Vec<&'a str> {
    let regex = Regex::new(pattern).expect("the patterns in this file are valid");
    regex.captures_iter(text).filter_map(|found| Some(found.get(1)?.as_str())).collect()
}

fn without_dots(path: &Path) -> PathBuf {
    let mut result = PathBuf::new();
    for part in path.components() {
        match part {
            Component::ParentDir => _ = result.pop(),
            _ => result.push(part),
        }
    }
    result
}

fn read_text(path: &Path) -> Result<String> {
    let bytes = Data::File { path: path.into(), text: true }.head(MAX_PROGRAM_BYTES);
    let bytes = bytes.or_invalid(|| format!("cannot read {}", path.display()))?;
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}
