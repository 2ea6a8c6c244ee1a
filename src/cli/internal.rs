//! The hidden subcommands, by which the binary runs parts of itself as child processes.

use std::ffi::OsString;
use std::io::{self, BufWriter, Write};
use std::process::ExitCode;

use crate::program::{SOLVER_COMMAND, SOLVER_REJECTS_INPUT};
use crate::reference::{SolveError, Solver};
use crate::sandbox::{HELPER_COMMAND, helper};

/// These come before any parsing of arguments, which would only slow them and grow them.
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
    let Err(error) =
        solver.solve(&mut io::stdin().lock(), &mut output).and_then(|()| Ok(output.flush()?))
    else {
        return ExitCode::SUCCESS;
    };
    eprintln!("{error}");
    if matches!(error, SolveError::Input(_)) {
        SOLVER_REJECTS_INPUT.into()
    } else {
        ExitCode::FAILURE
    }
}
