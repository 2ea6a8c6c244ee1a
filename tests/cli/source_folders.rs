//! `run` on a folder of several source files, which together are one submission.

use crate::support::*;

/// Writes `files`, each given as `NAME: CONTENT`, into one folder, and judges it on a problem whose
/// answer is 3.
fn judge_folder(files: &[&str]) -> UncheckedOutput {
    let dir = TestDir::with_problem(SUM_PROBLEM);
    dir.write_files("solution", files);
    dir.ojudge("run p solution")
}

#[test]
fn go_files_are_built_together_with_or_without_a_module() {
    needs!("go");
    // The two programs share a cache, because Go's first build compiles its standard library.
    let dir = TestDir::with_problem(SUM_PROBLEM);
    dir.write_files(
        "module",
        &[
            "go.mod: module m",
            "a.go: package main\nimport \"m/lib\"\nfunc main() { lib.Say() }",
            "lib/b.go: package lib\nimport \"fmt\"\nfunc Say() { fmt.Println(3) }",
        ],
    );
    dir.ojudge("run p module").assert_exit(0);
    dir.write_files(
        "plain",
        &[
            "a.go: package main\nimport \"fmt\"\nfunc main() { fmt.Println(x) }",
            "b.go: package main\nvar x = 3",
        ],
    );
    dir.ojudge("run p plain").assert_exit(0);
}

#[test]
fn cpp_sources_in_subfolders_are_linked() {
    needs!("g++");
    judge_folder(&[
        "run.cpp: #include \"lib/three.h\"\nint main() { three(); }",
        "lib/three.h: void three();",
        "lib/three.cc: #include <cstdio>\nvoid three() { puts(\"3\"); }",
    ])
    .assert_exit(0);
}

#[test]
fn python_starts_from_the_uppermost_file_with_a_main_guard() {
    needs!("python3");
    judge_folder(&[
        "answer.py: import lib\nif __name__ == '__main__': print(lib.X)",
        "lib.py: X = 3",
        ".hidden.py: (",
        "old/sol.py: ",
    ])
    .assert_exit(0);
}

#[test]
fn a_rust_project_is_built_without_its_target_folder() {
    judge_folder(&[
        "src/main.rs: mod lib2; fn main() { println!(\"{}\", lib2::X); }",
        "src/lib2.rs: pub const X: u8 = 3;",
        "target/junk.rs: (",
    ])
    .assert_exit(0);
}

#[test]
fn java_files_need_not_have_the_names_of_their_classes() {
    needs!("javac");
    judge_folder(&[
        "Go.java: class Go { public static void main(String[] a) { System.out.println(Lib.X); } }",
        "x.java: public class Lib { static int X = 3; }",
    ])
    .assert_exit(0);
}

#[test]
fn javascript_starts_from_index_js() {
    needs!("node");
    judge_folder(&["index.js: console.log(require('./lib.js'))", "lib.js: module.exports = 3"])
        .assert_exit(0);
}

#[test]
fn a_folder_with_two_possible_main_files_is_refused() {
    needs!("python3");
    judge_folder(&["a.py: ", "b.py: "]).assert_exit(2).assert_prints("whether a.py or b.py");
}

#[test]
fn a_folder_without_sources_is_refused() {
    judge_folder(&["notes.txt: "]).assert_exit(2).assert_prints("no source file");
}

#[test]
fn c_headers_are_found_as_on_windows_or_in_an_ide() {
    needs!("gcc");
    judge_folder(&[
        "src/main.c: #include \"a.h\"\n#include \"b.h\"\n#include \"..\\lib\\c.h\"\n#include <my/d.h>\nint main() { putchar(A + B + C + D); }",
        "include/a.h: #include \"stdio.h\"\n#define A '0'",
        "src/B.h: #define B 1",
        "lib/c.h: #define C 1",
        "include/my/d.h: #define D 1",
    ])
    .assert_exit(0);
}

#[test]
fn a_similar_c_header_does_not_hide_the_one_that_is_meant() {
    needs!("gcc");
    judge_folder(&[
        "main.c: #include \"stdio.h\"\n#include \"conf.h\"\n#include \"src/a.h\"\nint main() { putchar(N); }",
        "StdIO.h: #error it hides the system's",
        "conf.h: #define N '3'",
        "src/a.h: #include \"conf.h\"\n#include <f.h>",
        "src/f.h: ",
        "src/old/conf.h: #error it is stale",
    ])
    .assert_exit(0);
}

#[test]
fn each_c_source_gets_the_nearest_of_the_headers_that_share_a_name() {
    needs!("gcc");
    judge_folder(&[
        "main.c: #include <stdio.h>\nextern int a, b; int main() { putchar(a + b); }",
        "a/src/a.c: #include \"search.h\"\nint a = N;",
        "a/include/search.h: #define N '1'",
        "b/src/b.c: #include \"search.h\"\nint b = N;",
        "b/include/search.h: #define N 2",
    ])
    .assert_exit(0);
}
