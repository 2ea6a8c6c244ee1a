//! Reads the files of a selected program into memory, under the names that it is built with.

use std::cell::OnceCell;
use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::file::SubmittedFile;
use super::names::stem;
use super::program::{ProgramFile, Relevance, SelectedProgram, SourceSet};
use super::related::can_join_program;
use super::selection::FileStatus;
use super::source_file::{PROJECT_FILES, SourceFile, SourceKind};
use crate::language::Language;
use crate::model::units::{MIB, show_size};
use crate::model::{Context, Error, Result, printable_path};

/// The largest total size of a program's files.
pub const MAX_PROGRAM_BYTES: u64 = 64 * MIB;
pub const MAX_PROGRAM_FILES: usize = 2000;

pub fn too_large() -> Error {
    Error::invalid(format!("the program's files pass {}", show_size(MAX_PROGRAM_BYTES)))
}

/// Reads all of `files`, which are certainly part of the program.
pub(super) fn read_all(files: impl IntoIterator<Item = SubmittedFile>) -> Result<Vec<ProgramFile>> {
    let mut room = MAX_PROGRAM_BYTES;
    let mut program = Vec::new();
    for file in files {
        let content = file.content.head(room + 1).or_invalid(|| "cannot read the source")?;
        room = room.checked_sub(content.len() as u64).ok_or_else(too_large)?;
        program.push(ProgramFile {
            name: file.name,
            content: content.into(),
            relevance: Relevance::Certain,
        });
    }
    Ok(program)
}

/// A submitted file that is to be part of a program.
struct Member {
    /// Its index among the submitted files.
    index: usize,
    name: PathBuf,
    relevance: Relevance,
}

pub struct ProgramReader<'a> {
    files: &'a [SubmittedFile],
    statuses: &'a [FileStatus],
    sources: &'a [SourceFile<'a>],
    problem: usize,
    /// The content of each file, once it has been read. Tied candidates share most of their files.
    contents: Vec<OnceCell<Arc<[u8]>>>,
}

impl<'a> ProgramReader<'a> {
    pub fn new(
        files: &'a [SubmittedFile],
        statuses: &'a [FileStatus],
        sources: &'a [SourceFile<'a>],
        problem: usize,
    ) -> Self {
        Self { files, statuses, sources, problem, contents: vec![OnceCell::new(); files.len()] }
    }

    /// Reads the `related` sources, of which the first is the main file. It also reads as many of
    /// the submission's other files as the limits allow, in case the program opens them.
    pub fn read(
        &self,
        related: &[(usize, Relevance)],
        mut set: SourceSet,
    ) -> Result<SelectedProgram> {
        let main = &self.sources[related[0].0];
        let members = members(self.sources, related);
        let others = self.other_files(&members, &set.language);
        // A toolchain looks for a project file in the folder that it runs in.
        let has_project_file =
            related.iter().any(|(source, _)| PROJECT_FILES.contains(&self.sources[*source].name()));
        let root = if has_project_file {
            common_folder(members.iter())
        } else {
            common_folder(members.iter().chain(&others))
        };

        let mut size = 0;
        for member in &members {
            let content = self.content(member.index, MAX_PROGRAM_BYTES - size)?;
            size += content.len() as u64;
            let name = member.name.strip_prefix(&root).unwrap_or(&member.name).into();
            set.files.push(ProgramFile { name, content, relevance: member.relevance });
        }
        let max_size = set.rules.code_limit.unwrap_or(u64::MAX).min(MAX_PROGRAM_BYTES);
        for other in &others {
            let Ok(name) = other.name.strip_prefix(&root) else { continue };
            let fits = size + self.files[other.index].content.size() <= max_size
                && set.files.len() < MAX_PROGRAM_FILES;
            if !fits {
                let name = printable_path(name);
                set.omissions.push(format!("{name} is left out: the program would be too large"));
            } else if let Ok(content) = self.content(other.index, max_size - size) {
                size += content.len() as u64;
                set.files.push(ProgramFile {
                    name: name.into(),
                    content,
                    relevance: other.relevance,
                });
            }
        }
        let set = set.decoded();
        Ok(match main.kind {
            SourceKind::Script => {
                let file = ProgramFile { name: main.name().into(), ..set.files[0].clone() };
                SelectedProgram::Script { file, data_files: set.data_files() }
            }
            _ => SelectedProgram::Sources(set.into()),
        })
    }

    /// Returns the files that are not `members` but may be useful to the program, smallest first.
    /// Files for other problems are left out, so that changing them does not change this program.
    fn other_files(&self, members: &[Member], language: &Language) -> Vec<Member> {
        let taken_files: HashSet<usize> = members.iter().map(|member| member.index).collect();
        let mut taken_names: HashSet<&Path> = members.iter().map(|member| &*member.name).collect();
        let mut others = Vec::new();
        for (index, file) in self.files.iter().enumerate() {
            let source = self.sources.iter().find(|source| source.index == index);
            let problem = source.map_or(file.origin.problem, |source| source.problem);
            let is_ruled_out = taken_files.contains(&index)
                || !file.has_safe_name()
                || problem.is_some_and(|problem| problem != self.problem)
                || file.origin.is_named_for_author
                || self.statuses[index] == FileStatus::ReplacedByIncludedFile;
            if is_ruled_out {
                continue;
            }
            let is_source = source.is_some_and(|source| source.is_in(language))
                || language.is_source(&file.name);
            let relevance = if !is_source || language.starts_from_one_file() {
                Relevance::Resource
            } else if source.is_none_or(|source| can_join_program(source, language)) {
                Relevance::Possible
            } else {
                // It is another program, which a toolchain that builds whole folders must not see.
                continue;
            };
            // A file cannot have the name of another file, or of one of its folders.
            let clashes =
                |taken: &&Path| taken.starts_with(&file.name) || file.name.starts_with(taken);
            if !taken_names.iter().any(clashes) {
                taken_names.insert(&file.name);
                others.push(Member { index, name: file.name.clone(), relevance });
            }
        }
        others.sort_by_cached_key(|other| self.files[other.index].content.size());
        others
    }

    fn content(&self, index: usize, max_size: u64) -> Result<Arc<[u8]>> {
        let content = match self.contents[index].get() {
            Some(content) => content.clone(),
            None => self.files[index].read(max_size + 1)?.into(),
        };
        if content.len() as u64 > max_size {
            return Err(too_large());
        }
        Ok(self.contents[index].get_or_init(|| content).clone())
    }
}

/// Gives each related source the name that it is built with. A download may have turned `util.h`
/// into `util-1.h` while the other files still include `util.h`, so a copy number is removed
/// if the files use only the name without it.
fn members(sources: &[SourceFile], related: &[(usize, Relevance)]) -> Vec<Member> {
    let imports = related.iter().flat_map(|(source, _)| &sources[*source].outline.imports);
    let imported_names: HashSet<&str> = imports.flatten().map(String::as_str).collect();
    let mut members = Vec::new();
    for (position, &(source, relevance)) in related.iter().enumerate() {
        let source = &sources[source];
        let own_stem = stem(source.name());
        let mut name = source.file.name.clone();
        let is_imported = |name: &str| imported_names.contains(name);
        if position > 0 && is_imported(source.base_name()) && !is_imported(own_stem) {
            name.set_file_name(source.name().replacen(own_stem, source.base_name(), 1));
        }
        members.push(Member { index: source.index, name, relevance });
    }
    members
}

/// Returns the names of the related files other than the main one, for reports.
pub fn companion_names(sources: &[SourceFile], related: &[(usize, Relevance)]) -> Vec<String> {
    let members = members(sources, related);
    let root = common_folder(members.iter());
    let relative_name = |member: &Member| {
        member.name.strip_prefix(&root).unwrap_or(&member.name).to_string_lossy().into_owned()
    };
    members[1..].iter().map(relative_name).collect()
}

/// Returns the deepest folder that holds all of `members`.
fn common_folder<'a>(members: impl Iterator<Item = &'a Member>) -> PathBuf {
    let mut folders = members.filter_map(|member| member.name.parent());
    let mut common = folders.next().map(PathBuf::from).unwrap_or_default();
    for folder in folders {
        while !folder.starts_with(&common) {
            common.pop();
        }
    }
    common
}
