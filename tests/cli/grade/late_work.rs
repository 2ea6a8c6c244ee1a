//! Penalties for late work, and which attempt counts.

use serde_json::Value;

use crate::support::*;

/// It passes one of the two tests.
const HALF_RIGHT: &str = "echo 3";

fn class(files: &[(&str, &str)]) -> TestDir {
    let dir = TestDir::with_problem("tests: [{input: 1 2, output: 3}, {input: 2 2, output: 4}]");
    for (name, content) in files {
        dir.write(&format!("in/{name}"), content);
    }
    dir
}

/// Returns the result of each student on the only problem.
#[track_caller]
fn grade(dir: &TestDir, rules: &str) -> Value {
    dir.write("grade.yaml", format!("problems: p\nsubmissions: in\nout: out\n{rules}"));
    let report = dir.ojudge("grade --config grade.yaml --json").assert_exit(0).json();
    list(&report["contestants"]).iter().map(|student| student["results"][0].clone()).collect()
}

fn blackboard(user: &str, time: &str) -> String {
    format!("Lab_{user}_attempt_2026-03-{time}_p.sh")
}

#[test]
fn work_that_canvas_marks_as_late_loses_a_share_of_its_score() {
    let dir = class(&[("ann_101_5001_p.sh", SUM_SH), ("bob_LATE_102_5002_p.sh", HALF_RIGHT)]);
    let results = grade(&dir, "late: {penalty: 20%}");
    assert_eq!(column(&results, "score"), "100 40");
    assert_eq!(column(&results, "judged_score"), "100 50");
    assert_eq!(results[1]["penalty"]["percent"], 20);
    let output = dir.ojudge("grade --config grade.yaml").assert_exit(0);
    output.assert_prints("bob, p: WA 50 -> 40 (late, -20%)");

    let results =
        grade(&dir, "late: {penalty: 20%}\noverrides: [{student: 102, problem: p, score: 50}]");
    assert_eq!(column(&results, "score"), "100 50");
}

#[test]
fn a_deadline_is_compared_with_the_times_in_the_download() {
    let dir = class(&[
        (&blackboard("ann", "01-23-59-59"), SUM_SH),
        (&blackboard("bob", "03-00-00-00"), SUM_SH),
        ("late/cy.sh", SUM_SH),
    ]);
    let results = grade(&dir, "late: {after: 2026-03-01 23:59 +01:00, penalty: 10%, per: day}");
    assert_eq!(column(&results, "score"), "100 80 90");
    assert_eq!(results[1]["penalty"]["reason"], "2 days late");
    assert_eq!(column(&results, "review"), "null null it is not known when the work was handed in");
}

#[test]
fn the_times_of_gradescope_need_a_deadline_with_a_time_zone() {
    let metadata = "submission_1:\n  :submitters: [{':name': ann}]\n  :created_at: 2026-03-01 23:30:00.000000000 Z\n\
        submission_2:\n  :submitters: [{':name': bob}]\n  :created_at: 2026-03-01 14:30:00.000000000 -08:00";
    let dir = class(&[
        ("submission_1/p.sh", SUM_SH),
        ("submission_2/p.sh", SUM_SH),
        ("submission_metadata.yml", metadata),
    ]);
    let results = grade(&dir, "late: {after: 2026-03-01 23:59 +01:00, penalty: 10%}");
    assert_eq!(column(&results, "score"), "90 100");
    dir.edit("grade.yaml", " +01:00", "");
    dir.ojudge("grade --config grade.yaml").assert_exit(2).assert_prints("this one has none");
}

#[test]
fn a_rule_that_applies_to_nobody_is_warned_of() {
    let dir = class(&[("ann.sh", SUM_SH), ("bob.sh", SUM_SH)]);
    grade(&dir, "late: {penalty: 20%}");
    dir.ojudge("grade --config grade.yaml")
        .assert_exit(0)
        .assert_prints("no work is marked as late");
}

#[test]
fn the_best_attempt_is_the_best_after_its_penalty() {
    let dir = class(&[
        (&blackboard("ann", "01-10-00-00"), SUM_SH),
        (&blackboard("ann", "01-11-00-00"), HALF_RIGHT),
        (&blackboard("bob", "01-10-00-00"), HALF_RIGHT),
        (&blackboard("bob", "04-10-00-00"), SUM_SH),
    ]);
    assert_eq!(column(&grade(&dir, ""), "score"), "50 100");
    assert_eq!(column(&grade(&dir, "attempts: best"), "score"), "100 100");
    let results = grade(&dir, "attempts: best\nlate: {after: 2026-03-01, penalty: 20%, per: day}");
    assert_eq!(column(&results, "score"), "100 50");
    assert_eq!(results[1]["file"], blackboard("bob", "01-10-00-00"));

    let report = dir.ojudge("grade --config grade.yaml --json").assert_exit(0).json();
    assert_eq!(report["tests_run"], 0);
    let ungraded = [blackboard("ann", "01-11-00-00"), blackboard("bob", "04-10-00-00")];
    assert_eq!(column(&report["ungraded"], "file"), ungraded.join(" "));
    let report = dir.ojudge("grade --config grade.yaml --json --rejudge").assert_exit(0).json();
    assert_eq!(report["tests_run"], 8);
}

#[test]
fn an_earlier_attempt_that_cannot_be_read_is_reviewed_unless_nothing_could_beat_the_best() {
    let dir = class(&[
        ("Lab_ann_attempt_2026-03-01-10-00-00_work.rar", "x"),
        (&blackboard("ann", "01-11-00-00"), HALF_RIGHT),
        ("Lab_bob_attempt_2026-03-01-10-00-00_work.rar", "x"),
        (&blackboard("bob", "01-11-00-00"), SUM_SH),
    ]);
    let results = grade(&dir, "attempts: best");
    assert!(text(&results[0]["review"]).contains("work.rar"));
    assert_null(&results[1], "review");
}

#[test]
fn a_later_due_date_in_the_worksheet_is_the_students_own_deadline() {
    let dir = class(&[
        ("ann_1_assignsubmission_file/p.sh", SUM_SH),
        ("bob_2_assignsubmission_file/p.sh", SUM_SH),
    ]);
    let row = |id: u32, name: &str, due: u32| {
        format!(
            "Participant {id},{name},Submitted for grading,-,\"{due} March 2026, 11:59 PM\",-,,100.00,\
             \"3 March 2026, 9:15 AM\",-\n"
        )
    };
    for dates in ["Allow submissions from,Due date,Cut-off date", "Beginn,Fällig,Letzte Abgabe"] {
        let header = format!(
            "Identifier,Full name,Status,{dates},Grade,Maximum grade,Last modified (submission),Last modified (grade)\n"
        );
        dir.write("roster.csv", header + &row(1, "ann", 1) + &row(2, "bob", 8));
        let results = grade(&dir, "roster: roster.csv\nlate: {after: 2026-03-01, penalty: 10%}");
        assert_eq!(column(&results, "score"), "90 100");
    }
}

#[test]
fn work_that_was_on_time_can_be_the_best_attempt() {
    let dir = class(&[("ann/p.sh", HALF_RIGHT), ("bob/p.sh", SUM_SH), ("late/ann/p.sh", SUM_SH)]);
    assert_eq!(column(&grade(&dir, "late: {penalty: 60%}"), "score"), "40 100");
    assert_eq!(column(&grade(&dir, "late: {penalty: 60%}\nattempts: best"), "score"), "50 100");
}

#[test]
fn a_match_reaches_an_earlier_attempt_only_by_its_whole_path() {
    let earlier = blackboard("ann", "01-10-00-00");
    let dir = class(&[
        (&earlier, SUM_SH),
        ("Lab_ann_attempt_2026-03-01-11-00-00_notes.pdf", "%PDF"),
        (&blackboard("bob", "01-10-00-00"), SUM_SH),
    ]);
    let results = grade(&dir, "");
    assert_eq!(column(&results, "verdict"), "missing AC");
    let results = grade(&dir, &format!("matches: [{{student: ann, problem: p, file: {earlier}}}]"));
    assert_eq!(column(&results, "verdict"), "AC AC");
    dir.edit("grade.yaml", &earlier, "p.sh");
    dir.ojudge("grade --config grade.yaml")
        .assert_exit(2)
        .assert_prints("handed in no file `p.sh`");
}
