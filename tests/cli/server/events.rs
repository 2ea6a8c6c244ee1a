//! The server-sent events of a submission.

use std::io::{Read, Write};

use serde_json::{Value, json};

use super::submitting::*;
use crate::support::*;

#[test]
fn a_late_subscriber_gets_the_same_events_and_can_resume_after_any() {
    with_each_database(|site| {
        let server = site.serve("-j 1");
        let ada = server.make_user("ada", "contestant");
        let submission = submit(&ada, &python("import time; time.sleep(0.3); print(3)"));
        let path = format!("{submission}/events");
        let live = remaining_events(ada.stream(&path));
        assert_eq!(column(&live, "event"), "test test test done");
        assert_eq!(remaining_events(ada.stream(&path)), live);

        let done = ada.get(&submission).expect(200);
        assert_eq!(live[3]["data"], done);
        for (index, event) in list(&live)[..3].iter().enumerate() {
            let test = with_field(done["result"]["tests"][index].clone(), "position", index + 1);
            assert_eq!(event["data"], test);
            let resumed = ada.with_header("last-event-id", text(&event["id"])).stream(&path);
            assert_eq!(list(&remaining_events(resumed)), &list(&live)[index + 1..]);
        }
        ada.with_header("last-event-id", text(&live[3]["id"])).get(&path).expect(204);
        assert_eq!(remaining_events(ada.with_header("last-event-id", "?").stream(&path)), live);
    });
}

#[test]
fn a_new_attempt_withdraws_the_tests_that_were_sent() {
    needs!("python3");
    let mut server = Site::new().serve("-j 1");
    let submission = submit(&server.admin(), &python(STALLS));
    let path = format!("{submission}/events");
    let first = next_event(&mut server.admin().stream(&path)).unwrap();
    assert_eq!(server.admin().get(&submission).expect(200)["state"], "running");

    server.restart();
    let mut resumed = server.admin().with_header("last-event-id", text(&first["id"])).stream(&path);
    let events: Value = (0..2).map(|_| next_event(&mut resumed).unwrap()).collect();
    assert_eq!(column(&events, "event"), "restart test");
    assert_eq!(events[1]["data"]["position"], 1);
}

#[test]
fn a_stream_ends_when_the_server_stops() {
    needs!("python3");
    let mut server = Site::new().serve("-j 0");
    let path = submit(&server.admin(), &python(RIGHT));
    let stream = server.admin().stream(&format!("{path}/events"));
    server.stop();
    assert_eq!(remaining_events(stream), json!([]));
}

#[test]
fn one_user_cannot_open_streams_without_end() {
    needs!("python3");
    let server = Site::new().serve("-j 0");
    let token = server.make_token("ada", "contestant");
    let ada = server.client(&token);
    let path = submit(&ada, &python(RIGHT));
    let request =
        format!("GET {path}/events HTTP/1.1\r\nhost: a\r\nauthorization: Bearer {token}\r\n\r\n");
    let mut streams = Vec::new();
    for _ in 0..256 {
        let mut stream = server.connect();
        stream.write_all(request.as_bytes()).unwrap();
        streams.push(stream);
    }
    for stream in &mut streams {
        let mut status = [0; 12];
        stream.read_exact(&mut status).unwrap();
        assert_eq!(&status, b"HTTP/1.1 200");
    }
    ada.get(&path).expect_error(429, "too many requests at once");
    server.make_user("bob", "contestant").get(SUBMISSIONS).expect(200);
}
