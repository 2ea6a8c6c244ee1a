//! The problems and classes that the tests of `grade` share, and a reader for `--dry-run`.

use serde_json::Value;

use crate::support::*;

/// The command that grades `ann_and_bob`.
pub const GRADE: &str = "grade p q --submissions in --out out";

/// A C source that counts as a program, for tests that run nothing.
pub const EMPTY_MAIN: &str = "int main() {}";

/// Returns a folder with two problems and two contestants. The problem `p` has two tests, and `q`
/// has one. Ann solves both. Bob passes only the first test of `p`, and has nothing for `q`.
pub fn ann_and_bob() -> TestDir {
    let dir =
        TestDir::with_problem("tests:\n- {input: 1 2, output: 3}\n- {input: 2 2, output: 4}\n");
    dir.write("q/problem.yaml", format!("{SUM_PROBLEM}\n"));
    dir.write("in/ann/p.sh", SUM_SH);
    dir.write("in/ann/q.sh", SUM_SH);
    dir.write("in/bob/p.sh", "echo 3");
    dir
}

/// Returns a folder with no submissions and two problems: `sum`, and `maze`, whose title is
/// "Big Maze". The answer to both is 3.
pub fn sum_and_maze() -> TestDir {
    let dir = TestDir::new();
    dir.write("sum/problem.yaml", SUM_PROBLEM);
    dir.write("maze/problem.yaml", format!("title: Big Maze\n{SUM_PROBLEM}"));
    dir
}

/// Returns the report of `grade --dry-run`.
#[track_caller]
pub fn dry_run(dir: &TestDir, problems: &str, submissions: &str) -> Value {
    let arguments = format!("grade {problems} --submissions {submissions} --dry-run --json");
    dir.ojudge(&arguments).assert_exit(0).json()
}

/// Returns a dry run's report as lines. Each contestant gets `NAME = FILE...`, with a file or
/// `null` for each problem. Then each file that is not graded gets `FILE: REASON`.
#[track_caller]
pub fn matches_as_lines(report: &Value) -> Vec<String> {
    let mut lines = Vec::new();
    for contestant in list(&report["contestants"]) {
        let files = column(&contestant["results"], "file");
        lines.push(format!("{} = {files}", text(&contestant["contestant"])));
    }
    for ungraded in list(&report["ungraded"]) {
        lines.push(format!("{}: {}", text(&ungraded["file"]), text(&ungraded["reason"])));
    }
    lines
}

/// Asserts that `files` are matched as the lines `expected` say (see `matches_as_lines`), whether
/// they come as a folder, as a zip, or inside one folder in a zip.
///
/// A file is either `NAME: CONTENT`, or only a name, in which case it holds a minimal program.
#[track_caller]
pub fn assert_matches(problems: &str, files: &[&str], expected: &[&str]) {
    let mut entries = Vec::new();
    for file in files {
        if file.contains(": ") {
            entries.push(file.to_string());
        } else if file.ends_with(".py") {
            entries.push(format!("{file}: print()"));
        } else {
            entries.push(format!("{file}: {EMPTY_MAIN}"));
        }
    }
    let wrapped: Vec<String> = entries.iter().map(|entry| format!("homework 1/{entry}")).collect();
    let dir = sum_and_maze();
    dir.write_files("in", &entries);
    dir.write_zip("flat.zip", &entries);
    dir.write_zip("wrapped.zip", &wrapped);
    for submissions in ["in", "flat.zip", "wrapped.zip"] {
        let lines = matches_as_lines(&dry_run(&dir, problems, submissions));
        let lines: Vec<String> = lines.iter().map(|line| line.replace("homework 1/", "")).collect();
        assert_eq!(lines, expected, "{submissions}");
    }
}

/// Grades `files` as the contents of Ann's folder, and asserts that she gets full marks on all of
/// `problems`. Each file is given as `NAME: CONTENT`. Returns the test's folder.
///
/// She is given a classmate, because a folder that is alone among the submissions could be read
/// as a wrapper around the class.
#[track_caller]
pub fn assert_full_marks(problems: &str, files: &[&str]) -> TestDir {
    let dir = sum_and_maze();
    dir.write_files("in/ann", files);
    let mut cells = String::new();
    let mut total = 0;
    for problem in problems.split(' ') {
        dir.write(&format!("in/bob/{problem}.sh"), SUM_SH);
        cells += ",100,AC";
        total += 100;
    }
    dir.ojudge(&format!("grade {problems} --submissions in --out out")).assert_exit(0);
    assert_eq!(
        dir.gradebook()[1..],
        [format!("ann{cells},{total}"), format!("bob{cells},{total}")]
    );
    dir
}
