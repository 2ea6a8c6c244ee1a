//! `grade`: who is matched to what.

use crate::support::*;

const C: &str = "int main() {}";

pub fn desk() -> Desk {
    let desk = Desk::new();
    desk.write("sum/problem.yaml", SUM)
        .write("maze/problem.yaml", format!("title: Big Maze\n{SUM}"));
    desk
}

/// Each contestant with their files, then the files that are not graded.
fn matched(desk: &Desk, problems: &str, submissions: &str) -> Vec<String> {
    let report = desk
        .ojudge(&format!("grade {problems} --submissions {submissions} --dry-run --json"))
        .exits(0)
        .json();
    let rows = report["contestants"].as_array().unwrap().iter();
    let rows = rows.map(|row| {
        format!("{} = {}", row["contestant"].as_str().unwrap(), column(&row["results"], "file"))
    });
    let left = report["ungraded"].as_array().unwrap().iter();
    rows.chain(left.map(|file| {
        format!("{}: {}", file["file"].as_str().unwrap(), file["reason"].as_str().unwrap())
    }))
    .collect()
}

#[track_caller]
fn assert_matched(problems: &str, files: &[&str], expected: &[&str]) {
    let desk = desk();
    let entries: Vec<String> = files
        .iter()
        .map(|file| match file {
            _ if file.contains(": ") => file.to_string(),
            _ if file.ends_with(".py") => format!("{file}: print()"),
            _ => format!("{file}: {C}"),
        })
        .collect();
    let within =
        |folder: &str| entries.iter().map(|entry| format!("{folder}{entry}")).collect::<Vec<_>>();
    for (name, folder) in [("flat.zip", ""), ("wrapped.zip", "homework 1/")] {
        desk.zip(name, &within(folder).iter().map(String::as_str).collect::<Vec<_>>());
    }
    desk.lay_out("in", &entries.iter().map(String::as_str).collect::<Vec<_>>());
    for origin in ["in", "flat.zip", "wrapped.zip"] {
        let found: Vec<String> = matched(&desk, problems, origin)
            .iter()
            .map(|line| line.replace("homework 1/", ""))
            .collect();
        assert_eq!(found, expected, "{origin}");
    }
}

#[test]
fn one_problem_takes_files_and_folders_by_any_name() {
    assert_matched(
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
fn several_problems_go_by_folder_or_by_file() {
    assert_matched(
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
    assert_matched(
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
fn downloads_keep_namesakes_apart() {
    assert_matched(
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
    assert_matched(
        "sum maze",
        &["leeann_LATE_1_50_sum-1.c", "leeann_LATE_1_51_maze.c", "bo_2_60_sum.c", "bo_2_61_Sum.py"],
        &[
            "bo = bo_2_61_Sum.py null",
            "leeann = leeann_LATE_1_50_sum-1.c leeann_LATE_1_51_maze.c",
            "bo_2_60_sum.c: bo_2_61_Sum.py was graded in its place: it was uploaded later",
        ],
    );
    assert_matched(
        "sum maze",
        &["sum/Ann_1_assignsubmission_file/a.c", "maze/Ann_7_assignsubmission_file/b.c"],
        &["Ann = sum/Ann_1_assignsubmission_file/a.c maze/Ann_7_assignsubmission_file/b.c"],
    );
}

#[test]
fn a_choice_between_candidates_states_its_rule() {
    assert_matched(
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

#[test]
fn zips_links_and_empty_folders_are_accounted_for() {
    let desk = desk();
    desk.zip("in/ann/hw.zip", &[&format!("hw/sum.c: {C}")])
        .zip("in/bob.zip", &[&format!("a.c: {C}")]);
    desk.zip("in/cy/evil.zip", &["../../ann/sum.c: x"]).write("in/dee/broken.zip", "PK");
    std::fs::create_dir(desk.path("in/eve")).unwrap();
    std::os::unix::fs::symlink(desk.path("sum/problem.yaml"), desk.path("in/fay.c")).unwrap();
    let found = matched(&desk, "sum", "in");
    assert_eq!(
        found[..6],
        [
            "ann = in/ann/hw.zip/hw/sum.c".replace("in/", ""),
            "bob = bob.zip/a.c".into(),
            "cy = null".into(),
            "dee = null".into(),
            "eve = null".into(),
            "fay = null".into()
        ]
    );
    for (line, reason) in
        found[6..].iter().zip(["leads outside the zip", "cannot read it as a zip", "it is a link"])
    {
        assert!(line.contains(reason), "{line}");
    }
    assert_eq!((found.len(), desk.temporary_files()), (9, 0));
}

#[test]
fn what_only_looks_like_litter_is_not_dropped_in_silence() {
    assert_matched(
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
fn libraries_do_not_count_towards_the_size_of_a_zip() {
    let desk = desk();
    let mut entries: Vec<String> = (0..=10_000)
        .flat_map(|n| [format!("./.venv/{n}.py: "), format!("target/{n}.d: ")])
        .collect();
    entries.extend(["./node_modules/a/a.js: ".into(), format!("./sum.c: {C}")]);
    desk.zip("in/ann.zip", &entries.iter().map(String::as_str).collect::<Vec<_>>());
    assert_eq!(
        matched(&desk, "sum", "in"),
        [
            "ann = ann.zip/sum.c",
            "ann.zip/node_modules: it is a folder of libraries or build products",
            "ann.zip/target: it is a folder of libraries or build products"
        ]
    );
}

#[test]
fn a_name_that_a_zip_has_twice_is_reported() {
    let desk = desk();
    // No writer takes a name twice, so one is changed afterwards.
    let bytes = std::fs::read(
        desk.zip("in/ann.zip", &["one.sh: echo 0", "two.sh: echo 3"]).path("in/ann.zip"),
    )
    .unwrap();
    let mut renamed = bytes.clone();
    memchr::memmem::find_iter(&bytes, "two.sh")
        .for_each(|at| renamed[at..at + 3].copy_from_slice(b"one"));
    desk.write("in/ann.zip", renamed).zip("in/bob.zip", &["a\\b.sh: echo 0", "a/b.sh: echo 3"]);
    desk.ojudge("grade sum --submissions in --out out")
        .exits(0)
        .says("ann.zip: some of its files share a name")
        .says("bob.zip: some of its files share a name");
    assert_eq!(desk.gradebook()[1..], ["ann,100,AC,100", "bob,100,AC,100"]);
}

#[test]
fn no_one_file_changes_how_the_class_is_read() {
    let names = |problems: &str, files: &[&str]| {
        let desk = desk();
        for file in files {
            match file.split_once(".zip/") {
                Some((zip, inside)) => {
                    let entries: Vec<String> =
                        inside.split(',').map(|name| format!("{name}: {C}")).collect();
                    desk.zip(
                        &format!("in/{zip}.zip"),
                        &entries.iter().map(String::as_str).collect::<Vec<_>>(),
                    )
                }
                None => desk.write(&format!("in/{file}"), C),
            };
        }
        let rows = matched(&desk, problems, "in").into_iter().filter(|line| line.contains(" = "));
        rows.map(|row| {
            row.split(" = ").next().unwrap().to_owned() + &"?".repeat(row.matches("null").count())
        })
        .collect::<Vec<_>>()
        .join(" ")
    };
    let long = format!("ann.zip/{}.c", "x".repeat(300));
    for (problems, files, expected) in [
        ("sum", &["ann/sum.c", "bob/sum.c", "sum.zip/sum/sum.c"][..], "ann bob sum"),
        (
            "sum maze",
            &["sum/ann.c", "sum/bob.c", "sum/main.c", "maze/ann.c", "maze/bob.c"],
            "ann bob main?",
        ),
        ("sum", &["ann/sum.c", "bob/cy_assignsubmission_file/sum.c"], "ann bob"),
        (
            "sum maze",
            &["sum/submissions.zip/ann_1_5_a.c,bob_2_6_a.c", "maze/submissions.zip/ann_1_7_a.c"],
            "ann bob?",
        ),
        ("sum", &["hw1.zip/ann.c,bob.c", "README.md"], "ann bob"),
        ("sum", &["one.zip/ann_1_5_a.c", "two.zip/bob_2_6_a.c"], "ann bob"),
        ("sum", &["cs_2024_17_ann.c", "cs_2024_18_bob.c"], "cs_2024_17_ann cs_2024_18_bob"),
        ("sum maze", &["sum/li_1_5_a.c", "maze/li_2_6_a.c"], "li (1)? li (2)?"),
        ("sum maze", &["ann/sum.zip/sum.c,maze.c"], "ann"),
        ("sum", &[&long], "ann"),
        ("sum", &["all.zip/ann_1_5_a.c,bob_2_6_a.c", "cy.c", "dee/a.c"], "ann bob cy dee"),
        ("sum", &["cs_1_17_ann.c", "cs_1_18_bob.c", "cy.c"], "cs_1_17_ann cs_1_18_bob cy"),
        ("sum maze", &["sum/ann.c", "maze/ann.c", "maze/maze.c"], "ann maze?"),
        (
            "sum maze",
            &["sum/bob/ann_1_5_a.c", "sum/bob/cy_2_6_a.c", "sum/dee.c", "maze/ann.c"],
            "ann? bob? dee?",
        ),
        (
            "sum",
            &["submissions/ann.c", "submissions/bob.c", "Late/cy/a.c", "dee.c"],
            "ann bob cy dee",
        ),
        ("sum", &["ann/sum.c", "late/sum.c"], "ann late"),
        ("sum", &["ann/sum_2024_10_14.c", "bob/sum_2024_10_15.c"], "ann bob"),
        ("sum", &["ann/ex_1_1_sum.c", "bob/lab_3_1_sum.c", "cy/sum.c"], "ann bob cy"),
        ("sum maze", &["ann/ex_1_1_sum.c", "ann/ex_2_2_maze.c", "bob/sum.c"], "ann bob?"),
        ("sum maze", &["ann_sum.zip/a.c", "ann_maze/a.c", "bob_sum.c"], "ann bob?"),
        ("sum maze", &["ann_sum/sum.c", "bob/sum.c", "cy/sum.c"], "ann_sum? bob? cy?"),
        ("sum maze", &["ann_sum.zip/sum.c,maze.c", "bob_sum.zip/sum.c,maze.c"], "ann_sum bob_sum"),
        ("sum maze", &["hw_sum_ann/a.c", "hw_maze_bob/a.c"], "hw_maze_bob?? hw_sum_ann??"),
        ("sum maze", &["Team Sum/sum.c", "Team Maze/maze.c"], "Team Maze? Team Sum?"),
        ("sum", &["Cy_3_assignsubmission_file/a.c", "late/cy/a.c"], "Cy"),
        ("sum maze", &["sum/Cy_3_assignsubmission_file/a.c", "Cy/maze.c"], "Cy"),
        ("sum", &[".Bo_1_assignsubmission_file/a.c", "Cy_3_assignsubmission_file/a.c"], ".Bo Cy"),
        ("sum maze", &["ann_sum (1).c", "ann_maze_v2.c", "bob/SumSolution.java"], "ann bob?"),
    ] {
        assert_eq!(names(problems, files), expected, "{files:?}");
    }
}

#[test]
fn doubtful_readings_are_warned_of() {
    let desk = desk();
    desk.lay_out("in/hw", &["s07.c: int main() {}", "s07 (1).c: int main() {}"]);
    desk.ojudge("grade sum --submissions in --dry-run")
        .exits(0)
        .says("`hw` is the only contestant");
    desk.ojudge("grade sum --submissions in/hw --dry-run").exits(0).says("apart from `s07`");
    desk.lay_out("in", &["hw/s08.c: int main() {}", "mine.c: int main() {}"]);
    desk.ojudge("grade sum --submissions in --dry-run").exits(0).says("`hw` has 3 programs");
    desk.write("in/late/mine.c", C)
        .ojudge("grade sum --submissions in --dry-run")
        .says("late; chosen over");
    desk.lay_out("groups", &["a/ann/a.c: ", "a/bob/a.c: ", "b/cy/a.c: ", "b/dee/a.c: "]);
    desk.ojudge("grade sum --submissions groups --dry-run").exits(0).says("groups of people");
    desk.ojudge("grade sum --submissions in --out in/hw").exits(2).says("a folder of their own");
}
