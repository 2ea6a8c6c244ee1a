//! The in-memory file system that holds the scratch folder at the `namespaces` level.

use std::ffi::{CStr, CString};
use std::io;

use libc::c_ulong;

use super::bypass::BypassToken;
use super::context::IoContext;

/// `Tmpfs::PATH` as a C string.
const MOUNT_POINT: &CStr = c"/scratch";
/// The file system may hold one file or folder for every this many bytes of its capacity.
const BYTES_PER_INODE: u64 = 4096;

pub struct Tmpfs {
    /// The seccomp filter forbids mounting and unmounting without this token.
    bypass: BypassToken,
    /// The capacity in bytes, or `None` while the file system has the kernel's default capacity.
    capacity: Option<u64>,
}

impl Tmpfs {
    /// Where the file system is mounted, inside the sandbox's root folder.
    pub const PATH: &str = "/scratch";

    /// Mounts an empty file system. The helper must already be inside the sandbox's root folder.
    pub fn mount(bypass: BypassToken) -> io::Result<Self> {
        let tmpfs = Self { bypass, capacity: None };
        tmpfs.call_mount(0, c"mode=700")?;
        Ok(tmpfs)
    }

    /// Unmounts the file system, which discards its files, and mounts an empty one in its place.
    pub fn replace(&mut self) -> io::Result<()> {
        let arguments = [MOUNT_POINT.as_ptr() as c_ulong, libc::MNT_DETACH as c_ulong, 0, 0, 0];
        // SAFETY: The only pointer is to a static string, which the call only reads.
        unsafe { self.bypass.syscall(libc::SYS_umount2, arguments) }
            .or_cannot("unmount the scratch folder")?;
        *self = Self::mount(self.bypass)?;
        Ok(())
    }

    /// Returns whether `set_capacity` has been called since the file system was mounted.
    pub fn has_capacity_limit(&self) -> bool {
        self.capacity.is_some()
    }

    pub fn set_capacity(&mut self, bytes: u64) -> io::Result<()> {
        if self.capacity == Some(bytes) {
            return Ok(());
        }
        self.capacity = Some(bytes);
        let options = CString::new(format!("size={bytes},nr_inodes={}", bytes / BYTES_PER_INODE))?;
        self.call_mount(libc::MS_REMOUNT, &options)
    }

    fn call_mount(&self, extra_flags: c_ulong, options: &CStr) -> io::Result<()> {
        // The name of the file system is both the source and the type of the mount.
        let name = c"tmpfs".as_ptr() as c_ulong;
        let target = MOUNT_POINT.as_ptr() as c_ulong;
        let flags = extra_flags | libc::MS_NOSUID | libc::MS_NODEV;
        let arguments = [name, target, name, flags, options.as_ptr() as c_ulong];
        // SAFETY: The three strings outlive the call, which only reads them.
        unsafe { self.bypass.syscall(libc::SYS_mount, arguments) }
            .or_cannot("mount the scratch folder")?;
        Ok(())
    }
}
