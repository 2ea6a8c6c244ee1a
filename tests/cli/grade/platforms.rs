//! Downloads from learning platforms, patterns, and the layouts that are refused.

use super::classes::{EMPTY_MAIN, assert_matches, matches_as_lines, sum_and_maze};
use crate::support::*;

/// Writes a program for each of `files`, and runs `grade --dry-run` with these arguments.
fn dry_run(arguments: &str, files: &[&str]) -> UncheckedOutput {
    let dir = sum_and_maze();
    for file in files {
        let (name, content) = file.split_once(": ").unwrap_or((file, EMPTY_MAIN));
        dir.write(&format!("in/{name}"), content);
    }
    dir.ojudge(&format!("grade {arguments} --submissions in --dry-run"))
}

#[track_caller]
fn assert_names(arguments: &str, files: &[&str], expected: &str) {
    let report = dry_run(&format!("{arguments} --json"), files).assert_exit(0).json();
    assert_eq!(column(&report["contestants"], "contestant"), expected);
}

#[test]
fn blackboard_grades_the_latest_attempt_with_its_helper() {
    let dir = sum_and_maze();
    dir.write_files(
        "in",
        &[
            "Lab_1_a_lee_attempt_2026-03-01-10-00-00.txt: Name: Ann Lee (a_lee)",
            "Lab_1_a_lee_attempt_2026-03-01-10-00-00_sum.sh: echo 3",
            "Lab_1_a_lee_attempt_2026-03-02-09-00-00.txt: Name: Ann Lee (a_lee)",
            "Lab_1_a_lee_attempt_2026-03-02-09-00-00_sum.sh: echo 0",
            "Lab_1_a_ng_attempt_2026-03-01-11-00-00.txt: Name: Al Ng (a_ng)",
            "Lab_1_a_ng_attempt_2026-03-01-11-00-00_main.py: from calc import n\nprint(n)",
            "Lab_1_a_ng_attempt_2026-03-01-11-00-00_calc.py: n = 3",
        ],
    );
    needs!("python3");
    let output = dir.ojudge("grade sum --submissions in --out out --json").assert_exit(0);
    assert_eq!(column(&output.json()["contestants"], "id"), "a_lee a_ng");
    output.assert_prints("layout: blackboard");
    assert_eq!(dir.gradebook()[1..], ["a_lee,0,WA,0", "a_ng,100,AC,100"]);
}

#[test]
fn blackboard_is_read_without_receipts_or_in_another_language() {
    let files =
        ["A_1_ann_attempt_2026-03-01-10-00-00_a.c", "A_1_bo_b_attempt_2026-03-01-10-00-00_a.c"];
    assert_names("sum", &files, "ann bo_b");
    let files = ["A_ann_poging_2026-03-01-10-00-00.txt: ", "A_ann_poging_2026-03-01-10-00-00_a.c"];
    assert_names("sum", &files, "ann");
}

#[test]
fn brightspace_orders_attempts_by_their_times() {
    assert_matches(
        "sum",
        &[
            "index.html",
            "1-9 - Ann - Dec 31, 2025 1159 PM - sum.c",
            "1-9 - Ann - Jan 1, 2026 1201 AM - sum.c",
            "2-9 - Ann - 9 March, 2026 1230 PM/a.c",
            "2-9 - Ann - 9 March, 2026 101 PM/a.c",
        ],
        &[
            "Ann (1) = 1-9 - Ann - Jan 1, 2026 1201 AM - sum.c",
            "Ann (2) = 2-9 - Ann - 9 March, 2026 101 PM/a.c",
            "1-9 - Ann - Dec 31, 2025 1159 PM - sum.c: a later attempt replaces it",
            "2-9 - Ann - 9 March, 2026 1230 PM/a.c: a later attempt replaces it",
            "index.html: it lies beside the submissions",
        ],
    );
}

#[test]
fn vpl_grades_the_latest_attempt_and_its_report_is_no_student() {
    assert_matches(
        "sum",
        &[
            "Lee Ann 11 alee/2026-03-01-10-00-00/sum.c",
            "Lee Ann 11 alee/2026-03-02-09-00-00/other.c",
            "Lee Ann 11 alee/2026-03-02-09-00-00.ceg/execution.txt",
            "Report.txt",
        ],
        &[
            "Lee Ann = Lee Ann 11 alee/2026-03-02-09-00-00/other.c",
            "Lee Ann 11 alee/2026-03-01-10-00-00/sum.c: a later attempt replaces it",
            "Report.txt: it lies beside the submissions",
        ],
    );
}

#[test]
fn each_member_of_a_gradescope_group_is_graded() {
    let list = "submission_metadata.yml: submission_7:\n  :submitters:\n  - :name: Ann\n    :sid: \n    \
        :email: a@example.com\n  - :name: Bo\n    :sid: 12\n  :created_at: 2026-03-01 10:00:00.000000000 Z\n  \
        :results:\n    output: !binary |-\n      /w==\n";
    assert_names("sum", &[list, "submission_7/a.c"], "Ann Bo");
}

#[test]
fn a_canvas_groups_name_may_end_in_a_number() {
    let files = [
        "team_1_5501_99001_main.c",
        "team_2_LATE_5502_99002_main.c",
        "cs_101_5503_99003_main.c",
        "cs_101_5503_99004_util.h",
        "lee_5504_99005_20260017_sum.c",
        "ng_12_34_1_2_a.c",
    ];
    assert_names("sum", &files, "cs_101 lee ng team_1 team_2");
}

#[test]
fn a_mixture_names_each_of_its_layouts() {
    let files = ["sum/Ann_1_assignsubmission_file/a.c", "maze/bo_2_5_a.c", "late/cy/sum.c"];
    dry_run("sum maze", &files)
        .assert_exit(0)
        .assert_prints("layout: by-problem, by-student, canvas, moodle");
}

#[test]
fn a_list_of_grades_or_a_report_is_never_a_student() {
    assert_names("sum", &["ann.c", "bob.pdf", "grades.csv", "index.html", "Report.txt"], "ann bob");
    assert_names("sum", &["ann/a.c", "bob/a.c", "log.txt"], "ann bob");
}

#[test]
fn unknown_layouts_are_refused() {
    let downloads: [(&str, &[&str]); 17] = [
        ("sum", &["a/ann/a.c", "a/bob/a.c", "b/cy/a.c", "b/dee/a.c"]),
        ("sum", &["a/s1/sum.c", "a/s2/sum.c", "b/s3/sum.c", "b/s4/sum.c"]),
        ("sum", &["export/hw1-ann/sum.c", "export/hw1-bob/main.c"]),
        ("sum", &["hw/ann.c", "hw/bob.c", "hw/cy.c"]),
        ("sum", &["ann/1041/sum.c", "ann/1057/sum.c", "bob/1042/sum.c", "bob/1060/sum.c"]),
        ("sum", &["Ann - main.c", "Ann - util.c", "Bob - main.c"]),
        ("sum", &["ann@x.org_1_hw.c", "ann@x.org_2_hw.c", "bob@x.org_1_hw.c"]),
        ("sum", &["ann_2026-03-01.c", "ann_2026-03-02.c", "bob_2026-03-01.c"]),
        ("sum", &["ann_2026-03-01_a.c", "ann_2026-03-01_b.c", "bob_2026-03-01_a.c"]),
        ("sum", &["hw_2026-03-01_ann.c", "hw_2026-03-02_ann.c", "hw_2026-03-01_bob.c"]),
        ("sum", &["101_ann.c", "107_ann.c", "102_bob.c"]),
        ("sum", &["1234 - Ann - calc.c", "1235 - Bo - calc.c"]),
        ("sum", &["sum.c", "sum(1).c", "sum(2).c"]),
        ("sum", &["submission_1/sum.c", "submission_2/sum.c"]),
        ("sum maze", &["101_ann_sum.c", "102_bob_sum.c", "103_ann_maze.c"]),
        ("sum maze", &["hw_sum_ann.c", "hw_sum_bob.c", "hw_sum_cy.c"]),
        ("sum maze", &["A/ann.c", "A/bob.c", "B/ann.c"]),
    ];
    for (problems, files) in downloads {
        dry_run(problems, files)
            .assert_exit(2)
            .assert_prints("does not fit any known layout")
            .assert_prints(files[0])
            .assert_prints("--layout");
    }
}

#[test]
fn names_that_only_resemble_an_unknown_layout_are_students() {
    assert_names("sum", &["team_1.c", "team_2.c", "owls.c"], "owls team_1 team_2");
    assert_names("sum", &["CS-101.c", "CS-102.c", "EE-101.c"], "CS-101 CS-102 EE-101");
    assert_names("sum", &["lab_1_1001_sum.c", "lab_1_1002_sum.c"], "lab_1_1001_sum lab_1_1002_sum");
    assert_names("sum", &["ann/ann_a.c", "ann/ann_b.c", "bo/bo_a.c", "bo/bo_b.c"], "ann bo");
    assert_names("sum", &["ann/src/sum.c", "ann/test/test_sum.c"], "ann");
    assert_names("sum", &["hw_sum_ann.c", "hw_sum_bob.c"], "hw_sum_ann hw_sum_bob");
    assert_names("sum", &["ann/a.c", "ann/b.c", "bob/a.c", "bob/b.c"], "ann bob");
    assert_names("sum", &["A-1.c", "A-2.c", "B-1.c", "B-2.c"], "A-1 A-2 B-1 B-2");
    assert_names("sum", &["Sol Kim/a.c", "Sol Li/a.c", "Al Kim/a.c"], "Al Kim Sol Kim Sol Li");
}

#[test]
fn a_helper_that_is_imported_is_no_second_person() {
    let files = [
        "ann/calc.py: import maths",
        "ann/maths.py: n = 3",
        "bob/adder.py: import reader",
        "bob/reader.py: n = 3",
    ];
    let report = dry_run("sum --json", &files).assert_exit(0).json();
    assert_eq!(column(&report["contestants"], "contestant"), "ann bob");
    for contestant in list(&report["contestants"]) {
        assert_eq!(column(&contestant["results"], "review"), "null");
    }
}

#[test]
fn a_class_that_may_be_read_correctly_is_marked_and_not_refused() {
    let cases: [(&[&str], &str); 10] = [
        (&["w1/ann.c", "w1/bob.c", "w2/ann.c", "w2/bob.c"], "w2, sum: `w2` may hold"),
        (&["al_calc.c", "al_io.c", "bo_calc.c"], "`al_calc` and `al_io` may be one person"),
        (&["s1/v1/sum.c", "s1/v2/sum.c"], "s1, sum: both v1/ and v2/"),
        (&["s1/ex1.c", "s1/ex2.c", "s1/ex3.c"], "s1, sum: `s1` may hold"),
        (&["ann/sum_a.c", "ann/sum_b.c", "bo/sum_old.c", "bo/sum_new.c"], "bo, sum: `bo` may hold"),
        (&["hw/ann.c", "hw/bob.c", "hw/solution.c"], "hw, sum: `hw` may hold"),
        (&["g/ann/sum.c", "g/bob/main.c", "cy.c", "dee.c"], "g, sum: `g` may hold"),
        (&["ann_2026-03-01.c", "bob_2026-03-02.c"], "`bob_2026-03-02` does not look like"),
        (&["ann.c", "ann_v2.c", "bob.c"], "ann, sum: `ann` and `ann_v2` may be one person"),
        (
            &["a/Cy_1_assignsubmission_file/a.c", "b/Cy_2_assignsubmission_file/a.c"],
            "Cy (1), sum: another contestant has the same name",
        ),
    ];
    for (files, reason) in cases {
        dry_run("sum", files).assert_exit(0).assert_prints(reason);
    }
}

#[test]
fn the_folders_of_a_project_in_a_zip_are_not_students() {
    let cases: [(&[&str], &str, bool); 5] = [
        (&["hw/ann/sum.c", "hw/test/sum.c"], "ann test", false),
        (&["ann/src/sum.c"], "ann", false),
        (&["hw/ann/src/sum.c", "hw/bob/src/sum.c"], "ann bob", false),
        (&["ann/sum/main.c", "ann/maze/src/main.c"], "ann", false),
        (&["ann/project/sum.c"], "project", true),
    ];
    for (files, names, is_marked) in cases {
        let dir = sum_and_maze();
        let entries: Vec<String> =
            files.iter().map(|file| format!("{file}: {EMPTY_MAIN}")).collect();
        dir.write_zip("in.zip", &entries);
        let report = super::classes::dry_run(&dir, "sum maze", "in.zip");
        assert_eq!(column(&report["contestants"], "contestant"), names);
        assert_eq!(report["contestants"][0]["results"][0]["review"].is_string(), is_marked);
    }
}

#[test]
fn a_document_that_is_not_taken_for_a_student_gets_a_warning() {
    dry_run("sum", &["ann/sum.c", "bob/sum.c", "cy.pdf"])
        .assert_exit(0)
        .assert_prints("cy.pdf belongs to no contestant");
}

#[test]
fn a_refused_download_gets_no_gradebook() {
    let dir = sum_and_maze();
    dir.write_files("in", &["hw/ann/sum.sh: echo 3", "hw/bob/sum.sh: echo 3"]);
    dir.ojudge("grade sum --submissions in --out out").assert_exit(2);
    assert!(!dir.path("out/grades.csv").exists());
    dir.ojudge("grade sum --submissions in --out out --layout '*/{student}'").assert_exit(0);
    assert_eq!(dir.gradebook()[1..], ["ann,100,AC,100", "bob,100,AC,100"]);
}

#[test]
fn a_named_layout_overrules_the_signs_and_must_fit() {
    assert_names(
        "sum --layout by-student",
        &["a_1_5_x.c", "b_2026-03-01.c"],
        "a_1_5_x b_2026-03-01",
    );
    assert_names("sum --layout canvas", &["cs_1_17_ann.c", "cs_1_18_bob.c"], "cs");
    for layout in ["moodle", "by-problem", "'{student}/src'"] {
        let arguments = format!("sum --layout {layout}");
        dry_run(&arguments, &["ann.c", "bob.c"]).assert_exit(2).assert_prints("no name fits");
    }
    dry_run("sum --layout sakai", &[]).assert_exit(2).assert_prints("or a pattern with {student}");
    dry_run("sum --layout '{student}_{id}'", &[]).assert_exit(2).assert_prints("the wildcards are");
}

#[test]
fn a_pattern_gives_the_student_the_problem_and_the_attempt() {
    let files = [
        "all/ann.lee_hw_sum_9.c",
        "all/ann.lee_hw_sum_10.c",
        "all/ann.lee_hw_Big-Maze_1.c",
        "all/bo_b_hw_SUM_1/a.c",
        "all/other.c",
    ];
    let arguments = "sum maze --json --layout '{student}_hw_{problem}_{attempt}.*'";
    let report = dry_run(arguments, &files).assert_exit(0).json();
    assert_eq!(
        matches_as_lines(&report),
        [
            "ann.lee = all/ann.lee_hw_sum_10.c all/ann.lee_hw_Big-Maze_1.c",
            "bo_b = all/bo_b_hw_SUM_1/a.c null",
            "all/ann.lee_hw_sum_9.c: a later attempt replaces it",
            "all/other.c: it does not fit --layout",
        ]
    );
    assert!(report["warnings"].to_string().contains("other.c belongs to no contestant"));
}

#[test]
fn a_star_beside_the_student_is_the_files_own_name() {
    let files = ["main - Ann.c: #include \"util.h\"\nint main() {}", "util - Ann.h: "];
    dry_run("sum --layout '* - {student}.*'", &files).assert_exit(0).assert_prints("with util.h");
}

#[test]
fn a_guess_about_a_few_students_is_marked_for_review() {
    let cases: [(&str, &[&str], &str); 7] = [
        ("sum", &["ann.c", "bob.c", "main.c"], "main, sum: `main` does not look like"),
        (
            "sum",
            &["ann/Revision 1 - Late/a.c", "ann/Revision 2 - Late/a.c", "bob.c"],
            "ann, sum: both Revision",
        ),
        ("sum", &["hw/ann.c", "hw/bob.c"], "hw, sum: `hw` may hold several people"),
        ("sum", &["Cy_3_assignsubmission_file/a.c", "Cy.c"], "Cy, sum: another contestant has"),
        ("sum", &["ann.c", "bob/sum.ipynb: {}"], "bob, sum: bob/sum.ipynb was handed in"),
        ("sum maze", &["ann/sum.c", "ann/task2.c"], "ann, maze: ann/task2.c fits no problem"),
        ("sum --layout '{student}_*'", &["ann_lee_a.c"], "ann_lee, sum: the pattern also fits"),
    ];
    for (arguments, files, reason) in cases {
        dry_run(arguments, files).assert_exit(0).assert_prints("to review:").assert_prints(reason);
    }
}

#[test]
fn a_failure_is_marked_if_an_earlier_attempt_has_a_source_that_the_latest_lacks() {
    let dir = sum_and_maze();
    dir.write_files(
        "in",
        &[
            "1-9 - Ann - Mar 1, 2026 900 AM - sum.sh: echo 3",
            "1-9 - Ann - Mar 1, 2026 905 AM - util.sh: true",
            "2-9 - Bo - Mar 1, 2026 900 AM - draft.sh: echo 0",
            "2-9 - Bo - Mar 1, 2026 905 AM - sum.sh: echo 3",
        ],
    );
    let report = dir.ojudge("grade sum --submissions in --out out --json").assert_exit(0).json();
    let review = |index: usize| &report["contestants"][index]["results"][0]["review"];
    assert!(text(review(0)).contains("an earlier one has sum.sh"));
    assert!(review(1).is_null());
}
