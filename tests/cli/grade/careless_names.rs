//! Files whose names are not those of the problems.

use serde_json::Value;

use super::classes::assert_matches;
use crate::support::*;

const GRADE: &str = "grade sum product --submissions in --out out --json";
const PRODUCT_SH: &str = "read a b; echo $((a * b))";

/// Returns a folder with the problems `sum` and `product`, whose first tests are samples on the
/// numbers `sample`. The student `zed` has solved both.
fn class(sample: (u32, u32), files: &[impl AsRef<str>]) -> TestDir {
    let dir = TestDir::new();
    let (a, b) = sample;
    for (id, answer, hidden) in [("sum", a + b, 12), ("product", a * b, 35)] {
        let tests = format!(
            "[{{input: {a} {b}, output: {answer}, sample: true}}, {{input: 5 7, output: {hidden}}}]"
        );
        dir.write(&format!("{id}/problem.yaml"), format!("tests: {tests}\n"));
    }
    dir.write("in/zed/sum.sh", SUM_SH);
    dir.write("in/zed/product.sh", PRODUCT_SH);
    dir.write_files("in", files);
    dir
}

fn results_of_first(report: &Value) -> &Value {
    &report["contestants"][0]["results"]
}

#[test]
fn an_alias_names_a_problem_without_a_review() {
    let dir = class(
        (1, 2),
        &[format!("ann/EX-1.sh: {SUM_SH}"), format!("ann/ann_times_final.sh: {PRODUCT_SH}")],
    );
    dir.edit("sum/problem.yaml", "tests", "aliases: ex1\ntests");
    dir.edit("product/problem.yaml", "tests", "aliases: [ex2, times]\ntests");
    let report = dir.ojudge(GRADE).assert_exit(0).json();
    assert_eq!(column(results_of_first(&report), "verdict"), "AC AC");
    assert_eq!(column(results_of_first(&report), "review"), "null null");
}

#[test]
fn an_added_txt_extension_is_ignored_unless_the_source_is_there_too() {
    let files = [
        "ann/sum.py.txt: print()",
        "ann/maze.c (1).TXT",
        "bob/sum.c",
        "bob/sum.c.txt",
        "bob/maze.txt",
    ];
    let expected = [
        "ann = ann/sum.py.txt ann/maze.c (1).TXT",
        "bob = bob/sum.c null",
        "bob/maze.txt: it is no source in a known language",
        "bob/sum.c.txt: it is no source in a known language",
    ];
    assert_matches("sum maze", &files, &expected);
}

#[test]
fn a_document_that_is_named_after_a_missing_problem_is_reviewed() {
    let dir = class((1, 2), &[format!("ann/sum.sh: {SUM_SH}"), "ann/product.ipynb: {}".into()]);
    let report = dir.ojudge(GRADE).assert_exit(0).json();
    assert!(text(&results_of_first(&report)[1]["review"]).contains("is no source"));
}

#[test]
fn a_source_that_passes_the_samples_of_one_missing_problem_is_graded_there() {
    let dir = class((1, 2), &[format!("ann/one.sh: {PRODUCT_SH}"), "ann/two.sh: echo 3".into()]);
    let report = dir.ojudge(GRADE).assert_exit(0).json();
    let results = results_of_first(&report);
    assert_eq!(column(results, "file"), "ann/two.sh ann/one.sh");
    assert_eq!(column(results, "score"), "50 100");
    assert!(text(&results[1]["review"]).contains("passes these samples"));
    assert_eq!(
        results[1]["settle"],
        "matches:\n  - {student: \"ann\", problem: product, file: one.sh}"
    );
    assert_eq!(dir.ojudge(GRADE).assert_exit(0).json()["tests_run"], 0);
}

#[test]
fn a_source_does_not_pass_a_function_test_with_the_functions_of_another() {
    needs!("python3");
    let files = [
        "ann/a.py: print(sum(map(int, input().split())))",
        "ann/b.py: def times(a, b): return a * b",
    ];
    let dir = class((1, 2), &files);
    dir.write(
        "product/problem.yaml",
        "tests: [{call: 'print(times(2, 3))', output: 6, sample: true}]",
    );
    let report = dir.ojudge(GRADE).assert_exit(0).json();
    assert_eq!(column(results_of_first(&report), "file"), "ann/a.py ann/b.py");
}

#[test]
fn hidden_tests_never_decide_between_two_problems() {
    let dir = class((2, 2), &[format!("ann/work.sh: {SUM_SH}")]);
    let report = dir.ojudge(GRADE).assert_exit(0).json();
    assert_eq!(column(results_of_first(&report), "verdict"), "missing missing");
    assert_eq!(results_of_first(&report)[0]["review"], "ann/work.sh fits no problem");

    dir.write("in/ann/product.sh", "echo 0");
    let report = dir.ojudge(GRADE).assert_exit(0).json();
    assert_eq!(column(results_of_first(&report), "verdict"), "AC WA");
}

#[test]
fn a_source_that_cannot_be_tried_gives_a_judge_error_and_not_a_zero() {
    let dir = class((1, 2), &["ann/work.xyz: x"]);
    dir.write_languages_yaml(
        "languages:\n  xyz: {extensions: [xyz], tools: [absent-xyz], run: ['{tool}', '{main}']}",
    );
    let report = dir.ojudge(GRADE).assert_exit(3).json();
    assert_eq!(column(results_of_first(&report), "verdict"), "JE JE");
    assert!(text(&results_of_first(&report)[0]["error"]).contains("could not be tried"));
}
