//! Watches one run until it ends or passes a bound.

use std::io::{self, PipeReader, Read};
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::time::{Duration, Instant};

use rustix::event::{PollFd, PollFlags, Timespec, poll};

use super::proc;
use super::scratch::Scratch;
use super::tree::Tree;
use crate::sandbox::channel::Channel;
use crate::sandbox::protocol::Order;
use crate::sandbox::{CapturedStream, LaunchSpec, Limit, Measurements, RunLimits, Termination};

/// A compiler's limits are loose, and looking at its many processes is what costs.
pub fn sampling_interval(launch: &LaunchSpec) -> Duration {
    Duration::from_millis(if launch.is_compiler { 25 } else { 5 })
}

/// One sample could catch a program in the instant between two of its threads.
const IDLE_SAMPLES: u32 = 3;

/// Which of `descriptors` are ready to read within `timeout`. A signal ends the wait early.
pub fn wait_for<const COUNT: usize>(
    descriptors: [Option<BorrowedFd>; COUNT],
    timeout: Duration,
) -> [bool; COUNT] {
    let mut watched: Vec<PollFd> =
        descriptors.iter().flatten().map(|fd| PollFd::new(fd, PollFlags::IN)).collect();
    _ = poll(&mut watched, Timespec::try_from(timeout).ok().as_ref());
    let mut ready = watched.iter().map(|fd| !fd.revents().is_empty());
    descriptors.map(|fd| fd.is_some() && ready.next() == Some(true))
}

fn is_full(pipe: &OwnedFd) -> bool {
    poll(&mut [PollFd::new(pipe, PollFlags::OUT)], Some(&Timespec::default())) == Ok(0)
}

pub struct Watch<'a> {
    pub tree: &'a mut Tree,
    pub scratch: &'a Scratch,
    pub channel: &'a Channel,
    /// Between two samples.
    pub interval: Duration,
    /// Moves on by the time that the judge keeps the program waiting.
    pub started: Instant,
    /// The pipe that the judge reads.
    pub stdout: Option<OwnedFd>,
    /// Once the judge has asked: how many samples in a row found the program waiting for input.
    pub idle_samples: Option<u32>,
}

impl Watch<'_> {
    pub fn until_the_end(
        mut self,
        bounds: &RunLimits,
        stderr: PipeReader,
    ) -> io::Result<Measurements> {
        rustix::io::ioctl_fionbio(&stderr, true)?;
        let mut stderr = Stderr { pipe: Some(stderr), captured: CapturedStream::default() };
        let mut stopped_by = self.until_stop(bounds, &mut stderr)?;
        let wall = self.started.elapsed();
        let stalled = if stopped_by == Some(Limit::Wall) {
            self.tree.sample(bounds.memory)
        } else {
            Vec::new()
        };
        let run_queue_wait =
            stalled.iter().copied().map(proc::starvation).max().unwrap_or_default();
        let awaited_input = !stalled.is_empty() && proc::await_input(&stalled);
        // Otherwise that is done after the reply, while the judge is busy with it.
        if !self.tree.account.is_final {
            self.tree.fell();
        }
        // Bounded, because without a sandbox a process may have slipped away with the pipe.
        (0..256).take_while(|_| stderr.read_some()).count();

        let account = &self.tree.account;
        let ending = account.ending.ok_or_else(|| io::Error::other("lost track of the program"))?;
        if ending == Termination::Signalled(libc::SIGXCPU) && account.cpu() > bounds.cpu {
            stopped_by = Some(Limit::Cpu);
        }
        if account.was_killed_from_outside
            && account.cpu() <= bounds.cpu
            && account.peak_memory <= bounds.memory
        {
            return Err(io::Error::other(
                "a program was killed from outside, as happens when the machine runs out of memory",
            ));
        }
        let overflowed = ending == Termination::Signalled(libc::SIGXFSZ)
            || self.scratch.used(&[]) > bounds.scratch;
        Ok(Measurements {
            ending,
            stopped_by,
            overflowed: overflowed.then_some(Limit::Scratch),
            refusal: account.refusal,
            cpu: account.cpu(),
            wall,
            run_queue_wait,
            awaited_input,
            memory: account.peak_memory,
            stderr: stderr.captured,
        })
    }

    fn until_stop(&mut self, bounds: &RunLimits, stderr: &mut Stderr) -> io::Result<Option<Limit>> {
        let mut next_sample = self.started + self.interval;
        loop {
            let watched = [self.tree.as_fd(), self.channel.as_fd()].map(Some);
            let [_, ordered, wrote] = wait_for(
                [watched[0], watched[1], stderr.pipe.as_ref().map(AsFd::as_fd)],
                next_sample.saturating_duration_since(Instant::now()),
            );
            if wrote {
                stderr.read_some();
            }
            self.tree.reap();
            if self.tree.account.ending.is_some() {
                return Ok(None);
            }
            if ordered {
                match self.channel.receive()? {
                    Some((Order::Stop(bound), _)) => return Ok(Some(bound)),
                    Some((Order::StopWhenIdle, _)) => self.idle_samples = Some(0),
                    _ => return Err(io::Error::other("the judge left during a run")),
                }
            }
            if Instant::now() >= next_sample {
                if self.stdout.as_ref().is_some_and(is_full) {
                    self.started += self.interval;
                }
                if let Some(bound) = self.passed_bound(bounds) {
                    return Ok(Some(bound));
                }
                next_sample = Instant::now() + self.interval;
            }
        }
    }

    fn passed_bound(&mut self, bounds: &RunLimits) -> Option<Limit> {
        let processes = self.tree.sample(bounds.memory);
        self.idle_samples = self
            .idle_samples
            .map(|samples| if proc::await_input(&processes) { samples + 1 } else { 0 });
        let account = &self.tree.account;
        [
            (Limit::Memory, account.peak_memory > bounds.memory),
            (Limit::Cpu, account.cpu() > bounds.cpu),
            (Limit::Scratch, self.scratch.used(&processes) > bounds.scratch),
            (Limit::NotNeeded, self.idle_samples >= Some(IDLE_SAMPLES)),
            (Limit::Wall, self.started.elapsed() > bounds.wall),
        ]
        .into_iter()
        .find_map(|(bound, passed)| passed.then_some(bound))
    }
}

struct Stderr {
    pipe: Option<PipeReader>,
    captured: CapturedStream,
}

impl Stderr {
    /// Takes in what is waiting, and tells whether there was anything.
    fn read_some(&mut self) -> bool {
        let mut buffer = [0; 16384];
        match self.pipe.as_mut().map(|pipe| pipe.read(&mut buffer)) {
            Some(Ok(0)) => self.pipe = None,
            Some(Ok(length)) => {
                self.captured.push(&buffer[..length]);
                return true;
            }
            _ => {}
        }
        false
    }
}
