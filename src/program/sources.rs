//! Gathers the files of a program, under the names that they are built with.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::language::{Language, has_extension};
use crate::model::units::{MIB, show_size};
use crate::model::{Context, Data, Error, Files, Result};

const LARGEST_PROGRAM: u64 = 64 * MIB;

/// A snapshot, so that what is compiled is what was hashed.
pub struct Sources {
    pub files: BTreeMap<PathBuf, Vec<u8>>,
    pub main: PathBuf,
}

impl Sources {
    pub fn gather(program: &Files, language: &Language) -> Result<Self> {
        let mut sources = Self { files: BTreeMap::new(), main: PathBuf::new() };
        let path = program
            .path
            .canonicalize()
            .or_invalid(|| format!("cannot open {}", program.path.display()))?;
        let root = program.header_root.as_deref().filter(|root| path.starts_with(root));
        let content = sources.read(&path)?;
        let name = root
            .and_then(|root| path.strip_prefix(root).ok())
            .or(path.file_name().map(Path::new))
            .unwrap_or(&path);
        if let Some(root) = root {
            sources.add_headers(root, &path, &content, language)?;
        }
        let name =
            if sources.files.is_empty() { name.file_name().map_or(name, Path::new) } else { name };
        sources.main = match language.single_file.as_str() {
            "" if language.is_source(name) => name.into(),
            "" => name.with_extension(language.extensions.first().map_or("", String::as_str)),
            fixed => fixed.into(),
        };
        sources.files.insert(sources.main.clone(), content);
        Ok(sources)
    }

    pub fn from_text(text: &str, language: &Language) -> Self {
        let main = match language.single_file.as_str() {
            "" => Path::new("hello")
                .with_extension(language.extensions.first().map_or("", String::as_str)),
            fixed => fixed.into(),
        };
        Self { files: [(main.clone(), text.into())].into(), main }
    }

    fn read(&self, path: &Path) -> Result<Vec<u8>> {
        let room =
            LARGEST_PROGRAM - self.files.values().map(|content| content.len() as u64).sum::<u64>();
        let content = Data::File { path: path.into(), text: true }
            .head(room + 1)
            .or_invalid(|| "cannot read the source")?;
        if content.len() as u64 > room {
            return Err(Error::invalid(format!(
                "the program's files pass {}",
                show_size(LARGEST_PROGRAM)
            )));
        }
        Ok(content)
    }

    /// Adds the headers that `source` names, and theirs. Nothing else beside it is visible.
    fn add_headers(
        &mut self,
        root: &Path,
        source: &Path,
        content: &[u8],
        language: &Language,
    ) -> Result<()> {
        let mut pending = included_by(source, content);
        while let Some(header) = pending.pop() {
            let Ok(header) = header.canonicalize() else { continue };
            let Ok(name) = header.strip_prefix(root) else { continue };
            if has_extension(name, &language.headers)
                && header.is_file()
                && !self.files.contains_key(name)
            {
                let content = self.read(&header)?;
                pending.extend(included_by(&header, &content));
                self.files.insert(name.into(), content);
            }
        }
        Ok(())
    }
}

fn included_by(source: &Path, content: &[u8]) -> Vec<PathBuf> {
    let included = |line: &str| {
        let rest = line.trim_start().strip_prefix('#')?.trim_start().strip_prefix("include")?;
        let name = rest.trim_start().strip_prefix(['"', '<'])?.split(['"', '>']).next()?;
        Some(source.parent()?.join(name))
    };
    String::from_utf8_lossy(content).lines().filter_map(included).collect()
}
