//! Finds the files that one of a problem's own programs is made of. Only these are stored, because
//! whatever lies beside them may be large or secret.

use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use crate::judge::{Job, with_requested_headers};
use crate::model::{Context, Data, ProgramPath, ProgramSpec, Result};
use crate::submission::names::ProblemNames;
use crate::submission::{
    SelectedProgram, SourceSet, directives, files_of_folder, included_name, select_from_spec,
};

pub struct ProgramFiles {
    /// The name of the file or the folder that is the program.
    pub path: PathBuf,
    /// The name and the content of each file.
    pub files: Vec<(PathBuf, Data)>,
    pub is_executable: bool,
}

/// Returns files from which the same program is selected and built as from `named`.
pub fn program_files(
    job: &Job,
    named: &ProgramPath,
    unreadable: &[PathBuf],
) -> Result<ProgramFiles> {
    let cannot_open = || format!("cannot open {}", named.path.display());
    let file_name = |path: &Path| PathBuf::from(path.file_name().unwrap_or("program".as_ref()));
    if named.path.is_dir() {
        // The main file is often the one that is named after the folder.
        let path = file_name(&named.path.canonicalize().or_invalid(cannot_open)?);
        let (listed, _) = files_of_folder(named, job.languages()?)?;
        let files = listed.into_iter().map(|file| (path.join(file.name), file.content)).collect();
        return Ok(ProgramFiles { path, files, is_executable: false });
    }

    let raw = |path: PathBuf| Data::File { path, text: false };
    let only_file = |path: PathBuf, is_executable| ProgramFiles {
        files: vec![(path.clone(), raw(named.path.clone()))],
        path,
        is_executable,
    };
    let spec = ProgramSpec::Files(named.clone());
    let selection = select_from_spec(&spec, &ProblemNames::default(), job.languages()?)?;
    let SelectedProgram::Sources(sources) = selection.best[0].program()? else {
        let mode = named.path.metadata().or_invalid(cannot_open)?.permissions().mode();
        return Ok(only_file(file_name(&named.path), mode & 0o111 != 0));
    };
    let mut sources = SourceSet::clone(sources);
    if may_include_more(&sources) && job.is_installed(&sources.language.id) {
        sources = with_requested_headers(job, sources, unreadable)?;
    }
    let path = sources.files[0].name.clone();
    match &named.root {
        // The names of a source and its headers start from the root.
        Some(root) if sources.files.len() > 1 => {
            let with_content = |name: &PathBuf| (name.clone(), raw(root.join(name)));
            let files = sources.files.iter().map(|file| with_content(&file.name)).collect();
            Ok(ProgramFiles { path, files, is_executable: false })
        }
        _ => Ok(only_file(path, false)),
    }
}

/// Returns whether a source may include a header in a way that only the compiler can follow, as
/// through a macro. Asking the compiler takes time, so it is not done for every program.
fn may_include_more(sources: &SourceSet) -> bool {
    let is_unusual = |line: &str| {
        let is_plain = directives(line).any(|directive| included_name(directive).is_some());
        let after_hash = line.split_once('#').map_or("", |(_, rest)| rest);
        !is_plain && (after_hash.contains("include") || after_hash.contains("import"))
    };
    let has_unusual_line = |text: &[u8]| String::from_utf8_lossy(text).lines().any(is_unusual);
    !sources.language.headers.is_empty()
        && sources.files.iter().any(|file| has_unusual_line(&file.content))
}
