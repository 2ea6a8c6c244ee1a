//! How the folders of a whole class are read: which names are contestants, and which are problems
//! or mere wrappers. No single odd file may change how the rest of the class is read.
//!
//! Each level of folders is read by what most of its entries look like, so every file in these
//! tests matters.

use super::classes::{EMPTY_MAIN, dry_run, sum_and_maze};
use crate::support::*;

/// Writes a program for each of `files`, and asserts which contestants ojudge finds.
///
/// `a.zip/b.c,c.c` in `files` stands for a zip with two programs. `expected` lists the contestants'
/// names, each followed by a `?` for every problem for which they have no file.
#[track_caller]
fn assert_contestants(problems: &str, files: &[&str], expected: &str) {
    let dir = sum_and_maze();
    for file in files {
        if let Some((zip, names)) = file.split_once(".zip/") {
            let entries: Vec<String> =
                names.split(',').map(|name| format!("{name}: {EMPTY_MAIN}")).collect();
            dir.write_zip(&format!("in/{zip}.zip"), &entries);
        } else {
            dir.write(&format!("in/{file}"), EMPTY_MAIN);
        }
    }
    let report = dry_run(&dir, problems, "in");
    let mut contestants = Vec::new();
    for contestant in list(&report["contestants"]) {
        let mut name = text(&contestant["contestant"]).to_owned();
        for result in list(&contestant["results"]) {
            if field(result, "file").is_null() {
                name.push('?');
            }
        }
        contestants.push(name);
    }
    assert_eq!(contestants.join(" "), expected);
}

#[test]
fn a_zip_named_after_the_problem_does_not_hide_the_contestants_folders() {
    assert_contestants("sum", &["ann/sum.c", "bob/sum.c", "sum.zip/sum/sum.c"], "ann bob sum");
}

#[test]
fn a_stray_main_in_a_problems_folder_is_one_more_contestant() {
    assert_contestants(
        "sum maze",
        &["sum/ann.c", "sum/bob.c", "sum/main.c", "maze/ann.c", "maze/bob.c"],
        "ann bob main?",
    );
}

#[test]
fn a_moodle_name_inside_a_contestants_folder_is_not_a_contestant() {
    assert_contestants("sum", &["ann/sum.c", "bob/cy_assignsubmission_file/sum.c"], "ann bob");
}

#[test]
fn each_problems_folder_may_hold_a_canvas_zip() {
    assert_contestants(
        "sum maze",
        &["sum/submissions.zip/ann_1_5_a.c,bob_2_6_a.c", "maze/submissions.zip/ann_1_7_a.c"],
        "ann bob?",
    );
}

#[test]
fn a_zip_of_the_class_is_opened_although_a_readme_lies_beside_it() {
    assert_contestants("sum", &["hw1.zip/ann.c,bob.c", "README.md"], "ann bob");
}

#[test]
fn two_canvas_zips_make_one_class() {
    assert_contestants("sum", &["one.zip/ann_1_5_a.c", "two.zip/bob_2_6_a.c"], "ann bob");
}

#[test]
fn names_that_share_a_prefix_and_two_numbers_are_not_a_canvas_download() {
    assert_contestants(
        "sum",
        &["cs_2024_17_ann.c", "cs_2024_18_bob.c"],
        "cs_2024_17_ann cs_2024_18_bob",
    );
}

#[test]
fn canvas_students_with_the_same_name_are_kept_apart_across_problems() {
    assert_contestants("sum maze", &["sum/li_1_5_a.c", "maze/li_2_6_a.c"], "li (1)? li (2)?");
}

#[test]
fn a_zip_named_after_one_problem_may_hold_the_files_for_both() {
    assert_contestants("sum maze", &["ann/sum.zip/sum.c,maze.c"], "ann");
}

#[test]
fn a_very_long_file_name_in_a_zip_is_read() {
    let file = format!("ann.zip/{}.c", "x".repeat(300));
    assert_contestants("sum", &[&file], "ann");
}

#[test]
fn files_and_folders_may_lie_beside_a_canvas_zip() {
    assert_contestants(
        "sum",
        &["all.zip/ann_1_5_a.c,bob_2_6_a.c", "cy.c", "dee/a.c"],
        "ann bob cy dee",
    );
}

#[test]
fn names_that_share_a_prefix_are_not_a_canvas_download_beside_a_plain_name() {
    assert_contestants(
        "sum",
        &["cs_1_17_ann.c", "cs_1_18_bob.c", "cy.c"],
        "cs_1_17_ann cs_1_18_bob cy",
    );
}

#[test]
fn a_file_named_after_its_problems_folder_is_one_more_contestant() {
    assert_contestants("sum maze", &["sum/ann.c", "maze/ann.c", "maze/maze.c"], "ann maze?");
}

#[test]
fn canvas_names_inside_a_contestants_folder_are_not_contestants() {
    assert_contestants(
        "sum maze",
        &["sum/bob/ann_1_5_a.c", "sum/bob/cy_2_6_a.c", "sum/dee.c", "maze/ann.c"],
        "ann? bob? dee?",
    );
}

#[test]
fn folders_called_submissions_and_late_hold_contestants() {
    assert_contestants(
        "sum",
        &["submissions/ann.c", "submissions/bob.c", "Late/cy/a.c", "dee.c"],
        "ann bob cy dee",
    );
}

#[test]
fn a_late_folder_with_only_the_problems_file_is_a_contestant() {
    assert_contestants("sum", &["ann/sum.c", "late/sum.c"], "ann late");
}

#[test]
fn a_date_in_a_file_name_is_not_a_canvas_id() {
    assert_contestants("sum", &["ann/sum_2024_10_14.c", "bob/sum_2024_10_15.c"], "ann bob");
}

#[test]
fn exercise_numbers_in_file_names_are_not_canvas_ids() {
    assert_contestants("sum", &["ann/ex_1_1_sum.c", "bob/lab_3_1_sum.c", "cy/sum.c"], "ann bob cy");
}

#[test]
fn numbered_exercises_for_two_problems_belong_to_one_contestant() {
    assert_contestants(
        "sum maze",
        &["ann/ex_1_1_sum.c", "ann/ex_2_2_maze.c", "bob/sum.c"],
        "ann bob?",
    );
}

#[test]
fn a_zip_a_folder_or_a_file_may_be_named_after_contestant_and_problem() {
    assert_contestants("sum maze", &["ann_sum.zip/a.c", "ann_maze/a.c", "bob_sum.c"], "ann bob?");
}

#[test]
fn one_folder_that_ends_in_a_problems_name_keeps_its_whole_name() {
    assert_contestants(
        "sum maze",
        &["ann_sum/sum.c", "bob/sum.c", "cy/sum.c"],
        "ann_sum? bob? cy?",
    );
}

#[test]
fn zips_that_end_in_one_problems_name_but_hold_both_keep_their_whole_names() {
    assert_contestants(
        "sum maze",
        &["ann_sum.zip/sum.c,maze.c", "bob_sum.zip/sum.c,maze.c"],
        "ann_sum bob_sum",
    );
}

#[test]
fn a_problems_name_in_the_middle_of_a_folders_name_is_not_split_off() {
    assert_contestants(
        "sum maze",
        &["hw_sum_ann/sum.c", "hw_maze_bob/maze.c"],
        "hw_maze_bob? hw_sum_ann?",
    );
}

#[test]
fn teams_named_after_problems_keep_their_whole_names() {
    assert_contestants("sum maze", &["Team Sum/sum.c", "Team Maze/maze.c"], "Team Maze? Team Sum?");
}

#[test]
fn late_work_joins_the_moodle_student_of_that_name() {
    assert_contestants("sum", &["Cy_3_assignsubmission_file/a.c", "late/cy/a.c"], "Cy");
}

#[test]
fn a_contestants_folder_joins_the_moodle_student_in_a_problems_folder() {
    assert_contestants("sum maze", &["sum/Cy_3_assignsubmission_file/a.c", "Cy/maze.c"], "Cy");
}

#[test]
fn a_moodle_name_may_start_with_a_dot() {
    assert_contestants(
        "sum",
        &[".Bo_1_assignsubmission_file/a.c", "Cy_3_assignsubmission_file/a.c"],
        ".Bo Cy",
    );
}

#[test]
fn a_copy_number_or_a_version_may_follow_the_problems_name() {
    assert_contestants(
        "sum maze",
        &["ann_sum (1).c", "ann_maze_v2.c", "bob/SumSolution.java"],
        "ann bob?",
    );
}
