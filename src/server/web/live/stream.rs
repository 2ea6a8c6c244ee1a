//! One viewer's event stream. It sends their stamps at once, and again whenever one changes.

use std::convert::Infallible;
use std::time::Duration;

use axum::extract::State;
use axum::response::sse::{Event, KeepAlive, Sse};
use axum::response::{IntoResponse, Response};
use futures_util::stream;
use serde_json::json;

use super::polling::poll_contest;
use crate::server::accounts::User;
use crate::server::contests::ContestAccess;
use crate::server::error::ApiResult;
use crate::server::extract::Path;
use crate::server::live::{SnapshotView, Stamps, Watch};
use crate::server::state::AppState;
use crate::server::web::visitor::Visitor;

const KEEP_ALIVE_INTERVAL: Duration = Duration::from_secs(15);
/// The viewers spread their refreshes over one second for every so many of them.
const VIEWERS_PER_SECOND: usize = 50;

struct Follower {
    watch: Watch,
    user: Option<User>,
    sent: Option<Stamps>,
}

pub async fn stream_events(
    State(state): State<AppState>,
    visitor: Visitor,
    Path(id): Path<String>,
) -> ApiResult<Response> {
    state.throttle.check_room_for_stream(visitor.context.client())?;
    // Anyone may follow the times of a contest, so this only checks that it exists.
    ContestAccess::find(&state.database, &id, None).await?;
    let user = visitor.user().cloned();
    let session = visitor.session.filter(|_| user.is_some());
    let watch = state.watched_contests.watch(&id, session, |contest| {
        tokio::spawn(poll_contest(state.clone(), id.clone(), contest));
    });
    let events = stream::unfold(Follower { watch, user, sent: None }, |mut follower| async {
        Some((Ok::<_, Infallible>(follower.next_event().await?), follower))
    });
    // A script does not see comments, and needs an event to tell silence from a dead connection.
    let alive = Event::default().event("alive").data("{}");
    let keep_alive = KeepAlive::new().interval(KEEP_ALIVE_INTERVAL).event(alive);
    // Without this header, nginx holds the events back.
    Ok(([("x-accel-buffering", "no")], Sse::new(events).keep_alive(keep_alive)).into_response())
}

impl Follower {
    async fn next_event(&mut self) -> Option<Event> {
        loop {
            let snapshot = self.watch.next_snapshot().await?;
            let view = SnapshotView::new(&snapshot, self.user.as_ref());
            let stamps = view.stamps();
            let before = self.sent.replace(stamps);
            if before == Some(stamps) {
                continue;
            }
            let has_news = before.is_none_or(|before| before.questions != stamps.questions);
            let data = json!({
                "user": self.user.as_ref().map(|user| user.id),
                "stamps": stamps,
                "spread_ms": self.watch.watcher_count() / VIEWERS_PER_SECOND * 1000,
                "news": has_news.then(|| view.news()),
            });
            return Some(Event::default().event("stamps").data(data.to_string()));
        }
    }
}
