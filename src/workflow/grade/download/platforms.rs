//! The readers for the downloads of learning platforms.

use std::collections::{HashMap, HashSet};
use std::sync::LazyLock;

use regex_lite::Regex;
use serde_yaml::Value;

use super::entry::{Entry, Label, Upload};
use super::problem_names::is_program_name;
use super::request::{BY_PROBLEM, DownloadRequest};
use super::server_paths::{self, OJUDGE};
use super::time::SubmissionTime;
use crate::submission::names::ProblemNames;

pub const MOODLE: &str = "moodle";
pub const CANVAS: &str = "canvas";
pub const BLACKBOARD: &str = "blackboard";
pub const BRIGHTSPACE: &str = "brightspace";
pub const GRADESCOPE: &str = "gradescope";

/// An entry belongs to the first of these that fits it. `compile` explains the capitals in the forms.
static PLATFORMS: LazyLock<[Platform; 7]> = LazyLock::new(|| {
    // `Ann Lee_12_assignsubmission_file/a.c`, or the same with an underscore for the slash.
    let moodle = ["NAME(?:_(?<id>ID))?_assignsubmission_[^_/]*_?/?FILE"];
    // `Title_user_attempt_TIME_a.c`, and the receipt `Title_user_attempt_TIME.txt`.
    let blackboard = [r"NAME_[^_/\d]+_TIME(?:\.txt|_FILE)"];
    // `12-34 - Ann Lee - Mar 9, 2026 915 PM - a.c`, or the same with a slash before the file.
    let brightspace =
        [r"(?<id>\d+)-(?<assignment>\d+) - NAME - (?<attempt>[^-/]+ \d{4} [^-/]+)(?: - |/)FILE"];
    // `Lee Ann 12 user/TIME/a.c`, and VPL's own results in `Lee Ann 12 user/TIME.ceg/`.
    let vpl = [r"NAME(?: (?<id>ID) [^ /]*)?/TIME(?:\.ceg/.*|/FILE)"];
    let gradescope = [r"(?<student>submission_\d+)/FILE"];
    let canvas = [
        // `anon_x7_345_a.c`, from an assignment that is graded anonymously.
        "(?<late>LATE_)?(?<student>anon_[^_/]+)_(?:(?<upload>ID)_FILE|(?:text|link).html)",
        // `leeann_12_345_a.c`.
        "NAME(?<late>_LATE|_late)?_(?<id>ID)_(?<upload>ID)_FILE",
        // `leeann_12_text.html`, for a text or a link that was typed in.
        "NAME(?<late>_LATE|_late)?_(?<id>ID)_(?<file>(?:text|link).html)",
    ];
    [
        Platform::new(OJUDGE, &[server_paths::FORM], server_paths::finish),
        Platform::new(MOODLE, &moodle, finish_moodle),
        Platform::new(BLACKBOARD, &blackboard, finish_blackboard),
        Platform::new(BRIGHTSPACE, &brightspace, finish_brightspace),
        Platform::new("vpl", &vpl, |_, _| {}),
        Platform::new(GRADESCOPE, &gradescope, finish_gradescope),
        Platform::new(CANVAS, &canvas, finish_canvas),
    ]
});

/// Corrects the uploads in a folder by what no single path can tell.
type Finish = fn(Entry, &mut Vec<Upload>);

struct Platform {
    name: &'static str,
    /// The forms of its paths. Their groups are those of `Label::from_groups`.
    forms: Vec<Regex>,
    finish: Finish,
}

/// A form is a regular expression for a whole path. `NAME` stands for the student's name, `FILE` for
/// the student's own path, `ID` for a number, and `TIME` for a time like `2026-03-01-10-00-00`.
fn compile(form: &str) -> Regex {
    let expression = form
        .replace("NAME", "(?<student>[^/]+?)")
        .replace("FILE", "(?<file>.*)")
        .replace("TIME", r"(?<attempt>\d{4}(?:-\d\d){5})")
        .replace("ID", r"[1-9]\d*");
    Regex::new(&format!("(?s)^(?:{expression})$")).expect("the forms are valid")
}

impl Platform {
    fn new(name: &'static str, forms: &[&str], finish: Finish) -> Self {
        Self { name, forms: forms.iter().map(|form| compile(form)).collect(), finish }
    }

    /// Returns the files of those `entries` of `folder` that this platform named.
    fn read<'a>(&self, folder: Entry<'a>, entries: &[Entry<'a>]) -> Vec<Upload<'a>> {
        let mut uploads =
            entries.iter().filter_map(|&entry| self.read_entry(folder, entry)).flatten().collect();
        (self.finish)(folder, &mut uploads);
        uploads
    }

    /// Returns an entry's files, if the path of every one has a form of this platform.
    fn read_entry<'a>(&self, folder: Entry, entry: Entry<'a>) -> Option<Vec<Upload<'a>>> {
        let mut uploads = Vec::new();
        for file in entry.files {
            let path = folder.path_to(file)?;
            let groups = self.forms.iter().find_map(|form| form.captures(path))?;
            uploads.push(Upload { entry, file, label: Label::from_groups(self.name, &groups) });
        }
        Some(uploads)
    }
}

/// Returns the platforms' names, as `--layout` takes them.
pub fn names() -> Vec<&'static str> {
    PLATFORMS.iter().map(|platform| platform.name).collect()
}

/// Returns the files in a folder that platforms named, and the folder's other entries.
pub fn read<'a>(folder: Entry<'a>, request: &DownloadRequest) -> (Vec<Upload<'a>>, Vec<Entry<'a>>) {
    let mut uploads = Vec::new();
    let mut others = folder.children();
    let tries_all = request.is_auto() || request.layout == BY_PROBLEM;
    for platform in PLATFORMS.iter() {
        if !tries_all && platform.name != request.layout {
            continue;
        }
        let found = platform.read(folder, &others);
        if tries_all && platform.name == CANVAS && only_resemble_canvas(&found, request.problems) {
            continue;
        }
        let taken: HashSet<_> = found.iter().map(|upload| upload.entry.key()).collect();
        others.retain(|entry| !taken.contains(&entry.key()));
        uploads.extend(found);
    }
    (uploads, others)
}

/// Returns whether names only seem to be those of one Canvas user, as `cs_1_17_ann.c` and
/// `cs_1_18_bob.c` do. A real user's files have different names, and one is named as a program is.
fn only_resemble_canvas(uploads: &[Upload], problems: &[ProblemNames]) -> bool {
    let has_several_entries =
        uploads.iter().any(|upload| upload.entry.name != uploads[0].entry.name);
    if !has_several_entries || has_several_students(uploads) {
        return false;
    }
    let files: HashSet<_> =
        uploads.iter().map(|upload| (&upload.label.id, &upload.label.file_name)).collect();
    let has_program = files.iter().any(|(_, name)| is_program_name(name, problems));
    files.len() < uploads.len() || !has_program
}

/// Returns whether uploads are those of a class. One student's `sum_2024_10_14.py` looks like a
/// name from Canvas, but a real download has several students, and another number for each upload.
pub fn are_from_class(uploads: &[Upload]) -> bool {
    if uploads.iter().any(|upload| upload.label.layout != CANVAS) {
        return true;
    }
    let mut entry_by_number = HashMap::new();
    for Upload { entry, label, .. } in uploads {
        let number = label.origin.upload;
        if number != 0 && *entry_by_number.entry(number).or_insert(entry.name) != entry.name {
            return false;
        }
    }
    has_several_students(uploads)
}

fn has_several_students(uploads: &[Upload]) -> bool {
    uploads.iter().any(|upload| upload.label.student != uploads[0].label.student)
}

/// Moodle's paths do not name the assignment, but each download is of one assignment.
fn finish_moodle(folder: Entry, uploads: &mut Vec<Upload>) {
    for upload in uploads.iter_mut() {
        upload.label.assignment = folder.folder_path().unwrap_or_default().into();
    }
}

/// A group's name may end in a number, as in `team_1_5501_99001_a.c`. Each number is then first
/// read as the one after it: 1 as the user's id, 5501 as the upload's, and 99001 as part of the
/// file's name. That shows in an upload number that two files share, or in an id that is too short.
fn finish_canvas(_: Entry, uploads: &mut Vec<Upload>) {
    let mut entries_by_upload: HashMap<(String, u64), HashSet<&str>> = HashMap::new();
    for Upload { entry, label, .. } in uploads.iter() {
        let key = (label.student.clone(), label.origin.upload);
        entries_by_upload.entry(key).or_default().insert(entry.name);
    }
    for Upload { label, .. } in uploads {
        // `LATE` comes straight after the whole name, so it leaves no doubt.
        if label.origin.is_late {
            continue;
        }
        let Some((start, file_name)) = label.file_name.split_once('_') else { continue };
        let Ok(third_number) = start.parse() else { continue };
        let second_number = label.origin.upload;
        let is_shared = entries_by_upload[&(label.student.clone(), second_number)].len() > 1;
        let is_id_short = label.id.len() < 3 && second_number > 99 && third_number > second_number;
        if is_shared || is_id_short {
            label.student = format!("{}_{}", label.student, label.id);
            label.id = second_number.to_string();
            label.origin.upload = third_number;
            label.file_name = file_name.into();
        }
    }
}

/// What was read as the student's name is `Title_user`. This splits it.
fn finish_blackboard(_: Entry, uploads: &mut Vec<Upload>) {
    // A receipt starts with `Name: Full Name (user)`, and the full name may have brackets too.
    let mut users = HashSet::new();
    for receipt in uploads.iter().filter(|upload| upload.label.file_name.is_empty()) {
        let text = receipt.file.text().unwrap_or_default();
        users.extend(text.split(['(', ')', '\n']).take(4).map(String::from));
    }
    // The word before the time is in the teacher's language. Without receipts, only the English
    // word shows that the names are Blackboard's.
    if users.is_empty() {
        uploads.retain(|upload| upload.entry.name.contains("_attempt_"));
    }
    let names: HashSet<String> =
        uploads.iter().map(|upload| upload.label.student.clone()).collect();
    for Upload { label, .. } in uploads {
        let (title, user) = label.student.split_at(start_of_user(&label.student, &users, &names));
        label.assignment = title.into();
        label.id = user.into();
        label.student = label.id.clone();
    }
}

/// Returns where the user starts in `Title_user`, in which both parts may have underscores. If no
/// receipt names the user, the title is the longest start that all the `names` share.
fn start_of_user(name: &str, users: &HashSet<String>, names: &HashSet<String>) -> usize {
    let starts: Vec<usize> = name.match_indices('_').map(|(offset, _)| offset + 1).collect();
    if let Some(&start) = starts.iter().find(|&&start| users.contains(&name[start..])) {
        return start;
    }
    for &start in starts.iter().rev() {
        if names.iter().all(|other| other.starts_with(&name[..start])) {
            return start;
        }
    }
    starts.first().copied().unwrap_or(0)
}

/// Makes the times sortable. An upload whose time cannot be read is not taken for Brightspace's.
fn finish_brightspace(_: Entry, uploads: &mut Vec<Upload>) {
    for mut upload in std::mem::take(uploads) {
        if let Some(time) = sortable_time(&upload.label.attempt) {
            upload.label.attempt = time;
            uploads.push(upload);
        }
    }
}

/// Converts `Mar 9, 2026 915 PM` or `9 March 2026 2115` to `2026-3-9-2115`.
fn sortable_time(text: &str) -> Option<String> {
    const MONTHS: [&str; 12] =
        ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"];
    let text = text.to_lowercase().replace([':', '_'], "");
    let digit_runs = text.split(|character: char| !character.is_ascii_digit());
    let numbers: Vec<u32> = digit_runs.filter_map(|digits| digits.parse().ok()).collect();
    let [day, year, mut time] = numbers[..] else { return None };
    let month = MONTHS.iter().position(|month| text.contains(month))? + 1;
    if text.ends_with("am") {
        time %= 1200;
    } else if text.ends_with("pm") {
        time = time % 1200 + 1200;
    }
    Some(format!("{year}-{month}-{day}-{time}"))
}

/// The folders are only numbered, and a file lists whose they are. A group has several submitters,
/// and each of them gets all its files.
fn finish_gradescope(folder: Entry, uploads: &mut Vec<Upload>) {
    let metadata = gradescope_metadata(folder).unwrap_or_default();
    for upload in std::mem::take(uploads) {
        let Some(users) = metadata[upload.entry.name][":submitters"].as_sequence() else {
            continue;
        };
        let time = metadata[upload.entry.name][":created_at"].as_str();
        for user in users {
            let mut own = upload.clone();
            own.label.time = time.and_then(SubmissionTime::of_gradescope);
            own.label.id =
                field(user, ":sid").or(field(user, ":email")).unwrap_or(upload.entry.name.into());
            own.label.student = field(user, ":name").unwrap_or(own.label.id.clone());
            uploads.push(own);
        }
    }
}

fn gradescope_metadata(folder: Entry) -> Option<Value> {
    let entry =
        folder.children().into_iter().find(|entry| entry.name == "submission_metadata.yml")?;
    serde_yaml::from_str(&entry.files[0].text()?).ok()
}

/// Returns a field that is a number or a text, unless it is empty.
fn field(user: &Value, key: &str) -> Option<String> {
    if let Some(number) = user[key].as_u64() {
        return Some(number.to_string());
    }
    user[key].as_str().filter(|text| !text.is_empty()).map(String::from)
}
