//! Groups files by the student who handed them in and by attempt, and gives each student a name
//! that no other has.

use std::cmp::Ordering;
use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use unicode_normalization::UnicodeNormalization;

use super::account::Account;
use super::entry::{Content, Label, Upload};
use super::platforms::MOODLE;
use super::request::{BY_PROBLEM, BY_STUDENT};
use super::server_paths::OJUDGE;
use super::time::SubmissionTime;
use super::ungraded::Ungraded;
use crate::problem::natural_order;
use crate::submission::SubmittedFile;
use crate::submission::names::folded;

/// Why the file of an earlier attempt is not graded, if only the latest attempt counts.
pub const REPLACED: &str = "a later attempt replaces it";

#[derive(Clone, Default)]
pub struct Student {
    pub name: String,
    /// The name in the download, if `name` is the one from the roster.
    pub name_in_download: Option<String>,
    /// The id from the learning platform. It may be empty.
    pub id: String,
    /// The layout that the student's name and id were read by.
    layout: String,
    pub accounts: Vec<Account>,
    /// The line of the roster on which the student's row starts, if they have one.
    pub roster_line: Option<usize>,
    /// The files of the latest attempt at each assignment and problem.
    pub files: Vec<SubmittedFile>,
    /// The attempts that a later one replaces, latest first.
    pub earlier: Vec<Attempt>,
    /// When each file was handed in, by its path in the download, if the download says so.
    pub times: HashMap<String, SubmissionTime>,
    /// The id of the language that each file was submitted in, in the same way.
    pub languages: HashMap<String, String>,
    /// The files that cannot be graded, and those of earlier attempts.
    pub ungraded: Vec<Ungraded>,
    pub doubts: Vec<Doubt>,
    /// The labels of the sources in earlier attempts.
    pub replaced: Vec<Label>,
}

#[derive(Clone, Default)]
pub struct Attempt {
    /// A text that tells it from the student's other attempts, and is the same in every download.
    name: String,
    pub files: Vec<SubmittedFile>,
    /// The doubts that come from its own files, such as an archive that cannot be read.
    doubts: Vec<Doubt>,
}

/// Why a person should look at a student's results.
#[derive(Clone)]
pub struct Doubt {
    /// The problem that it concerns, or `None` if it concerns them all.
    pub problem: Option<usize>,
    pub reason: String,
}

/// The uploads under one name and id. Several owners can turn out to be one student.
struct Owner<'a> {
    /// There is at least one.
    uploads: Vec<Upload<'a>>,
}

/// Orders names as a person would: without regard to letter case, and with `s9` before `s10`.
pub fn by_name(a: &str, b: &str) -> Ordering {
    natural_order(a.to_lowercase().as_bytes(), b.to_lowercase().as_bytes()).then(a.cmp(b))
}

/// Returns the students, sorted by name.
pub fn group(uploads: Vec<Upload>) -> Vec<Student> {
    let mut taken_names = uploads.iter().map(|upload| upload.label.student.clone()).collect();
    let mut students = Vec::new();
    for namesakes in group_namesakes(uploads) {
        let owners = join_additions(merge_across_problems(namesakes));
        for owner in &owners {
            let mut student = Student {
                name: unique_name(owner, &owners, &mut taken_names),
                id: owner.label().id.clone(),
                layout: owner.label().layout.clone(),
                accounts: Account::from_uploads(&owner.uploads),
                ..Student::default()
            };
            if may_be_one_person(&owners) {
                student.add_doubt(None, "another contestant has the same name".into());
            }
            student.add_attempts(&owner.uploads);
            students.push(student);
        }
    }
    students.sort_by(|a, b| by_name(&a.name, &b.name));
    students
}

/// Returns the owners, in groups whose names differ at most in letter case.
fn group_namesakes(uploads: Vec<Upload>) -> Vec<Vec<Owner>> {
    let mut by_name_and_id: BTreeMap<(String, String), Vec<Upload>> = BTreeMap::new();
    for upload in uploads {
        let key = (upload.label.student.nfc().collect(), upload.label.id.clone());
        by_name_and_id.entry(key).or_default().push(upload);
    }
    let mut by_folded_name: BTreeMap<String, Vec<Owner>> = BTreeMap::new();
    for ((name, _), uploads) in by_name_and_id {
        by_folded_name.entry(folded(&name)).or_default().push(Owner { uploads });
    }
    by_folded_name.into_values().collect()
}

/// Merges the namesakes in problems' folders, such as `sum/Alice.c` and `maze/alice.c`. They are
/// different people if two of them have work for the same problem, or if two have lasting ids.
fn merge_across_problems(namesakes: Vec<Owner>) -> Vec<Owner> {
    let (mut owners, unassigned): (Vec<_>, Vec<_>) =
        namesakes.into_iter().partition(Owner::is_assigned);
    let problems: Vec<usize> = owners.iter().flat_map(Owner::assigned_problems).collect();
    let share_a_problem = problems.iter().collect::<HashSet<_>>().len() < problems.len();
    let lasting_id_count = owners.iter().filter(|owner| owner.has_lasting_id()).count();
    if owners.len() > 1 && !share_a_problem && lasting_id_count < 2 {
        owners = vec![Owner::merged(owners)];
    }
    owners.extend(unassigned);
    owners
}

/// Merges two namesakes if one is an addition to the other. The student keeps the other's label.
fn join_additions(mut namesakes: Vec<Owner>) -> Vec<Owner> {
    let [first, second] = &namesakes[..] else { return namesakes };
    if second.is_addition_to(first) {
        return vec![Owner::merged(namesakes)];
    }
    if first.is_addition_to(second) {
        namesakes.reverse();
        return vec![Owner::merged(namesakes)];
    }
    namesakes
}

/// Returns whether namesakes lack the ids that would show them to be different people.
fn may_be_one_person(namesakes: &[Owner]) -> bool {
    let [first, _, ..] = namesakes else { return false };
    // An id that does not last only tells people apart within one assignment.
    let is_one_assignment = namesakes
        .iter()
        .all(|owner| !owner.is_assigned() && owner.label().assignment == first.label().assignment);
    namesakes
        .iter()
        .any(|owner| owner.label().id.is_empty() || (!owner.has_lasting_id() && !is_one_assignment))
}

/// Returns an owner's name, with the id appended if one of the `namesakes` is spelt the same.
fn unique_name(owner: &Owner, namesakes: &[Owner], taken_names: &mut HashSet<String>) -> String {
    let Label { student, id, .. } = owner.label();
    let same_count =
        namesakes.iter().filter(|other| other.label().student.nfc().eq(student.nfc())).count();
    let mut name = student.clone();
    if same_count > 1 && !id.is_empty() {
        // The name with the id appended can itself be taken. The id is then appended again.
        while !taken_names.insert(name.clone()) {
            name = format!("{name} ({id})");
        }
    }
    name
}

impl Owner<'_> {
    fn merged(owners: Vec<Self>) -> Self {
        Self { uploads: owners.into_iter().flat_map(|owner| owner.uploads).collect() }
    }

    /// Returns the label that gives the name and the id.
    fn label(&self) -> &Label {
        &self.uploads[0].label
    }

    /// Moodle gives a student another id in each assignment, and the other platforms do not.
    fn has_lasting_id(&self) -> bool {
        !self.label().id.is_empty() && self.label().layout != MOODLE
    }

    /// Returns whether the download says of every file which problem it is for.
    fn is_assigned(&self) -> bool {
        self.uploads.iter().all(|upload| upload.label.origin.problem.is_some())
    }

    fn assigned_problems(&self) -> BTreeSet<usize> {
        self.uploads.iter().filter_map(|upload| upload.label.origin.problem).collect()
    }

    fn is_late(&self) -> bool {
        self.uploads.iter().all(|upload| upload.label.origin.is_late)
    }

    /// Work that did not come through a platform has no id. It belongs to its namesake if it lies
    /// beside the problems' folders that the namesake is in, or if only it is late.
    fn is_addition_to(&self, namesake: &Self) -> bool {
        let lies_beside = !self.is_assigned() && namesake.is_assigned();
        let is_only_late_one = self.is_late() && !namesake.is_late();
        self.label().id.is_empty() && (lies_beside || is_only_late_one)
    }
}

impl Student {
    /// Returns a student who has handed in nothing.
    pub fn named(name: String) -> Self {
        Self { name, ..Self::default() }
    }

    /// Returns whether the name is known from more than the name of a file or a folder.
    pub(super) fn is_from_platform(&self) -> bool {
        self.layout != BY_STUDENT && self.layout != BY_PROBLEM
    }

    pub fn add_doubt(&mut self, problem: Option<usize>, reason: String) {
        self.doubts.push(Doubt { problem, reason });
    }

    /// Returns the name under which results are stored, which is the same with and without a roster.
    pub fn stored_name(&self) -> &str {
        self.name_in_download.as_ref().unwrap_or(&self.name)
    }

    pub fn attempt_count(&self) -> usize {
        self.earlier.len() + 1
    }

    /// Returns the files of an attempt. The latest has the index 0.
    pub fn files_of(&self, attempt: usize) -> &[SubmittedFile] {
        if attempt == 0 { &self.files } else { &self.earlier[attempt - 1].files }
    }

    /// Returns the name of an attempt, which is empty for the latest.
    pub fn attempt_name(&self, attempt: usize) -> &str {
        if attempt == 0 { "" } else { &self.earlier[attempt - 1].name }
    }

    /// Returns the doubts about the student and the latest attempt, and those about `attempt`.
    pub fn doubts_of(&self, attempt: usize) -> impl Iterator<Item = &Doubt> {
        let earlier = attempt.checked_sub(1).map(|index| &self.earlier[index].doubts);
        self.doubts.iter().chain(earlier.into_iter().flatten())
    }

    fn add_attempts(&mut self, uploads: &[Upload]) {
        let mut earlier: BTreeMap<String, Attempt> = BTreeMap::new();
        for upload in uploads {
            let Upload { file, label, .. } = upload;
            let is_platforms_own =
                label.file_name.is_empty() && matches!(file.content, Content::Readable(_));
            if is_platforms_own {
                continue;
            }
            if let Some(time) = label.time.or_else(|| SubmissionTime::of_attempt(&label.attempt)) {
                self.times.insert(file.display_name.clone(), time);
            }
            if !label.language.is_empty() {
                self.languages.insert(file.display_name.clone(), label.language.clone());
            }
            if is_replaced(label, uploads) {
                self.ungraded.push(Ungraded::new(&file.display_name, Some(&self.name), REPLACED));
                let name = format!("{} {}", label.attempt, label.assignment);
                let attempt = earlier.entry(name).or_default();
                attempt.files.extend(submitted_file(upload));
                attempt.doubts.extend(doubts_about(upload));
                // Each submission to a server is a whole program, so the latest lacks nothing.
                if file.is_work && label.layout != OJUDGE {
                    self.replaced.push(label.clone());
                }
            } else {
                self.add_file(upload);
            }
        }
        self.earlier =
            earlier.into_iter().map(|(name, attempt)| Attempt { name, ..attempt }).collect();
        self.earlier.sort_by(|a, b| by_name(&b.name, &a.name));
        // Late work replaces that which was on time, so the latter is an attempt of its own too.
        let mut on_time = self.files.clone();
        on_time.retain(|file| !file.origin.is_late);
        if !on_time.is_empty() && on_time.len() < self.files.len() {
            self.earlier
                .insert(0, Attempt { name: "on time".into(), files: on_time, doubts: Vec::new() });
        }
    }

    fn add_file(&mut self, upload: &Upload) {
        let file = upload.file;
        if let Content::Unusable(reason) = &file.content {
            self.ungraded.push(Ungraded::new(&file.display_name, Some(&self.name), reason));
        }
        self.files.extend(submitted_file(upload));
        self.doubts.extend(doubts_about(upload));
    }
}

fn doubts_about(Upload { file, label, .. }: &Upload) -> Vec<Doubt> {
    let reasons = file.doubt.iter().chain(&label.doubt).cloned();
    reasons.map(|reason| Doubt { problem: label.origin.problem, reason }).collect()
}

/// Returns `None` if the upload has no content that can be read.
fn submitted_file(Upload { file, label, .. }: &Upload) -> Option<SubmittedFile> {
    let Content::Readable(content) = &file.content else { return None };
    Some(SubmittedFile {
        name: label.file_name.clone().into(),
        display_name: file.display_name.clone(),
        content: content.clone(),
        origin: label.origin,
    })
}

/// Returns whether a student's `uploads` have a later attempt at the same assignment and problem.
fn is_replaced(label: &Label, uploads: &[Upload]) -> bool {
    if label.attempt.is_empty() {
        return false;
    }
    uploads.iter().map(|upload| &upload.label).any(|other| {
        other.attempt != label.attempt
            && other.assignment == label.assignment
            && other.origin.problem == label.origin.problem
            && by_name(&other.attempt, &label.attempt).is_gt()
    })
}
