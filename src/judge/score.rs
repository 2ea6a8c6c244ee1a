//! Test results become a submission's verdict and score.

use std::collections::HashMap;

use super::Jury;
use crate::model::{GroupResult, Result, TestResult, Verdict};
use crate::problem::{Group, Problem, Scoring, Test, VerdictRule};

const POINTS_WITHOUT_GROUPS: f64 = 100.0;

pub(super) const WORST_FIRST: [Verdict; 6] = [
    Verdict::RuntimeError,
    Verdict::MemoryLimit,
    Verdict::TimeLimit,
    Verdict::OutputLimit,
    Verdict::WrongAnswer,
    Verdict::Partial,
];

/// What the results come to.
pub struct Tally {
    pub verdict: Verdict,
    pub score: f64,
    pub groups: Vec<GroupResult>,
    /// The first of the problem's tests that counts, and has no result.
    pub wanted: Option<usize>,
    /// Why a group has no sound score, if one has not.
    pub fault: Option<String>,
}

/// Of a test or a group.
#[derive(Clone, Copy)]
pub(super) struct Outcome {
    pub verdict: Verdict,
    pub points: f64,
    wanted: Option<usize>,
}

#[derive(Clone, Copy, PartialEq)]
enum Member {
    Test(usize),
    Group(usize),
}

/// A judge error anywhere, or else the first failure in declared order.
fn overall(verdicts: impl Iterator<Item = Verdict> + Clone) -> Verdict {
    let judge_error = verdicts.clone().find(|&verdict| verdict == Verdict::JudgeError);
    judge_error
        .or(verdicts.into_iter().find(|verdict| verdict.is_failure()))
        .unwrap_or(Verdict::Accepted)
}

pub fn max_points(problem: &Problem) -> Option<f64> {
    let tops = problem.groups.iter().filter(|group| group.parent.is_none());
    if problem.groups.is_empty() {
        Some(POINTS_WITHOUT_GROUPS)
    } else {
        tops.map(|group| group.points).sum()
    }
}

struct Count<'a> {
    jury: &'a Jury<'a>,
    /// For each of the problem's tests.
    results: Vec<Option<&'a TestResult>>,
    members: Vec<Vec<Member>>,
    outcomes: Vec<Option<Outcome>>,
    fault: Option<String>,
}

impl<'a> Jury<'a> {
    /// `results` may be of only some of the problem's tests.
    pub(super) fn tally(&'a self, results: &[TestResult]) -> Result<Tally> {
        let problem = self.problem;
        let ran = || results.iter().filter(|result| result.verdict != Verdict::Skipped);
        let by_name: HashMap<&str, &TestResult> =
            ran().map(|result| (&*result.name, result)).collect();
        let mut count = Count {
            jury: self,
            results: problem.tests.iter().map(|test| by_name.get(&*test.name).copied()).collect(),
            members: members(problem),
            outcomes: vec![None; problem.groups.len()],
            fault: None,
        };
        let outcomes = (0..problem.groups.len()).map(|index| count.group(index));
        let outcomes: Vec<Outcome> = outcomes.collect::<Result<_>>()?;
        let root = problem.root_group.map(|root| outcomes[root]);
        let listed = problem
            .groups
            .iter()
            .zip(&outcomes)
            .enumerate()
            .filter(|(index, _)| Some(*index) != problem.root_group);
        let groups = listed.map(|(index, (group, outcome))| GroupResult {
            name: group.name.clone(),
            verdict: outcome.verdict,
            score: outcome.points,
            max_score: group.points,
            has_subgroups: count.members[index]
                .iter()
                .any(|member| matches!(member, Member::Group(_))),
        });
        let tops = problem.groups.iter().zip(&outcomes).filter(|(group, _)| group.parent.is_none());
        let score = match problem.groups[..] {
            [] => POINTS_WITHOUT_GROUPS * count.mean_score(),
            _ => tops.map(|(_, outcome)| outcome.points).sum(),
        };
        let settled = root.filter(|root| root.wanted.is_none()).map(|root| root.verdict);
        let settled = count.fault.as_ref().map(|_| Verdict::JudgeError).or(settled);
        Ok(Tally {
            verdict: settled.unwrap_or_else(|| overall(ran().map(|result| result.verdict))),
            score,
            groups: groups.collect(),
            wanted: root
                .map_or_else(|| count.results.iter().position(Option::is_none), |root| root.wanted),
            fault: count.fault,
        })
    }
}

/// For each group, in the order of the tests.
fn members(problem: &Problem) -> Vec<Vec<Member>> {
    let mut members = vec![Vec::new(); problem.groups.len()];
    for (index, test) in problem.tests.iter().enumerate() {
        for &group in &test.groups {
            let mut link = Some((group, Member::Test(index)));
            // A group joins its parent along with its first member.
            while let Some((group, member)) = link {
                members[group].push(member);
                let parent = problem.groups[group].parent.filter(|_| members[group].len() == 1);
                link = parent.map(|parent| (parent, Member::Group(group)));
            }
        }
    }
    members
}

impl Count<'_> {
    /// Of the tests that carry points.
    fn mean_score(&self) -> f64 {
        let scored =
            self.jury.problem.tests.iter().zip(&self.results).filter(|(test, _)| test.scored);
        let scores: Vec<f64> =
            scored.map(|(_, result)| result.map_or(0.0, |result| result.score)).collect();
        scores.iter().sum::<f64>() / scores.len().max(1) as f64
    }

    fn test(&self, index: usize, group: &Group, size: usize) -> Outcome {
        let Some(result) = self.results[index] else {
            return Outcome { verdict: Verdict::Skipped, points: 0.0, wanted: Some(index) };
        };
        let Test { points: worth, .. } = self.jury.problem.tests[index];
        let sharers = if group.scoring == Scoring::Sum { size as f64 } else { 1.0 };
        let usual = match group.test_points {
            Some(points) if result.score == 0.0 => points.rejected,
            Some(points) => points.accepted * result.score,
            None => worth.unwrap_or(group.points.unwrap_or(0.0) / sharers) * result.score,
        };
        Outcome { verdict: result.verdict, points: result.points.unwrap_or(usual), wanted: None }
    }

    fn group(&mut self, index: usize) -> Result<Outcome> {
        if let Some(known) = self.outcomes[index] {
            return Ok(known);
        }
        let (group, members) = (&self.jury.problem.groups[index], self.members[index].clone());
        let mut reached = Vec::new();
        for &member in &members {
            let outcome = match member {
                Member::Test(test) => self.test(test, group, members.len()),
                Member::Group(inner) => self.group(inner)?,
            };
            reached.push(outcome);
            if group.stops_at_failure && outcome.verdict.is_failure() {
                break;
            }
        }
        let mut outcome = self.combine(group, &reached)?;
        for &need in &group.needs {
            if self.group(need)?.verdict != Verdict::Accepted {
                (outcome.verdict, outcome.points) = (Verdict::Skipped, 0.0);
            }
        }
        self.outcomes[index] = Some(outcome);
        Ok(outcome)
    }

    fn combine(&mut self, group: &Group, reached: &[Outcome]) -> Result<Outcome> {
        let wanted = reached.iter().find_map(|member| member.wanted);
        let first = overall(reached.iter().map(|member| member.verdict));
        let is_whole = wanted.is_none() && first != Verdict::JudgeError;
        let counted = if group.counts_last_only && is_whole {
            &reached[reached.len() - 1..]
        } else {
            reached
        };
        let has = |verdict: &Verdict| counted.iter().any(|member| member.verdict == *verdict);
        let mut points =
            group.scoring.combine(&counted.iter().map(|member| member.points).collect::<Vec<_>>());
        let verdict = match (&group.grader_arguments, group.verdict_rule) {
            _ if first == Verdict::Accepted && has(&Verdict::Skipped) => Verdict::Skipped,
            _ if !is_whole => first,
            (Some(arguments), _) => match self.jury.grade(arguments, counted)? {
                Ok((verdict, score)) => {
                    points = score;
                    verdict
                }
                Err(cause) => {
                    self.fault
                        .get_or_insert(format!("on the group {}, the grader {cause}", group.name));
                    Verdict::JudgeError
                }
            },
            _ if group.passes_on_any && has(&Verdict::Accepted) => Verdict::Accepted,
            (None, VerdictRule::AlwaysAccepted) => Verdict::Accepted,
            (None, VerdictRule::FirstFailure) => {
                overall(counted.iter().map(|member| member.verdict))
            }
            (None, VerdictRule::WorstFailure) => {
                WORST_FIRST.into_iter().find(has).unwrap_or(Verdict::Accepted)
            }
        };
        let points = match (verdict, group.scoring) {
            (Verdict::Skipped, _) if wanted.is_some() => 0.0,
            (_, Scoring::All) => {
                group.points.filter(|_| verdict == Verdict::Accepted).unwrap_or(0.0)
            }
            _ => points,
        };
        // A grader's own scores have a range that is only advice.
        if group.test_points.is_none() && group.points.is_some_and(|most| points > most + 1e-6) {
            self.fault.get_or_insert(format!("the group {} scores more than its most", group.name));
        }
        Ok(Outcome { verdict, points, wanted })
    }
}
