//! The page that shows the queue and the workers.

use askama::Template;
use axum::Router;
use axum::extract::State;
use axum::response::Response;
use axum::routing::get;

use crate::queue::judgings::Class;
use crate::queue::status::{self, ClassStatus, QueueStatus};
use crate::server::error::ApiResult;
use crate::server::state::AppState;
use crate::server::web::layout::{JuryTab, Layout};
use crate::server::web::reply::render;
use crate::server::web::times::show_clock;
use crate::server::web::visitor::SignedInJudge;

/// They are in the order in which they are judged.
const CLASSES: [(Class, &str); 3] = [
    (Class::Contest, "Contests"),
    (Class::Practice, "Practice and API runs"),
    (Class::Batch, "Rejudges and grading"),
];

pub fn routes() -> Router<AppState> {
    Router::new().route("/jury/queue", get(show_queue))
}

#[derive(Template)]
#[template(path = "jury_queue.html")]
struct QueuePage {
    layout: Layout,
    status: QueueStatus,
    classes: Vec<(&'static str, ClassStatus)>,
}

impl QueuePage {
    fn longest_wait(&self, class: &ClassStatus) -> Option<String> {
        class.waiting_since.map(|since| show_clock(self.layout.now - since))
    }
}

async fn show_queue(
    State(state): State<AppState>,
    SignedInJudge(judge): SignedInJudge,
) -> ApiResult<Response> {
    let mut classes = Vec::new();
    for (class, name) in CLASSES {
        classes.push((name, status::read_class(&state.database, class).await?));
    }
    let layout = Layout::new(&judge, "Queue").in_jury(JuryTab::Queue);
    render(QueuePage { layout, status: status::read(&state.database).await?, classes })
}
