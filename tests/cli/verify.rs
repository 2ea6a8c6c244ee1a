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
