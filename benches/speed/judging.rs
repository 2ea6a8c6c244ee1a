//! The cost of judging, against the least work that could replace it.

use crate::bench_dir::{BenchDir, run_successfully};
use crate::programs::{TYPICAL_CPP, build_sum_programs, write_sum_problem};
use crate::timing::{compare, print_result};

/// Prints about 50 MB of numbers, as fast as a contestant's own output routine would. The input
/// says how many go on a line. With an argument, each line ends in a blank.
const PRINTER: &str = r#"
#include <stdio.h>
#include <unistd.h>
static char buffer[1 << 16];
int main(int argc, char **argv) {
    int per_line, used = 0;
    unsigned state = 1;
    scanf("%d", &per_line);
    for (int i = 1; i <= 5000000; i++) {
        state = state * 1664525 + 1013904223;
        char digits[10];
        int length = 0;
        for (unsigned rest = state % 1000000000; rest || !length; rest /= 10) digits[length++] = '0' + rest % 10;
        while (length) buffer[used++] = digits[--length];
        if (i % per_line || argc > 1) buffer[used++] = ' ';
        if (i % per_line == 0) buffer[used++] = '\n';
        if (used > sizeof buffer - 16) write(1, buffer, used), used = 0;
    }
    write(1, buffer, used);
}
"#;

/// Measures the overhead for each test, and how it scales with jobs and with the number of tests.
pub fn tiny_tests(dir: &BenchDir) {
    build_sum_programs(dir);
    write_sum_problem(dir, "thousand", 1000);
    write_sum_problem(dir, "more", 10_000);
    for program in ["static-c", "dynamic-c++"] {
        let judge = |jobs: usize| dir.ojudge(&format!("run thousand {program} -j{jobs}"));
        let title = format!("1,000 tiny tests, {program}");
        compare(
            &format!("{title}, against a bare loop"),
            "at most 1.25x",
            9,
            || judge(1),
            || dir.bare_loop(program, "in", 1000),
        );
        compare(&format!("{title}, -j1 against -j2"), "at least 1.6x", 9, || judge(1), || judge(2));
    }
    let judge = |problem: &str| dir.ojudge(&format!("run {problem} static-c -j1"));
    compare("10,000 tests against 1,000", "at most 11x", 3, || judge("more"), || judge("thousand"));
}

/// Measures the time and the memory that it takes to compare large outputs by tokens.
pub fn large_outputs(dir: &BenchDir) {
    dir.write("printer.c", PRINTER);
    dir.shell("gcc -O2 -w printer.c -o printer");
    let tests = "  - {input_file: in, output_file: answer}\n".repeat(5);
    dir.write("p/problem.yaml", format!("tests:\n{tests}"));
    // The trailing blanks keep the output from being equal to the answer byte for byte.
    let arguments = "run p -j1 -- ./printer blanks";
    for per_line in [1, 10] {
        dir.write("p/in", per_line.to_string());
        dir.shell("./printer <p/in >p/answer");
        compare(
            &format!("5 outputs of 50 MB, {per_line} to a line, against cmp"),
            "at most 1.15x",
            7,
            || dir.ojudge(arguments),
            || dir.shell("for test in 1 2 3 4 5; do ./printer <p/in | cmp - p/answer; done"),
        );
    }
    let peak_mib = dir.ojudge_peak_mib(arguments);
    print_result("The judge's memory for those", &format!("{peak_mib:.1} MiB"), "under 32 MiB");
}

/// Measures the cost of starting ojudge, with a problem that has one test.
pub fn single_test(dir: &BenchDir) {
    build_sum_programs(dir);
    write_sum_problem(dir, "p", 1);
    for (title, submission, program) in [
        ("a static executable", "static-c", "static-c"),
        ("a dynamic executable", "dynamic-c++", "dynamic-c++"),
        ("a cached build", "sum.cpp", "dynamic-c++"),
    ] {
        let judge = || dir.ojudge(&format!("run p {submission}"));
        let shell = || dir.shell(&format!("./{program} <in | cmp - answer"));
        compare(&format!("One test, {title}, against a shell"), "at most 3x", 201, judge, shell);
    }
}

/// Measures how much the precompiled header speeds up judging a new C++ source.
pub fn compilation(dir: &BenchDir) {
    write_sum_problem(dir, "p", 1);
    let mut version = 0;
    let mut judge_a_new_version = || {
        dir.write("a.cpp", format!("{TYPICAL_CPP}// {version}\n"));
        version += 1;
        dir.ojudge("run p a.cpp");
    };
    // The header is precompiled at its fourth use.
    for _ in 0..4 {
        judge_a_new_version();
    }
    compare(
        "C++ with <bits/stdc++.h>, against g++ -O2",
        "at most 0.45x",
        7,
        judge_a_new_version,
        || dir.shell("g++ -O2 a.cpp"),
    );
}

/// Compares `run` with that of the build that `OJUDGE_EARLIER_BINARY` names, if it names one.
pub fn against_an_earlier_build(dir: &BenchDir) {
    let Some(earlier) = std::env::var_os("OJUDGE_EARLIER_BINARY") else { return };
    build_sum_programs(dir);
    for (tests, rounds) in [(1, 1001), (1000, 21)] {
        write_sum_problem(dir, "p", tests);
        let arguments = "run p static-c -j1";
        let title = format!("{tests} tests, against the earlier build");
        let run_earlier = || run_successfully(dir.command(&earlier).args(arguments.split(' ')));
        compare(&title, "at most 1x", rounds, || dir.ojudge(arguments), run_earlier);
    }
}
