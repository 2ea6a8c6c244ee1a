//! The cost of `stress`.

use crate::bench_dir::BenchDir;
use crate::programs::build_sum_programs;
use crate::timing::compare;

/// Measures how many inputs `stress` tries in a second, against only running both programs.
pub fn inputs_per_second(dir: &BenchDir) {
    build_sum_programs(dir);
    let arguments = "stress sum.cpp --reference sum.cpp --input-format 'a:1..1e9 b:1..1e9' --runs 500 --seed 1 -j1";
    // A rate is the inverse of a time, so the baseline goes first to give the ratio of the rates.
    compare(
        "Comparisons a second in stress, against a bare loop",
        "at least 0.6x",
        5,
        || dir.bare_loop("dynamic-c++", "in", 2 * 500),
        || dir.ojudge(arguments),
    );
}
