//! Reads the text of a YAML file, and turns byte ranges in it into locations for messages.

use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use crate::model::units::{MIB, show_size};
use crate::model::{Context, Data, Error, Location, Result, Span};

/// The limit on the size of a file, which applies both before and after its aliases are expanded.
pub const MAX_FILE_SIZE: u64 = 16 * MIB;

/// The advice for a file that is over a limit.
pub const TOO_LARGE_HELP: &str = "keep large tests in files, with `input_file` or `files`";

/// The path and the text of a file.
pub struct YamlFile {
    path: Arc<Path>,
    pub text: Arc<str>,
}

impl YamlFile {
    pub fn new(path: &Path, text: String) -> Self {
        // The parser skips a byte order mark without counting it, which would shift every offset.
        Self { path: path.into(), text: text.trim_start_matches('\u{feff}').into() }
    }

    pub fn location(&self, bytes: Range<usize>) -> Location {
        Location::within(&*self.path, &self.text, bytes)
    }

    pub fn span(&self, bytes: Range<usize>) -> Span {
        Span::new(self.path.clone(), self.text.clone(), bytes)
    }

    /// Returns an error that points at these bytes of the file.
    pub fn invalid(&self, bytes: Range<usize>, message: impl Into<String>) -> Error {
        Error::invalid(message).at(self.location(bytes))
    }
}

/// Returns the decoded text of a regular file that is no larger than `MAX_FILE_SIZE`.
pub fn read_text(path: &Path) -> Result<String> {
    let cannot_read = || format!("cannot read {}", path.display());
    if !path.metadata().or_invalid(cannot_read)?.is_file() {
        return Err(Error::invalid(format!("{} is not a regular file", path.display())));
    }
    let data = Data::File { path: path.into(), text: true };
    let bytes = data.head(MAX_FILE_SIZE + 1).or_invalid(cannot_read)?;
    if bytes.len() as u64 > MAX_FILE_SIZE {
        let message = format!("{} is larger than {}", path.display(), show_size(MAX_FILE_SIZE));
        return Err(Error::invalid(message).help(TOO_LARGE_HELP));
    }

    let encoding_help = "save the file as UTF-8";
    let text = String::from_utf8(bytes).map_err(|error| {
        let offset = error.utf8_error().valid_up_to();
        let lossy_text = String::from_utf8_lossy(error.as_bytes());
        let end = offset + char::REPLACEMENT_CHARACTER.len_utf8();
        let location = Location::within(path, &lossy_text, offset..end);
        Error::invalid("the file is not UTF-8").at(location).help(encoding_help)
    })?;
    if let Some(offset) = text.find('\0') {
        return Err(Error::invalid("the file has a NUL byte, as UTF-16 without a BOM does")
            .at(Location::within(path, &text, offset..offset + 1))
            .help(encoding_help));
    }
    Ok(text)
}
