use crate::support::*;

fn sound_problem() -> Desk {
    let desk = Desk::with_problem(
        "reference: r.sh\ntests: [{input: 1 2, output: 3}, {input: 3 4}]\nsolutions:\n  - {file: right.sh, expect: ac}\n  - {file: three.sh, expect: [TLE, WA], score: 50}\n",
    );
    desk.write("p/r.sh", SUM_SH)
        .write("p/right.sh", SUM_SH)
        .write("p/three.sh", "#!/bin/sh\necho 3");
    desk.ojudge("generate p").exits(0);
    desk
}

#[test]
fn a_sound_problem_verifies() {
    let report = sound_problem().ojudge("verify p --json").exits(0).json();
    let problem = &report["problems"][0];
    assert_eq!([&report["ok"], &problem["ok"]], [true, true]);
    assert_eq!(problem["time_limit_ms"], 2000);
    assert_eq!(
        problem["solutions"][1],
        serde_json::json!({"file": "three.sh", "expect": ["TLE", "WA"], "verdict": "WA", "score": 50, "ok": true, "skipped": null})
    );
}

#[test]
fn whatever_is_made_wrong_is_found() {
    for (file, from, to, finding) in [
        ("r.sh", "a + b", "a * b", "disagrees with the written answer"),
        ("r.sh", "echo", "exit", "the reference failed with RTE"),
        ("expected.yaml", "    7", "    8", "disagrees with the stored answer"),
        ("problem.yaml", "expect: ac", "expect: WA", "expected WA"),
        ("problem.yaml", "score: 50", "score: 40", "score 40"),
        ("right.sh", "a + b", "a - b", "expected `3`, got `-1`"),
    ] {
        let desk = sound_problem();
        desk.edit(&format!("p/{file}"), from, to);
        desk.ojudge("verify p").exits(1).says(finding);
        assert_eq!(desk.ojudge("verify p --json --fail-fast").exits(1).json()["ok"], false);
    }
}

#[test]
fn a_reference_that_does_not_compile_is_a_finding() {
    let desk = Desk::with_problem(&format!("reference: r.rs\n{SUM}"));
    desk.write("p/r.rs", "fn main( {").ojudge("verify p").exits(1).says("does not compile");
    desk.ojudge("run p --live -- cat").exits(3).says("does not compile");
}

#[test]
fn a_solution_with_no_toolchain_is_skipped() {
    let mut desk = Desk::with_problem(&format!("{SUM}\nsolutions: [{{file: a.cpp, expect: AC}}]"));
    desk.write("p/a.cpp", "");
    desk.set("PATH", "/nowhere");
    let solution = &desk.ojudge("verify p --json").exits(0).json()["problems"][0]["solutions"][0];
    assert!(
        solution["ok"].is_null() && solution["skipped"].as_str().unwrap().contains("g++"),
        "{solution}"
    );
}

#[test]
fn one_broken_problem_does_not_stop_the_others_and_the_highest_code_wins() {
    let desk = Desk::new();
    desk.write("problems/a/problem.yaml", "tests: []");
    desk.write(
        "problems/b/problem.yaml",
        "reference: builtin:all-queens\ntests: [{input: 1, output: 2}]",
    );
    desk.write(
        "problems/c/problem.yaml",
        "reference: builtin:all-queens\ntests: [{input: 1, output: 1}]",
    );
    assert_eq!(
        column(&desk.ojudge("verify --json").exits(2).json()["problems"], "ok"),
        "false false true"
    );
    desk.ojudge("verify b c").exits(1);
    let inside: Ran =
        desk.command("verify").current_dir(desk.path("problems/c")).output().unwrap().into();
    inside.exits(0).says("c: ok");
}

#[test]
fn a_label_that_the_chosen_tests_cannot_decide_is_skipped() {
    let report = sound_problem().ojudge("verify p --json --test 2").exits(0).json();
    assert_eq!(column(&report["problems"][0]["solutions"], "ok"), "true null");
}

#[test]
fn inputs_are_validated_and_gaps_in_the_tests_are_pointed_out() {
    let desk = Desk::with_problem(
        "input_format: n:1..8\nreference: builtin:all-queens\ntests: [{input: 1}, {input: '5 '}, {input: 1}]",
    );
    let ran = desk.ojudge("verify p").exits(0).says("test 2: line 1 has extra blanks");
    ran.says("test 3 is a duplicate").says("bounds of input_format: n = 8");
    desk.edit("p/problem.yaml", "n:1..8", "n:1..4");
    desk.ojudge("verify p")
        .exits(1)
        .says("test 2: the input is invalid: line 1: n is 5, above the bound 4");
}

#[test]
fn validator_programs_speak_either_protocol() {
    for (protocol, script, code, finding) in [
        ("testlib", "[ \"$*\" = '--group g' ]", 0, "p: ok"),
        (
            "testlib",
            "echo too big >&2; exit 3",
            1,
            "the input is invalid: the validator exited with code 3; it said: too big",
        ),
        ("icpc", "read a b; exit $((a + b + 39))", 0, "p: ok"),
        ("testlib", "echo 'NameError: x' >&2; exit 1", 1, "the validator crashed"),
        ("icpc", "exit 43", 1, "the input is invalid"),
        ("icpc", "exit 0", 1, "the icpc protocol expects 42"),
        ("icpc", "kill -SEGV $$", 1, "the validator failed: killed by SIGSEGV"),
    ] {
        let tests = "groups: [{name: g}]\ntests: [{input: 1 2, output: 3, group: g}]";
        let desk = Desk::with_problem(&format!(
            "validator: {{program: v.sh, protocol: {protocol}}}\n{tests}"
        ));
        desk.write("p/v.sh", format!("#!/bin/sh\n{script}"))
            .ojudge("verify p")
            .exits(code)
            .says(finding);
    }
}

#[test]
fn the_checker_is_probed_with_broken_output() {
    let desk = Desk::with_problem(
        "checker: {program: c.sh, protocol: testlib}\ntests: [{input: x, output: 1 2}]",
    );
    desk.write("p/c.sh", "#!/bin/sh\nread first rest <$2; [ \"$first\" = 1 ]");
    let ran = desk
        .ojudge("verify p")
        .exits(0)
        .says("accepts truncated output")
        .says("accepts overlong output");
    assert!(!ran.stdout.contains("empty") && !ran.stdout.contains("garbage"));
    desk.write("p/c.sh", "#!/bin/sh\n[ -s $2 ] || kill -SEGV $$; cmp -s $2 $3");
    desk.ojudge("verify p").exits(1).says("on empty output for test 1, the checker failed");
}

#[test]
fn a_limit_close_to_a_solution_gets_a_suggestion() {
    needs!("gcc");
    let solutions = "solutions: [{file: 260.c, expect: AC}, {file: 600.c, expect: TLE}]";
    let desk =
        Desk::with_problem(&format!("limits: {{time: 400ms, wall: 30s}}\n{SUM}\n{solutions}"));
    for ms in [260, 600] {
        desk.write(
            &format!("p/{ms}.c"),
            c_program("", &format!("while (clock() < {ms}000); puts(\"3\");")),
        );
    }
    desk.ojudge("verify p")
        .exits(0)
        .says("too close to 260.c")
        .says("too close to 600.c")
        .says("the suggested limit is");
    assert!(
        desk.ojudge("verify p --json").json()["problems"][0]["suggested_time_limit_ms"].is_number()
    );
}

#[test]
fn a_solution_that_meets_the_wall_limit_says_nothing_of_the_time_limit() {
    needs!("gcc");
    let solutions = "solutions: [{file: waits.c, expect: TLE}]";
    let desk =
        Desk::with_problem(&format!("limits: {{time: 100ms, wall: 2s}}\n{SUM}\n{solutions}"));
    desk.write("p/waits.c", c_program("", "while (clock() < 130000); pause();"));
    let report = desk.ojudge("verify p --json").exits(0).json();
    assert!(report["problems"][0]["suggested_time_limit_ms"].is_null(), "{report:#}");
}

#[test]
fn a_partial_reference_and_a_zero_that_does_not_compile_are_findings() {
    let desk = Desk::with_problem(
        "checker: {program: c.sh, protocol: cms}\nreference: r.sh\ntests: [{input: 1 2}]",
    );
    desk.write("p/c.sh", "#!/bin/sh\necho 0.5")
        .write("p/r.sh", SUM_SH)
        .ojudge("verify p")
        .exits(1)
        .says("reference's own output");
    desk.write("p/problem.yaml", format!("{SUM}\nsolutions: [{{file: a.rs, score: 0}}]"));
    desk.write("p/a.rs", "(").ojudge("verify p").exits(1).says("CE");
}
