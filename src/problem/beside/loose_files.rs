//! Collects the inputs and answers that lie beside a source. Only the folders whose names say that
//! they hold tests are entered, so a source in a home folder causes no long search.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use super::ownership::SourceNames;
use crate::model::{Context, Data, Diagnostic, Result, count_of, has_source_extension};
use crate::problem::folder::ProblemFolder;
use crate::problem::loose::{FoundTests, is_regression, pair_files, problem_of_tests};
use crate::problem::searched_paths::SearchedPaths;
use crate::problem::{Problem, Test, natural_order};
use crate::storage::is_junk_name;

/// How many levels of a folder such as `tests/` are searched.
const MAX_DEPTH: usize = 3;
/// A folder such as `data/` that has more entries than this is not searched.
const MAX_ENTRIES: usize = 20_000;

/// Returns the paths in `folder`, without hidden files and backups.
pub fn list_folder(folder: &Path) -> Result<Vec<PathBuf>> {
    let entries = folder.read_dir().or_invalid(|| format!("cannot list {}", folder.display()))?;
    let wanted =
        entries.flatten().filter(|entry| !is_junk_name(&entry.file_name().to_string_lossy()));
    let mut paths: Vec<PathBuf> = wanted.map(|entry| entry.path()).collect();
    paths.sort();
    Ok(paths)
}

/// Returns whether `file` is a source in a common language, or in that of `example`.
pub fn is_source(file: &Path, example: &Path) -> bool {
    has_source_extension(file)
        || (file.extension().is_some() && file.extension() == example.extension())
}

/// Loads those tests in `folder` that belong to the source. If there are none, it adds to `remarks`
/// what it has passed over.
pub fn load_loose_tests(
    folder: &ProblemFolder,
    entries: &[PathBuf],
    names: &SourceNames,
    searched: &mut SearchedPaths,
    remarks: &mut Vec<String>,
) -> Result<Option<Problem>> {
    let mut paths = Vec::new();
    let mut skipped = Vec::new();
    for entry in entries {
        let name = entry.file_name().unwrap_or_default().to_string_lossy();
        if !entry.is_dir() {
            paths.push(entry.clone());
        } else if names.may_have_tests_in(&name) {
            match paths_below(entry) {
                Some(below) => {
                    searched.folders.extend(below.iter().filter(|path| path.is_dir()).cloned());
                    paths.extend(below);
                }
                None => skipped
                    .push(format!("{name}/ was not searched, as it has over {MAX_ENTRIES} files")),
            }
        }
    }
    paths.retain(|path| path.is_file() && !is_compiled_program(path));
    let mut files: Vec<PathBuf> = paths
        .iter()
        .filter_map(|path| Some(path.strip_prefix(folder.root()).ok()?.into()))
        .collect();
    files.sort_by(|a, b| {
        natural_order(a.as_os_str().as_encoded_bytes(), b.as_os_str().as_encoded_bytes())
    });

    let mut found = pair_files(&files);
    found.prefer_expected_answers(&files);
    let (chosen, warning) = choose(&found, names);
    if chosen.is_empty() {
        remarks.extend(skipped);
        if let Some(first) = found.inputs().next() {
            let count = count_of(found.inputs().count(), "input");
            let first = first.display();
            remarks
                .push(format!("passed over {count} named after other problems, such as {first}"));
        }
        return Ok(None);
    }
    found.keep_only(&chosen);
    let id = folder.root().file_name().unwrap_or_default().to_string_lossy();
    let mut problem = problem_of_tests(&id, folder, &found)?;
    problem.warnings.extend(skipped.into_iter().map(Diagnostic::new));
    problem.warnings.extend(warning);
    Ok(Some(problem))
}

/// Warns of the `loose` tests that `problem`, whose file is `origin`, does not list. People who are
/// used to other tools add a test by writing such files.
pub fn unlisted_tests_warning(
    problem: &Problem,
    loose: &Problem,
    origin: &Path,
) -> Option<Diagnostic> {
    let listed: HashSet<&Path> = problem.tests.iter().filter_map(input_path).collect();
    let answered = loose.tests.iter().filter(|test| test.answer.data().is_some());
    let unlisted = answered.filter_map(input_path).filter(|path| !listed.contains(path));
    let relative = unlisted.map(|path| path.strip_prefix(&loose.folder).unwrap_or(path));
    let warning = left_out_warning(relative, &format!("{} does not list it", origin.display()))?;
    let help = "add an entry such as `- files: '*.in'` under `tests`";
    Some(Diagnostic { help: Some(help.into()), ..warning })
}

fn input_path(test: &Test) -> Option<&Path> {
    match &test.input {
        Some(Data::File { path, .. }) => Some(path),
        _ => None,
    }
}

/// Returns the best set of inputs that has an answer, or else the best that is not empty. It also
/// returns a warning if the names leave a doubt.
fn choose(found: &FoundTests, names: &SourceNames) -> (HashSet<PathBuf>, Option<Diagnostic>) {
    let choices = names.choices(&found.inputs().collect::<Vec<_>>());
    let answered: HashSet<&Path> = found.answered_inputs().collect();
    let with_answer =
        choices.iter().position(|inputs| inputs.iter().any(|path| answered.contains(path)));
    let Some(best) = with_answer.or_else(|| choices.iter().position(|inputs| !inputs.is_empty()))
    else {
        return (HashSet::new(), None);
    };
    let mut chosen: HashSet<PathBuf> = choices[best].iter().map(PathBuf::from).collect();
    // If the folder has no tests of another problem, then what `stress` saved is for this one.
    if answered.iter().all(|path| chosen.contains(*path) || is_regression(path)) {
        chosen.extend(found.inputs().filter(|path| is_regression(path)).map(PathBuf::from));
    }
    let is_left_out = |path: &&Path| answered.contains(path) && !chosen.contains(*path);
    let warning = if best + 1 < choices.len() {
        let others = choices.iter().flatten().copied().filter(is_left_out);
        left_out_warning(others, "others are named after the source")
    } else {
        let others = found.inputs().filter(is_left_out);
        left_out_warning(others, "such a name may be another problem's")
            .or_else(|| names.other_problem().map(shared_tests_warning))
    };
    (chosen, warning)
}

fn left_out_warning<'a>(
    mut inputs: impl Iterator<Item = &'a Path>,
    reason: &str,
) -> Option<Diagnostic> {
    let first = inputs.next()?.display();
    let count = count_of(1 + inputs.count(), "test");
    Some(Diagnostic {
        help: Some("to take every test in a folder, use `ojudge run FOLDER SUBMISSION`".into()),
        ..Diagnostic::new(format!("left out {count}, such as {first}, as {reason}"))
    })
}

fn shared_tests_warning(other: &str) -> Diagnostic {
    Diagnostic {
        help: Some("put each problem's tests in a folder that is named after its source".into()),
        ..Diagnostic::new(format!(
            "the names of these tests do not say whether they are for this source or for `{other}`"
        ))
    }
}

/// Returns `folder` and the files and folders below it, or `None` if they are too many.
fn paths_below(folder: &Path) -> Option<Vec<PathBuf>> {
    let walk = WalkDir::new(folder).max_depth(MAX_DEPTH).follow_links(true).into_iter();
    let wanted = walk.filter_entry(|entry| !is_junk_name(&entry.file_name().to_string_lossy()));
    let paths: Vec<PathBuf> =
        wanted.flatten().take(MAX_ENTRIES + 1).map(|entry| entry.into_path()).collect();
    Some(paths).filter(|paths| paths.len() <= MAX_ENTRIES)
}

/// A compiler writes `a.out` or `a`, and neither is a test even if `a.in` or `a.ans` is beside it.
fn is_compiled_program(path: &Path) -> bool {
    const ELF: &[u8] = b"\x7fELF";
    const MACH_O: &[u8] = b"\xcf\xfa\xed\xfe";
    if path.extension().is_some_and(|extension| extension != "out") {
        return false;
    }
    let start = Data::File { path: path.into(), text: false }.head(4).unwrap_or_default();
    start == ELF || start == MACH_O
}
