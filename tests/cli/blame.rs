//! A contestant is not blamed for a fault of the problem's setter or of the machine.

use crate::support::*;

/// A Python program that exits with code 0, although one of its threads raises an exception.
const CRASHES_IN_A_THREAD: &str =
    "import threading\nthreading.Thread(target=lambda: 1 / 0).start()\n";

#[test]
fn a_crash_in_a_thread_fails_a_checker_a_reference_or_a_generator() {
    needs!("python3");
    let dir = TestDir::new();
    dir.write("p/a.py", CRASHES_IN_A_THREAD);
    for problem in [
        &format!("{SUM_PROBLEM}\nchecker: {{program: a.py, protocol: testlib}}"),
        "tests: [{input: 1}]\nreference: a.py",
        "tests: [{generate: a.py, output: 3}]",
    ] {
        dir.write("p/problem.yaml", problem);
        dir.ojudge("run p -- true").assert_exit(3).assert_prints("a thread of it crashed");
    }
}

#[test]
fn a_crash_in_a_thread_fails_a_checker_whatever_its_exit_code() {
    needs!("python3");
    let dir = TestDir::new();
    let join_threads = "[t.join() for t in threading.enumerate()[1:]]";
    for (code, protocol) in [(42, "icpc"), (43, "icpc"), (4, "testlib")] {
        dir.write("p/b.py", format!("{CRASHES_IN_A_THREAD}{join_threads}\nexit({code})"));
        dir.write(
            "p/problem.yaml",
            format!("{SUM_PROBLEM}\nchecker: {{program: b.py, protocol: {protocol}}}"),
        );
        dir.ojudge("run p -- true").assert_exit(3).assert_prints("a thread of it crashed");
    }
}

#[test]
fn a_submission_with_a_crash_in_a_thread_is_judged_by_its_output() {
    needs!("python3");
    let dir = TestDir::with_problem(SUM_PROBLEM);
    assert_verdict(&dir.judge("a.py", &format!("{CRASHES_IN_A_THREAD}print(3)")), "AC");
    dir.write("p/a.py", CRASHES_IN_A_THREAD);
    dir.ojudge("run p p/a.py").assert_exit(1).assert_prints("Exception in thread");
}

/// Returns a folder whose problem has `source`, in the file `name`, as its testlib checker.
fn problem_with_checker(name: &str, source: &str) -> TestDir {
    let yaml = format!("{SUM_PROBLEM}\nchecker: {{program: {name}, protocol: testlib}}");
    let dir = TestDir::with_problem(&yaml);
    dir.write(&format!("p/{name}"), source);
    dir
}

/// For each language, its tool, the name of a checker, and three bodies for `source_of`: one that
/// rejects, one that ends with an uncaught exception, and one in which only a second thread does.
#[rustfmt::skip]
const CHECKERS: [(&str, &str, [&str; 3]); 8] = [
    ("python3", "c.py", ["exit(1)", "int('x')", CRASHES_IN_A_THREAD]),
    ("python3", "script", ["exit(1)", "int('x')", CRASHES_IN_A_THREAD]),
    ("pypy3", "script", ["exit(1)", "int('x')", CRASHES_IN_A_THREAD]),
    ("node", "c.js", ["process.exit(1)", "throw new Error()", "new (require('worker_threads').Worker)('throw 1', {eval: true})"]),
    ("javac", "C.java", ["System.exit(1);", "throw new Error();", "new Thread(() -> { throw new Error(); }).start();"]),
    ("go", "c.go", ["os.Exit(2)", "panic(os.Args)", "go panic(os.Args); select {}"]),
    ("rustc", "c.rs", ["std::process::exit(1)", "panic!()", "let _ = std::thread::spawn(|| panic!()).join();"]),
    ("g++", "c.cpp", ["return 1;", "throw 1;", "pthread_t t; pthread_create(&t, 0, [](void *) -> void * { throw 1; }, 0); pthread_join(t, 0);"]),
];

fn source_of(tool: &str, name: &str, body: &str) -> String {
    match name {
        "script" => format!("#!/usr/bin/env {tool}\n{body}"),
        "C.java" => format!("class C {{ public static void main(String[] a) {{ {body} }} }}"),
        "c.go" => format!("package main\nimport \"os\"\nfunc main() {{ {body} }}"),
        "c.rs" => format!("fn main() {{ {body} }}"),
        "c.cpp" => format!("#include <pthread.h>\nint main() {{ {body} }}"),
        _ => body.into(),
    }
}

#[test]
fn an_uncaught_exception_in_a_checker_is_told_from_a_rejection_in_every_language() {
    let dir = TestDir::new();
    for (tool, name, bodies) in CHECKERS {
        if !has_tools(&[tool]) {
            continue;
        }
        let checker = format!("checker: {{program: {name}, protocol: testlib}}");
        dir.write("p/problem.yaml", format!("{SUM_PROBLEM}\n{checker}"));
        for (body, verdict) in bodies.into_iter().zip(["WA", "JE", "JE"]) {
            dir.write(&format!("p/{name}"), source_of(tool, name, body));
            let report = dir.ojudge("run p --json -- echo 3").run_report();
            assert_eq!(report["verdict"], verdict, "{tool}: {body}: {report:#}");
        }
    }
}

#[test]
fn a_checker_that_quotes_a_contestants_crash_report_still_rejects() {
    let reports = [
        "Traceback (most recent call last):",
        "Exception in thread \"main\" java.lang.OutOfMemoryError",
        "thread '<unnamed>' panicked at a.rs",
        "goroutine 1 [running]:",
        "MemoryError",
        "/a.sh: syntax error",
    ];
    for (protocol, script) in [
        ("testlib", "cat $2 >&2; exit 1"),
        ("testlib", "cat $2 >&2; exit 2"),
        ("icpc", "cat >&2; exit 43"),
    ] {
        let checker = format!("checker: {{program: c.sh, protocol: {protocol}}}");
        let dir = TestDir::with_problem(&format!("{SUM_PROBLEM}\n{checker}"));
        dir.write("p/c.sh", script);
        assert_verdict(&dir.judge_sh(&format!("cat <<END\n{}\nEND", reports.join("\n"))), "WA");
    }
}

#[test]
fn a_crash_is_noticed_in_an_interactor_and_in_a_packages_validator() {
    needs!("python3");
    let dir = TestDir::with_problem(&format!(
        "{SUM_PROBLEM}\ninteractor: {{program: i.py, protocol: testlib}}"
    ));
    dir.write("p/i.py", "int(input())");
    assert_verdict(&dir.judge_sh("echo x"), "JE");

    let dir = TestDir::with_problem("validation: custom\nlimits: {time_limit: 5}");
    dir.write_icpc_tests(&["secret/1 1 2"]);
    let join_threads = "[t.join() for t in threading.enumerate()[1:]]";
    dir.write("p/output_validators/v.py", format!("{CRASHES_IN_A_THREAD}{join_threads}\nexit(42)"));
    assert_verdict_and_message(&dir.judge_sh("echo 3"), "JE", "a thread of it crashed");
}

#[test]
fn a_validator_may_reject_by_an_assertion_but_not_by_a_bug() {
    needs!("python3");
    let dir = TestDir::with_problem(&format!(
        "{SUM_PROBLEM}\nvalidator: {{program: v.py, protocol: testlib}}"
    ));
    for (source, finding) in
        [("assert False", "the input is invalid"), ("oops", "the validator crashed")]
    {
        dir.write("p/v.py", source);
        dir.ojudge("verify p").assert_exit(1).assert_prints(finding);
    }
}

#[test]
fn a_jury_program_keeps_the_start_up_file_of_its_language() {
    needs!("python3");
    let dir = problem_with_checker("c.py", "import sys; exit(sys.getrecursionlimit() < 10**6)");
    assert_verdict(&dir.judge_sh("echo 3"), "AC");
}

#[test]
fn a_source_that_quotes_a_disk_error_gets_a_compile_error() {
    needs!("gcc");
    assert_verdict(
        &TestDir::with_problem(SUM_PROBLEM).judge_c("#error No space left on device"),
        "CE",
    );
}

#[cfg(confinable)]
#[test]
fn a_jury_program_gets_an_empty_tmp_of_its_own_or_else_a_judge_error() {
    needs_both_levels!();
    let folder = format!("/tmp/ojudge-test-{}", std::process::id());
    let tests = "tests: [{input: a, output: 3}, {input: b, output: 3}]";
    for role in ["checker", "interactor"] {
        for user in TestUser::root_and_ordinary(&format!(
            "{tests}\n{role}: {{program: c.sh, protocol: icpc}}"
        )) {
            let script = format!(
                "mkdir {folder} && cat >{folder}/out && grep -q 3 {folder}/out && exit 42; exit 43"
            );
            user.dir.write("p/c.sh", script);
            user.ojudge(NAMESPACES, "run p -j1 -- echo 3").assert_exit(0);
            user.ojudge(NAMESPACES, "run p -j1 -- echo 4").assert_exit(1);
            let report = user.ojudge(LANDLOCK, "run p --json -- echo 3").run_report();
            assert_verdict_and_message(&report, "JE", "it uses /tmp");
            assert!(!std::path::Path::new(&folder).exists());
        }
    }
}

#[cfg(confinable)]
#[test]
fn a_private_tmp_gives_no_access_to_the_machines_files_and_submissions_have_none() {
    needs_both_levels!();
    let dir = problem_with_checker(
        "c.sh",
        "echo >>\"$0\" || [ -e \"${0%/*}/problem.yaml\" ] || exit 0; exit 3",
    );
    dir.ojudge("run p --sandbox namespaces -- echo 3").assert_exit(0);
    let dir = TestDir::with_problem(SUM_PROBLEM);
    dir.ojudge("run p --sandbox namespaces -- sh -c 'mktemp -p /tmp || echo 3'").assert_exit(0);
}

#[test]
fn a_shell_checker_with_a_syntax_error_is_a_judge_error() {
    let dir = problem_with_checker("c.sh", "then");
    assert_verdict(&dir.ojudge("run p --json -- echo 3").run_report(), "JE");
}

#[test]
fn a_java_checker_that_cannot_start_does_not_reject_the_submission() {
    needs!("javac");
    let dir =
        problem_with_checker("C.java", "class C { public void main(int x) {} void main() {} }");
    let report = dir.ojudge("run p --json -- echo 3").run_report();
    // A newer Java can start this class, which then accepts.
    assert!(matches!(text(&report["verdict"]), "JE" | "AC"), "{report:#}");
}

#[test]
fn a_checker_may_catch_its_own_panic() {
    let body = "std::process::exit(std::panic::catch_unwind(|| panic!()).map_or(4, |()| 0))";
    let dir = problem_with_checker("c.rs", &format!("fn main() {{ {body} }}"));
    assert_verdict(&dir.ojudge("run p --json -- echo 1 2").run_report(), "WA");
}

/// Returns a folder whose problem builds the given graders into each submission.
fn problem_with_graders(c_grader: &str, python_grader: &str) -> TestDir {
    let dir = TestDir::with_problem(&format!(
        "{SUM_PROBLEM}\nreference: r.c\ninclude: {{c: [grader.c], python: [grader.py]}}"
    ));
    dir.write("p/r.c", "int f() { return 3; }");
    dir.write("p/grader.c", c_grader);
    dir.write("p/grader.py", python_grader);
    dir
}

#[test]
fn a_broken_included_file_is_a_judge_error() {
    needs!("gcc", "python3");
    let dir = problem_with_graders("oops", "(");
    dir.write_files("in", &["a.c: int f() { return 3; }", "b.py: n = 3"]);
    for file in ["a.c", "b.py"] {
        dir.ojudge(&format!("run p in/{file}")).assert_exit(3).assert_prints("even a correct");
    }
    dir.ojudge("grade p --submissions in --out out").assert_exit(3);
    assert_eq!(dir.gradebook()[1..], ["a,,JE,", "b,,JE,"]);
}

#[test]
fn a_broken_submission_with_a_sound_included_file_is_a_compile_error() {
    needs!("gcc", "python3");
    let dir = problem_with_graders("int f(); int main() { return f(); }", "import solution");
    assert_verdict(&dir.judge("a.c", "int g() { return 3; }"), "CE");
    assert_verdict(&dir.judge("a.py", "("), "CE");
}

#[test]
fn a_runtime_that_cannot_start_is_a_judge_error() {
    needs!("python3");
    let dir = TestDir::with_problem(SUM_PROBLEM);
    dir.write("a.py", "print(3)");
    dir.write_languages_yaml("languages: {python: {environment: {PYTHONHASHSEED: oops}}}");
    dir.ojudge("run p a.py").assert_exit(3).assert_prints("cannot run even a hello-world");
}

#[test]
fn a_cache_with_a_colon_in_its_path_is_a_judge_error() {
    needs!("python3");
    let mut dir = TestDir::with_problem(SUM_PROBLEM);
    dir.write("a.py", "print(3)");
    dir.set_env("OJUDGE_CACHE", dir.sibling_path("a:b"));
    dir.ojudge("run p a.py").assert_exit(3).assert_prints("has a colon");
}

#[test]
fn a_checker_with_an_exception_hook_of_its_own_still_crashes() {
    needs!("python3");
    let dir = problem_with_checker("c.py", "import sys\nsys.excepthook = print\nundefined");
    assert_verdict(&dir.judge_sh("echo 3"), "JE");
}

#[test]
fn quoted_points_do_not_replace_a_checkers_bare_score() {
    for separator in [" ", "\n"] {
        let checker = format!("echo \"0.25{separator}you wrote $(cat \"$2\")\" >&2; exit 7");
        let dir = problem_with_checker("c.sh", &checker);
        for output in ["points 1", "points x", "1"] {
            assert_eq!(dir.judge_sh(&format!("echo {output}"))["score"], 25, "{output}");
        }
    }
}
