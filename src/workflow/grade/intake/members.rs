//! Finds the files that go with the main one of a program.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::path::Path;

use super::part::{Kind, Part};
use crate::program::{Language, has_extension};

/// What a build may need beside its sources.
pub const PROJECT_FILES: [&str; 2] = ["go.mod", "package.json"];

struct Gathering<'a> {
    parts: &'a [Part<'a>],
    language: &'a Language,
    /// Indexes into `parts`. The first is the main file.
    members: Vec<usize>,
}

/// The file `main` and the files that go with it, and how many of them it leads to by their names.
pub fn gather(parts: &[Part], main: usize, candidates: &[usize]) -> (Vec<usize>, usize) {
    let Kind::Source(language) = parts[main].kind else { return (vec![main], 1) };
    let (problem, home) = (parts[main].problem, parts[main].folder());
    let mut gathering = Gathering { parts, language, members: vec![main] };
    // Of two copies, the later one is taken.
    let mut order: Vec<usize> = (0..parts.len()).collect();
    order.sort_by_key(|&index| Reverse(parts[index].recency()));
    for &index in &order {
        if PROJECT_FILES.contains(&parts[index].name()) && home.starts_with(parts[index].folder()) {
            gathering.add(index);
        }
    }
    gathering.follow_from(0);
    let needed = gathering.members.len();
    for index in order.into_iter().filter(|index| !candidates.contains(index)) {
        let part = &parts[index];
        let is_at_home = part.problem == problem && part.folder().starts_with(home);
        if part.is_in(language) && (is_at_home || gathering.may_be_linked(part)) {
            gathering.add(index);
        }
    }
    gathering.follow_from(needed);
    (gathering.members, needed)
}

impl Gathering<'_> {
    fn add(&mut self, index: usize) {
        let part = &self.parts[index];
        let is_there = |&member: &usize| self.parts[member].is_copy_of(part);
        if !part.owned.is_named_for_owner && !self.members.iter().any(is_there) {
            self.members.push(index);
        }
    }

    /// A compiled source can be needed though nothing names it: it lies beside the main file, or in
    /// the same project, or defines what a header declares.
    fn may_be_linked(&self, part: &Part) -> bool {
        let (main, members) =
            (&self.parts[self.members[0]], || self.members.iter().map(|&index| &self.parts[index]));
        let is_in_project = |member: &Part| {
            PROJECT_FILES.contains(&member.name()) && part.folder().starts_with(member.folder())
        };
        let is_shared_header = |index: usize| {
            self.members.contains(&index) && matches!(self.parts[index].kind, Kind::Support)
        };
        let mut included = part.outline.imports.iter().flat_map(|name| self.meant(part, name));
        !self.language.starts_from_one_file()
            && !part.has_main_function()
            && !part.is_a_draft()
            && !part.is_named_as_test()
            && part.problem.is_none_or(|own| Some(own) == main.problem)
            && (part.folder() == main.folder()
                || members().any(is_in_project)
                || included.any(is_shared_header))
    }

    /// Adds what the members from `next` on name, and so on.
    fn follow_from(&mut self, mut next: usize) {
        while let Some(&member) = self.members.get(next) {
            let from = &self.parts[member];
            let is_named = |part: &&Part| from.outline.words.contains(part.base_name());
            let classes = self.parts.iter().filter(|_| self.language.class_files).filter(is_named);
            let classes: Vec<_> = classes.map(|part| vec![part.base_name().to_owned()]).collect();
            for reference in from.outline.imports.iter().chain(&classes) {
                self.meant(from, reference).into_iter().for_each(|index| self.add(index));
            }
            next += 1;
        }
    }

    /// The nearest file of each extension that fits: `util.h` stands for `util.c` too.
    fn meant(&self, from: &Part, reference: &[String]) -> Vec<usize> {
        let language = self.language;
        let least = if language.is_interpreted() { reference.len().max(1) } else { 1 };
        let mut fitting: Vec<_> = (0..self.parts.len())
            .filter(|&index| self.can_join(&self.parts[index]))
            .map(|index| (self.parts[index].fit_to(reference, !language.headers.is_empty()), index))
            .filter(|&(fit, _)| fit >= least)
            .collect();
        fitting.sort_by_key(|&(fit, index)| {
            (fit, Reverse(from.distance_to(&self.parts[index])), self.parts[index].recency())
        });
        let best: BTreeMap<_, _> = fitting
            .into_iter()
            .map(|(_, index)| (Path::new(self.parts[index].name()).extension(), index))
            .collect();
        best.into_values().collect()
    }

    fn can_join(&self, part: &Part) -> bool {
        let language = self.language;
        let allows_many_mains = language.starts_from_one_file() || language.class_files;
        match part.kind {
            Kind::Support => has_extension(part.name().as_ref(), &language.headers),
            _ => part.is_in(language) && (allows_many_mains || !part.has_main_function()),
        }
    }
}
