//! Starts a program in the sandbox.
//!
//! This works like `vfork`, but with a pause in which the helper attaches to the child:
//!
//! 1. The helper creates a child that shares its memory. The child waits.
//! 2. The helper starts to trace the child, lets it continue, and goes to sleep.
//! 3. The child sets up its streams, limits and Landlock rules, and calls `exec`.
//! 4. The kernel wakes the helper.
//!
//! So the two processes never do any work in their shared memory at the same time, and the program
//! is traced from its first instruction without having to be stopped.

use std::ffi::{CString, OsStr, c_char, c_int, c_void};
use std::io;
use std::mem::MaybeUninit;
use std::os::fd::OwnedFd;
use std::os::unix::ffi::OsStrExt;
use std::path::Path;
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering};

use rustix::fs::{Mode, OFlags};
use rustix::io::{Errno, retry_on_intr};
use rustix::process::{Pid, Resource, WaitOptions, waitpid};
use rustix::thread::{CapabilitySet, CapabilitySets, capabilities, futex, set_capabilities};

use super::landlock::restrict_self;
use super::ptrace::{TraceMode, Tracee};
use crate::sandbox::helper::bypass::BypassToken;
use crate::sandbox::helper::context::IoContext;
use crate::sandbox::helper::rlimit::{self, ResourceLimit};
use crate::sandbox::helper::spawn::{StandardStreams, environment};
use crate::sandbox::machine_limits::MAX_OPEN_FILES;
use crate::sandbox::{LaunchSpec, RunRequest};

/// The size of the stack that the child uses until it calls `exec`.
const CHILD_STACK_BYTES: usize = 64 * 1024;
/// How long the helper waits for the child to call `exec`, before it tries to resume the child.
const RESUME_INTERVAL: futex::Timespec = futex::Timespec { tv_sec: 1, tv_nsec: 0 };

/// The code that a child runs. The child shares the helper's memory, so this code must not allocate
/// or panic, and any error that it returns must be a plain `errno`.
type ChildAction<'a> = &'a dyn Fn() -> io::Result<()>;

/// The memory through which the helper and the child communicate.
struct SharedChildState<'a> {
    action: ChildAction<'a>,
    /// A futex that the helper sets to 1 when the child may run `action`.
    may_start: AtomicU32,
    /// A futex that is 1 while the child uses the helper's memory. The kernel clears it when the
    /// child calls `exec` or dies. If `action` returns, the child clears it itself, because an
    /// exiting tracee stops and waits for the helper before the kernel would clear it.
    is_sharing_memory: AtomicU32,
    /// Whether `action` returned, which means that the child did not call `exec`.
    has_returned: AtomicBool,
    /// The error that `action` returned, or 0.
    errno: AtomicU32,
}

/// What became of a child that `run_in_child` started.
struct ChildReport {
    pid: Pid,
    /// The result of attaching to the child. It is `Ok` if tracing was not asked for.
    trace_result: io::Result<()>,
    /// The result of the child's action. It is `Ok` if the child called `exec`.
    action_result: io::Result<()>,
}

/// A list of strings in the form that `execve` takes.
struct CStringArray {
    /// A pointer to each string, followed by a null pointer.
    pointers: Vec<*const c_char>,
    _strings: Vec<CString>,
}

impl CStringArray {
    fn new(items: impl IntoIterator<Item = impl AsRef<OsStr>>) -> io::Result<Self> {
        let mut strings = Vec::new();
        for item in items {
            strings.push(CString::new(item.as_ref().as_bytes())?);
        }
        let mut pointers: Vec<_> = strings.iter().map(|string| string.as_ptr()).collect();
        pointers.push(std::ptr::null());
        Ok(Self { pointers, _strings: strings })
    }
}

pub struct ProgramStarter {
    bypass: BypassToken,
    /// The capabilities that a program keeps.
    capabilities: CapabilitySets,
    /// The elements are `u128` because a stack must be aligned to 16 bytes.
    child_stack: Box<[MaybeUninit<u128>]>,
}

impl ProgramStarter {
    pub fn new(bypass: BypassToken, is_root: bool) -> io::Result<Self> {
        // Root keeps the capability to enter other users' folders, because the submissions that it
        // judges are often there. The mounts or Landlock still decide what a program can open.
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
        let child_stack = Box::new_uninit_slice(CHILD_STACK_BYTES / size_of::<u128>());
        Ok(Self { bypass, capabilities, child_stack })
    }

    /// Starts a child that executes no program, and returns whether the child could be traced. If
    /// `ruleset` is given, this fails unless those rules keep the child from opening `/`.
    pub fn probe(&mut self, ruleset: Option<&OwnedFd>) -> io::Result<bool> {
        let check_ruleset = || {
            let Some(ruleset) = ruleset else { return Ok(()) };
            restrict_self(ruleset)?;
            match rustix::fs::open(c"/", OFlags::DIRECTORY, Mode::empty()) {
                Ok(_) => Err(Errno::NOTSUP.into()),
                Err(_) => Ok(()),
            }
        };
        let child = self.run_in_child(Some(TraceMode::Usual), &check_ruleset)?;
        child.action_result.or_cannot("enforce the Landlock rules")?;
        Ok(child.trace_result.is_ok())
    }

    /// Starts the program in a process group of its own, and returns its process id. An error that
    /// has an `errno` means that the program itself could not be executed.
    pub fn start(
        &mut self,
        launch: &LaunchSpec,
        request: &RunRequest,
        scratch: &Path,
        streams: &StandardStreams,
        ruleset: Option<&OwnedFd>,
        should_trace: bool,
    ) -> io::Result<Pid> {
        // The child must not allocate, so everything that it needs is prepared here.
        let argv = CStringArray::new(launch.command.iter().chain(&request.arguments))?;
        let assignments = environment(launch, scratch)
            .into_iter()
            .map(|(name, value)| [name, value].join(OsStr::new("=")));
        let envp = CStringArray::new(assignments)?;
        let working_folder = CString::new(scratch.as_os_str().as_bytes())?;
        // A file may grow one byte beyond the scratch limit. So when the kernel stops a file from
        // growing, the helper sees that the scratch limit has been exceeded.
        let file_size = ResourceLimit::at_most(Resource::Fsize, request.limits.scratch + 1);
        let open_files = ResourceLimit::at_most(Resource::Nofile, MAX_OPEN_FILES);
        let mut limits = rlimit::common_limits(request).to_vec();
        limits.extend([file_size, open_files]);
        let bypass = self.bypass;
        let capabilities = self.capabilities;

        let exec_program = || {
            rustix::stdio::dup2_stdin(&streams.stdin)?;
            rustix::stdio::dup2_stdout(&streams.stdout)?;
            rustix::stdio::dup2_stderr(&streams.stderr)?;
            rustix::process::chdir(working_folder.as_c_str())?;
            for limit in &limits {
                limit.apply()?;
            }
            if let Some(ruleset) = ruleset {
                restrict_self(ruleset)?;
            }
            set_capabilities(None, capabilities)?;
            // SAFETY: `setpgid` and `signal` take no pointers. Both arrays end in a null pointer,
            // and they and their strings live until `start` returns.
            unsafe {
                bypass.syscall(libc::SYS_setpgid, [0; 5])?;
                // The helper ignores SIGPIPE, and the program would inherit that.
                libc::signal(libc::SIGPIPE, libc::SIG_DFL);
                libc::execve(argv.pointers[0], argv.pointers.as_ptr(), envp.pointers.as_ptr());
            }
            Err(io::Error::last_os_error())
        };
        let is_watched = !request.watched_limits.is_empty();
        let mode = if is_watched { TraceMode::StopAtExec } else { TraceMode::Usual };
        let child = self.run_in_child(should_trace.then_some(mode), &exec_program)?;
        child.action_result?;
        if child.trace_result.is_err() {
            bypass.kill(child.pid.as_raw_pid());
        }
        child.trace_result.or_cannot("trace the program")?;
        Ok(child.pid)
    }

    /// Runs `action` in a new process, and waits until it calls `exec` or returns. If it returns,
    /// the process is also reaped.
    fn run_in_child(
        &mut self,
        trace: Option<TraceMode>,
        action: ChildAction,
    ) -> io::Result<ChildReport> {
        let state = SharedChildState {
            action,
            may_start: AtomicU32::new(0),
            is_sharing_memory: AtomicU32::new(1),
            has_returned: AtomicBool::new(false),
            errno: AtomicU32::new(0),
        };
        let stack_top = self.child_stack.as_mut_ptr_range().end.cast();
        let flags = libc::CLONE_VM | libc::CLONE_CHILD_CLEARTID | libc::SIGCHLD;
        let argument = (&raw const state).cast_mut().cast();
        let parent_tid = self.bypass.secret();
        let thread_local_storage = 0usize;
        let child_tid = state.is_sharing_memory.as_ptr();
        // SAFETY: The child runs on a stack of its own, and touches nothing but `state` until the
        // helper lets it start and goes to sleep below. The stack and `state` both outlive the
        // child's use of them. The kernel ignores `parent_tid`, which holds the bypass token,
        // because CLONE_PARENT_SETTID is not set.
        let raw_pid = unsafe {
            libc::clone(
                child_main,
                stack_top,
                flags,
                argument,
                parent_tid,
                thread_local_storage,
                child_tid,
            )
        };
        let Some(pid) = Pid::from_raw(raw_pid.max(0)) else {
            return Err(io::Error::last_os_error()).or_cannot("start a process");
        };

        let tracee = Tracee { pid, bypass: self.bypass };
        let trace_result = trace.map_or(Ok(()), |mode| tracee.seize(mode));
        store_and_wake(&state.may_start, 1);
        let is_sharing_memory = &state.is_sharing_memory;
        while is_sharing_memory.load(Ordering::Acquire) == 1 {
            let waited =
                futex::wait(is_sharing_memory, futex::Flags::empty(), 1, Some(&RESUME_INTERVAL));
            // A signal from outside makes a traced child stop and wait for the helper. Without
            // this, each of the two would wait for the other forever.
            if waited == Err(Errno::TIMEDOUT) {
                tracee.resume(0);
            }
        }

        if state.has_returned.load(Ordering::Acquire) {
            reap_exiting_child(tracee)?;
        }
        let action_result = match state.errno.load(Ordering::Acquire) {
            0 => Ok(()),
            errno => Err(io::Error::from_raw_os_error(errno as i32)),
        };
        Ok(ChildReport { pid, trace_result, action_result })
    }
}

/// The child's entry point. It returns the child's exit code, unless the action calls `exec`.
extern "C" fn child_main(state: *mut c_void) -> c_int {
    // SAFETY: `run_in_child` passes a pointer to a `SharedChildState`, and does not return while
    // the child shares its memory.
    let state = unsafe { &*state.cast::<SharedChildState>() };
    while state.may_start.load(Ordering::Acquire) == 0 {
        _ = futex::wait(&state.may_start, futex::Flags::empty(), 0, None);
    }
    if let Err(error) = (state.action)() {
        let errno = error.raw_os_error().unwrap_or(libc::EINVAL);
        state.errno.store(errno as u32, Ordering::Release);
    }
    state.has_returned.store(true, Ordering::Release);
    store_and_wake(&state.is_sharing_memory, 0);
    127
}

/// Sets a futex to `value`, and wakes the process that is waiting on it.
fn store_and_wake(futex_word: &AtomicU32, value: u32) {
    futex_word.store(value, Ordering::Release);
    _ = futex::wake(futex_word, futex::Flags::empty(), 1);
}

/// Waits until a child has exited, and resumes it whenever it stops on the way.
fn reap_exiting_child(child: Tracee) -> io::Result<()> {
    loop {
        match retry_on_intr(|| waitpid(Some(child.pid), WaitOptions::empty()))? {
            Some((_, status)) if status.stopped() => child.resume(0),
            _ => return Ok(()),
        }
    }
}
