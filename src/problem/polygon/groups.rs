//! Reads the groups of a testset, with their points and their dependencies.

use super::xml::XmlElement;
use crate::model::Result;
use crate::problem::group::require_few_groups;
use crate::problem::{Group, Scoring, Test};

/// The name of the group that holds the tests which name no group.
const UNGROUPED: &str = "ungrouped";

/// Returns the groups that the tests name, and puts each test into its group. `test_elements` has
/// the `<test>` of each of `tests`. A problem in which nothing carries points gets no groups.
pub fn read_groups(
    testset: XmlElement,
    test_elements: &[XmlElement],
    tests: &mut [Test],
    points_are_percent: bool,
) -> Result<Vec<Group>> {
    let declarations = testset.find_all(&["groups", "group"]);
    let mut groups: Vec<Group> = Vec::new();
    for (element, test) in test_elements.iter().zip(tests.iter_mut()) {
        let name = element.attribute("group").unwrap_or(UNGROUPED);
        let index = match groups.iter().position(|group| group.name == name) {
            Some(index) => index,
            None => {
                let scoring = read_scoring(find_named(&declarations, name), points_are_percent)?;
                groups.push(Group { name: name.into(), scoring, ..Group::default() });
                require_few_groups(&groups)?;
                groups.len() - 1
            }
        };
        let group = &mut groups[index];
        let test_points = test.points.unwrap_or(0.0);
        *group.points.get_or_insert(0.0) += test_points;
        test.groups = vec![index];
        // A test keeps points of its own only in a group that adds them up.
        test.points = if group.scoring == Scoring::Sum { Some(test_points) } else { None };
    }

    for index in 0..groups.len() {
        let group = &mut groups[index];
        let Some(declaration) = find_named(&declarations, &group.name) else { continue };
        // A group is worth the sum of its tests. Its own figure counts only if they have no points.
        if group.points == Some(0.0) && group.scoring != Scoring::Sum {
            group.points = Some(declaration.number_attribute("points")?.unwrap_or(0.0));
        }
        for dependency in declaration.find_all(&["dependencies", "dependency"]) {
            if let Some(needed) = read_dependency(dependency, index, &groups, &declarations)? {
                groups[index].needs.push(needed);
            }
        }
    }

    if groups.iter().all(|group| group.points == Some(0.0)) {
        for test in tests {
            test.groups.clear();
        }
        return Ok(Vec::new());
    }
    Ok(groups)
}

fn find_named<'a>(declarations: &[XmlElement<'a>], name: &str) -> Option<XmlElement<'a>> {
    declarations.iter().find(|group| group.attribute("name") == Some(name)).copied()
}

/// Reads the points policy of a `<group>`. A group that is not declared adds up its tests.
fn read_scoring(declaration: Option<XmlElement>, points_are_percent: bool) -> Result<Scoring> {
    let Some(declaration) = declaration else { return Ok(Scoring::Sum) };
    match declaration.attribute("points-policy") {
        None | Some("each-test") => Ok(Scoring::Sum),
        Some("complete-group") if points_are_percent => Ok(Scoring::Min),
        Some("complete-group") => Ok(Scoring::All),
        Some(other) => Err(declaration.invalid(format!("the policy `{other}` is not supported"))),
    }
}

/// Returns the index of the group that a `<dependency>` of the group at `dependent` names. Returns
/// `None` if the named group is declared but has no tests, as nothing in it can fail.
fn read_dependency(
    dependency: XmlElement,
    dependent: usize,
    groups: &[Group],
    declarations: &[XmlElement],
) -> Result<Option<usize>> {
    let name = dependency.require_attribute("group")?;
    match groups.iter().position(|group| group.name == name) {
        Some(needed) if is_reachable(groups, needed, dependent) => {
            Err(dependency.invalid("these dependencies lead round in a circle"))
        }
        Some(needed) => Ok(Some(needed)),
        None if find_named(declarations, name).is_some() => Ok(None),
        None => Err(dependency.invalid(format!("there is no group `{name}`"))),
    }
}

/// Returns whether the group `from` is the group `to`, or needs it directly or indirectly.
fn is_reachable(groups: &[Group], from: usize, to: usize) -> bool {
    let mut visited = vec![false; groups.len()];
    let mut pending = vec![from];
    while let Some(group) = pending.pop() {
        if !visited[group] {
            visited[group] = true;
            pending.extend(&groups[group].needs);
        }
    }
    visited[to]
}
