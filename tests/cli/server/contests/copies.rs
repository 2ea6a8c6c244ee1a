//! A problem that is in a contest and also somewhere else.

use serde_json::{Value, json};

use super::setup::*;
use crate::server::submitting::{SUBMISSIONS, with_field};
use crate::server::web::accounts::assert_page;
use crate::support::*;

fn submission_in(contest: impl Into<Value>) -> Value {
    with_field(contest_submission("a", RIGHT), "contest", contest)
}

#[test]
fn an_endless_contest_yields_to_a_timed_one_while_that_runs() {
    let dir = contest_folder(&(starting_in(-60) + "participants: [team1]"));
    let running = starting_in(-60);
    for (id, times) in [("club", ""), ("league", ""), ("mirror", running.as_str())] {
        let file = format!("format: 1\n{times}problems: [../spring/a]");
        dir.write(&format!("{id}/contest.yaml"), file);
    }
    let server = TestServer::start(dir, "spring club league mirror -j 0 --languages sh");
    let (browser, team) = WebClient::new_user(&server, "team1", "contestant");
    for timed in ["spring", "mirror"] {
        team.post(SUBMISSIONS, &submission_in(timed)).expect(202);
    }
    team.post(SUBMISSIONS, &submission_in("club")).expect_error(403, "the contest `mirror`");
    team.post(SUBMISSIONS, &with_field(submission_in("club"), "samples_only", true)).expect(202);
    let path = "/contests/club/problems/a";
    assert_page(&browser.get(path), 200, &[r#"href="/contests/mirror""#, r#"id="send" disabled"#]);
    let refused = browser.upload(path, &[("language", "sh"), ("source", RIGHT)], &[]);
    assert_page(&refused, 403, &["submit it in that contest"]);

    server.dir.write("mirror/contest.yaml", "format: 1\nproblems: [../spring/b]");
    change_contest(&server, &(starting_in(-60) + "participants: [team2]"));
    team.post(SUBMISSIONS, &submission_in("club")).expect_error(403, "only run the samples");
    assert_page(&browser.get(path), 200, &["only try the samples", r#"id="send" disabled"#]);

    change_contest(&server, &starting_in(-400));
    team.post(SUBMISSIONS, &submission_in("club")).expect(202);
    assert!(!browser.page(path).contains("a running contest"));
}

#[test]
fn a_practice_copy_stays_hidden_and_closed_when_either_problem_is_corrected() {
    on_sqlite_and_postgres(|database| {
        let settings = |start| starting_in(start) + "participants: [team1]";
        let dir = contest_folder(&settings(-60));
        let original = dir.read("spring/a/problem.yaml");
        dir.write("pool/a/problem.yaml", original.clone());
        dir.write("pool/a/statement.md", dir.read("spring/a/statement.md"));
        let server = TestServer::start_on(dir, database, "spring pool -j 0 --languages sh");
        let [team, outsider] = ["team1", "team2"].map(|name| server.make_user(name, "contestant"));
        let practice = submission_in(Value::Null);

        for (folder, test) in [("spring", "7653 4"), ("pool", "7652 5")] {
            server.dir.write(&format!("{folder}/a/problem.yaml"), original.replace("7654 3", test));
            change_contest(&server, &settings(-60));
            assert_eq!(outsider.get("/api/v1/problems").expect(200)["items"], json!([]));
            outsider.get("/api/v1/problems/a").expect(404);
            team.post(SUBMISSIONS, &practice).expect_error(403, "the contest `spring`");
        }
        change_contest(&server, &settings(-400));
        assert_eq!(outsider.post(SUBMISSIONS, &practice).expect(202)["problem"], "a");
    });
}
