//! Bad input gets a message and exit code 2, never a panic or a verdict.

use std::os::unix::fs::symlink;

use crate::support::*;

#[test]
fn each_message_has_the_line_the_cause_and_a_remedy() {
    let problems = [
        "",
        "title: no tests",
        "tests: []",
        "tests: 5",
        "tests:\n  - 1 2",
        "tests:\n  - output: 3",
        "tests:\n  - input: 1\n    ouput: 3",
        "tests:\n  - {input:1}",
        "tests:\n  - input: 1\n    output: 3\n    input: 2",
        "tests:\n  - {name: a, input: 1}\n  - {name: a, input: 2}",
        "tests:\n  - {input: 1, input_file: data/1.in}",
        "tests:\n  - input_file: data/1.inn",
        "tests:\n  - input_file: data",
        "tests:\n  - input_file: ../secret",
        "tests:\n  - files: data/*.txt",
        "tests:\n\t- input: 1",
        "tests:\n  - input: \"1\n",
        "tests: [{input: 1}]\n---\ntests: []",
        "format: 2\nnovelty: true\ntests: [{input: 1}]",
        "limits: {time: fast}\ntests: [{input: 1}]",
        "limits: {memory: 0}\ntests: [{input: 1}]",
        "checker: flaot\ntests: [{input: 1}]",
        "checker: {kind: lines, abs: 0.1}\ntests: [{input: 1}]",
        "reference: builtin:mase\ntests: [{input: 1}]",
        "input_format: |\n  n:1..5\n  repeat n: x:1..m\ntests: [{input: 1}]",
        "checker: {program: data/1.in}\ntests: [{input: 1}]",
        "interactor: {program: data/1.in, protocol: cms}\ntests: [{input: 1}]",
        "groups: [{name: small}]\ntests: [{input: 1, group: smal}]",
        "groups: [{name: a, points: 5}]\ntests: [{input: 1}]",
        "groups: [{name: a, needs: b}, {name: b, needs: a}]\ntests: [{input: 1, group: [a, b]}]",
        "io: {output: ../x}\ntests: [{input: 1}]",
        "tests: [{random: 3}]",
        "tests: [{generate: data/1.in, count: 3}]",
        "tests: [{generate: python3 gen.py}]",
        "solutions: [{file: data/1.in, expect: OK}]\ntests: [{input: 1}]",
    ];
    let mut messages = String::new();
    for yaml in problems {
        let dir = TestDir::with_problem(yaml);
        dir.write("p/data/1.in", "1");
        dir.write("secret", "");
        let output = dir.ojudge("run p -- cat").assert_exit(2);
        assert_eq!(output.stdout, "");
        messages += &format!("==== {yaml:?}\n{}", output.stderr);
    }
    insta::assert_snapshot!(messages);
}

#[test]
fn a_problem_file_in_latin_1_is_refused_at_the_line() {
    let dir = TestDir::new();
    dir.write("p/problem.yaml", b"tests: []\ntitle: caf\xe9");
    dir.ojudge("show p").assert_exit(2).assert_prints("problem.yaml:2").assert_prints("not UTF-8");
}

#[test]
fn a_problem_file_in_utf16_without_a_bom_is_refused() {
    let dir = TestDir::new();
    let utf16: Vec<u8> = SUM_PROBLEM.encode_utf16().flat_map(u16::to_le_bytes).collect();
    dir.write("p/problem.yaml", utf16);
    dir.ojudge("show p").assert_exit(2).assert_prints("UTF-16 without a BOM");
}

#[test]
fn an_input_file_of_invalid_utf16_is_refused() {
    let dir = TestDir::with_problem("tests: [{input_file: in, output: 1}]");
    dir.write("p/in", b"\xff\xfe1\x00\x00\xd8");
    dir.ojudge("run p -- cat").assert_exit(2).assert_prints("not valid UTF-16");
}

#[track_caller]
fn assert_problem_is_refused(yaml: &str, cause: &str) {
    TestDir::with_problem(yaml).ojudge("show p").assert_exit(2).assert_prints(cause);
}

#[test]
fn deeply_nested_yaml_is_refused() {
    let yaml = format!("tests: {}", "[".repeat(1_000_000));
    assert_problem_is_refused(&yaml, "nested more than 32 deep");
}

#[test]
fn a_huge_problem_file_is_refused() {
    let yaml = format!("title: {}\n{SUM_PROBLEM}", "x".repeat(17 << 20));
    assert_problem_is_refused(&yaml, "larger than 16 MiB");
}

#[test]
fn many_aliases_of_a_long_text_are_refused() {
    let aliases = "  - input: *big\n".repeat(5000);
    let yaml = format!("tests:\n  - input: &big {}\n{aliases}", "x".repeat(80_000));
    assert_problem_is_refused(&yaml, "aliases expanded");
}

#[test]
fn aliases_that_grow_exponentially_are_refused() {
    let mut yaml = String::from("a0: &a0 []\n");
    for layer in 1..30 {
        let below = layer - 1;
        yaml += &format!("a{layer}: &a{layer} [*a{below}, *a{below}, *a{below}]\n");
    }
    assert_problem_is_refused(&yaml, "aliases expanded");
}

#[test]
fn an_alias_that_contains_itself_is_refused() {
    assert_problem_is_refused("tests: &all [*all]", "alias");
}

#[test]
fn a_link_is_followed_only_inside_the_problems_folder() {
    let dir = TestDir::with_problem("tests: [{input_file: link, output: 1}]");
    dir.write("secret", "1");
    dir.write("p/inside", "1");
    symlink("../secret", dir.path("p/link")).unwrap();
    dir.ojudge("run p -- cat").assert_exit(2).assert_prints("outside the problem's folder");

    std::fs::remove_file(dir.path("p/link")).unwrap();
    symlink("inside", dir.path("p/link")).unwrap();
    dir.ojudge("run p -- cat").assert_exit(0);
}

#[test]
fn bad_usage_is_explained_in_text_and_in_json() {
    let dir = TestDir::with_problem(SUM_PROBLEM);
    dir.write("a.sh", SUM_SH);
    dir.write("notes.txt", "hello");
    for (arguments, cause) in [
        ("run p missing.cpp", "cannot open missing.cpp"),
        ("run p notes.txt", "--language"),
        ("run p a.sh --language cobol", "unknown language `cobol`"),
        ("run p -- no-such-command", "cannot find the command"),
        ("run a.sh p", "PROBLEM comes first"),
        ("run p a.sh --test 7", "no test of p matches `7`"),
        ("run p a.sh --samples", "no samples"),
        ("run p a.sh --time soon", "not a duration"),
        ("run p a.sh -j0", "--jobs"),
        ("run p a.sh --live", "no reference"),
        ("run mase a.sh", "did you mean `maze`?"),
        ("verify --problems nowhere", "cannot read the folder nowhere"),
        ("check p --input - --output -", "only one"),
        ("check p --input missing --output a.sh", "cannot read missing"),
    ] {
        let output = dir.ojudge(arguments).assert_exit(2).assert_prints(cause);
        assert_eq!(output.stdout, "");
        let document = dir.ojudge(&format!("--json {arguments}")).assert_exit(2).json_error();
        assert!(text(&document["error"]).contains(cause), "{document}");
    }
}

#[test]
fn common_mistakes_get_advice() {
    let dir = TestDir::with_problem(SUM_PROBLEM);
    dir.write(
        "primes/problem.yaml",
        format!("{SUM_PROBLEM}\nlanguages: {{py: {{time_factor: 3}}}}"),
    );
    for (arguments, advice) in [
        ("run p python3 a.py", "put `--` before a command"),
        ("run p -j0 -- true", "at least 1"),
        ("verify", "no problem in this folder"),
        ("show primse", "`primes`"),
        ("verify primes", "problem.yaml:2:"),
    ] {
        dir.ojudge(arguments).assert_exit(2).assert_prints(advice);
    }
}
