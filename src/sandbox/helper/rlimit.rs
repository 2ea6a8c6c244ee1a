//! The resource limits that the kernel enforces on a program.
//!
//! These are only a second line of defence. The helper enforces the limits of a run itself, by
//! sampling the program's processes.

use std::io;

use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};

use crate::model::units::MIB;
use crate::sandbox::{RunLimits, RunRequest};

/// The soft and the hard limit on one resource.
#[derive(Clone, Copy)]
pub struct ResourceLimit {
    resource: Resource,
    pub values: Rlimit,
}

impl ResourceLimit {
    /// Returns a soft and a hard limit of `wanted`. If the helper's own hard limit is lower, that
    /// is used instead, because a hard limit cannot be raised.
    pub fn at_most(resource: Resource, wanted: u64) -> Self {
        let hard_limit = getrlimit(resource).maximum.unwrap_or(u64::MAX);
        let limit = Some(wanted.min(hard_limit));
        Self { resource, values: Rlimit { current: limit, maximum: limit } }
    }

    /// Sets the limit on the calling process. This does not allocate, so a child may call it
    /// before `exec`.
    pub fn apply(&self) -> io::Result<()> {
        Ok(setrlimit(self.resource, self.values)?)
    }
}

/// Returns the kernel's limit on CPU time. The kernel enforces it too early when the machine is
/// busy, so it is set far above the limit of the run.
pub fn cpu_backstop(limits: &RunLimits) -> ResourceLimit {
    ResourceLimit::at_most(Resource::Cpu, limits.cpu.as_secs() * 2 + 2)
}

/// Returns the limits that a program gets at every sandbox level. There is no limit on address
/// space, because language runtimes reserve far more of it than they use.
pub fn common_limits(request: &RunRequest) -> [ResourceLimit; 3] {
    let limits = &request.limits;
    // The stack may grow a little beyond the memory limit, so that runaway recursion exceeds the
    // memory limit before it overflows the stack.
    let stack_size = request.stack_limit.unwrap_or(limits.memory + 4 * MIB);
    let mut stack = ResourceLimit::at_most(Resource::Stack, stack_size);
    // Contest programs often raise their own stack limit, so the hard limit is not lowered. That
    // is safe, because the helper watches resident memory anyway.
    stack.values.maximum = getrlimit(Resource::Stack).maximum;
    // Linux pipes a core dump to the crash reporter even at a limit of 0, but not at a limit of 1.
    let core_size = if cfg!(target_os = "linux") { 1 } else { 0 };
    let core = ResourceLimit::at_most(Resource::Core, core_size);
    [stack, cpu_backstop(limits), core]
}
