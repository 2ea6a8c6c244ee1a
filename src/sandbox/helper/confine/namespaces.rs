//! New namespaces, with a read-only root that holds only what the program needs.

use std::ffi::{CStr, CString};
use std::fs::{self, File};
use std::io::{self, PipeReader, Read, Write};
use std::os::fd::AsFd;
use std::os::unix::fs::symlink;
use std::path::Path;

use libc::c_ulong;
use rustix::fs::{Mode, OFlags};
use rustix::mount::{MountFlags, MountPropagationFlags, mount, mount_bind_recursive, mount_change};
use rustix::process::{Pid, Signal, WaitOptions, getegid, geteuid, waitpid};
use rustix::thread::{LinkNameSpaceType, UnshareFlags, move_into_link_name_space, unshare_unsafe};

use super::Pass;
use super::view::View;
use crate::sandbox::helper::Step;

/// The new root is put together over this folder, which exists everywhere and holds nothing that
/// a program is shown.
const WORKSHOP: &CStr = c"/proc";
const SCRATCH: &CStr = c"/scratch";
/// Who a program appears to be, in a user namespace.
const INNER_ID: u32 = 1000;

const STREAM_LINKS: [(&str, &str); 4] = [
    ("/dev/fd", "/proc/self/fd"),
    ("/dev/stdin", "/proc/self/fd/0"),
    ("/dev/stdout", "/proc/self/fd/1"),
    ("/dev/stderr", "/proc/self/fd/2"),
];

/// The network namespace takes as long to make as all the rest, so the process that stays outside
/// makes it meanwhile.
pub struct PendingNetwork {
    /// The folder `ns` of that process.
    namespaces: File,
    /// Gives one byte, which is 0 or an `errno`.
    outcome: PipeReader,
}

impl PendingNetwork {
    pub fn join(mut self) -> io::Result<()> {
        let mut errno = [0];
        self.outcome.read_exact(&mut errno)?;
        if errno != [0] {
            return Err(io::Error::from_raw_os_error(errno[0].into()))
                .step("create a network namespace");
        }
        let network = rustix::fs::openat(&self.namespaces, "net", OFlags::CLOEXEC, Mode::empty());
        network
            .and_then(|network| {
                move_into_link_name_space(network.as_fd(), Some(LinkNameSpaceType::Network))
            })
            .step("enter the network namespace")
    }
}

/// Returns in a new process that is PID 1, and tells whether that is the machine's own root.
pub fn enter() -> io::Result<(bool, PendingNetwork)> {
    let is_root = unshare_all()?;
    // First of all, so that no mount below can reach the host.
    mount_change("/", MountPropagationFlags::PRIVATE | MountPropagationFlags::REC)
        .step("make the mounts private")?;
    Ok((is_root, become_init()?))
}

fn unshare(spaces: UnshareFlags) -> rustix::io::Result<()> {
    // SAFETY: the only hazard of `unshare` is splitting the descriptor table, which nothing here asks for.
    unsafe { unshare_unsafe(spaces) }
}

fn unshare_all() -> io::Result<bool> {
    let spaces = UnshareFlags::NEWNS | UnshareFlags::NEWPID | UnshareFlags::NEWIPC;
    let (user, group) = (geteuid(), getegid());
    // In a user namespace, root would lose its way into other users' folders.
    if user.is_root() && unshare(spaces).is_ok() {
        return Ok(true);
    }
    unshare(spaces | UnshareFlags::NEWUSER).step("create namespaces")?;
    fs::write("/proc/self/setgroups", "deny")
        .and_then(|()| fs::write("/proc/self/uid_map", format!("{INNER_ID} {user} 1")))
        .and_then(|()| fs::write("/proc/self/gid_map", format!("{INNER_ID} {group} 1")))
        .step("map the user into the new namespace")?;
    Ok(false)
}

/// Only children enter a new PID namespace. The parent stays outside, and ends with its child.
fn become_init() -> io::Result<PendingNetwork> {
    let namespaces = File::open("/proc/self/ns").step("open /proc/self/ns")?;
    let (outcome, mut report) = io::pipe()?;
    // SAFETY: the helper has one thread, so the child may do anything.
    match unsafe { libc::fork() } {
        -1 => Err(io::Error::last_os_error()).step("start the first process of the namespace"),
        0 => rustix::process::set_parent_process_death_signal(Some(Signal::KILL))
            .map(|()| PendingNetwork { namespaces, outcome })
            .step("tie the helper to its parent"),
        child => {
            _ = report.write(&[unshare(UnshareFlags::NEWNET)
                .err()
                .map_or(0, |errno| errno.raw_os_error() as u8)]);
            _ = rustix::io::retry_on_intr(|| waitpid(Pid::from_raw(child), WaitOptions::empty()));
            // SAFETY: `_exit` has no preconditions; the child did the cleaning up.
            unsafe { libc::_exit(0) }
        }
    }
}

pub fn build_root(view: &View) -> io::Result<()> {
    let plain = MountFlags::NOSUID | MountFlags::NODEV;
    mount("tmpfs", WORKSHOP, "tmpfs", plain, c"mode=755").step("mount a tmpfs")?;
    rustix::process::chdir(WORKSHOP)?;
    let inside = |path: &Path| Path::new(".").join(path.strip_prefix("/").unwrap_or(path));
    let make_parent = |path: &Path| path.parent().map_or(Ok(()), fs::create_dir_all);
    for tree in &view.trees {
        let target = inside(tree);
        let made = if tree.is_dir() {
            fs::create_dir_all(&target)
        } else {
            make_parent(&target).and_then(|()| File::create(&target).map(drop))
        };
        made.and_then(|()| Ok(mount_bind_recursive(tree, &target)?))
            .step(&format!("mount {}", tree.display()))?;
    }
    let streams = STREAM_LINKS.map(|(link, target)| (Path::new(link), Path::new(target)));
    let links = view.links.iter().map(|(link, target)| (link.as_path(), target.as_path()));
    for (link, target) in links.filter(|(link, _)| !link.starts_with("/dev")).chain(streams) {
        let link = inside(link);
        make_parent(&link)
            .and_then(|()| symlink(target, &link))
            .step("create a link in the new root")?;
    }
    ["proc", "scratch"].iter().try_for_each(fs::create_dir_all)?;
    mount("proc", "proc", "proc", plain | MountFlags::NOEXEC, None).step("mount /proc")?;
    make_read_only(c".").step("make the new root read-only")?;
    // Programs can neither call `chroot` nor mount, so this holds them as well as `pivot_root`
    // would, without waiting for the old root to be unmounted.
    rustix::process::chroot(".").step("enter the new root")
}

fn make_read_only(root: &CStr) -> io::Result<()> {
    let attributes = libc::mount_attr {
        attr_set: libc::MOUNT_ATTR_RDONLY | libc::MOUNT_ATTR_NOSUID,
        attr_clr: 0,
        propagation: 0,
        userns_fd: 0,
    };
    // SAFETY: the path and the attributes outlive the call, which only reads them.
    let result = unsafe {
        let size = size_of_val(&attributes);
        libc::syscall(
            libc::SYS_mount_setattr,
            libc::AT_FDCWD,
            root.as_ptr(),
            libc::AT_RECURSIVE,
            &attributes,
            size,
        )
    };
    if result == 0 { Ok(()) } else { Err(io::Error::last_os_error()) }
}

/// The scratch folder's own file system.
pub struct Tmpfs {
    pass: Pass,
    capacity: Option<u64>,
}

impl Tmpfs {
    pub const PATH: &str = "/scratch";

    pub(super) fn mount(pass: Pass) -> io::Result<Self> {
        let tmpfs = Self { pass, capacity: None };
        tmpfs.configure(0, c"mode=700").map(|()| tmpfs)
    }

    pub fn renew(&mut self) -> io::Result<()> {
        let arguments = [SCRATCH.as_ptr() as c_ulong, libc::MNT_DETACH as c_ulong, 0, 0, 0];
        // SAFETY: the path is a static string.
        unsafe { self.pass.call(libc::SYS_umount2, arguments) }
            .step("unmount the scratch folder")?;
        *self = Self::mount(self.pass)?;
        Ok(())
    }

    pub fn has_capacity(&self) -> bool {
        self.capacity.is_some()
    }

    pub fn set_capacity(&mut self, bytes: u64) -> io::Result<()> {
        if self.capacity.replace(bytes) == Some(bytes) {
            return Ok(());
        }
        self.configure(
            libc::MS_REMOUNT,
            &CString::new(format!("size={bytes},nr_inodes={}", bytes / 4096))?,
        )
    }

    fn configure(&self, flags: c_ulong, options: &CStr) -> io::Result<()> {
        let [kind, path, options] =
            [c"tmpfs", SCRATCH, options].map(|text| text.as_ptr() as c_ulong);
        let flags = flags | libc::MS_NOSUID | libc::MS_NODEV;
        // SAFETY: the three strings outlive the call, which only reads them.
        unsafe { self.pass.call(libc::SYS_mount, [kind, path, kind, flags, options]) }
            .map(drop)
            .step("mount the scratch folder")
    }
}
