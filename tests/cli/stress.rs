use crate::support::*;

#[test]
fn every_bundled_wrong_answer_gets_a_small_counterexample() {
    needs!("gcc", "g++", "python3");
    let desk = Desk::new();
    for (problem, solution, smallest) in [
        ("all-queens", "one_diagonal.rs", &["2\n"][..]),
        ("fixed-queen", "forgets_none.py", &["2 1 1\n"]),
        ("fixed-queen", "exempts_fixed.rs", &["2 2 1\n"]),
        ("maze", "counts_blocked_finish.c", &["1 2 1\n", "2 1 1\n"]),
        ("maze", "swaps_n_and_m.py", &["1 2 0\n", "2 1 0\n", "1 3 0\n", "3 1 0\n"]),
        ("queens-coverage", "greedy.py", &["6 3\n"]),
    ] {
        let line = format!(
            "stress builtin:{problem} '{CHECKOUT}/problems/{problem}/solutions/{solution}' --seed 1 --runs 2000 --json"
        );
        let report = desk.ojudge(&line).exits(1).json();
        assert!(
            smallest.iter().any(|start| report["input"].as_str().unwrap().starts_with(start)),
            "{solution}: {report}"
        );
    }
}

/// The reference prints 0, and `a.c` prints 1 if some value comes three times.
fn planted() -> Desk {
    let desk = Desk::new();
    let body = r#"static int a[1000]; int n, found = 0; scanf("%d", &n);
        for (int i = 0; i < n; i++) { int same = 0; scanf("%d", a + i); for (int j = 0; j < i; j++) same += a[j] == a[i]; found |= same >= 2; }
        printf("%d\n", found);"#;
    desk.write("a.c", c_program("", body)).write("r.sh", "#!/bin/sh\necho 0");
    desk
}

#[test]
fn three_equal_values_shrink_to_three_with_no_problem_file() {
    needs!("gcc");
    let desk = planted();
    desk.write("format.txt", "n:1..1000\r\na[n]:1..1e9\r\n");
    for (seed, format) in [(1, "'n:1..1000; a[n]:1..1e9'"), (2, "@format.txt")] {
        let search = |jobs: u8| {
            desk.ojudge(&format!(
                "stress a.c --reference r.sh --input-format {format} --seed {seed} --json -j{jobs}"
            ))
        };
        let report = search(1).exits(1).json();
        let shown = ["found", "seed", "verdict", "input", "output", "answer"]
            .map(|field| report[field].to_string());
        assert_eq!(shown.join(" "), format!(r#"true {seed} "WA" "3\n1 1 1\n" "1\n" "0\n""#));
        assert_eq!(search(4).json(), report);
    }
}

const GENERATOR: &str =
    "#!/bin/sh\nn=$((30 + $1 % 7)); echo $n; echo $(seq 500 $((496 + n))) 777 777 777";

#[test]
fn a_generators_input_is_cut_under_the_validator_and_only_then() {
    needs!("gcc");
    let desk = planted();
    desk.write("g.sh", GENERATOR);
    let uncut =
        desk.ojudge("stress a.c --reference r.sh --generator 'g.sh {seed}' --seed 3").exits(1);
    uncut.says("input  30\n").says("no validator");

    desk.write("p/problem.yaml", "reference: r.sh\ngenerator: g.sh {seed}\nvalidator: {program: v.sh, protocol: testlib}\ntests: [{input: \"1\\n1\"}]");
    desk.write("p/r.sh", desk.read("r.sh")).write("p/g.sh", GENERATOR);
    desk.write("p/v.sh", "#!/bin/sh\nread n; read all; set -- $all; [ $# = $n ] || exit 3; for a; do [ $a -ge 1 ] || exit 3; done");
    assert_eq!(desk.ojudge("stress p a.c --json --save").exits(1).json()["input"], "3\n1 1 1\n");
    desk.ojudge("run p a.c").exits(1).says("WA test regressions/");
}

#[test]
fn shrinking_keeps_the_kind_of_failure() {
    let desk = Desk::new();
    desk.write("r.sh", "#!/bin/sh\necho 0").write("g.sh", "#!/bin/sh\necho 900");
    desk.write("a.sh", "#!/bin/sh\nread n; [ $n -lt 137 ] || exit 1; echo 1");
    let report = desk.ojudge("stress a.sh --reference r.sh --generator 'g.sh {seed}' --input-format n:1..1000 --json").json();
    assert_eq!([&report["verdict"], &report["input"]], ["RTE", "137\n"]);
}

#[test]
fn a_right_solution_survives_for_as_long_as_is_asked() {
    let desk = Desk::new();
    desk.write("a.sh", SUM_SH);
    let search = |effort: &str| {
        desk.ojudge(&format!(
            "stress --reference a.sh --input-format 'a:1..9 b:1..9' --json {effort} -- ./a.sh"
        ))
        .exits(0)
        .json()
    };
    let report = search("--runs 50");
    assert!(
        report["runs"] == 50 && report["found"] == false && report["input"].is_null(),
        "{report}"
    );
    assert!(search("--for 100ms")["runs"].as_u64() > Some(0));
}

#[test]
fn a_slow_reference_is_spared_and_a_broken_one_is_reported() {
    let desk = Desk::new();
    desk.write(
        "p/problem.yaml",
        "limits: {time: 100ms}\ninput_format: |\n  n:1..99\n  a[n]:1..1\ntests: [{input: 1}]",
    );
    desk.write("slow.sh", "#!/bin/sh\nread n; while [ $n -gt 5 ]; do :; done")
        .write("broken.sh", "#!/bin/sh\nexit 1");
    desk.ojudge("stress p --reference slow.sh --runs 100 --seed 1 -- true")
        .exits(0)
        .says("passed over");
    desk.ojudge("stress p --reference broken.sh -- true")
        .exits(3)
        .says("the reference failed with RTE")
        .says("the input was `1");
}

#[test]
fn an_interactive_problem_needs_no_reference() {
    needs!("gcc", "python3");
    let solution = format!("{CHECKOUT}/problems/examples/heavy-coin/solutions/halves.py");
    Desk::new()
        .ojudge(&format!("stress builtin:heavy-coin '{solution}' --seed 1 --runs 999"))
        .exits(1)
        .says("too many weighings")
        .says("replay");
}

#[test]
fn a_short_search_meets_large_inputs() {
    let desk = Desk::new();
    desk.write("r.sh", "echo 0").write("a.sh", "read n; echo $((n > 1000))");
    let search = "stress --reference r.sh --input-format 'n:1..5e4; a[n]:1..9' --runs 120 --seed 1";
    desk.ojudge(&format!("{search} a.sh")).exits(1).says("input  1001");
    desk.ojudge(&format!("{search} r.sh")).exits(0).says("on inputs of up to");
}

#[test]
fn a_submission_that_does_not_compile_is_rejected() {
    needs!("gcc");
    let desk = Desk::new();
    let report = desk.write("a.c", "oops").ojudge("stress builtin:maze a.c --json").exits(1).json();
    assert!(report["verdict"] == "CE" && report["found"] == false, "{report}");
}

#[test]
fn what_is_missing_is_named() {
    let desk = Desk::with_problem(SUM);
    desk.write("a.sh", SUM_SH);
    for (line, cause) in [
        ("stress", "name one submission"),
        ("stress a.sh", "--reference"),
        ("stress p a.sh", "no reference"),
        ("stress a.sh --reference a.sh", "--input-format"),
        ("stress a.sh --reference a.sh --input-format 'n:1..5; a[m]:1..2'", "--input-format:1:11"),
        ("stress builtin:maze a.sh --save", "bundled"),
    ] {
        desk.ojudge(line).exits(2).says(cause);
    }
}

#[test]
fn an_input_that_the_problem_forbids_is_not_saved_as_a_test() {
    let desk = Desk::with_problem(
        "input_format: n:1..3\nreference: builtin:all-queens\ntests: [{input: 1}]",
    );
    desk.ojudge("stress p --input-format n:4..8 --save -- true")
        .exits(1)
        .says("the problem forbids it");
    assert!(!desk.path("p/regressions").exists());
}
