//! `export --to student`. That it holds no secrets is tested in `secrets.rs`.

use crate::support::*;

const CHECKER: &str = "#!/bin/sh\n[ $(cat $2) -ge $(cat $3) ]";

/// Exports `p` into `s`, with further `flags`.
fn export(dir: &TestDir, flags: &str) -> UncheckedOutput {
    dir.ojudge(&format!("export p --to student --out s {flags}"))
}

/// Judges a shell script on the export, and returns the verdicts of the tests.
#[track_caller]
fn verdicts(dir: &TestDir, script: &str) -> String {
    dir.write("a.sh", format!("#!/bin/sh\n{script}\n"));
    column(&dir.ojudge("run s a.sh --json").run_report()["tests"], "verdict")
}

#[test]
fn samples_keep_their_arguments_files_and_limits() {
    let dir = TestDir::with_problem(
        r#"
title: "Sum: #1"
limits: {time: 1234ms, memory: 100.5MiB}
data_files: [base.txt]
tests:
  - {name: "007", sample: true, args: ["a b", "null", "1e3", ""], output: "4 1e3 10"}
  - {sample: true, input: x, data_files: {base.txt: other.txt, in/more.txt: base.txt}, output: 0 20 10}
  - {input: hidden, output: hidden}
"#,
    );
    dir.write_files("p", &["base.txt: 10", "other.txt: 20", "statement.md: Add them."]);
    export(&dir, "").assert_exit(0).assert_prints("with 2 tests").assert_prints("1 hidden test");
    let script = "echo $# $3 $(cat base.txt) $(cat in/more.txt)";
    assert_eq!(verdicts(&dir, script), "AC AC");

    let shown = |problem| dir.ojudge(&format!("show {problem} --json")).assert_exit(0).json();
    let (original, copy) = (shown("p"), shown("s"));
    for key in ["title", "time_limit_ms", "memory_limit_kib", "statement", "checker"] {
        assert_eq!(field(&copy, key), field(&original, key));
    }
    assert_eq!(list(&copy["tests"]), &list(&original["tests"])[..2]);
}

#[test]
fn samples_keep_their_calls_hints_and_forbidden_texts() {
    let dir = TestDir::with_problem(
        r#"
tests:
  - {sample: true, call: "print(f(1))", output: 1, hint: "Mind: 0", forbidden: [no, "2"]}
  - {sample: true, call: {python: "x = 1\nprint(f(x))", c: "f(1);"}, output: 1}
"#,
    );
    export(&dir, "").assert_exit(0);
    let file: serde_json::Value = serde_yaml::from_str(&dir.read("s/problem.yaml")).unwrap();
    let tests = &file["tests"];
    assert_eq!(tests[0]["call"], "print(f(1))");
    assert_eq!(tests[0]["hint"], "Mind: 0");
    assert_eq!(tests[0]["forbidden"], serde_json::json!(["no", "2"]));
    assert_eq!(tests[1]["call"], serde_json::json!({"python": "x = 1\nprint(f(x))", "c": "f(1);"}));
}

#[test]
fn the_exercise_from_init_accepts_its_right_solution() {
    needs!("python3");
    let dir = TestDir::new();
    dir.ojudge("init p --kind exercise").assert_exit(0);
    export(&dir, "").assert_exit(0);
    dir.ojudge("run s p/solutions/with_prompts.py").assert_exit(0);
    assert!(!verdicts(&dir, "echo").contains("AC"));
}

#[test]
fn every_built_in_checker_keeps_its_settings() {
    for checker in [
        "exact",
        "{kind: tokens, ignore_case: true}",
        "lines",
        "{kind: unordered-lines, ignore_case: true}",
        "{kind: float, abs: 0.25}",
        "{kind: float, rel: 1e-9}",
        "{kind: contains, ignore_case: true}",
        "numbers",
        "{kind: numbers, abs: 0.01}",
        "regex",
    ] {
        let tests = "tests: [{input: 1, output: 2, sample: true}]";
        let dir = TestDir::with_problem(&format!("checker: {checker}\n{tests}"));
        export(&dir, "").assert_exit(0);
        let shown = |problem| dir.ojudge(&format!("show {problem} --json")).assert_exit(0).json();
        assert_eq!(text(&shown("s")["checker"]), text(&shown("p")["checker"]));
    }
}

#[test]
fn generated_samples_get_their_inputs_and_their_answers_byte_for_byte() {
    let yaml = "reference: r.sh\nchecker: exact\ntests: [{generate: g.sh 4, sample: true}]";
    let dir = TestDir::with_problem(yaml);
    let solution = r"read a; printf '%s\r\n' $((2 * a))";
    dir.write("p/g.sh", "#!/bin/sh\necho $1");
    dir.write("p/r.sh", format!("#!/bin/sh\n{solution}"));
    export(&dir, "").assert_exit(0);
    assert_eq!(verdicts(&dir, solution), "AC");
    assert_eq!(verdicts(&dir, "echo 8"), "WA");
}

#[test]
fn named_files_and_compiler_flags_are_kept() {
    needs!("gcc");
    let dir = TestDir::with_problem(
        r#"
io: {output: a.out}
languages: {c: {flags: ["'-DSUM=1 + 2'"], time_factor: 2}}
tests: [{input: 1 2, output: 3, sample: true}]"#,
    );
    export(&dir, "").assert_exit(0);
    dir.write("a.c", c_program("", r#"fprintf(fopen("a.out", "w"), "%d", SUM);"#));
    assert_eq!(dir.ojudge("run s a.c --json").assert_exit(0).json()["time_limit_ms"], 4000);
}

#[test]
fn a_problem_without_samples_is_refused() {
    export(&TestDir::with_problem(SUM_PROBLEM), "").assert_exit(2).assert_prints("has no samples");
}

#[test]
fn a_sample_on_which_the_reference_fails_is_an_error() {
    let dir = TestDir::with_problem("reference: r.sh\ntests: [{input: 1, sample: true}]");
    dir.write("p/r.sh", "#!/bin/sh\nexit 1");
    export(&dir, "").assert_exit(3).assert_prints("no answer for test 1");
    assert!(!dir.path("s").exists());
}

/// Returns a problem whose checker accepts any number from 3 up.
fn problem_with_checker() -> TestDir {
    let dir = TestDir::with_problem(
        "checker: {program: c.sh, protocol: testlib}\ntests: [{input: 1 2, output: 3, sample: true}]",
    );
    dir.write("p/c.sh", CHECKER);
    dir
}

#[test]
fn a_checker_program_is_only_handed_out_on_request() {
    let dir = problem_with_checker();
    export(&dir, "")
        .assert_exit(2)
        .assert_prints("the checker c.sh")
        .assert_prints("--with-jury-files");
    assert!(!dir.path("s").exists());
    export(&dir, "--with-jury-files").assert_exit(0).assert_prints("students can read the checker");
    assert_eq!(verdicts(&dir, "echo 4"), "AC");
    assert_eq!(verdicts(&dir, "echo 2"), "WA");
}

#[test]
fn a_built_in_checker_can_take_the_place_of_a_program() {
    let dir = problem_with_checker();
    export(&dir, "--checker tokens").assert_exit(0);
    assert_eq!(verdicts(&dir, "echo 3"), "AC");
    assert!(!dir.path("s/checker").exists());
}

#[test]
fn a_checker_takes_its_headers_along_and_no_others() {
    needs!("gcc");
    let dir = problem_with_checker();
    dir.edit("p/problem.yaml", "c.sh", "src/c.c");
    dir.write_files(
        "p",
        &[
            "src/c.c: #include \"../lib/code.h\"\nint main() { return CODE; }",
            "lib/code.h: #define CODE 0",
            "lib/solution.h: secret",
        ],
    );
    let report = export(&dir, "--with-jury-files --json").assert_exit(0).json();
    assert_eq!(
        list(&report["files"])[..3],
        ["checker/lib/code.h", "checker/src/c.c", "problem.yaml"]
    );
    assert_eq!(verdicts(&dir, "echo anything"), "AC");
}

#[test]
fn a_checker_folder_is_handed_out_whole_unless_it_holds_a_hidden_test() {
    let yaml = "
checker: {program: jury, protocol: testlib}
tests: [{input: 1 2, output: 3, sample: true}, {input_file: jury/big.in, output: 9}]";
    let dir = TestDir::with_problem(yaml);
    dir.write("p/jury/main.sh", CHECKER);
    dir.write("p/jury/big.in", "4 5");
    export(&dir, "--with-jury-files").assert_exit(2).assert_prints("also holds hidden tests");

    dir.edit("p/problem.yaml", "input_file: jury/big.in", "input: 4 5");
    export(&dir, "--with-jury-files").assert_exit(0);
    assert_eq!(verdicts(&dir, "echo 4"), "AC");
}

#[test]
fn included_files_are_only_handed_out_on_request() {
    needs!("gcc");
    let dir = TestDir::with_problem(
        "include: {c: [main.c]}\ntests: [{input: 1, output: 3, sample: true}]",
    );
    dir.write("p/main.c", c_program("int f(void);", r#"printf("%d", f());"#));
    export(&dir, "").assert_exit(2).assert_prints("the included file main.c");
    export(&dir, "--with-jury-files").assert_exit(0);
    dir.write("a.c", "int f(void) { return 3; }");
    dir.ojudge("run s a.c").assert_exit(0);
}

#[test]
fn an_interactive_problem_works_with_its_interactor() {
    needs!("python3");
    let dir = TestDir::new();
    dir.ojudge("init p --kind interactive").assert_exit(0);
    export(&dir, "").assert_exit(2).assert_prints("the interactor interact.py");
    export(&dir, "--with-jury-files").assert_exit(0);
    dir.ojudge("run s p/solutions/bisect.py").assert_exit(0);
    assert_eq!(verdicts(&dir, "echo nonsense"), "WA");
}

#[test]
fn loose_tests_are_exported_with_the_flags_that_they_are_judged_with() {
    let dir = TestDir::new();
    dir.write_files("p", &["sample1.in: 1 2", "big.in: 4 5", "big.out: 9"]);
    dir.write("r.sh", SUM_SH);
    export(&dir, "--reference r.sh --checker '{kind: float, abs: 0.5}'").assert_exit(0);
    assert_eq!(verdicts(&dir, "echo 3.25"), "AC");
}

fn icpc_package(yaml: &str) -> TestDir {
    let dir = TestDir::with_problem(yaml);
    dir.write_icpc_tests(&["sample/1 1 2", "secret/big 4 5"]);
    dir.write("p/submissions/accepted/a.sh", SUM_SH);
    dir
}

#[test]
fn an_icpc_package_keeps_its_tolerance_and_its_derived_time_limit() {
    let dir = icpc_package("validator_flags: float_tolerance 0.1");
    export(&dir, "").assert_exit(0);
    assert_eq!(verdicts(&dir, "echo 3.05"), "AC");
    assert_eq!(verdicts(&dir, "echo 4"), "WA");
    let limit = |problem| {
        number(
            &dir.ojudge(&format!("show {problem} --json")).assert_exit(0).json()["time_limit_ms"],
        )
    };
    assert_eq!(limit("s"), limit("p"));
}

#[test]
fn a_sample_whose_input_the_package_hides_is_only_handed_out_on_request() {
    let dir = icpc_package("");
    dir.write("p/data/sample/1.in.statement", "one and two");
    export(&dir, "").assert_exit(2).assert_prints("sample data that the package does not show");
    export(&dir, "--with-jury-files").assert_exit(0);
}

#[test]
fn a_package_that_our_format_cannot_describe_is_refused() {
    let dir = icpc_package("validator_flags: space_change_sensitive");
    export(&dir, "")
        .assert_exit(2)
        .assert_prints("space_change_sensitive")
        .assert_prints("--checker");

    let dir = icpc_package("validation: custom\nvalidator_flags: strict");
    dir.write("p/output_validators/v.sh", "#!/bin/sh\nexit 42");
    export(&dir, "--with-jury-files").assert_exit(2).assert_prints("further arguments");
}

#[test]
fn a_polygon_package_brings_the_headers_that_its_checker_uses() {
    needs!("g++");
    let dir = TestDir::new();
    dir.write(
        "p/problem.xml",
        r#"<problem>
      <judging><testset name="tests">
        <time-limit>500</time-limit><memory-limit>67108864</memory-limit>
        <input-path-pattern>tests/%02d</input-path-pattern>
        <answer-path-pattern>tests/%02d.a</answer-path-pattern>
        <tests><test method="manual" sample="true"/><test method="manual"/></tests>
      </testset></judging>
      <files><resources><file path="files/lib.h"/><file path="files/gen.h"/></resources></files>
      <assets>
        <checker type="testlib"><source path="check.cpp" type="cpp.g++17"/></checker>
        <solutions><solution tag="main"><source path="main.sh"/></solution></solutions>
      </assets></problem>"#,
    );
    dir.write("p/main.sh", SUM_SH);
    dir.write_files(
        "p",
        &[
            "tests/01: 1 2",
            "tests/02: 4 5",
            "files/lib.h: #define CODE 0",
            "files/gen.h: // secret",
            "check.cpp: #include \"lib.h\"\nint main() { return CODE; }",
        ],
    );
    let report = export(&dir, "--with-jury-files --json").assert_exit(0).json();
    assert_eq!(list(&report["files"])[..3], ["checker/check.cpp", "checker/lib.h", "problem.yaml"]);
    assert_eq!(dir.read("s/samples/1.ans"), "3\n");
    assert_eq!(verdicts(&dir, "echo anything"), "AC");
}

#[test]
fn data_files_that_only_hidden_tests_name_are_left_out() {
    let dir = TestDir::with_problem(
        r#"
data_files: [data.txt, shared.txt, a.txt, b.txt, c.txt]
tests:
  - {sample: true, args: [data.txt], output: data.txt shared.txt}
  - {args: [data.txt, --from=./a.txt], output: 1}
  - {call: 'print(f("b.txt"))', output: 1}
  - {input: c.txt, output: 1}
"#,
    );
    dir.write_files("p", &["data.txt: 1", "shared.txt: 2", "a.txt: 3", "b.txt: 4", "c.txt: 5"]);
    export(&dir, "")
        .assert_exit(0)
        .assert_prints("data files: data.txt, shared.txt\n")
        .assert_prints("only hidden tests name them: a.txt, b.txt, c.txt\n");
    assert_eq!(verdicts(&dir, "echo *"), "AC");
    assert!(!dir.path("s/files/a.txt").exists());
}
