//! Starts a confined program.
//!
//! This is `vfork` with a pause. The child shares the helper's memory and waits; the helper starts
//! tracing it, lets it go, and sleeps until it has called `exec`. So the two never run Rust code
//! at the same time, and the program is traced from its first instruction with no stop.

use std::ffi::{CStr, CString, OsStr, c_char, c_int, c_void};
use std::io;
use std::mem::MaybeUninit;
use std::os::fd::{AsRawFd, OwnedFd};
use std::os::unix::ffi::OsStrExt;
use std::path::Path;
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering};

use rustix::fs::{Mode, OFlags};
use rustix::io::{Errno, retry_on_intr};
use rustix::process::{Pid, Resource, Rlimit, WaitOptions, setrlimit, waitpid};
use rustix::thread::{CapabilitySet, CapabilitySets, capabilities, futex, set_capabilities};

use super::Pass;
use super::ptrace::Tracee;
use crate::sandbox::helper::Step;
use crate::sandbox::helper::spawn::{Streams, environment, resource_limits, within_reach};
use crate::sandbox::{LaunchSpec, RunRequest};

const STACK_WORDS: usize = 4096;
/// Few enough that pipes and socket pairs cannot hold much memory.
const OPEN_FILES: u64 = 512;
const PATIENCE: futex::Timespec = futex::Timespec { tv_sec: 1, tv_nsec: 0 };

pub struct Starter {
    pass: Pass,
    capabilities: CapabilitySets,
    stack: Box<[MaybeUninit<u128>]>,
}

/// What the helper and the child share.
struct Handover<'a> {
    /// It may not allocate or panic, and its error must be a plain `errno`.
    task: &'a dyn Fn() -> io::Result<()>,
    released: AtomicU32,
    /// The kernel clears this at `exec`. A child whose task returns does so itself, since it stops
    /// for its tracer on the way out.
    sharing: AtomicU32,
    returned: AtomicBool,
    errno: AtomicU32,
}

fn set_and_wake(word: &AtomicU32, value: u32) {
    word.store(value, Ordering::Release);
    _ = futex::wake(word, futex::Flags::empty(), 1);
}

extern "C" fn child_main(handover: *mut c_void) -> c_int {
    // SAFETY: `in_child` passes a `Handover`, and does not return while we share its memory.
    let handover = unsafe { &*handover.cast::<Handover>() };
    while handover.released.load(Ordering::Acquire) == 0 {
        _ = futex::wait(&handover.released, futex::Flags::empty(), 0, None);
    }
    if let Err(error) = (handover.task)() {
        handover
            .errno
            .store(error.raw_os_error().unwrap_or(libc::EINVAL) as u32, Ordering::Release);
    }
    handover.returned.store(true, Ordering::Release);
    set_and_wake(&handover.sharing, 0);
    127
}

fn restrict_self(rules: &OwnedFd) -> io::Result<()> {
    // SAFETY: the call takes a descriptor and flags, and no pointers.
    match unsafe { libc::syscall(libc::SYS_landlock_restrict_self, rules.as_raw_fd(), 0) } {
        0 => Ok(()),
        _ => Err(io::Error::last_os_error()),
    }
}

fn c_strings<'a>(
    words: impl Iterator<Item = &'a [u8]>,
) -> io::Result<(Vec<CString>, Vec<*const c_char>)> {
    let strings: Vec<CString> = words.map(CString::new).collect::<Result<_, _>>()?;
    let pointers = strings.iter().map(|string| string.as_ptr()).chain([std::ptr::null()]).collect();
    Ok((strings, pointers))
}

fn bury(tracee: Tracee) -> io::Result<()> {
    while retry_on_intr(|| waitpid(Some(tracee.pid), WaitOptions::empty()))?
        .is_some_and(|(_, status)| status.stopped())
    {
        tracee.resume(0);
    }
    Ok(())
}

impl Starter {
    pub fn new(pass: Pass, is_root: bool) -> io::Result<Self> {
        // Root keeps its way into other users' folders, where its submissions often are. The
        // mounts or Landlock still decide what it can open there.
        let kept = if is_root {
            capabilities(None)?.permitted & CapabilitySet::DAC_OVERRIDE
        } else {
            CapabilitySet::empty()
        };
        let capabilities = CapabilitySets {
            effective: kept,
            permitted: kept,
            inheritable: CapabilitySet::empty(),
        };
        Ok(Self { pass, capabilities, stack: Box::new_uninit_slice(STACK_WORDS) })
    }

    /// Runs `task` in a new process, until it calls `exec` or returns. Gives the process, whether
    /// it could be traced, and how the task went. A process whose task returned has been reaped.
    fn in_child(
        &mut self,
        trace: bool,
        task: &dyn Fn() -> io::Result<()>,
    ) -> io::Result<(Pid, io::Result<()>, io::Result<()>)> {
        let handover = Handover {
            task,
            released: 0.into(),
            sharing: 1.into(),
            returned: false.into(),
            errno: 0.into(),
        };
        let flags = libc::CLONE_VM | libc::CLONE_CHILD_CLEARTID | libc::SIGCHLD;
        // SAFETY: the child runs on a stack of its own, and touches nothing but `handover` until we
        // are asleep below. Both outlive its use of them. Without CLONE_PARENT_SETTID, the kernel
        // ignores the argument that holds the pass.
        let child = unsafe {
            let (top, shared) =
                (self.stack.as_mut_ptr_range().end.cast(), (&raw const handover).cast_mut().cast());
            libc::clone(
                child_main,
                top,
                flags,
                shared,
                self.pass.0,
                0usize,
                handover.sharing.as_ptr(),
            )
        };
        let pid = Pid::from_raw(child.max(0))
            .ok_or_else(io::Error::last_os_error)
            .step("start a process")?;
        let tracee = Tracee { pid, pass: self.pass };
        let traced = if trace { tracee.seize() } else { Ok(()) };
        set_and_wake(&handover.released, 1);
        while handover.sharing.load(Ordering::Acquire) == 1 {
            // A signal from outside would stop the child for us, while we wait for it.
            if futex::wait(&handover.sharing, futex::Flags::empty(), 1, Some(&PATIENCE))
                == Err(Errno::TIMEDOUT)
            {
                tracee.resume(0);
            }
        }
        if handover.returned.load(Ordering::Acquire) {
            bury(tracee)?;
        }
        let outcome = match handover.errno.load(Ordering::Acquire) {
            0 => Ok(()),
            errno => Err(io::Error::from_raw_os_error(errno as i32)),
        };
        Ok((pid, traced, outcome))
    }

    /// Tries a start without a program, and tells whether tracing works. With `rules`, it also
    /// requires that they hide the root folder.
    pub fn rehearse(&mut self, rules: Option<&OwnedFd>) -> io::Result<bool> {
        let (_, traced, outcome) = self.in_child(true, &|| {
            let Some(rules) = rules else { return Ok(()) };
            restrict_self(rules)?;
            rustix::fs::open(c"/", OFlags::DIRECTORY, Mode::empty())
                .map_or(Ok(()), |_| Err(Errno::NOTSUP.into()))
        })?;
        outcome.step("enforce the Landlock rules")?;
        Ok(traced.is_ok())
    }

    /// An error with an `errno` means that the program itself could not be executed.
    pub fn start(
        &mut self,
        launch: &LaunchSpec,
        request: &RunRequest,
        scratch: &Path,
        streams: &Streams,
        rules: Option<&OwnedFd>,
        trace: bool,
    ) -> io::Result<Pid> {
        let (_words, words) =
            c_strings(launch.command.iter().chain(&request.arguments).map(|word| word.as_bytes()))?;
        let variables: Vec<_> = environment(launch, scratch)
            .map(|(name, value)| [name, value].join(OsStr::new("=")))
            .collect();
        let (_variables, variables) =
            c_strings(variables.iter().map(|variable| variable.as_bytes()))?;
        let folder = CString::new(scratch.as_os_str().as_bytes())?;
        // One byte over the bound, so that a program that reaches this is seen to have passed that.
        let more = [(Resource::Fsize, request.bounds.scratch + 1), (Resource::Nofile, OPEN_FILES)]
            .map(within_reach);
        let limits: Vec<(Resource, Rlimit)> =
            resource_limits(&request.bounds).into_iter().chain(more).collect();
        let (pass, capabilities) = (self.pass, self.capabilities);

        let (pid, traced, outcome) = self.in_child(trace, &|| {
            rustix::stdio::dup2_stdin(&streams.stdin)?;
            rustix::stdio::dup2_stdout(&streams.stdout)?;
            rustix::stdio::dup2_stderr(&streams.stderr)?;
            rustix::process::chdir::<&CStr>(&folder)?;
            limits.iter().try_for_each(|&(resource, limit)| setrlimit(resource, limit))?;
            rules.map(restrict_self).transpose()?;
            set_capabilities(None, capabilities)?;
            // SAFETY: `setpgid` and `signal` take no pointers. Both arrays end in a null pointer,
            // and they and their strings live until `start` returns.
            unsafe {
                pass.call(libc::SYS_setpgid, [0; 5])?;
                libc::signal(libc::SIGPIPE, libc::SIG_DFL);
                libc::execve(words[0], words.as_ptr(), variables.as_ptr());
            }
            Err(io::Error::last_os_error())
        })?;
        outcome?;
        if traced.is_err() {
            pass.kill(pid.as_raw_pid());
        }
        traced.step("trace the program").map(|()| pid)
    }
}
