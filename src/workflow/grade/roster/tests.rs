//! Reading rosters, matching students to them, and filling them in.

use std::path::Path;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::Roster;
use super::table::Source;
use crate::model::{Digest, Result};
use crate::workflow::grade::download::{Account, Student};
use crate::workflow::grade::gradebook::{Cell, Column, Gradebook, Override, Row};

const MOODLE: &str = "\
Identifier,Full name,Status,Grade,Maximum grade,Last modified (submission),Last modified (grade),Feedback comments
Participant 11,Ann Lee,Submitted for grading - 2 hours late,,20.00,\"Monday, 2 March 2026, 9:15 PM\",-,
Participant 12,Bob Roy,No submission - Assignment is overdue by: 2 days,,20.00,-,-,
";

const CANVAS: &str = "\
Student,ID,SIS Login ID,Section,Notes,Lab 1 (51),Lab 2 (52),Labs Current Score,Final Score (2026)
,,,,,,Manual Posting,,
    Points Possible,,,,,10.00,\"20,00\",(read only),(schreibgeschützt)
\"Lee, Ann\",11,alee,A,-quiet,7.00,,70.00,
\"Roy, Bob\",12,broy,A,,,EX,,
\"Student, Test\",99,0f3a,A,,,,,
";

fn read(text: impl AsRef<[u8]>, column: Option<&str>) -> Result<Roster> {
    Roster::from_source(Source::decode(Path::new("r.csv"), text.as_ref(), None)?, column)
}

#[track_caller]
fn assert_refused(text: &str, column: Option<&str>, expected: &str) {
    let message = read(text, column).err().expect("it is refused").to_string();
    assert!(message.starts_with(expected), "{message}");
}

/// Returns a student from `NAME`, or from `LAYOUT/NAME/ID`.
fn student(description: &str) -> Student {
    let (layout, name, id) = match description.split('/').collect::<Vec<_>>()[..] {
        [layout, name, id] => (layout, name, id),
        _ => ("by-student", description, ""),
    };
    let mut student = Student::named(name.into());
    student.id = id.into();
    student.accounts = vec![Account { layout: layout.into(), ..Account::in_moodle(name, id) }];
    student
}

fn enrolled(roster: &Roster, download: &[&str]) -> Vec<Student> {
    let mut students = download.iter().map(|description| student(description)).collect();
    roster.enrol(&mut students);
    students
}

/// Asserts how students are enrolled. Each is `NAME=LINE`, or `NAME=-` if they have no row, with a
/// `?` if they are marked for review.
#[track_caller]
fn assert_enrols(roster: &str, download: &[&str], expected: &str) {
    let show = |student: &Student| {
        let line = student.roster_line.map_or("-".into(), |line| line.to_string());
        format!("{}={line}{}", student.name, if student.doubts.is_empty() { "" } else { "?" })
    };
    let students = enrolled(&read(roster, None).unwrap(), download);
    assert_eq!(students.iter().map(show).collect::<Vec<_>>().join("; "), expected);
}

/// Returns a gradebook with one problem of 3 points, in which `grade` changes the cell of each
/// student of the download.
fn gradebook(roster: &Roster, download: &[&str], grade: impl Fn(&mut Cell)) -> Gradebook {
    let mut column = Column::new("sum", None, None, Ok(Digest::of_bytes("")));
    column.max_score = Some(3.0);
    let row = |student: &Student| {
        let mut cell = Cell::new("sum", None, None);
        if download.iter().any(|description| description.contains(student.stored_name())) {
            (cell.verdict, cell.score) = ("WA".into(), Some(2.0));
            grade(&mut cell);
        }
        Row::new(student, "", vec![cell])
    };
    let rows = enrolled(roster, download).iter().map(row).collect();
    Gradebook::new("", Vec::new(), vec![column], rows, Vec::new())
}

/// Returns `upload.csv` with line feeds, and then the warnings.
fn upload_with(
    text: &str,
    column: Option<&str>,
    download: &[&str],
    grade: fn(&mut Cell),
) -> String {
    let roster = read(text, column).unwrap();
    let upload = roster.upload_csv(&gradebook(&roster, download, grade)).unwrap();
    String::from_utf8(upload.content).unwrap().replace("\r\n", "\n") + &upload.warnings.join("\n")
}

/// Like `upload_with`, where each student of the download has two thirds of the points.
fn upload(text: &str, column: Option<&str>, download: &[&str]) -> String {
    upload_with(text, column, download, |_| {})
}

fn filled_moodle() -> String {
    MOODLE.replace("late,,", "late,13.33,").replace("days,,", "days,0,")
}

#[test]
fn a_worksheet_changes_only_in_its_grades() {
    assert_eq!(upload(MOODLE, None, &["moodle/Ann Lee/11"]), filled_moodle());
}

#[test]
fn a_worksheet_from_excel_goes_back_with_commas_and_a_decimal_point() {
    let saved = "sep=;\nMy class;;;;;;;\n;;;;;;;\n\
        ;ID;Vollständiger Name;Status;Bewertung;Bestwertung;Zuletzt geändert (Bewertung);\n\
        ;Teilnehmer/in11;Ann Lee;Bewertet;;20,00;-;\n\n;;;;;;;\n";
    let expected = "ID,Vollständiger Name,Status,Bewertung,Bestwertung,Zuletzt geändert (Bewertung)\n\
        Teilnehmer/in11,Ann Lee,Bewertet,13.33,\"20,00\",-\n";
    assert_eq!(upload(saved, None, &["moodle/Ann Lee/11"]), expected);
}

const POLISH: &str = "\
Identyfikator,Imię i nazwisko,Stan,Ocena,Maks.,Zmienna,Zmiana (praca),Zmiana (ocena),Uwagi
Uczestnik 11,Ann Lee,Oddane - 2 godz. po terminie,,\"6,00\",Tak,\"poniedziałek, 2 marca 2026, 21:15\",-,
Uczestnik 12,Bob Roy,Brak,,\"6,00\",Tak,-,-,
";

#[test]
fn a_worksheet_in_an_unknown_language_is_read_by_its_order_with_a_warning() {
    let expected = POLISH.replace("terminie,,", "terminie,4,").replace("Brak,,", "Brak,0,");
    assert_eq!(upload(POLISH, None, &["moodle/Ann Lee/11"]), expected);
    assert_eq!(upload(POLISH, Some("ocena"), &["moodle/Ann Lee/11"]), expected);
    let warnings = |column| {
        read(POLISH, column).unwrap().enrol(&mut vec![student("moodle/Ann Lee/11")]).warnings
    };
    assert!(warnings(None)[0].contains("`Ocena` is taken for the grade and `Maks.`"));
    assert!(warnings(Some("Ocena")).is_empty());
}

#[test]
fn times_and_lateness_come_from_the_worksheet() {
    let extension = "- Extension granted until: Friday, 6 March 2026, 12:00 PM";
    let text = MOODLE.replace("No submission -", &format!("\"No submission {extension} -"));
    let roster = read(text.replace("days,", "days\","), None).unwrap();
    let [ann, bob] = &enrolled(&roster, &["moodle/A. Lee/11"])[..] else { panic!() };
    assert!(roster.has_times());
    assert_eq!(roster.name_of(ann), Some("Ann Lee"));
    assert_eq!(roster.submitted_at(ann).unwrap().unwrap().to_string(), "2026-03-02 21:15:00");
    assert_eq!(roster.submitted_at(bob).unwrap(), None);
    assert_eq!(roster.extended_until(ann).unwrap(), None);
    assert_eq!(roster.extended_until(bob).unwrap().unwrap().to_string(), "2026-03-06 12:00:00");
    assert!(roster.is_late(ann).unwrap());
    assert!(!roster.is_late(bob).unwrap());
}

#[test]
fn a_late_status_is_known_in_other_languages() {
    use super::moodle::is_late_status;
    assert!(is_late_status("Zur Bewertung abgegeben - 1 Tag 2 Stunden zu spät - Bewertet"));
    assert!(is_late_status("Remis pour évaluation - En retard de 5 min 3 s"));
    assert!(is_late_status("已提交请评分 - 迟2 小时"));
    assert!(!is_late_status("Nessuna consegna - Consegna in ritardo da: 2 giorni"));
    assert!(!is_late_status("Submitted for grading - Graded - "));
}

#[test]
fn an_unreadable_time_or_status_is_an_error_only_when_it_is_asked_for() {
    let roster = read(POLISH, None).unwrap();
    let [ann, bob] = &enrolled(&roster, &["moodle/Ann Lee/11"])[..] else { panic!() };
    let error = roster.submitted_at(ann).unwrap_err().to_string();
    assert!(error.starts_with("r.csv:2: cannot read the time `poniedziałek"), "{error}");
    assert!(roster.is_late(ann).unwrap_err().to_string().starts_with("r.csv:2: cannot tell"));
    assert_eq!(roster.submitted_at(bob).unwrap(), None);
}

#[test]
fn a_judge_error_leaves_the_grade_empty_and_says_that_moodle_keeps_the_old_one() {
    let graded = MOODLE.replace("late,,", "late,9,");
    let expected = MOODLE.replace("days,,", "days,0,")
        + "upload.csv keeps the roster's grade for: Ann Lee (9, because Moodle skips the empty cell of a JE)";
    assert_eq!(
        upload_with(&graded, None, &["moodle/Ann Lee/11"], |cell| cell.score = None),
        expected
    );
}

#[test]
fn a_grade_given_by_hand_stays_if_nothing_was_handed_in() {
    let text = upload(&MOODLE.replace("days,,", "days,17.5,"), None, &["moodle/Ann Lee/11"]);
    assert!(text.contains("days,17.5,"), "{text}");
    assert!(
        text.ends_with(
            "keeps the roster's grade for: Bob Roy (17.5, and no program in the download)"
        )
    );
}

#[test]
fn a_grade_that_moodle_would_skip_is_named() {
    let text = upload_with(MOODLE, None, &["moodle/Ann Lee/11"], |cell| cell.score = Some(3.3));
    assert!(text.ends_with("out of range: Ann Lee (22)"), "{text}");
}

#[test]
fn the_comment_of_an_override_is_added_once_and_stays_text() {
    let overrule: fn(&mut Cell) =
        |cell| cell.overridden = Some(Override { comment: Some("-1 as a<b\nis wrong".into()) });
    let first = upload_with(MOODLE, None, &["moodle/Ann Lee/11"], overrule);
    assert!(first.contains(",\"&#45;1 as a&lt;b<br>is wrong\"\n"), "{first}");
    assert_eq!(upload_with(&first, None, &["moodle/Ann Lee/11"], overrule), first);
    let commented = MOODLE.replacen("-,\n", "-,Seen.\n", 1);
    assert!(
        upload_with(&commented, None, &["moodle/Ann Lee/11"], overrule).contains("Seen.<br>-1 as")
    );
}

#[test]
fn a_canvas_export_keeps_its_other_columns_its_excused_and_its_test_student() {
    let expected = CANVAS.replace("7.00,,", "7.00,13.33,");
    assert_eq!(upload(CANVAS, Some("lab 2"), &["canvas/leeann/11"]), expected);
    assert_eq!(upload(&format!("\u{feff}{CANVAS}"), Some("Lab 2 (52)"), &["alee"]), expected);
    let text = upload(CANVAS, Some("Lab 2"), &["canvas/roybob/12"]);
    assert!(text.ends_with("keeps the roster's grade for: Roy, Bob (EX)"), "{text}");
}

#[test]
fn the_column_of_a_canvas_export_is_never_guessed() {
    let several =
        "r.csv:1: the roster has several columns for grades: `Lab 1 (51)`, `Lab 2 (52)`; name";
    assert_refused(CANVAS, None, several);
    assert_refused(CANVAS, Some("Lab 3"), "r.csv:1: the roster has no column for grades called");
    assert_refused(CANVAS, Some("Final Score"), "r.csv:1: the roster has no column for grades");
    assert_refused(&CANVAS.replace("Lab 1", "Lab 2"), Some("Lab 2"), "r.csv:1: `Lab 2` could be");
}

#[test]
fn a_plain_table_gets_its_grades_in_the_obvious_column() {
    let filled = |text, column| upload(text, column, &["ann"]);
    assert_eq!(filled("name\nAnn\nBob\n", None), "name,total\nAnn,2\nBob,0\n");
    assert_eq!(filled("id,email\nann,\n", Some("Lab 1")), "id,email,Lab 1\nann,,2\n");
    assert_eq!(filled("Name,Lab 1,Lab 2\nAnn,5,\n", None), "Name,Lab 1,Lab 2\nAnn,5,2\n");
    assert_eq!(filled("name,note,score,max\nAnn,,,9\n", None), "name,note,score,max\nAnn,,6,9\n");
    assert_refused("name,a,b\nAnn,,\n", None, "r.csv:1: the roster has several columns");
    assert_refused("name,a,b\nAnn,,\n", Some("c"), "r.csv:1: the roster has no column");
    assert_refused("id,name\n1,Ann\n", Some("name"), "r.csv:1: the roster has no column");
}

#[test]
fn a_plain_table_keeps_its_title_and_its_semicolons() {
    let table = "Kurs 1\nName;Vorname;Punkte;max\nLee;Ann;;2,5\n";
    assert_eq!(upload(table, None, &["Ann Lee"]), table.replace(";;", ";1,67;"));
    assert_eq!(upload("name\nLee, Ann\n", None, &["Ann Lee"]), "name;total\nLee, Ann;2\n");
}

#[test]
fn the_row_of_maxima_is_found_in_any_column_but_not_in_a_worksheet() {
    let table = "grade,name\n6,Points Possible\n,Ann\n";
    assert_eq!(upload(table, None, &["ann"]), table.replace(",Ann", "4,Ann"));
    let with_text = |worksheet: &str| worksheet.replacen("-,\n", "-,Points Possible\n", 1);
    assert_eq!(
        upload(&with_text(MOODLE), None, &["moodle/Ann Lee/11"]),
        with_text(&filled_moodle())
    );
}

#[test]
fn a_row_of_totals_is_no_student() {
    assert_eq!(
        upload("name,max\nAnn,3\nTotal,\n", None, &["ann"]),
        "name,max,total\nAnn,3,2\nTotal,,\n"
    );
}

#[test]
fn a_canvas_export_with_split_names_is_read_and_one_out_of_order_gets_a_warning() {
    let export = "LastName,FirstName,ID,Section,Lab (5)\nLee,Ann,11,A,\n";
    let enrol =
        |text: &str| read(text, None).unwrap().enrol(&mut vec![student("Ann Lee")]).warnings;
    assert_eq!(upload(export, None, &["Ann Lee"]), export.replace("A,\n", "A,2\n"));
    assert!(enrol(export).is_empty());
    assert!(enrol("ID,Student,Section,Lab (5)\n11,Ann Lee,A,\n")[0].starts_with("Canvas only"));
}

#[test]
fn text_that_starts_like_a_formula_stays_text() {
    let table = "id,name,other\n1,=cmd(),-5\n=\"02\",@b,+A1\n";
    let expected = "id,name,other,total\n1,'=cmd(),-5,2\n\"=\"\"02\"\"\",'@b,'+A1,0\n";
    assert_eq!(upload(table, None, &["1"]), expected);
}

#[test]
fn a_bad_roster_is_refused_with_its_line() {
    for (text, expected) in [
        ("\n,,\n", "the roster r.csv is empty"),
        ("PK\x03\x04\0", "the roster r.csv is a workbook"),
        ("\nwho,what\nAnn,1\n", "r.csv:2: the roster has no `id` or `name` column"),
        ("id,name\n", "r.csv:1: the roster has no students"),
        ("id,name\n7,Ann\n\n\n007,Bob\n", "r.csv:5: the id `007` is also on line 2"),
        ("name\nAnn\nann\n", "r.csv:3: the name `ann` is also on line 2"),
        ("id,name\n1,Lee, Ann\n", "r.csv:2: this row has 3 cells, but the header has 2"),
        ("id,name\n1,\"Ann\n2,Bob\n", "r.csv:2: a quotation mark in this row is not closed"),
        ("id,name\n1,\"Ann\n2,\"Bob\"\n", "r.csv:2: a quotation mark in this row is not closed"),
        (
            &CANVAS.replace("Lab 1 (51)", "x").replace("Points Possible,,,,,10.00", "Punkte,,,,,"),
            "r.csv:3: this row has no ID",
        ),
        ("id\n1.23457E+13\n", "r.csv:2: a spreadsheet has rounded the id"),
        ("id;max\n1;1.000\n", "r.csv:2: the maximum `1.000` under `max` could have decimals"),
        ("id,max\n1,0\n", "r.csv:2: the maximum `0` under `max` would give everybody no points"),
        (&MOODLE.replace("days,,20.00", "days,,ten"), "r.csv:3: the maximum `ten` under"),
        (&MOODLE.replace("Participant 12", ""), "r.csv:3: this row has no identifier"),
        (
            &MOODLE.replace("Maximum grade", "Scale").replace("20.00", "\"Fail\nPass\""),
            "r.csv:1: this assignment is graded on a scale",
        ),
    ] {
        assert_refused(text, None, expected);
    }
}

#[test]
fn an_id_decides_between_namesakes() {
    let twins = MOODLE.replace("Bob Roy", "Ann Lee");
    assert_enrols(&twins, &["moodle/Ann Lee/12"], "Ann Lee=3; Ann Lee (11)=2");
}

#[test]
fn a_name_that_fits_two_rows_gets_neither() {
    assert_enrols("id,name\n1,Ann Lee\n2,Ann Lee\n3,Cy\n", &["ann lee"], "ann lee=-?; Cy=4");
    assert_enrols("name\nAnn Lee\nAnn Roy\nCy\n", &["ann"], "ann=-?; Cy=4");
}

#[test]
fn a_row_that_two_students_fit_goes_to_neither() {
    assert_enrols("name\nAnn Lee\n", &["ann_lee", "Lee Ann"], "ann_lee=-?; Lee Ann=-?");
    assert_enrols(MOODLE, &["moodle/Ann Lee/11", "ann_lee"], "Ann Lee=2; ann_lee=-?; Bob Roy=3");
}

#[test]
fn a_namesake_with_another_id_is_somebody_else() {
    let download = ["moodle/Ann Lee/11", "moodle/Bob Roy/77"];
    assert_enrols(MOODLE, &download, "Ann Lee=2; Bob Roy=-; Bob Roy (12)=3");
}

#[test]
fn a_table_with_its_own_numbers_is_matched_by_name() {
    let download = ["canvas/leeann/2", "canvas/roybob/1", "canvas/ngcy/3"];
    let table = "id,name\n1,Ann Lee\n2,Bob Roy\n3,Cy Ng\n";
    assert_enrols(table, &download, "Ann Lee=2; Bob Roy=3; Cy Ng=4");
}

#[test]
fn files_may_be_named_after_an_id_a_login_or_an_address() {
    let table = "id,name,username,mail\n007,A,ua,a@x.org\n8,B,ub,b@x.org\n9,C,uc,c@x.org\n";
    assert_enrols(table, &["7", "UB", "gradescope/Cy/c@x.org"], "7=2; Cy=4; UB=3");
}

#[test]
fn every_guess_is_marked_for_review() {
    let table = "name,email\nŁukasz Nowak,\nAnn Lee,\nBob Roy,br1@x.org\n";
    assert_enrols(table, &["lukasz nowak", "ann", "br1"], "ann=3?; br1=4?; lukasz nowak=2?");
    assert_enrols(MOODLE, &["moodle/Zed Wu/11"], "Bob Roy=3; Zed Wu=2?");
}

#[test]
fn an_anonymous_download_is_matched_by_its_numbers() {
    assert_enrols(MOODLE, &["moodle/Participant/12"], "Ann Lee=2; Participant=3");
}

#[test]
fn each_member_of_a_moodle_group_gets_its_work_whatever_the_id_of_the_group() {
    let worksheet = "Identifier,Full name,Status,Group,Grade,Last modified (grade)\n\
        Participant 1,Ann Lee,,Team: A,,-\nParticipant 2,Bob Roy,,Team: A,,-\n\
        Participant 3,Cy Ng,,Team B,,-\n";
    let download = ["moodle/Team A/3", "moodle/Roy's/2"];
    assert_enrols(worksheet, &download, "Ann Lee=2; Bob Roy=3; Cy Ng=4; Roy's=-");
}

#[test]
fn the_roster_of_another_class_gives_nobody_a_zero() {
    assert_eq!(upload(MOODLE, None, &["moodle/Zed Wu/77"]), MOODLE);
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 100, rng_seed: RngSeed::Fixed(4), failure_persistence: None, ..ProptestConfig::default()
    })]

    /// A damaged roster is refused, or gives an upload that has the same students.
    #[test]
    fn a_damaged_roster_is_refused_or_keeps_its_students(
        original in prop::sample::select(vec![MOODLE, CANVAS, POLISH, "id;name\n11;Ann Lee\n"]),
        edits in prop::collection::vec((any::<prop::sample::Index>(), "[,;\"=é0 ]?"), 1..5),
    ) {
        let mut pieces: Vec<String> = original.chars().map(String::from).collect();
        for (place, text) in edits {
            *place.get_mut(&mut pieces) = text;
        }
        let column = (original == CANVAS).then_some("Lab 2");
        if let Ok(roster) = read(pieces.concat(), column) {
            let book = gradebook(&roster, &["moodle/Ann Lee/11"], |_| {});
            let upload = roster.upload_csv(&book).unwrap();
            let count = |roster: &Roster| enrolled(roster, &["moodle/Ann Lee/11"]).len();
            prop_assert_eq!(count(&read(upload.content, column).unwrap()), count(&roster));
        }
    }
}
