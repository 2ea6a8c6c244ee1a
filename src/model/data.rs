//! Bytes of any size that can be read again and again: inputs, answers and outputs.

use std::fs::File;
use std::io::{self, Cursor, Read, Write};
use std::os::unix::fs::FileExt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::units::MIB;
use super::{Context, Error, decode_text};

#[derive(Clone, Debug)]
pub enum Data {
    Memory(Arc<[u8]>),
    /// A file; `text` says that it is read through `decode_text`.
    File {
        path: PathBuf,
        text: bool,
    },
    /// A temporary file with no name, so nothing is left however the process ends.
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
                Box::new(Named { inner: name_the_file(opened, path)?, path })
            }
        })
    }

    /// The size as stored, before any decoding.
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
            _ => {
                io::copy(&mut io::BufReader::with_capacity(1 << 16, self.open()?), target).map(drop)
            }
        }
    }

    /// At most the first `limit` bytes.
    pub fn head(&self, limit: u64) -> io::Result<Vec<u8>> {
        let mut bytes = Vec::new();
        self.open()?.take(limit).read_to_end(&mut bytes).map(|_| bytes)
    }

    /// Identifies the content, as a program would see it.
    pub fn digest(&self) -> io::Result<String> {
        let mut hasher = blake3::Hasher::new();
        self.copy_to(&mut hasher)?;
        Ok(hasher.finalize().to_hex()[..32].to_owned())
    }

    /// Takes in everything that `source` has.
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

fn name_the_file<T>(result: io::Result<T>, path: &Path) -> io::Result<T> {
    result
        .or_invalid(|| format!("cannot read {}", path.display()))
        .map_err(io::Error::other::<Error>)
}

struct Named<'a> {
    inner: Box<dyn Read>,
    path: &'a Path,
}

impl Read for Named<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        name_the_file(self.inner.read(buffer), self.path)
    }
}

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

/// Collects bytes in memory while they are few, and in a temporary file after that.
#[derive(Default)]
pub struct Spool {
    bytes: Vec<u8>,
    file: Option<File>,
}

impl Spool {
    const IN_MEMORY: usize = MIB as usize / 4;

    pub fn finish(self) -> Data {
        self.file.map_or_else(|| self.bytes.into(), |file| Data::Spooled(file.into()))
    }
}

impl Write for Spool {
    fn write(&mut self, more: &[u8]) -> io::Result<usize> {
        if self.file.is_none() && self.bytes.len() + more.len() > Self::IN_MEMORY {
            self.file.insert(tempfile::tempfile()?).write_all(&std::mem::take(&mut self.bytes))?;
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
