//! Problems that come as zips.

use crate::support::*;

/// Asserts that a program which prints 3 passes the problem in `zip`, and that the problem has the
/// given id and tests.
#[track_caller]
fn assert_zip_opens(zip: &str, entries: &[&str], id: &str, test_names: &str) {
    let dir = TestDir::new();
    dir.write_zip(zip, entries);
    let report = dir.ojudge(&format!("run {zip} --json -- echo 3")).assert_exit(0).json();
    assert_eq!(report["problem"], id);
    assert_eq!(column(&report["tests"], "name"), test_names);
}

#[test]
fn a_native_problem_opens_in_a_zip() {
    assert_zip_opens("native.zip", &[&format!("problem.yaml: {SUM_PROBLEM}")], "native", "1");
}

#[test]
fn loose_tests_open_in_a_zip_from_windows_or_macos() {
    let entries = ["data\\1.in: 1 2", "data\\1.out: 3", "__MACOSX/data/._1.in: x"];
    assert_zip_opens("loose.ZIP", &entries, "loose", "data/1");
}

#[test]
fn an_icpc_package_opens_in_a_zip_with_links() {
    let entries = [
        "sum/data/sample/1.in: 1 2",
        "sum/data/sample/1.ans: 3",
        "sum/data/secret -> sample",
        "sum/.timelimit: 1",
    ];
    assert_zip_opens("icpc.kpp", &entries, "sum", "sample/1 secret/1");
}

#[test]
fn generate_refuses_a_zip() {
    let dir = TestDir::new();
    dir.write_zip("native.zip", &[format!("problem.yaml: {SUM_PROBLEM}")]);
    dir.ojudge("generate native.zip").assert_exit(2).assert_prints("cannot be written");
}

#[test]
fn a_broken_zip_or_package_does_not_stop_the_others() {
    let dir = TestDir::new();
    dir.write_zip("all/a.zip", &[format!("problem.yaml: {SUM_PROBLEM}")]);
    dir.write_zip("all/photos.zip", &["a.jpg: x"]);
    dir.write("all/b.zip", "not a zip");
    dir.write("all/c/problem.xml", "<problem/>");
    dir.write_files("all/d", &["data/secret/1.in: ", "data/secret/1.ans: "]);
    let report = dir.ojudge("verify all --json").assert_exit(2).json();
    assert_eq!(column(&report["problems"], "problem"), "a b c d");
    assert_eq!(column(&report["problems"], "ok"), "true false false true");
}

#[test]
fn no_entry_of_a_zip_can_read_or_write_outside_it() {
    let dir = TestDir::new();
    dir.write("marker", "3");
    let marker = dir.path("marker").display().to_string();
    let folder = dir.path("").display().to_string();
    for entries in [
        vec![format!("{}{marker}: changed", "../".repeat(20))],
        vec![format!("{marker}: changed")],
        vec![format!("link -> {folder}"), "link/marker: changed".into()],
        vec![format!("problem.yaml -> {marker}")],
        vec!["1.in: 1 2".into(), format!("1.out -> {marker}")],
    ] {
        dir.write_zip("p.zip", &entries);
        dir.ojudge("run p.zip -- echo 3").assert_exit(2).assert_prints("p.zip: ");
        assert_eq!(dir.read("marker"), "3");
    }
}

/// Runs on a zip with one file of 9,000 bytes, for which its central directory claims `size`.
fn run_with_claimed_size(size: u32) -> UncheckedOutput {
    let dir = TestDir::new();
    dir.write_zip("p.zip", &[format!("1.in: {}", "1".repeat(9000))]);
    let mut bytes = std::fs::read(dir.path("p.zip")).unwrap();
    // The uncompressed size is 24 bytes into the file's header in the central directory.
    let header = memchr::memmem::find(&bytes, b"PK\x01\x02").unwrap();
    bytes[header + 24..header + 28].copy_from_slice(&size.to_le_bytes());
    dir.write("p.zip", bytes);
    dir.ojudge("run p.zip -- true")
}

#[test]
fn a_zip_that_claims_a_huge_size_is_refused() {
    run_with_claimed_size(3 << 30).assert_exit(2).assert_prints("more than 2 GiB");
}

#[test]
fn a_file_that_is_larger_than_the_zip_claims_is_refused() {
    run_with_claimed_size(10).assert_exit(2).assert_prints("cannot unpack `1.in`");
}

#[test]
fn a_zip_with_too_many_entries_is_refused() {
    let dir = TestDir::new();
    let entries: Vec<String> = (0..=100_000).map(|number| format!("{number} -> x")).collect();
    dir.write_zip("p.zip", &entries);
    dir.ojudge("run p.zip -- true").assert_exit(2).assert_prints("more than 100000 files");
}
