//! Who sees a contest and its problems.

use serde_json::json;

use super::setup::*;
use crate::server::submitting::{SUBMISSIONS, with_field};
use crate::support::*;

/// The name of the problem that exists. Nothing else that the server sends has it.
const NAME: &str = "zebra";
const NO_SUCH_NAME: &str = "zebrx";
const SECRETS: [&str; 5] = [NAME, "Striped", "Tally the", "plover", "QQZ"];

/// `{problem}` stands for the problem's name. The API's routes come from its description.
const OTHER_PATHS: &[&str] = &[
    "/",
    "/problems/{problem}",
    "/problems/{problem}/files/picture.svg",
    "/problems/spring%2F{problem}",
    "/problems/spring%2F{problem}/files/picture.svg",
    "/results?problem={problem}",
    "/results/1",
    "/results/1/events",
    "/results/1/files/0",
    "/contests/spring",
    "/contests/spring/problems/{problem}",
    "/contests/spring/problems/{problem}?from=1",
    "/contests/spring/problems/{problem}/files/picture.svg",
    "/contests/spring/results?problem={problem}",
    "/contests/spring/scoreboard",
    "/contests/spring/standings.csv",
    "/contests/spring/questions?problem={problem}",
    "/contests/spring/manage",
    "/contests/spring/sources.zip",
    "/contests/spring/event-feed.ndjson",
    "/jury?problem={problem}",
    "/jury/queue",
    "/jury/problems",
    "/jury/rejudges",
];

/// The same problem is also among the paths, as if for practice.
fn secret_server(start: i64) -> TestServer {
    let problems = format!("participants: [team1]\nproblems: [{{problem: ../{NAME}, label: QQZ}}]");
    let dir = contest_folder(&(starting_in(start) + &problems));
    let problem =
        "format: 1\ntitle: Striped\ntests: [{input: plover 0, output: plover, sample: true}]";
    dir.write(&format!("{NAME}/problem.yaml"), problem);
    dir.write(&format!("{NAME}/statement.md"), "Tally the herd. ![](picture.svg)");
    dir.write(&format!("{NAME}/picture.svg"), "<svg><title>Striped</title></svg>");
    TestServer::start(dir, &format!("spring {NAME} -j 0 --languages sh"))
}

/// Returns each GET route of the API, with every value of its parameters that could name the problem.
fn api_paths(server: &TestServer) -> Vec<String> {
    let document = server.anonymous().get("/openapi.json").expect(200);
    let mut paths = Vec::new();
    for pattern in field_names(&document["paths"]) {
        if document["paths"][pattern].get("get").is_none() {
            continue;
        }
        for id in ["1", "spring", "{problem}", "spring%2F{problem}"] {
            let path = pattern.replace("{id}", id).replace("{contest}", "spring");
            let path = path.replace("{name}", "{problem}");
            for query in ["", "?contest=spring&problem={problem}", "?problem=spring/{problem}"] {
                paths.push(format!("{path}{query}"));
            }
        }
    }
    paths.sort();
    paths.dedup();
    paths
}

/// `send` makes a request that names a problem.
#[track_caller]
fn assert_gives_nothing_away(what: &str, send: impl Fn(&str) -> Reply) {
    let (existing, missing) = (send(NAME), send(NO_SUCH_NAME));
    for secret in SECRETS {
        assert!(!missing.body.contains(secret), "{what} gives away {secret}: {}", missing.body);
    }
    // A page shows the time.
    let without_digits = |text: &str| text.replace(|c: char| c.is_ascii_digit(), "");
    assert_eq!(
        (existing.status, without_digits(&existing.body.replace(NAME, NO_SUCH_NAME))),
        (missing.status, without_digits(&missing.body)),
        "{what}"
    );
}

fn assert_api_gives_nothing_away(client: &TestClient, paths: &[String]) {
    for path in paths {
        assert_gives_nothing_away(path, |name| client.get(&path.replace("{problem}", name)));
    }
    for (contest, prefix) in [(Some("spring"), ""), (None, ""), (None, "spring/")] {
        assert_gives_nothing_away("submitting", |name| {
            let request = contest_submission(&format!("{prefix}{name}"), RIGHT);
            let request = with_field(with_field(request, "contest", contest), "samples_only", true);
            client.post(SUBMISSIONS, &request)
        });
    }
}

#[test]
fn before_the_start_no_route_or_page_gives_away_a_problem() {
    let server = secret_server(60);
    let anonymous = (WebClient::anonymous(&server), server.anonymous());
    let [team, outsider] =
        ["team1", "team2"].map(|name| WebClient::new_user(&server, name, "contestant"));
    let in_teams_name = with_field(contest_submission(NAME, RIGHT), "user", "team1");
    assert_eq!(server.admin().post(SUBMISSIONS, &in_teams_name).expect(202)["id"], 1);
    let problem = server.admin().get(&format!("/api/v1/problems/spring/{NAME}")).body;
    assert!(SECRETS[..4].iter().all(|secret| problem.contains(secret)), "{problem}");

    let paths = api_paths(&server);
    for (browser, client) in [anonymous, team, outsider] {
        assert_api_gives_nothing_away(&client, &paths);
        for path in OTHER_PATHS {
            assert_gives_nothing_away(path, |name| browser.get(&path.replace("{problem}", name)));
        }
    }
}

#[test]
fn while_a_contest_runs_the_api_shows_its_problems_only_to_participants() {
    let server = secret_server(-60);
    let [team, outsider] = ["team1", "team2"].map(|name| server.make_user(name, "contestant"));
    let mut paths = api_paths(&server);
    // A public scoreboard names the problems.
    paths.retain(|path| !path.contains("/scoreboard"));
    assert_api_gives_nothing_away(&outsider, &paths);

    let id_at = |path: &str| team.get(&format!("/api/v1/problems/{path}")).expect(200)["id"].take();
    assert_eq!([id_at("spring/zebra"), id_at("spring%2Fzebra")], ["spring/zebra", "spring/zebra"]);
    assert_eq!(id_at("zebra?contest=spring"), "zebra");
    let listed = team.get("/api/v1/problems?contest=spring").expect(200);
    assert_eq!(column(&listed["items"], "id"), "zebra");
    team.get("/api/v1/problems/zebrx?contest=spring").expect_error(404, "did you mean `zebra`?");
    let contest = team.get("/api/v1/contests/spring").expect(200);
    assert_eq!(contest["problems"], json!([{"id": "zebra", "label": "QQZ", "title": "Striped"}]));
}

#[test]
fn anyone_can_page_through_the_contests_and_their_times() {
    let dir = contest_folder("start: 2020-03-01 10:00 +01:00\nduration: 5h\nfreeze: 1h");
    dir.write("winter/contest.yaml", "format: 1\ntitle: Winter\nproblems: [../spring/b]");
    let server = TestServer::start(dir, "spring winter -j 0 --languages sh");
    let first = server.anonymous().get("/api/v1/contests?limit=1").expect(200);
    let spring = json!({
        "id": "spring", "title": "Spring practice", "state": "over",
        "start": "2020-03-01T09:00:00.000Z", "end": "2020-03-01T14:00:00.000Z",
        "own_end": "2020-03-01T14:00:00.000Z", "freeze": "2020-03-01T13:00:00.000Z", "frozen": true,
        "scoring": "icpc", "penalty_minutes": 20, "scoreboard": "public", "registration": "closed",
        "participant": false, "languages": null, "problems": [],
    });
    assert_eq!(first, json!({"items": [spring], "next": "spring"}));
    let second = server.anonymous().get("/api/v1/contests?after=spring").expect(200);
    assert_eq!(
        json!([column(&second["items"], "state"), second["next"]]),
        json!(["running", null])
    );
}
