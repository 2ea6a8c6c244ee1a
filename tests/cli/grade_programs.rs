//! `grade`: which of a contestant's files make the program.

use crate::grade_intake::desk;
use crate::support::*;

#[test]
fn a_program_of_several_files_is_built_from_its_own() {
    needs!("gcc", "python3", "javac");
    let desk = desk();
    desk.lay_out("in", &[
        "ann_1_10_sum.c: #include \"add.h\"\nint main() { show(); }",
        "ann_1_11_add-1.h: void show(void);",
        "ann_1_12_add.c: #include <stdio.h>\nvoid show(void) { puts(\"3\"); }",
        "ann_1_13_maze.c: int main() { return 1; }",
        "bob/sum.py: from helper import three\nprint(three)",
        "bob/helper.py: three = 3",
        "bob/maze.py: print(4)",
        "cy/maze/src/Go.java: public class Go { public static void main(String[] a) { System.out.println(new Three().n); } }",
        "cy/maze/src/Three.java: class Three { int n = 3; }",
        "dee.h: #define N \"3\"",
        "eve_sum.c: #include \"dee.h\"\nint main() { puts(N); }",
    ]);
    desk.ojudge("grade sum maze --submissions in --out out").exits(0);
    assert_eq!(
        desk.gradebook()[1..],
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
fn tests_drafts_and_libraries_beside_a_solution_cost_it_nothing() {
    needs!("gcc", "python3");
    let (desk, show) = (desk(), "#include <stdio.h>\nvoid show(void) { puts(\"3\"); }");
    desk.lay_out(
        "in",
        &[
            "a/sum.py: print(3)",
            "a/test_sum.py: import sum\nprint('ok')",
            "b/main.py: import sum",
            "b/sum.py: print(3)",
            "b/env/pyvenv.cfg: ",
            "b/env/sum.py: ",
            "c/main.c: void show(void); int main() { show(); }",
            &format!("c/sum.c: // called from main()\n{show}"),
            "d/sum.c: #include \"impl.c\"\nint main() { show(); }",
            &format!("d/impl.c: {show}"),
            "d/old/draft.c: oops",
            "e/sum_v1.py: print(0)",
            "e/sum_v2.py: print(3)",
        ],
    );
    desk.ojudge("grade sum --submissions in --out out").exits(0);
    assert_eq!(
        desk.gradebook()[1..],
        ["a", "b", "c", "d", "e"].map(|name| format!("{name},100,AC,100"))
    );
    assert!(desk.read("out/feedback/d.html").contains("builds only without old/draft.c"));

    desk.write("maze/problem.yaml", format!("{SUM}\ninclude: {{c: [grader.c]}}"));
    desk.write("maze/grader.c", "void show(void); int main() { show(); }");
    desk.lay_out(
        "own/a",
        &[&format!("maze.c: {show}"), "grader.c: int main() {}", "try.c: int main() {}"],
    );
    desk.ojudge("grade maze --submissions own --out out").exits(0);
    assert_eq!(desk.gradebook()[1], "a,100,AC,100");
}

/// Each of the contestants, who are named by the first letters of `files`, gets full marks.
#[track_caller]
fn assert_all_accepted(problems: &str, files: &[&str]) {
    let desk = desk();
    desk.lay_out("in", files)
        .ojudge(&format!("grade {problems} --submissions in --out out"))
        .exits(0);
    let mut names: Vec<&str> = files.iter().map(|file| &file[..1]).collect();
    names.dedup();
    let count = problems.split(' ').count();
    let row = |name: &&str| format!("{name}{},{}", ",100,AC".repeat(count), 100 * count);
    assert_eq!(desk.gradebook()[1..], names.iter().map(row).collect::<Vec<_>>());
}

#[test]
fn only_real_imports_make_a_file_a_helper() {
    needs!("python3", "node");
    assert_all_accepted(
        "sum",
        &[
            "a/sum.py: print(3)",
            "a/first.py: \"\"\"The sum of numbers from stdin\"\"\"\nprint(0)",
            "b/sum.py: def f():\n  return 3\nif __name__ == '__main__':\n  print(f())",
            "b/check.py: from sum import f\nprint(f() == 3)",
            "c/sum.py: def f(_):\n  return 3\nif __name__ == '__main__':\n  assert f(0)",
            "c/driver.py: from sum import f\nprint(f(input()))",
            "d/main.py: import helper",
            "d/helper.py: '''Called from main.py'''\nprint(3)",
            "e/main.py: from lib import (\n  calc,\n)\nprint(calc.n)",
            "e/lib/__init__.py: from .base import m",
            "e/lib/base.py: m = 1",
            "e/lib/calc.py: n = 3",
            "e/broken.py: (",
            "f/go.js: console.log(require('./lib').n)",
            "f/lib/index.js: exports.n = 3",
            "g/main.py: print('Hi, PyCharm')",
            "g/task1.py: print(3)",
        ],
    );
}

#[test]
fn copies_in_other_folders_do_not_clash_or_win() {
    needs!("gcc", "javac");
    let (main, show) = (
        "#include \"util.h\"\nint main() { show(); }",
        "#include <stdio.h>\nvoid show(void) { puts(\"3\"); }",
    );
    let java = |name: &str, body: &str| {
        format!("class {name} {{ public static void main(String[] a) {{ {body} }} }}")
    };
    assert_all_accepted(
        "sum",
        &[
            &format!("a/main.c: {main}"),
            &format!("a/util.c: {show}"),
            "a/util.h: void show(void);",
            &format!("a/copy/main.c: {main}"),
            "a/copy/util.c: void show(void) {}",
            "a/copy/util.h: ",
            &format!("b/src/Main.java: {}", java("Main", "System.out.println(Three.n);")),
            "b/src/Three.java: class Three { static int n = 3; }",
            &format!("b/old/Main.java: {}", java("Main", "")),
            "b/old/Three.java: class Three { static int n = 0; }",
            &format!("c/Sum.java: {}", java("Sum", "System.out.println(3);")),
            &format!("c/Main.java: {}", java("Main", "int Sum = 0;")),
            "d/hw (1)/sum.sh: echo 0",
            "d/hw (2)/sum.sh: echo 3",
            "e/v1/sum.sh: echo 0",
            "e/v2/sum.sh: echo 3",
        ],
    );
}

#[test]
fn a_helper_may_have_the_name_of_another_problem() {
    needs!("python3");
    assert_all_accepted(
        "sum maze",
        &[
            "a/sum/main.py: print(3)",
            "a/maze/main.py: import sum\nprint(sum.n)",
            "a/maze/sum.py: n = 3",
            "b/sum.py: n = 3\nif __name__ == '__main__':\n  print(n)",
            "b/maze.py: from sum import n\nprint(n)",
        ],
    );
}

#[test]
fn a_contestants_own_test_is_not_graded_in_place_of_the_solution() {
    needs!("gcc", "python3", "javac");
    let solution = "def f():\n  return 3\nif __name__ == '__main__':\n  input()\n  print(f())";
    assert_all_accepted(
        "sum",
        &[
            &format!("a/task1.py: {solution}"),
            "a/check_sum.py: from task1 import f\nprint(f() == 3)",
            "b/test.py: from helper import f\nprint(f(input()))",
            "b/helper.py: def f(_):\n  return 3\nif __name__ == '__main__':\n  print(0)",
            "c/sum.py: def unfinished():\n  pass",
            "c/work.py: print(3)",
            "d/a_random.py: print(0)",
            "d/work.py: input()\nprint(3)",
            "e/test.c: void show(void); int main() { show(); }",
            "e/util.c: #include <stdio.h>\nvoid show(void) { puts(\"3\"); }",
            "f/Adder.java: public class Adder { static int f() { return 3; } public static void main(String[] a) {
                new java.util.Scanner(System.in); System.out.println(f()); } }",
            "f/AaCheck.java: class AaCheck { public static void main(String[] a) { Adder.f(); } }",
            "g/tests/sum.py: print(0)",
            "g/src/work.py: print(3)",
        ],
    );
}

#[test]
fn a_solution_is_not_taken_for_a_test_or_a_library() {
    needs!("python3");
    let reader = "def read():\n  return input()\nif __name__ == '__main__':\n  print(read())";
    assert_all_accepted(
        "sum",
        &[
            "a/hw1.py: from reader import read\nread()\nprint(3)",
            &format!("a/reader.py: {reader}"),
            "b/sum.py: import sys\ndef main():\n  print(3)\nsys.exit(main())",
            "b/gen.py: print(0)",
            "c/Test/sum.py: input()\nprint(3)",
            "c/old/sum.py: print(0)",
            "d/sum_v1.py: print(input())",
            "d/sum_v2.py: from reader import read\nread()\nprint(3)",
            &format!("d/reader.py: {reader}"),
        ],
    );
}

#[test]
fn the_class_that_was_chosen_is_the_one_that_runs() {
    needs!("javac");
    assert_all_accepted(
        "sum",
        &[
            "a/sum (1).java: public class Sum { public static void main(String[] a) { Main m; System.out.println(3); } }",
            "a/Main.java: public class Main { public static void main(String[] a) {} }",
        ],
    );
}

#[test]
fn a_grader_starts_a_program_of_several_files() {
    needs!("python3");
    let desk = Desk::with_problem(&format!("{SUM}\ninclude: {{python: [grader.py]}}"));
    desk.write("p/grader.py", "import solution\nprint(solution.f())");
    desk.lay_out("in/a", &["p.py: from helper import f", "helper.py: f = lambda: 3"]);
    desk.lay_out(
        "in/b",
        &["solution.py: from p_utils import n\nf = lambda: n", "p_utils.py: n = 3"],
    );
    desk.ojudge("grade p --submissions in --out out").exits(0);
    assert_eq!(desk.gradebook()[1..], ["a,100,AC,100", "b,100,AC,100"]);
}

#[test]
fn sources_that_nothing_names_are_linked() {
    needs!("gcc", "go");
    let go = "package main\nimport (\"fmt\"; \"hw/lib\")\nfunc main() { fmt.Println(lib.N) }";
    assert_all_accepted(
        "sum maze",
        &[
            "a/sum.c: #include \"lib/api.h\"\nint main() { show(); }",
            "a/maze.c: #include \"lib/api.h\"\nint main() { show(); }",
            "a/lib/api.h: void show(void);",
            "a/lib/impl.c: #include <stdio.h>\n#include \"api.h\"\nvoid show(void) { puts(\"3\"); }",
            "b/go.mod: module hw\r\n\r\ngo 1.99.1\r\n",
            &format!("b/cmd/sum/main.go: {go}"),
            &format!("b/cmd/maze/main.go: {go}"),
            "b/lib/three.go: package lib\nconst N = 3",
        ],
    );
}

#[test]
fn a_large_class_has_the_header_precompiled_at_once() {
    needs!("g++");
    let desk = desk();
    (1..30).for_each(|number| _ = desk.write(&format!("in/s{number}.sh"), SUM_SH));
    desk.write("in/a.cpp", "#include <bits/stdc++.h>\nint main() { std::cout << 3; }");
    desk.ojudge("grade sum --submissions in --out out").exits(0);
    let mut cached = walkdir::WalkDir::new(desk.outside("cache")).into_iter().flatten();
    assert!(cached.any(|entry| entry.file_name() == "stdc++.h.gch"));
    assert_eq!(desk.gradebook()[1], "a,100,AC,100");
}
