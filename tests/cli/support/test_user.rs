//! Runs ojudge as the kinds of user, and on the kinds of host, that the sandbox must work for.

use std::fs;
use std::os::unix::fs::lchown;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::Command;

use walkdir::WalkDir;

use super::output::{UncheckedOutput, capture};
use super::programs::{SUM_PROBLEM, c_program};
use super::skipping::{has_tools, report_skip};
use super::test_dir::{BINARY, TestDir};

/// The id of the user `nobody`, and of its group.
const NOBODY: u32 = 65534;

/// The `main` of a C program that runs a command with some system calls failing, as a container's
/// own filter would make them fail. Its first argument lists the calls' numbers, with commas
/// between them, and the rest are the command.
const DENY_SYSCALLS: &str = r#"
    struct sock_filter code[32] = {BPF_STMT(BPF_LD | BPF_W | BPF_ABS, 0)};
    int length = 1;
    for (char *call = strtok(argv[1], ","); call; call = strtok(0, ",")) {
        code[length++] = (struct sock_filter)BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, atoi(call), 0, 1);
        code[length++] = (struct sock_filter)BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | EPERM);
    }
    code[length++] = (struct sock_filter)BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW);
    if (prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) || prctl(PR_SET_SECCOMP, 2, &(struct sock_fprog){length, code})) return 99;
    execv(argv[2], argv + 2);
    return 99;
"#;

/// A simulated host: the sandbox level that ojudge is told to use, and the system calls that fail
/// there.
#[derive(Clone, Copy, Debug)]
pub struct Host {
    pub level: &'static str,
    pub denied_syscalls: &'static [i64],
}

pub const NO_SANDBOX: Host = Host { level: "none", denied_syscalls: &[] };
pub const NAMESPACES: Host = Host { level: "namespaces", denied_syscalls: &[] };
pub const LANDLOCK: Host = Host { level: "landlock", denied_syscalls: &[] };
pub const BOTH_LEVELS: [Host; 2] = [NAMESPACES, LANDLOCK];

pub const NAMESPACES_WITHOUT_PTRACE: Host =
    Host { level: "namespaces", denied_syscalls: &[libc::SYS_ptrace] };
pub const LANDLOCK_WITHOUT_PTRACE: Host =
    Host { level: "landlock", denied_syscalls: &[libc::SYS_ptrace] };
const NAMESPACES_WITHOUT_LANDLOCK: Host =
    Host { level: "namespaces", denied_syscalls: &[libc::SYS_landlock_create_ruleset] };

/// Both levels, first in full and then on hosts that lack a feature that the level can do without.
pub const SANDBOXED_HOSTS: [Host; 5] = [
    NAMESPACES,
    LANDLOCK,
    NAMESPACES_WITHOUT_PTRACE,
    LANDLOCK_WITHOUT_PTRACE,
    NAMESPACES_WITHOUT_LANDLOCK,
];

/// A user who runs ojudge, with a folder to work in.
pub struct TestUser {
    pub dir: TestDir,
    /// The user to switch to, or `None` for the one who runs the tests.
    uid: Option<u32>,
}

impl TestUser {
    /// Returns the user who runs the tests, with `problem` in `p/problem.yaml`.
    pub fn current(problem: &str) -> Self {
        Self { dir: TestDir::with_problem(problem), uid: None }
    }

    /// Returns root and an ordinary user, each with `problem` in `p/problem.yaml`. If the tests do
    /// not run as root, it returns only the current user, and reports the rest as skipped.
    pub fn root_and_ordinary(problem: &str) -> Vec<Self> {
        if !rustix::process::geteuid().is_root() {
            report_skip("its half for root needs root");
            return vec![Self::current(problem)];
        }
        vec![Self::current(problem), Self::ordinary(problem, NOBODY)]
    }

    /// Returns the ordinary user with this id. Only root can run commands as that user.
    pub fn ordinary(problem: &str, uid: u32) -> Self {
        let mut ordinary = Self { dir: TestDir::with_problem(problem), uid: Some(uid) };
        ordinary.dir.set_env("PATH", "/usr/bin:/bin");
        if fs::hard_link(BINARY, ordinary.binary()).is_err() {
            fs::copy(BINARY, ordinary.binary()).unwrap();
        }
        ordinary
    }

    /// Returns the path of ojudge. Another user gets a copy, because the repository may be in a
    /// folder that they cannot enter.
    fn binary(&self) -> PathBuf {
        if self.uid.is_some() { self.dir.sibling_path("ojudge") } else { BINARY.into() }
    }

    /// Returns a command that runs `program` as this user, who is first made the owner of all the
    /// test's files.
    pub fn command(&self, program: impl AsRef<Path>) -> Command {
        let mut command = self.dir.command(program);
        command.env("HOME", self.dir.path("home"));
        if let Some(uid) = self.uid {
            for entry in WalkDir::new(self.dir.sibling_path("")).into_iter().flatten() {
                // The binary may be a hard link to the real one, which must keep its owner.
                if entry.file_name() != "ojudge" {
                    _ = lchown(entry.path(), Some(uid), Some(uid));
                }
            }
            command.uid(uid).gid(uid);
        }
        command
    }

    /// Returns a command that runs ojudge as this user on `host`.
    pub fn ojudge_command(&self, host: Host, arguments: &str) -> Command {
        let mut command = if host.denied_syscalls.is_empty() {
            self.command(self.binary())
        } else {
            self.command_without_syscalls(host.denied_syscalls)
        };
        command.env("OJUDGE_SANDBOX", host.level).args(shlex::split(arguments).unwrap());
        command
    }

    /// Returns a command that starts ojudge through a wrapper which makes `syscalls` fail.
    fn command_without_syscalls(&self, syscalls: &[i64]) -> Command {
        let wrapper = self.dir.path("deny");
        if !wrapper.exists() {
            let headers = "#include <linux/filter.h>\n#include <linux/seccomp.h>";
            self.dir.compile_c("deny", &c_program(headers, DENY_SYSCALLS), &[]);
        }
        let numbers: Vec<String> = syscalls.iter().map(i64::to_string).collect();
        let mut command = self.command(wrapper);
        command.arg(numbers.join(",")).arg(self.binary());
        command
    }

    /// Runs ojudge to its end, as this user on `host`.
    pub fn ojudge(&self, host: Host, arguments: &str) -> UncheckedOutput {
        capture(&mut self.ojudge_command(host, arguments))
    }

    /// Runs a shell script to its end, as this user.
    pub fn shell(&self, script: &str) -> UncheckedOutput {
        capture(self.command("sh").args(["-c", script]))
    }
}

/// Returns whether gcc and both sandbox levels work here. If not, it reports the test as skipped.
pub fn has_both_levels() -> bool {
    if !has_tools(&["gcc"]) {
        return false;
    }
    let dir = TestDir::with_problem(SUM_PROBLEM);
    for host in BOTH_LEVELS {
        let output = dir.ojudge(&format!("run p --sandbox {} -- echo 3", host.level));
        if output.exit_code() == Some(3) {
            report_skip(&format!("{} does not work here", host.level));
            return false;
        }
    }
    true
}

/// Returns from the test unless gcc and both sandbox levels work here.
macro_rules! needs_both_levels {
    () => {
        if !$crate::support::has_both_levels() {
            return;
        }
    };
}
pub(crate) use needs_both_levels;
