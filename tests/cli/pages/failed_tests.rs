//! The pages that show everyone who failed a test.

use crate::support::*;

/// Returns a class in which six students fail the test `negative`, in four ways.
fn class() -> TestDir {
    let dir = TestDir::with_problem(
        "tests:\n- {name: small, input: 1 2, output: 3, sample: true}
- {name: negative, input: -4 2, output: -2, hint: A number may be negative.}",
    );
    for (name, fault) in [
        ("ann", "echo 6; exit"),
        ("bob", "exit 1"),
        ("cy", "echo 6; exit"),
        ("dee", "kill -SEGV $$"),
        ("eve", "echo 2; exit"),
        ("flo", "echo 6; exit"),
        ("gus", ""),
    ] {
        dir.write(&format!("in/{name}.sh"), faulty_sum(&format!("-4) {fault};;")));
    }
    dir.ojudge("grade p --submissions in --out out").assert_exit(0);
    dir
}

#[test]
fn a_test_leads_to_everyone_who_failed_it_grouped_by_how_they_failed() {
    needs!("chromium");
    let dir = class();
    let mut browser = Browser::open(&dir, "out/index.html");
    browser.follow("#tests a", "negative");
    browser.assert_fits_screens("failed-test");
    assert_eq!(browser.text("h1"), "p, test negative");
    assert_eq!(browser.text("main > pre"), "-4 2");
    assert_eq!(browser.texts(".names"), ["ann cy flo", "bob", "dee", "eve"]);
    let headings = browser.texts("h2");
    assert_eq!(headings[0], "WA 3 programs printed the same output");
    assert_eq!(headings[2], "RTE 1 program crashed: invalid memory access");
    assert_eq!(browser.texts(".diff .got"), ["got 1 6", "got 1 2"]);

    browser.follow(".names a", "cy");
    assert_eq!(browser.text("h1 bdi"), "cy");
    assert!(browser.is_in_view("$(':target .diff')"));
    browser.follow("a", "Everyone who failed this test");
    assert_eq!(browser.text("h1"), "p, test negative");
}

#[test]
fn stored_results_give_the_same_pages() {
    let dir = class();
    let first = dir.snapshot("out/failures");
    std::fs::remove_dir_all(dir.path("out/failures")).unwrap();
    let again = dir.ojudge("grade p --submissions in --out out --json").assert_exit(0).json();
    assert_eq!(again["unchanged"], 7);
    assert_eq!(dir.snapshot("out/failures"), first);
}

#[test]
fn the_page_of_a_test_that_nobody_fails_any_more_is_removed() {
    let dir = class();
    dir.write("out/failures/notes.html", "the teacher's own");
    assert!(dir.path("out/failures/p1-t2.html").exists());
    dir.write("p/problem.yaml", SUM_PROBLEM);
    dir.ojudge("grade p --submissions in --out out").assert_exit(0);
    assert!(!dir.path("out/failures/p1-t2.html").exists());
    assert_eq!(dir.read("out/failures/notes.html"), "the teacher's own");
}

#[test]
fn every_failed_test_can_be_reached_even_if_its_details_were_not_kept() {
    needs!("chromium");
    let tests: String = (1..=12).map(|n| format!("{{input: {n}, output: {n}}},")).collect();
    let dir = TestDir::with_problem(&format!("tests: [{tests}]"));
    dir.write("in/ann.sh", "echo 0");
    dir.write("in/bob.sh", "echo 0 # too");
    dir.ojudge("grade p --submissions in --out out").assert_exit(0);
    let mut browser = Browser::open(&dir, "out/index.html");
    browser.click("#tests summary", "Other failed tests (2)");
    browser.follow("#tests a", "p test 12");
    assert_eq!(browser.texts(".names"), ["ann bob"]);
    browser.follow(".names a", "bob");
    assert_eq!(browser.text(":target"), "12");
}
