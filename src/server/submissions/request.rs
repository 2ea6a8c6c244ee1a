//! The body of `POST /submissions`, and the checks on it that need no database.

use std::fmt;

use serde::Deserialize;
use serde::de::{Deserializer, IgnoredAny, SeqAccess, Visitor};
use utoipa::ToSchema;

use super::source_file::{SourceFile, check_names};
use crate::model::Digest;
use crate::model::units::show_size;
use crate::server::error::{ApiError, ApiResult};
use crate::server::time::Timestamp;

const MAX_FILES: usize = 100;

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct NewSubmission {
    #[schema(examples("sum"))]
    problem: String,
    #[schema(examples("python"))]
    language: String,
    #[schema(value_type = Vec<SourceFile>, min_items = 1, max_items = 100)]
    files: FileList,
    contest: Option<String>,
    /// Run only the samples. Such a submission has no score.
    #[serde(default)]
    samples_only: bool,
    /// For admins: whose submission it is.
    user: Option<String>,
    /// For admins: when it counts as submitted.
    submitted_at: Option<Timestamp>,
}

/// The files past `MAX_FILES` are only counted, so that a long list takes no memory.
#[derive(Default)]
struct FileList {
    kept: Vec<SourceFile>,
    count: usize,
}

impl<'de> Deserialize<'de> for FileList {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_seq(Self::default())
    }
}

impl<'de> Visitor<'de> for FileList {
    type Value = Self;

    fn expecting(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str("a sequence")
    }

    fn visit_seq<A: SeqAccess<'de>>(mut self, mut items: A) -> Result<Self, A::Error> {
        while self.count < MAX_FILES {
            let Some(file) = items.next_element()? else { return Ok(self) };
            self.kept.push(file);
            self.count += 1;
        }
        while items.next_element::<IgnoredAny>()?.is_some() {
            self.count += 1;
        }
        Ok(self)
    }
}

/// A submission as the API or a page asks for it. `accept` checks it.
#[derive(Default)]
pub struct Request {
    pub problem: String,
    pub language: String,
    pub files: Vec<File>,
    pub contest: Option<String>,
    pub samples_only: bool,
    pub user: Option<String>,
    pub submitted_at: Option<i64>,
}

pub struct File {
    pub name: String,
    pub content: Vec<u8>,
    pub digest: Digest,
}

impl File {
    pub fn new(name: String, content: Vec<u8>) -> Self {
        Self { name, digest: Digest::of_bytes(&content), content }
    }
}

impl NewSubmission {
    pub fn decode(self) -> ApiResult<Request> {
        require_file_count(self.files.count)?;
        let mut files = Vec::new();
        for file in self.files.kept {
            let (name, content) = file.decode()?;
            files.push(File::new(name, content));
        }
        Ok(Request {
            problem: self.problem,
            language: self.language,
            files,
            contest: self.contest,
            samples_only: self.samples_only,
            user: self.user,
            submitted_at: self.submitted_at.map(|time| time.0),
        })
    }
}

impl Request {
    /// Fails unless the number of files is allowed, and their names are usable.
    pub fn check_files(&self) -> ApiResult<()> {
        require_file_count(self.files.len())?;
        Ok(check_names(self.files.iter().map(|file| file.name.as_str()))?)
    }

    /// Returns what tells a repeated request from another one with the same idempotency key. It is
    /// stored, so its definition cannot change.
    pub fn digest(&self) -> Digest {
        let Self { problem, language, files, contest, samples_only, user, submitted_at } = self;
        let files: Vec<_> = files.iter().map(|file| (&file.name, file.digest)).collect();
        Digest::of_key(&(problem, language, files, contest, samples_only, user, submitted_at))
    }

    /// Fails if the files together are larger than `limit`, which is that of `whose`.
    pub fn require_size(&self, limit: u64, whose: &str) -> ApiResult<()> {
        let size: u64 = self.files.iter().map(|file| file.content.len() as u64).sum();
        if size > limit {
            return Err(ApiError::too_large(format!(
                "the files have {size} bytes, and {whose} limit is {}",
                show_size(limit)
            )));
        }
        Ok(())
    }
}

fn require_file_count(count: usize) -> ApiResult<()> {
    if count == 0 {
        return Err(ApiError::bad_request("a submission needs at least one file"));
    }
    if count > MAX_FILES {
        let message = format!("the submission has {count} files, and the limit is {MAX_FILES}");
        return Err(ApiError::too_large(message));
    }
    Ok(())
}
