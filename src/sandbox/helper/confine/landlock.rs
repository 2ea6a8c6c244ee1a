//! The Landlock rules: what may be read, what may be written, and no signals out.

use std::io;
use std::os::fd::OwnedFd;
use std::path::{Path, PathBuf};

use landlock::{
    ABI, Access, AccessFs, AccessNet, Ruleset, RulesetAttr, RulesetCreatedAttr, RulesetError,
    Scope, path_beneath_rules,
};
use rustix::io::Errno;

/// The crate leaves out whatever of this an older kernel lacks, and the filter makes up for it.
const WANTED: ABI = ABI::V6;
pub const GUARDS_TRUNCATION: u32 = 3;
pub const GUARDS_SIGNALS: u32 = 6;

/// The version of Landlock that the kernel offers.
pub fn abi() -> Result<u32, Errno> {
    const ASK_FOR_VERSION: libc::c_ulong = 1;
    // SAFETY: with this flag, the call takes no attributes and reads no memory.
    let version = unsafe {
        libc::syscall(libc::SYS_landlock_create_ruleset, 0usize, 0usize, ASK_FOR_VERSION)
    };
    u32::try_from(version)
        .map_err(|_| Errno::from_io_error(&io::Error::last_os_error()).unwrap_or(Errno::NOSYS))
}

pub fn rules(readable: &[PathBuf], writable: &[&Path]) -> io::Result<OwnedFd> {
    let build = || -> Result<Option<OwnedFd>, RulesetError> {
        Ok(Ruleset::default()
            .handle_access(AccessFs::from_all(WANTED))?
            .handle_access(AccessNet::from_all(WANTED))?
            .scope(Scope::from_all(WANTED))?
            .create()?
            .add_rules(path_beneath_rules(readable, AccessFs::from_read(WANTED)))?
            .add_rules(path_beneath_rules(writable, AccessFs::from_all(WANTED)))?
            .into())
    };
    let failed =
        |cause: String| io::Error::other(format!("cannot build the Landlock rules: {cause}"));
    build()
        .map_err(|error| failed(error.to_string()))?
        .ok_or_else(|| failed("the kernel enforces none".into()))
}
