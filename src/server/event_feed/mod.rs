//! A contest as an event feed of the CLICS Contest API 2026-01, which the ICPC Resolver reads.
//!
//! The feed describes the contest as it is now, and then ends. `configuration` gives the objects
//! that submissions refer to, `results` the submissions and their judgements, and `clock` the state,
//! which comes last.

mod clock;
mod configuration;
mod notation;
mod results;

use axum::body::Body;
use futures_util::{StreamExt, TryStreamExt, stream};

use super::contests::{CountedSubmissions, StoredContest};
use super::state::AppState;
use crate::model::Result;
use crate::queue::now;
use clock::Clock;
use results::Results;

pub const CONTENT_TYPE: &str = "application/x-ndjson";

/// If the database fails once the body has begun, the connection is broken off, so that no client
/// takes a part of the feed for all of it.
pub async fn event_feed(state: &AppState, contest: StoredContest) -> Result<Body> {
    // The time is taken first, so that the feed has every submission that was stored by then. One
    // that arrived just before the end can be stored a moment after it, and is then missing.
    let now = now();
    let submissions = CountedSubmissions::new(&state.database, contest).await?;
    let clock = Clock::new(&submissions.contest, submissions.latest_time, now);
    let opening = configuration::events(state, &submissions, &clock).await?;
    let results = Results::new(state.database.clone(), submissions, clock);
    let rest = stream::try_unfold(Some(results), next_events).map_err(|error| {
        tracing::warn!(%error, "an event feed ends early");
        error.to_string()
    });
    Ok(Body::from_stream(stream::iter([Ok(opening)]).chain(rest)))
}

async fn next_events(results: Option<Results>) -> Result<Option<(String, Option<Results>)>> {
    let Some(mut results) = results else { return Ok(None) };
    Ok(Some(match results.next_events().await? {
        Some(events) => (events, Some(results)),
        None => (results.state_event(), None),
    }))
}
