//! How the results of the tests add up.

use super::support::*;

/// Judges a problem with the given groups and tests. Its checker gives each test the score that is
/// the test's input.
fn judge_with_scores(groups: &str, tests: &str) -> SubmissionResult {
    let engine = TestEngine::new(1, |run| match run.folder {
        Some(checker_folder) => {
            let output_name = run.request.arguments.last().unwrap();
            let output = std::fs::read_to_string(checker_folder.join(output_name)).unwrap();
            Ok(FakeOutput::printing(output))
        }
        None => Ok(FakeOutput::printing(&run.input)),
    });
    engine.write("p/checker.fake", "");
    let tests = tests.replace("{input", "{output: 1, input");
    let checker = "{program: checker.fake, protocol: cms}";
    let problem = format!("checker: {checker}\ngroups: [{groups}]\ntests: [{tests}]");
    engine.judge(&problem, StopPolicy::RunAll)
}

/// Describes each group's result, as in `PA:15 AC:20`.
fn groups(result: &SubmissionResult) -> String {
    let groups = result.groups.iter().map(|group| format!("{}:{}", group.verdict, group.score));
    groups.collect::<Vec<_>>().join(" ")
}

#[test]
fn all_sum_and_min_score_the_same_tests_differently() {
    let result = judge_with_scores(
        "{name: a, points: 10}, {name: s, points: 20, scoring: sum}, {name: m, points: 40, scoring: min}",
        "{input: 1, group: [a, s, m]}, {input: 0.5, group: [a, s, m]}, {input: 0}",
    );
    assert_eq!(verdicts(&result), "AC PA WA");
    assert_eq!(groups(&result), "PA:0 PA:15 PA:20");
    assert_eq!((result.score, result.max_score), (Some(35.0), Some(70.0)));
}

const CHAIN_OF_GROUPS: &str = "{name: 3, points: 4, needs: 2}, {name: 2, points: 2, needs: [1]}, \
                               {name: 1, points: 1}, {name: free, points: 8}";

#[test]
fn a_failed_group_skips_all_the_groups_that_depend_on_it() {
    let tests = "{input: 0, group: 1}, {input: 1, group: [2, 3, free]}";
    let result = judge_with_scores(CHAIN_OF_GROUPS, tests);
    assert_eq!(groups(&result), "SKIP:0 SKIP:0 WA:0 AC:8");
    assert_eq!(result.score, Some(8.0));
}

#[test]
fn groups_whose_needs_are_met_count_in_full() {
    let tests = "{input: 1, group: 1}, {input: 1, group: [2, 3, free]}";
    assert_eq!(judge_with_scores(CHAIN_OF_GROUPS, tests).score, Some(15.0));
}

#[test]
fn a_test_outside_the_groups_counts_for_the_verdict_only() {
    let result = judge_with_scores("{name: a, points: 10}", "{input: 0}, {input: 1, group: a}");
    assert_eq!((result.verdict, result.score), (Verdict::WrongAnswer, Some(10.0)));
}

#[test]
fn without_groups_the_tests_share_the_points_equally() {
    let result = judge_with_scores("", "{input: 1}, {input: 0.5}, {input: 0}, {input: 1}");
    assert_eq!(result.score, Some(62.5));
}

#[test]
fn a_judge_error_outranks_an_earlier_failure_and_leaves_no_score() {
    let result = judge_with_scores("", "{input: 0}, {input: nonsense}");
    assert_eq!(verdicts(&result), "WA JE");
    assert_eq!((result.verdict, result.score), (Verdict::JudgeError, None));
}
