//! Holds a solution's results against its label.

use crate::model::units::rounded;
use crate::model::{SubmissionResult, TestResult, Verdict, truncated};
use crate::problem::{Expectation, Requirement, Rule, Scope};

/// Scores in labels are typed with two decimals at most.
const SCORE_TOLERANCE: f64 = 0.01;

#[derive(Clone, Debug, PartialEq)]
pub enum Standing {
    Holds,
    /// With what was expected.
    Fails(String),
    /// It takes more tests to tell.
    Open,
}

impl Standing {
    fn when(holds: bool, expected: impl FnOnce() -> String) -> Self {
        if holds { Self::Holds } else { Self::Fails(format!("expected {}", expected())) }
    }

    fn and(self, other: Self) -> Self {
        match (self, other) {
            (fails @ Self::Fails(_), _) | (_, fails @ Self::Fails(_)) => fails,
            (Self::Holds, Self::Holds) => Self::Holds,
            _ => Self::Open,
        }
    }

    fn or(self, other: Self) -> Self {
        match (self, other) {
            (Self::Holds, _) | (_, Self::Holds) => Self::Holds,
            (fails @ Self::Fails(_), Self::Fails(_)) => fails,
            _ => Self::Open,
        }
    }
}

/// What is known of a solution.
#[derive(Clone, Copy)]
pub struct Facts<'a> {
    /// With the overall verdict, and the scores if they are known.
    pub result: &'a SubmissionResult,
    /// For the first tests of the result, or for all. They may be newer than its own.
    pub tests: &'a [TestResult],
    /// No test of the problem was left out by a flag.
    pub complete: bool,
}

fn either(verdicts: &[Verdict]) -> String {
    verdicts.iter().map(|verdict| verdict.code()).collect::<Vec<_>>().join(" or ")
}

impl Facts<'_> {
    pub fn standing(self, claims: &[Expectation]) -> Standing {
        let of = |claim: &Expectation| {
            claim.rules.iter().map(|rule| self.rule(rule)).fold(self.verdict(claim), Standing::and)
        };
        claims.iter().map(of).reduce(Standing::or).unwrap_or(Standing::Holds)
    }

    fn verdict(self, Expectation { verdicts, .. }: &Expectation) -> Standing {
        let verdict = self.result.verdict;
        match verdicts[..] {
            [] => Standing::when(
                !matches!(verdict, Verdict::JudgeError | Verdict::CompileError),
                || "it to be judged".into(),
            ),
            _ if verdict == Verdict::Accepted && !self.complete && !verdicts.contains(&verdict) => {
                Standing::Open
            }
            _ => Standing::when(verdicts.contains(&verdict), || either(verdicts)),
        }
    }

    fn rule(self, Rule { scope, requirement }: &Rule) -> Standing {
        let place = match scope {
            Scope::All => String::new(),
            Scope::Some { pattern, .. } => format!(" in {pattern}"),
        };
        // What has not run again yet is as it was.
        let all = self.tests.iter().chain(&self.result.tests[self.tests.len()..]);
        let mut tests = all.filter(|test| scope.covers(&test.name));
        let has_gaps = tests.clone().any(|test| test.verdict == Verdict::Skipped);
        let somewhere = |is_found: bool, what: String| match is_found {
            false if has_gaps || !self.complete => Standing::Open,
            _ => Standing::when(is_found, || format!("{what} on some test{place}")),
        };
        let scores = |holds: &dyn Fn(f64) -> bool, what: String| {
            let Some(total) = self.result.score else { return Standing::Open };
            let groups = self.result.groups.iter();
            let found: Vec<f64> = match scope {
                Scope::All => vec![total],
                Scope::Some { groups: names, .. } => groups
                    .filter(|group| names.contains(&group.name))
                    .map(|group| group.score)
                    .collect(),
            };
            Standing::when(!found.is_empty() && found.into_iter().all(holds), || {
                format!("{what}{place}")
            })
        };
        match *requirement {
            Requirement::Only(ref permitted) => {
                match tests.find(|test| {
                    test.verdict != Verdict::Skipped && !permitted.contains(&test.verdict)
                }) {
                    Some(TestResult { name, verdict, .. }) => {
                        Standing::Fails(format!("expected no {verdict}, as on test {name}"))
                    }
                    None if has_gaps => Standing::Open,
                    None => Standing::Holds,
                }
            }
            Requirement::Somewhere(ref required) => {
                somewhere(tests.any(|test| required.contains(&test.verdict)), either(required))
            }
            Requirement::Message(ref text) => somewhere(
                tests.any(|test| test.said.contains(text) || test.message.contains(text)),
                format!("the message `{}`", truncated(text, 40)),
            ),
            Requirement::Score(low, high) => {
                let range = if low == high {
                    rounded(low, 2)
                } else {
                    format!("{} to {}", rounded(low, 2), rounded(high, 2))
                };
                scores(
                    &|score| (low - SCORE_TOLERANCE..=high + SCORE_TOLERANCE).contains(&score),
                    format!("score {range}"),
                )
            }
            Requirement::ScoreOtherThan(best) => scores(
                &|score| (score - best).abs() > 1e-9 * best.abs(),
                format!("a score short of {}", rounded(best, 2)),
            ),
        }
    }
}
