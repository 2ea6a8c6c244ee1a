//! The arguments that tell our output validator about one test. `python/validate_output.py` reads
//! them.

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};

use crate::problem::{ScoreScale, TestSettings};

/// What the output validator is to do with the score of one test.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Credit {
    /// It writes no score, and it rejects an output that earns only part of the points.
    PassFail,
    /// It writes no score, and it accepts such an output. This suits a sample of `2025-09`.
    Ignored,
    /// It writes the fraction that was earned to `score_multiplier.txt`, which only `2025-09` has.
    Multiplier,
    /// It writes the fraction that was earned, times these points, to `score.txt`.
    Points(f64),
    /// It writes these points to `score.txt`, and rejects an output that earns only part of them.
    AllOrNothing(f64),
    /// It passes on the score of a package's own validator, which has no upper bound.
    Unbounded,
}

/// Returns the arguments for a test. `usual_scale` is the one that needs no argument.
pub fn for_test(settings: &TestSettings, credit: Credit, usual_scale: ScoreScale) -> Vec<String> {
    let credit = match credit {
        Credit::PassFail => None,
        Credit::Ignored => Some("ignored".into()),
        Credit::Multiplier => Some("multiplier".into()),
        Credit::Points(points) => Some(format!("points,{points}")),
        Credit::AllOrNothing(points) => Some(format!("all-or-nothing,{points}")),
        Credit::Unbounded => Some("unbounded".into()),
    };
    let mut arguments = Vec::from_iter(credit.map(|credit: String| format!("--credit={credit}")));
    if settings.scale != usual_scale {
        arguments.push(format!("--scale={}", scale_text(settings.scale)));
    }
    for argument in &settings.checker_arguments {
        arguments.push(format!("--argument={}", encoded(argument)));
    }
    for text in settings.forbidden.iter().map(|text| text.trim()).filter(|text| !text.is_empty()) {
        arguments.push(format!("--forbidden={}", encoded(text)));
    }
    arguments
}

/// Returns a scale as `python/scores.py` reads it.
pub fn scale_text(scale: ScoreScale) -> String {
    match scale {
        ScoreScale::Fraction => "fraction".into(),
        ScoreScale::Percent => "percent".into(),
        ScoreScale::UpTo(points) => format!("up-to,{points}"),
        ScoreScale::Open { required, is_strict } => format!(
            "open{}{}",
            if required { ",required" } else { "" },
            if is_strict { ",strict" } else { "" }
        ),
        ScoreScale::Unscored => "unscored".into(),
        ScoreScale::Forbidden => "forbidden".into(),
    }
}

/// Percent-encodes a text, so that it is one word and is not taken for an option.
pub fn encoded(text: &str) -> String {
    const ENCODED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'_').remove(b'.');
    let word = utf8_percent_encode(text, ENCODED).to_string();
    word.strip_prefix('-').map(|rest| format!("%2D{rest}")).unwrap_or(word)
}

/// Returns whether arguments survive in a legacy package, which splits one text at white space.
pub fn are_words(arguments: &[String]) -> bool {
    arguments.iter().all(|word| !word.is_empty() && !word.contains(char::is_whitespace))
}
