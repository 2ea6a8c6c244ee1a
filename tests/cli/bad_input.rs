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
    let message = |yaml: &str| {
        let desk = Desk::with_problem(yaml);
        let ran =
            desk.write("p/data/1.in", "1").write("secret", "").ojudge("run p -- cat").exits(2);
        assert_eq!(ran.stdout, "");
        format!("==== {yaml:?}\n{}", ran.stderr)
    };
    insta::assert_snapshot!(problems.map(message).concat());
}

#[test]
fn other_encodings_are_named() {
    let desk = Desk::new();
    desk.write("p/problem.yaml", b"tests: []\ntitle: caf\xe9")
        .ojudge("show p")
        .exits(2)
        .says("problem.yaml:2")
        .says("not UTF-8");
    let unmarked: Vec<u8> = SUM.encode_utf16().flat_map(u16::to_le_bytes).collect();
    desk.write("p/problem.yaml", unmarked).ojudge("show p").exits(2).says("UTF-16 without a BOM");
    desk.write("p/problem.yaml", "tests: [{input_file: in, output: 1}]")
        .write("p/in", b"\xff\xfe1\x00\x00\xd8");
    desk.ojudge("run p -- cat").exits(2).says("not valid UTF-16");
}

#[test]
fn huge_and_deep_files_are_refused() {
    let refuses = |yaml: String, cause: &str| {
        _ = Desk::with_problem(&yaml).ojudge("show p").exits(2).says(cause)
    };
    refuses(format!("tests: {}", "[".repeat(1_000_000)), "nested more than 32 deep");
    refuses(format!("title: {}\n{SUM}", "x".repeat(17 << 20)), "larger than 16 MiB");
    let aliases = "  - input: *big\n".repeat(5000);
    refuses(
        format!("tests:\n  - input: &big {}\n{aliases}", "x".repeat(80_000)),
        "aliases expanded",
    );
    let layers: String = (1..30)
        .map(|layer| format!("a{layer}: &a{layer} [*a{0}, *a{0}, *a{0}]\n", layer - 1))
        .collect();
    refuses(format!("a0: &a0 []\n{layers}"), "aliases expanded");
    refuses("tests: &all [*all]".into(), "alias");
}

#[test]
fn links_may_not_leave_the_folder() {
    let desk = Desk::with_problem("tests: [{input_file: link, output: 1}]");
    desk.write("secret", "1").write("p/inside", "1");
    symlink("../secret", desk.path("p/link")).unwrap();
    desk.ojudge("run p -- cat").exits(2).says("outside the problem's folder");
    std::fs::remove_file(desk.path("p/link")).unwrap();
    symlink("inside", desk.path("p/link")).unwrap();
    desk.ojudge("run p -- cat").exits(0);
}

#[test]
fn bad_usage_is_explained() {
    let desk = Desk::with_problem(SUM);
    desk.write("a.sh", SUM_SH).write("notes.txt", "hello");
    for (line, cause) in [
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
        assert_eq!(desk.ojudge(line).exits(2).says(cause).stdout, "");
        let document = desk.ojudge(&format!("--json {line}")).exits(2).json();
        assert!(document["error"].as_str().unwrap().contains(cause), "{document}");
    }
}
