//! Reads the `groups` key, and connects tests to their groups.

use std::sync::Arc;

use super::context::LoadContext;
use super::file::GroupEntry;
use crate::model::Result;
use crate::problem::{Group, Test, TestSettings};
use crate::yaml::{Node, OneOrMany};

pub fn read_groups(context: &LoadContext, entries: &[GroupEntry]) -> Result<Vec<Group>> {
    let list = context.node("groups");
    let mut groups: Vec<Group> = Vec::new();
    for (index, entry) in entries.iter().enumerate() {
        if groups.iter().any(|group| group.name == entry.name) {
            let message = format!("two groups are named `{}`", entry.name);
            return Err(context.invalid(list.item(index).key("name"), message));
        }
        groups.push(Group {
            name: entry.name.clone(),
            points: Some(entry.points.map_or(0.0, |points| points.0)),
            scoring: entry.scoring.unwrap_or_default().0,
            ..Group::default()
        });
    }
    // A group may need one that is declared after it, so the names are resolved in a second pass.
    for (index, entry) in entries.iter().enumerate() {
        let node = list.item(index).key("needs");
        groups[index].needs = group_indexes(context, &groups, entry.needs.as_ref(), node)?;
    }
    if let Some(index) = first_group_blocked_by_cycle(&groups) {
        let node = list.item(index).key("needs");
        return Err(context.invalid(node, "these `needs` lead round in a circle"));
    }
    Ok(groups)
}

/// Returns the index of the first group that is in a cycle of `needs`, or that depends on one.
/// These are the groups that a topological sort cannot place.
fn first_group_blocked_by_cycle(groups: &[Group]) -> Option<usize> {
    let mut is_placed = vec![false; groups.len()];
    loop {
        let ready = (0..groups.len()).find(|&index| {
            !is_placed[index] && groups[index].needs.iter().all(|&need| is_placed[need])
        });
        match ready {
            Some(index) => is_placed[index] = true,
            None => return is_placed.iter().position(|&placed| !placed),
        }
    }
}

/// Returns the index in `groups` of each of `names`, which are written at `node`.
pub fn group_indexes(
    context: &LoadContext,
    groups: &[Group],
    names: Option<&OneOrMany<String>>,
    node: &Node,
) -> Result<Vec<usize>> {
    let Some(OneOrMany(names)) = names else { return Ok(Vec::new()) };
    let mut indexes = Vec::new();
    for (position, name) in names.iter().enumerate() {
        let Some(index) = groups.iter().position(|group| group.name == *name) else {
            let known_names = groups.iter().map(|group| group.name.as_str());
            return Err(context
                .invalid(node.item(position), format!("there is no group `{name}`"))
                .suggest(name, known_names, "declare it under `groups`"));
        };
        indexes.push(index);
    }
    Ok(indexes)
}

/// Refuses a group without tests, because every submission would get its points.
pub fn require_tests_in_every_group(
    context: &LoadContext,
    groups: &[Group],
    tests: &[Test],
) -> Result<()> {
    for (index, Group { name, .. }) in groups.iter().enumerate() {
        if !tests.iter().any(|test| test.groups.contains(&index)) {
            let node = context.node("groups").item(index);
            return Err(context
                .invalid(node, format!("the group `{name}` has no tests"))
                .help(format!("add `group: {name}` to a test")));
        }
    }
    Ok(())
}

/// Makes the validator run once for each group of a test, with the `--group NAME` that testlib
/// validators take.
pub fn pass_groups_to_validator(groups: &[Group], tests: &mut [Test]) {
    // A native problem has only one validator.
    let validator_index = 0;
    for test in tests.iter_mut().filter(|test| !test.groups.is_empty()) {
        let mut validations = Vec::new();
        for &group in &test.groups {
            let arguments = vec!["--group".into(), groups[group].name.clone()];
            validations.push((validator_index, arguments));
        }
        test.test_settings =
            Arc::new(TestSettings { validations: Some(validations), ..TestSettings::default() });
    }
}
