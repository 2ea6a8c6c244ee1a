//! Runs programs under limits and measures them. It knows nothing about answers or verdicts.
//!
//! The rest of the crate uses the two traits in `interface.rs`. `HelperSandbox` implements them for
//! real, and `FakeSandbox` implements them for unit tests, without starting any process.
//!
//! Three kinds of process take part in a real run:
//!
//! - The **judge** is the main process. It opens one session for each program on each thread.
//! - Each session has a **helper**, which is this binary executed again. The helper sets up the
//!   sandbox, starts each run, watches the limits, keeps the start and the end of stderr, and kills
//!   whatever is left. A child inherits its parent's figure for peak memory, so programs are
//!   started from the small helper and not from the judge.
//! - The **program** reads a sealed copy of its input, and writes to a pipe that the judge reads.
//!
//! The judge and a helper talk over one socket. When that socket closes, for whatever reason, the
//! helper kills the program, removes its scratch folder and exits.
#![allow(unsafe_code)]

mod channel;
#[cfg(test)]
pub mod fake;
mod folder;
pub mod helper;
mod helper_process;
mod helper_sandbox;
mod helper_session;
mod interface;
mod level;
mod machine;
mod machine_limits;
mod measurements;
mod messages;
mod relay;
mod relay_input;
mod request;
mod stdin;

pub use folder::ScratchFolder;
pub use helper_process::{HELPER_COMMAND, HelperProcess, PipedRun};
pub use helper_sandbox::HelperSandbox;
pub use interface::{Sandbox, Session};
pub use level::{Protections, SandboxLevel};
pub use machine::{max_stack_size, total_memory};
pub use machine_limits::{LimitKind, MachineLimit, raise_soft_limits};
pub use measurements::{CapturedStream, Denial, Measurements, StopReason, Termination};
pub use relay::{OutputSink, OutputStream, Relay};
pub use relay_input::RelayedInput;
pub use request::{CRASH_REPORT_FILE, LaunchSpec, RunLimits, RunRequest};
