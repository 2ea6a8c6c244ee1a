//! Finding problems, choosing tests, and the smaller commands.

use crate::support::*;

#[test]
fn a_path_wins_then_the_library_then_the_bundle() {
    let desk = Desk::new();
    let title =
        |line: &str| desk.ojudge(&format!("show {line} --json")).exits(0).json()["title"].clone();
    assert!(desk.ojudge("show maze").stderr.contains("this is the bundled problem"));
    assert_eq!(title("maze"), "Maze routes");
    desk.write("problems/deep/maze/problem.yaml", format!("title: library\n{SUM}"));
    assert_eq!(title("maze"), "library");
    desk.write("others/maze/problem.yaml", format!("title: other\n{SUM}"));
    assert_eq!(title("maze --problems others"), "other");
    desk.ojudge("show maze --problems .").exits(2).says("is the id of both");
    desk.write("maze/problem.yaml", format!("title: path\n{SUM}"));
    assert_eq!(
        [title("maze"), title("maze/problem.yaml"), title("builtin:maze")],
        ["path", "path", "Maze routes"]
    );
    assert_eq!(desk.ojudge("show builtin:maze").stderr, "");
}

#[test]
fn list_shows_local_and_bundled_problems_and_names_broken_ones() {
    let desk = Desk::new();
    desk.write("problems/sum/problem.yaml", SUM);
    assert!(
        column(&desk.ojudge("list --json").exits(0).json()["problems"], "problem")
            .starts_with("sum all-queens")
    );
    desk.write("problems/broken/problem.yaml", "tests: []");
    desk.ojudge("list").exits(2).says("invalid").says("Maze routes").says("no tests");
}

#[test]
fn chosen_tests_give_no_score() {
    let desk = Desk::new();
    let run = |flags: &str| {
        desk.ojudge(&format!("run builtin:fixed-queen {flags} --json -- echo none")).json()
    };
    assert_eq!(column(&run("--samples")["tests"], "name"), "n4-r1-c1 n5-r3-c3");
    let chosen = run("--test 'n2-r1-*' --test n3-r3-c3");
    assert_eq!(column(&chosen["tests"], "name"), "n2-r1-c1 n2-r1-c2 n3-r3-c3");
    assert_verdict(&chosen, "AC");
    assert!(chosen["score"].is_null());
}

#[test]
fn input_and_live_take_the_answer_from_the_reference() {
    let desk = Desk::with_problem(
        "reference: builtin:maze\ntests: [{input: \"2 2 0\\n1 1 2 2\", output: 99}]",
    );
    desk.ojudge("run p -- echo 2").exits(1);
    desk.ojudge("run p --live -- echo 2").exits(0).says("reference ");
    desk.write("mine", "3 3 0\r\n1 1 3 3")
        .ojudge("run p --input mine -- echo 2")
        .exits(1)
        .says("expected `12`");
    assert_eq!(desk.piped("run p --input - -- echo 12", "9").exits(2).says("N is 9").stdout, "");
    desk.piped("run p --input - -- echo 12", "3 3 0 1 1 3 3").exits(0);
    desk.write("r.sh", "#!/bin/sh\necho 7")
        .ojudge("run p --live --reference r.sh -- echo 7")
        .exits(0);
}

#[test]
fn solve_runs_the_reference_under_limits() {
    let desk = Desk::with_problem(&format!("limits: {{time: 50ms}}\nreference: r.sh\n{SUM}"));
    assert_eq!(desk.piped("solve builtin:queens-coverage", "5 1").exits(0).stdout, "17\n3 3\n");
    assert_eq!(desk.piped("solve builtin:all-queens --json", "2").json()["output"], "none\n");
    assert_eq!(
        desk.piped("solve builtin:all-queens", "9").exits(2).says("n is 9, outside 1..8").stdout,
        ""
    );
    desk.write("p/r.sh", "#!/bin/sh\nwhile :; do :; done")
        .piped("solve p", "")
        .exits(3)
        .says("TLE");
}

#[test]
fn check_judges_one_output() {
    let desk = Desk::new();
    desk.write("in", "4 2").write("best", "16\n3 3\n1 1").write("poor", "14\n1 1\n1 2");
    let check =
        |flags: &str| desk.ojudge(&format!("check builtin:queens-coverage --input in {flags}"));
    let accepted = check("--output best --json").exits(0).json();
    assert_eq!(
        accepted,
        serde_json::json!({"format": 1, "verdict": "AC", "score": 1, "message": ""})
    );
    check("--output poor").exits(1).says("but 16 are possible").says("Q Q . .");
    check("--output best --answer poor").exits(3).says("the jury is wrong");
}

#[test]
fn a_flag_can_name_a_checker_program() {
    let desk = Desk::with_problem(SUM);
    desk.write("c.sh", "grep -q three $2");
    let run = |word: &str| {
        desk.ojudge(&format!(
            "run p --checker '{{program: c.sh, protocol: testlib}}' -- echo {word}"
        ))
    };
    run("three").exits(0);
    run("3").exits(1);
}

#[test]
fn a_reference_from_a_flag_replaces_the_stored_answers() {
    let desk = Desk::with_problem("reference: r.sh\ntests: [{input: 1}, {generate: r.sh}]");
    desk.write("p/r.sh", "echo 1").write("other.sh", "echo 2").ojudge("generate p").exits(0);
    desk.ojudge("run p other.sh --reference other.sh").exits(0);
    desk.ojudge("verify p --reference other.sh").exits(1).says("disagrees with the stored answer");
}

#[test]
fn common_slips_get_advice() {
    let desk = Desk::with_problem(SUM);
    desk.write("primes/problem.yaml", format!("{SUM}\nlanguages: {{py: {{time_factor: 3}}}}"));
    for (line, advice) in [
        ("run p python3 a.py", "put `--` before a command"),
        ("run p -j0 -- true", "at least 1"),
        ("verify", "no problem in this folder"),
        ("show primse", "`primes`"),
        ("verify primes", "problem.yaml:2:"),
    ] {
        desk.ojudge(line).exits(2).says(advice);
    }
    assert!(desk.ojudge("completions bash --json").exits(0).json()["script"].is_string());
}
