//! The event feed of a contest.

use serde_json::Value;

use super::scoreboard::{BROKEN, ONLY_LARGE, Spring, minutes_ago};
use super::setup::*;
use crate::server::submitting::{SUBMISSIONS, with_field};
use crate::support::*;

const FEED: &str = "/api/v1/contests/spring/event-feed";

fn events(server: &TestServer) -> Vec<Value> {
    let reply = server.admin().get(FEED);
    assert_eq!((reply.status, reply.header("content-type")), (200, Some("application/x-ndjson")));
    reply.body.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

/// Returns the data of the events of one type.
fn objects(events: &[Value], kind: &str) -> Value {
    events.iter().filter(|event| event["type"] == kind).map(|event| event["data"].clone()).collect()
}

/// Returns the fields of the state that are set. The state must be the last event.
fn reached_states(events: &[Value]) -> String {
    let last = events.last().unwrap();
    assert_eq!(last["type"], "state");
    let mut names = field_names(&last["data"]);
    names.retain(|name| !last["data"][name].is_null());
    names.join(" ")
}

/// Plays a contest that ended 100 minutes ago. Four of its submissions count.
fn finished_contest(database: Option<&str>, settings: &str) -> Spring {
    let spring = Spring::new(database, minutes_ago(400), settings);
    let team = spring.server.make_user("team1", "contestant");
    spring.server.make_user("队 2", "contestant");
    spring.submit("team1", "b", 290, ONLY_LARGE);
    spring.submit("team1", "b", 10, WRONG);
    spring.submit("队 2", "a", 20, BROKEN);
    spring.submit("队 2", "a", 30, RIGHT);
    spring.submit("team1", "a", -1, RIGHT);
    spring.submit("team1", "a", 300, RIGHT);
    submit_in_contest(&spring.server.admin(), "a", RIGHT);
    submit_in_contest(&team, "a", RIGHT);
    spring
}

#[test]
fn the_feed_of_a_finished_contest_has_what_counts_and_is_final() {
    on_sqlite_and_postgres(|database| {
        let spring = finished_contest(database, "freeze: 1h");
        let events = events(&spring.server);
        let fields = ["duration", "scoreboard_freeze_duration", "scoreboard_type", "penalty_time"];
        let contest = fields.map(|name| text(&events[0]["data"][name]));
        assert_eq!(contest, ["5:00:00.000", "1:00:00.000", "pass-fail", "0:20:00.000"]);
        let of = |kind, name| column(&objects(&events, kind), name);
        assert_eq!(of("judgement-types", "id"), "AC WA TLE MLE OLE RTE CE JE");
        assert_eq!(of("judgement-types", "penalty"), "false true true true true true false false");
        assert_eq!([of("problems", "label"), of("problems", "test_data_count")], ["A B", "2 2"]);
        assert_eq!([of("teams", "id"), of("teams", "name")], ["2 3", "team1 队 2"]);
        let times = "0:10:00.000 0:20:00.000 0:30:00.000 4:50:00.000";
        assert_eq!(
            [of("submissions", "team_id"), of("submissions", "contest_time")],
            ["2 3 3 2", times]
        );
        assert_eq!(of("judgements", "submission_id"), of("submissions", "id"));
        assert_eq!(of("judgements", "judgement_type_id"), "WA CE AC WA");
        assert_eq!(reached_states(&events), "started frozen ended finalized end_of_updates");

        let (judge, _) = WebClient::new_user(&spring.server, "judge", "judge");
        let download = judge.page("/contests/spring/event-feed.ndjson");
        assert_eq!(download, spring.server.admin().get(FEED).body);
    });
}

#[test]
fn the_highest_score_in_the_feed_is_that_of_the_standings() {
    let spring = finished_contest(None, "scoring: ioi");
    let judgements = || objects(&events(&spring.server), "judgements");
    assert_eq!(column(&judgements(), "score"), "30.0 0.0 100.0 100.0");
    assert_eq!(column(&judgements(), "judgement_type_id"), "AC CE AC AC");
    spring.change("scoring: best");
    assert_eq!(column(&judgements(), "score"), "30.0 0.0 100.0 70.0");
}

#[test]
fn a_feed_is_not_final_while_a_submission_is_unjudged_or_the_contest_can_go_on() {
    let server =
        TestServer::start(contest_folder(&starting_in(-310)), "spring -j 0 --languages sh");
    server.make_user("team1", "contestant");
    let request = with_field(contest_submission("a", RIGHT), "user", "team1");
    let request = with_field(request, "submitted_at", minutes_from_now(-20));
    server.admin().post(SUBMISSIONS, &request).expect(202);
    assert_eq!(reached_states(&events(&server)), "started ended");

    extend_for(&server, "team1", "1h");
    assert_eq!(events(&server)[0]["data"]["duration"], "6:00:00.000");
    assert_eq!(reached_states(&events(&server)), "started");

    change_contest(&server, "");
    assert_eq!(column(&objects(&events(&server), "submissions"), "contest_time"), "0:00:00.000");
    assert_eq!(reached_states(&events(&server)), "started");
}

/// It checks each line of a file against the schema of events, and its data against that of its type.
const VALIDATOR: &str = r#"
import json, pathlib, sys
import jsonschema, referencing
schemas = {path.stem: json.loads(path.read_text()) for path in pathlib.Path(sys.argv[1]).glob("*.json")}
registry = referencing.Registry().with_resources(
    (schema["$id"], referencing.Resource.from_contents(schema)) for schema in schemas.values())
for line in open(sys.argv[2], encoding="utf-8"):
    event = json.loads(line)
    for value, name in [(event, "event-feed"), (event["data"], event["type"].removesuffix("s"))]:
        jsonschema.Draft202012Validator(schemas[name], registry=registry).validate(value)
"#;

#[test]
#[ignore = "it needs Python's jsonschema, and the schemas of CLICS"]
fn every_event_passes_the_schemas_of_clics() {
    let schemas = std::env::var("OJUDGE_CLICS_SCHEMAS").expect("OJUDGE_CLICS_SCHEMAS must be set");
    let spring = finished_contest(None, "freeze: 1h");
    let server = &spring.server;
    let mut feeds = server.admin().get(FEED).body;
    for settings in [starting_in(-400) + "scoring: ioi", starting_in(60), "scoring: best".into()] {
        change_contest(server, &settings);
        feeds += &server.admin().get(FEED).body;
    }
    assert!(feeds.lines().count() > 60, "{feeds}");
    server.dir.write("feeds.ndjson", feeds);
    let mut python = std::process::Command::new("python3");
    python.args(["-c", VALIDATOR, &schemas]).arg(server.dir.path("feeds.ndjson"));
    capture(&mut python).assert_exit(0);
}
