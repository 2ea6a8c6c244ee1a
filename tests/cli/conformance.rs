//! Public cases for the ICPC default output validator. They are not part of the project, so these
//! tests run only on request, with `OJUDGE_CONFORMANCE` naming their folder.

use std::fs;
use std::path::PathBuf;

use serde::Deserialize;
use serde_yaml::Value;

use crate::support::*;

fn folder(name: &str) -> PathBuf {
    PathBuf::from(std::env::var_os("OJUDGE_CONFORMANCE").expect("OJUDGE_CONFORMANCE is set"))
        .join(name)
}

fn accepts(desk: &Desk, flags: &str, answer: &[u8], output: &[u8]) -> bool {
    desk.write("p/problem.yaml", format!("validator_flags: {:?}", flags.trim()));
    desk.write("p/data/secret/1.in", "").write("p/data/secret/1.ans", answer).write("out", output);
    let report = desk.ojudge("check p --input p/data/secret/1.in --output out --json").json();
    assert!(report["verdict"] == "AC" || report["verdict"] == "WA", "{report}");
    report["verdict"] == "AC"
}

#[test]
#[ignore = "needs OJUDGE_CONFORMANCE"]
fn the_cases_of_problemtools() {
    let (desk, mut cases) = (Desk::new(), 0);
    for case in fs::read_dir(folder("problemtools-default-validator")).unwrap().flatten() {
        let read = |name: &str| fs::read(case.path().join(name)).unwrap_or_default();
        if case.path().is_dir() {
            let flags = String::from_utf8(read("args.txt")).unwrap();
            let accepted = accepts(&desk, &flags, &read("judge.ans"), &read("user.out"));
            assert_eq!(accepted, read("expected_exit_code.txt").starts_with(b"42"), "{case:?}");
            cases += 1;
        }
    }
    assert!(cases > 0);
}

#[test]
#[ignore = "needs OJUDGE_CONFORMANCE"]
fn the_cases_of_bapctools() {
    let text = |value: &Value| match value {
        Value::Number(number) => number.to_string(),
        other => other.as_str().unwrap().to_owned(),
    };
    let file = folder("bapctools-default-validator").join("default_output_validator.yaml");
    let (file, desk, mut cases) = (fs::read_to_string(file).unwrap(), Desk::new(), 0);
    for document in serde_yaml::Deserializer::from_str(&file) {
        let document = Value::deserialize(document).unwrap();
        for (key, is_right) in [("ac", true), ("wa", false)] {
            for output in document[key].as_sequence().into_iter().flatten().map(text) {
                let (flags, answer) = (text(&document["flags"]), text(&document["ans"]));
                let accepted = accepts(&desk, &flags, answer.as_bytes(), output.as_bytes());
                assert_eq!(accepted, is_right, "{output:?} against {answer:?} with {flags:?}");
                cases += 1;
            }
        }
    }
    assert!(cases > 0);
}
