//! The form in which a student's candidate programs are sent to a worker.
//!
//! The contents of the files are part of the task, and not blobs that other tasks may share. They
//! therefore leave the database together with their judging.

use std::collections::{BTreeMap, HashMap};
use std::ffi::OsString;
use std::os::unix::ffi::{OsStrExt, OsStringExt};
use std::path::PathBuf;
use std::sync::Arc;

use base64::Engine as _;
use base64::prelude::BASE64_STANDARD;
use serde::{Deserialize, Serialize};

use crate::language::Languages;
use crate::model::units::{MIB, show_size};
use crate::model::{BuildRules, Context, Data, Digest, Error, Result};
use crate::submission::{
    Candidate, ProgramFile, RankValues, Relevance, SelectedProgram, Selection, SourceSet,
};

/// The largest total size of the different files of all the candidates. One program has at most a
/// quarter of this.
const MAX_BYTES: u64 = 256 * MIB;

#[derive(Clone, Serialize, Deserialize)]
pub struct SentSelection {
    candidates: Vec<SentCandidate>,
    /// Each content in Base64. Tied candidates share most of their files.
    contents: BTreeMap<Digest, String>,
}

#[derive(Clone, Serialize, Deserialize)]
struct SentCandidate {
    name: String,
    rank: RankValues,
    program: SentProgram,
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum SentProgram {
    Sources {
        /// The id of the language. The worker has checked that it defines it in the same way.
        language: String,
        is_language_explicit: bool,
        files: Vec<SentFile>,
        omissions: Vec<String>,
        entry: Option<String>,
    },
    Script {
        file: SentFile,
        data_files: Vec<(String, Digest)>,
    },
    /// Its files cannot be handed to a compiler, and their author is the cause.
    Refused {
        reason: String,
    },
}

#[derive(Clone, Serialize, Deserialize)]
struct SentFile {
    /// The bytes of the path, which need not be UTF-8.
    name: Vec<u8>,
    content: Digest,
    relevance: Relevance,
}

impl SentSelection {
    /// `selection` must have been made by `select`, as those of `grade` are.
    pub fn new(selection: &Selection) -> Result<Self> {
        let mut packer = Packer::default();
        let mut candidates = Vec::new();
        for candidate in &selection.best {
            let program = match candidate.program() {
                Ok(program) => packer.program(program)?,
                Err(Error::Invalid(cause)) => SentProgram::Refused { reason: cause.message },
                Err(error) => return Err(error),
            };
            let name = candidate.main.display_name.clone();
            candidates.push(SentCandidate { name, rank: RankValues::of(&candidate.rank), program });
        }
        Ok(Self { candidates, contents: packer.contents })
    }

    /// Returns the selection, with the problem's `rules` and with the languages of this machine.
    pub fn to_selection(
        &self,
        rules: &Arc<BuildRules>,
        languages: &Languages,
    ) -> Result<Selection> {
        let mut unpacker = Unpacker { contents: HashMap::new(), rules, languages };
        for (&digest, encoded) in &self.contents {
            let content = BASE64_STANDARD.decode(encoded).ok();
            let content = content.filter(|content| Digest::of_bytes(content) == digest);
            unpacker.contents.insert(digest, content.ok_or_else(damaged)?.into());
        }
        let mut selection = Selection::default();
        for SentCandidate { name, rank, program } in &self.candidates {
            let program = match program {
                SentProgram::Refused { reason } => Err(Error::invalid(reason)),
                program => Ok(unpacker.program(program)?),
            };
            selection.best.push(Candidate::received(name, rank.to_rank(), program));
        }
        if selection.best.is_empty() {
            return Err(damaged());
        }
        Ok(selection)
    }
}

fn damaged() -> Error {
    Error::system("the submission in the queue is damaged")
}

#[derive(Default)]
struct Packer {
    contents: BTreeMap<Digest, String>,
    size: u64,
}

impl Packer {
    fn program(&mut self, program: &SelectedProgram) -> Result<SentProgram> {
        match program {
            SelectedProgram::Sources(sources) => Ok(SentProgram::Sources {
                language: sources.language.id.clone(),
                is_language_explicit: sources.is_language_explicit,
                files: sources.files.iter().map(|file| self.file(file)).collect::<Result<_>>()?,
                omissions: sources.omissions.clone(),
                entry: sources.entry.clone(),
            }),
            SelectedProgram::Script { file, data_files } => {
                let mut sent = Vec::new();
                for (name, data) in data_files {
                    let content = data.head(u64::MAX).or_system_error(|| "cannot read a file")?;
                    sent.push((name.clone(), self.content(&content)?));
                }
                Ok(SentProgram::Script { file: self.file(file)?, data_files: sent })
            }
            SelectedProgram::Builtin(_)
            | SelectedProgram::Command(_)
            | SelectedProgram::Executable(_) => {
                Err(Error::fault("only sources and scripts can be sent to a worker"))
            }
        }
    }

    fn file(&mut self, file: &ProgramFile) -> Result<SentFile> {
        Ok(SentFile {
            name: file.name.as_os_str().as_bytes().into(),
            content: self.content(&file.content)?,
            relevance: file.relevance,
        })
    }

    fn content(&mut self, content: &[u8]) -> Result<Digest> {
        let digest = Digest::of_bytes(content);
        if self.contents.contains_key(&digest) {
            return Ok(digest);
        }
        self.size += content.len() as u64;
        if self.size > MAX_BYTES {
            let limit = show_size(MAX_BYTES);
            let message = format!("the candidates for the program pass {limit} together");
            return Err(Error::fault(message).help("name the one to grade under `matches`"));
        }
        self.contents.insert(digest, BASE64_STANDARD.encode(content));
        Ok(digest)
    }
}

struct Unpacker<'a> {
    contents: HashMap<Digest, Arc<[u8]>>,
    rules: &'a Arc<BuildRules>,
    languages: &'a Languages,
}

impl Unpacker<'_> {
    fn program(&self, program: &SentProgram) -> Result<SelectedProgram> {
        match program {
            SentProgram::Sources { language, is_language_explicit, files, omissions, entry } => {
                let language = self.languages.named(language).map_err(|_| damaged())?;
                Ok(SelectedProgram::Sources(Arc::new(SourceSet {
                    language: language.clone(),
                    is_language_explicit: *is_language_explicit,
                    files: files.iter().map(|file| self.file(file)).collect::<Result<_>>()?,
                    omissions: omissions.clone(),
                    entry: entry.clone(),
                    rules: self.rules.clone(),
                    ..SourceSet::default()
                })))
            }
            SentProgram::Script { file, data_files } => {
                let mut received = Vec::new();
                for (name, digest) in data_files {
                    relative_path(name.as_bytes())?;
                    received.push((name.clone(), Data::Memory(self.content(digest)?)));
                }
                Ok(SelectedProgram::Script { file: self.file(file)?, data_files: received })
            }
            SentProgram::Refused { reason } => Err(Error::invalid(reason)),
        }
    }

    fn file(&self, file: &SentFile) -> Result<ProgramFile> {
        Ok(ProgramFile {
            name: relative_path(&file.name)?,
            content: self.content(&file.content)?,
            relevance: file.relevance,
        })
    }

    fn content(&self, digest: &Digest) -> Result<Arc<[u8]>> {
        self.contents.get(digest).cloned().ok_or_else(damaged)
    }
}

/// A name becomes a path in the compiler's folder, so one that could lead outside it is refused.
fn relative_path(name: &[u8]) -> Result<PathBuf> {
    let path = PathBuf::from(OsString::from_vec(name.into()));
    let stays_inside =
        path.components().all(|part| matches!(part, std::path::Component::Normal(_)));
    if name.is_empty() || !stays_inside {
        return Err(damaged());
    }
    Ok(path)
}
