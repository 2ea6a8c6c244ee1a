//! Reads the groups of a package in the later formats. Only a scoring problem has any: `sample`,
//! `secret`, and each folder below `secret` that has a settings file.

use super::data::DataFolder;
use super::package::IcpcPackage;
use super::score_scale::{has_output_validator, set_score_scale};
use crate::model::{Error, Result};
use crate::problem::{Group, Problem, ScoreScale, Scoring};
use crate::yaml::{Document, Field};

/// The points of the group `secret`, unless its settings say otherwise.
const DEFAULT_SECRET_POINTS: f64 = 100.0;

/// Adds the groups to `problem`, and puts its tests into them. Returns the best score, unless the
/// problem has no scores or they are unbounded.
pub fn read_groups(
    package: &IcpcPackage,
    data: &DataFolder,
    problem: &mut Problem,
) -> Result<Option<f64>> {
    if !package.metadata.is_scoring {
        set_score_scale(problem, data.all_tests.clone(), ScoreScale::Forbidden);
        return Ok(None);
    }
    for folder in &data.subfolders {
        if folder.name == "sample" {
            add_sample_group(folder, problem);
        } else {
            add_group(package, folder, None, problem)?;
        }
    }
    let top_groups = problem.groups.iter().filter(|group| group.parent.is_none());
    Ok(top_groups.map(|group| group.points).sum())
}

/// Adds the group of the samples, which has no points and no subgroups.
fn add_sample_group(folder: &DataFolder, problem: &mut Problem) {
    let index = problem.groups.len();
    problem.groups.push(Group { name: folder.name.clone(), points: Some(0.0), ..Group::default() });
    assign_tests(folder, index, ScoreScale::Unscored, problem);
}

/// Adds the group of `folder`, and the groups below it. `parent` is the index of the group above.
fn add_group(
    package: &IcpcPackage,
    folder: &DataFolder,
    parent: Option<usize>,
    problem: &mut Problem,
) -> Result<()> {
    let name = &folder.name;
    let no_settings = Document::parse_foreign(package.folder.root(), String::new())?;
    let settings = folder.settings_file.as_ref().unwrap_or(&no_settings).fields()?;
    let points = read_max_score(settings, parent)?;
    let scoring = read_aggregation(settings, parent)?;
    let needs = read_required_groups(settings, parent, &problem.groups)?;

    let parent_is_bounded = parent.is_some_and(|parent| problem.groups[parent].points.is_some());
    if points.is_none() && (scoring == Scoring::All || parent_is_bounded) {
        return Err(Error::invalid(format!("the group {name} needs a `max_score`")));
    }
    let index = problem.groups.len();
    let group = Group { name: name.clone(), parent, points, scoring, needs, ..Group::default() };
    problem.groups.push(group);

    // A group holds either subgroups or tests, and never both.
    let subgroups = folder.subfolders.iter().filter(|subfolder| subfolder.settings_file.is_some());
    let tests_in_subgroups: usize = subgroups.map(|subgroup| subgroup.all_tests.len()).sum();
    if tests_in_subgroups == folder.all_tests.len() {
        for subfolder in &folder.subfolders {
            add_group(package, subfolder, Some(index), problem)?;
        }
        return Ok(());
    }
    if tests_in_subgroups > 0 {
        return Err(Error::invalid(format!("data/{name} has both groups and tests outside them"))
            .help("a folder is a group if it has a test_group.yaml"));
    }
    if points.is_none() && !has_output_validator(problem) {
        let message = format!("the group {name} is unbounded, but no validator gives scores");
        return Err(Error::invalid(message));
    }
    let scale = match (scoring, points) {
        (Scoring::All, _) => ScoreScale::Forbidden,
        (_, None) => ScoreScale::Open { required: true, is_strict: true },
        (Scoring::Sum, Some(points)) => ScoreScale::UpTo(points / folder.all_tests.len() as f64),
        (_, Some(points)) => ScoreScale::UpTo(points),
    };
    assign_tests(folder, index, scale, problem);
    Ok(())
}

/// Puts all the tests in or below `folder` into the group at the index `group`.
fn assign_tests(folder: &DataFolder, group: usize, scale: ScoreScale, problem: &mut Problem) {
    for test in &mut problem.tests[folder.all_tests.clone()] {
        test.groups = vec![group];
    }
    set_score_scale(problem, folder.all_tests.clone(), scale);
}

/// Reads `max_score`, which drafts of the format call `scoring.score`. Returns `None` if the group
/// is unbounded.
fn read_max_score(settings: Field, parent: Option<usize>) -> Result<Option<f64>> {
    let field = settings.get("max_score").or(settings.get("scoring").get("score"));
    match field.text()? {
        None if parent.is_none() => Ok(Some(DEFAULT_SECRET_POINTS)),
        None | Some("unbounded") => Ok(None),
        Some(_) => field.parse(),
    }
}

/// Reads `score_aggregation`, which drafts of the format call `scoring.aggregation`.
fn read_aggregation(settings: Field, parent: Option<usize>) -> Result<Scoring> {
    let field = settings.get("score_aggregation").or(settings.get("scoring").get("aggregation"));
    let default = if parent.is_none() { "sum" } else { "pass-fail" };
    match field.text()?.unwrap_or(default) {
        "pass-fail" => Ok(Scoring::All),
        "sum" => Ok(Scoring::Sum),
        "min" => Ok(Scoring::Min),
        _ => Err(field.invalid("expected `pass-fail`, `sum` or `min`")),
    }
}

/// Reads `require_pass`, which drafts of the format put under `scoring`, and returns the indexes of
/// the groups that it names. Each must be among `earlier_groups`, and must not contain this group.
fn read_required_groups(
    settings: Field,
    parent: Option<usize>,
    earlier_groups: &[Group],
) -> Result<Vec<usize>> {
    let draft = settings.get("scoring");
    let field =
        settings.get("require_pass").or(draft.get("require_pass")).or(draft.get("require-pass"));
    let ancestors: Vec<usize> =
        std::iter::successors(parent, |&index| earlier_groups[index].parent).collect();
    let mut indexes = Vec::new();
    for name in field.words()? {
        match earlier_groups.iter().position(|group| group.name == name) {
            Some(index) if !ancestors.contains(&index) => indexes.push(index),
            // A package without samples may still require them.
            _ if name == "sample" => {}
            _ => return Err(field.invalid(format!("`{name}` is not an earlier group"))),
        }
    }
    Ok(indexes)
}
