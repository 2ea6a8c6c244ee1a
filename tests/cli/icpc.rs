//! ICPC packages: their layout, limits and programs.

use std::os::unix::fs::symlink;

use crate::support::*;

const LATER: &str = "problem_format_version: 2025-09\n";

fn package(yaml: &str) -> Desk {
    let desk = Desk::with_problem(yaml);
    desk.icpc_tests(&["sample/1 1 2", "secret/1 3 4"]).write("p/.timelimit", "1");
    desk
}

#[test]
fn tests_run_in_text_order_and_nothing_is_written() {
    let desk = package("name: Sum\nsource: 'Unit tests: 2020'");
    desk.icpc_tests(&[
        "secret/10 5 5",
        "secret/2 6 6",
        "secret/.hidden 0 0",
        "secret/-old 0 0",
        "other/1 0 0",
    ]);
    desk.write("p/submissions/accepted/a.sh", SUM_SH);
    let before = desk.snapshot("p");
    assert_eq!(
        column(&desk.judge("a.sh", SUM_SH)["tests"], "name"),
        "sample/1 secret/1 secret/10 secret/2"
    );
    desk.ojudge("verify p/problem.yaml").exits(0).says("data/other is not used");
    desk.ojudge("generate p").exits(0);
    desk.ojudge("show p").exits(0).says("p: Sum").says("1 s, 2 GiB").says("ignoring case");
    assert_eq!(desk.piped("solve p", "20 22\n").exits(0).stdout, "42\n");
    desk.ojudge("stress p --input-format 'a:1..9 b:1..9' -- echo 2").exits(1);
    desk.ojudge("stress p --input-format 'a:1..9 b:1..9' --save -- echo 2")
        .exits(2)
        .says("cannot be written");
    assert_eq!(desk.snapshot("p"), before);
}

#[test]
fn the_default_validator_takes_its_flags_from_the_problem_and_the_group() {
    for (yaml, group, answer, output, verdict) in [
        ("", "", "Yes", "yES", "AC"),
        ("", "", "1", "1.0", "WA"),
        ("validator_flags: float_tolerance 0", "", "1", "1.000000000000000000001", "AC"),
        ("validator_flags: float_tolerance 0", "", "0", "1e-4000", "WA"),
        ("validator_flags: case_sensitive", "", "Yes", "yes", "WA"),
        ("validator_flags: float_tolerance 1e-2", "", "100", "101", "AC"),
        ("validator_flags: float_absolute_tolerance 1e-2", "", "100", "101", "WA"),
        (
            "validator_flags: float_tolerance 1",
            "output_validator_flags: float_tolerance 0",
            "1",
            "2",
            "WA",
        ),
        ("", "output_validator_flags: space_change_sensitive", "a b", "A B", "AC"),
        ("", "output_validator_flags: space_change_sensitive", "a b", "a  b", "WA"),
        (
            LATER,
            "output_validator_args: [space_change_sensitive, float_tolerance, 0.5]",
            "1 b",
            "1.4 b",
            "AC",
        ),
    ] {
        let desk = Desk::with_problem(yaml);
        desk.write("p/data/testdata.yaml", group).write("p/data/secret/deep/1.in", "");
        desk.write("p/data/secret/deep/1.ans", format!("{answer}\n"));
        let report = desk.ojudge(&format!("run p --time 1 --json -- echo '{output}'")).json();
        assert_eq!(report["verdict"], verdict, "{yaml} {group} {output}");
    }
}

#[test]
fn what_could_change_a_verdict_is_refused_by_name() {
    for (files, named) in [
        (&["problem.yaml: type: pass-fail submit-answer"][..], "submit-answer"),
        (&["problem.yaml: problem_format_version: 2031-01"], "2031-01"),
        (&["problem.yaml: validator_flags: fuzzy"], "`fuzzy`"),
        (&["problem.yaml: validation: custom"], "output validator"),
        (&["problem.yaml: limits: {memory: lots}"], "memory"),
        (&["static_validator/a.py: pass"], "static validator"),
        (&["data/testdata.yaml: grading: custom"], "graders/"),
        (&["data/secret/2.in: 1 1"], "secret/2 of p has no answer"),
        (&["domjudge-problem.ini: special_compare = fancy"], "output validator"),
        (&[".timelimit: soon"], ".timelimit"),
    ] {
        package("").lay_out("p", files).ojudge("run p -- echo 3").exits(2).says(named);
    }
    package("colour: red")
        .ojudge("run p --samples -- echo 3")
        .exits(0)
        .says("unknown key `colour`");
}

#[test]
fn links_stay_inside_and_do_not_loop() {
    let desk = package("");
    desk.write("outside", "1 2\n").write("p/data/secret/2.ans", "3\n");
    symlink("../../../outside", desk.path("p/data/secret/2.in")).unwrap();
    desk.ojudge("run p -- echo 3").exits(2).says("leads outside");
    let desk = package("");
    symlink(".", desk.path("p/data/secret/again")).unwrap();
    desk.ojudge("run p -- echo 3").exits(2).says("a link leads back");
}

#[test]
fn a_package_from_windows_gives_the_same_verdicts() {
    let desk = Desk::with_problem("\u{feff}name: a\r\nname: b\r\n");
    desk.lay_out(
        "p",
        &["data/secret/1.in: ab\r\n", "data/secret/1.ans: \u{feff}3\r\n", ".timelimit: 1\r\n"],
    );
    desk.write("p/data/secret/2.in", b"\0\r\n").write("p/data/secret/2.ans", "3");
    desk.ojudge("run p -- wc -c").exits(0);
}

#[test]
fn time_limits_follow_domjudges_order() {
    let limit = |files: &[&str]| {
        package("").lay_out("p", files).ojudge("show p --json").json()["time_limit_ms"].clone()
    };
    assert_eq!(limit(&[".timelimit: 2.5\n"]), 2500);
    assert_eq!(limit(&["domjudge-problem.ini: name = x\ntimelimit = '3'\n"]), 3000);
    assert_eq!(
        limit(&["domjudge-problem.ini: timelimit=3", "problem.yaml: limits: {time_limit: 4}"]),
        4000
    );
}

#[test]
fn a_missing_time_limit_is_derived_once_and_shown() {
    needs!("gcc");
    let desk = Desk::with_problem("limits: {time_multiplier: 10, time_resolution: 2}");
    let burn = c_program("", "while (clock() < CLOCKS_PER_SEC / 4); puts(\"3\");");
    desk.icpc_tests(&["secret/1 1 2"]).write("p/submissions/accepted/slow.c", burn);
    desk.write("p/submissions/accepted/quick.sh", SUM_SH);
    let first = desk
        .ojudge("run p --json -- echo 3")
        .exits(0)
        .says("states no time limit; 4 s is 10 times")
        .says("slow.c");
    assert_eq!(first.json()["time_limit_ms"], 4000);
    let kept = || std::fs::read_dir(desk.outside("cache/problems")).unwrap().count();
    assert_eq!((desk.ojudge("run p -- echo 3").stderr, kept()), (first.stderr, 1));
    assert_eq!(
        desk.ojudge("verify p --json").exits(0).json()["problems"][0]["time_limit_ms"],
        4000
    );
    std::fs::remove_file(desk.path("p/submissions/accepted/slow.c")).unwrap();
    desk.ojudge("show p").says("; 2 s is");
    assert_eq!(desk.ojudge("run p --time 7 -- echo 3").exits(0).stderr, "");
}

#[test]
fn a_validator_gets_flags_and_may_build_itself() {
    needs!("gcc");
    let desk = package("validation: custom\nvalidator_flags: from-problem");
    desk.lay_out("p", &[
        "data/secret/testdata.yaml: output_validator_flags: from-group",
        "output_validators/v/build: cc -o reject reject.c\r\n",
        "output_validators/v/reject.c: int main() { return 43; }",
        "output_validators/v/run: echo $4 $5 > $3/judgemessage.txt; exec \"$(dirname \"$0\")/reject\"",
    ]);
    assert_eq!(
        column(&desk.judge("a.sh", SUM_SH)["tests"], "message"),
        "from-problem from-problem from-group"
    );
    desk.write("p/output_validators/v/build", "exit 1")
        .ojudge("run p a.sh")
        .exits(3)
        .says("does not compile");
    symlink(desk.path("a.sh"), desk.path("p/output_validators/v/lib.h")).unwrap();
    desk.ojudge("run p a.sh").exits(3).says("lib.h is left out");
}

#[test]
fn every_legacy_validator_must_accept_and_none_runs_unasked() {
    let desk = package("validation: custom");
    desk.lay_out(
        "p/output_validators",
        &["a.sh: #!/bin/sh\nexit 42", "b.sh: exit 43", "notes.txt: x"],
    );
    desk.write("a.sh", SUM_SH).ojudge("run p a.sh").exits(1);
    desk.write("p/problem.yaml", "").ojudge("run p a.sh").exits(0).says("a.sh is not used");
}

#[test]
fn interactive_and_multi_pass_validators_lead_the_test() {
    let desk = package(&format!("{LATER}type: interactive"));
    desk.write(
        "p/output_validator/run",
        "#!/bin/sh\ncat $1; read sum; [ $sum = $(cat $2) ] && exit 42; exit 43",
    );
    assert_verdict(&desk.judge("a.sh", SUM_SH), "AC");
    assert_verdict(&desk.judge_sh("echo 0"), "WA");

    let desk = package(&format!("{LATER}type: multi-pass"));
    let validator = "#!/bin/sh\nread sum; [ -f $3/seen ] && { [ $sum = 100 ] && exit 42; exit 43; }\n: > $3/seen; echo 99 1 > $3/nextpass.in; exit 42";
    desk.write("p/output_validator/run", validator);
    assert_verdict(&desk.judge("a.sh", SUM_SH), "AC");
    assert_fails(&desk.judge_sh("echo 3"), "WA", "pass 2");
    assert_fails(&desk.judge("a.sh", &sum_but("99) exit 1;;")), "RTE", "pass 2");
    desk.edit("p/output_validator/run", ": > $3/seen;", "");
    assert_fails(&desk.judge("a.sh", SUM_SH), "JE", "asks for another pass");
}

#[test]
fn input_validators_get_their_own_flags_and_a_missing_interpreter_only_warns() {
    let mut desk = package(LATER);
    desk.lay_out("p", &[
        "input_validators/small.sh: #!/bin/sh\nread a b; [ $a -le ${1:-9} ] && exit 42; exit 43",
        "input_validators/shape.ctd: INT(0,9)",
        "input_validators/shape.viva: <x>",
    ]);
    desk.set("PATH", format!("{}:/usr/bin:/bin", desk.path("bin").display()));
    desk.ojudge("verify p").exits(0).says("checktestdata is not on PATH").says("VIVA");
    desk.write("bin/checktestdata", "#!/bin/sh\ngrep -q INT \"$1\" && grep -q 3");
    assert_eq!(
        desk.ojudge("verify p")
            .exits(1)
            .says("sample/1: the input is invalid")
            .stdout
            .matches("invalid")
            .count(),
        1
    );
    desk.write("p/data/secret/test_group.yaml", "input_validator_args: {small: [2]}");
    desk.ojudge("verify p").exits(1).says("secret/1: the input is invalid");
}

#[test]
fn a_test_may_have_arguments_and_files() {
    let desk = Desk::with_problem(&format!(
        "{LATER}limits: {{time_limit: 1}}\nconstants: {{word: {{value: 007}}}}"
    ));
    desk.lay_out(
        "p",
        &[
            "data/secret/test_group.yaml: args: ['{{word}}']",
            "data/secret/1.in: ",
            "data/secret/1.ans: 007 here all",
            "data/secret/1.files/in/a.txt: here ",
            "data/secret/2.in: ",
            "data/secret/2.ans: own all",
            "data/secret/2.yaml: args: [own]",
            "include/default/b.txt: all",
        ],
    );
    assert_verdict(&desk.judge_sh("echo $1; cat in/a.txt b.txt; true"), "AC");
}

#[test]
fn included_files_overwrite_and_drive_a_submission() {
    needs!("python3", "g++");
    let desk = package(&format!(
        "{LATER}constants: {{base: 0}}\nlanguages: [python3, cpp]\nlimits: {{code: 1}}"
    ));
    desk.lay_out("p/include", &[
        "python3/main.py: import add\nprint({{base}} + add.add(*map(int, input().split())))",
        "cpp/grader.cpp: #include <iostream>\nint add(int, int);\nint main() { int a, b; std::cin >> a >> b; std::cout << add(a, b); }",
        "php/main.php: ",
    ]);
    assert_verdict(&desk.judge("add.py", "def add(a, b): return a + b"), "AC");
    desk.lay_out(
        "s",
        &["add.cpp: int add(int a, int b) { return a + b; }", "grader.cpp: int main() {}"],
    );
    desk.ojudge("run p s").exits(0);
    desk.write("a.c", "int main() {}").ojudge("run p a.c").exits(1).says("allows only python, cpp");
    desk.write("add.py", "#".repeat(2000))
        .ojudge("run p add.py")
        .exits(1)
        .says("the limit is 1 KiB");
}

#[test]
fn python_runs_under_pypy_where_it_can() {
    needs!("python3", "pypy3");
    let desk = package("");
    let source = "print(sum(map(int, input().split())))";
    assert_eq!(desk.judge("a.py", source)["language"], "pypy");
    assert_fails(&desk.judge("a.py", "def f(): f()\nf()"), "RTE", "exited with code 1");
    assert_eq!(desk.ojudge("run p a.py --language python --json").json()["language"], "python");
    assert_eq!(desk.judge("a.py", &format!("# needs numpy\n{source}"))["language"], "python");
}

#[test]
fn a_tests_own_input_keeps_its_flags_and_a_lost_solution_stops_nothing() {
    let desk = package("");
    desk.write("p/data/sample/testdata.yaml", "output_validator_flags: float_tolerance 1");
    desk.write("p/submissions/accepted/a.sh", SUM_SH);
    symlink("nowhere", desk.path("p/submissions/accepted/z.c")).unwrap();
    desk.ojudge("run p --input p/data/sample/1.in -- echo 3.5").exits(0);
    desk.ojudge("verify p").exits(0).says("a link that leads nowhere");
}
