//! Reads the `groups` key, and connects tests to their groups.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use super::context::LoadContext;
use super::file::GroupEntry;
use crate::model::Result;
use crate::problem::{Group, Test, order_by_needs};
use crate::yaml::{Node, OneOrMany};

/// The groups of a problem, which can be found by name.
#[derive(Default)]
pub struct DeclaredGroups {
    pub list: Vec<Group>,
    index_by_name: HashMap<String, usize>,
}

pub fn read_groups(context: &LoadContext, entries: &[GroupEntry]) -> Result<DeclaredGroups> {
    let list = context.node("groups");
    let mut groups = DeclaredGroups::default();
    for (index, entry) in entries.iter().enumerate() {
        if groups.index_by_name.insert(entry.name.clone(), index).is_some() {
            let message = format!("two groups are named `{}`", entry.name);
            return Err(context.invalid(list.item(index).key("name"), message));
        }
        groups.list.push(Group {
            name: entry.name.clone(),
            points: Some(entry.points.map_or(0.0, |points| points.0)),
            scoring: entry.scoring.unwrap_or_default().0,
            ..Group::default()
        });
    }
    // A group may need one that is declared after it, so the names are resolved in a second pass.
    for (index, entry) in entries.iter().enumerate() {
        let node = list.item(index).key("needs");
        groups.list[index].needs = group_indexes(context, &groups, entry.needs.as_ref(), node)?;
    }
    if let Some(index) = first_group_blocked_by_cycle(&groups.list) {
        let node = list.item(index).key("needs");
        return Err(context.invalid(node, "these `needs` lead round in a circle"));
    }
    Ok(groups)
}

/// Returns the index of the first group that is in a cycle of `needs`, or that depends on one.
fn first_group_blocked_by_cycle(groups: &[Group]) -> Option<usize> {
    let ordered: HashSet<usize> = order_by_needs(groups).into_iter().collect();
    (0..groups.len()).find(|index| !ordered.contains(index))
}

/// Returns the index in `groups` of each of `names`, which are written at `node`.
pub fn group_indexes(
    context: &LoadContext,
    groups: &DeclaredGroups,
    names: Option<&OneOrMany<String>>,
    node: &Node,
) -> Result<Vec<usize>> {
    let Some(OneOrMany(names)) = names else { return Ok(Vec::new()) };
    let mut indexes = Vec::new();
    for (position, name) in names.iter().enumerate() {
        let Some(&index) = groups.index_by_name.get(name) else {
            let known_names = groups.list.iter().map(|group| group.name.as_str());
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
    let with_tests: HashSet<&usize> = tests.iter().flat_map(|test| &test.groups).collect();
    for (index, Group { name, .. }) in groups.iter().enumerate() {
        if !with_tests.contains(&index) {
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
        Arc::make_mut(&mut test.test_settings).validations = Some(validations);
    }
}
