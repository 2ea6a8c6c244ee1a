//! Times the whole `ojudge` process, with the sandbox on, in turns with a baseline.
//!
//! `cargo bench -- WORD` runs only the benchmarks whose names contain the word. `OJUDGE_SANDBOX`
//! chooses the sandbox level, and `OJUDGE_BINARY` names another build to measure.

mod accuracy;
mod bench_dir;
mod grading;
mod interaction;
mod judging;
mod programs;
mod runtimes;
mod stress;
mod timing;

use bench_dir::BenchDir;

/// A benchmark's name, and the function that runs it in an empty folder.
type Benchmark = (&'static str, fn(&BenchDir));

const BENCHMARKS: &[Benchmark] = &[
    ("tiny", judging::tiny_tests),
    ("large", judging::large_outputs),
    ("single", judging::single_test),
    ("compile", judging::compilation),
    ("java", runtimes::java),
    ("python", runtimes::python),
    ("stress", stress::inputs_per_second),
    ("interactive", interaction::round_trips),
    ("grade", grading::against_a_shell_loop),
    ("class", grading::scaling_with_class_size),
    ("accuracy", accuracy::measure),
];

fn main() {
    // Cargo passes flags of its own, such as `--bench`.
    let words: Vec<String> =
        std::env::args().skip(1).filter(|word| !word.starts_with('-')).collect();
    for (name, benchmark) in BENCHMARKS {
        if words.is_empty() || words.iter().any(|word| name.contains(word)) {
            benchmark(&BenchDir::new());
        }
    }
}
