//! Zips, links and empty folders among the submissions.

use std::fs;
use std::os::unix::fs::symlink;

use super::classes::{EMPTY_MAIN, dry_run, matches_as_lines, sum_and_maze};

#[test]
fn every_zip_link_and_empty_folder_is_either_matched_or_listed() {
    let dir = sum_and_maze();
    dir.write_zip("in/ann/hw.zip", &[format!("hw/sum.c: {EMPTY_MAIN}")]);
    dir.write_zip("in/bob.zip", &[format!("a.c: {EMPTY_MAIN}")]);
    dir.write_zip("in/cy/evil.zip", &["../../ann/sum.c: x"]);
    dir.write("in/dee/broken.zip", "PK");
    fs::create_dir(dir.path("in/eve")).unwrap();
    symlink(dir.path("sum/problem.yaml"), dir.path("in/fay.c")).unwrap();

    let lines = matches_as_lines(&dry_run(&dir, "sum", "in"));
    assert_eq!(lines.len(), 9, "{lines:#?}");
    assert_eq!(
        lines[..6],
        [
            "ann = ann/hw.zip/hw/sum.c",
            "bob = bob.zip/a.c",
            "cy = null",
            "dee = null",
            "eve = null",
            "fay = null"
        ]
    );
    let reasons = ["leads outside the zip", "cannot read it as a zip", "it is a link"];
    for (line, reason) in lines[6..].iter().zip(reasons) {
        assert!(line.contains(reason), "{line}");
    }
    assert_eq!(dir.count_temporary_files(), 0);
}

#[test]
fn libraries_do_not_count_towards_the_size_of_a_zip() {
    let dir = sum_and_maze();
    let mut entries = Vec::new();
    for number in 0..=10_000 {
        entries.push(format!("./.venv/{number}.py: "));
        entries.push(format!("target/{number}.d: "));
    }
    entries.push("./node_modules/a/a.js: ".into());
    entries.push(format!("./sum.c: {EMPTY_MAIN}"));
    dir.write_zip("in/ann.zip", &entries);
    assert_eq!(
        matches_as_lines(&dry_run(&dir, "sum", "in")),
        [
            "ann = ann.zip/sum.c",
            "ann.zip/node_modules: it is a folder of libraries or build products",
            "ann.zip/target: it is a folder of libraries or build products"
        ]
    );
}

#[test]
fn of_two_entries_with_one_name_the_last_is_graded_and_the_zip_is_reported() {
    let dir = sum_and_maze();
    // The zip library refuses to write a name twice, so one name is changed afterwards.
    dir.write_zip("in/ann.zip", &["one.sh: echo 0", "two.sh: echo 3"]);
    let original = fs::read(dir.path("in/ann.zip")).unwrap();
    let mut renamed = original.clone();
    for offset in memchr::memmem::find_iter(&original, "two.sh") {
        renamed[offset..offset + 3].copy_from_slice(b"one");
    }
    dir.write("in/ann.zip", renamed);
    // These two names become the same once the backslash is read as a separator.
    dir.write_zip("in/bob.zip", &["a\\b.sh: echo 0", "a/b.sh: echo 3"]);

    dir.ojudge("grade sum --submissions in --out out")
        .assert_exit(0)
        .assert_prints("ann.zip: some of its files share a name")
        .assert_prints("bob.zip: some of its files share a name");
    assert_eq!(dir.gradebook()[1..], ["ann,100,AC,100", "bob,100,AC,100"]);
}
