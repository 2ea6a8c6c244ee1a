//! The kinds of host and of user that the sandbox must work for.

use std::fs;
use std::os::unix::process::CommandExt;
use std::process::Command;

use crate::support::*;

const NOBODY: u32 = 65534;

/// Runs a command with some system calls failing, as a container's own filter would make them.
const DENY: &str = r#"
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

#[derive(Clone, Copy, Debug)]
pub struct Host {
    pub level: &'static str,
    pub denied: &'static [i64],
}

pub const NO_SANDBOX: Host = Host { level: "none", denied: &[] };
pub const BOTH_LEVELS: [Host; 2] =
    [Host { level: "namespaces", denied: &[] }, Host { level: "landlock", denied: &[] }];
/// The levels on hosts that lack something that they can do without.
pub const REDUCED: [Host; 3] = [
    Host { level: "namespaces", denied: &[libc::SYS_ptrace] },
    Host { level: "landlock", denied: &[libc::SYS_ptrace] },
    Host { level: "namespaces", denied: &[libc::SYS_landlock_create_ruleset] },
];

/// A desk, and who sits at it.
pub struct Seat {
    pub desk: Desk,
    user: Option<u32>,
}

impl std::ops::Deref for Seat {
    type Target = Desk;

    fn deref(&self) -> &Desk {
        &self.desk
    }
}

impl Seat {
    pub fn own(problem: &str) -> Self {
        Self { desk: Desk::with_problem(problem), user: None }
    }

    /// Root and an ordinary user, as far as the tests' own user can be them.
    pub fn each(problem: &str) -> Vec<Self> {
        if !rustix::process::geteuid().is_root() {
            skip("its half for root needs root");
            return vec![Self::own(problem)];
        }
        let mut ordinary = Self { user: Some(NOBODY), ..Self::own(problem) };
        ordinary.desk.set("PATH", "/usr/bin:/bin");
        // The checkout may be where that user cannot go.
        let binary = ordinary.outside("ojudge");
        fs::hard_link(BINARY, &binary).or_else(|_| fs::copy(BINARY, &binary).map(drop)).unwrap();
        vec![Self::own(problem), ordinary]
    }

    /// A program of this user's, who then owns everything on the desk.
    pub fn spawnable(&self, program: impl AsRef<std::path::Path>) -> Command {
        let mut command = self.desk.spawnable(program);
        command.env("HOME", self.path("home"));
        if let Some(user) = self.user {
            let files = walkdir::WalkDir::new(self.outside("")).into_iter().flatten();
            for entry in files.filter(|entry| entry.file_name() != "ojudge") {
                _ = std::os::unix::fs::lchown(entry.path(), Some(user), Some(user));
            }
            command.uid(user).gid(user);
        }
        command
    }

    pub fn command_on(&self, host: Host, line: &str) -> Command {
        let binary = if self.user.is_some() { self.outside("ojudge") } else { BINARY.into() };
        let mut command = self.spawnable(&binary);
        if !host.denied.is_empty() {
            if !self.path("deny").exists() {
                self.compile(
                    "deny",
                    &c_program("#include <linux/filter.h>\n#include <linux/seccomp.h>", DENY),
                    &[],
                );
            }
            command = self.spawnable(self.path("deny"));
            command
                .arg(host.denied.iter().map(i64::to_string).collect::<Vec<_>>().join(","))
                .arg(binary);
        }
        command.env("OJUDGE_SANDBOX", host.level).args(shlex::split(line).unwrap());
        command
    }

    pub fn on(&self, host: Host, line: &str) -> Ran {
        self.command_on(host, line).output().unwrap().into()
    }
}

/// Whether both levels work here. If not, the test is skipped.
pub fn has_both_levels() -> bool {
    let desk = Desk::with_problem(SUM);
    let fails = |host: &&Host| {
        desk.ojudge(&format!("run p --sandbox {} -- echo 3", host.level)).code == Some(3)
    };
    has(&["gcc"])
        && BOTH_LEVELS
            .iter()
            .find(fails)
            .inspect(|host| skip(&format!("{} does not work here", host.level)))
            .is_none()
}

macro_rules! needs_both_levels {
    () => {
        if !$crate::hosts::has_both_levels() {
            return;
        }
    };
}
pub(crate) use needs_both_levels;

#[test]
fn auto_takes_the_strongest_level_that_really_works() {
    needs_both_levels!();
    for seat in Seat::each(SUM) {
        seat.write("a.c", c_program("", "puts(\"3\");"));
        let level = |denied| {
            seat.on(Host { level: "auto", denied }, "run p a.c --json").exits(0).json()["sandbox"]
                .clone()
        };
        assert_eq!(level(&[]), "namespaces");
        assert_eq!(level(&[libc::SYS_unshare]), "landlock", "as in a default container");
        assert_eq!(
            level(&[libc::SYS_mount]),
            "landlock",
            "where a namespace can be created but not used"
        );
    }
}

#[test]
fn with_no_level_there_is_one_message_and_no_verdict() {
    needs_both_levels!();
    let seat = Seat::own(SUM);
    let bare =
        Host { level: "auto", denied: &[libc::SYS_unshare, libc::SYS_landlock_create_ruleset] };
    for line in ["run p -- echo 3", "verify p"] {
        let ran = seat
            .on(bare, line)
            .exits(3)
            .says("cannot create namespaces")
            .says("cannot use Landlock");
        assert_eq!(ran.says("--sandbox none").stdout, "");
    }
    seat.on(bare, "run p --sandbox none -- echo 3").exits(0).says("sandbox: none");
    seat.on(bare, "doctor").exits(3).says("Linux 5.13");
    seat.on(Host { level: "auto", denied: &[libc::SYS_seccomp] }, "run p -- echo 3")
        .exits(3)
        .says("seccomp");
    seat.on(Host { level: "namespaces", denied: &[libc::SYS_unshare] }, "run p -- echo 3").exits(3);
}

#[test]
fn a_low_hard_limit_on_the_stack_is_used_with_a_warning() {
    let desk = Desk::with_problem(SUM);
    let script = format!("ulimit -s 8192; exec '{BINARY}' run p -- echo 3");
    Ran::from(desk.spawnable("sh").args(["-c", &script]).output().unwrap())
        .exits(0)
        .says("stacks get only 8 MiB");
}
