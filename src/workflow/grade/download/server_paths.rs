//! The paths in the zip of a contest's sources, which the server writes and `grade` reads.
//!
//! A file is at `NAME (user 12)/PROBLEM/2026-03-01T10-00-00.000Z 345 LANGUAGE/FILE`, where 345 is the
//! id of the submission. A participant who submitted nothing has an empty folder.

use chrono::NaiveDateTime;
use percent_encoding::percent_decode_str;

use super::entry::{Entry, Upload};
use super::time::SubmissionTime;

pub const OJUDGE: &str = "ojudge";

/// The form of the paths, as `platforms.rs` takes it. The assignment is the problem.
pub const FORM: &str = concat!(
    r"NAME \(user \d+\)/",
    r"(?:(?<assignment>[^/]+)/(?<attempt>[-\d]+T[-.\d]+Z \d+) (?<language>[^/]+)/FILE)?"
);

const TIME_FORMAT: &str = "%Y-%m-%dT%H-%M-%S%.3fZ";

/// Undoes the escapes in the names, and reads the times.
pub(super) fn finish(_: Entry, uploads: &mut Vec<Upload>) {
    for Upload { label, .. } in &mut *uploads {
        label.student = percent_decode_str(&label.student).decode_utf8_lossy().into();
        let time = NaiveDateTime::parse_and_remainder(&label.attempt, TIME_FORMAT).ok();
        label.time = time.map(|(time, _)| SubmissionTime::Exact(time.and_utc().fixed_offset()));
    }
}

/// Returns a participant's folder. What Windows forbids in a name, and what would make it that of a
/// hidden file or a backup, is escaped as in a URL.
#[cfg(feature = "server")]
pub fn participant_folder(name: &str, user_id: i64) -> String {
    // File systems allow 255 bytes.
    const MAX_NAME_BYTES: usize = 200;
    let mut escaped = String::new();
    for character in name.chars() {
        if escaped.len() >= MAX_NAME_BYTES {
            // The id keeps two names apart that differ only in what is cut off.
            escaped += &format!(" {user_id}");
            break;
        }
        if r#"%:*?"<>|"#.contains(character) || (escaped.is_empty() && ".#~".contains(character)) {
            escaped += &format!("%{:02X}", character as u8);
        } else {
            escaped.push(character);
        }
    }
    format!("{escaped} (user {user_id})")
}

/// Returns the folder of one submission, which is inside that of its problem.
#[cfg(feature = "server")]
pub fn submission_folder(time: chrono::DateTime<chrono::Utc>, id: i64, language: &str) -> String {
    format!("{} {id} {language}", time.format(TIME_FORMAT))
}
