//! Which program is graded when a contestant has handed in several candidates.
//!
//! Where the programs are run, only the one that should be chosen prints the answer, 3.

use super::classes::{assert_full_marks, assert_matches, sum_and_maze};
use crate::support::*;

#[test]
fn the_file_with_the_problems_name_wins_and_the_rule_is_stated() {
    assert_matches(
        "sum",
        &["ann/first.c", "ann/sum.c", "bob/sum.c"],
        &[
            "ann = ann/sum.c",
            "bob = bob/sum.c",
            "ann/first.c: ann/sum.c was graded in its place: it has the problem's name",
        ],
    );
}

#[test]
fn the_later_copy_wins_and_the_rule_is_stated() {
    assert_matches(
        "sum",
        &["ann/x (2).c", "ann/x.c", "bob/sum.c"],
        &[
            "ann = ann/x (2).c",
            "bob = bob/sum.c",
            "ann/x.c: ann/x (2).c was graded in its place: it is the later copy",
        ],
    );
}

#[test]
fn alphabetical_order_breaks_a_tie_and_the_rule_is_stated() {
    assert_matches(
        "sum",
        &["ann.c", "ann.py", "bob/sum.c"],
        &[
            "ann = ann.c",
            "bob = bob/sum.c",
            "ann.py: ann.c was graded in its place: it is first in alphabetical order",
        ],
    );
}

#[test]
fn a_source_wins_over_a_script_and_the_rule_is_stated() {
    assert_matches(
        "sum",
        &["ann/run.sh: #!/bin/sh", "ann/z.c", "bob/sum.c"],
        &[
            "ann = ann/z.c",
            "bob = bob/sum.c",
            "ann/run.sh: ann/z.c was graded in its place: a source comes before a script",
        ],
    );
}

#[test]
fn late_work_wins_and_the_rule_is_stated() {
    assert_matches(
        "sum",
        &["ann/sum.c", "late/ann.c", "bob/sum.c"],
        &[
            "ann = late/ann.c",
            "bob = bob/sum.c",
            "ann/sum.c: late/ann.c was graded in its place: it is late work, which replaces the other",
        ],
    );
}

#[test]
fn the_higher_version_of_a_file_wins() {
    needs!("python3");
    assert_full_marks("sum", &["sum_v1.py: print(0)", "sum_v2.py: print(3)"]);
}

#[test]
fn the_higher_version_of_a_folder_wins() {
    assert_full_marks("sum", &["v1/sum.sh: echo 0", "v2/sum.sh: echo 3"]);
}

#[test]
fn the_later_copy_of_a_folder_wins() {
    assert_full_marks("sum", &["hw (1)/sum.sh: echo 0", "hw (2)/sum.sh: echo 3"]);
}

#[test]
fn an_ides_hello_world_does_not_win() {
    needs!("python3");
    assert_full_marks("sum", &["main.py: print('Hi, PyCharm')", "task1.py: input()\nprint(3)"]);
}

#[test]
fn a_file_that_only_defines_things_does_not_win() {
    needs!("python3");
    assert_full_marks("sum", &["sum.py: def unfinished():\n  pass", "work.py: print(3)"]);
}

#[test]
fn a_program_that_reads_its_input_wins_over_one_that_does_not() {
    needs!("python3");
    assert_full_marks("sum", &["a_random.py: print(0)", "work.py: input()\nprint(3)"]);
}

#[test]
fn a_virtual_environment_holds_no_candidates() {
    needs!("python3");
    assert_full_marks(
        "sum",
        &["main.py: import sum", "sum.py: print(3)", "env/pyvenv.cfg: ", "env/sum.py: "],
    );
}

#[test]
fn a_docstring_that_mentions_a_module_is_not_an_import() {
    needs!("python3");
    assert_full_marks(
        "sum",
        &["sum.py: print(3)", "first.py: \"\"\"The sum of numbers from stdin\"\"\"\nprint(0)"],
    );
}

#[test]
fn a_docstring_that_mentions_the_main_file_does_not_make_it_a_helper() {
    needs!("python3");
    assert_full_marks(
        "sum",
        &["main.py: import helper", "helper.py: '''Called from main.py'''\nprint(3)"],
    );
}

#[test]
fn a_comment_that_mentions_main_is_not_a_main_function() {
    needs!("gcc");
    assert_full_marks(
        "sum",
        &[
            "main.c: void show(void); int main() { show(); }",
            "sum.c: // called from main()\n#include <stdio.h>\nvoid show(void) { puts(\"3\"); }",
        ],
    );
}

#[test]
fn a_java_variable_named_like_a_class_is_not_a_use_of_that_class() {
    needs!("javac");
    assert_full_marks(
        "sum",
        &[
            "Sum.java: class Sum { public static void main(String[] a) { System.out.println(3); } }",
            "Main.java: class Main { public static void main(String[] a) { int Sum = 0; } }",
        ],
    );
}

#[test]
fn a_test_named_after_the_solution_does_not_win() {
    needs!("python3");
    assert_full_marks("sum", &["sum.py: print(3)", "test_sum.py: import sum\nprint('ok')"]);
}

#[test]
fn a_check_that_imports_the_solution_does_not_win() {
    needs!("python3");
    assert_full_marks(
        "sum",
        &[
            "sum.py: def f():\n  return 3\nif __name__ == '__main__':\n  print(f())",
            "check.py: from sum import f\nprint(f() == 3)",
        ],
    );
}

#[test]
fn a_check_does_not_win_by_mentioning_the_problem_in_its_name() {
    needs!("python3");
    assert_full_marks(
        "sum",
        &[
            "task1.py: def f():\n  return 3\nif __name__ == '__main__':\n  input()\n  print(f())",
            "check_sum.py: from task1 import f\nprint(f() == 3)",
        ],
    );
}

#[test]
fn a_java_check_that_calls_the_solution_does_not_win() {
    needs!("javac");
    assert_full_marks(
        "sum",
        &[
            "Adder.java: public class Adder { static int f() { return 3; } public static void main(String[] a) {
                new java.util.Scanner(System.in); System.out.println(f()); } }",
            "AaCheck.java: class AaCheck { public static void main(String[] a) { Adder.f(); } }",
        ],
    );
}

#[test]
fn a_file_in_a_tests_folder_that_reads_no_input_does_not_win() {
    needs!("python3");
    assert_full_marks("sum", &["tests/sum.py: print(0)", "src/work.py: print(3)"]);
}

#[test]
fn a_file_in_a_test_folder_that_reads_its_input_wins_over_a_draft() {
    needs!("python3");
    assert_full_marks("sum", &["Test/sum.py: input()\nprint(3)", "old/sum.py: print(0)"]);
}

#[test]
fn a_file_called_test_wins_if_it_is_the_one_that_reads_the_input() {
    needs!("python3");
    assert_full_marks(
        "sum",
        &[
            "test.py: from helper import f\nprint(f(input()))",
            "helper.py: def f(_):\n  return 3\nif __name__ == '__main__':\n  print(0)",
        ],
    );
}

#[test]
fn a_file_called_test_wins_if_it_has_the_only_main_function() {
    needs!("gcc");
    assert_full_marks(
        "sum",
        &[
            "test.c: void show(void); int main() { show(); }",
            "util.c: #include <stdio.h>\nvoid show(void) { puts(\"3\"); }",
        ],
    );
}

#[test]
fn a_driver_wins_over_a_module_that_only_tests_itself() {
    needs!("python3");
    assert_full_marks(
        "sum",
        &[
            "sum.py: def f(_):\n  return 3\nif __name__ == '__main__':\n  assert f(0)",
            "driver.py: from sum import f\nprint(f(input()))",
        ],
    );
}

/// A module that reads the input for its importer, and that can also be run by itself.
const READER_PY: &str =
    "reader.py: def read():\n  return input()\nif __name__ == '__main__':\n  print(read())";

#[test]
fn a_solution_that_reads_through_a_module_is_not_taken_for_its_test() {
    needs!("python3");
    assert_full_marks("sum", &["hw1.py: from reader import read\nread()\nprint(3)", READER_PY]);
}

#[test]
fn a_higher_version_that_reads_through_a_module_still_wins() {
    needs!("python3");
    assert_full_marks(
        "sum",
        &[
            "sum_v1.py: print(input())",
            "sum_v2.py: from reader import read\nread()\nprint(3)",
            READER_PY,
        ],
    );
}

#[test]
fn a_solution_that_calls_main_inside_sys_exit_is_not_taken_for_a_library() {
    needs!("python3");
    assert_full_marks(
        "sum",
        &["sum.py: import sys\ndef main():\n  print(3)\nsys.exit(main())", "gen.py: print(0)"],
    );
}

#[test]
fn the_java_class_that_was_chosen_is_the_one_that_runs() {
    needs!("javac");
    let dir = sum_and_maze();
    dir.write_files("in/a", &[
        "sum (1).java: public class Sum { public static void main(String[] a) { Main m; System.out.println(3); } }",
        "Main.java: public class Main { public static void main(String[] a) {} }",
    ]);
    dir.ojudge("grade sum --submissions in --out out").assert_exit(0);
    assert_eq!(dir.gradebook()[1..], ["a,100,AC,100"]);
}

#[test]
fn with_a_grader_the_file_named_after_the_problem_wins_without_a_main_function() {
    needs!("gcc");
    let dir = sum_and_maze();
    dir.write("maze/problem.yaml", format!("{SUM_PROBLEM}\ninclude: {{c: [grader.c]}}"));
    dir.write("maze/grader.c", "void show(void); int main() { show(); }");
    dir.write_files(
        "in/a",
        &[
            "maze.c: #include <stdio.h>\nvoid show(void) { puts(\"3\"); }",
            "grader.c: int main() {}",
            "try.c: int main() {}",
        ],
    );
    dir.ojudge("grade maze --submissions in --out out").assert_exit(0);
    assert_eq!(dir.gradebook()[1..], ["a,100,AC,100"]);
}
