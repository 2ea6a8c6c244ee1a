//! Turning a submission into something that runs.

use crate::support::*;

const SUM_C: &str = "#include <stdio.h>\nint main() { int a, b; scanf(\"%d %d\", &a, &b); printf(\"%d\\n\", a + b); }\n";

#[test]
fn a_source_may_have_any_name() {
    needs!("gcc", "python3");
    let dir = TestDir::with_problem(SUM_PROBLEM);
    assert_verdict(&dir.judge("s07 (1).rs", "fn main() { println!(\"3\"); }"), "AC");
    assert_verdict(&dir.judge("./-o.c", SUM_C), "AC");
    assert_verdict(&dir.judge("random.PY", "import random\nprint(random.randint(3, 3))"), "AC");
}

#[test]
fn a_source_may_be_a_text_file_in_utf16() {
    needs!("gcc");
    let dir = TestDir::with_problem(SUM_PROBLEM);
    let utf16: Vec<u8> =
        format!("\u{feff}{SUM_C}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    dir.write("answer.txt", utf16);
    dir.ojudge("run p answer.txt --language c").assert_exit(0);
}

#[test]
fn executables_scripts_and_commands_are_judged_without_a_language() {
    needs!("gcc", "python3");
    let dir = TestDir::with_problem(SUM_PROBLEM);
    dir.compile_c("a.out", SUM_C, &[]);
    dir.write("sum.py", "print(3)");
    dir.write("script", "#!/usr/bin/env python3\r\nprint(3)\r\n");
    for submission in ["a.out", "-- ./a.out", "-- python3 sum.py", "script", "-- ./script"] {
        let report = dir.ojudge(&format!("run p --json {submission}")).assert_exit(0).json();
        assert_null(&report, "language");
    }
}

#[test]
fn a_python_syntax_error_is_a_compile_error() {
    needs!("python3");
    assert_verdict(&TestDir::with_problem(SUM_PROBLEM).judge("a.py", "print(3"), "CE");
}

/// Returns a folder with `a.c` and `a.rs`, in which only the subfolder `bin` is on `PATH`.
fn sources_without_toolchains() -> TestDir {
    let mut dir = TestDir::with_problem(SUM_PROBLEM);
    dir.write("a.c", SUM_C);
    dir.write("a.rs", "fn main() {}");
    dir.set_env("PATH", dir.path("bin"));
    dir
}

#[test]
fn a_missing_compiler_is_a_judge_error() {
    sources_without_toolchains().ojudge("run p a.c").assert_exit(3).assert_prints("C needs gcc");
}

#[test]
fn a_broken_compiler_is_a_judge_error_that_shows_its_message() {
    let dir = sources_without_toolchains();
    dir.write("bin/gcc", "#!/bin/sh\necho cc1 is gone; exit 1");
    dir.ojudge("run p a.c")
        .assert_exit(3)
        .assert_prints("cannot build even a hello-world")
        .assert_prints("cc1 is gone");
    dir.write("bin/rustc", "#!/bin/sh\necho no default toolchain; exit 1");
    dir.ojudge("run p a.rs").assert_exit(3).assert_prints("no default toolchain");
}

#[test]
#[cfg(target_os = "linux")]
fn an_executable_that_is_still_open_for_writing_is_waited_for() {
    let dir = TestDir::with_problem("tests: [{input: x, output: x}]");
    std::fs::copy("/bin/cat", dir.path("cat")).unwrap();
    let writer = std::fs::File::options().write(true).open(dir.path("cat")).unwrap();
    let mut judge =
        dir.ojudge_command("run p cat").stdout(std::process::Stdio::null()).spawn().unwrap();
    std::thread::sleep(std::time::Duration::from_millis(200));
    drop(writer);
    assert!(judge.wait().unwrap().success());
}

/// A process that one thread starts briefly inherits the file that another thread is writing, and
/// during that time the file cannot be executed.
#[test]
#[cfg(target_os = "linux")]
fn five_hundred_freshly_copied_executables_all_start() {
    let dir = TestDir::with_problem("tests: [{input: x, output: x}]");
    let copy_and_run = |worker: u32| {
        for copy in 0..125 {
            let name = format!("cat-{worker}-{copy}");
            std::fs::copy("/bin/cat", dir.path(&name)).unwrap();
            dir.ojudge(&format!("run p {name}")).assert_exit(0);
        }
    };
    std::thread::scope(|scope| {
        for worker in 0..4 {
            scope.spawn(move || copy_and_run(worker));
        }
    });
}
