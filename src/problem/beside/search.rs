//! Tries the places where a source's tests may be, in order.

use std::path::{Path, PathBuf};

use super::cph;
use super::loose_files::{is_source, list_folder, load_loose_tests, unlisted_tests_warning};
use super::ownership::{SourceNames, is_test_folder_name};
use crate::model::{Error, Result, count_of, from_current_folder};
use crate::problem::folder::ProblemFolder;
use crate::problem::found::FoundProblem;
use crate::problem::locate::problem_of_file;
use crate::problem::searched_paths::SearchedPaths;
use crate::problem::{AnswerStorage, Problem, Test};

/// A source in or below a folder with one of these names may have its tests beside that folder.
const SOURCE_FOLDERS: [&str; 5] = ["solutions", "solution", "sol", "submissions", "src"];
/// How many folders above a source are looked at for such a name.
const MAX_SOURCE_DEPTH: usize = 3;
const MAX_NAMED_TESTS: usize = 4;

pub enum TestsBeside {
    /// A problem file or a package, at this path.
    Problem(Problem, PathBuf),
    /// Inputs and answers without a problem file, in this folder or in this file of cph.
    Loose(Problem, PathBuf),
    /// There are none, and the error says where they were looked for.
    Missing(Error),
}

/// Finds and loads the tests of the file `source`.
pub fn find_beside(source: &Path, searched: &mut SearchedPaths) -> Result<TestsBeside> {
    let mut places = places_of(source)?;
    if source.is_symlink()
        && let Ok(target) = source.canonicalize()
    {
        places.extend(places_of(&target)?);
    }
    let mut looked_in = Vec::new();
    let mut remarks = Vec::new();
    for Place { folder, source } in places {
        let path = folder.root().to_owned();
        searched.folders.push(path.clone());
        let entries = list_folder(&path)?;
        let mut sources = list_folder(source.parent().unwrap_or(&path))?;
        sources.extend(entries.iter().cloned());
        sources.retain(|file| is_source(file, &source));
        let names = SourceNames::new(&source, &sources);

        if let Some(found) = find_problem(&path, &source, &entries, &names)? {
            let origin = from_current_folder(found.origin.as_deref().unwrap_or(&path));
            let mut problem = searched.problem.insert(found).load()?;
            if matches!(problem.answer_storage, AnswerStorage::ExpectedFile(_)) {
                // The problem is complete without the loose tests, so a mistake in them is no error.
                let loose = load_loose_tests(&folder, &entries, &names, searched, &mut remarks);
                let unlisted = |loose| unlisted_tests_warning(&problem, &loose, &origin);
                let warning = loose.ok().flatten().and_then(unlisted);
                problem.warnings.extend(warning);
            }
            return Ok(TestsBeside::Problem(problem, origin));
        }
        searched.folders.push(path.join(cph::FOLDER));
        if let Some(file) = cph::find(&path, &source)? {
            searched.files.push(file.clone());
            if let Some(problem) = cph::load(&file, &source)? {
                return Ok(TestsBeside::Loose(problem, from_current_folder(&file)));
            }
            remarks.push(format!("{} has no tests", from_current_folder(&file).display()));
        }
        if let Some(problem) = load_loose_tests(&folder, &entries, &names, searched, &mut remarks)?
        {
            return Ok(TestsBeside::Loose(problem, from_current_folder(&path)));
        }
        looked_in.push(from_current_folder(&path).join("").display().to_string());
    }
    looked_in.dedup();
    Ok(TestsBeside::Missing(no_tests_error(source, &looked_in, &remarks)))
}

/// A folder in which to look for the tests of `source`, which is an absolute path.
struct Place {
    folder: ProblemFolder,
    source: PathBuf,
}

/// Returns the source's own folder, and the one that holds its `solutions/` or the like.
fn places_of(source: &Path) -> Result<Vec<Place>> {
    let own = ProblemFolder::open(source.parent().unwrap_or(source))?;
    let source = own.root().join(source.file_name().unwrap_or_default());
    let is_source_folder = |folder: &&Path| {
        let name = folder.file_name().unwrap_or_default();
        SOURCE_FOLDERS.iter().any(|known| name.eq_ignore_ascii_case(known))
    };
    let source_folder = own.root().ancestors().take(MAX_SOURCE_DEPTH).find(is_source_folder);
    let above = source_folder.and_then(Path::parent).map(ProblemFolder::open).transpose()?;
    let folders = std::iter::once(own).chain(above);
    Ok(folders.map(|folder| Place { folder, source: source.clone() }).collect())
}

/// Returns the problem that is named after the source, or else the one that `folder` is, or else the
/// one that its `tests/` is.
fn find_problem(
    folder: &Path,
    source: &Path,
    entries: &[PathBuf],
    names: &SourceNames,
) -> Result<Option<FoundProblem>> {
    let is_yaml = |path: &Path| path.extension().is_some_and(|end| end == "yaml" || end == "yml");
    let text = |name: Option<&std::ffi::OsStr>| name.unwrap_or_default().display().to_string();
    for own_name in names.own() {
        let is_own = |name: String| name.to_lowercase() == own_name;
        let mut named: Vec<&PathBuf> = entries.iter().filter(|path| *path != source).collect();
        // Of `a.yaml` and `A.yaml`, the one with the source's spelling is taken.
        named.sort_by_key(|path| (!is_yaml(path), path.file_stem() != source.file_stem()));
        for path in named {
            if is_yaml(path) && is_own(text(path.file_stem())) && path.is_file() {
                return problem_of_file(path).map(Some);
            }
            if is_own(text(path.file_name()))
                && let Some(found) = FoundProblem::detect(path)
            {
                return Ok(Some(found));
            }
        }
    }
    let test_folders = entries.iter().filter(|path| is_test_folder_name(&text(path.file_name())));
    let mut folders = std::iter::once(folder).chain(test_folders.map(PathBuf::as_path));
    Ok(folders.find_map(FoundProblem::detect))
}

/// Removes the tests that nothing gives an answer to, such as a contestant's own `input.txt`. It
/// returns a note that names them, and fails if no test is left.
pub fn leave_out_unanswered_tests(problem: &mut Problem, source: &Path) -> Result<Option<String>> {
    if problem.reference.is_some() || !problem.needs_answers() {
        return Ok(None);
    }
    let (answered, unanswered): (Vec<Test>, Vec<Test>) =
        problem.tests.drain(..).partition(|test| test.answer.data().is_some());
    problem.tests = answered;
    if unanswered.is_empty() {
        return Ok(None);
    }
    let tests = name_tests(&unanswered);
    if problem.tests.is_empty() {
        let source = source.display();
        let message = format!("found no answer for the inputs of {source}: {tests}");
        return Err(Error::invalid(message).help(format!(
            "put each answer beside its input, as 1.out beside 1.in, or give --reference; \
             `ojudge exec {source} --input FILE` only shows the output"
        )));
    }
    Ok(Some(format!("left out {} without an answer: {tests}", count_of(unanswered.len(), "input"))))
}

/// Returns a note that says which tests `problem` has, and that they came from `origin`.
pub fn describe_tests(problem: &Problem, origin: &Path) -> String {
    let count = count_of(problem.tests.len(), "test");
    if !origin.is_dir() {
        return format!("took {count} from {}", origin.display());
    }
    format!("took {count} from {}: {}", origin.join("").display(), name_tests(&problem.tests))
}

fn name_tests(tests: &[Test]) -> String {
    let names: Vec<&str> = tests.iter().take(MAX_NAMED_TESTS).map(|test| &*test.name).collect();
    match tests.len() - names.len() {
        0 => names.join(", "),
        more => format!("{} and {more} more", names.join(", ")),
    }
}

fn no_tests_error(source: &Path, looked_in: &[String], remarks: &[String]) -> Error {
    let stem = source.file_stem().unwrap_or_default().display();
    let source = source.display();
    let mut message = format!(
        "found no tests for {source}\n\
         looked in {} for {stem}.yaml, problem.yaml, a file of cph in .cph/, and files such as \
         {stem}1.in or 1.in, also in {stem}/, test/ and tests/",
        looked_in.join(" and ")
    );
    for remark in remarks {
        message += &format!("\n{remark}");
    }
    Error::invalid(message).help(format!(
        "name the tests, as in `ojudge run PROBLEM {source}`, or run it without any, \
         as in `ojudge exec {source}`"
    ))
}
