//! A failure explains itself, within one screen.

use crate::support::*;

const SCREEN: usize = 24;

#[track_caller]
fn assert_fits(ran: &Ran) {
    assert!(ran.stdout.lines().count() <= SCREEN, "{}", ran.stdout);
    assert!(ran.stdout.lines().all(|line| line.chars().count() < 160), "{}", ran.stdout);
}

#[test]
fn a_million_wrong_lines_take_one_screen_and_are_saved_whole() {
    let tests = "  - {input_file: lines, output_file: lines}\n".repeat(7);
    let desk = Desk::with_problem(&format!("tests:\n{tests}"));
    let lines: String = (1..=1_000_000).map(|number| format!("{number}\n")).collect();
    desk.write("p/lines", &lines).write("a.sh", "#!/bin/sh\nseq 100 >&2; tr 5 6");
    let ran = desk.ojudge("run p a.sh").exits(1).says("line 5, token 1: expected `5`, got `6`");
    assert_fits(&ran);
    let saved = ran.stdout.lines().find_map(|line| line.split_once("saved in ")).unwrap().1;
    assert!(std::fs::read_to_string(saved).unwrap() == lines.replace('5', "6"));
}

#[test]
fn one_huge_line_takes_one_screen() {
    let desk = Desk::with_problem("tests: [{input_file: line, output_file: line}]");
    desk.write("p/line", "1 ".repeat(1_000_000) + "5");
    assert_fits(&desk.ojudge("run p -- tr 5 6").exits(1).says("token 1000001"));
}

#[test]
fn passing_tests_do_not_bury_the_one_that_failed() {
    let tests: String =
        (1..=204).map(|number| format!("  - {{input: {number}, output: {number}}}\n")).collect();
    let desk = Desk::with_problem(&format!("tests:\n{tests}"));
    assert_fits(
        &desk.ojudge("run p -- sed s/^117$/0/").exits(1).says("WA test 117").says("203 of 204"),
    );
    assert_eq!(desk.ojudge("run p -- cat").exits(0).stdout.lines().count(), 2);
    assert_eq!(desk.ojudge("run p -v -- cat").exits(0).stdout.lines().count(), 206);
}

#[test]
fn the_largest_board_fits() {
    let desk = Desk::new();
    let ran = desk.ojudge("run builtin:queens-coverage --test n16-k1 -- echo 46 1 1").exits(1);
    assert_fits(
        &ran.says("protect 46 cells, but 60 are possible").says("Q . . . . . . . . . . . . . . ."),
    );
}

#[test]
fn control_characters_and_invalid_utf8_are_escaped_everywhere() {
    let desk = Desk::with_problem(r#"tests: [{name: "a\e[1m", input: "\e[2J", output: 5}]"#);
    desk.write(
        "a.sh",
        "#!/bin/sh\nprintf '5\\n\\0\\0\\377\\033[31m'; printf '\\033]0;title\\a' >&2",
    );
    let ran: Ran = desk.command("run p a.sh").env("CLICOLOR_FORCE", "1").output().unwrap().into();
    let ran = ran
        .exits(1)
        .says(r"`\0\0\xff\x1b[31m`")
        .says(r"\x1b[2J")
        .says(r"\x1b]0;title\x07")
        .says(r"a\x1b[1m");
    assert!(!ran.stdout.contains("\x1b[2J") && !ran.stdout.contains("\x1b]"));
    assert_fails(&desk.ojudge("run p a.sh --json").json(), "WA", r"\0\0\xff");
}

#[test]
fn colour_is_for_terminals_that_want_it() {
    needs!("script");
    let desk = Desk::with_problem(SUM);
    assert!(!desk.ojudge("run p -- echo 4").stdout.contains('\x1b'));
    let on_terminal = |no_color: &str| {
        let mut script = desk.spawnable("script");
        script.args([
            "-qc",
            &format!("'{BINARY}' run p -- sh -c 'sleep 0.3; echo 4'"),
            "/dev/null",
        ]);
        String::from_utf8(
            script.env("TERM", "xterm").env("NO_COLOR", no_color).output().unwrap().stdout,
        )
        .unwrap()
    };
    let coloured = on_terminal("");
    assert!(coloured.contains("\x1b[31m") && coloured.contains("0/1"), "{coloured:?}");
    assert!(!on_terminal("1").contains("\x1b[31m"));
}
