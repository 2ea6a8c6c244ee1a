//! Reads the names that Moodle and Canvas give to the files in a download.

use std::collections::HashSet;

/// What the name of a student's file or folder says.
#[derive(Debug, Default, PartialEq)]
pub struct ParsedName<'a> {
    pub student: &'a str,
    /// The platform's id for the student, which tells namesakes apart. It may be empty.
    pub id: &'a str,
    pub is_late: bool,
    /// The number of the upload, which is higher for a later one. It is 0 if there is none.
    pub upload: u64,
    /// The student's own name for the file. It is empty for a folder that only names the student.
    pub file_name: &'a str,
}

/// Parses a name from either platform.
pub fn parse_platform_name(name: &str) -> Option<ParsedName<'_>> {
    parse_moodle(name).or_else(|| parse_canvas(name))
}

pub fn is_platform_name(name: &str) -> bool {
    parse_platform_name(name).is_some()
}

/// Parses `Full Name_123_assignsubmission_file`, which may be followed by `_` and a file name.
pub fn parse_moodle(name: &str) -> Option<ParsedName<'_>> {
    let (owner, rest) = name.split_once("_assignsubmission_")?;
    let (student, id) = match owner.rsplit_once('_') {
        Some((student, id)) if is_id(id) => (student, id),
        // Moodle's default team has no id.
        _ => (owner, ""),
    };
    let file_name = rest.split_once('_').map_or("", |(_plugin, file_name)| file_name);
    Some(ParsedName { student, id, file_name, ..ParsedName::default() })
}

/// Parses `lastfirst_LATE_123_456_a.cpp`, in which the numbers are the ids of the user and of the
/// upload. `LATE` is optional. An anonymous user's file is called `LATE_anon_CODE_456_a.cpp`.
pub fn parse_canvas(name: &str) -> Option<ParsedName<'_>> {
    let (user, rest) = split_anonymous_canvas_user(name).or_else(|| split_canvas_user(name))?;
    let (upload, file_name) = split_canvas_upload(rest)?;
    if user.student.is_empty() || file_name.is_empty() {
        return None;
    }
    Some(ParsedName { upload, file_name, ..user })
}

/// Parses `anon_CODE_` or `LATE_anon_CODE_` at the start of a name, and also returns what follows.
fn split_anonymous_canvas_user(name: &str) -> Option<(ParsedName<'_>, &str)> {
    let is_late = name.starts_with("LATE_");
    let name = name.strip_prefix("LATE_").unwrap_or(name);
    let (code, rest) = name.strip_prefix("anon_")?.split_once('_')?;
    let student = &name[.."anon_".len() + code.len()];
    Some((ParsedName { student, is_late, ..ParsedName::default() }, rest))
}

/// Parses `lastfirst_123_` or `lastfirst_LATE_123_` at the start of a name, and also returns what
/// follows. The user's name may contain underscores, so it ends at the first id.
fn split_canvas_user(name: &str) -> Option<(ParsedName<'_>, &str)> {
    for (offset, _) in name.match_indices('_') {
        if let Some((id, rest)) = name[offset + 1..].split_once('_')
            && is_id(id)
        {
            let owner = &name[..offset];
            let without_late = owner.strip_suffix("_LATE").or(owner.strip_suffix("_late"));
            let student = without_late.unwrap_or(owner);
            let is_late = without_late.is_some();
            return Some((ParsedName { student, id, is_late, ..ParsedName::default() }, rest));
        }
    }
    None
}

/// Splits `456_a.cpp` into the number of the upload and the file name.
fn split_canvas_upload(text: &str) -> Option<(u64, &str)> {
    // A text or a link that was typed into Canvas is not an upload, and has no number.
    if text == "text.html" || text == "link.html" {
        return Some((0, text));
    }
    let (upload, file_name) = text.split_once('_')?;
    if !is_id(upload) {
        return None;
    }
    Some((upload.parse().ok()?, file_name))
}

/// Returns whether `text` is a positive number without leading zeros, as the platforms' ids are.
fn is_id(text: &str) -> bool {
    !text.is_empty() && !text.starts_with('0') && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// Returns whether these names come from a platform's export of a class.
///
/// Moodle's names are unmistakable. But one student's `sum_2024_10_14.py` or `ex_1_1_sum.py` looks
/// like a name from Canvas. A real export has several students, and another number for each upload.
pub fn are_from_whole_class<'n>(names: impl IntoIterator<Item = &'n str>) -> bool {
    let names: HashSet<&str> = names.into_iter().collect();
    if names.iter().any(|name| parse_moodle(name).is_some()) {
        return true;
    }
    let mut students = HashSet::new();
    let mut uploads = HashSet::new();
    for parsed in names.into_iter().filter_map(parse_canvas) {
        students.insert(parsed.student);
        if parsed.upload != 0 && !uploads.insert(parsed.upload) {
            return false;
        }
    }
    students.len() > 1
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Returns the student, the id, whether the work is late, and the file name.
    fn read(name: &str) -> Option<(&str, &str, bool, &str)> {
        let parsed = parse_platform_name(name)?;
        Some((parsed.student, parsed.id, parsed.is_late, parsed.file_name))
    }

    #[test]
    fn a_moodle_folder_has_no_file_name() {
        assert_eq!(read("Ann Lee_12_assignsubmission_file"), Some(("Ann Lee", "12", false, "")));
        assert_eq!(read("Ann Lee_12_assignsubmission_file_"), Some(("Ann Lee", "12", false, "")));
    }

    #[test]
    fn a_moodle_file_keeps_the_underscores_in_its_name() {
        assert_eq!(read("Ann_1_assignsubmission_file_my_a.c"), Some(("Ann", "1", false, "my_a.c")));
    }

    #[test]
    fn a_late_canvas_file_keeps_the_numbers_in_its_name() {
        assert_eq!(read("leeann_LATE_12_34_1_2_a.c"), Some(("leeann", "12", true, "1_2_a.c")));
    }

    #[test]
    fn an_anonymous_canvas_user_has_no_id() {
        assert_eq!(read("LATE_anon_x7Yz9_34_a.c"), Some(("anon_x7Yz9", "", true, "a.c")));
    }

    #[test]
    fn a_canvas_text_entry_needs_no_upload_number() {
        assert_eq!(read("leeann_12_text.html"), Some(("leeann", "12", false, "text.html")));
    }

    #[test]
    fn other_names_are_from_neither_platform() {
        assert_eq!([read("team_12_a.c"), read("team_1_2.c"), read("a.c")], [None, None, None]);
    }
}
