//! The server-sent events of a submission: `test` for each test, and then `done`.
//!
//! While the judging runs, the tests come from its progress, and afterwards from its outcome. If
//! tests have been sent from an attempt that no longer counts, `restart` withdraws them. If the
//! submission hides its tests, only the samples are sent and counted.

use std::convert::Infallible;
use std::fmt::{self, Display};
use std::time::Duration;

use axum::http::{HeaderMap, StatusCode};
use axum::response::sse::{Event, KeepAlive, Sse};
use axum::response::{IntoResponse, Response};
use futures_util::{Stream, StreamExt, stream};
use serde_json::{Value, json};

use super::documents::{SubmissionDocument, outcome_of};
use super::result::{View, test_document};
use super::store::{Row, find};
use crate::model::{Error, Result, TestResult, Viewer};
use crate::queue::{Outcome, judgings};
use crate::server::state::AppState;

const KEEP_ALIVE_INTERVAL: Duration = Duration::from_secs(15);

/// How far a client has got. It is written as `JUDGING-ATTEMPT-TESTS`, or with `done` for the tests.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct EventId {
    judging: i64,
    attempt: i64,
    tests: usize,
    is_done: bool,
}

impl EventId {
    pub fn parse(text: &str) -> Option<Self> {
        let [judging, attempt, tests] = text.split('-').collect::<Vec<_>>()[..] else {
            return None;
        };
        let is_done = tests == "done";
        let tests = if is_done { 0 } else { tests.parse::<u32>().ok()? as usize };
        Some(Self {
            judging: judging.parse().ok()?,
            attempt: attempt.parse().ok()?,
            tests,
            is_done,
        })
    }

    /// Returns whether this is the last event of the submission's current result.
    pub fn is_end_of(self, row: &Row) -> bool {
        self.is_done && row.is_done() && self.judging == row.judging
    }
}

impl Display for EventId {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let Self { judging, attempt, tests, is_done } = self;
        let tests = if *is_done { "done".to_owned() } else { tests.to_string() };
        write!(out, "{judging}-{attempt}-{tests}")
    }
}

/// Returns the reply to a request for the events, which may resume after a `Last-Event-ID`.
pub fn event_reply(state: AppState, row: &Row, viewer: Viewer, headers: &HeaderMap) -> Response {
    let last = headers.get("last-event-id").and_then(|id| EventId::parse(id.to_str().ok()?));
    let last = last.unwrap_or_default();
    if last.is_end_of(row) {
        // This status tells a browser not to connect again.
        return StatusCode::NO_CONTENT.into_response();
    }
    // Some proxies and clients do not pass the headers on until the body has begun.
    let opening = stream::iter([Event::default().comment("")]);
    let events = opening.chain(event_stream(state, row, viewer, last));
    let events = Sse::new(events.map(Ok::<_, Infallible>))
        .keep_alive(KeepAlive::new().interval(KEEP_ALIVE_INTERVAL));
    // Without this header, nginx holds the events back.
    ([("x-accel-buffering", "no")], events).into_response()
}

/// Returns the events that follow `last`. If the database fails, the stream ends without `done`, and
/// the client can resume it.
fn event_stream(
    state: AppState,
    row: &Row,
    viewer: Viewer,
    last: EventId,
) -> impl Stream<Item = Event> + use<> {
    let hides_tests = row.hides_tests && viewer == Viewer::Contestant;
    // A client that resumes does not know how many hidden tests came before its last sample.
    let known = if hides_tests { 0 } else { last.tests };
    let follower = Follower {
        state,
        submission: row.id,
        judging: row.judging,
        view: View { viewer, details: false, hides_tests },
        tests_read: known,
        visible_tests_read: known,
        last,
        unsent: Vec::new(),
    };
    let batches = stream::unfold(Some(follower), |follower| async move {
        let mut follower = follower?;
        if let Err(error) = follower.wait_for_events().await {
            tracing::warn!(%error, submission = follower.submission, "an event stream ends early");
            return None;
        }
        let events = std::mem::take(&mut follower.unsent);
        Some((stream::iter(events), Some(follower).filter(|follower| !follower.last.is_done)))
    });
    batches.flatten()
}

struct Follower {
    state: AppState,
    submission: i64,
    /// The judging that was current when the submission was last read.
    judging: i64,
    view: View,
    /// How many tests of the attempt have been read, and how many of those the viewer may see.
    tests_read: usize,
    visible_tests_read: usize,
    /// The id of the latest event, whether it has been sent or not.
    last: EventId,
    unsent: Vec<Event>,
}

impl Follower {
    async fn wait_for_events(&mut self) -> Result<()> {
        loop {
            let watched = self.judging;
            let mut subscription = self.state.watcher.subscribe(watched);
            self.catch_up().await?;
            if !self.unsent.is_empty() {
                return Ok(());
            }
            if self.judging == watched {
                subscription.changed().await;
            }
        }
    }

    async fn catch_up(&mut self) -> Result<()> {
        let row = find(&self.state.database, self.submission).await?;
        let row = row.ok_or_else(|| Error::system("the submission has been deleted"))?;
        self.judging = row.judging;
        self.follow_attempt(row.attempt);
        if let Some(outcome) = outcome_of(&row)? {
            return self.finish(row, outcome);
        }
        if row.state == "running" {
            let progress =
                judgings::progress(&self.state.database, row.judging, self.tests_read).await?;
            // If another attempt has just begun, the next call sees that.
            if progress.attempt == row.attempt {
                progress.tests.into_iter().for_each(|test| self.add_test(test));
            }
        }
        Ok(())
    }

    fn follow_attempt(&mut self, attempt: i64) {
        if (self.last.judging, self.last.attempt) != (self.judging, attempt) || self.last.is_done {
            self.restart(attempt);
        }
    }

    fn restart(&mut self, attempt: i64) {
        let has_sent_any = self.last.tests > 0 || self.last.is_done;
        self.last = EventId { judging: self.judging, attempt, tests: 0, is_done: false };
        (self.tests_read, self.visible_tests_read) = (0, 0);
        if has_sent_any {
            self.add("restart", json!({}));
        }
    }

    fn finish(&mut self, row: Row, outcome: Outcome) -> Result<()> {
        let attempt = row.attempt;
        let submission = SubmissionDocument::with_outcome(Some(&outcome), row, self.view)?;
        let tests = match outcome {
            Outcome::Submission(result) => result.tests,
            _ => Vec::new(),
        };
        // A judging that fails as a whole has no tests, although some may have been sent.
        if self.last.tests > tests.iter().filter(|test| self.is_visible(test)).count() {
            self.restart(attempt);
        }
        tests.into_iter().skip(self.tests_read).for_each(|test| self.add_test(test));
        self.last.is_done = true;
        self.add("done", json!(submission));
        Ok(())
    }

    fn is_visible(&self, test: &TestResult) -> bool {
        test.is_sample || !self.view.hides_tests
    }

    /// Takes the next test of the attempt, and sends it unless it is hidden or the client has it.
    fn add_test(&mut self, test: TestResult) {
        self.tests_read += 1;
        self.visible_tests_read += usize::from(self.is_visible(&test));
        if self.visible_tests_read <= self.last.tests {
            return;
        }
        self.last.tests += 1;
        let mut data = test_document(test, self.last.tests, self.view.viewer);
        data["position"] = self.last.tests.into();
        self.add("test", data);
    }

    fn add(&mut self, name: &str, data: Value) {
        let event = Event::default().event(name).id(self.last.to_string());
        self.unsent.push(event.data(data.to_string()));
    }
}
