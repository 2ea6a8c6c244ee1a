//! What a reload changes in a contest, and what it keeps.

use std::fs;

use super::*;
use crate::server::contests::setup::{
    RIGHT, contest_folder, contest_server, minutes_from_now, starting_in, submit_in_contest,
    write_contest,
};
use crate::server::site::Site;

#[test]
fn a_contest_keeps_what_admins_have_added_through_changes_and_an_absence() {
    for postgres in [None].into_iter().chain(TestPostgres::start().map(Some)) {
        let over = starting_in(-600) + "freeze: 1h\n";
        let dir = contest_folder(&format!("{over}participants: [team1, team2]"));
        dir.write("p/problem.yaml", PROBLEM);
        let site = Site { dir: dir.into(), postgres };
        let server = site.serve("-j 0 .");
        let revision = || site.sql("SELECT revision FROM contests")[0];
        site.sql(
            "UPDATE contests SET extension = 60000, thawed_at = 1;
            INSERT INTO contest_participants VALUES ('spring', 'team2', 'team2', 'admin')",
        );
        let before = revision();
        assert_eq!(statuses(&reload(&server)["contests"]), "spring:unchanged");
        assert_eq!(revision(), before);

        write_contest(&site.dir, &format!("{over}participants: [team3]"));
        assert_eq!(statuses(&reload(&server)["contests"]), "spring:changed");
        site.dir.edit("spring/a/problem.yaml", "Apples", "Apricots");
        assert_eq!(statuses(&reload(&server)["contests"]), "spring:changed");
        assert_eq!(revision(), before + 2);

        fs::rename(site.dir.path("spring"), site.dir.sibling_path("spring")).unwrap();
        let report = reload(&server);
        assert_eq!(statuses(&report["contests"]), "spring:removed");
        assert_eq!(statuses(&report["problems"]), "p:unchanged spring/a:removed spring/b:removed");
        server.admin().get("/api/v1/contests/spring").expect(404);
        fs::rename(site.dir.sibling_path("spring"), site.dir.path("spring")).unwrap();
        assert_eq!(statuses(&reload(&server)["contests"]), "spring:added");
        assert_eq!(site.count("contests WHERE extension = 60000 AND thawed_at = 1"), 1);
        assert_eq!(site.count("contest_participants"), 2);
        assert_eq!(site.count("contest_participants WHERE name IN ('team2', 'team3')"), 2);

        write_contest(&site.dir, &(starting_in(-270) + "freeze: 1h"));
        let report = reload(&server);
        assert_warns(&report["contests"][0], "its lifted freeze applies again");
        assert_warns(&report["contests"][0], "its extension of 1min still holds");
        assert_eq!(show_contest(&server, "spring")["frozen"], true);
    }
}

#[test]
fn a_wrong_file_keeps_the_old_contest_and_gives_no_problem_away() {
    let dir = contest_folder(&(starting_in(60) + "problems: [a, ../pool/secret]"));
    dir.write("pool/secret/problem.yaml", PROBLEM);
    let server = TestServer::start(dir, &format!(". {IDLE}"));
    let before = show_contest(&server, "spring");
    write_contest(&server.dir, "problems: [a, b]\nstrat: 2020-03-01 10:00Z");
    let report = reload(&server);
    assert_eq!(statuses(&report["contests"]), "spring:failed");
    let error = text(&report["contests"][0]["error"]);
    assert!(
        error.ends_with("contest.yaml:4: unknown key `strat`; did you mean `start`?"),
        "{error}"
    );
    assert_eq!(show_contest(&server, "spring"), before);
    assert_eq!(problems_seen_by(&server.admin()), "spring/a spring/secret");
}

#[test]
fn a_path_that_has_gone_keeps_its_contest_and_gives_no_problem_away() {
    let dir = contest_folder(&(starting_in(60) + "problems: [../pool/secret]"));
    dir.write("pool/secret/problem.yaml", PROBLEM);
    let server = TestServer::start(dir, &format!("spring pool {IDLE}"));
    fs::remove_dir_all(server.dir.path("spring")).unwrap();
    assert_eq!(statuses(&reload(&server)["contests"]), "spring:failed");
    assert_eq!(problems_seen_by(&server.admin()), "spring/secret");
}

#[test]
fn a_broken_problem_changes_no_label() {
    let dir = contest_folder("");
    dir.write("spring/a/problem.yaml", "tests: 3");
    let server = TestServer::start(dir, &format!("spring {IDLE}"));
    assert_eq!(labels(&server, "spring"), "B:b");
    assert!(server.log().contains("problem A (`a`) is broken and is left out"), "{}", server.log());

    server.dir.write("spring/a/problem.yaml", PROBLEM);
    server.dir.write("spring/b/problem.yaml", "tests: 3");
    assert_warns(&reload(&server)["contests"][0], "B (`b`) is broken and keeps its old version");
    assert_eq!(labels(&server, "spring"), "A:a B:b");
}

#[test]
fn a_problem_that_leaves_and_a_label_that_changes_get_warnings() {
    let server = TestServer::start(contest_folder(""), &format!("spring {IDLE}"));
    fs::remove_dir_all(server.dir.path("spring/a")).unwrap();
    let report = reload(&server);
    assert_eq!(statuses(&report["problems"]), "spring/a:removed spring/b:unchanged");
    assert_warns(&report["contests"][0], "problem A (`a`) has left the contest");
    assert_warns(&report["contests"][0], "the label of `b` was B and is now A");
}

/// Reloads `spring` with these settings, and returns its entry in the report.
#[track_caller]
fn reload_with(server: &TestServer, settings: &str) -> Value {
    write_contest(&server.dir, settings);
    reload(server)["contests"][0].take()
}

#[test]
fn a_freeze_that_has_begun_stays_when_the_end_moves_and_follows_a_change_of_its_own() {
    let start = minutes_from_now(-280);
    let times =
        |duration, freeze| format!("start: {start}\nduration: {duration}\nfreeze: {freeze}");
    let mut server = TestServer::start(contest_folder(&times("5h", "1h")), &format!(". {IDLE}"));
    let is_frozen = |server: &TestServer| show_contest(server, "spring")["frozen"] == true;
    assert_warns(&reload_with(&server, &times("6h", "1h")), "its freeze has begun, so it stays at");
    assert!(is_frozen(&server));
    write_contest(&server.dir, &(times("7h", "1h") + "\npenalty: 5min"));
    server.restart();
    assert!(is_frozen(&server));
    reload_with(&server, &times("7h", "1h"));
    assert!(is_frozen(&server));

    assert_warns(&reload_with(&server, &times("7h", "150min")), "its freeze begins later");
    assert!(is_frozen(&server));
    assert_warns(&reload_with(&server, &times("7h", "2h")), "its freeze has ended");
    assert!(!is_frozen(&server));
}

#[test]
fn a_change_to_the_rules_gets_a_warning_with_both_values_once_the_contest_has_started() {
    let server = TestServer::start(contest_folder(&starting_in(60)), &format!("spring {IDLE}"));
    let early = reload_with(&server, &(starting_in(90) + "participants: [team1, team2]"));
    assert_eq!(early["warnings"], json!([]));
    let settings = "start: 2020-03-01 10:00Z\nduration: 5h\nparticipants: [team1, team2]";
    assert_warns(&reload_with(&server, settings), "the contest starts at once");
    let entry = reload_with(
        &server,
        "start: 2020-03-01 11:00Z\nduration: 5h\npenalty: 5min\nparticipants: [TEAM1, team3]",
    );
    for change in [
        "the start was 2020-03-0",
        "`penalty` was 20min and is now 5min",
        "`participants` gains `team3`; `participants` loses `team2`",
    ] {
        assert_warns(&entry, change);
        assert!(server.log().contains(change), "{}", server.log());
    }
}

#[test]
fn a_change_of_scoring_shows_or_hides_the_tests_of_earlier_submissions() {
    on_sqlite_and_postgres(|database| {
        let times = starting_in(-10);
        let server = contest_server(database, &times);
        let team = server.make_user("team1", "contestant");
        let address = format!("/api/v1/submissions/{}", submit_in_contest(&team, "a", RIGHT)["id"]);
        let tests_shown = || list(&team.get(&address).expect(200)["result"]["tests"]).len();
        assert_eq!(tests_shown(), 1);
        let entry = reload_with(&server, &format!("{times}scoring: best"));
        assert_warns(&entry, "`scoring` was icpc and is now best");
        assert_eq!(tests_shown(), 2);
        reload_with(&server, &times);
        assert_eq!(tests_shown(), 1);
    });
}
