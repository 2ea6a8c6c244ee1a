//! Compares a solution's results with its label.

use super::findings::GroupLabel;
use crate::model::units::rounded;
use crate::model::{SubmissionResult, TestResult, Verdict, truncated};
use crate::problem::{Expectation, Requirement, Rule, Scope};

/// Scores in labels are written with at most two decimals.
const SCORE_TOLERANCE: f64 = 0.01;

#[derive(Clone, Debug, PartialEq)]
pub enum LabelStatus {
    Holds,
    /// The label does not hold. The message says what it expects.
    Fails(String),
    /// More tests have to be run before it is known.
    Undecided,
}

impl LabelStatus {
    fn holds_if(condition: bool, expected: String) -> Self {
        if condition { Self::Holds } else { Self::Fails(format!("expected {expected}")) }
    }

    fn and(self, other: Self) -> Self {
        match (self, other) {
            (fails @ Self::Fails(_), _) | (_, fails @ Self::Fails(_)) => fails,
            (Self::Holds, Self::Holds) => Self::Holds,
            _ => Self::Undecided,
        }
    }

    fn or(self, other: Self) -> Self {
        match (self, other) {
            (Self::Holds, _) | (_, Self::Holds) => Self::Holds,
            (fails @ Self::Fails(_), Self::Fails(_)) => fails,
            _ => Self::Undecided,
        }
    }
}

/// What is known so far about how a solution does.
#[derive(Clone, Copy)]
pub struct KnownResults<'a> {
    pub result: &'a SubmissionResult,
    /// Newer results for the first tests, which replace those in `result`.
    pub newer_tests: &'a [TestResult],
    /// Whether `result` has all of the problem's tests, although some of them may be `SKIP`.
    pub has_all_tests: bool,
}

impl<'a> KnownResults<'a> {
    /// A label holds if any one of its expectations is met.
    pub fn status_of(self, label: &[Expectation]) -> LabelStatus {
        let statuses = label.iter().map(|expectation| self.status_of_expectation(expectation));
        statuses.reduce(LabelStatus::or).unwrap_or(LabelStatus::Holds)
    }

    /// Returns the index of the next test after `newer_tests` that can help to decide `label`, or
    /// the number of tests if there is none.
    pub fn next_test_to_run(self, label: &[Expectation]) -> usize {
        let tests = &self.result.tests;
        let next = self.newer_tests.len();
        if self.status_of(label) != LabelStatus::Undecided {
            return tests.len();
        }
        let mut undecided_groups = Vec::new();
        for rule in label.iter().flat_map(|expectation| &expectation.rules) {
            if self.status_of_rule(rule) == LabelStatus::Undecided {
                if !is_about_a_group(rule) {
                    return next;
                }
                undecided_groups.push(&rule.scope);
            }
        }
        let is_needed =
            |&index: &usize| undecided_groups.iter().any(|scope| scope.covers(&tests[index].name));
        (next..tests.len()).find(is_needed).unwrap_or(tests.len())
    }

    /// Returns what came of each group that `label` names.
    pub fn group_labels(self, label: &[Expectation]) -> Vec<GroupLabel> {
        let mut group_labels = Vec::new();
        for Rule { scope, requirement } in label.iter().flat_map(|expectation| &expectation.rules) {
            let (Scope::Some { pattern, .. }, Requirement::GroupVerdict(allowed)) =
                (scope, requirement)
            else {
                continue;
            };
            let all_tests = &self.result.tests;
            let tests: Vec<usize> = (0..all_tests.len())
                .filter(|&index| scope.covers(&all_tests[index].name))
                .collect();
            let holds = match self.status_of_group(scope, allowed) {
                LabelStatus::Holds if !tests.is_empty() => Some(true),
                LabelStatus::Fails(_) => Some(false),
                LabelStatus::Holds | LabelStatus::Undecided => None,
            };
            let (group, expected) = (pattern.clone(), allowed.clone());
            group_labels.push(GroupLabel { group, expected, holds, tests });
        }
        group_labels
    }

    /// If any groups are not as expected, the message is about all of those, and about nothing else.
    fn status_of_expectation(self, expectation: &Expectation) -> LabelStatus {
        let mut status = self.status_of_verdict(&expectation.verdicts);
        let mut wrong_groups = Vec::new();
        for rule in &expectation.rules {
            match self.status_of_rule(rule) {
                LabelStatus::Fails(message) if is_about_a_group(rule) => wrong_groups.push(message),
                of_rule => status = status.and(of_rule),
            }
        }
        if wrong_groups.is_empty() { status } else { LabelStatus::Fails(wrong_groups.join("; ")) }
    }

    fn tests_in(self, scope: &Scope) -> impl Iterator<Item = &'a TestResult> + Clone {
        let older_tests = &self.result.tests[self.newer_tests.len()..];
        self.newer_tests.iter().chain(older_tests).filter(move |test| scope.covers(&test.name))
    }

    fn status_of_verdict(self, allowed: &[Verdict]) -> LabelStatus {
        let verdict = self.result.verdict;
        if allowed.is_empty() {
            let was_judged = !matches!(verdict, Verdict::JudgeError | Verdict::CompileError);
            return LabelStatus::holds_if(was_judged, "it to be judged".into());
        }
        // The solution may yet fail on a test that was left out.
        if verdict == Verdict::Accepted && !self.has_all_tests && !allowed.contains(&verdict) {
            return LabelStatus::Undecided;
        }
        LabelStatus::holds_if(allowed.contains(&verdict), any_of(allowed))
    }

    fn status_of_rule(self, Rule { scope, requirement }: &Rule) -> LabelStatus {
        let mut tests = self.tests_in(scope);
        let has_skipped = tests.clone().any(|test| test.verdict == Verdict::Skipped);
        let on_some_test = |is_found: bool, what: String| {
            if !is_found && (has_skipped || !self.has_all_tests) {
                return LabelStatus::Undecided;
            }
            LabelStatus::holds_if(is_found, format!("{what} on some test{}", describe(scope)))
        };
        match requirement {
            Requirement::Only(allowed) => {
                match tests.find(|test| {
                    test.verdict != Verdict::Skipped && !allowed.contains(&test.verdict)
                }) {
                    Some(TestResult { name, verdict, .. }) => {
                        LabelStatus::Fails(format!("expected no {verdict}, as on test {name}"))
                    }
                    None if has_skipped => LabelStatus::Undecided,
                    None => LabelStatus::Holds,
                }
            }
            Requirement::Somewhere(required) => {
                on_some_test(tests.any(|test| required.contains(&test.verdict)), any_of(required))
            }
            Requirement::GroupVerdict(allowed) => self.status_of_group(scope, allowed),
            Requirement::Message(text) => on_some_test(
                tests.any(|test| test.checker_output.contains(text) || test.message.contains(text)),
                format!("the message `{}`", truncated(text, 40)),
            ),
            &Requirement::Score(low, high) => {
                let mut expected = format!("score {}", rounded(low, 2));
                if low != high {
                    expected += &format!(" to {}", rounded(high, 2));
                }
                let allowed = low - SCORE_TOLERANCE..=high + SCORE_TOLERANCE;
                self.status_of_scores(scope, |score| allowed.contains(&score), expected)
            }
            &Requirement::ScoreOtherThan(best) => self.status_of_scores(
                scope,
                |score| (score - best).abs() > 1e-9 * best.abs(),
                format!("a score short of {}", rounded(best, 2)),
            ),
        }
    }

    /// Checks the verdict of one group, which is that of the first of its tests that fails.
    fn status_of_group(self, scope: &Scope, allowed: &[Verdict]) -> LabelStatus {
        let Scope::Some { pattern: group, tests: members, .. } = scope else {
            return self.status_of_verdict(allowed);
        };
        let tests: Vec<&TestResult> = self.tests_in(scope).collect();
        let expected = format!("{} in group {group}", any_of(allowed));
        match tests.iter().find(|test| test.verdict != Verdict::Accepted) {
            Some(test) if test.verdict == Verdict::Skipped => LabelStatus::Undecided,
            Some(TestResult { name, verdict, .. }) => LabelStatus::holds_if(
                allowed.contains(verdict),
                format!("{expected}, but got {verdict} on test {name}"),
            ),
            None if allowed.contains(&Verdict::Accepted) => LabelStatus::Holds,
            // The solution may yet fail on a test that was left out.
            None if tests.len() < members.len() => LabelStatus::Undecided,
            None => LabelStatus::Fails(match tests.as_slice() {
                [only] => format!("expected {expected}, but got AC on its test {}", only.name),
                _ => format!("expected {expected}, but got AC on all its {} tests", tests.len()),
            }),
        }
    }

    /// Checks the total score, or the score of each group in `scope`.
    fn status_of_scores(
        self,
        scope: &Scope,
        is_allowed: impl Fn(f64) -> bool,
        expected: String,
    ) -> LabelStatus {
        let Some(total) = self.result.score else { return LabelStatus::Undecided };
        let scores: Vec<f64> = match scope {
            Scope::All => vec![total],
            Scope::Some { groups: names, .. } => {
                let groups = self.result.groups.iter().filter(|group| names.contains(&group.name));
                groups.map(|group| group.score).collect()
            }
        };
        let holds = !scores.is_empty() && scores.into_iter().all(is_allowed);
        LabelStatus::holds_if(holds, format!("{expected}{}", describe(scope)))
    }
}

fn is_about_a_group(rule: &Rule) -> bool {
    matches!(rule.requirement, Requirement::GroupVerdict(_))
}

/// Returns a text such as `WA or TLE`.
fn any_of(verdicts: &[Verdict]) -> String {
    verdicts.iter().map(|verdict| verdict.code()).collect::<Vec<_>>().join(" or ")
}

fn describe(scope: &Scope) -> String {
    match scope {
        Scope::All => String::new(),
        Scope::Some { pattern, .. } => format!(" in {pattern}"),
    }
}
