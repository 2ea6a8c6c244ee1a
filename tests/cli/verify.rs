//! `verify`: checking a problem's inputs, answers, programs, labels and time limit.

use serde_json::json;

use crate::support::*;

/// Returns a folder whose problem has nothing wrong with it. It has one written and one stored
/// answer, a right solution, and a solution that passes only the first test.
fn sound_problem() -> TestDir {
    let dir = TestDir::with_problem(
        "reference: r.sh\ntests: [{input: 1 2, output: 3}, {input: 3 4}]\nsolutions:\n  - {file: right.sh, expect: ac}\n  - {file: three.sh, expect: [TLE, WA], score: 50}\n",
    );
    dir.write("p/r.sh", SUM_SH);
    dir.write("p/right.sh", SUM_SH);
    dir.write("p/three.sh", "#!/bin/sh\necho 3");
    dir.ojudge("generate p").assert_exit(0);
    dir
}

#[test]
fn a_sound_problem_verifies() {
    let report = sound_problem().ojudge("verify p --json").assert_exit(0).json();
    assert_eq!(report["ok"], true);
    let problem = &report["problems"][0];
    assert_eq!(problem["ok"], true);
    assert_eq!(problem["time_limit_ms"], 2000);
    assert_eq!(
        problem["solutions"][1],
        json!({"file": "three.sh", "expect": ["TLE", "WA"], "verdict": "WA", "score": 50, "ok": true, "skipped": null})
    );
}

#[test]
fn a_mistake_in_any_file_of_a_problem_is_found() {
    for (file, from, to, finding) in [
        ("r.sh", "a + b", "a * b", "disagrees with the written answer"),
        ("r.sh", "echo", "exit", "the reference failed with RTE"),
        ("expected.yaml", "    7", "    8", "disagrees with the stored answer"),
        ("problem.yaml", "expect: ac", "expect: WA", "expected WA"),
        ("problem.yaml", "score: 50", "score: 40", "score 40"),
        ("right.sh", "a + b", "a - b", "expected `3`, got `-1`"),
    ] {
        let dir = sound_problem();
        dir.edit(&format!("p/{file}"), from, to);
        dir.ojudge("verify p").assert_exit(1).assert_prints(finding);
        assert_eq!(dir.ojudge("verify p --json --fail-fast").assert_exit(1).json()["ok"], false);
    }
}

#[test]
fn a_reference_that_does_not_compile_fails_verify_and_is_a_judge_error_in_run() {
    let dir = TestDir::with_problem(&format!("reference: r.rs\n{SUM_PROBLEM}"));
    dir.write("p/r.rs", "fn main( {");
    dir.ojudge("verify p").assert_exit(1).assert_prints("does not compile");
    dir.ojudge("run p --live -- cat").assert_exit(3).assert_prints("does not compile");
}

#[test]
fn a_solution_with_no_toolchain_is_skipped() {
    let mut dir =
        TestDir::with_problem(&format!("{SUM_PROBLEM}\nsolutions: [{{file: a.cpp, expect: AC}}]"));
    dir.write("p/a.cpp", "");
    dir.set_env("PATH", "/nowhere");
    let report = dir.ojudge("verify p --json").assert_exit(0).json();
    let solution = &report["problems"][0]["solutions"][0];
    assert_null(solution, "ok");
    assert!(text(&solution["skipped"]).contains("g++"), "{solution}");
}

/// Returns a folder with three problems: `a` is invalid, `b` has a wrong answer, and `c` is sound.
fn three_problems() -> TestDir {
    let dir = TestDir::new();
    dir.write("problems/a/problem.yaml", "tests: []");
    dir.write(
        "problems/b/problem.yaml",
        "reference: builtin:all-queens\ntests: [{input: 1, output: 2}]",
    );
    dir.write(
        "problems/c/problem.yaml",
        "reference: builtin:all-queens\ntests: [{input: 1, output: 1}]",
    );
    dir
}

#[test]
fn one_broken_problem_does_not_stop_the_others_and_the_highest_exit_code_wins() {
    let dir = three_problems();
    let report = dir.ojudge("verify --json").assert_exit(2).json();
    assert_eq!(column(&report["problems"], "ok"), "false false true");
    dir.ojudge("verify b c").assert_exit(1);
}

#[test]
fn inside_a_problems_folder_only_that_problem_is_verified() {
    let dir = three_problems();
    capture(dir.ojudge_command("verify").current_dir(dir.path("problems/c")))
        .assert_exit(0)
        .assert_prints("c: ok");
}

#[test]
fn a_label_that_the_chosen_tests_cannot_decide_is_skipped() {
    let report = sound_problem().ojudge("verify p --json --test 2").assert_exit(0).json();
    assert_eq!(column(&report["problems"][0]["solutions"], "ok"), "true null");
}

const PROBLEM_WITH_INPUT_FORMAT: &str = "input_format: n:1..8\nreference: builtin:all-queens\ntests: [{input: 1}, {input: '5 '}, {input: 1}]";

#[test]
fn extra_blanks_duplicates_and_untested_bounds_get_warnings() {
    TestDir::with_problem(PROBLEM_WITH_INPUT_FORMAT)
        .ojudge("verify p")
        .assert_exit(0)
        .assert_prints("test 2: line 1 has extra blanks")
        .assert_prints("test 3 is a duplicate")
        .assert_prints("bounds of input_format: n = 8");
}

#[test]
fn an_input_outside_the_input_format_fails() {
    TestDir::with_problem(&PROBLEM_WITH_INPUT_FORMAT.replace("n:1..8", "n:1..4"))
        .ojudge("verify p")
        .assert_exit(1)
        .assert_prints("test 2: the input is invalid: line 1: n is 5, above the bound 4");
}

#[test]
fn a_validator_program_may_use_either_protocol() {
    for (protocol, script, exit_code, finding) in [
        ("testlib", "[ \"$*\" = '--group g' ]", 0, "p: ok"),
        (
            "testlib",
            "echo too big >&2; exit 3",
            1,
            "the input is invalid: the validator exited with code 3; it said: too big",
        ),
        ("icpc", "read a b; exit $((a + b + 39))", 0, "p: ok"),
        ("testlib", "echo 'NameError: x' >&2; exit 1", 1, "the input is invalid"),
        ("icpc", "exit 43", 1, "the input is invalid"),
        ("icpc", "exit 0", 1, "the icpc protocol expects 42"),
        ("icpc", "kill -SEGV $$", 1, "the validator failed: killed by SIGSEGV"),
    ] {
        let tests = "groups: [{name: g}]\ntests: [{input: 1 2, output: 3, group: g}]";
        let dir = TestDir::with_problem(&format!(
            "validator: {{program: v.sh, protocol: {protocol}}}\n{tests}"
        ));
        dir.write("p/v.sh", format!("#!/bin/sh\n{script}"));
        dir.ojudge("verify p").assert_exit(exit_code).assert_prints(finding);
    }
}

const PROBLEM_WITH_CHECKER: &str =
    "checker: {program: c.sh, protocol: testlib}\ntests: [{input: x, output: 1 2}]";

#[test]
fn a_checker_that_accepts_broken_output_gets_a_warning() {
    let dir = TestDir::with_problem(PROBLEM_WITH_CHECKER);
    dir.write("p/c.sh", "#!/bin/sh\nread first rest <$2; [ \"$first\" = 1 ]");
    dir.ojudge("verify p")
        .assert_exit(0)
        .assert_prints("accepts truncated output")
        .assert_prints("accepts overlong output")
        .assert_stdout_lacks("empty")
        .assert_stdout_lacks("garbage");
}

#[test]
fn a_checker_that_crashes_on_broken_output_fails() {
    let dir = TestDir::with_problem(PROBLEM_WITH_CHECKER);
    dir.write("p/c.sh", "#!/bin/sh\n[ -s $2 ] || kill -SEGV $$; cmp -s $2 $3");
    dir.ojudge("verify p")
        .assert_exit(1)
        .assert_prints("on empty output for test 1, the checker failed");
}

/// Returns a problem with a limit of 400 ms. Its solutions take 260 ms and 600 ms, and `solutions`
/// says which of them are listed.
fn problem_with_close_limit(solutions: &str) -> TestDir {
    let dir = TestDir::with_problem(&format!(
        "limits: {{time: 400ms, wall: 30s}}\n{SUM_PROBLEM}\nsolutions: [{solutions}]"
    ));
    for ms in [260, 600] {
        let body = format!("while (clock() < {ms}000); puts(\"3\");");
        dir.write(&format!("p/{ms}.c"), c_program("", &body));
    }
    dir
}

#[test]
fn a_time_limit_close_to_a_solutions_time_gets_a_suggestion() {
    needs!("gcc");
    let dir = problem_with_close_limit("{file: 260.c, expect: AC}");
    dir.ojudge("verify p")
        .assert_exit(0)
        .assert_prints("too close to 260.c")
        .assert_prints("the suggested limit is");
    let report = dir.ojudge("verify p --json").assert_exit(0).json();
    assert!(number(&report["problems"][0]["suggested_time_limit_ms"]) >= 520.0);
}

#[test]
fn no_limit_is_suggested_if_every_limit_would_get_a_warning() {
    needs!("gcc");
    let dir = problem_with_close_limit("{file: 260.c, expect: AC}, {file: 600.c, expect: TLE}");
    dir.ojudge("verify p")
        .assert_exit(0)
        .assert_prints("too close to 260.c")
        .assert_prints("too close to 600.c")
        .assert_prints("add harder tests");
    let report = dir.ojudge("verify p --json").assert_exit(0).json();
    assert_null(&report["problems"][0], "suggested_time_limit_ms");
}

#[test]
fn a_solution_that_is_stopped_at_the_wall_limit_leads_to_no_suggestion() {
    needs!("gcc");
    let solutions = "solutions: [{file: waits.c, expect: TLE}]";
    let dir = TestDir::with_problem(&format!(
        "limits: {{time: 100ms, wall: 2s}}\n{SUM_PROBLEM}\n{solutions}"
    ));
    dir.write("p/waits.c", c_program("", "while (clock() < 130000); pause();"));
    let report = dir.ojudge("verify p --json").assert_exit(0).json();
    assert_eq!(report["problems"][0]["solutions"][0]["verdict"], "TLE");
    assert_null(&report["problems"][0], "suggested_time_limit_ms");
}

#[test]
fn a_reference_that_gets_only_partial_credit_fails() {
    let dir = TestDir::with_problem(
        "checker: {program: c.sh, protocol: cms}\nreference: r.sh\ntests: [{input: 1 2}]",
    );
    dir.write("p/c.sh", "#!/bin/sh\necho 0.5");
    dir.write("p/r.sh", SUM_SH);
    dir.ojudge("verify p").assert_exit(1).assert_prints("reference's own output");
}

#[test]
fn a_compile_error_does_not_meet_the_label_of_zero_points() {
    let dir =
        TestDir::with_problem(&format!("{SUM_PROBLEM}\nsolutions: [{{file: a.rs, score: 0}}]"));
    dir.write("p/a.rs", "(");
    dir.ojudge("verify p").assert_exit(1).assert_prints("CE");
}
