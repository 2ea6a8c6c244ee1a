//! The keys of `problem.yaml` that change how a submission is built or run: `io`, `include` and
//! `languages`.

use crate::support::*;

/// Returns a folder whose problem asks for the file `a.in` to be copied to `a.out`.
fn problem_with_named_files() -> TestDir {
    let dir = TestDir::with_problem(
        "io: {input: a.in, output: a.out}\nreference: r.sh\ntests: [{input: 3}]",
    );
    dir.write("p/r.sh", "#!/bin/sh\ncat a.in >a.out");
    dir
}

#[test]
fn named_files_replace_stdin_and_stdout() {
    let dir = problem_with_named_files();
    assert_verdict(&dir.judge_sh("echo noise; cat - a.in >a.out"), "AC");
    assert_verdict_and_message(&dir.judge_sh("cat a.in"), "WA", "there is no file a.out");
}

#[test]
fn a_link_a_pipe_or_a_folder_does_not_count_as_the_output_file() {
    let dir = problem_with_named_files();
    dir.write("marker", "3");
    let make_link = format!("ln -s '{}'", dir.path("marker").display());
    for command in [&make_link, "mkfifo", "mkdir"] {
        let report = dir.judge_sh(&format!("{command} a.out"));
        assert_verdict_and_message(&report, "WA", "there is no file a.out");
    }
    assert_eq!(dir.read("marker"), "3");
}

/// Returns a folder whose problem has a grader for each of C++, Python and Rust.
fn problem_with_graders() -> TestDir {
    let dir = TestDir::with_problem(&format!(
        "include: {{cpp: [grader.cpp, sum.h], python: grader.py, rust: main.rs}}\n{SUM_PROBLEM}"
    ));
    dir.write("p/sum.h", "int sum(int, int);");
    dir.write(
        "p/grader.cpp",
        "#include <cstdio>\n#include \"sum.h\"\nint main() { printf(\"%d\", sum(1, 2)); }",
    );
    dir.write("p/grader.py", "import solution\nprint(solution.add(1, 2))");
    dir.write("p/main.rs", "mod solution;\nfn main() { println!(\"{}\", solution::sum(1, 2)); }");
    dir
}

#[test]
fn a_cpp_submission_of_any_name_is_built_with_the_current_grader() {
    needs!("g++");
    let dir = problem_with_graders();
    let source = "#include \"sum.h\"\nint sum(int a, int b) { return a + b; }";
    for name in ["a.cpp", "grader.cpp"] {
        assert_verdict(&dir.judge(name, source), "AC");
    }
    dir.edit("p/grader.cpp", "1, 2", "2, 2");
    dir.ojudge("run p a.cpp").assert_exit(1);
}

#[test]
fn a_python_grader_imports_the_submission_as_solution() {
    needs!("python3");
    assert_verdict(&problem_with_graders().judge("a.py", "def add(a, b): return a + b"), "AC");
}

#[test]
fn a_rust_grader_has_the_submission_as_the_module_solution() {
    let source = "pub fn sum(a: u8, b: u8) -> u8 { a + b }";
    assert_verdict(&problem_with_graders().judge("a.rs", source), "AC");
}

/// Returns a folder whose problem allows 100 ms, and five times that in `language`. The program
/// in `a.c` takes 200 ms.
fn problem_with_time_factor(language: &str) -> TestDir {
    let dir = TestDir::with_problem(&format!(
        "limits: {{time: 100ms, wall: 9s}}\nlanguages: {{{language}: {{time_factor: 5}}}}\n{SUM_PROBLEM}"
    ));
    dir.write("a.c", c_program("", "while (clock() < 200000); puts(\"3\");"));
    dir
}

#[test]
fn a_time_factor_applies_only_to_its_language() {
    needs!("gcc");
    let dir = problem_with_time_factor("c");
    dir.ojudge("run p a.c").assert_exit(0).assert_prints("500 ms");
    dir.compile_c("a", &dir.read("a.c"), &[]);
    dir.ojudge("run p a").assert_exit(1).assert_prints("TLE");
}

#[test]
fn a_time_factor_for_an_unknown_language_is_refused() {
    problem_with_time_factor("pyhton")
        .ojudge("run p a.c")
        .assert_exit(2)
        .assert_prints("unknown language `pyhton`");
}
