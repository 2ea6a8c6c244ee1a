//! Problems as people type and save them.

use crate::support::*;

/// Checks byte for byte what reaches the program from the one test in `yaml`.
#[track_caller]
fn assert_input(yaml: &str, expected: &str) {
    let desk =
        Desk::with_problem(&format!("binary: false\nchecker: exact\nreference: r.sh\n{yaml}"));
    let octal: String = expected.bytes().map(|byte| format!("\\{byte:03o}")).collect();
    desk.write("p/r.sh", format!("#!/bin/sh\nprintf '{octal}'")).ojudge("run p -- cat").exits(0);
}

#[test]
fn test_text_is_the_scalar_as_typed() {
    for text in [
        "007",
        "1.10",
        "1e3",
        "no",
        "YES",
        "null",
        "~",
        "123",
        "0x1F",
        "1_000",
        "a#b",
        "2026-01-01",
    ] {
        assert_input(&format!("tests:\n  - input: {text}"), &format!("{text}\n"));
        let desk = Desk::with_problem(&format!(
            "checker: exact\ntests: [{{name: {text}, input: x, output: {text}}}]"
        ));
        let report = desk.ojudge(&format!("run p --json -- echo '{text}'")).exits(0).json();
        assert_eq!(report["tests"][0]["name"], text);
    }
}

#[test]
fn inline_text_ends_in_one_newline_unless_it_is_empty() {
    assert_input("tests:\n  - input: |\n      5\n", "5\n");
    assert_input("tests:\n  - input: |-\n      5\n", "5\n");
    assert_input("tests:\n  - input: |\n      #..#\n      .. #\n", "#..#\n.. #\n");
    assert_input("tests:\n  - input: \"a\\r\\nb\"", "a\nb\n");
    assert_input("tests:\n  - input: 5 # a comment\n#- input: 6\n", "5\n");
    assert_input("tests:\n  - input: ''", "");
    assert_input("tests:\n  - input:\n", "");
}

#[test]
fn text_that_yaml_would_mangle_is_refused() {
    for test in [
        "input: #..#",
        "input: ..# #..",
        "input: . . #",
        "input: 1\n      2",
        "input:\n      #.\n      ##",
        "input:\n      .#\n      #.",
        "input:\n      #.\n      ..",
        "input: [1, 2]",
        "input: !x 5",
        "input: &&",
        "input: &a",
        "input: &a b",
        "input: *..*",
        "input: x\n    output: 1\n      2",
    ] {
        Desk::with_problem(&format!("tests:\n  - {test}\n"))
            .ojudge("show p")
            .exits(2)
            .says("problem.yaml:")
            .says("`|`");
    }
}

fn saved_on_windows(text: &str) -> [Vec<u8>; 4] {
    let crlf = text.replace('\n', "\r\n");
    let marked = format!("\u{feff}{crlf}");
    let utf16 = |bytes: fn(u16) -> [u8; 2]| marked.encode_utf16().flat_map(bytes).collect();
    [utf16(u16::to_le_bytes), utf16(u16::to_be_bytes), crlf.into_bytes(), marked.into_bytes()]
}

#[test]
fn files_saved_on_windows_give_the_same_result() {
    let yaml = "checker: exact\ntests:\n  - input: |\n      é\n      b\n    output_file: data\\clean\n  - {input_file: data/saved, output: \"é\\nb\"}\n  - {input_file: data/clean, output_file: data/saved}\n";
    for (problem, data) in saved_on_windows(yaml).into_iter().zip(saved_on_windows("é\nb\n")) {
        let desk = Desk::new();
        desk.write("p/problem.yaml", problem)
            .write("p/data/saved", data)
            .write("p/data/clean", "é\nb\n");
        desk.ojudge("run p -- cat").exits(0).says("3 of 3");
        desk.ojudge("check p --checker lines --input p/data/saved --output p/data/saved").exits(0);
    }
}

#[test]
fn binary_keeps_the_bytes() {
    for (binary, length) in [("true", 7), ("false", 3)] {
        let desk = Desk::with_problem(&format!(
            "binary: {binary}\ntests: [{{input_file: in, output: {length}}}]"
        ));
        desk.write("p/in", "\u{feff}ab\r\n").ojudge("run p -- wc -c").exits(0);
    }
}

#[test]
fn files_run_in_natural_order_with_the_answers_beside_them() {
    let desk = Desk::with_problem("tests: [{files: data/*.in}]");
    for (name, answer) in [("10", "out"), ("2", "ans"), ("1", "OUT")] {
        desk.write(&format!("p/data/{name}.in"), name)
            .write(&format!("p/data/{name}.{answer}"), name);
    }
    desk.write("p/data/2.out", "stale").write("p/data/._1.in", "litter");
    assert_eq!(
        column(&desk.ojudge("run p --json -- cat").exits(0).json()["tests"], "name"),
        "1 2 10"
    );
    desk.write("p/data/3.in", "3")
        .ojudge("run p -- cat")
        .exits(2)
        .says("test 3 of p has no answer");
}

#[test]
fn files_of_one_name_are_told_apart_by_their_folders() {
    let desk = Desk::with_problem("tests: [{input: x}, {files: '*/*.in'}]");
    desk.write("p/a/1.in", "").write("p/b/1.in", "").write("p/b/2.in", "");
    assert_eq!(column(&desk.ojudge("show p --json").json()["tests"], "name"), "1 a/1 b/1 2");
}

#[test]
fn regressions_count_for_the_verdict_but_carry_no_points() {
    let desk = Desk::with_problem(SUM);
    desk.write("p/regressions/big.in", "2 2").write("p/regressions/big.out", "4");
    let report = desk.ojudge("run p --json -- echo 3").exits(1).json();
    assert_eq!(
        (column(&report["tests"], "name"), &report["score"]),
        ("1 regressions/big".into(), &100.into())
    );
}

#[test]
fn checker_settings_reach_the_checker() {
    for (checker, output, code) in [
        ("Tokens", "A 100.0", 0),
        ("LINES", "A 100.0", 1),
        ("{kind: tokens, ignore_case: yes}", "a 100.0", 0),
        ("float", "A 100.00009", 0),
        ("{kind: float, abs: 1e-6}", "A 100.00009", 1),
        ("{kind: float, rel: 0.1, ignore_case: true}", "a 91", 0),
        ("unordered-lines", "100.0\\\\nA", 0),
    ] {
        let tests = r#"tests: [{input: x, output: "A\n100.0"}]"#;
        let command = format!("-- printf \"{output}\"");
        Desk::with_problem(&format!("checker: {checker}\n{tests}"))
            .ojudge(&format!("run p {command}"))
            .exits(code);
        Desk::with_problem(tests)
            .ojudge(&format!("run p --checker '{checker}' {command}"))
            .exits(code);
    }
}

#[test]
fn a_tolerance_without_its_minus_sign_is_noticed() {
    let with = |checker: &str| {
        Desk::with_problem(&format!("checker: {checker}\n{SUM}")).ojudge("run p -- echo 3")
    };
    with("{kind: float, abs: 1e6}").exits(0).says("warning").says("minus sign");
    with("{kind: float, rel: 1e6}").exits(2).says("minus sign");
}

#[test]
fn answers_under_other_naming_habits_are_found_and_are_not_inputs() {
    let desk = Desk::with_problem("reference: builtin:maze\ntests: [{files: data/*}]");
    for (input, answer) in [("t.1", "t.1.a"), ("2.in", "2.in.out"), ("input3.txt", "output3.txt")] {
        desk.write(&format!("p/data/{input}"), input).write(&format!("p/data/{answer}"), input);
    }
    assert_eq!(
        column(&desk.ojudge("run p --json -- cat").exits(0).json()["tests"], "name"),
        "2 input3 t.1"
    );
}

#[test]
fn a_bare_output_beside_a_reference_is_questioned() {
    Desk::with_problem("reference: builtin:maze\ntests:\n  - input: 1\n    output:\n")
        .ojudge("show p")
        .says("means an empty answer");
}

#[test]
fn lines_that_yaml_is_told_to_join_get_a_warning() {
    for (text, warns) in [
        (">\n    1\n    2", true),
        ("\"1\n    2\"", true),
        (">\n    1 2", false),
        ("|\n    1\n    2", false),
        ("\"1\\n2\"", false),
    ] {
        let desk = Desk::with_problem(&format!("tests:\n- output: 3\n  input: {text}\n"));
        assert_eq!(
            desk.ojudge("run p -- echo 3").exits(0).stderr.contains("joins these lines"),
            warns,
            "{text}"
        );
    }
}

#[test]
fn regressions_carry_no_points_and_may_have_a_readme() {
    let desk = Desk::with_problem(SUM);
    desk.lay_out("loose", &["1.in: 1 2", "1.out: 3"]);
    for folder in ["p", "loose"] {
        desk.lay_out(
            &format!("{folder}/regressions"),
            &["a.in: 2 2", "a.ans: 4", "README.txt: notes"],
        );
        let report = desk.ojudge(&format!("run {folder} --json -- echo 3")).exits(1).json();
        assert_eq!(
            (column(&report["tests"], "verdict"), &report["score"]),
            ("AC WA".into(), &100.into())
        );
    }
}
