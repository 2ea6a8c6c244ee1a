//! A problem in any format gives the same result on a worker as in `ojudge run`.

use std::fs;
use std::os::unix::fs::symlink;
use std::path::Path;

use super::*;

/// A program to judge: the problem's path, the program's path, and the verdict that it must get.
type Case<'a> = (&'a str, &'a str, &'a str);

const WRONG_PY: &str = "a, b = map(int, input().split())\nprint(a + b + (a > 1))\n";

fn dir_with_programs() -> TestDir {
    let dir = TestDir::new();
    dir.write("right.py", SUM_PY);
    dir.write("wrong.py", WRONG_PY);
    dir
}

fn without_measurements(mut report: Value) -> Value {
    report["saved_output"] = Value::Null;
    let not_shared = ["warnings", "memory_limit_kib", "problem_version"];
    report.as_object_mut().unwrap().retain(|key, _| !not_shared.contains(&key.as_str()));
    for test in report["tests"].as_array_mut().unwrap() {
        let is_measured = |key: &str| key.ends_with("_ms") || key.ends_with("_kib");
        test.as_object_mut().unwrap().retain(|key, _| !is_measured(key));
        // A program that is rejected either ends by itself or is killed, whichever comes first.
        if text(&test["message"]).starts_with("the interactor rejected") {
            test["exit_code"] = Value::Null;
            test["signal"] = Value::Null;
        }
    }
    report
}

/// Judges the cases locally, and then through a server of `paths` once the folder `set` and the
/// cache are gone. With a URL, a worker on its own does the judging.
fn assert_same_results(dir: TestDir, database: Option<&str>, paths: &str, cases: &[Case]) {
    let language_of = |program: &str| if program.ends_with(".py") { "python" } else { "c" };
    let mut local = Vec::new();
    for (problem, program, verdict) in cases {
        let command = format!("run {problem} {program} --language {} --json", language_of(program));
        let report = dir.ojudge(&command).run_report();
        assert_verdict(&report, verdict);
        local.push(report);
    }
    let slots = if database.is_some() { 0 } else { 2 };
    let arguments = format!("{paths} -j {slots} --languages c,python");
    let server = TestServer::start_on(dir, database, &arguments);
    let _worker = database.map(DistantWorker::start);
    fs::remove_dir_all(server.dir.path("set")).unwrap();
    _ = fs::remove_dir_all(server.dir.sibling_path("cache/problems"));
    for ((_, program, _), local) in cases.iter().zip(local) {
        let source = server.dir.read(program);
        let sent = request(text(&local["problem"]), language_of(program), &[(program, &source)]);
        let mut served = result_of(&server, &sent);
        // If `set` is a contest, the ids of its problems begin with its name.
        served["problem"] = text(&served["problem"]).trim_start_matches("set/").to_owned().into();
        assert_eq!(without_measurements(served), without_measurements(local));
    }
}

#[test]
fn native_problems_keep_their_groups_generated_tests_and_settings() {
    needs!("python3", "gcc");
    on_sqlite_and_postgres(|database| {
        let dir = dir_with_programs();
        dir.write("set/groups/reference.py", SUM_PY);
        dir.write_files("set", &[
            "groups/problem.yaml: reference: reference.py
input_format: a:2..9 b:2..9
languages: {python: {time_factor: 1.7}}
groups: [{name: one, points: 33.333333333333336}, {name: rest, points: 66.7, scoring: sum, needs: [one]}]
tests:
  - {input: 1 2, output: 3, sample: true, group: one}
  - {input_file: windows.in, group: rest, hint: careful}
  - {generate: 'gen.py {seed}', count: 2, group: rest}
  - {random: 2, group: rest}",
            "groups/windows.in: \u{feff}1 5\r\n",
            "groups/gen.py: import sys; print(sys.argv[1], 7)",
            "files/problem.yaml: io: {input: in.txt, output: out.txt}
checker: {kind: float, abs: 0.1}
data_files: [extra.txt]
tests: [{input: 1, args: ['2'], output: 7.05, points: 0.1}, {input: 1, args: ['9'], output: 14, forbidden: ['15']}]",
            "files/extra.txt: 4",
            "binary/problem.yaml: binary: true\nchecker: exact\ntests: [{input_file: a, output_file: a}]",
        ]);
        dir.write("set/binary/a", b"\xff\xfe1\0\r\n");
        dir.write("copy.py", "import sys; sys.stdout.buffer.write(sys.stdin.buffer.read())");
        dir.write("files.py", "import sys\nn = [open('in.txt').read(), open('extra.txt').read(), sys.argv[1]]\nprint(sum(map(int, n)), file=open('out.txt', 'w'))");
        assert_same_results(
            dir,
            database,
            "set",
            &[
                ("set/groups", "right.py", "AC"),
                ("set/groups", "wrong.py", "WA"),
                ("set/files", "files.py", "AC"),
                ("set/files", "right.py", "RTE"),
                ("set/binary", "copy.py", "AC"),
            ],
        );
    });
}

#[test]
fn a_checker_keeps_its_headers_and_its_links_into_the_contest() {
    needs!("python3", "gcc");
    let dir = dir_with_programs();
    dir.write_files("set", &[
        "contest.yaml: title: A contest",
        "shared/verdicts.h: #define WRONG 1",
        "a/problem.yaml: checker: {program: check/main.c, protocol: testlib}
tests: [{input: 1 2, output: 3}, {input: 2 2, output: 4}]",
        "a/lib/read.h: #include <stdio.h>
static int number(char *name) { int n = 0; fscanf(fopen(name, \"r\"), \"%d\", &n); return n; }",
        "a/check/by_macro.h: #define RIGHT 0",
        "a/check/main.c: #include \"../lib/read.h\"
#include \"verdicts.h\"
#define HEADER \"by_macro.h\"
#include HEADER
int main(int c, char **v) { fputs(\"compared\", stderr); return number(v[2]) == number(v[3]) ? RIGHT : WRONG; }",
    ]);
    symlink("../../shared/verdicts.h", dir.path("set/a/check/verdicts.h")).unwrap();
    let cases = [("set/a", "right.py", "AC"), ("set/a", "wrong.py", "WA")];
    assert_same_results(dir, None, "set", &cases);
}

#[test]
fn function_tests_and_included_files_are_built_as_locally() {
    needs!("python3", "gcc");
    let dir = TestDir::new();
    dir.write_files("set", &[
        "calls/problem.yaml: reference: reference.py
tests: [{call: {python: 'print(twice(2))', c: 'printf(\"%d\", twice(2));'}, sample: true}]",
        "calls/reference.py: def twice(n): return 2 * n",
        "driver/problem.yaml: include: {c: [grader.c]}
solutions: [{file: good.c}]
tests: [{input: 2, output: 4}]",
        "driver/grader.c: #include <stdio.h>\nint twice(int);\nint main() { printf(\"%d\", twice(2)); }",
        "driver/good.c: int twice(int n) { return 2 * n; }",
    ]);
    dir.write("twice.c", "int twice(int n) { return n + n; }");
    dir.write("other.py", "def thrice(n): return 3 * n");
    dir.write("broken.c", "int twice(int n) { return n + ; }");
    assert_same_results(
        dir,
        None,
        "set",
        &[
            ("set/calls", "twice.c", "AC"),
            ("set/calls", "other.py", "RTE"),
            ("set/driver", "twice.c", "AC"),
            ("set/driver", "broken.c", "CE"),
        ],
    );
}

#[test]
fn icpc_packages_keep_their_validators_graders_passes_and_derived_limits() {
    needs!("python3", "gcc");
    let dir = dir_with_programs();
    for package in ["legacy", "passes", "talk"] {
        dir.write_files(
            &format!("set/{package}/data"),
            &["sample/1.in: 1 2\n", "sample/1.ans: 3\n", "secret/1.in: 2 2\n", "secret/1.ans: 4\n"],
        );
    }
    dir.write("set/legacy/submissions/accepted/a.sh", SUM_SH);
    dir.write_files("set", &[
        "legacy/problem.yaml: type: scoring\nvalidator_flags: float_tolerance 1e-3",
        "legacy/data/secret/testdata.yaml: {grading: custom, grader_flags: '10', on_reject: continue}",
        "legacy/graders/g.sh: #!/bin/sh\nexec awk -v k=$1 '{ sum += $2 } END { print \"AC\", sum * k }'",
        "passes/problem.yaml: problem_format_version: 2025-09
type: multi-pass\nlimits: {time_limit: 5}\nconstants: {second: 99}",
        "passes/output_validator/run: #!/bin/sh
read sum; [ -f $3/seen ] && { [ $sum = 100 ] && exit 42; exit 43; }
: > $3/seen; echo {{second}} 1 > $3/nextpass.in; exit 42",
        "talk/problem.yaml: problem_format_version: 2025-09\ntype: interactive\nlimits: {time_limit: 5}",
        "talk/output_validator/run: #!/bin/sh\ncat $1; read sum; [ $sum = $(cat $2) ] && exit 42; exit 43",
    ]);
    assert_same_results(
        dir,
        None,
        "set",
        &[
            ("set/legacy", "right.py", "AC"),
            ("set/passes", "right.py", "AC"),
            ("set/passes", "wrong.py", "WA"),
            ("set/talk", "right.py", "AC"),
            ("set/talk", "wrong.py", "WA"),
        ],
    );
}

#[test]
fn a_polygon_package_keeps_the_tests_and_answers_that_were_made_for_it() {
    needs!("python3", "gcc");
    let dir = dir_with_programs();
    dir.write("set/sum/main.sh", SUM_SH);
    dir.write_files("set/sum", &[
        r#"problem.xml: <problem short-name="sum"><judging><testset name="tests">
  <time-limit>5000</time-limit><memory-limit>268435456</memory-limit>
  <input-path-pattern>tests/%02d</input-path-pattern><answer-path-pattern>tests/%02d.a</answer-path-pattern>
  <tests><test method="manual" sample="true" points="30"/><test method="generated" cmd="gen 2 2" points="70"/></tests>
</testset></judging>
<files><executables><executable><source path="gen.sh"/></executable></executables></files>
<assets><checker type="testlib"><source path="check.sh"/></checker>
  <solutions><solution tag="main"><source path="main.sh"/></solution></solutions></assets></problem>"#,
        "tests/01: 1 1\r\n",
        "gen.sh: #!/bin/sh\necho $1 $2",
        "check.sh: #!/bin/sh\ncmp -s $2 $3",
    ]);
    let cases = [("set/sum", "right.py", "AC"), ("set/sum", "wrong.py", "WA")];
    assert_same_results(dir, None, "set", &cases);
}

#[test]
fn zips_loose_tests_and_bundled_problems_are_served() {
    needs!("python3", "gcc");
    let dir = dir_with_programs();
    dir.write_zip("set/zipped.zip", &["problem.yaml: tests: [{input: 2 2, output: 4}]"]);
    dir.write_files("set/loose", &["1.in: 1 2", "1.out: 3", "2.in: 2 2", "2.out: 4"]);
    dir.write("one.py", "print(1)");
    assert_same_results(
        dir,
        None,
        "set/zipped.zip set/loose builtin:maze",
        &[
            ("set/zipped.zip", "right.py", "AC"),
            ("set/loose", "wrong.py", "WA"),
            ("builtin:maze", "one.py", "WA"),
        ],
    );
}

#[test]
fn a_yaml_file_takes_nothing_along_from_the_folder_that_it_shares() {
    needs!("python3");
    let dir = TestDir::new();
    dir.write("check.py", "import sys; sys.exit(0) # stored checker");
    dir.write(
        "a.yaml",
        "checker: {program: check.py, protocol: testlib}\ntests: [{input: 1 2, output: 3}]",
    );
    for name in ["b.yaml", ".git/config", "students/ann.py", "notes.h"] {
        dir.write(name, "an unrelated secret");
    }
    let server = TestServer::start(dir, "a.yaml --languages python");
    assert_verdict(&judge_python(&server, "a", SUM_PY), "AC");
    let data: &Path = &server.dir.path("ojudge-data");
    assert!(any_file_has(data, "stored checker"));
    assert!(!any_file_has(data, "an unrelated secret"));
    // The database has grown in the problem's folder meanwhile.
    assert_eq!(statuses(&reload(&server, "")), "a:unchanged");
}

#[test]
fn a_program_whose_folder_holds_the_data_folder_is_refused() {
    let dir = TestDir::with_problem(&format!("reference: solution\n{SUM_PROBLEM}"));
    dir.write("p/solution/main.py", SUM_PY);
    let arguments = "p --data p/solution/data -j 0 --languages python";
    capture(&mut TestServer::command(&dir, arguments))
        .assert_exit(2)
        .assert_prints("give the program a folder of its own");
}

#[test]
fn the_flags_of_grade_reach_the_workers() {
    needs!("python3", "gcc");
    let Some(postgres) = TestPostgres::start() else { return };
    let dir = TestDir::with_problem("tests: [{input: 1 2}]");
    dir.write_files(".", &[
        "reference.py: print(30, file=open('sum.out', 'w'))",
        "in/ann/p.c: #include <stdio.h>\nint main() { fprintf(fopen(\"sum.out\", \"w\"), \"%d\", GUESS); }",
        "in/bob/p.c: #include <stdio.h>\nint main() { fprintf(fopen(\"sum.out\", \"w\"), \"%d\", 99); }",
        "check.py: import sys\nsys.exit(abs(int(open(sys.argv[2]).read()) - int(open(sys.argv[3]).read())) > 1)",
    ]);
    let flags = "--reference reference.py --checker '{program: check.py, protocol: testlib}' \
        --io sum --flags=-DGUESS=31 --time 7s";
    let worker = DistantWorker::start(&postgres.url());
    let command =
        format!("grade p --submissions in --out out {flags} --database {} --json", postgres.url());
    let report = dir.ojudge(&command).assert_exit(0).json();
    let verdict = |student: &Value| student["results"][0]["verdict"].clone();
    assert_eq!(list(&report["contestants"]).iter().map(verdict).collect::<Vec<_>>(), ["AC", "WA"]);
    assert!(any_file_has(&worker.dir.sibling_path("cache/problems"), "sys.argv[2]"));
}
