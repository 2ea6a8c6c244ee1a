//! A package's groups, graders and scores.

use std::os::unix::fs::symlink;

use serde_json::Value;

use crate::support::*;

/// The `problem.yaml` of a scoring problem in version 2025-09.
const SCORING_2025: &str = "problem_format_version: 2025-09\ntype: scoring";

/// An output validator that takes the second word of the output, if there is one, as the score.
const SCORING_VALIDATOR: &str = "#!/bin/sh\nread sum score; [ $sum = $(cat $2) ] || exit 43\n[ -z $score ] || echo $score > $3/score.txt; exit 42";

// These two are the bodies of `case` arms for `faulty_sum`.
const WRONG: &str = "echo 0; exit;;";
const CRASH: &str = "exit 1;;";

/// The files that make the groups of a legacy package into subtasks of 30 and 70 points.
const SUBTASKS: [&str; 4] = [
    "data/testdata.yaml: on_reject: continue\ngrader_flags: ignore_sample",
    "data/secret/testdata.yaml: grader_flags: first_error accept_if_any_accepted",
    "data/secret/a/testdata.yaml: on_reject: break\naccept_score: 30\ngrader_flags: min",
    "data/secret/b/testdata.yaml: on_reject: break\naccept_score: 70\ngrader_flags: min",
];

/// Returns a package with the given `problem.yaml` and further files. The first number of its
/// sample is 0, those of the group `a` are 1 and 2, and those of the group `b` are 3 and 4.
fn package(yaml: &str, files: &[&str]) -> TestDir {
    let dir = TestDir::with_problem(yaml);
    dir.write_icpc_tests(&[
        "sample/1 0 1",
        "secret/a/1 1 1",
        "secret/a/2 2 1",
        "secret/b/1 3 1",
        "secret/b/2 4 1",
    ]);
    dir.write("p/.timelimit", "1");
    dir.write_files("p", files);
    dir
}

/// Returns the result in a report as `VERDICT SCORE/MAX_SCORE`.
#[track_caller]
fn verdict_and_score(report: &Value) -> String {
    let verdict = text(&report["verdict"]);
    format!("{verdict} {}/{}", field(report, "score"), field(report, "max_score"))
}

/// Asserts what `faulty_sum(faults)` gets on a legacy scoring package with the given files, and
/// that every test was run.
#[track_caller]
fn assert_legacy_result(files: &[&str], faults: &str, expected: &str) {
    let report = package("type: scoring", files).judge("a.sh", &faulty_sum(faults));
    assert_eq!(verdict_and_score(&report), expected, "{faults}");
    assert_eq!(list(&report["tests"]).len(), 5);
    assert!(!column(&report["tests"], "verdict").contains("SKIP"), "every test runs");
}

#[test]
fn a_legacy_subtask_gives_its_points_only_if_all_its_tests_pass() {
    assert_legacy_result(&SUBTASKS, "", "AC 100/100");
    assert_legacy_result(&SUBTASKS, &format!("0) {WRONG}"), "AC 100/100");
    assert_legacy_result(&SUBTASKS, &format!("4) {WRONG}"), "AC 30/100");
    assert_legacy_result(&SUBTASKS, &format!("1) {WRONG} 3) {CRASH}"), "WA 0/100");
}

#[test]
fn by_default_samples_count_and_scoring_stops_at_the_first_failure() {
    assert_legacy_result(&[], &format!("2) {WRONG} 3) {CRASH}"), "WA 2/5");
}

#[test]
fn when_scoring_continues_after_a_failure_the_worst_verdict_counts() {
    let settings = "data/testdata.yaml: on_reject: continue";
    assert_legacy_result(&[settings], &format!("2) {WRONG} 3) {CRASH}"), "RTE 3/5");
}

#[test]
fn the_default_grader_can_average_scores_and_always_accept() {
    let settings = "data/testdata.yaml: {on_reject: continue, grader_flags: sum avg always_accept, reject_score: -1}";
    assert_legacy_result(&[settings], &format!("4) {WRONG}"), "AC 0.75/1");
}

#[test]
fn the_default_grader_can_take_the_highest_score_and_the_first_error() {
    let settings = "data/testdata.yaml: {on_reject: continue, grader_flags: max first_error}";
    assert_legacy_result(&[settings], &format!("2) {WRONG} 3) {CRASH}"), "WA 1/1");
}

#[test]
fn a_failed_sample_rejects_a_pass_fail_submission_unless_samples_are_ignored() {
    let fails_the_sample = faulty_sum(&format!("0) {WRONG}"));
    assert_eq!(verdict_and_score(&package("", &[]).judge("a.sh", &fails_the_sample)), "WA 80/100");

    let dir =
        package("", &["data/testdata.yaml: {on_reject: continue, grader_flags: ignore_sample}"]);
    assert_eq!(verdict_and_score(&dir.judge("a.sh", &fails_the_sample)), "AC 100/100");
    dir.ojudge("run p a.sh --fail-fast").assert_exit(0);
}

/// Returns a legacy package whose secret groups are scored by `grader`, which gets the flag `10`.
fn package_with_grader(grader: &str) -> TestDir {
    let settings =
        "data/secret/testdata.yaml: {grading: custom, grader_flags: '10', on_reject: continue}";
    let dir = package("type: scoring", &[settings]);
    dir.write("p/graders/g.sh", grader);
    dir
}

#[test]
fn a_custom_grader_decides_the_verdict_and_the_score() {
    let dir = package_with_grader(
        "#!/bin/sh\nexec awk -v k=$1 '{ sum += $2 } END { print \"AC\", sum * k }'",
    );
    let report = dir.judge("a.sh", &faulty_sum("4) exit 1;;"));
    assert_eq!(verdict_and_score(&report), "AC 301/null");
    assert_eq!(column(&report["groups"], "score"), "1 300 20 10");
}

#[test]
fn a_custom_grader_is_sent_only_the_four_codes_that_it_knows() {
    let dir = package_with_grader(
        "#!/bin/sh\nexec awk '$1 !~ /^(AC|WA|RTE|TLE)$/ { exit 1 } $1 != \"AC\" { v = $1 } END { print v ? v : \"AC\", 0 }'",
    );
    dir.write("p/problem.yaml", "type: scoring\nlimits: {memory: 32, output: 1}");
    let uses_memory = "4) exec awk 'BEGIN { s = \"x\"; for (i = 0; i < 27; i++) s = s s }';;";
    for (fault, of_test, overall) in [(uses_memory, "MLE", "RTE"), ("4) exec yes;;", "OLE", "WA")] {
        let report = dir.judge("a.sh", &faulty_sum(fault));
        assert_eq!(column(&report["tests"], "verdict"), format!("AC AC AC AC {of_test}"));
        assert_verdict(&report, overall);
    }
}

#[test]
fn a_custom_grader_that_prints_nonsense_is_a_judge_error() {
    let dir = package_with_grader("#!/bin/sh\necho fine");
    dir.write("a.sh", faulty_sum("4) exit 1;;"));
    dir.ojudge("run p a.sh").assert_exit(3).assert_prints("the grader printed `fine`");
}

/// Judges a right solution that asks `SCORING_VALIDATOR` for `score` on each test.
fn judge_with_score(dir: &TestDir, score: &str) -> String {
    verdict_and_score(&dir.judge_sh(&format!("read a b; echo $((a + b)) {score}")))
}

#[test]
fn a_legacy_validator_must_give_a_score_exactly_when_the_package_says_so() {
    for (yaml, score, expected) in [
        ("type: scoring\nvalidation: custom score", "2.5", "AC 12.5/null"),
        ("type: scoring\nvalidation: custom score", "0", "AC 0/null"),
        ("type: scoring\nvalidation: custom score", "", "JE null/null"),
        ("type: scoring\nvalidation: custom", "1", "JE null/5"),
    ] {
        let dir = package(yaml, &[]);
        dir.write("p/output_validators/v.sh", SCORING_VALIDATOR);
        assert_eq!(judge_with_score(&dir, score), expected);
    }
}

#[test]
fn a_legacy_validator_may_write_a_score_of_zero_when_it_rejects() {
    let dir = package("type: scoring\nvalidation: custom score", &[]);
    dir.write("p/output_validators/v.sh", "#!/bin/sh\necho 0 > $3/score.txt; exit 43");
    assert_eq!(verdict_and_score(&dir.judge("a.sh", SUM_SH)), "WA 0/null");
}

const GROUP_A_HAS_40: &str = "data/secret/a/test_group.yaml: max_score: 40";

#[test]
fn a_group_in_2025_scores_only_if_the_groups_that_it_requires_pass() {
    let groups = [
        GROUP_A_HAS_40,
        "data/secret/b/test_group.yaml: {max_score: 60, score_aggregation: sum, require_pass: [sample, secret/a]}",
    ];
    for (crashes_on, expected) in
        [("", "AC 100/100"), ("4", "RTE 70/100"), ("2", "RTE 0/100"), ("0", "RTE 40/100")]
    {
        let solution = faulty_sum(&format!("'{crashes_on}') exit 1;;"));
        let report = package(SCORING_2025, &groups).judge("a.sh", &solution);
        assert_eq!(verdict_and_score(&report), expected);
    }
}

#[test]
fn without_groups_in_2025_the_secret_tests_share_100_points() {
    let report = package(SCORING_2025, &[]).judge("a.sh", &faulty_sum("4) exit 1;;"));
    assert_eq!(verdict_and_score(&report), "RTE 75/100");
}

#[test]
fn the_scoring_key_of_the_formats_draft_is_understood() {
    let groups = [
        "data/secret/a/testdata.yaml: scoring: {score: 30, aggregation: min}",
        "data/secret/b/testdata.yaml: scoring: {score: 70, aggregation: min}",
    ];
    let report = package(SCORING_2025, &groups).judge("a.sh", &faulty_sum("4) exit 1;;"));
    assert_eq!(verdict_and_score(&report), "RTE 30/100");
}

#[test]
fn groups_beside_ungrouped_tests_are_refused_in_2025() {
    package(SCORING_2025, &[GROUP_A_HAS_40])
        .ojudge("run p -- true")
        .assert_exit(2)
        .assert_prints("both groups and tests");
}

#[test]
fn a_group_without_a_max_score_is_refused_in_2025() {
    package(SCORING_2025, &[GROUP_A_HAS_40, "data/secret/b/test_group.yaml: "])
        .ojudge("run p -- true")
        .assert_exit(2)
        .assert_prints("needs a `max_score`");
}

#[test]
fn a_score_in_2025_is_points_or_a_multiplier_within_the_tests_bound() {
    for (settings, score_file, score, expected) in [
        ("", "score.txt", "10", "PA 40/100"),
        ("", "score.txt", "26", "JE null/100"),
        ("", "score_multiplier.txt", "0.5", "PA 50/100"),
        ("score_aggregation: min", "score.txt", "26", "PA 26/100"),
        ("score_aggregation: pass-fail", "score.txt", "1", "JE null/100"),
        ("max_score: unbounded", "score.txt", "1000", "AC 4000/null"),
        ("max_score: unbounded", "score.txt", "-1", "JE null/null"),
        ("max_score: unbounded", "score.txt", "", "JE null/null"),
    ] {
        let dir = package(SCORING_2025, &[&format!("data/secret/test_group.yaml: {settings}")]);
        dir.write("p/output_validator/run", SCORING_VALIDATOR.replace("score.txt", score_file));
        assert_eq!(judge_with_score(&dir, score), expected, "{settings}");
    }
}

#[test]
fn fail_fast_keeps_the_score_and_runs_a_shared_test_once() {
    let dir = package("type: scoring", &SUBTASKS);
    for extension in ["in", "ans"] {
        let link = dir.path(&format!("p/data/secret/b/0.{extension}"));
        symlink(format!("../a/1.{extension}"), link).unwrap();
    }
    // With no sandbox, the solution can log the tests on which it runs.
    let solution = format!(
        "#!/bin/sh\nread a b; printf $a >> '{}'; [ $a = 3 ] && b=0; echo $((a + b))",
        dir.path("runs").display()
    );
    dir.write("p/submissions/partially_accepted/a.sh", solution);
    let report = dir.ojudge("verify p --fail-fast --json -j1 --sandbox none").assert_exit(0).json();
    assert_eq!(report["problems"][0]["solutions"][0]["score"], 30);
    assert_eq!(dir.read("runs"), "0123");
    for jobs in 1..4 {
        dir.ojudge(&format!("verify p --fail-fast -j{jobs} --sandbox none"))
            .assert_exit(0)
            .assert_prints("AC 30  WA 0");
    }
}

const GROUP_A_HAS_80: &str = "data/secret/a/test_group.yaml: max_score: 80";
const GROUP_B_HAS_80: &str = "data/secret/b/test_group.yaml: max_score: 80";

#[test]
fn a_total_above_the_maximum_is_a_judge_error() {
    let dir = package(SCORING_2025, &[GROUP_A_HAS_80, GROUP_B_HAS_80]);
    dir.write("a.sh", SUM_SH);
    dir.ojudge("run p a.sh").assert_exit(3).assert_prints("more than its most");
}

#[test]
fn inconsistent_scoring_settings_are_refused() {
    for (yaml, extra_file, message) in [
        (SCORING_2025, "data/testdata.yaml: accept_score: 2", "two ways of scoring"),
        (SCORING_2025, "data/secret/c/test_group.yaml: max_score: 1", "has no tests"),
        ("type: scoring", "data/testdata.yaml: ", "the legacy format has not"),
    ] {
        package(yaml, &[GROUP_A_HAS_80, GROUP_B_HAS_80, extra_file])
            .ojudge("run p -- true")
            .assert_exit(2)
            .assert_prints(message);
    }
}

#[test]
fn verify_reports_a_judge_error_on_a_test_that_the_grader_never_reaches() {
    let dir = package(
        "type: scoring\nvalidation: custom",
        &["submissions/wrong_answer/a.sh: #!/bin/sh\nread a b; echo $a"],
    );
    dir.write("p/output_validators/v.sh", "read a; [ $a = 4 ] && exit 1; exit 43");
    dir.ojudge("verify p")
        .assert_exit(1)
        .assert_prints("test secret/b/2, for submissions/wrong_answer/a.sh");
}

#[test]
fn the_score_of_a_test_with_two_passes_is_what_the_feedback_folder_holds_at_the_end() {
    for (settings, second_pass, expected) in [
        ("", "echo 25 >$3score.txt; exit 42", "AC 100/100"),
        ("", "exit 42", "PA 40/100"),
        ("", "cp $3state/deep/score $3score.txt; exit 42", "PA 80/100"),
        ("", "exit 43", "WA 0/100"),
        ("", "echo 20 >>$3score.txt; exit 42", "JE null/100"),
        ("max_score: unbounded", "exit 42", "AC 40/null"),
    ] {
        let yaml = "problem_format_version: 2025-09\ntype: [scoring, multi-pass]";
        let dir = package(yaml, &[&format!("data/secret/test_group.yaml: {settings}")]);
        let validator = format!(
            "#!/bin/sh\n[ -d $3state ] && {{ {second_pass}; }}\n\
             mkdir -p $3state/deep; echo 20 >$3state/deep/score\n\
             echo 10 >$3score.txt; echo 1 1 >$3nextpass.in; exit 42"
        );
        dir.write("p/output_validator/run", validator);
        assert_eq!(verdict_and_score(&dir.judge("a.sh", SUM_SH)), expected, "{second_pass}");
    }
}

#[test]
fn a_score_for_a_sample_is_ignored_in_2025() {
    let dir = package(SCORING_2025, &[]);
    let validator = "#!/bin/sh\ngrep -q ^0 $1 || exit 42; echo none >$3score.txt; exit 43";
    dir.write("p/output_validator/run", validator);
    assert_eq!(verdict_and_score(&dir.judge("a.sh", SUM_SH)), "WA 100/100");
}

#[test]
fn a_score_that_is_to_be_minimised_gets_a_warning() {
    package("type: scoring\ngrading: {objective: min}", &[])
        .ojudge("run p --samples -- echo 1")
        .assert_exit(0)
        .assert_prints("a lower score is better");
}

#[test]
fn another_tools_reporting_yaml_is_ignored() {
    package("name: Sum", &["reporting.yaml: [not, ours"])
        .ojudge("run p --samples -- echo 1")
        .assert_exit(0);
}
