//! Which submissions a contest takes, and what its contestants see of their results.

use serde_json::{Value, json};

use super::setup::*;
use crate::server::submitting::{SUBMISSIONS, remaining_events, with_field};
use crate::support::*;

fn outside_contest(problem: &str) -> Value {
    with_field(contest_submission(problem, RIGHT), "contest", Value::Null)
}

fn samples_only(request: Value) -> Value {
    with_field(request, "samples_only", true)
}

#[test]
fn a_contest_takes_submissions_by_its_phase_and_its_participants() {
    on_sqlite_and_postgres(|database| {
        let settings = |start| starting_in(start) + "participants: [team1]";
        let server = contest_server(database, &settings(60));
        let [team, outsider] = ["team1", "team2"].map(|name| server.make_user(name, "contestant"));
        let request = contest_submission("a", RIGHT);
        team.post(SUBMISSIONS, &request).expect_error(404, "has not started");
        submit_in_contest(&server.admin(), "a", RIGHT);
        assert_eq!(team.get(SUBMISSIONS).expect(200)["items"], json!([]));

        change_contest(&server, &settings(-60));
        let counted = submit_in_contest(&team, "a", RIGHT);
        assert_eq!([&counted["contest"], &counted["problem"]], ["spring", "a"]);
        for request in [request.clone(), samples_only(request.clone())] {
            outsider.post(SUBMISSIONS, &request).expect_error(403, "you do not take part");
        }
        outsider.post(SUBMISSIONS, &outside_contest("a")).expect_error(404, "no problem `a`");
        for problem in ["a", "spring/a"] {
            team.post(SUBMISSIONS, &outside_contest(problem))
                .expect_error(403, "submit it in that contest");
        }
        let trial = team.post(SUBMISSIONS, &samples_only(outside_contest("b"))).expect(202);
        assert_eq!(json!([trial["contest"], trial["problem"]]), json!([null, "spring/b"]));

        change_contest(&server, &settings(-400));
        let practice = submit_in_contest(&outsider, "a", RIGHT);
        assert_eq!(list(&practice["result"]["tests"]).len(), 2);
        team.post(SUBMISSIONS, &outside_contest("a")).expect(202);

        let ids = |client: &TestClient, filter: &str| {
            column(&client.get(&format!("{SUBMISSIONS}?{filter}")).expect(200)["items"], "id")
        };
        assert_eq!(ids(&server.admin(), "contest=spring"), "4 2 1");
        assert_eq!(ids(&team, "contest=spring&problem=a"), "2");
        assert_eq!(ids(&team, "problem=a"), "5 2");
        assert_eq!(ids(&team, "problem=spring/b"), "3");
    });
}

#[test]
fn a_participant_whose_time_is_up_waits_for_the_last_extension() {
    let server = contest_server(None, &starting_in(-310));
    let [team1, team2] = ["team1", "team2"].map(|name| server.make_user(name, "contestant"));
    extend_for(&server, "team2", "1h");
    let request = contest_submission("a", RIGHT);
    team1.post(SUBMISSIONS, &request).expect_error(403, "your time in the contest `spring` is up");
    team1.post(SUBMISSIONS, &outside_contest("a")).expect(403);
    team1.post(SUBMISSIONS, &samples_only(request)).expect(202);
    assert_eq!(submit_in_contest(&team2, "a", RIGHT)["hides_tests"], true);

    let [first, second] =
        [team1, team2].map(|team| team.get("/api/v1/contests/spring").expect(200));
    assert_eq!([&first["state"], &first["own_end"]], [&json!("running"), &first["end"]]);
    assert!(text(&second["own_end"]) > text(&second["end"]), "{second}");
}

#[test]
fn a_running_contests_problem_takes_no_submission_through_another_id() {
    let dir = contest_folder(&(starting_in(-60) + "participants: [team1]"));
    let autumn = format!("format: 1\ntitle: Autumn\n{}problems: [../spring/a]", starting_in(-400));
    dir.write("autumn/contest.yaml", autumn);
    let server = TestServer::start(dir, "spring autumn --languages sh");
    let [team, outsider] = ["team1", "team2"].map(|name| server.make_user(name, "contestant"));
    let in_autumn = with_field(contest_submission("a", RIGHT), "contest", "autumn");
    for request in [in_autumn, outside_contest("autumn/a")] {
        team.post(SUBMISSIONS, &request)
            .expect_error(403, "the contest `spring`, which is running");
        outsider.post(SUBMISSIONS, &request).expect_error(403, "in a contest that is running");
        outsider.post(SUBMISSIONS, &samples_only(request)).expect(202);
    }
    team.get("/api/v1/problems/a").expect_error(400, "autumn/a, spring/a");
    assert_eq!(outsider.get("/api/v1/problems/a").expect(200)["id"], "autumn/a");
}

#[test]
fn an_admin_submits_for_a_participant_at_any_time_and_for_nobody_else() {
    let server = contest_server(None, &(starting_in(-400) + "participants: [team1]"));
    for name in ["team1", "team2"] {
        server.make_user(name, "contestant");
    }
    let request =
        with_field(contest_submission("a", RIGHT), "submitted_at", minutes_from_now(-200));
    let for_user =
        |name: &str| server.admin().post(SUBMISSIONS, &with_field(request.clone(), "user", name));
    assert_eq!(for_user("team1").expect(202)["user"], "team1");
    for_user("team2").expect_error(403, "`team2` does not take part in the contest `spring`");
}

#[test]
fn a_contest_allows_only_its_languages() {
    needs!("python3");
    let dir = contest_folder("languages: [python]");
    let server = TestServer::start(dir, "spring -j 0 --languages sh,python");
    let team = server.make_user("team1", "contestant");
    let refusal = "the contest does not allow the language `sh`; the choices are: python";
    team.post(SUBMISSIONS, &contest_submission("a", RIGHT)).expect_error(400, refusal);
    let in_python = with_field(contest_submission("a", "print(3)"), "language", "python");
    team.post(SUBMISSIONS, &in_python).expect(202);
}

#[test]
fn a_submission_that_counts_fills_the_backlog_and_is_judged_before_practice() {
    let dir = contest_folder("");
    let mut server = TestServer::start(dir, "spring -j 0 --languages sh --max-backlog 2");
    let team = server.make_user("team1", "contestant");
    let request = contest_submission("a", RIGHT);
    server.admin().post(SUBMISSIONS, &request).expect(202);
    team.post(SUBMISSIONS, &samples_only(request.clone())).expect(202);
    team.post(SUBMISSIONS, &request).expect(202);
    team.post(SUBMISSIONS, &request).expect_error(429, "2 submissions waiting");

    server.stop();
    let server = TestServer::start(server.dir.clone(), "spring -j 1 --languages sh");
    let finished_at = |id: i64| {
        server.admin().get(&format!("{SUBMISSIONS}/{id}?wait=true")).expect(200);
        let history = server.admin().get(&format!("{SUBMISSIONS}/{id}/history")).expect(200);
        text(&history["items"][0]["finished_at"]).to_owned()
    };
    assert!(finished_at(3) < finished_at(1).max(finished_at(2)));
}

/// A hidden test comes before the second sample, and asks for all the feedback that there is.
const GENEROUS_PROBLEM: &str = "
format: 1
limits: {time: 60s}
groups: [{name: secret-group, points: 37}]
tests:
  - {input: 1 2, output: 3, sample: true}
  - {input: 2 1, output: 3, group: secret-group}
  - {input: 0 3, output: 3, sample: true}
  - {input: 7654 3, output: 7657, group: secret-group, name: secret-test, feedback: full, hint: secret-hint}
";

fn generous_server(settings: &str) -> TestServer {
    let dir = contest_folder(&(starting_in(-60) + settings));
    dir.write("spring/a/problem.yaml", GENEROUS_PROBLEM);
    TestServer::start(dir, "spring --languages sh")
}

#[test]
fn under_icpc_rules_a_contestant_sees_only_the_verdict_and_the_samples() {
    let server = generous_server("scoring: icpc");
    let team = server.make_user("team1", "contestant");
    team.post(SUBMISSIONS, &contest_submission("a", WRONG)).expect(202);
    let events_path = format!("{SUBMISSIONS}/1/events");
    let events = remaining_events(team.stream(&events_path));
    assert_eq!(column(&events, "event"), "test test done");
    assert_eq!(column(&events, "id"), "1-1-1 1-1-2 1-1-done");
    let resumed = team.with_header("last-event-id", "1-1-1").stream(&events_path);
    assert_eq!(list(&remaining_events(resumed)), &list(&events)[1..]);

    let detailed = format!("{SUBMISSIONS}/1?details=true");
    let submission = team.get(&detailed).expect(200);
    assert_eq!(submission, events[2]["data"]);
    assert_eq!(submission, team.get(SUBMISSIONS).expect(200)["items"][0]);
    let result = &submission["result"];
    assert_eq!(column(&result["tests"], "verdict"), "AC AC");
    let overall = ["verdict", "score", "max_score", "groups"].map(|name| field(result, name));
    assert_eq!(json!(overall), json!(["WA", null, null, []]));
    assert!(!submission.to_string().contains("secret"), "{submission}");
    assert!(server.admin().get(&detailed).body.contains("secret-hint"));

    let trial = samples_only(contest_submission("a", WRONG));
    let trial = team.post(&format!("{SUBMISSIONS}?wait=true"), &trial).expect(200);
    assert_eq!(trial["result"]["groups"], json!([]));
}

#[test]
fn under_ioi_rules_a_contestant_sees_the_score_and_the_feedback() {
    let server = generous_server("scoring: ioi");
    let result = &submit_in_contest(&server.make_user("team1", "contestant"), "a", WRONG)["result"];
    assert_eq!(
        json!([result["max_score"], result["tests"][3]["hint"]]),
        json!([37, "secret-hint"])
    );
}

#[test]
fn submit_names_the_contest_and_counts_no_tests_that_are_hidden() {
    let server = contest_server(None, &starting_in(-60));
    let token = server.make_token("team1", "contestant");
    server.dir.write("wrong.sh", WRONG);
    let submit = |flags: &str| {
        let mut command = server.dir.ojudge_command(&format!("submit a wrong.sh {flags}"));
        capture(command.env("OJUDGE_SERVER", &server.url).env("OJUDGE_TOKEN", &token))
    };
    submit("").assert_exit(2).assert_prints("--contest");
    submit("--contest spring")
        .assert_exit(1)
        .assert_prints("wrong answer: in this contest, only the samples are shown")
        .assert_stdout_lacks("passed");
    submit("--contest spring --samples").assert_exit(0).assert_prints("1 of 1 test passed");
}
