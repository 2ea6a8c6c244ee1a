//! Converts the sources that are not UTF-8 from the encoding that the user names.

use encoding_rs::Encoding;

use super::program::{ProgramFile, Relevance, SourceSet};
use crate::language::has_extension;

impl SourceSet {
    /// Returns the same program with its code in UTF-8, if its rules name an encoding.
    pub(super) fn decoded(mut self) -> Self {
        let Some(encoding) = self.rules.encoding else { return self };
        for position in 0..self.files.len() {
            let content = &self.files[position].content;
            if self.is_code(position)
                && needs_encoding(content)
                && let Some(text) =
                    encoding.decode_without_bom_handling_and_without_replacement(content)
            {
                self.files[position].content = text.as_bytes().into();
            }
        }
        self
    }

    /// Returns a source or a header of the program that is not UTF-8, if there is one.
    pub fn undecoded_file(&self) -> Option<&ProgramFile> {
        let is_undecoded = |(position, file): &(usize, &ProgramFile)| {
            file.relevance <= Relevance::Likely
                && self.is_code(*position)
                && needs_encoding(&file.content)
        };
        self.files.iter().enumerate().find(is_undecoded).map(|(_, file)| file)
    }

    /// Returns whether the file at `position` is a source or a header, as opposed to data.
    pub(super) fn is_code(&self, position: usize) -> bool {
        let name = &self.files[position].name;
        !self.has_build_scripts
            && (position == 0
                || self.single_file.is_some()
                || self.language.is_source(name)
                || has_extension(name, &self.language.headers))
    }
}

/// A file that states its own encoding is left alone. It can do so with a byte order mark, or in
/// Python with a comment in its first two lines, as PEP 263 describes.
fn needs_encoding(content: &[u8]) -> bool {
    let declares_encoding = |line: &[u8]| {
        let line = String::from_utf8_lossy(line);
        line.trim_start().starts_with('#') && (line.contains("coding:") || line.contains("coding="))
    };
    str::from_utf8(content).is_err()
        && Encoding::for_bom(content).is_none()
        && !content.split(|&byte| byte == b'\n').take(2).any(declares_encoding)
}
