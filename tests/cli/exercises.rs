//! Exercises as teachers write them: the lenient checkers, `forbidden`, and the keys `args`,
//! `data_files`, `points`, `hint`, `feedback` and `aliases`.

use crate::support::*;

const PRIME_TESTS: &str = "\
tests:
  - {name: seven, input: 7, output: prime}
  - {name: nine, input: 9, output: not prime}
";

fn script(body: &str) -> String {
    format!("#!/bin/sh\n{body}\n")
}

/// Returns the warnings of `verify`, which must find no error.
#[track_caller]
fn verify_warnings(dir: &TestDir) -> Vec<String> {
    let report = dir.ojudge("verify p --json").assert_exit(0).json();
    let warnings = list(&report["problems"][0]["warnings"]).iter().map(|found| text(found).into());
    warnings.filter(|warning: &String| !warning.contains("nothing was run")).collect()
}

/// Asserts that the commands that judge by the problem refuse it, with an error on `line`.
#[track_caller]
fn assert_refused(dir: &TestDir, line: usize, message: &str) {
    dir.write("in/ann.sh", SUM_SH);
    for command in [
        "run p -- echo 1",
        "verify p",
        "generate p",
        "show p",
        "grade p --submissions in --out out",
    ] {
        let output = dir.ojudge(command).assert_exit(2);
        output.assert_prints(message).assert_prints(&format!("problem.yaml:{line}:"));
    }
}

#[test]
fn each_lenient_checker_accepts_prompts_and_rejects_a_wrong_result() {
    for (checker, answer) in [("contains", "212"), ("numbers", "212"), ("regex", r"':212(\.0)?F'")]
    {
        let tests = format!("tests: [{{input: 100, output: {answer}}}]");
        let dir = TestDir::with_problem(&format!("checker: {checker}\n{tests}"));
        assert_verdict(&dir.judge_sh("printf 'Enter 1 temperature:'; echo 212.0F"), "AC");
        assert_verdict(&dir.judge_sh("printf 'Enter 1 temperature:'; echo 212.5F"), "WA");
        assert_verdict(&dir.judge_sh("printf 'Enter 1 temperature:212.0F'; exit 1"), "RTE");
        dir.ojudge("show p").assert_exit(0).assert_prints(&format!("checker: {checker}"));
    }
}

#[test]
fn the_flag_names_a_lenient_checker_for_loose_tests_and_for_check() {
    let dir = TestDir::new();
    dir.write_files("p", &["a.in: 37\r\n", "a.ans: \u{feff}98.6\r\n"]);
    dir.write("out.txt", "It is 98.60001 F\r\n");
    dir.ojudge("run p --checker Contains -- echo It is 98.6.").assert_exit(0);
    let check = "check p --input p/a.in --output out.txt --checker";
    dir.ojudge(&format!("{check} '{{kind: numbers, abs: 0.01}}'")).assert_exit(0);
    dir.ojudge(&format!("{check} '{{kind: numbers, abs: 0}}'"))
        .assert_exit(1)
        .assert_prints("the last number should be `98.6`, but it is `98.60001`");
    dir.ojudge(&format!("{check} '{{kind: contains, abs: 0.01}}'"))
        .assert_exit(2)
        .assert_prints("use `kind: numbers`");
    dir.ojudge(&format!("{check} contain")).assert_exit(2).assert_prints("`contains`?");
    dir.ojudge("schema").assert_exit(0).assert_prints("numbers or regex");
}

#[test]
fn a_large_output_is_checked_to_its_end() {
    for checker in ["contains", "numbers", "regex"] {
        let tests = "tests: [{input: 1, output: 7654321, forbidden: [error]}]";
        let dir = TestDir::with_problem(&format!("checker: {checker}\n{tests}"));
        assert_verdict(&dir.judge_sh("seq 200000; echo 7654321"), "AC");
        assert_verdict(&dir.judge_sh("seq 200000; echo 7654321 error"), "WA");
        assert_verdict(&dir.judge_sh("head -c 2000000 /dev/zero | tr '\\0' 7"), "WA");
    }
}

#[test]
fn an_endless_output_fails_even_if_it_has_the_answer() {
    let dir =
        TestDir::with_problem(&format!("checker: contains\nlimits: {{output: 1}}\n{SUM_PROBLEM}"));
    assert_verdict(&dir.judge_sh("yes 3"), "OLE");
}

#[test]
fn a_written_answer_that_accepts_anything_is_refused_at_its_line() {
    for (checker, answer, message) in [
        ("contains", "''", "test 2: the answer is empty, so `contains` would accept any output"),
        ("contains", "'***'", "has no word and no number"),
        ("numbers", "none", "has no number"),
        ("regex", "'a*'", "matches the empty text"),
        ("regex", "'f(x'", "is not a regular expression: unclosed group"),
    ] {
        let tests = format!("tests:\n- {{input: 1, output: 1}}\n- input: 2\n  output: {answer}");
        let dir = TestDir::with_problem(&format!("checker: {checker}\n{tests}"));
        assert_refused(&dir, 5, message);
        dir.ojudge("run p --checker tokens -- echo 1").assert_exit(1);
    }
}

#[test]
fn an_answer_file_that_accepts_anything_is_named() {
    let dir = TestDir::new();
    dir.write_files("p", &["a.in: 1", "a.ans: none"]);
    dir.write("empty.txt", "");
    let message = "the answer in a.ans has no number";
    dir.ojudge("run p --checker numbers -- echo 1").assert_exit(2).assert_prints(message);
    let check = "check p --input p/a.in --output p/a.in --checker numbers";
    dir.ojudge(check).assert_exit(2).assert_prints(message);
    dir.ojudge(&format!("{check} --answer empty.txt"))
        .assert_exit(2)
        .assert_prints("the answer given with --answer is empty");
}

#[test]
fn an_answer_from_the_reference_that_accepts_anything_is_never_the_students_verdict() {
    let dir = TestDir::with_problem("checker: numbers\nreference: r.sh\ntests: [{input: 1}]");
    dir.write("p/r.sh", script("echo none"));
    assert_verdict_and_message(&dir.judge_sh("echo none"), "JE", "the answer has no number");
    dir.ojudge("verify p").assert_exit(1).assert_prints("has no number");
    dir.ojudge("generate p").assert_exit(3).assert_prints("has no number");
    assert!(!dir.path("p/expected.yaml").exists());
    dir.write("in/ann.sh", script("echo none"));
    dir.ojudge("grade p --submissions in --out out").assert_exit(3);
    assert_eq!(dir.gradebook()[1..], ["ann,,JE,"]);
}

#[test]
fn a_stored_answer_that_accepts_anything_is_refused_until_it_is_generated_again() {
    let dir = TestDir::with_problem("checker: numbers\nreference: r.sh\ntests: [{input: 1}]");
    dir.write("p/r.sh", script("echo none"));
    dir.ojudge("generate p --checker tokens").assert_exit(0);
    dir.ojudge("run p -- echo 1").assert_exit(2).assert_prints("the stored answer has no number");
    dir.write("p/r.sh", script("echo 1"));
    dir.ojudge("generate p").assert_exit(0);
    dir.ojudge("run p -- echo 1").assert_exit(0);
}

#[test]
fn generate_replaces_a_stored_answer_that_the_new_one_only_contains() {
    let dir = TestDir::with_problem("checker: contains\nreference: r.sh\ntests: [{input: 9}]");
    dir.write("p/r.sh", script("echo prime"));
    dir.ojudge("generate p").assert_exit(0);
    dir.write("p/r.sh", script("echo not prime"));
    dir.ojudge("generate p --check").assert_exit(1);
    dir.ojudge("generate p").assert_exit(0);
    assert!(dir.read("p/expected.yaml").contains("not prime"));
    dir.ojudge("generate p --check").assert_exit(0);
}

#[test]
fn the_output_of_the_reference_does_not_replace_a_written_pattern() {
    let tests = r"tests: [{input: 5, output: '\$5'}]";
    let dir = TestDir::with_problem(&format!("checker: regex\nreference: r.sh\n{tests}"));
    dir.write("p/r.sh", script("echo '1) Total: $5'"));
    dir.ojudge("verify p").assert_exit(0);
    dir.ojudge("run p --live -- echo 'You pay $5'").assert_exit(0);
    dir.ojudge_with_stdin("solve p", "5").assert_exit(0).assert_prints("1) Total: $5");
}

#[test]
fn forbidden_texts_apply_after_every_kind_of_checker() {
    for (settings, redirection) in [
        ("checker: contains", ""),
        ("checker: numbers", ""),
        ("checker: regex", ""),
        ("checker: {program: c.sh, protocol: testlib}", ""),
        ("checker: {program: half.sh, protocol: testlib}", ""),
        ("checker: contains\nio: {output: out.txt}", "> out.txt"),
    ] {
        let tests = "tests: [{input: 7, output: 7, forbidden: [not prime]}]";
        let dir = TestDir::with_problem(&format!("{settings}\n{tests}"));
        dir.write("p/c.sh", script("exit 0"));
        dir.write("p/half.sh", script("echo points 0.5 >&2; exit 7"));
        assert!(number(&dir.judge_sh(&format!("echo 7 is prime {redirection}"))["score"]) > 0.0);
        let report = dir.judge_sh(&format!("echo 7 is Not Prime {redirection}"));
        assert_verdict_and_message(&report, "WA", "the output must not contain `not prime`");
        assert_eq!(report["score"], 0);
    }
}

#[test]
fn forbidden_texts_apply_to_a_strict_checker_and_in_check() {
    let dir =
        TestDir::with_problem("checker: float\ntests: [{input: 1, output: 0, forbidden: '-'}]");
    assert_verdict(&dir.judge_sh("echo 0.0"), "AC");
    assert_verdict_and_message(&dir.judge_sh("echo -0.0"), "WA", "must not contain `-`");
    dir.write_files(".", &["in.txt: 1\n", "out.txt: -0"]);
    dir.ojudge("check p --input in.txt --output out.txt").assert_exit(1).assert_prints("`-`");
}

#[test]
fn a_changed_forbidden_text_is_graded_again() {
    let dir = TestDir::with_problem(&format!("checker: contains\n{PRIME_TESTS}"));
    dir.write("in/ann.sh", script("read n; echo $n is not prime"));
    dir.ojudge("grade p --submissions in --out out").assert_exit(0);
    assert_eq!(dir.gradebook()[1..], ["ann,100,AC,100"]);
    dir.edit("p/problem.yaml", "output: prime", "output: prime, forbidden: not");
    dir.ojudge("grade p --submissions in --out out").assert_exit(0);
    assert_eq!(dir.gradebook()[1..], ["ann,50,WA,50"]);
}

#[test]
fn a_test_cannot_forbid_its_own_answer() {
    let dir =
        TestDir::with_problem("tests:\n- input: 9\n  output: not prime\n  forbidden: [Prime]");
    assert_refused(&dir, 3, "the answer contains `Prime`, which the test forbids");

    let dir = TestDir::with_problem("reference: r.sh\ntests: [{input: 9, forbidden: [prime]}]");
    dir.write("p/r.sh", script("echo not prime"));
    assert_verdict_and_message(&dir.judge_sh("echo not prime"), "JE", "must not contain `prime`");
}

#[test]
fn verify_warns_of_a_test_that_passes_another_answer_and_its_remedy_works() {
    for checker in ["contains", "regex"] {
        let dir = TestDir::with_problem(&format!("checker: {checker}\n{PRIME_TESTS}"));
        assert_eq!(
            verify_warnings(&dir),
            [
                "the answer of test nine (`not prime`) also passes test seven, whose answer is \
                 `prime`; add `forbidden: [not prime]` to test seven",
                "one fixed output passes every test: the answer of test nine; add a test that it fails"
            ]
        );
        dir.edit("p/problem.yaml", "output: prime", "output: prime, forbidden: [not prime]");
        assert_eq!(verify_warnings(&dir), [""; 0]);
    }
}

#[test]
fn verify_warns_that_printing_every_answer_passes() {
    let tests = "tests: [{input: 1, output: odd}, {input: 2, output: even}]";
    for checker in ["contains", "regex"] {
        let dir = TestDir::with_problem(&format!("checker: {checker}\n{tests}"));
        let warnings = verify_warnings(&dir);
        assert!(warnings.len() == 1 && warnings[0].contains("all the answers"), "{warnings:?}");
        assert_verdict(&dir.judge_sh("echo odd even"), "AC");
        dir.ojudge("verify p --test 1").assert_exit(0).assert_stdout_lacks("fixed output");
        dir.edit("p/problem.yaml", "output: odd", "output: odd, forbidden: even");
        assert_eq!(verify_warnings(&dir), [""; 0]);
    }
}

#[test]
fn verify_tries_what_the_correct_programs_really_print() {
    let tests = "tests: [{input: 1, output: 2, forbidden: 4}, {input: 2, output: 3}, {input: 3, output: 4}]";
    for (programs, source) in [
        ("reference: a.sh", "the reference's output on test 2"),
        ("solutions: [{file: a.sh}]", "the output of a.sh on test 2"),
    ] {
        let dir = TestDir::with_problem(&format!("checker: contains\n{programs}\n{tests}"));
        dir.write("p/a.sh", script("read n; echo After $n comes $((n + 1))"));
        let warnings = verify_warnings(&dir);
        let start = format!("{source} (`After 2 comes 3`) also passes test 1");
        assert!(warnings[0].starts_with(&start), "{warnings:?}");
        dir.edit("p/problem.yaml", "contains", "numbers");
        assert_eq!(verify_warnings(&dir), [""; 0]);
    }
}

#[test]
fn verify_tells_equal_numbers_from_the_end_of_a_longer_answer() {
    let tests = "tests: [{input: 1, output: 7}, {input: 2, output: 7.0}, {input: 3, output: 8}]";
    let dir = TestDir::with_problem(&format!("checker: numbers\n{tests}"));
    assert_eq!(verify_warnings(&dir), [""; 0]);
    dir.edit("p/problem.yaml", "7.0", "3 7");
    let warnings = verify_warnings(&dir);
    assert!(
        warnings.len() == 1 && warnings[0].contains("(`3 7`) also passes test 1"),
        "{warnings:?}"
    );
}

#[test]
fn verify_finds_the_few_weak_tests_among_thousands_and_lists_only_three() {
    for checker in ["contains", "numbers"] {
        let mut yaml =
            format!("checker: {checker}\ntests:\n- {{input: a, output: 1, forbidden: 2}}\n");
        for number in 2..2000 {
            let is_longer = number % 100 == 0;
            let answer =
                if is_longer { format!("{number} {}", number + 1) } else { number.to_string() };
            yaml += &format!("- {{input: {number}, output: {answer}}}\n");
        }
        let warnings = verify_warnings(&TestDir::with_problem(&yaml));
        assert!(warnings[0].contains("(`100 101`) also passes test 101"), "{warnings:?}");
        assert_eq!(warnings[3..], ["the same holds for 16 more answers"]);
    }
}

#[test]
fn verify_warns_of_a_reference_whose_prompts_become_part_of_the_answers() {
    let tests = "tests: [{input: 1, forbidden: 4}, {input: 2}]";
    let dir = TestDir::with_problem(&format!("checker: contains\nreference: r.sh\n{tests}"));
    dir.write("p/r.sh", script("printf 'Enter a number: '; read n; echo $((2 * n))"));
    assert!(verify_warnings(&dir)[0].starts_with("every answer starts with `Enter a number:`"));
    dir.edit("p/problem.yaml", "input: 1", "input: 1, output: 2");
    assert!(verify_warnings(&dir)[0].starts_with("the reference prints more than test 1 asks for"));
    dir.write("p/r.sh", script("read n; echo $((2 * n))"));
    assert_eq!(verify_warnings(&dir), [""; 0]);
}

/// Returns a problem whose tests have the same input, and differ only in `args` and `data_files`.
fn problem_with_arguments_and_files() -> TestDir {
    let dir = TestDir::with_problem(
        "\
reference: r.sh
data_files: [data/scores.txt]
tests:
  - {name: plain, sample: true}
  - {name: flag, sample: true, args: [--top, 007, two words, null, '']}
  - name: block
    args:
      - x
  - {name: other, data_files: {scores.txt: data/other.txt}}
",
    );
    dir.write("p/r.sh", script(r#"for a; do echo "<$a>"; done; cat scores.txt"#));
    dir.write_files("p/data", &["scores.txt: \u{feff}90\r\n", "other.txt: 50\n"]);
    dir
}

#[test]
fn tests_with_the_same_input_and_other_arguments_or_files_get_their_own_answers() {
    let dir = problem_with_arguments_and_files();
    dir.ojudge("generate p").assert_exit(0).assert_prints("4 added");
    let stored: serde_json::Value = serde_yaml::from_str(&dir.read("p/expected.yaml")).unwrap();
    let expected = "90\n <--top>\n<007>\n<two words>\n<null>\n<>\n90\n <x>\n90\n 50\n";
    assert_eq!(column(&stored["answers"], "output"), expected);
    assert_eq!(verify_warnings(&dir), [""; 0]);
    dir.ojudge("run p p/r.sh").assert_exit(0);
    assert_eq!(column(&dir.judge_sh("cat scores.txt")["tests"], "verdict"), "AC WA WA AC");

    dir.write("p/data/other.txt", "51\n");
    let report = dir.ojudge("generate p --json").assert_exit(0).json();
    assert_eq!(report["problems"][0]["added"], serde_json::json!(["other"]));
}

#[test]
fn a_program_that_changes_a_data_file_affects_no_other_test() {
    let dir = problem_with_arguments_and_files();
    let changes_file = dir.read("p/r.sh") + "echo 0 > scores.txt\n";
    dir.write("a.sh", changes_file);
    dir.ojudge("run p a.sh -j 1").assert_exit(0);
    assert_eq!(dir.read("p/data/other.txt"), "50\n");
}

#[test]
fn a_sample_and_a_failure_show_the_arguments_and_the_data_files() {
    let dir = problem_with_arguments_and_files();
    let arguments = "--top 007 'two words' null ''";
    dir.ojudge("show p")
        .assert_exit(0)
        .assert_prints(&format!("  arguments\n    {arguments}\n  file scores.txt\n    90\n"))
        .assert_stdout_lacks("50");
    dir.ojudge("run p --test flag -- echo 1")
        .assert_exit(1)
        .assert_prints(&format!("(arguments: {arguments})"))
        .assert_prints("(data files: scores.txt)");
}

#[test]
fn check_does_not_guess_between_tests_that_have_the_same_input() {
    let dir = problem_with_arguments_and_files();
    dir.ojudge("generate p").assert_exit(0);
    dir.write_files(".", &["in.txt: ", "out.txt: 50"]);
    let check = "check p --input in.txt --output out.txt";
    dir.ojudge(check).assert_exit(2).assert_prints("tests plain and flag both have this input");
    dir.ojudge(&format!("{check} --answer out.txt")).assert_exit(0);
}

#[test]
fn a_changed_data_file_is_graded_again() {
    let dir = problem_with_arguments_and_files();
    dir.write("in/ann.sh", script("echo 50"));
    dir.ojudge("grade p --submissions in --out out").assert_exit(0);
    assert_eq!(dir.gradebook()[1..], ["ann,25,WA,25"]);
    dir.write("p/data/scores.txt", "50\n");
    dir.ojudge("grade p --submissions in --out out").assert_exit(0);
    assert_eq!(dir.gradebook()[1..], ["ann,50,WA,50"]);
}

#[test]
fn points_are_weights_and_changing_them_runs_no_program() {
    let dir = TestDir::with_problem(
        "tests: [{input: 1, output: 1, points: 3}, {input: 2, output: 2}, {input: 3, output: 3, points: 0}]",
    );
    assert_eq!(dir.judge_sh("echo 1")["score"], 75);
    let report = dir.judge_sh("read n; echo $((n % 3))");
    assert_eq!((text(&report["verdict"]), number(&report["score"])), ("WA", 100.0));

    dir.write("in/ann.sh", script("echo 1"));
    dir.ojudge("grade p --submissions in --out out").assert_exit(0);
    dir.edit("p/problem.yaml", "points: 3", "points: 0.25");
    let report = dir.ojudge("grade p --submissions in --out out --json").assert_exit(0).json();
    assert_eq!(report["tests_run"], 0);
    assert_eq!(dir.gradebook()[1..], ["ann,20,WA,20"]);
}

#[test]
fn run_shows_the_hint_of_a_failed_test_only() {
    let dir =
        TestDir::with_problem(r#"tests: [{input: 1, output: 1, hint: "Count\e[2J\nagain."}]"#);
    dir.ojudge("run p -- echo 2").assert_exit(1).assert_prints("hint  Count\\x1b[2J\n");
    dir.ojudge("run p -v -- echo 1").assert_exit(0).assert_stdout_lacks("Count");
    dir.ojudge("show p").assert_exit(0).assert_stdout_lacks("Count");
}

#[test]
fn feedback_decides_what_a_student_sees_of_a_failed_test() {
    let dir = TestDir::with_problem(
        "\
checker: contains
feedback: summary
tests:
  - {name: NAME-A, input: INPUTA, output: ANSWERA, forbidden: INPUTA, feedback: verdict}
  - {name: NAME-B, input: INPUTB, output: ANSWERB}
  - {name: NAME-C, input: INPUTC, output: ANSWERC, args: [ARGUMENTC], feedback: full}
",
    );
    dir.write("in/ann.sh", script("cat; echo ANSWER$(echo A)"));
    dir.ojudge("grade p --submissions in --out out").assert_exit(0);
    let page = dir.read("out/feedback/ann.html");
    for shown in ["NAME-B", "NAME-C", "INPUTC", "ANSWERC", "ARGUMENTC"] {
        assert!(page.contains(shown), "{shown} is not on the page");
    }
    for secret in ["NAME-A", "INPUTA", "INPUTB", "ANSWERB"] {
        assert!(!page.contains(secret), "{secret} is on the page");
    }
}

#[test]
fn the_template_grades_a_file_by_its_alias_and_gives_the_hint_of_the_failed_test() {
    needs!("python3");
    let dir = TestDir::new();
    dir.ojudge("init p --kind exercise").assert_exit(0);
    dir.write("q/problem.yaml", SUM_PROBLEM);
    dir.write("in/ann/Ex1.py", dir.read("p/solutions/whole_numbers.py"));
    dir.write("in/ann/q.sh", SUM_SH);
    dir.ojudge("grade p q --submissions in --out out").assert_exit(0);
    assert_eq!(dir.gradebook()[1..], ["ann,60,WA,100,AC,160"]);
    let page = dir.read("out/feedback/ann.html");
    assert!(page.contains("may have a fraction") && !page.contains("negative temperature"));
}

#[test]
fn a_mistake_in_an_exercises_keys_is_refused_at_its_line() {
    for (settings, test_keys, line, message) in [
        ("", "args: --fast", 4, "a list"),
        ("", r#"args: ["a\0"]"#, 4, "zero byte"),
        ("", "data_files: [missing.txt]", 4, "missing.txt"),
        ("", "data_files: [../outside.txt]", 4, "outside"),
        ("", "data_files: {../a.txt: a.txt}", 4, "not a name inside the working folder"),
        ("", "data_files: {b/: a.txt}", 4, "not a name inside the working folder"),
        ("", "data_files: [a.txt, ./a.txt]", 4, "two data files are named `a.txt`"),
        ("data_files: a.txt", "data_files: {a.txt/b: a.txt}", 4, "a file and a folder"),
        ("io: {output: a.txt}", "data_files: [a.txt]", 4, "the place of the output in `io`"),
        ("", "data_files: [zeros.bin]", 4, "binary: true"),
        ("", "points: -1", 4, "not a number from 0 up"),
        ("", "points: 1e308", 4, "at most"),
        ("", "points: 0", 3, "every test has `points: 0`"),
        ("groups: [{name: g, points: 1}]", "points: 2", 4, "give the points to its group"),
        ("", "feedback: all", 4, "verdict, summary or full"),
        ("", "forbidden: ['']", 4, "an empty text"),
        ("interactor: {program: a.txt, protocol: icpc}", "forbidden: a", 4, "interactive"),
        ("aliases: [ex1.py]", "hint: a", 1, "write `ex1`"),
        ("aliases: ['']", "hint: a", 1, "needs a letter or a digit"),
    ] {
        let yaml = format!("{settings}\ntests:\n- input: 1\n  {test_keys}\n  output: 1\n");
        let dir = TestDir::with_problem(&yaml);
        dir.write_files(".", &["p/a.txt: a", "p/zeros.bin: \0\0", "outside.txt: a"]);
        let output = dir.ojudge("show p").assert_exit(2);
        output.assert_prints(message).assert_prints(&format!("problem.yaml:{line}:"));
    }
}

/// Returns a problem whose tests have different files, or none, and whose answer is the file's text.
fn problem_with_changing_file(keys: &str) -> TestDir {
    let dir = TestDir::with_problem(&format!(
        "tests:\n- {{{keys} data_files: {{n.txt: one.txt}}, output: 1}}\n\
         - {{{keys} input: x, output: none}}\n- {{{keys} data_files: {{n.txt: two.txt}}, output: 2}}"
    ));
    dir.write_files("p", &["one.txt: 1", "two.txt: 2"]);
    dir
}

const READS_BESIDE_ITSELF: &str = "from pathlib import Path\ndef read():\n    \
    file = Path(__file__).resolve().parent / 'n.txt'\n    \
    return file.read_text() if file.exists() else 'none'\n";

#[test]
fn a_python_program_finds_the_files_of_a_test_beside_itself() {
    needs!("python3");
    let source = format!("{READS_BESIDE_ITSELF}print(read())");
    for keys in ["", "call: print(read()),"] {
        let dir = problem_with_changing_file(keys);
        dir.write("a.py", &source);
        assert_verdict(&dir.ojudge("run p a.py --jobs 1 --json").run_report(), "AC");

        dir.write_files("own", &[&format!("a.py: {source}"), "n.txt: 1"]);
        let report = dir.ojudge("run p own --json").run_report();
        assert_eq!(column(&report["tests"], "verdict"), "AC WA AC");

        dir.write("nested/main.py", "from lib.files import read\nprint(read())");
        dir.write("nested/lib/files.py", READS_BESIDE_ITSELF);
        assert_verdict(&dir.ojudge("run p nested --json").run_report(), "AC");
    }
    let dir = problem_with_changing_file("");
    dir.write("hw.py", "print(len(__file__) / 0)");
    dir.ojudge("run p hw.py --test 1").assert_exit(1).assert_prints("File \"hw.py\", line 1");
}

#[test]
fn a_javascript_program_finds_the_files_of_a_test_beside_itself() {
    needs!("node");
    let source = "const fs = require('fs'), file = __dirname + '/n.txt';\n\
        console.log(fs.existsSync(file) ? fs.readFileSync(file, 'utf8') : 'none');";
    assert_verdict(&problem_with_changing_file("").judge("a.js", source), "AC");
}

#[test]
fn the_kind_of_a_crash_cannot_come_from_the_test() {
    needs!("gcc", "python3");
    let dir = TestDir::with_problem(
        "feedback: summary\ntests:\n- {input: 'KeyError: 1', output: 1}\n\
         - {args: [KeyError], output: 1}\n- {data_files: [k.txt], output: 1}",
    );
    dir.write("p/k.txt", "KeyError");
    dir.write("in/ann.py", "raise KeyError(1)");
    dir.write("in/bob.c", c_program("", r#"fputs("ValueError: 1\n", stderr); return 1;"#));
    dir.write("in/cy.py", "raise ValueError(1)");
    dir.ojudge("grade p --submissions in --out out").assert_exit(0);
    let page = |student: &str| dir.read(&format!("out/feedback/{student}.html"));
    for student in ["ann", "bob"] {
        assert_eq!(page(student).matches("crashed: exit code other than 0").count(), 3);
    }
    assert_eq!(page("cy").matches("crashed: ValueError").count(), 3);
    for (_, content) in dir.snapshot("out") {
        assert!(!String::from_utf8_lossy(&content).contains("code 1 (exit code"));
    }
}

#[test]
fn programs_that_work_only_at_a_keyboard_get_advice() {
    needs!("gcc", "python3", "javac");
    let dir = TestDir::with_problem("checker: numbers\ntests: [{input: \"1\\n2\\n\", output: 3}]");
    let java = "import java.util.Scanner; class A {\n\
        static int ask() { return new Scanner(System.in).nextInt(); }\n\
        public static void main(String[] a) { System.out.println(ask() + ask()); } }";
    for (name, source, advice) in [
        ("a.c", "#include <stdio.h>\nvoid main() { puts(\"3\"); }", "write `int main`"),
        ("a.py", "print(int(input()) + int(input()))\ninput('Bye')", "Press Enter to exit"),
        ("A.java", java, "make only one"),
    ] {
        assert_verdict_and_message(&dir.judge(name, source), "RTE", advice);
    }
}

#[test]
fn verify_warns_of_answers_that_check_less_than_they_seem_to() {
    for (checker, first, second, warning) in [
        ("regex", "8.6", "98.6", "(`98.6`) also passes test 1"),
        ("regex", "^a$", "^b$", "2 answers could not be compared"),
        ("numbers", "120", "3628800", "`3628801` passes for `3628800` in test 2"),
        ("contains", "A+", "A-", "`A+` in test 1 and `A-` in test 2 are the same answer"),
        ("contains", "A+", "A-", "punctuation is ignored, so add a test"),
    ] {
        let dir = TestDir::with_problem(&format!(
            "checker: {checker}\ntests: [{{input: 1, output: {first}}}, {{input: 2, output: {second}}}]"
        ));
        let warnings = verify_warnings(&dir);
        assert!(warnings.iter().any(|found| found.contains(warning)), "{warnings:?}");
    }
    let tests = "tests: [{input: 1, output: 3628800}, {input: 2, output: 1.5 m^2}]";
    let dir = TestDir::with_problem(&format!("checker: {{kind: numbers, abs: 0}}\n{tests}"));
    assert_eq!(verify_warnings(&dir), [""; 0]);
}
