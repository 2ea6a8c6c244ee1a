//! Accepts any optimal placement, in any order.

use std::io::{self, BufRead};

use super::board::{Board, Cell};
use super::{Numbers, SolveError, read_input};

#[derive(Debug, PartialEq, Eq)]
pub enum Finding {
    Optimal,
    Wrong {
        reason: String,
        picture: Vec<String>,
    },
    /// The input or the stored answer is at fault, not the output.
    JuryWrong(String),
}

pub fn check(
    input: &mut dyn BufRead,
    output: &mut dyn BufRead,
    answer: &mut dyn BufRead,
) -> io::Result<Finding> {
    let (size, count) = match invalid(read_input(&mut Numbers::new(input)))? {
        Ok(problem) => problem,
        Err(reason) => return Ok(Finding::JuryWrong(format!("the input is invalid: {reason}"))),
    };
    let optimum = match invalid(Numbers::new(answer).read("the maximum", 1..=size * size))? {
        Ok(optimum) => optimum,
        Err(reason) => return Ok(Finding::JuryWrong(format!("the answer is invalid: {reason}"))),
    };
    let (claim, queens) = match invalid(read_placement(&mut Numbers::new(output), size, count))? {
        Ok(placement) => placement,
        Err(reason) => return Ok(Finding::Wrong { reason, picture: Vec::new() }),
    };
    let board = Board { size, queens: &queens };
    let protected = board.protected();
    let wrong = |reason| Finding::Wrong { reason, picture: draw(&board) };
    Ok(if protected > optimum {
        Finding::JuryWrong(format!(
            "the jury is wrong: these queens protect {protected} cells, and the answer says that \
             {optimum} is the maximum"
        ))
    } else if protected != claim {
        wrong(format!("the output claims {claim} cells, but its queens protect {protected}"))
    } else if protected < optimum {
        wrong(format!("the queens protect {protected} cells, but {optimum} are possible"))
    } else {
        Finding::Optimal
    })
}

/// Separates text that is invalid from text that could not be read.
fn invalid<T>(result: Result<T, SolveError>) -> io::Result<Result<T, String>> {
    match result {
        Ok(value) => Ok(Ok(value)),
        Err(SolveError::Input(reason)) => Ok(Err(reason)),
        Err(SolveError::Io(error)) => Err(error),
    }
}

fn read_placement(
    output: &mut Numbers,
    size: usize,
    count: usize,
) -> Result<(usize, Vec<Cell>), SolveError> {
    let claim = output.read("the number of protected cells", 0..=size * size)?;
    let mut queens = Vec::new();
    for number in 1..=count {
        let row = output.read(&format!("the row of queen {number}"), 1..=size)?;
        let column = output.read(&format!("the column of queen {number}"), 1..=size)?;
        if let Some(earlier) = queens.iter().position(|&cell| cell == (row - 1, column - 1)) {
            return Err(SolveError::Input(format!(
                "queens {} and {number} are both on row {row}, column {column}",
                earlier + 1
            )));
        }
        queens.push((row - 1, column - 1));
    }
    output.end()?;
    Ok((claim, queens))
}

fn draw(board: &Board) -> Vec<String> {
    let symbol = |cell| match (board.queens.contains(&cell), board.protects(cell)) {
        (true, _) => "Q",
        (false, true) => ".",
        (false, false) => "x",
    };
    let mut picture: Vec<String> = (0..board.size)
        .map(|row| {
            (0..board.size).map(|column| symbol((row, column))).collect::<Vec<_>>().join(" ")
        })
        .collect();
    picture[0].push_str("    Q queen, x unprotected");
    picture
}
