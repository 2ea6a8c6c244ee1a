//! What the HTML and JUnit reports show, and what they keep secret.

use crate::support::*;

/// A script that prints markup, an escape sequence, a NUL, invalid UTF-8 and a character that XML
/// forbids, on both stdout and stderr.
const NOISY_SH: &str = r"read a b; for fd in 1 2; do printf '<img src=x>]]>\033[2J\0\377\357\277\276 out%s\n' $a >&$fd; done";

/// Returns a folder whose problem has a sample and a secret test. Of its three solutions, the first
/// fails its label, the second meets it, and the third is skipped for lack of a compiler.
fn problem() -> TestDir {
    let dir = TestDir::with_problem(
        "tests:\n- {name: open, input: 11 1, output: ans11, sample: true}\n- {name: name77, input: 77 1, output: ans77}\nsolutions: [{file: noisy.sh}, {file: noisy.sh, expect: WA}, {file: a.kt}]",
    );
    dir.write("p/noisy.sh", NOISY_SH);
    dir.write("p/a.kt", "");
    dir.write_languages_yaml("languages: {kotlin: {tools: [no-such-compiler]}}");
    dir
}

/// Asserts that a page has escaped what `NOISY_SH` printed, and loads nothing from the network.
#[track_caller]
fn assert_page_is_safe(page: &str) {
    assert!(page.contains("<title>"), "this is not a page: {page}");
    for forbidden in ["<img", "\u{1b}", "\0", "http://", "https://"] {
        assert!(!page.contains(forbidden), "found {forbidden:?} in {page}");
    }
}

#[test]
fn feedback_shows_only_samples_and_only_its_own_contestant() {
    let dir = problem();
    dir.write("in/ann.sh", NOISY_SH);
    dir.write("in/bobby.sh", "echo secret-of-bob");
    dir.ojudge("grade p --submissions in --out out").assert_exit(0);
    let feedback = dir.read("out/feedback/ann.html");
    let details = dir.read("out/details/ann.html");
    for shown in ["11 1", "ans11", "out11", "read a b"] {
        assert!(feedback.contains(shown), "{shown}");
    }
    for secret in ["77 1", "ans77", "out77", "name77"] {
        assert!(details.contains(secret), "{secret}");
        assert!(!feedback.contains(secret), "{secret}");
    }
    assert!(!feedback.contains("bob"));
    assert!(!feedback.contains("href=\"../"));
    for page in [feedback, details, dir.read("out/index.html")] {
        assert_page_is_safe(&page);
    }
}

#[test]
fn pages_expand_to_long_inputs_and_stderr_but_keep_hidden_tests_hidden() {
    let dir = TestDir::with_problem(
        "tests: [{input_file: open, output: 0, sample: true}, {input_file: secret, output: 0}]",
    );
    for name in ["open", "secret"] {
        let lines: String = (1..=50_000).map(|line| format!("{name}<{line}.\n")).collect();
        dir.write(&format!("p/{name}"), lines);
    }
    dir.write("in/ann.sh", "tr a-z A-Z >&2");
    // The second time, the pages are made from the stored results.
    for _ in 0..2 {
        _ = std::fs::remove_dir_all(dir.path("out/feedback"));
        dir.ojudge("grade p --submissions in --out out").assert_exit(0);
        let feedback = dir.read("out/feedback/ann.html");
        let details = dir.read("out/details/ann.html");
        for shown in ["open&#60;500.", "OPEN&#60;100.", "OPEN&#60;49500.", "too long to show"] {
            assert!(feedback.contains(shown), "{shown}");
        }
        assert!(details.contains("secret&#60;500.") && details.contains("SECRET&#60;49500."));
        assert!(!feedback.to_lowercase().contains("secret"));
        assert!(details.len() < 150_000);
    }
}

#[test]
fn a_source_is_only_said_to_be_cut_if_it_is() {
    let dir = TestDir::with_problem(SUM_PROBLEM);
    for (size, is_cut) in [(100_000, false), (100_001, true)] {
        dir.write("a.sh", format!("echo 3 #{}", "x".repeat(size - 8)));
        dir.ojudge("run p a.sh --html a.html").assert_exit(0);
        assert_eq!(dir.read("a.html").contains("The rest of the file is not shown"), is_cut);
    }
}

#[test]
fn names_that_differ_only_in_case_or_in_unsafe_characters_get_their_own_pages() {
    let dir = problem();
    for name in ["a?", "A*", "a_"] {
        dir.write(&format!("in/{name}.sh"), "");
    }
    let report = dir.ojudge("grade p --submissions in --out out --json").assert_exit(0).json();
    assert_eq!(column(&report["contestants"], "page"), "A_.html a_~2.html a_~3.html");
}

/// Parses a JUnit report, and returns `NAME STATUS` for each test case. The status is `ok`,
/// `failure`, `error` or `skipped`.
fn junit_cases(xml: &str) -> Vec<String> {
    let document = roxmltree::Document::parse(xml).unwrap();
    let mut cases = Vec::new();
    for case in document.descendants().filter(|node| node.has_tag_name("testcase")) {
        let status = case.first_element_child().map_or("ok", |child| child.tag_name().name());
        cases.push(format!("{} {status}", case.attribute("name").unwrap()));
    }
    cases
}

#[test]
fn run_writes_a_safe_page_and_valid_xml_whatever_was_printed() {
    let dir = problem();
    dir.ojudge("run p p/noisy.sh --fail-fast --html r/a.html --junit r/a.xml").assert_exit(1);
    let xml = dir.read("r/a.xml");
    assert_eq!(junit_cases(&xml), ["open failure", "name77 skipped"]);
    assert!(xml.contains("ans11"));
    let page = dir.read("r/a.html");
    assert_page_is_safe(&page);
    assert!(page.contains("ans11"));
}

#[test]
fn a_compile_error_is_a_failed_junit_case() {
    let dir = problem();
    dir.write("a.rs", "fn");
    dir.ojudge("run p a.rs --junit a.xml").assert_exit(1);
    assert_eq!(junit_cases(&dir.read("a.xml"))[0], "compilation failure");
}

#[test]
fn a_report_may_not_overwrite_the_submission() {
    let dir = problem();
    dir.write("a.rs", "fn");
    dir.ojudge("run p a.rs --html ./a.rs").assert_exit(2).assert_prints("would overwrite");
    assert_eq!(dir.read("a.rs"), "fn");
}

#[test]
fn the_verdict_is_printed_even_if_the_report_cannot_be_written() {
    let dir = problem();
    dir.write("r/a.xml", "");
    dir.ojudge("run p --samples --junit r -- echo ans11")
        .assert_exit(3)
        .assert_prints("cannot write r")
        .assert_prints("AC accepted");
}

#[test]
fn verify_writes_a_matrix_a_plot_and_a_junit_case_for_each_solution() {
    let dir = problem();
    dir.write("q/problem.yaml", "");
    dir.ojudge("verify p q --html a.html --junit a.xml").assert_exit(2);
    assert_eq!(
        junit_cases(&dir.read("a.xml")),
        ["problem ok", "noisy.sh failure", "noisy.sh ok", "a.kt skipped", "problem error"]
    );
    let page = dir.read("a.html");
    assert_page_is_safe(&page);
    assert_eq!(page.matches("class=\"mark bad\"").count(), 4);
    assert_eq!(page.matches("<circle").count(), 4);
}
