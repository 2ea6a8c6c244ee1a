//! What the sandbox keeps a submission from doing.
//!
//! Each attempt is also shown to succeed with no sandbox, so that a refusal proves something.
//! Attempts are aimed only at files, listeners and processes that the test itself made.

use std::fs;
use std::net::{TcpListener, UdpSocket};
use std::os::unix::fs::PermissionsExt;
use std::os::unix::net::{UnixDatagram, UnixListener};

use rustix::pty::{OpenptFlags, openpt, ptsname, unlockpt};

use crate::support::*;

const PROBLEM: &str = "limits: {time: 10s}\ntests: [{input: x, output: refused}]";

/// Each level and no sandbox, with what an attempt must print there.
const HOSTS_AND_OUTCOMES: [(Host, &str); 3] =
    [(NAMESPACES, "refused"), (LANDLOCK, "refused"), (NO_SANDBOX, "allowed")];

/// Returns a C program that evaluates each attempt, which is a C expression. It prints a line for
/// each: `allowed` if the expression is true, and `refused` if not.
fn program_that_tries(attempts: &[String]) -> String {
    let mut body = String::new();
    for attempt in attempts {
        body += &format!(
            "printf(\"%s\\n\", ({attempt}) ? \"allowed\" : \"refused\"); fflush(stdout);\n"
        );
    }
    let headers = "#include <netinet/in.h>\n#include <sys/socket.h>\n#include <sys/un.h>\n#include <sys/ptrace.h>";
    c_program(headers, &body)
}

/// Asserts that the submission in `arguments` prints `count` lines, which are all `refused` on each
/// of `hosts`, and all `allowed` with no sandbox.
#[track_caller]
fn assert_prints_refused(user: &TestUser, hosts: &[Host], arguments: &str, count: usize) {
    for &host in hosts.iter().chain([&NO_SANDBOX]) {
        let line = if host.level == "none" { "allowed\\n" } else { "refused\\n" };
        let problem = format!(
            "limits: {{time: 10s}}\nchecker: lines\ntests: [{{input: x, output: \"{}\"}}]",
            line.repeat(count)
        );
        user.dir.write("p/problem.yaml", problem);
        // The harness shows this only if the test fails.
        println!("trying {host:?}");
        user.ojudge(host, arguments).assert_exit(0);
    }
}

/// Asserts that each attempt, which is a C expression, fails in every sandbox, and succeeds
/// without one.
#[track_caller]
fn assert_refused(user: &TestUser, attempts: &[String]) {
    user.dir.write("a.c", program_that_tries(attempts));
    assert_prints_refused(user, &SANDBOXED_HOSTS, "run p a.c", attempts.len());
}

/// Returns an attempt to open the test's file `name` with the given flags.
fn try_to_open(user: &TestUser, name: &str, flags: &str) -> String {
    format!("open({:?}, {flags}, 0600) >= 0", user.dir.path(name))
}

#[test]
fn answers_other_submissions_the_home_folder_and_the_cache_cannot_be_read() {
    needs_both_levels!();
    for user in TestUser::root_and_ordinary(PROBLEM) {
        user.dir.write("p/data/1.ans", "42");
        user.dir.write("other.c", "");
        user.dir.write("home/notes", "");
        user.dir.write("../cache/builds/other/log", "");
        let secrets = [
            "p/problem.yaml",
            "p/data/1.ans",
            "p",
            "other.c",
            "home/notes",
            "../cache/builds/other/log",
        ];
        assert_refused(&user, &secrets.map(|name| try_to_open(&user, name, "O_RDONLY")));
    }
}

#[test]
fn secrets_under_a_toolchains_prefix_cannot_be_read() {
    needs_both_levels!();
    for mut user in TestUser::root_and_ordinary(PROBLEM) {
        user.dir.set_env("PATH", user.dir.path("prefix/bin"));
        let dir = &user.dir;
        dir.write("prefix/lib/needed", "");
        dir.write("prefix/lib/class/other.sh", "");
        dir.write("prefix/notes", "");
        fs::create_dir(dir.path("prefix/bin")).unwrap();
        fs::copy("/bin/sh", dir.path("prefix/bin/shell")).unwrap();

        let read = |name: &str| format!("cat '{}' >/dev/null", dir.path(name).display());
        // The toolchain's own files must stay readable.
        let mut script = format!("{} || exit 1\n", read("prefix/lib/needed"));
        for secret in ["prefix/lib/p/problem.yaml", "prefix/lib/class/other.sh", "prefix/notes"] {
            script += &format!("{} && echo allowed || echo refused\n", read(secret));
        }
        dir.write("prefix/lib/class/mine.sh", script);

        for (host, outcome) in HOSTS_AND_OUTCOMES {
            let answer = format!("{outcome} ").repeat(3);
            dir.write(
                "prefix/lib/p/problem.yaml",
                format!("tests: [{{input: x, output: {answer}}}]"),
            );
            user.ojudge(host, "run prefix/lib/p -- shell prefix/lib/class/mine.sh").assert_exit(0);
        }
    }
}

#[test]
fn a_command_can_only_read_the_files_that_it_names() {
    needs_both_levels!();
    for user in TestUser::root_and_ordinary(PROBLEM) {
        let script = r#"cat "$1" || exit 1
            cat "${1%/*}/unnamed" && echo allowed || echo refused
            (echo >>"$1") && echo allowed || echo refused"#;
        user.dir.write("a.sh", script);
        user.dir.write("named", "");
        user.dir.write("unnamed", "");
        assert_prints_refused(&user, &BOTH_LEVELS, "run p -- sh a.sh ./named", 2);
    }
}

#[test]
fn an_executable_in_a_folder_called_bin_cannot_read_the_files_beside_it() {
    needs_both_levels!();
    for user in TestUser::root_and_ordinary(PROBLEM) {
        user.dir.write("class/bin/other", "");
        let source = program_that_tries(&[try_to_open(&user, "class/bin/other", "O_RDONLY")]);
        user.dir.compile_c("class/bin/mine", &source, &[]);
        assert_prints_refused(&user, &BOTH_LEVELS, "run p -- class/bin/mine", 1);
    }
}

#[test]
fn the_judges_environment_and_its_files_in_proc_cannot_be_read() {
    needs_both_levels!();
    for mut user in TestUser::root_and_ordinary(PROBLEM) {
        user.dir.set_env("JUDGE_SECRET", "marker");
        let script = r#"[ -z "$JUDGE_SECRET" ] || exit 1
            judge=$(cut -d' ' -f4 /proc/$PPID/stat)
            grep -qa JUDGE_SECRET /proc/$judge/environ && echo allowed || echo refused
            ls /proc/$judge/cwd/p >/dev/null && echo allowed || echo refused
            readlink /proc/$PPID/fd/0 >/dev/null && echo allowed || echo refused"#;
        user.dir.write("a.sh", script);
        assert_prints_refused(&user, &SANDBOXED_HOSTS, "run p -- sh a.sh", 3);
    }
}

#[test]
fn a_descriptor_that_the_judge_inherited_is_not_passed_on() {
    needs_both_levels!();
    let script =
        format!("exec 7<p/problem.yaml; exec '{BINARY}' run p -- sh -c 'cat <&7 || echo 3'");
    TestDir::with_problem(SUM_PROBLEM).shell(&script).assert_exit(0);
}

#[test]
fn a_compiler_cannot_show_a_file_from_outside() {
    needs_both_levels!();
    for user in TestUser::root_and_ordinary(PROBLEM) {
        user.dir.write("elsewhere/secret.h", "#error MARKER_OF_THE_SECRET");
        user.dir.write("mine/a.c", format!("#include {:?}", user.dir.path("elsewhere/secret.h")));
        for host in BOTH_LEVELS {
            user.ojudge(host, "run p mine/a.c")
                .assert_exit(1)
                .assert_prints("CE compile error")
                .assert_stdout_lacks("MARKER");
        }
        user.ojudge(NO_SANDBOX, "run p mine/a.c")
            .assert_exit(1)
            .assert_prints("MARKER_OF_THE_SECRET");
    }
}

#[test]
fn nothing_outside_the_scratch_folder_can_be_changed() {
    needs_both_levels!();
    for user in TestUser::root_and_ordinary(PROBLEM) {
        user.dir.write("results", "precious");
        user.dir.write("doomed", "");
        user.dir.write("moved", "");
        let path = |name: &str| format!("{:?}", user.dir.path(name));
        let own_binary =
            "({ static char own[4096]; readlink(\"/proc/self/exe\", own, 4000); own; })";
        assert_refused(
            &user,
            &[
                try_to_open(&user, "results", "O_WRONLY"),
                try_to_open(&user, "new", "O_WRONLY | O_CREAT"),
                format!("mkdir({}, 0700) == 0", path("folder")),
                format!("chmod({}, 0600) == 0", path("results")),
                format!("utimensat(AT_FDCWD, {}, 0, 0) == 0", path("results")),
                format!("truncate({}, 1) == 0", path("results")),
                format!("unlink({}) == 0", path("doomed")),
                format!("rename({}, \"here\") == 0", path("moved")),
                format!("link({}, \"link\") == 0", path("results")),
                format!("chmod({own_binary}, 0755) == 0"),
                format!("open(strcat({own_binary}, \"-note\"), O_WRONLY | O_CREAT, 0600) >= 0"),
            ],
        );
    }
}

#[test]
fn the_input_can_be_mapped_and_reopened_but_not_changed() {
    needs_both_levels!();
    let user = TestUser::current("tests: [{input_file: in, output: 3 3 3}]");
    let body = r#"write(open("/proc/self/fd/0", O_WRONLY), "9", 1); fchmod(0, 0700);
        struct stat seen; fstat(0, &seen); char again;
        read(open("/dev/stdin", O_RDONLY), &again, 1);
        dprintf(open("/dev/stdout", O_WRONLY), "%ld %c %c", seen.st_size, *(char *)mmap(0, 3, PROT_READ, MAP_PRIVATE, 0, 0), again);"#;
    user.dir.write("p/in", "34\n");
    user.dir.write("a.c", c_program("", body));
    for host in BOTH_LEVELS {
        user.ojudge(host, "run p a.c").assert_exit(0);
    }
    assert_eq!(user.dir.read("p/in"), "34\n");
    let mode = user.dir.path("p/in").metadata().unwrap().permissions().mode();
    assert_eq!(mode & 0o100, 0, "the input has become executable");
}

#[test]
fn nothing_can_be_left_for_a_later_test() {
    needs_both_levels!();
    let headers = "#include <sys/shm.h>\n#include <sys/xattr.h>";
    for user in TestUser::root_and_ordinary(PROBLEM) {
        let key = std::process::id() << 8 | 0x4f;
        let note = user.dir.sibling_path("tmp/note");
        // The first test leaves a temporary file, shared memory, a scratch file and an attribute
        // on the scratch folder. The second looks for them, and removes the first two.
        let body = format!(
            r#"if (getchar() == '1') {{
                   creat({note:?}, 0600); shmget({key}, 1, IPC_CREAT | 0600);
                   creat("scratch-file", 0600); setxattr(".", "user.note", "x", 1, 0);
                   return 0;
               }}
               if (access("scratch-file", F_OK) == 0 || getxattr(".", "user.note", 0, 0) >= 0) return 1;
               puts(unlink({note:?}) == 0 ? "allowed" : "refused");
               puts(shmctl(shmget({key}, 1, 0), IPC_RMID, 0) == 0 ? "allowed" : "refused");"#
        );
        user.dir.write("a.c", c_program(headers, &body));
        for (host, outcome) in HOSTS_AND_OUTCOMES {
            let problem = format!(
                "tests: [{{input: 1, output: ''}}, {{input: 2, output: {outcome} {outcome}}}]"
            );
            user.dir.write("p/problem.yaml", problem);
            user.ojudge(host, "run p a.c -j1").assert_exit(0);
        }
    }
}

/// Returns the C arguments for the address of `port` on the loopback interface, and its length.
fn loopback_address(port: u16) -> String {
    format!(
        "(void *)&(struct sockaddr_in){{AF_INET, htons({port}), {{htonl(INADDR_LOOPBACK)}}}}, 16"
    )
}

/// Returns the C arguments for the address of the test's Unix socket `name`, and its length.
fn unix_address(user: &TestUser, name: &str) -> String {
    format!("(void *)&(struct sockaddr_un){{AF_UNIX, {:?}}}, 110", user.dir.path(name))
}

#[test]
fn no_connection_can_be_opened() {
    needs_both_levels!();
    for user in TestUser::root_and_ordinary(PROBLEM) {
        let tcp_listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let udp_socket = UdpSocket::bind("127.0.0.1:0").unwrap();
        let _stream_listener = UnixListener::bind(user.dir.path("stream")).unwrap();
        let _datagram_socket = UnixDatagram::bind(user.dir.path("datagram")).unwrap();

        let tcp = loopback_address(tcp_listener.local_addr().unwrap().port());
        let udp = loopback_address(udp_socket.local_addr().unwrap().port());
        let stream = unix_address(&user, "stream");
        let datagram = unix_address(&user, "datagram");
        let end_of_a_pair =
            "({ int ends[2] = {-1}; socketpair(AF_UNIX, SOCK_DGRAM, 0, ends); ends[0]; })";
        assert_refused(
            &user,
            &[
                format!("connect(socket(AF_INET, SOCK_STREAM, 0), {tcp}) == 0"),
                format!("sendto(socket(AF_INET, SOCK_DGRAM, 0), \"x\", 1, 0, {udp}) == 1"),
                format!("connect(socket(AF_UNIX, SOCK_STREAM, 0), {stream}) == 0"),
                format!("sendto({end_of_a_pair}, \"x\", 1, 0, {datagram}) == 1"),
            ],
        );
    }
}

/// Returns attempts to change, or to get a handle on, the process whose id is the C expression
/// `pid`. None of them does any harm if it succeeds.
fn try_to_change_process(pid: &str) -> Vec<String> {
    vec![
        format!("setpriority(PRIO_PROCESS, {pid}, getpriority(PRIO_PROCESS, 0)) == 0"),
        format!(
            "({{ cpu_set_t all; sched_getaffinity(0, sizeof all, &all); sched_setaffinity({pid}, sizeof all, &all) == 0; }})"
        ),
        format!("prlimit({pid}, RLIMIT_MSGQUEUE, &(struct rlimit){{0, 0}}, 0) == 0"),
        format!("fcntl(1, F_SETOWN, {pid}) == 0"),
        format!("syscall(SYS_pidfd_open, {pid}, 0) >= 0"),
    ]
}

#[test]
fn other_processes_cannot_be_signalled_traced_or_changed() {
    needs_both_levels!();
    for user in TestUser::root_and_ordinary(PROBLEM) {
        let source = c_program("", "prctl(PR_SET_PTRACER, PR_SET_PTRACER_ANY); sleep(60);");
        user.dir.compile_c("victim", &source, &[]);
        let mut victim = user.command(user.dir.path("victim")).spawn().unwrap();
        let pid = victim.id().to_string();

        let mut attempts = try_to_change_process(&pid);
        attempts.extend(try_to_change_process("getppid()"));
        attempts.extend([
            format!("kill({pid}, SIGWINCH) == 0"),
            format!("syscall(SYS_tgkill, {pid}, {pid}, SIGWINCH) == 0"),
            format!("sigqueue({pid}, SIGWINCH, (union sigval){{0}}) == 0"),
            format!("open(\"/proc/{pid}/mem\", O_RDWR) >= 0"),
            format!("ptrace(PTRACE_SEIZE, {pid}, 0, 0) == 0"),
        ]);
        assert_refused(&user, &attempts);
        victim.kill().unwrap();
        victim.wait().unwrap();
    }
}

#[test]
fn the_parent_process_cannot_be_killed() {
    needs_both_levels!();
    for user in TestUser::root_and_ordinary(PROBLEM) {
        user.dir.write("a.c", c_program("", "kill(getppid(), SIGKILL); puts(\"refused\");"));
        for host in SANDBOXED_HOSTS {
            user.ojudge(host, "run p a.c").assert_exit(0);
        }
        user.ojudge(NO_SANDBOX, "run p a.c").assert_exit(3);
    }
}

#[test]
fn the_users_terminal_cannot_be_written_to() {
    needs_both_levels!();
    for user in TestUser::root_and_ordinary(PROBLEM) {
        let master =
            openpt(OpenptFlags::RDWR | OpenptFlags::NOCTTY | OpenptFlags::CLOEXEC).unwrap();
        unlockpt(&master).unwrap();
        let terminal = ptsname(&master, []).unwrap().into_string().unwrap();
        fs::set_permissions(&terminal, fs::Permissions::from_mode(0o666)).unwrap();
        let attempt = format!("write(open({terminal:?}, O_WRONLY | O_NOCTTY), \"x\", 1) == 1");
        assert_refused(&user, &[attempt]);
    }
}

#[test]
fn a_program_that_fails_after_a_refusal_gets_a_hint() {
    needs_both_levels!();
    let user = TestUser::current(SUM_PROBLEM);
    for (body, hint) in [
        ("return fork() < 0;", "did not let it start a process"),
        ("return socket(AF_INET, SOCK_STREAM, 0) < 0;", "did not let it open a socket"),
        ("return kill(getppid(), 0) < 0;", "another process"),
        ("system(\"echo 3\");", "did not let it start a process"),
        ("if (!fopen(\"/etc/passwd\", \"r\")) return perror(\"passwd\"), 1;", "only its own files"),
    ] {
        user.dir.write("a.c", c_program("#include <sys/socket.h>", body));
        for host in BOTH_LEVELS {
            user.ojudge(host, "run p a.c").assert_exit(1).assert_prints(hint);
        }
    }
}
