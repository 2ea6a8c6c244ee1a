//! Adds up the results of the tests into the verdicts and scores of the groups and of the submission.

use std::collections::HashMap;

use crate::model::{GroupResult, Result, TestResult, Verdict};
use crate::problem::{Group, Problem, Scoring, VerdictRule, order_by_needs};

/// The order of the failures under `VerdictRule::WorstFailure`.
pub const WORST_FIRST: [Verdict; 6] = [
    Verdict::RuntimeError,
    Verdict::MemoryLimit,
    Verdict::TimeLimit,
    Verdict::OutputLimit,
    Verdict::WrongAnswer,
    Verdict::Partial,
];

pub struct Score {
    pub verdict: Verdict,
    pub points: f64,
    pub groups: Vec<GroupResult>,
    /// The index of the first of the problem's tests that counts for the score and has no result.
    /// The score is only final if there is none.
    pub first_missing_test: Option<usize>,
    /// Why a group could not be scored, if the problem's grader or its groups are at fault.
    pub fault: Option<String>,
}

/// The result of a member of a group, which is a test or another group.
#[derive(Clone, Copy)]
pub struct MemberScore {
    pub verdict: Verdict,
    pub points: f64,
    first_missing_test: Option<usize>,
}

/// A custom grader's verdict and score for a group, or else a description of how it failed.
pub type GraderReply = Result<(Verdict, f64), String>;

/// Asks the problem's custom grader, given its arguments and the results of a group's members.
pub type Grader<'a> = &'a dyn Fn(&[String], &[MemberScore]) -> Result<GraderReply>;

/// Scores `results`, which may be for only some of the problem's tests. They are matched by name.
pub fn score(problem: &Problem, results: &[TestResult], grader: Grader) -> Result<Score> {
    let ran: Vec<&TestResult> =
        results.iter().filter(|test| test.verdict != Verdict::Skipped).collect();
    let by_name: HashMap<&str, &TestResult> = ran.iter().map(|&test| (&*test.name, test)).collect();
    let mut scorer = Scorer {
        problem,
        grader,
        results: problem.tests.iter().map(|test| by_name.get(&*test.name).copied()).collect(),
        members: members_of_groups(problem),
        group_scores: vec![None; problem.groups.len()],
        verdicts_without_needs: vec![None; problem.groups.len()],
        fault: None,
    };

    // In this order, a long chain of `needs` causes no deep recursion.
    for index in order_by_needs(&problem.groups) {
        scorer.score_group(index)?;
    }
    let mut groups = Vec::new();
    let mut points = if problem.groups.is_empty() { scorer.points_without_groups() } else { 0.0 };
    for (index, group) in problem.groups.iter().enumerate() {
        let group_score = scorer.score_group(index)?;
        if group.parent.is_none() {
            points += group_score.points;
        }
        // The root group's result is reported as the submission's own.
        if Some(index) != problem.root_group {
            groups.push(GroupResult {
                name: group.name.clone(),
                verdict: group_score.verdict,
                score: group_score.points,
                max_score: group.points,
                has_subgroups: scorer.members[index]
                    .iter()
                    .any(|member| matches!(member, Member::Group(_))),
                verdict_without_needs: scorer.verdicts_without_needs[index],
            });
        }
    }

    let root = problem.root_group.map(|root| scorer.score_group(root)).transpose()?;
    let first_missing_test = match root {
        Some(root) => root.first_missing_test,
        None => scorer.results.iter().position(Option::is_none),
    };
    let verdict = match root {
        _ if scorer.fault.is_some() => Verdict::JudgeError,
        Some(root) if first_missing_test.is_none() => root.verdict,
        _ => first_failure(ran.iter().map(|test| test.verdict)),
    };
    Ok(Score { verdict, points, groups, first_missing_test, fault: scorer.fault })
}

/// Returns `JE` if any verdict is that, else the first failure, else `AC`.
fn first_failure(verdicts: impl Iterator<Item = Verdict>) -> Verdict {
    let failures: Vec<Verdict> = verdicts.filter(|verdict| verdict.is_failure()).collect();
    if failures.contains(&Verdict::JudgeError) {
        return Verdict::JudgeError;
    }
    failures.first().copied().unwrap_or(Verdict::Accepted)
}

/// The index of a test or of a group.
#[derive(Clone, Copy)]
enum Member {
    Test(usize),
    Group(usize),
}

/// Returns the members of each group, in the order of the tests.
fn members_of_groups(problem: &Problem) -> Vec<Vec<Member>> {
    let mut members = vec![Vec::new(); problem.groups.len()];
    for (index, test) in problem.tests.iter().enumerate() {
        for &own_group in &test.groups {
            members[own_group].push(Member::Test(index));
            // A group takes its place among its parent's members when it gets its first member.
            let mut group = own_group;
            while members[group].len() == 1
                && let Some(parent) = problem.groups[group].parent
            {
                members[parent].push(Member::Group(group));
                group = parent;
            }
        }
    }
    members
}

struct Scorer<'a> {
    problem: &'a Problem,
    grader: Grader<'a>,
    /// The result of each of the problem's tests, if it has one.
    results: Vec<Option<&'a TestResult>>,
    members: Vec<Vec<Member>>,
    /// The score of each group, once it has been worked out.
    group_scores: Vec<Option<MemberScore>>,
    /// For each group that needs one which was not accepted, the verdict of its own members.
    verdicts_without_needs: Vec<Option<Verdict>>,
    fault: Option<String>,
}

impl Scorer<'_> {
    /// Without groups, the tests that carry points share the maximum by their weights.
    fn points_without_groups(&self) -> f64 {
        let scored = self.problem.tests.iter().zip(&self.results).filter(|(test, _)| test.scored);
        let mut earned = 0.0;
        let mut total = 0.0;
        for (test, result) in scored {
            let weight = test.weight.unwrap_or(1.0);
            earned += weight * result.map_or(0.0, |result| result.fraction);
            total += weight;
        }
        let mean = if total > 0.0 { earned / total } else { 0.0 };
        self.problem.max_score().unwrap_or_default() * mean
    }

    /// Returns the points of a test as a member of `group`, which has `member_count` members.
    fn score_test(&self, index: usize, group: &Group, member_count: usize) -> MemberScore {
        let Some(result) = self.results[index] else {
            return MemberScore {
                verdict: Verdict::Skipped,
                points: 0.0,
                first_missing_test: Some(index),
            };
        };
        let points = match (result.points, group.test_points) {
            (Some(from_checker), _) => from_checker,
            (None, Some(fixed)) if result.fraction == 0.0 => fixed.rejected,
            (None, Some(fixed)) => fixed.accepted * result.fraction,
            (None, None) => {
                let shares = if group.scoring == Scoring::Sum { member_count as f64 } else { 1.0 };
                let equal_share = group.points.unwrap_or(0.0) / shares;
                self.problem.tests[index].points.unwrap_or(equal_share) * result.fraction
            }
        };
        MemberScore { verdict: result.verdict, points, first_missing_test: None }
    }

    fn score_group(&mut self, index: usize) -> Result<MemberScore> {
        if let Some(known) = self.group_scores[index] {
            return Ok(known);
        }
        let group = &self.problem.groups[index];
        let members = self.members[index].clone();
        let mut member_scores = Vec::new();
        for &member in &members {
            let member_score = match member {
                Member::Test(test) => self.score_test(test, group, members.len()),
                Member::Group(subgroup) => self.score_group(subgroup)?,
            };
            member_scores.push(member_score);
            if group.stops_at_failure && member_score.verdict.is_failure() {
                break;
            }
        }
        let mut group_score = self.combine(group, &member_scores)?;
        for &needed in &group.needs {
            if self.score_group(needed)?.verdict != Verdict::Accepted {
                self.verdicts_without_needs[index].get_or_insert(group_score.verdict);
                group_score.verdict = Verdict::Skipped;
                group_score.points = 0.0;
            }
        }
        self.group_scores[index] = Some(group_score);
        Ok(group_score)
    }

    /// Combines the scores of a group's members by the group's rules.
    fn combine(&mut self, group: &Group, members: &[MemberScore]) -> Result<MemberScore> {
        let first_missing_test = members.iter().find_map(|member| member.first_missing_test);
        let verdict_so_far = first_failure(members.iter().map(|member| member.verdict));
        // The group's own rules only apply once every member has a verdict that can be trusted.
        let is_complete = first_missing_test.is_none() && verdict_so_far != Verdict::JudgeError;
        let counted = if group.counts_last_only && is_complete {
            &members[members.len().saturating_sub(1)..]
        } else {
            members
        };
        let has_skipped = counted.iter().any(|member| member.verdict == Verdict::Skipped);
        let member_points: Vec<f64> = counted.iter().map(|member| member.points).collect();
        let mut points = group.scoring.combine(&member_points);

        let verdict = if verdict_so_far == Verdict::Accepted && has_skipped {
            Verdict::Skipped
        } else if !is_complete {
            verdict_so_far
        } else if let Some(arguments) = &group.grader_arguments {
            match (self.grader)(arguments, counted)? {
                Ok((verdict, points_from_grader)) => {
                    points = points_from_grader;
                    verdict
                }
                Err(cause) => {
                    self.fault
                        .get_or_insert(format!("on the group {}, the grader {cause}", group.name));
                    Verdict::JudgeError
                }
            }
        } else {
            verdict_by_rule(group, counted)
        };

        if verdict == Verdict::Skipped && first_missing_test.is_some() {
            points = 0.0;
        } else if group.scoring == Scoring::All {
            points = if verdict == Verdict::Accepted { group.points.unwrap_or(0.0) } else { 0.0 };
        }
        // Only legacy ICPC groups have `test_points`, and their stated maximum is not binding.
        if group.test_points.is_none() && group.points.is_some_and(|max| points > max + 1e-6) {
            self.fault.get_or_insert(format!("the group {} scores more than its most", group.name));
        }
        Ok(MemberScore { verdict, points, first_missing_test })
    }
}

fn verdict_by_rule(group: &Group, members: &[MemberScore]) -> Verdict {
    let any_member_has =
        |verdict: &Verdict| members.iter().any(|member| member.verdict == *verdict);
    if group.passes_on_any && any_member_has(&Verdict::Accepted) {
        return Verdict::Accepted;
    }
    match group.verdict_rule {
        VerdictRule::AlwaysAccepted => Verdict::Accepted,
        VerdictRule::FirstFailure => first_failure(members.iter().map(|member| member.verdict)),
        VerdictRule::WorstFailure => {
            WORST_FIRST.into_iter().find(any_member_has).unwrap_or(Verdict::Accepted)
        }
    }
}
