//! `export --to gradescope`, and the autograder that it writes.

use std::fs;
use std::os::unix::fs::symlink;

use serde_json::Value;

use crate::support::*;

const WEIGHTED: &str = "
tests:
  - {name: example, input: 1 1, output: 2, sample: true}
  - {name: twos, input: 2 2, output: 4, points: 3, hint: Try two.}
  - {name: threes, input: 3 3, output: 6, points: 4, feedback: summary}
  - {name: fours, input: 4 4, output: 8, points: 2, feedback: full}
";

fn autograder(yaml: &str, flags: &str) -> TestDir {
    let dir = TestDir::with_problem(yaml);
    dir.install_autograder(&format!("p {flags}"));
    dir
}

/// Hands in `faulty_sum(faults)`, and returns the results after checking that they add up.
#[track_caller]
fn grade_sum(dir: &TestDir, faults: &str) -> Value {
    dir.submit(&[format!("sum.sh: {}", faulty_sum(faults))]);
    let (results, output) = dir.run_autograder();
    assert!(results.get("score").is_some(), "{output:?}");
    let sum: f64 = list(&results["tests"]).iter().filter_map(|test| test["score"].as_f64()).sum();
    assert!((sum - number(&results["score"])).abs() < 1e-6, "{results:#}");
    results
}

#[track_caller]
fn assert_no_score(results: &Value, explanation: &str) {
    assert!(!results.to_string().contains("score\""), "{results:#}");
    assert!(text(&results["output"]).contains(explanation), "{results:#}");
}

#[test]
fn a_binary_that_is_not_a_static_ojudge_is_refused() {
    needs!("gcc");
    let dir = TestDir::with_problem(SUM_PROBLEM);
    dir.compile_c("other", "int main() {}", &["-static"]);
    for (flag, cause) in [
        ("", "this ojudge is not a static"),
        ("--binary p/problem.yaml", "p/problem.yaml is not a static"),
        ("--binary other", "other is not ojudge"),
    ] {
        let output = dir.ojudge(&format!("export p --to gradescope --out a.zip {flag}"));
        output.assert_exit(2).assert_prints(cause).assert_prints("cargo build-static");
    }
    assert!(!dir.path("a.zip").exists());
}

#[test]
fn setup_installs_the_toolchains_of_the_students_and_of_the_checker() {
    needs!("gcc");
    let yaml = format!("checker: {{program: c.c, protocol: testlib}}\n{SUM_PROBLEM}");
    let dir = TestDir::with_problem(&yaml);
    dir.write("p/c.c", "int main() {}");
    dir.install_autograder("p --languages python,Java").assert_prints("may use Java, Python");
    dir.write("bin/apt-get", "#!/bin/sh\necho apt-get $*");
    dir.shell("AUTOGRADER_ROOT=autograder PATH=bin:$PATH bash autograder/source/setup.sh")
        .assert_exit(0)
        .assert_prints("apt-get update\napt-get install -y")
        .assert_prints("recommends default-jdk-headless gcc libc6-dev python3\n");
}

#[test]
fn each_test_has_its_weight_and_shows_what_its_feedback_allows() {
    needs!("gcc");
    let dir = autograder(WEIGHTED, "");
    assert_eq!(number(&grade_sum(&dir, "")["score"]), 100.0);

    let results = grade_sum(&dir, "2) echo 0; exit;; 3) kill -SEGV $$;; 4) echo 77; exit;;");
    let tests = &results["tests"];
    assert_eq!(number(&results["score"]), 10.0);
    assert_eq!(column(tests, "name"), "sample example hidden test 2 threes fours");
    assert_eq!(column(tests, "max_score"), "10.0 30.0 40.0 20.0");
    assert_eq!(column(tests, "status"), "passed failed failed failed");
    assert_eq!(column(tests, "visibility"), "visible visible visible visible");
    assert_eq!(tests[1]["output"], "WA wrong answer\nHint: Try two.");
    assert!(text(&tests[2]["output"]).starts_with("RTE run-time error: "), "{results:#}");
    assert!(text(&tests[3]["output"]).contains("expected `8`, got `77`"), "{results:#}");
    for key in ["output_format", "test_output_format", "test_name_format"] {
        assert_eq!(results[key], "text");
    }
    assert_eq!(results["stdout_visibility"], "hidden");
    assert!(!results.to_string().contains("\\u001b"), "{results:#}");
}

#[test]
fn hidden_tests_can_wait_until_the_grades_are_published() {
    needs!("gcc");
    let dir = autograder(WEIGHTED, "--visibility after_published");
    let results = grade_sum(&dir, "2) exit 1;;");
    let later = "after_published";
    assert_eq!(column(&results["tests"], "visibility"), format!("visible {later} {later} {later}"));
    assert_eq!(results["output"], grade_sum(&dir, "")["output"]);
}

#[test]
fn groups_carry_the_points() {
    needs!("gcc");
    let yaml = "
groups: [{name: a, points: 10, scoring: sum}, {name: b, points: 5, needs: a}]
tests:
  - {input: 1 1, output: 2, group: a}
  - {input: 2 2, output: 4, group: a}
  - {input: 3 3, output: 6, group: b}
";
    let dir = autograder(yaml, "");
    let results = grade_sum(&dir, "2) exit 1;;");
    let groups = Value::from(&list(&results["tests"])[..2]);
    assert_eq!(column(&groups, "score"), "5.0 0.0");
    assert_eq!(column(&groups, "max_score"), "10.0 5.0");
    assert!(
        text(&groups[1]["output"]).contains("only counts if these pass: hidden group 1"),
        "{results:#}"
    );
}

#[test]
fn a_package_whose_groups_are_not_added_up_has_one_score_and_its_derived_time_limit() {
    needs!("gcc");
    let dir = TestDir::with_problem("type: scoring");
    dir.write_icpc_tests(&["sample/1 1 1", "secret/1 2 1"]);
    dir.write("p/submissions/accepted/a.sh", SUM_SH);
    dir.write("p/data/testdata.yaml", "accept_score: 40\ngrader_flags: avg");
    dir.install_autograder("p").assert_prints("the memory limit is 2 GiB");
    // The time limit could not be derived from this.
    dir.write("autograder/source/problem/submissions/accepted/a.sh", "#!/bin/sh\nexit 1");
    let results = grade_sum(&dir, "");
    assert_eq!(results["tests"][0]["name"], "Score");
    assert_eq!(number(&results["score"]), 40.0);
    dir.run_autograder().1.assert_prints("(1 s, 2 GiB");
}

#[test]
fn the_autograder_runs_neither_the_generator_nor_the_reference() {
    needs!("gcc");
    let yaml = "reference: r.sh\ntests: [{generate: 'g.sh {seed}', count: 2}, {input: 5 5}]";
    let dir = TestDir::with_problem(yaml);
    dir.write("p/r.sh", SUM_SH);
    dir.write("p/g.sh", "#!/bin/sh\necho $1 $1");
    // Only the first test is stored in the problem.
    dir.ojudge("generate p --test 1-1").assert_exit(0);
    let before = dir.snapshot("p");
    dir.install_autograder("p");
    assert_eq!(dir.snapshot("p"), before);
    for program in ["r.sh", "g.sh"] {
        dir.write(&format!("autograder/source/problem/{program}"), "#!/bin/sh\nexit 1");
    }
    fs::remove_dir_all(dir.sibling_path("cache")).unwrap();
    assert_eq!(column(&grade_sum(&dir, "2) exit 1;;")["tests"], "status"), "passed failed passed");
}

#[test]
fn flags_that_override_the_problem_hold_in_the_autograder() {
    needs!("gcc");
    let dir = TestDir::new();
    dir.write_files("p", &["1.in: 1 1", "2.in: 2 2"]);
    dir.write("r.sh", SUM_SH);
    dir.install_autograder(
        "p --reference r.sh --time 1.5 --memory 99 --checker '{kind: float, abs: 0.5}'",
    );
    fs::remove_file(dir.path("r.sh")).unwrap();
    let results = grade_sum(&dir, "1) echo 2.25; exit;; 2) echo 5; exit;;");
    assert_eq!(column(&results["tests"], "status"), "passed failed");
    dir.run_autograder().1.assert_prints("1.5 s, 99 MiB");
}

#[test]
fn a_problem_that_shares_its_folder_is_packed_with_a_warning_and_without_hidden_files() {
    needs!("gcc");
    let dir = TestDir::new();
    dir.write_files("all", &[&format!("sum.yaml: {SUM_PROBLEM}"), "b.yaml: x", ".git/config: x"]);
    dir.write("private.txt", "x");
    symlink("../private.txt", dir.path("all/link.txt")).unwrap();
    dir.install_autograder("all/sum.yaml").assert_prints("all 2 files");
    assert_eq!(number(&grade_sum(&dir, "")["score"]), 100.0);
}

#[test]
fn a_problem_that_needs_a_file_which_is_not_packed_is_refused() {
    needs!("gcc");
    let dir = TestDir::with_problem("tests: [{input_file: .in, output: 3}]");
    dir.write("p/.in", "1 2");
    dir.compile_static_launcher();
    dir.ojudge("export p --to gradescope --out a.zip --binary static-ojudge")
        .assert_exit(2)
        .assert_prints("hidden files");
    assert!(!dir.path("a.zip").exists());
}

#[test]
fn the_program_is_chosen_as_grade_chooses_it() {
    needs!("gcc");
    let dir = autograder("title: Sum\ntests: [{input: 1 2, output: 3, sample: true}]", "");
    dir.submit(&["notes.txt: hello"]);
    let entries = [format!("work/sum.sh: {SUM_SH}"), "work/draft.sh: #!/bin/sh\nexit 1".into()];
    dir.write_zip("autograder/submission/homework.zip", &entries);
    let (results, _) = dir.run_autograder();
    assert_eq!(number(&results["score"]), 100.0);
    assert!(text(&results["output"]).contains("work/sum.sh"), "{results:#}");
}

#[test]
fn a_compile_error_and_a_missing_program_score_zero_and_say_why() {
    needs!("gcc");
    let dir = autograder(WEIGHTED, "--languages c");
    dir.submit(&["a.c: int main() { oops }"]);
    let (results, _) = dir.run_autograder();
    assert_eq!(number(&results["score"]), 0.0);
    assert!(text(&results["tests"][0]["output"]).contains("oops"), "{results:#}");

    for files in [&["essay.docx: text"][..], &[]] {
        dir.submit(files);
        let (results, output) = dir.run_autograder();
        assert_eq!(results["score"], 0.0, "{output:?}");
        assert!(text(&results["output"]).contains("No program was found"), "{results:#}");
        assert!(text(&results["output"]).contains("You may use C."), "{results:#}");
    }
}

#[test]
fn a_submission_can_neither_read_the_answers_nor_write_the_results() {
    needs_both_levels!();
    let user = TestUser::current("tests: [{input: 1, output_file: answer.txt}]");
    let dir = &user.dir;
    dir.write("p/answer.txt", "42");
    dir.install_autograder("p");
    let root = dir.path("autograder").display().to_string();
    let script =
        format!("#!/bin/sh\necho > '{root}/results/mark'\ncat '{root}/source/problem/answer.txt'");
    dir.submit(&[format!("a.sh: {script}")]);
    for host in BOTH_LEVELS {
        user.ojudge(host, "autograde autograder").assert_exit(0);
        assert_eq!(number(&dir.autograder_results()["score"]), 0.0);
        assert!(!dir.path("autograder/results/mark").exists());
    }
    // The script works where nothing stops it.
    dir.shell("sh autograder/submission/a.sh").assert_exit(0).assert_prints("42");
    assert!(dir.path("autograder/results/mark").exists());
}

#[test]
fn a_link_to_a_solution_is_not_followed() {
    needs!("gcc");
    let dir = TestDir::with_problem(SUM_PROBLEM);
    dir.write("p/solution.sh", SUM_SH);
    dir.install_autograder("p");
    dir.submit(&["notes.txt: hello"]);
    let solution = dir.path("autograder/source/problem/solution.sh");
    symlink(solution, dir.path("autograder/submission/a.sh")).unwrap();
    let (results, _) = dir.run_autograder();
    assert_eq!(number(&results["score"]), 0.0);
    assert!(text(&results["output"]).contains("it is a link"), "{results:#}");
}

#[test]
fn without_a_sandbox_there_is_no_score() {
    needs_both_levels!();
    let user = TestUser::current(SUM_PROBLEM);
    user.dir.install_autograder("p");
    user.dir.submit(&[format!("a.sh: {SUM_SH}")]);
    let denied_syscalls = &[libc::SYS_unshare, libc::SYS_landlock_create_ruleset];
    user.ojudge(Host { level: "auto", denied_syscalls }, "autograde autograder")
        .assert_exit(3)
        .assert_prints("cannot use Landlock");
    assert_no_score(&user.dir.autograder_results(), "No sandbox works");

    user.ojudge(NO_SANDBOX, "autograde autograder").assert_exit(2);
    assert_no_score(&user.dir.autograder_results(), "no score");
}

#[test]
fn a_judge_error_gives_no_score_and_only_the_teacher_sees_its_cause() {
    needs!("gcc");
    let yaml = format!("checker: {{program: c.sh, protocol: testlib}}\n{SUM_PROBLEM}");
    let dir = TestDir::with_problem(&yaml);
    dir.write("p/c.sh", "#!/bin/sh\necho the jury is wrong >&2; exit 3");
    dir.install_autograder("p");
    dir.submit(&[format!("a.sh: {SUM_SH}")]);
    let (results, output) = dir.run_autograder();
    assert_no_score(&results, "could not judge");
    assert!(!results.to_string().contains("jury"), "{results:#}");
    output.assert_prints("the jury is wrong");
}

#[test]
fn a_damaged_autograder_gives_no_score() {
    needs!("gcc");
    let dir = autograder(SUM_PROBLEM, "");
    assert_eq!(number(&grade_sum(&dir, "")["score"]), 100.0);
    for (file, explanation) in
        [("problem/problem.yaml", "could not judge"), ("ojudge", "did not finish")]
    {
        fs::remove_file(dir.path("autograder/source").join(file)).unwrap();
        assert_no_score(&dir.run_autograder().0, explanation);
    }
}

#[test]
fn a_test_without_a_name_is_not_shown_as_a_bare_number() {
    needs!("gcc");
    let dir = autograder("feedback: summary\ntests: [{input: 2 2, output: 4}]", "");
    assert_eq!(column(&grade_sum(&dir, "2) exit 1;;")["tests"], "name"), "test 1");
}
