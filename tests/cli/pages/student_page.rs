//! The page that a student gets.

use crate::support::*;

/// Returns a class in which Ann fails the second of three groups of `p`, and hands in nothing for `q`.
fn class_with_groups() -> TestDir {
    let dir = TestDir::with_problem(
        "title: Sums
groups:
  - {name: examples, points: 10, scoring: sum}
  - {name: secret-negatives, points: 40}
  - {name: secret-large, points: 50, scoring: min, needs: [secret-negatives]}
tests:
  - {group: examples, sample: true, name: small, input: 1 2, output: 3}
  - {group: examples, sample: true, name: zero, input: 0 0, output: 0}
  - {group: secret-negatives, input: -1 5, output: 4}
  - {group: secret-negatives, input: -4 2, output: -2, hint: A sum may be negative.}
  - {group: secret-large, input: 900 900, output: 1800}",
    );
    dir.write("q/problem.yaml", SUM_PROBLEM);
    let program = "# Adds two numbers.\nread a b\nif [ $a = 0 ]; then echo \"none\"; exit; fi\n";
    dir.write("in/ann/p.sh", format!("{program}echo $((a + b)) | tr -d -\n"));
    dir.write("in/ann/essay.pdf", "%PDF");
    dir.write("in/ann/old.zip", "not a zip");
    dir.write("in/bob/p.sh", SUM_SH);
    dir.write("in/bob/q.sh", SUM_SH);
    dir.write("in/bob/diary.pdf", "%PDF");
    dir.ojudge("grade p q --submissions in --out out").assert_exit(0);
    dir
}

#[test]
fn a_page_starts_with_a_summary_and_explains_groups_and_ungraded_files() {
    needs!("chromium");
    let dir = class_with_groups();
    let mut browser = Browser::open(&dir, "out/feedback/ann.html");
    browser.assert_fits_screens("student");
    assert_eq!(browser.text("main > :first-child"), "ann 5/200");
    assert_eq!(
        browser.texts("h1 + #summary li"),
        ["WA p: Sums 5/100 3 of 5 tests passed", "missing q 0/100 no file was found"]
    );
    assert_eq!(
        browser.texts("#p1 .scores li"),
        [
            "WA examples 5/10 The score is the sum of the scores of the tests. 1 of 2 tests passed.",
            "WA hidden group 2 0/40 All or nothing: every test must pass. 1 of 2 tests passed.",
            "SKIP hidden group 3 0/50 The score is that of the worst test. 1 of 1 test passed. \
            It gets SKIP and no points, because hidden group 2 must pass first.",
        ]
    );
    assert!(browser.text(".note.skipped").starts_with("SKIP marks"));
    assert_eq!(browser.text(".hint"), "Hint (hidden test 4): A sum may be negative.");
    let ungraded = browser.texts("#ungraded + ul li");
    assert_eq!(ungraded.len(), 2, "{ungraded:?}");
    assert!(ungraded[0].starts_with("ann/old.zip: "), "{ungraded:?}");
    assert_eq!(ungraded[1], "ann/essay.pdf: it is no source in a known language");
    browser.visit("out/details/ann.html");
    browser.assert_fits_screens("teacher");
}

#[test]
fn only_the_teacher_sees_the_names_of_secret_groups_and_links_to_other_pages() {
    let dir = class_with_groups();
    let (feedback, details) = (dir.read("out/feedback/ann.html"), dir.read("out/details/ann.html"));
    for private in ["secret-negatives", "secret-large", "bob", "failures/", "index.html"] {
        assert!(details.contains(private), "{private}");
        assert!(!feedback.contains(private), "{private}");
    }
}

#[test]
fn the_nested_groups_of_a_package_are_explained_and_numbered() {
    needs!("chromium");
    let dir = TestDir::with_problem("type: scoring");
    dir.write_icpc_tests(&[
        "sample/1 0 1",
        "secret/odd/1 1 1",
        "secret/odd/2 3 1",
        "secret/two/1 2 1",
    ]);
    dir.write("p/.timelimit", "1");
    dir.write_files(
        "p/data",
        &[
            "testdata.yaml: on_reject: continue\ngrader_flags: ignore_sample",
            "secret/odd/testdata.yaml: on_reject: break\naccept_score: 30\ngrader_flags: min",
            "secret/two/testdata.yaml: accept_score: 70\ngrader_flags: avg",
        ],
    );
    dir.write("in/ann.sh", faulty_sum("3) exit;;"));
    dir.ojudge("grade p --submissions in --out out").assert_exit(0);
    let mut browser = Browser::open(&dir, "out/feedback/ann.html");
    assert!(browser.text("h3 + p").ends_with("The samples carry no points."));
    assert_eq!(browser.texts("#p1 .scores li:not(.nested) b"), ["sample", "hidden group 2"]);
    assert_eq!(
        browser.texts(".nested"),
        [
            "WA hidden group 3 0/30 The score is that of the worst test. \
            Nothing counts after the first test that fails. 1 of 2 tests passed.",
            "AC hidden group 4 70/70 The score is the mean of the scores of the tests. \
            1 of 1 test passed.",
        ]
    );
    assert_eq!(
        browser.texts("td.group"),
        ["sample", "hidden group 3", "hidden group 3", "hidden group 4"]
    );
}

#[test]
fn a_source_is_highlighted_and_keeps_its_text() {
    needs!("chromium");
    let dir = class_with_groups();
    let mut browser = Browser::open(&dir, "out/feedback/ann.html");
    assert_eq!(browser.evaluate("$('.source').textContent"), dir.read("in/ann/p.sh"));
    assert_eq!(browser.texts(".source .keyword"), ["if", "then", "fi"]);
    let colours = "new Set($$('.source, .source i').map((e) => getComputedStyle(e).color)).size";
    assert_eq!(browser.evaluate(colours), 5);
}

#[test]
fn weights_and_the_kind_of_a_crash_are_shown() {
    needs!("chromium");
    let dir = TestDir::with_problem(
        "tests:\n- {input: 1 2, output: 3}
- {name: twos, input: 2 2, output: 4, points: 3, feedback: summary}",
    );
    dir.write("in/ann.sh", faulty_sum("2) kill -FPE $$;;"));
    dir.ojudge("grade p --submissions in --out out").assert_exit(0);
    let mut browser = Browser::open(&dir, "out/feedback/ann.html");
    let rows = browser.texts(".tests tbody tr");
    assert!(rows[0].starts_with("hidden test 1 AC 25%"), "{rows:?}");
    assert!(rows[1].starts_with("twos RTE 75%"), "{rows:?}");
    assert!(rows[1].contains("crashed: arithmetic error"), "{rows:?}");
    browser.assert_fits_screens("student-crash");
    browser.resize(PHONE);
    assert!(browser.is_in_view("$('.tests .text')"));
}

/// Returns a class whose interactive problem asks for the double of each of six numbers. Ann gets
/// the last one wrong, and Bob the first.
fn interactive_class() -> TestDir {
    let dir = TestDir::with_problem(
        "interactor: {program: i.sh, protocol: icpc}
tests: [{input: 7777}, {input: 100, sample: true}, {input: 200, sample: true}]",
    );
    dir.write(
        "p/i.sh",
        "#!/bin/sh\nread start <$1\nfor n in $(seq $start $((start + 5))); do
        echo $n; read reply; [ $reply = $((2 * n)) ] || { echo bad reply to $((n - start)) >&2; exit 43; }
        done; exit 42",
    );
    dir.write(
        "in/ann.sh",
        "for i in 1 2 3 4 5; do read n; echo $((2 * n)); done; read n; echo oops",
    );
    dir.write("in/bob.sh", "read n; echo 0");
    dir
}

#[test]
fn each_failed_interactive_sample_shows_its_conversation_also_from_the_store() {
    let dir = interactive_class();
    for reused in [0, 2] {
        let report = dir.ojudge("grade p --submissions in --out out --json").assert_exit(0).json();
        assert_eq!(report["unchanged"], reused);
        let page = dir.read("out/feedback/ann.html");
        for line in ["interactor: 100\n  solution: 200", "interactor: 205\n  solution: oops"] {
            assert!(page.contains(line), "{line} is not in {page}");
        }
        assert!(!page.contains("7777"));
    }
}

#[test]
fn different_conversations_are_not_taken_for_the_same_output() {
    needs!("chromium");
    let dir = interactive_class();
    dir.ojudge("grade p --submissions in --out out").assert_exit(0);
    let mut browser = Browser::open(&dir, "out/failures/p1-t2.html");
    assert_eq!(browser.texts(".names"), ["ann", "bob"]);
    browser.visit("out/feedback/ann.html");
    browser.assert_fits_screens("student-interactive");
}
