//! Unpacks tar files, with or without gzip, that may be broken or malicious.

use std::cell::Cell;
use std::collections::HashSet;
use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, Read};
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};

use flate2::bufread::GzDecoder;
use tar::{Archive, EntryType};

use super::zip::{ZipLimits, classify_write_error, make_room_for, over_limit, write_file};
use crate::model::units::{MIB, show_size};
use crate::model::{Context, Result};

/// The most that is read between the contents of two entries. The tar library keeps long names and
/// other extensions of a header in memory, however large they are.
const MAX_HEADER_BYTES: u64 = MIB;
/// A tar's entries are stored in blocks of this size.
const BLOCK_BYTES: u64 = 512;

/// A reader that fails once it has read as many bytes as `allowance` says.
struct Metered<'a> {
    inner: Box<dyn Read>,
    allowance: &'a Cell<u64>,
}

impl Read for Metered<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.inner.read(buffer)?;
        let left = self.allowance.get().checked_sub(count as u64);
        self.allowance.set(left.ok_or_else(|| io::Error::other("it has too large a header"))?);
        Ok(count)
    }
}

/// Unpacks a tar into `folder`, and returns whether several of its files have the same path. A tar
/// has no table of contents, so the limits are checked before each entry is written.
pub fn extract_tar(path: &Path, folder: &Path, limits: ZipLimits) -> Result<bool> {
    let cannot_read = || format!("cannot read {} as a tar", path.display());
    let mut file = BufReader::new(File::open(path).or_invalid(cannot_read)?);
    let is_gzipped = file.fill_buf().or_invalid(cannot_read)?.starts_with(&[0x1f, 0x8b]);
    let inner: Box<dyn Read> =
        if is_gzipped { Box::new(GzDecoder::new(file)) } else { Box::new(file) };
    let allowance = Cell::new(MAX_HEADER_BYTES);
    let mut archive = Archive::new(Metered { inner, allowance: &allowance });

    let (mut file_count, mut total_bytes, mut scanned_bytes) = (0, 0u64, 0u64);
    let mut written = HashSet::new();
    let mut has_duplicate_names = false;
    let mut links = Vec::new();
    for entry in archive.entries().or_invalid(cannot_read)? {
        let mut entry = entry.or_invalid(cannot_read)?;
        let name = entry.path().or_invalid(cannot_read)?.into_owned();
        let shown = name.to_string_lossy().into_owned();
        let (kind, size) = (entry.header().entry_type(), entry.size());

        // What is skipped still has to be decompressed, so there is a limit on that too.
        let header_bytes = (MAX_HEADER_BYTES - allowance.get()).max(BLOCK_BYTES);
        scanned_bytes = scanned_bytes.saturating_add(size).saturating_add(header_bytes);
        if scanned_bytes > ZipLimits::DEFAULT.max_bytes {
            return Err(over_limit(path, &show_size(limits.max_bytes)));
        }
        allowance.set(size);

        let parts: Vec<String> = name.iter().map(|part| part.to_string_lossy().into()).collect();
        if let Some(skipped) = limits.first_skipped_folder(&parts) {
            let skipped: PathBuf = name.iter().take(skipped + 1).collect();
            let target = make_room_for(folder, &skipped)?;
            file_count += usize::from(!target.exists());
            classify_write_error(fs::create_dir_all(target), &shown)?;
        } else {
            file_count += 1;
            total_bytes += size;
            if total_bytes > limits.max_bytes {
                return Err(over_limit(path, &show_size(limits.max_bytes)));
            }
            let target = make_room_for(folder, &name)?;
            match kind {
                EntryType::Directory => classify_write_error(fs::create_dir_all(target), &shown)?,
                EntryType::Regular | EntryType::Continuous | EntryType::GNUSparse => {
                    let mode = entry.header().mode().unwrap_or(0);
                    classify_write_error(write_file(&mut entry, size, &target, mode), &shown)?;
                    has_duplicate_names |= !written.insert(target);
                }
                EntryType::Symlink | EntryType::Link => {
                    let destination = entry.link_name().or_invalid(cannot_read)?;
                    links.push((destination.unwrap_or_default().into_owned(), target, shown));
                }
                // Devices and pipes hold no data, and `git archive` adds a header for the whole tar.
                _ => {}
            }
        }
        if file_count > limits.max_files {
            return Err(over_limit(path, &format!("{} files", limits.max_files)));
        }
        io::copy(&mut entry, &mut io::sink()).or_invalid(cannot_read)?;
        allowance.set(MAX_HEADER_BYTES);
    }
    // gzip's checksum comes last, after the padding that ends the tar.
    allowance.set(MAX_HEADER_BYTES);
    io::copy(&mut archive.into_inner(), &mut io::sink()).or_invalid(cannot_read)?;
    // Links are created last, and cannot replace a folder, so no file is written through one.
    for (destination, target, shown) in links {
        classify_write_error(symlink(destination, target), &shown)?;
    }
    Ok(has_duplicate_names)
}
