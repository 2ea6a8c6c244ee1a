//! Warns of the files in a folder of tests that were not used, and that could change a verdict on
//! the judge that the folder was made for.

use std::path::{Path, PathBuf};

use super::folder::ProblemFolder;
use crate::model::{Data, Diagnostic, count_of, has_source_extension};

const MAX_NAMED_FILES: usize = 5;

const SETTINGS_EXTENSIONS: [&str; 9] =
    ["yaml", "yml", "json", "xml", "toml", "ini", "conf", "cfg", "properties"];
/// Documents, pictures and what compilers write. No judge reads tests or settings from these.
const HARMLESS_EXTENSIONS: [&str; 17] = [
    "md", "tex", "pdf", "html", "doc", "docx", "png", "jpg", "jpeg", "gif", "svg", "exe", "o",
    "obj", "class", "pyc", "log",
];
const HARMLESS_NAMES: [&str; 7] =
    ["readme", "license", "makefile", "cmakelists", "statement", "problem", "notes"];
/// A program with one of these in its path may be the problem's own. Any other is taken for a
/// solution.
const JURY_WORDS: [&str; 9] =
    ["check", "chk", "spj", "judge", "interact", "grader", "manager", "valid", "scorer"];

/// The kinds are in the order in which a warning names them.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum UnusedKind {
    Settings,
    JuryProgram,
    Data,
}

/// Returns a warning that names those of the `unused` files that could be tests or settings.
pub fn unused_files_warning(folder: &ProblemFolder, unused: &[PathBuf]) -> Option<Diagnostic> {
    let mut files: Vec<(UnusedKind, &PathBuf)> =
        unused.iter().filter_map(|file| Some((kind_of(folder, file)?, file))).collect();
    files.sort_by(|a, b| a.0.cmp(&b.0));
    let help = match files.first()?.0 {
        UnusedKind::Data => "a test is an input with its answer, such as 1.in and 1.out",
        UnusedKind::Settings | UnusedKind::JuryProgram => {
            "another judge's settings and programs are not read; \
             give them with --checker, --io, --time and --memory, or in a problem.yaml"
        }
    };
    let mut names: Vec<String> =
        files.iter().take(MAX_NAMED_FILES).map(|(_, file)| file.display().to_string()).collect();
    if files.len() > names.len() {
        names.push(format!("and {} more", files.len() - names.len()));
    }
    let count = count_of(files.len(), "file");
    let message =
        format!("{count} not used, which could hold tests or settings: {}", names.join(", "));
    Some(Diagnostic { help: Some(help.into()), ..Diagnostic::new(message) })
}

/// Returns `None` for a file that is neither a test nor a setting on any judge.
fn kind_of(folder: &ProblemFolder, file: &Path) -> Option<UnusedKind> {
    let path = file.to_string_lossy().to_lowercase();
    let lowercase = Path::new(&path);
    let extension = lowercase.extension().unwrap_or_default();
    let stem = lowercase.file_stem().unwrap_or_default();
    if SETTINGS_EXTENSIONS.iter().any(|known| extension == *known) {
        return Some(UnusedKind::Settings);
    }
    if HARMLESS_EXTENSIONS.iter().any(|known| extension == *known)
        || HARMLESS_NAMES.iter().any(|known| stem == *known)
        || file.ends_with("a.out")
    {
        return None;
    }
    if has_source_extension(file) || (extension.is_empty() && is_executable(folder, file)) {
        return JURY_WORDS
            .iter()
            .any(|word| path.contains(word))
            .then_some(UnusedKind::JuryProgram);
    }
    Some(UnusedKind::Data)
}

fn is_executable(folder: &ProblemFolder, file: &Path) -> bool {
    let Ok(path) = folder.file(file) else { return false };
    let start = Data::File { path, text: false }.head(4).unwrap_or_default();
    start.starts_with(b"#!") || start == b"\x7fELF"
}
