//! One program, run on one input after another under a problem's limits.

use std::io::{self, Read};
use std::sync::PoisonError;

use super::Judge;
use super::decide::{self, Failure};
use crate::check::tail_excerpt;
use crate::model::units::MIB;
use crate::model::{Context, Data, Limits, Result, Usage};
use crate::program::Program;
use crate::sandbox::{Bounds, Ending, Measurements, Request, Session};

pub struct Runner<'a> {
    judge: &'a Judge<'a>,
    program: &'a Program,
    limits: Limits,
    crowded: bool,
    session: Option<Session>,
}

pub struct Execution<Reading> {
    /// What was made of the output as it arrived.
    pub reading: Reading,
    pub output: Data,
    pub measured: Measurements,
    /// The first try, if that was too close to call beside other jobs.
    pub crowded: Option<Measurements>,
    pub failure: Option<Failure>,
}

impl<Reading> Execution<Reading> {
    /// The last line of stderr, ready to follow a message.
    pub fn last_words(&self) -> String {
        let stderr = &self.measured.stderr;
        tail_excerpt(&stderr.tail, stderr.length, 1)
            .lines
            .iter()
            .map(|line| format!("; it said: {line}"))
            .collect()
    }
}

impl<'a> Runner<'a> {
    pub fn new(judge: &'a Judge<'a>, program: &'a Program, limits: Limits, crowded: bool) -> Self {
        Self { judge, program, limits, crowded, session: None }
    }

    /// Runs the program, while `read` takes as much of its output as it likes.
    pub fn run<Reading>(
        &mut self,
        input: &Data,
        answer_size: u64,
        read: impl Fn(&mut dyn Read) -> io::Result<Reading>,
    ) -> Result<Execution<Reading>> {
        let output = self.limits.output(answer_size);
        let limits = Bounds {
            cpu: self.limits.time,
            wall: self.limits.wall(),
            memory: self.limits.memory,
            output,
            scratch: output.max(MIB),
        };
        let (floor, crowded) = (&self.judge.floor, self.crowded);
        let mut attempt = |crowded: bool| -> Result<Execution<Reading>> {
            // A session that fails is out of step with its helper, so it is only kept on success.
            let open = || self.judge.sandbox.open(&self.program.launch(&self.limits));
            let mut session = self.session.take().map_or_else(open, Ok)?;
            let mut run = session.run(Request::new(decide::cut_off(limits, crowded)), input)?;
            let reading = read(&mut run).or_fault(|| "cannot check the output")?;
            let (measured, output) = run.finish()?;
            self.session = Some(session);
            let stderr = [&measured.stderr.head, &measured.stderr.tail];
            let gave_up_on_memory = measured.ending != Ending::Exited(0)
                && stderr.iter().any(|part| self.judge.builder.reports_out_of_memory(part));
            let failure = decide::failure(&measured, &limits, gave_up_on_memory);
            Ok(Execution { reading, output, measured, crowded: None, failure })
        };
        let first = {
            let _shared = floor.read().unwrap_or_else(PoisonError::into_inner);
            attempt(crowded)?
        };
        if !(crowded && decide::deserves_a_run_alone(&first.measured, &limits)) {
            return Ok(first);
        }
        let _alone = floor.write().unwrap_or_else(PoisonError::into_inner);
        Ok(Execution { crowded: Some(first.measured), ..attempt(false)? })
    }
}

pub fn usage(measured: &Measurements) -> Usage {
    let (exit_code, signal) = match measured.ending {
        Ending::Exited(code) => (Some(code), None),
        Ending::Signalled(signal) => (None, Some(signal)),
    };
    Usage { cpu: measured.cpu, wall: measured.wall, memory: measured.memory, exit_code, signal }
}
