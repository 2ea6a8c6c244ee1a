//! Checks that the names which were taken for students are the names of different people.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::sync::LazyLock;

use regex_lite::Regex;

use super::by_student::NamedEntry;
use super::majority::is_most;
use super::problem_names::{is_program_name, is_project_folder_name};
use crate::submission::names::{ProblemNames, words};

/// Matches a date, written as in `2026-03-01` or `20260301_1000`.
static DATE: LazyLock<Regex> =
    LazyLock::new(|| regex(r"20\d\d([-_.]\d\d[-_.]\d\d(\D|$)|\d{4}[-_T]\d{4})"));
/// Matches a name that a platform made up, such as `123 - Ann - a` or `submission_123`.
static GENERATED: LazyLock<Regex> = LazyLock::new(|| regex(r"^[\d-]+ - .* - |^submission_\d+$"));
/// Matches a name with a small number, such as `ann_2_sum` or `ann-v2`. A single letter before the
/// number, as in `A-2`, is a seat or a team and not a person.
static COUNTED: LazyLock<Regex> =
    LazyLock::new(|| regex(r"^(?<owner>.{2,}[-_ .](?i:v|try|attempt)?)(?<count>\d\d?)([-_ .]|$)"));
/// Matches the name of a further version, such as `ann (1)`, `ann_2`, `ann-v2` or `ann_late`.
static VERSION: LazyLock<Regex> = LazyLock::new(|| {
    regex(r"^(?<original>.+?)( ?\(\d\d?\)|[-_ ](?i:v?\d\d?|late|final|new|old))$")
});

fn regex(expression: &str) -> Regex {
    Regex::new(expression).expect("the expression is valid")
}

/// A reason to doubt that a name stands for one student.
#[derive(Clone)]
struct Sign {
    reason: String,
    /// A weak sign is also found in classes that are read correctly. It never refuses one alone.
    is_strong: bool,
}

/// Sets the doubt of each entry whose name shows a sign. If most do, and a sign is strong, the error
/// is the reason to refuse the download. `work_count` is the number of entries with work in their
/// folder, including those that other readers took.
pub fn check_names(
    entries: &mut [NamedEntry],
    work_count: usize,
    problems: &[ProblemNames],
) -> Result<(), String> {
    let mut signs: Vec<Option<Sign>> =
        entries.iter().map(|named| sign_of_no_person(named, problems)).collect();
    add_signs_of_versions(entries, &mut signs);
    for owners in [
        owners_before_dates(entries),
        owners_without_dates(entries),
        owners_of_attempts(entries),
        owners_beside_programs(entries, problems),
    ] {
        for (index, reason) in shared_owners(entries, &owners) {
            signs[index] = Some(Sign { reason, is_strong: true });
        }
    }
    for (index, reason) in shared_owners(entries, &owners_before_common_name(entries)) {
        signs[index].get_or_insert(Sign { reason, is_strong: false });
    }

    if is_most(signs.iter().flatten().count(), work_count.max(entries.len()))
        && let Some(sign) = signs.iter().flatten().find(|sign| sign.is_strong)
    {
        return Err(sign.reason.clone());
    }
    for (named, sign) in entries.iter_mut().zip(signs) {
        named.label.doubt = sign.map(|sign| sign.reason);
    }
    Ok(())
}

fn sign_of_no_person(named: &NamedEntry, problems: &[ProblemNames]) -> Option<Sign> {
    let name = named.student();
    let is_folder = named.entry.is_folder();
    let is_program = !is_folder && is_program_name(named.entry.name, problems);
    let is_strong = is_program || GENERATED.is_match(name);
    let is_weak = DATE.is_match(name) || (is_folder && is_project_folder_name(name));
    let reason = format!("`{name}` does not look like the name of a person");
    (is_strong || is_weak).then_some(Sign { reason, is_strong })
}

/// Marks both `ann` and `ann_v2`, if the class has both.
fn add_signs_of_versions(entries: &[NamedEntry], signs: &mut [Option<Sign>]) {
    for (index, named) in entries.iter().enumerate() {
        let Some(found) = VERSION.captures(named.student()) else { continue };
        let original = &found["original"];
        if let Some(other) = entries.iter().position(|other| other.student() == original) {
            let sign = Sign { reason: one_person(original, named.student()), is_strong: false };
            signs[index].get_or_insert(sign.clone());
            signs[other].get_or_insert(sign);
        }
    }
}

fn one_person(first: &str, second: &str) -> String {
    format!("`{first}` and `{second}` may be one person")
}

/// For each entry, the part of its name that could be its real owner's name, if there is one.
type Owners = Vec<Option<String>>;

/// Finds the entries that have the same owner and were taken for different students. It returns the
/// index of each, with the reason to doubt it.
fn shared_owners(entries: &[NamedEntry], owners: &Owners) -> Vec<(usize, String)> {
    let mut indexes_by_owner: BTreeMap<&str, Vec<usize>> = BTreeMap::new();
    for (index, owner) in owners.iter().enumerate() {
        if let Some(owner) = owner {
            indexes_by_owner.entry(owner).or_default().push(index);
        }
    }
    // What all the names share is the course's name and not a person's, as in `hw1_sum_ann`.
    if indexes_by_owner.len() < 2 {
        return Vec::new();
    }
    let mut doubts = Vec::new();
    for indexes in indexes_by_owner.into_values() {
        let mut names: BTreeSet<&str> =
            indexes.iter().map(|&index| entries[index].student()).collect();
        let (Some(first), Some(second)) = (names.pop_first(), names.pop_first()) else { continue };
        for index in indexes {
            doubts.push((index, one_person(first, second)));
        }
    }
    doubts
}

/// Finds `ann` in the files `ann_calc.py` and `ann_io.py`, if most owners have a file of one name.
fn owners_before_common_name(entries: &[NamedEntry]) -> Owners {
    let mut owners = Vec::new();
    let mut owners_by_file_name: BTreeMap<&str, HashSet<&str>> = BTreeMap::new();
    for named in entries {
        let name = named.student();
        match name.rsplit_once(" - ").or(name.rsplit_once('_')) {
            Some((owner, file_name)) if !named.entry.is_folder() && !is_number(file_name) => {
                owners_by_file_name.entry(file_name).or_default().insert(owner);
                owners.push(Some(owner.to_owned()));
            }
            _ => owners.push(None),
        }
    }
    let owner_count = owners.iter().flatten().collect::<HashSet<_>>().len();
    let has_common_name =
        owners_by_file_name.values().any(|users| is_most(users.len(), owner_count));
    if has_common_name { owners } else { Vec::new() }
}

/// Finds `ann` in `ann_2026-03-01_util`.
fn owners_before_dates(entries: &[NamedEntry]) -> Owners {
    let owner_of = |name: &str| joined(&words(&name[..DATE.find(name)?.start()]));
    entries.iter().map(|named| owner_of(named.student())).collect()
}

/// Finds `hw ann` in `hw_2026-03-01_1000_ann`.
fn owners_without_dates(entries: &[NamedEntry]) -> Owners {
    let owner_of = |name: &str| {
        DATE.find(name)?;
        let mut words = words(name);
        words.retain(|word| !is_number(word));
        joined(&words)
    };
    entries.iter().map(|named| owner_of(named.student())).collect()
}

/// Finds `ann_` in `ann_2`, if the numbers seem to count attempts. Attempts are counted from 1 for
/// each student, so several names have the number 1. `team 1` and `team 2` are counted only once.
fn owners_of_attempts(entries: &[NamedEntry]) -> Owners {
    let matches: Vec<_> = entries.iter().map(|named| COUNTED.captures(named.student())).collect();
    if matches.iter().flatten().filter(|found| &found["count"] == "1").count() < 2 {
        return Vec::new();
    }
    matches.into_iter().map(|found| Some(found?["owner"].to_owned())).collect()
}

/// Finds `ann` in `17_ann`, `17_ann_sum` and `main - Ann`, and then also in the file `util - Ann`.
fn owners_beside_programs(entries: &[NamedEntry], problems: &[ProblemNames]) -> Owners {
    let mut owners: Owners =
        entries.iter().map(|named| owner_beside_program(named.entry.stem(), problems)).collect();
    let known: HashSet<String> = owners.iter().flatten().cloned().collect();
    for (named, owner) in entries.iter().zip(&mut owners) {
        if owner.is_none() && !named.entry.is_folder() {
            *owner = known_owner_at_either_end(named.student(), &known);
        }
    }
    owners
}

/// Returns the words beside the name of a program, or else those after a leading serial number.
fn owner_beside_program(name: &str, problems: &[ProblemNames]) -> Option<String> {
    let all_words = words(name);
    let number_count = all_words.iter().take_while(|word| is_number(word)).count();
    let words = &all_words[number_count..];
    match words.iter().position(|word| is_program_name(word, problems)) {
        Some(0) => joined(&words[1..]),
        Some(position) => joined(&words[..position]),
        None if number_count > 0 => joined(words),
        None => None,
    }
}

fn known_owner_at_either_end(name: &str, known: &HashSet<String>) -> Option<String> {
    let words = words(name);
    for position in 1..words.len() {
        let (start, end) = words.split_at(position);
        for part in [start.join(" "), end.join(" ")] {
            if known.contains(&part) {
                return Some(part);
            }
        }
    }
    None
}

fn is_number(word: &str) -> bool {
    word.bytes().all(|byte| byte.is_ascii_digit())
}

fn joined(words: &[String]) -> Option<String> {
    if words.is_empty() { None } else { Some(words.join(" ")) }
}
