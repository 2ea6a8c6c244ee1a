//! The rules for the ids, labels and titles in a contest.

use crate::model::printable;
use crate::yaml::Scalar;

const LONGEST_ID: usize = 100;
const LONGEST_LABEL: usize = 32;
const LONGEST_TITLE: usize = 200;

/// Checks the id of a contest or of one of its problems, which is one segment of a URL's path. An
/// error completes a sentence about the id.
pub fn check_id(id: &str) -> Result<(), String> {
    if id.trim().is_empty() || id == "." || id == ".." {
        return Err("cannot be part of a URL".into());
    }
    if let Some(character) = id.chars().find(|character| "/\\?#%".contains(*character)) {
        return Err(format!("has a `{character}`, which cannot be in a part of a URL"));
    }
    if id.contains(char::REPLACEMENT_CHARACTER) {
        return Err("is not UTF-8".into());
    }
    check_line(id, LONGEST_ID)
}

fn check_line(text: &str, longest: usize) -> Result<(), String> {
    if text.is_empty() {
        Err("is empty".into())
    } else if text.chars().count() > longest {
        Err(format!("is longer than {longest} characters"))
    } else if text.contains(char::is_control) {
        Err("has a line break or another control character".into())
    } else {
        Ok(())
    }
}

pub struct Title(pub String);

impl Scalar for Title {
    const EXPECTED: &str = "a line of text";

    fn parse(text: &str) -> Result<Self, String> {
        check_line(text.trim(), LONGEST_TITLE).map_err(|cause| format!("it {cause}"))?;
        Ok(Self(text.trim().into()))
    }
}

pub struct Label(pub String);

impl Scalar for Label {
    const EXPECTED: &str = "a label such as A";

    fn parse(text: &str) -> Result<Self, String> {
        let label = text.trim();
        check_line(label, LONGEST_LABEL).map_err(|cause| format!("it {cause}"))?;
        if printable(label) != label {
            return Err("it has an unprintable character".into());
        }
        Ok(Self(label.into()))
    }
}

impl Label {
    /// Returns A, B, ... Z, AA, AB and so on, for the positions from 0 up.
    pub fn at_position(position: usize) -> Self {
        let mut label =
            if position < 26 { String::new() } else { Self::at_position(position / 26 - 1).0 };
        label.push(char::from(b'A' + (position % 26) as u8));
        Self(label)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn labels_go_on_after_z_as_the_columns_of_a_spreadsheet_do() {
        let labels = [0, 25, 26, 27, 701, 702].map(|position| Label::at_position(position).0);
        assert_eq!(labels, ["A", "Z", "AA", "AB", "ZZ", "AAA"]);
    }
}
