//! Problems in zips.

use crate::support::*;

#[test]
fn every_format_opens_in_a_zip() {
    let desk = Desk::new();
    desk.zip("native.zip", &[&format!("problem.yaml: {SUM}")]);
    desk.zip("loose.ZIP", &["data\\1.in: 1 2", "data\\1.out: 3", "__MACOSX/data/._1.in: x"]);
    desk.zip(
        "icpc.kpp",
        &[
            "sum/data/sample/1.in: 1 2",
            "sum/data/sample/1.ans: 3",
            "sum/data/secret -> sample",
            "sum/.timelimit: 1",
        ],
    );
    for (zip, id, tests) in [
        ("native.zip", "native", "1"),
        ("loose.ZIP", "loose", "data/1"),
        ("icpc.kpp", "sum", "sample/1 secret/1"),
    ] {
        let report = desk.ojudge(&format!("run {zip} --json -- echo 3")).exits(0).json();
        assert_eq!(
            (report["problem"].as_str().unwrap(), &*column(&report["tests"], "name")),
            (id, tests)
        );
    }
    desk.ojudge("generate native.zip").exits(2).says("cannot be written");
}

#[test]
fn a_broken_problem_does_not_stop_the_others() {
    let desk = Desk::new();
    desk.zip("all/a.zip", &[&format!("problem.yaml: {SUM}")]).zip("all/photos.zip", &["a.jpg: x"]);
    desk.write("all/b.zip", "not a zip").write("all/c/problem.xml", "<problem/>");
    desk.lay_out("all/d", &["data/secret/1.in: ", "data/secret/1.ans: "]);
    let report = desk.ojudge("verify all --json").exits(2).json();
    assert_eq!(column(&report["problems"], "problem"), "a b c d");
    assert_eq!(column(&report["problems"], "ok"), "true false false true");
}

#[test]
fn nothing_in_a_zip_reaches_outside() {
    let desk = Desk::new();
    let (marker, folder) = (desk.path("marker"), desk.path(""));
    desk.write("marker", "3");
    for entries in [
        &[&*format!("{}{}: changed", "../".repeat(20), marker.display())][..],
        &[&format!("{}: changed", marker.display())],
        &[&format!("link -> {}", folder.display()), "link/marker: changed"],
        &[&format!("problem.yaml -> {}", marker.display())],
        &["1.in: 1 2", &format!("1.out -> {}", marker.display())],
    ] {
        desk.zip("p.zip", entries).ojudge("run p.zip -- echo 3").exits(2).says("p.zip: ");
        assert_eq!(desk.read("marker"), "3");
    }
}

#[test]
fn a_zip_past_its_bounds_is_refused() {
    let desk = Desk::new();
    // The sizes that the table of contents states.
    let restate = |size: u32| {
        let mut bytes = std::fs::read(
            desk.zip("p.zip", &[&format!("1.in: {}", "1".repeat(9000))]).path("p.zip"),
        )
        .unwrap();
        let header = bytes.windows(4).position(|start| start == b"PK\x01\x02").unwrap();
        bytes[header + 24..header + 28].copy_from_slice(&size.to_le_bytes());
        desk.write("p.zip", bytes).ojudge("run p.zip -- true").exits(2)
    };
    restate(3 << 30).says("more than 2 GiB");
    restate(10).says("cannot unpack `1.in`");
    let entries: Vec<String> = (0..=100_000).map(|number| format!("{number} -> x")).collect();
    desk.zip("p.zip", &entries.iter().map(String::as_str).collect::<Vec<_>>());
    desk.ojudge("run p.zip -- true").exits(2).says("more than 100000 files");
}
