//! Unpacks the zip of a run's additional files. It works in memory, and writes nothing.

use std::collections::BTreeSet;
use std::io::{Cursor, Read};
use std::path::Path;

use zip::read::ZipFile;
use zip::{CompressionMethod, ZipArchive};

use crate::model::units::{MIB, show_size};
use crate::model::{Context, Error, Result, printable_name};

/// The largest total size of the unpacked files.
pub const MAX_UNPACKED_BYTES: u64 = 10 * MIB;
/// The largest number of files and folders, including the folders that only the paths imply.
const MAX_ENTRIES: usize = 1000;
const MAX_PATH_BYTES: usize = 255;

type Archive<'a> = ZipArchive<Cursor<&'a [u8]>>;

/// Returns the path of each entry, in order. That of a folder ends in `/`. This reads only the table
/// of contents, and fails if that is past a limit or has an entry which cannot be unpacked safely.
pub fn list(zip: &[u8]) -> Result<Vec<String>> {
    checked_paths(&mut open(zip)?)
}

/// Returns the path and the content of each entry.
pub fn unpack(zip: &[u8]) -> Result<Vec<(String, Vec<u8>)>> {
    let mut archive = open(zip)?;
    let mut files = Vec::new();
    for (index, path) in checked_paths(&mut archive)?.into_iter().enumerate() {
        let cannot_unpack = || format!("cannot unpack `{}`", printable_name(&path));
        let entry = archive.by_index(index).or_invalid(cannot_unpack)?;
        let declared_size = entry.size();
        let mut content = Vec::new();
        entry.take(declared_size + 1).read_to_end(&mut content).or_invalid(cannot_unpack)?;
        if content.len() as u64 > declared_size {
            return Err(Error::invalid("it is larger than the zip says").about(cannot_unpack()));
        }
        files.push((path, content));
    }
    Ok(files)
}

fn open(zip: &[u8]) -> Result<Archive<'_>> {
    ZipArchive::new(Cursor::new(zip)).or_invalid(|| "cannot read it as a zip")
}

fn checked_paths(archive: &mut Archive) -> Result<Vec<String>> {
    let too_many =
        || Error::invalid(format!("the zip has more than {MAX_ENTRIES} files and folders"));
    if archive.len() > MAX_ENTRIES {
        return Err(too_many());
    }
    let mut paths = Vec::new();
    let mut total_size = 0u64;
    for index in 0..archive.len() {
        let entry = archive.by_index_raw(index).or_invalid(|| "cannot read it as a zip")?;
        total_size = total_size.saturating_add(entry.size());
        paths.push(checked_path(&entry)?);
    }
    if total_size > MAX_UNPACKED_BYTES {
        let limit = show_size(MAX_UNPACKED_BYTES);
        return Err(Error::invalid(format!("the zip holds more than {limit}")));
    }

    let mut folders = BTreeSet::new();
    for path in &paths {
        folders.extend(path.match_indices('/').map(|(end, _)| Path::new(&path[..end])));
    }
    let mut files = BTreeSet::new();
    let mut file_paths = paths.iter().filter(|path| !path.ends_with('/')).map(Path::new);
    if file_paths.any(|path| folders.contains(path) || !files.insert(path))
        || archive.has_duplicate_names()
    {
        return Err(Error::invalid("two entries of the zip have the same name"));
    }
    if folders.len() + files.len() > MAX_ENTRIES {
        return Err(too_many());
    }
    Ok(paths)
}

fn checked_path(entry: &ZipFile<Cursor<&[u8]>>) -> Result<String> {
    // Many tools write UTF-8 without saying so, and some on Windows write backslashes.
    let name = String::from_utf8_lossy(entry.name_raw()).replace('\\', "/");
    let parts: Vec<&str> = name.split('/').filter(|part| !["", "."].contains(part)).collect();
    let is_folder = name.ends_with('/');
    let is_usual_method =
        matches!(entry.compression(), CompressionMethod::Stored | CompressionMethod::Deflated);
    let objection = if name.len() > MAX_PATH_BYTES {
        return Err(Error::invalid(format!("a path in the zip is over {MAX_PATH_BYTES} bytes")));
    } else if name.starts_with('/') || parts.contains(&"..") {
        "leads outside the zip"
    } else if name.contains('\0') || (parts.is_empty() && !is_folder) {
        "is not a possible file name"
    } else if entry.is_symlink() {
        "is a symbolic link"
    } else if entry.encrypted() {
        "is encrypted"
    } else if !is_usual_method {
        // With other methods, the zip decides how much memory it takes to unpack it.
        "is compressed by another method than deflate"
    } else if parts.is_empty() {
        return Ok("./".into());
    } else {
        return Ok(parts.join("/") + if is_folder { "/" } else { "" });
    };
    Err(Error::invalid(format!("`{}` {objection}", printable_name(&name))))
}

#[cfg(test)]
mod tests {
    use std::io::Write;

    use zip::ZipWriter;
    use zip::write::SimpleFileOptions;

    use super::*;

    fn zip_of(files: &[(&str, &[u8])]) -> Vec<u8> {
        let mut writer = ZipWriter::new(Cursor::new(Vec::new()));
        for (name, content) in files {
            writer.start_file(*name, SimpleFileOptions::default()).unwrap();
            writer.write_all(content).unwrap();
        }
        writer.finish().unwrap().into_inner()
    }

    #[test]
    fn paths_are_normalised() {
        let files = unpack(&zip_of(&[("./a//b", b"1"), ("c\\d", b"2"), ("e/", b"")])).unwrap();
        let expected = [("a/b", "1"), ("c/d", "2"), ("e/", "")];
        assert_eq!(files, expected.map(|(path, content)| (path.into(), content.into())));
    }

    #[test]
    fn a_zip_that_cannot_be_unpacked_safely_is_refused_by_its_table_of_contents() {
        let large = vec![0; MAX_UNPACKED_BYTES as usize];
        let deep: Vec<String> = (0..11).map(|top| format!("{top}/{}f", "d/".repeat(99))).collect();
        let deep: Vec<(&str, &[u8])> = deep.iter().map(|path| (&**path, &b""[..])).collect();
        for (zip, cause) in [
            (b"text".to_vec(), "cannot read it as a zip"),
            (zip_of(&[("a/../../x", b"")]), "leads outside"),
            (zip_of(&[("/x", b"")]), "leads outside"),
            (zip_of(&[("a\0b", b"")]), "not a possible file name"),
            (zip_of(&[(&"a".repeat(256), b"")]), "over 255 bytes"),
            (zip_of(&[("a", b""), ("a/b", b"")]), "the same name"),
            (zip_of(&[("a", b""), ("./a", b"")]), "the same name"),
            (zip_of(&[("a", &large), ("b", b"1")]), "more than 10 MiB"),
            (zip_of(&deep), "more than 1000 files"),
        ] {
            let message = list(&zip).unwrap_err().to_string();
            assert!(message.contains(cause), "{message}");
        }
    }

    #[test]
    fn a_file_that_is_larger_than_the_zip_says_is_not_unpacked() {
        let mut zip = zip_of(&[("a", &[0; 100_000])]);
        let true_size = 100_000u32.to_le_bytes();
        while let Some(position) = memchr::memmem::find(&zip, &true_size) {
            zip[position..position + 4].copy_from_slice(&10u32.to_le_bytes());
        }
        assert!(list(&zip).is_ok());
        assert!(unpack(&zip).unwrap_err().to_string().contains("cannot unpack `a`"));
    }
}
