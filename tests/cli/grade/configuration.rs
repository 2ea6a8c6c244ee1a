//! `grade --config`: paths, points, matches and overrides, and how a review is settled.

use serde_json::Value;

use super::classes::ann_and_bob;
use crate::support::*;

const BASE: &str = "problems: [p, q]\nsubmissions: in\nout: out\n";

/// Grades with `BASE` followed by `more`, and returns the report.
#[track_caller]
fn grade(dir: &TestDir, more: &str) -> Value {
    dir.write("grade.yaml", format!("{BASE}{more}"));
    dir.ojudge("grade --config grade.yaml --json").assert_exit(0).json()
}

#[test]
fn paths_start_from_the_file_and_flags_win() {
    let dir = ann_and_bob();
    dir.write("course/problems/r/problem.yaml", SUM_PROBLEM);
    dir.write("course/s.yaml", SUM_PROBLEM);
    dir.write("course/in/cy/r.sh", SUM_SH);
    dir.write("course/in/dee/s.sh", SUM_SH);
    dir.write("course/grade.yaml", "format: 1\nproblems: [r, s]\nsubmissions: in\nout: marks");
    dir.ojudge("grade --config course/grade.yaml").assert_exit(0);
    assert!(dir.read("course/marks/grades.csv").contains("cy,100,AC,0,missing,100"));

    dir.ojudge("grade p --config course/grade.yaml --submissions in --out out").assert_exit(0);
    assert_eq!(dir.gradebook()[1..], ["ann,100,AC,100", "bob,50,WA,50"]);
}

#[test]
fn points_and_overrides_change_scores_without_running_anything() {
    let dir = ann_and_bob();
    grade(&dir, "");
    dir.write(
        "grade.yaml",
        "problems: [{problem: p, points: 30}, q]\nsubmissions: in\nout: out\n\
         overrides:\n- {student: BOB, problem: q, score: 12.5, comment: Shown in <class>.}",
    );
    let report = dir.ojudge("grade --config grade.yaml --json").assert_exit(0).json();
    assert_eq!((&report["judged"], &report["tests_run"]), (&0.into(), &0.into()));
    assert_eq!(dir.gradebook()[1..], ["ann,30,AC,100,AC,130", "bob,15,WA,12.5,missing,27.5"]);
    assert_eq!(column(&report["problems"], "max_score"), "30 100");
    let overridden = &report["contestants"][1]["results"][1];
    assert_eq!(overridden["judged_score"], 0);
    assert_eq!(overridden["override"]["comment"], "Shown in <class>.");

    // The override is for a problem that the command line leaves out, and the points still apply.
    dir.ojudge("grade p --config grade.yaml").assert_exit(0);
    assert_eq!(dir.gradebook()[1..], ["ann,30,AC,30", "bob,15,WA,15"]);
}

#[test]
fn an_override_gives_a_score_in_place_of_a_judge_error() {
    let dir = ann_and_bob();
    dir.write("q/problem.yaml", "tests: [");
    let overrides = "overrides:\n- {student: ann, problem: q, score: 7}";
    dir.write("grade.yaml", format!("{BASE}{overrides}"));
    dir.ojudge("grade --config grade.yaml")
        .assert_exit(3)
        .assert_prints("ann, q: JE -> 7 (override)");
    assert_eq!(dir.gradebook()[1..], ["ann,100,AC,7,JE,107", "bob,50,WA,,JE,"]);
}

#[test]
fn a_run_on_some_of_the_problems_uploads_nothing_and_leaves_the_others_their_files() {
    let dir = ann_and_bob();
    dir.write("roster.csv", "name,grade,max\nann,,10\nbob,,10\n");
    grade(&dir, "roster: roster.csv");
    assert!(dir.path("out/upload.csv").exists());
    dir.ojudge("grade q --config grade.yaml").assert_exit(0).assert_prints("is not written");
    assert!(!dir.path("out/upload.csv").exists());
    assert_eq!(dir.gradebook()[1..], ["ann,100,AC,100", "bob,0,missing,0"]);
}

#[test]
fn a_match_confirms_a_guessed_row_and_leaves_the_score_to_the_tests() {
    let dir = ann_and_bob();
    dir.write("roster.csv", "name\nAnn Lee\nbob\n");
    let report = grade(&dir, "roster: roster.csv");
    let settle = text(&report["contestants"][0]["results"][0]["settle"]).to_owned();
    dir.write("in/ann/p.sh", "echo 3");
    let report = grade(&dir, &format!("roster: roster.csv\n{settle}"));
    assert_null(&report["contestants"][0]["results"][0], "review");
    assert_eq!(report["contestants"][0]["results"][0]["score"], 50);
}

#[test]
fn a_failing_match_that_hides_a_well_named_file_is_reviewed() {
    let dir = ann_and_bob();
    dir.write("in/ann/first.sh", "echo 0");
    let report = grade(&dir, "matches: [{student: ann, problem: q, file: first.sh}]");
    let review = &report["contestants"][0]["results"][1]["review"];
    assert_eq!(review, "a match names first.sh, but there is also ann/q.sh");
}

#[test]
fn a_remark_in_the_grade_column_stays_and_a_course_total_is_not_guessed() {
    let dir = ann_and_bob();
    dir.write("roster.csv", "name,grade\nann,\nbob,\ncy,excused\n");
    grade(&dir, "roster: roster.csv");
    assert!(dir.read("out/upload.csv").contains("cy,excused"));
    dir.write("roster.csv", "name,Lab 1,Lab 2,Total\nann,4,,\nbob,5,,\n");
    dir.ojudge("grade --config grade.yaml").assert_exit(2).assert_prints("`Lab 2`, `Total`");
}

#[test]
fn a_canvas_student_keeps_their_results_with_a_roster_and_their_match_after_a_renaming() {
    let dir = ann_and_bob();
    dir.write_files("canvas", &["leeann_11_501_work.sh: echo 3", "roybob_12_502_p.sh: echo 3"]);
    let config = "problems: [p, q]\nsubmissions: canvas\nout: out\n\
        matches: [{student: leeann, problem: q, file: work.sh}]\n";
    dir.write("grade.yaml", config);
    dir.ojudge("grade --config grade.yaml").assert_exit(0);
    dir.write("roster.csv", "Student,ID,Section,Lab (7)\n\"Lee, Ann\",11,A,\n\"Roy, Bob\",12,A,\n");
    let report =
        dir.ojudge("grade --config grade.yaml --roster roster.csv --json").assert_exit(0).json();
    assert_eq!(column(&report["contestants"], "contestant"), "Lee, Ann Roy, Bob");
    assert_eq!((&report["tests_run"], list(&report["changes"]).len()), (&0.into(), 0));

    dir.shell("mv canvas/leeann_11_501_work.sh canvas/leeann_11_509_work-1.sh").assert_exit(0);
    dir.ojudge("grade --config grade.yaml").assert_exit(0);
    assert_eq!(dir.gradebook()[1], "leeann,0,missing,100,AC,100");
}

#[test]
fn new_work_that_an_override_hides_is_warned_of() {
    let dir = ann_and_bob();
    let overrides = "overrides: [{student: bob, problem: q, score: 0}]";
    grade(&dir, overrides);
    dir.write("in/bob/q.sh", SUM_SH);
    assert!(text(&grade(&dir, overrides)["warnings"][0]).ends_with("still sets the score: bob, q"));
}

#[test]
fn a_score_above_the_maximum_counts_and_is_warned_of() {
    let report = grade(&ann_and_bob(), "overrides: [{student: ann, problem: p, score: 150}]");
    assert_eq!(report["contestants"][0]["total"], 250);
    assert!(text(&report["warnings"][0]).contains("above the maximum of 100"));
}

#[test]
fn a_match_decides_against_names_and_copies() {
    let dir = ann_and_bob();
    dir.write("in/ann/p (1).sh", "echo 0");
    dir.write("in/bob/both.sh", SUM_SH);
    let report = grade(
        &dir,
        "matches:\n- {student: ann, problem: p, file: p.sh}\n\
         - {student: bob, problem: p, file: both.sh}\n- {student: bob, problem: q, file: bob/both.sh}",
    );
    assert_eq!(dir.gradebook()[1..], ["ann,100,AC,100,AC,200", "bob,100,AC,100,AC,200"]);
    assert_eq!(column(&report["ungraded"], "file"), "ann/p (1).sh bob/p.sh");
    dir.ojudge("grade --config grade.yaml --dry-run")
        .assert_exit(0)
        .assert_prints("the teacher chose it");
}

#[test]
fn the_printed_lines_settle_every_review_and_run_no_program() {
    let dir = ann_and_bob();
    dir.write("q/problem.yaml", "tests: [{input: 1 2, output: 3, sample: true}]");
    dir.write("in/bob/it's\u{200b} #2.sh", SUM_SH);
    dir.write_files(
        "in/Cy \"Z\" O'Neil",
        &[format!("q_a.sh: {SUM_SH}"), format!("q_b.sh: {SUM_SH}")],
    );
    dir.write("in/dee/work.rar", "x");
    dir.write("grade.yaml", BASE);
    let output =
        dir.ojudge("grade --config grade.yaml").assert_exit(0).assert_prints("4 results to review");
    let before = dir.gradebook();
    let is_yaml = |line: &&str| {
        ["matches:", "overrides:", "  - {"].iter().any(|start| line.starts_with(start))
    };
    let lines: Vec<&str> = output.stdout.lines().filter(is_yaml).collect();

    let report = grade(&dir, &lines.join("\n"));
    for student in list(&report["contestants"]) {
        assert_eq!(column(&student["results"], "review"), "null null", "{student}");
    }
    assert_eq!((&report["judged"], &report["tests_run"]), (&0.into(), &0.into()));
    assert_eq!(dir.gradebook(), before);
}

#[test]
fn a_bad_configuration_gets_its_line_and_its_cause_and_nothing_is_written() {
    let dir = ann_and_bob();
    dir.write("in/bob/notes.txt", "none");
    let twice =
        "overrides: [{student: bob, problem: p, score: 1}, {student: Bob, problem: P, score: 2}]";
    for (line, cause) in [
        ("overides: []", "did you mean `overrides`"),
        ("format: 2", "reads format 1 only"),
        ("layout: moodel", "moodel"),
        ("attempts: first", "`first` is not last or best"),
        ("roster: absent.csv", "cannot open absent.csv"),
        ("column: Lab 1", "there is none"),
        ("late: {penalty: 20}", "not a percentage"),
        ("late: {penalty: 20%, per: day}", "needs a deadline"),
        ("late: {penalty: 20%, after: 3/1/2026}", "is not a time"),
        ("late: {penalty: 20%, after: 2026-03-01}", "gives the times of submission"),
        ("matches: [{student: anne, problem: p, file: p.sh}]", "did you mean `ann`"),
        ("matches: [{student: ann, problem: r, file: p.sh}]", "there is no problem `r`"),
        ("matches: [{student: ann, problem: p, file: r.sh}]", "has p.sh, q.sh"),
        ("matches: [{student: bob, problem: q, file: notes.txt}]", "is no source"),
        ("overrides: [{student: bob, problem: p}]", "score"),
        ("overrides: [{student: bob, problem: p, score: POINTS}]", "`POINTS` is not a number"),
        ("overrides: [{student: bob, problem: p, score: 7,5}]", "write a number with a point"),
        (twice, "already has an override"),
    ] {
        dir.write("grade.yaml", format!("{BASE}{line}\n"));
        let output = dir.ojudge("grade --config grade.yaml").assert_exit(2);
        output.assert_prints("grade.yaml:4").assert_prints(cause);
        assert!(!dir.path("out").exists(), "{line}");
    }
    dir.write("grade.yaml", "problems: [p]\nout: out");
    dir.ojudge("grade --config grade.yaml").assert_exit(2).assert_prints("has no `submissions`");
    dir.write("grade.yaml", "submissions: in\nout: out\nproblems: [absent]");
    dir.ojudge("grade --config grade.yaml").assert_exit(2).assert_prints("grade.yaml:3");
}

#[test]
fn an_id_keeps_its_leading_zeros_and_a_shared_name_is_refused() {
    let dir = ann_and_bob();
    dir.write_files("in", &["007/p.sh: echo 3", "7/p.sh: echo 3"]);
    grade(&dir, "overrides: [{student: 007, problem: p, score: 1}]");
    assert!(dir.gradebook().contains(&"007,1,WA,0,missing,1".to_owned()));
    assert!(dir.gradebook().contains(&"7,50,WA,0,missing,50".to_owned()));

    let namesakes = [11, 12].map(|id| format!("Al Ng_{id}_assignsubmission_file/p.sh: echo 3"));
    dir.write_zip("moodle.zip", &namesakes);
    dir.write("grade.yaml", format!("{BASE}overrides: [{{student: Al Ng, problem: p, score: 1}}]"));
    let output = dir.ojudge("grade --config grade.yaml --submissions moodle.zip").assert_exit(2);
    output.assert_prints("write `11` or `12`");
}

#[test]
fn a_gradebook_that_was_edited_by_hand_is_kept() {
    let dir = ann_and_bob();
    grade(&dir, "");
    let report = grade(&dir, "overrides: [{student: bob, problem: p, score: 60}]");
    assert_eq!(list(&report["warnings"]).len(), 0);
    for (score, copy) in [("bob,71,", "grades-old-1.csv"), ("bob,72,", "grades-old-2.csv")] {
        grade(&dir, "");
        dir.edit("out/grades.csv", "bob,50,", score);
        let report = grade(&dir, "");
        assert!(text(&report["warnings"][0]).contains(copy));
        assert!(dir.read(&format!("out/{copy}")).contains(score));
    }
}
