//! Opens the programs and the data files that the user names on the command line.

use std::ffi::OsString;
use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use crate::model::units::GIB;
use crate::model::{Context, Data, Error, ProgramPath, ProgramSpec, Result, decode_text};

/// A stream is copied to a temporary file, so an endless one has to be cut off.
const MAX_STREAM_BYTES: u64 = 4 * GIB;

/// Fails if the command line has `surplus` words after the submission. `help` says what to type.
pub fn require_no_surplus(surplus: &[OsString], help: &str) -> Result<()> {
    let Some(word) = surplus.first() else { return Ok(()) };
    let message = format!("`{}` follows the submission, of which there is one", word.display());
    Err(Error::invalid(message).help(help))
}

/// Returns the program at `path`, which must exist.
pub fn named_program(path: &Path, language: Option<String>) -> Result<ProgramSpec> {
    path.metadata().or_invalid(|| format!("cannot open {}", path.display()))?;
    Ok(ProgramSpec::Files(ProgramPath::named_by_user(path.into(), language)))
}

pub fn is_stdin(path: &Path) -> bool {
    path.as_os_str() == "-"
}

/// Returns the content of `path`, decoded as text if `text` is set. The path may be `-` or a pipe.
/// Those can be read only once, so their content is copied.
pub fn named_data(path: &Path, text: bool) -> Result<Data> {
    let cannot_read = || format!("cannot read {}", path.display());
    let mut stream: Box<dyn Read> = Box::new(io::stdin());
    if !is_stdin(path) {
        if path.is_dir() {
            return Err(Error::invalid(format!("{} is a folder, not a file", path.display())));
        }
        stream = Box::new(File::open(path).or_invalid(cannot_read)?);
        if path.is_file() {
            return Ok(Data::File { path: path.into(), text });
        }
    }
    if text {
        stream = decode_text(stream).or_invalid(cannot_read)?;
    }
    read_stream(&mut stream, &path.to_string_lossy())
}

/// Returns all that `stream` still has. Messages call it `name`.
pub fn read_stream(stream: &mut dyn Read, name: &str) -> Result<Data> {
    let data = Data::read_from(&mut stream.take(MAX_STREAM_BYTES))
        .or_invalid(|| format!("cannot read {name}"))?;
    if data.size() == MAX_STREAM_BYTES {
        return Err(Error::invalid(format!("{name} does not end within 4 GiB")));
    }
    Ok(data)
}
