//! Builds the `results.json` of a Gradescope autograder. Students read all of it, so it is made from
//! the redacted result. The teacher finds the rest in the autograder's stdout, which is hidden.

use anstream::adapter::strip_str;
use serde_json::{Value, json};

use super::scores::show_score;
use super::terminal;
use crate::model::units::without_float_noise;
use crate::model::{
    GroupResult, GroupRules, SubmissionResult, TestResult, Verdict, Viewer, printable,
};
use crate::workflow::export::gradescope::{Manifest, VISIBLE};
use crate::workflow::grade::StudentReport;

const JUDGE_FAILED: &str = "The autograder could not judge this submission, so there is no score yet. Please tell your teacher.";
const NO_SANDBOX: &str = "No sandbox works on this machine, so the program was not run and there is no \
    score. This is not your fault. Please tell your teacher.";

/// Returns the results of a submission that was not run, because no sandbox works.
pub fn without_sandbox() -> Value {
    without_score(NO_SANDBOX)
}

/// Returns the results after an error. Its message may quote a hidden test, so it is not among them.
pub fn after_error() -> Value {
    without_score(JUDGE_FAILED)
}

/// `report` has one problem, and all that the jury may see.
pub fn results(report: &StudentReport, manifest: &Manifest) -> Value {
    let report = report.for_viewer(Viewer::Contestant);
    let languages = format!("You may use {}.", manifest.languages.join(", "));
    // A language whose toolchain is not installed gives a judge error too.
    let Some(score) = report.row.cells[0].score else {
        return without_score(&format!("{JUDGE_FAILED}\n{languages}"));
    };
    let mut output = describe_files(&report);
    let mut entries = Vec::new();
    match &report.problems[0].result {
        Some(result) => {
            entries = entries_for(result, score, &manifest.visibility);
        }
        None => output.push(languages),
    }
    let mut document = document(&output.join("\n"), entries);
    document["score"] = points(score);
    document
}

fn without_score(explanation: &str) -> Value {
    document(explanation, vec![Entry::new("Autograder", false, explanation.into(), VISIBLE)])
}

/// Gradescope would render the top-level output as HTML, so every format is stated.
fn document(output: &str, entries: Vec<Entry>) -> Value {
    json!({
        "output": output,
        "output_format": "text",
        "test_output_format": "text",
        "test_name_format": "text",
        "visibility": VISIBLE,
        "stdout_visibility": "hidden",
        "tests": entries.iter().map(Entry::to_json).collect::<Value>(),
    })
}

/// Returns lines that say which file was graded. They are always visible, so they hold no result.
fn describe_files(report: &StudentReport) -> Vec<String> {
    let cell = &report.row.cells[0];
    let mut lines = vec![match &cell.file {
        Some(file) => format!("Graded {}.", printable(file)),
        None => "No program was found among the files.".into(),
    }];
    if let Some(reason) = &cell.choice_reason {
        lines.push(format!("It was {}.", printable(reason)));
    }
    for ungraded in &report.ungraded {
        lines.push(printable(format!("{} was not graded: {}.", ungraded.file, ungraded.reason)));
    }
    lines
}

/// What Gradescope calls a test. It is one of ours, a group, or the compilation.
struct Entry<'a> {
    name: String,
    has_passed: bool,
    output: String,
    visibility: &'a str,
    /// The part of the submission's score that this entry gives, if any.
    score: Option<f64>,
    max_score: Option<f64>,
}

impl<'a> Entry<'a> {
    fn new(name: &str, has_passed: bool, output: String, visibility: &'a str) -> Self {
        Self { name: printable(name), has_passed, output, visibility, score: None, max_score: None }
    }

    fn to_json(&self) -> Value {
        let mut entry = json!({
            "name": self.name,
            "status": if self.has_passed { "passed" } else { "failed" },
            "output": self.output,
            "visibility": self.visibility,
        });
        for (key, value) in [("score", self.score), ("max_score", self.max_score)] {
            if let Some(value) = value {
                entry[key] = points(value);
            }
        }
        entry
    }
}

fn points(value: f64) -> Value {
    without_float_noise(value).into()
}

/// Returns entries whose scores add up to `score`. `visibility` is that of everything that depends on
/// a hidden test.
fn entries_for<'a>(result: &SubmissionResult, score: f64, visibility: &'a str) -> Vec<Entry<'a>> {
    if result.verdict == Verdict::CompileError {
        let entry = Entry::new("Compilation", false, result.compilation.log.clone(), VISIBLE);
        return vec![Entry { score: Some(score), max_score: result.max_score, ..entry }];
    }
    let mut entries = group_entries(result, visibility);
    for (index, test) in result.tests.iter().enumerate() {
        // If the problem has groups, they carry the points, and the tests have no shares.
        let share = result.scoring.test_shares.get(index);
        let max_score = share.zip(result.max_score).map(|(share, max_score)| share * max_score);
        let visibility = if test.is_sample { VISIBLE } else { visibility };
        let has_passed = test.verdict == Verdict::Accepted;
        entries.push(Entry {
            score: max_score.map(|max_score| max_score * test.fraction),
            max_score,
            ..Entry::new(&name_of(test), has_passed, describe_test(test), visibility)
        });
    }
    // A legacy ICPC package may take the minimum or the mean of its groups, or ask its grader.
    let sum: f64 = entries.iter().filter_map(|entry| entry.score).sum();
    let has_parts = entries.iter().any(|entry| entry.score.is_some());
    if !has_parts || (sum - score).abs() > 1e-6 {
        for entry in &mut entries {
            (entry.score, entry.max_score) = (None, None);
        }
        let is_accepted = result.verdict == Verdict::Accepted;
        let total = Entry::new("Score", is_accepted, result.scoring.overall.clone(), visibility);
        entries.insert(0, Entry { score: Some(score), max_score: result.max_score, ..total });
    }
    entries
}

/// Returns an entry for each group. One that is a member of another counts through that one.
fn group_entries<'a>(result: &SubmissionResult, visibility: &'a str) -> Vec<Entry<'a>> {
    let mut entries = Vec::new();
    for (group, rules) in result.groups.iter().zip(&result.scoring.groups) {
        let has_passed = group.verdict == Verdict::Accepted;
        let output = describe_group(result, group, rules);
        let mut entry = Entry::new(&group.name, has_passed, output, visibility);
        if rules.parent.is_none() {
            (entry.score, entry.max_score) = (Some(group.score), group.max_score);
        }
        entries.push(entry);
    }
    entries
}

fn describe_group(result: &SubmissionResult, group: &GroupResult, rules: &GroupRules) -> String {
    let mut lines = vec![format!("Score: {}", show_score(group.score, group.max_score))];
    lines.push(rules.description.clone());
    let needed: Vec<&str> = rules.needs.iter().map(|&index| &*result.groups[index].name).collect();
    let tests: Vec<String> =
        rules.tests.iter().map(|&index| name_of(&result.tests[index])).collect();
    if !needed.is_empty() {
        lines.push(format!("It only counts if these pass: {}", needed.join(", ")));
    }
    if let Some(parent) = rules.parent {
        lines.push(format!("It is a part of {}", result.groups[parent].name));
    }
    if !tests.is_empty() {
        lines.push(format!("Its tests: {}", tests.join(", ")));
    }
    lines.join("\n")
}

/// Returns a name that shows whether the test is a sample. Its own name may be just a number.
fn name_of(test: &TestResult) -> String {
    if test.is_sample && !test.name.starts_with("sample") {
        return format!("sample {}", test.name);
    }
    if test.name.chars().all(|character| character.is_ascii_digit()) {
        return format!("test {}", test.name);
    }
    test.name.clone()
}

/// Time and memory are left out. Students can submit many times, and could read a hidden input from
/// those figures.
fn describe_test(test: &TestResult) -> String {
    if test.is_shown_in_full() && test.verdict.is_failure() {
        return strip_str(&terminal::test_explanation(test)).collect();
    }
    let mut text = format!("{} {}", test.verdict, test.verdict.meaning());
    if let Some(kind) = &test.crash_kind {
        text += &format!(": {kind}");
    }
    if let Some(hint) = &test.hint {
        text += &format!("\nHint: {hint}");
    }
    text
}
