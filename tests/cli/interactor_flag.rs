//! `--interactor`, and how its protocol is chosen.

use crate::support::*;

/// It prints the input, or 21 if that is empty, and wants twice that number back.
const ASK: &str = "#!/bin/sh\nn=$(cat $1); n=${n:-21}; echo $n; read reply\n";

/// Returns a folder with a right solution `a.sh`, a solution `b.sh` that fails from 20 on, and an
/// interactor `i.sh` that accepts and rejects with these exit codes.
fn folder(accept: u32, reject: u32) -> TestDir {
    let dir = TestDir::new();
    dir.write("a.sh", "#!/bin/sh\nread n; echo $((2 * n))");
    dir.write("b.sh", "#!/bin/sh\nread n; echo $((2 * n % 40))");
    dir.write("i.sh", format!("{ASK}[ $reply = $((2 * n)) ] && exit {accept}; exit {reject}"));
    dir
}

#[test]
fn either_protocol_works_with_no_tests_one_input_or_inputs_without_answers() {
    for (accept, reject, protocol) in [(0, 1, "testlib"), (42, 43, "icpc")] {
        let dir = folder(accept, reject);
        let run = |arguments: &str| dir.ojudge(&format!("run {arguments} --interactor i.sh"));
        let output = run("a.sh").assert_exit(0).assert_prints("runs once, on an empty input");
        output.assert_prints(&format!("runs in the {protocol} protocol"));
        run("b.sh").assert_exit(1).assert_prints("interactor: 21\n    solution: 2\n");
        dir.write("small", "5");
        run("b.sh --input small").assert_exit(0);
        dir.write_files("tests", &["1.in: 5", "2.in: 30"]);
        for arguments in ["tests b.sh --json", "b.sh --json"] {
            assert_eq!(column(&run(arguments).run_report()["tests"], "verdict"), "AC WA");
        }
    }
}

#[test]
fn an_answer_counts_only_if_the_interactor_writes_a_result() {
    let dir = folder(0, 1);
    dir.write_files("tests", &["1.in: 5", "1.out: a sample's conversation"]);
    dir.ojudge("run a.sh --interactor i.sh").assert_exit(0);
    dir.ojudge("run a.sh --interactor i.sh --checker tokens").assert_exit(1);
    dir.write("i.sh", format!("{ASK}echo $reply >$2; exit 0"));
    dir.ojudge("run a.sh --interactor i.sh").assert_exit(1).assert_prints("got `10`");
    // testlib.h creates the file even for a program that never writes to it.
    dir.write("i.sh", format!("{ASK}: registerInteraction >$2; exit 0"));
    dir.ojudge("run a.sh --interactor i.sh").assert_exit(0);
}

#[test]
fn it_replaces_the_interactor_of_a_problem_with_its_protocol() {
    let dir = folder(0, 1);
    dir.write(
        "p/problem.yaml",
        "interactor: {program: no.sh, protocol: icpc}\ntests: [{input: 4}]",
    );
    dir.write("p/no.sh", "#!/bin/sh\nexit 43");
    dir.ojudge("run p a.sh").assert_exit(1);
    dir.ojudge("run p a.sh --interactor i.sh").assert_exit(0);
}

#[test]
fn a_wrong_choice_is_a_judge_error_and_the_note_says_what_to_type() {
    let dir = folder(0, 1);
    dir.write("i.sh", format!("{ASK}exit $((6 * 7))"));
    let stated = "--interactor '{program: i.sh, protocol: icpc}'";
    dir.ojudge("run a.sh --interactor i.sh").assert_exit(3).assert_prints(stated);
    dir.ojudge(&format!("run a.sh {stated}")).assert_exit(0);
}

#[test]
fn a_header_can_show_the_protocol_and_an_executable_cannot() {
    needs!("gcc");
    let dir = folder(0, 1);
    dir.write("codes.h", "enum { RIGHT = 42, WRONG = 43 };");
    let body = r#"if (!fopen(argv[2], "r")) return 1; puts("1"); return RIGHT;"#;
    dir.write("i.c", c_program("#include \"codes.h\"", body));
    dir.ojudge("run a.sh --interactor i.c").assert_exit(0);
    dir.ojudge("run a.sh --interactor /bin/true").assert_exit(2).assert_prints("protocol: testlib");
}

#[test]
fn the_conversation_is_that_of_the_judged_run_although_the_secret_is_random() {
    needs!("python3");
    let dir = folder(0, 1);
    let script = "import random, sys\nn = random.getrandbits(40)\nprint(n)\ninput()\nsys.exit(f'it was {n}.')";
    dir.write("i.py", script);
    let output = dir.ojudge("run a.sh --interactor i.py").assert_exit(1);
    let secret = output.stdout.split_once("it was ").unwrap().1.split_once('.').unwrap().0;
    assert!(output.stdout.contains(&format!("interactor: {secret}\n")), "{output:?}");
}

#[test]
fn an_interactor_that_crashes_at_the_end_of_its_input_is_told_of_the_likely_cause() {
    needs!("python3");
    let dir = folder(0, 1);
    dir.write("i.py", "print(1)\ninput()\nexit(input() != 'done')");
    dir.ojudge("run a.sh --interactor i.py").assert_exit(3).assert_prints("ended too early");
    dir.write("i.py", "print(1)\nexit(input() + 1)");
    let output = dir.ojudge("run a.sh --interactor i.py").assert_exit(3);
    assert!(!output.assert_prints("TypeError").stdout.contains("ended too early"));
}

#[test]
fn stress_needs_no_reference() {
    let dir = folder(0, 1);
    let flags = "--interactor i.sh --input-format n:1..1000 --seed 1";
    dir.ojudge(&format!("stress a.sh {flags} --runs 5")).assert_exit(0);
    let report = dir.ojudge(&format!("stress b.sh {flags} --runs 200 --json")).assert_exit(1);
    assert_eq!(report.json()["input"], "20\n");
}

#[test]
fn mistakes_are_explained() {
    let dir = folder(42, 43);
    for (flags, message) in [
        ("missing.py", "cannot open missing.py"),
        ("'{program: i.sh}'", "protocol"),
        ("'{program: i.sh, protocol: cms}'", "testlib or icpc"),
        ("i.sh --io x", "named files"),
        ("i.sh --checker lines", "--checker would not run"),
    ] {
        dir.ojudge(&format!("run a.sh --interactor {flags}")).assert_exit(2).assert_prints(message);
    }
    dir.write("i.sh", ASK);
    dir.ojudge("run a.sh --interactor i.sh").assert_exit(0).assert_prints("may accept everything");
}
