//! Starts a program with portable calls, and says which resource limits any program gets.

use std::io;
use std::os::fd::OwnedFd;
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::Command;

use rustix::process::{Pid, Resource, Rlimit, getrlimit, setrlimit};

use crate::model::units::MIB;
use crate::sandbox::{Bounds, Launch, Request};

pub struct Streams {
    pub stdin: OwnedFd,
    pub stdout: OwnedFd,
    pub stderr: OwnedFd,
}

/// Address space is left unlimited: runtimes reserve far more than they use.
pub fn resource_limits(bounds: &Bounds) -> [(Resource, Rlimit); 3] {
    // The kernel's CPU limit fires early under load, so it is only a distant backstop.
    let backstop = bounds.cpu.as_secs() * 2 + 2;
    // A little over the memory bound, so that runaway recursion passes that before it faults.
    let stack = bounds.memory + 4 * MIB;
    [(Resource::Stack, stack), (Resource::Cpu, backstop), (Resource::Core, 0)].map(
        |(resource, wanted)| {
            let limit = Some(wanted.min(getrlimit(resource).maximum.unwrap_or(u64::MAX)));
            (resource, Rlimit { current: limit, maximum: limit })
        },
    )
}

pub fn portable(
    launch: &Launch,
    request: &Request,
    scratch: &Path,
    streams: Streams,
) -> io::Result<Pid> {
    let (executable, arguments) =
        launch.command.split_first().ok_or_else(|| io::Error::other("the command is empty"))?;
    let mut command = Command::new(executable);
    command
        .args(arguments)
        .args(&request.arguments)
        .env_clear()
        .envs([("HOME", scratch), ("TMPDIR", scratch)])
        .envs(launch.environment.iter().cloned())
        .current_dir(scratch)
        .process_group(0)
        .stdin(streams.stdin)
        .stdout(streams.stdout)
        .stderr(streams.stderr);
    let limits = resource_limits(&request.bounds);
    let prepare = move || {
        #[cfg(target_os = "linux")]
        rustix::process::set_parent_process_death_signal(Some(rustix::process::Signal::KILL))?;
        limits.into_iter().try_for_each(|(resource, limit)| Ok(setrlimit(resource, limit)?))
    };
    // SAFETY: between fork and exec, the closure only makes system calls on values that it owns.
    unsafe { command.pre_exec(prepare) };
    // The tree reaps the child, to get its resource usage.
    Ok(Pid::from_child(&command.spawn()?))
}
