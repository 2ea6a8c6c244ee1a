//! Public test cases for the default output validator of the ICPC format. The cases are not part
//! of the project, so these tests run only on request, with `OJUDGE_CONFORMANCE` naming their
//! folder.

use std::fs;
use std::path::PathBuf;

use serde::Deserialize;
use serde_yaml::Value;

use crate::support::*;

fn cases_folder(name: &str) -> PathBuf {
    let root = std::env::var_os("OJUDGE_CONFORMANCE").expect("OJUDGE_CONFORMANCE is set");
    PathBuf::from(root).join(name)
}

/// Returns whether the default validator, with `flags`, accepts `output` for `answer`.
fn is_accepted(dir: &TestDir, flags: &str, answer: &[u8], output: &[u8]) -> bool {
    dir.write("p/problem.yaml", format!("validator_flags: {:?}", flags.trim()));
    dir.write("p/data/secret/1.in", "");
    dir.write("p/data/secret/1.ans", answer);
    dir.write("out", output);
    let report = dir.ojudge("check p --input p/data/secret/1.in --output out --json").run_report();
    match text(&report["verdict"]) {
        "AC" => true,
        "WA" => false,
        _ => panic!("the verdict is neither AC nor WA: {report}"),
    }
}

#[test]
#[ignore = "needs OJUDGE_CONFORMANCE"]
fn the_default_validator_passes_the_cases_of_problemtools() {
    let dir = TestDir::new();
    let mut case_count = 0;
    for entry in fs::read_dir(cases_folder("problemtools-default-validator")).unwrap() {
        let case = entry.unwrap().path();
        if !case.is_dir() {
            continue;
        }
        let read = |name: &str| fs::read(case.join(name)).unwrap_or_default();
        let flags = String::from_utf8(read("args.txt")).unwrap();
        let accepted = is_accepted(&dir, &flags, &read("judge.ans"), &read("user.out"));
        assert_eq!(accepted, read("expected_exit_code.txt").starts_with(b"42"), "{case:?}");
        case_count += 1;
    }
    assert!(case_count > 0);
}

/// Returns a YAML number or string as text.
fn scalar_text(value: &Value) -> String {
    match value {
        Value::Number(number) => number.to_string(),
        other => other.as_str().unwrap().to_owned(),
    }
}

#[test]
#[ignore = "needs OJUDGE_CONFORMANCE"]
fn the_default_validator_passes_the_cases_of_bapctools() {
    let path = cases_folder("bapctools-default-validator").join("default_output_validator.yaml");
    let yaml = fs::read_to_string(path).unwrap();
    let dir = TestDir::new();
    let mut case_count = 0;
    for document in serde_yaml::Deserializer::from_str(&yaml) {
        let document = Value::deserialize(document).unwrap();
        for (key, is_right) in [("ac", true), ("wa", false)] {
            let Some(outputs) = document[key].as_sequence() else { continue };
            for output in outputs.iter().map(scalar_text) {
                let flags = scalar_text(&document["flags"]);
                let answer = scalar_text(&document["ans"]);
                let accepted = is_accepted(&dir, &flags, answer.as_bytes(), output.as_bytes());
                assert_eq!(accepted, is_right, "{output:?} against {answer:?} with {flags:?}");
                case_count += 1;
            }
        }
    }
    assert!(case_count > 0);
}
