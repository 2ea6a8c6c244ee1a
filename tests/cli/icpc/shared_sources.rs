//! Links from a package's programs to sources elsewhere in the same contest.

use std::fs;
use std::os::unix::fs::symlink;

use super::packages::sum_package;
use crate::support::*;

const VALIDATOR: &str = "#include \"codes.h\"\nint main() { return ACCEPTED; }";
const HEADER: &str = "#define ACCEPTED 42";

/// Returns a contest that has the package `p`, and a folder `shared` beside it.
fn contest() -> TestDir {
    let dir = sum_package("validation: custom");
    dir.write("problems.yaml", "");
    dir.write("shared/codes.h", HEADER);
    dir.write("shared/v.c", VALIDATOR);
    dir
}

fn link(dir: &TestDir, name: &str, target: &str) {
    let path = dir.path(name);
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    symlink(dir.path(target), path).unwrap();
}

#[test]
fn a_validator_may_link_to_the_contests_sources() {
    needs!("gcc");
    for folder in ["p/output_validators/v", "p/output_validators"] {
        for links_the_main_file in [false, true] {
            let dir = contest();
            link(&dir, &format!("{folder}/codes.h"), "shared/codes.h");
            if links_the_main_file {
                link(&dir, &format!("{folder}/v.c"), "shared/v.c");
            } else {
                dir.write(&format!("{folder}/v.c"), VALIDATOR);
            }
            dir.ojudge("run p -- true").assert_exit(0);
        }
    }
}

#[test]
fn a_link_must_lead_to_a_source_in_a_contest() {
    needs!("gcc");
    for (target, is_contest) in [("shared/codes.h", false), ("q/data/secret/1.ans", true)] {
        let dir = contest();
        if !is_contest {
            fs::remove_file(dir.path("problems.yaml")).unwrap();
        }
        dir.write(target, HEADER);
        dir.write("p/output_validators/v/v.c", VALIDATOR);
        link(&dir, "p/output_validators/v/codes.h", target);
        dir.ojudge("run p -- true").assert_exit(3).assert_prints("codes.h is left out");
    }
}

#[test]
fn a_test_cannot_link_into_the_contest() {
    let dir = contest();
    link(&dir, "p/data/secret/2.in", "shared/codes.h");
    dir.ojudge("run p -- true").assert_exit(2).assert_prints("leads outside");
}

#[test]
fn a_zip_is_a_contest() {
    needs!("gcc");
    let dir = TestDir::new();
    dir.write_zip(
        "c.zip",
        &[
            "p/problem.yaml: validation: custom",
            "p/data/secret/1.in: ",
            "p/data/secret/1.ans: ",
            &format!("p/output_validators/v/v.c: {VALIDATOR}"),
            "p/output_validators/v/codes.h -> ../../../shared/codes.h",
            &format!("shared/codes.h: {HEADER}"),
        ],
    );
    dir.ojudge("run c.zip --time 1 -- true").assert_exit(0);
}
