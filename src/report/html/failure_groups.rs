//! Sorts the students who failed one test into groups that failed it in the same way.

use std::cmp::Reverse;
use std::collections::HashMap;

use serde::{Deserialize, Serialize};

use crate::model::{Digest, FailureDetails, TestResult, Verdict};

/// What is kept of one student's failure until the whole class has been graded.
#[derive(Serialize, Deserialize)]
pub struct StudentFailure {
    /// The file name of the student's page, which identifies the student.
    pub page: String,
    pub verdict: Verdict,
    pub message: String,
    pub hint: Option<String>,
    pub crash_kind: Option<String>,
    output_digest: Option<Digest>,
    pub details: Option<Box<FailureDetails>>,
}

impl StudentFailure {
    /// Returns `None` if the test passed, was not run, or had a judge error.
    pub fn new(page: &str, test: &TestResult) -> Option<Self> {
        if !test.verdict.is_failure() || !test.verdict.is_final() {
            return None;
        }
        // The long texts are only on the student's own page.
        let mut details = test.failure.clone();
        if let Some(details) = &mut details {
            details.input.expanded = None;
            details.stderr.expanded = None;
        }
        Some(Self {
            page: page.into(),
            verdict: test.verdict,
            message: test.message.clone(),
            hint: test.hint.clone(),
            crash_kind: test.crash_kind.clone(),
            output_digest: test.output_digest,
            details,
        })
    }

    /// Returns the closest likeness that this failure can have to others.
    fn likeness(&self) -> Likeness<'_> {
        match (self.verdict, self.output_digest, &self.crash_kind) {
            (Verdict::WrongAnswer | Verdict::Partial, Some(output), _) => Likeness::Output(output),
            (Verdict::RuntimeError, _, Some(kind)) => Likeness::Crash(kind),
            (Verdict::TimeLimit | Verdict::MemoryLimit | Verdict::OutputLimit, ..) => {
                Likeness::Limit
            }
            _ => Likeness::Message(&self.message),
        }
    }
}

/// What the failures of a group have in common, besides their verdict.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Likeness<'a> {
    Output(Digest),
    Crash(&'a str),
    Limit,
    Message(&'a str),
}

pub struct FailureGroup<'a> {
    pub likeness: Likeness<'a>,
    /// There is at least one.
    pub members: Vec<&'a StudentFailure>,
}

/// Returns the groups, with the largest first. Otherwise the order of `failures` is kept.
///
/// Programs that print different prompts before the same wrong answer have different outputs. So an
/// output that nobody else has is grouped by the checker's message.
pub fn group_failures(failures: &[StudentFailure]) -> Vec<FailureGroup<'_>> {
    let mut counts: HashMap<Likeness, usize> = HashMap::new();
    for failure in failures {
        *counts.entry(failure.likeness()).or_default() += 1;
    }
    let mut groups: Vec<FailureGroup> = Vec::new();
    let mut positions = HashMap::new();
    for failure in failures {
        let likeness = match failure.likeness() {
            own @ Likeness::Output(_) if counts[&own] == 1 => Likeness::Message(&failure.message),
            likeness => likeness,
        };
        let position = *positions.entry((failure.verdict, likeness)).or_insert(groups.len());
        if position == groups.len() {
            groups.push(FailureGroup { likeness, members: Vec::new() });
        }
        groups[position].members.push(failure);
    }
    groups.sort_by_key(|group| Reverse(group.members.len()));
    groups
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::Judgement;

    fn test(verdict: Verdict, message: &str, output: Option<&str>) -> TestResult {
        TestResult {
            output_digest: output.map(Digest::of_bytes),
            ..TestResult::new("t", false, &Judgement::new(verdict, message))
        }
    }

    /// Returns the groups, in which each student is their index in `tests`.
    fn grouped(tests: &[TestResult]) -> Vec<String> {
        let failure = |(index, test): (usize, _)| StudentFailure::new(&index.to_string(), test);
        let failures: Vec<_> = tests.iter().enumerate().filter_map(failure).collect();
        let show = |group: FailureGroup| group.members.iter().map(|one| &*one.page).collect();
        group_failures(&failures).into_iter().map(show).collect()
    }

    #[test]
    fn the_same_output_comes_before_the_same_message() {
        let wrong = |message, output| test(Verdict::WrongAnswer, message, output);
        let tests = [
            wrong("got 7", Some("7")),
            wrong("got 5", Some("n? 5")),
            wrong("got 5", Some("5")),
            wrong("got 5", Some("5")),
            wrong("got 5", None),
            wrong("got 5", Some("5")),
        ];
        assert_eq!(grouped(&tests), ["235", "14", "0"]);
    }

    #[test]
    fn crashes_and_limits_are_grouped_whatever_was_printed() {
        let crash = |kind: &str, output| TestResult {
            crash_kind: Some(kind.into()),
            ..test(Verdict::RuntimeError, "exit code 1", Some(output))
        };
        let tests = [
            crash("ValueError", "a"),
            crash("EOFError", "a"),
            crash("ValueError", "b"),
            test(Verdict::TimeLimit, "after 1.1 s", Some("a")),
            test(Verdict::MemoryLimit, "", Some("a")),
            test(Verdict::TimeLimit, "after 1.2 s", Some("b")),
        ];
        assert_eq!(grouped(&tests), ["02", "35", "1", "4"]);
    }

    #[test]
    fn a_judge_error_is_nobodys_failure() {
        let verdicts = [Verdict::JudgeError, Verdict::Skipped, Verdict::Accepted, Verdict::Partial];
        assert_eq!(grouped(&verdicts.map(|verdict| test(verdict, "", None))), ["3"]);
    }
}
