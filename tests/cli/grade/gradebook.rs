//! The gradebook, also when something fails, and mistakes in the command.

use serde_json::Value;

use super::classes::{GRADE, ann_and_bob};
use crate::support::*;

#[test]
fn the_gradebook_has_the_documented_columns() {
    let dir = ann_and_bob();
    dir.ojudge(GRADE).assert_exit(0).assert_prints("3 submissions judged, 0 unchanged, 1 missing");
    assert_eq!(
        dir.gradebook(),
        [
            "contestant,p,p verdict,q,q verdict,total",
            "ann,100,AC,100,AC,200",
            "bob,50,WA,0,missing,50"
        ]
    );
    let results: Value = serde_json::from_str(&dir.read("out/results.json")).unwrap();
    assert_eq!(results["format"], 1);
    assert_eq!(results["contestants"][1]["total"], 50);
    assert_eq!(column(&results["problems"][0]["tests"], "failed"), "0 1");
}

#[test]
fn names_are_escaped_so_that_a_spreadsheet_reads_them_as_text() {
    let dir = TestDir::with_problem(SUM_PROBLEM);
    for name in ["=1+1", "+a", "-b", "@c", "d,\"e\"", "f\ng\u{1b}[2J", "Åsa 王"] {
        dir.write(&format!("in/{name}.sh"), SUM_SH);
    }
    dir.ojudge("grade p --submissions in --out out").assert_exit(0).assert_stdout_lacks("\u{1b}");
    let names = ["'+a", "'-b", "'=1+1", "'@c", r#""d,""e""""#, r"f\ng\x1b[2J", "Åsa 王"];
    assert_eq!(dir.gradebook()[1..], names.map(|name| format!("{name},100,AC,100")));
}

#[test]
fn a_judge_error_leaves_the_score_empty_and_is_tried_again() {
    let dir = ann_and_bob();
    let checker = "checker: {program: c.sh, protocol: icpc}";
    dir.write("q/problem.yaml", format!("{SUM_PROBLEM}\n{checker}"));
    dir.write("q/c.sh", "exit 0");
    dir.ojudge(GRADE)
        .assert_exit(3)
        .assert_prints("ann, q: test 1: the checker exited with code 0");
    assert_eq!(dir.gradebook()[1..], ["ann,100,AC,,JE,", "bob,50,WA,0,missing,50"]);

    let report = dir.ojudge(&format!("{GRADE} --json")).assert_exit(3).json();
    assert_eq!(report["judged"], 1);
    assert_eq!(report["tests_run"], 1);
    assert!(list(&report["changes"]).is_empty(), "{report:#}");

    // A problem that does not load is a judge error even for those who have no file for it.
    dir.write("q/problem.yaml", "tests: oops");
    dir.ojudge(GRADE).assert_exit(3);
    assert_eq!(dir.gradebook()[1..], ["ann,100,AC,,JE,", "bob,50,WA,,JE,"]);
}

#[test]
fn a_missing_toolchain_affects_only_those_who_need_it() {
    let mut dir = ann_and_bob();
    dir.write("in/cy/p.kt", "fun main() {}");
    dir.write_languages_yaml("languages: {kotlin: {tools: [no-such-compiler]}}");
    dir.set_env("NO_COLOR", "1");
    dir.ojudge(GRADE).assert_exit(3).assert_prints("no-such-compiler");
    assert_eq!(dir.gradebook()[2..], ["bob,50,WA,0,missing,50", "cy,,JE,0,missing,"]);
}

#[test]
fn a_hostile_submission_changes_no_other_result() {
    let dir = ann_and_bob();
    dir.ojudge(GRADE).assert_exit(0);
    let before = dir.gradebook();
    let root = dir.path("").display().to_string();
    let tamper = format!(
        "rm -rf '{root}/out' '{root}/in'; echo x > '{root}/p/problem.yaml'; . '{root}/in/ann/p.sh'"
    );
    dir.write("in/zed/p.sh", tamper);
    // ojudge runs a real interpreter outside the sandbox to ask where it is installed. It must not
    // do that with one that a contestant supplies.
    dir.write("in/zed/python3", format!("#!/bin/sh\ntouch '{root}/marker'"));
    dir.write("in/zed/q", "#!in/zed/python3\n");
    dir.ojudge(&format!("{GRADE} --rejudge")).assert_exit(0);
    let after = dir.gradebook();
    assert_eq!(after[..3], before);
    assert!(after[3].starts_with("zed,0,RTE"), "{after:?}");
    assert!(!dir.path("marker").exists());
}

#[test]
fn mistakes_in_the_command_are_explained() {
    let dir = ann_and_bob();
    std::fs::create_dir(dir.path("empty")).unwrap();
    dir.write("mine/grades.csv", "ann,10");
    for (arguments, message) in [
        ("p --submissions nowhere --out out", "cannot open nowhere"),
        ("p --submissions empty --out out", "no submissions"),
        ("p --submissions in --out in", "a folder of their own"),
        ("p --submissions in --out mine", "would be overwritten"),
        ("p --submissions in/ann/p.sh --out out", "as a zip"),
        ("p p --submissions in --out out", "two of the problems"),
        ("p --submissions in", "--out"),
    ] {
        dir.ojudge(&format!("grade {arguments}")).assert_exit(2).assert_prints(message);
    }
}

#[test]
fn an_output_folder_among_the_submissions_is_not_a_contestant() {
    let dir = ann_and_bob();
    // Only the second run finds the output folder there from the start.
    for _ in 0..2 {
        let output = dir.ojudge("grade p --submissions in --out in/out --json").assert_exit(0);
        assert_eq!(column(&output.json()["contestants"], "contestant"), "ann bob");
    }
}

#[test]
fn real_names_are_shown_as_they_are_written() {
    let dir = TestDir::with_problem(SUM_PROBLEM);
    let names = ["a\u{200c}b", "c\u{3000}d"];
    for name in names.iter().chain(&["e\u{202e}f"]) {
        dir.write(&format!("in/{name}.sh"), SUM_SH);
    }
    dir.ojudge("grade p --submissions in --out out").assert_exit(0).assert_prints(names[1]);
    let shown = [names[0], names[1], r"e\u{202e}f"];
    assert_eq!(dir.gradebook()[1..], shown.map(|name| format!("{name},100,AC,100")));
    assert!(shown.iter().all(|name| dir.read("out/index.html").contains(name)));
    for (page, name) in [("details/a_b", names[0]), ("feedback/c_d", names[1])] {
        let page = dir.read(&format!("out/{page}.html"));
        assert!(page.contains(name) && !page.contains(r"\u{"), "{page}");
    }
}

#[test]
fn results_to_review_come_first_and_only_the_teacher_sees_why() {
    let dir = ann_and_bob();
    dir.write("in/cy.rar", "Rar!");
    let output = dir.ojudge("grade p --submissions in --out out").assert_exit(0);
    assert!(output.stdout.starts_with("1 result to review:\n  cy, p: cy.rar"), "{}", output.stdout);
    let index = dir.read("out/index.html");
    assert!(index.find("cy.rar").unwrap() < index.find("Total scores").unwrap());
    assert!(dir.read("out/details/cy.html").contains("To review: cy.rar"));
    assert!(!dir.read("out/feedback/cy.html").contains("To review"));
}
