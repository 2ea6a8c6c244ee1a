//! What the pages and the JUnit reports show, and what they keep back.

use crate::support::*;

/// Prints markup, an escape, a NUL, invalid UTF-8 and a character that XML forbids.
const NOISY: &str = r"read a b; for fd in 1 2; do printf '<img src=x>]]>\033[2J\0\377\357\277\276 out%s\n' $a >&$fd; done";

fn problem() -> Desk {
    let desk = Desk::with_problem(
        "tests:\n- {name: open, input: 11 1, output: ans11, sample: true}\n- {name: name77, input: 77 1, output: ans77}\nsolutions: [{file: noisy.sh}, {file: noisy.sh, expect: WA}, {file: a.kt}]",
    );
    desk.write("p/noisy.sh", NOISY).write("p/a.kt", "");
    desk.write("config/ojudge/languages.yaml", "languages: {kotlin: {tools: [no-such-compiler]}}");
    desk
}

#[track_caller]
fn assert_inert(page: &str) {
    assert!(!page.contains("<img") && !page.contains(['\u{1b}', '\0']), "{page}");
    assert!(!page.contains("http://") && !page.contains("https://"));
}

#[test]
fn feedback_shows_only_samples_and_only_its_own_contestant() {
    let desk = problem();
    desk.write("in/ann.sh", NOISY).write("in/bobby.sh", "echo secret-of-bob");
    desk.ojudge("grade p --submissions in --out out").exits(0);
    let (feedback, details) =
        (desk.read("out/feedback/ann.html"), desk.read("out/details/ann.html"));
    for shown in ["11 1", "ans11", "out11", "read a b"] {
        assert!(feedback.contains(shown), "{shown}");
    }
    for hidden in ["77 1", "ans77", "out77", "name77"] {
        assert!(!feedback.contains(hidden) && details.contains(hidden), "{hidden}");
    }
    assert!(!feedback.contains("bob") && !feedback.contains("href=\"../"));
    [feedback, details, desk.read("out/index.html")].iter().for_each(|page| assert_inert(page));
}

#[test]
fn names_that_differ_only_in_case_or_in_unsafe_characters_get_their_own_pages() {
    let desk = problem();
    for name in ["a?", "A*", "a_"] {
        desk.write(&format!("in/{name}.sh"), "");
    }
    let report = desk.ojudge("grade p --submissions in --out out --json").exits(0).json();
    assert_eq!(column(&report["contestants"], "page"), "A_.html a_~2.html a_~3.html");
}

/// The name of each case, with the kind of its failure.
fn cases(xml: &str) -> Vec<String> {
    let document = roxmltree::Document::parse(xml).unwrap();
    let cases = document.descendants().filter(|node| node.has_tag_name("testcase"));
    let status = |case: roxmltree::Node| {
        case.first_element_child().map_or("ok", |child| child.tag_name().name()).to_owned()
    };
    cases.map(|case| format!("{} {}", case.attribute("name").unwrap(), status(case))).collect()
}

#[test]
fn run_writes_a_page_and_valid_xml_whatever_was_printed() {
    let desk = problem();
    desk.ojudge("run p p/noisy.sh --fail-fast --html r/a.html --junit r/a.xml").exits(1);
    assert_eq!(cases(&desk.read("r/a.xml")), ["open failure", "name77 skipped"]);
    assert_inert(&desk.read("r/a.html"));
    assert!(desk.read("r/a.html").contains("ans11") && desk.read("r/a.xml").contains("ans11"));
    desk.write("a.rs", "fn").ojudge("run p a.rs --junit a.xml").exits(1);
    assert_eq!(cases(&desk.read("a.xml"))[0], "compilation failure");
    desk.ojudge("run p a.rs --html ./a.rs").exits(2).says("would overwrite");
    desk.ojudge("run p --samples --junit r -- echo ans11")
        .exits(3)
        .says("cannot write r")
        .says("AC accepted");
}

#[test]
fn verify_writes_a_matrix_a_plot_and_a_case_for_each_solution() {
    let desk = problem();
    desk.write("q/problem.yaml", "").ojudge("verify p q --html a.html --junit a.xml").exits(2);
    assert_eq!(
        cases(&desk.read("a.xml")),
        ["problem ok", "noisy.sh failure", "noisy.sh ok", "a.kt skipped", "problem error"]
    );
    let page = desk.read("a.html");
    assert_inert(&page);
    assert_eq!(
        [page.matches("class=\"mark bad\"").count(), page.matches("<circle").count()],
        [4, 4]
    );
}
