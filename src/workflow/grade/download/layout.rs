//! Finds the level of the folders at which each name is a contestant's.
//!
//! A level is read by what most of its entries look like, so that no one file can change how the
//! rest of the class is read. Nothing below a contestant's own name has any say.

use std::collections::{BTreeMap, HashSet};

use super::files::{Content, File};
use super::platforms::{canvas, moodle};
use super::{Intake, Ungraded};
use crate::submission::names::{
    NameMatch, folded, is_usual_main_name, match_problem, split_copy_number, stem, words,
};

/// A file, and how to read the way to it.
pub struct Placed {
    pub file: File,
    /// The index of the part that names the contestant.
    pub depth: usize,
    /// The problem whose folder it is in.
    pub problem: Option<usize>,
    /// A name in the form of Canvas's means what it does there.
    pub may_be_canvas: bool,
    /// A folder called `alice_sum` is Alice's.
    pub names_problem: bool,
    /// It is in a folder of late work.
    pub is_late: bool,
}

/// The files below each name at one depth.
struct Level<'a> {
    depth: usize,
    entries: BTreeMap<&'a str, Vec<&'a File>>,
}

impl<'a> Level<'a> {
    fn new(files: impl IntoIterator<Item = &'a File>, depth: usize) -> Self {
        let mut entries: BTreeMap<&str, Vec<&File>> = BTreeMap::new();
        for file in files.into_iter().filter(|file| file.parts.len() > depth) {
            entries.entry(&file.parts[depth]).or_default().push(file);
        }
        Self { depth, entries }
    }

    fn inside(&self, name: &str) -> Self {
        Self::new(self.entries[name].iter().copied(), self.depth + 1)
    }

    fn is_folder(&self, name: &str) -> bool {
        self.entries[name].iter().any(|file| {
            file.parts.len() > self.depth + 1 || matches!(file.content, Content::EmptyFolder)
        })
    }

    /// The entries that could be somebody's work.
    fn names(&self) -> Vec<&'a str> {
        let counts = |name: &&str| {
            is_from_platform(name) || self.entries[name].iter().any(|file| file.is_program)
        };
        self.entries.keys().copied().filter(counts).collect()
    }

    fn is_mostly(&self, holds: impl Fn(&str) -> bool) -> bool {
        let names = self.names();
        2 * names.iter().filter(|name| holds(name)).count() > names.len()
    }

    fn is_download(&self) -> bool {
        self.is_mostly(is_from_platform)
    }

    /// Whether every name has a platform's number, and they are not all one person's. Such names
    /// cannot pass for those of contestants who have none.
    fn is_surely_download(&self) -> bool {
        let id = |name| Some(moodle(name).or(canvas(name))?.id).filter(|id| !id.is_empty());
        let ids: Option<HashSet<_>> = self.names().into_iter().map(id).collect();
        ids.is_some_and(|ids| ids.len() > 1) && are_of_a_class(self.names())
    }

    fn is_zip(&self, name: &str) -> bool {
        self.entries[name].iter().any(|file| file.zips.contains(&self.depth))
    }
}

fn is_from_platform(name: &str) -> bool {
    moodle(name).or(canvas(name)).is_some()
}

/// One person's `sum_2024_10_14.py` or `ex_1_1_sum.py` looks like a name from Canvas. Real ones have
/// several people, and a number of its own for each upload.
fn are_of_a_class<'n>(names: impl IntoIterator<Item = &'n str>) -> bool {
    let names: HashSet<&str> = names.into_iter().collect();
    let prefixes: Vec<_> = names.iter().filter_map(|name| canvas(name)).collect();
    let mut uploads = HashSet::new();
    names.iter().any(|name| moodle(name).is_some())
        || prefixes.iter().any(|prefix| prefix.name != prefixes[0].name)
            && prefixes.iter().all(|prefix| prefix.upload == 0 || uploads.insert(prefix.upload))
}

/// Whether it is called `submissions`, `late` or both.
fn is_for_a_class(name: &str) -> bool {
    let words = words(split_copy_number(name).0);
    !words.is_empty() && words.iter().all(|word| word == "submissions" || word == "late")
}

/// What holds for all of a level.
#[derive(Clone, Copy)]
struct Setting {
    problem: Option<usize>,
    /// It is all that a zip of the class holds.
    is_zipped: bool,
    is_late: bool,
}

/// What becomes of one entry of a level.
enum Role {
    Contestant,
    /// It holds contestants, and may say for which problem.
    Holder(Option<usize>),
    Stray(String),
}

impl Intake<'_> {
    pub(super) fn exactly(&self, name: &str) -> Option<usize> {
        match_problem(name, self.problems)
            .filter(|(_, fit)| *fit == NameMatch::Exact)
            .map(|(index, _)| index)
    }

    fn is_a_programs_name(&self, name: &str) -> bool {
        match_problem(stem(name), self.problems).is_some_and(|(_, fit)| fit >= NameMatch::Copy)
            || is_usual_main_name(stem(name))
    }

    /// Whether at least half of the files directly in it are named as one contestant would name them.
    fn is_one_persons(&self, level: &Level) -> bool {
        let names = level.names();
        let own = names
            .iter()
            .filter(|name| !level.is_folder(name) && self.is_a_programs_name(name))
            .count();
        own > 0 && 2 * own >= names.len()
    }

    /// `is_zipped` says that the whole class came in one zip.
    pub(super) fn place(
        &self,
        files: Vec<File>,
        is_zipped: bool,
        ungraded: &mut Vec<Ungraded>,
    ) -> Vec<Placed> {
        let mut placed = Vec::new();
        let mut pending =
            vec![(Level::new(&files, 0), Setting { problem: None, is_zipped, is_late: false })];
        while let Some((level, Setting { problem, is_zipped, is_late })) = pending.pop() {
            let may_be_canvas = self.may_be_canvas(&level);
            let by_problem = self.named_for_problems(&level);
            let is_lone = level.names().len() == 1;
            for (name, role) in self.roles(&level, problem, is_zipped) {
                let below = level.entries[name].iter();
                match role {
                    Role::Holder(own) => {
                        let inside = Setting {
                            problem: problem.or(own),
                            is_zipped: is_zipped && is_lone && own.is_none(),
                            is_late: is_late
                                || is_for_a_class(name) && folded(name).contains("late"),
                        };
                        pending.push((level.inside(name), inside));
                    }
                    Role::Contestant => placed.extend(below.map(|&file| Placed {
                        file: file.clone(),
                        depth: level.depth,
                        problem,
                        may_be_canvas,
                        names_problem: by_problem.contains(name),
                        is_late,
                    })),
                    Role::Stray(reason) => {
                        ungraded.extend(below.map(|file| Ungraded {
                            file: file.shown.clone(),
                            contestant: None,
                            reason: reason.clone(),
                        }));
                    }
                }
            }
        }
        placed
    }

    fn roles<'f>(
        &self,
        level: &Level<'f>,
        problem: Option<usize>,
        is_zipped: bool,
    ) -> Vec<(&'f str, Role)> {
        let is_plain_folder = |name: &str| level.is_folder(name) && !is_from_platform(name);
        let is_by_problem = level.names().len() > 1
            && level.is_mostly(|name| is_plain_folder(name) && self.exactly(name).is_some());
        let problem_of = |name: &str| {
            self.exactly(name).filter(|_| {
                problem.is_none()
                    && is_plain_folder(name)
                    && (is_by_problem || !self.is_one_persons(&level.inside(name)))
            })
        };
        let holds_download = |name: &str| is_plain_folder(name) && level.inside(name).is_download();
        let downloads = level.names().into_iter().filter(|name| holds_download(name));
        let has_downloads = level.is_mostly(holds_download)
            && are_of_a_class(downloads.flat_map(|name| level.inside(name).names()));
        // Late work may lie beside it. Under a problem, a folder is still its owner's alone.
        let stands_out = |name: &str| {
            (problem.is_none() || level.is_zip(name)) && level.inside(name).is_surely_download()
        };
        let wrapper = match level.names()[..] {
            [only]
                if is_plain_folder(only)
                    && problem_of(only).is_none()
                    && self.wraps(level, only, is_zipped) =>
            {
                Some(only)
            }
            _ => None,
        };
        let people = |name: &str| {
            let names = level
                .inside(name)
                .names()
                .into_iter()
                .filter(|name| !self.is_a_programs_name(name));
            names.map(|name| folded(stem(name))).collect::<HashSet<String>>()
        };
        let known: HashSet<String> = level
            .entries
            .keys()
            .filter(|name| problem_of(name).is_some())
            .flat_map(|name| people(name))
            .collect();
        let role = |name: &str| match problem_of(name) {
            Some(own) => Role::Holder(Some(own)),
            None if wrapper == Some(name) => Role::Holder(None),
            None if is_for_a_class(name)
                && is_plain_folder(name)
                && !self.is_one_persons(&level.inside(name)) =>
            {
                Role::Holder(None)
            }
            None if holds_download(name) && (has_downloads || stands_out(name)) => {
                Role::Holder(match_problem(name, self.problems).map(|(own, _)| own))
            }
            None if wrapper.is_some()
                || !level.is_folder(name) && folded(stem(name)) == "readme" =>
            {
                Role::Stray("it lies beside the submissions".into())
            }
            None if !known.is_empty()
                && 2 * people(name).intersection(&known).count()
                    > level.inside(name).names().len() =>
            {
                Role::Stray(format!(
                    "the folder {name} seems to be for a problem that is not being graded"
                ))
            }
            None => Role::Contestant,
        };
        level.entries.keys().map(|&name| (name, role(name))).collect()
    }

    /// The entries that are called `NAME_PROBLEM`, if most are. `Team A` is no such name if all the
    /// others are of `Team` too, or if it holds a program for the problem B.
    fn named_for_problems<'f>(&self, level: &Level<'f>) -> HashSet<&'f str> {
        let person = |name: &'f str| {
            let whole = if level.is_folder(name) { name } else { stem(name) };
            let (person, own) = self.split_off_problem(whole)?;
            let named = |name: &str| {
                match_problem(name, self.problems).filter(|(_, fit)| *fit >= NameMatch::Copy)
            };
            let programs = level.entries[name].iter().filter(|file| file.is_program);
            let mut inside = programs.flat_map(|file| &file.parts[level.depth + 1..]);
            let is_for_one =
                !inside.any(|part| named(stem(part)).is_some_and(|(other, _)| other != own));
            (is_for_one && named(&whole[person.len()..]).is_some()).then_some((name, person))
        };
        let people: BTreeMap<&str, &str> =
            level.entries.keys().copied().filter_map(person).collect();
        let is_habit = people.values().collect::<HashSet<_>>().len() > 1
            && level.is_mostly(|name| people.contains_key(name));
        people.into_keys().filter(|_| is_habit).collect()
    }

    /// Whether the only folder of a level holds the class, and not the work of its only member.
    fn wraps(&self, level: &Level, name: &str, is_zipped: bool) -> bool {
        let inside = level.inside(name);
        let is_packed = is_zipped || level.is_zip(name) && inside.names().len() > 1;
        inside.is_download() && are_of_a_class(inside.names())
            || folded(name) == "submissions"
            || is_packed && !self.is_one_persons(&inside)
    }

    /// In `cs101_2024_17_alice.c` and `cs101_2024_18_bob.c`, the numbers are not one user's uploads.
    fn may_be_canvas(&self, level: &Level) -> bool {
        let prefixes: Vec<_> = level.entries.keys().filter_map(|name| canvas(name)).collect();
        let is_one_user = prefixes
            .windows(2)
            .all(|pair| (pair[0].name, pair[0].id) == (pair[1].name, pair[1].id));
        !(is_one_user && prefixes.len() > 1)
            || prefixes.iter().any(|prefix| self.is_a_programs_name(prefix.rest))
    }
}
