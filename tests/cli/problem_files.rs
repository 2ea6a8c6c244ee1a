//! How `problem.yaml` and its test files are read, as people really type and save them.

use crate::support::*;

/// Asserts, byte for byte, which input a program gets from the only test in `yaml`.
#[track_caller]
fn assert_input_is(yaml: &str, expected: &str) {
    let dir =
        TestDir::with_problem(&format!("binary: false\nchecker: exact\nreference: r.sh\n{yaml}"));
    // The reference prints the expected bytes, and the submission copies its input.
    let octal: String = expected.bytes().map(|byte| format!("\\{byte:03o}")).collect();
    dir.write("p/r.sh", format!("#!/bin/sh\nprintf '{octal}'"));
    dir.ojudge("run p -- cat").assert_exit(0);
}

#[test]
fn an_input_output_or_name_is_the_text_as_typed_and_not_a_yaml_value() {
    for typed in [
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
        assert_input_is(&format!("tests:\n  - input: {typed}"), &format!("{typed}\n"));
        let dir = TestDir::with_problem(&format!(
            "checker: exact\ntests: [{{name: {typed}, input: x, output: {typed}}}]"
        ));
        let report = dir.ojudge(&format!("run p --json -- echo '{typed}'")).assert_exit(0).json();
        assert_eq!(report["tests"][0]["name"], typed);
    }
}

#[test]
fn inline_text_ends_in_one_newline_unless_it_is_empty() {
    assert_input_is("tests:\n  - input: |\n      5\n", "5\n");
    assert_input_is("tests:\n  - input: |-\n      5\n", "5\n");
    assert_input_is("tests:\n  - input: |\n      #..#\n      .. #\n", "#..#\n.. #\n");
    assert_input_is("tests:\n  - input: \"a\\r\\nb\"", "a\nb\n");
    assert_input_is("tests:\n  - input: 5 # a comment\n#- input: 6\n", "5\n");
    assert_input_is("tests:\n  - input: ''", "");
    assert_input_is("tests:\n  - input:\n", "");
}

#[test]
fn text_that_yaml_would_change_is_refused() {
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
        TestDir::with_problem(&format!("tests:\n  - {test}\n"))
            .ojudge("show p")
            .assert_exit(2)
            .assert_prints("problem.yaml:")
            .assert_prints("`|`");
    }
}

#[test]
fn lines_that_yaml_is_told_to_join_get_a_warning() {
    for (input, gets_warning) in [
        (">\n    1\n    2", true),
        ("\"1\n    2\"", true),
        (">\n    1 2", false),
        ("|\n    1\n    2", false),
        ("\"1\\n2\"", false),
    ] {
        let dir = TestDir::with_problem(&format!("tests:\n- output: 3\n  input: {input}\n"));
        let output = dir.ojudge("run p -- echo 3").assert_exit(0);
        assert_eq!(output.stderr.contains("joins these lines"), gets_warning, "{input}");
    }
}

#[test]
fn an_empty_output_key_beside_a_reference_gets_a_warning() {
    TestDir::with_problem("reference: builtin:maze\ntests:\n  - input: 1\n    output:\n")
        .ojudge("show p")
        .assert_exit(0)
        .assert_prints("means an empty answer");
}

/// Returns `text` with CRLF line ends, in each encoding that editors on Windows offer.
fn saved_on_windows(text: &str) -> [Vec<u8>; 4] {
    let crlf = text.replace('\n', "\r\n");
    let with_bom = format!("\u{feff}{crlf}");
    let utf16_le = with_bom.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let utf16_be = with_bom.encode_utf16().flat_map(u16::to_be_bytes).collect();
    [utf16_le, utf16_be, crlf.into_bytes(), with_bom.into_bytes()]
}

#[test]
fn files_saved_on_windows_give_the_same_result() {
    let yaml = "checker: exact\ntests:\n  - input: |\n      é\n      b\n    output_file: data\\clean\n  - {input_file: data/saved, output: \"é\\nb\"}\n  - {input_file: data/clean, output_file: data/saved}\n";
    for (problem, data) in saved_on_windows(yaml).into_iter().zip(saved_on_windows("é\nb\n")) {
        let dir = TestDir::new();
        dir.write("p/problem.yaml", problem);
        dir.write("p/data/saved", data);
        dir.write("p/data/clean", "é\nb\n");
        dir.ojudge("run p -- cat").assert_exit(0).assert_prints("3 of 3");
        dir.ojudge("check p --checker lines --input p/data/saved --output p/data/saved")
            .assert_exit(0);
    }
}

#[test]
fn only_a_binary_problem_keeps_a_bom_and_crlf() {
    for (binary, length) in [("true", 7), ("false", 3)] {
        let dir = TestDir::with_problem(&format!(
            "binary: {binary}\ntests: [{{input_file: in, output: {length}}}]"
        ));
        dir.write("p/in", "\u{feff}ab\r\n");
        dir.ojudge("run p -- wc -c").assert_exit(0);
    }
}

/// Returns a folder whose problem takes its three tests from files, among some that it must ignore.
/// Each answer equals its input.
fn problem_with_test_files() -> TestDir {
    let dir = TestDir::with_problem("tests: [{files: data/*.in}]");
    for (name, answer_extension) in [("10", "out"), ("2", "ans"), ("1", "OUT")] {
        dir.write(&format!("p/data/{name}.in"), name);
        dir.write(&format!("p/data/{name}.{answer_extension}"), name);
    }
    dir.write("p/data/2.out", "stale");
    dir.write("p/data/._1.in", "litter");
    dir
}

#[test]
fn test_files_run_in_natural_order_with_the_answers_beside_them() {
    let report = problem_with_test_files().ojudge("run p --json -- cat").assert_exit(0).json();
    assert_eq!(column(&report["tests"], "name"), "1 2 10");
}

#[test]
fn a_test_file_without_an_answer_is_refused() {
    let dir = problem_with_test_files();
    dir.write("p/data/3.in", "3");
    dir.ojudge("run p -- cat").assert_exit(2).assert_prints("test 3 of p has no answer");
}

#[test]
fn test_files_with_the_same_name_are_told_apart_by_their_folders() {
    let dir =
        TestDir::with_problem("reference: builtin:maze\ntests: [{input: x}, {files: '*/*.in'}]");
    dir.write_files("p", &["a/1.in: ", "b/1.in: ", "b/2.in: "]);
    let report = dir.ojudge("show p --json").assert_exit(0).json();
    assert_eq!(column(&report["tests"], "name"), "1 a/1 b/1 2");
}

#[test]
fn answer_files_that_match_the_pattern_are_not_taken_for_inputs() {
    let dir = TestDir::with_problem("reference: builtin:maze\ntests: [{files: data/*}]");
    for (input, answer) in [("t.1", "t.1.a"), ("2.in", "2.in.out"), ("input3.txt", "output3.txt")] {
        dir.write(&format!("p/data/{input}"), input);
        dir.write(&format!("p/data/{answer}"), input);
    }
    let report = dir.ojudge("run p --json -- cat").assert_exit(0).json();
    assert_eq!(column(&report["tests"], "name"), "2 input3 t.1");
}

#[test]
fn regressions_count_for_the_verdict_but_carry_no_points() {
    let dir = TestDir::with_problem(SUM_PROBLEM);
    dir.write_files("p/regressions", &["big.in: 2 2", "big.out: 4"]);
    let report = dir.ojudge("run p --json -- echo 3").assert_exit(1).json();
    assert_eq!(column(&report["tests"], "name"), "1 regressions/big");
    assert_eq!(report["score"], 100);
}

#[test]
fn a_readme_among_the_regressions_is_not_a_test() {
    let dir = TestDir::with_problem(SUM_PROBLEM);
    dir.write_files("loose", &["1.in: 1 2", "1.out: 3"]);
    for problem in ["p", "loose"] {
        let files = ["a.in: 2 2", "a.ans: 4", "README.txt: notes"];
        dir.write_files(&format!("{problem}/regressions"), &files);
        let report = dir.ojudge(&format!("run {problem} --json -- echo 3")).assert_exit(1).json();
        assert_eq!(column(&report["tests"], "verdict"), "AC WA");
        assert_eq!(report["score"], 100);
    }
}

#[test]
fn checker_settings_mean_the_same_in_the_problem_and_in_the_flag() {
    for (checker, output, exit_code) in [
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
        TestDir::with_problem(&format!("checker: {checker}\n{tests}"))
            .ojudge(&format!("run p {command}"))
            .assert_exit(exit_code);
        TestDir::with_problem(tests)
            .ojudge(&format!("run p --checker '{checker}' {command}"))
            .assert_exit(exit_code);
    }
}

#[test]
fn an_absolute_tolerance_without_its_minus_sign_gets_a_warning() {
    TestDir::with_problem(&format!("checker: {{kind: float, abs: 1e6}}\n{SUM_PROBLEM}"))
        .ojudge("run p -- echo 3")
        .assert_exit(0)
        .assert_prints("warning")
        .assert_prints("minus sign");
}

#[test]
fn a_relative_tolerance_without_its_minus_sign_is_refused() {
    TestDir::with_problem(&format!("checker: {{kind: float, rel: 1e6}}\n{SUM_PROBLEM}"))
        .ojudge("run p -- echo 3")
        .assert_exit(2)
        .assert_prints("minus sign");
}

#[test]
fn show_refuses_what_run_refuses() {
    for (yaml, code, message) in [
        ("tests: [{input: 1}]", 2, "has no answer"),
        ("languages: {pyton: {time_factor: 2}}\ntests: [{input: 1, output: 1}]", 2, "pyton"),
        ("tests: [{generate: fails.sh, output: 1}]", 3, "generator"),
    ] {
        let dir = TestDir::with_problem(yaml);
        dir.write("p/fails.sh", "#!/bin/sh\nexit 1");
        let run = dir.ojudge("run p -- true").assert_exit(code).assert_prints(message);
        assert_eq!(dir.ojudge("show p").assert_exit(code).stderr, run.stderr);
    }
}

#[test]
fn an_alias_of_a_random_entry_draws_other_inputs_and_leaves_the_rest_alone() {
    let inputs = |entries: &str| -> Vec<String> {
        let yaml = format!("reference: r.sh\ninput_format: n:1..1e18\ntests: [{entries}]");
        let dir = TestDir::with_problem(&yaml);
        dir.write("p/r.sh", "#!/bin/sh\ncat");
        let report = dir.ojudge("show p --json").assert_exit(0).json();
        list(&report["tests"]).iter().map(|test| text(&test["input"]).to_owned()).collect()
    };
    let entry = "{random: 20, sample: true}";
    let plain = inputs(&format!("{entry}, {entry}"));
    let aliased = inputs(&format!("&a {entry}, *a, *a, {entry}"));
    let [first, second, third, last] = [0, 20, 40, 60].map(|start| &aliased[start..start + 20]);
    assert_eq!([first, last].concat(), plain);
    assert!(second != first && second != last && second != third, "{aliased:?}");
}
