//! Chooses a solution's folder, and its rules in `submissions.yaml`, so that both are true of it.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use super::agreement::SCORE_TOLERANCE;
use super::candidates::Candidate;
use crate::model::units::without_float_noise;
use crate::model::{SubmissionResult, TestResult, Verdict};
use crate::problem::{Requirement, Scope, Solution};
use crate::workflow::export::icpc::layout::Layout;
use crate::workflow::export::icpc::version::Version;

/// The format's verdict codes, in the order in which they are written.
type Codes = BTreeSet<&'static str>;

pub struct Label {
    pub folder: &'static str,
    /// What `submissions.yaml` says of the solution besides.
    pub rules: Value,
}

impl Label {
    pub fn of_folder(folder: &'static str) -> Self {
        Self { folder, rules: json!({}) }
    }
}

/// Returns the label of a solution that got `result` on the export, or else why none fits.
pub fn from_result(
    candidate: &Candidate,
    result: &SubmissionResult,
    layout: &Layout,
    version: Version,
) -> Result<Label, String> {
    match version {
        Version::Legacy => legacy_folder(candidate, result, layout).map(Label::of_folder),
        Version::Current => Ok(current_label(&candidate.solution, result, layout)),
    }
}

/// Returns the label of a solution that could not be run, if its own label leaves only one.
pub fn from_expectation(solution: &Solution, layout: &Layout, version: Version) -> Option<Label> {
    if solution.is_correct() {
        return Some(Label::of_folder("accepted"));
    }
    let codes = Vec::from_iter(expected_codes(solution));
    let folder = match (version, &codes[..]) {
        (Version::Legacy, _) if layout.accepts_to_keep_points => None,
        (Version::Legacy, ["AC"]) if layout.is_scoring => Some("partially_accepted"),
        (Version::Legacy, [code]) => folder_of_failure(code),
        (Version::Current, [_, ..]) if !codes.contains(&"AC") => Some("rejected"),
        _ => None,
    };
    folder.map(Label::of_folder)
}

/// The tools for legacy packages go by the overall verdict, so that decides the folder.
fn legacy_folder(
    candidate: &Candidate,
    result: &SubmissionResult,
    layout: &Layout,
) -> Result<&'static str, String> {
    let original_verdict =
        candidate.result.as_ref().map_or(result.verdict, |result| result.verdict);
    match result.verdict {
        Verdict::Accepted if candidate.is_accepted() => Ok("accepted"),
        Verdict::Accepted if layout.is_scoring && !has_all_points(result) => {
            Ok("partially_accepted")
        }
        Verdict::Accepted if original_verdict == Verdict::Accepted => Ok("accepted"),
        Verdict::Accepted => Err(format!(
            "it gets {original_verdict} with all the points, which the legacy format calls accepted"
        )),
        verdict => match Vec::from_iter(codes_of([verdict]))[..] {
            [code] => folder_of_failure(code),
            _ => None,
        }
        .ok_or_else(|| format!("the legacy format has no folder for {verdict}")),
    }
}

fn has_all_points(result: &SubmissionResult) -> bool {
    let scores = result.score.zip(result.max_score);
    scores.is_some_and(|(score, most)| score >= most - SCORE_TOLERANCE)
}

fn current_label(solution: &Solution, result: &SubmissionResult, layout: &Layout) -> Label {
    let seen = codes_of(result.tests.iter().map(|test| test.verdict));
    // A label that allows several verdicts is for a solution that may do otherwise on another run.
    let mut allowed = expected_codes(solution);
    if allowed.len() < 2 {
        allowed.clear();
    }
    let failures: Codes = seen.union(&allowed).copied().filter(|code| *code != "AC").collect();
    let must_fail = seen.iter().any(|code| *code != "AC") && !allowed.contains("AC");
    let has_partial_credit = result.tests.iter().any(|test| test.verdict == Verdict::Partial);

    let mut label = match Vec::from_iter(failures.iter().copied())[..] {
        [] if has_partial_credit && !solution.is_correct() => {
            Label { folder: "partially_accepted", rules: json!({"permitted": ["AC"]}) }
        }
        [] => Label::of_folder("accepted"),
        _ if !must_fail => {
            let permitted: Vec<&str> = ["AC"].into_iter().chain(failures).collect();
            Label { folder: "mixed", rules: json!({"permitted": permitted}) }
        }
        [code] => Label::of_folder(folder_of_failure(code).unwrap_or("rejected")),
        _ => {
            let folder = if failures.contains("WA") { "rejected" } else { "brute_force" };
            allowed.extend(codes_of([result.verdict]).intersection(&failures));
            Label {
                folder,
                rules: json!({"required": Some(allowed).filter(|codes| !codes.is_empty())}),
            }
        }
    };
    if layout.is_scoring {
        label.rules["score"] = score_rule(solution, result, label.folder == "partially_accepted");
    }
    for (group, expected) in solution.expected_by_group() {
        for path in layout.group_folders.get(group).into_iter().flatten() {
            let prefix = format!("{path}/");
            let tests = result.tests.iter().filter(|test| test.name.starts_with(&prefix));
            label.rules[path] = group_rules(expected, tests);
        }
    }
    label
}

/// Returns the score that the solution's own label states. If `is_required` is set and the label
/// states none, it is the score of `result`.
fn score_rule(solution: &Solution, result: &SubmissionResult, is_required: bool) -> Value {
    let mut rules = solution.expectations.iter().take(1).flat_map(|expectation| &expectation.rules);
    let stated = rules.find_map(|rule| match (&rule.scope, &rule.requirement) {
        (Scope::All, &Requirement::Score(lowest, highest)) => Some((lowest, highest)),
        _ => None,
    });
    match (stated, result.score.map(without_float_noise)) {
        (Some((lowest, highest)), _) if lowest < highest => json!([lowest, highest]),
        (None, _) if !is_required => Value::Null,
        (_, Some(score)) if score.fract() == 0.0 => json!(score),
        // Judges round differently, so any other score is given as a range.
        (_, Some(score)) => json!(
            [(score * 100.0).ceil() - 1.0, (score * 100.0).floor() + 1.0]
                .map(|bound| bound.max(0.0) / 100.0)
        ),
        (_, None) => Value::Null,
    }
}

/// Returns the rules for a group in which the label allows the verdicts `expected`.
fn group_rules<'a>(expected: &[Verdict], tests: impl Iterator<Item = &'a TestResult>) -> Value {
    let seen = codes_of(tests.map(|test| test.verdict));
    let expected = codes_of(expected.iter().copied());
    let mut permitted: Codes = seen.union(&expected).copied().collect();
    permitted.insert("AC");
    let must_fail = !expected.contains("AC") && !seen.is_disjoint(&expected);
    json!({"permitted": permitted, "required": must_fail.then_some(expected)})
}

/// Returns the codes of the overall verdicts that the label allows. `PA` does not count as `AC` here,
/// because a solution that gets it first may still have to fail later.
fn expected_codes(solution: &Solution) -> Codes {
    codes_of(solution.expected().iter().copied().filter(|verdict| *verdict != Verdict::Partial))
}

/// Returns the codes that other judges may give in place of `verdicts`.
fn codes_of(verdicts: impl IntoIterator<Item = Verdict>) -> Codes {
    let codes = |verdict: Verdict| -> &[&str] {
        match verdict {
            Verdict::Accepted | Verdict::Partial => &["AC"],
            Verdict::WrongAnswer => &["WA"],
            Verdict::TimeLimit => &["TLE"],
            Verdict::RuntimeError | Verdict::MemoryLimit => &["RTE"],
            // Some judges stop such a program, and some let it go on.
            Verdict::OutputLimit => &["WA", "TLE", "RTE"],
            Verdict::CompileError | Verdict::JudgeError | Verdict::Skipped => &[],
        }
    };
    verdicts.into_iter().flat_map(codes).copied().collect()
}

fn folder_of_failure(code: &str) -> Option<&'static str> {
    match code {
        "WA" => Some("wrong_answer"),
        "TLE" => Some("time_limit_exceeded"),
        "RTE" => Some("run_time_error"),
        _ => None,
    }
}
