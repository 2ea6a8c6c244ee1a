//! Times the whole `ojudge` process, sandbox on, interleaved with a baseline in the same run.
//!
//! `cargo bench -- WORD` runs only the groups whose names contain the word. `OJUDGE_SANDBOX`
//! chooses the level.

mod accuracy;
mod bench;
mod grading;
mod judging;
mod workbench;

use bench::Bench;

type Group = (&'static str, fn(&Bench));

const GROUPS: &[Group] = &[
    ("tiny", judging::tiny_tests),
    ("large", judging::large_outputs),
    ("single", judging::single_test),
    ("compile", judging::compilation),
    ("stress", workbench::stress),
    ("interactive", workbench::interaction),
    ("grade", grading::against_a_shell),
    ("class", grading::ten_times_the_class),
    ("accuracy", accuracy::measure),
];

fn main() {
    let words: Vec<String> =
        std::env::args().skip(1).filter(|word| !word.starts_with('-')).collect();
    for (name, group) in GROUPS {
        if words.is_empty() || words.iter().any(|word| name.contains(word)) {
            group(&Bench::new());
        }
    }
}
