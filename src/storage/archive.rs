//! Unpacks whatever kind of archive a contestant or a learning platform made.

use std::path::Path;

use encoding_rs::Encoding;

use super::tar::extract_tar;
use super::zip::{Zip, ZipLimits};
use crate::model::{Error, Result, printable};

const ZIP_EXTENSIONS: [&str; 2] = ["zip", "kpp"];
/// A copy of `a.tar.gz` is called `a.tar-1.gz` or `a.tar (1).gz`, so any `.gz` is taken for a tar.
const TAR_EXTENSIONS: [&str; 3] = ["tar", "tgz", "gz"];
const UNSUPPORTED_EXTENSIONS: [&str; 10] =
    ["7z", "bz2", "lz", "lzma", "rar", "tbz", "tbz2", "txz", "xz", "zst"];

/// What was odd about the names in an archive.
pub struct Unpacked {
    /// Whether several files have the same path. Only the last of them is left.
    pub has_duplicate_names: bool,
    /// Whether a name is neither UTF-8 nor in the encoding that was given.
    pub has_undecoded_names: bool,
}

fn is_one_of(extension: &str, known: &[&str]) -> bool {
    known.iter().any(|known| extension.eq_ignore_ascii_case(known))
}

/// If a path is that of an archive, of any kind, returns it without the extension.
pub fn archive_stem(path: &str) -> Option<&str> {
    let (stem, extension) = path.rsplit_once('.')?;
    let kinds: [&[&str]; 3] = [&ZIP_EXTENSIONS, &TAR_EXTENSIONS, &UNSUPPORTED_EXTENSIONS];
    let is_archive = kinds.iter().any(|known| is_one_of(extension, known));
    is_archive.then(|| stem.strip_suffix(".tar").unwrap_or(stem))
}

/// Unpacks an archive into `folder`. A file with an unknown extension is tried as a zip. Symbolic
/// links are created wherever they lead, so the caller must check a link before following it.
pub fn unpack_archive(
    path: &Path,
    folder: &Path,
    limits: ZipLimits,
    encoding: Option<&'static Encoding>,
) -> Result<Unpacked> {
    let extension = path.extension().unwrap_or_default().to_string_lossy();
    if is_one_of(&extension, &UNSUPPORTED_EXTENSIONS) {
        let message = format!("cannot unpack {}: .{extension} is not supported", path.display());
        return Err(Error::invalid(message).help("unpack it, and name the folder"));
    }
    if is_one_of(&extension, &TAR_EXTENSIONS) {
        // The names in a tar are written as they are, and are decoded when the folder is listed.
        let has_duplicate_names = extract_tar(path, folder, limits)?;
        return Ok(Unpacked { has_duplicate_names, has_undecoded_names: false });
    }
    let mut zip = Zip::open_with_encoding(path, limits, encoding)?;
    zip.extract(folder)?;
    Ok(Unpacked {
        has_duplicate_names: zip.has_duplicate_names(),
        has_undecoded_names: zip.has_undecoded_names,
    })
}

/// Returns a path as text, and whether each of its parts is UTF-8 or is in `encoding`. Other bytes
/// are escaped and not replaced, so that different names stay different.
pub fn decode_name(path: &Path, encoding: Option<&'static Encoding>) -> (String, bool) {
    let mut is_decoded = true;
    let mut parts = Vec::new();
    for part in path {
        let bytes = part.as_encoded_bytes();
        let decoded = || encoding?.decode_without_bom_handling_and_without_replacement(bytes);
        let text = part.to_str().map(Into::into).or_else(decoded);
        is_decoded &= text.is_some();
        parts.push(text.map_or_else(|| printable(bytes), String::from));
    }
    (parts.join("/"), is_decoded)
}
