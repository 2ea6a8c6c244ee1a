//! One program, run again and again under the same limits.

use std::io::{self, Read};
use std::sync::PoisonError;

use super::decide::{self, Failure};
use super::heap::HeapSearch;
use super::{Judge, crash};
use crate::check::tail_excerpt;
use crate::model::units::MIB;
use crate::model::{Context, Data, Limits, Result, Usage, Verdict};
use crate::program::Program;
use crate::sandbox::{
    Limit, Measurements, RunLimits, RunRequest, ScratchFolder, Session, Termination,
};

pub struct Runner<'a> {
    judge: &'a Judge<'a>,
    program: &'a Program,
    limits: Limits,
    pub(super) crowded: bool,
    /// Lets a run go on to twice the time limit, to see how slow it is. Its verdict is the same.
    pub(super) stretches: bool,
    /// A contestant answers only for the output and the exit code.
    pub(super) is_contestants: bool,
    /// The most that its runtime may give to the heap, in bytes.
    heap: u64,
    /// With the heap that it was opened for.
    session: Option<(u64, Session)>,
}

/// What one run is given.
#[derive(Clone, Default)]
pub struct Call {
    pub stdin: Option<Data>,
    pub arguments: Vec<String>,
    /// What its scratch folder starts with; a name that ends in `/` is a folder. Only with these
    /// can files be read from there afterwards.
    pub files: Option<Vec<(String, Data)>>,
    /// The output limit grows with this.
    pub answer_size: u64,
}

impl Call {
    pub fn reading(stdin: &Data) -> Self {
        Self { stdin: Some(stdin.clone()), ..Self::default() }
    }
}

pub struct Execution<Reading = ()> {
    /// What was made of the output as it arrived.
    pub reading: Reading,
    pub output: Data,
    pub measured: Measurements,
    /// The first try, if that was too close to call beside other jobs.
    pub crowded: Option<Measurements>,
    pub failure: Option<Failure>,
    /// Good until the runner's next run.
    pub folder: Option<ScratchFolder>,
}

impl<Reading> Execution<Reading> {
    pub fn split(self) -> (Reading, Execution) {
        let Self { reading, output, measured, crowded, failure, folder } = self;
        (reading, Execution { reading: (), output, measured, crowded, failure, folder })
    }

    pub fn with_reading<Other>(self, reading: Other) -> Execution<Other> {
        let Self { output, measured, crowded, failure, folder, .. } = self;
        Execution { reading, output, measured, crowded, failure, folder }
    }

    /// The last line of stderr, ready to follow a message.
    pub fn last_words(&self) -> String {
        let stderr = &self.measured.stderr;
        tail_excerpt(&stderr.tail, stderr.length, 1)
            .lines
            .iter()
            .map(|line| format!("; it said: {line}"))
            .collect()
    }

    /// A regular file that the run left.
    pub fn file(&self, name: &str) -> Result<Option<Data>> {
        self.folder
            .as_ref()
            .map_or(Ok(None), |folder| folder.read(name))
            .or_system_error(|| format!("cannot read {name}"))
    }
}

impl<'a> Runner<'a> {
    pub fn new(judge: &'a Judge<'a>, program: &'a Program, limits: Limits, crowded: bool) -> Self {
        Self {
            judge,
            program,
            limits,
            crowded,
            stretches: false,
            is_contestants: false,
            heap: limits.memory,
            session: None,
        }
    }

    pub fn run(&mut self, call: &Call) -> Result<Execution> {
        self.run_reading(call, |_| Ok(()))
    }

    /// Runs the program, while `read` takes as much of its output as it likes.
    pub fn run_reading<Reading>(
        &mut self,
        call: &Call,
        read: impl Fn(&mut dyn Read) -> io::Result<Reading>,
    ) -> Result<Execution<Reading>> {
        self.fairly(|runner, crowded| {
            let (mut session, request, folder) = runner.prepare(call, crowded)?;
            let mut run = session.run(request, call.stdin.as_ref().unwrap_or(&"".into()))?;
            let reading = read(&mut run).or_system_error(|| "cannot check the output")?;
            let (measured, output) = run.finish()?;
            Ok(Execution { output, folder, ..runner.conclude(session, call, measured, reading) })
        })
    }

    fn bounds(&self, call: &Call) -> RunLimits {
        let output = self.limits.output(call.answer_size);
        RunLimits {
            cpu: self.limits.time,
            wall: self.limits.wall(),
            memory: self.limits.memory,
            output,
            scratch: output.max(MIB),
        }
    }

    pub(super) fn require_working_runtime(&self) -> Result<()> {
        self.judge.require_working_runtime(self.program, self.limits)
    }

    /// Makes `attempt`, and makes it again if the way that we ran it may be why it passed a limit.
    pub(super) fn fairly<Reading>(
        &mut self,
        mut attempt: impl FnMut(&mut Self, bool) -> Result<Execution<Reading>>,
    ) -> Result<Execution<Reading>> {
        let limit = self.limits.memory;
        self.heap = limit;
        let mut run = self.alone_if_need_be(&mut attempt)?;
        if run.measured.memory <= limit || !self.program.has_heap() {
            return Ok(run);
        }
        let (measured, failure) = (run.measured.clone(), run.failure.clone());
        let mut search = HeapSearch::below(limit);
        while let Some(size) = search.size() {
            self.heap = size;
            run = self.alone_if_need_be(&mut attempt)?;
            // A heap that is nearly too small makes a program slow.
            let is_unfit = |failure: &Failure| {
                matches!(failure.verdict, Verdict::MemoryLimit | Verdict::TimeLimit)
            };
            if !run.failure.as_ref().is_some_and(is_unfit) {
                return Ok(run);
            }
            search.note_failure(run.measured.memory > limit);
        }
        Ok(Execution { measured, failure, ..run })
    }

    /// Makes `attempt`, and makes it again alone if other jobs may be why it was too slow.
    fn alone_if_need_be<Reading>(
        &mut self,
        mut attempt: impl FnMut(&mut Self, bool) -> Result<Execution<Reading>>,
    ) -> Result<Execution<Reading>> {
        let (floor, crowded) = (&self.judge.floor, self.crowded);
        let first = {
            let _shared = floor.read().unwrap_or_else(PoisonError::into_inner);
            attempt(self, crowded)?
        };
        if !(crowded
            && decide::deserves_a_run_alone(&first.measured, &self.bounds(&Call::default())))
        {
            return Ok(first);
        }
        let _alone = floor.write().unwrap_or_else(PoisonError::into_inner);
        Ok(Execution { crowded: Some(first.measured), ..attempt(self, false)? })
    }

    /// A session that fails is out of step with its helper, so only `conclude` takes it back.
    pub(super) fn prepare(
        &mut self,
        call: &Call,
        crowded: bool,
    ) -> Result<(Session, RunRequest, Option<ScratchFolder>)> {
        let open = || self.judge.sandbox.open(&self.program.launch(&self.limits, self.heap));
        let kept = self.session.take().filter(|(heap, _)| *heap == self.heap);
        let mut session = kept.map_or_else(open, |(_, session)| Ok(session))?;
        let fill = |files: &Vec<(String, Data)>| -> Result<ScratchFolder> {
            let folder = session.scratch()?;
            files
                .iter()
                .try_for_each(|(name, content)| folder.write(name, content))
                .or_system_error(|| "cannot fill the scratch folder")?;
            Ok(folder)
        };
        let folder = call.files.as_ref().map(fill).transpose()?;
        let mut bounds = decide::cut_off(self.bounds(call), crowded);
        if self.stretches {
            bounds.cpu = self.limits.time * 2;
        }
        Ok((
            session,
            RunRequest {
                arguments: call.arguments.iter().map(Into::into).collect(),
                ..RunRequest::new(bounds)
            },
            folder,
        ))
    }

    pub(super) fn conclude<Reading>(
        &mut self,
        session: Session,
        call: &Call,
        mut measured: Measurements,
        reading: Reading,
    ) -> Execution<Reading> {
        self.session = Some((self.heap, session));
        let limits = self.bounds(call);
        if self.stretches && measured.cpu > decide::cut_off(limits, self.crowded).cpu {
            measured.stopped_by = Some(Limit::Cpu);
        }
        let stderr = [&measured.stderr.head, &measured.stderr.tail];
        let gave_up_on_memory = measured.crashed()
            && (stderr.iter().any(|part| self.judge.builder.reports_out_of_memory(part))
                || measured.ending == Termination::Signalled(libc::SIGSEGV)
                    && self.program.is_too_large_to_load(limits.memory));
        let failure = decide::failure(&measured, &limits, gave_up_on_memory).or_else(|| {
            let has_crashed = !self.is_contestants
                && measured.stopped_by.is_none()
                && crash::in_a_thread(&measured.stderr);
            has_crashed.then(|| Failure {
                verdict: Verdict::RuntimeError,
                message: crash::IN_A_THREAD.into(),
            })
        });
        Execution { reading, output: "".into(), measured, crowded: None, failure, folder: None }
    }
}

pub fn usage(measured: &Measurements) -> Usage {
    let (exit_code, signal) = match measured.ending {
        Termination::Exited(code) => (Some(code), None),
        Termination::Signalled(signal) => (None, Some(signal)),
    };
    Usage { cpu: measured.cpu, wall: measured.wall, memory: measured.memory, exit_code, signal }
}
