//! Tests of `select`. The cases that depend on a download's layout are in `tests/cli`.

use super::names::ProblemNames;
use super::*;
use crate::language::Languages;

const C_MAIN: &str = "int main() { int n; scanf(\"%d\", &n); }";
const PYTHON_MAIN: &str = "print(input())";

/// Selects a program for the problem `sum` from files that are given by name and text.
fn select_from(files: &[(&str, &str)]) -> Selection {
    let files: Vec<SubmittedFile> =
        files.iter().map(|&(name, text)| SubmittedFile::new(name.into(), text.into())).collect();
    let hints = Hints {
        problems: &[ProblemNames::new("sum", None)],
        problem_index: 0,
        folder_name: "submission",
        language: None,
        requires_language: false,
        source_template: &SourceSet::default(),
    };
    select(&files, &hints, &Languages::built_in().unwrap())
}

fn best_names(selection: &Selection) -> Vec<&str> {
    selection.best.iter().map(|candidate| candidate.main.name.as_str()).collect()
}

#[test]
fn the_winner_comes_with_the_rule_that_decided() {
    let cases = [
        ("sum.c", "other.c", "it has the problem's name"),
        ("x.c", "test_x.c", "the other is named as a test"),
        ("x (2).c", "x.c", "it is the later copy"),
        ("x.c", "deep/x.c", "it is in a higher folder"),
    ];
    for (winner, loser, reason) in cases {
        for names in [[winner, loser], [loser, winner]] {
            let selection = select_from(&names.map(|name| (name, C_MAIN)));
            assert_eq!(best_names(&selection)[0], winner);
            let explanation = selection.explain(Choice::FIRST).unwrap();
            assert_eq!(explanation, format!("chosen over {loser}: {reason}"));
        }
    }
}

#[test]
fn programs_that_no_rule_tells_apart_are_all_returned() {
    let selection = select_from(&[("a.py", PYTHON_MAIN), ("b.py", PYTHON_MAIN)]);
    assert_eq!(best_names(&selection), ["a.py", "b.py"]);
}

#[test]
fn a_source_without_main_joins_the_program_and_is_no_rival() {
    let selection = select_from(&[("add.c", "int add(int a) { return a; }"), ("x.c", C_MAIN)]);
    assert_eq!(best_names(&selection), ["x.c"]);
    assert_eq!(selection.explain(Choice::FIRST), None);
    assert_eq!(selection.best[0].companions, ["add.c"]);
}

#[test]
fn a_module_comes_after_the_file_that_imports_it() {
    let selection = select_from(&[("a.py", "n = input()"), ("z.py", "import a\nprint(a.n)")]);
    assert_eq!(best_names(&selection), ["z.py", "a.py"]);
}

#[test]
fn a_name_that_leads_outside_the_submission_is_never_used() {
    let selection = select_from(&[("../sum.c", C_MAIN), ("/sum.c", C_MAIN)]);
    assert!(selection.best.is_empty());
    assert_eq!(selection.statuses, [FileStatus::NotASource; 2]);
}
