//! Proves the stored placements of `queens-coverage` again, from nothing, with the search that
//! the reference runs on every other input. `--write` stores what it finds.

#[path = "../reference/coverage/board.rs"]
mod board;
#[path = "../reference/coverage/grid.rs"]
mod grid;
#[path = "../reference/coverage/search.rs"]
mod search;

use std::process::ExitCode;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Instant;
use std::{fs, io, thread};

const TABLE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/reference/coverage/table.txt");

/// The inputs that take more than a fifth of the time limit.
const SLOW_INPUTS: [(usize, usize); 9] =
    [(14, 6), (14, 7), (15, 6), (15, 7), (15, 8), (16, 5), (16, 6), (16, 7), (16, 8)];

fn prove((size, count): (usize, usize), finished: &AtomicUsize) -> String {
    let started = Instant::now();
    let queens = search::optimal_placement(size, count);
    eprintln!(
        "[{}/{}] n={size} k={count}: {} cells is the maximum ({:.1?})",
        finished.fetch_add(1, Ordering::Relaxed) + 1,
        SLOW_INPUTS.len(),
        board::Board { size, queens: &queens }.protected(),
        started.elapsed()
    );
    let cells: String =
        queens.iter().map(|(row, column)| format!("  {} {}", row + 1, column + 1)).collect();
    format!("{size} {count}{cells}\n")
}

fn main() -> io::Result<ExitCode> {
    let finished = &AtomicUsize::new(0);
    eprintln!("searching {} inputs", SLOW_INPUTS.len());
    let table: String = thread::scope(|scope| {
        let proofs = SLOW_INPUTS.map(|input| scope.spawn(move || prove(input, finished)));
        proofs.into_iter().map(|proof| proof.join().expect("the search panicked")).collect()
    });
    if std::env::args().any(|argument| argument == "--write") {
        fs::write(TABLE, &table)?;
    }
    if fs::read_to_string(TABLE)?.lines().eq(table.lines()) {
        println!("the stored table is what the search finds");
        Ok(ExitCode::SUCCESS)
    } else {
        println!("the stored table differs from what the search finds:\n{table}");
        Ok(ExitCode::FAILURE)
    }
}
