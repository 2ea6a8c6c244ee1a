//! The time from a new source to its verdict, in the languages whose programs are slow to start.

use crate::bench_dir::BenchDir;
use crate::programs::write_sum_problem;
use crate::timing::compare;

const TESTS: usize = 20;

const JAVA_WITH_SCANNER: &str = r#"import java.util.*;
public class Main {
    public static void main(String[] arguments) {
        Scanner in = new Scanner(System.in);
        System.out.println(in.nextLong() + in.nextLong());
    }
}
"#;

const JAVA_WITH_READER: &str = r#"import java.io.*;
public class Main {
    public static void main(String[] arguments) throws IOException {
        String[] words = new BufferedReader(new InputStreamReader(System.in)).readLine().split(" ");
        System.out.println(Long.parseLong(words[0]) + Long.parseLong(words[1]));
    }
}
"#;

pub fn java(dir: &BenchDir) {
    for (reader, source) in [("Scanner", JAVA_WITH_SCANNER), ("BufferedReader", JAVA_WITH_READER)] {
        let title = format!("Java with {reader} on {TESTS} tests, against javac and a loop");
        let baseline = format!("javac Main.java && {}", shell_loop("java Main"));
        compare_fresh_source(dir, &title, "at most 0.8x", "Main.java", source, &baseline);
    }
}

pub fn python(dir: &BenchDir) {
    // The `python3` on PATH may be a version manager's shim, which would slow the baseline down.
    dir.shell("python3 -c 'import sys; print(sys.executable, end=\"\")' >interpreter");
    let interpreter = std::fs::read_to_string(dir.path("interpreter")).unwrap();
    let baseline = shell_loop(&format!("'{interpreter}' sum.py"));
    let source = "print(sum(map(int, input().split())))\n";
    let title = format!("Python on {TESTS} tests, against a loop");
    compare_fresh_source(dir, &title, "at most 1.0x", "sum.py", source, &baseline);
}

/// Returns a script that runs `command` once for each test, and compares nothing.
fn shell_loop(command: &str) -> String {
    format!("for test in {}; do {command} <in >out; done", "x ".repeat(TESTS))
}

/// Each round judges a source that differs from all earlier ones, so that no build is cached.
fn compare_fresh_source(
    dir: &BenchDir,
    title: &str,
    target: &str,
    file: &str,
    source: &str,
    baseline: &str,
) {
    write_sum_problem(dir, "p", TESTS);
    dir.write("in", "0 2\n");
    let mut version = 0;
    let mut judge_a_new_version = || {
        version += 1;
        dir.write(file, format!("{source}{}", "\n".repeat(version)));
        dir.ojudge(&format!("run p {file} -j1"));
    };
    // What a language prepares once for all its builds is not part of the measurement.
    for _ in 0..2 {
        judge_a_new_version();
    }
    compare(title, target, 11, judge_a_new_version, || dir.shell(baseline));
}
