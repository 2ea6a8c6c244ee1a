//! Limits of the machine that no sandbox can lift.

use rustix::process::{Resource, getrlimit};

/// Returns the hard limit on the size of a stack, in bytes.
pub fn max_stack_size() -> u64 {
    getrlimit(Resource::Stack).maximum.unwrap_or(u64::MAX)
}

/// Returns the size of the machine's memory and swap space together, in bytes.
#[cfg(target_os = "linux")]
pub fn total_memory() -> u64 {
    let system = rustix::system::sysinfo();
    (system.totalram + system.totalswap) as u64 * u64::from(system.mem_unit)
}

/// Returns `u64::MAX`, because the size of the memory is only known on Linux.
#[cfg(not(target_os = "linux"))]
pub fn total_memory() -> u64 {
    u64::MAX
}
