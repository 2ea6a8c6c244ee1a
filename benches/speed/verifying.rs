//! The cost of `verify --incremental` when nothing has changed.

use crate::bench_dir::BenchDir;
use crate::programs::{TYPICAL_CPP, build_sum_programs, write_sum_problem};
use crate::timing::{median, print_result, time_in_seconds};

const ROUNDS: usize = 5;

/// Adds up to 200,000 numbers. No solution is too slow, as that would make a full run much longer.
const LARGE_PROBLEM: &str = "reference: sum.cpp
input_format: |
  n:1..2e5
  a[n]:1..1e9
tests:
  - {generate: 'make.py {seed}', count: 30}
solutions:
  - {file: sum.py}
  - {file: without_n.py, expect: WA}
";
const GENERATOR: &str = "import random, sys
random.seed(int(sys.argv[1]))
print(200000)
print(*(random.randint(1, 10**9) for _ in range(200000)))
";

pub fn unchanged_problems(dir: &BenchDir) {
    let example = concat!(env!("CARGO_MANIFEST_DIR"), "/problems/examples/two-teams");
    compare_with_full_run(dir, &shlex::try_quote(example).unwrap(), "two-teams");

    dir.write("large/problem.yaml", LARGE_PROBLEM);
    dir.write("large/make.py", GENERATOR);
    dir.write("large/sum.cpp", TYPICAL_CPP);
    dir.write("large/sum.py", "print(sum(map(int, open(0).read().split())))");
    dir.write("large/without_n.py", "print(sum(map(int, open(0).read().split()[1:])))");
    dir.ojudge("generate large");
    compare_with_full_run(dir, "large", "30 tests of 2 MB");

    build_sum_programs(dir);
    write_sum_problem(dir, "tiny", 1000);
    dir.shell(
        "cp sum.c sum.cpp tiny && echo 'print(sum(map(int, input().split())))' >tiny/sum.py
        printf 'reference: sum.c\\nsolutions: [{file: sum.cpp}, {file: sum.py}]' >>tiny/problem.yaml",
    );
    compare_with_full_run(dir, "tiny", "1,000 tiny tests");
}

/// The builds are in the cache for both kinds of run.
fn compare_with_full_run(dir: &BenchDir, problem: &str, title: &str) {
    let time = |flags: &str| time_in_seconds(|| dir.ojudge(&format!("verify {problem} {flags}")));
    time("");
    let (full, incremental): (Vec<f64>, Vec<f64>) =
        (0..ROUNDS).map(|_| (time(""), time("--incremental"))).unzip();
    let (full_ms, incremental_ms) = (median(full) * 1e3, median(incremental) * 1e3);
    print_result(
        &format!("An unchanged verify --incremental, {title}"),
        &format!("{:.2}%", 100.0 * incremental_ms / full_ms),
        &format!("at most 3% of a full one; {incremental_ms:.1} ms against {full_ms:.1} ms"),
    );
}
