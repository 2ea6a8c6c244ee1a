//! A small mutation fuzzer for the parsers, which `cargo test` runs for a second on each.
//!
//! `OJUDGE_FUZZ_SECONDS` sets how long each target runs, and `OJUDGE_FUZZ_SEED` chooses other
//! mutations. The same seed always gives the same inputs in the same order:
//!
//! ```text
//! OJUDGE_FUZZ_SECONDS=600 cargo test --bin ojudge fuzz_
//! ```

use std::sync::Arc;
use std::thread;
use std::time::{Duration, Instant};

use parking_lot::Mutex;

use crate::input_format::Random;

/// A function under test. It returns whether the input was well formed. Such inputs are mutated
/// further, because they reach more of the code.
pub type Target = fn(&[u8]) -> bool;

const MAX_INPUT_BYTES: usize = 2048;
/// How many well-formed inputs are kept for mutation, beside the seed inputs.
const MAX_KEPT_INPUTS: usize = 500;
/// An input that takes this long counts as a hang. It is generous, to allow for a busy machine.
const HANG_TIME: Duration = Duration::from_secs(20);

/// Pieces that often find the edges of a parser.
const AWKWARD_PIECES: &[&[u8]] = &[
    b"0",
    b"-1",
    b"255",
    b"4294967296",
    b"9223372036854775808",
    b"10000000000000000000000000000000000000",
    b"-170141183460469231731687303715884105728",
    b"\0\0",
    b"\xff\xff",
    b"\x7f\xff\xff\xff",
    b"\n",
    b"\r\n",
    b"\t",
    b"  ",
    "é".as_bytes(),
    "\u{85}".as_bytes(),
    "\u{2028}".as_bytes(),
    "\u{3000}".as_bytes(),
    "\u{feff}".as_bytes(),
    "\u{10ffff}".as_bytes(),
];

/// Calls `target` on each of `seeds`, and then on mutations of them. If a call panics or hangs, the
/// test fails and shows the input. The name of the calling test should start with `fuzz_`.
pub fn fuzz(seeds: &[impl AsRef<[u8]>], target: Target) {
    let seeds = seeds.iter().map(|seed| seed.as_ref().to_vec()).collect();
    let duration = Duration::from_secs(setting("OJUDGE_FUZZ_SECONDS", 1));
    match search(seeds, target, duration, HANG_TIME) {
        Ok(count) => println!("{count} inputs were tried"),
        Err(failure) => panic!("{failure}"),
    }
}

fn setting(variable: &str, default: u64) -> u64 {
    let Ok(text) = std::env::var(variable) else { return default };
    text.parse().unwrap_or_else(|_| panic!("{variable} must be a whole number"))
}

/// Returns how many inputs were tried, or a description of the one that failed.
fn search(
    seeds: Vec<Vec<u8>>,
    target: Target,
    duration: Duration,
    hang_time: Duration,
) -> Result<usize, String> {
    // The target runs on another thread, so that this one can report a hang.
    let current = Arc::new(Mutex::new((Instant::now(), Vec::new())));
    let shared = current.clone();
    let worker = thread::spawn(move || {
        try_inputs(seeds, duration, |input| {
            *shared.lock() = (Instant::now(), input.to_vec());
            target(input)
        })
    });
    let failure = |what| format!("the target {what} on b\"{}\"", current.lock().1.escape_ascii());
    while !worker.is_finished() {
        let started = current.lock().0;
        if started.elapsed() > hang_time {
            return Err(failure("hangs"));
        }
        thread::sleep(Duration::from_millis(20));
    }
    worker.join().map_err(|_| failure("panics"))
}

fn try_inputs(seeds: Vec<Vec<u8>>, duration: Duration, target: impl Fn(&[u8]) -> bool) -> usize {
    let started = Instant::now();
    let random = &mut Random::new(setting("OJUDGE_FUZZ_SEED", 1), 0);
    let mut kept: Vec<Vec<u8>> = seeds.iter().filter(|seed| target(seed)).cloned().collect();
    assert!(!kept.is_empty(), "none of the seed inputs is well formed");
    let mut count = seeds.len();
    while started.elapsed() < duration {
        let parents = if random.one_in(2) { &seeds } else { &kept };
        let mut input = parents[random.below(parents.len())].clone();
        for _ in 0..=random.below(3) {
            let other = &seeds[random.below(seeds.len())];
            mutate(&mut input, other, random);
        }
        input.truncate(MAX_INPUT_BYTES);
        if target(&input) {
            if kept.len() == MAX_KEPT_INPUTS {
                kept.swap_remove(random.below(MAX_KEPT_INPUTS));
            }
            kept.push(input);
        }
        count += 1;
    }
    count
}

/// Makes one random change to `input`, which may copy a piece of `other`.
fn mutate(input: &mut Vec<u8>, other: &[u8], random: &mut Random) {
    let mut short_range = |length: usize| {
        let start = random.below(length + 1);
        start..length.min(start + random.log_uniform(40) as usize)
    };
    let range = short_range(input.len());
    let piece_of_other = &other[short_range(other.len())];
    let replacement = match random.below(8) {
        0 => Vec::new(),
        1 => return input.truncate(range.start),
        2 => input[range.clone()].repeat(2 + random.log_uniform(100) as usize),
        3 => input[range.clone()].iter().map(|byte| byte ^ (1 << random.below(8))).collect(),
        4 => vec![b' ' + random.below(95) as u8],
        5 => AWKWARD_PIECES[random.below(AWKWARD_PIECES.len())].to_vec(),
        6 => piece_of_other.to_vec(),
        _ => [piece_of_other, &input[range.clone()]].concat(),
    };
    input.splice(range, replacement);
}

#[test]
fn a_panic_on_a_mutated_input_is_reported_with_that_input() {
    let target: Target = |input| {
        assert!(input != b"a");
        true
    };
    let failure = search(vec![b"abc".to_vec()], target, HANG_TIME, HANG_TIME);
    assert_eq!(failure.unwrap_err(), "the target panics on b\"a\"");
}

#[test]
fn a_hang_is_reported_with_its_input() {
    let target: Target = |_| {
        loop {
            thread::park();
        }
    };
    let failure = search(vec![b"\n".to_vec()], target, HANG_TIME, Duration::from_millis(500));
    assert_eq!(failure.unwrap_err(), "the target hangs on b\"\\n\"");
}
