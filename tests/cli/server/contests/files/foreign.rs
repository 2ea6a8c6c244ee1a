//! Contest folders that were made for DOMjudge or BAPCtools.

use super::mistakes::refusal;
use super::*;
use crate::server::site::SHELL_LANGUAGE;

/// Returns a folder with these files in `cup`, beside the packages `maze` and `walls`. Only the
/// second states a time limit.
fn cup(files: &[&str]) -> TestDir {
    let dir = TestDir::new();
    dir.write_languages_yaml(SHELL_LANGUAGE);
    for name in ["maze", "walls"] {
        let package = ["problem.yaml: name: Own", "data/secret/1.in: 1", "data/secret/1.ans: 1"];
        dir.write_files(&format!("cup/{name}"), &package);
    }
    dir.write("cup/walls/.timelimit", "3");
    dir.write_files("cup", files);
    dir
}

fn serve(dir: TestDir) -> TestServer {
    TestServer::start(dir, &format!("cup {IDLE}"))
}

const LIST: &str = "problems.yaml: [{id: walls, label: X}, {id: maze, label: Y, time_limit: 1.5}]";

#[test]
fn every_generation_of_the_format_gives_the_same_contest() {
    let generations = [
        [
            "contest.yaml: name: Cup\nstart_time: 2020-03-01T10:00:00+01\nduration: 5:00:00.000\n\
             scoreboard_freeze_duration: 1:00:00\npenalty_time: 0:10:00\nscoreboard_type: pass-fail",
            LIST,
        ],
        [
            "contest.yaml: name: Cup\nstart-time: 2020-03-01 09:00:00+00:00\nduration: 18000\n\
             scoreboard-freeze-length: 1:00:00\npenalty-time: 10",
            "problemset.yaml: problems:\n- {letter: X, short-name: walls}\n\
             - {letter: Y, short-name: maze, time_limit: 1}",
        ],
        [
            "contest.json: {\n\t\"formal_name\": \"Cup\", \"start_time\": \"2020-03-01T09:00:00Z\",\n\t\
             \"duration\": \"5:00\", \"scoreboard-freeze\": \"4:00:00\", \"penalty_time\": 10\n}",
            r#"problems.json: [{"id": "maze", "label": "Y", "ordinal": 1, "time_limit": 1},
             {"id": "walls", "label": "X", "ordinal": 0}]"#,
        ],
        [
            "contest.yaml: name: Cup\nstart_time: '2020-03-01T09:00:00Z'\nend_time: '+5:00:00'\n\
             scoreboard_freeze_duration: '1:00:00'\npenalty_time: 10\n\
             problems: [{id: walls, label: X}, {id: maze, label: Y, time_limit: 1}]",
            "README.md: DOMjudge exports its list in the same file.",
        ],
    ];
    for files in generations {
        let server = serve(cup(&files));
        let contest = show_contest(&server, "cup");
        assert_eq!(
            ["title", "start", "freeze", "end"].map(|name| text(&contest[name])),
            [
                "Cup",
                "2020-03-01T09:00:00.000Z",
                "2020-03-01T13:00:00.000Z",
                "2020-03-01T14:00:00.000Z"
            ]
        );
        assert_eq!(contest["penalty_minutes"], 10);
        assert_eq!(labels(&server, "cup"), "X:walls Y:maze");
    }
}

#[test]
fn a_listed_time_limit_is_only_for_a_package_that_states_none() {
    let list = "problems.yaml: [{id: maze, time_limit: 1.5}, {id: walls, time_limit: 9}]";
    let server = serve(cup(&["contest.yaml: name: Cup", list]));
    let problems = server.admin().get("/api/v1/problems").expect(200);
    let limits = [0, 1].map(|index| number(&problems["items"][index]["time_limit_ms"]));
    assert_eq!(limits, [1500.0, 3000.0]);
    assert_warns(&reload(&server)["problems"][1], "says 9 s, but another file's time limit of 3 s");
}

#[test]
fn what_is_not_used_is_named() {
    let contest = "contest.yaml: title: Cup\nstart_time: null\nduration: 5:00:00\n\
        scoreboard_freeze_duration: 1:00:00\nlanguages: [en, nl]\nyear: 2020";
    let list = "problems.yaml: [{id: walls, label: A, rgb: '#fff'}]";
    let server = serve(cup(&[contest, list, "accounts.yaml: []"]));
    for name in ["languages", "start", "end", "freeze"] {
        assert_null(&show_contest(&server, "cup"), name);
    }
    assert_eq!(problems_seen_by(&server.admin()), "cup/walls");
    let loaded = &reload(&server)["contests"][0];
    for warning in ["always open", "not used: languages, year", "not used: rgb", "accounts.yaml"] {
        assert_warns(loaded, warning);
    }
}

#[test]
fn a_mistake_gets_its_file_and_line() {
    let cases = [
        ("name: Cup\nstart: 2999-01-01 10:00Z", LIST, "contest.yaml:2:", "add `format: 1`"),
        ("name: Cup\nduration: 5h", LIST, "contest.yaml:2:", "such as 5:00:00"),
        ("name: Cup\ncountdown_pause_time: 0:03:00", LIST, "contest.yaml:2:", "waits for a start"),
        (
            "name: Cup",
            "problems.yaml: - id: maze\n- id: wall",
            "problems.yaml:2:",
            "no folder `wall`",
        ),
        ("name: Cup", "problems.yaml: - id: maze\n- label: B", "problems.yaml:2:", "has no `id`"),
    ];
    for (contest, list, place, cause) in cases {
        let dir = cup(&[&format!("contest.yaml: {contest}"), list]);
        refusal(&dir, "cup").assert_prints(place).assert_prints(cause);
    }
}
