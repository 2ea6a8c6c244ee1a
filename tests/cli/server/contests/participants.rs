//! How accounts that are made or disabled change who takes part in a contest.

use chrono::SecondsFormat;

use super::scoreboard::{BOARD, minutes_ago};
use super::setup::*;
use crate::server::site::Site;
use crate::server::submitting::{SUBMISSIONS, with_field};
use crate::support::*;

fn admin_of(server: &TestServer) -> WebClient {
    WebClient::sign_in(server, "admin", text(&server.greeting["admin_password"]))
}

#[test]
fn a_finished_contest_keeps_its_rows_when_accounts_are_made_or_disabled() {
    on_sqlite_and_postgres(|database| {
        let dir = contest_folder(&starting_in(-60));
        let server = TestServer::start_on(dir, database, "spring -j 0 --languages sh");
        let admin = admin_of(&server);
        let disable = |name| admin.follow(admin.post("/jury/accounts/disable", &[("name", name)]));
        let rows = || column(&server.admin().get(BOARD).expect(200)["rows"], "user");
        for name in ["team1", "team2"] {
            server.make_user(name, "contestant");
        }
        disable("team2");
        assert_eq!(rows(), "team1");

        let end = minutes_ago(0).to_rfc3339_opts(SecondsFormat::Millis, true);
        change_contest(&server, &format!("start: {}\nend: {end}", minutes_from_now(-60)));
        disable("team1");
        disable("team2");
        let [late, _] = ["team3", "team4"].map(|name| server.make_user(name, "contestant"));
        late.post(SUBMISSIONS, &contest_submission("a", RIGHT)).expect(202);
        assert_eq!(rows(), "team1");

        let replayed = with_field(contest_submission("a", RIGHT), "user", "team4");
        let replayed = with_field(replayed, "submitted_at", minutes_from_now(-30));
        server.admin().post(SUBMISSIONS, &replayed).expect(202);
        assert_eq!(rows(), "team1 team4");

        let fields = [("user", "team3"), ("extra_time", "1h")];
        let question = admin.post("/contests/spring/manage?action=extra-time", &fields).body;
        assert!(question.contains("1 submission from after the present end"), "{question}");
    });
}

#[test]
fn a_contest_that_is_served_after_its_end_has_a_row_for_every_new_account() {
    let server = contest_server(None, &starting_in(-400));
    server.make_user("team1", "contestant");
    assert_eq!(column(&server.admin().get(BOARD).expect(200)["rows"], "user"), "team1");
}

#[test]
fn a_sign_up_has_only_the_standings_of_its_own_contests_computed_afresh() {
    let dir = contest_folder("registration: open");
    dir.write("closed/contest.yaml", "format: 1\nproblems: [../spring/a]");
    let server = TestServer::start(dir, "spring closed -j 0 --languages sh");
    let site = Site { dir: server.dir.clone(), postgres: None };
    let revisions = || site.sql("SELECT revision FROM contests ORDER BY id");
    let before = revisions();
    let visitor = WebClient::anonymous(&server);
    visitor.page("/sign-up");
    let password = "a long enough password";
    let fields = [("name", "team1"), ("password", password), ("repeated", password)];
    assert_eq!(visitor.post("/sign-up", &fields).status, 303);
    assert_eq!(revisions(), [before[0], before[1] + 1]);
}

#[test]
fn the_submission_of_a_removed_participant_is_marked_as_not_counting() {
    let settings = |name| starting_in(-60) + &format!("participants: [{name}]");
    let server = contest_server(None, &settings("team1"));
    let (browser, team) = WebClient::new_user(&server, "team1", "contestant");
    submit_in_contest(&team, "a", RIGHT);
    assert!(!browser.page("/results").contains(">practice<"));
    change_contest(&server, &settings("team2"));
    assert!(browser.page("/results").contains(">practice<"));
    assert!(browser.page("/results/1").contains("its author does not take part"));
}
