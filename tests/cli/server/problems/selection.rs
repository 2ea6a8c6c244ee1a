//! What a worker makes of the files of a submission.

use super::*;

const TWO_TESTS: &str = "tests: [{input: 1 2, output: 3, sample: true}, {input: 2 2, output: 4}]";

fn start(yaml: &str) -> TestServer {
    TestServer::start(TestDir::with_problem(yaml), "p --languages c,python")
}

#[track_caller]
fn assert_compile_error(result: &Value, message: &str) {
    assert_verdict(result, "CE");
    assert!(text(&result["compile_log"]).contains(message), "no {message:?} in {result:#}");
}

#[test]
fn the_program_is_chosen_from_several_files_as_from_a_folder() {
    needs!("python3", "gcc");
    let server = start(TWO_TESTS);
    let files = [
        ("src/add.c", "int add(int a, int b) { return a + b; }"),
        ("include/add.h", "int add(int, int);"),
        (
            "src/main.c",
            "#include <stdio.h>\n#include \"add.h\"\nint main() { int a, b; scanf(\"%d%d\", &a, &b); printf(\"%d\", add(a, b)); }",
        ),
        ("notes.py", "print('not this')"),
    ];
    assert_verdict(&result_of(&server, &request("p", "c", &files)), "AC");
}

#[test]
fn a_single_file_is_the_program_whatever_its_name() {
    needs!("python3", "gcc");
    let result = result_of(&start(TWO_TESTS), &request("p", "python", &[("pasted", SUM_PY)]));
    assert_verdict(&result, "AC");
    assert_eq!(result["submission"], "pasted");
}

#[test]
fn files_that_make_no_program_are_a_compile_error() {
    needs!("python3", "gcc");
    let server = start(TWO_TESTS);
    let judge = |files: &[(&str, &str)]| result_of(&server, &request("p", "python", files));
    assert_compile_error(&judge(&[("a.c", ""), ("b.txt", "")]), "has no Python");
    let tied = [("a.py", "input(); print(0)"), ("b.py", "input(); print(1)")];
    assert_compile_error(&judge(&tied), "cannot tell whether a.py or b.py");
}

#[test]
fn included_files_that_no_program_compiles_with_are_a_judge_error() {
    needs!("python3", "gcc");
    let yaml = format!("include: {{c: [grader.c]}}\nsolutions: [{{file: good.c}}]\n{SUM_PROBLEM}");
    let dir = TestDir::with_problem(&yaml);
    dir.write_files("p", &["grader.c: int main() { broken }", "good.c: int add;"]);
    let server = TestServer::start(dir, "p --languages c,python");
    assert_verdict(&result_of(&server, &request("p", "c", &[("a.c", "int add;")])), "JE");
}

#[test]
fn samples_only_runs_no_other_test_and_gives_no_score() {
    needs!("python3", "gcc");
    let mut sent = request("p", "python", &[("a.py", "print(3)")]);
    sent["samples_only"] = true.into();
    let result = result_of(&start(TWO_TESTS), &sent);
    assert_eq!(column(&result["tests"], "verdict"), "AC");
    assert_null(&result, "score");
}

#[test]
fn no_result_names_a_folder_of_the_worker() {
    needs!("python3");
    needs_both_levels!();
    for host in BOTH_LEVELS {
        let yaml = format!("checker: {{program: check.py, protocol: testlib}}\n{SUM_PROBLEM}");
        let mut dir = TestDir::with_problem(&yaml);
        // A checker is only given absolute paths if they have no space.
        let temporary = tempfile::tempdir().unwrap();
        dir.set_env("TMPDIR", temporary.path());
        dir.write("p/check.py", "import sys; sys.exit('cannot use ' + ' and '.join(sys.argv))");
        let server =
            TestServer::start(dir, &format!("p --sandbox {} --languages c,python", host.level));
        for (language, source, verdict) in [
            ("python", "print(3)", "WA"),
            ("python", "print((", "CE"),
            ("python", "raise ValueError(__file__)", "RTE"),
            ("c", "int f(); int main() { return f(); }", "CE"),
        ] {
            let result = result_of(&server, &request("p", language, &[("program", source)]));
            assert_verdict(&result, verdict);
            for folder in [&server.dir.sibling_path(""), temporary.path()] {
                assert!(!result.to_string().contains(folder.to_str().unwrap()), "{result:#}");
            }
        }
    }
}
