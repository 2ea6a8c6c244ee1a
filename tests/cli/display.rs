//! The report in a terminal explains a failure within one screen, and is safe to display.

use crate::support::*;

const MAX_LINES: usize = 24;
const SCREEN_WIDTH: usize = 160;

#[track_caller]
fn assert_fits_one_screen(output: &CommandOutput) {
    let report = &output.stdout;
    assert!((1..=MAX_LINES).contains(&report.lines().count()), "{report}");
    assert!(report.lines().all(|line| line.chars().count() < SCREEN_WIDTH), "{report}");
}

#[test]
fn a_million_wrong_lines_take_one_screen_and_are_saved_whole() {
    let tests = "  - {input_file: lines, output_file: lines}\n".repeat(7);
    let dir = TestDir::with_problem(&format!("tests:\n{tests}"));
    let lines: String = (1..=1_000_000).map(|number| format!("{number}\n")).collect();
    dir.write("p/lines", &lines);
    dir.write("a.sh", "#!/bin/sh\nseq 100 >&2; tr 5 6");
    let output = dir
        .ojudge("run p a.sh")
        .assert_exit(1)
        .assert_prints("line 5, token 1: expected `5`, got `6`");
    assert_fits_one_screen(&output);
    let (_, saved) = output.stdout.lines().find_map(|line| line.split_once("saved in ")).unwrap();
    // On a failure, `assert_eq!` would print both million lines.
    assert!(std::fs::read_to_string(saved).unwrap() == lines.replace('5', "6"));
}

/// Returns the content of the file that the report names for `what`.
#[track_caller]
fn saved_file(dir: &TestDir, output: &CommandOutput, what: &str) -> String {
    let start = format!("{what} is saved in ");
    let found = output.stdout.lines().find_map(|line| line.split_once(&start));
    dir.read(found.unwrap_or_else(|| panic!("{what} is not saved: {output:?}")).1)
}

fn numbered_lines(count: usize) -> String {
    (1..=count).map(|number| format!("{number}\n")).collect()
}

#[test]
fn the_report_says_where_an_input_and_stderr_are_that_it_cuts() {
    for test in ["input_file: in", "generate: gen.sh"] {
        let dir = TestDir::with_problem(&format!("tests: [{{{test}}}]\nreference: gen.sh"));
        dir.write("p/in", numbered_lines(6));
        dir.write("p/gen.sh", "#!/bin/sh\nseq 6");
        let output = dir.ojudge("run p -- sh -c 'seq 20000 >&2; echo no'").assert_exit(1);
        assert_fits_one_screen(&output);
        assert_eq!(saved_file(&dir, &output, "the whole input"), numbered_lines(6));
        assert!(saved_file(&dir, &output, "stderr") == numbered_lines(20_000));
    }
}

#[test]
fn an_input_and_stderr_that_are_shown_whole_are_not_saved() {
    TestDir::with_problem(SUM_PROBLEM)
        .ojudge("run p -- sh -c 'echo oops >&2; exit 1'")
        .assert_exit(1)
        .assert_prints("oops")
        .assert_stdout_lacks("saved in");
}

#[test]
fn a_huge_stderr_is_saved_without_its_middle() {
    let dir = TestDir::with_problem(SUM_PROBLEM);
    let output = dir.ojudge("run p -- sh -c 'seq 400000 >&2'").assert_exit(1);
    let (whole, saved) = (numbered_lines(400_000), saved_file(&dir, &output, "stderr"));
    let (start, rest) = saved.split_once("\n[ojudge left out ").unwrap();
    let (lost, end) = rest.split_once(" bytes here]\n").unwrap();
    assert!(whole.starts_with(start) && whole.ends_with(end) && !end.is_empty());
    assert_eq!(start.len() + lost.parse::<usize>().unwrap() + end.len(), whole.len());
}

#[test]
fn the_start_of_a_sanitizer_report_is_shown_whatever_is_around_it() {
    let dir = TestDir::with_problem(SUM_PROBLEM);
    let report = "==7==ERROR: AddressSanitizer: heap-use-after-free\nREAD of size 4\n    #0 0x1 in main a.c:9";
    dir.write("a.sh", format!("#!/bin/sh\nexec >&2; seq 5000; echo '{report}'; seq 5000; exit 1"));
    let output = dir
        .ojudge("run p a.sh")
        .assert_exit(1)
        .assert_prints("heap-use-after-free")
        .assert_prints("in main a.c:9");
    assert_fits_one_screen(&output);
    assert!(saved_file(&dir, &output, "stderr").contains(report));
}

#[test]
fn endless_stderr_is_named_as_the_cause_of_a_timeout() {
    // The wall limit comes first, while the program has used little of its CPU time.
    let dir = TestDir::with_problem(&format!("limits: {{time: 9s, wall: 500ms}}\n{SUM_PROBLEM}"));
    dir.ojudge("run p -- sh -c 'exec yes >&2'")
        .assert_exit(1)
        .assert_prints("iB to stderr")
        .assert_stdout_lacks("asleep");
}

#[test]
fn a_wrong_first_line_is_marked_although_it_equals_the_next_line_of_the_answer() {
    TestDir::with_problem("tests: [{input: '', output: \"odd\\neven\"}]")
        .ojudge("run p -- printf 'even\\neven'")
        .assert_exit(1)
        .assert_prints("expected  1  | odd\n       got  1  | even\n            2  | even\n");
}

#[test]
fn one_huge_line_takes_one_screen() {
    let dir = TestDir::with_problem("tests: [{input_file: line, output_file: line}]");
    dir.write("p/line", "1 ".repeat(1_000_000) + "5");
    let output = dir.ojudge("run p -- tr 5 6").assert_exit(1).assert_prints("token 1000001");
    assert_fits_one_screen(&output);
}

/// Returns a folder whose problem has 204 tests, in each of which the answer equals the input.
fn problem_with_204_tests() -> TestDir {
    let tests: String =
        (1..=204).map(|number| format!("  - {{input: {number}, output: {number}}}\n")).collect();
    TestDir::with_problem(&format!("tests:\n{tests}"))
}

#[test]
fn one_failure_among_many_passing_tests_takes_one_screen() {
    let output = problem_with_204_tests()
        .ojudge("run p -- sed s/^117$/0/")
        .assert_exit(1)
        .assert_prints("WA test 117")
        .assert_prints("203 of 204");
    assert_fits_one_screen(&output);
}

#[test]
fn passing_tests_get_a_line_each_only_with_the_verbose_flag() {
    let dir = problem_with_204_tests();
    assert_eq!(dir.ojudge("run p -- cat").assert_exit(0).stdout.lines().count(), 2);
    assert_eq!(dir.ojudge("run p -v -- cat").assert_exit(0).stdout.lines().count(), 206);
}

#[test]
fn the_largest_board_of_queens_takes_one_screen() {
    let output = TestDir::new()
        .ojudge("run builtin:queens-coverage --test n16-k1 -- echo 46 1 1")
        .assert_exit(1)
        .assert_prints("protect 46 cells, but 60 are possible")
        .assert_prints("Q . . . . . . . . . . . . . . .");
    assert_fits_one_screen(&output);
}

#[test]
fn control_characters_and_invalid_utf8_are_escaped_everywhere() {
    let dir = TestDir::with_problem(r#"tests: [{name: "a\e[1m", input: "\e[2J", output: 5}]"#);
    dir.write(
        "a.sh",
        "#!/bin/sh\nprintf '5\\n\\0\\0\\377\\033[31m'; printf '\\033]0;title\\a' >&2",
    );
    capture(dir.ojudge_command("run p a.sh").env("CLICOLOR_FORCE", "1"))
        .assert_exit(1)
        .assert_prints(r"`\0\0\xff\x1b[31m`")
        .assert_prints(r"\x1b[2J")
        .assert_prints(r"\x1b]0;title\x07")
        .assert_prints(r"a\x1b[1m")
        .assert_stdout_lacks("\x1b[2J")
        .assert_stdout_lacks("\x1b]");
    assert_verdict_and_message(&dir.ojudge("run p a.sh --json").run_report(), "WA", r"\0\0\xff");
}

const RED: &str = "\x1b[31m";

#[test]
fn a_pipe_gets_no_colour() {
    let dir = TestDir::with_problem(SUM_PROBLEM);
    dir.ojudge("run p -- echo 4").assert_exit(1).assert_prints("WA").assert_stdout_lacks("\x1b");
}

/// Judges a wrong program on a terminal, with the given value of `NO_COLOR`. The program is slow
/// enough for the progress bar to appear.
fn judge_on_a_terminal(no_color: &str) -> CommandOutput {
    let dir = TestDir::with_problem(SUM_PROBLEM);
    let ojudge = format!("'{BINARY}' run p -- sh -c 'sleep 0.3; echo 4'");
    // `script` provides the terminal, and with `-e` it passes on the command's exit code.
    let mut script = dir.command("script");
    script.args(["-eqc", &ojudge, "/dev/null"]).env("TERM", "xterm").env("NO_COLOR", no_color);
    capture(&mut script).assert_exit(1)
}

#[test]
fn a_terminal_gets_colour_and_a_progress_bar() {
    needs!("script");
    judge_on_a_terminal("").assert_prints(RED).assert_prints("0/1");
}

#[test]
fn no_color_turns_colour_off_on_a_terminal() {
    needs!("script");
    judge_on_a_terminal("1").assert_prints("WA").assert_stdout_lacks(RED);
}
