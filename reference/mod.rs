//! The built-in solvers and the coverage checker. They do no I/O beyond the readers and the
//! writer that they are given.

mod all_queens;
mod checker_challenge;
pub mod coverage;
mod fixed_queen;
mod maze;
mod numbers;
mod queens;

use std::io::{self, BufRead, Write};

use numbers::Numbers;

#[derive(Debug, thiserror::Error)]
pub enum SolveError {
    #[error("invalid input: {0}")]
    Input(String),
    #[error(transparent)]
    Io(#[from] io::Error),
}

/// A reference solver, named `builtin:ID` in a problem file.
#[derive(Debug)]
pub struct Solver {
    pub id: &'static str,
    solve: fn(&mut Numbers, &mut dyn Write) -> Result<(), SolveError>,
}

impl Solver {
    pub fn find(id: &str) -> Option<&'static Solver> {
        SOLVERS.iter().find(|solver| solver.id == id)
    }

    pub fn solve(&self, input: &mut dyn BufRead, output: &mut dyn Write) -> Result<(), SolveError> {
        (self.solve)(&mut Numbers::new(input), output)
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
