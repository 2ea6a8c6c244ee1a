//! Which file is matched to which contestant and problem, and which files are left over.

use super::classes::{EMPTY_MAIN, assert_matches, sum_and_maze};
use crate::support::*;

#[test]
fn with_one_problem_a_file_or_folder_of_any_name_is_a_contestant() {
    assert_matches(
        "sum",
        &[
            "s10.C",
            "s9.py",
            "s07.c",
            "s07 (1).c",
            "王 [x]/deep/a.c",
            "Zoë.CPP",
            "#1.c",
            "eve/essay.pdf",
            ".DS_Store",
            "__MACOSX/._a.c",
            "s9.py~",
            "#s9.py#",
        ],
        &[
            "#1 = #1.c",
            "eve = null",
            "s07 = s07.c",
            "s07 (1) = s07 (1).c",
            "s9 = s9.py",
            "s10 = s10.C",
            "Zoë = Zoë.CPP",
            "王 [x] = 王 [x]/deep/a.c",
            "eve/essay.pdf: it is no source in a known language",
        ],
    );
}

#[test]
fn with_several_problems_a_file_or_folder_is_matched_by_its_name() {
    assert_matches(
        "sum maze",
        &[
            "ann/SUM.c",
            "ann/BigMaze.java",
            "bob/maze/main.c",
            "bob/other.c",
            "cy_sum.c",
            "dee.c",
            "sum/sum.c",
            "sum/my_maze_v2.c",
        ],
        &[
            "ann = ann/SUM.c ann/BigMaze.java",
            "bob = null bob/maze/main.c",
            "cy = cy_sum.c null",
            "dee = null null",
            "sum = sum/sum.c sum/my_maze_v2.c",
            "bob/other.c: its name fits no one problem of sum, maze",
            "dee.c: its name fits no one problem of sum, maze",
        ],
    );
}

#[test]
fn a_folder_for_each_problem_holds_the_contestants() {
    assert_matches(
        "sum maze",
        &["Sum/Ann.c", "maze/ann.py", "maze/bob/a.c", "Sum/Cy.c", "Sum/cy.c", "graph/ann.c"],
        &[
            "Ann = Sum/Ann.c maze/ann.py",
            "bob = null maze/bob/a.c",
            "Cy = Sum/Cy.c null",
            "cy = Sum/cy.c null",
            "graph/ann.c: the folder graph seems to be for a problem that is not being graded",
        ],
    );
}

#[test]
fn moodle_students_with_the_same_name_are_kept_apart() {
    assert_matches(
        "sum",
        &[
            "Ann Lee_1_assignsubmission_file/a.c",
            "Ann Lee_2_assignsubmission_file_/a.c",
            "Bo_3_assignsubmission_file_my_a.c",
            "Cy_4_assignsubmission_onlinetext/onlinetext.html",
        ],
        &[
            "Ann Lee (1) = Ann Lee_1_assignsubmission_file/a.c",
            "Ann Lee (2) = Ann Lee_2_assignsubmission_file_/a.c",
            "Bo = Bo_3_assignsubmission_file_my_a.c",
            "Cy = null",
            "Cy_4_assignsubmission_onlinetext/onlinetext.html: it is no source in a known language",
        ],
    );
}

#[test]
fn a_canvas_download_is_matched_and_the_later_upload_wins() {
    assert_matches(
        "sum maze",
        &["leeann_LATE_1_50_sum-1.c", "leeann_LATE_1_51_maze.c", "bo_2_60_sum.c", "bo_2_61_Sum.py"],
        &[
            "bo = bo_2_61_Sum.py null",
            "leeann = leeann_LATE_1_50_sum-1.c leeann_LATE_1_51_maze.c",
            "bo_2_60_sum.c: bo_2_61_Sum.py was graded in its place: it was uploaded later",
        ],
    );
}

#[test]
fn a_moodle_student_is_one_contestant_across_the_downloads_of_two_problems() {
    assert_matches(
        "sum maze",
        &["sum/Ann_1_assignsubmission_file/a.c", "maze/Ann_7_assignsubmission_file/b.c"],
        &["Ann = sum/Ann_1_assignsubmission_file/a.c maze/Ann_7_assignsubmission_file/b.c"],
    );
}

#[test]
fn a_name_that_starts_with_a_dot_is_not_dropped_silently() {
    assert_matches(
        "sum",
        &[
            ". Sari_1_assignsubmission_file/a.c",
            "Bo_2_assignsubmission_file/a.c",
            "Bo_2_assignsubmission_file/.b.c",
            "Bo_2_assignsubmission_file/._a.c",
            "Bo_2_assignsubmission_file/.a.c.swp",
        ],
        &[
            ". Sari = . Sari_1_assignsubmission_file/a.c",
            "Bo = Bo_2_assignsubmission_file/a.c",
            "Bo_2_assignsubmission_file/.b.c: it is a hidden file",
        ],
    );
}

#[test]
fn loose_files_folders_and_a_late_folder_can_lie_side_by_side() {
    assert_matches(
        "sum",
        &[
            "a/first.c",
            "a/sum.c",
            "b/x (2).c",
            "b/x.c",
            "c.c",
            "c.py",
            "d/run.sh: #!/bin/sh",
            "d/z.c",
            "e/sum.c",
            "late/e.c",
        ],
        &[
            "a = a/sum.c",
            "b = b/x (2).c",
            "c = c.c",
            "d = d/z.c",
            "e = late/e.c",
            "a/first.c: a/sum.c was graded in its place: it has the problem's name",
            "b/x.c: b/x (2).c was graded in its place: it is the later copy",
            "c.py: c.c was graded in its place: it is first in alphabetical order",
            "d/run.sh: d/z.c was graded in its place: a source comes before a script",
            "e/sum.c: late/e.c was graded in its place: it is late work, which replaces the other",
        ],
    );
}

/// Writes a program for each of `files` below `in`, and returns the folder.
fn submissions(files: &[&str]) -> TestDir {
    let dir = sum_and_maze();
    for file in files {
        dir.write(&format!("in/{file}"), EMPTY_MAIN);
    }
    dir
}

#[track_caller]
fn assert_dry_run_prints(dir: &TestDir, submissions: &str, message: &str) {
    dir.ojudge(&format!("grade sum --submissions {submissions} --dry-run"))
        .assert_exit(0)
        .assert_prints(message);
}

#[test]
fn a_folder_that_is_the_only_contestant_gets_a_warning() {
    let dir = submissions(&["hw/s07.c", "hw/s07 (1).c"]);
    assert_dry_run_prints(&dir, "in", "`hw` is the only contestant");
}

#[test]
fn a_contestant_named_like_a_copy_of_another_gets_a_warning() {
    let dir = submissions(&["hw/s07.c", "hw/s07 (1).c"]);
    assert_dry_run_prints(&dir, "in/hw", "apart from `s07`");
}

#[test]
fn a_contestant_with_many_programs_gets_a_warning() {
    let dir = submissions(&["hw/s07.c", "hw/s07 (1).c", "hw/s08.c", "mine.c"]);
    assert_dry_run_prints(&dir, "in", "`hw` has 3 programs");
}

#[test]
fn late_work_that_replaces_a_file_is_pointed_out() {
    let dir = submissions(&["hw/s07.c", "hw/s07 (1).c", "hw/s08.c", "mine.c", "late/mine.c"]);
    assert_dry_run_prints(&dir, "in", "late; chosen over");
}

#[test]
fn a_contestants_folder_is_refused_as_the_output_folder() {
    submissions(&["hw/s07.c", "hw/s07 (1).c", "hw/s08.c", "mine.c", "late/mine.c"])
        .ojudge("grade sum --submissions in --out in/hw")
        .assert_exit(2)
        .assert_prints("a folder of their own");
}
