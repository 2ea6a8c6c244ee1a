//! Watches one run until the program ends or has to be stopped, and returns the measurements.

use std::io::{self, PipeReader, Read};
use std::os::fd::{AsFd, OwnedFd};
use std::time::{Duration, Instant};

use rustix::process::{Pid, Resource};

use super::poll::{is_pipe_full, wait_until_readable};
use super::proc;
use super::process_tree::ProcessTree;
use super::scratch::Scratch;
use super::starvation::StarvationMeter;
use super::wall_clock::WallClock;
use crate::sandbox::channel::Channel;
use crate::sandbox::messages::{Order, Reply};
use crate::sandbox::{
    CapturedStream, LaunchSpec, LimitKind, MachineLimit, Measurements, RunLimits, StopReason,
    Termination,
};

/// How many samples in a row must find a program waiting for input before it counts as idle. A
/// single sample could fall in the instant when one thread hands work over to another.
const MIN_IDLE_SAMPLES: u32 = 3;
/// How many times stderr is read after the run. There has to be a limit, because without a sandbox
/// a process may have escaped and may keep writing to the pipe.
const MAX_FINAL_STDERR_READS: u32 = 256;
/// However busy the machine is, a run is stopped after this many times its wall limit.
const MAX_WALL_FACTOR: u32 = 4;

/// Returns the time between two samples. A compiler is sampled less often, because its limits are
/// loose and its many processes make each sample expensive.
pub fn sampling_interval(launch: &LaunchSpec) -> Duration {
    Duration::from_millis(if launch.is_compiler { 25 } else { 5 })
}

pub struct RunMonitor<'a> {
    pub tree: &'a mut ProcessTree,
    pub scratch: &'a Scratch,
    pub channel: &'a Channel,
    pub limits: &'a RunLimits,
    pub sampling_interval: Duration,
    /// It skips the time in which the program has to wait for the judge to read its output.
    pub clock: WallClock,
    /// The writing end of the program's stdout, if the judge reads that pipe.
    pub stdout: Option<OwnedFd>,
    pub relayed: Option<RelayedStreams>,
    /// How many samples in a row have found the program waiting for input. This is `None` until
    /// the judge asks for the program to be stopped when it is idle.
    pub idle_samples: Option<u32>,
    /// The inode number of a pipe whose closing the judge has asked to be told of.
    pub watched_pipe: Option<u64>,
    pub starvation: StarvationMeter,
}

/// The helper's copies of the other two streams, in a relayed run.
pub struct RelayedStreams {
    pub stdin: OwnedFd,
    pub stderr: OwnedFd,
    /// How many samples in a row have found the program waiting for input that has not come.
    pub waiting_samples: u32,
}

impl RunMonitor<'_> {
    /// Waits for the end of the run, stopping it if necessary, and returns its measurements.
    pub fn measure(mut self, stderr: PipeReader) -> io::Result<Measurements> {
        rustix::io::ioctl_fionbio(&stderr, true)?;
        let mut stderr = StderrCapture { pipe: Some(stderr), captured: CapturedStream::default() };
        let mut stopped_by = self.wait_for_exit_or_limit(&mut stderr)?;
        let wall = self.clock.read(self.tree.stats.cpu());

        // If the program ran out of wall time, find out what it was waiting for before killing it.
        let mut awaited_input = false;
        if stopped_by == Some(StopReason::Wall) {
            let processes = self.tree.sample(self.limits.memory);
            awaited_input = !processes.is_empty() && proc::is_waiting_for_input(&processes);
        }

        // If the figures are final already, the processes are reaped after the reply has been sent,
        // while the judge is busy with the result.
        if !self.tree.stats.is_final {
            self.tree.kill_and_reap();
        }
        for _ in 0..MAX_FINAL_STDERR_READS {
            if !stderr.read_some() {
                break;
            }
        }

        let stats = &self.tree.stats;
        let Some(termination) = stats.termination else {
            return Err(io::Error::other("lost track of the program"));
        };
        if termination == Termination::Signalled(libc::SIGXCPU) && stats.cpu() > self.limits.cpu {
            stopped_by = Some(StopReason::Cpu);
        }
        let hit_limit = stats.hit_limit.or_else(|| self.enforced_cpu_limit(stopped_by));
        // A program that was killed from outside while it was within its limits is not to blame,
        // so the run has no valid result.
        if stats.was_killed_from_outside
            && hit_limit.is_none()
            && stats.cpu() <= self.limits.cpu
            && stats.peak_memory <= self.limits.memory
        {
            return Err(io::Error::other(
                "a program was killed from outside, as happens when the machine runs out of memory",
            ));
        }
        let exceeded_scratch = termination == Termination::Signalled(libc::SIGXFSZ)
            || self.scratch.used_bytes(&[]) > self.limits.scratch;
        Ok(Measurements {
            termination,
            stopped_by,
            overflowed: exceeded_scratch.then_some(StopReason::Scratch),
            denial: stats.denial,
            cpu: stats.cpu(),
            wall,
            starved: self.starvation.total().min(wall),
            hit_limit,
            is_traced: self.tree.is_traced(),
            awaited_input,
            memory: stats.peak_memory,
            stderr: stderr.captured,
            ..Measurements::default()
        })
    }

    /// Returns the machine's limit on CPU time, if the kernel seems to have killed a process for it
    /// before the run had reached its own limit.
    fn enforced_cpu_limit(&self, stopped_by: Option<StopReason>) -> Option<MachineLimit> {
        let stats = &self.tree.stats;
        let is_killed = stats.was_killed_from_outside
            || (stopped_by.is_none()
                && stats.termination == Some(Termination::Signalled(libc::SIGKILL)));
        if !is_killed || stats.cpu() > self.limits.cpu {
            return None;
        }
        // The kernel enforces the limit too early when the machine is busy.
        let limit = MachineLimit::hard(LimitKind::Cpu, Resource::Cpu);
        (stats.cpu() * 2 >= Duration::from_secs(limit.value)).then_some(limit)
    }

    /// Returns `None` when the main process has ended, or else the reason why it must be stopped.
    fn wait_for_exit_or_limit(
        &mut self,
        stderr: &mut StderrCapture,
    ) -> io::Result<Option<StopReason>> {
        let mut next_sample = Instant::now() + self.sampling_interval;
        loop {
            let descriptors = [
                Some(self.tree.as_fd()),
                Some(self.channel.as_fd()),
                stderr.pipe.as_ref().map(AsFd::as_fd),
            ];
            let timeout = next_sample.saturating_duration_since(Instant::now());
            let [_, has_order, has_stderr] = wait_until_readable(descriptors, timeout);
            if has_stderr {
                stderr.read_some();
            }
            self.tree.handle_events();
            if self.tree.stats.termination.is_some() {
                return Ok(None);
            }
            if has_order {
                match self.channel.receive()? {
                    Some((Order::Stop(limit), _)) => return Ok(Some(limit)),
                    Some((Order::StopWhenIdle, _)) => self.idle_samples = Some(0),
                    Some((Order::WatchPipe(inode), _)) => self.watched_pipe = Some(inode),
                    _ => return Err(io::Error::other("the judge left during a run")),
                }
            }
            if Instant::now() >= next_sample {
                if self.stdout.as_ref().is_some_and(is_pipe_full) {
                    self.clock.skip();
                }
                if let Some(limit) = self.sample_and_check_limits() {
                    return Ok(Some(limit));
                }
                next_sample = Instant::now() + self.sampling_interval;
            }
        }
    }

    /// In a relayed run, stops the wall clock while the program waits for input that has not come
    /// yet, or for its stderr to be read.
    fn skip_waiting_for_relay(&mut self, processes: &[Pid]) {
        let Some(relayed) = &mut self.relayed else { return };
        let [has_input] = wait_until_readable([Some(relayed.stdin.as_fd())], Duration::ZERO);
        let awaits_input = !has_input && proc::is_waiting_for_input(processes);
        if awaits_input || is_pipe_full(&relayed.stderr) {
            self.clock.skip();
        }
        relayed.waiting_samples =
            if awaits_input { relayed.waiting_samples.saturating_add(1) } else { 0 };
        if relayed.waiting_samples == MIN_IDLE_SAMPLES {
            // If the judge has left, the next read of the channel finds that out.
            _ = self.channel.send(&Reply::AwaitsInput, &[]);
        }
    }

    /// Takes one sample, and returns the reason to stop the program, if there is one.
    fn sample_and_check_limits(&mut self) -> Option<StopReason> {
        let processes = self.tree.sample(self.limits.memory);
        if let Some(idle_samples) = &mut self.idle_samples {
            if proc::is_waiting_for_input(&processes) {
                *idle_samples += 1;
            } else {
                *idle_samples = 0;
            }
        }
        if self.watched_pipe.is_some_and(|inode| proc::has_closed_and_waits(&processes, inode)) {
            self.watched_pipe = None;
            // If the judge has left, the next read of the channel finds that out.
            _ = self.channel.send(&Reply::PipeClosed, &[]);
        }
        self.skip_waiting_for_relay(&processes);
        let scratch_bytes = self.scratch.used_bytes(&processes);
        let stats = &self.tree.stats;
        // What an interactor loses after the submission has ended cannot have delayed the submission.
        if self.idle_samples.is_none() {
            self.starvation.update(&processes, stats.cpu());
        }
        let wall = self.clock.read(stats.cpu());
        let is_out_of_time = wall.saturating_sub(self.starvation.total()) > self.limits.wall
            || wall > self.limits.wall.saturating_mul(MAX_WALL_FACTOR);
        if stats.peak_memory > self.limits.memory {
            Some(StopReason::Memory)
        } else if stats.cpu() > self.limits.cpu {
            Some(StopReason::Cpu)
        } else if scratch_bytes > self.limits.scratch {
            Some(StopReason::Scratch)
        } else if self.idle_samples.is_some_and(|count| count >= MIN_IDLE_SAMPLES) {
            Some(StopReason::AlreadyDecided)
        } else if is_out_of_time {
            Some(StopReason::Wall)
        } else {
            None
        }
    }
}

/// Reads the program's stderr, and keeps its beginning and its end.
struct StderrCapture {
    /// The pipe, which does not block. It is closed once its end has been reached.
    pipe: Option<PipeReader>,
    captured: CapturedStream,
}

impl StderrCapture {
    /// Reads from the pipe once, and returns whether that gave any bytes.
    fn read_some(&mut self) -> bool {
        let Some(pipe) = &mut self.pipe else { return false };
        let mut buffer = [0; 16384];
        match pipe.read(&mut buffer) {
            Ok(0) => {
                self.pipe = None;
                false
            }
            Ok(length) => {
                self.captured.push(&buffer[..length]);
                true
            }
            Err(_) => false,
        }
    }
}
