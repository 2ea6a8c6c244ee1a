//! `stress`: searching for a failing input, and shrinking it.

use crate::support::*;

#[test]
fn every_bundled_wrong_answer_gets_a_small_counterexample() {
    needs!("gcc", "g++", "python3");
    let dir = TestDir::new();
    for (problem, solution, smallest_first_lines) in [
        ("all-queens", "one_diagonal.rs", &["2\n"][..]),
        ("fixed-queen", "forgets_none.py", &["2 1 1\n"]),
        ("fixed-queen", "exempts_fixed.rs", &["2 2 1\n"]),
        ("maze", "counts_blocked_finish.c", &["1 2 1\n", "2 1 1\n"]),
        ("maze", "swaps_n_and_m.py", &["1 2 0\n", "2 1 0\n", "1 3 0\n", "3 1 0\n"]),
        ("queens-coverage", "greedy.py", &["6 3\n"]),
    ] {
        let arguments = format!(
            "stress builtin:{problem} '{CHECKOUT}/problems/{problem}/solutions/{solution}' --seed 1 --runs 2000 --json"
        );
        let report = dir.ojudge(&arguments).assert_exit(1).json();
        let input = text(&report["input"]);
        let is_smallest = smallest_first_lines.iter().any(|line| input.starts_with(line));
        assert!(is_smallest, "{solution}: {report}");
    }
}

/// Returns a folder with two programs that read an array. The reference `r.sh` always prints 0, and
/// `a.c` prints 1 if some value occurs three times.
fn solution_that_fails_on_three_equal_values() -> TestDir {
    let dir = TestDir::new();
    let body = r#"static int a[1000]; int n, found = 0; scanf("%d", &n);
        for (int i = 0; i < n; i++) { int same = 0; scanf("%d", a + i); for (int j = 0; j < i; j++) same += a[j] == a[i]; found |= same >= 2; }
        printf("%d\n", found);"#;
    dir.write("a.c", c_program("", body));
    dir.write("r.sh", "#!/bin/sh\necho 0");
    dir
}

#[test]
fn an_input_format_shrinks_a_failure_to_the_same_minimum_at_any_number_of_jobs() {
    needs!("gcc");
    let dir = solution_that_fails_on_three_equal_values();
    dir.write("format.txt", "n:1..1000\r\na[n]:1..1e9\r\n");
    for (seed, format) in [(1, "'n:1..1000; a[n]:1..1e9'"), (2, "@format.txt")] {
        let stress = format!("stress a.c --reference r.sh --input-format {format} --seed {seed}");
        let report = dir.ojudge(&format!("{stress} --json -j1")).assert_exit(1).json();
        assert_eq!(report["found"], true);
        assert_eq!(report["seed"], seed);
        assert_eq!(report["verdict"], "WA");
        assert_eq!(report["input"], "3\n1 1 1\n");
        assert_eq!(report["output"], "1\n");
        assert_eq!(report["answer"], "0\n");
        assert_eq!(dir.ojudge(&format!("{stress} --json -j4")).assert_exit(1).json(), report);
    }
}

#[test]
fn a_bug_that_needs_a_cycle_is_reported_on_a_triangle() {
    let dir = TestDir::new();
    // A connected graph has a cycle unless it has fewer edges than vertices.
    dir.write("a.sh", "#!/bin/sh\nread t; read n m; echo $((m >= n))");
    dir.write("r.sh", "#!/bin/sh\necho 0");
    let format = "t:1..9; repeat t: (n:1..99 m:0..999; graph n m simple connected w:0.5..9 decimals 1); where sum(n) <= 99";
    let stress = format!("stress a.sh --reference r.sh --input-format '{format}' --seed 1 --json");
    let report = dir.ojudge(&stress).assert_exit(1).json();
    assert_eq!(report["input"], "1\n3 3\n1 2 1.0\n1 3 1.0\n2 3 1.0\n");
}

/// A generator of arrays that have 30 to 36 values, of which the last three are equal.
const GENERATOR: &str =
    "#!/bin/sh\nn=$((30 + $1 % 7)); echo $n; echo $(seq 500 $((496 + n))) 777 777 777";

#[test]
fn without_a_validator_a_generators_input_is_not_cut() {
    needs!("gcc");
    let dir = solution_that_fails_on_three_equal_values();
    dir.write("g.sh", GENERATOR);
    dir.ojudge("stress a.c --reference r.sh --generator 'g.sh {seed}' --seed 3")
        .assert_exit(1)
        .assert_prints("input  30\n")
        .assert_prints("no validator");
}

#[test]
fn with_a_validator_a_generators_input_is_cut_and_can_be_saved_as_a_test() {
    needs!("gcc");
    let dir = solution_that_fails_on_three_equal_values();
    dir.write("p/problem.yaml", "reference: r.sh\ngenerator: g.sh {seed}\nvalidator: {program: v.sh, protocol: testlib}\ntests: [{input: \"1\\n1\"}]");
    dir.write("p/r.sh", dir.read("r.sh"));
    dir.write("p/g.sh", GENERATOR);
    dir.write("p/v.sh", "#!/bin/sh\nread n; read all; set -- $all; [ $# = $n ] || exit 3; for a; do [ $a -ge 1 ] || exit 3; done");
    let report = dir.ojudge("stress p a.c --json --save").assert_exit(1).json();
    assert_eq!(report["input"], "3\n1 1 1\n");
    dir.ojudge("run p a.c").assert_exit(1).assert_prints("WA test regressions/");
}

#[test]
fn shrinking_keeps_the_verdict() {
    let dir = TestDir::new();
    dir.write("r.sh", "#!/bin/sh\necho 0");
    dir.write("g.sh", "#!/bin/sh\necho 900");
    // The solution crashes from 137 up, and gives a wrong answer below that.
    dir.write("a.sh", "#!/bin/sh\nread n; [ $n -lt 137 ] || exit 1; echo 1");
    let arguments =
        "stress a.sh --reference r.sh --generator 'g.sh {seed}' --input-format n:1..1000 --json";
    let report = dir.ojudge(arguments).assert_exit(1).json();
    assert_eq!(report["verdict"], "RTE");
    assert_eq!(report["input"], "137\n");
}

/// Stresses a solution against itself until the flag `stop` ends the search.
fn stress_a_right_solution(stop: &str) -> serde_json::Value {
    let dir = TestDir::new();
    dir.write("a.sh", SUM_SH);
    let arguments =
        format!("stress --reference a.sh --input-format 'a:1..9 b:1..9' --json {stop} -- ./a.sh");
    dir.ojudge(&arguments).assert_exit(0).json()
}

#[test]
fn a_search_that_finds_nothing_stops_after_the_given_runs() {
    let report = stress_a_right_solution("--runs 50");
    assert_eq!(report["runs"], 50);
    assert_eq!(report["found"], false);
    assert_null(&report, "input");
}

#[test]
fn a_search_that_finds_nothing_stops_after_the_given_time() {
    assert!(number(&stress_a_right_solution("--for 100ms")["runs"]) > 0.0);
}

const ARRAY_PROBLEM: &str =
    "limits: {time: 100ms}\ninput_format: |\n  n:1..99\n  a[n]:1..1\ntests: [{input: 1}]";

#[test]
fn inputs_on_which_the_reference_is_too_slow_are_skipped() {
    let dir = TestDir::with_problem(ARRAY_PROBLEM);
    dir.write("slow.sh", "#!/bin/sh\nread n; while [ $n -gt 5 ]; do :; done");
    dir.ojudge("stress p --reference slow.sh --runs 100 --seed 1 -- true")
        .assert_exit(0)
        .assert_prints("passed over");
}

#[test]
fn a_reference_that_crashes_is_reported_with_the_input() {
    let dir = TestDir::with_problem(ARRAY_PROBLEM);
    dir.write("broken.sh", "#!/bin/sh\nexit 1");
    dir.ojudge("stress p --reference broken.sh -- true")
        .assert_exit(3)
        .assert_prints("the reference failed with RTE")
        .assert_prints("the input was `1");
}

#[test]
fn an_interactive_problem_needs_no_reference() {
    needs!("gcc", "python3");
    let solution = format!("{CHECKOUT}/problems/examples/heavy-coin/solutions/halves.py");
    TestDir::new()
        .ojudge(&format!("stress builtin:heavy-coin '{solution}' --seed 1 --runs 999"))
        .assert_exit(1)
        .assert_prints("too many weighings")
        .assert_prints("replay");
}

#[test]
fn even_a_short_search_tries_large_inputs() {
    let dir = TestDir::new();
    dir.write("r.sh", "echo 0");
    dir.write("a.sh", "read n; echo $((n > 1000))");
    let stress = "stress --reference r.sh --input-format 'n:1..5e4; a[n]:1..9' --runs 120 --seed 1";
    dir.ojudge(&format!("{stress} a.sh")).assert_exit(1).assert_prints("input  1001");
    dir.ojudge(&format!("{stress} r.sh")).assert_exit(0).assert_prints("on inputs of up to");
}

#[test]
fn a_submission_that_does_not_compile_is_rejected() {
    needs!("gcc");
    let dir = TestDir::new();
    dir.write("a.c", "oops");
    let report = dir.ojudge("stress builtin:maze a.c --json").assert_exit(1).json();
    assert_eq!(report["verdict"], "CE");
    assert_eq!(report["found"], false);
}

#[test]
fn a_missing_or_wrong_argument_is_explained() {
    let dir = TestDir::with_problem(SUM_PROBLEM);
    dir.write("a.sh", SUM_SH);
    for (arguments, cause) in [
        ("stress", "name one submission"),
        ("stress a.sh", "--reference"),
        ("stress p a.sh", "no reference"),
        ("stress a.sh --reference a.sh", "--input-format"),
        ("stress a.sh --reference a.sh --input-format 'n:1..5; a[m]:1..2'", "--input-format:1:11"),
        ("stress builtin:maze a.sh --save", "bundled"),
    ] {
        dir.ojudge(arguments).assert_exit(2).assert_prints(cause);
    }
}

#[test]
fn an_input_that_the_problem_forbids_is_not_saved_as_a_test() {
    let dir = TestDir::with_problem(
        "input_format: n:1..3\nreference: builtin:all-queens\ntests: [{input: 1}]",
    );
    dir.ojudge("stress p --input-format n:4..8 --save -- true")
        .assert_exit(1)
        .assert_prints("the problem forbids it");
    assert!(!dir.path("p/regressions").exists());
}
