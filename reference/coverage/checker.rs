//! The checker of `queens-coverage`. It accepts any optimal placement, with its queens in any
//! order.

use std::io::{self, BufRead};

use super::board::{Board, BoardCell};
use super::input::CoverageInput;
use crate::reference::error::SolveError;
use crate::reference::numbers::NumberReader;

#[derive(Debug, PartialEq, Eq)]
pub enum CoverageVerdict {
    Optimal,
    WrongAnswer {
        reason: String,
        /// The lines of a drawing of the board. There are none if the output is malformed.
        picture: Vec<String>,
    },
    /// The fault is in the input or in the stored answer, and not in the output.
    JudgeError(String),
}

/// What a solution has printed.
struct PrintedPlacement {
    /// The number of cells that the solution says its queens protect.
    claimed: usize,
    queens: Vec<BoardCell>,
}

/// Checks an output. Only the first number of `answer` is used, which is the optimal number of
/// protected cells.
pub fn check(
    input: &mut dyn BufRead,
    output: &mut dyn BufRead,
    answer: &mut dyn BufRead,
) -> io::Result<CoverageVerdict> {
    let input = match CoverageInput::read(&mut NumberReader::new(input)) {
        Ok(input) => input,
        Err(SolveError::Input(reason)) => {
            return Ok(CoverageVerdict::JudgeError(format!("the input is invalid: {reason}")));
        }
        Err(SolveError::Io(error)) => return Err(error),
    };
    let optimum = match NumberReader::new(answer).read("the maximum", 1..=input.size * input.size) {
        Ok(optimum) => optimum,
        Err(SolveError::Input(reason)) => {
            return Ok(CoverageVerdict::JudgeError(format!("the answer is invalid: {reason}")));
        }
        Err(SolveError::Io(error)) => return Err(error),
    };
    match read_placement(&mut NumberReader::new(output), input) {
        Ok(placement) => Ok(judge_placement(&placement, input.size, optimum)),
        Err(SolveError::Input(reason)) => {
            Ok(CoverageVerdict::WrongAnswer { reason, picture: Vec::new() })
        }
        Err(SolveError::Io(error)) => Err(error),
    }
}

fn read_placement(
    output: &mut NumberReader,
    input: CoverageInput,
) -> Result<PrintedPlacement, SolveError> {
    let CoverageInput { size, queen_count } = input;
    let claimed = output.read("the number of protected cells", 0..=size * size)?;
    let mut queens = Vec::new();
    for number in 1..=queen_count {
        let row = output.read(&format!("the row of queen {number}"), 1..=size)?;
        let column = output.read(&format!("the column of queen {number}"), 1..=size)?;
        let cell = (row - 1, column - 1);
        if let Some(earlier) = queens.iter().position(|&queen| queen == cell) {
            return Err(SolveError::Input(format!(
                "queens {} and {number} are both on row {row}, column {column}",
                earlier + 1
            )));
        }
        queens.push(cell);
    }
    output.expect_end()?;
    Ok(PrintedPlacement { claimed, queens })
}

fn judge_placement(placement: &PrintedPlacement, size: usize, optimum: usize) -> CoverageVerdict {
    let board = Board { size, queens: &placement.queens };
    let protected = board.count_protected();
    let claimed = placement.claimed;
    if protected > optimum {
        return CoverageVerdict::JudgeError(format!(
            "the jury is wrong: these queens protect {protected} cells, and the answer says that \
             {optimum} is the maximum"
        ));
    }
    let reason = if protected != claimed {
        format!("the output claims {claimed} cells, but its queens protect {protected}")
    } else if protected < optimum {
        format!("the queens protect {protected} cells, but {optimum} are possible")
    } else {
        return CoverageVerdict::Optimal;
    };
    CoverageVerdict::WrongAnswer { reason, picture: draw_board(&board) }
}

/// Returns a line of text for each row of the board, with a legend beside the first.
fn draw_board(board: &Board) -> Vec<String> {
    let mut picture = Vec::new();
    for row in 0..board.size {
        let symbols: Vec<&str> =
            (0..board.size).map(|column| cell_symbol(board, (row, column))).collect();
        picture.push(symbols.join(" "));
    }
    picture[0].push_str("    Q queen, x unprotected");
    picture
}

fn cell_symbol(board: &Board, cell: BoardCell) -> &'static str {
    if board.queens.contains(&cell) {
        "Q"
    } else if board.is_protected(cell) {
        "."
    } else {
        "x"
    }
}
