//! Who a student is on a learning platform, and how that platform wants their feedback named.

use std::collections::BTreeMap;

use super::entry::{Label, Upload};
use super::platforms::{BLACKBOARD, BRIGHTSPACE, CANVAS, GRADESCOPE, MOODLE};

/// A name in the zip of feedback has at most this much of the student's name.
const MAX_NAME_BYTES: usize = 100;

/// A student has one of these for each assignment in the download.
#[derive(Clone)]
pub struct Account {
    pub layout: String,
    /// The name as the download has it.
    pub name: String,
    /// It may be empty.
    pub id: String,
    /// Whether the assignment is one of several, which are each for one problem.
    pub is_for_problem: bool,
    /// The name under which the platform imports a page of feedback for this student.
    pub feedback_name: Option<String>,
}

impl Account {
    pub(super) fn from_uploads(uploads: &[Upload]) -> Vec<Self> {
        let mut latest: BTreeMap<_, &Label> = BTreeMap::new();
        for Upload { label, .. } in uploads {
            let key = (&label.layout, &label.id, &label.assignment, label.origin.problem);
            let known = latest.entry(key).or_insert(label);
            if label.origin.upload > known.origin.upload {
                *known = label;
            }
        }
        latest.into_values().map(Self::from_label).collect()
    }

    /// Returns the account of a participant on a Moodle worksheet.
    pub fn in_moodle(name: &str, id: &str) -> Self {
        let layout = MOODLE.into();
        Self::from_label(&Label { student: name.into(), id: id.into(), layout, ..Label::default() })
    }

    fn from_label(label: &Label) -> Self {
        Self {
            layout: label.layout.clone(),
            name: label.student.clone(),
            id: label.id.clone(),
            is_for_problem: label.origin.problem.is_some(),
            feedback_name: feedback_name(label),
        }
    }

    /// Returns whether the id is one that the school gave out, and not the platform's own number.
    pub fn has_public_id(&self) -> bool {
        self.layout == BLACKBOARD || self.layout == GRADESCOPE
    }
}

fn feedback_name(label: &Label) -> Option<String> {
    let Label { id, assignment, .. } = label;
    let name = safe_name(&label.student);
    match (label.layout.as_str(), label.origin.upload) {
        // Moodle splits the name at its underscores, and reads the second part as the id.
        (MOODLE, _) if !id.is_empty() => {
            Some(format!("{}_{id}_assignsubmission_file_feedback.html", name.replace('_', " ")))
        }
        // Canvas only takes a file that has the number of one that the student uploaded.
        (CANVAS, 0) => None,
        (CANVAS, upload) if id.is_empty() => Some(format!("{name}_{upload}_feedback.html")),
        (CANVAS, upload) => Some(format!("{name}_{id}_{upload}_feedback.html")),
        (BRIGHTSPACE, _) => Some(format!("{id}-{assignment} - {name} - feedback.html")),
        _ => None,
    }
}

/// Returns a name that can start a file's name on every system, and does not hide the file.
fn safe_name(name: &str) -> String {
    let is_safe =
        |character: &char| !character.is_control() && !r#"/\:*?"<>|"#.contains(*character);
    let safe: String = name.chars().filter(is_safe).collect();
    let mut safe = safe.trim_start_matches(['.', '~', ' ']).to_owned();
    while safe.len() > MAX_NAME_BYTES {
        safe.pop();
    }
    safe
}
