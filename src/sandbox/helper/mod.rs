//! The helper process: it serves one session, and lives until the judge closes the socket.

mod proc;
mod scratch;
mod spawn;
mod tree;
mod watch;

use std::io;
use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::net::UnixStream;

use super::channel::Channel;
use super::protocol::{Order, Reply, Setup};
use super::{Launch, Request};
use scratch::Scratch;
use spawn::Streams;
use tree::Tree;

/// Serves the judge at the other end of stdin.
pub fn serve() -> io::Result<()> {
    let channel = Channel(UnixStream::from(io::stdin().as_fd().try_clone_to_owned()?));
    let Some((setup, _)) = channel.receive()? else { return Ok(()) };
    Helper::new(setup)
        .and_then(|mut helper| helper.obey(&channel))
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

struct Helper {
    launch: Launch,
    // Declared before `scratch`, so that the processes are gone before their folder is removed.
    tree: Tree,
    scratch: Scratch,
}

impl Helper {
    fn new(setup: Setup) -> io::Result<Self> {
        // Away from the terminal, Ctrl-C reaches the judge alone, which winds things down in order.
        rustix::process::setsid().step("leave the terminal's session")?;
        let tree = Tree::new()?;
        let scratch = Scratch::new(setup.temporary_folder.into())?;
        Ok(Self { launch: setup.launch, tree, scratch })
    }

    fn obey(&mut self, channel: &Channel) -> io::Result<()> {
        while let Some((order, descriptors)) = channel.receive()? {
            let reply = match order {
                Order::Scratch => Reply::Scratch(self.scratch.lend()?.into()),
                Order::Run(request) => self.run(channel, &request, descriptors)?,
                Order::Stop(_) => continue,
            };
            channel.send(&reply, &[])?;
        }
        Ok(())
    }

    fn run(
        &mut self,
        channel: &Channel,
        request: &Request,
        streams: Vec<OwnedFd>,
    ) -> io::Result<Reply> {
        let [stdin, stdout] = streams.try_into().map_err(|_| {
            io::Error::other("the program's streams did not arrive; too many files may be open")
        })?;
        self.scratch.begin_run()?;
        let (stderr_reader, stderr) = io::pipe().step("create a pipe")?;
        let stderr = if request.merge_stderr { stdout.try_clone()? } else { stderr.into() };
        let streams = Streams { stdin, stdout, stderr };
        let started = std::time::Instant::now();
        match spawn::portable(&self.launch, request, self.scratch.path(), streams) {
            Ok(program) => self.tree.plant(program),
            Err(error) => return error.raw_os_error().map(Reply::NotStarted).ok_or(error),
        }
        let watch = watch::Watch { tree: &mut self.tree, scratch: &self.scratch, channel, started };
        watch.until_the_end(&request.bounds, stderr_reader).map(Reply::Finished)
    }
}
