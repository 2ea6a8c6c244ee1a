//! The helper process: it serves one session, and lives until the judge closes the socket.

#[cfg(confinable)]
mod confine;
mod proc;
mod scratch;
mod spawn;
mod tree;
mod watch;

use std::fs::File;
use std::io;
use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::time::{Duration, Instant};

use rustix::process::Pid;

use super::channel::Channel;
use super::protocol::{Order, Reply, Setup};
use super::{LaunchSpec, Level, Protections, RunRequest};
use scratch::Scratch;
use spawn::Streams;
use tree::Tree;

/// A file that was just written is busy until every process that was forked meanwhile calls `exec`.
const TRIES_WHILE_BUSY: u32 = 200;

/// Serves the judge at the other end of stdin.
pub fn serve() -> io::Result<()> {
    spawn::forget_inheritance();
    let channel = Channel(UnixStream::from(io::stdin().as_fd().try_clone_to_owned()?));
    let Some((setup, _)) = channel.receive()? else { return Ok(()) };
    Server::new(setup)
        .and_then(|mut server| server.obey(&channel))
        .or_else(|error| channel.send(&Reply::Failed(error.to_string()), &[]))
}

/// Names the step that failed, so that a user learns which operation was refused.
trait Step<T> {
    fn step(self, doing: &str) -> io::Result<T>;
}

impl<T, E: Into<io::Error>> Step<T> for Result<T, E> {
    fn step(self, doing: &str) -> io::Result<T> {
        self.map_err(|error| {
            let error = error.into();
            io::Error::new(error.kind(), format!("cannot {doing}: {error}"))
        })
    }
}

struct Server {
    launch: LaunchSpec,
    protections: Protections,
    #[cfg(confinable)]
    confinement: Option<confine::Confinement>,
    // Declared before `scratch`, so that the processes are gone before their folder is removed.
    tree: Tree,
    scratch: Scratch,
}

impl Server {
    fn new(setup: Setup) -> io::Result<Self> {
        // Away from the terminal, Ctrl-C reaches the judge alone, which winds things down in order.
        rustix::process::setsid().step("leave the terminal's session")?;
        let tree = Tree::new()?;
        if setup.level != Level::None {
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
    fn confined(setup: Setup, mut tree: Tree) -> io::Result<Self> {
        let (confinement, scratch) = confine::Confinement::enter(&setup)?;
        tree.confine(&confinement, &setup.launch);
        Ok(Self {
            launch: setup.launch,
            protections: confinement.protections,
            confinement: Some(confinement),
            tree,
            scratch,
        })
    }

    #[cfg(not(confinable))]
    fn confined(_: Setup, _: Tree) -> io::Result<Self> {
        Err(io::Error::other("it needs Linux on x86-64 or AArch64"))
    }

    fn obey(&mut self, channel: &Channel) -> io::Result<()> {
        channel.send(&Reply::Ready(self.protections), &[])?;
        while let Some((order, descriptors)) = channel.receive()? {
            match order {
                Order::Scratch => {
                    self.scratch.lend()?;
                    let folder = File::open(self.scratch.path())?;
                    channel.send(&Reply::Scratch(self.scratch.path().into()), &[folder.as_fd()])?;
                }
                Order::Run(request) => {
                    channel.send(&self.run(channel, &request, descriptors)?, &[])?;
                    self.tree.fell();
                }
                Order::Stop(_) | Order::StopWhenIdle => {}
            }
        }
        Ok(())
    }

    fn run(
        &mut self,
        channel: &Channel,
        request: &RunRequest,
        streams: Vec<OwnedFd>,
    ) -> io::Result<Reply> {
        let [stdin, stdout] = streams.try_into().map_err(|_| {
            io::Error::other("the program's streams did not arrive; too many files may be open")
        })?;
        self.scratch.begin_run(request.bounds.scratch)?;
        let (stderr_reader, stderr) = io::pipe().step("create a pipe")?;
        let stderr = if request.merge_stderr { stdout.try_clone()? } else { stderr.into() };
        let streams = Streams { stdin, stdout, stderr };
        let mut tries = 0;
        let (program, started) = loop {
            let started = Instant::now();
            tries += 1;
            match self.spawn(request, &streams) {
                Ok(program) => break (program, started),
                Err(error)
                    if error.raw_os_error() == Some(libc::ETXTBSY) && tries < TRIES_WHILE_BUSY =>
                {
                    std::thread::sleep(Duration::from_millis(5));
                }
                Err(error) => return error.raw_os_error().map(Reply::NotStarted).ok_or(error),
            }
        };
        let Streams { stdin, stdout, stderr } = streams;
        drop((stdin, stderr));
        let stdout = Some(stdout).filter(|_| request.judge_reads);
        self.tree.plant(program, &request.bounds);
        let watch = watch::Watch {
            tree: &mut self.tree,
            scratch: &self.scratch,
            channel,
            interval: watch::sampling_interval(&self.launch),
            started,
            stdout,
            idle_samples: None,
        };
        watch.until_the_end(&request.bounds, stderr_reader).map(Reply::Finished)
    }

    fn spawn(&mut self, request: &RunRequest, streams: &Streams) -> io::Result<Pid> {
        #[cfg(confinable)]
        if let Some(confinement) = &mut self.confinement {
            return confinement.spawn(&self.launch, request, &self.scratch, streams);
        }
        spawn::portable(&self.launch, request, self.scratch.path(), streams)
    }
}
