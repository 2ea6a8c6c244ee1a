//! Runs a generator program.

use super::runner::{FinishedRun, RunInput, Runner};
use crate::model::{Data, Error, Result};
use crate::problem::Generator;

/// Runs the generator with `seed`, and returns what it printed.
pub fn run_generator(runner: &mut Runner, generator: &Generator, seed: u64) -> Result<Data> {
    Ok(run(runner, generator, seed, RunInput::default())?.output)
}

/// Runs a generator that writes its tests to files. `written_input` reads them afterwards.
pub fn run_file_generator(
    runner: &mut Runner,
    generator: &Generator,
    seed: u64,
) -> Result<FinishedRun> {
    run(runner, generator, seed, RunInput { files: Some(Vec::new()), ..RunInput::default() })
}

/// Returns the file `name` that a generator wrote. The name is a number, and some generators pad
/// it with zeros.
pub fn written_input(run: &FinishedRun, name: &str) -> Result<Data> {
    for padding in ["", "0", "00"] {
        if let Some(input) = run.file(&format!("{padding}{name}"))? {
            return Ok(input);
        }
    }
    Err(Error::fault(format!("the generator wrote no file `{name}`")))
}

fn run(
    runner: &mut Runner,
    generator: &Generator,
    seed: u64,
    input: RunInput,
) -> Result<FinishedRun> {
    let input = RunInput { arguments: generator.arguments(seed), ..input };
    let run = runner.run(&input)?;
    let Some(failure) = run.failure() else { return Ok(run) };
    let command = format!("{} {}", generator.source, input.arguments.join(" "));
    Err(Error::fault(format!(
        "the generator failed on `{}`: {}{}",
        command.trim_end(),
        failure.message,
        run.quote_stderr()
    )))
}
