//! The route that lists the workers.

use axum::Json;
use axum::extract::State;
use serde::Serialize;
use utoipa::ToSchema;
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;

use crate::queue::status::{self, WorkerStatus};
use crate::server::auth::Judge;
use crate::server::error::ApiResult;
use crate::server::state::AppState;

pub fn routes() -> OpenApiRouter<AppState> {
    OpenApiRouter::new().routes(routes!(list_workers))
}

#[derive(Serialize, ToSchema)]
struct Workers {
    /// The workers that are alive, sorted by name.
    workers: Vec<WorkerView>,
    /// How many jobs wait for a worker.
    queued: i64,
    /// How many jobs have been started and are not done.
    running: i64,
}

#[derive(Serialize, ToSchema)]
struct WorkerView {
    /// Its host's name, its process id and a random part.
    name: String,
    slots: i64,
    /// How many of its slots are in use.
    running: i64,
    /// Its release of ojudge.
    version: String,
    /// Why it takes no jobs, if that is so.
    #[schema(required)]
    paused: Option<String>,
}

impl From<WorkerStatus> for WorkerView {
    fn from(WorkerStatus { name, slots, running, version, paused }: WorkerStatus) -> Self {
        Self { name, slots, running, version, paused }
    }
}

/// List the workers, and show the length of the queue
///
/// For judges.
#[utoipa::path(get, path = "/workers", tag = "operations", responses(
    (status = 200, description = "The workers and the queue", body = Workers),
))]
async fn list_workers(State(state): State<AppState>, _: Judge) -> ApiResult<Json<Workers>> {
    let status = status::read(&state.database).await?;
    let workers = status.workers.into_iter().map(WorkerView::from).collect();
    Ok(Json(Workers { workers, queued: status.queued, running: status.running }))
}
