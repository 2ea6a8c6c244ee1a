//! How near the reported time and memory are to what a program sees of itself.

use crate::bench::*;

/// Spins for the given milliseconds with the given MiB in use, then prints its own figures.
const SELF_AWARE: &str = r#"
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

pub fn measure(bench: &Bench) {
    bench.write("a.c", SELF_AWARE);
    bench.shell("gcc -O2 -w -static a.c -o program");
    for (ms, mib) in [(0, 0), (50, 10), (500, 200)] {
        bench.write("p/problem.yaml", format!("tests: [{{input: {ms} {mib}, output: wrong}}]"));
        let (mut time_gap, mut memory_gap) = (0f64, 0f64);
        for _ in 0..10 {
            let report = bench.report("run p program");
            let printed =
                std::fs::read_to_string(report["saved_output"].as_str().unwrap()).unwrap();
            let own: Vec<f64> =
                printed.split_whitespace().map(|figure| figure.parse().unwrap()).collect();
            let reported = |field: &str| report["tests"][0][field].as_f64().unwrap();
            time_gap = time_gap.max((reported("cpu_ms") - own[0] / 1000.0).abs());
            memory_gap = memory_gap.max((reported("memory_kib") - own[1]).abs() / 1024.0);
        }
        let title = format!("At {ms} ms and {mib} MiB, the worst gap in");
        print_figure(&format!("{title} CPU time"), &format!("{time_gap:.2} ms"), "2% or 2 ms");
        print_figure(&format!("{title} memory"), &format!("{memory_gap:.2} MiB"), "2 MiB");
    }
    bench.write(
        "p/problem.yaml",
        format!("tests:\n{}", "  - {input: 9999 0, output: wrong}\n".repeat(20)),
    );
    for (jobs, cut_off) in [(1, 100.0), (2, 120.0)] {
        let report = bench.report(&format!("run p program --time 100ms -j{jobs}"));
        let latest = report["tests"]
            .as_array()
            .unwrap()
            .iter()
            .map(|test| test["cpu_ms"].as_f64().unwrap())
            .fold(0.0, f64::max);
        print_figure(
            &format!("The latest stop after the cut-off, -j{jobs}"),
            &format!("{:.1} ms", latest - cut_off),
            "20 ms",
        );
    }
}
