//! What a server offers for a contest's folder.

use std::io::{BufRead, BufReader};
use std::process::Stdio;

use super::*;
use crate::server::contests::setup::{contest_folder, starting_in};

#[test]
fn every_key_is_read_as_written() {
    let dir = contest_folder(
        "start: 2020-03-01 10:00 +01:00\nduration: 1h30m\nfreeze: 0:30:00\nscoring: ICPC\n\
         penalty: 10min\nscoreboard: users\nregistration: open\nparticipants: [007, Team1]\n\
         languages: [SH]\nproblems: [010, {problem: b, label: 02}, ../pool/c.zip, near]",
    );
    dir.write("spring/010/problem.yaml", PROBLEM);
    dir.write("spring/near.yaml", PROBLEM);
    dir.write_zip("pool/c.zip", &[format!("problem.yaml: {PROBLEM}")]);
    let server = TestServer::start(dir, &format!("spring/contest.yaml {IDLE}"));
    let contest = show_contest(&server, "spring");
    let expected = json!({
        "title": "Spring practice",
        "start": "2020-03-01T09:00:00.000Z",
        "freeze": "2020-03-01T10:00:00.000Z",
        "end": "2020-03-01T10:30:00.000Z",
        "scoring": "icpc", "penalty_minutes": 10, "scoreboard": "users", "registration": "open",
        "languages": ["sh"],
    });
    for name in field_names(&expected) {
        assert_eq!(contest[name], expected[name], "{name}");
    }
    assert_eq!(labels(&server, "spring"), "A:010 02:b C:c D:near");
    for (name, takes_part) in [("007", true), ("7", false), ("team1", true)] {
        let contest = server.make_user(name, "contestant").get("/api/v1/contests/spring");
        assert_eq!(contest.expect(200)["participant"], takes_part, "{name}");
    }
}

#[test]
fn a_time_with_no_zone_is_read_in_the_servers_zone() {
    // The clocks go back between the two times, at the very minute of the end.
    let mut dir = contest_folder("start: 2026-10-25 01:00\nend: 2026-10-25 03:00");
    dir.set_env("TZ", "CET-1CEST,M3.5.0,M10.5.0/3");
    let contest = show_contest(&TestServer::start(dir, &format!("spring {IDLE}")), "spring");
    assert_eq!(contest["start"], "2026-10-24T23:00:00.000Z");
    assert_eq!(contest["end"], "2026-10-25T02:00:00.000Z");
}

#[test]
fn with_no_list_the_problems_are_those_in_the_folder_in_natural_order() {
    let dir = contest_folder("end: 2999-01-01 00:00Z");
    for name in ["p10", "p9", "C", "trial/t"] {
        dir.write(&format!("spring/{name}/problem.yaml"), PROBLEM);
    }
    dir.write("spring/trial/contest.yaml", "format: 1");
    dir.write_files("spring/loose", &["1.in: 1 2", "1.out: 3"]);
    let mut command = TestServer::command(&dir, &format!(". {IDLE}"));
    command.current_dir(dir.path("spring"));
    let server = TestServer::start_command(dir, command);
    assert_eq!(labels(&server, "spring"), "A:a B:b C:C D:p9 E:p10");
    assert_eq!(labels(&server, "trial"), "A:t");
    assert_null(&show_contest(&server, "spring"), "start");
    assert_warns(&reload(&server)["contests"][0], "`loose` has tests but no problem.yaml");
}

#[test]
fn no_path_offers_a_contests_problems_for_practice() {
    let dir = contest_folder(&(starting_in(60) + "problems: [a, ../pool/secret]"));
    for name in ["secret", "open"] {
        dir.write(&format!("pool/{name}/problem.yaml"), PROBLEM);
    }
    std::os::unix::fs::symlink("../spring/a", dir.path("pool/link")).unwrap();
    let server = TestServer::start(dir, &format!(". spring spring/a pool {IDLE}"));
    assert_eq!(problems_seen_by(&server.make_user("team1", "contestant")), "open");
    assert_eq!(problems_seen_by(&server.admin()), "open spring/a spring/secret");
    assert_warns(&reload(&server)["contests"][0], "`secret` is in this contest, so it is not");
}

#[test]
fn a_problem_that_an_earlier_contest_gives_away_gets_a_warning() {
    let dir = contest_folder(&starting_in(60));
    dir.write("trial/contest.yaml", "problems: [../spring/b]");
    let report = reload(&TestServer::start(dir, &format!("spring trial {IDLE}")));
    assert_warns(&report["contests"][0], "`b` is also in the contest `trial`");
    assert_eq!(report["contests"][1]["warnings"], json!([]));
}

#[test]
fn a_copy_of_a_problem_gets_a_warning_if_the_other_contest_is_earlier_or_overlaps() {
    let dir = contest_folder(&(starting_in(60) + "problems: [p]"));
    dir.write("trial/contest.yaml", starting_in(-600));
    for contest in ["spring", "trial"] {
        dir.write(&format!("{contest}/p/problem.yaml"), PROBLEM);
    }
    let server = TestServer::start(dir, &format!("spring trial {IDLE}"));
    let report = reload(&server);
    assert_warns(
        &report["contests"][0],
        "`p` is also in the contest `trial`, where it can be read",
    );
    assert_eq!(report["contests"][1]["warnings"], json!([]));

    let shared = |spring: String, trial: String| {
        server.dir.write("spring/contest.yaml", spring + "problems: [p]");
        server.dir.write("trial/contest.yaml", trial + "problems: [p]");
        let report = reload(&server);
        [0, 1].map(|index| report["contests"][index].to_string().contains("tried for free"))
    };
    assert_eq!(shared(starting_in(-10), starting_in(100)), [true, true]);
    assert_eq!(shared(starting_in(-10), starting_in(400)), [false, false]);
    assert_eq!(shared(starting_in(-10), starting_in(-400)), [false, false]);
    assert_eq!(shared(String::new(), String::new()), [true, true]);
}

#[test]
fn ids_are_looked_up_in_the_problems_folder() {
    let dir = contest_folder("problems: [stored]");
    dir.write("archive/2020/stored/problem.yaml", PROBLEM);
    let server = TestServer::start(dir, &format!("spring --problems archive {IDLE}"));
    assert_eq!(labels(&server, "spring"), "A:stored");
}

#[test]
fn a_zipped_contest_gets_a_warning() {
    let dir = contest_folder("");
    let problem = format!("round/a/problem.yaml: {PROBLEM}");
    dir.write_zip("round.zip", &["round/contest.yaml: format: 1", &problem]);
    let report = reload(&TestServer::start(dir, &format!("round.zip {IDLE}")));
    assert_warns(&report["problems"][0], "unpack its zip");
}

#[test]
fn the_greeting_gives_the_times_as_read_and_the_next_steps() {
    let mut dir = contest_folder("start: 2999-03-01 10:00Z\nduration: 5h\nfreeze: 1h");
    dir.set_env("TZ", "CET-1");
    let mut command = dir.ojudge_command(&format!("serve spring {IDLE} --listen 127.0.0.1:0"));
    command.env_remove("OJUDGE_DATABASE").stdout(Stdio::piped()).stderr(Stdio::null());
    let mut process = command.spawn().unwrap();
    let lines = BufReader::new(process.stdout.take().unwrap()).lines();
    let lines: Vec<String> = lines.map(Result::unwrap).take(8).collect();
    process.kill().unwrap();
    process.wait().unwrap();
    assert_eq!(lines[3], "Contest spring: Spring practice (2 problems)");
    assert_eq!(
        lines[4],
        "  from 2999-03-01 11:00 +01:00 to 2999-03-01 16:00 +01:00, frozen for the last 1h; it has \
         not started"
    );
    assert!(lines[6].starts_with("Open http://127.0.0.1:"), "{lines:?}");
    assert!(lines[7].contains("--listen 0.0.0.0:"), "{lines:?}");
}

#[test]
fn other_commands_see_only_the_problems_of_a_contests_folder() {
    let dir = contest_folder("");
    dir.write("spring/problems.yaml", "[{id: a, label: A}]");
    let listed = dir.ojudge("list --problems spring").assert_exit(0);
    listed.assert_prints("Bananas").assert_stdout_lacks("contest");
    for file in ["contest.yaml", "problems.yaml"] {
        let output = dir.ojudge(&format!("verify spring/{file}")).assert_exit(2);
        output.assert_prints("describes a contest, and is not a problem");
    }
}

#[test]
fn a_problem_may_be_called_contest() {
    let dir = contest_folder("");
    dir.write("contest.yaml", PROBLEM);
    let server = TestServer::start(dir, &format!("contest.yaml {IDLE}"));
    assert_eq!(problems_seen_by(&server.admin()), "contest");
}

#[test]
fn a_program_can_read_neither_a_contests_folder_nor_its_other_problems() {
    needs!("python3");
    let dir = TestDir::new();
    let reads = json!({"languages": {"python": {"reads": [dir.path("shown")]}}});
    dir.write_languages_yaml(&reads.to_string());
    let problem = "pool/a/problem.yaml: tests: [{input: 1, output: public}]";
    let contest = "spring/contest.yaml: problems: [../pool/a]";
    dir.write_files("shown", &["public: 1", "spring/notes: 1", problem, contest]);
    let source = format!(
        "for name in ['public', 'spring/notes', 'pool/a/problem.yaml']:\n  \
         try: open({} + '/' + name).read(); print(name)\n  except OSError: pass\n",
        json!(dir.path("shown"))
    );
    let server = TestServer::start(dir, "shown/spring/contest.yaml --languages python");
    assert_verdict(&judge_python(&server, "spring/a", &source), "AC");
}

#[test]
fn the_example_contest_accepts_its_solutions() {
    needs!("python3");
    let dir = TestDir::new();
    dir.copy_from_checkout("examples/contest", "contest");
    let server = TestServer::start(dir, "contest --languages python");
    assert_eq!(labels(&server, "contest"), "A:oranges B:fence C:hike");
    for name in ["oranges", "fence", "hike"] {
        let source = server.dir.read(&format!("contest/{name}/solution.py"));
        assert_verdict(&judge_python(&server, &format!("contest/{name}"), &source), "AC");
    }
}

/// Submits as the admin, and returns the result.
#[track_caller]
fn judge_python(server: &TestServer, problem: &str, source: &str) -> Value {
    let files = json!([{"name": "a.py", "content": source}]);
    let request = json!({"problem": problem, "language": "python", "files": files});
    server.admin().post("/api/v1/submissions?wait=true", &request).expect(200)["result"].take()
}
