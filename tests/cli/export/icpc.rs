//! `export --to icpc` and `--to icpc-legacy`: the package gives the results of the original problem.

use std::fs;

use serde_json::{Value, json};

use crate::support::*;

const KINDS: [&str; 2] = ["icpc", "icpc-legacy"];
/// The task of these problems is to print the input. This checker gives half the points for `half`.
const CHECKER: &str = "import sys
answer, output = (open(name).read().strip() for name in sys.argv[2:])
print({answer: 1, 'half': 0.5}.get(output, 0))
";

/// Writes a solution that prints its input, except where `cases`, the branches of a `case`, say
/// otherwise.
fn write_solution(dir: &TestDir, name: &str, cases: &str) {
    dir.write(name, format!("#!/bin/sh\nread n\ncase $n in {cases} *) echo $n;; esac\n"));
}

/// Exports `p` into the folder `KIND/p`, and returns the JSON report.
#[track_caller]
fn export(dir: &TestDir, kind: &str) -> Value {
    dir.ojudge(&format!("export p --to {kind} --out {kind}/p --json")).assert_exit(0).json()
}

/// Returns the exported files that start with `prefix` and end with `ending`, without those.
fn files(report: &Value, prefix: &str, ending: &str) -> String {
    let paths = list(&report["files"]).iter().map(text);
    let names = paths.filter_map(|path| path.strip_prefix(prefix)?.strip_suffix(ending));
    names.collect::<Vec<_>>().join(" ")
}

/// Asserts that a solution with `cases` gets `expected`, a verdict and a score, on the original and
/// on both exports.
#[track_caller]
fn assert_result(dir: &TestDir, cases: &str, expected: &str) {
    write_solution(dir, "try.sh", cases);
    for problem in ["p", "icpc/p", "icpc-legacy/p"] {
        let report = dir.ojudge(&format!("run {problem} try.sh --json")).run_report();
        let score = report["score"].as_f64().unwrap();
        assert_eq!(format!("{} {score:.2}", text(&report["verdict"])), expected, "on {problem}");
    }
}

#[test]
fn a_plain_problem_keeps_its_limits_its_order_and_its_reference() {
    let dir = TestDir::with_problem(
        "
title: 'no'
limits: {time: 1500ms, memory: 100.5MiB}
reference: right.sh
tests:
  - {name: z last?, input: 1}
  - {name: ../shown, input: 2, sample: true}
  - {name: a.in, input: 3}
",
    );
    write_solution(&dir, "p/right.sh", "");
    dir.write("p/regressions/found.in", "4\n");
    for kind in KINDS {
        let report = export(&dir, kind);
        assert_eq!(files(&report, "data/sample/", ".in"), "1-__-shown");
        let secret = "1-z_last_ 2-a_in 3-regressions-found";
        assert_eq!(files(&report, "data/secret/", ".in"), secret);
        assert_eq!(files(&report, "submissions/", ""), "accepted/right.sh");
        assert_eq!(dir.read(&format!("{kind}/p/data/secret/2-a_in.ans")), "3\n");
        let shown = dir.ojudge(&format!("show {kind}/p --json")).assert_exit(0).json();
        assert_eq!(shown["time_limit_ms"].as_f64(), Some(1500.0));
        assert_eq!(shown["memory_limit_kib"], 101 * 1024);
        let metadata = dir.read(&format!("{kind}/p/problem.yaml"));
        assert!(metadata.contains("type: pass-fail\nname: \"no\"\n"), "{metadata}");
    }
    assert_result(&dir, "3) echo 0;;", "WA 66.67");
    assert_result(&dir, "4) exit 1;;", "RTE 100.00");

    // DOMjudge only finds a package whose files are at the top of the zip.
    for name in ["a.zip", "b.zip"] {
        dir.ojudge(&format!("export p --to icpc --out {name}")).assert_exit(0);
    }
    assert_eq!(fs::read(dir.path("a.zip")).unwrap(), fs::read(dir.path("b.zip")).unwrap());
    let zip = zip::ZipArchive::new(fs::File::open(dir.path("a.zip")).unwrap()).unwrap();
    assert!(zip.index_for_name("problem.yaml").is_some());
    dir.ojudge("run a.zip p/right.sh").assert_exit(0);
}

#[test]
fn groups_keep_their_rules_and_their_needs() {
    let dir = TestDir::with_problem(
        "
groups:
  - {name: last, points: 50, scoring: sum, needs: [middle]}
  - {name: first, points: 20, scoring: sum}
  - {name: middle, points: 30, needs: [first]}
tests:
  - {input: 0, output: 0, sample: true}
  - {input: 1, output: 1, group: first}
  - {input: 2, output: 2, group: [first, last]}
  - {input: 3, output: 3, group: middle}
  - {input: 4, output: 4, group: last}
  - {input: 5, output: 5, group: last}
  - {input: 6, output: 6}
solutions:
  - {file: crashes.sh, expect: {first: AC, middle: RTE}, score: 20}
  - {file: unlucky.sh, expect: WA, score: 100}
",
    );
    write_solution(&dir, "p/crashes.sh", "3) exit 1;;");
    write_solution(&dir, "p/unlucky.sh", "6) echo;;");
    let current = export(&dir, "icpc");
    let groups = "1-first 2-first-passed 3-middle 4-last 5-ungrouped";
    assert_eq!(files(&current, "data/secret/", "/test_group.yaml"), groups);
    assert_eq!(
        dir.read("icpc/p/submissions/submissions.yaml"),
        "run_time_error/crashes.sh:
  score: 20
  secret/1-first:
    permitted: [AC]
  secret/3-middle:
    permitted: [AC, RTE]
    required: [RTE]
wrong_answer/unlucky.sh:
  score: 100
"
    );
    let legacy = export(&dir, "icpc-legacy");
    assert_eq!(files(&legacy, "submissions/", ""), "partially_accepted/crashes.sh");
    assert!(legacy["warnings"].to_string().contains("unlucky.sh is left out: it gets WA with all"));

    assert_result(&dir, "", "AC 100.00");
    assert_result(&dir, "0) echo;;", "WA 100.00");
    assert_result(&dir, "1) echo;;", "WA 10.00");
    assert_result(&dir, "3) exit 1;;", "RTE 20.00");
    assert_result(&dir, "4) echo;;", "WA 83.33");
    for kind in KINDS {
        dir.ojudge(&format!("verify {kind}/p")).assert_exit(0);
    }

    // A legacy judge gives points only to what it accepts.
    fs::remove_file(dir.path("icpc-legacy/p/ojudge-reporting.yaml")).unwrap();
    let report = dir.ojudge("run icpc-legacy/p p/crashes.sh --json").run_report();
    assert_eq!((&report["verdict"], report["score"].as_f64()), (&json!("AC"), Some(20.0)));
}

#[test]
fn weights_are_kept_even_if_their_shares_are_not_whole() {
    let dir = TestDir::with_problem(
        "
tests:
  - {input: 1, output: 1, sample: true}
  - {input: 2, output: 2, points: 2}
  - {input: 3, output: 3, points: 3}
  - {input: 4, output: 4, points: 0}
",
    );
    KINDS.iter().for_each(|kind| drop(export(&dir, kind)));
    assert_result(&dir, "", "AC 100.00");
    assert_result(&dir, "1) echo;;", "WA 83.33");
    assert_result(&dir, "2) echo;;", "WA 66.67");
    assert_result(&dir, "4) echo;;", "WA 100.00");
}

#[test]
fn partial_credit_counts_but_does_not_meet_a_need() {
    let dir = TestDir::with_problem(
        "
checker: {program: check.py, protocol: cms}
groups:
  - {name: small, points: 30, scoring: min}
  - {name: large, points: 70, scoring: min, needs: [small]}
tests: [{input: 1, output: 1, group: small}, {input: 2, output: 2, group: large}]
",
    );
    dir.write("p/check.py", CHECKER);
    KINDS.iter().for_each(|kind| drop(export(&dir, kind)));
    assert_result(&dir, "1) echo half;;", "PA 15.00");
    assert_result(&dir, "2) echo half;;", "PA 65.00");
}

#[test]
fn a_solution_with_partial_credit_makes_a_problem_without_groups_a_scoring_one() {
    let dir = TestDir::with_problem(
        "
checker: {program: check.py, protocol: cms}
tests: [{input: 1, output: 1}, {input: 2, output: 2}]
solutions: [{file: half.sh, expect: PA}]
",
    );
    dir.write("p/check.py", CHECKER);
    write_solution(&dir, "p/half.sh", "2) echo half;;");
    for kind in KINDS {
        assert_eq!(files(&export(&dir, kind), "submissions/", ".sh"), "partially_accepted/half");
    }
    assert_result(&dir, "2) echo half;;", "PA 75.00");
}

#[test]
fn a_folder_claims_only_what_is_true_of_a_solution() {
    let dir = TestDir::with_problem(
        "
limits: {output: 1MiB}
tests: [{input: 1, output: 1}, {input: 2, output: 2}]
solutions:
  - {file: both.sh, expect: WA}
  - {file: either.sh, expect: [AC, TLE]}
  - {file: endless.sh, expect: OLE}
  - {file: mislabelled.sh, expect: WA}
",
    );
    write_solution(&dir, "p/both.sh", "1) echo;; 2) exit 1;;");
    write_solution(&dir, "p/either.sh", "");
    write_solution(&dir, "p/endless.sh", "1) while :; do printf '%99999s' ''; done;;");
    write_solution(&dir, "p/mislabelled.sh", "");
    let current = export(&dir, "icpc");
    assert_eq!(
        files(&current, "submissions/", ".sh"),
        "mixed/either rejected/both rejected/endless"
    );
    dir.ojudge("verify icpc/p").assert_exit(0);

    let legacy = export(&dir, "icpc-legacy");
    assert_eq!(files(&legacy, "submissions/", ".sh"), "accepted/either wrong_answer/both");
    let warnings = legacy["warnings"].to_string();
    assert!(warnings.contains("endless.sh is left out: the legacy format has no folder for OLE"));
    assert!(warnings.contains("mislabelled.sh is left out: it gets AC, which breaks its label"));
}

#[test]
fn an_interactive_sample_shows_a_recorded_interaction_and_not_its_input() {
    let dir = TestDir::new();
    dir.ojudge("init p --kind interactive").assert_exit(0);
    export(&dir, "icpc");
    let interaction = dir.read("icpc/p/data/sample/1-sample.interaction");
    assert!(interaction.lines().all(|line| line.starts_with(['<', '>'])), "{interaction}");
    assert!(interaction.contains(">500\n<"), "{interaction}");
    assert!(!dir.read("icpc/p/data/sample/1-sample.in.download").contains("375"));
}

#[test]
fn arguments_data_files_and_included_files_reach_the_program() {
    let dir = TestDir::with_problem(
        "
reference: add.py
include: {python: [grader.py]}
data_files: [base.txt]
tests: [{args: ['1'], hint: Add.}, {args: ['2']}]
",
    );
    let grader =
        "import sys, solution\nprint(solution.add(int(sys.argv[1]), int(open('base.txt').read())))";
    dir.write_files("p", &["base.txt: 10", "add.py: add = lambda a, b: a + b"]);
    dir.write("p/grader.py", grader);
    let report = export(&dir, "icpc");
    assert_eq!(files(&report, "", ".py").split(' ').next(), Some("include/python3/__main__"));
    assert_eq!(files(&report, "submissions/", ""), "accepted/add/solution.py");
    assert_eq!(dir.read("icpc/p/data/secret/1.yaml"), "args: [\"1\"]\nhint: Add.\n");
    assert_eq!(dir.read("icpc/p/data/secret/2.ans"), "12\n");
    dir.ojudge("verify icpc/p").assert_exit(0);
}

#[test]
fn a_built_in_reference_is_replaced_by_a_source() {
    let dir = TestDir::with_problem("reference: builtin:all-queens\ntests: [{input: 4}]");
    assert_eq!(files(&export(&dir, "icpc"), "submissions/", ""), "accepted/backtracking.c");
}

#[test]
fn a_legacy_package_keeps_its_credits_and_its_scores_in_both_versions() {
    let dir = TestDir::with_problem(
        "type: scoring\nauthor: A and B\nlicense: cc0\nuuid: 0b1e6d5c-3a70-4f0e-9d55-6f1c2a8e4b77",
    );
    dir.write_icpc_tests(&["sample/1 0", "secret/a/1 1", "secret/a/2 2", "secret/b/1 3"]);
    dir.write_files(
        "p",
        &[
            ".timelimit: 3",
            "data/testdata.yaml: {on_reject: continue, grader_flags: ignore_sample}",
            "data/secret/testdata.yaml: grader_flags: first_error",
            "data/secret/a/testdata.yaml: {on_reject: break, grader_flags: min, accept_score: 40}",
            "data/secret/b/testdata.yaml: accept_score: 60",
            "problem_statement/problem.sv.tex: \\problemname{Eko}\n\\input{more}",
            "problem_statement/more.tex: Skriv talet.",
        ],
    );
    KINDS.iter().for_each(|kind| drop(export(&dir, kind)));
    assert_result(&dir, "2) echo;;", "WA 60.00");
    let metadata = dir.read("icpc/p/problem.yaml");
    for line in ["name:\n  sv: Eko\n", "authors: [A, B]", "license: cc0", "0b1e6d5c-3a70"] {
        assert!(metadata.contains(line), "{metadata}");
    }
    assert_eq!(dir.read("icpc/p/statement/more.tex"), "Skriv talet.");
}

#[test]
fn a_labelled_solution_shows_scores_that_the_source_of_the_checker_does_not() {
    let problem = "checker: {program: check.sh, protocol: icpc}\ntests: [{input: 1, output: 1}]\n";
    let dir = TestDir::with_problem(problem);
    let checker =
        "#!/bin/sh\nread n\nname=sco\n[ $n = half ] && echo 0.5 > $3/${name}re.txt\nexit 42\n";
    dir.write("p/check.sh", checker);
    let output = dir.ojudge("export p --to icpc --out unlabelled").assert_exit(0);
    output.assert_prints("is taken to give no partial credit");

    dir.write("p/problem.yaml", format!("{problem}solutions: [{{file: half.sh, expect: PA}}]"));
    write_solution(&dir, "p/half.sh", "1) echo half;;");
    KINDS.iter().for_each(|kind| drop(export(&dir, kind)));
    assert_result(&dir, "1) echo half;;", "PA 50.00");
}

#[test]
fn an_included_file_of_any_name_can_start_the_program() {
    let dir = TestDir::with_problem(
        "reference: one.py\ninclude: {python: [driver.py]}\ntests: [{input: 1}]",
    );
    dir.write("p/one.py", "ONE = 1");
    dir.write("p/driver.py", "import solution\nif __name__ == '__main__': print(solution.ONE)");
    let report = export(&dir, "icpc-legacy");
    assert_eq!(files(&report, "include/", ""), "python3/main.py");
    assert_eq!(files(&report, "submissions/", ""), "accepted/one/solution.py");
}

#[test]
fn characters_that_yaml_forbids_are_escaped() {
    let dir = TestDir::with_problem(r#"tests: [{input: 1, output: 1, hint: "a\x7f\u2028b"}]"#);
    export(&dir, "icpc");
    assert_eq!(dir.read("icpc/p/data/secret/1.yaml"), "hint: \"a\\u007f\\u2028b\"\n");
}
