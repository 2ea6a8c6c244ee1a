//! Which of a contestant's other files are built together with the chosen program.

use super::classes::{assert_full_marks, sum_and_maze};
use crate::support::*;

/// A C source that defines `show`, which prints the answer.
const SHOW_C: &str = "#include <stdio.h>\nvoid show(void) { puts(\"3\"); }";

#[test]
fn in_a_class_of_mixed_layouts_each_program_is_built_from_its_owners_files() {
    needs!("gcc", "python3", "javac");
    let dir = sum_and_maze();
    dir.write_files("in", &[
        // Canvas has put a prefix on each of Ann's files, and a number on the header.
        "ann_1_10_sum.c: #include \"add.h\"\nint main() { show(); }",
        "ann_1_11_add-1.h: void show(void);",
        &format!("ann_1_12_add.c: {SHOW_C}"),
        "ann_1_13_maze.c: int main() { return 1; }",
        // Bob has the files for both problems in one folder.
        "bob/sum.py: from helper import three\nprint(three)",
        "bob/helper.py: three = 3",
        "bob/maze.py: print(4)",
        // Cy has a project in a folder for the problem.
        "cy/maze/src/Go.java: public class Go { public static void main(String[] a) { System.out.println(new Three().n); } }",
        "cy/maze/src/Three.java: class Three { int n = 3; }",
        // Eve includes a header that belongs to Dee, and must not get it.
        "dee.h: #define N \"3\"",
        "eve_sum.c: #include \"dee.h\"\nint main() { puts(N); }",
    ]);
    dir.ojudge("grade sum maze --submissions in --out out").assert_exit(0);
    assert_eq!(
        dir.gradebook()[1..],
        [
            "ann,100,AC,0,RTE,100",
            "bob,100,AC,0,WA,100",
            "cy,0,missing,100,AC,100",
            "dee,0,missing,0,missing,0",
            "eve,0,CE,0,missing,0"
        ]
    );
}

#[test]
fn a_broken_draft_is_left_out_of_the_build_and_the_feedback_says_so() {
    needs!("gcc");
    let dir = assert_full_marks(
        "sum",
        &[
            "sum.c: #include \"impl.c\"\nint main() { show(); }",
            &format!("impl.c: {SHOW_C}"),
            "old/draft.c: oops",
        ],
    );
    assert!(dir.read("out/feedback/ann.html").contains("builds only without old/draft.c"));
}

#[test]
fn a_python_package_is_included_and_an_unused_broken_file_is_not() {
    needs!("python3");
    assert_full_marks(
        "sum",
        &[
            "main.py: from lib import (\n  calc,\n)\nprint(calc.n)",
            "lib/__init__.py: from .base import m",
            "lib/base.py: m = 1",
            "lib/calc.py: n = 3",
            "broken.py: (",
        ],
    );
}

#[test]
fn a_javascript_folder_that_is_required_is_included() {
    needs!("node");
    assert_full_marks(
        "sum",
        &["go.js: console.log(require('./lib').n)", "lib/index.js: exports.n = 3"],
    );
}

#[test]
fn a_copy_of_a_c_project_in_a_subfolder_does_not_clash_with_it() {
    needs!("gcc");
    let main = "#include \"util.h\"\nint main() { show(); }";
    assert_full_marks(
        "sum",
        &[
            &format!("main.c: {main}"),
            &format!("util.c: {SHOW_C}"),
            "util.h: void show(void);",
            &format!("copy/main.c: {main}"),
            "copy/util.c: void show(void) {}",
            "copy/util.h: ",
        ],
    );
}

#[test]
fn an_old_copy_of_a_java_project_does_not_clash_with_it() {
    needs!("javac");
    assert_full_marks(
        "sum",
        &[
            "src/Main.java: class Main { public static void main(String[] a) { System.out.println(Three.n); } }",
            "src/Three.java: class Three { static int n = 3; }",
            "old/Main.java: class Main { public static void main(String[] a) {  } }",
            "old/Three.java: class Three { static int n = 0; }",
        ],
    );
}

#[test]
fn a_helper_may_have_the_name_of_another_problem() {
    needs!("python3");
    assert_full_marks(
        "sum maze",
        &["sum/main.py: print(3)", "maze/main.py: import sum\nprint(sum.n)", "maze/sum.py: n = 3"],
    );
}

#[test]
fn the_solution_to_one_problem_may_be_a_helper_for_another() {
    needs!("python3");
    assert_full_marks(
        "sum maze",
        &[
            "sum.py: n = 3\nif __name__ == '__main__':\n  print(n)",
            "maze.py: from sum import n\nprint(n)",
        ],
    );
}

#[test]
fn a_c_source_that_includes_one_of_the_programs_headers_is_linked() {
    needs!("gcc");
    assert_full_marks(
        "sum maze",
        &[
            "sum.c: #include \"lib/api.h\"\nint main() { show(); }",
            "maze.c: #include \"lib/api.h\"\nint main() { show(); }",
            "lib/api.h: void show(void);",
            "lib/impl.c: #include <stdio.h>\n#include \"api.h\"\nvoid show(void) { puts(\"3\"); }",
        ],
    );
}

#[test]
fn the_packages_of_a_go_module_are_linked() {
    needs!("go");
    let main = "package main\nimport (\"fmt\"; \"hw/lib\")\nfunc main() { fmt.Println(lib.N) }";
    assert_full_marks(
        "sum maze",
        &[
            "go.mod: module hw\r\n\r\ngo 1.99.1\r\n",
            &format!("cmd/sum/main.go: {main}"),
            &format!("cmd/maze/main.go: {main}"),
            "lib/three.go: package lib\nconst N = 3",
        ],
    );
}

/// Grades Ann's `files` on a problem whose grader prints `solution.f()`, and asserts that she gets
/// full marks.
#[track_caller]
fn assert_full_marks_with_a_grader(files: &[&str]) {
    let dir = TestDir::with_problem(&format!("{SUM_PROBLEM}\ninclude: {{python: [grader.py]}}"));
    dir.write("p/grader.py", "import solution\nprint(solution.f())");
    dir.write_files("in/ann", files);
    dir.write("in/bob/p.py", "f = lambda: 3");
    dir.ojudge("grade p --submissions in --out out").assert_exit(0);
    assert_eq!(dir.gradebook()[1..], ["ann,100,AC,100", "bob,100,AC,100"]);
}

#[test]
fn a_grader_imports_the_file_named_after_the_problem_with_its_helper() {
    needs!("python3");
    assert_full_marks_with_a_grader(&["p.py: from helper import f", "helper.py: f = lambda: 3"]);
}

#[test]
fn a_grader_imports_solution_py_although_its_helper_mentions_the_problem() {
    needs!("python3");
    assert_full_marks_with_a_grader(&[
        "solution.py: from p_utils import n\nf = lambda: n",
        "p_utils.py: n = 3",
    ]);
}

#[test]
fn a_large_class_has_the_cpp_header_precompiled_at_its_first_use() {
    needs!("g++");
    let dir = sum_and_maze();
    for number in 1..30 {
        dir.write(&format!("in/s{number}.sh"), SUM_SH);
    }
    dir.write("in/a.cpp", "#include <bits/stdc++.h>\nint main() { std::cout << 3; }");
    dir.ojudge("grade sum --submissions in --out out").assert_exit(0);
    assert_eq!(dir.count_precompiled_headers(), 1);
    assert_eq!(dir.gradebook()[1], "a,100,AC,100");
}
