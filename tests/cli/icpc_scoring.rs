//! ICPC packages: groups, graders and scores.

use std::os::unix::fs::symlink;

use serde_json::Value;

use crate::support::*;

/// Gives the score in the output's second word.
const SCORER: &str = "#!/bin/sh\nread sum score; [ $sum = $(cat $2) ] || exit 43\n[ -z $score ] || echo $score > $3/score.txt; exit 42";

fn package(yaml: &str, files: &[&str]) -> Desk {
    let desk = Desk::with_problem(yaml);
    desk.icpc_tests(&[
        "sample/1 0 1",
        "secret/a/1 1 1",
        "secret/a/2 2 1",
        "secret/b/1 3 1",
        "secret/b/2 4 1",
    ]);
    desk.write("p/.timelimit", "1").lay_out("p", files);
    desk
}

const SUBTASKS: [&str; 4] = [
    "data/testdata.yaml: on_reject: continue\ngrader_flags: ignore_sample",
    "data/secret/testdata.yaml: grader_flags: first_error accept_if_any_accepted",
    "data/secret/a/testdata.yaml: on_reject: break\naccept_score: 30\ngrader_flags: min",
    "data/secret/b/testdata.yaml: on_reject: break\naccept_score: 70\ngrader_flags: min",
];

fn outcome(report: &Value) -> String {
    format!("{} {}/{}", report["verdict"].as_str().unwrap(), report["score"], report["max_score"])
}

#[test]
fn legacy_groups_follow_the_default_grader() {
    let (wrong, crash) = ("echo 0; exit;;", "exit 1;;");
    for (files, faults, expected) in [
        (&SUBTASKS[..], String::new(), "AC 100/100"),
        (&SUBTASKS, format!("0) {wrong}"), "AC 100/100"),
        (&SUBTASKS, format!("4) {wrong}"), "AC 30/100"),
        (&SUBTASKS, format!("1) {wrong} 3) {crash}"), "WA 0/100"),
        // Samples count, and the first failure ends everything.
        (&[], format!("2) {wrong} 3) {crash}"), "WA 2/5"),
        (&["data/testdata.yaml: on_reject: continue"], format!("2) {wrong} 3) {crash}"), "RTE 3/5"),
        (
            &[
                "data/testdata.yaml: {on_reject: continue, grader_flags: sum avg always_accept, reject_score: -1}",
            ],
            format!("4) {wrong}"),
            "AC 0.75/1",
        ),
        (
            &["data/testdata.yaml: {on_reject: continue, grader_flags: max first_error}"],
            format!("2) {wrong} 3) {crash}"),
            "WA 1/1",
        ),
    ] {
        let report = package("type: scoring", files).judge("a.sh", &sum_but(&faults));
        assert_eq!(outcome(&report), expected, "{files:?} {faults}");
        assert!(!column(&report["tests"], "verdict").contains("SKIP"), "every test runs");
    }
}

#[test]
fn a_pass_fail_package_may_define_its_own_verdict() {
    let faults = sum_but("0) echo 0; exit;;");
    assert_eq!(outcome(&package("", &[]).judge("a.sh", &faults)), "WA 80/100");
    let lenient = ["data/testdata.yaml: {on_reject: continue, grader_flags: ignore_sample}"];
    let desk = package("", &lenient);
    assert_eq!(outcome(&desk.judge("a.sh", &faults)), "AC 100/100");
    desk.ojudge("run p a.sh --fail-fast").exits(0);
}

#[test]
fn a_custom_grader_decides_and_its_faults_are_judge_errors() {
    let desk = package(
        "type: scoring",
        &[
            "data/secret/testdata.yaml: {grading: custom, grader_flags: '10', on_reject: continue}",
            "graders/g.sh: #!/bin/sh\nexec awk -v k=$1 '{ sum += $2 } END { print \"AC\", sum * k }'",
        ],
    );
    let report = desk.judge("a.sh", &sum_but("4) exit 1;;"));
    assert_eq!(outcome(&report), "AC 301/null");
    assert_eq!(column(&report["groups"], "score"), "1 300 20 10");
    desk.write("p/graders/g.sh", "#!/bin/sh\necho fine")
        .ojudge("run p a.sh")
        .exits(3)
        .says("the grader printed `fine`");
}

#[test]
fn a_legacy_validator_scores_exactly_when_the_package_says_so() {
    let scoring = |yaml: &str, score: &str| {
        let desk = package(yaml, &[]);
        desk.write("p/output_validators/v.sh", SCORER);
        outcome(&desk.judge_sh(&format!("read a b; echo $((a + b)) {score}")))
    };
    assert_eq!(scoring("type: scoring\nvalidation: custom score", "2.5"), "AC 12.5/null");
    assert_eq!(scoring("type: scoring\nvalidation: custom score", "0"), "AC 0/null");
    assert_eq!(scoring("type: scoring\nvalidation: custom score", ""), "JE null/null");
    assert_eq!(scoring("type: scoring\nvalidation: custom", "1"), "JE null/5");
    let desk = package("type: scoring\nvalidation: custom score", &[]);
    desk.write("p/output_validators/v.sh", "#!/bin/sh\necho 0 > $3/score.txt; exit 43");
    assert_eq!(outcome(&desk.judge("a.sh", SUM_SH)), "WA 0/null");
}

const LATER: &str = "problem_format_version: 2025-09\ntype: scoring";

#[test]
fn later_groups_have_bounds_and_requirements() {
    let groups = [
        "data/secret/a/test_group.yaml: max_score: 40",
        "data/secret/b/test_group.yaml: {max_score: 60, score_aggregation: sum, require_pass: [sample, secret/a]}",
    ];
    for (faults, expected) in
        [("", "AC 100/100"), ("4", "RTE 70/100"), ("2", "RTE 0/100"), ("0", "RTE 40/100")]
    {
        let report =
            package(LATER, &groups).judge("a.sh", &sum_but(&format!("'{faults}') exit 1;;")));
        assert_eq!(outcome(&report), expected);
    }
    assert_eq!(outcome(&package(LATER, &[]).judge("a.sh", &sum_but("4) exit 1;;"))), "RTE 75/100");
    let draft = [
        "data/secret/a/testdata.yaml: scoring: {score: 30, aggregation: min}",
        "data/secret/b/testdata.yaml: scoring: {score: 70, aggregation: min}",
    ];
    assert_eq!(
        outcome(&package(LATER, &draft).judge("a.sh", &sum_but("4) exit 1;;"))),
        "RTE 30/100"
    );
    package(LATER, &groups[..1]).ojudge("run p -- true").exits(2).says("both groups and tests");
    package(LATER, &[groups[0], "data/secret/b/test_group.yaml: "])
        .ojudge("run p -- true")
        .exits(2)
        .says("needs a `max_score`");
}

#[test]
fn later_scores_are_points_or_multipliers_within_the_tests_bound() {
    for (secret, file, score, expected) in [
        ("", "score.txt", "10", "PA 40/100"),
        ("", "score.txt", "26", "JE null/100"),
        ("", "score_multiplier.txt", "0.5", "PA 50/100"),
        ("score_aggregation: min", "score.txt", "26", "PA 26/100"),
        ("score_aggregation: pass-fail", "score.txt", "1", "JE null/100"),
        ("max_score: unbounded", "score.txt", "1000", "AC 4000/null"),
        ("max_score: unbounded", "score.txt", "-1", "JE null/null"),
        ("max_score: unbounded", "score.txt", "", "JE null/null"),
    ] {
        let desk = package(LATER, &[&format!("data/secret/test_group.yaml: {secret}")]);
        desk.write("p/output_validator/run", SCORER.replace("score.txt", file));
        assert_eq!(
            outcome(&desk.judge_sh(&format!("read a b; echo $((a + b)) {score}"))),
            expected,
            "{secret}"
        );
    }
}

#[test]
fn fail_fast_keeps_the_score_and_runs_a_shared_test_once() {
    let desk = package("type: scoring", &SUBTASKS);
    for end in ["in", "ans"] {
        symlink(format!("../a/1.{end}"), desk.path(&format!("p/data/secret/b/0.{end}"))).unwrap();
    }
    // With no sandbox, the solution can keep count of its runs.
    let log = desk.path("runs");
    let solution = format!(
        "#!/bin/sh\nread a b; printf $a >> '{}'; [ $a = 3 ] || echo $((a + b))",
        log.display()
    );
    desk.write("p/submissions/partially_accepted/a.sh", solution);
    let report = desk.ojudge("verify p --fail-fast --json -j1 --sandbox none").exits(0).json();
    assert_eq!(report["problems"][0]["solutions"][0]["score"], 30);
    assert_eq!(desk.read("runs"), "0123");
    for jobs in 1..4 {
        desk.ojudge(&format!("verify p --fail-fast -j{jobs} --sandbox none"))
            .exits(0)
            .says("AC 30  WA 0");
    }
}

#[test]
fn groups_that_do_not_add_up_give_no_score() {
    let (a, b) = (
        "data/secret/a/test_group.yaml: max_score: 80",
        "data/secret/b/test_group.yaml: max_score: 80",
    );
    package(LATER, &[a, b])
        .write("a.sh", SUM_SH)
        .ojudge("run p a.sh")
        .exits(3)
        .says("more than its most");
    for (yaml, third, message) in [
        (LATER, "data/testdata.yaml: accept_score: 2", "two ways of scoring"),
        (LATER, "data/secret/c/test_group.yaml: max_score: 1", "has no tests"),
        ("type: scoring", "data/testdata.yaml: ", "the legacy format has not"),
    ] {
        package(yaml, &[a, b, third]).ojudge("run p -- true").exits(2).says(message);
    }
}

#[test]
fn verify_reports_a_judge_error_that_the_grader_never_reaches() {
    let desk = package(
        "type: scoring\nvalidation: custom",
        &["submissions/wrong_answer/a.sh: #!/bin/sh\nread a b; echo $a"],
    );
    desk.write("p/output_validators/v.sh", "read a; [ $a = 4 ] && exit 1; exit 43");
    desk.ojudge("verify p").exits(1).says("test secret/b/2, for submissions/wrong_answer/a.sh");
}
