//! Each mistake in a contest's file stops `serve`, with its line and its cause.

use super::*;
use crate::server::contests::setup::{contest_folder, write_contest};

/// Asserts that `serve` refuses to start, and returns what it printed.
#[track_caller]
pub fn refusal(dir: &TestDir, paths: &str) -> CommandOutput {
    // Nothing can listen on this address, so a contest that is wrongly accepted does not hang the test.
    dir.ojudge(&format!("serve {paths} {IDLE} --listen nowhere")).assert_exit(2)
}

/// Each case is the lines that follow the title, of which the last is the wrong one, and the cause.
#[track_caller]
fn assert_refused(dir: &TestDir, cases: &[(&str, &str)]) {
    for (settings, cause) in cases {
        write_contest(dir, settings);
        let line = 2 + settings.lines().count();
        refusal(dir, "spring").assert_prints(cause).assert_prints(&format!("contest.yaml:{line}:"));
    }
}

#[test]
fn a_wrong_key_or_word_is_refused() {
    assert_refused(
        &contest_folder(""),
        &[
            ("durration: 5h", "did you mean `duration`?"),
            ("title: Again", "`title`"),
            ("scoring: acm", "`acm` is not one of icpc, ioi, best"),
            ("scoreboard: [users]", "scoreboard: expected one value"),
            ("participants:", "`participants` has no value"),
            ("languages: [sh, cobol]", "unknown language `cobol`"),
            ("languages: sh, c", "write it as [sh, c]"),
        ],
    );
}

#[test]
fn wrong_times_are_refused() {
    assert_refused(
        &contest_folder(""),
        &[
            ("duration: 5h\nstart: 1 March", "`1 March` is not a time such as"),
            ("end: 2026-03-01", "has no time of day"),
            ("start: 2026-03-01 10:00Z", "must also end"),
            ("start: 2026-03-01 10:00Z\nduration: 5", "`5` has no unit"),
            ("start: 2026-03-01 10:00Z\nduration: 5:00", "`5:00` is not a duration"),
            ("start: 2026-03-01 10:00Z\nduration: 0h", "more than zero"),
            ("start: 2026-03-01 10:00Z\nend: 2026-03-01 10:30 +01:00", "is not after the start"),
            ("duration: 5h\nend: 2026-03-01 15:00Z", "also has a `duration`"),
            ("start: 2026-03-01 10:00Z\nduration: 1h\nfreeze: 90m", "1h 30min is longer than"),
            ("freeze: 1h", "the contest has no end"),
            ("penalty: 90s", "not a whole number of minutes"),
            ("penalty: 20", "write `20min`"),
        ],
    );
}

#[test]
fn a_time_that_the_servers_zone_leaves_in_doubt_is_refused() {
    let mut dir = contest_folder("");
    dir.set_env("TZ", "CET-1CEST,M3.5.0,M10.5.0/3");
    assert_refused(
        &dir,
        &[
            ("end: 2026-03-29 02:00", "the clocks skip it"),
            ("end: 2026-03-29 02:30", "the clocks skip it"),
            ("end: 2026-10-25 02:00", "add +02:00 for the first or +01:00 for the second"),
        ],
    );
    dir.set_env("TZ", "Europe/Nowhere");
    assert_refused(&dir, &[("end: 2026-03-01 10:00", "does not know the zone `Europe/Nowhere`")]);
}

#[test]
fn a_wrong_list_of_participants_is_refused() {
    assert_refused(
        &contest_folder(""),
        &[
            ("participants: all", "expected a list of names"),
            ("participants:\n- team1\n- Team1", "`team1` and `Team1` are the same user"),
            ("participants:\n- team1\n- team #2", "put the name in quotes"),
            ("participants:\n- team1\n- a/b", "cannot have a slash"),
        ],
    );
}

#[test]
fn a_wrong_list_of_problems_is_refused() {
    let dir = contest_folder("");
    dir.write("spring/extra/apples/problem.yaml", PROBLEM);
    dir.write("spring/extra/A/problem.yaml", PROBLEM);
    assert_refused(
        &dir,
        &[
            ("problems: []", "the list is empty"),
            ("problems:\n- a\n- extra/aples", "did you mean `extra/apples`?"),
            ("problems:\n- a\n- ./a", "`a` is listed twice"),
            ("problems:\n- a\n- extra/A", "the same name, apart from case"),
            ("problems:\n- a\n- {problem: b, label: a}", "both `a` and `b` have the label a"),
            ("problems:\n- {problem: a, label: B}\n- b", "both `a` and `b` have the label B"),
            ("problems:\n- {problem: a, lable: B}", "did you mean `label`?"),
            ("problems:\n- {label: B}", "names no problem"),
            ("problems:\n- {problem: extra, label: B}", "this entry leads to 2"),
            ("problems:\n- contest.yaml", "describes a contest"),
        ],
    );
}

#[test]
fn a_later_format_is_named_before_its_unknown_keys() {
    let dir = contest_folder("");
    dir.write("spring/contest.yaml", "rounds: 3\nformat: 2");
    refusal(&dir, "spring").assert_prints("reads format 1 only").assert_prints("contest.yaml:2:");
}

#[test]
fn a_title_that_yaml_would_cut_is_refused() {
    let dir = contest_folder("");
    dir.write("spring/contest.yaml", "title: Round #3");
    refusal(&dir, "spring").assert_prints("put the title in quotes");
}

#[test]
fn a_contest_with_no_problems_is_refused() {
    let dir = contest_folder("");
    dir.write("autumn/contest.yaml", "title: Autumn");
    refusal(&dir, "autumn").assert_prints("has no problems").assert_prints("contest.yaml:1:");
}

#[test]
fn a_language_that_is_not_offered_is_refused_before_any_problem_is_prepared() {
    let dir = contest_folder("languages:\n- sh\n- C++");
    let output = dir.ojudge(&format!("serve spring {IDLE} --listen 127.0.0.1:0")).assert_exit(2);
    let output = output.assert_prints("does not offer `cpp`").assert_prints("contest.yaml:5:");
    assert!(!output.stderr.contains("preparing"), "{}", output.stderr);
}

#[test]
fn folders_whose_names_cannot_be_ids_are_refused() {
    let dir = contest_folder("");
    for folder in ["old/Spring", "round#1"] {
        dir.write(&format!("{folder}/contest.yaml"), "problems: [builtin:maze]");
    }
    refusal(&dir, "spring old").assert_prints("have the same id");
    refusal(&dir, "'round#1'").assert_prints("has a `#`");
}

#[test]
fn a_score_that_is_to_be_minimised_is_refused_where_points_decide() {
    let dir = contest_folder("");
    let package = [
        "problem.yaml: type: scoring\ngrading: {objective: min}",
        ".timelimit: 1",
        "data/secret/1.in: 1 2",
        "data/secret/1.ans: 3",
    ];
    dir.write_files("spring/tour", &package);
    for scoring in ["ioi", "best"] {
        write_contest(&dir, &format!("scoring: {scoring}"));
        refusal(&dir, "spring").assert_prints("tour has `objective: min`");
    }
    write_contest(&dir, "scoring: icpc");
    let server = TestServer::start(dir, &format!("spring {IDLE}"));
    assert_eq!(labels(&server, "spring"), "A:a B:b C:tour");
}
