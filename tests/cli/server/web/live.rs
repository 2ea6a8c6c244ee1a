//! The event stream of a contest.
//!
//! To show that something sends no event, a test then does something else that does, and looks at
//! what that event changes.

use std::io::BufRead;

use serde_json::{Value, json};

use super::questions::{answer, contestant, judge, send};
use crate::server::contests::setup::*;
use crate::server::submitting::{next_event, remaining_events};
use crate::support::*;

const EVENTS: &str = "/contests/spring/events";

struct Stream {
    lines: Box<dyn BufRead>,
    /// The data of the latest event.
    latest: Value,
}

impl Stream {
    fn open(client: &WebClient) -> Self {
        let lines = Box::new(client.with_cookies().stream(EVENTS));
        let mut stream = Self { lines, latest: Value::Null };
        stream.next_change();
        stream
    }

    /// Waits for an event, and returns the topics that have new stamps in it.
    fn next_change(&mut self) -> Vec<String> {
        let mut events = std::iter::from_fn(|| next_event(&mut self.lines));
        let data = events.find(|event| event["event"] == "stamps").unwrap()["data"].take();
        let before = std::mem::replace(&mut self.latest, data);
        let stamps = &self.latest["stamps"];
        let topics = field_names(stamps).into_iter();
        topics.filter(|&topic| stamps[topic] != before["stamps"][topic]).map(Into::into).collect()
    }

    fn wait_for_change_in(&mut self, topic: &str) {
        while !self.next_change().contains(&topic.into()) {}
    }
}

#[test]
fn a_stream_follows_changes_that_are_made_on_another_server_and_ends_with_its_session() {
    on_sqlite_and_postgres(|database| {
        let server = contest_server(database, &starting_in(-10));
        // Only PostgreSQL can be shared.
        let other = database.map(|url| {
            TestServer::start_on(server.dir.clone(), Some(url), "spring --languages sh -j0")
        });
        let other = other.as_ref().unwrap_or(&server);
        let token = server.make_token("team2", "contestant");
        let (team, judge) = (contestant(other, "team1"), judge(&server, "judge1"));
        let mut stream = Stream::open(&team);

        judge.follow(send(&judge, "b", "Mind the\r\ngap"));
        assert_eq!(stream.next_change(), ["questions"]);
        let items = &stream.latest["news"]["items"];
        assert_eq!(column(items, "heading"), "Announcement about problem B");
        assert_eq!(column(items, "text"), "Mind the gap");
        submit_in_contest(&server.client(&token), "a", RIGHT);
        assert_eq!(stream.next_change(), ["scoreboard"]);

        team.post("/sign-out", &[]);
        judge.follow(send(&judge, "", "Lunch is at noon"));
        assert!(!remaining_events(stream.lines).to_string().contains("Lunch"));
    });
}

#[test]
fn a_page_has_the_stamps_that_the_stream_begins_with() {
    let server = contest_server(None, &starting_in(-10));
    let (team, api) = WebClient::new_user(&server, "team1", "contestant");
    let mut stream = Stream::open(&team);
    let page = team.page("/contests/spring/scoreboard");
    for topic in ["contest", "scoreboard", "questions", "results"] {
        assert!(page.contains(text(&stream.latest["stamps"][topic])), "{topic}: {page}");
    }
    submit_in_contest(&api, "a", WRONG);
    stream.wait_for_change_in("results");
    change_contest(&server, &starting_in(-20));
    stream.wait_for_change_in("contest");
}

#[test]
fn a_rivals_frozen_verdict_and_private_answer_send_no_event() {
    let server = contest_server(None, &format!("{}freeze: 1h", starting_in(-280)));
    let (rival, rival_api) = WebClient::new_user(&server, "team2", "contestant");
    let (team, judge) = (contestant(&server, "team1"), judge(&server, "judge1"));
    submit_in_contest(&rival_api, "a", WRONG);
    let tests = "format: 1\ntests: [{input: 1 2, output: 3, sample: true}]";
    server.dir.write("spring/a/problem.yaml", tests);
    server.admin().post("/api/v1/problems/reload", &json!({})).expect(200);
    let (mut stream, mut rivals_stream) = (Stream::open(&team), Stream::open(&rival));

    let rejudge = server.admin().post("/api/v1/rejudges", &json!({"submission": 1})).expect(202);
    let rejudge = format!("/api/v1/rejudges/{}", rejudge["id"]);
    wait_until("the rejudge can be applied", || {
        server.admin().post(&format!("{rejudge}/apply"), &json!({})).status < 300
    });
    assert_eq!(rival_api.get("/api/v1/submissions/1").expect(200)["result"]["verdict"], "AC");
    rivals_stream.wait_for_change_in("results");
    rival.follow(send(&rival, "a", "Is it right now?"));
    judge.follow(answer(&judge, 1, 0, "It is", false));
    rivals_stream.wait_for_change_in("questions");

    judge.follow(send(&judge, "", "Twenty minutes are left"));
    assert_eq!(stream.next_change(), ["questions"]);
    assert_eq!(column(&stream.latest["news"]["items"], "text"), "Twenty minutes are left");
}

#[test]
fn a_viewer_gets_only_the_topics_that_they_may_see() {
    let server = contest_server(None, &format!("{}scoreboard: judges", starting_in(-10)));
    let topics = |client| field_names(&Stream::open(&client).latest["stamps"]).join(" ");
    assert_eq!(topics(judge(&server, "judge1")), "contest scoreboard questions results");
    assert_eq!(topics(WebClient::anonymous(&server)), "contest");
    assert_eq!(server.anonymous().get("/contests/autumn/events").status, 404);
}

#[test]
fn the_streams_of_an_audience_leave_room_to_sign_in_from_its_address() {
    let flags = "spring --languages sh --max-connections 400";
    let server = TestServer::start(contest_folder(&starting_in(-10)), flags);
    let _streams: Vec<_> = (0..150).map(|_| server.anonymous().stream(EVENTS)).collect();
    assert_eq!(server.anonymous().get(EVENTS).status, 429);
    assert_eq!(Stream::open(&contestant(&server, "team1")).latest["user"], 2);
}
