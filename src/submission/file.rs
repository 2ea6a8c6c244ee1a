//! One file that a contestant handed in.

use std::io::Read;
use std::path::{Component, PathBuf};

use crate::model::{Data, Error, Result, decode_text};

#[derive(Clone)]
pub struct SubmittedFile {
    /// The path of the file within the submission.
    pub name: PathBuf,
    /// What reports call the file. In `grade` this is its path within the whole download.
    pub display_name: String,
    /// The bytes as they were handed in, without any decoding.
    pub content: Data,
    pub origin: FileOrigin,
}

/// What a class's download says about a file, apart from its name. Outside `grade`, every field
/// has its default.
#[derive(Clone, Copy, Default)]
pub struct FileOrigin {
    /// Whether the file is named after its author, as in `alice.cpp`. Such a name says nothing
    /// about the problem or about what the file is for.
    pub is_named_for_author: bool,
    /// The index of the problem that the file was handed in for, if the download says so.
    pub problem: Option<usize>,
    /// The number of the upload. A later upload has a higher number.
    pub upload: u64,
    pub is_late: bool,
}

impl SubmittedFile {
    pub fn new(name: PathBuf, content: Data) -> Self {
        let display_name = name.to_string_lossy().into_owned();
        Self { name, display_name, content, origin: FileOrigin::default() }
    }

    /// Returns whether the name is a relative path that stays inside the submission. Any other file
    /// is never used, because its name becomes a path in the compiler's folder.
    pub(super) fn has_safe_name(&self) -> bool {
        let mut parts = self.name.components().peekable();
        parts.peek().is_some() && parts.all(|part| matches!(part, Component::Normal(_)))
    }

    /// Returns the first `limit` bytes. A file that was listed and now cannot be read is not its
    /// author's fault, so that is a system error.
    pub(super) fn read(&self, limit: u64) -> Result<Vec<u8>> {
        self.content.head(limit).map_err(|error| Error::system(error.to_string()))
    }

    /// Returns the start of the file as text, or an empty text if it cannot be read. Such a file
    /// can still be selected, and the error comes when the whole of it is read.
    pub(super) fn start_of_text(&self, limit: u64) -> String {
        let mut bytes = Vec::new();
        if let Ok(text) = self.content.open().and_then(decode_text) {
            _ = text.take(limit).read_to_end(&mut bytes);
        }
        String::from_utf8_lossy(&bytes).into_owned()
    }
}
