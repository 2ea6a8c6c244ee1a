//! A submission's file as it is written in JSON, and the rules for its name.

use std::collections::HashSet;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::model::{Error, Result};
use crate::server::error::quote;

/// Linux allows 255 bytes for a name. Compilers add to the names of their sources.
const MAX_NAME_BYTES: usize = 200;

#[derive(Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct SourceFile {
    /// A relative path, with `/` between its parts.
    #[schema(min_length = 1, max_length = 200, example = "sum.py")]
    pub name: String,
    #[schema(example = "print(sum(map(int, input().split())))")]
    pub content: String,
    #[serde(default)]
    pub encoding: ContentEncoding,
}

/// How `content` stands for the file's bytes. A file that is not UTF-8 needs `base64`.
#[derive(Clone, Copy, Default, Serialize, Deserialize, ToSchema)]
pub enum ContentEncoding {
    #[default]
    #[serde(rename = "utf-8")]
    Utf8,
    #[serde(rename = "base64")]
    Base64,
}

impl SourceFile {
    pub fn new(name: String, content: Vec<u8>) -> Self {
        match String::from_utf8(content) {
            Ok(content) => Self { name, content, encoding: ContentEncoding::Utf8 },
            Err(error) => {
                let content = STANDARD.encode(error.into_bytes());
                Self { name, content, encoding: ContentEncoding::Base64 }
            }
        }
    }

    /// Returns the name and the bytes.
    pub fn decode(self) -> Result<(String, Vec<u8>)> {
        let content = match self.encoding {
            ContentEncoding::Utf8 => self.content.into_bytes(),
            ContentEncoding::Base64 => STANDARD.decode(&self.content).map_err(|error| {
                Error::invalid(format!(
                    "the content of {} is not base64: {error}",
                    quote(&self.name)
                ))
            })?,
        };
        Ok((self.name, content))
    }
}

/// Fails unless files of these names can all be written into one folder, and stay inside it.
pub fn check_names<'a>(names: impl IntoIterator<Item = &'a str>) -> Result<()> {
    let mut files = HashSet::new();
    let mut folders = HashSet::new();
    for name in names {
        if let Some(fault) = fault_of_name(name) {
            return Err(Error::invalid(format!("the file name {} {fault}", quote(name))));
        }
        if !files.insert(name) {
            return Err(Error::invalid(format!("two files are called {}", quote(name))));
        }
        folders.extend(name.match_indices('/').map(|(end, _)| &name[..end]));
    }
    match files.intersection(&folders).min() {
        Some(name) => Err(Error::invalid(format!("{} is both a file and a folder", quote(name)))),
        None => Ok(()),
    }
}

fn fault_of_name(name: &str) -> Option<String> {
    Some(if name.is_empty() {
        "is empty".into()
    } else if name.len() > MAX_NAME_BYTES {
        format!("is longer than {MAX_NAME_BYTES} bytes")
    } else if name.contains(char::is_control) {
        "has a control character".into()
    } else if name.contains('\\') {
        "has a backslash; write `/` after a folder".into()
    } else if name.starts_with('/') {
        "is absolute".into()
    } else if name.split('/').any(|part| matches!(part, "" | "." | "..")) {
        "has a part that is empty, `.` or `..`".into()
    } else {
        return None;
    })
}
