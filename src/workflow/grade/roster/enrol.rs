//! Makes the class of a download into the class of the roster.

use std::collections::HashSet;

use super::canvas::TEST_STUDENT;
use super::columns::Columns;
use super::headings::letters_and_digits;
use super::matching::{Match, match_students};
use super::member::Member;
use super::sheet::{Kind, Sheet};
use super::times::has_clock_time;
use crate::workflow::grade::download::{Account, CANVAS, MOODLE, Student, by_name};
use crate::workflow::grade::listing::warning_with_names;

#[derive(Default)]
pub struct Enrolment {
    /// The names of the students who handed in work, but have no row of the roster.
    pub not_on_roster: Vec<String>,
    pub warnings: Vec<String>,
}

pub fn enrol(
    sheet: &Sheet,
    columns: &Columns,
    members: &[Member],
    students: &mut Vec<Student>,
) -> Enrolment {
    let mut enrolment = Enrolment { warnings: columns.warnings.clone(), ..Enrolment::default() };
    let mut names: HashSet<String> = students.iter().map(|student| student.name.clone()).collect();
    if let Some(column) = columns.group {
        let group_of = |member: &Member| letters_and_digits(sheet.rows[member.row].value(column));
        split_groups(
            students,
            members,
            &members.iter().map(group_of).collect::<Vec<_>>(),
            &mut names,
        );
    }
    let matching = match_students(students, members, sheet.kind, columns.group.is_some());

    // A row that may be somebody's is neither theirs nor that of a student who handed in nothing.
    let mut is_claimed = vec![false; members.len()];
    let mut strangers = Vec::new();
    for (student, found) in students.iter_mut().zip(&matching.matches) {
        if let Some(member) = found.member() {
            is_claimed[member] = true;
            tie(student, &members[member], sheet.kind);
        } else {
            enrolment.not_on_roster.push(student.name.clone());
            if columns.group.is_some() {
                // The id may be a group's, and Moodle would give the page to that participant.
                student.accounts.clear();
            }
        }
        match found {
            Match::Certain(member) => use_full_name(student, &members[*member], &mut names),
            Match::Doubtful(member, reason) => {
                let row = describe(&members[*member]);
                student.add_doubt(None, format!("taken for {row} of the roster: {reason}"));
            }
            Match::Ambiguous(candidates) => {
                candidates.iter().for_each(|&member| is_claimed[member] = true);
                let reason = why_ambiguous(candidates, members);
                enrolment.warnings.push(format!(
                    "`{}` gets no grade in upload.csv, because it {reason}; name the work after \
                     the student's id, or put all of one student's work together",
                    student.name
                ));
                student.add_doubt(None, format!("the name {reason}"));
            }
            Match::Namesake(member) => {
                let row = describe(&members[*member]);
                strangers.push(format!("{} ({row} has another id)", student.name));
            }
            Match::None => strangers.push(student.name.clone()),
        }
    }
    let what = "not on the roster, and so not in upload.csv";
    enrolment.warnings.extend(warning_with_names(what, &strangers));

    if !is_claimed.contains(&true) {
        let warning = "nobody in the download is on the roster, so upload.csv has no new grades";
        enrolment.warnings.push(warning.into());
        return enrolment;
    }
    if sheet.kind == Kind::Moodle && matching.has_other_ids {
        enrolment.warnings.push(
            "the worksheet's numbers are not those in the download, so students are matched by \
             name; check that both are for the same assignment"
                .into(),
        );
    }

    let mut undownloaded = Vec::new();
    for (member, _) in members.iter().zip(is_claimed).filter(|(_, is_claimed)| !is_claimed) {
        if sheet.kind == Kind::Canvas && TEST_STUDENT.contains(&&*member.display_name) {
            continue;
        }
        let mut student = Student::named(unique_name(member, &mut names));
        tie(&mut student, member, sheet.kind);
        let row = &sheet.rows[member.row];
        if columns.submitted_at.is_some_and(|column| has_clock_time(row.value(column))) {
            undownloaded.push(student.name.clone());
        }
        students.push(student);
    }
    let what = "the roster has a time of submission, but the download has no work, for";
    enrolment.warnings.extend(warning_with_names(what, &undownloaded));
    students.sort_by(|a, b| by_name(&a.name, &b.name));
    enrolment
}

/// Replaces each Moodle group's submission with a copy for each of its members. `groups` has the
/// letters and digits of each member's group.
fn split_groups(
    students: &mut Vec<Student>,
    members: &[Member],
    groups: &[String],
    names: &mut HashSet<String>,
) {
    for student in std::mem::take(students) {
        let account = student.accounts.iter().find(|account| account.layout == MOODLE);
        let name = account.map(|account| letters_and_digits(&account.name)).unwrap_or_default();
        if name.is_empty() || !groups.contains(&name) {
            students.push(student);
            continue;
        }
        for (member, _) in members.iter().zip(groups).filter(|(_, group)| **group == name) {
            let mut copy = student.clone();
            copy.name = unique_name(member, names);
            copy.id = member.id.clone();
            copy.accounts = vec![Account::in_moodle(&member.display_name, &member.id)];
            students.push(copy);
        }
    }
}

/// Canvas runs the parts of a name together in its download, as in `leeann`.
fn use_full_name(student: &mut Student, member: &Member, taken: &mut HashSet<String>) {
    let is_from_canvas = student.accounts.iter().any(|account| account.layout == CANVAS);
    if is_from_canvas && !member.name.is_empty() && member.display_name != student.name {
        let name = unique_name(member, taken);
        student.name_in_download = Some(std::mem::replace(&mut student.name, name));
    }
}

fn tie(student: &mut Student, member: &Member, kind: Kind) {
    student.roster_line = Some(member.line);
    if student.id.is_empty() {
        student.id = member.id.clone();
    }
    let is_on_worksheet = |account: &Account| account.layout == MOODLE && account.id == member.id;
    if kind == Kind::Moodle && !student.accounts.iter().any(is_on_worksheet) {
        student.accounts.push(Account::in_moodle(&member.display_name, &member.id));
    }
}

/// Returns the member's name, with the id or the line appended if another student has that name.
fn unique_name(member: &Member, taken: &mut HashSet<String>) -> String {
    let suffix =
        if member.id.is_empty() { format!("line {}", member.line) } else { member.id.clone() };
    let mut name = member.display_name.clone();
    while !taken.insert(name.clone()) {
        name = format!("{name} ({suffix})");
    }
    name
}

fn describe(member: &Member) -> String {
    format!("`{}` on line {}", member.display_name, member.line)
}

fn why_ambiguous(candidates: &[usize], members: &[Member]) -> String {
    match *candidates {
        [first, second, ..] => {
            let (first, second) = (describe(&members[first]), describe(&members[second]));
            format!("fits both {first} and {second} of the roster")
        }
        _ => {
            let row = describe(&members[candidates[0]]);
            format!("fits {row} of the roster, as another submission does")
        }
    }
}
