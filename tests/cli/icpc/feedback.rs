//! What a student sees of a package's samples and of its validator's messages.

use super::packages::{VERSION_2025, sum_package};
use crate::support::*;

const WRITES_BOTH_MESSAGES: &str = "echo for-judges >$3judgemessage.txt; echo also-for-judges >&2
    printf 'for-teams\\nsecond-line' >$3teammessage.txt; exit 43";

/// Returns a package whose sample has the input `secret-input`, with the given validator.
fn package(problem_type: &str, validator: &str, sample_files: &[&str]) -> TestDir {
    let dir = sum_package(&format!("{VERSION_2025}type: {problem_type}"));
    dir.write("p/output_validator/run", format!("#!/bin/sh\n{validator}"));
    dir.write("p/data/sample/1.in", "secret-input\n");
    dir.write_files("p/data/sample", sample_files);
    dir.write("class/ann.sh", "#!/bin/sh\necho 0");
    dir
}

/// Asserts what the student's page has and lacks, both when the result is new and when it is stored.
#[track_caller]
fn assert_student_sees(dir: &TestDir, shown: &[&str], hidden: &[&str]) {
    for _ in 0..2 {
        dir.ojudge("grade p --submissions class --out out").assert_exit(0);
        let page = dir.read("out/feedback/ann.html");
        for text in shown {
            assert!(page.contains(text), "the student does not see {text}");
        }
        for text in hidden {
            assert!(!page.contains(text), "the student sees {text}");
            assert!(dir.read("out/details/ann.html").contains(text), "the teacher lacks {text}");
        }
    }
}

#[test]
fn a_student_sees_the_team_message_and_the_example_of_an_interaction() {
    let dir = package("interactive", WRITES_BOTH_MESSAGES, &["1.interaction: <example"]);
    let shown = ["for-teams", "second-line", "example"];
    assert_student_sees(&dir, &shown, &["for-judges", "secret-input"]);
    dir.ojudge("show p")
        .assert_exit(0)
        .assert_prints("<example")
        .assert_stdout_lacks("secret-input");
}

#[test]
fn without_a_team_message_a_student_sees_nothing_that_the_validator_wrote() {
    for validator in ["echo for-judges >$3judgemessage.txt", "printf 'x\\nfor-judges' >&2"] {
        let dir = package("pass-fail", &format!("{validator}; exit 43"), &[]);
        assert_student_sees(&dir, &["secret-input", "was rejected"], &["for-judges"]);
    }
}

#[test]
fn the_input_of_an_interactive_sample_is_secret_even_without_an_example() {
    assert_student_sees(&package("interactive", "exit 43", &[]), &[], &["secret-input"]);
}

#[test]
fn a_sample_may_show_other_files_than_it_is_judged_with() {
    let files = ["1.in.statement: shown-input", "1.out: shown-output"];
    let dir = package("pass-fail", "exit 43", &files);
    assert_student_sees(&dir, &["shown-input"], &["secret-input"]);
    dir.ojudge("show p").assert_exit(0).assert_prints("shown-input").assert_prints("shown-output");
}
