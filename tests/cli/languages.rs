//! Every language runs correctly in the sandbox, with its real toolchain.

use crate::support::*;

/// The problem for the programs in `tests/fixtures/languages`. Each reads a word and acts on it:
/// `hello` prints a word that is not ASCII, `deep` recurses 200,000 calls deep, `churn` makes far
/// more garbage than fits in memory, `hog` keeps all that it allocates, and `flood` prints forever.
const PROBLEM: &str = "limits: {time: 20s, memory: 256, output: 1MiB}
tests:
  - {name: hello, input: hello, output: żółw}
  - {input: deep, output: 200000}
  - {input: churn, output: done}
  - {input: hog, output: none}
  - {input: flood, output: none}
";

/// Asserts that the fixture `file` gets the right verdicts at both levels, whatever the user's
/// locale, and that it can start within `low_memory_mib`. It is skipped if `tool` is missing.
#[track_caller]
fn assert_language_works(tool: &str, file: &str, flags: &str, low_memory_mib: u32) {
    needs!(tool);
    needs_both_levels!();
    let mut dir = TestDir::with_problem(PROBLEM);
    dir.set_env("LANG", "C");
    dir.set_env("LC_ALL", "de_DE.UTF-8");
    dir.copy_from_checkout("tests/fixtures/languages", "programs");
    for host in BOTH_LEVELS {
        let run = format!("run p programs/{file} {flags} --sandbox {}", host.level);
        let report = dir.ojudge(&format!("{run} --json -j1")).run_report();
        assert_eq!(column(&report["tests"], "verdict"), "AC AC AC MLE OLE", "{report:#}");
        dir.ojudge(&format!("{run} --test hello --memory {low_memory_mib}")).assert_exit(0);
    }
}

#[test]
fn c_gets_the_right_verdicts() {
    assert_language_works("gcc", "a.c", "", 16);
}

#[test]
fn cpp_gets_the_right_verdicts() {
    assert_language_works("g++", "a.cpp", "", 16);
}

#[test]
fn rust_gets_the_right_verdicts() {
    assert_language_works("rustc", "a.rs", "", 16);
}

#[test]
fn python_gets_the_right_verdicts() {
    assert_language_works("python3", "a.py", "", 32);
}

#[test]
fn pypy_gets_the_right_verdicts() {
    assert_language_works("pypy3", "a.py", "--language pypy", 128);
}

#[test]
fn java_gets_the_right_verdicts() {
    assert_language_works("javac", "a.java", "", 64);
}

#[test]
fn kotlin_gets_the_right_verdicts() {
    assert_language_works("kotlinc", "a.kt", "", 64);
}

#[test]
fn go_gets_the_right_verdicts() {
    assert_language_works("go", "a_test.go", "", 64);
}

#[test]
fn go_collects_its_garbage_in_time_on_a_busy_machine() {
    needs!("go");
    let tests = "{input: churn, output: done},".repeat(12);
    let dir = TestDir::with_problem(&format!("limits: {{time: 20s}}\ntests: [{tests}]"));
    dir.copy_from_checkout("tests/fixtures/languages", "programs");
    assert_verdict(&dir.ojudge("run p programs/a_test.go --json -j6").run_report(), "AC");
}

#[test]
fn javascript_gets_the_right_verdicts() {
    assert_language_works("node", "a.js", "", 128);
}

/// The fixtures of the secondary languages know further words. `library` uses the usual libraries,
/// `thread` works in a second thread, `endless` recurses forever, and `huge` makes one huge allocation.
const FURTHER_TESTS: &str = "limits: {time: 20s, memory: 128}
tests:
  - {input: library, output: 1024}
  - {input: thread, output: 200000}
  - {input: endless, output: none}
  - {input: huge, output: none}
  - {name: crash, input: crash, output: none}
  - {name: spin, input: spin, output: none}
";

/// Like `assert_language_works`, and also asserts the verdicts for `FURTHER_TESTS`.
#[track_caller]
fn assert_secondary_language_works(tool: &str, file: &str, low_memory_mib: u32) {
    needs!(tool);
    assert_language_works(tool, file, "", low_memory_mib);
    let dir = TestDir::with_problem(FURTHER_TESTS);
    dir.copy_from_checkout("tests/fixtures/languages", "programs");
    let run = format!("run p programs/{file}");
    let report = dir.ojudge(&format!("{run} --test spin --time 0.2s --json")).run_report();
    assert_verdict(&report, "TLE");
    dir.edit("p/problem.yaml", "  - {name: spin, input: spin, output: none}\n", "");
    let report = dir.ojudge(&format!("{run} --json -j1")).run_report();
    assert_eq!(column(&report["tests"], "verdict"), "AC AC MLE MLE RTE", "{report:#}");
    dir.ojudge(&format!("{run} --test crash"))
        .assert_exit(1)
        .assert_prints("on purpose")
        .assert_stdout_lacks("solution.");
}

#[test]
fn csharp_gets_the_right_verdicts() {
    assert_secondary_language_works("mcs", "a.cs", 32);
}

#[test]
fn haskell_gets_the_right_verdicts() {
    assert_secondary_language_works("ghc", "a.hs", 16);
}

#[test]
fn pascal_gets_the_right_verdicts() {
    assert_secondary_language_works("fpc", "a.pas", 16);
}

#[test]
fn php_gets_the_right_verdicts() {
    assert_secondary_language_works("php", "a.php", 32);
}

#[test]
fn ruby_gets_the_right_verdicts() {
    assert_secondary_language_works("ruby", "a.rb", 32);
}

#[test]
fn typescript_gets_the_right_verdicts() {
    assert_secondary_language_works("tsc", "a.ts", 128);
}

#[test]
fn a_garbage_collected_program_is_not_failed_for_its_garbage() {
    needs!("javac", "node");
    let dir = TestDir::with_problem(&format!("limits: {{time: 30s, memory: 160}}\n{SUM_PROBLEM}"));
    // Each block lives long enough to be moved to the old part of the heap.
    let java = "class A {
        static int deep(int n) { return n == 0 ? 0 : deep(n - 1) + 1; }
        public static void main(String[] x) {
            deep(1000000);
            byte[][] kept = new byte[30000][];
            for (int i = 0; i < 600000; i++) kept[i % 30000] = new byte[1000];
            System.out.println(3);
        }
    }";
    assert_verdict(&dir.judge("a.java", java), "AC");
    let javascript = "for (let i = 0; i < 20; i++) { const a = new Array(8e6).fill(0); a[i] = a[0]; } console.log(3)";
    dir.write("a.js", javascript);
    dir.ojudge("run p a.js --memory 256").assert_exit(0);
    // The runtimes alone exceed these limits, so no smaller heap can help.
    for arguments in ["a.js --memory 32", "a.java --memory 16"] {
        assert_verdict(&dir.ojudge(&format!("run p {arguments} --json")).run_report(), "MLE");
    }
}

#[test]
fn kotlin_needs_a_main_function_which_may_be_in_a_companion_object() {
    needs!("kotlinc");
    let dir = TestDir::with_problem(SUM_PROBLEM);
    let source =
        "class A { companion object { @JvmStatic fun main(x: Array<String>) { println(3) } } }";
    assert_verdict(&dir.judge("a.kt", source), "AC");
    assert_verdict(&dir.judge("b.kt", "fun f() {}"), "CE");
}

#[test]
fn go_outside_the_main_package_is_a_compile_error() {
    needs!("go");
    let dir = TestDir::with_problem(SUM_PROBLEM);
    assert_verdict(&dir.judge("a.go", "package solution\nfunc main() {}"), "CE");
}

#[test]
fn a_java_file_need_not_have_the_name_of_its_class_and_is_left_untouched() {
    needs!("javac");
    let dir = TestDir::with_problem(SUM_PROBLEM);
    let source =
        "public class Foo { public static void main(String[] a) { System.out.println(3); } }";
    assert_verdict(&dir.judge("a.java", source), "AC");
    dir.ojudge("run p a.java").assert_exit(0);
    assert_eq!(dir.read("a.java"), source);
    assert!(!dir.path("Foo.java").exists());
}

#[test]
fn java_without_a_main_method_is_a_compile_error() {
    needs!("javac");
    let dir = TestDir::with_problem(SUM_PROBLEM);
    assert_verdict(&dir.judge("a.java", "class A { long big = 1L << 40; }"), "CE");
}

#[test]
fn a_java_source_may_be_in_latin_1() {
    needs!("javac");
    let dir = TestDir::with_problem(SUM_PROBLEM);
    dir.write(
        "a.java",
        b"// Jos\xe9\nclass A { public static void main(String[] x) { System.out.println(3); } }",
    );
    dir.ojudge("run p a.java").assert_exit(0);
}

#[test]
fn a_failed_allocation_in_cpp_exceeds_the_memory_limit() {
    needs!("g++");
    let source = "#include <vector>\nint main(int n, char **) { return std::vector<char>(n * (1L << 50))[n]; }";
    assert_verdict(&TestDir::with_problem(SUM_PROBLEM).judge("a.cpp", source), "MLE");
}

#[test]
fn a_failed_allocation_in_a_python_command_exceeds_the_memory_limit() {
    needs!("python3");
    let dir = TestDir::with_problem(SUM_PROBLEM);
    dir.write("a.py", "[0] * 2**50");
    dir.ojudge("run p -- python3 a.py").assert_exit(1).assert_prints("MLE");
}

#[test]
fn a_crash_that_only_mentions_a_memory_error_is_a_runtime_error() {
    needs!("python3");
    let source = "import sys; print('no MemoryError yet', file=sys.stderr); 1 / 0";
    assert_verdict(&TestDir::with_problem(SUM_PROBLEM).judge("a.py", source), "RTE");
}

#[test]
fn an_executable_with_the_address_sanitizer_runs_and_its_report_is_shown() {
    needs_both_levels!();
    let dir = TestDir::with_problem("tests: [{input: 0, output: 3}, {input: 8, output: 3}]");
    let body = "volatile char *p = malloc(8); p[getchar() - '0'] = 1; puts(\"3\");";
    dir.compile_c("a", &c_program("", body), &["-fsanitize=address"]);
    for host in BOTH_LEVELS {
        dir.ojudge(&format!("run p a --sandbox {}", host.level))
            .assert_exit(1)
            .assert_prints("RTE test 2")
            .assert_prints("1 of 2")
            .assert_prints("heap-buffer-overflow");
    }
}

#[test]
fn eight_parallel_runs_can_import_numpy() {
    needs_both_levels!();
    let tests = "{input: x, output: 3},".repeat(8);
    let mut dir = TestDir::with_problem(&format!("limits: {{time: 10s}}\ntests: [{tests}]"));
    dir.set_env("PATH", "/usr/bin:/bin");
    if dir.shell("python3 -c 'import numpy'").exit_code() != Some(0) {
        report_skip("the system's Python has no numpy");
        return;
    }
    dir.write("a.py", "import numpy\nprint(int(numpy.ones(3) @ numpy.ones(3)))");
    for host in BOTH_LEVELS {
        dir.ojudge(&format!("run p a.py -j8 --sandbox {}", host.level)).assert_exit(0);
    }
}
