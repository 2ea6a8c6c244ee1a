//! Moves the helper into new namespaces, and gives it a read-only root folder that holds only what
//! the program needs.

use std::ffi::CStr;
use std::fs::{self, File};
use std::io::{self, PipeReader, Read, Write};
use std::os::fd::AsFd;
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};

use rustix::fs::{Mode, OFlags};
use rustix::mount::{MountFlags, MountPropagationFlags, mount, mount_bind_recursive, mount_change};
use rustix::process::{Pid, Signal, WaitOptions, getegid, geteuid, waitpid};
use rustix::thread::{LinkNameSpaceType, UnshareFlags, move_into_link_name_space, unshare_unsafe};

use super::visible_files::VisibleFiles;
use crate::sandbox::helper::context::IoContext;

/// The new root folder is mounted here while it is being filled. This folder exists on every
/// machine, and covering it hides nothing that has to be mounted in the new root.
const NEW_ROOT_MOUNT_POINT: &CStr = c"/proc";
/// The size is above a jury program's limit on files, so that the helper sees it pass that limit.
const PRIVATE_TMP_OPTIONS: &CStr = c"mode=1777,size=1280m,nr_inodes=64k";
/// The user id and the group id that a program has inside a user namespace.
const SANDBOX_USER_ID: u32 = 1000;

/// The symbolic links through which a program can reopen its streams, each with its target.
const STREAM_LINKS: [(&str, &str); 4] = [
    ("/dev/fd", "/proc/self/fd"),
    ("/dev/stdin", "/proc/self/fd/0"),
    ("/dev/stdout", "/proc/self/fd/1"),
    ("/dev/stderr", "/proc/self/fd/2"),
];

/// A network namespace that may still be under construction.
///
/// Creating it takes as long as all the rest of the setup. So the helper's parent, which stays
/// outside the PID namespace, creates it while the helper does the rest.
pub struct PendingNetwork {
    /// The parent's folder `/proc/PID/ns`.
    parent_namespaces: File,
    /// The parent writes one byte to this pipe: 0 if it succeeded, or else an `errno`.
    result_reader: PipeReader,
}

impl PendingNetwork {
    /// Waits until the namespace exists, and moves the helper into it.
    pub fn enter(mut self) -> io::Result<()> {
        let mut result = [0];
        self.result_reader.read_exact(&mut result)?;
        let [errno] = result;
        if errno != 0 {
            return Err(io::Error::from_raw_os_error(errno.into()))
                .or_cannot("create a network namespace");
        }
        let action = "enter the network namespace";
        let network =
            rustix::fs::openat(&self.parent_namespaces, "net", OFlags::CLOEXEC, Mode::empty())
                .or_cannot(action)?;
        move_into_link_name_space(network.as_fd(), Some(LinkNameSpaceType::Network))
            .or_cannot(action)
    }
}

/// Creates the namespaces and forks. Only the child returns, as PID 1 of the new PID namespace.
///
/// Returns whether the child is still the machine's real root user, and the network namespace,
/// which the child has yet to enter.
pub fn enter() -> io::Result<(bool, PendingNetwork)> {
    let is_root = create_namespaces()?;
    // This must come before any other mount, so that none of them propagates to the host.
    mount_change("/", MountPropagationFlags::PRIVATE | MountPropagationFlags::REC)
        .or_cannot("make the mounts private")?;
    let pending_network = fork_into_pid_namespace()?;
    Ok((is_root, pending_network))
}

fn unshare(namespaces: UnshareFlags) -> rustix::io::Result<()> {
    // SAFETY: `unshare` is only unsafe when it splits the table of file descriptors, and no caller
    // asks for that.
    unsafe { unshare_unsafe(namespaces) }
}

/// Creates the mount, PID and IPC namespaces, and a user namespace if that is needed for them.
/// Returns whether the helper is root and did without a user namespace.
fn create_namespaces() -> io::Result<bool> {
    let namespaces = UnshareFlags::NEWNS | UnshareFlags::NEWPID | UnshareFlags::NEWIPC;
    let user = geteuid();
    let group = getegid();
    // Root first tries without a user namespace, because inside one it could not read other users'
    // folders.
    if user.is_root() && unshare(namespaces).is_ok() {
        return Ok(true);
    }
    unshare(namespaces | UnshareFlags::NEWUSER).or_cannot("create namespaces")?;
    let action = "map the user into the new namespace";
    fs::write("/proc/self/setgroups", "deny").or_cannot(action)?;
    fs::write("/proc/self/uid_map", format!("{SANDBOX_USER_ID} {user} 1")).or_cannot(action)?;
    fs::write("/proc/self/gid_map", format!("{SANDBOX_USER_ID} {group} 1")).or_cannot(action)?;
    Ok(false)
}

/// Forks, because a process cannot enter a new PID namespace itself: only its children do. The
/// child returns. The parent creates the network namespace, and exits when the child does.
fn fork_into_pid_namespace() -> io::Result<PendingNetwork> {
    let parent_namespaces = File::open("/proc/self/ns").or_cannot("open /proc/self/ns")?;
    let (result_reader, mut result_writer) = io::pipe()?;
    // SAFETY: The helper has only one thread, so the child may call any function.
    match unsafe { libc::fork() } {
        -1 => Err(io::Error::last_os_error()).or_cannot("start the first process of the namespace"),
        0 => {
            rustix::process::set_parent_process_death_signal(Some(Signal::KILL))
                .or_cannot("tie the helper to its parent")?;
            Ok(PendingNetwork { parent_namespaces, result_reader })
        }
        child => {
            let errno = match unshare(UnshareFlags::NEWNET) {
                Ok(()) => 0,
                Err(errno) => errno.raw_os_error() as u8,
            };
            _ = result_writer.write(&[errno]);
            _ = rustix::io::retry_on_intr(|| waitpid(Pid::from_raw(child), WaitOptions::empty()));
            // SAFETY: `_exit` has no preconditions. It runs no destructors, which is right because
            // the child has already cleaned up.
            unsafe { libc::_exit(0) }
        }
    }
}

/// Builds a read-only folder that holds `visible`, a new `/proc` and an empty `/scratch`, and makes
/// it the helper's root folder. With `has_private_tmp`, it also has a `/tmp` that can be written to.
pub fn build_and_enter_root(visible: &VisibleFiles, has_private_tmp: bool) -> io::Result<()> {
    let flags = MountFlags::NOSUID | MountFlags::NODEV;
    mount("tmpfs", NEW_ROOT_MOUNT_POINT, "tmpfs", flags, c"mode=755").or_cannot("mount a tmpfs")?;
    // From here on, a relative path names something in the new root.
    rustix::process::chdir(NEW_ROOT_MOUNT_POINT)?;
    // This comes first, because visible files may have to be mounted inside it.
    if has_private_tmp {
        fs::create_dir("tmp")?;
        mount("tmpfs", "tmp", "tmpfs", flags, PRIVATE_TMP_OPTIONS).or_cannot("mount /tmp")?;
    }
    for path in &visible.paths {
        mount_in_new_root(path).or_cannot(&format!("mount {}", path.display()))?;
    }
    for (link, target) in &visible.links {
        // The only links in `/dev` are `STREAM_LINKS`.
        if !link.starts_with("/dev") {
            link_in_new_root(link, target)?;
        }
    }
    for (link, target) in STREAM_LINKS {
        link_in_new_root(Path::new(link), Path::new(target))?;
    }
    fs::create_dir_all("proc")?;
    fs::create_dir_all("scratch")?;
    mount("proc", "proc", "proc", flags | MountFlags::NOEXEC, None).or_cannot("mount /proc")?;
    let restrictions = libc::MOUNT_ATTR_RDONLY | libc::MOUNT_ATTR_NOSUID;
    change_mount(c".", libc::AT_RECURSIVE, restrictions, 0)
        .or_cannot("make the new root read-only")?;
    if has_private_tmp {
        change_mount(c"tmp", 0, 0, libc::MOUNT_ATTR_RDONLY).or_cannot("make /tmp writable")?;
    }
    // Programs can call neither `chroot` nor `mount`, so `chroot` confines them as well as
    // `pivot_root` would. It is faster, because the old root does not have to be unmounted.
    rustix::process::chroot(".").or_cannot("enter the new root")
}

/// Returns where the machine's `path` belongs in the new root, which must be the working folder.
fn path_in_new_root(path: &Path) -> PathBuf {
    Path::new(".").join(path.strip_prefix("/").unwrap_or(path))
}

fn create_parent_folders(path: &Path) -> io::Result<()> {
    match path.parent() {
        Some(parent) => fs::create_dir_all(parent),
        None => Ok(()),
    }
}

/// Makes one of the machine's files or folders appear at the same path in the new root.
fn mount_in_new_root(path: &Path) -> io::Result<()> {
    let mount_point = path_in_new_root(path);
    if path.is_dir() {
        fs::create_dir_all(&mount_point)?;
    } else {
        create_parent_folders(&mount_point)?;
        File::create(&mount_point)?;
    }
    Ok(mount_bind_recursive(path, &mount_point)?)
}

fn link_in_new_root(link: &Path, target: &Path) -> io::Result<()> {
    let link = path_in_new_root(link);
    let action = "create a link in the new root";
    create_parent_folders(&link).or_cannot(action)?;
    symlink(target, &link).or_cannot(action)
}

/// Sets and clears attributes of a mount. With the flag `AT_RECURSIVE`, it also changes all the
/// mounts below it.
fn change_mount(mount_point: &CStr, flags: i32, attr_set: u64, attr_clr: u64) -> io::Result<()> {
    let attributes = libc::mount_attr { attr_set, attr_clr, propagation: 0, userns_fd: 0 };
    // SAFETY: The path and the attributes outlive the call, which only reads them.
    let result = unsafe {
        libc::syscall(
            libc::SYS_mount_setattr,
            libc::AT_FDCWD,
            mount_point.as_ptr(),
            flags,
            &attributes,
            size_of_val(&attributes),
        )
    };
    if result == 0 { Ok(()) } else { Err(io::Error::last_os_error()) }
}
