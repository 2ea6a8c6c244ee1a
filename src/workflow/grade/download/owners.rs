//! Gives each file to its contestant.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use unicode_normalization::UnicodeNormalization;

use super::Intake;
use super::files::{Content, File};
use super::layout::Placed;
use super::platforms::{Prefix, canvas, moodle};
use crate::submission::names::{folded, stem};

pub struct Owner {
    pub name: String,
    id: String,
    /// Canvas gives a person the same id in every assignment, and Moodle does not.
    has_lasting_id: bool,
    pub files: Vec<Owned>,
}

pub struct Owned {
    pub file: File,
    /// The way to it within what the contestant handed in.
    pub inner: Vec<String>,
    /// Its name is the contestant's, and says nothing of the problem.
    pub is_named_for_owner: bool,
    /// The problem that its place among the submissions means.
    pub problem: Option<usize>,
    pub upload: u64,
    pub is_late: bool,
}

impl Owner {
    fn is_late(&self) -> bool {
        self.files.iter().all(|owned| owned.is_late)
    }

    /// The problems that it has a place under. Empty if any file lies under none.
    fn places(&self) -> BTreeSet<usize> {
        self.files.iter().map(|owned| owned.problem).collect::<Option<_>>().unwrap_or_default()
    }
}

impl Intake<'_> {
    pub(super) fn owners(&self, files: Vec<Placed>) -> Vec<Owner> {
        let mut owners: BTreeMap<(String, String), Owner> = BTreeMap::new();
        for placed in files {
            let (owner, owned) = self.read(placed);
            let key = (owner.name.nfc().collect(), owner.id.clone());
            owners.entry(key).or_insert(owner).files.push(owned);
        }
        tell_apart(merge_across_problems(owners.into_values()))
    }

    fn read(&self, placed: Placed) -> (Owner, Owned) {
        let Placed { file, depth, mut problem, may_be_canvas, names_problem, is_late } = placed;
        let (first, below) = (&file.parts[depth], &file.parts[depth + 1..]);
        let from_canvas = canvas(first).filter(|_| may_be_canvas && moodle(first).is_none());
        let has_lasting_id = from_canvas.is_some();
        let from_platform = moodle(first).or(from_canvas);
        let is_named_for_owner = from_platform.is_none()
            && below.is_empty()
            && !matches!(file.content, Content::EmptyFolder);
        let Prefix { name, id, is_late: is_marked_late, upload, rest } = from_platform
            .unwrap_or_else(|| {
                let (name, rest) =
                    if is_named_for_owner { (stem(first), &**first) } else { (&**first, "") };
                let may_split = problem.is_none() && (is_named_for_owner || names_problem);
                let split = self.split_off_problem(name).filter(|_| may_split);
                problem = problem.or(split.map(|(_, own)| own));
                Prefix { name: split.map_or(name, |(name, _)| name), rest, ..Prefix::default() }
            });
        let is_late = is_late || is_marked_late;
        let inner = Some(rest.to_owned())
            .filter(|rest| !rest.is_empty())
            .into_iter()
            .chain(below.iter().cloned())
            .collect();
        let owner = Owner { name: name.into(), id: id.into(), has_lasting_id, files: Vec::new() };
        (owner, Owned { file, inner, is_named_for_owner, problem, upload, is_late })
    }

    /// With several problems, a lone file may be called `alice_sum.cpp`, or `alice_sum_v2.cpp`.
    pub(super) fn split_off_problem<'n>(&self, name: &'n str) -> Option<(&'n str, usize)> {
        let gaps = name.match_indices(['_', '-', ' ', '.', '(']).map(|(at, _)| at);
        let gaps: Vec<usize> = gaps.filter(|&at| at > 0 && self.problems.len() > 1).collect();
        let ending_at = |end: usize| {
            gaps.iter().take_while(|&&at| at < end).find_map(|&at| {
                Some((name[..at].trim_end_matches([' ', '-']), self.exactly(&name[at..end])?))
            })
        };
        gaps.iter().copied().chain([name.len()]).rev().find_map(ending_at)
    }
}

/// `sum/Alice.c` and `maze/alice.c` are one person's, and Moodle gives a person another number in
/// each assignment. Where such names meet under one problem, they are two people's.
fn merge_across_problems(owners: impl Iterator<Item = Owner>) -> Vec<Owner> {
    let mut alike: BTreeMap<String, Vec<Owner>> = BTreeMap::new();
    owners.for_each(|owner| alike.entry(folded(&owner.name)).or_default().push(owner));
    let merge = |namesakes: Vec<Owner>| {
        let (mut people, others): (Vec<_>, Vec<_>) =
            namesakes.into_iter().partition(|owner| !owner.places().is_empty());
        let places: Vec<usize> = people.iter().flat_map(Owner::places).collect();
        if people.iter().filter(|owner| owner.has_lasting_id).count() <= 1
            && places.iter().collect::<BTreeSet<_>>().len() == places.len()
        {
            people = as_one(people);
        }
        people.extend(others);
        // Work that came by another way has no number.
        let is_addition = |own: &Owner, other: &Owner| {
            let is_beside = own.places().is_empty() && !other.places().is_empty();
            own.id.is_empty() && (is_beside || own.is_late() && !other.is_late())
        };
        match &people[..] {
            [first, second] if is_addition(second, first) => as_one(people),
            [first, second] if is_addition(first, second) => {
                as_one(people.into_iter().rev().collect())
            }
            _ => people,
        }
    };
    alike.into_values().flat_map(merge).collect()
}

/// Under the name of the first.
fn as_one(owners: Vec<Owner>) -> Vec<Owner> {
    let join = |mut first: Owner, other: Owner| {
        first.files.extend(other.files);
        first
    };
    owners.into_iter().reduce(join).into_iter().collect()
}

/// Two people of one name get their numbers after it.
fn tell_apart(mut owners: Vec<Owner>) -> Vec<Owner> {
    let mut counts: BTreeMap<String, usize> = BTreeMap::new();
    owners.iter().for_each(|owner| *counts.entry(owner.name.nfc().collect()).or_default() += 1);
    let mut taken: HashSet<String> = owners.iter().map(|owner| owner.name.clone()).collect();
    for owner in owners.iter_mut().filter(|owner| !owner.id.is_empty()) {
        if counts[&owner.name.nfc().collect::<String>()] > 1 {
            while !taken.insert(owner.name.clone()) {
                owner.name = format!("{} ({})", owner.name, owner.id);
            }
        }
    }
    owners
}
