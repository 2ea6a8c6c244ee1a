//! The reference solvers of the bundled problems, and the checker of `queens-coverage`. They do no
//! I/O except through the readers and the writer that they are given.

mod all_queens;
mod checker_challenge;
pub mod coverage;
mod error;
mod fixed_queen;
mod maze;
mod numbers;
mod queens;

use std::io::{BufRead, Write};

pub use error::SolveError;
use numbers::NumberReader;

/// A reference solver. A problem file refers to one as `builtin:ID`.
#[derive(Debug)]
pub struct Solver {
    pub id: &'static str,
    solve: fn(&mut NumberReader, &mut dyn Write) -> Result<(), SolveError>,
}

impl Solver {
    pub fn find(id: &str) -> Option<&'static Solver> {
        SOLVERS.iter().find(|solver| solver.id == id)
    }

    /// Reads one input and writes its answer. An input outside the constraints is an error.
    pub fn solve(&self, input: &mut dyn BufRead, output: &mut dyn Write) -> Result<(), SolveError> {
        (self.solve)(&mut NumberReader::new(input), output)
    }
}

pub static SOLVERS: [Solver; 5] = [
    Solver { id: "all-queens", solve: all_queens::solve },
    Solver { id: "checker-challenge", solve: checker_challenge::solve },
    Solver { id: "fixed-queen", solve: fixed_queen::solve },
    Solver { id: "maze", solve: maze::solve },
    Solver { id: "queens-coverage", solve: coverage::solve },
];

#[cfg(test)]
mod tests;
