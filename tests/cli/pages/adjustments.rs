//! How the pages show penalties, overrides, and the configuration that settles a review.

use crate::support::*;

const CONFIGURATION: &str = "problems: [{problem: p, points: 20}]\nsubmissions: in\nout: out
late: {penalty: 25%}
overrides:\n- {student: '2', problem: p, score: 15, comment: Right <method>.}\n";

/// Returns a class from Canvas in which Ann is late, Bob has an override, and Cy's file cannot be read.
fn class() -> TestDir {
    let dir = TestDir::with_problem(SUM_PROBLEM);
    dir.write("in/ann_LATE_1_11_p.sh", SUM_SH);
    dir.write("in/bob_2_12_p.sh", "echo 0");
    dir.write("in/cy_3_13_p.rar", "Rar!");
    dir.write("grade.yaml", CONFIGURATION);
    dir.ojudge("grade --config grade.yaml").assert_exit(0);
    dir
}

#[test]
fn every_page_has_the_judged_score_beside_a_penalty_or_an_override() {
    needs!("chromium");
    let dir = class();
    let mut browser = Browser::open(&dir, "out/index.html");
    browser.assert_fits_screens("class-adjusted");
    assert_eq!(
        browser.texts("#grades .grade")[..2],
        ["15 AC judged 20, late −25%", "15 WA judged 0, overridden"]
    );
    assert_eq!(browser.text("#grades thead small"), "1 solved");
    for folder in ["details", "feedback"] {
        browser.visit(&format!("out/{folder}/ann.html"));
        assert!(
            browser.text("#summary").ends_with("15/20 1 of 1 test passed · judged 20, late −25%")
        );
        assert!(browser.text(".note").starts_with("The judged score is 20. The penalty is 25%"));
        browser.visit(&format!("out/{folder}/bob.html"));
        assert_eq!(
            browser.text(".note"),
            "The judged score is 0. The teacher set the score to 15. Right <method>."
        );
    }
    browser.assert_fits_screens("student-overridden");
}

#[test]
fn only_the_teacher_sees_the_configuration_that_settles_a_review() {
    needs!("chromium");
    let dir = class();
    let results: serde_json::Value = serde_json::from_str(&dir.read("out/results.json")).unwrap();
    let settle = text(&results["contestants"][2]["results"][0]["settle"]).trim_end();
    let mut browser = Browser::open(&dir, "out/index.html");
    assert_eq!(browser.evaluate("$('.settle').textContent"), settle);
    browser.follow(".entries a", "cy");
    assert_eq!(browser.evaluate("$('.settle').textContent"), settle);
    browser.visit("out/feedback/cy.html");
    assert_eq!(browser.evaluate("$$('.settle').length"), 0);
}
