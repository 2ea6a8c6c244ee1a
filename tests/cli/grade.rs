//! `grade`: the gradebook, and what is judged again.

use serde_json::Value;

use crate::support::*;

const GRADE: &str = "grade p q --submissions in --out out";

fn class() -> Desk {
    let desk = Desk::with_problem("tests:\n- {input: 1 2, output: 3}\n- {input: 2 2, output: 4}\n");
    desk.write("q/problem.yaml", format!("{SUM}\n"));
    desk.write("in/ann/p.sh", SUM_SH).write("in/ann/q.sh", SUM_SH).write("in/bob/p.sh", "echo 3");
    desk
}

/// Submissions judged and tests run, and then the changed grades.
fn work(report: &Value) -> String {
    let changes =
        [column(&report["changes"], "contestant"), column(&report["changes"], "verdict")].join(" ");
    format!("{} {} {changes}", report["judged"], report["tests_run"]).trim_end().into()
}

#[test]
fn the_gradebook_has_the_promised_columns() {
    let desk = class();
    desk.ojudge(GRADE).exits(0).says("3 submissions judged, 0 unchanged, 1 missing");
    assert_eq!(
        desk.gradebook(),
        [
            "contestant,p,p verdict,q,q verdict,total",
            "ann,100,AC,100,AC,200",
            "bob,50,WA,0,missing,50"
        ]
    );
    let results: Value = serde_json::from_str(&desk.read("out/results.json")).unwrap();
    assert_eq!([&results["format"], &results["contestants"][1]["total"]], [1, 50]);
    assert_eq!(column(&results["problems"][0]["tests"], "failed"), "0 1");
}

#[test]
fn names_stay_text_in_a_spreadsheet() {
    let desk = Desk::with_problem(SUM);
    for name in ["=1+1", "+a", "-b", "@c", "d,\"e\"", "f\ng\u{1b}[2J", "Åsa 王"] {
        desk.write(&format!("in/{name}.sh"), SUM_SH);
    }
    let ran = desk.ojudge("grade p --submissions in --out out").exits(0);
    assert!(!ran.stdout.contains('\u{1b}'));
    let names: Vec<String> =
        desk.gradebook()[1..].iter().map(|line| line.replace(",100,AC,100", "")).collect();
    assert_eq!(names, ["'+a", "'-b", "'=1+1", "'@c", r#""d,""e""""#, r"f\ng\x1b[2J", "Åsa 王"]);
}

#[test]
fn only_what_a_change_affects_is_judged_again() {
    let desk = class();
    let grade =
        |flags: &str| work(&desk.ojudge(&format!("{GRADE} --json {flags}")).exits(0).json());
    assert_eq!([grade(""), grade("")], ["3 5", "0 0"]);
    desk.write("in/bob/p.sh", SUM_SH);
    assert_eq!(grade(""), "1 2 bob AC");
    desk.edit("p/problem.yaml", "output: 4", "output: 5");
    assert_eq!(grade(""), "2 2 ann bob WA WA");
    desk.edit("p/problem.yaml", "- {input: 2 2, output: 5}\n", "");
    assert_eq!(grade(""), "0 0 ann bob AC AC");
    for setting in
        ["limits: {time: 3}", "checker: lines", "checker: {program: c.sh, protocol: testlib}"]
    {
        desk.write("q/c.sh", "exit 0").write("q/problem.yaml", format!("{SUM}\n{setting}"));
        assert_eq!(grade(""), "1 1", "{setting}");
    }
    desk.write("q/c.sh", "exit 1");
    assert_eq!([grade(""), grade("--rejudge")], ["1 1 ann WA", "3 3"]);
    std::fs::remove_dir_all(desk.path("in/bob")).unwrap();
    desk.write("in/cy/p.sh", SUM_SH);
    assert_eq!(grade(""), "1 1 cy cy bob bob AC missing absent absent");
    assert!(!desk.path("out/feedback/bob.html").exists());
}

#[test]
fn a_new_toolchain_or_flag_judges_only_its_language_again() {
    needs!("gcc");
    let desk = class();
    desk.write("in/cy/q.c", "int main() { return FLAG; }");
    assert_eq!(work(&desk.ojudge(&format!("{GRADE} --json")).json()), "4 5");
    desk.write(
        "config/ojudge/languages.yaml",
        "languages: {c: {compile: ['{tool}', -DFLAG=1, -o, program, '{sources}']}}",
    );
    assert_eq!(work(&desk.ojudge(&format!("{GRADE} --json")).json()), "1 1 cy RTE");
}

#[test]
fn a_judge_error_is_no_zero_and_is_tried_again() {
    let desk = class();
    desk.write("q/problem.yaml", format!("{SUM}\nchecker: {{program: c.sh, protocol: icpc}}"))
        .write("q/c.sh", "exit 0");
    desk.ojudge(GRADE).exits(3).says("ann, q: test 1: the checker exited with code 0");
    assert_eq!(desk.gradebook()[1..], ["ann,100,AC,,JE,", "bob,50,WA,0,missing,50"]);
    assert_eq!(work(&desk.ojudge(&format!("{GRADE} --json")).exits(3).json()), "1 1");
    desk.write("q/problem.yaml", "tests: oops").ojudge(GRADE).exits(3);
    assert_eq!(desk.gradebook()[1..], ["ann,100,AC,,JE,", "bob,50,WA,,JE,"]);
}

#[test]
fn a_missing_toolchain_strikes_only_those_who_need_it() {
    let mut desk = class();
    desk.write("in/cy/p.kt", "fun main() {}");
    desk.write("config/ojudge/languages.yaml", "languages: {kotlin: {tools: [no-such-compiler]}}");
    desk.set("NO_COLOR", "1");
    desk.ojudge(GRADE).exits(3).says("no-such-compiler");
    assert_eq!(desk.gradebook()[2..], ["bob,50,WA,0,missing,50", "cy,,JE,0,missing,"]);
}

#[test]
fn a_hostile_submission_changes_no_other_result() {
    let desk = class();
    desk.ojudge(GRADE).exits(0);
    let (root, before) = (desk.path("").display().to_string(), desk.gradebook());
    let tamper = format!(
        "rm -rf '{root}/out' '{root}/in'; echo x > '{root}/p/problem.yaml'; . '{root}/in/ann/p.sh'"
    );
    desk.write("in/zed/p.sh", tamper);
    // An interpreter of its own must not be asked anything outside the sandbox.
    desk.write("in/zed/python3", format!("#!/bin/sh\ntouch '{root}/marker'"));
    desk.write("in/zed/q", "#!in/zed/python3\n");
    desk.ojudge(&format!("{GRADE} --rejudge"));
    assert_eq!(desk.gradebook()[..3], before);
    assert!(desk.gradebook()[3].starts_with("zed,0,RTE") && !desk.path("marker").exists());
}

#[test]
fn results_of_a_later_release_are_left_alone_and_damaged_ones_are_made_again() {
    let desk = class();
    desk.ojudge(GRADE).exits(0);
    let stored =
        desk.snapshot("out/store").into_iter().find(|(_, content)| !content.is_empty()).unwrap().0;
    std::fs::write(&stored, r#"{"format": 2}"#).unwrap();
    let before = desk.snapshot("out");
    desk.ojudge(&format!("{GRADE} --rejudge")).exits(2).says("has format 2");
    assert_eq!(desk.snapshot("out"), before);
    std::fs::write(&stored, r#"{"format": 1, "con"#).unwrap();
    assert_eq!(desk.ojudge(&format!("{GRADE} --json")).exits(0).json()["judged"], 1);
}

#[test]
fn slips_in_the_command_are_named() {
    let desk = class();
    std::fs::create_dir(desk.path("empty")).unwrap();
    desk.write("mine/grades.csv", "ann,10");
    for (line, message) in [
        ("p --submissions nowhere --out out", "cannot open nowhere"),
        ("p --submissions empty --out out", "no submissions"),
        ("p --submissions in --out in", "a folder of their own"),
        ("p --submissions in --out mine", "would be overwritten"),
        ("p --submissions in/ann/p.sh --out out", "as a zip"),
        ("p p --submissions in --out out", "two of the problems"),
        ("p --submissions in", "--out"),
    ] {
        desk.ojudge(&format!("grade {line}")).exits(2).says(message);
    }
    for _ in 0..2 {
        assert_eq!(
            column(
                &desk.ojudge("grade p --submissions in --out in/out --json").json()["contestants"],
                "contestant"
            ),
            "ann bob"
        );
    }
}
