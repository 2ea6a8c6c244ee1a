//! Reads the `groups` key, and connects tests to their groups.

use std::collections::{HashMap, HashSet};

use super::context::LoadContext;
use super::file::GroupEntry;
use crate::model::Result;
use crate::problem::{Group, GroupCondition, Problem, Test, order_by_needs};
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
        let condition = entry.condition.clone().map(|text| GroupCondition {
            text,
            span: context.document.span_of(list.item(index).key("where")),
        });
        groups.list.push(Group {
            condition,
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

/// Refuses a `where` that has no meaning under the problem's input format, or that no input meets.
pub fn require_usable_conditions(context: &LoadContext, problem: &Problem) -> Result<()> {
    for (index, group) in problem.groups.iter().enumerate() {
        if group.condition.is_some() && problem.input_format_for(&[index])?.is_none() {
            let node = context.node("groups").item(index).key("where");
            return Err(context
                .invalid(node, "`where` is about the fields of `input_format`, and there is none")
                .help("add one, such as `input_format: n:1..1e5`"));
        }
    }
    Ok(())
}

/// Makes each test's input be validated as a member of its groups.
pub fn validate_tests_in_their_groups(problem: &mut Problem) {
    for index in 0..problem.tests.len() {
        let test = &problem.tests[index];
        problem.tests[index].test_settings =
            problem.settings_in_groups(&test.test_settings, &test.groups);
    }
}
