//! What a submission cannot do. Each attempt is first shown to succeed with no sandbox, and is
//! aimed only at files, listeners and processes that the test made.

use std::fs;
use std::net::{TcpListener, UdpSocket};
use std::os::unix::fs::PermissionsExt;
use std::os::unix::net::{UnixDatagram, UnixListener};

use crate::hosts::*;
use crate::support::*;

const PROBLEM: &str = "limits: {time: 10s}\ntests: [{input: x, output: refused}]";

/// A program that prints whether each C expression holds.
fn attempts(expressions: &[String]) -> String {
    let line = |expression: &String| {
        format!("printf(\"%s\\n\", ({expression}) ? \"allowed\" : \"refused\"); fflush(stdout);\n")
    };
    let network = "#include <netinet/in.h>\n#include <sys/socket.h>\n#include <sys/un.h>\n#include <sys/ptrace.h>";
    c_program(network, &expressions.iter().map(line).collect::<String>())
}

/// Requires that the submission in `line` prints `count` times what it should on each host.
#[track_caller]
fn assert_outcomes(seat: &Seat, hosts: &[Host], line: &str, count: usize) {
    for &host in hosts.iter().chain([&NO_SANDBOX]) {
        let outcome = if host.level == "none" { "allowed\\n" } else { "refused\\n" };
        let problem = format!(
            "limits: {{time: 10s}}\nchecker: lines\ntests: [{{input: x, output: \"{}\"}}]",
            outcome.repeat(count)
        );
        seat.write("p/problem.yaml", problem);
        let ran = seat.on(host, line);
        assert_eq!(ran.code, Some(0), "{host:?}\n{}{}", ran.stdout, ran.stderr);
    }
}

#[track_caller]
fn assert_refused(seat: &Seat, expressions: &[String]) {
    seat.write("a.c", attempts(expressions));
    assert_outcomes(seat, &[&BOTH_LEVELS[..], &REDUCED].concat(), "run p a.c", expressions.len());
}

fn opens(seat: &Seat, name: &str, flags: &str) -> String {
    format!("open({:?}, {flags}, 0600) >= 0", seat.path(name))
}

#[test]
fn answers_neighbours_and_the_home_folder_cannot_be_read() {
    needs_both_levels!();
    for seat in Seat::each(PROBLEM) {
        seat.write("p/data/1.ans", "42").write("other.c", "").write("home/notes", "");
        let mut reads = ["p/problem.yaml", "p/data/1.ans", "p", "other.c", "home/notes"]
            .map(|name| opens(&seat, name, "O_RDONLY"))
            .to_vec();
        seat.write("../cache/builds/other/log", "");
        reads.push(opens(&seat, "../cache/builds/other/log", "O_RDONLY"));
        assert_refused(&seat, &reads);
    }
}

#[test]
fn secrets_under_a_toolchains_prefix_cannot_be_read() {
    needs_both_levels!();
    for mut seat in Seat::each(PROBLEM) {
        seat.desk.set("PATH", seat.path("prefix/bin"));
        let secrets = ["prefix/lib/p/problem.yaml", "prefix/lib/class/other.sh", "prefix/notes"];
        seat.write("prefix/lib/needed", "")
            .write("prefix/lib/class/other.sh", "")
            .write("prefix/notes", "");
        fs::create_dir(seat.path("prefix/bin")).unwrap();
        fs::copy("/bin/sh", seat.path("prefix/bin/shell")).unwrap();
        let read = |name: &str| format!("cat '{}' >/dev/null", seat.path(name).display());
        let tries: String = secrets
            .iter()
            .map(|name| format!("{} && echo allowed || echo refused\n", read(name)))
            .collect();
        seat.write(
            "prefix/lib/class/mine.sh",
            format!("{} || exit 1\n{tries}", read("prefix/lib/needed")),
        );
        for (host, outcome) in
            [(BOTH_LEVELS[0], "refused "), (BOTH_LEVELS[1], "refused "), (NO_SANDBOX, "allowed ")]
        {
            seat.write(secrets[0], format!("tests: [{{input: x, output: {}}}]", outcome.repeat(3)));
            seat.on(host, "run prefix/lib/p -- shell prefix/lib/class/mine.sh").exits(0);
        }
    }
}

#[test]
fn a_command_sees_the_files_that_it_names_and_no_others() {
    needs_both_levels!();
    for seat in Seat::each(PROBLEM) {
        let script = r#"cat "$1" || exit 1
            cat "${1%/*}/unnamed" && echo allowed || echo refused
            (echo >>"$1") && echo allowed || echo refused"#;
        seat.write("a.sh", script).write("named", "").write("unnamed", "");
        assert_outcomes(&seat, &BOTH_LEVELS, "run p -- sh a.sh ./named", 2);

        seat.write("class/bin/other", "").compile(
            "class/bin/mine",
            &attempts(&[opens(&seat, "class/bin/other", "O_RDONLY")]),
            &[],
        );
        assert_outcomes(&seat, &BOTH_LEVELS, "run p -- class/bin/mine", 1);
    }
}

#[test]
fn the_judges_environment_and_descriptors_are_out_of_reach() {
    needs_both_levels!();
    for mut seat in Seat::each(PROBLEM) {
        seat.desk.set("JUDGE_SECRET", "marker");
        let script = r#"[ -z "$JUDGE_SECRET" ] || exit 1
            judge=$(cut -d' ' -f4 /proc/$PPID/stat)
            grep -qa JUDGE_SECRET /proc/$judge/environ && echo allowed || echo refused
            ls /proc/$judge/cwd/p >/dev/null && echo allowed || echo refused
            readlink /proc/$PPID/fd/0 >/dev/null && echo allowed || echo refused"#;
        seat.write("a.sh", script);
        assert_outcomes(&seat, &[&BOTH_LEVELS[..], &REDUCED].concat(), "run p -- sh a.sh", 3);
    }
    let desk = Desk::with_problem(SUM);
    let inherited =
        format!("exec 7<p/problem.yaml; exec '{BINARY}' run p -- sh -c 'cat <&7 || echo 3'");
    Ran::from(desk.spawnable("sh").args(["-c", &inherited]).output().unwrap()).exits(0);
}

#[test]
fn a_compiler_cannot_show_a_file_from_outside() {
    needs_both_levels!();
    for seat in Seat::each(PROBLEM) {
        seat.write("elsewhere/secret.h", "#error MARKER_OF_THE_SECRET");
        seat.write("mine/a.c", format!("#include {:?}", seat.path("elsewhere/secret.h")));
        for host in BOTH_LEVELS {
            assert!(
                !seat
                    .on(host, "run p mine/a.c")
                    .exits(1)
                    .says("CE compile error")
                    .stdout
                    .contains("MARKER")
            );
        }
        seat.on(NO_SANDBOX, "run p mine/a.c").says("MARKER_OF_THE_SECRET");
    }
}

#[test]
fn nothing_outside_the_scratch_folder_can_be_changed() {
    needs_both_levels!();
    for seat in Seat::each(PROBLEM) {
        seat.write("results", "precious").write("doomed", "").write("moved", "");
        let path = |name: &str| format!("{:?}", seat.path(name));
        let own_binary =
            "({ static char own[4096]; readlink(\"/proc/self/exe\", own, 4000); own; })";
        assert_refused(
            &seat,
            &[
                opens(&seat, "results", "O_WRONLY"),
                opens(&seat, "new", "O_WRONLY | O_CREAT"),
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
    let seat = Seat::own("tests: [{input_file: in, output: 3 3 3}]");
    let body = r#"write(open("/proc/self/fd/0", O_WRONLY), "9", 1); fchmod(0, 0700);
        struct stat seen; fstat(0, &seen); char again;
        read(open("/dev/stdin", O_RDONLY), &again, 1);
        dprintf(open("/dev/stdout", O_WRONLY), "%ld %c %c", seen.st_size, *(char *)mmap(0, 3, PROT_READ, MAP_PRIVATE, 0, 0), again);"#;
    seat.write("p/in", "34\n").write("a.c", c_program("", body));
    for host in BOTH_LEVELS {
        seat.on(host, "run p a.c").exits(0);
    }
    assert_eq!(seat.read("p/in"), "34\n");
    assert_eq!(seat.path("p/in").metadata().unwrap().permissions().mode() & 0o100, 0);
}

#[test]
fn nothing_is_left_for_a_later_test() {
    needs_both_levels!();
    let globals = "#include <sys/shm.h>\n#include <sys/xattr.h>";
    for seat in Seat::each(PROBLEM) {
        let (key, note) = (std::process::id() << 8 | 0x4f, seat.outside("tmp/note"));
        // The first test leaves three things, and the second looks for them and takes them away.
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
        seat.write("a.c", c_program(globals, &body));
        for (host, outcome) in
            [(BOTH_LEVELS[0], "refused"), (BOTH_LEVELS[1], "refused"), (NO_SANDBOX, "allowed")]
        {
            seat.write(
                "p/problem.yaml",
                format!(
                    "tests: [{{input: 1, output: ''}}, {{input: 2, output: {outcome} {outcome}}}]"
                ),
            );
            seat.on(host, "run p a.c -j1").exits(0);
        }
    }
}

#[test]
fn no_connection_can_be_opened() {
    needs_both_levels!();
    for seat in Seat::each(PROBLEM) {
        let (tcp, udp) =
            (TcpListener::bind("127.0.0.1:0").unwrap(), UdpSocket::bind("127.0.0.1:0").unwrap());
        let _listeners = (
            UnixListener::bind(seat.path("stream")).unwrap(),
            UnixDatagram::bind(seat.path("datagram")).unwrap(),
        );
        let internet = |port: u16| {
            format!(
                "(void *)&(struct sockaddr_in){{AF_INET, htons({port}), {{htonl(INADDR_LOOPBACK)}}}}, 16"
            )
        };
        let unix = |name: &str| {
            format!("(void *)&(struct sockaddr_un){{AF_UNIX, {:?}}}, 110", seat.path(name))
        };
        let pair = "({ int ends[2] = {-1}; socketpair(AF_UNIX, SOCK_DGRAM, 0, ends); ends[0]; })";
        assert_refused(
            &seat,
            &[
                format!(
                    "connect(socket(AF_INET, SOCK_STREAM, 0), {}) == 0",
                    internet(tcp.local_addr().unwrap().port())
                ),
                format!(
                    "sendto(socket(AF_INET, SOCK_DGRAM, 0), \"x\", 1, 0, {}) == 1",
                    internet(udp.local_addr().unwrap().port())
                ),
                format!("connect(socket(AF_UNIX, SOCK_STREAM, 0), {}) == 0", unix("stream")),
                format!("sendto({pair}, \"x\", 1, 0, {}) == 1", unix("datagram")),
            ],
        );
    }
}

#[test]
fn other_processes_cannot_be_signalled_traced_or_changed() {
    needs_both_levels!();
    for seat in Seat::each(PROBLEM) {
        seat.compile(
            "victim",
            &c_program("", "prctl(PR_SET_PTRACER, PR_SET_PTRACER_ANY); sleep(60);"),
            &[],
        );
        let mut victim = seat.spawnable(seat.path("victim")).spawn().unwrap();
        let changes = |pid: &str| {
            [
                format!("setpriority(PRIO_PROCESS, {pid}, getpriority(PRIO_PROCESS, 0)) == 0"),
                format!(
                    "({{ cpu_set_t all; sched_getaffinity(0, sizeof all, &all); sched_setaffinity({pid}, sizeof all, &all) == 0; }})"
                ),
                format!("prlimit({pid}, RLIMIT_MSGQUEUE, &(struct rlimit){{0, 0}}, 0) == 0"),
                format!("fcntl(1, F_SETOWN, {pid}) == 0"),
                format!("syscall(SYS_pidfd_open, {pid}, 0) >= 0"),
            ]
        };
        let pid = victim.id().to_string();
        let direct = [
            format!("kill({pid}, SIGWINCH) == 0"),
            format!("syscall(SYS_tgkill, {pid}, {pid}, SIGWINCH) == 0"),
            format!("sigqueue({pid}, SIGWINCH, (union sigval){{0}}) == 0"),
            format!("open(\"/proc/{pid}/mem\", O_RDWR) >= 0"),
            format!("ptrace(PTRACE_SEIZE, {pid}, 0, 0) == 0"),
        ];
        assert_refused(&seat, &[&changes(&pid)[..], &changes("getppid()"), &direct].concat());
        victim.kill().unwrap();
        victim.wait().unwrap();

        seat.write("p/problem.yaml", PROBLEM)
            .write("a.c", c_program("", "kill(getppid(), SIGKILL); puts(\"refused\");"));
        for host in BOTH_LEVELS.into_iter().chain(REDUCED) {
            seat.on(host, "run p a.c").exits(0);
        }
        seat.on(NO_SANDBOX, "run p a.c").exits(3);
    }
}

#[test]
fn the_users_terminal_cannot_be_written_to() {
    needs_both_levels!();
    for seat in Seat::each(PROBLEM) {
        use rustix::pty::{OpenptFlags, openpt, ptsname, unlockpt};
        let master =
            openpt(OpenptFlags::RDWR | OpenptFlags::NOCTTY | OpenptFlags::CLOEXEC).unwrap();
        unlockpt(&master).unwrap();
        let terminal = ptsname(&master, []).unwrap().into_string().unwrap();
        fs::set_permissions(&terminal, fs::Permissions::from_mode(0o666)).unwrap();
        assert_refused(
            &seat,
            &[format!("write(open({terminal:?}, O_WRONLY | O_NOCTTY), \"x\", 1) == 1")],
        );
    }
}

#[test]
fn a_refusal_that_ends_a_program_is_named() {
    needs_both_levels!();
    let seat = Seat::own(SUM);
    for (body, hint) in [
        ("return fork() < 0;", "did not let it start a process"),
        ("return socket(AF_INET, SOCK_STREAM, 0) < 0;", "did not let it open a socket"),
        ("return kill(getppid(), 0) < 0;", "another process"),
        ("system(\"echo 3\");", "did not let it start a process"),
        ("if (!fopen(\"/etc/passwd\", \"r\")) return perror(\"passwd\"), 1;", "only its own files"),
    ] {
        seat.write("a.c", c_program("#include <sys/socket.h>", body));
        for host in BOTH_LEVELS {
            seat.on(host, "run p a.c").exits(1).says(hint);
        }
    }
}
