//! Checks the stored placements of `queens-coverage`, by finding them again with the search that
//! the reference solver uses for every other input. With `--write`, it replaces the stored table
//! with what it finds.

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

const TABLE_PATH: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/reference/coverage/table.txt");

/// The inputs on which the search takes more than a fifth of the time limit. Each is a board size
/// and a number of queens.
const SLOW_INPUTS: [(usize, usize); 9] =
    [(14, 6), (14, 7), (15, 6), (15, 7), (15, 8), (16, 5), (16, 6), (16, 7), (16, 8)];

/// Searches one input, reports the progress, and returns the input's line of the table.
fn find_table_line(size: usize, queen_count: usize, finished_count: &AtomicUsize) -> String {
    let started = Instant::now();
    let queens = search::optimal_placement(size, queen_count);
    let protected = board::Board { size, queens: &queens }.count_protected();
    let finished = finished_count.fetch_add(1, Ordering::Relaxed) + 1;
    eprintln!(
        "[{finished}/{}] n={size} k={queen_count}: {protected} cells is the maximum ({:.1?})",
        SLOW_INPUTS.len(),
        started.elapsed()
    );
    let cells: String =
        queens.iter().map(|(row, column)| format!("  {} {}", row + 1, column + 1)).collect();
    format!("{size} {queen_count}{cells}\n")
}

/// Searches all the slow inputs, each on its own thread, and returns the text of the table.
fn find_table() -> String {
    let finished_count = &AtomicUsize::new(0);
    thread::scope(|scope| {
        let mut threads = Vec::new();
        for (size, queen_count) in SLOW_INPUTS {
            threads.push(scope.spawn(move || find_table_line(size, queen_count, finished_count)));
        }
        threads.into_iter().map(|thread| thread.join().expect("the search panicked")).collect()
    })
}

fn main() -> io::Result<ExitCode> {
    eprintln!("searching {} inputs", SLOW_INPUTS.len());
    let table = find_table();
    if std::env::args().any(|argument| argument == "--write") {
        fs::write(TABLE_PATH, &table)?;
    }
    if fs::read_to_string(TABLE_PATH)?.lines().eq(table.lines()) {
        println!("the stored table is what the search finds");
        Ok(ExitCode::SUCCESS)
    } else {
        println!("the stored table differs from what the search finds:\n{table}");
        Ok(ExitCode::FAILURE)
    }
}
