//! The cost of judging, against doing the least that could replace it.

use std::cell::Cell;
use std::process::Stdio;
use std::time::Duration;

use crate::bench::*;

/// Prints about 50 MB of numbers as fast as a contestant's hand-written output would. With an
/// argument, each line ends in a blank.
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

pub const TYPICAL_CPP: &str = r#"#include <bits/stdc++.h>
using namespace std;
int main() {
    vector<long> values;
    for (long value; cin >> value;) values.push_back(value);
    sort(values.begin(), values.end());
    map<long, int> counts;
    for (long value : values) counts[value]++;
    long sum = 0;
    for (auto [value, count] : counts) sum += value * count;
    cout << sum << endl;
}
"#;

pub fn sum_problem(bench: &Bench, name: &str, tests: usize) {
    let tests: String =
        (0..tests).map(|a| format!("  - {{input: {a} 2, output: {}}}\n", a + 2)).collect();
    bench.write(&format!("{name}/problem.yaml"), format!("tests:\n{tests}"));
}

pub fn sum_programs(bench: &Bench) {
    for (name, content) in
        [("sum.c", SUM_C), ("sum.cpp", SUM_CPP), ("in", "0 2\n"), ("answer", "2\n")]
    {
        bench.write(name, content);
    }
    bench.shell("gcc -O2 -w -static sum.c -o static-c && g++ -O2 sum.cpp -o dynamic-c++");
}

pub fn tiny_tests(bench: &Bench) {
    sum_programs(bench);
    sum_problem(bench, "thousand", 1000);
    sum_problem(bench, "more", 10_000);
    for program in ["static-c", "dynamic-c++"] {
        let judge = |jobs: usize| bench.ojudge(&format!("run thousand {program} -j{jobs}"));
        let title = format!("1,000 tiny tests, {program}");
        compare(
            &format!("{title}, against a bare loop"),
            "at most 1.5x",
            9,
            || judge(1),
            || bench.bare_loop(program, "in", 1000),
        );
        compare(&format!("{title}, -j1 against -j2"), "at least 1.6x", 9, || judge(1), || judge(2));
    }
    let judge = |problem: &str| bench.ojudge(&format!("run {problem} static-c -j1"));
    compare("10,000 tests against 1,000", "at most 11x", 3, || judge("more"), || judge("thousand"));
}

pub fn large_outputs(bench: &Bench) {
    bench.write("printer.c", PRINTER);
    bench.shell("gcc -O2 -w printer.c -o printer");
    bench.write(
        "p/problem.yaml",
        format!("tests:\n{}", "  - {input_file: in, output_file: answer}\n".repeat(5)),
    );
    let line = "run p -j1 -- ./printer blanks";
    for per_line in [1, 10] {
        bench.write("p/in", per_line.to_string());
        bench.shell("./printer <p/in >p/answer");
        let piped =
            || bench.shell("for test in 1 2 3 4 5; do ./printer <p/in | cmp - p/answer; done");
        compare(
            &format!("5 outputs of 50 MB, {per_line} to a line, against cmp"),
            "at most 1.5x",
            7,
            || bench.ojudge(line),
            piped,
        );
    }
    print_figure(
        "The judge's memory for those",
        &format!("{:.1} MiB", peak_mib(bench, line)),
        "under 32 MiB",
    );
}

/// The high-water mark of the judge's own process, when last seen.
pub fn peak_mib(bench: &Bench, line: &str) -> f64 {
    let mut judge = bench.ojudge_command(line).stdout(Stdio::null()).spawn().unwrap();
    let mut peak: f64 = 0.0;
    while judge.try_wait().unwrap().is_none() {
        let status =
            std::fs::read_to_string(format!("/proc/{}/status", judge.id())).unwrap_or_default();
        let kib = status.lines().find_map(|line| {
            line.strip_prefix("VmHWM:")?.trim_end_matches("kB").trim().parse().ok()
        });
        peak = peak.max(kib.unwrap_or(0.0) / 1024.0);
        std::thread::sleep(Duration::from_millis(2));
    }
    peak
}

pub fn single_test(bench: &Bench) {
    sum_programs(bench);
    sum_problem(bench, "p", 1);
    for (title, submission, program) in [
        ("a static executable", "static-c", "static-c"),
        ("a dynamic executable", "dynamic-c++", "dynamic-c++"),
        ("a cached build", "sum.cpp", "dynamic-c++"),
    ] {
        let judge = || bench.ojudge(&format!("run p {submission}"));
        let shell = || bench.shell(&format!("./{program} <in | cmp - answer"));
        compare(&format!("One test, {title}, against a shell"), "at most 3x", 201, judge, shell);
    }
}

pub fn compilation(bench: &Bench) {
    sum_problem(bench, "p", 1);
    let edition = Cell::new(0);
    let judge = || {
        bench.write("a.cpp", format!("{TYPICAL_CPP}// {}\n", edition.replace(edition.get() + 1)));
        bench.ojudge("run p a.cpp");
    };
    // The header is precompiled at its fourth use.
    (0..4).for_each(|_| judge());
    compare("C++ with <bits/stdc++.h>, against g++ -O2", "at most 0.45x", 7, judge, || {
        bench.shell("g++ -O2 a.cpp")
    });
}
