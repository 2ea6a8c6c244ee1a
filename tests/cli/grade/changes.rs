//! A second grading judges only what a change affects, and lists the grades that changed.

use std::fs;
use std::path::PathBuf;

use serde_json::Value;

use super::classes::{GRADE, ann_and_bob};
use crate::support::*;

#[track_caller]
fn grade(dir: &TestDir, flags: &str) -> Value {
    dir.ojudge(&format!("{GRADE} --json {flags}")).assert_exit(0).json()
}

/// Returns `ann_and_bob` after a first grading.
fn graded_class() -> TestDir {
    let dir = ann_and_bob();
    assert_work(&grade(&dir, ""), 3, 5, &[]);
    dir
}

/// Asserts how many submissions a grading judged, how many tests it ran, and which grades it
/// changed. A change is written as the contestant's name and their new verdict.
#[track_caller]
fn assert_work(report: &Value, judged: u32, tests_run: u32, changes: &[&str]) {
    assert_eq!(report["judged"], judged, "submissions judged");
    assert_eq!(report["tests_run"], tests_run, "tests run");
    let mut actual = Vec::new();
    for change in list(&report["changes"]) {
        actual.push(format!("{} {}", text(&change["contestant"]), text(&change["verdict"])));
    }
    assert_eq!(actual, changes);
}

/// Returns the class after a second grading, for which Bob has corrected his solution.
fn graded_class_with_bob_correct() -> TestDir {
    let dir = graded_class();
    dir.write("in/bob/p.sh", SUM_SH);
    grade(&dir, "");
    dir
}

#[test]
fn nothing_is_judged_when_nothing_has_changed() {
    assert_work(&grade(&graded_class(), ""), 0, 0, &[]);
}

#[test]
fn a_changed_submission_is_the_only_one_judged_again() {
    let dir = graded_class();
    dir.write("in/bob/p.sh", SUM_SH);
    assert_work(&grade(&dir, ""), 1, 2, &["bob AC"]);
}

#[test]
fn a_changed_test_is_run_again_and_removing_it_runs_nothing() {
    let dir = graded_class_with_bob_correct();
    dir.edit("p/problem.yaml", "output: 4", "output: 5");
    assert_work(&grade(&dir, ""), 2, 2, &["ann WA", "bob WA"]);
    dir.edit("p/problem.yaml", "- {input: 2 2, output: 5}\n", "");
    assert_work(&grade(&dir, ""), 0, 0, &["ann AC", "bob AC"]);
}

#[test]
fn a_changed_limit_or_checker_judges_only_that_problem_again() {
    let dir = graded_class();
    dir.write("q/c.sh", "exit 0");
    for setting in
        ["limits: {time: 3}", "checker: lines", "checker: {program: c.sh, protocol: testlib}"]
    {
        dir.write("q/problem.yaml", format!("{SUM_PROBLEM}\n{setting}"));
        assert_work(&grade(&dir, ""), 1, 1, &[]);
    }
    dir.write("q/c.sh", "exit 1");
    assert_work(&grade(&dir, ""), 1, 1, &["ann WA"]);
}

/// Returns the class after its last test of `p` has been removed, so that each problem has one
/// test, and every submission is accepted.
fn graded_class_with_one_test_each() -> TestDir {
    let dir = graded_class_with_bob_correct();
    dir.edit("p/problem.yaml", "- {input: 2 2, output: 4}\n", "");
    grade(&dir, "");
    dir
}

#[test]
fn the_rejudge_flag_judges_everything_again() {
    assert_work(&grade(&graded_class_with_one_test_each(), "--rejudge"), 3, 3, &[]);
}

#[test]
fn contestants_who_come_or_go_are_listed_as_changes() {
    let dir = graded_class_with_one_test_each();
    assert!(dir.path("out/feedback/bob.html").exists());
    fs::remove_dir_all(dir.path("in/bob")).unwrap();
    dir.write("in/cy/p.sh", SUM_SH);
    assert_work(&grade(&dir, ""), 1, 1, &["cy AC", "cy missing", "bob absent", "bob absent"]);
    assert!(!dir.path("out/feedback/bob.html").exists());
}

#[test]
fn a_changed_compiler_flag_judges_only_that_language_again() {
    needs!("gcc");
    let dir = ann_and_bob();
    dir.write("in/cy/q.c", "int main() { return FLAG; }");
    assert_work(&grade(&dir, ""), 4, 5, &[]);
    dir.write_languages_yaml(
        "languages: {c: {compile: ['{tool}', -DFLAG=1, -o, program, '{sources}']}}",
    );
    assert_work(&grade(&dir, ""), 1, 1, &["cy RTE"]);
}

/// Returns the path of one of the stored results.
fn a_stored_result(dir: &TestDir) -> PathBuf {
    let mut files = dir.snapshot("out/store").into_iter();
    let (path, _) = files.find(|(_, content)| !content.is_empty()).unwrap();
    path
}

#[test]
fn results_of_a_later_release_are_refused_and_left_alone() {
    let dir = graded_class();
    fs::write(a_stored_result(&dir), r#"{"format": 2}"#).unwrap();
    let before = dir.snapshot("out");
    dir.ojudge(&format!("{GRADE} --rejudge")).assert_exit(2).assert_prints("has format 2");
    assert_eq!(dir.snapshot("out"), before);
}

#[test]
fn a_damaged_result_is_judged_again() {
    let dir = graded_class();
    fs::write(a_stored_result(&dir), r#"{"format": 1, "con"#).unwrap();
    assert_eq!(grade(&dir, "")["judged"], 1);
}

#[test]
#[cfg(confinable)]
fn a_compile_error_is_judged_again_when_the_sandbox_is_turned_off() {
    let dir = ann_and_bob();
    dir.write("in/cy/p.c", "int main( {");
    grade(&dir, "");
    assert_eq!(grade(&dir, "--sandbox none")["judged"], 4);
}
