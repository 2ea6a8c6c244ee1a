//! The checkers, interactors and validators of an exported package give the original's results.

use crate::support::*;

const ONE_TEST: &str = "groups: [{name: g, points: 10, scoring: sum}]
tests: [{input: IN, output: '0', group: g}]
solutions: [{file: zero.py}]\n";

/// Returns a folder whose problem has `keys`, and one test whose answer is 0 and is worth 10 points.
fn problem(keys: &str) -> TestDir {
    let dir = TestDir::with_problem(&format!("{keys}\n{ONE_TEST}"));
    dir.write("p/zero.py", "print(0)\n");
    dir
}

fn export(dir: &TestDir, kind: &str, out: &str) -> CommandOutput {
    dir.ojudge(&format!("export p --to {kind} --out {out}")).assert_exit(0)
}

/// Returns the verdict and the score of a shell script, such as `PA 5`.
#[track_caller]
fn outcome(dir: &TestDir, problem: &str, script: &str) -> String {
    dir.write("a.sh", format!("#!/bin/sh\n{script}\n"));
    let report = dir.ojudge(&format!("run {problem} a.sh --json")).run_report();
    let score = report["score"].as_f64().map(|score| format!(" {score}"));
    format!("{}{}", text(&report["verdict"]), score.unwrap_or_default())
}

/// Each case is a submission's script with its outcome, on the problem and on its export in `out`.
#[track_caller]
fn assert_outcomes(dir: &TestDir, cases: &[(impl AsRef<str>, &str)]) {
    for (script, expected) in cases {
        let script = script.as_ref();
        assert_eq!(outcome(dir, "p", script), *expected, "the original, on {script}");
        assert_eq!(outcome(dir, "out", script), *expected, "the export, on {script}");
    }
}

/// Each case is what a checker does, with the outcome. The checker finds the number of its case in
/// the output, which the shell command `read_output` prints. The first case must accept.
#[track_caller]
fn assert_replies(protocol: &str, read_output: &str, cases: &[(&str, &str)]) -> TestDir {
    let dir = problem(&format!("checker: {{program: check.sh, protocol: {protocol}}}"));
    let mut script = format!("#!/bin/sh\ncase $({read_output}) in\n");
    let mut submissions = Vec::new();
    for (number, (reply, expected)) in cases.iter().enumerate() {
        script += &format!("{number}*) {reply};;\n");
        submissions.push((format!("echo {number}"), *expected));
    }
    dir.write("p/check.sh", script + "esac\n");
    export(&dir, "icpc", "out");
    assert_outcomes(&dir, &submissions);
    dir
}

#[test]
fn a_testlib_checker_keeps_its_verdicts_and_points() {
    let dir = assert_replies(
        "testlib",
        r#"cat "$2""#,
        &[
            (r#"[ "$(cat "$@" | xargs)" = "IN 0 0" ]"#, "AC 10"),
            ("echo wrong answer 1st differs >&2; exit 1", "WA 0"),
            ("printf 'points 1 so far\\npoints 0.25 half' >&2; exit 7", "PA 2.5"),
            ("echo points 0 >&2; exit 7", "WA 0"),
            ("echo points 50 >&2; exit 7", "JE"),
            ("echo 'partially correct (0)' >&2", "WA 0"),
            ("echo 'partially correct (1)' >&2; exit 1", "JE"),
            ("exit 3", "JE"),
            ("kill -SEGV $$", "JE"),
            (r#"echo "points 0.5 found $(cat "$2")" >&2; exit 7"#, "PA 5"),
        ],
    );
    assert_outcomes(&dir, &[("printf '9\\npoints 1\\n'", "PA 5")]);
    let report = dir.ojudge("run out --json -- echo 1").run_report();
    assert_verdict_and_message(&report, "WA", "1st differs");

    // A legacy package wants the score in points.
    export(&dir, "icpc-legacy", "old");
    assert_eq!(outcome(&dir, "old", "echo 0"), "AC 10");
    assert_eq!(outcome(&dir, "old", "echo 2"), "PA 2.5");
}

#[test]
fn a_cms_checker_keeps_its_verdicts_and_points() {
    assert_replies(
        "cms",
        r#"cat "$3""#,
        &[
            ("echo 1.0", "AC 10"),
            ("echo 0; echo translate:wrong >&2", "WA 0"),
            ("echo 0.5", "PA 5"),
            ("echo 2", "JE"),
            ("echo 0; exit 1", "JE"),
        ],
    );
}

#[test]
fn the_fraction_of_an_icpc_checker_does_not_become_points() {
    assert_replies(
        "icpc",
        "cat",
        &[
            ("exit 42", "AC 10"),
            ("exit 43", "WA 0"),
            (r#"echo 0.5 > "$3/score.txt"; exit 42"#, "PA 5"),
            (r#"echo 0 > "$3/score_multiplier.txt"; exit 42"#, "WA 0"),
            (r#"echo 5 > "$3/score.txt"; exit 42"#, "JE"),
            (r#"echo 1 > "$3/score.txt"; exit 43"#, "JE"),
            ("exit 0", "JE"),
        ],
    );
}

#[test]
fn an_uncaught_exception_in_a_checker_with_modules_stays_a_judge_error() {
    let dir = problem("checker: {program: check, protocol: testlib}");
    let main = "import sys, threading
from parts.reader import read
number = read(sys.argv[2])
if number == 2:
    threading.Thread(target=lambda: 1 / 0).start()
sys.exit(number == 1)\n";
    dir.write("p/check/main.py", main);
    dir.write("p/check/parts/reader.py", "def read(path):\n    return int(open(path).read())\n");
    export(&dir, "icpc", "out");
    let cases = [("echo 0", "AC 10"), ("echo 1", "WA 0"), ("echo x", "JE"), ("echo 2", "JE")];
    assert_outcomes(&dir, &cases);

    // BAPCtools builds and runs a program in a folder of links to its files.
    let in_links =
        "mkdir links feedback && cd links && ln -s ../out/output_validator/* . && ./build
        echo 1 | ./run ../p/zero.py ../p/zero.py ../feedback case_sensitive";
    dir.shell(in_links).assert_exit(43);
    let files = dir.snapshot("out/output_validator");
    assert!(files[1..].iter().all(|(path, _)| path.is_file()), "BAPCtools allows no subfolder");
}

#[test]
fn a_c_checker_is_copied_as_it_is_unless_it_needs_a_script() {
    let dir = problem("checker: {program: check.c, protocol: icpc}");
    let main = "int main(void) { return getchar() == WANTED ? 42 : 43; }\n";
    dir.write("p/check.c", format!("#include \"wanted.h\"\n{main}"));
    dir.write("p/wanted.h", "#include <stdio.h>\n#define WANTED '0'\n");
    export(&dir, "icpc", "plain");
    assert_eq!(dir.read("plain/output_validator/check.c"), dir.read("p/check.c"));
    assert_eq!(dir.snapshot("plain/output_validator").len(), 3);

    dir.write("p/it's here/wanted.h", dir.read("p/wanted.h"));
    dir.edit("p/check.c", "wanted.h", "it's here/wanted.h");
    export(&dir, "icpc", "out");
    assert_outcomes(&dir, &[("echo 0", "AC 10"), ("echo 1", "WA 0")]);
    assert!(dir.read("out/output_validator/build").contains("; cc -O2 "));
}

#[test]
fn a_compiled_checker_and_the_checker_regex_are_refused_by_name() {
    let dir = problem("checker: {program: check, protocol: icpc}");
    dir.compile_c("p/check", "int main(void) { return 42; }", &[]);
    let refused = || dir.ojudge("export p --to icpc --out out").assert_exit(2);
    refused().assert_prints("the checker check cannot be exported, because it is compiled");
    dir.edit("p/problem.yaml", "{program: check, protocol: icpc}", "regex");
    refused().assert_prints("the checker `regex` cannot be exported");
}

#[test]
fn a_tolerance_and_forbidden_texts_are_exact() {
    let dir = problem("checker: {kind: numbers, abs: 0.1}");
    dir.edit("p/problem.yaml", "group: g}", "group: g, forbidden: [not 5%]}");
    export(&dir, "icpc", "out");
    let cases = [
        ("echo It is 0.1.", "AC 10"),
        ("echo 0.10000000000000000001", "WA 0"),
        ("echo NOT a 5 % 0", "WA 0"),
    ];
    assert_outcomes(&dir, &cases);
}

/// It prints its input, and writes the input with the reply after it to its output file.
const RELAY: &str = r#"#!/bin/sh
cat "$1"; read reply || exit 2
[ "$reply" = bad ] && exit 1
echo "$(cat "$1") $reply" > "$2"
[ "$reply" != half ] || { echo points 0.5 >&2; exit 7; }
"#;

#[test]
fn the_checker_judges_what_a_testlib_interactor_wrote_after_all_its_passes() {
    let dir = problem(
        "interactor: {program: relay.sh, protocol: testlib, passes: 2}
checker: {program: check.sh, protocol: testlib}",
    );
    dir.write("p/relay.sh", RELAY);
    dir.write("p/check.sh", "#!/bin/sh\n[ \"$(cat \"$1\" \"$2\" | xargs)\" = 'IN IN 0 0' ]\n");
    export(&dir, "icpc", "out");
    let cases = [
        ("echo 0", "AC 10"),
        ("echo 1", "WA 0"),
        ("read a b; [ -z $b ] && echo half || echo 0", "PA 5"),
        ("echo bad; read a; read b || exit 1", "WA 0"),
        ("read a b; echo 1; [ -z $b ]", "RTE 0"),
        ("exit 1", "RTE 0"),
    ];
    assert_outcomes(&dir, &cases);
    let refusal = dir.ojudge("export p --to icpc-legacy --out old").assert_exit(2);
    refusal.assert_prints("a legacy package cannot have several passes");
}

#[test]
fn an_icpc_interactor_gives_the_lowest_score_of_its_passes() {
    let dir = problem("interactor: {program: talk.sh, protocol: icpc, passes: 2}");
    let interactor = r#"#!/bin/sh
cat "$1"; exec >&-; read reply
[ "$reply" = bad ] && exit 43
[ "$reply" = half ] && echo 0.5 > "$3/score.txt" || echo 1 > "$3/score.txt"
grep -q IN "$1" && echo NEXT > "$3/nextpass.in"
exit 42
"#;
    dir.write("p/talk.sh", interactor);
    export(&dir, "icpc", "out");
    let cases =
        [("cat", "AC 10"), ("sed s/IN/half/", "PA 5"), ("sed 's/^IN/half/; s/NEXT/bad/'", "WA 0")];
    assert_outcomes(&dir, &cases);
}

#[test]
fn input_validators_are_told_the_groups() {
    let dir = TestDir::with_problem(
        "input_format: n:1..100
validator: {program: valid.py, protocol: testlib}
groups: [{name: 'odd ones', points: 50}, {name: small, points: 50, where: n <= 10}]
tests: [{input: 11, output: 0, group: 'odd ones'}, {input: 2, output: 0, group: small}]
solutions: [{file: zero.py}]",
    );
    dir.write("p/zero.py", "print(0)\n");
    let validator =
        "import sys\nsys.exit(sys.argv[1:] == ['--group', 'odd ones'] and int(input()) % 2 == 0)\n";
    dir.write("p/valid.py", validator);
    export(&dir, "icpc-legacy", "out");
    dir.ojudge("verify out").assert_exit(0);

    let input_of = |text: &str| {
        let mut files = dir.snapshot("out/data/secret").into_iter();
        files.find(|(_, content)| content == text.as_bytes()).unwrap().0
    };
    let (odd, small) = (input_of("11\n"), input_of("2\n"));
    std::fs::write(&odd, "12\n").unwrap();
    dir.ojudge("verify out").assert_exit(1).assert_prints("the validator exited with code 43");
    std::fs::write(&odd, "11\n").unwrap();
    std::fs::write(&small, "12\n").unwrap();
    dir.ojudge("verify out").assert_exit(1).assert_prints("n <= 10");
}

#[test]
fn a_problem_without_a_validator_gets_one_for_the_layout_that_its_tests_have() {
    let dir = problem("");
    dir.edit("p/problem.yaml", "input: IN", "input: 'a  b'");
    export(&dir, "icpc", "out").assert_prints("only checks the layout");
    let validate = |input: &str| {
        dir.shell(&format!("printf '{input}' | python3 out/input_validators/layout_only.py"))
    };
    validate("1  2\\n").assert_exit(42);
    validate("1 2 \\n").assert_exit(43).assert_prints("a space at the end of a line");
    validate("1 2").assert_exit(43).assert_prints("does not end with a line feed");
}
