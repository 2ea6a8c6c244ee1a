//! Rosters, `upload.csv` and `feedback.zip`.

use std::fs::File;
use std::io::read_to_string;

use serde_json::json;
use zip::ZipArchive;

use crate::support::*;

const GRADE: &str = "grade p --submissions in --out out";
const WITH_ROSTER: &str = "grade p --submissions in --out out --roster roster.csv";

/// Each `{NAME}` is that student's grade.
const WORKSHEET: &str = "\
Identifier,Full name,Status,Grade,Maximum grade,Last modified (submission),Last modified (grade)\r
Participant 11,Ann Lee,Submitted for grading,{ann},15.00,\"Monday, 2 March 2026, 9:15 PM\",-\r
Participant 12,Bob Roy,Submitted for grading,{bob},15.00,\"Monday, 2 March 2026, 9:20 PM\",-\r
Participant 13,Zoë Ng,No submission,{zoe},15.00,-,-\r
";

const GRADEBOOK: &str = "\
Student,ID,SIS User ID,SIS Login ID,Section,Lab (7),Current Score\r
\x20   Points Possible,,,,,15.00,(read only)\r
\"Lee, Ann\",11,s1,alee,A,{ann},\r
\"Roy, Bob\",12,s2,broy,A,{bob},\r
\"Ng, Zoë\",13,s3,zng,A,{zoe},\r
";

const MOODLE_FEEDBACK: [(&str, &str); 3] = [
    ("Ann Lee_11_assignsubmission_file_feedback.html", "Ann Lee"),
    ("Bob Roy_12_assignsubmission_file_feedback.html", "Bob Roy"),
    ("Zoë Ng_13_assignsubmission_file_feedback.html", "Zoë Ng"),
];

fn with_grades(roster: &str, [ann, bob, zoe]: [&str; 3]) -> String {
    roster.replace("{ann}", ann).replace("{bob}", bob).replace("{zoe}", zoe)
}

fn blank(roster: &str) -> String {
    with_grades(roster, [""; 3])
}

fn filled(roster: &str) -> String {
    with_grades(roster, ["15", "7.5", "0"])
}

/// Returns a class in which Ann has full marks and Bob has half. `ann` and `bob` are their files.
fn class(roster: &str, ann: &str, bob: &str) -> TestDir {
    let dir =
        TestDir::with_problem("tests:\n- {input: 1 2, output: 3}\n- {input: 2 2, output: 4}\n");
    dir.write(&format!("in/{ann}"), SUM_SH);
    dir.write(&format!("in/{bob}"), "echo 3");
    dir.write("roster.csv", blank(roster));
    dir
}

fn moodle_class() -> TestDir {
    class(
        WORKSHEET,
        "Ann Lee_11_assignsubmission_file/p.sh",
        "Bob Roy_12_assignsubmission_file/p.sh",
    )
}

fn canvas_class() -> TestDir {
    class(GRADEBOOK, "leeann_11_501_p.sh", "roybob_LATE_12_502_p.sh")
}

/// Asserts that `feedback.zip` has exactly these entries, each with this page of `feedback/`.
#[track_caller]
fn assert_feedback(dir: &TestDir, expected: &[(&str, &str)]) {
    let mut archive = ZipArchive::new(File::open(dir.path("out/feedback.zip")).unwrap()).unwrap();
    assert_eq!(archive.len(), expected.len());
    for (name, page) in expected {
        let content = read_to_string(archive.by_name(name).expect(name)).unwrap();
        assert_eq!(content, dir.read(&format!("out/feedback/{page}.html")), "{name}");
    }
}

#[test]
fn a_moodle_download_goes_back_into_moodle() {
    let dir = moodle_class();
    let output = dir.ojudge(&format!("{WITH_ROSTER} --json")).assert_exit(0);
    assert_eq!(output.json()["warnings"], json!([]));
    assert_eq!(column(&output.json()["contestants"], "id"), "11 12 13");
    assert_eq!(dir.read("out/upload.csv"), filled(WORKSHEET));
    assert_eq!(
        dir.gradebook()[1..],
        ["Ann Lee,100,AC,100", "Bob Roy,50,WA,50", "Zoë Ng,0,missing,0"]
    );
    assert_feedback(&dir, &MOODLE_FEEDBACK);
}

#[test]
fn a_canvas_download_goes_back_into_canvas() {
    let dir = canvas_class();
    dir.ojudge(WITH_ROSTER).assert_exit(0).assert_prints("the totals go in `Lab (7)`, out of 15");
    assert_eq!(dir.read("out/upload.csv"), filled(GRADEBOOK));
    assert_feedback(
        &dir,
        &[("leeann_11_501_feedback.html", "Lee, Ann"), ("roybob_12_502_feedback.html", "Roy, Bob")],
    );
}

#[test]
fn work_that_came_by_mail_is_graded_but_canvas_cannot_take_its_feedback() {
    let dir = canvas_class();
    dir.write("in/zng.sh", SUM_SH);
    dir.ojudge(WITH_ROSTER)
        .assert_exit(0)
        .assert_prints("did not hand in through the platform: zng");
    assert_eq!(dir.read("out/upload.csv"), with_grades(GRADEBOOK, ["15", "7.5", "15"]));
}

#[test]
fn the_worksheet_gives_folders_their_moodle_names() {
    let dir = class(&WORKSHEET.replace("Zoë Ng", "../Z_N"), "lee_ann/p.sh", "Bob Roy/p.sh");
    dir.ojudge(WITH_ROSTER).assert_exit(0);
    assert_feedback(
        &dir,
        &[
            ("Ann Lee_11_assignsubmission_file_feedback.html", "lee_ann"),
            ("Bob Roy_12_assignsubmission_file_feedback.html", "Bob Roy"),
            ("Z N_13_assignsubmission_file_feedback.html", "_.._Z_N"),
        ],
    );
}

#[test]
fn without_a_platform_or_a_roster_the_pages_keep_their_names() {
    let dir = class("", "ann.sh", "bob.sh");
    dir.ojudge(GRADE).assert_exit(0);
    assert_feedback(&dir, &[("ann.html", "ann"), ("bob.html", "bob")]);
    assert!(!dir.path("out/upload.csv").exists());
}

#[test]
fn a_download_for_each_problem_gets_feedback_for_each_assignment() {
    let dir = class(
        WORKSHEET,
        "p/Ann Lee_11_assignsubmission_file/a.sh",
        "q/Bob Roy_22_assignsubmission_file/a.sh",
    );
    dir.write("q/problem.yaml", dir.read("p/problem.yaml"));
    dir.write("in/q/Ann Lee_21_assignsubmission_file/a.sh", SUM_SH);
    dir.ojudge("grade p q --submissions in --out out --roster roster.csv").assert_exit(0);
    assert_eq!(dir.read("out/upload.csv"), with_grades(WORKSHEET, ["15", "3.75", "0"]));
    assert_feedback(
        &dir,
        &[
            ("Ann Lee_11_assignsubmission_file_feedback.html", "Ann Lee"),
            ("Ann Lee_21_assignsubmission_file_feedback.html", "Ann Lee"),
            ("Bob Roy_12_assignsubmission_file_feedback.html", "Bob Roy"),
            ("Bob Roy_22_assignsubmission_file_feedback.html", "Bob Roy"),
            ("Zoë Ng_13_assignsubmission_file_feedback.html", "Zoë Ng"),
        ],
    );
}

#[test]
fn a_submission_from_nobody_on_the_roster_is_graded_and_listed() {
    let dir = moodle_class();
    dir.write("in/Eve Wu_99_assignsubmission_file/p.sh", SUM_SH);
    for flag in ["--dry-run", ""] {
        let output = dir.ojudge(&format!("{WITH_ROSTER} --json {flag}")).assert_exit(0);
        let report = output.json();
        assert_eq!(report["not_on_roster"], json!(["Eve Wu"]));
        assert_eq!(column(&report["contestants"], "contestant"), "Ann Lee Bob Roy Eve Wu Zoë Ng");
        output.assert_prints("not on the roster, and so not in upload.csv: Eve Wu");
    }
    assert!(dir.read("out/results.json").contains("\"not_on_roster\": [\n    \"Eve Wu\""));
    assert_eq!(dir.read("out/upload.csv"), filled(WORKSHEET));
}

#[test]
fn a_namesake_who_handed_in_nothing_is_told_apart_by_id() {
    let worksheet = WORKSHEET.replace("Zoë Ng", "Ann Lee");
    let dir = moodle_class();
    dir.write("roster.csv", blank(&worksheet));
    let report = dir.ojudge(&format!("{WITH_ROSTER} --json")).assert_exit(0).json();
    assert_eq!(report["warnings"], json!([]));
    assert_eq!(dir.gradebook()[2], "Ann Lee (13),0,missing,0");
    assert_eq!(dir.read("out/upload.csv"), filled(&worksheet));
}

#[test]
fn each_member_of_a_moodle_group_gets_its_grade_and_a_page() {
    let worksheet = WORKSHEET
        .replace("Status,", "Status,Group,")
        .replace("{ann}", "Red,{ann}")
        .replace("{bob}", "Blue,{bob}")
        .replace("{zoe}", "Red,{zoe}");
    // The number of each group is also that of a participant in the other.
    let dir = class(
        &worksheet,
        "Red_12_assignsubmission_file/p.sh",
        "Blue_11_assignsubmission_file/p.sh",
    );
    dir.ojudge(WITH_ROSTER).assert_exit(0);
    assert_eq!(dir.read("out/upload.csv"), with_grades(&worksheet, ["15", "7.5", "15"]));
    assert_feedback(&dir, &MOODLE_FEEDBACK);
}

#[test]
fn anonymous_canvas_and_brightspace_downloads_keep_their_numbers() {
    let dir = class("", "anon_x7_501_p.sh", "LATE_anon_y8_502_p.sh");
    dir.ojudge(GRADE).assert_exit(0);
    assert_feedback(
        &dir,
        &[("anon_x7_501_feedback.html", "anon_x7"), ("anon_y8_502_feedback.html", "anon_y8")],
    );
    let dir =
        class("", "1-9 - Ann - Mar 9, 2026 915 PM/p.sh", "2-9 - Bob - Mar 9, 2026 916 PM/p.sh");
    dir.ojudge(GRADE).assert_exit(0);
    assert_feedback(
        &dir,
        &[("1-9 - Ann - feedback.html", "Ann"), ("2-9 - Bob - feedback.html", "Bob")],
    );
}

#[test]
fn the_worksheet_of_another_assignment_gets_a_warning() {
    let dir = moodle_class();
    dir.write("roster.csv", blank(WORKSHEET).replace("Participant 1", "Participant 5"));
    dir.ojudge(WITH_ROSTER)
        .assert_exit(0)
        .assert_prints("check that both are for the same assignment");
}

#[test]
fn a_judge_error_leaves_the_grade_empty() {
    let dir = moodle_class();
    dir.write("p/check.sh", "#!/bin/sh\nkill -9 $$\n");
    dir.write(
        "p/problem.yaml",
        "checker: {program: check.sh, protocol: testlib}\ntests:\n- {input: 1 2, output: 3}\n",
    );
    dir.ojudge(WITH_ROSTER).assert_exit(3);
    assert_eq!(dir.read("out/upload.csv"), with_grades(WORKSHEET, ["", "", "0"]));
}

#[test]
fn a_roster_that_excel_saved_gives_the_same_upload_and_runs_nothing_again() {
    let dir = moodle_class();
    dir.ojudge(WITH_ROSTER).assert_exit(0);
    let delimited = |delimiter: &str| {
        let text = blank(WORKSHEET).replace(", ", "\0").replace(',', delimiter).replace('\0', ", ");
        text + &delimiter.repeat(6) + "\r\n"
    };
    let with_tabs = format!("\u{feff}{}", delimited("\t"));
    let in_latin_1 = |text: String| text.chars().map(|character| character as u8).collect();
    let saved: [(Vec<u8>, &str); 4] = [
        (format!("\u{feff}{}", delimited(";")).into(), ""),
        (format!("sep=|\r{}", delimited("|").replace('\n', "")).into(), ""),
        (with_tabs.encode_utf16().flat_map(u16::to_le_bytes).collect(), ""),
        (in_latin_1(delimited(";")), "--encoding windows-1252"),
    ];
    for (content, flag) in saved {
        dir.write("roster.csv", content);
        let report = dir.ojudge(&format!("{WITH_ROSTER} --json {flag}")).assert_exit(0).json();
        assert_eq!(report["tests_run"], 0);
        assert_eq!(dir.read("out/upload.csv").trim_start_matches('\u{feff}'), filled(WORKSHEET));
    }
}

#[test]
fn a_bad_roster_is_named_with_its_line_and_nothing_is_written() {
    let dir = moodle_class();
    dir.write("roster.csv", b"id,name\n1,Ann\n2,Zo\xeb\n");
    let output = dir.ojudge(WITH_ROSTER).assert_exit(2);
    output.assert_prints("roster.csv:3").assert_prints("not in UTF-8").assert_prints("--encoding");
    dir.write_zip("roster.csv", &["xl/workbook.xml: <workbook/>"]);
    dir.ojudge(WITH_ROSTER)
        .assert_exit(2)
        .assert_prints("is a workbook")
        .assert_prints("CSV UTF-8");
    dir.ojudge(&format!("{GRADE} --roster none.csv")).assert_exit(2).assert_prints("none.csv");
    assert!(!dir.path("out").exists());
}

#[test]
fn a_run_without_the_roster_removes_the_old_upload() {
    let dir = moodle_class();
    dir.ojudge(WITH_ROSTER).assert_exit(0);
    dir.ojudge(GRADE).assert_exit(0).assert_prints("removed the upload.csv of an earlier run");
    assert!(!dir.path("out/upload.csv").exists());
    assert!(!dir.path("out/upload-old-1.csv").exists());
}

#[test]
fn an_upload_that_was_edited_by_hand_is_kept() {
    let dir = moodle_class();
    dir.ojudge(WITH_ROSTER).assert_exit(0);
    for (command, copy) in [(WITH_ROSTER, "upload-old-1.csv"), (GRADE, "upload-old-2.csv")] {
        dir.edit("out/upload.csv", "7.5", "9");
        dir.ojudge(command).assert_exit(0).assert_prints(&format!("it is kept as {copy}"));
        assert_eq!(dir.read(&format!("out/{copy}")), with_grades(WORKSHEET, ["15", "9", "0"]));
    }
}

#[test]
fn a_roster_that_is_the_upload_itself_is_kept() {
    let dir = moodle_class();
    dir.write("out/upload.csv", blank(WORKSHEET));
    for _ in 0..2 {
        dir.ojudge(&format!("{GRADE} --roster out/upload.csv")).assert_exit(0);
        assert_eq!(dir.read("out/upload.csv"), filled(WORKSHEET));
        assert_eq!(dir.read("out/upload-old-1.csv"), blank(WORKSHEET));
    }
    assert!(!dir.path("out/upload-old-2.csv").exists());
}

#[test]
fn a_roster_in_the_place_of_a_report_is_refused() {
    let dir = moodle_class();
    dir.ojudge(GRADE).assert_exit(0);
    dir.write("out/grades.csv", blank(WORKSHEET));
    let before = dir.snapshot("out");
    let output = dir.ojudge(&format!("{GRADE} --roster out/grades.csv")).assert_exit(2);
    output.assert_prints("the roster out/grades.csv would be overwritten");
    assert_eq!(dir.snapshot("out"), before);
}

#[test]
fn a_roster_among_the_submissions_is_nobody_s_work() {
    let dir = class("", "ann.sh", "bob.sh");
    dir.write("in/class.txt", "name\nann\nbob\n");
    let report = dir.ojudge(&format!("{GRADE} --roster in/class.txt --json")).assert_exit(0).json();
    assert_eq!(column(&report["contestants"], "contestant"), "ann bob");
    assert_eq!(dir.read("out/upload.csv"), "name,total\r\nann,100\r\nbob,50\r\n");
}
