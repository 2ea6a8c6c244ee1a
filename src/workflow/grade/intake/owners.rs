//! Gives each file to its contestant, whatever the layout.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use unicode_normalization::UnicodeNormalization;

use super::files::{Content, File};
use super::names::{Fit, canvas, folded, moodle, problem_named, stem};
use super::{Intake, Ungraded};

pub struct Owner {
    pub name: String,
    id: String,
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

/// Who a path belongs to.
#[derive(Default)]
struct Reading {
    name: String,
    id: String,
    inner: Vec<String>,
    is_named_for_owner: bool,
    problem: Option<usize>,
    upload: u64,
    is_late: bool,
}

impl Owner {
    /// The problems that it has a place under. Empty if any file lies under none.
    fn places(&self) -> BTreeSet<usize> {
        self.files.iter().map(|owned| owned.problem).collect::<Option<_>>().unwrap_or_default()
    }
}

impl Intake<'_> {
    fn exactly(&self, name: &str) -> Option<usize> {
        problem_named(name, &self.problems)
            .filter(|(_, fit)| *fit == Fit::Exact)
            .map(|(index, _)| index)
    }

    /// Whether what is directly in the folder `top` is named as one contestant would name it.
    fn is_one_persons(&self, top: &str, files: &[File]) -> bool {
        files.iter().any(|file| match &file.parts[..] {
            [first, name] if first == top && matches!(file.content, Content::At(_)) => {
                self.exactly(stem(name)).is_some()
                    || ["main", "solution"].contains(&&*folded(stem(name)))
            }
            _ => false,
        })
    }

    pub(super) fn owners(
        &self,
        mut files: Vec<File>,
        is_zipped: bool,
        ungraded: &mut Vec<Ungraded>,
    ) -> Vec<Owner> {
        // A zip of a folder has that folder at its top.
        while let Some(top) = files.first().filter(|_| is_zipped).map(|file| file.parts[0].clone())
            && files.iter().all(|file| file.parts.len() > 1 && file.parts[0] == top)
            && self.exactly(&top).is_none()
            && moodle(&top).or(canvas(&top)).is_none()
            && !self.is_one_persons(&top, &files)
        {
            files.iter_mut().for_each(|file| _ = file.parts.remove(0));
        }
        let is_in_folder =
            |file: &&File| file.parts.len() > 1 || matches!(file.content, Content::EmptyFolder);
        let tops: BTreeSet<&String> =
            files.iter().filter(is_in_folder).map(|file| &file.parts[0]).collect();
        let problem_folder = |top: &&String| {
            Some(((*top).clone(), self.exactly(top).filter(|_| !self.is_one_persons(top, &files))?))
        };
        let problem_folders: BTreeMap<String, usize> =
            tops.iter().filter_map(problem_folder).collect();
        let foreign = other_problems(&files, &problem_folders);

        let mut owners: BTreeMap<(String, String), Owner> = BTreeMap::new();
        for file in files {
            if foreign.contains(&file.parts[0]) {
                let reason = format!(
                    "the folder {} seems to be for a problem that is not being graded",
                    file.parts[0]
                );
                ungraded.push(Ungraded { file: file.shown, contestant: None, reason });
                continue;
            }
            let place = problem_folders.get(&file.parts[0]).copied();
            let Some(reading) =
                self.by_platform(&file.parts).or_else(|| self.by_layout(&file, place))
            else {
                continue;
            };
            let Reading { name, id, inner, is_named_for_owner, problem, upload, is_late } = reading;
            let owner = owners.entry((name.nfc().collect(), id.clone())).or_insert_with(|| Owner {
                name,
                id,
                files: Vec::new(),
            });
            owner.files.push(Owned { file, inner, is_named_for_owner, problem, upload, is_late });
        }
        tell_apart(merge_across_problems(owners.into_values()))
    }

    fn by_platform(&self, parts: &[String]) -> Option<Reading> {
        let problem_above = |depth: usize| {
            parts[..depth].iter().find_map(|part| problem_named(part, &self.problems))
        };
        // Deeper down, a name like Canvas's is more likely a contestant's own choice.
        let may_be_canvas = |depth: usize| {
            depth == 0
                || depth == 1 && (problem_above(1).is_some() || parts[0].contains("submissions"))
        };
        let (depth, prefix) = parts.iter().enumerate().find_map(|(depth, part)| {
            Some((depth, moodle(part).or(canvas(part).filter(|_| may_be_canvas(depth)))?))
        })?;
        let own = Some(prefix.rest.to_owned()).filter(|rest| !rest.is_empty());
        Some(Reading {
            name: prefix.name.into(),
            id: prefix.id.into(),
            inner: own.into_iter().chain(parts[depth + 1..].iter().cloned()).collect(),
            is_named_for_owner: false,
            problem: problem_above(depth).map(|(index, _)| index),
            upload: prefix.upload,
            is_late: prefix.is_late,
        })
    }

    /// `place` is the problem whose folder it is in.
    fn by_layout(&self, file: &File, place: Option<usize>) -> Option<Reading> {
        let (first, inner) = file.parts[usize::from(place.is_some())..].split_first()?;
        let reading = Reading {
            name: first.clone(),
            inner: inner.into(),
            problem: place,
            ..Reading::default()
        };
        if !inner.is_empty() || matches!(file.content, Content::EmptyFolder) {
            return Some(reading);
        }
        // With several problems, a lone file may be called `alice_sum.cpp`.
        let whole = stem(first);
        let ends = whole
            .match_indices(['_', '-', ' ', '.'])
            .filter(|(at, _)| *at > 0 && place.is_none() && self.problems.len() > 1);
        let split = ends.into_iter().find_map(|(at, _)| {
            Some((whole[..at].trim_end_matches([' ', '-']), self.exactly(&whole[at..])?))
        });
        let (name, problem) = split.map_or((whole, place), |(name, problem)| (name, Some(problem)));
        Some(Reading {
            name: name.into(),
            inner: vec![first.clone()],
            is_named_for_owner: true,
            problem,
            ..reading
        })
    }
}

/// Folders beside the problems' own that hold files of the same contestants.
fn other_problems(files: &[File], problem_folders: &BTreeMap<String, usize>) -> HashSet<String> {
    let entries =
        || files.iter().filter_map(|file| Some((&file.parts[0], folded(stem(file.parts.get(1)?)))));
    let known: HashSet<String> = entries()
        .filter(|(top, _)| problem_folders.contains_key(*top))
        .map(|(_, name)| name)
        .collect();
    let others =
        entries().filter(|(top, name)| !problem_folders.contains_key(*top) && known.contains(name));
    others.map(|(top, _)| top.clone()).collect()
}

/// `sum/Alice.c` and `maze/alice.c` are one person's, and Moodle gives a person another number in
/// each assignment. Where such names meet under one problem, they are two people's.
fn merge_across_problems(owners: impl Iterator<Item = Owner>) -> Vec<Owner> {
    let mut alike: BTreeMap<String, Vec<Owner>> = BTreeMap::new();
    owners.for_each(|owner| alike.entry(folded(&owner.name)).or_default().push(owner));
    let merge = |mut namesakes: Vec<Owner>| {
        let places: Vec<BTreeSet<usize>> = namesakes.iter().map(Owner::places).collect();
        let distinct = places.iter().flatten().collect::<BTreeSet<_>>().len();
        if places.iter().all(|own| !own.is_empty())
            && distinct == places.iter().map(BTreeSet::len).sum::<usize>()
        {
            let files: Vec<Owned> = namesakes.drain(1..).flat_map(|other| other.files).collect();
            namesakes[0].files.extend(files);
        }
        namesakes
    };
    alike.into_values().flat_map(merge).collect()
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
