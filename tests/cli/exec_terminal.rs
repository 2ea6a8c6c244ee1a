//! `exec` on a terminal, at which the test types.

use crate::support::*;

#[test]
fn a_c_program_that_never_flushes_prompts_and_replies_at_once_until_ctrl_d() {
    needs!("gcc", "setsid");
    let dir = TestDir::new();
    let body = r#"int n; while (printf("n? "), scanf("%d", &n) == 1) printf("twice is %d\n", 2 * n);
        printf("the end is %d and stays %d\n", getchar(), (int) read(0, &n, 1));"#;
    dir.write("a.c", c_program("", body));
    let mut terminal = Terminal::start_script(&dir, "ojudge exec a.c");
    terminal.read_until("n? ");
    terminal.type_text("21\n");
    terminal.read_until("21\r\ntwice is 42\r\nn? ");
    terminal.type_text("5\x04\x04");
    terminal.read_until("twice is 10\r\nn? the end is -1 and stays 0\r\na.c used ");
    assert_eq!(terminal.wait_for_exit().code(), Some(0));
}

#[test]
fn the_wall_limit_waits_for_the_user() {
    needs!("setsid");
    let dir = TestDir::new();
    let script = "ojudge exec --time 0.1s -- sh -c 'echo ready; read a; echo got $a'";
    let mut terminal = Terminal::start_script(&dir, script);
    terminal.read_until("ready\r\n");
    // A later program under the same limits runs out of wall time meanwhile.
    dir.ojudge("exec --time 0.1s -- sleep 100").assert_exit(1).assert_prints("wall limit");
    terminal.type_text("7\n");
    terminal.read_until("got 7\r\n");
    assert_eq!(terminal.wait_for_exit().code(), Some(0));
}

#[test]
fn ctrl_c_ends_the_program() {
    needs!("setsid");
    let dir = TestDir::new();
    let marker = unique_sleep_time();
    let script = format!("exec ojudge exec -- sh -c 'echo ready; read a' {marker}");
    let mut terminal = Terminal::start_script(&dir, &script);
    terminal.read_until("ready\r\n");
    terminal.press_ctrl_c();
    assert_eq!(terminal.wait_for_exit().code(), Some(130));
    wait_until("the program has ended", || count_processes(&marker) == 0);
}

#[test]
fn a_program_that_reads_nothing_leaves_what_was_typed_to_the_shell() {
    needs!("setsid");
    let dir = TestDir::new();
    let mut terminal = Terminal::start_script(&dir, "ojudge exec -- echo 1; read a; echo shell $a");
    terminal.type_text("ahead\n");
    terminal.read_until("shell ahead\r\n");
    assert_eq!(terminal.wait_for_exit().code(), Some(0));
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
        let mut terminal =
            Terminal::start_script(&dir, &format!("tty; ojudge exec a.sh --sandbox {level}"));
        terminal.type_text("red\n");
        let shown = terminal.read_until("\\x1b[2J\x1b[31mred\r\n");
        let terminals: Vec<&str> =
            shown.lines().filter_map(|line| Some(line.split_once("/pts/")?.1)).collect();
        assert!(terminals.len() == 4 && !terminals[1..].contains(&terminals[0]), "{terminals:?}");
        assert_eq!(terminal.wait_for_exit().code(), Some(0));
    }
}
