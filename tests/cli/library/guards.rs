//! What a library does not show, and to whom.

use super::*;

#[test]
fn the_running_program_cannot_read_the_library() {
    needs!("gcc");
    let dir = with_home();
    let header = dir.sibling_path("home/lib/n.h");
    let body = format!("printf(\"%d\", fopen({header:?}, \"r\") ? 0 : N);");
    dir.write("a.c", c_program("#include <n.h>", &body));
    for level in levels() {
        assert_run(&dir, &format!("a.c --flags -I~/lib --sandbox {level}"), "AC");
    }
    assert_run(&dir, "a.c --flags -I~/lib --sandbox none", "WA");
}

#[test]
fn a_wide_folder_shows_its_headers_but_no_answer_and_no_private_file() {
    needs!("gcc");
    let dir = with_home();
    dir.write("p/problem.yaml", "tests: [{input: 1 2, output_file: data/answer}]");
    dir.write_files(".", &["p/data/answer: 3", "p/data/copy.out: 3", "../home/.key: 3"]);
    dir.write_languages_yaml("languages: {c: {versions: [-std=gnu17]}}");
    let cases = [
        ("-I.", dir.path("p/data/answer")),
        ("-Ip/data", dir.path("p/data/copy.out")),
        ("-I~", dir.sibling_path("home/.key")),
        ("-I/", dir.sibling_path("home/.key")),
    ];
    dir.write("b.c", printing_n(&format!("#include {:?}", dir.sibling_path("home/lib/n.h"))));
    for level in levels() {
        for (flag, secret) in &cases {
            dir.write("a.c", printing_n(&format!("int N =\n#include {secret:?}\n;")));
            let report = assert_run(&dir, &format!("a.c --flags {flag} --sandbox {level}"), "CE");
            assert_log_has(&report, "is not shown to the compiler");
        }
        dir.write("b.c", format!("{}// {level}", dir.read("b.c")));
        assert_run(&dir, &format!("b.c --flags -I/ --sandbox {level}"), "AC");
    }
    assert_run(&dir, "a.c --sandbox none", "AC");
}

#[test]
fn the_flags_of_a_problem_show_no_folder() {
    needs!("gcc");
    let dir = with_home();
    // A problem's flags are split at blanks, which the path of `dir` has.
    let folder = tempfile::tempdir().unwrap();
    let library = folder.path();
    std::fs::write(library.join("n.h"), "#define N 3").unwrap();
    dir.write("other/readme", "");
    dir.write(
        "p/problem.yaml",
        format!("{SUM_PROBLEM}\nlanguages: {{c: {{flags: [-I, {library:?}]}}}}"),
    );
    dir.write("a.c", printing_n("#include <n.h>"));
    assert_run(&dir, "a.c", "CE");
    assert_run(&dir, "a.c --flags -Iother", "CE");
    assert_run(&dir, "a.c --sandbox none", "AC");
}

#[test]
fn other_commands_take_no_folder_from_the_environment_or_from_flags() {
    needs!("gcc");
    let mut dir = with_home();
    dir.set_env("CPATH", "../home/lib");
    dir.write("in/ann.c", printing_n("#include <n.h>"));
    // This leaves a build in the cache, which the other commands must not use either.
    assert_run(&dir, "in/ann.c", "AC");
    dir.ojudge("grade p --submissions in --out out --flags -I~/lib").assert_exit(0);
    assert!(dir.gradebook()[1].contains("CE"), "{:?}", dir.gradebook());

    dir.write("p/ref.c", dir.read("in/ann.c"));
    dir.write("p/problem.yaml", "reference: ref.c\ninput_format: 'n:1..9'\ntests: [{input: 1}]");
    assert_run(&dir, "in/ann.c", "AC");
    for command in ["verify p", "generate p", "harden p --for 1s", "export p --to tests --out t"] {
        let output = dir.ojudge(command);
        let code = output.exit_code().filter(|&code| code != 0).expect(command);
        let output = output.assert_exit(code).assert_prints("n.h: No such file");
        assert!(!(output.stdout + &output.stderr).contains("-I FOLDER"), "{command}");
    }
}

#[test]
fn a_problems_own_checker_is_built_without_the_library() {
    needs!("gcc");
    let dir = with_home();
    dir.write(
        "p/problem.yaml",
        format!("{SUM_PROBLEM}\nchecker: {{program: check.c, protocol: testlib}}"),
    );
    dir.write("p/check.c", "int main() {\n#if __has_include(<n.h>)\nreturn 1;\n#endif\n}");
    dir.write("a.c", printing_n("#include <n.h>"));
    assert_run(&dir, "a.c --flags -I~/lib", "AC");
    assert_run(
        &dir,
        "a.c --flags -I~/lib --checker '{program: p/check.c, protocol: testlib}'",
        "WA",
    );
}

#[test]
fn a_student_reaches_nothing_beyond_the_library_of_a_course() {
    needs!("gcc");
    let dir = with_home();
    dir.write_languages_yaml("languages: {c: {flags: [-I~/lib], versions: [-std=gnu17]}}");
    dir.write_files(".", &["p/secret.h: #define N 3", "../home/secret.h: #define N 3"]);
    dir.write_files("../home/lib/next-week", &["1.out: 3", "answer: 3", "solution.c: #define N 3"]);
    symlink(dir.path("p"), dir.path("../home/lib/problem")).unwrap();
    let students = [
        ("ann", "#include <../secret.h>", "CE"),
        ("bob", "#include <problem/secret.h>", "CE"),
        ("cy", "int N =\n#include <next-week/1.out>\n;", "CE"),
        ("dee", "int N =\n#include <next-week/answer>\n;", "CE"),
        ("eve", "#include <next-week/solution.c>", "CE"),
        ("fay", "#include <n.h>", "AC"),
    ];
    for (student, start, _) in students {
        dir.write(&format!("in/{student}.c"), printing_n(start));
    }
    for level in levels() {
        dir.ojudge(&format!("grade p --submissions in --out out --sandbox {level}")).assert_exit(0);
        let rows = dir.gradebook();
        for (index, (_, _, verdict)) in students.iter().enumerate() {
            assert!(rows[index + 1].contains(verdict), "{level}: {rows:?}");
        }
    }
}

#[test]
fn a_folder_that_cannot_be_shown_to_students_is_not_their_compile_error() {
    needs!("gcc");
    let dir = with_home();
    dir.write_languages_yaml("languages: {c: {flags: [-I~], versions: [-std=gnu17]}}");
    dir.write("in/ann.c", printing_n("#include <lib/n.h>"));
    dir.write("in/bob.c", printing_n("#include <lib/misspelt.h>"));
    dir.ojudge("grade p --submissions in --out out")
        .assert_exit(3)
        .assert_prints("lib/n.h is not shown to the compiler");
    let rows = dir.gradebook();
    assert!(rows[1].contains("JE") && rows[2].contains("CE"), "{rows:?}");
}
