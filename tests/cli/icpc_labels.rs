//! ICPC packages: the labels of their solutions.

use serde_json::Value;

use crate::support::*;

const LATER: &str = "problem_format_version: 2025-09\n";
const WRONG: &str = "echo 0; exit;;";
const CRASH: &str = "exit 1;;";
const SLOW: &str = "while :; do :; done;;";

fn package(yaml: &str) -> Desk {
    let desk = Desk::with_problem(yaml);
    desk.icpc_tests(&["sample/1 0 1", "secret/easy 1 1", "secret/hard 2 1"])
        .write("p/.timelimit", "0.2");
    desk
}

/// The same with `--fail-fast` as without.
fn solutions(desk: &Desk) -> Value {
    let verify = |flags: &str| {
        desk.ojudge(&format!("verify p --json {flags}")).json()["problems"][0]["solutions"].clone()
    };
    let (whole, quick) = (verify(""), verify("--fail-fast"));
    assert_eq!(column(&whole, "ok"), column(&quick, "ok"));
    whole
}

#[test]
fn folders_mean_what_each_version_says() {
    for (folder, faults, legacy, later) in [
        ("accepted", String::new(), true, true),
        ("accepted", format!("2) {WRONG}"), false, false),
        ("wrong_answer", String::new(), false, false),
        ("wrong_answer", format!("1) {WRONG} 2) {CRASH}"), true, false),
        ("wrong_answer", format!("1) {CRASH} 2) {WRONG}"), false, false),
        ("time_limit_exceeded", format!("1) {WRONG} 2) {SLOW}"), true, false),
        ("time_limit_exceeded", format!("2) {SLOW}"), true, true),
        ("run_time_error", format!("1) {WRONG} 2) {CRASH}"), true, false),
        ("time_limit_exceeded", "2) exec yes;;".into(), true, true),
        ("rejected", format!("2) {CRASH}"), true, true),
        ("brute_force", format!("1) {CRASH} 2) {WRONG}"), false, false),
    ] {
        for (yaml, holds) in [("", legacy), (LATER, later)] {
            let desk = package(yaml);
            desk.write(&format!("p/submissions/{folder}/a.sh"), sum_but(&faults));
            assert_eq!(solutions(&desk)[0]["ok"], holds, "{yaml}{folder} {faults}");
        }
    }
}

#[test]
fn all_the_rules_that_match_apply() {
    for (rules, holds) in [
        ("wrong_answer/*: {required: [RTE]}", false),
        ("wrong_answer: {required: [AC]}", true),
        ("wrong_answer/{a,b}.sh: {sample: {permitted: [AC]}, 'secret/h*': {required: [WA]}}", true),
        ("'*/a.sh': {secret/easy: {required: [WA]}}", false),
        ("'*.sh': {permitted: [AC]}", true),
        ("wrong_answer/a.sh: {message: 'got `0`'}", true),
        ("wrong_answer/a.sh: {message: overflow}", false),
        ("wrong_answer/a.sh: {score: [40, 60]}", true),
        ("wrong_answer/a.sh: {secret: {score: 49}}", false),
    ] {
        let desk = package(&format!("{LATER}type: scoring"));
        desk.write("p/submissions/wrong_answer/a.sh", sum_but(&format!("2) {WRONG}")));
        desk.write("p/submissions/submissions.yaml", rules);
        assert_eq!(solutions(&desk)[0]["ok"], holds, "{rules}");
    }
}

#[test]
fn a_slip_in_a_rule_is_warned_of() {
    let desk = package(LATER);
    desk.write("p/submissions/accepted/a.sh", SUM_SH);
    desk.write(
        "p/submissions/submissions.yaml",
        "acepted/*: {required: [AC]}\naccepted: {sample: {permited: [AC]}}",
    );
    desk.ojudge("verify p").exits(0).says("`acepted/*` matches no submission").says("`permited`");
}

#[test]
fn a_rule_may_name_the_entry_point() {
    needs!("python3");
    let desk = package(&format!("{LATER}limits: {{time_limit: 5}}"));
    desk.lay_out(
        "p/submissions",
        &[
            "submissions.yaml: accepted/two: {entrypoint: right.py}",
            "accepted/two/main.py: print(0)",
            "accepted/two/right.py: print(sum(map(int, input().split())))",
        ],
    );
    desk.ojudge("verify p").exits(0).says("ok  submissions/accepted/two");
}

#[test]
fn what_cannot_be_judged_is_skipped_with_the_reason() {
    let mut desk = package("");
    desk.lay_out(
        "p/submissions",
        &[
            "accepted/a.hs: main = return ()",
            "accepted/a.exe: MZ",
            "accepted/__pycache__/a.pyc: ",
            "accepted/old.py: print sum(map(int, raw_input().split()))",
            "accepted/older.py: read = raw_input",
            "wrong_answer/new.py: xrange=range\nprint('raw_input')  # was raw_input",
            "mixed/tagged.sh: #!/bin/sh\n# @EXPECTED_RESULTS@: CORRECT, RUN-ERROR\nexit 1",
            "slow/a.sh: #!/bin/sh",
        ],
    );
    desk.set("PATH", "/nowhere");
    let solutions = solutions(&desk);
    assert_eq!(column(&solutions, "ok"), "null null null true null null");
    let reasons = column(&solutions, "skipped");
    assert_eq!(reasons.matches("Python 2 needs").count(), 2);
    for reason in ["no language has `.hs`", "`slow` is no label"] {
        assert!(reasons.contains(reason), "{reasons}");
    }
}

#[test]
fn a_legacy_label_goes_by_the_graders_verdict_and_score() {
    let desk = package("type: scoring");
    desk.write("p/data/testdata.yaml", "{on_reject: continue, grader_flags: always_accept}");
    for folder in ["accepted", "partially_accepted"] {
        desk.write(&format!("p/submissions/{folder}/full.sh"), SUM_SH);
        desk.write(&format!("p/submissions/{folder}/part.sh"), sum_but(&format!("2) {WRONG}")));
    }
    assert_eq!(column(&solutions(&desk), "ok"), "true true false true");
    desk.ojudge("verify p").says("accepted/part.sh is labelled as accepted, but gets WA");
}

#[test]
fn when_all_accepted_solutions_fail_alike_the_package_is_suspected() {
    let desk = package("validation: custom");
    desk.write("p/data/secret/hard.ans", "three");
    desk.write("p/submissions/accepted/a.sh", SUM_SH).write("p/submissions/accepted/b.sh", SUM_SH);
    desk.ojudge("verify p")
        .exits(1)
        .says("needs an output validator")
        .says("the package itself is the likely cause");
    desk.write("p/submissions/accepted/b.sh", sum_but("2) echo three; exit;;"));
    assert!(!desk.ojudge("verify p").stdout.contains("likely cause"));
}

#[test]
fn a_solution_may_be_in_an_older_version_of_its_language() {
    needs!("g++");
    let desk = package("");
    let source = "#include <cstdio>\nint main() { int concept, b; scanf(\"%d %d\", &concept, &b); printf(\"%d\", concept + b); }";
    desk.write("p/submissions/accepted/old.cpp", source).ojudge("verify p").exits(0);
}
