use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;
use crate::contest::{Scoring, Timetable};
use crate::model::Verdict::{self, *};
use crate::model::{Compilation, GroupResult, GroupRules, Limits, ScoringRules, SubmissionResult};

const MINUTE: i64 = 60_000;
const START: i64 = 1_000_007;

/// Five hours with three problems of 100 points, and a freeze for the last hour that hides nothing.
fn rules(scoring: Scoring) -> Rules {
    let timetable = Timetable {
        start: Some(START),
        end: Some(START + 300 * MINUTE),
        longest_extension: 30 * MINUTE,
        freeze: Some(START + 240 * MINUTE),
        thawed_at: None,
    };
    Rules {
        scoring,
        penalty_minutes: 20,
        timetable,
        clock_start: START,
        hidden_from: None,
        max_scores: vec![Some(100.0); 3],
    }
}

fn frozen_rules(scoring: Scoring) -> Rules {
    Rules { hidden_from: Some(START + 240 * MINUTE), ..rules(scoring) }
}

fn unjudged(problem: usize, minute: i64) -> Submission {
    Submission { id: 0, problem, submitted_at: START + minute * MINUTE, result: None }
}

fn judged(problem: usize, minute: i64, verdict: Verdict) -> Submission {
    let score = if verdict == Accepted { 100.0 } else { 0.0 };
    Submission {
        result: Some(Judged { verdict, score, groups: None }),
        ..unjudged(problem, minute)
    }
}

fn scored(problem: usize, minute: i64, score: f64) -> Submission {
    let result = Judged { verdict: Partial, score, groups: None };
    Submission { result: Some(result), ..unjudged(problem, minute) }
}

/// A group's parent, its score, its maximum, and whether it is added to its parent.
type Group = (Option<usize>, f64, f64, bool);

fn with_groups(minute: i64, score: f64, groups: &[Group]) -> Submission {
    let group_result = |(index, &(_, score, max_score, _)): (usize, &Group)| GroupResult {
        name: index.to_string(),
        verdict: WrongAnswer,
        score,
        max_score: Some(max_score),
        has_subgroups: false,
        verdict_without_needs: None,
    };
    let group_rules = |&(parent, _, _, is_added_to_parent): &Group| GroupRules {
        parent,
        is_added_to_parent,
        ..GroupRules::default()
    };
    let result = SubmissionResult {
        format: SubmissionResult::FORMAT,
        problem: "a".into(),
        submission: "a.c".into(),
        submission_digest: None,
        compilation: Compilation {
            language: None,
            succeeded: true,
            log: String::new(),
            is_debug: false,
        },
        verdict: WrongAnswer,
        score: Some(score),
        max_score: Some(100.0),
        grader_fault: None,
        limits: Limits::default(),
        sandbox: "none".into(),
        scoring: ScoringRules {
            groups: groups.iter().map(group_rules).collect(),
            ..ScoringRules::default()
        },
        groups: groups.iter().enumerate().map(group_result).collect(),
        tests: Vec::new(),
    };
    let result = Judged { verdict: WrongAnswer, score, groups: GroupScores::of(&result) };
    Submission { result: Some(result), ..unjudged(0, minute) }
}

/// A submission to a problem whose groups have 20, 30 and 50 points.
fn subtasks(minute: i64, [a, b, c]: [f64; 3]) -> Submission {
    let groups = [(None, a, 20.0, true), (None, b, 30.0, true), (None, c, 50.0, true)];
    with_groups(minute, a + b + c, &groups)
}

/// Returns the tries, the pending submissions and the minute of the first problem, and the penalty.
fn summary(rules: &Rules, submissions: &[Submission]) -> (u32, u32, Option<i64>, i64) {
    let performance = score_contestant(rules, 0, submissions);
    let cell = &performance.cells[0];
    (cell.tries, cell.pending, cell.minute, performance.penalty)
}

fn icpc(submissions: &[Submission]) -> (u32, u32, Option<i64>, i64) {
    summary(&rules(Scoring::Icpc), submissions)
}

fn total(scoring: Scoring, submissions: &[Submission]) -> f64 {
    score_contestant(&rules(scoring), 0, submissions).score
}

/// Returns the index and the rank of each contestant, the best first.
fn ranks(scoring: Scoring, contestants: &[&[Submission]]) -> Vec<(usize, usize)> {
    let score = |submissions: &&[Submission]| score_contestant(&rules(scoring), 0, *submissions);
    rank(contestants.iter().map(score).collect::<Vec<_>>().iter())
}

#[test]
fn every_rejection_but_a_compile_error_costs_the_penalty() {
    for verdict in [WrongAnswer, Partial, TimeLimit, MemoryLimit, OutputLimit, RuntimeError] {
        assert_eq!(icpc(&[judged(0, 5, verdict), judged(0, 7, Accepted)]), (2, 0, Some(7), 27));
        assert_eq!(icpc(&[judged(0, 5, verdict)]), (1, 0, None, 0));
    }
    assert_eq!(icpc(&[judged(0, 5, CompileError), judged(0, 7, Accepted)]), (1, 0, Some(7), 7));
}

#[test]
fn a_pending_submission_before_a_solve_stays_pending_and_costs_nothing_yet() {
    for pending in [unjudged(0, 5), judged(0, 5, JudgeError)] {
        assert_eq!(icpc(&[pending, judged(0, 7, Accepted)]), (1, 1, Some(7), 7));
    }
}

#[test]
fn nothing_after_a_solve_counts() {
    let submissions =
        [judged(0, 7, Accepted), judged(0, 8, WrongAnswer), unjudged(0, 9), judged(0, 9, Accepted)];
    assert_eq!(icpc(&submissions), (1, 0, Some(7), 7));
}

#[test]
fn submissions_are_ordered_by_time_and_then_by_id() {
    let wrong = |id, minute| Submission { id, ..judged(0, minute, WrongAnswer) };
    let right = Submission { id: 5, ..judged(0, 7, Accepted) };
    assert_eq!(icpc(&[right, wrong(9, 6), wrong(1, 8), wrong(6, 7), wrong(4, 7)]).0, 3);
}

#[test]
fn a_minute_is_rounded_down() {
    let at = |submitted_at| Submission { submitted_at, ..judged(0, 0, Accepted) };
    assert_eq!(icpc(&[at(START + MINUTE - 1)]).2, Some(0));
    assert_eq!(icpc(&[at(START + MINUTE)]).2, Some(1));
}

#[test]
fn only_submissions_within_the_contestants_own_time_count() {
    let submissions = [judged(0, -1, Accepted), judged(1, 300, Accepted), judged(2, 310, Accepted)];
    let solved =
        |minutes| score_contestant(&rules(Scoring::Icpc), minutes * MINUTE, &submissions).solved;
    assert_eq!([0, 10, 11].map(solved), [0, 1, 2]);
}

#[test]
fn a_freeze_counts_every_later_submission_unless_the_problem_was_solved_before() {
    for scoring in [Scoring::Icpc, Scoring::Ioi, Scoring::Best] {
        let with_first = |verdict| {
            let submissions = [
                judged(0, 239, verdict),
                judged(0, 240, CompileError),
                judged(0, 241, Accepted),
                judged(0, 242, WrongAnswer),
            ];
            let (tries, pending, minute, _) = summary(&frozen_rules(scoring), &submissions);
            (tries, pending, minute)
        };
        assert_eq!(with_first(WrongAnswer), (1, 3, None));
        assert_eq!(with_first(Accepted), (1, 0, Some(239)));
    }
}

#[test]
fn icpc_ranks_by_solves_then_time_then_last_solve_and_skips_ranks_after_a_tie() {
    let solves = |first, second| [judged(0, first, Accepted), judged(1, second, Accepted)];
    let mut later_in_the_minute = solves(20, 30);
    later_in_the_minute[1].submitted_at += 59_000;
    let contestants: [&[Submission]; 7] = [
        &[],
        &[judged(0, 1, Accepted)],
        &solves(25, 26),
        &solves(10, 40),
        &later_in_the_minute,
        &solves(30, 20),
        &[judged(0, 1, WrongAnswer)],
    ];
    let expected = [(4, 1), (5, 1), (3, 3), (2, 4), (1, 5), (0, 6), (6, 6)];
    assert_eq!(ranks(Scoring::Icpc, &contestants), expected);
}

#[test]
fn names_are_listed_without_regard_to_case_or_accents() {
    let mut names = ["Zeta", "Échelon", "beta", "Fox", "Alpha"];
    names.sort_by_key(|name| listing_key(name));
    assert_eq!(names, ["Alpha", "beta", "Échelon", "Fox", "Zeta"]);
}

#[test]
fn equal_scores_share_a_rank_whatever_their_times_and_rounding_errors() {
    let third = 100.0 / 3.0;
    let thirds = [scored(0, 1, third), scored(1, 2, third), scored(2, 3, third)];
    assert_eq!(total(Scoring::Best, &thirds), 100.0);
    assert_eq!(total(Scoring::Best, &thirds[..1]), 33.333333333);
    assert_eq!(total(Scoring::Best, &[scored(0, 1, 0.1), scored(1, 1, 0.2)]), 0.3);
    let contestants: [&[Submission]; 4] =
        [&thirds[..2], &[scored(0, 9, 2.0 * third)], &thirds, &[judged(0, 200, Accepted)]];
    assert_eq!(ranks(Scoring::Best, &contestants), [(2, 1), (3, 1), (0, 3), (1, 3)]);
}

#[test]
fn ioi_takes_the_best_of_each_group_and_best_takes_the_best_submission() {
    let submissions = [
        subtasks(1, [20.0, 10.0, 0.0]),
        subtasks(2, [0.0, 5.0, 50.0]),
        subtasks(3, [20.0, 0.0, 0.0]),
    ];
    assert_eq!(total(Scoring::Ioi, &submissions), 80.0);
    assert_eq!(total(Scoring::Best, &submissions), 55.0);
    assert_eq!(summary(&rules(Scoring::Ioi), &submissions), (3, 0, Some(2), 0));
}

#[test]
fn a_scored_problem_is_solved_by_all_its_points_and_not_by_a_verdict() {
    let solved =
        |submissions: &[Submission]| score_contestant(&rules(Scoring::Ioi), 0, submissions).solved;
    assert_eq!(solved(&[subtasks(1, [20.0, 30.0, 0.0]), subtasks(2, [0.0, 0.0, 50.0])]), 1);
    let result = Some(Judged { verdict: Accepted, score: 20.0, groups: None });
    assert_eq!(solved(&[Submission { result, ..unjudged(0, 1) }]), 0);
}

#[test]
fn a_problem_with_no_maximum_can_always_be_improved() {
    let rules = Rules { max_scores: vec![None], ..frozen_rules(Scoring::Best) };
    let submissions = [judged(0, 1, Accepted), scored(0, 2, 170.0), scored(0, 250, 900.0)];
    let cell = &score_contestant(&rules, 0, &submissions).cells[0];
    assert_eq!((cell.is_solved(), cell.score, cell.tries, cell.pending), (true, 170.0, 2, 1));
}

/// A submission to a problem with one group, which has subgroups of 30 and 70 points.
fn nested(minute: i64, score: f64, [a, b]: [f64; 2], are_added: bool) -> Submission {
    let groups =
        [(None, score, 100.0, true), (Some(0), a, 30.0, are_added), (Some(0), b, 70.0, are_added)];
    with_groups(minute, score, &groups)
}

#[test]
fn subgroups_are_combined_only_if_their_group_adds_them_up() {
    let pair = |are_added| {
        [nested(1, 30.0, [30.0, 0.0], are_added), nested(2, 70.0, [0.0, 70.0], are_added)]
    };
    assert_eq!(total(Scoring::Ioi, &pair(true)), 100.0);
    assert_eq!(total(Scoring::Ioi, &pair(false)), 70.0);
}

#[test]
fn the_points_of_a_subgroup_that_its_group_lost_are_not_earned() {
    let submissions = [nested(1, 0.0, [0.0, 70.0], true), nested(2, 30.0, [30.0, 0.0], true)];
    assert_eq!(total(Scoring::Ioi, &submissions), 30.0);
}

#[test]
fn groups_of_different_versions_of_a_problem_are_not_combined() {
    let old = with_groups(1, 80.0, &[(None, 80.0, 80.0, true), (None, 0.0, 20.0, true)]);
    let new = with_groups(2, 70.0, &[(None, 0.0, 30.0, true), (None, 70.0, 70.0, true)]);
    assert_eq!(total(Scoring::Ioi, &[old, new]), 80.0);
}

fn any_result() -> impl Strategy<Value = Option<Judged>> {
    let verdict = prop::sample::select(vec![Accepted, WrongAnswer, CompileError, JudgeError]);
    prop::option::of((verdict, [0..=2, 0..=3, 0..=5]).prop_map(|(verdict, tens)| {
        let result = subtasks(0, tens.map(|tens| f64::from(tens) * 10.0)).result.unwrap();
        Judged { verdict, ..result }
    }))
}

/// Many of them share a time, and about half are frozen.
fn any_submissions() -> impl Strategy<Value = Vec<Submission>> {
    prop::collection::vec((0..3_usize, 20..28_i64, any_result()), 0..20).prop_map(|all| {
        let submission = |((problem, tens, result), id)| Submission {
            id,
            result,
            ..unjudged(problem, 10 * tens)
        };
        all.into_iter().zip(0..).map(submission).collect()
    })
}

fn any_scoring() -> impl Strategy<Value = Scoring> {
    prop::sample::select(vec![Scoring::Icpc, Scoring::Ioi, Scoring::Best])
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 500, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default()
    })]

    #[test]
    fn the_order_of_the_input_does_not_matter(
        scoring in any_scoring(),
        (submissions, shuffled) in
            any_submissions().prop_flat_map(|all| (Just(all.clone()), Just(all).prop_shuffle())),
    ) {
        let rules = rules(scoring);
        prop_assert_eq!(
            score_contestant(&rules, 0, &submissions),
            score_contestant(&rules, 0, &shuffled)
        );
    }

    #[test]
    fn frozen_results_do_not_matter(
        scoring in any_scoring(),
        submissions in any_submissions(),
        other_results in prop::collection::vec(any_result(), 20),
    ) {
        let rules = frozen_rules(scoring);
        let mut changed = submissions.clone();
        for (submission, result) in changed.iter_mut().zip(other_results) {
            if Some(submission.submitted_at) >= rules.hidden_from {
                submission.result = result;
            }
        }
        prop_assert_eq!(
            score_contestant(&rules, 0, &submissions),
            score_contestant(&rules, 0, &changed)
        );
    }

    #[test]
    fn ioi_gives_the_sum_of_the_maximum_of_each_group(
        all_tens in prop::collection::vec([0..=2, 0..=3, 0..=5], 1..6),
    ) {
        let scores: Vec<_> = all_tens.iter().map(|tens| tens.map(|it| f64::from(it) * 10.0)).collect();
        let submissions: Vec<_> = scores.iter().map(|&scores| subtasks(1, scores)).collect();
        let best = |group: usize| scores.iter().map(|scores| scores[group]).fold(0.0, f64::max);
        prop_assert_eq!(total(Scoring::Ioi, &submissions), best(0) + best(1) + best(2));
    }
}
