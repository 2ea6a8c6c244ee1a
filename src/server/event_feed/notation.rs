//! How CLICS writes events, identifiers and durations.

use serde_json::{Value, json};

use crate::model::Digest;

const LONGEST_IDENTIFIER: usize = 36;

/// Returns the line for an object of a collection, such as `teams`.
pub fn event(collection: &str, data: Value) -> String {
    format!("{}\n", json!({"type": collection, "id": data["id"], "data": data}))
}

/// Returns the line for the contest or its state, of which there is only one.
pub fn singleton_event(kind: &str, data: Value) -> String {
    format!("{}\n", json!({"type": kind, "id": null, "data": data}))
}

/// Returns `name` if CLICS allows it as an id. Otherwise it returns the allowed characters of its
/// beginning and a part of its digest, so that different names stay different.
pub fn identifier(name: &str) -> String {
    const DIGEST_LENGTH: usize = 12;
    let is_allowed =
        |character: char| character.is_ascii_alphanumeric() || "_.-".contains(character);
    if (1..=LONGEST_IDENTIFIER).contains(&name.len())
        && name.chars().all(is_allowed)
        && !name.starts_with(['-', '.'])
        && !name.ends_with('.')
    {
        return name.to_owned();
    }
    let kept = name.chars().filter(char::is_ascii_alphanumeric);
    let kept: String = kept.take(LONGEST_IDENTIFIER - DIGEST_LENGTH - 1).collect();
    format!("{kept}_{}", &Digest::of_bytes(name).to_string()[..DIGEST_LENGTH])
}

/// Writes milliseconds as `h:mm:ss.uuu`. A negative duration counts as none.
pub fn duration(milliseconds: i64) -> String {
    let (seconds, fraction) = (milliseconds.max(0) / 1000, milliseconds.max(0) % 1000);
    format!("{}:{:02}:{:02}.{fraction:03}", seconds / 3600, seconds / 60 % 60, seconds % 60)
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;

    #[test]
    fn any_name_gives_an_allowed_identifier_of_its_own() {
        let long = "a".repeat(37);
        let names = ["c", "c++", "c#", "-c", ".c", "c.", "总和", "和", "", &long, &long[1..]];
        let rule = regex_lite::Regex::new(r"^\w([\w.-]{0,34}[\w-])?$").unwrap();
        let ids: HashSet<String> = names.into_iter().map(identifier).collect();
        assert!(ids.iter().all(|id| rule.is_match(id)), "{ids:?}");
        assert_eq!(ids.len(), names.len());
        assert!(ids.contains("c") && ids.contains(&long[1..]));
    }

    #[test]
    fn a_duration_may_have_any_number_of_hours() {
        assert_eq!([5, 360_061_000].map(duration), ["0:00:00.005", "100:01:01.000"]);
    }
}
