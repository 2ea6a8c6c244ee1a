//! A contestant is not blamed for a fault of the problem's setter or of the machine.

use crate::support::*;

/// A Python program that exits with code 0, although one of its threads raises an exception.
const CRASHES_IN_A_THREAD: &str =
    "import threading\nthreading.Thread(target=lambda: 1 / 0).start()\n";

#[test]
fn a_crash_in_a_thread_fails_a_checker_a_reference_or_a_generator() {
    needs!("python3");
    let dir = TestDir::new();
    dir.write("p/a.py", CRASHES_IN_A_THREAD);
    for problem in [
        &format!("{SUM_PROBLEM}\nchecker: {{program: a.py, protocol: testlib}}"),
        "tests: [{input: 1}]\nreference: a.py",
        "tests: [{generate: a.py, output: 3}]",
    ] {
        dir.write("p/problem.yaml", problem);
        dir.ojudge("run p -- true").assert_exit(3).assert_prints("a thread of it crashed");
    }
}

#[test]
fn a_crash_in_a_thread_fails_a_checker_whatever_its_exit_code() {
    needs!("python3");
    let dir = TestDir::new();
    let join_threads = "[t.join() for t in threading.enumerate()[1:]]";
    for (code, protocol) in [(42, "icpc"), (43, "icpc"), (4, "testlib")] {
        dir.write("p/b.py", format!("{CRASHES_IN_A_THREAD}{join_threads}\nexit({code})"));
        dir.write(
            "p/problem.yaml",
            format!("{SUM_PROBLEM}\nchecker: {{program: b.py, protocol: {protocol}}}"),
        );
        dir.ojudge("run p -- true").assert_exit(3).assert_prints("a thread of it crashed");
    }
}

#[test]
fn a_submission_with_a_crash_in_a_thread_is_judged_by_its_output() {
    needs!("python3");
    let dir = TestDir::with_problem(SUM_PROBLEM);
    assert_verdict(&dir.judge("a.py", &format!("{CRASHES_IN_A_THREAD}print(3)")), "AC");
    dir.write("p/a.py", CRASHES_IN_A_THREAD);
    dir.ojudge("run p p/a.py").assert_exit(1).assert_prints("Exception in thread");
}

/// Returns a folder whose problem has `source`, in the file `name`, as its testlib checker.
fn problem_with_checker(name: &str, source: &str) -> TestDir {
    let yaml = format!("{SUM_PROBLEM}\nchecker: {{program: {name}, protocol: testlib}}");
    let dir = TestDir::with_problem(&yaml);
    dir.write(&format!("p/{name}"), source);
    dir
}

#[test]
fn a_shell_checker_with_a_syntax_error_is_a_judge_error() {
    let dir = problem_with_checker("c.sh", "then");
    assert_verdict(&dir.ojudge("run p --json -- echo 3").run_report(), "JE");
}

#[test]
fn a_java_checker_that_cannot_start_does_not_reject_the_submission() {
    needs!("javac");
    let dir =
        problem_with_checker("C.java", "class C { public void main(int x) {} void main() {} }");
    let report = dir.ojudge("run p --json -- echo 3").run_report();
    // A newer Java can start this class, which then accepts.
    assert!(matches!(text(&report["verdict"]), "JE" | "AC"), "{report:#}");
}

#[test]
fn a_checker_may_catch_its_own_panic() {
    let body = "std::process::exit(std::panic::catch_unwind(|| panic!()).map_or(4, |()| 0))";
    let dir = problem_with_checker("c.rs", &format!("fn main() {{ {body} }}"));
    assert_verdict(&dir.ojudge("run p --json -- echo 1 2").run_report(), "WA");
}

/// Returns a folder whose problem builds the given graders into each submission.
fn problem_with_graders(c_grader: &str, python_grader: &str) -> TestDir {
    let dir = TestDir::with_problem(&format!(
        "{SUM_PROBLEM}\nreference: r.c\ninclude: {{c: [grader.c], python: [grader.py]}}"
    ));
    dir.write("p/r.c", "int f() { return 3; }");
    dir.write("p/grader.c", c_grader);
    dir.write("p/grader.py", python_grader);
    dir
}

#[test]
fn a_broken_included_file_is_a_judge_error() {
    needs!("gcc", "python3");
    let dir = problem_with_graders("oops", "(");
    dir.write_files("in", &["a.c: int f() { return 3; }", "b.py: n = 3"]);
    for file in ["a.c", "b.py"] {
        dir.ojudge(&format!("run p in/{file}")).assert_exit(3).assert_prints("even a correct");
    }
    dir.ojudge("grade p --submissions in --out out").assert_exit(3);
    assert_eq!(dir.gradebook()[1..], ["a,,JE,", "b,,JE,"]);
}

#[test]
fn a_broken_submission_with_a_sound_included_file_is_a_compile_error() {
    needs!("gcc", "python3");
    let dir = problem_with_graders("int f(); int main() { return f(); }", "import solution");
    assert_verdict(&dir.judge("a.c", "int g() { return 3; }"), "CE");
    assert_verdict(&dir.judge("a.py", "("), "CE");
}

#[test]
fn a_runtime_that_cannot_start_is_a_judge_error() {
    needs!("python3");
    let dir = TestDir::with_problem(SUM_PROBLEM);
    dir.write("a.py", "print(3)");
    dir.write_languages_yaml("languages: {python: {environment: {PYTHONHASHSEED: oops}}}");
    dir.ojudge("run p a.py").assert_exit(3).assert_prints("cannot run even a hello-world");
}

#[test]
fn a_cache_with_a_colon_in_its_path_is_a_judge_error() {
    needs!("python3");
    let mut dir = TestDir::with_problem(SUM_PROBLEM);
    dir.write("a.py", "print(3)");
    dir.set_env("OJUDGE_CACHE", dir.sibling_path("a:b"));
    dir.ojudge("run p a.py").assert_exit(3).assert_prints("has a colon");
}
