//! Defines what a program starts with at every sandbox level, and starts a program at the level
//! `none`, where only portable calls are used.

use std::ffi::OsStr;
use std::io;
use std::os::fd::OwnedFd;
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::Command;

use rustix::process::Pid;

use super::rlimit;
use crate::sandbox::{LaunchSpec, RunRequest};

pub struct StandardStreams {
    pub stdin: OwnedFd,
    pub stdout: OwnedFd,
    pub stderr: OwnedFd,
}

/// Closes inherited files, and resets signals that are ignored or blocked. The judge may have got
/// these from its own parent, and they would otherwise be passed on to every program.
///
/// The helper must call this before it does anything else.
pub fn reset_inherited_state() {
    // SAFETY: This runs first in the helper, so no value owns a descriptor above stderr, and no
    // signal handler that the helper relies on has been installed. The signal set is a local
    // variable, which is initialised before it is used.
    unsafe {
        // Kernels before Linux 5.9 do not have `close_range`.
        #[cfg(target_os = "linux")]
        if libc::syscall(libc::SYS_close_range, 3, u32::MAX, 0) != 0 {
            for descriptor in 3..4096 {
                libc::close(descriptor);
            }
        }
        for signal in 1..32 {
            // SIGPIPE stays ignored, so that the helper can still clean up if the judge is gone.
            if signal != libc::SIGPIPE {
                libc::signal(signal, libc::SIG_DFL);
            }
        }
        let mut no_signals = std::mem::zeroed();
        libc::sigemptyset(&mut no_signals);
        libc::sigprocmask(libc::SIG_SETMASK, &no_signals, std::ptr::null_mut());
    }
}

/// Returns the names and values of the program's environment variables. These are the variables of
/// `launch`, followed by `HOME` and `TMPDIR`, which both name the scratch folder.
pub fn environment<'a>(launch: &'a LaunchSpec, scratch: &'a Path) -> Vec<(&'a OsStr, &'a OsStr)> {
    let mut variables = Vec::with_capacity(launch.environment.len() + 2);
    for (name, value) in &launch.environment {
        variables.push((name.as_os_str(), value.as_os_str()));
    }
    variables.push((OsStr::new("HOME"), scratch.as_os_str()));
    variables.push((OsStr::new("TMPDIR"), scratch.as_os_str()));
    variables
}

/// Starts the program without a sandbox, in a process group of its own.
pub fn spawn_unconfined(
    launch: &LaunchSpec,
    request: &RunRequest,
    scratch: &Path,
    streams: &StandardStreams,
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
    let limits = rlimit::common_limits(request);
    let before_exec = move || {
        #[cfg(target_os = "linux")]
        rustix::process::set_parent_process_death_signal(Some(rustix::process::Signal::KILL))?;
        for limit in &limits {
            limit.apply()?;
        }
        Ok(())
    };
    // SAFETY: The closure runs between `fork` and `exec`. It only makes system calls, on values
    // that it owns.
    unsafe { command.pre_exec(before_exec) };
    // The `Child` is not waited for here. `ProcessTree` reaps it, to get its resource usage.
    Ok(Pid::from_child(&command.spawn()?))
}
