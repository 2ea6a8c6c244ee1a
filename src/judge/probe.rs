//! Finds out what kind of program a candidate is, by running it on a made-up input.

use std::io::{self, Read, Write};
use std::os::fd::AsFd;
use std::thread;

use super::job::Job;
use super::runner::Runner;
use super::single_test::submission_input;
use super::verdict::Author;
use crate::model::{Context, Error, Result, Verdict};
use crate::problem::{Problem, Test, TestCase};
use crate::program::Program;

/// What it says does not matter, as the output is not checked.
const MADE_UP_INPUT: &[u8] = b"1\n1\n1\n1\n1\n1\n1\n1\n";

/// What a program does when it is started. A later variant is more like a solution.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Behaviour {
    /// It ends at once and in silence, as a library or a unit test does.
    DoesNothing,
    DoesNotCompile,
    /// It crashes or exceeds a limit before it reads anything.
    Fails,
    /// It prints without reading, as an IDE's template does.
    IgnoresInput,
    /// It reads its input or writes the output file. If there is no input on stdin, it prints.
    Works,
}

pub fn probe(job: &Job, problem: &Problem, program: &Program) -> Result<Behaviour> {
    let limits = problem.limits_for_language(program.language(), problem.limits);
    let mut runner = Runner::new(job, program, limits, Author::Contestant);
    let behaviour = observe(problem, &mut runner)?;
    if behaviour == Behaviour::Works || program.data_files().is_empty() {
        return Ok(behaviour);
    }
    runner.give_data_files(true);
    Ok(behaviour.max(observe(problem, &mut runner)?))
}

fn observe(problem: &Problem, runner: &mut Runner) -> Result<Behaviour> {
    let case = TestCase {
        input: &MADE_UP_INPUT.to_vec().into(),
        answer: None,
        settings: &problem.test_settings,
    };
    let run_input = submission_input(&problem.io, case, runner);
    let (run, (has_read, has_printed)) = runner.run_with_retries(|runner, attempt| {
        let cannot_pipe = || "cannot use a pipe";
        let (mut input, mut input_writer) = io::pipe().or_system_error(cannot_pipe)?;
        input_writer.write_all(MADE_UP_INPUT).or_system_error(cannot_pipe)?;
        drop(input_writer);
        let (mut output, output_writer) = io::pipe().or_system_error(cannot_pipe)?;
        let reader = thread::Builder::new().spawn(move || io::copy(&mut output, &mut io::sink()));
        let reader = reader.or_system_error(|| "cannot start a thread")?;

        let mut setup = runner.set_up(&run_input, attempt)?;
        let running = setup.start_piped(input.as_fd(), output_writer.as_fd())?;
        drop(output_writer);
        let measured = running.finish()?;
        let unread = input.read_to_end(&mut Vec::new()).or_system_error(cannot_pipe)?;
        let has_printed = matches!(reader.join(), Ok(Ok(1..)));
        Ok((runner.finish(setup, measured), (unread < MADE_UP_INPUT.len(), has_printed)))
    })?;

    if let Some(fault) = run.failure().filter(|found| found.verdict == Verdict::JudgeError) {
        return Err(Error::system(fault.message));
    }

    // An input of one byte is only a line break.
    let is_empty = |test: &Test| test.input.as_ref().is_some_and(|input| input.size() <= 1);
    let has_input = problem.interactor.is_some() || !problem.tests.iter().all(is_empty);
    let has_failed = run.failure().is_some();
    let works = match &problem.io.output {
        Some(name) => run.file(name)?.is_some() || has_read,
        None if has_input && problem.io.input.is_none() => has_read,
        None => has_printed && !has_failed,
    };
    Ok(if works {
        Behaviour::Works
    } else if has_failed {
        Behaviour::Fails
    } else if has_printed {
        Behaviour::IgnoresInput
    } else {
        Behaviour::DoesNothing
    })
}
