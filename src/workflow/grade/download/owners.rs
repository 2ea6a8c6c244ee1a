//! Groups the files of a download by the student who handed them in, and gives each student a name
//! that no other has.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use unicode_normalization::UnicodeNormalization;

use super::files::{DownloadedFile, FileContent};
use super::layout::PlacedFile;
use super::platforms::{ParsedName, parse_canvas, parse_moodle};
use super::problem_names::split_student_and_problem;
use crate::submission::FileOrigin;
use crate::submission::names::{ProblemNames, folded, stem};

/// A name under which files were handed in. Several owners can turn out to be one student.
pub struct Owner {
    pub name: String,
    /// The id from Moodle or Canvas. It is empty if there is none.
    id: String,
    /// Canvas gives a person the same id in every assignment, and Moodle does not.
    has_lasting_id: bool,
    pub files: Vec<OwnedFile>,
}

pub struct OwnedFile {
    pub file: DownloadedFile,
    /// The parts of the file's path within what the student handed in.
    pub inner_path: Vec<String>,
    pub origin: FileOrigin,
}

impl Owner {
    /// Returns whether all of the owner's files are late.
    fn is_late(&self) -> bool {
        self.files.iter().all(|file| file.origin.is_late)
    }

    /// Returns the problems that the download assigns the owner's files to. The set is empty if any
    /// file is not assigned to a problem.
    fn assigned_problems(&self) -> BTreeSet<usize> {
        let problems: Option<BTreeSet<usize>> =
            self.files.iter().map(|file| file.origin.problem).collect();
        problems.unwrap_or_default()
    }

    fn has_assigned_problems(&self) -> bool {
        !self.assigned_problems().is_empty()
    }

    /// Returns whether this owner's files look like further work by `other`, who has the same name.
    /// Work that did not come through Moodle or Canvas has no id. It is taken for an addition if it
    /// lies beside the problems' folders that `other` is in, or if it is late and `other` is not.
    fn is_addition_to(&self, other: &Self) -> bool {
        let is_beside = !self.has_assigned_problems() && other.has_assigned_problems();
        let is_later = self.is_late() && !other.is_late();
        self.id.is_empty() && (is_beside || is_later)
    }
}

/// Returns one owner for each student.
pub fn group_by_owner(files: Vec<PlacedFile>, problems: &[ProblemNames]) -> Vec<Owner> {
    let mut by_name_and_id: BTreeMap<(String, String), Owner> = BTreeMap::new();
    for placed in files {
        let (owner, file) = identify_owner(placed, problems);
        let key = (composed(&owner.name), owner.id.clone());
        by_name_and_id.entry(key).or_insert(owner).files.push(file);
    }
    let mut by_folded_name: BTreeMap<String, Vec<Owner>> = BTreeMap::new();
    for owner in by_name_and_id.into_values() {
        by_folded_name.entry(folded(&owner.name)).or_default().push(owner);
    }
    let mut owners: Vec<Owner> = by_folded_name.into_values().flat_map(merge_namesakes).collect();
    append_ids_to_shared_names(&mut owners);
    owners
}

/// Reads a file's owner from its path. The owner is returned without any files.
fn identify_owner(placed: PlacedFile, problems: &[ProblemNames]) -> (Owner, OwnedFile) {
    let file = placed.file;
    let entry_name = file.path.parts[placed.student_depth].as_str();
    let parts_below = &file.path.parts[placed.student_depth + 1..];
    let mut origin =
        FileOrigin { problem: placed.problem, is_late: placed.is_late, ..FileOrigin::default() };
    let mut has_lasting_id = false;

    let parsed = if let Some(parsed) = parse_moodle(entry_name) {
        parsed
    } else if placed.may_be_canvas
        && let Some(parsed) = parse_canvas(entry_name)
    {
        has_lasting_id = true;
        parsed
    } else {
        let is_file = parts_below.is_empty() && !matches!(file.content, FileContent::EmptyFolder);
        origin.is_named_for_author = is_file;
        let mut parsed = if is_file {
            ParsedName { student: stem(entry_name), file_name: entry_name, ..ParsedName::default() }
        } else {
            ParsedName { student: entry_name, ..ParsedName::default() }
        };
        if origin.problem.is_none()
            && (is_file || placed.names_student_and_problem)
            && let Some((student, problem)) = split_student_and_problem(parsed.student, problems)
        {
            parsed.student = student;
            origin.problem = Some(problem);
        }
        parsed
    };
    origin.upload = parsed.upload;
    origin.is_late |= parsed.is_late;

    let mut inner_path = Vec::new();
    if !parsed.file_name.is_empty() {
        inner_path.push(parsed.file_name.to_owned());
    }
    inner_path.extend_from_slice(parts_below);
    let owner = Owner {
        name: parsed.student.into(),
        id: parsed.id.into(),
        has_lasting_id,
        files: Vec::new(),
    };
    (owner, OwnedFile { file, inner_path, origin })
}

/// Given owners whose names differ at most in letter case, merges those that are one student.
fn merge_namesakes(namesakes: Vec<Owner>) -> Vec<Owner> {
    let (mut owners, unassigned): (Vec<Owner>, Vec<Owner>) =
        namesakes.into_iter().partition(Owner::has_assigned_problems);
    if are_one_student_across_problems(&owners) {
        merge_into_first(&mut owners);
    }
    owners.extend(unassigned);
    if let [first, second] = &owners[..] {
        if second.is_addition_to(first) {
            merge_into_first(&mut owners);
        } else if first.is_addition_to(second) {
            owners.reverse();
            merge_into_first(&mut owners);
        }
    }
    owners
}

/// Returns whether namesakes are one student who handed in work for several problems.
///
/// `sum/Alice.c` and `maze/alice.c` are by one student, and Moodle gives a student another id in
/// each assignment. But namesakes are different people if two of them have work for the same
/// problem, or if two of them have ids from Canvas.
fn are_one_student_across_problems(namesakes: &[Owner]) -> bool {
    let lasting_ids = namesakes.iter().filter(|owner| owner.has_lasting_id).count();
    let problems: Vec<usize> = namesakes.iter().flat_map(Owner::assigned_problems).collect();
    let distinct_problems: BTreeSet<&usize> = problems.iter().collect();
    lasting_ids <= 1 && distinct_problems.len() == problems.len()
}

/// Moves all the files to the first owner, and removes the other owners.
fn merge_into_first(owners: &mut Vec<Owner>) {
    if let Some((first, others)) = owners.split_first_mut() {
        for other in others {
            first.files.append(&mut other.files);
        }
    }
    owners.truncate(1);
}

/// Appends the Moodle or Canvas id to the names of students who have the same name.
fn append_ids_to_shared_names(owners: &mut [Owner]) {
    let mut counts: BTreeMap<String, usize> = BTreeMap::new();
    for owner in owners.iter() {
        *counts.entry(composed(&owner.name)).or_default() += 1;
    }
    let mut taken: HashSet<String> = owners.iter().map(|owner| owner.name.clone()).collect();
    for owner in owners {
        if !owner.id.is_empty() && counts[&composed(&owner.name)] > 1 {
            // The name with the id appended can itself be taken. The id is then appended again.
            while !taken.insert(owner.name.clone()) {
                owner.name = format!("{} ({})", owner.name, owner.id);
            }
        }
    }
}

/// Returns a name in Unicode's composed form, so that both ways to encode an accent compare equal.
fn composed(name: &str) -> String {
    name.nfc().collect()
}
