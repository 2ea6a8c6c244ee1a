//! How close the reported time and memory are to what a program measures of itself.

use crate::bench_dir::BenchDir;
use crate::timing::print_result;

/// Reads a time in milliseconds and a size in MiB, and uses that much CPU time and memory. It then
/// prints its own CPU time in microseconds, and its own peak memory in KiB.
const MEASURES_ITSELF: &str = r#"
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
int main() {
    long ms, mib;
    scanf("%ld %ld", &ms, &mib);
    volatile char *block = malloc((mib << 20) + 1);
    for (long at = 0; at < mib << 20; at += 4096) block[at] = 1;
    while (clock() < ms * 1000) for (volatile int i = 0; i < 10000; i++);
    char status[4096] = "";
    fread(status, 1, sizeof status - 1, fopen("/proc/self/status", "r"));
    printf("%ld %ld\n", (long)clock(), atol(strstr(status, "VmHWM:") + 6));
}
"#;

pub fn measure(dir: &BenchDir) {
    dir.write("a.c", MEASURES_ITSELF);
    dir.shell("gcc -O2 -w -static a.c -o program");
    for (ms, mib) in [(0, 0), (50, 10), (500, 200)] {
        measure_gaps(dir, ms, mib);
    }
    measure_delay_of_stopping(dir);
}

/// Prints the largest gap in ten runs between ojudge's figures and the program's own.
fn measure_gaps(dir: &BenchDir, ms: u32, mib: u32) {
    // The answer is wrong on purpose, because only a rejected output is saved.
    dir.write("p/problem.yaml", format!("tests: [{{input: {ms} {mib}, output: wrong}}]"));
    let mut time_gap_ms: f64 = 0.0;
    let mut memory_gap_mib: f64 = 0.0;
    for _ in 0..10 {
        let report = dir.ojudge_rejection("run p program");
        let output = std::fs::read_to_string(report["saved_output"].as_str().unwrap()).unwrap();
        let (own_us, own_kib) = output.trim().split_once(' ').unwrap();
        let own_ms = own_us.parse::<f64>().unwrap() / 1000.0;
        let own_kib = own_kib.parse::<f64>().unwrap();
        let reported_ms = report["tests"][0]["cpu_ms"].as_f64().unwrap();
        let reported_kib = report["tests"][0]["memory_kib"].as_f64().unwrap();
        time_gap_ms = time_gap_ms.max((reported_ms - own_ms).abs());
        memory_gap_mib = memory_gap_mib.max((reported_kib - own_kib).abs() / 1024.0);
    }
    let title = format!("At {ms} ms and {mib} MiB, the worst gap in");
    print_result(&format!("{title} CPU time"), &format!("{time_gap_ms:.2} ms"), "2% or 2 ms");
    print_result(&format!("{title} memory"), &format!("{memory_gap_mib:.2} MiB"), "2 MiB");
}

/// Prints how far past its cut-off a program that is too slow runs, at worst, in 20 tests.
fn measure_delay_of_stopping(dir: &BenchDir) {
    let tests = "  - {input: 9999 0, output: wrong}\n".repeat(20);
    dir.write("p/problem.yaml", format!("tests:\n{tests}"));
    // Beside other jobs, a program may run to 1.2 times the limit.
    for (jobs, cut_off_ms) in [(1, 100.0), (2, 120.0)] {
        let report = dir.ojudge_rejection(&format!("run p program --time 100ms -j{jobs}"));
        let mut longest_ms: f64 = 0.0;
        for test in report["tests"].as_array().unwrap() {
            longest_ms = longest_ms.max(test["cpu_ms"].as_f64().unwrap());
        }
        print_result(
            &format!("The latest stop after the cut-off, -j{jobs}"),
            &format!("{:.1} ms", longest_ms - cut_off_ms),
            "20 ms",
        );
    }
}
