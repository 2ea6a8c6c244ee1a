//! Finding compilers and interpreters, `doctor`, and the user's `languages.yaml`.

use std::os::unix::fs::symlink;

use walkdir::WalkDir;

use crate::support::*;

#[test]
fn every_compiler_works_under_landlock_too() {
    needs!("g++", "python3", "pypy3", "javac", "kotlinc", "go", "node");
    needs!("mcs", "ghc", "fpc", "php", "ruby", "tsc");
    needs_both_levels!();
    let report = TestDir::new().ojudge("doctor --json --sandbox landlock").assert_exit(0).json();
    assert_eq!(column(&report["levels"], "ok"), "true true true");
    let mut working = Vec::new();
    for language in list(&report["languages"]) {
        // Few systems still have Python 2.
        if language["ok"] == true && language["language"] != "python2" {
            working.push(text(&language["language"]));
        }
    }
    let expected = "c cpp csharp go haskell java javascript kotlin pascal php pypy python ruby rust typescript";
    assert_eq!(working.join(" "), expected, "{report:#}");
}

#[test]
fn doctor_names_absent_toolchains_in_one_line_and_explains_a_broken_one() {
    let mut dir = TestDir::new();
    dir.set_env("PATH", "/nowhere");
    dir.ojudge("doctor")
        .assert_exit(0)
        .assert_prints("not installed: c (gcc), cpp (g++), csharp (mcs), go, haskell (ghc), java,")
        .assert_stdout_lacks("not on PATH");

    dir.write_languages_yaml("languages: {ruby: {tools: [/bin/false]}, go: {tools: [/no/go]}}");
    dir.ojudge("doctor")
        .assert_exit(0)
        .assert_prints("Ruby at /bin/false does not work")
        .assert_prints("Go needs /no/go");
}

fn put_shims_on_path(dir: &mut TestDir) {
    dir.set_env("PATH", format!("{}:/usr/bin:/bin", dir.path("shims").display()));
}

#[test]
fn a_python_environment_is_found_behind_a_shim() {
    needs!("python3");
    needs_both_levels!();
    let mut dir = TestDir::with_problem(SUM_PROBLEM);
    dir.shell("python3 -m venv --without-pip opt/env").assert_exit(0);
    let mut environment = WalkDir::new(dir.path("opt/env")).into_iter().flatten();
    let site_packages = environment.find(|entry| entry.file_name() == "site-packages").unwrap();
    std::fs::write(site_packages.path().join("three.py"), "X = 3").unwrap();
    let python = dir.path("opt/env/bin/python3");
    dir.write("shims/python3", format!("#!/bin/sh\nexec '{}' \"$@\"", python.display()));
    put_shims_on_path(&mut dir);
    for host in BOTH_LEVELS {
        dir.set_env("OJUDGE_SANDBOX", host.level);
        // The comment keeps the second level from reusing the first level's build.
        let source = format!("import three; print(three.X) # {}", host.level);
        assert_verdict(&dir.judge("a.py", &source), "AC");
    }
}

#[test]
fn a_compiler_is_found_behind_a_chain_of_links() {
    needs_both_levels!();
    let mut dir = TestDir::with_problem(SUM_PROBLEM);
    std::fs::create_dir(dir.path("shims")).unwrap();
    symlink("/usr/bin/gcc", dir.path("second-link")).unwrap();
    symlink("../second-link", dir.path("shims/gcc")).unwrap();
    put_shims_on_path(&mut dir);
    for host in BOTH_LEVELS {
        dir.set_env("OJUDGE_SANDBOX", host.level);
        // The comment keeps the second level from reusing the first level's build.
        assert_verdict(&dir.judge_c(&format!("puts(\"3\"); // {}", host.level)), "AC");
    }
}

/// Judges a source in a mock language, whose compiler is the shell script `compiler`. Asserts that
/// the result is a compile error, with a log that is short and contains `message`.
#[track_caller]
fn assert_compiler_is_stopped(compiler: &str, compile_time: &str, message: &str) {
    let dir = TestDir::with_problem(SUM_PROBLEM);
    dir.write_languages_yaml(&format!(
        "languages:\n  mock: {{extensions: [mock], tools: [sh], compile: [sh, -c, '{compiler}'], compile_time: {compile_time}, run: [x]}}"
    ));
    let report = dir.judge("a.mock", "");
    assert_verdict(&report, "CE");
    let log = text(&report["compile_log"]);
    assert!(log.contains(message), "{log}");
    assert!(log.len() < 40_000, "{log}");
}

#[test]
fn a_compiler_that_never_ends_gives_a_compile_error_that_names_the_limit() {
    assert_compiler_is_stopped("while :; do :; done", "200ms", "limit of 200 ms of CPU time");
}

#[test]
fn a_compiler_that_prints_endlessly_gives_a_compile_error_that_names_the_limit() {
    assert_compiler_is_stopped("yes error", "9s", "limit of 16 MiB of messages");
}

#[test]
fn the_problems_output_limit_does_not_apply_to_the_compiler() {
    needs!("go");
    let dir = TestDir::with_problem(&format!("limits: {{output: 1KiB}}\n{SUM_PROBLEM}"));
    let source = "package main\nimport \"fmt\"\nfunc main() { fmt.Println(3) }";
    assert_verdict(&dir.judge("a.go", source), "AC");
}

#[test]
fn a_mistake_in_languages_yaml_is_reported_at_its_line() {
    let dir = TestDir::with_problem(SUM_PROBLEM);
    dir.write("a.py", "");
    dir.write_languages_yaml("languages:\n  python:\n    tool: [pypy3]");
    dir.ojudge("run p a.py")
        .assert_exit(2)
        .assert_prints("languages.yaml:3")
        .assert_prints("did you mean `tools`?");
}
