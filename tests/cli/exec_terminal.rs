//! `exec` on a terminal, at which the test types.

use std::fs::File;
use std::io::{Read, Write};
use std::process::Child;

use rustix::pty::{OpenptFlags, openpt, ptsname, unlockpt};

use crate::support::*;

/// A shell command that runs on a terminal of its own.
struct TerminalSession {
    keyboard_and_screen: File,
    /// It is kept open, so that the screen can still be read after the command has ended.
    _terminal: File,
    shown: String,
    child: Child,
}

impl TerminalSession {
    fn start(dir: &TestDir, script: &str) -> Self {
        let master =
            openpt(OpenptFlags::RDWR | OpenptFlags::NOCTTY | OpenptFlags::CLOEXEC).unwrap();
        unlockpt(&master).unwrap();
        rustix::io::ioctl_fionbio(&master, true).unwrap();
        let flags = rustix::fs::OFlags::RDWR | rustix::fs::OFlags::NOCTTY;
        let flags = flags | rustix::fs::OFlags::CLOEXEC;
        let path = ptsname(&master, []).unwrap();
        let terminal = File::from(rustix::fs::open(path, flags, 0.into()).unwrap());
        let copy = || terminal.try_clone().unwrap();
        // `setsid -c` makes it the controlling terminal, so that Ctrl-C sends a signal.
        let mut command = dir.command("setsid");
        command.args(["-wc", "sh", "-c", &script.replace("ojudge", &format!("'{BINARY}'"))]);
        command.env("NO_COLOR", "1").stdin(copy()).stdout(copy()).stderr(copy());
        let child = command.spawn().unwrap();
        Self {
            keyboard_and_screen: master.into(),
            _terminal: terminal,
            shown: String::new(),
            child,
        }
    }

    fn type_text(&mut self, text: &str) {
        self.keyboard_and_screen.write_all(text.as_bytes()).unwrap();
    }

    #[track_caller]
    fn wait_for(&mut self, text: &str) {
        wait_until(&format!("the terminal shows {text:?}"), || {
            let mut bytes = Vec::new();
            _ = self.keyboard_and_screen.read_to_end(&mut bytes);
            // The harness shows this only if the test fails.
            print!("{}", String::from_utf8_lossy(&bytes));
            self.shown += &String::from_utf8_lossy(&bytes).replace('\r', "");
            self.shown.contains(text)
        });
    }

    fn exit_code(mut self) -> Option<i32> {
        self.child.wait().unwrap().code()
    }
}

#[test]
fn a_c_program_that_never_flushes_prompts_and_replies_at_once_until_ctrl_d() {
    needs!("gcc", "setsid");
    let dir = TestDir::new();
    let body = r#"int n; while (printf("n? "), scanf("%d", &n) == 1) printf("twice is %d\n", 2 * n);
        printf("the end is %d and stays %d\n", getchar(), (int) read(0, &n, 1));"#;
    dir.write("a.c", c_program("", body));
    let mut session = TerminalSession::start(&dir, "ojudge exec a.c");
    session.wait_for("n? ");
    session.type_text("21\n");
    session.wait_for("n? 21\ntwice is 42\nn? ");
    session.type_text("5\x04\x04");
    session.wait_for("twice is 10\nn? the end is -1 and stays 0\na.c used ");
    assert_eq!(session.exit_code(), Some(0));
}

#[test]
fn the_wall_limit_waits_for_the_user() {
    needs!("setsid");
    let dir = TestDir::new();
    let script = "ojudge exec --time 0.1s -- sh -c 'echo ready; read a; echo got $a'";
    let mut session = TerminalSession::start(&dir, script);
    session.wait_for("ready\n");
    // A later program under the same limits runs out of wall time meanwhile.
    dir.ojudge("exec --time 0.1s -- sleep 100").assert_exit(1).assert_prints("wall limit");
    session.type_text("7\n");
    session.wait_for("got 7\n");
    assert_eq!(session.exit_code(), Some(0));
}

#[test]
fn ctrl_c_ends_the_program() {
    needs!("setsid");
    let dir = TestDir::new();
    let marker = unique_sleep_time();
    let script = format!("exec ojudge exec -- sh -c 'echo ready; read a' {marker}");
    let mut session = TerminalSession::start(&dir, &script);
    session.wait_for("ready\n");
    session.type_text("\x03");
    assert_eq!(session.exit_code(), Some(130));
    wait_until("the program has ended", || count_processes(&marker) == 0);
}

#[test]
fn a_program_that_reads_nothing_leaves_what_was_typed_to_the_shell() {
    needs!("setsid");
    let dir = TestDir::new();
    let mut session = TerminalSession::start(&dir, "ojudge exec -- echo 1; read a; echo shell $a");
    session.type_text("ahead\n");
    session.wait_for("shell ahead\n");
    assert_eq!(session.exit_code(), Some(0));
}

#[test]
fn the_program_has_terminals_of_its_own_and_cannot_control_the_users() {
    needs!("setsid");
    needs_both_levels!();
    let dir = TestDir::new();
    let program = r#"#!/bin/sh
        for n in 0 1 2; do readlink /proc/self/fd/$n; done
        read a </dev/stdin; printf "\033[2J\033[31m$a\n" >/dev/stdout"#;
    dir.write("a.sh", program);
    for level in ["namespaces", "landlock"] {
        let mut session =
            TerminalSession::start(&dir, &format!("tty; ojudge exec a.sh --sandbox {level}"));
        session.type_text("red\n");
        session.wait_for("\\x1b[2J\x1b[31mred\n");
        let terminals: Vec<&str> =
            session.shown.lines().filter_map(|line| Some(line.split_once("/pts/")?.1)).collect();
        assert!(terminals.len() == 4 && !terminals[1..].contains(&terminals[0]), "{terminals:?}");
        assert_eq!(session.exit_code(), Some(0));
    }
}
