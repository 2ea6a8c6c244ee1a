//! How a package's settings and included files affect the building of a submission.

use super::packages::{VERSION_2025, sum_package};
use crate::support::*;

#[test]
fn an_included_library_is_not_run_in_place_of_the_submission() {
    needs!("python3");
    let dir = sum_package(VERSION_2025);
    dir.write(
        "p/include/python3/grader.py",
        "add = sum\nif __name__ == '__main__':\n  print('self-test')",
    );
    let report = dir.judge("a.py", "from grader import add\nprint(add(map(int, input().split())))");
    assert_verdict(&report, "AC");
}

#[test]
fn an_included_grader_that_imports_the_submission_starts_the_program() {
    needs!("python3");
    let dir = sum_package("");
    let grader = "import adder\nprint(adder.add(map(int, input().split())))";
    dir.write("p/include/python3/grader.py", grader);
    assert_verdict(&dir.judge("adder.py", "add = sum"), "AC");
}

#[test]
fn an_included_driver_may_start_a_process() {
    needs!("gcc");
    let dir = sum_package(VERSION_2025);
    let body =
        "int a, b; scanf(\"%d %d\", &a, &b); if (!fork()) printf(\"%d\", add(a, b)); else wait(0);";
    dir.write("p/include/c/driver.c", c_program("int add(int, int);", body));
    assert_verdict(&dir.judge("a.c", "int add(int a, int b) { return a + b; }"), "AC");
}

#[test]
fn a_script_is_a_compile_error_unless_its_language_is_allowed() {
    for (languages, verdict) in [("[cpp]", "CE"), ("[cpp, bash]", "AC")] {
        let dir = sum_package(&format!("{VERSION_2025}languages: {languages}"));
        assert_verdict(&dir.judge("a.sh", SUM_SH), verdict);
    }
}

#[test]
fn the_class_that_is_named_as_the_entry_point_is_the_one_that_runs() {
    needs!("javac");
    let dir = sum_package(VERSION_2025);
    dir.write(
        "p/submissions/accepted/Main.java",
        "public class Main { public static void main(String[] a) {} }
         class Adder { public static void main(String[] a) {
             var in = new java.util.Scanner(System.in); System.out.println(in.nextInt() + in.nextInt()); } }",
    );
    dir.write("p/submissions/submissions.yaml", "accepted/Main.java: {entrypoint: Adder}");
    dir.ojudge("verify p").assert_exit(0);
    dir.edit("p/submissions/submissions.yaml", "Adder", "Absent");
    dir.ojudge("verify p").assert_exit(1).assert_prints("there is no class `Absent`");
}

#[test]
fn a_crash_under_pypy_names_the_flag_that_selects_cpython() {
    needs!("python3", "pypy3");
    let dir = sum_package(VERSION_2025);
    let source = "import sys\nassert sys.implementation.name == 'cpython'\nprint(sum(map(int, input().split())))";
    assert_verdict_and_message(&dir.judge("a.py", source), "RTE", "--language python");
    dir.ojudge("run p a.py --language python").assert_exit(0);
}
