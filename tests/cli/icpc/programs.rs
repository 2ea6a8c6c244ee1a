//! A package's own validators, and its rules for building submissions.

use std::os::unix::fs::symlink;

use super::packages::{VERSION_2025, sum_package};
use crate::support::*;

/// Returns a package whose output validator has its own `build` and `run` scripts. It rejects
/// every output, with its flags as the message.
fn package_with_a_scripted_validator() -> TestDir {
    let dir = sum_package("validation: custom\nvalidator_flags: from-problem");
    dir.write_files("p", &[
        "data/secret/testdata.yaml: output_validator_flags: from-group",
        "output_validators/v/build: cc -o reject reject.c\r\n",
        "output_validators/v/reject.c: int main() { return 43; }",
        "output_validators/v/run: echo $4 $5 > $3/judgemessage.txt; exec \"$(dirname \"$0\")/reject\"",
    ]);
    dir
}

#[test]
fn an_output_validator_gets_the_flags_of_the_problem_and_of_the_group() {
    needs!("gcc");
    let report = package_with_a_scripted_validator().judge("a.sh", SUM_SH);
    assert_eq!(column(&report["tests"], "message"), "from-problem from-problem from-group");
}

#[test]
fn a_failing_build_script_is_a_judge_error_that_names_the_files_left_out() {
    needs!("gcc");
    let dir = package_with_a_scripted_validator();
    // The first build is cached, and must not be used once the script has changed.
    assert_verdict(&dir.judge("a.sh", SUM_SH), "WA");
    dir.write("p/output_validators/v/build", "exit 1");
    dir.ojudge("run p a.sh").assert_exit(3).assert_prints("does not compile");
    symlink(dir.path("a.sh"), dir.path("p/output_validators/v/lib.h")).unwrap();
    dir.ojudge("run p a.sh").assert_exit(3).assert_prints("lib.h is left out");
}

/// Judges a right solution on a legacy package with two output validators, of which the first
/// accepts and the second rejects.
fn judge_with_two_validators(yaml: &str) -> UncheckedOutput {
    let dir = sum_package(yaml);
    dir.write_files(
        "p/output_validators",
        &["a.sh: #!/bin/sh\nexit 42", "b.sh: exit 43", "notes.txt: x"],
    );
    dir.write("a.sh", SUM_SH);
    dir.ojudge("run p a.sh")
}

#[test]
fn every_legacy_output_validator_must_accept() {
    judge_with_two_validators("validation: custom").assert_exit(1);
}

#[test]
fn legacy_output_validators_run_only_with_custom_validation() {
    judge_with_two_validators("").assert_exit(0).assert_prints("a.sh is not used");
}

#[test]
fn a_choice_among_several_output_validators_is_refused() {
    for flags in ["a", "{name: a, flags: x}"] {
        let dir = sum_package("validation: custom");
        dir.write_files("p/output_validators", &["a.sh: exit 42", "b.sh: exit 43"]);
        dir.write("p/data/secret/testdata.yaml", format!("output_validator_flags: {flags}"));
        dir.ojudge("run p -- true")
            .assert_exit(2)
            .assert_prints("one of several output validators");
    }
}

#[test]
fn a_package_for_domjudge_uses_its_validator_without_saying_so() {
    const INI: &str = "domjudge-problem.ini: name = x";
    for (yaml, files, verdict) in [
        ("", &[INI, "output_validators/v/v.sh: exit 42"][..], "AC"),
        ("", &["output_validator/v.sh: exit 42"], "AC"),
        ("", &[INI, "output_validators/run: exit 42", "output_validators/v.sh: exit 43"], "AC"),
        ("validation: default", &[INI, "output_validators/v/v.sh: exit 42"], "WA"),
    ] {
        let dir = sum_package(yaml);
        dir.write_files("p", files);
        assert_verdict(&dir.judge_sh("echo other"), verdict);
    }
}

#[test]
fn the_validator_of_an_interactive_package_talks_to_the_submission() {
    let dir = sum_package(&format!("{VERSION_2025}type: interactive"));
    dir.write(
        "p/output_validator/run",
        "#!/bin/sh\ncat $1; read sum; [ $sum = $(cat $2) ] && exit 42; exit 43",
    );
    assert_verdict(&dir.judge("a.sh", SUM_SH), "AC");
    assert_verdict(&dir.judge_sh("echo 0"), "WA");
}

/// Returns a package whose validator asks for a second pass, in which the input is `99 1`.
fn multi_pass_package() -> TestDir {
    let dir = sum_package(&format!("{VERSION_2025}type: multi-pass"));
    let validator = "#!/bin/sh\nread sum; [ -f $3/seen ] && { [ $sum = 100 ] && exit 42; exit 43; }\n: > $3/seen; echo 99 1 > $3/nextpass.in; exit 42";
    dir.write("p/output_validator/run", validator);
    dir
}

#[test]
fn a_submission_to_a_multi_pass_package_must_get_through_every_pass() {
    let dir = multi_pass_package();
    assert_verdict(&dir.judge("a.sh", SUM_SH), "AC");
    assert_verdict_and_message(&dir.judge_sh("echo 3"), "WA", "pass 2");
    assert_verdict_and_message(&dir.judge("a.sh", &faulty_sum("99) exit 1;;")), "RTE", "pass 2");
}

#[test]
fn a_validator_that_always_asks_for_another_pass_is_a_judge_error() {
    let dir = multi_pass_package();
    dir.edit("p/output_validator/run", ": > $3/seen;", "");
    assert_verdict_and_message(&dir.judge("a.sh", SUM_SH), "JE", "asks for another pass");
}

/// Returns a package with three input validators: a script whose argument bounds the first number,
/// and one each for Checktestdata and VIVA. The folder `bin` is on `PATH`.
fn package_with_input_validators() -> TestDir {
    let mut dir = sum_package(VERSION_2025);
    dir.write_files("p", &[
        "input_validators/small.sh: #!/bin/sh\nread a b; [ $a -le ${1:-9} ] && exit 42; exit 43",
        "input_validators/shape.ctd: INT(0,9)",
        "input_validators/shape.viva: <x>",
    ]);
    dir.set_env("PATH", format!("{}:/usr/bin:/bin", dir.path("bin").display()));
    dir
}

/// Stands in for Checktestdata. It accepts the secret test, and rejects the sample.
const MOCK_CHECKTESTDATA: &str = "#!/bin/sh\ngrep -q INT \"$1\" && grep -q 3";

#[test]
fn an_input_validator_with_no_interpreter_only_gets_a_warning() {
    package_with_input_validators()
        .ojudge("verify p")
        .assert_exit(0)
        .assert_prints("checktestdata is not on PATH")
        .assert_prints("VIVA");
}

#[test]
fn a_checktestdata_validator_runs_when_its_interpreter_is_installed() {
    let dir = package_with_input_validators();
    dir.write("bin/checktestdata", MOCK_CHECKTESTDATA);
    let output =
        dir.ojudge("verify p").assert_exit(1).assert_prints("sample/1: the input is invalid");
    assert_eq!(output.stdout.matches("invalid").count(), 1);
}

#[test]
fn a_checktestdata_validator_runs_again_after_a_change_to_its_script_or_its_interpreter() {
    let dir = package_with_input_validators();
    dir.write("bin/checktestdata", "#!/bin/sh\ngrep -q INT \"$1\"");
    dir.ojudge("verify p").assert_exit(0);
    dir.edit("p/input_validators/shape.ctd", "INT", "FLOAT");
    dir.ojudge("verify p --incremental").assert_exit(1).assert_prints("the input is invalid");
    dir.edit("bin/checktestdata", "INT", "FLOAT");
    dir.ojudge("verify p --incremental").assert_exit(0);
}

#[test]
fn an_input_validator_gets_the_arguments_that_the_group_has_for_it() {
    let dir = package_with_input_validators();
    dir.write("bin/checktestdata", MOCK_CHECKTESTDATA);
    dir.write("p/data/secret/test_group.yaml", "input_validator_args: {small: [2]}");
    dir.ojudge("verify p").assert_exit(1).assert_prints("secret/1: the input is invalid");
}

/// Returns a package that allows 1 KiB of Python or C++, and includes a main program for each.
fn package_with_included_files() -> TestDir {
    let dir = sum_package(&format!(
        "{VERSION_2025}constants: {{base: 0}}\nlanguages: [python3, cpp]\nlimits: {{code: 1}}"
    ));
    dir.write_files("p/include", &[
        "python3/main.py: import add\nprint({{base}} + add.add(*map(int, input().split())))",
        "cpp/grader.cpp: #include <iostream>\nint add(int, int);\nint main() { int a, b; std::cin >> a >> b; std::cout << add(a, b); }",
        "php/main.php: ",
    ]);
    dir
}

#[test]
fn an_included_main_file_gets_the_constants_and_starts_the_submission() {
    needs!("python3");
    let dir = package_with_included_files();
    assert_verdict(&dir.judge("add.py", "def add(a, b): return a + b"), "AC");
}

#[test]
fn an_included_file_replaces_the_submissions_file_of_the_same_name() {
    needs!("g++");
    let dir = package_with_included_files();
    dir.write_files(
        "s",
        &["add.cpp: int add(int a, int b) { return a + b; }", "grader.cpp: int main() {}"],
    );
    dir.ojudge("run p s").assert_exit(0);
}

#[test]
fn a_language_that_the_package_does_not_allow_is_rejected() {
    needs!("gcc");
    let dir = package_with_included_files();
    dir.write("a.c", "int main() {}");
    dir.ojudge("run p a.c").assert_exit(1).assert_prints("allows only python, cpp");
}

#[test]
fn a_source_over_the_packages_size_limit_is_rejected() {
    needs!("python3");
    let dir = package_with_included_files();
    dir.write("add.py", "#".repeat(2000));
    dir.ojudge("run p add.py").assert_exit(1).assert_prints("the limit is 1 KiB");
}

const SUM_PY: &str = "print(sum(map(int, input().split())))";

#[test]
fn python_runs_under_pypy_unless_the_source_needs_numpy() {
    needs!("python3", "pypy3");
    let dir = sum_package("");
    assert_eq!(dir.judge("a.py", SUM_PY)["language"], "pypy");
    assert_eq!(dir.judge("a.py", &format!("# needs numpy\n{SUM_PY}"))["language"], "python");
}

const ENDLESS_RECURSION_PY: &str = "def f(): f()\nf()";

#[test]
fn python_keeps_its_own_recursion_limit_in_a_package() {
    needs!("python3", "pypy3");
    let report = sum_package("").judge("a.py", ENDLESS_RECURSION_PY);
    assert_verdict_and_message(&report, "RTE", "exited with code 1");
}

#[test]
fn the_language_flag_overrides_the_choice_of_pypy() {
    needs!("python3", "pypy3");
    let dir = sum_package("");
    dir.write("a.py", ENDLESS_RECURSION_PY);
    let report = dir.ojudge("run p a.py --language python --json").run_report();
    assert_eq!(report["language"], "python");
}

#[test]
fn the_included_files_of_a_language_are_not_replaced_by_those_of_its_variant() {
    needs!("python3");
    let dir = package_with_included_files();
    dir.write("p/include/python3numpy/main.py", "print(0)");
    assert_verdict(&dir.judge("add.py", "def add(a, b): return a + b"), "AC");
}
