//! Archives, links and empty folders among the submissions.

use std::ffi::OsStr;
use std::fs;
use std::io::{Cursor, Write};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::symlink;

use flate2::Compression;
use flate2::write::GzEncoder;
use tar::EntryType;
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use super::classes::{EMPTY_MAIN, dry_run, matches_as_lines, sum_and_maze};
use crate::support::*;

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

/// Returns a zip whose names are any bytes.
fn zip_with_raw_names(files: &[(&[u8], &str)]) -> Vec<u8> {
    let placeholder =
        |index: usize| char::from(b'Q' + index as u8).to_string().repeat(files[index].0.len());
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (index, (_, content)) in files.iter().enumerate() {
        zip.start_file(placeholder(index), SimpleFileOptions::default()).unwrap();
        zip.write_all(content.as_bytes()).unwrap();
    }
    let original = zip.finish().unwrap().into_inner();
    let mut bytes = original.clone();
    for (index, (name, _)) in files.iter().enumerate() {
        for offset in memchr::memmem::find_iter(&original, &placeholder(index)) {
            bytes[offset..offset + name.len()].copy_from_slice(name);
        }
    }
    bytes
}

#[test]
fn names_that_are_not_utf8_stay_apart_and_are_read_with_their_encoding() {
    let dir = sum_and_maze();
    // In Big5, the second byte of the first character is that of a backslash. The third name is
    // also valid UTF-8.
    let names: [&[u8]; 3] = [b"\xb3\\\xa4@/sum.sh", b"\xb3\\\xa4G/sum.sh", b"\xc3\xb9/sum.sh"];
    let files = [(names[0], "echo 3"), (names[1], "echo 0"), (names[2], "echo 3")];
    dir.write("in.zip", zip_with_raw_names(&files));
    dir.ojudge("grade sum --submissions in.zip --out out")
        .assert_exit(0)
        .assert_prints("--encoding");
    assert_eq!(dir.gradebook().len(), 4);

    let report = dir.ojudge("grade sum --submissions in.zip --out out --encoding big5 --json");
    assert!(list(&report.assert_exit(0).json()["warnings"]).is_empty());
    assert_eq!(dir.gradebook()[1..], ["羅,100,AC,100", "許一,100,AC,100", "許二,0,WA,0"]);
}

#[test]
fn a_folder_whose_name_is_not_utf8_is_read_with_its_encoding() {
    let dir = sum_and_maze();
    dir.write("in/bob.sh", "echo 3");
    fs::write(dir.path("in").join(OsStr::from_bytes(b"\xcd\xf5.sh")), "echo 3").unwrap();
    let grade = "grade sum --submissions in --dry-run";
    dir.ojudge(grade).assert_exit(0).assert_prints("--encoding");
    dir.ojudge(&format!("{grade} --encoding gbk")).assert_exit(0).assert_prints("王.sh");
}

#[test]
fn every_common_method_of_compression_is_read() {
    needs!("python3", "tar");
    let dir = sum_and_maze();
    dir.write("sum.sh", "echo 3");
    let write_zips = "import zipfile
for name, method in [('bzip2', 12), ('lzma', 14), ('deflate64', 8)]:
    with zipfile.ZipFile(f'in/{name}.zip', 'w', method) as file: file.write('sum.sh')";
    dir.write("zips.py", write_zips);
    let script = "mkdir in && python3 zips.py && tar czf in/gzip.tar.gz sum.sh && tar cf in/plain.tgz ./sum.sh";
    dir.shell(script).assert_exit(0);
    // So short a deflate stream is also valid as Deflate64, which is method 9.
    let mut bytes = fs::read(dir.path("in/deflate64.zip")).unwrap();
    let directory = memchr::memmem::find(&bytes, b"PK\x01\x02").unwrap();
    (bytes[8], bytes[directory + 10]) = (9, 9);
    dir.write("in/deflate64.zip", bytes);
    dir.shell("tar czf class.tar.gz in").assert_exit(0);

    for submissions in ["in", "class.tar.gz"] {
        dir.ojudge(&format!("grade sum --submissions {submissions} --out out")).assert_exit(0);
        let names = ["bzip2", "deflate64", "gzip", "lzma", "plain"];
        assert_eq!(dir.gradebook()[1..], names.map(|name| format!("{name},100,AC,100")));
    }
}

/// Returns a gzipped tar of entries that are each a kind, a name, a claimed size and the content.
fn tar_gz(entries: &[(EntryType, &str, u64, &[u8])]) -> Vec<u8> {
    let mut tar = tar::Builder::new(GzEncoder::new(Vec::new(), Compression::fast()));
    for &(kind, name, size, content) in entries {
        let mut header = tar::Header::new_gnu();
        header.as_old_mut().name[..name.len()].copy_from_slice(name.as_bytes());
        header.set_entry_type(kind);
        header.set_size(size);
        header.set_link_name("../..").unwrap();
        header.set_cksum();
        tar.append(&header, content).unwrap();
    }
    tar.into_inner().unwrap().finish().unwrap()
}

#[test]
fn an_archive_that_cannot_be_read_marks_its_student_for_review() {
    let dir = sum_and_maze();
    let program = (EntryType::Regular, "sum.sh", 6, &b"echo 3"[..]);
    let mut damaged = tar_gz(&[program]);
    let checksum = damaged.len() - 8;
    damaged[checksum] ^= 1;
    // The lowest bit of an entry's flags says that it is encrypted.
    let mut encrypted = zip_with_raw_names(&[(b"sum.sh", "echo 3")]);
    let directory = memchr::memmem::find(&encrypted, b"PK\x01\x02").unwrap();
    (encrypted[6], encrypted[directory + 8]) = (1, 1);
    let long_name = vec![b'a'; 2 << 20];
    let link = (EntryType::Symlink, "up", 0, &b""[..]);
    let archives = [
        ("a.rar", b"Rar!".to_vec(), ".rar is not supported"),
        ("b/hw.7z", b"7z".to_vec(), ".7z is not supported"),
        ("c.zip", encrypted, "assword"),
        ("d.tar.gz", damaged, "cannot read it as a tar"),
        ("e.tgz", tar_gz(&[(EntryType::Regular, "a", 129 << 20, b"")]), "more than 128 MiB"),
        ("f.tgz", tar_gz(&[(EntryType::Regular, "../a.sh", 0, b"")]), "leads outside"),
        ("g.tgz", tar_gz(&[link, (EntryType::Regular, "up/a.sh", 0, b"")]), "cannot unpack `up`"),
        (
            "h.tgz",
            tar_gz(&[(EntryType::GNULongName, "x", 2 << 20, &long_name), program]),
            "too large a header",
        ),
        ("i.tgz", tar_gz(&vec![(EntryType::Fifo, "a", 0, &b""[..]); 10_001]), "10000 files"),
    ];
    for (name, content, _) in &archives {
        dir.write(&format!("in/{name}"), content);
    }
    let library = (EntryType::Regular, "node_modules/a.js", 0, &b""[..]);
    dir.write("in/z.tgz", tar_gz(&[vec![library; 10_001], vec![program]].concat()));

    let report = dir.ojudge("grade sum --submissions in --out out --json").assert_exit(0).json();
    assert_eq!(column(&report["contestants"], "contestant"), "a b c d e f g h i z");
    for (contestant, (_, _, reason)) in list(&report["contestants"]).iter().zip(archives) {
        assert!(text(&contestant["results"][0]["review"]).contains(reason), "{contestant}");
    }
    assert_eq!(dir.gradebook()[10], "z,100,AC,100");
}

#[test]
fn an_unreadable_download_for_one_problem_is_refused() {
    let dir = sum_and_maze();
    dir.write_files("in", &["sum/ann.sh: echo 3", "maze.zip: PK"]);
    dir.ojudge("grade sum maze --submissions in --dry-run")
        .assert_exit(2)
        .assert_prints("maze.zip: cannot read it as a zip");
}
