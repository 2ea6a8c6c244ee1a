//! Reads what the loader leaves out of a problem that is itself an ICPC package, such as its credits.

use std::fs;
use std::path::{Path, PathBuf};

use serde_json::Value;
use walkdir::WalkDir;

use crate::model::{Context, Result};
use crate::problem::Problem;

pub struct SourcePackage {
    folder: PathBuf,
    /// Whether the problem is an ICPC package at all.
    pub exists: bool,
    /// The package's `problem.yaml`. It is null if there is none.
    pub metadata: Value,
}

impl SourcePackage {
    pub fn of(problem: &Problem) -> Result<Self> {
        // Only the ICPC format has a folder for attachments.
        let exists = problem.statement_source.attachments.is_some();
        let mut source = Self { folder: problem.folder.clone(), exists, metadata: Value::Null };
        if exists {
            source.metadata = source.read_yaml("problem.yaml")?;
        }
        Ok(source)
    }

    /// Returns whether the problem is an ICPC package that gives no points.
    pub fn is_pass_fail(&self) -> bool {
        self.exists && !self.metadata["type"].to_string().contains("scoring")
    }

    /// Returns the keys of a legacy package's `problem.yaml` that concern scoring.
    pub fn grading(&self) -> &Value {
        self.metadata.get("scoring").unwrap_or(&self.metadata["grading"])
    }

    /// Returns the settings file of the folder at `path` in `data/`, or null if it has none.
    pub fn folder_settings(&self, path: &str) -> Result<Value> {
        match self.read_yaml(&format!("data/{path}/test_group.yaml"))? {
            Value::Null => self.read_yaml(&format!("data/{path}/testdata.yaml")),
            settings => Ok(settings),
        }
    }

    fn read_yaml(&self, name: &str) -> Result<Value> {
        let path = self.folder.join(name);
        if !self.holds_file(&path) {
            return Ok(Value::Null);
        }
        let cannot_read = || format!("cannot read {}", path.display());
        let bytes = fs::read(&path).or_invalid(cannot_read)?;
        let text = String::from_utf8_lossy(&bytes);
        let parsed = serde_yaml::from_str(text.trim_start_matches('\u{feff}'));
        parsed.map_err(std::io::Error::other).or_invalid(cannot_read)
    }

    /// Returns each file in or below `folder`, as its path from there and its whole path. Hidden
    /// files, and links that lead out of the problem, are left out.
    pub fn files_below(&self, folder: &Path) -> Vec<(String, PathBuf)> {
        let walk = WalkDir::new(folder).sort_by_file_name().min_depth(1).into_iter();
        let visible =
            walk.filter_entry(|entry| !entry.file_name().as_encoded_bytes().starts_with(b"."));
        let mut files = Vec::new();
        for path in visible.flatten().map(|entry| entry.into_path()) {
            if let Ok(name) = path.strip_prefix(folder)
                && self.holds_file(&path)
            {
                files.push((name.to_string_lossy().into_owned(), path));
            }
        }
        files
    }

    fn holds_file(&self, path: &Path) -> bool {
        path.canonicalize().is_ok_and(|real| real.starts_with(&self.folder) && real.is_file())
    }
}
