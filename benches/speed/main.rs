//! Times the whole `ojudge` process, with the sandbox on, in turns with a baseline.
//!
//! `cargo bench -- WORD` runs only the benchmarks whose names contain the word. `OJUDGE_SANDBOX`
//! chooses the sandbox level, and `OJUDGE_BINARY` names another build to measure.

mod accuracy;
mod bench_dir;
mod grading;
mod graphs;
mod interaction;
mod judging;
mod large_inputs;
mod programs;
mod runtimes;
#[cfg(feature = "server")]
mod server;
mod stress;
mod timing;
mod verifying;
mod watching;

use bench_dir::BenchDir;

/// A benchmark's name, and the function that runs it in an empty folder.
type Benchmark = (&'static str, fn(&BenchDir));

const BENCHMARKS: &[Benchmark] = &[
    ("tiny", judging::tiny_tests),
    ("large", judging::large_outputs),
    ("unordered", large_inputs::unordered_lines),
    ("validate", large_inputs::validation),
    ("graph", graphs::drawing_and_validating),
    ("interrupt", large_inputs::interruption),
    ("chains", large_inputs::long_chains),
    ("resume", large_inputs::resumed_generation),
    ("incremental", verifying::unchanged_problems),
    ("single", judging::single_test),
    ("compile", judging::compilation),
    ("watch", watching::from_save_to_verdict),
    ("java", runtimes::java),
    ("python", runtimes::python),
    ("stress", stress::inputs_per_second),
    ("interactive", interaction::round_trips),
    ("grade", grading::against_a_shell_loop),
    ("class", grading::scaling_with_class_size),
    ("earlier", judging::against_an_earlier_build),
    #[cfg(feature = "server")]
    ("server-latency", server::judging::latency),
    #[cfg(feature = "server")]
    ("server-throughput", server::judging::throughput),
    #[cfg(feature = "server")]
    ("server-rejudge", server::judging::behind_a_rejudge),
    #[cfg(feature = "server")]
    ("server-workers", server::workers::scaling),
    #[cfg(feature = "server")]
    ("server-queue", server::workers::empty_jobs),
    #[cfg(feature = "server")]
    ("server-stored", server::large_database::submitting_and_listing),
    #[cfg(feature = "server")]
    ("server-pages", server::pages::under_load),
    #[cfg(feature = "server")]
    ("server-scoreboard", server::scoreboard::serving_and_updating),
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
