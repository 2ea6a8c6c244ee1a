//! Turns the concerns about a result into what the teacher reads: the reasons, and the line of
//! configuration that would settle them.

use super::review::Concern;
use crate::model::printable_name;
use crate::model::units::rounded;

/// At most this many reasons are given for one result.
const MAX_REASONS: usize = 3;

pub struct ReviewNote {
    pub reason: String,
    /// Two lines of YAML: `matches:` or `overrides:`, and an item of that list.
    pub settle: String,
}

impl ReviewNote {
    /// Returns `None` if there are no concerns. `student` is what the configuration would call the
    /// student, and `score` is the one that an override would confirm, if it is known.
    pub(super) fn new(
        concerns: &[Concern],
        student: &str,
        problem: &str,
        score: Option<f64>,
    ) -> Option<Self> {
        if concerns.is_empty() {
            return None;
        }
        let reasons: Vec<&str> = concerns.iter().map(|concern| &*concern.reason).collect();
        let subject = format!("student: {}, problem: {}", quoted(student), yaml_text(problem));
        let are_about_files = concerns.iter().all(|concern| concern.file.is_some());
        let settle = match concerns.iter().rev().find_map(|concern| concern.file.as_ref()) {
            Some(file) if are_about_files => {
                let caution = concerns.iter().find_map(|concern| concern.caution.as_ref());
                let comment = caution.map(|text| format!("  # {}", printable_name(text)));
                format!(
                    "matches:\n  - {{{subject}, file: {}}}{}",
                    yaml_text(file),
                    comment.unwrap_or_default()
                )
            }
            _ => {
                // The word is not a number, so the line is refused until the teacher fills it in.
                let score = score.map_or("POINTS".into(), |score| rounded(score, 4));
                let warning = "each fixes the score, whatever is handed in later";
                format!("overrides:  # {warning}\n  - {{{subject}, score: {score}}}")
            }
        };
        Some(Self { reason: reasons[..reasons.len().min(MAX_REASONS)].join("; "), settle })
    }
}

/// Returns `text` as a YAML scalar.
fn yaml_text(text: &str) -> String {
    let is_plain = text.starts_with(char::is_alphanumeric)
        && text.chars().all(|character| character.is_alphanumeric() || "._-/".contains(character));
    if is_plain { text.into() } else { quoted(text) }
}

/// Returns `text` in double quotes. Whatever a report would not print as it is, is escaped.
fn quoted(text: &str) -> String {
    let escape = |character: char| {
        let alone = character.to_string();
        match character {
            '"' | '\\' => format!("\\{character}"),
            _ if character.is_control() || printable_name(&alone) != alone => {
                format!("\\U{:08x}", u32::from(character))
            }
            _ => alone,
        }
    };
    format!("\"{}\"", text.chars().map(escape).collect::<String>())
}
