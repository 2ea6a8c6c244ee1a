//! Copies a problem's folder into an autograder.

use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use super::manifest::PROBLEM_FOLDER;
use crate::judge::Role;
use crate::model::units::show_size;
use crate::model::{Context, Error, ProgramSpec, Result, source_link};
use crate::problem::Problem;
use crate::storage::is_junk_name;
use crate::storage::zip::ZipLimits;
use crate::workflow::export::bundle::{Bundle, path_as_text};

/// DOMjudge keeps the time limit in this hidden file.
const TIME_LIMIT_FILE: &str = ".timelimit";

/// Adds the files of the problem's folder to `bundle`, and returns how many they are. Hidden files
/// and backups are left out. A link becomes a copy, unless it leads where the problem may not read.
pub fn add(bundle: &mut Bundle, problem: &Problem) -> Result<usize> {
    let folder = &problem.folder;
    let contest = contest_folder(problem);
    let is_wanted = |path: &Path| {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let is_junk = (is_junk_name(&name) && name != TIME_LIMIT_FILE) || name == "__pycache__";
        let is_inside = path.canonicalize().is_ok_and(|real| real.starts_with(folder));
        !is_junk && (is_inside || source_link(path, &contest).is_some())
    };
    let ZipLimits { max_files, max_bytes, .. } = ZipLimits::DEFAULT;
    let mut file_count = 0;
    let mut total_bytes = 0;
    let walk = WalkDir::new(folder).min_depth(1).follow_links(true).into_iter();
    for entry in walk.filter_entry(|entry| is_wanted(entry.path())) {
        let entry = match entry {
            // The link is broken or circular. The problem has loaded, so it does not use that link.
            Err(error) if error.path().is_some_and(Path::is_symlink) => continue,
            entry => entry.or_invalid(|| format!("cannot list {}", folder.display()))?,
        };
        if !entry.file_type().is_file() {
            continue;
        }
        let name = path_as_text(entry.path().strip_prefix(folder).unwrap_or(entry.path()))?;
        bundle.add_copy(format!("{PROBLEM_FOLDER}/{name}"), entry.path());
        file_count += 1;
        total_bytes += entry.metadata().map_or(0, |file| file.len());
        if file_count > max_files || total_bytes > max_bytes {
            let limits = format!("{max_files} files or {}", show_size(max_bytes));
            return Err(Error::invalid(format!("{} holds more than {limits}", folder.display()))
                .help("give the problem a folder of its own"));
        }
    }
    Ok(file_count)
}

/// Returns the folder within which the problem's programs may share sources with other problems.
fn contest_folder(problem: &Problem) -> PathBuf {
    let jury_programs = Role::all(problem).into_iter().map(|(_, source)| source);
    let mut programs = jury_programs.chain(problem.solutions.iter().map(|found| &found.source));
    let contest = programs.find_map(|source| match source {
        ProgramSpec::Files(named) => named.contest.clone(),
        _ => None,
    });
    contest.unwrap_or_else(|| problem.folder.clone())
}
