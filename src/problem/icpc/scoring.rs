//! Decides whether a package is scored by the legacy rules or by those of the later formats. The
//! version alone does not tell, because drafts of the later formats still had the legacy keys.

use super::data::DataFolder;
use super::package::IcpcPackage;
use super::{groups, legacy_groups};
use crate::model::{Error, Result};
use crate::problem::Problem;
use crate::problem::group::require_few_groups;

/// The keys of a folder's settings that belong to the legacy rules.
const LEGACY_KEYS: [&str; 6] =
    ["on_reject", "grading", "grader_flags", "accept_score", "reject_score", "range"];
/// The keys of a folder's settings that belong to the later rules.
const LATER_KEYS: [&str; 4] = ["max_score", "score_aggregation", "require_pass", "scoring"];

/// Adds the groups to `problem`, and puts its tests into them. Returns the best score that a
/// submission can get, if the problem has scores and that one is known.
pub fn read_scoring(
    package: &IcpcPackage,
    data: &DataFolder,
    problem: &mut Problem,
) -> Result<Option<f64>> {
    let metadata = &package.metadata;
    let legacy_key = find_key(data, &LEGACY_KEYS);
    if metadata.is_scoring
        && let Some(later_key) = find_key(data, &LATER_KEYS)
    {
        if metadata.is_legacy {
            let message = format!("a group has `{later_key}`, which the legacy format has not");
            return Err(Error::invalid(message)
                .help("state the package's `problem_format_version` in problem.yaml"));
        }
        if let Some(legacy_key) = legacy_key {
            return Err(Error::invalid(format!(
                "the groups have both `{legacy_key}` and `{later_key}`, \
                 which belong to two ways of scoring"
            )));
        }
    }
    let best_score = if metadata.is_legacy || legacy_key.is_some() {
        legacy_groups::read_groups(metadata, data, problem)?
    } else {
        groups::read_groups(package, data, problem)?
    };
    require_few_groups(&problem.groups)?;
    Ok(best_score)
}

/// Returns the first of `keys` that occurs in the settings of `folder` or of a folder below it.
fn find_key<'a>(folder: &'a DataFolder, keys: &[&str]) -> Option<&'a str> {
    if let Some(document) = &folder.settings_file {
        for (key, _) in document.root.entries() {
            if keys.contains(&key.as_str()) {
                return Some(key);
            }
        }
    }
    folder.subfolders.iter().find_map(|subfolder| find_key(subfolder, keys))
}
