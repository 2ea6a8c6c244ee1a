//! Builds and enforces the Landlock rules. They say which files a program may read and write, and
//! keep it from using TCP and from signalling processes outside the sandbox.

use std::io;
use std::os::fd::{AsRawFd, OwnedFd};
use std::path::{Path, PathBuf};

use landlock::{
    ABI, Access, AccessFs, AccessNet, Ruleset, RulesetAttr, RulesetCreatedAttr, RulesetError,
    Scope, path_beneath_rules,
};
use rustix::io::Errno;

/// The version of Landlock that the rules are written for. On an older kernel the `landlock` crate
/// leaves out the restrictions that are not supported, and the seccomp filter makes up for them.
const TARGET_ABI: ABI = ABI::V6;
/// The first version of Landlock that can keep a program from truncating a file.
pub const MIN_ABI_FOR_TRUNCATION: u32 = 3;
/// The first version of Landlock that can keep a program from signalling other processes.
pub const MIN_ABI_FOR_SIGNALS: u32 = 6;

/// Returns the version of Landlock that the kernel offers.
pub fn abi_version() -> Result<u32, Errno> {
    const LANDLOCK_CREATE_RULESET_VERSION: libc::c_ulong = 1;
    // SAFETY: With this flag, the call takes no attributes and reads no memory.
    let version = unsafe {
        libc::syscall(
            libc::SYS_landlock_create_ruleset,
            0usize,
            0usize,
            LANDLOCK_CREATE_RULESET_VERSION,
        )
    };
    match u32::try_from(version) {
        Ok(version) => Ok(version),
        Err(_) => Err(Errno::from_io_error(&io::Error::last_os_error()).unwrap_or(Errno::NOSYS)),
    }
}

/// Returns rules that allow reading below the paths in `readable`, opening the folders below those
/// in `listable`, and every kind of access below those in `writable`. They have no effect until a
/// process calls `restrict_self`.
pub fn build_ruleset(
    readable: &[PathBuf],
    listable: &[PathBuf],
    writable: &[&Path],
) -> io::Result<OwnedFd> {
    let cause = match try_build_ruleset(readable, listable, writable) {
        Ok(Some(ruleset)) => return Ok(ruleset),
        Ok(None) => "the kernel enforces none".to_owned(),
        Err(error) => error.to_string(),
    };
    Err(io::Error::other(format!("cannot build the Landlock rules: {cause}")))
}

fn try_build_ruleset(
    readable: &[PathBuf],
    listable: &[PathBuf],
    writable: &[&Path],
) -> Result<Option<OwnedFd>, RulesetError> {
    let ruleset = Ruleset::default()
        .handle_access(AccessFs::from_all(TARGET_ABI))?
        .handle_access(AccessNet::from_all(TARGET_ABI))?
        .scope(Scope::from_all(TARGET_ABI))?
        .create()?
        .add_rules(path_beneath_rules(readable, AccessFs::from_read(TARGET_ABI)))?
        .add_rules(path_beneath_rules(listable, AccessFs::ReadDir))?
        .add_rules(path_beneath_rules(writable, AccessFs::from_all(TARGET_ABI)))?;
    Ok(ruleset.into())
}

/// Enforces `ruleset` on the calling process and on all that it starts. This does not allocate, so
/// a child may call it before `exec`.
pub fn restrict_self(ruleset: &OwnedFd) -> io::Result<()> {
    // SAFETY: The call takes a descriptor and flags, and no pointers.
    match unsafe { libc::syscall(libc::SYS_landlock_restrict_self, ruleset.as_raw_fd(), 0) } {
        0 => Ok(()),
        _ => Err(io::Error::last_os_error()),
    }
}
