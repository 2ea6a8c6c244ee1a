//! The jury's pages, and the Manage page of a contest.

use serde_json::{Value, json};

use crate::server::contests::setup::*;
use crate::server::site::Site;
use crate::server::submitting::{poll, with_field};
use crate::support::*;

const MANAGE: &str = "/contests/spring/manage";
const SCOREBOARD: &str = "/api/v1/contests/spring/scoreboard";
/// A version of a problem that `WRONG` passes and `RIGHT` fails.
const ALWAYS_THREE: &str = "limits: {time: 60s}\ntests: [{input: 2 2, output: 3}]";

fn with_freeze(minutes_to_start: i64) -> String {
    starting_in(minutes_to_start) + "freeze: 1h\n"
}

fn sign_in(server: &TestServer, role: &str) -> WebClient {
    WebClient::new_user(server, &format!("{role}1"), role).0
}

fn manage(client: &WebClient, action: &str, fields: &[(&str, &str)]) -> Reply {
    client.post(&format!("{MANAGE}?action={action}"), fields)
}

#[track_caller]
fn assert_has(page: &str, expected: &str) {
    assert!(page.contains(expected), "`{expected}` is not in\n{page}");
}

#[track_caller]
fn assert_refused(reply: Reply, status: u16, expected: &str) -> String {
    assert_eq!(reply.status, status, "{}", reply.body);
    assert_has(&reply.body, expected);
    reply.body
}

/// Returns the text between the first `start` and the next `end`.
#[track_caller]
fn between<'a>(page: &'a str, start: &str, end: &str) -> &'a str {
    page.split_once(start).expect(start).1.split_once(end).expect(end).0
}

/// Returns the minutes from the start to the time in a row of the Manage page.
fn minutes_until(client: &WebClient, row: &str) -> i64 {
    let page = client.page(MANAGE);
    let time_of = |row: &str| {
        let time = between(&page, &format!(r#"<dt>{row}</dt><dd><time datetime=""#), "\"");
        chrono::DateTime::parse_from_rfc3339(time).unwrap()
    };
    (time_of(row) - time_of("Start")).num_minutes()
}

/// Returns the ids of the submissions that /jury lists.
fn listed(client: &WebClient, query: &str) -> String {
    let page = client.page(&format!("/jury?{query}"));
    let rows = page.split(r#"<th scope="row">"#).skip(1);
    rows.map(|row| between(row, "/results/", "\"")).collect::<Vec<_>>().join(" ")
}

/// Reloads from the page, and returns the page once it has the report.
fn reload(admin: &WebClient) -> String {
    let page = admin.page("/jury/problems");
    let seen = between(&page, r#"name="seen" value=""#, "\"");
    let mut page = admin.follow(admin.post("/jury/problems/reload", &[("seen", seen)]));
    while page.contains("Reloading since") {
        std::thread::sleep(std::time::Duration::from_millis(100));
        page = admin.page("/jury/problems");
    }
    page
}

fn solved_counts(client: &TestClient) -> String {
    let scoreboard = client.get(SCOREBOARD).expect(200);
    let show = |row: &Value| format!("{}:{}", text(&row["user"]), row["solved"]);
    list(&scoreboard["rows"]).iter().map(show).collect::<Vec<_>>().join(" ")
}

fn submit_for(server: &TestServer, user: &str, minutes: i64, wait: bool) {
    let request = with_field(contest_submission("a", RIGHT), "user", user);
    let request = with_field(request, "submitted_at", minutes_from_now(minutes));
    let reply = server.admin().post(&format!("/api/v1/submissions?wait={wait}"), &request);
    reply.expect(if wait { 200 } else { 202 });
}

#[test]
fn a_corrected_contest_is_reloaded_previewed_and_rejudged_and_its_scoreboard_follows() {
    on_sqlite_and_postgres(|database| {
        let server = contest_server(database, &starting_in(-10));
        let admin = sign_in(&server, "admin");
        let (author, team1) = WebClient::new_user(&server, "team1", "contestant");
        let team2 = server.make_user("team2", "contestant");
        submit_in_contest(&team1, "a", RIGHT);
        submit_in_contest(&team2, "a", WRONG);
        submit_in_contest(&team2, "b", RIGHT);
        assert_eq!(solved_counts(&team1), "team1:1 team2:1");

        server.dir.write("spring/a/problem.yaml", ALWAYS_THREE);
        let problems = reload(&admin);
        assert_has(&problems, "changed</span> <b><bdi>spring/a");
        assert_has(&problems, "2 on an older version");
        assert_eq!(admin.post("/jury/rejudges", &[("contest", "spring")]).status, 303);
        let ready = poll(&server.admin(), "/api/v1/rejudges/1", "ready");
        assert_eq!((&ready["contest"], &ready["problem"]), (&json!("spring"), &Value::Null));
        assert_eq!(ready["counts"]["submissions"], 3);
        assert_has(&admin.page("/jury/rejudges"), "contest spring");
        assert_has(&admin.page("/jury/rejudges/1"), "Applying it changes 2 results");
        assert_has(&admin.page("/jury/rejudges/1/submissions/1"), r#"class="diff""#);
        assert_has(&admin.page(MANAGE), "do not include 1 rejudge");
        assert_eq!(solved_counts(&team1), "team1:1 team2:1");
        assert!(!author.page("/results/1").contains("judged again"));
        assert!(!admin.page("/jury/rejudges/1").contains("Make an announcement"));

        admin.follow(admin.post("/jury/rejudges/1/apply", &[]));
        poll(&server.admin(), "/api/v1/rejudges/1", "applied");
        assert_has(between(&author.page("/results/1"), "was judged again", "</p>"), "<time");
        assert_has(&admin.page("/jury/rejudges/1"), r#"spring/questions">Make an announcement"#);
        assert_eq!(solved_counts(&team1), "team2:2 team1:0");
        assert!(!admin.page("/jury/problems").contains("older version"));
        assert_eq!(listed(&admin, "contest=spring&verdict=AC&state=done"), "3 2");
        assert_eq!(listed(&admin, "state=queued"), "");
        assert_has(&admin.page("/jury/queue"), "<b>0</b> waiting");
    });
}

#[test]
fn an_admin_adds_a_participant_reopens_the_contest_for_them_and_lifts_the_freeze() {
    on_sqlite_and_postgres(|database| {
        let settings = with_freeze(-330) + "participants: [team1, team9]";
        let server = contest_server(database, &settings);
        let admin = sign_in(&server, "admin");
        let [team1, _] = ["team1", "team2"].map(|name| server.make_user(name, "contestant"));
        assert_has(between(&admin.page(MANAGE), "without-account", "</ul>"), "team9");
        admin.follow(manage(&admin, "add-participants", &[("names", "TEAM2\r\n\r\n")]));
        submit_for(&server, "team2", -20, true);

        let mut extra = vec![("user", "team2"), ("extra_time", "1h")];
        let question = assert_refused(manage(&admin, "extra-time", &extra), 409, "is over");
        assert_has(&question, "1 submission from after the present end would then count");
        assert_eq!(solved_counts(&server.admin()), "team1:0 team2:0");
        extra.push(("confirmed", "true"));
        admin.follow(manage(&admin, "extra-time", &extra));
        assert_eq!(solved_counts(&server.admin()), "team2:1 team1:0");
        assert_refused(manage(&admin, "lift-freeze", &[]), 409, "ended for everyone");

        extra[1].1 = "15";
        admin.follow(manage(&admin, "extra-time", &extra));
        assert_eq!(solved_counts(&team1), "team1:0 team2:0");
        admin.follow(manage(&admin, "lift-freeze", &[]));
        assert_eq!(solved_counts(&team1), "team2:1 team1:0");
        let extend = [("change", "5"), ("seen", "0"), ("confirmed", "true")];
        assert_refused(manage(&admin, "extend", &extend), 409, "standings are public");
        admin.follow(manage(&admin, "restore-freeze", &[]));
        assert_eq!(solved_counts(&team1), "team1:0 team2:0");
        admin.follow(manage(&admin, "extend", &extend));

        let removal = [("user", "team2"), ("extra_time", "0")];
        assert_refused(manage(&admin, "extra-time", &removal), 409, "would no longer count");
        admin.follow(manage(&admin, "extra-time", &[removal[0], removal[1], extra[2]]));
        assert_has(&admin.page(MANAGE), "Nobody has extra time");
        admin.follow(manage(&admin, "remove-participant", &[("user", "team2")]));
        assert_eq!(solved_counts(&team1), "team1:0");
    });
}

#[test]
fn an_extension_is_made_once_and_moves_only_a_freeze_that_has_not_begun() {
    let server = contest_server(None, &with_freeze(-10));
    let admin = sign_in(&server, "admin");
    let times = || [minutes_until(&admin, "Freeze"), minutes_until(&admin, "End")];
    for _ in 0..2 {
        let page = admin.follow(manage(&admin, "extend", &[("change", "1h 30min"), ("seen", "0")]));
        assert_has(&page, "announce it under Questions");
        assert_eq!(times(), [330, 390]);
    }
    let stale = manage(&admin, "extend", &[("change", "15"), ("seen", "0")]);
    assert_refused(stale, 409, "changed after you opened");
    let take_back = |change| {
        manage(&admin, "extend", &[("change", change), ("seen", "5400000"), ("shortens", "true")])
    };
    assert_refused(take_back("2h"), 400, "only an extension can be taken back");
    admin.follow(take_back("80"));
    assert_eq!(times(), [250, 310]);

    change_contest(&server, &with_freeze(-260));
    admin.follow(manage(&admin, "extend", &[("change", "15min"), ("seen", "600000")]));
    assert_eq!(times(), [250, 325]);
}

#[test]
fn extra_time_keeps_a_contest_running_only_while_its_user_takes_part() {
    on_sqlite_and_postgres(|database| {
        let times = with_freeze(-310);
        let server = contest_server(database, &format!("{times}participants: [team1, team2]"));
        let admin = sign_in(&server, "admin");
        for (name, extra_time) in [("team1", "1h"), ("team2", "2h")] {
            server.make_user(name, "contestant");
            extend_for(&server, name, extra_time);
        }
        assert_has(&admin.page(MANAGE), "the extra time of <bdi>team2");
        change_contest(&server, &format!("{times}participants: [team1]"));
        let page = admin.page(MANAGE);
        assert_has(&page, "the extra time of <bdi>team1");
        assert_has(&page, "2h more, but no longer takes part");
        assert_refused(manage(&admin, "lift-freeze", &[]), 409, "ended for everyone");
        admin.follow(admin.post("/jury/accounts/disable", &[("name", "team1")]));
        assert_has(&admin.follow(manage(&admin, "lift-freeze", &[])), "It was lifted");
    });
}

#[test]
fn an_admin_can_reload_after_a_server_was_killed_during_a_reload() {
    let site = Site::on_sqlite();
    let server = site.serve("-j 0");
    let admin = sign_in(&server, "admin");
    site.sql("UPDATE last_load SET finished_at = NULL");
    assert_has(&admin.page("/jury/problems"), "If the server has stopped since then");
    assert_has(&reload(&admin), "Last loaded");
}

#[test]
fn a_refused_form_names_the_cause_and_keeps_what_was_typed() {
    let server = contest_server(None, &(starting_in(-10) + "participants: [team1]"));
    let admin = sign_in(&server, "admin");
    server.make_user("team2", "contestant");
    let names = manage(&admin, "add-participants", &[("names", "team2\n<b>\nadmin")]);
    let page = assert_refused(names, 400, "`&#60;b&#62;` has no account, `admin` is on the jury");
    assert_has(&page, "team2\n&#60;b&#62;\nadmin</textarea>");
    assert_has(&page, "Nobody takes part yet");
    let extra = manage(&admin, "extra-time", &[("user", "team2"), ("extra_time", "10")]);
    assert_refused(extra, 400, "does not take part");
    for change in ["soon", "-5", "9999999999999999999h"] {
        let reply = manage(&admin, "extend", &[("change", change), ("seen", "0")]);
        assert_refused(reply, 400, &format!(r#"name="change" value="{change}""#));
    }
    assert_eq!(minutes_until(&admin, "End"), 300);
}

#[test]
fn a_judge_sees_the_pages_without_the_controls_and_a_contestant_sees_none() {
    let server = contest_server(None, &with_freeze(-330));
    let (judge, contestant) = (sign_in(&server, "judge"), sign_in(&server, "contestant"));
    for path in ["/jury", "/jury/queue", "/jury/problems", "/jury/rejudges", MANAGE] {
        let page = judge.page(path);
        for button in ["Extend", "Set", "Add", "Lift the freeze", "Reload from the files"] {
            assert!(!page.contains(&format!(">{button}</button>")), "{page}");
        }
        assert_eq!(contestant.get(path).status, 403, "{path}");
    }
    for path in ["/jury/rejudges/1", "/jury/rejudges/1/submissions/1"] {
        assert_eq!([judge.get(path).status, contestant.get(path).status], [404, 403], "{path}");
    }
    for path in ["/jury/rejudges", "/jury/rejudges/1/apply", "/jury/rejudges/1/cancel"] {
        assert_refused(contestant.post(path, &[("contest", "spring")]), 403, "only a judge");
    }
    assert_refused(manage(&judge, "lift-freeze", &[]), 403, "only an admin");
    assert_refused(judge.post("/jury/problems/reload", &[("seen", "0")]), 403, "only an admin");
}

#[test]
fn the_submissions_are_filtered_and_paged() {
    let server = TestServer::start(contest_folder(&starting_in(-10)), "spring --languages sh -j 0");
    let judge = sign_in(&server, "judge");
    let team1 = server.make_user("team1", "contestant");
    let trial = with_field(contest_submission("b", RIGHT), "samples_only", true);
    for request in [contest_submission("b", RIGHT), trial] {
        team1.post("/api/v1/submissions", &request).expect(202);
    }
    for _ in 0..50 {
        server.admin().post("/api/v1/submissions", &contest_submission("a", RIGHT)).expect(202);
    }
    for (query, expected) in [
        ("user=Team1&contest=&verdict=", "1"),
        ("contest=spring&problem=b&samples=true", "2 1"),
        ("problem=spring/b&language=sh&state=queued", "1"),
        ("state=done", ""),
        ("language=c", ""),
        ("user=nobody", ""),
    ] {
        assert_eq!(listed(&judge, query), expected, "{query}");
    }
    let first = judge.page("/jury?language=sh");
    let older = between(&first, r#"rel="next" href="/jury?"#, "\"").replace("&#38;", "&");
    assert_has(&older, "language=sh");
    assert_eq!(listed(&judge, &older), "1");
}

#[test]
fn the_jury_is_warned_that_nothing_can_judge_and_before_an_early_thaw() {
    let server =
        TestServer::start(contest_folder(&with_freeze(-330)), "spring --languages sh -j 0");
    let admin = sign_in(&server, "admin");
    server.make_user("team1", "contestant");
    submit_for(&server, "team1", -40, false);
    for path in ["/jury", "/jury/queue", MANAGE] {
        assert_has(&admin.page(path), "Nothing can judge");
    }
    assert_refused(manage(&admin, "lift-freeze", &[]), 409, "1 submission still to be judged");
    assert_eq!(server.anonymous().get(SCOREBOARD).expect(200)["frozen"], true);
    admin.follow(manage(&admin, "lift-freeze", &[("confirmed", "true")]));
    assert_eq!(server.anonymous().get(SCOREBOARD).expect(200)["frozen"], false);
}

#[test]
fn broken_files_and_judge_errors_are_shown_with_their_cause() {
    let dir = contest_folder(&starting_in(-10));
    dir.write("spring/a/check.sh", "#!/bin/sh\nexit 3");
    let checker = "\nchecker: {program: check.sh, protocol: testlib}";
    dir.write("spring/a/problem.yaml", format!("{ALWAYS_THREE}{checker}"));
    dir.write("spring/b/problem.yaml", "format: 1\nlimitz: 1");
    let server = TestServer::start(dir, "spring --languages sh");
    let admin = sign_in(&server, "admin");
    submit_in_contest(&server.make_user("team1", "contestant"), "a", RIGHT);
    assert_has(&admin.page("/jury"), "<b>1 judge error</b>");
    assert_eq!(listed(&admin, "contest=spring&verdict=JE"), "1");
    let page = admin.page(MANAGE);
    assert_has(&page, "<b>1 judge error</b>");
    assert_has(between(&page, "(`b`) is broken", "</p>"), "problem.yaml:2");

    write_contest(&server.dir, "scoring: golf");
    assert_has(&reload(&admin), "contest.yaml:3");
    assert_has(between(&admin.page(MANAGE), "was not loaded", "</p>"), "golf");
}

#[test]
fn manage_shows_what_each_problem_lacks_and_its_warnings() {
    let dir = contest_folder(&starting_in(-10));
    dir.write("spring/a/statement.md", "![A tree](tree.png)");
    dir.write("spring/c/problem.yaml", format!("format: 1\n{ALWAYS_THREE}"));
    let server = TestServer::start(dir, "spring --languages sh -j 0");
    let page = sign_in(&server, "judge").page(MANAGE);
    assert_has(between(&page, "Problem A (`a`)", "</p>"), "tree.png");
    assert!(!page.contains("Problem B"), "{page}");
    assert_has(&page, "Problem C (`c`) has 2 warnings: it has no statement; it has no sample.");
}

#[test]
fn the_api_rejudges_a_problem_of_a_contest_by_any_of_its_names() {
    let server = contest_server(None, &starting_in(-10));
    let admin = server.admin();
    submit_in_contest(&admin, "a", RIGHT);
    submit_in_contest(&admin, "b", RIGHT);
    for scope in [
        json!({"contest": "spring", "problem": "a"}),
        json!({"problem": "spring/a"}),
        json!({"problem": "a"}),
    ] {
        let rejudge = admin.post("/api/v1/rejudges", &scope).expect(202);
        assert_eq!([&rejudge["contest"], &rejudge["problem"]], ["spring", "a"]);
        assert_eq!(rejudge["counts"]["submissions"], 1);
    }
}
