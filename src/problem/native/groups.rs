//! The `groups` key.

use super::Loader;
use super::file::GroupEntry;
use crate::model::Result;
use crate::problem::{Group, Test};
use crate::yaml::{Node, OneOrMany};

impl Loader<'_> {
    pub(super) fn read_groups(&mut self, entries: Vec<GroupEntry>) -> Result<()> {
        let list = self.document.root.key("groups");
        for (index, entry) in entries.iter().enumerate() {
            if self.groups.iter().any(|group| group.name == entry.name) {
                return Err(self.document.invalid(
                    list.item(index).key("name"),
                    format!("two groups are named `{}`", entry.name),
                ));
            }
            self.groups.push(Group {
                name: entry.name.clone(),
                points: Some(entry.points.map_or(0.0, |points| points.0)),
                scoring: entry.scoring.unwrap_or_default().0,
                ..Group::default()
            });
        }
        for (index, entry) in entries.into_iter().enumerate() {
            self.groups[index].needs =
                self.group_indexes(entry.needs, list.item(index).key("needs"))?;
        }
        // Whatever cannot be put after all that it needs is in a cycle, or behind one.
        let mut ordered = vec![false; self.groups.len()];
        let is_ready = |index: &usize, ordered: &[bool]| {
            !ordered[*index] && self.groups[*index].needs.iter().all(|&need| ordered[need])
        };
        while let Some(ready) = (0..ordered.len()).find(|index| is_ready(index, &ordered)) {
            ordered[ready] = true;
        }
        match ordered.iter().position(|&is_ordered| !is_ordered) {
            Some(stuck) => Err(self
                .document
                .invalid(list.item(stuck).key("needs"), "these `needs` lead round in a circle")),
            None => Ok(()),
        }
    }

    pub(super) fn group_indexes(
        &self,
        names: Option<OneOrMany<String>>,
        node: &Node,
    ) -> Result<Vec<usize>> {
        let known = || self.groups.iter().map(|group| group.name.as_str());
        let find = |(index, name): (usize, String)| {
            known().position(|known| known == name).ok_or_else(|| {
                let error =
                    self.document.invalid(node.item(index), format!("there is no group `{name}`"));
                error.suggest(&name, known(), "declare it under `groups`")
            })
        };
        names.into_iter().flat_map(|names| names.0).enumerate().map(find).collect()
    }

    /// A group with no tests would be free points.
    pub(super) fn require_tests_in_groups(&self, tests: &[Test]) -> Result<()> {
        let is_empty = |index: &usize| tests.iter().all(|test| !test.groups.contains(index));
        (0..self.groups.len()).find(is_empty).map_or(Ok(()), |index| {
            let (node, name) =
                (self.document.root.key("groups").item(index), &self.groups[index].name);
            Err(self
                .document
                .invalid(node, format!("the group `{name}` has no tests"))
                .help(format!("add `group: {name}` to a test")))
        })
    }
}
