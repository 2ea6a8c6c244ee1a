//! The hidden subcommands, with which the binary runs parts of itself as child processes.

use std::ffi::OsString;
use std::io::{self, BufWriter, Write};
use std::process::ExitCode;

use crate::program::{SOLVER_COMMAND, SOLVER_REJECTS_INPUT};
use crate::reference::{SolveError, Solver};
use crate::sandbox::{HELPER_COMMAND, helper};

/// Runs a hidden subcommand, or returns `None` if `words` is not one. This comes before the usual
/// parsing of arguments, which would make these processes slower to start and larger.
pub fn dispatch(words: &[OsString]) -> Option<ExitCode> {
    match words {
        [_, command] if command == HELPER_COMMAND => {
            Some(helper::serve().map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS))
        }
        [_, command, id] if command == SOLVER_COMMAND => Some(solve(Solver::find(id.to_str()?)?)),
        _ => None,
    }
}

fn solve(solver: &Solver) -> ExitCode {
    let mut output = BufWriter::new(io::stdout().lock());
    let solved = solver.solve(&mut io::stdin().lock(), &mut output);
    let Err(error) = solved.and_then(|()| Ok(output.flush()?)) else { return ExitCode::SUCCESS };
    eprintln!("{error}");
    match error {
        SolveError::Input(_) => SOLVER_REJECTS_INPUT.into(),
        _ => ExitCode::FAILURE,
    }
}
