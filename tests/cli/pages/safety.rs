//! No page runs what a contestant wrote.

use crate::support::*;

/// A contestant's name that would run a script if a page did not escape it.
const HOSTILE_NAME: &str = "<img src=x onerror=console.error(1)>\"'&amp;";

/// Returns a folder with a graded class. One contestant has a hostile name, and a program that
/// prints markup. The problem's own solution `a.sh` prints the same.
fn graded_class() -> TestDir {
    let dir = TestDir::with_problem(
        "tests: [{input: 1 2, output: 3, sample: true}, {input: 2 2, output: 4}]\nsolutions: [{file: a.sh}]",
    );
    dir.write("in/Zoë.sh", SUM_SH);
    dir.write("in/ann.sh", "echo 3");
    dir.write("in/bob.txt", "");
    let prints_markup =
        "echo '</pre></script><script>console.error(2)</script>' | tee /dev/stderr; exit 1";
    dir.write(&format!("in/{HOSTILE_NAME}.sh"), prints_markup);
    dir.write("p/a.sh", prints_markup);
    dir.ojudge("grade p --submissions in --out out").assert_exit(0);
    dir
}

#[test]
fn no_page_runs_what_a_contestant_wrote_or_is_wider_than_a_phone() {
    needs!("chromium");
    let dir = graded_class();
    dir.ojudge("run p p/a.sh --html run.html").assert_exit(1);
    dir.ojudge("verify p --html verify.html").assert_exit(1);
    let hostile_page = "_img src=x onerror=console.error(1)__'&amp;.html";
    let mut browser = Browser::open(&dir, "out/index.html");
    for page in [
        "run.html",
        "verify.html",
        "out/failures/p1-t1.html",
        &format!("out/details/{hostile_page}"),
        &format!("out/feedback/{hostile_page}"),
        "out/index.html",
    ] {
        browser.visit(page);
        assert_eq!(browser.evaluate("document.images.length"), 0, "{page}");
        browser.assert_fits_screens("markup");
    }
    browser.type_into("#name", HOSTILE_NAME);
    browser.follow("#grades a", HOSTILE_NAME);
    assert_eq!(browser.text("h1 bdi"), HOSTILE_NAME);
    browser.follow("nav a", "All grades");
    assert_eq!(browser.texts("#grades tbody th"), [HOSTILE_NAME]);
}
