//! Which sandbox level ojudge takes on a restricted host, and what it says when none works.

use crate::support::*;

/// A host on which neither level can work.
const HOST_WITHOUT_A_LEVEL: Host = Host {
    level: "auto",
    denied_syscalls: &[libc::SYS_unshare, libc::SYS_landlock_create_ruleset],
};

#[test]
fn auto_takes_the_strongest_level_that_really_works() {
    needs_both_levels!();
    for user in TestUser::root_and_ordinary(SUM_PROBLEM) {
        user.dir.write("a.c", c_program("", "puts(\"3\");"));
        let level_without = |denied_syscalls| {
            let host = Host { level: "auto", denied_syscalls };
            user.ojudge(host, "run p a.c --json").assert_exit(0).json()["sandbox"].clone()
        };
        assert_eq!(level_without(&[]), "namespaces");
        assert_eq!(level_without(&[libc::SYS_unshare]), "landlock", "as in a default container");
        assert_eq!(
            level_without(&[libc::SYS_mount]),
            "landlock",
            "where a namespace can be created but not used"
        );
    }
}

#[test]
fn when_no_level_works_there_is_one_message_and_no_verdict() {
    needs_both_levels!();
    let user = TestUser::current(SUM_PROBLEM);
    for arguments in ["run p -- echo 3", "verify p"] {
        let output = user
            .ojudge(HOST_WITHOUT_A_LEVEL, arguments)
            .assert_exit(3)
            .assert_prints("cannot create namespaces")
            .assert_prints("cannot use Landlock")
            .assert_prints("--sandbox none");
        assert_eq!(output.stdout, "");
    }
}

#[test]
fn when_no_level_works_the_sandbox_can_be_turned_off() {
    needs_both_levels!();
    TestUser::current(SUM_PROBLEM)
        .ojudge(HOST_WITHOUT_A_LEVEL, "run p --sandbox none -- echo 3")
        .assert_exit(0)
        .assert_prints("sandbox: none");
}

#[test]
fn when_no_level_works_doctor_fails_and_gives_advice() {
    needs_both_levels!();
    let user = TestUser::current(SUM_PROBLEM);
    user.ojudge(HOST_WITHOUT_A_LEVEL, "doctor").assert_exit(3).assert_prints("Linux 5.13");
}

#[test]
fn a_host_without_seccomp_is_refused() {
    needs_both_levels!();
    let host = Host { level: "auto", denied_syscalls: &[libc::SYS_seccomp] };
    let user = TestUser::current(SUM_PROBLEM);
    user.ojudge(host, "run p -- echo 3").assert_exit(3).assert_prints("seccomp");
}

#[test]
fn a_level_that_was_asked_for_is_never_replaced_by_a_weaker_one() {
    needs_both_levels!();
    let host = Host { level: "namespaces", denied_syscalls: &[libc::SYS_unshare] };
    TestUser::current(SUM_PROBLEM).ojudge(host, "run p -- echo 3").assert_exit(3);
}

#[test]
fn a_low_hard_limit_on_the_stack_is_used_with_a_warning() {
    TestDir::with_problem(SUM_PROBLEM)
        .shell(&format!("ulimit -s 8192; exec '{BINARY}' run p -- echo 3"))
        .assert_exit(0)
        .assert_prints("stacks get only 8 MiB");
}
