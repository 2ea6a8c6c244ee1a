//! A program that works with its author's toolchain works here, or the message says what to do.

use crate::support::*;

const SUM_PY: &str = "print(sum(map(int, input().split())))";

#[test]
fn cpp_that_needs_an_older_standard_is_built_with_it_unless_the_problem_sets_flags() {
    needs!("g++");
    let dir = TestDir::with_problem(SUM_PROBLEM);
    dir.write(
        "a.cpp",
        "#include <cstdio>\nint requires = 3;\nint main() { printf(\"%d\", requires); }",
    );
    dir.ojudge("run p a.cpp").assert_exit(0).assert_prints("built with -std=gnu++17");
    dir.write("p/problem.yaml", format!("{SUM_PROBLEM}\nlanguages: {{cpp: {{flags: [-DX]}}}}"));
    assert_verdict(&dir.ojudge("run p a.cpp --json").run_report(), "CE");
}

#[test]
fn old_c_with_a_variable_in_two_sources_is_built() {
    needs!("gcc");
    let dir = TestDir::with_problem(SUM_PROBLEM);
    dir.write_files(
        "work",
        &["main.c: int n; main() { set(); printf(\"%d\", n); }", "set.c: int n; set() { n = 3; }"],
    );
    dir.ojudge("run p work").assert_exit(0).assert_prints("-fcommon");
}

#[test]
fn the_edition_in_cargo_toml_is_obeyed() {
    let dir = TestDir::with_problem(SUM_PROBLEM);
    // This compiles in both editions, and from 2021 on it iterates over values and not references.
    let main = "fn main() { let first = [0u8].into_iter().next().unwrap(); \
                println!(\"{}\", if std::mem::size_of_val(&first) == 1 { 0 } else { 3 }); }";
    dir.write("work/src/main.rs", main);
    dir.write("work/Cargo.toml", "\u{feff}[package]\r\nname = 'a'\r\nedition = '2018' # old\r\n");
    dir.ojudge("run p work").assert_exit(0);
    dir.edit("work/Cargo.toml", "2018", "2024");
    dir.ojudge("run p work").assert_exit(1);
}

#[test]
fn online_judge_is_defined_for_rust_and_a_flag_can_set_the_edition() {
    let dir = TestDir::with_problem(SUM_PROBLEM);
    dir.write("a.rs", "#[cfg(ONLINE_JUDGE)] fn main() { let dyn = 3; println!(\"{}\", dyn); }");
    dir.ojudge("run p a.rs --flags --edition=2015").assert_exit(0);
}

#[test]
fn flags_reach_the_compiler_and_a_wrong_flag_is_no_compile_error() {
    needs!("gcc");
    let dir = TestDir::with_problem(SUM_PROBLEM);
    dir.write("a.c", c_program("", "printf(\"%d\", N);"));
    dir.ojudge("run p a.c --flags \"-DN='1 + 2'\"").assert_exit(0);
    dir.ojudge("run p a.c --flags -DN=4").assert_exit(1);
    dir.ojudge("run p a.c --flags '-DN=3 --nonsense'")
        .assert_exit(3)
        .assert_prints("check that the flags");
}

#[test]
fn flags_for_a_language_without_a_compiler_are_warned_of() {
    let dir =
        TestDir::with_problem(&format!("{SUM_PROBLEM}\nlanguages: {{python: {{flags: -O}}}}"));
    dir.write("a.sh", SUM_SH);
    let output = dir.ojudge("run p a.sh --flags -O3").assert_exit(0);
    output
        .assert_prints("`flags` of `python` has no effect")
        .assert_prints("--flags has no effect on a.sh");
}

#[test]
fn python_converts_numbers_of_any_length() {
    needs!("python3");
    let dir = TestDir::with_problem(SUM_PROBLEM);
    assert_verdict(&dir.judge("a.py", "print(str(3 * 10 ** 5000)[0])"), "AC");
}

#[test]
fn a_folder_can_open_its_data_files_from_the_top_or_from_the_main_file() {
    needs!("python3");
    let dir = TestDir::with_problem(SUM_PROBLEM);
    let main = "src/main.py: print(int(open('one.txt').read()) + int(open('data/two.txt').read()))";
    dir.write_files("work", &[main, "src/one.txt: 1", "data/two.txt: 2"]);
    dir.ojudge("run p work").assert_exit(0);
}

#[test]
fn a_script_can_open_the_files_beside_it() {
    let dir = TestDir::with_problem(SUM_PROBLEM);
    dir.write_files("work", &["main.sh: . ./numbers.sh; echo $N", "numbers.sh: N=3"]);
    dir.ojudge("run p work").assert_exit(0);
}

#[test]
fn a_leftover_input_file_does_not_cost_a_program_that_falls_back_on_stdin() {
    needs!("python3");
    let dir = TestDir::with_problem(SUM_PROBLEM);
    let main = format!(
        "main.py: import os, sys\nif os.path.exists('input.txt'): sys.stdin = open('input.txt')\n{SUM_PY}"
    );
    dir.write_files("work", &[&main, "input.txt: 5 5"]);
    dir.ojudge("run p work").assert_exit(0);
}

#[test]
fn a_leftover_output_file_is_not_taken_for_the_output() {
    needs!("python3");
    let dir = TestDir::with_problem(SUM_PROBLEM);
    dir.write_files("work", &["main.py: pass", "sum.out: 3"]);
    dir.ojudge("run p work --io sum").assert_exit(1).assert_prints("there is no file sum.out");
}

/// Returns `text` in GBK.
fn gbk(text: &str) -> Vec<u8> {
    encoding_rs::GBK.encode(text).0.into_owned()
}

#[test]
fn python_that_is_not_utf8_is_a_compile_error_until_the_encoding_is_named() {
    needs!("python3");
    let dir = TestDir::with_problem(SUM_PROBLEM);
    dir.write("a.py", gbk(&format!("\n\n# 求和\n{SUM_PY}")));
    dir.ojudge("run p a.py").assert_exit(1).assert_prints("CE").assert_prints("--encoding");
    dir.ojudge("run p a.py --encoding gbk").assert_exit(0);
}

#[test]
fn python_that_declares_its_encoding_is_not_converted_twice() {
    needs!("python3");
    let dir = TestDir::with_problem("tests: [{input: 1, output: 是}]");
    dir.write("a.py", gbk("# -*- coding: gbk -*-\nprint('是')"));
    dir.ojudge("run p a.py").assert_exit(0);
    dir.ojudge("run p a.py --encoding gbk").assert_exit(0);
}

#[test]
fn a_wrong_answer_from_a_source_that_is_not_utf8_names_the_flag_that_mends_it() {
    needs!("javac");
    let dir = TestDir::with_problem("tests: [{input: 1, output: 是}]");
    dir.write(
        "in/ann.java",
        gbk("class A { public static void main(String[] a) { System.out.println(\"是\"); } }"),
    );
    assert_verdict_and_message(
        &dir.ojudge("run p in/ann.java --json").run_report(),
        "WA",
        "--encoding",
    );
    let report = dir.ojudge("grade p --submissions in --out out --json").assert_exit(0).json();
    assert!(text(&report["contestants"][0]["results"][0]["review"]).contains("--encoding"));
    dir.ojudge("grade p --submissions in --out out --encoding gbk").assert_exit(0);
    assert_eq!(dir.gradebook()[1], "ann,100,AC,100");
}

#[test]
fn a_syntax_error_in_a_javascript_module_is_a_compile_error() {
    needs!("node");
    let dir = TestDir::with_problem(SUM_PROBLEM);
    dir.write_files("work", &["main.js: require('./lib.js')", "lib.js: ("]);
    assert_verdict(&dir.ojudge("run p work --json").run_report(), "CE");
}

#[test]
fn a_right_output_with_a_wrong_exit_code_is_explained() {
    let report = TestDir::with_problem(SUM_PROBLEM).judge_sh("echo 3; exit 2");
    assert_verdict_and_message(&report, "RTE", "the output was right");
}

#[test]
fn a_failure_quotes_the_compilers_warning_of_a_missing_return() {
    needs!("g++");
    let dir = TestDir::with_problem(SUM_PROBLEM);
    let report = dir.judge("a.cpp", "int unused() {}\nint main() { return 1; }");
    assert_verdict_and_message(&report, "RTE", "the compiler warned: a.cpp:1");
}

#[test]
fn a_program_that_writes_a_file_is_told_of_the_flag_that_makes_it_right() {
    let dir = TestDir::with_problem(SUM_PROBLEM);
    let report = dir.judge_sh("read a b <sum.in; echo $((a + b)) >sum.out");
    assert_verdict_and_message(&report, "WA", "use --io sum");
    dir.ojudge("run p a.sh --io sum").assert_exit(0);
}

#[test]
fn a_traceback_and_a_syntax_error_have_the_authors_file_name_and_no_path_of_the_judge() {
    needs!("python3");
    let dir = TestDir::with_problem(SUM_PROBLEM);
    for source in ["1 / 0", "("] {
        dir.write("mine.py", source);
        let output = dir.ojudge("run p mine.py").assert_exit(1);
        output.assert_prints("File \"mine.py\"").assert_stdout_lacks("solution.py");
    }
}

#[test]
fn a_key_of_languages_yaml_that_has_no_effect_is_warned_of_in_the_json_too() {
    let dir = TestDir::with_problem(SUM_PROBLEM);
    dir.write_languages_yaml("languages: {cpp: {options: [-DLOCAL]}, java: {options: [-ea]}}");
    let report = dir.judge("a.sh", SUM_SH);
    let [warning] = list(&report["warnings"]) else { panic!("{report:#}") };
    assert!(text(warning).contains("`options` of `cpp` has no effect"), "{warning}");
}

#[test]
fn a_leftover_input_file_of_the_reference_does_not_change_the_answers() {
    let dir = TestDir::with_problem("reference: right\ntests: [{input: 1 2}]");
    let main = "main.sh: [ -f input.txt ] && exec <input.txt; read a b; echo $((a + b))";
    dir.write_files("p/right", &[main, "input.txt: 7 7"]);
    assert_verdict(&dir.judge_sh("echo 3"), "AC");
}

#[test]
fn the_problems_files_are_no_data_files_of_a_folder_that_holds_them() {
    let dir = TestDir::new();
    dir.write_files("work", &["tests/1.in: 1 2", "tests/1.ans: 3", "main.sh: cat tests/1.ans"]);
    dir.ojudge("run work/tests work").assert_exit(1);
    dir.write("work/tests/main.sh", "cat 1.ans");
    dir.ojudge("run work/tests work/tests").assert_exit(1);
}
