//! When several files could be the program, they are run to choose one, and a guess is marked.

use serde_json::Value;

use crate::support::*;

const WITH_A_SAMPLE: &str =
    "tests: [{input: 1 2, output: 3, sample: true}, {input: 20 22, output: 42}]";
const WITHOUT_SAMPLES: &str = "tests: [{input: 1 2, output: 3}, {input: 20 22, output: 42}]";
const RIGHT: &str = "read a b; echo $((a + b))";
const WRONG: &str = "read a b; echo 0";
const RIGHT_ON_THE_SAMPLE: &str = "read a b; echo 3";

/// Grades Ann's `files`, given by name and text, on the problem `p`. Returns her result.
fn grade(problem: &str, files: &[(&str, &str)]) -> Value {
    let dir = TestDir::with_problem(problem);
    for (name, text) in files {
        dir.write(&format!("in/ann/{name}"), text);
    }
    dir.write("in/bob/p.sh", RIGHT);
    let report = dir.ojudge("grade p --submissions in --out out --json").assert_exit(0).json();
    report["contestants"][0]["results"][0].clone()
}

#[track_caller]
fn assert_certain(result: &Value, file: &str, verdict: &str) {
    assert_eq!((text(&result["file"]), text(&result["verdict"])), (file, verdict));
    assert_null(result, "review");
}

#[track_caller]
fn assert_doubtful(result: &Value, file: &str, reason: &str) {
    assert_eq!(result["file"], file);
    assert!(text(&result["review"]).contains(reason), "{result:#}");
}

#[test]
fn the_program_that_passes_the_samples_is_judged() {
    let result = grade(WITH_A_SAMPLE, &[("task1.sh", RIGHT), ("task2.sh", WRONG)]);
    assert_certain(&result, "ann/task1.sh", "AC");
}

#[test]
fn numbers_after_a_hyphen_do_not_make_one_file_a_copy_of_another() {
    let result = grade(WITH_A_SAMPLE, &[("task-1.sh", RIGHT), ("task-2.sh", WRONG)]);
    assert_certain(&result, "ann/task-1.sh", "AC");
}

#[test]
fn the_hidden_tests_never_choose() {
    let result = grade(WITH_A_SAMPLE, &[("a.sh", RIGHT_ON_THE_SAMPLE), ("b.sh", RIGHT)]);
    assert_doubtful(&result, "ann/a.sh", "the first of those that pass the samples");
}

#[test]
fn without_samples_a_tie_is_marked_for_review() {
    let result = grade(WITHOUT_SAMPLES, &[("a.sh", WRONG), ("b.sh", RIGHT)]);
    assert_doubtful(&result, "ann/a.sh", "alphabetical");
}

#[test]
fn the_file_with_the_problems_name_is_not_rescued_by_another_but_is_marked() {
    let result = grade(WITH_A_SAMPLE, &[("p.sh", WRONG), ("brute.sh", RIGHT)]);
    assert_doubtful(&result, "ann/p.sh", "another file passes more samples");
}

#[test]
fn an_earlier_copy_is_not_judged_even_if_it_is_right() {
    let result = grade(WITH_A_SAMPLE, &[("a.sh", RIGHT), ("a (2).sh", "echo 0")]);
    assert_certain(&result, "ann/a (2).sh", "WA");
}

#[test]
fn a_template_that_ignores_its_input_loses_whatever_its_name() {
    let files = [("main.sh", "echo Welcome"), ("work.sh", RIGHT)];
    assert_certain(&grade(WITH_A_SAMPLE, &files), "ann/work.sh", "AC");
    assert_doubtful(&grade(WITHOUT_SAMPLES, &files), "ann/work.sh", "reads no input");
}

#[test]
fn a_greeting_is_the_solution_to_a_problem_without_input() {
    let problem = r#"tests: [{input: "", output: "Hello, World!"}]"#;
    let result =
        grade(problem, &[("main.sh", "echo Hello, World!"), ("scratch.sh", "read a; echo 2")]);
    assert_certain(&result, "ann/main.sh", "AC");
}

#[test]
fn a_unit_test_is_chosen_by_neither_run_nor_grade() {
    needs!("python3");
    let files = [
        ("adder.py", "print(sum(map(int, input().split())))"),
        ("test_adder.py", "import unittest\nif __name__ == '__main__':\n  unittest.main()"),
    ];
    assert_certain(&grade(WITHOUT_SAMPLES, &files), "ann/adder.py", "AC");
    let dir = TestDir::with_problem(WITHOUT_SAMPLES);
    dir.write_files("work", &files.map(|(name, text)| format!("{name}: {text}")));
    dir.ojudge("run p work").assert_exit(0);
}

#[test]
fn run_refuses_a_tie_that_the_samples_cannot_break() {
    let dir = TestDir::with_problem(WITH_A_SAMPLE);
    dir.write_files("work", &[format!("a.sh: {WRONG}"), format!("b.sh: {WRONG}")]);
    dir.ojudge("run p work").assert_exit(2).assert_prints("cannot tell whether a.sh or b.sh");
}

#[test]
fn a_missing_toolchain_matters_only_if_its_program_could_have_won() {
    needs!("python3");
    let dir = TestDir::with_problem(WITH_A_SAMPLE);
    dir.write_languages_yaml("languages: {javascript: {tools: [no-such-tool]}}");
    dir.write_files("work", &["a.js: ", "b.py: print(sum(map(int, input().split())))"]);
    dir.ojudge("run p work").assert_exit(0);
    dir.write("work/b.py", "print(input())");
    dir.ojudge("run p work").assert_exit(3).assert_prints("needs no-such-tool");
}

#[test]
fn a_name_that_is_weak_evidence_is_marked_if_another_file_does_as_well() {
    for (name, rival) in [
        ("p_old.sh", "hw1.sh"),
        ("old/p.sh", "main.sh"),
        ("p.sh", "p_final.sh"),
        ("p.sh", "final/p.sh"),
    ] {
        let result = grade(WITH_A_SAMPLE, &[(name, RIGHT_ON_THE_SAMPLE), (rival, RIGHT)]);
        assert_doubtful(&result, &format!("ann/{name}"), rival);
    }
}

#[test]
fn a_file_that_loses_only_by_crashing_is_marked() {
    let result = grade(WITHOUT_SAMPLES, &[("hw.sh", "exit 1"), ("other.sh", RIGHT)]);
    assert_doubtful(&result, "ann/other.sh", "crashes");
}

#[test]
fn a_choice_is_marked_if_equal_candidates_were_not_tried() {
    let names: Vec<String> = (1..=9).map(|number| format!("ex{number}.sh")).collect();
    let mut files: Vec<(&str, &str)> = names.iter().map(|name| (name.as_str(), WRONG)).collect();
    files[4].1 = RIGHT_ON_THE_SAMPLE;
    assert_doubtful(&grade(WITH_A_SAMPLE, &files), "ann/ex5.sh", "too many candidates");
}

#[test]
fn a_template_loses_to_a_program_that_uses_named_files_or_its_own_data() {
    let with_io = format!("{WITHOUT_SAMPLES}\nio: {{input: a.in, output: a.out}}");
    let uses_io = format!("exec <a.in >a.out; {RIGHT}");
    let uses_data = format!("set -e; read zero <zero.txt; {RIGHT}");
    for (problem, work) in [(with_io.as_str(), uses_io), (WITHOUT_SAMPLES, uses_data)] {
        let files = [("main.sh", "echo Welcome"), ("work.sh", &work), ("zero.txt", "0\n")];
        let result = grade(problem, &files);
        assert_eq!((text(&result["file"]), text(&result["verdict"])), ("ann/work.sh", "AC"));
    }
}

#[test]
fn a_late_library_does_not_replace_the_solution() {
    let dir = TestDir::with_problem(WITH_A_SAMPLE);
    dir.write_files(
        "in",
        &[&format!("ann/p.sh: {RIGHT}"), "late/ann/utils.sh: f() { :; }", "bob/p.sh: "],
    );
    dir.ojudge("grade p --submissions in --out out").assert_exit(0);
    assert_eq!(dir.gradebook()[1], "ann,100,AC,100");
}
