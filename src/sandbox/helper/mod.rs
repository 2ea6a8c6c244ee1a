//! The helper process, which runs one program as many times as the judge asks. It serves a single
//! session, and exits when the judge closes the socket.
//!
//! Each run goes through these steps:
//!
//! 1. `scratch` provides a clean working folder.
//! 2. `confine` starts the program in the sandbox. At the level `none`, `spawn` starts it instead.
//! 3. `monitor` waits until the program ends or exceeds a limit, and returns the measurements.
//! 4. `process_tree` kills and reaps whatever is still running.
//!
//! The helper has only one thread.

#[cfg(confinable)]
mod bypass;
#[cfg(confinable)]
mod confine;
mod context;
mod descendants;
mod monitor;
mod poll;
mod proc;
mod process_tree;
mod rlimit;
mod run_stats;
mod scratch;
mod spawn;
mod starvation;
#[cfg(confinable)]
mod tmpfs;
mod wait;
mod wall_clock;

use std::fs::File;
use std::io;
use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::time::{Duration, Instant};

use rustix::process::Pid;

use super::channel::Channel;
use super::measurements::Measurements;
use super::messages::{Order, Reply, Setup};
use super::{LaunchSpec, Protections, RunRequest, SandboxLevel};
use context::IoContext;
use monitor::{RelayedStreams, RunMonitor};
use process_tree::ProcessTree;
use scratch::Scratch;
use spawn::StandardStreams;
use starvation::StarvationMeter;

/// How many times the helper tries to execute a file that is still open for writing.
const MAX_SPAWN_ATTEMPTS: u32 = 200;
const SPAWN_RETRY_DELAY: Duration = Duration::from_millis(5);

/// The helper's entry point. Its stdin is the socket that leads to the judge.
pub fn serve() -> io::Result<()> {
    spawn::reset_inherited_state();
    let channel = Channel(UnixStream::from(io::stdin().as_fd().try_clone_to_owned()?));
    let Some((setup, _)) = channel.receive()? else { return Ok(()) };
    match serve_session(setup, &channel) {
        Ok(()) => Ok(()),
        Err(error) => channel.send(&Reply::Failed(error.to_string()), &[]),
    }
}

/// Sets up the sandbox and handles the judge's orders. By the time this returns, even with an
/// error, the program has been killed and its scratch folder removed.
fn serve_session(setup: Setup, channel: &Channel) -> io::Result<()> {
    let mut server = SessionServer::new(setup)?;
    server.handle_orders(channel)
}

/// Everything that the helper keeps from one run to the next.
struct SessionServer {
    launch: LaunchSpec,
    protections: Protections,
    /// The sandbox, which is absent at the level `none`.
    #[cfg(confinable)]
    confinement: Option<confine::Confinement>,
    // Fields are dropped in order. `tree` comes before `scratch`, so that the processes are killed
    // before their folder is removed.
    tree: ProcessTree,
    scratch: Scratch,
}

impl SessionServer {
    fn new(setup: Setup) -> io::Result<Self> {
        // Once the helper has left the terminal's session, Ctrl-C reaches only the judge, which
        // then shuts everything down in order.
        rustix::process::setsid().or_cannot("leave the terminal's session")?;
        // With transparent huge pages, touching one byte can make 2 MiB resident, so a program's
        // memory would depend on the machine's settings. Programs inherit this setting.
        #[cfg(target_os = "linux")]
        if !setup.launch.is_compiler {
            _ = rustix::thread::disable_transparent_huge_pages(true);
        }
        let tree = ProcessTree::new()?;
        if setup.level != SandboxLevel::None {
            return Self::confined(setup, tree);
        }
        Ok(Self {
            scratch: Scratch::in_folder(setup.temporary_folder.into())?,
            launch: setup.launch,
            protections: Protections::default(),
            #[cfg(confinable)]
            confinement: None,
            tree,
        })
    }

    #[cfg(confinable)]
    fn confined(setup: Setup, mut tree: ProcessTree) -> io::Result<Self> {
        let (confinement, scratch) = confine::Confinement::enter(&setup)?;
        tree.use_confinement(&confinement, &setup.launch);
        Ok(Self {
            launch: setup.launch,
            protections: confinement.protections,
            confinement: Some(confinement),
            tree,
            scratch,
        })
    }

    #[cfg(not(confinable))]
    fn confined(_: Setup, _: ProcessTree) -> io::Result<Self> {
        Err(io::Error::other("it needs Linux on x86-64 or AArch64"))
    }

    /// Tells the judge that the helper is ready, and carries out orders until the socket closes.
    fn handle_orders(&mut self, channel: &Channel) -> io::Result<()> {
        channel.send(&Reply::Ready(self.protections), &[])?;
        while let Some((order, descriptors)) = channel.receive()? {
            match order {
                Order::Scratch => {
                    self.scratch.prepare_for_preloading()?;
                    let folder = File::open(self.scratch.path())?;
                    channel.send(&Reply::Scratch(self.scratch.path().into()), &[folder.as_fd()])?;
                }
                Order::Run(request) => {
                    let reply = self.run(channel, &request, descriptors)?;
                    channel.send(&reply, &[])?;
                    self.tree.kill_and_reap();
                }
                // The run that the judge wanted to stop has already ended.
                Order::Stop(_) | Order::StopWhenIdle | Order::WatchPipe(_) => {}
            }
        }
        Ok(())
    }

    /// Runs the program once. `descriptors` must be its stdin and its stdout, and in a relayed run
    /// its stderr.
    fn run(
        &mut self,
        channel: &Channel,
        request: &RunRequest,
        mut descriptors: Vec<OwnedFd>,
    ) -> io::Result<Reply> {
        let relayed_stderr = descriptors.pop_if(|_| request.is_relayed);
        let [stdin, stdout] = descriptors.try_into().map_err(|_| {
            io::Error::other("the program's streams did not arrive; too many files may be open")
        })?;
        self.scratch.begin_run(request.limits.scratch)?;
        let (stderr_reader, stderr_writer) = io::pipe().or_cannot("create a pipe")?;
        let stderr = match relayed_stderr {
            Some(stderr) => stderr,
            None if request.merge_stderr => stdout.try_clone()?,
            None => stderr_writer.into(),
        };
        let streams = StandardStreams { stdin, stdout, stderr };

        let (program, started) = match self.spawn_with_retries(request, &streams) {
            Ok(spawned) => spawned,
            // An error with an `errno` means that the program could not be executed. Any other
            // error is a failure of the helper.
            Err(error) => match error.raw_os_error() {
                Some(errno) => {
                    let refused = Measurements::of_malformed_executable(errno)
                        .filter(|_| request.may_be_malformed);
                    return Ok(refused.map_or(Reply::NotStarted(errno), Reply::Finished));
                }
                None => return Err(error),
            },
        };

        // The helper closes its copies of the streams, so that whoever is at the other end notices
        // when the program closes them. It keeps those that lead to the judge, in order to see
        // when the program has to wait for the judge.
        let StandardStreams { stdin, stdout, stderr } = streams;
        let relayed = RelayedStreams { stdin, stderr, waiting_samples: 0 };
        let relayed = request.is_relayed.then_some(relayed);
        let stdout = request.judge_reads.then_some(stdout);

        self.tree.begin_run(program, request);
        let monitor = RunMonitor {
            tree: &mut self.tree,
            scratch: &self.scratch,
            channel,
            limits: &request.limits,
            sampling_interval: monitor::sampling_interval(&self.launch),
            clock: wall_clock::WallClock::since(started),
            stdout,
            relayed,
            idle_samples: None,
            watched_pipe: None,
            starvation: StarvationMeter::start(),
        };
        let mut measurements = monitor.measure(stderr_reader)?;
        if self.launch.is_jury {
            measurements.crash_report = self.scratch.read_crash_report()?;
            measurements.left_files_in_tmp = self.scratch.has_files_in_tmp();
        }
        Ok(Reply::Finished(measurements))
    }

    /// Starts the program, and returns its process id and the time at which it was started.
    ///
    /// A file cannot be executed while it is open for writing. If the judge has just written the
    /// executable, any process that the judge forked meanwhile holds it open until that process
    /// calls `exec`. This soon passes, so the helper waits and tries again.
    fn spawn_with_retries(
        &mut self,
        request: &RunRequest,
        streams: &StandardStreams,
    ) -> io::Result<(Pid, Instant)> {
        let mut attempts = 0;
        loop {
            let started = Instant::now();
            attempts += 1;
            let error = match self.spawn(request, streams) {
                Ok(program) => return Ok((program, started)),
                Err(error) => error,
            };
            let is_busy = error.raw_os_error() == Some(libc::ETXTBSY);
            if !is_busy || attempts >= MAX_SPAWN_ATTEMPTS {
                return Err(error);
            }
            std::thread::sleep(SPAWN_RETRY_DELAY);
        }
    }

    fn spawn(&mut self, request: &RunRequest, streams: &StandardStreams) -> io::Result<Pid> {
        #[cfg(confinable)]
        if let Some(confinement) = &mut self.confinement {
            return confinement.spawn(&self.launch, request, &self.scratch, streams);
        }
        spawn::spawn_unconfined(&self.launch, request, self.scratch.path(), streams)
    }
}
