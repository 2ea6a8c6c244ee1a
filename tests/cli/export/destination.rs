//! Where `export` writes, and what it prints.

use std::fs;

use serde_json::json;

use crate::support::*;

const PROBLEM: &str = "tests: [{input: 1 2, output: 3, sample: true}, {input: 4 5, output: 9}]";

#[test]
fn the_json_lists_the_files() {
    let dir = TestDir::with_problem(PROBLEM);
    let report = dir.ojudge("export p --to student --out new/s --json").assert_exit(0).json();
    let files = ["problem.yaml", "samples/1.ans", "samples/1.in"];
    assert_eq!(
        report,
        json!({"format": 1, "problem": "p", "to": "student", "out": "new/s", "tests": 1,
            "files": files, "warnings": []})
    );
    assert!(files.iter().all(|name| dir.path("new/s").join(name).is_file()));
}

#[test]
fn a_zip_is_a_problem_with_the_same_id_and_the_same_bytes_every_time() {
    let dir = TestDir::with_problem(PROBLEM);
    dir.ojudge("export p --to student --out a.zip").assert_exit(0);
    dir.ojudge("export p --to student --out b.ZIP").assert_exit(0);
    assert_eq!(fs::read(dir.path("a.zip")).unwrap(), fs::read(dir.path("b.ZIP")).unwrap());
    assert_eq!(dir.ojudge("run a.zip --json -- echo 3").assert_exit(0).json()["problem"], "p");
}

#[test]
fn nothing_that_exists_is_replaced() {
    let dir = TestDir::with_problem(PROBLEM);
    dir.write_files(".", &["mine/notes.txt: a", "mine.zip: b", "file: c"]);
    std::os::unix::fs::symlink("nowhere", dir.path("link.zip")).unwrap();
    let before = dir.snapshot("");
    for out in ["mine", "mine.zip", "file", "link.zip", "p", "."] {
        let output = dir.ojudge(&format!("export p --to student --out {out}")).assert_exit(2);
        output.assert_prints("exists already");
    }
    dir.ojudge("export p --to student --out file/s").assert_exit(2).assert_prints("cannot create");
    assert_eq!(dir.snapshot(""), before);
}

#[test]
fn an_empty_folder_is_filled() {
    let dir = TestDir::with_problem(PROBLEM);
    fs::create_dir(dir.path("s")).unwrap();
    dir.ojudge("export p --to student --out s").assert_exit(0);
    dir.ojudge("run s -- echo 3").assert_exit(0);
}

#[test]
fn an_export_cannot_go_among_loose_tests_whose_place_it_would_take() {
    let dir = TestDir::new();
    dir.write_files("p", &["sample1.in: 1 2", "sample1.out: 3"]);
    for out in ["p/s", "p/s.zip"] {
        let output = dir.ojudge(&format!("export p --to student --out {out}")).assert_exit(2);
        output.assert_prints("inside the problem's folder");
    }
}

#[test]
fn a_flag_of_another_kind_is_refused() {
    let dir = TestDir::with_problem(PROBLEM);
    dir.ojudge("export p --to student --out s --languages c")
        .assert_exit(2)
        .assert_prints("--languages only goes with --to gradescope");
}
