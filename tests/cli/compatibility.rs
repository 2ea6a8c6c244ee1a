//! Holds this binary to two promises about release 0.1.0: a script that was written against that
//! release keeps working, and what users stored with it can still be read in full.
//!
//! The fixtures were recorded with the released binary, as their README describes.

use serde_json::{Value, json};

use crate::support::*;

const FIXTURES: &str = "tests/fixtures/release-0.1.0";

/// Returns a folder with a copy of the fixtures. Their `languages.yaml` is in effect there.
fn release_fixtures() -> TestDir {
    let mut dir = TestDir::new();
    dir.copy_from_checkout(FIXTURES, "");
    dir.put_ojudge_on_path();
    dir
}

#[test]
fn every_subcommand_and_flag_is_still_accepted() {
    let dir = release_fixtures();
    // With `--help` at the end, the arguments before it are parsed, but nothing is run. These two
    // show that a mistake among them is still noticed.
    dir.ojudge("run --no-such-flag --help").assert_exit(2);
    dir.ojudge("run --sandbox=no-such-level --help").assert_exit(2);

    let command_lines = dir.read("arguments.txt");
    assert_eq!(command_lines.lines().count(), 225);
    for arguments in command_lines.lines() {
        assert_eq!(dir.ojudge(arguments).exit_code(), Some(0), "ojudge {arguments}");
    }
}

/// Returns the item of `new_items` that corresponds to `old_item`, which was at `index`.
///
/// An object is found by its first field, which is always its name, so that a later release may
/// add bundled problems and languages anywhere in a list.
fn corresponding_item<'a>(
    old_item: &Value,
    index: usize,
    new_items: &'a [Value],
) -> Option<&'a Value> {
    if !old_item.is_object() {
        return new_items.get(index);
    }
    let name = field_names(old_item)[0];
    new_items.iter().find(|new_item| new_item[name] == old_item[name])
}

/// Returns a message for each way in which a script that reads `old` could fail on `new`. The
/// messages name the place, starting from `path`.
///
/// Every field and list item must still be there, with the same type unless it was null. New ones
/// are allowed. Of the values, only verdicts and scores are compared.
fn incompatibilities(path: &str, old: &Value, new: &Value) -> Vec<String> {
    let mut found = Vec::new();
    match (old, new) {
        (Value::Null, _) => {}
        (Value::Object(old_fields), Value::Object(new_fields)) => {
            for (name, old_value) in old_fields {
                let path = format!("{path}.{name}");
                match new_fields.get(name) {
                    Some(new_value) => found.extend(incompatibilities(&path, old_value, new_value)),
                    None => found.push(format!("{path} is gone")),
                }
            }
        }
        (Value::Array(old_items), Value::Array(new_items)) => {
            for (index, old_item) in old_items.iter().enumerate() {
                let path = format!("{path}[{index}]");
                match corresponding_item(old_item, index, new_items) {
                    Some(new_item) => found.extend(incompatibilities(&path, old_item, new_item)),
                    None => found.push(format!("{path} is gone")),
                }
            }
        }
        _ => {
            let has_same_type = std::mem::discriminant(old) == std::mem::discriminant(new);
            let must_be_equal = path.ends_with("verdict") || path.ends_with("score");
            if !has_same_type || (must_be_equal && old != new) {
                found.push(format!("{path} was {old}, and is {new}"));
            }
        }
    }
    found
}

#[test]
fn the_comparison_of_documents_allows_additions() {
    let old = json!({"a": null, "b": 1, "list": [{"name": "x"}]});
    let new =
        json!({"a": "text", "b": 2.5, "list": [{"name": "w"}, {"name": "x", "c": 1}], "d": 1});
    assert_eq!(incompatibilities("", &old, &new), [""; 0]);
}

#[test]
fn the_comparison_of_documents_finds_every_kind_of_loss() {
    let old =
        json!({"a": null, "b": 1, "c": 1, "verdict": "AC", "list": [{"name": "x"}], "e": [1]});
    let new = json!({"b": null, "c": "1", "verdict": "OK", "list": [{"name": "w"}], "e": []});
    assert_eq!(
        incompatibilities("", &old, &new),
        [
            ".a is gone",
            ".b was 1, and is null",
            ".c was 1, and is \"1\"",
            ".verdict was \"AC\", and is \"OK\"",
            ".list[0] is gone",
            ".e[0] is gone",
        ]
    );
}

/// Runs each command in `commands.txt` whose document's name starts with `prefix`. Asserts that it
/// exits as it did in the release, and prints a document that is compatible with the recorded one.
#[track_caller]
fn assert_documents_are_compatible(prefix: &str) {
    needs!("python3");
    let commands = std::fs::read_to_string(format!("{CHECKOUT}/{FIXTURES}/commands.txt")).unwrap();
    let mut document_count = 0;
    for line in commands.lines().filter(|line| line.starts_with(prefix)) {
        let (name, rest) = line.split_once(' ').unwrap();
        let (exit_code, command) = rest.split_once(' ').unwrap();
        // The harness shows this only if the test fails.
        println!("running {command}");
        let dir = release_fixtures();
        // The recorded package has a solution in Haskell, which was skipped.
        let without_haskell = "languages:\n  haskell: {tools: [no-such-compiler]}\n";
        dir.edit("config/ojudge/languages.yaml", "languages:\n", without_haskell);
        let output = dir.shell(command).assert_exit(exit_code.parse().unwrap());
        let old: Value =
            serde_json::from_str(&dir.read(&format!("documents/{name}.json"))).unwrap();
        let new = if old.get("error").is_some() { output.json_error() } else { output.json() };
        let found = incompatibilities(name, &old, &new);
        assert!(found.is_empty(), "{found:#?}");
        document_count += 1;
    }
    assert!(document_count > 0, "no document's name starts with {prefix}");
}

#[test]
fn the_json_of_run_keeps_its_fields() {
    assert_documents_are_compatible("run");
}

#[test]
fn the_json_of_verify_keeps_its_fields() {
    assert_documents_are_compatible("verify");
}

#[test]
fn the_json_of_generate_keeps_its_fields() {
    assert_documents_are_compatible("generate");
}

#[test]
fn the_json_of_stress_keeps_its_fields() {
    assert_documents_are_compatible("stress");
}

#[test]
fn the_json_of_check_keeps_its_fields() {
    assert_documents_are_compatible("check");
}

#[test]
fn the_json_of_solve_keeps_its_fields() {
    assert_documents_are_compatible("solve");
}

#[test]
fn the_json_of_list_keeps_its_fields() {
    assert_documents_are_compatible("list");
}

#[test]
fn the_json_of_show_keeps_its_fields() {
    assert_documents_are_compatible("show");
}

#[test]
#[cfg(confinable)]
fn the_json_of_doctor_keeps_its_fields() {
    // The recorded document describes a host on which both levels work.
    needs_both_levels!();
    needs!("awk");
    assert_documents_are_compatible("doctor");
}

#[test]
fn the_json_of_init_keeps_its_fields() {
    assert_documents_are_compatible("init");
}

#[test]
fn the_json_of_completions_keeps_its_fields() {
    assert_documents_are_compatible("completions");
}

#[test]
fn the_json_of_grade_keeps_its_fields() {
    assert_documents_are_compatible("grade");
}

#[test]
fn the_json_of_an_error_keeps_its_fields() {
    assert_documents_are_compatible("error");
}

#[test]
fn generate_finds_every_stored_input_and_answer() {
    needs!("gcc", "python3");
    let dir = release_fixtures();
    let before = dir.snapshot("problems");
    for arguments in ["generate --check --json", "generate --json"] {
        let report = dir.ojudge(arguments).assert_exit(0).json();
        let problems = &report["problems"];
        assert_eq!(column(problems, "problem"), "echo halve prefix-sums");
        assert_eq!(column(problems, "kept"), "1 1 12");
        for list_name in ["added", "replaced", "errors"] {
            assert_eq!(column(problems, list_name), "[] [] []", "{list_name}");
        }
    }
    assert!(dir.snapshot("problems") == before, "generate has changed the stored files");
}

#[test]
fn the_stored_problems_verify() {
    needs!("gcc", "python3");
    let report = release_fixtures().ojudge("verify --json").assert_exit(0).json();
    let problems = &report["problems"];
    assert_eq!(column(problems, "problem"), "echo halve prefix-sums");
    assert_eq!(column(problems, "ok"), "true true true");
    assert_eq!(column(&problems[0]["solutions"], "ok"), "true");
    assert_eq!(column(&problems[1]["solutions"], "ok"), "true");
    assert_eq!(column(&problems[2]["solutions"], "ok"), "true true");
}

#[test]
fn run_takes_every_input_and_answer_from_the_stored_files() {
    needs!("python3");
    let dir = release_fixtures();
    // With the reference broken and the C compiler missing, nothing can be made again unnoticed.
    dir.write("right.py", dir.read("problems/prefix-sums/solutions/reference.py"));
    dir.write("problems/prefix-sums/solutions/reference.py", "raise SystemExit(1)");
    dir.write_languages_yaml("languages: {c: {tools: [no-such-compiler]}}");
    let report = dir.ojudge("run prefix-sums right.py --json").assert_exit(0).json();
    assert_eq!(column(&report["tests"], "verdict"), ["AC"; 16].join(" "));
    assert_eq!(column(&report["groups"], "score"), "20 30 50");
}

#[test]
fn a_languages_yaml_with_every_key_loads_and_judges() {
    needs!("awk");
    let dir = release_fixtures();
    for (file, language) in [("sum.awk", "awk"), ("sum.jawk", "joined")] {
        let report = dir.ojudge(&format!("run class/sum submissions/{file} --json")).run_report();
        assert_verdict(&report, "AC");
        assert_eq!(report["language"], language);
    }
}

const GRADE: &str = "grade sum double --submissions submissions --json";

/// Returns a folder with a copy of the recorded class, and its grading folder in `out`.
fn graded_class() -> TestDir {
    let dir = TestDir::new();
    dir.copy_from_checkout(&format!("{FIXTURES}/class"), "");
    dir
}

#[test]
fn a_fresh_grading_writes_the_same_csv_and_a_compatible_results_json() {
    needs!("python3");
    let dir = graded_class();
    dir.ojudge(&format!("{GRADE} --out new")).assert_exit(0);
    assert_eq!(dir.read("new/grades.csv"), dir.read("out/grades.csv"));
    let old: Value = serde_json::from_str(&dir.read("out/results.json")).unwrap();
    let new: Value = serde_json::from_str(&dir.read("new/results.json")).unwrap();
    let found = incompatibilities("results", &old, &new);
    assert!(found.is_empty(), "{found:#?}");
}

#[test]
fn grading_into_an_old_folder_lists_only_the_grade_that_changed() {
    needs!("python3");
    let dir = graded_class();
    dir.write("submissions/bob/sum.py", dir.read("submissions/ann/sum.py"));
    let report = dir.ojudge(&format!("{GRADE} --out out")).assert_exit(0).json();

    let changes = list(&report["changes"]);
    assert_eq!(changes.len(), 1, "{changes:#?}");
    let change = &changes[0];
    assert_eq!(change["contestant"], "bob");
    assert_eq!(change["problem"], "sum");
    assert_eq!(change["old_verdict"], "WA");
    assert_eq!(change["old_score"], 50);
    assert_eq!(change["verdict"], "AC");
    assert_eq!(change["score"], 100);

    // A new version of ojudge judges all seven submissions again.
    assert_eq!(report["judged"], 7);
    assert_eq!(report["unchanged"], 0);
    assert_eq!(
        dir.gradebook(),
        [
            "contestant,sum,sum verdict,double,double verdict,total",
            "ann,100,AC,100,AC,200",
            "bob,100,AC,0,CE,100",
            "cy,50,RTE,0,missing,50",
            "dee,100,AC,40,WA,140",
        ]
    );
}
