//! Collects a contest's problems and gives them their labels.

use std::path::Path;

use super::contents::{ContestFile, ListedProblem};
use super::names::{Label, check_id};
use crate::model::{Diagnostic, Error, Result, name_key};
use crate::problem::{
    FoundProblem, ProblemFinder, find_contest_files, has_loose_tests, natural_order,
    unreadable_folders,
};
use crate::storage::is_junk_name;
use crate::yaml::Field;

const MAX_PROBLEMS: usize = 1000;

/// Adds the problems that one entry of a list leads to. `name` and `label` are that entry's fields.
pub fn add_entry(
    file: &mut ContestFile,
    mut found: Vec<FoundProblem>,
    name: Field,
    label: Field,
) -> Result<()> {
    if found.len() > 1 && label.is_present() {
        let cause = format!("it is for one problem, and this entry leads to {}", found.len());
        return Err(label.invalid(cause));
    }
    sort_naturally(&mut found);
    for problem in found {
        check_name(file, &problem).map_err(|error| error.at_span(&name.span()))?;
        add(file, problem, label.parse()?)
            .map_err(|error| error.at_span(&label.or(name).span()))?;
    }
    Ok(())
}

/// Adds the problems in and below the contest's own folder, for a contest that has no list.
pub fn add_folder(file: &mut ContestFile, folder: &Path, finder: &ProblemFinder) -> Result<()> {
    // A problem in such a folder would be missed, and those after it would get other labels.
    if let Some((_, error)) = unreadable_folders(folder).into_iter().next() {
        return Err(error);
    }
    let mut found = finder.find_below(folder);
    warn_of_loose_tests(file, folder, &found);
    for other_file in find_contest_files(folder) {
        let inner_folder = other_file.parent().filter(|inner| *inner != folder);
        found.retain(|problem| !inner_folder.is_some_and(|inner| problem.is_below(inner)));
    }
    if found.is_empty() {
        return Err(Error::invalid("the contest has no problems").help(
            "put folders with a problem.yaml beside this file, or name the problems in `problems`",
        ));
    }
    sort_naturally(&mut found);
    for problem in found {
        check_name(file, &problem)?;
        add(file, problem, None)?;
    }
    Ok(())
}

fn warn_of_loose_tests(file: &mut ContestFile, folder: &Path, found: &[FoundProblem]) {
    // In a contest of one problem, the subfolders may be that problem's own.
    if found.iter().any(|problem| Path::new(&problem.display_path().to_string()) == folder) {
        return;
    }
    let mut children: Vec<_> = folder.read_dir().into_iter().flatten().flatten().collect();
    children.sort_by_key(|child| child.file_name());
    for child in children {
        let (path, name) = (child.path(), child.file_name().to_string_lossy().into_owned());
        let is_unused = !is_junk_name(&name) && !found.iter().any(|found| found.is_below(&path));
        if is_unused && path.is_dir() && has_loose_tests(&path) {
            file.warnings.push(Diagnostic::new(format!(
                "`{name}` has tests but no problem.yaml, so it is left out unless `problems` names it"
            )));
        }
    }
}

fn sort_naturally(found: &mut [FoundProblem]) {
    // The problems in one zip all have its path, so their ids decide.
    let key = |problem: &FoundProblem| {
        format!("{}/{}", problem.display_path(), problem.id).to_lowercase().replace('/', "\0")
    };
    found.sort_by(|a, b| natural_order(key(a).as_bytes(), key(b).as_bytes()));
}

fn check_name(file: &ContestFile, problem: &FoundProblem) -> Result<()> {
    let name = &problem.id;
    check_id(name).map_err(|cause| {
        Error::invalid(format!("the name of the problem `{name}` {cause}")).help("rename it")
    })?;
    let key = name_key(name);
    let mut earlier = file.problems.iter().map(|listed| &listed.found);
    let Some(other) = earlier.find(|other| name_key(&other.id) == key) else { return Ok(()) };
    if other.is_same_as(problem) {
        return Err(Error::invalid(format!("the problem `{name}` is listed twice")));
    }
    let (first, second) = (other.display_path(), problem.display_path());
    let but_for_case = if other.id == *name { "" } else { ", apart from case" };
    Err(Error::invalid(format!("{first} and {second} have the same name{but_for_case}"))
        .help("rename one of them"))
}

fn add(file: &mut ContestFile, found: FoundProblem, stated_label: Option<Label>) -> Result<()> {
    if file.problems.len() == MAX_PROBLEMS {
        return Err(Error::invalid(format!("a contest has at most {MAX_PROBLEMS} problems")));
    }
    let Label(label) = stated_label.unwrap_or_else(|| Label::at_position(file.problems.len()));
    let key = name_key(&label);
    if let Some(other) = file.problems.iter().find(|other| name_key(&other.label) == key) {
        let (first, second) = (&other.found.id, &found.id);
        return Err(Error::invalid(format!("both `{first}` and `{second}` have the label {label}"))
            .help("labels must differ in more than case; a problem with none gets the letter of its position"));
    }
    file.problems.push(ListedProblem { found, label });
    Ok(())
}
