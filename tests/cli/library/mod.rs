//! The user's own library of headers. In these tests it is below `~`, and defines the answer `N`.

mod finding;
mod guards;
mod rebuilding;

use std::os::unix::fs::symlink;

use serde_json::Value;

use crate::support::*;

/// Returns a folder whose home folder is `../home`, and whose problem is in `p`.
fn with_home() -> TestDir {
    let mut dir = TestDir::with_problem(SUM_PROBLEM);
    dir.write("../home/lib/n.h", "#define N 3");
    let home = dir.sibling_path("home");
    dir.set_env("HOME", home);
    dir
}

/// Returns a C or C++ program that prints `N` after the lines `start`.
fn printing_n(start: &str) -> String {
    format!("{start}\n#include <stdio.h>\nint main() {{ printf(\"%d\", N); }}\n")
}

/// Runs `ojudge run p ARGUMENTS --json`, and asserts its verdict.
#[track_caller]
fn assert_run(dir: &TestDir, arguments: &str, verdict: &str) -> Value {
    let report = dir.ojudge(&format!("run p {arguments} --json")).run_report();
    assert_verdict(&report, verdict);
    report
}

#[track_caller]
fn assert_log_has(report: &Value, wanted: &str) {
    assert!(text(&report["compile_log"]).contains(wanted), "no {wanted:?} in {report:#}");
}

fn levels() -> Vec<&'static str> {
    if has_both_levels() { vec!["namespaces", "landlock"] } else { vec!["auto"] }
}
