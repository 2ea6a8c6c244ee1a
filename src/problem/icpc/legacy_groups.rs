//! Reads the groups of a package that is scored by the legacy rules.
//!
//! Every folder is a group, including `data/` itself, whose result is that of the submission. A
//! grader combines the results of a group's members. The format's default grader is expressed in
//! the fields of `Group`, and a custom grader is a program of the package.

use super::data::DataFolder;
use super::metadata::{Metadata, read_score, test_points_or_default};
use super::score_scale::set_score_scale;
use super::settings::InheritedSettings;
use crate::model::{Error, Result};
use crate::problem::{Group, Problem, ScoreScale, Scoring, VerdictRule};

/// The index of the group of `data/`, which is added first.
const ROOT_GROUP: usize = 0;

/// The lowest and the highest score that a group may have, which are infinite unless stated.
struct ScoreRange {
    lowest: f64,
    highest: f64,
}

/// Adds the groups to `problem`, and puts its tests into them. Returns the best score, if the
/// problem has scores and that one is known.
pub fn read_groups(
    metadata: &Metadata,
    data: &DataFolder,
    problem: &mut Problem,
) -> Result<Option<f64>> {
    let scale = score_scale(metadata);
    set_score_scale(problem, data.all_tests.clone(), scale);
    let range = add_group(metadata, data, &InheritedSettings::default(), None, problem)?;
    problem.root_group = Some(ROOT_GROUP);
    if !metadata.is_scoring {
        simplify_pass_fail_groups(problem);
        return Ok(None);
    }
    if metadata.lower_score_is_better {
        return Ok(if_finite(range.lowest));
    }
    Ok(if_finite(range.highest).or(problem.groups[ROOT_GROUP].points))
}

/// Returns what a score from the output validator means, which is the same for all tests.
fn score_scale(metadata: &Metadata) -> ScoreScale {
    if metadata.is_legacy && metadata.validator_gives_scores {
        ScoreScale::Open { required: true, is_strict: false }
    } else if !metadata.is_legacy && metadata.is_scoring {
        ScoreScale::Open { required: false, is_strict: true }
    } else {
        ScoreScale::Forbidden
    }
}

/// Adapts the groups to a problem without scores. If they cannot affect whether a submission
/// passes, they are removed. Otherwise the root group gives 100 points or none.
fn simplify_pass_fail_groups(problem: &mut Problem) {
    if problem.groups.iter().all(fails_with_first_failure) {
        problem.groups.clear();
        problem.root_group = None;
        for test in &mut problem.tests {
            test.groups.clear();
        }
        return;
    }
    for group in &mut problem.groups {
        group.scoring = Scoring::All;
        group.points = Some(if group.parent.is_none() { 100.0 } else { 0.0 });
    }
}

/// Returns whether a group simply takes the verdict of its first member that fails.
fn fails_with_first_failure(group: &Group) -> bool {
    group.stops_at_failure
        && group.verdict_rule != VerdictRule::AlwaysAccepted
        && !group.passes_on_any
        && !group.counts_last_only
        && group.grader_arguments.is_none()
}

/// Adds the group of `folder`, and the groups below it. `parent` is the index of the group above.
/// Returns the range of scores that the group's settings state.
fn add_group(
    metadata: &Metadata,
    folder: &DataFolder,
    inherited: &InheritedSettings,
    parent: Option<usize>,
    problem: &mut Problem,
) -> Result<ScoreRange> {
    let settings = inherited.overridden_by(folder.settings_file.as_ref())?;
    let mut group = read_group_settings(metadata, &settings, parent, problem)?;
    group.name = if parent.is_none() { "data".into() } else { folder.name.clone() };
    let test_maximum = max_test_score(metadata, &group, problem);
    let index = problem.groups.len();
    problem.groups.push(group);

    let mut member_maximums = Vec::new();
    for &test in &folder.own_tests {
        problem.tests[test].groups = vec![index];
        member_maximums.push(test_maximum);
    }
    for subfolder in &folder.subfolders {
        let subgroup = problem.groups.len();
        add_group(metadata, subfolder, &settings, Some(index), problem)?;
        member_maximums.push(problem.groups[subgroup].points);
    }

    let range = read_range(&settings)?;
    let group = &mut problem.groups[index];
    // A range is often inherited or generous, so what the members can reach is the better bound.
    group.points = match max_group_score(group, &member_maximums) {
        Some(reachable) => Some(reachable.min(range.highest)),
        None => if_finite(range.highest),
    };
    Ok(range)
}

/// Returns the highest score of a test in `group`, or `None` if the output validator decides it.
fn max_test_score(metadata: &Metadata, group: &Group, problem: &Problem) -> Option<f64> {
    if let ScoreScale::Open { required, .. } = score_scale(metadata)
        && (required || !problem.checker.programs().is_empty())
    {
        return None;
    }
    group.test_points.map(|points| points.accepted.max(points.rejected))
}

/// Returns the highest score of `group`, given that of each of its members. Returns `None` if a
/// member that counts has no known maximum, or if a custom grader decides the score.
fn max_group_score(group: &Group, member_maximums: &[Option<f64>]) -> Option<f64> {
    if group.grader_arguments.is_some() {
        return None;
    }
    let first_counted = if group.counts_last_only { member_maximums.len() - 1 } else { 0 };
    let maximums: Option<Vec<f64>> = member_maximums[first_counted..].iter().copied().collect();
    Some(group.scoring.combine(&maximums?))
}

fn if_finite(score: f64) -> Option<f64> {
    score.is_finite().then_some(score)
}

fn read_range(settings: &InheritedSettings) -> Result<ScoreRange> {
    let Some(field) = settings.get("range") else {
        return Ok(ScoreRange { lowest: f64::NEG_INFINITY, highest: f64::INFINITY });
    };
    let bounds: Option<Vec<f64>> = field.words()?.iter().map(|word| word.parse().ok()).collect();
    match bounds.as_deref() {
        Some(&[lowest, highest]) if lowest <= highest => Ok(ScoreRange { lowest, highest }),
        _ => Err(field.invalid("expected the lowest score and the highest, such as `0 100`")),
    }
}

/// Returns a group that is graded as `settings` say. It has no name and no points yet.
fn read_group_settings(
    metadata: &Metadata,
    settings: &InheritedSettings,
    parent: Option<usize>,
    problem: &mut Problem,
) -> Result<Group> {
    let accepted = read_inherited_score(settings, "accept_score")?;
    let rejected = read_inherited_score(settings, "reject_score")?;
    let test_points = test_points_or_default(accepted, rejected);
    let on_reject = read_choice(settings, "on_reject", "break", "continue")?;
    let mut group = Group {
        parent,
        scoring: Scoring::Sum,
        verdict_rule: VerdictRule::WorstFailure,
        stops_at_failure: metadata.stops_at_failure.unwrap_or(on_reject == "break"),
        test_points: Some(metadata.test_points.unwrap_or(test_points)),
        ..Group::default()
    };
    let flags = settings.words("grader_flags")?;
    if read_choice(settings, "grading", "default", "custom")? == "custom" {
        if problem.grader.is_none() {
            let message = "a group has `grading: custom`, but graders/ has no program";
            return Err(Error::invalid(message));
        }
        group.grader_arguments = Some(flags);
    } else {
        for flag in flags {
            apply_default_grader_flag(&flag, &mut group, &mut problem.verify_warnings);
        }
    }
    Ok(group)
}

fn read_inherited_score(settings: &InheritedSettings, key: &'static str) -> Result<Option<f64>> {
    match settings.get(key) {
        Some(field) => read_score(field),
        None => Ok(None),
    }
}

/// Reads a key whose value is one of the two words `default` and `other`.
fn read_choice<'a>(
    settings: &InheritedSettings<'a>,
    key: &'a str,
    default: &'a str,
    other: &str,
) -> Result<&'a str> {
    let Some(field) = settings.get(key) else { return Ok(default) };
    match field.text()? {
        Some(word) if word == default || word == other => Ok(word),
        _ => Err(field.invalid(format!("expected `{default}` or `{other}`"))),
    }
}

fn apply_default_grader_flag(flag: &str, group: &mut Group, verify_warnings: &mut Vec<String>) {
    match flag {
        "worst_error" | "no_errors" => group.verdict_rule = VerdictRule::WorstFailure,
        "first_error" => group.verdict_rule = VerdictRule::FirstFailure,
        "always_accept" => group.verdict_rule = VerdictRule::AlwaysAccepted,
        "sum" => group.scoring = Scoring::Sum,
        "avg" => group.scoring = Scoring::Average,
        "min" => group.scoring = Scoring::Min,
        "max" => group.scoring = Scoring::Max,
        "accept_if_any_accepted" => group.passes_on_any = true,
        // This flag applies only to the root group, whose last member is `secret`.
        "ignore_sample" => group.counts_last_only = group.parent.is_none(),
        // The format's own grader ignores unknown flags too, so they are not an error.
        _ => {
            let warning = format!("the default grader ignores the flag `{flag}`");
            if !verify_warnings.contains(&warning) {
                verify_warnings.push(warning);
            }
        }
    }
}
