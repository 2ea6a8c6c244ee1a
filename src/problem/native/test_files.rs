//! Reads the inputs and answers of tests, from files or from text in the problem file.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use crate::model::{Data, Error, Result};
use crate::problem::Answer;
use crate::problem::folder::ProblemFolder;
use crate::problem::pairing::{answer_paths, has_answer_extension};

#[derive(Clone, Copy)]
pub struct TestDataReader<'a> {
    pub folder: &'a ProblemFolder,
    /// Whether bytes are kept as they are. If not, text is decoded and its line ends become LF.
    pub binary: bool,
}

impl TestDataReader<'_> {
    /// Returns text from the problem file as test data. Unless it is empty, it ends in a newline.
    pub fn inline(self, text: &str) -> Data {
        let mut text = if self.binary {
            text.to_owned()
        } else {
            text.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n")
        };
        if !text.is_empty() && !text.ends_with('\n') {
            text.push('\n');
        }
        Data::from(text.into_bytes())
    }

    /// Returns a file of the problem as test data.
    pub fn file(self, name: impl AsRef<Path>) -> Result<Data> {
        Ok(Data::File { path: self.folder.file(name)?, text: !self.binary })
    }

    /// Returns the answer whose file name corresponds to that of `input`, if there is one.
    pub fn answer_for(self, input: &Path) -> Result<Answer> {
        match answer_paths(input).into_iter().find(|path| self.folder.exists(path)) {
            Some(path) => Ok(Answer::Written(self.file(path)?)),
            None => Ok(Answer::Missing),
        }
    }

    /// Returns the input files that match a glob pattern, of which there must be at least one. A
    /// pattern such as `data/*` also matches the answer files, so those are left out.
    pub fn inputs_matching(self, pattern: &str) -> Result<Vec<PathBuf>> {
        let mut inputs = self.folder.files_matching(pattern)?;
        let answers: HashSet<PathBuf> =
            inputs.iter().flat_map(|input| answer_paths(input)).collect();
        inputs.retain(|path| !has_answer_extension(path) && !answers.contains(path));
        if inputs.is_empty() {
            return Err(Error::invalid(format!("no input file matches `{pattern}`"))
                .help("the pattern starts from the problem's folder, as in `data/*.in`"));
        }
        Ok(inputs)
    }
}
