//! `Data` is a sequence of bytes of any size that can be read many times, such as an input, an
//! answer or an output.

use std::fs::File;
use std::io::{self, Cursor, Read, Write};
use std::os::unix::fs::FileExt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::units::MIB;
use super::{Context, Digest, Error, decode_text};

#[derive(Clone, Debug)]
pub enum Data {
    Memory(Arc<[u8]>),
    /// A file. If `text` is set, reading it goes through `decode_text`.
    File {
        path: PathBuf,
        text: bool,
    },
    /// A temporary file that has no name, so that nothing is left behind if the process is killed.
    Spooled(Arc<File>),
}

impl Data {
    pub fn open(&self) -> io::Result<Box<dyn Read + '_>> {
        Ok(match self {
            Self::Memory(bytes) => Box::new(Cursor::new(bytes)),
            Self::Spooled(file) => Box::new(ReadAt { file, offset: 0 }),
            Self::File { path, text } => {
                let opened = File::open(path)
                    .and_then(|file| if *text { decode_text(file) } else { Ok(Box::new(file)) });
                Box::new(FileReader { inner: with_file_name(opened, path)?, path })
            }
        })
    }

    /// Returns the size as stored, before any decoding.
    pub fn size(&self) -> u64 {
        match self {
            Self::Memory(bytes) => bytes.len() as u64,
            Self::File { path, .. } => path.metadata().map_or(0, |file| file.len()),
            Self::Spooled(file) => file.metadata().map_or(0, |file| file.len()),
        }
    }

    pub fn copy_to(&self, target: &mut impl Write) -> io::Result<()> {
        match self {
            Self::Memory(bytes) => target.write_all(bytes),
            Self::File { .. } | Self::Spooled(_) => {
                let mut reader = io::BufReader::with_capacity(1 << 16, self.open()?);
                io::copy(&mut reader, target)?;
                Ok(())
            }
        }
    }

    /// Returns the first `limit` bytes, or all of them if there are fewer.
    pub fn head(&self, limit: u64) -> io::Result<Vec<u8>> {
        let mut bytes = Vec::new();
        self.open()?.take(limit).read_to_end(&mut bytes)?;
        Ok(bytes)
    }

    /// Returns the digest of the content as a program would see it, which is after decoding.
    pub fn digest(&self) -> io::Result<Digest> {
        let mut hasher = blake3::Hasher::new();
        self.copy_to(&mut hasher)?;
        Ok(hasher.finalize().into())
    }

    /// Reads `source` to its end.
    pub fn read_from(source: &mut dyn Read) -> io::Result<Self> {
        let mut spool = Spool::default();
        io::copy(source, &mut spool)?;
        Ok(spool.finish())
    }
}

impl From<Vec<u8>> for Data {
    fn from(bytes: Vec<u8>) -> Self {
        Self::Memory(bytes.into())
    }
}

impl From<&str> for Data {
    fn from(text: &str) -> Self {
        Self::Memory(text.as_bytes().into())
    }
}

/// Adds the name of the file to the message of an error.
fn with_file_name<T>(result: io::Result<T>, path: &Path) -> io::Result<T> {
    result
        .or_invalid(|| format!("cannot read {}", path.display()))
        .map_err(io::Error::other::<Error>)
}

/// A reader whose errors name the file.
struct FileReader<'a> {
    inner: Box<dyn Read>,
    path: &'a Path,
}

impl Read for FileReader<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        with_file_name(self.inner.read(buffer), self.path)
    }
}

/// A reader with an offset of its own, so that several threads can read one open file.
struct ReadAt<'a> {
    file: &'a File,
    offset: u64,
}

impl Read for ReadAt<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = self.file.read_at(buffer, self.offset)?;
        self.offset += length as u64;
        Ok(length)
    }
}

/// A writer that collects bytes in memory, and moves them to a temporary file once there are many.
#[derive(Default)]
pub struct Spool {
    bytes: Vec<u8>,
    file: Option<File>,
}

impl Spool {
    const IN_MEMORY: usize = MIB as usize / 4;

    pub fn finish(self) -> Data {
        match self.file {
            Some(file) => Data::Spooled(file.into()),
            None => self.bytes.into(),
        }
    }
}

impl Write for Spool {
    fn write(&mut self, more: &[u8]) -> io::Result<usize> {
        if self.file.is_none() && self.bytes.len() + more.len() > Self::IN_MEMORY {
            let mut file = tempfile::tempfile()?;
            file.write_all(&std::mem::take(&mut self.bytes))?;
            self.file = Some(file);
        }
        match &mut self.file {
            Some(file) => file.write(more),
            None => self.bytes.write(more),
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
