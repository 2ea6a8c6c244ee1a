//! Collects the tests of a problem from the `tests` key and the `regressions` folder, and gives
//! them unique names.

use std::collections::{HashMap, HashSet};
use std::path::Path;

use super::context::LoadContext;
use super::file::TestEntry;
use super::groups::DeclaredGroups;
use super::test_entry::{DraftTest, expand_entry};
use super::test_files::TestDataReader;
use crate::model::{Diagnostic, Result};
use crate::problem::pairing::{has_answer_extension, test_name};
use crate::problem::regressions::{folder_of_group, group_folder_of};
use crate::problem::{Group, Test};

/// Returns the tests of `entries`, followed by those in the `regressions` folder, whose name starts
/// with `prefix`. `defaults` holds what the problem sets for every test.
pub fn read_tests(
    context: &LoadContext,
    data: TestDataReader,
    entries: &[TestEntry],
    groups: &DeclaredGroups,
    defaults: &Test,
    prefix: &str,
    warnings: &mut Vec<Diagnostic>,
) -> Result<Vec<Test>> {
    if entries.is_empty() {
        return Err(context
            .invalid(context.node("tests"), "the problem has no tests")
            .help("add one, such as `- {input: 1 2, output: 3}`"));
    }
    let mut drafts = Vec::new();
    for index in 0..entries.len() {
        drafts.extend(expand_entry(context, data, groups, defaults, entries, index)?);
    }
    if drafts.iter().all(|draft| draft.test.weight == Some(0.0)) {
        return Err(context.invalid(context.node("tests"), "every test has `points: 0`"));
    }
    let regressions = format!("{prefix}regressions");
    drafts.extend(read_regressions(context, data, groups, defaults, &regressions, warnings)?);
    assign_unique_names(context, drafts)
}

/// Returns a test for each input in the subfolder `name`. These tests carry no points, unless they
/// are in the folder of a group.
fn read_regressions<'a>(
    context: &LoadContext<'a>,
    data: TestDataReader,
    groups: &DeclaredGroups,
    defaults: &Test,
    name: &str,
    warnings: &mut Vec<Diagnostic>,
) -> Result<Vec<DraftTest<'a>>> {
    let mut drafts = Vec::new();
    for path in context.folder.files_under(name.as_ref(), usize::MAX)? {
        if path.file_stem().is_some_and(|stem| stem.eq_ignore_ascii_case("readme")) {
            continue;
        }
        if is_regression_input(&path) {
            let answer = data.answer_for(&path)?;
            let input = Some(data.file(&path)?);
            let mut test = Test { name: test_name(&path), input, answer, ..defaults.clone() };
            if let Some(folder) = group_folder_of(&path) {
                let is_its_group = |group: &Group| folder == folder_of_group(group).as_str();
                test.groups.extend(groups.list.iter().position(is_its_group));
                test.scored = !test.groups.is_empty();
                if !test.scored {
                    let message = format!(
                        "{} carries no points, as there is no group `{}`",
                        path.display(),
                        folder.display()
                    );
                    warnings.push(Diagnostic::new(message));
                }
            }
            drafts.push(DraftTest {
                test,
                fallback_name: Some(path.to_string_lossy().into_owned()),
                node: context.node("tests"),
            });
        } else if !has_answer_extension(&path) && path.extension() != Some("md".as_ref()) {
            let message =
                format!("{} is not a test, as its name does not end in .in", path.display());
            warnings.push(Diagnostic::new(message));
        }
    }
    Ok(drafts)
}

fn is_regression_input(path: &Path) -> bool {
    path.extension().is_none_or(|extension| {
        extension.eq_ignore_ascii_case("in") || extension.eq_ignore_ascii_case("txt")
    })
}

/// Gives tests that share a name their fallback names, and refuses any names that still clash.
fn assign_unique_names(context: &LoadContext, drafts: Vec<DraftTest>) -> Result<Vec<Test>> {
    let mut name_counts: HashMap<String, usize> = HashMap::new();
    for draft in &drafts {
        *name_counts.entry(draft.test.name.clone()).or_default() += 1;
    }
    let mut taken_names = HashSet::new();
    let mut tests = Vec::new();
    for DraftTest { mut test, fallback_name, node } in drafts {
        if name_counts[&test.name] > 1
            && let Some(fallback_name) = fallback_name
        {
            test.name = fallback_name;
        }
        if !taken_names.insert(test.name.clone()) {
            return Err(context
                .invalid(node.key("name"), format!("two tests are named `{}`", test.name))
                .help("rename one; a test with no name is named by its position"));
        }
        tests.push(test);
    }
    Ok(tests)
}
