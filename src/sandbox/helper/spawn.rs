//! What any program starts with, and how one is started with portable calls.

use std::ffi::OsStr;
use std::io;
use std::os::fd::OwnedFd;
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::Command;

use rustix::process::{Pid, Resource, Rlimit, getrlimit, setrlimit};

use crate::model::units::MIB;
use crate::sandbox::{LaunchSpec, RunLimits, RunRequest};

pub struct Streams {
    pub stdin: OwnedFd,
    pub stdout: OwnedFd,
    pub stderr: OwnedFd,
}

/// Drops what the judge's own parent handed down, which would otherwise reach the programs:
/// open files, and signals that are ignored or blocked.
pub fn forget_inheritance() {
    // SAFETY: this runs first in the helper, which owns no descriptor above stderr and has no
    // handler that matters yet. The signal set is a local variable, emptied before it is used.
    unsafe {
        #[cfg(target_os = "linux")]
        if libc::syscall(libc::SYS_close_range, 3, u32::MAX, 0) != 0 {
            (3..4096).for_each(|descriptor| _ = libc::close(descriptor));
        }
        (1..32)
            .filter(|&signal| signal != libc::SIGPIPE)
            .for_each(|signal| _ = libc::signal(signal, libc::SIG_DFL));
        let mut none = std::mem::zeroed();
        libc::sigemptyset(&mut none);
        libc::sigprocmask(libc::SIG_SETMASK, &none, std::ptr::null_mut());
    }
}

/// `wanted`, or as near to it as the hard limit allows.
pub fn within_reach((resource, wanted): (Resource, u64)) -> (Resource, Rlimit) {
    let limit = Some(wanted.min(getrlimit(resource).maximum.unwrap_or(u64::MAX)));
    (resource, Rlimit { current: limit, maximum: limit })
}

/// The kernel's CPU limit fires early under load, so it is only a distant backstop.
pub fn cpu_backstop(bounds: &RunLimits) -> (Resource, Rlimit) {
    within_reach((Resource::Cpu, bounds.cpu.as_secs() * 2 + 2))
}

/// Address space is left unlimited: runtimes reserve far more than they use.
pub fn resource_limits(bounds: &RunLimits) -> [(Resource, Rlimit); 3] {
    // A little over the memory bound, so that runaway recursion passes that before it faults.
    let mut stack = within_reach((Resource::Stack, bounds.memory + 4 * MIB));
    // Contest programs often raise their own stack limit, and resident memory is watched anyway.
    stack.1.maximum = getrlimit(Resource::Stack).maximum;
    // Linux hands a core to the crash reporter even at a limit of 0, but not at 1.
    let core = within_reach((Resource::Core, cfg!(target_os = "linux").into()));
    [stack, cpu_backstop(bounds), core]
}

pub fn environment<'a>(
    launch: &'a LaunchSpec,
    scratch: &'a Path,
) -> impl Iterator<Item = (&'a OsStr, &'a OsStr)> {
    let own = launch.environment.iter().map(|(name, value)| (name.as_os_str(), value.as_os_str()));
    own.chain(["HOME", "TMPDIR"].map(|name| (name.as_ref(), scratch.as_os_str())))
}

pub fn portable(
    launch: &LaunchSpec,
    request: &RunRequest,
    scratch: &Path,
    streams: &Streams,
) -> io::Result<Pid> {
    let (executable, arguments) =
        launch.command.split_first().ok_or_else(|| io::Error::other("the command is empty"))?;
    let mut command = Command::new(executable);
    command
        .args(arguments)
        .args(&request.arguments)
        .env_clear()
        .envs(environment(launch, scratch))
        .current_dir(scratch)
        .process_group(0)
        .stdin(streams.stdin.try_clone()?)
        .stdout(streams.stdout.try_clone()?)
        .stderr(streams.stderr.try_clone()?);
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
