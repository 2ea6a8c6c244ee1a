//! Runs one program many times under the same limits. Every run goes through this file, and holds a
//! slot of the scheduler.

use std::io::{self, Read};
use std::os::fd::BorrowedFd;

use super::job::Job;
use super::retries::{HeapSearch, cpu_cutoff, needs_exclusive_rerun};
use super::stderr;
use super::verdict::{Author, RunFacts, RunFailure, run_failure};
use crate::check::tail_excerpt;
use crate::model::units::MIB;
use crate::model::{Context, Data, Error, Limits, Result, Usage, Verdict};
use crate::program::Program;
use crate::sandbox::{
    Limit, Measurements, PipedRun, RunLimits, RunRequest, ScratchFolder, Session, Termination,
};

/// What one run of a program is given.
#[derive(Clone, Default)]
pub struct RunInput {
    pub stdin: Option<Data>,
    pub arguments: Vec<String>,
    /// The names and contents of the files to put in the scratch folder. A name that ends in `/` is
    /// a folder. Files can only be read back after the run if this is set, even to an empty list.
    pub files: Option<Vec<(String, Data)>>,
    /// The size of the expected output. A large answer raises the default output limit.
    pub answer_size: u64,
}

impl RunInput {
    pub fn with_stdin(stdin: &Data) -> Self {
        Self { stdin: Some(stdin.clone()), ..Self::default() }
    }
}

pub struct FinishedRun {
    pub facts: RunFacts,
    pub output: Data,
    /// If the run was repeated with the machine to itself, the usage of the first try.
    pub first_try: Option<Usage>,
    /// The scratch folder. It can be read until the runner's next run.
    pub folder: Option<ScratchFolder>,
}

impl FinishedRun {
    /// Returns why the run failed, if it crashed or passed a limit.
    pub fn failure(&self) -> Option<RunFailure> {
        run_failure(&self.facts)
    }

    /// Returns the last line of stderr in a form to append to a message, or an empty text.
    pub fn quote_stderr(&self) -> String {
        let stderr = &self.facts.measured.stderr;
        match tail_excerpt(&stderr.tail, stderr.length, 1).lines.last() {
            Some(line) => format!("; it said: {line}"),
            None => String::new(),
        }
    }

    /// Returns the content of a regular file that the run left in its scratch folder.
    pub fn file(&self, name: &str) -> Result<Option<Data>> {
        let Some(folder) = &self.folder else { return Ok(None) };
        folder.read(name).or_system_error(|| format!("cannot read {name}"))
    }
}

/// The conditions of one try at a run.
#[derive(Clone, Copy)]
pub(super) struct Attempt {
    /// Whether other programs are running when it starts.
    pub is_parallel: bool,
    /// The maximum heap size in bytes, for a runtime that takes one.
    pub heap: u64,
}

/// A sandbox that is ready for one run.
///
/// It takes the session away from the runner, and `Runner::finish` gives it back. So if anything
/// fails in between, the session is dropped and the next run opens a new one.
pub(super) struct RunSetup {
    session: Box<dyn Session>,
    request: RunRequest,
    folder: Option<ScratchFolder>,
    attempt: Attempt,
    /// The limits that the run is judged by. Those in `request` may allow more time.
    limits: RunLimits,
}

impl RunSetup {
    pub fn start_piped(&mut self, stdin: BorrowedFd, stdout: BorrowedFd) -> Result<PipedRun<'_>> {
        self.session.start_piped(self.request.clone(), stdin, stdout)
    }
}

pub struct Runner<'a> {
    job: &'a Job,
    program: &'a Program,
    limits: Limits,
    author: Author,
    allows_extra_time: bool,
    /// The session of the last run, with the heap size that it was opened for.
    idle_session: Option<(Box<dyn Session>, u64)>,
}

impl<'a> Runner<'a> {
    pub fn new(job: &'a Job, program: &'a Program, limits: Limits, author: Author) -> Self {
        Self { job, program, limits, author, allows_extra_time: false, idle_session: None }
    }

    pub fn limits(&self) -> Limits {
        self.limits
    }

    /// Sets whether runs may go on to twice the time limit. Their verdicts stay the same.
    pub fn allow_extra_time(&mut self, allow: bool) {
        self.allows_extra_time = allow;
    }

    pub fn run(&mut self, input: &RunInput) -> Result<FinishedRun> {
        let (run, ()) = self.run_and_read(input, |_| Ok(()))?;
        Ok(run)
    }

    /// Runs the program, while `read` reads as much of its stdout as it needs. If the run is
    /// repeated, so is `read`.
    pub fn run_and_read<T>(
        &mut self,
        input: &RunInput,
        read: impl Fn(&mut dyn Read) -> io::Result<T>,
    ) -> Result<(FinishedRun, T)> {
        let empty = "".into();
        let stdin = input.stdin.as_ref().unwrap_or(&empty);
        self.run_with_retries(|runner, attempt| {
            let mut setup = runner.set_up(input, attempt)?;
            let mut value = None;
            let (measured, output) =
                setup.session.run(setup.request.clone(), stdin, &mut |stdout| {
                    value = Some(read(stdout).or_system_error(|| "cannot check the output")?);
                    Ok(())
                })?;
            let value = value.ok_or_else(|| Error::system("the program's output was not read"))?;
            Ok((FinishedRun { output, ..runner.finish(setup, measured) }, value))
        })
    }

    /// Calls `try_once`, and calls it again if the way that we ran the program may be why it passed
    /// a limit. `retries.rs` explains the two cases. `T` is whatever else a try produces.
    pub(super) fn run_with_retries<T>(
        &mut self,
        mut try_once: impl FnMut(&mut Self, Attempt) -> Result<(FinishedRun, T)>,
    ) -> Result<(FinishedRun, T)> {
        let memory_limit = self.limits.memory;
        let (mut run, mut value) = self.run_in_slot(memory_limit, &mut try_once)?;
        if run.facts.measured.memory <= memory_limit || !self.program.has_heap_limit() {
            return Ok((run, value));
        }
        let first_facts = run.facts.clone();
        let mut search = HeapSearch::new(memory_limit);
        while let Some(heap) = search.next_size() {
            (run, value) = self.run_in_slot(heap, &mut try_once)?;
            // A heap that is barely large enough makes the collector slow, so a timeout is no
            // reason to stop searching either.
            let verdict = run.failure().map(|failure| failure.verdict);
            if !matches!(verdict, Some(Verdict::MemoryLimit | Verdict::TimeLimit)) {
                return Ok((run, value));
            }
            search.record_failure(run.facts.measured.memory > memory_limit);
        }
        Ok((FinishedRun { facts: first_facts, ..run }, value))
    }

    /// Calls `try_once` in one slot. If other programs may be why it was too slow, calls it again
    /// with all the slots.
    fn run_in_slot<T>(
        &mut self,
        heap: u64,
        try_once: &mut impl FnMut(&mut Self, Attempt) -> Result<(FinishedRun, T)>,
    ) -> Result<(FinishedRun, T)> {
        let job = self.job;
        let slot = job.engine.scheduler.take_slot(&job.cancellation)?;
        let (first, value) = try_once(self, Attempt { is_parallel: slot.has_been_shared(), heap })?;
        if !(needs_exclusive_rerun(&first.facts.measured, &first.facts.limits)
            && slot.has_been_shared())
        {
            return Ok((first, value));
        }
        drop(slot);
        let _all_slots = job.engine.scheduler.take_all_slots(&job.cancellation)?;
        let (second, value) = try_once(self, Attempt { is_parallel: false, heap })?;
        Ok((FinishedRun { first_try: Some(first.facts.measured.usage()), ..second }, value))
    }

    /// Opens a session unless the last one can be used again, and fills its scratch folder.
    pub(super) fn set_up(&mut self, input: &RunInput, attempt: Attempt) -> Result<RunSetup> {
        let mut session = match self.idle_session.take() {
            Some((session, heap)) if heap == attempt.heap => session,
            _ => {
                let launch = self.program.launch(&self.limits, attempt.heap);
                self.job.engine.sandbox.open(&launch, &self.job.cancellation)?
            }
        };
        let mut folder = None;
        if let Some(files) = &input.files {
            let scratch = folder.insert(session.scratch()?);
            for (name, content) in files {
                scratch
                    .write(name, content)
                    .or_system_error(|| "cannot fill the scratch folder")?;
            }
        }
        let output = self.limits.output(input.answer_size);
        let limits = RunLimits {
            cpu: self.limits.time,
            wall: self.limits.wall(),
            memory: self.limits.memory,
            output,
            scratch: output.max(MIB),
        };
        let cpu = if self.allows_extra_time {
            limits.cpu * 2
        } else {
            cpu_cutoff(limits.cpu, attempt.is_parallel)
        };
        let arguments = input.arguments.iter().map(Into::into).collect();
        let request = RunRequest { arguments, ..RunRequest::new(RunLimits { cpu, ..limits }) };
        Ok(RunSetup { session, request, folder, attempt, limits })
    }

    /// Keeps the session for the next run, and returns the facts of this one, with no output.
    pub(super) fn finish(&mut self, setup: RunSetup, mut measured: Measurements) -> FinishedRun {
        let RunSetup { session, folder, attempt, limits, .. } = setup;
        self.idle_session = Some((session, attempt.heap));
        // Without the extra time, the run would have been stopped at the usual point.
        if self.allows_extra_time && measured.cpu > cpu_cutoff(limits.cpu, attempt.is_parallel) {
            measured.stopped_by = Some(Limit::Cpu);
        }
        let allocation_failed = measured.crashed() && self.has_failed_to_allocate(&measured);
        let facts = RunFacts { author: self.author, limits, measured, allocation_failed };
        FinishedRun { facts, output: "".into(), first_try: None, folder }
    }

    /// Returns whether a program that crashed did so because it was refused memory.
    fn has_failed_to_allocate(&self, measured: &Measurements) -> bool {
        // A command or an executable can be in any language, so all the languages' messages count.
        let languages = self.job.languages().map(|table| table.all()).unwrap_or_default();
        stderr::reports_out_of_memory(&measured.stderr, &languages)
            || (measured.ending == Termination::Signalled(libc::SIGSEGV)
                && self.program.is_too_large_to_load(self.limits.memory))
    }
}
